import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from dialact.conversation import INTERPOLATED, Conversation, Utterance, Word
from dialact.errors import InputError
from dialact.prosody.features import FAMILY, FEATURES, features
from dialact.words import from_words


def said(speaker, *times):
    return from_words([Word("w", start, end) for start, end in times], speaker)


def named(*rows, tracks=None):
    return [dict(zip(FEATURES, row, strict=True)) for row in features(Conversation(list(rows)), tracks)]


def missing(row, family):
    return all(np.isnan(value) for name, value in row.items() if FAMILY[name] == family)


def test_a_rising_glide(sounds):
    (row,) = sounds.features(
        [sounds.silence(0.5), sounds.voice(1, 170, 210), sounds.silence(0.5)], (0.5, 1.5)
    )
    assert [row[name] for name in ("utt_grad", "pen_grad", "end_grad")] == approx([40] * 3, abs=5)
    names = "regr_start_f0", "f0_mean_good_utt", "pen_f0_mean", "end_f0_mean", "max_f0_smooth"
    assert [row[name] for name in names] == approx([170, 190, 198, 206, 210], abs=1.5)
    assert row["abs_f0_diff"] == approx(8, abs=0.5)
    assert row["f0_sd_good_utt"] == approx(40 / 12**0.5, abs=0.5)
    assert (row["f0_num_utt"], row["regr_dur"]) == approx((100, 1), rel=0.03)


@pytest.mark.parametrize(("last", "label"), [(220, 1), (125, -1)])
def test_the_final_boundary_tone(sounds, last, label):
    (row,) = sounds.features([sounds.voice(1, 150, 150, 150, 150, last)], (0, 1))
    assert (row["finalb_label"], row["finalb_tilt"], row["numbound_utt"]) == approx(
        (label, label, 1), abs=0.2
    )
    assert row["finalb_amp"] == approx(abs(12 * np.log2(last / 150)), rel=0.2)


def test_each_peak_is_an_accent_and_a_level_end_is_no_boundary_tone(sounds):
    (row,) = sounds.features([sounds.voice(2, 120, 120, 160, 120, 120, 150, 120, 120, 120, 120)], (0, 2))
    assert (row["numacc_utt"], row["numacc_n_ldur"], row["numbound_utt"]) == (2, 1, 0)
    assert np.isnan(row["finalb_tilt"])


def test_pitch_is_normalised_by_speaker(sounds):
    parts = [sounds.voice(1, hertz) for hertz in (100, 200, 110, 220)]
    low, high, *_ = sounds.features(parts, (0.1, 0.9, "A"), (1.1, 1.9, "B"), (2.1, 2.9, "A"), (3.1, 3.9, "B"))
    for name, value in {
        "f0_mean_ratio": 100 / 105,
        "f0_mean_zcv": -1,
        "f0_mean_n": -6 * np.log2(1.1),
    }.items():
        assert (low[name], high[name]) == approx((value, value), abs=0.02)


def test_halved_pitch_is_not_good(sounds):
    (row,) = sounds.features([sounds.voice(1.5, 200), sounds.voice(0.5, 90)], (0, 2))
    assert (row["f0_percent_good_utt"], row["f0_mean_good_utt"]) == approx((0.75, 200), rel=0.03)


def test_a_pause_of_known_length(sounds):
    parts = [sounds.voice(1.5, 150), sounds.silence(0.4), sounds.voice(0.3, 150), sounds.silence(0.05)]
    (row,) = sounds.features([*parts, sounds.voice(0.25, 150)], (0, 2.5))
    assert row["min10pause_count_n_ldur"] == 1 / 2.5
    assert (row["mean_min10pause_dur_utt"], row["ling_dur_minus_min10pause"]) == approx((0.4, 2.1), abs=0.02)
    assert row["cont_speech_frames"] == approx(150, abs=2)


@pytest.mark.parametrize("syllables", [3, 4.3, 7])
def test_a_known_syllable_rate(sounds, syllables):
    (row,) = sounds.features([sounds.voice(5, 150, syllables=syllables)], (0, 5))
    assert (row["min_enr_utt"], row["max_enr_utt"]) == approx((syllables, syllables), abs=0.1)


@pytest.mark.parametrize(("seconds", "syllables"), [(1.5, 4), (5, 0)])
def test_no_rate_from_too_little_speech_or_a_flat_envelope(sounds, seconds, syllables):
    (row,) = sounds.features([sounds.voice(seconds, 150, syllables=syllables)], (0, seconds))
    assert missing(row, "rate")


def test_energy_at_the_end_ignores_a_lingering_caption(sounds):
    parts = [sounds.voice(1, 150, level=0.4), sounds.voice(0.2, 150, level=0.2), sounds.silence(1)]
    loud, fading = sounds.features(parts, (0, 0.5), (0.5, 2.2))
    assert fading["rel_nrg_diff"] == approx(0.5, abs=0.05)
    assert loud["snr_mean_utt"] > fading["snr_mean_utt"]


def test_silence_has_a_length_and_nothing_else(sounds):
    (row,) = sounds.features([sounds.silence(2)], (0.5, 1.5))
    assert {name: value for name, value in row.items() if not np.isnan(value) and FAMILY[name] != "turn"} == {
        "ling_dur": 1,
        "f0_num_utt": 0,
        "f0_num_good_utt": 0,
    }


def test_clipping_spoils_energy_but_not_pitch(sounds):
    (row,) = sounds.features([sounds.voice(1, 150, level=5).clip(-1, 1)], (0, 1))
    assert missing(row, "energy")
    assert row["f0_mean_good_utt"] == approx(150, rel=0.01)


def test_fifty_milliseconds_have_no_penultimate_region(sounds):
    (row,) = sounds.features([sounds.voice(1, 150)], (0.5, 0.55))
    assert row["end_f0_mean"] == approx(150, rel=0.01)
    assert np.isnan(
        [row[name] for name in ("pen_f0_mean", "abs_f0_diff", "rel_nrg_diff", "finalb_amp")]
    ).all()


def test_overlap_in_one_channel_is_nobodys_pitch(sounds):
    sound = sounds.voice(2, 120) + np.hstack(
        [sounds.silence(1), sounds.voice(0.5, 230, level=0.6), sounds.silence(0.5)]
    )
    first, second = sounds.features([sound], (0, 2, "A"), (0.95, 1.55, "B"))
    assert first["f0_max_utt"] == approx(120, rel=0.05)
    assert missing(second, "f0")
    assert second["overlap"] == approx(1)


@pytest.mark.parametrize("swapped", [False, True])
@pytest.mark.parametrize("speakers", [("A", "B"), (None, None)])
def test_each_speakers_channel_is_found_from_the_sound(sounds, swapped, speakers):
    channels = [
        [sounds.voice(3, 120, syllables=4), sounds.silence(1)],
        [sounds.silence(2.8), sounds.voice(0.5, 230), sounds.silence(0.7)],
    ]
    rows = Utterance("", speakers[0], 0, 3), Utterance("", speakers[1], 2.8, 3.3)
    found = named(*rows, tracks=sounds.tracks(*channels[:: -1 if swapped else 1]))
    assert [row["f0_mean_good_utt"] for row in found] == approx([120, 230], rel=0.02)


def test_a_transcript_that_runs_past_its_audio(sounds):
    with pytest.raises(InputError, match=r"runs past its audio.*9\.0 s.*2\.0 s"):
        sounds.features([sounds.voice(2, 150)], (0, 1), (1, 9))


# A  0----1.2   1.5-2        3.5---4
# B               1.8--2.3 2.4--3
TALK = (
    said("A", (0, 0.6), (0.65, 1.2), (1.5, 2)),
    said("B", (1.8, 2.3)),
    said("B", (2.4, 3)),
    said("A", (3.5, 4)),
)


def test_timing_from_word_times():
    first, second, third, last = named(*TALK)
    expected = {"ling_dur": 2, "ling_dur_minus_min10pause": 1.7, "cont_speech_frames": 120, "gap_after": 1.5}
    expected |= {
        "overlap": 0.1,
        "other_gap_after": -0.2,
        "other_speech_after": 0.45,
        "mean_min10pause_dur_ncv": 1,
    }
    assert {name: first[name] for name in expected} == approx(expected)
    assert (second["other_gap_before"], third["gap_before"], last["other_prev_dur"]) == approx(
        (-0.2, 0.1, 0.6)
    )
    assert [(row["turn_initial"], row["turn_final"]) for row in (second, third)] == [(1, 0), (0, 1)]
    assert missing(first, "f0") and np.isnan([first["gap_before"], second["mean_min10pause_dur_utt"]]).all()


def test_rows_may_come_in_any_order():
    np.testing.assert_array_equal(
        features(Conversation(list(TALK[::-1])))[::-1], features(Conversation(list(TALK)))
    )


def test_an_interpolated_time_is_never_a_duration_or_a_gap():
    first, second, third, last = named(*TALK[:2], replace(TALK[2], extra={INTERPOLATED: True}), TALK[3])
    assert np.isnan([*third.values(), second["gap_after"], last["other_gap_before"]]).all()
    assert first["ling_dur"] == 2


def test_pauses_are_unknown_without_word_times_or_sound():
    (row,) = named(Utterance("one two", "A", 1.7e9, 1.7e9 + 2))
    assert row["ling_dur"] == 2 and missing(row, "pause")


def test_gender_comes_from_the_rows():
    first, second = named(replace(TALK[0], extra={"Gender": "F"}), replace(TALK[1], extra={"sex": "male"}))
    assert [(row["speaker_gender"], row["listener_gender"]) for row in (first, second)] == [(1, 0), (0, 1)]


@pytest.fixture(scope="module")
def stereo(sounds):
    return sounds.tracks(
        [sounds.voice(2.5, 100, 160, 90, syllables=4), sounds.silence(0.5)],
        [sounds.silence(2), sounds.voice(1, 200)],
    )


moments = st.one_of(st.none(), st.floats(-1, 3))


@given(
    st.lists(st.tuples(st.sampled_from(["A", "B", "C", None]), moments, moments), max_size=6), st.booleans()
)
@pytest.mark.filterwarnings("error")
def test_any_times_give_numbers_or_missing_values(stereo, rows, heard):
    table = features(Conversation([Utterance("", *row) for row in rows]), stereo if heard else None)
    assert table.shape == (len(rows), len(FEATURES))
    assert not np.isinf(table).any()


def test_the_docs_define_every_feature():
    page = (Path(__file__).parents[2] / "docs/reference/prosody.md").read_text(encoding="utf-8")
    assert set(FEATURES) <= set(re.findall(r"`(\w+)`", page))
