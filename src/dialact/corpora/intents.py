"""Corpora of independent queries: HWU64, BANKING77, CLINC150 and the TREC questions."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import orjson

from dialact.conversation import Conversation, Utterance

TEXTS, LABELS = "seq.in", "label"


def read(root: Path, split: str) -> Iterator[Conversation]:
    """The layout of the few-shot intent detection benchmark (Zhang et al. 2021): a folder for each split."""
    yield read_split(root / split)


def read_split(folder: Path) -> Conversation:
    """One such folder, which may be a few-shot sample like train_10."""
    texts, labels = (_lines(folder / name, "utf-8-sig") for name in (TEXTS, LABELS))
    if len(texts) != len(labels):
        raise ValueError(f"{TEXTS} has {len(texts)} lines, but {LABELS} has {len(labels)}")
    return _rows(zip(texts, labels, strict=True))


def read_clinc(root: Path, split: str) -> Iterator[Conversation]:
    """CLINC150's full set. Out-of-scope queries have the label "oos"."""
    parts = orjson.loads((root / "data_full.json").read_bytes())
    name = "val" if split == "valid" else split
    yield _rows(parts[name] + parts[f"oos_{name}"])


def read_trec(root: Path, split: str) -> Iterator[Conversation]:
    """Li and Roth's questions under their coarse classes. The last 500 for training serve for validation."""
    lines = _lines(root / ("TREC_10.label" if split == "test" else "train_5500.label"), "latin-1")
    chosen = {"train": lines[:-500], "valid": lines[-500:], "test": lines}[split]
    yield _rows((line.partition(" ")[2], line.partition(":")[0]) for line in chosen)


def _lines(path: Path, encoding: str) -> list[str]:
    return path.read_text(encoding).rstrip("\n").split("\n")


def _rows(pairs: Iterable[Sequence[str]]) -> Conversation:
    return Conversation([Utterance(text.strip(), act=label.strip()) for text, label in pairs])
