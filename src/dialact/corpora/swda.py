"""The Switchboard Dialog Act corpus in Potts' CSV layout, and the Mississippi State word times for it."""

import csv
import re
from collections import defaultdict
from collections.abc import Container, Iterator
from dataclasses import replace
from pathlib import Path

from dialact.conversation import Conversation, Utterance, Word
from dialact.corpora.splits import members
from dialact.errors import InputError
from dialact.words import from_words

CONTINUATION = "+"

# Section 1c of the coders' manual: marks of a second dimension are dropped, with these exceptions.
_KEPT_WHOLE = {"qy^d": "qy^d", "qw^d": "qw^d", "b^m": "b^m", "nn^e": "ng", "ny^e": "na"}
_MERGED = {
    "qr": "qy",
    "fe": "ba",
    "fx": "sv",
    **dict.fromkeys(["oo", "co", "cc"], "oo_co_cc"),
    **dict.fromkeys(["fo", "fw", '"', "by", "bc"], "o"),
    **dict.fromkeys(["aap", "am"], "aap_am"),
    **dict.fromkeys(["arp", "nd"], "arp_nd"),
}
_COMMENT = re.compile(r"\*?\[\[.*?\]\]|\*.*$|<<.*?>>|</\w+>")
_MARKUP = re.compile(r"\{[A-Z]\s|-+/|(?<!\S)-(?!\S)|\(\(|\)\)|<\+|\+>|[{}\[\]+/#]")
_STRAY_PUNCTUATION = re.compile(r"\s+(?=[.,?!](?:\s|$))")
_TIMED_MARKUP = re.compile(r"^\[laughter-(.*)\]$|^\[(.*)/.*\]$|(?<=[\w'-])\[.*?\]|\[.*?\](?=\w)|_1$|[{}]")


def collapse(tags: str) -> str:
    """The one of 42 acts (or "+") that a row's first tag belongs to."""
    tag = re.split(r"[,;]", tags)[0].strip()
    if tag in _KEPT_WHOLE:
        return _KEPT_WHOLE[tag]
    tag = re.sub(r"(?<=.)\^.*|[()@*]", "", tag)
    return _MERGED.get(tag, tag)


def plain(text: str) -> str:
    """A row's words without the coders' comments and mark-up, some of which gives the act away.

    The transcribers' "--", where one speaker's sentence runs on past the other's words, is punctuation.
    """
    return " ".join(_STRAY_PUNCTUATION.sub("", _MARKUP.sub(" ", _COMMENT.sub(" ", text))).split())


def read(root: Path, split: str) -> Iterator[Conversation]:
    """The swda-42 protocol: punctuated text, with each "+" row joined to the utterance that it resumes."""
    for call, path in _calls(root, split):
        yield _conversation(call, path, list(_rows(path).values()))


def read_rows(root: Path, split: str) -> Iterator[Conversation]:
    """The swda-43 protocol: each row as it stands, with "+" as an act."""
    for call, path in _calls(root, split):
        yield Conversation(list(_rows(path).values()), f"sw{call}", path)


def read_timed(
    root: Path, split: str, *, punctuated: bool = False, only: Container[str] | None = None
) -> Iterator[Conversation]:
    """The same utterances with word times: as bare words, or under their punctuated text.

    `root` holds word_da/, and the swda folder must sit beside it.
    Bare utterances with no timed word are left out. `only` picks calls by number.
    """
    for call, path in _calls(root.resolve().with_name("swda"), split):
        if only is not None and call not in only:
            continue
        timed = _timed_words(root, call)
        rows = []
        for key, row in _rows(path).items():
            heard = from_words(timed[key], row.speaker)
            rows.append(replace(heard, act=row.act, text=row.text if punctuated else heard.text))
        yield _conversation(call, path, rows, keep_empty=punctuated)


def _calls(root: Path, split: str) -> Iterator[tuple[str, Path]]:
    paths = {path.name.split("_")[2][:4]: path for path in root.glob("sw*utt/sw_*_*.utt.csv")}
    for call in members("swda", split):
        if call not in paths:
            raise InputError(f"{root}: call {call} of Switchboard's {split} split is missing")
        yield call, paths[call]


def _rows(path: Path) -> dict[str, Utterance]:
    """A call's rows, under the keys by which the word times refer to them."""
    with path.open(encoding="utf-8", newline="") as file:
        return {
            f"u-{row['utterance_index']}-{row['subutterance_index']}": Utterance(
                plain(row["text"]), row["caller"], act=collapse(row["act_tag"])
            )
            for row in csv.DictReader(file)
        }


def _timed_words(root: Path, call: str) -> dict[str, list[Word]]:
    words = defaultdict(list)
    for side in "AB":  # swapped in some calls, so speakers come from the rows
        with (root / "word_da" / f"sw{call}{side}-word-da.csv").open(encoding="utf-8", newline="") as file:
            for _, start, end, word, *_, key in csv.reader(file):
                words[key].append(Word(_TIMED_MARKUP.sub(r"\1\2", word).lower(), float(start), float(end)))
    return words


def _conversation(call: str, path: Path, rows: list[Utterance], *, keep_empty: bool = True) -> Conversation:
    units: list[list[Utterance]] = []
    latest: dict[str | None, list[Utterance]] = {}
    for row in rows:
        if row.act != CONTINUATION:
            units.append([])
            latest[row.speaker] = units[-1]
        latest.get(row.speaker, []).append(row)

    utterances: list[Utterance] = []
    for unit in units:
        text = " ".join(row.text for row in unit if row.text)
        if text or keep_empty:
            for row in unit:
                row.id, row.act = len(utterances), unit[0].act
            heard = from_words([word for row in unit for word in row.words], unit[0].speaker)
            utterances.append(replace(heard, text=text, id=unit[0].id, act=unit[0].act))
    pieces = [row for row in rows if row.id is not None and (row.text or keep_empty)]
    return Conversation(utterances, f"sw{call}", path, pieces)
