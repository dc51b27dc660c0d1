"""The page as text. Users' words travel in it only as JSON, and its script sets them only as text."""

import base64
import functools
import hashlib
from collections.abc import Iterable, Iterator
from importlib.resources import files
from string import Template

from dialact.errors import DialactError, InputError
from dialact.formats.values import to_json
from dialact.insight.analysis import Analysis
from dialact.report.contents import Contents

_ASSETS = files("dialact.report") / "assets"
_SCRIPTS = """
    dom acts table corrections picker player pitch timeline transcript row filters agents
    conversation overview main
"""


def render(
    analyses: Iterable[Analysis], *, audio: bool = True, errors: list[DialactError] | None = None
) -> Iterator[str]:
    """The page in pieces. Sound comes last, so that a browser shows the rest while it still reads.

    Given a list for `errors`, it goes on without the recordings that can't be used.
    """
    contents = Contents(audio, errors)
    head, script = _frame()
    yield head
    for analysis in analyses:
        if analysis.conversation and (transcript := contents.add(analysis)):
            yield _data(f"conversation-{len(contents.rows) - 1}", transcript)
    if not contents.rows:
        raise InputError("there is no utterance to show")
    yield _data("contents", contents.summary())
    yield f"<script>{script}</script>\n"
    for number, sound in contents.sounds.items():
        yield f'<script type="application/octet-stream" id="sound-{number}">'
        yield base64.b64encode(sound).decode()
        yield "</script>\n"
    yield "</body>\n</html>\n"


def _data(name: str, value: object) -> str:
    escaped = to_json(value).decode().replace("<", "\\u003c")  # nothing in it can end the element
    return f'<script type="application/json" id="{name}">{escaped}</script>\n'


@functools.cache
def _frame() -> tuple[str, str]:
    """The head's policy lets only this script and style run, and forbids every request."""
    style = _asset("page.css")
    script = '"use strict";\n' + "\n".join(_asset(f"{name}.js") for name in _SCRIPTS.split())
    head = Template(_asset("head.html"))
    return head.substitute(style=style, style_hash=_hash(style), script_hash=_hash(script)), script


def _asset(name: str) -> str:
    return (_ASSETS / name).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    return base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
