"""The table of prosodic features: those of Shriberg et al. (1998) under their names, and turn features."""

from dataclasses import replace

import numpy as np

from dialact.conversation import Conversation, by_start
from dialact.prosody.acoustics import Columns, acoustic_features
from dialact.prosody.arrays import Floats
from dialact.prosody.sides import find_sides, spans_of
from dialact.prosody.timing import timing_features
from dialact.prosody.tracks import Tracks, read_tracks

_NAMES = {
    "duration": """
        ling_dur ling_dur_minus_min10pause cont_speech_frames f0_num_utt f0_num_good_utt regr_dur
        regr_num_frames numacc_utt numbound_utt""",
    "pause": """
        min10pause_count_n_ldur total_min10pause_dur_n_ldur mean_min10pause_dur_utt mean_min10pause_dur_ncv
        cont_speech_frames_n""",
    "f0": """
        f0_mean_good_utt f0_sd_good_utt f0_mean_n f0_mean_ratio f0_mean_zcv f0_sd_n f0_max_n f0_max_utt
        max_f0_smooth f0_min_utt f0_percent_good_utt utt_grad pen_grad end_grad regr_start_f0 end_f0_mean
        pen_f0_mean abs_f0_diff rel_f0_diff norm_end_f0_mean norm_pen_f0_mean norm_f0_diff finalb_amp
        finalb_label finalb_tilt numacc_n_ldur numacc_n_rdur numbound_n_ldur numbound_n_rdur""",
    "energy": """
        utt_nrg_mean end_nrg_mean abs_nrg_diff rel_nrg_diff norm_nrg_diff snr_mean_utt snr_sd_utt snr_min_utt
        snr_max_utt snr_diff_utt""",
    "rate": "mean_enr_utt mean_enr_utt_norm stdev_enr_utt min_enr_utt max_enr_utt",
    "turn": """
        gap_before gap_after prev_dur next_dur speech_before speech_after other_gap_before other_gap_after
        other_prev_dur other_next_dur overlap other_speech_before other_speech_after turn_initial
        turn_final""",
    "gender": "speaker_gender listener_gender",
}
FAMILY = {name: family for family, names in _NAMES.items() for name in names.split()}
"""Each feature's family, in the order of the table's columns."""
FEATURES = list(FAMILY)

_COLUMN = {name: column for column, name in enumerate(FEATURES)}
_GENDERS = {"m": 0, "male": 0, "man": 0, "f": 1, "female": 1, "woman": 1}


def features(conversation: Conversation, tracks: Tracks | None = None) -> Floats:
    """[utterance, feature], with NaN for what can't be measured. The sound is `conversation.audio`'s."""
    table = np.full((len(conversation), len(FEATURES)), np.nan)
    if not conversation:
        return table
    if tracks is None and conversation.audio:
        tracks = read_tracks(conversation.audio)
    numbered = by_start(replace(row, id=number) for number, row in enumerate(conversation))
    conversation, order = replace(conversation, utterances=numbered), np.array([row.id for row in numbered])
    spans = spans_of(conversation, tracks)
    sides = find_sides(conversation, tracks) if tracks else []

    def fill(rows: np.ndarray, columns: Columns) -> None:
        table[rows[:, None], [_COLUMN[name] for name in columns]] = np.array(list(columns.values())).T

    fill(order, timing_features(conversation, spans, sides) | _genders(conversation))
    for side in sides:
        fill(order[side.rows], acoustic_features(side, spans[side.rows, 1] - spans[side.rows, 0]))
    return table


def _genders(conversation: Conversation) -> Columns:
    """From a `gender` or `sex` field, never from the voice. Only a talk between two has a listener."""
    stated = {
        row.speaker: _GENDERS.get(str(value).strip().lower(), np.nan)
        for row in conversation
        for field, value in row.extra.items()
        if value and field.lower() in ("gender", "sex")
    }
    speakers = conversation.speakers
    listener = dict(zip(speakers, reversed(speakers), strict=True)) if len(speakers) == 2 else {}
    return {
        "speaker_gender": np.array([stated.get(row.speaker, np.nan) for row in conversation]),
        "listener_gender": np.array(
            [stated.get(listener.get(row.speaker or "", ""), np.nan) for row in conversation]
        ),
    }
