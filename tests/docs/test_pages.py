"""What the pages name exists: links, scripts, commands, options and the library's public names."""

import inspect
import re
import shlex

import click
import pytest

import dialact
from dialact.cli import COMMANDS, main


def anchors(path):
    prose = re.sub(r"(?s)```.*?```", "", path.read_text(encoding="utf-8"))
    titles = re.findall(r"(?m)^#+ (.*)", prose)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def test_links_lead_somewhere(page):
    for link in page.links:
        name, _, anchor = link.partition("#")
        if not link.startswith("http"):
            target = page.path.parent / name if name else page.path
            assert target.exists(), link
            assert not anchor or anchor in anchors(target), link


def test_the_contents_list_every_page(pages):
    listed = {f"docs/{link}" for link in pages["docs/README.md"].links} | {"docs/README.md"}
    assert {name for name in pages if name.startswith("docs/")} <= listed


def test_paths_of_pages_in_the_code_exist(root):
    files = [
        path
        for folder in ("src", "recipes", "benchmarks")
        for path in (root / folder).rglob("*")
        if path.suffix in (".py", ".toml", ".md") or path.name == "config.json"
    ]
    named = {name for path in files for name in re.findall(r"docs/[\w/-]+\.md", path.read_text("utf-8"))}
    assert named
    assert not [name for name in named if not (root / name).exists()]


def unknown_in(line):
    """The commands and options in a line that dialact lacks."""
    for name, rest in re.findall(r"(?:^|\| )(?:dialact|python run\.py(?! test)) ([a-z]+)([^|]*)", line):
        if not (command := main.get_command(click.Context(main), name)):
            yield name
            continue
        known = {"--help", *(flag for own in command.params for flag in own.opts + own.secondary_opts)}
        yield from (w for w in shlex.split(rest, comments=True) if re.match(r"--?\w", w) and w not in known)


def test_commands_options_and_scripts_exist(page, root):
    for line in [*(line for block in page.blocks for line, _ in block.commands), *page.spans]:
        assert not list(unknown_in(line)), line
        for script in re.findall(r"python (\S+\.py)", line):
            assert (root / script).exists(), line


def test_an_unknown_command_or_option_is_noticed():
    assert list(unknown_in("dialact tagg a | dialact tag - --to csv --fast  # --slow")) == ["tagg", "--fast"]


def test_every_command_is_listed(pages):
    assert set(COMMANDS) <= {span.split()[0] for span in pages["docs/reference/commands.md"].spans}


@pytest.mark.parametrize("name", dialact.__all__)
def test_every_public_name_is_described(name, pages):
    spans, public = pages["docs/reference/python.md"].spans, getattr(dialact, name)
    if inspect.isclass(public) and name != "Router":
        assert name in spans
        return
    bare = [
        own.replace(default=own.empty, annotation=own.empty)
        for own in inspect.signature(public).parameters.values()
    ]
    assert f"{name}{inspect.Signature(bare)}" in spans
