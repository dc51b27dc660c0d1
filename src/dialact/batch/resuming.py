"""Tagging into a folder, skipping what an earlier run has done."""

import logging
from collections.abc import Sequence
from contextlib import closing

from dialact.batch import ledger
from dialact.batch.destination import Destination
from dialact.batch.fingerprints import fingerprinter
from dialact.batch.running import Runner
from dialact.batch.tally import Tally
from dialact.errors import DialactError, OutputError
from dialact.files import Input

log = logging.getLogger("dialact")


def tag_into_folder(runner: Runner, inputs: Sequence[Input], destination: Destination, force: bool) -> Tally:
    assert destination.path is not None
    tally = Tally()
    fingerprint_of = fingerprinter(runner.job, destination.format)
    with ledger.opened(destination.path) as book:
        if ours := book.outputs():  # results that lie among their inputs are no new inputs
            inputs = [source for source in inputs if source.path.resolve() not in ours] or inputs
        targets = destination.targets(inputs)
        pending: dict[Input, str | None] = {}
        for source, target in targets.items():
            fingerprint = fingerprint_of(source)
            if not force and book.is_done(target, fingerprint):
                tally.skipped += 1
            elif not force and (other := book.other_source(target, source.path)):
                clash = f"{target} holds the result of {other}; choose another folder, or give --force"
                tally.errors.append(OutputError(f"{source.path}: {clash}"))
            else:
                pending[source] = fingerprint
        if tally.skipped:
            log.info("%s: %d of %d inputs are already done", destination.path, tally.skipped, len(inputs))

        with closing(runner.outcomes(list(pending))) as outcomes:
            for source, conversations, *_ in tally.good(outcomes):
                target = targets[source]
                try:
                    if book.knows(target):
                        book.record(target, source.path, None)
                    destination.write(conversations, target, runner.job)
                    book.record(target, source.path, pending[source])
                except DialactError as error:
                    tally.fail_after_all(error)
    return tally
