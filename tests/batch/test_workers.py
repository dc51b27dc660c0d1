import logging
import multiprocessing
import os
from pathlib import Path
from unittest import mock

import pytest

import dialact
from dialact.batch import running, workers
from dialact.batch.finding import is_pipe
from dialact.batch.job import Job, Outcome
from dialact.batch.processes import Processes
from dialact.batch.workers import Done, WorkerLostError, spread
from dialact.files import Input, find_inputs


class Poisoned:
    """Workers that all die whenever one of them has the input named 70."""

    count = 2

    def __init__(self):
        self.running, self.most = [], 0

    def submit(self, parcel):
        self.running.append(parcel)
        self.most = max(self.most, len(self.running))

        def wait():
            deadly = any(source.name == "70" for other in self.running for source in other)
            self.running.remove(parcel)
            if deadly:
                raise WorkerLostError
            return Done([Outcome(source) for source in parcel], [])

        return wait


def test_an_input_that_kills_its_worker_is_blamed_alone_and_few_are_under_way():
    inputs, pool = [Input(Path(str(n)), str(n)) for n in range(1000)], Poisoned()
    outcomes = list(spread(pool, inputs))
    assert [outcome.source for outcome in outcomes] == inputs
    assert [outcome.source.name for outcome in outcomes if outcome.error] == ["70"]
    assert pool.most <= workers.AHEAD * pool.count + 1


def test_processes_give_the_same_files_errors_and_notes_as_threads(transcripts, tree, monkeypatch, caplog):
    transcripts(8)
    Path("in/bad.srt").touch()
    Path("in/gaps.csv").write_text("speaker,text,start,end\nA,Hi.,2,1\n")
    monkeypatch.setattr(running, "WORTH_A_PROCESS", 1)
    errors = [str(*dialact.tag_files("in", f"{n}", jobs=2, processes=bool(n)).errors) for n in (0, 1)]
    assert tree("0") == tree("1") and errors[0] == errors[1]
    direct, forwarded = (record for record in caplog.records if record.name == "dialact")
    assert direct.getMessage() == forwarded.getMessage() and forwarded.module == "workers"


def test_a_killed_process_is_replaced(transcripts, monkeypatch):
    transcripts(12)
    monkeypatch.setattr(workers, "PARCEL_FILES", 1)
    inputs, job = find_inputs(["in"]), Job()
    with Processes(job, 1) as pool:
        outcomes = spread(pool, inputs)
        first = next(outcomes)
        for child in multiprocessing.active_children():
            child.kill()
        assert [first, *outcomes] == [job.run(source) for source in inputs]


def test_a_worker_with_another_model_refuses(monkeypatch):
    order = workers.packed(Job())
    monkeypatch.setattr(workers, "model_digest", lambda model: "other")
    with pytest.raises(dialact.DialactError, match="another model"):
        workers.work(order, [])


def test_a_worker_loads_the_model_once(transcripts, monkeypatch):
    transcripts(2)
    load = mock.Mock(wraps=dialact.load)
    monkeypatch.setattr("dialact.batch.job.load", load)
    monkeypatch.setattr(workers, "log", logging.getLogger("a worker's own"))
    order = workers.packed(Job(keep_segments=True))
    with mock.patch.dict(os.environ):
        done = [workers.work(order, [source]) for source in find_inputs(["in"])]
    assert load.call_count == 1 and all(outcomes[0].conversations for outcomes, _ in done)


@pytest.mark.parametrize(
    ("path", "piped"), [("-", True), ("/dev/stdin", True), ("/dev/fd/63", True), ("corpus/dev/a.txt", False)]
)
def test_a_folder_called_dev_holds_no_pipes(path, piped):
    assert is_pipe(Input(Path(path), "a")) == piped
