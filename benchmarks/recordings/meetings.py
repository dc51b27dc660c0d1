"""Words, speakers, acts and short feedback in meetings, beside plain Whisper."""

import re
from collections import Counter, defaultdict
from contextlib import suppress

import numpy as np
from common import Stopwatch, read_sound
from faster_whisper import WhisperModel
from scipy.optimize import linear_sum_assignment

import dialact
from dialact import speech
from dialact.conversation import Conversation, Word
from dialact.errors import InputError
from dialact.speech import recognizer, store
from recordings.data import CLIP_SECONDS, RATE, meeting_clips, rows_of
from recordings.scoring import closest, percent, shared_ticks, spoken, timeline, tokens, word_errors

FEEDBACK = re.compile(r"[mh]+|uhhuh|yea?h|yep|yup|yes|o?kay|ok|right|alright|oh|ah|sure|no")
TOLERANCE = 0.3


def plain_whisper():
    """faster-whisper with its defaults and word times, on the same weights."""
    model = WhisperModel(
        str(store.whisper("base", store.default_folder())),
        compute_type="int8",
        cpu_threads=recognizer._threads(),
    )

    def transcribe(path):
        segments, _ = model.transcribe(read_sound(path, RATE)[0], language="en", word_timestamps=True)
        return rows_of((None, Word(w.word.strip(), w.start, w.end)) for s in segments for w in s.words)

    return transcribe


def is_feedback(text):
    words = tokens(text)
    return 0 < len(words) <= 3 and all(FEEDBACK.fullmatch(word) for word in words)


def near(a, b):
    return a.start - TOLERANCE < b.end and b.start - TOLERANCE < a.end


def feedback_counts(reference, rows):
    """Each written feedback word, then each row without words, can find one reference utterance."""
    counts = Counter()
    wanted = [row for row in reference if is_feedback(row.text)]
    counts["in the reference"] = len(wanted)
    written = [word for word in spoken(rows) if is_feedback(word.text)]
    wordless = [row for row in rows if not row.text]
    for kind, candidates in (("with words", written), ("without words", wordless)):
        fits = np.array([[near(a, b) for b in candidates] for a in wanted]).reshape(
            len(wanted), len(candidates)
        )
        pairs = [
            (a, b) for a, b in zip(*linear_sum_assignment(fits, maximize=True), strict=True) if fits[a, b]
        ]
        counts[f"found {kind}"] = len(pairs)
        wanted = [row for index, row in enumerate(wanted) if index not in dict(pairs)]
    said = [word for word in spoken(reference) if is_feedback(word.text)]
    counts["feedback words written"] = len(written)
    counts["... where nobody said one"] = sum(not any(near(a, b) for b in said) for a in written)
    counts["rows without words"] = len(wordless)
    counts["... where the reference has no word"] = sum(
        not any(near(a, b) for b in spoken(reference)) for a in wordless
    )
    return counts


def act_agreement(reference, found):
    """Reference utterances with the same act, and group, as the one found at their time; and all of them."""
    pairs = [(right, closest(right, found)) for right in reference]
    return np.sum([(a.act == b.act, a.group == b.group, 1) for a, b in pairs], axis=0)


def diarization_errors(turns, rows):
    """Missed, false and confused ticks, then the reference's. No collar, and overlap counts."""
    reference, found = timeline(turns, CLIP_SECONDS), timeline(rows, CLIP_SECONDS)
    due, given = reference.sum(axis=0), found.sum(axis=0)
    both = np.minimum(due, given).sum()
    return np.array([due.sum() - both, given.sum() - both, both - shared_ticks(reference, found), due.sum()])


def meetings(corpora, options):
    tagger, totals, feedback = dialact.load(), defaultdict(int), defaultdict(Counter)
    spent = defaultdict(Stopwatch)
    speech.download_models(options)
    systems = {"dialact": lambda path: speech.transcribe(path, options).utterances}
    if not options.voices:
        systems["plain Whisper"] = plain_whisper()
    for path, reference, turns in meeting_clips(corpora):
        tagged = tagger.tag(Conversation(reference))
        for system, transcribe in systems.items():
            rows = []
            with spent[system], suppress(InputError):  # finding no speech counts too
                rows = transcribe(path)
            totals[system, "words"] += word_errors(reference, rows)
            totals[system, "speakers"] += diarization_errors(turns, rows)
            totals[system, "acts"] += act_agreement(tagged, tagger.tag(Conversation(rows), any_language=True))
            feedback[system].update(feedback_counts(reference, rows))
    for system in systems:
        words, speakers, acts = (totals[system, key] for key in ("words", "speakers", "acts"))
        wall, cpu = spent[system].wall, spent[system].cpu
        missed, false, confused = (percent([part, speakers[3]]) for part in speakers[:3])
        print(f"{system}: word error {percent(words)}; {wall:.1f} s, {cpu:.1f} s of CPU")
        print(f"  diarization error {percent([speakers[:3].sum(), speakers[3]])}", end=" ")
        print(f"(missed {missed}, false {false}, confused {confused})")
        print(f"  of {acts[2]} utterances, same act {percent(acts[::2])}, same group {percent(acts[1:])}")
        print(" ", dict(feedback[system]))
