"""From inputs to analyses, for reports and tables. Input that has acts is taken as it is."""

from collections.abc import Iterator, Sequence
from contextlib import closing

from dialact.batch.running import Runner
from dialact.batch.tally import Tally
from dialact.conversation import Conversation
from dialact.files import Input
from dialact.insight.analysis import Analysis
from dialact.insight.moves import scheme_of
from dialact.schemes import Scheme
from dialact.tagger.tagger import Tagger


def survey(
    runner: Runner, inputs: Sequence[Input], tally: Tally, scheme: Scheme | None = None
) -> Iterator[Analysis]:
    """Failures go to `tally`, and are raised if all inputs fail."""
    with closing(runner.outcomes(inputs)) as outcomes:
        for outcome in tally.good(outcomes):
            yield from analyses(outcome.conversations, runner.job.tagger, outcome.as_read, scheme)
    if not tally.done:
        tally.check()


def analyses(
    conversations: Sequence[Conversation], tagger: Tagger, as_read: bool, scheme: Scheme | None = None
) -> list[Analysis]:
    """Of one input, which `tagger` has tagged unless its acts are `as_read`.

    Such acts are in `scheme`. Without that they are tried against the model's and the bundled ones.
    """
    if not as_read:
        return [Analysis(talk, tagger.scheme, tagger.card.credit) for talk in conversations]
    scheme = scheme or scheme_of((u for talk in conversations for u in talk), tagger.scheme)
    return [Analysis(talk, scheme) for talk in conversations]
