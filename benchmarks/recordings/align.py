"""Giving a transcript the times of its recording."""

import numpy as np

from dialact import speech
from dialact.conversation import Conversation, Utterance
from dialact.errors import InputError
from recordings.data import meeting_clips
from recordings.scoring import spoken


def align(corpora, options):
    """The meeting clips' own transcripts, without their times."""
    errors, total = [], 0
    for path, reference, _ in meeting_clips(corpora):
        rows = [Utterance(" ".join(word.text for word in row.words), row.speaker) for row in reference]
        total += len(spoken(reference))
        try:
            aligned = speech.align(Conversation(rows, path.stem), path, options)
        except InputError as error:
            print(error)
            continue
        for right, row in zip(reference, aligned, strict=True):
            assert row.text.split() == [word.text for word in right.words]
            pairs = zip(right.words, row.words, strict=False)
            errors += [abs(a.start - b.start) for a, b in pairs if b.start is not None]
    print(f"{len(errors)} of {total} words timed; start off by a median of {np.median(errors):.3f} s")
    for limit in (0.2, 0.5):
        print(f"  within {limit} s: {np.mean(np.array(errors) <= limit):.1%}")
