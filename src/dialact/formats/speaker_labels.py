"""Telling `Name: words` from a sentence that has a colon in it, which only the whole file can settle."""

import re
from collections import Counter
from collections.abc import Sequence

_LABEL = re.compile(
    r"(?:>> ?|- )?(?:\[([^\[\]]{1,60})\] ?[:：]|[\[(]((?i:speaker|spk)[ _]?\w{1,3})[\])]"
    r"|\*{0,2}([^\W_][^:：?!\"“”<>\[\]*\t]{0,60})\**[:：]\**(?!//|\d\d|\\))\s*"
)
_DASHED = re.compile(r"([^\W_][\w .'’-]{0,40}?) +[-–—] +")
_ROLES = frozenset("user assistant agent bot system customer caller interviewer me you i".split())  # noqa: SIM905
# Words that lead up to a colon in speech, and are in nobody's name.
_PROSE = frozenset(
    """about actually also and answer are around at because but by caution example finally first following
    here here's i i'm important is it it's just like listen look mean my no note now okay one p.s. please
    problem ps question reason remember said say says second see so step that that's there there's these
    they thing things third this tip until update warning was we well were what yeah yes your""".split()  # noqa: SIM905
)
_PARTICLES = {"al", "bin", "da", "de", "del", "der", "di", "du", "la", "le", "of", "van", "von"}


def split(lines: Sequence[str]) -> list[tuple[str | None, str]]:
    """Each line's speaker, if it names one, and the rest of the line."""
    if dashed := _split_at_dashes(lines):
        return dashed
    matches = [_LABEL.match(line) for line in lines]
    names = [match and (match[1] or match[2] or match[3]).strip() for match in matches]
    counts = Counter(filter(None, names))
    filled = sum(map(bool, lines))
    dense = counts.total() >= 0.9 * filled
    # Where nearly every line has a label, one in lower case is a name too, unless it is odd among a few.
    any_case = dense and (filled > 7 or sum(map(str.islower, counts)) > 1)

    def is_speaker(label: str, count: int) -> bool:
        if is_prose(label):  # "Question" is a speaker if it keeps taking turns, and "So Yeon" more readily
            full_name = " " in label and (dense or count > 1)
            return looks_like_name(label) and (full_name or count >= max(2, filled / 10))
        return looks_like_name(label) or (len(label.split()) <= 4 and (any_case or count > 1))

    speakers = {name for name, count in counts.items() if is_role(name) or is_speaker(name, count)}
    labelled = sum(counts[name] for name in speakers)
    openers = (name for name, above in zip(names, ["", *lines], strict=False) if not above)
    if not (
        speakers.intersection(openers)
        or labelled > len(speakers)
        or (labelled > 1 and labelled >= 0.2 * filled)
    ):
        speakers = set()
    return [
        (name, line[match.end() :]) if match and name in speakers else (None, line)
        for line, match, name in zip(lines, matches, names, strict=True)
    ]


def _split_at_dashes(lines: Sequence[str]) -> list[tuple[str | None, str]]:
    """`Name - words`. Speech is full of dashes, so most lines must begin with one of a few names."""
    if sum(" -" in line or " –" in line or " —" in line for line in lines) < 0.8 * sum(map(bool, lines)):
        return []
    matches = [_DASHED.match(line) for line in lines]
    names = [m[1] if m and is_name(m[1]) else None for m in matches]
    counts = Counter(filter(None, names))
    if not 1 < len(counts) < counts.total() or counts.total() < 0.8 * sum(map(bool, lines)):
        return []
    rest = [
        line[m.end() :] if m and name else line for line, m, name in zip(lines, matches, names, strict=True)
    ]
    # In "Ann - Sales: Hello", the dash is part of the name.
    return (
        []
        if 2 * sum(bool(_LABEL.match(text)) for text in rest) > counts.total()
        else list(zip(names, rest, strict=True))
    )


def are_usual(lines: Sequence[str]) -> bool:
    """Whether most lines name a speaker, and someone speaks twice."""
    speakers = [speaker for speaker, text in split(lines) if text]
    named = list(filter(None, speakers))
    return len(named) > max(len(speakers) / 2, len(set(named)))


def is_role(label: str) -> bool:
    return label.lower() in _ROLES


def is_name(label: str) -> bool:
    return looks_like_name(label) and not is_prose(label)


def looks_like_name(label: str) -> bool:
    words = re.sub(r"\([^()]*\)", "", re.sub("^(?:speaker|spk) ", "Speaker ", label)).split()
    common = (word.islower() and not re.search(r"[\d_@]", word) and word not in _PARTICLES for word in words)
    return 0 < len(words) <= 6 and not any(common)


def is_prose(label: str) -> bool:
    words = label.lower().replace("’", "'").replace(",", " ").split()
    return words[:1] != ["speaker"] and not _PROSE.isdisjoint(words)
