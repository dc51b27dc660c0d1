"""Words, utterances and conversations: what every reader gives and every writer takes.

Times are seconds from the start of the recording. A time that is not known is None, never a guess.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple, overload

INTERPOLATED = "interpolated"
"""The extra field that marks an utterance whose start or end was estimated from its place in a row."""


class Word(NamedTuple):
    text: str
    start: float | None = None
    end: float | None = None


class Hypothesis(NamedTuple):
    """One entry of a recognizer's N-best list, with a natural-log score: higher is better."""

    text: str
    score: float = 0.0


@dataclass(slots=True)
class Utterance:
    """One speaker's stretch of talk. Before tagging it is a row of the input: a turn, cue or segment."""

    text: str
    speaker: str | None = None
    start: float | None = None
    end: float | None = None
    words: Sequence[Word] = ()
    """Word times, where the input has them. `text` stays the authority on spelling."""
    nbest: Sequence[Hypothesis] = ()
    id: int | str | None = None
    act: str | None = None
    name: str | None = None
    group: str | None = None
    confidence: float | None = None
    alternatives: dict[str, float] = field(default_factory=dict)
    reference: str | None = None
    """The act that the row came in with."""
    reply_to: int | str | None = None
    extra: dict[str, Any] = field(default_factory=dict)
    """Fields of the input row that dialact doesn't know. They are written out again."""
    text_from_nbest: bool = field(default=False, compare=False, repr=False)
    """Whether the row had no text, so that its best hypothesis stands in. It is never written out."""

    @property
    def onset(self) -> float | None:
        """The start, or failing that the first word's."""
        return self.words[0].start if self.start is None and self.words else self.start

    @property
    def span(self) -> tuple[float, float] | None:
        """Start and end, if both were measured: pauses and durations may rest on nothing else."""
        if self.start is None or self.end is None or self.extra.get(INTERPOLATED):
            return None
        return self.start, self.end

    @property
    def is_wordless(self) -> bool:
        """Whether it is speech that was heard and timed, but not written down."""
        return not self.text.strip() and not self.nbest and self.span is not None

    @property
    def label(self) -> str | None:
        """The act to learn from or score against: `reference` where `act` is a model's guess, else `act`."""
        guessed = self.confidence is not None and self.reference is not None
        return self.reference if guessed or self.act is None else self.act


@dataclass(slots=True)
class Conversation(Sequence[Utterance]):
    """Utterances in order. It iterates and indexes like a list."""

    utterances: list[Utterance]
    name: str = "conversation"
    source: Path | None = None
    """The file that it was read from."""
    pieces: list[Utterance] | None = field(default=None, repr=False)
    """For corpora whose utterances resume after another speaker: the parts in transcript order,
    each with the `id` of its utterance."""
    audio: Path | None = None
    """The recording that its times refer to."""
    agents: frozenset[str] = field(default=frozenset(), compare=False, repr=False)
    """The speakers who are the agent in its log, once that is known."""

    def __len__(self) -> int:
        return len(self.utterances)

    def __iter__(self) -> Iterator[Utterance]:
        return iter(self.utterances)

    @overload
    def __getitem__(self, index: int) -> Utterance: ...
    @overload
    def __getitem__(self, index: slice) -> list[Utterance]: ...
    def __getitem__(self, index: int | slice) -> Utterance | list[Utterance]:
        return self.utterances[index]

    def _repr_html_(self) -> str:
        """For Jupyter. The page's code lies in a higher layer, so it is looked up only now."""
        return str(resolve_name("dialact.report.notebook:preview")(self))

    @property
    def speakers(self) -> list[str]:
        """The known speakers, in order of first appearance."""
        return list(dict.fromkeys(u.speaker for u in self.utterances if u.speaker is not None))


def by_start(rows: Iterable[Utterance]) -> list[Utterance]:
    """Sorted by start. A row with no time stays behind the one before it."""
    time = 0.0
    keyed = [(time := time if row.onset is None else row.onset, row) for row in rows]
    return [row for _, row in sorted(keyed, key=lambda pair: pair[0])]
