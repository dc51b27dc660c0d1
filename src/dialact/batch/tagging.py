"""From inputs to outputs, going on past the bad ones."""

from collections.abc import Sequence
from contextlib import closing
from itertools import chain

from dialact.batch.destination import Destination
from dialact.batch.running import Runner
from dialact.batch.tally import Tally
from dialact.files import Input


def tag_inputs(
    runner: Runner, inputs: Sequence[Input], destination: Destination, force: bool = False
) -> Tally:
    """If no input is good, no output is written. `force` does again what a folder already holds."""
    runner.job.load_model()  # before any folder is made
    if destination.is_folder:
        from dialact.batch.resuming import tag_into_folder

        return tag_into_folder(runner, inputs, destination, force)
    tally = Tally()
    with closing(runner.outcomes(inputs)) as outcomes:
        good = tally.good(outcomes)
        if first := next(good, None):
            conversations = (c for outcome in chain([first], good) for c in outcome.conversations)
            destination.write(conversations, destination.path, runner.job)
    return tally
