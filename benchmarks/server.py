"""Live latency under load, and memory over a soak. It starts a server of its own on 127.0.0.1.

Needs the `bench` extra. The callers run on the same cores as the server, and a reply's delay counts from
when its word was due, so a server that falls behind can't slow the callers down unnoticed.
"""

import asyncio
import json
import random
import time
from itertools import count, cycle, islice

import click
import httpx2
import numpy as np
import psutil
from common import EXAMPLES
from processes import served
from websockets.asyncio.client import connect

import dialact
from dialact.parallel import cores
from dialact.tables import table

WORDS = [(row.speaker, word) for row in dialact.read(EXAMPLES / "call.txt") for word in row.text.split()]
WORDS_PER_SECOND = 3
SOAK_WORDS = 250
SOAK_STREAMS = 4


async def hear(socket, speaker: str, word: str, start: float, kind: str = "hear") -> None:
    await socket.send(
        json.dumps({"type": kind, "speaker": speaker, "text": word, "start": start, "end": start + 0.15})
    )
    if (reply := json.loads(await socket.recv()))["type"] == "error":
        raise click.ClickException(reply["detail"])


async def call(address: str, seed: int, seconds: float) -> list[float]:
    """Someone is always talking, and every word gets a decision with the whole context behind it."""
    chance, delays = random.Random(seed), []
    words = islice(cycle(WORDS), chance.randrange(len(WORDS)), None)
    async with connect(f"ws://{address}/live", proxy=None) as socket:
        await hear(socket, "Agent", " ".join(word for _, word in WORDS[:60]), 0, "note")
        began, due = time.perf_counter(), 1 + chance.random()
        while (due := due + chance.uniform(0.5, 1.5) / WORDS_PER_SECOND) < seconds:
            await asyncio.sleep(began + due - time.perf_counter())
            await hear(socket, *next(words), due)
            delays.append(time.perf_counter() - began - due)
    return delays


async def keep_uploading(address: str, name: str, content: bytes) -> None:
    async with httpx2.AsyncClient(timeout=None, trust_env=False) as client:
        while True:
            response = await client.post(f"http://{address}/tag/file", files={"file": (name, content)})
            response.raise_for_status()


async def latency(server: psutil.Process, address: str, calls: int, seconds: float, upload) -> list[str]:
    background = asyncio.create_task(keep_uploading(address, *upload) if upload else asyncio.Event().wait())
    before = sum(server.cpu_times()[:2])
    delays = np.concatenate(await asyncio.gather(*(call(address, seed, seconds) for seed in range(calls))))
    used = sum(server.cpu_times()[:2]) - before
    if not background.cancel():
        background.result()
    milliseconds = 1000 * np.array([*np.percentile(delays, [50, 99, 100]), used / len(delays)])
    return [f"{len(delays):,}", *(f"{value:.1f}" for value in milliseconds)]


async def soak(server: psutil.Process, address: str, rounds: int) -> list[tuple[str, str]]:
    """Calls at full speed, in which every fifth word is new. Half end by dropping the connection."""
    serial = count()

    async def burst(dropped: bool) -> None:
        async with connect(f"ws://{address}/live", proxy=None) as socket:
            for place, (speaker, word) in enumerate(islice(cycle(WORDS), SOAK_WORDS)):
                await hear(
                    socket, speaker, word if place % 5 else f"w{next(serial)}", place / WORDS_PER_SECOND
                )
            if dropped:
                socket.transport.abort()

    sizes = []
    for done in range(1, rounds + 1):
        await asyncio.gather(*(burst(number % 2 == 1) for number in range(SOAK_STREAMS)))
        sizes.append((f"{done * SOAK_STREAMS * SOAK_WORDS:,}", f"{server.memory_info().rss / 1e6:.1f}"))
    return [sizes[place] for place in np.unique(np.linspace(0, rounds - 1, 5, dtype=int))]


@click.command()
@click.option("--calls", default=50, type=click.IntRange(1, 200), show_default=True)
@click.option("--seconds", default=30, type=click.IntRange(3, 600), show_default=True, help="For each load.")
@click.option(
    "--soak",
    "rounds",
    default=20,
    type=click.IntRange(0, 1000),
    show_default=True,
    help="Thousands of words.",
)
def main(calls: int, seconds: int, rounds: int) -> None:
    loads = {
        "nothing": None,
        "recordings, back to back": ("call.opus", (EXAMPLES / "call.opus").read_bytes()),
        "1 MB transcripts, back to back": (
            "calls.txt",
            ((EXAMPLES / "call.txt").read_bytes() * 2000)[:1_000_000],
        ),
    }
    with served() as (server, address):
        rows = [
            [name, *asyncio.run(latency(server, address, calls, seconds, load))]
            for name, load in loads.items()
        ]
        title = f"{calls} calls on {cores()} cores, beside"
        click.echo(table(rows, [title, "words", "median ms", "99% ms", "worst ms", "server CPU ms a word"]))
        if rounds:
            click.echo(table(asyncio.run(soak(server, address, rounds)), ["words of soak", "server MB"]))


if __name__ == "__main__":
    main()
