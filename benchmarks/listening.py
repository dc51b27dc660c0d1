"""The default model and the intonation events on speech that neither was made from.

    python benchmarks/listening.py CORPORA [meetings|events|recognized]...

CORPORA holds ami_clips, tobi_sentences, and swda_asr with swda and swda_timed.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import click
import numpy as np
from common import corpora_argument, parts_argument, read_tsv

import dialact
from dialact.conversation import Conversation, Utterance
from dialact.corpora import swda, swda_asr
from dialact.evaluation.segmentation import unsegmented
from dialact.prosody.report import intonation_events, unworded
from dialact.tables import percent, table
from dialact.words import from_words, letters

CLIP_SECONDS = 30
NEAR = 0.15
"""Seconds within which an event matches a label."""


def meetings(corpora: Path) -> str:
    """Real talk on one channel. A question is a sentence that the transcribers ended with a question mark."""
    clips = defaultdict(list)
    for row in read_tsv(corpora / "ami_clips" / "sentences.tsv"):
        times = float(row["start"]), min(float(row["end"]), CLIP_SECONDS)
        clips[row["file"]].append(Utterance(row["text"], row["speaker"], *times, extra=row))
    tagger, rows = dialact.load(), []
    spellings = {
        "bare": lambda text: text.lower().translate(dict.fromkeys(map(ord, ".,?!"))),
        "punctuated": str,
    }
    for style, spell in spellings.items():
        for heard in (False, True):
            tagged = []
            for name, said in clips.items():
                audio = corpora / "ami_clips" / f"{name}.flac" if heard else None
                talk = Conversation([replace(row, text=spell(row.text)) for row in said], audio=audio)
                tagged += tagger.tag(talk, keep_segments=True)
            found, true = np.array(
                [(u.group == "question", u.extra["end_punct"] == "question") for u in tagged]
            ).T
            counts = f"{(found & true).sum()} of {true.sum()}", f"{(found & ~true).sum()} of {(~true).sum()}"
            rows.append([style, "with" if heard else "without", *counts])
    return table(rows, ["words", "audio", "questions found", "others taken for one"])


def events(corpora: Path) -> str:
    """Against ToBI labels: starred tones are accents, and those with % are boundary tones."""
    rows = []
    for kind, mark in {"accent": "*", "boundary": "%"}.items():
        labelled = found = matched = 0
        for path in sorted((corpora / "tobi_sentences").glob("*.flac")):
            tones = [
                line.split()
                for line in path.with_suffix(".tone").read_text().split("#")[1].strip().splitlines()
            ]
            true = [float(time) for time, _, tone in tones if mark in tone]
            ours = [event.start for event in intonation_events(unworded(path)) if event.text == kind]
            labelled, found = labelled + len(true), found + len(ours)
            for time in true:
                if near := [own for own in ours if abs(own - time) <= NEAR]:
                    ours.remove(near[0])
                    matched += 1
        rows.append([kind, labelled, matched, found - matched])
    return table(rows, ["event", "labelled", "found", "false alarms"])


def as_recognized(call: Conversation, sides: list[swda_asr.Side]) -> Conversation:
    """The channels are swapped in some calls, so each goes to the speaker whose words it matches."""
    rows = []
    for words, *_ in sides:
        heard = {(letters(word.text), round(word.start)) for word in words}
        fit = defaultdict(int)
        for row in call:
            fit[row.speaker] += sum((letters(word.text), round(word.start)) in heard for word in row.words)
        rows.append(from_words(words, max(fit, key=fit.get)))
    return Conversation(rows)


def recognized(corpora: Path) -> str:
    """Each reference utterance gets the act that overlaps it most. One that nothing overlaps is wrong."""
    tagger, sides, results = dialact.load(), swda_asr.tran_sides(corpora / "swda_asr"), defaultdict(list)
    for call in swda.read_timed(corpora / "swda_timed", "test"):
        for words, talk in {"true": call, "recognized": as_recognized(call, sides[call.name[2:]])}.items():
            tagged = tagger.tag(unsegmented(talk))
            for row in call:
                own = [u for u in tagged if u.speaker == row.speaker]
                overlaps = [min(u.end, row.end) - max(u.start, row.start) for u in own]
                results[words].append((max(overlaps) > 0, own[np.argmax(overlaps)].act == row.act))
    rows = []
    for words, pairs in results.items():
        met, same = np.array(pairs).T
        rows.append([words, len(met), percent((met & same).mean()), (~met).sum(), percent(same[met].mean())])
    return table(rows, ["words", "utterances", "right", "not overlapped", "right, of the rest"])


@click.command(help=__doc__)
@corpora_argument
@parts_argument(meetings, events, recognized)
def main(corpora: Path, parts: Sequence[Callable[[Path], str]]) -> None:
    for part in parts:
        click.echo(f"{part.__name__}\n{part(corpora)}\n")


if __name__ == "__main__":
    main()
