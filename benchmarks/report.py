"""How fast the page of a long meeting is written, opens and filters. Needs Playwright, and Chromium on PATH.

The meeting is AMI's test meetings end to end, with their own acts and word times. Its sound is the example
call, repeated: what it says makes no difference to the size or the speed.
"""

import shutil
import statistics
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np
from common import EXAMPLES, Stopwatch, corpus_argument, open_wav, read_sound
from playwright.sync_api import Browser, sync_playwright

from dialact.conversation import Conversation, Utterance, Word
from dialact.corpora import ami
from dialact.insight.analysis import Analysis
from dialact.report.html import render
from dialact.schemes import load_scheme
from dialact.tables import table

RATE = 8000
# Each gives the milliseconds until the frame after the change has been drawn.
DRAWN = "await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));"
OPEN = f"async () => {{ {DRAWN} return performance.now(); }}"
SEARCH = f"""async (text) => {{
    const [box, start] = [document.querySelector("input[type=search]"), performance.now()];
    box.value = text;
    box.dispatchEvent(new Event("input"));
    {DRAWN}
    return performance.now() - start;
}}"""


def lasting(hours: float, meetings: list[Conversation]) -> Conversation:
    def later(time: float | None) -> float | None:
        return None if time is None else round(time + offset, 2)

    rows: list[Utterance] = []
    offset = 0.0
    for meeting in cycle(meetings):
        names = dict(zip(meeting.speakers, "ABCDE", strict=False))
        for u in meeting:
            if (u.end or 0) + offset > hours * 3600:
                return Conversation(rows, "meeting")
            words = [Word(text, later(start), later(end)) for text, start, end in u.words]
            speaker = names[u.speaker]
            rows.append(
                Utterance(u.text, speaker, later(u.start), later(u.end), words, id=len(rows), act=u.act)
            )
        offset += max(u.end or 0 for u in meeting)
    raise click.ClickException("no meetings")


def recording(hours: float, path: Path) -> Path:
    call = read_sound(EXAMPLES / "call.opus", RATE).mean(axis=0)
    with open_wav(path, RATE) as file:
        file.writeframes(np.resize((call * 30_000).astype("<i2"), round(hours * 3600 * RATE)).tobytes())
    return path


def visit(browser: Browser, path: Path) -> list[float]:
    """Milliseconds to open and to filter: on the clock, and the CPU time of the page's own thread."""
    with browser.new_page() as tab:
        tools = tab.context.new_cdp_session(tab)
        tools.send("Performance.enable", {"timeDomain": "threadTicks"})

        def busy() -> float:
            metrics = tools.send("Performance.getMetrics")["metrics"]
            return 1000 * next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

        tab.goto(path.as_uri())
        opening, opened = tab.evaluate(OPEN), busy()
        searches = [tab.evaluate(SEARCH, "remote"[:size]) for size in (1, 2, 3, 4, 5, 6, 0)]
        return [opening, opened, statistics.mean(searches), (busy() - opened) / len(searches)]


def measured(browser: Browser, meeting: Conversation, path: Path) -> list[str]:
    with Stopwatch() as writing:
        path.write_text("".join(render([Analysis(meeting, load_scheme("ami"))])), encoding="utf-8")
    medians = np.median([visit(browser, path) for _ in range(3)], axis=0)
    size = path.stat().st_size / 1e6
    return [f"{len(meeting):,}", f"{size:.1f}", f"{writing.cpu:.1f}", *(f"{ms:.0f}" for ms in medians)]


@click.command()
@corpus_argument
@click.option("--sound/--no-sound", default=True, help="Also time the 3-hour page with its recording.")
def main(corpus: Path, sound: bool) -> None:
    """CORPUS is the folder of AMI's manual annotations."""
    meetings = list(ami.read(corpus, "test"))
    with TemporaryDirectory() as scratch, sync_playwright() as driver:
        cases = {"3 h": lasting(3, meetings), "30 h": lasting(30, meetings)}
        if sound:
            cases["3 h with sound"] = replace(cases["3 h"], audio=recording(3, Path(scratch, "meeting.wav")))
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        rows = [[name, *measured(browser, talk, Path(scratch, "page.html"))] for name, talk in cases.items()]
    click.echo(
        table(rows, ["meeting", "utterances", "MB", "write, CPU s", "open, ms", "CPU", "filter, ms", "CPU"])
    )


if __name__ == "__main__":
    main()
