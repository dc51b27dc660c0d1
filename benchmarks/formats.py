"""CPU time of reading and writing each format, as a share of tagging the same talk, and against libraries.

    python benchmarks/formats.py                  # a ten-minute call
    python benchmarks/formats.py --megabytes 100  # files of about that size

The talk is synthetic. Tagging is timed on its first 300 rows with a loaded model, and scaled by words.
"""

import argparse
import logging
import random
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import openpyxl
import orjson
import pympi
import webvtt
from praatio import textgrid

import dialact
from dialact import formats
from dialact.conversation import Conversation, Utterance, Word

SENTENCES = [
    "Yeah.",
    "Do you live in the city?",
    "We moved out here about four years ago, when the kids were still small.",
    "I think that's right, but it depends on what the council does next.",
    "Uh-huh.",
    "And how did you find the schools?",
]
PEERS: dict[str, tuple[str, Callable[[Path], object]]] = {
    "vtt": ("webvtt-py", lambda path: [cue.text for cue in webvtt.read(str(path))]),
    "textgrid": ("praatio", lambda path: textgrid.openTextgrid(path, includeEmptyIntervals=False)),
    "elan": ("pympi-ling", lambda path: pympi.Eaf(str(path))),
    "xlsx": ("openpyxl", lambda path: list(openpyxl.load_workbook(path, read_only=True).active.values)),
}


def talk(rows: int) -> Conversation:
    choose = random.Random(0).choice
    utterances, start = [], 0.0
    for number in range(rows):
        text = choose(SENTENCES)
        end = round(start + 0.3 * len(text.split()), 3)
        result = {"act": "sd", "name": "Statement-non-opinion", "group": "statement", "confidence": 0.9}
        utterances.append(Utterance(text, choose(["Ann", "Bo"]), start, end, id=number, **result))
        start = round(end + 0.25, 3)
    return Conversation(utterances)


def words(u: Utterance) -> list[Word]:
    times = (round(u.start + 0.3 * n, 3) for n in range(99))
    return [
        Word(text, start, round(start + 0.3, 3)) for text, start in zip(u.text.split(), times, strict=False)
    ]


def whisper(conversation: Conversation) -> bytes:
    def segment(u: Utterance) -> dict[str, object]:
        timed = [{"word": w.text, "start": w.start, "end": w.end, "score": 0.9} for w in words(u)]
        return {"start": u.start, "end": u.end, "text": u.text, "speaker": u.speaker, "words": timed}

    return orjson.dumps({"segments": list(map(segment, conversation))})


READ_ONLY: dict[str, Callable[[Conversation], bytes]] = {
    "json": whisper,
    "text": lambda c: "".join(f"{u.speaker}: {u.text}\n" for u in c).encode(),
    "chat": lambda c: ("@Begin\n" + "".join(f"*{u.speaker}:\t{u.text[:-1]} .\n" for u in c)).encode(),
    "ctm": lambda c: "".join(f"r {u.speaker} {w.start} 0.3 {w.text}\n" for u in c for w in words(u)).encode(),
}


def seconds(job: Callable[[], object], repeats: int) -> float:
    def once() -> float:
        began = time.process_time()
        job()
        return time.process_time() - began

    return min(once() for _ in range(repeats))


def save(conversation: Conversation, path: Path, format: str) -> None:
    if format in READ_ONLY:
        path.write_bytes(READ_ONLY[format](conversation))
    else:
        formats.write([conversation], path, format)


def size(path: Path) -> int:
    return sum(map(size, path.iterdir())) if path.is_dir() else path.stat().st_size


def count(conversation: Conversation) -> int:
    return sum(len(u.text.split()) for u in conversation)


def rows_in(megabytes: float, sample: Conversation, path: Path, format: str) -> int:
    save(sample, path, format)
    rows = int(megabytes * 1e6 / size(path) * len(sample))
    return min(rows, 10**6) if format == "xlsx" else rows


def measure(path: Path, format: str, rows: int, per_word: float, repeats: int, peers: bool) -> list[str]:
    """One line of the table."""
    conversation = talk(rows)
    tagging = per_word * count(conversation)
    write = seconds(partial(save, conversation, path, format), repeats)
    del conversation
    read = seconds(partial(formats.read_all, path), repeats)
    cells = [format, f"{size(path) / 1e6:.3g}", f"{read:.3g}", f"{read / tagging:.1%}"]
    cells += ["", ""] if format in READ_ONLY else [f"{write:.3g}", f"{write / tagging:.1%}"]
    if peers and format in PEERS:
        name, job = PEERS[format]
        theirs = seconds(partial(job, path), repeats)
        cells.append(f"{theirs:.3g} ({name}, {theirs / read:.1f} times ours)")
    return cells


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=float)
    parser.add_argument("--peers", action="store_true", help="also time the usual library for the format")
    parser.add_argument("formats", nargs="*", default=[*formats.WRITE_FORMATS, *READ_ONLY])
    args = parser.parse_args()
    logging.disable()
    sample = talk(300)
    untagged = Conversation([replace(u, act=None) for u in sample])
    per_word = seconds(partial(dialact.load().tag, untagged), 3) / count(sample)
    print(f"tagging: {1 / per_word:,.0f} words a CPU second\n")
    print("| format | MB | read, s | read / tag | write, s | write / tag | library's read, s |")
    print("| --- " * 7 + "|")
    for format in args.formats:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "talk" + formats.READ_FORMATS[format])
            rows = rows_in(args.megabytes, sample, path, format) if args.megabytes else 240
            cells = measure(path, format, rows, per_word, 1 if args.megabytes else 15, args.peers)
            print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
