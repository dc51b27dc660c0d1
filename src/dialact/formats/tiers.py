"""What TextGrid and ELAN share: which tiers are speech, words or labels, and the rows that they make."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import groupby
from operator import attrgetter
from typing import Literal, NamedTuple

from dialact.conversation import Conversation, Utterance, Word, by_start
from dialact.errors import InputError
from dialact.formats.document import Document, shown
from dialact.formats.timeline import Interval, best_matches, rows_from_words
from dialact.formats.values import one_line

Kind = Literal["speech", "words", "act", "other"]

_KINDS: dict[Kind, str] = {
    "other": "phones?|phon|phonemes?|phonetics?|syl|syll|syllables?|segments|mau|kan|ipa|pitch|tones?"
    "|tobi|breaks|markers?|notes?|comments?|misc|events?|noises?|silences|gestures?|gaze|translations?|ft"
    "|gloss(?:es)?|pos|morph|morphemes?|mb|ref|language|confidence",
    "act": "(?:dialog(?:ue)?|speech)[ _-]?acts?|acts?|da|labels?",
    "words": "words?|wrd|tokens?",
    "speech": "utterances?|utts?|phrases?|sentences?|speech|text|txt|tx|transcript(?:ion)?|ort"
    "|ortho(?:graphy)?|turns?|ipus?",
}
_KIND_PATTERNS = {
    kind: re.compile(rf"(?i)(?<![^\W_])(?:{names})(?![^\W\d_])") for kind, names in _KINDS.items()
}
# "Ann - act 2" is for Ann's second layer of overlapping talk; "Ann - act #2" is from tagging the file again.
_OWN_NAME = re.compile(r"(?s)(?:(.+) - )?(utterance|words|act)(?: (\d+))?( #\d+)?")
_SILENCE = {"sp", "sil", "<sil>", "<eps>", "<p:>", "{sl}", "#"}
_MARKUP = re.compile(r"<(\w+)>(?=[^<>]*</\1>)|</\w+>|<\w+ ?/>")


class Role(NamedTuple):
    kind: Kind
    speaker: str | None
    layer: str | None = None
    stated: bool = True
    """Whether the name gives the kind."""


@dataclass(eq=False)
class Tier:
    name: str
    intervals: list[Interval] = field(default_factory=list)
    participant: str | None = None
    dependent: bool = False
    """Unlikely to be speech unless its name says so: a child tier, say, or a tier of points."""
    aligned: bool = True
    """Whether the times are the intervals' own, rather than their parents'."""

    @cached_property
    def role(self) -> Role:
        return _role(self)


def _role(tier: Tier) -> Role:
    if own := _OWN_NAME.fullmatch(tier.name):
        kind: Kind = (
            "other" if own[4] else "act" if own[2] == "act" else "words" if own[2] == "words" else "speech"
        )
        return Role(kind, tier.participant or own[1], own[3])
    for kind, pattern in _KIND_PATTERNS.items():
        if pattern.search(tier.name):
            if len(tier.name) == 2 and tier.name.isupper() and _has_sentences(tier):  # someone's initials
                break
            kind = "speech" if kind == "words" and _has_sentences(tier) else kind
            return Role(kind, tier.participant or pattern.sub("", tier.name).strip(' -_@:./()[]"') or None)
    return Role(
        "other" if tier.dependent else "speech", tier.participant or tier.name.strip() or None, stated=False
    )


def _has_sentences(tier: Tier) -> bool:
    sizes = [len(words) for interval in tier.intervals[:50] if (words := interval.text.split())]
    return sum(sizes) > 3 * len(sizes)


def read(tiers: list[Tier], document: Document) -> list[Conversation]:
    options = document.options
    named_labels, named_speech = _named(tiers, options.label_tiers), _named(tiers, options.speech_tiers)
    for tier in tiers:
        if tier in named_labels or tier.role.kind == "act":
            tier.intervals = _tidied(tier.intervals, one_line)
        elif tier in named_speech or tier.role.kind != "other":
            tier.intervals = _tidied(tier.intervals, _spoken)
    filled = [tier for tier in tiers if any(interval.text.strip() for interval in tier.intervals)]
    labels = named_labels or [t for t in filled if t.role.kind == "act" and t not in named_speech]
    speech = named_speech or _speech([tier for tier in filled if tier not in labels])
    if not speech:
        raise InputError(
            f"no tier of speech among {shown([t.name for t in filled])}; name one with --speech-tier"
        )
    speakers = {tier.role.speaker for tier in speech}
    used = [*speech]
    rows = []
    for tier in speech:
        own_labels = _companions(tier, labels, speakers)[:1]
        word_tiers = [t for t in filled if t.role.kind == "words" and t.aligned and t not in speech]
        own_words = _companions(tier, word_tiers, speakers if len(speech) == 1 else {None, *speakers})[:1]
        rows += _rows(tier, *(found[0].intervals if found else [] for found in (own_words, own_labels)))
        used += own_labels + own_words
    document.skipped("other tiers", [shown(t.name) for t in filled if t not in used and not named_speech])
    return [Conversation(by_start(rows), document.name)]


def _tidied(intervals: list[Interval], tidy: Callable[[str], str]) -> list[Interval]:
    """Those that still say something, by start."""
    kept = [
        interval if text == interval.text else interval._replace(text=text)
        for interval in intervals
        if (text := tidy(interval.text))
    ]
    return sorted(kept, key=attrgetter("start"))


def _spoken(text: str) -> str:
    """Without marks for silence, or transcribers' tags as in `<UNSURE>well</UNSURE>`."""
    text = one_line(_MARKUP.sub("", text) if "/" in text else text)
    return "" if text.lower() in _SILENCE else text


def _named(tiers: list[Tier], patterns: Sequence[str]) -> list[Tier]:
    def matches(tier: Tier, pattern: str) -> bool:
        return tier.name == pattern or fnmatchcase(tier.name.lower(), pattern.lower())

    for pattern in patterns:
        if not any(matches(tier, pattern) for tier in tiers):
            raise InputError(f"no tier '{pattern}' among {', '.join(shown(tier.name) for tier in tiers)}")
    return [tier for tier in tiers if any(matches(tier, pattern) for pattern in patterns)]


def _speech(tiers: list[Tier]) -> list[Tier]:
    """The best tier of each speaker, since the others say the same words again."""
    candidates = defaultdict(list)
    for tier in tiers:
        role = tier.role
        if role.kind in ("speech", "words"):
            size = sum([len(interval.text) for interval in tier.intervals])
            merit = (
                role.kind == "speech",
                bool(_OWN_NAME.fullmatch(tier.name)),
                not tier.dependent,
                role.stated,
                size,
            )
            candidates[role.speaker, role.layer].append((merit, tier))
    best = [max(group, key=lambda pair: pair[0])[1] for group in candidates.values()]
    if any(tier.role.kind == "speech" for tier in best):  # then a bare "words" tier is their alignment
        best = [tier for tier in best if tier.role[:2] != ("words", None)]
    names = {tier.name for tier in best}  # Praat lets tiers share a name
    return [tier for tier in tiers if tier.name in names]


def _companions(speech: Tier, tiers: list[Tier], speakers: Collection[str | None]) -> list[Tier]:
    """The tiers that are about this speaker, dialact's first, and then those about nobody in particular."""
    role = speech.role

    def owner(tier: Tier) -> str | None:
        words = set(re.split(r"[\W_]+", tier.name))
        named = tier.role.speaker
        return named if named in speakers else next((name for name in speakers if name in words), None)

    layer = [tier for tier in tiers if tier.role.layer == role.layer]
    own = sorted(
        (t for t in layer if owner(t) == role.speaker), key=lambda t: not _OWN_NAME.fullmatch(t.name)
    )
    return own + [t for t in layer if owner(t) is None and None not in speakers]


def _rows_of_words(tier: Tier, labels: list[Interval]) -> list[Utterance]:
    """Labels say where the utterances are, and pauses do where there are none."""
    rows = []
    labelled = zip(tier.intervals, best_matches(tier.intervals, labels), strict=True)
    for label, run in groupby(labelled, key=lambda pair: pair[1]):
        spoken = ((tier.role.speaker, Word(text, start, end)) for (start, end, text), _ in run)
        for row in rows_from_words(spoken, at_pauses=label is None):
            row.act = label and label.text
            rows.append(row)
    return rows


def _rows(tier: Tier, words: list[Interval], labels: list[Interval]) -> list[Utterance]:
    if tier.role.kind == "words" and tier.aligned:
        return _rows_of_words(tier, labels)
    speaker = tier.role.speaker
    rows = [Utterance(text, speaker, start, end) for start, end, text in tier.intervals]
    for row, label in zip(rows, best_matches(tier.intervals, labels), strict=True):
        row.act = label and label.text
    within = defaultdict(list)
    for (start, end, text), interval in zip(words, best_matches(words, tier.intervals), strict=True):
        within[interval].append(Word(text, start, end))
    for row, interval in zip(rows, tier.intervals, strict=True) if within else ():
        row.words = within.get(interval, ())
    return rows
