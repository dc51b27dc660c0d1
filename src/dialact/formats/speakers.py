"""Who speaks each row, where files leave names out, spell them in several ways, or hold one side each."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from unicodedata import normalize

from dialact.conversation import Conversation, by_start
from dialact.errors import InputError
from dialact.formats.document import log, shown, stem_of


def named_once_a_turn(names: Sequence[object]) -> bool:
    """Whether only a turn's first row is named. Where every row is, a bare one is nobody's."""
    repeats = sum(above == name for above, name in pairwise(names) if name)
    return repeats * 5 < sum(map(bool, names))


def unify_spellings(conversation: Conversation, origin: str) -> None:
    """Typed names vary: "Ann", "ANN" and "Ann." are one speaker, under the commonest spelling."""
    usual: dict[str, str] = {}
    renamed = {}
    for name, _ in Counter([u.speaker for u in conversation if u.speaker]).most_common():
        if (kept := usual.setdefault(normalize("NFKC", name).casefold().rstrip("."), name)) != name:
            log.warning("%s: took speaker %s for %s", origin, shown(name), shown(kept))
            renamed[name] = kept
    for utterance in conversation if renamed else ():
        utterance.speaker = renamed.get(utterance.speaker or "", utterance.speaker)


def join_speakers(conversations: Iterable[Conversation]) -> Conversation:
    """One conversation from a file per speaker, by time.

    A file stands for its speaker where it names none, or the same one as another file.
    """
    sides = list(conversations)
    if not sides:
        raise InputError("no files to join")
    files = Counter(speaker for side in sides for speaker in side.speakers)
    stems = [stem_of(side.name) for side in sides]
    if len(set(stems)) < len(stems):
        stems = [f"{stem} {number}" for number, stem in enumerate(stems, 1)]
    rows = []
    for side, stem in zip(sides, stems, strict=True):
        if side and side[0].start is None:
            raise InputError(f"{side.source or side.name}: has no times to join it by")
        names = {
            name: stem if len(side.speakers) == 1 else f"{stem} {name}"
            for name in side.speakers
            if files[name] > 1
        }
        rows += [replace(u, speaker=names.get(u.speaker, u.speaker) if u.speaker else stem) for u in side]
    return Conversation(by_start(rows), "+".join(stems))
