"""Join each character's acted lines into a recording with a labelled transcript, to try pitch and energy on.

python benchmarks/acted_recordings.py ACTED_ENGLISH OUT
dialact evaluate OUT/transcripts --audio OUT/audio --folds 3 --ablate --method boosted --set without=turn
"""

from collections import defaultdict
from math import ceil
from pathlib import Path

import click
import numpy as np
from common import corpus_argument, open_wav, pcm, read_sound, read_tsv

import dialact

RATE = 16_000
GAP = 1.2
MOST_LINES = 400
ACTS = {"question": "question", "period": "statement", "exclamation": "statement"}


@click.command(help=__doc__)
@corpus_argument
@click.argument("out", type=Path)
def main(corpus: Path, out: Path) -> None:
    lines = defaultdict(list)
    for row in read_tsv(corpus / "utterances.tsv"):
        if row["end_punct"] in ACTS and not row["speaker"].startswith("obj:"):
            lines[row["speaker"].removeprefix("npc:")].append(row)
    (out / "audio").mkdir(parents=True, exist_ok=True)
    for speaker, rows in lines.items():
        said = []
        with open_wav(out / "audio" / f"{speaker}.wav", RATE) as recording:
            for row in rows[:: ceil(len(rows) / MOST_LINES)]:
                sound = read_sound(corpus / "clips" / f"{row['id']}.mp3", RATE)[0]
                start = recording.tell() / RATE
                end, act = start + len(sound) / RATE, ACTS[row["end_punct"]]
                said.append(dialact.Utterance(row["text"], speaker, round(start, 3), round(end, 3), act=act))
                recording.writeframes(pcm(np.pad(sound, (0, round(GAP * RATE)))))
        dialact.write(dialact.Conversation(said, speaker), out / "transcripts" / f"{speaker}.jsonl")


if __name__ == "__main__":
    main()
