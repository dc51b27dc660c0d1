"""What became of the inputs of a run."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from dialact.batch.job import Outcome
from dialact.errors import DialactError


@dataclass
class Tally:
    done: int = 0
    skipped: int = 0
    errors: list[DialactError] = field(default_factory=list)

    def good(self, outcomes: Iterable[Outcome]) -> Iterator[Outcome]:
        for outcome in outcomes:
            if outcome.error:
                self.errors.append(outcome.error)
            else:
                self.done += 1
                yield outcome

    def fail_after_all(self, error: DialactError) -> None:
        """For an input that was counted as done."""
        self.done -= 1
        self.errors.append(error)

    def check(self) -> None:
        """Raise one error that lists all the failures."""
        messages = list(dict.fromkeys(map(str, self.errors)))  # a missing extra is the same for every file
        if self.errors and (total := self.done + self.skipped + len(self.errors)) > 1:
            messages.append(f"{len(self.errors)} of {total} inputs failed")
        if messages:
            raise DialactError("\nError: ".join(messages))
