"""Every example runs, in its page's order, in a scratch folder that holds a copy of examples/.

`sh` and `python` blocks must succeed, and a `console` block must also print what it shows. A `toml` block
that begins `# NAME.toml` is saved under that name. One that begins `# not run by the tests: REASON` is left
to test_pages.py, which checks its commands and options.
"""

import logging
import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
import tomllib
from doctest import ELLIPSIS, NORMALIZE_WHITESPACE, OutputChecker
from pathlib import Path

import pytest
from click.testing import CliRunner

from dialact import formats
from dialact.cli import main

ADDRESS = "localhost:8000"
FRAMEWORKS = ("pipecat", "livekit")


@pytest.fixture
def scratch(root, tmp_path, monkeypatch):
    shutil.copytree(root / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("no_proxy", "127.0.0.1", prepend=",")
    monkeypatch.setenv("CURL_HOME", str(tmp_path))
    monkeypatch.delenv("DIALACT_TOKEN", raising=False)
    monkeypatch.setattr(logging.getLogger("dialact"), "handlers", [])
    Path(".curlrc").write_text("fail\n")  # or a refusal would count as success


class Reader:
    """Follows a page as a user would, but gives the server a free port."""

    def __init__(self):
        self.names = {"__name__": "example"}
        self.server = None
        self.address = None

    def follow(self, block):
        if block.language == "python":
            exec(compile(self.addressed(block.text), f"<line {block.line}>", "exec"), self.names)
        elif block.language == "toml":
            tomllib.loads(block.text)
            if named := re.match(r"# (\S+\.toml)\n", block.text):
                Path(named[1]).write_text(block.text, encoding="utf-8")
        elif block.language == "json":
            assert formats.parse(block.text.encode(), "record.json")
        elif block.language != "text":
            assert block.commands, f"line {block.line}: no way to test a block of '{block.language}'"
            for line, shown in block.commands:
                printed = self.run(self.addressed(line))
                assert not shown or matches(shown, printed), f"{line}\n{printed}"

    def addressed(self, text):
        if ADDRESS not in text:
            return text
        assert self.address, "the page must start the server first"
        return text.replace(ADDRESS, self.address)

    def run(self, line):
        """In this process where no shell is needed, which saves most of the time."""
        program, *arguments = words = shlex.split(line, comments=True)
        if program == "dialact" and arguments[0] == "serve":
            return self.serve(words)
        if program == "dialact" and {"|", "<", ">"}.isdisjoint(words):
            result = CliRunner().invoke(main, arguments, catch_exceptions=False)
            assert result.exit_code == 0, f"{line}\n{result.output}"
            return result.output
        if program == "python" and len(arguments) == 1:
            runpy.run_path(arguments[0], run_name="__main__")
            return ""
        if not (shutil.which("bash") and (program != "curl" or shutil.which("curl"))):
            pytest.skip(f"needs bash, and {program}")
        done = subprocess.run(["bash", "-eo", "pipefail", "-c", line], capture_output=True, encoding="utf-8")
        assert done.returncode == 0, f"{line}\n{done.stderr}"
        return done.stdout

    def serve(self, words):
        self.server = subprocess.Popen([*words, "--port", "0"], stderr=subprocess.PIPE, encoding="utf-8")
        listening = next(line for line in self.server.stderr if "Listening" in line)
        self.address = re.search(r"127\.0\.0\.1:\d+", listening)[0]
        return listening

    def close(self):
        if self.server:
            self.server.terminate()
            self.server.communicate(timeout=60)


def matches(shown, printed):
    """Percentages are left out, since a model's confidences differ between processors and trainings."""
    shown, printed = (re.sub(r"[\d.]+%", "%", text) for text in (shown, printed))
    return OutputChecker().check_output(shown, printed, ELLIPSIS | NORMALIZE_WHITESPACE)


@pytest.fixture
def reader(scratch):
    yield (reader := Reader())
    reader.close()


def test_the_examples_run(page, reader):
    for block in page.blocks:
        for framework in FRAMEWORKS:
            if framework in block.text and not block.excused:
                pytest.importorskip(framework)
        if not block.excused:
            reader.follow(block)


@pytest.mark.parametrize("line", ["dialact tag absent.vtt", "cat absent.vtt | cat", f"curl {ADDRESS}"])
def test_a_failing_command_is_noticed(reader, line):
    with pytest.raises(AssertionError):
        reader.run(reader.addressed(line))


def test_shown_output_is_compared():
    assert matches("...\nAnn  Thanking  90%\n", "call\nAnn Thanking 85%\n")
    assert not matches("...\nAnn  Thanking  90%\n", "call\nAnn Apology 90%\n")
