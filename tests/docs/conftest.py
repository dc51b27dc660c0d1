"""The manual's pages, and the blocks of code in them."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "examples/README.md", *sorted(ROOT.glob("docs/**/*.md"))]


@dataclass
class Block:
    language: str
    text: str
    line: int

    @property
    def excused(self):
        return bool(re.match(r"# not run by the tests: \w", self.text))

    @property
    def commands(self):
        """Each command line, and the output that a console block shows for it."""
        if self.language == "console":
            return re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", self.text)
        lines = self.text.splitlines() if self.language == "sh" else []
        return [(line, "") for line in lines if shlex.split(line, comments=True)]


class Page:
    def __init__(self, path):
        self.path = path
        self.name = path.relative_to(ROOT).as_posix()
        self.text = path.read_text(encoding="utf-8")
        tokens = MarkdownIt().enable("table").parse(self.text)
        inline = [child for token in tokens for child in token.children or ()]
        self.blocks = [Block(t.info, t.content, t.map[0] + 1) for t in tokens if t.type == "fence"]
        self.spans = [t.content for t in inline if t.type == "code_inline"]
        self.links = [target for t in inline if (target := t.attrGet("href") or t.attrGet("src"))]


@pytest.fixture(params=PAGES, ids=lambda path: path.relative_to(ROOT).as_posix())
def page(request):
    return Page(request.param)


@pytest.fixture(scope="session")
def pages():
    return {page.name: page for page in map(Page, PAGES)}


@pytest.fixture(scope="session")
def root():
    return ROOT
