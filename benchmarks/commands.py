"""Time every command, the main Python calls and the server's routes, on small and large inputs.

It prints a Markdown table; docs/speed.md has the method. CORPORA holds swda, dstc2 and clinc150.
"""

import json
import logging
import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import click
import httpx2
import psutil
from common import Stopwatch, corpora_argument, timed
from processes import Cost, MemoryWatch, command, family_cpu, served
from websockets.sync.client import connect
from workloads import (
    NOTHING,
    WORD_MODEL,
    Workload,
    agent_logs,
    coded,
    coded_queries,
    nbest_lists,
    queries,
    recording,
    talk,
)

import dialact
from dialact.api import tagger_for

QUICK_SECONDS = 1
"""A run that is quicker than this is the best of three."""
BRIEF = 0.01
"""Hours, which make 110 words."""
LOGS = [agent_logs(25), agent_logs(500)]

# OUT is a fresh path, and MODEL a word model of DSTC2. A line without INPUT gets it on standard input.
COMMANDS = {
    "--help": [NOTHING],
    "tag INPUT --to jsonl": [talk(BRIEF), talk(1), talk(10), talk(100, long=True), recording(1)],
    "report INPUT -o OUT.html": [talk(BRIEF), coded(1), coded(10)],
    "table speakers INPUT": [talk(BRIEF), coded(1), coded(10)],
    "train INPUT -o OUT": [coded_queries(10), coded(1)],
    "train INPUT -o OUT --method ngram": [coded(1), coded(10)],
    "evaluate INPUT": [coded(BRIEF), coded(1)],
    "explain conversation INPUT": [talk(BRIEF), talk(1)],
    "review INPUT -o OUT.xlsx": [talk(BRIEF), talk(1)],
    "route": [queries(1), queries(2000)],
    "measure INPUT": LOGS,
    "paradise INPUT": LOGS,
    "coverage INPUT": LOGS,
    "adapt INPUT -o OUT": [agent_logs(25, labelled=True), agent_logs(500, labelled=True)],
    "rescore INPUT -m MODEL -o OUT.jsonl": [nbest_lists(25), nbest_lists(500)],
    "prosody INPUT -o OUT.csv": [recording(1), recording(21), recording(180, long=True)],
}


class Call(NamedTuple):
    prepare: Callable[[Path], object]
    """Turns the input's path into the argument. It isn't timed."""
    run: Callable[..., object]
    inputs: Sequence[Workload]


def lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").splitlines()


def words(path: Path) -> list[tuple[str, str]]:
    return [(row.speaker, word) for row in dialact.read(path) for word in row.text.split()]


def hear(said: Sequence[tuple[str, str]]) -> None:
    stream = tagger_for("conversation").stream()
    for speaker, word in said:
        stream.hear(speaker, word)


def write(conversation: dialact.Conversation) -> None:
    with TemporaryDirectory() as folder:
        dialact.write(conversation, Path(folder, "talk.jsonl"))


def route(texts: Sequence[str]) -> None:
    for text in texts:
        dialact.route(text)


CALLS = {
    "load()": Call(Path, lambda _: dialact.load(), [NOTHING]),
    "read(path)": Call(Path, dialact.read, [coded(BRIEF), coded(10)]),
    "write(talk, path)": Call(dialact.read, write, [coded(BRIEF), coded(10)]),
    "tag(talk)": Call(dialact.read, dialact.tag, [talk(BRIEF), talk(1)]),
    "tabulate(talk)": Call(dialact.read, dialact.tabulate, [coded(BRIEF), coded(10)]),
    "to_html(talk)": Call(dialact.read, dialact.to_html, [coded(BRIEF), coded(10)]),
    "route(query)": Call(lines, route, [queries(1), queries(500)]),
    "load().stream().hear(speaker, word)": Call(words, hear, [talk(BRIEF), talk(0.1)]),
}


def post_records(client: httpx2.Client, path: Path) -> None:
    client.post("/tag", content=f'{{"utterances": [{",".join(lines(path))}]}}').raise_for_status()


def post_file(endpoint: str, client: httpx2.Client, path: Path) -> None:
    client.post(endpoint, files={"file": (path.name, path.read_bytes())}).raise_for_status()


def post_queries(client: httpx2.Client, path: Path) -> None:
    for text in lines(path):
        client.post("/route", json={"text": text}).raise_for_status()


def send_words(client: httpx2.Client, path: Path) -> None:
    with connect(str(client.base_url.copy_with(scheme="ws", path="/live")), proxy=None) as socket:
        for speaker, word in words(path):
            socket.send(json.dumps({"type": "hear", "speaker": speaker, "text": word}))
            if (reply := json.loads(socket.recv()))["type"] == "error":
                raise click.ClickException(reply["detail"])


ROUTES = {
    "POST /tag": (post_records, [talk(BRIEF), talk(1)]),
    "POST /tag/file": (partial(post_file, "/tag/file"), [talk(BRIEF), talk(1)]),
    "POST /report": (partial(post_file, "/report"), [talk(BRIEF), coded(10)]),
    "POST /route": (post_queries, [queries(1), queries(500)]),
    "/live": (send_words, [talk(BRIEF), talk(0.1)]),
}


class Case(NamedTuple):
    """A row of the table, yet to be measured."""

    what: str
    input: Workload
    measure: Callable[[Path], Cost]


Maker = Callable[[Workload], Path]


def time_command(line: str, make: Maker, path: Path) -> Cost:
    with TemporaryDirectory() as folder:

        def argument(word: str) -> str | Path:
            if word == "MODEL":
                return make(WORD_MODEL)
            return path if word == "INPUT" else Path(folder, word) if word.startswith("OUT") else word

        return command(*map(argument, line.split()), stdin=b"" if "INPUT" in line else path.read_bytes())


def command_cases(name: str, make: Maker) -> Iterator[Case]:
    for line, inputs in COMMANDS.items():
        if command_name(line) == name:
            yield from (Case(f"dialact {line}", own, partial(time_command, line, make)) for own in inputs)


def command_name(line: str) -> str:
    return line.split()[0].removeprefix("--")


def in_worker(name: str, path: Path) -> Stopwatch:
    logging.disable()
    return timed(CALLS[name].run, CALLS[name].prepare(path))


def python_cases(make: Maker) -> Iterator[Case]:
    """Each call has a fresh process, so that its memory is its own, and runs once before it is timed."""

    def measure(worker: ProcessPoolExecutor, name: str, path: Path) -> Cost:
        with MemoryWatch(psutil.Process(worker.submit(os.getpid).result())) as memory:
            spent = worker.submit(in_worker, name, path).result()
        return Cost(spent.wall, spent.cpu, memory.megabytes)

    for name, call in CALLS.items():
        with ProcessPoolExecutor(1, get_context("spawn")) as worker:
            measure(worker, name, make(call.inputs[0]))
            yield from (Case(f"dialact.{name}", own, partial(measure, worker, name)) for own in call.inputs)


def server_cases(make: Maker) -> Iterator[Case]:
    """One server takes all the requests. Each route is called once before it is timed."""

    def measure(request: Callable[[httpx2.Client, Path], None], path: Path) -> Cost:
        with MemoryWatch(server) as memory, Stopwatch(partial(family_cpu, server)) as spent:
            request(client, path)
        return Cost(spent.wall, spent.cpu, memory.megabytes)

    yield Case("dialact serve", NOTHING, time_start_up)
    with served() as (server, address), client_of(address) as client:
        for name, (request, inputs) in ROUTES.items():
            request(client, make(inputs[0]))
            yield from (Case(name, own, partial(measure, request)) for own in inputs)


def client_of(address: str) -> httpx2.Client:
    return httpx2.Client(base_url=f"http://{address}", timeout=None, trust_env=False)


def time_start_up(_: Path) -> Cost:
    """Until the server answers its health check."""
    started = time.perf_counter()
    with served() as (server, address), MemoryWatch(server) as memory, client_of(address) as client:
        client.get("/health").raise_for_status()
        wall, cpu = time.perf_counter() - started, family_cpu(server)
    return Cost(wall, cpu, memory.megabytes)


PARTS = {
    **{name: partial(command_cases, name) for name in map(command_name, COMMANDS)},
    "python": python_cases,
    "serve": server_cases,
}


def best(case: Case, path: Path) -> Cost:
    first = case.measure(path)
    return min(first, case.measure(path), case.measure(path)) if first.wall < QUICK_SECONDS else first


def seconds(value: float) -> str:
    return f"{value:.{4 if value < 0.01 else 3 if value < 0.1 else 2 if value < 10 else 1}f}"


@click.command(help=__doc__)
@corpora_argument
@click.argument("names", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--long", is_flag=True, help="Also tag 100 hours of talk, and measure 3 hours of sound.")
def main(corpora: Path, names: Sequence[str], long: bool) -> None:
    logging.disable()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package isn't compiled at every start
    failed = False
    click.echo("| what | input | seconds | CPU seconds | peak MB |\n| --- | --- | ---: | ---: | ---: |")
    with TemporaryDirectory() as folder:
        make = partial(Workload.made, corpora=corpora, folder=Path(folder))
        for case in (case for name in names or PARTS for case in PARTS[name](make)):
            if case.input.long and not long:
                continue
            try:
                wall, cpu, megabytes = best(case, make(case.input))
                cells = f"{seconds(wall)} | {seconds(cpu)} | {megabytes:,.0f}"
            except click.ClickException as error:
                error.show()
                cells, failed = "failed | |", True
            click.echo(f"| `{case.what}` | {case.input.name} | {cells} |")
    sys.exit(failed)


if __name__ == "__main__":
    main()
