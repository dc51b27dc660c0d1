"""Markdown, as note-taking programs and chat exports write transcripts."""

import re
from collections import Counter
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from dialact.conversation import Conversation
from dialact.formats import blocks, speaker_labels
from dialact.formats.document import Document, shown
from dialact.formats.values import CLOCK

# These rules would swallow speech: an indented or fenced line, a line above ---, and `[Ann]: Yes`.
_PARSER = MarkdownIt("js-default").disable(["code", "fence", "lheading", "reference"])
_FRONT_MATTER = re.compile(r"(?s)\A---\n\w[\w -]*:.*?\n---\n")
_FENCE = re.compile(r"(?m)^```\w*$")
_ALL_BOLD = re.compile(r"\*\*[^*\n]+\*\*")


def read(document: Document) -> list[Conversation]:
    tokens = _PARSER.parse(_FENCE.sub("", _FRONT_MATTER.sub("", document.text)))
    found: list[blocks.Block] = []
    headings: dict[int, str] = {}
    cells: list[str] = []
    for opening, token in pairwise(tokens):
        if token.type == "tr_open":
            found.append(cells := [])
        elif token.type == "inline" and opening.tag in ("th", "td"):
            cells.append(_text(token))
        elif token.type == "inline":
            if opening.type == "heading_open" or _ALL_BOLD.fullmatch(token.content):
                headings[len(found)] = _text(token)
            found += [_text(token), ""]
    _settle_headings(found, headings, document)
    return blocks.read(found, document)


def _text(inline: Token) -> str:
    parts = (child for child in inline.children or () if child.type != "image")
    return "".join("\n" if part.type.endswith("break") else part.content for part in parts)


def _settle_headings(found: list[blocks.Block], headings: dict[int, str], document: Document) -> None:
    """A heading with a time, a final colon or a name that takes turns opens a turn. Others are titles."""
    counts = Counter(headings.values())
    takes_turns = any(count > 1 and speaker_labels.is_name(text) for text, count in counts.items())
    has_labels = speaker_labels.are_usual(
        [b for i, b in enumerate(found) if i not in headings and isinstance(b, str)]
    )
    titles = []
    for index, text in headings.items():
        if re.search(rf"{CLOCK}|:$", text):
            continue
        is_turn = counts[text] > 1 or (takes_turns and index > 0) or speaker_labels.is_role(text)
        if is_turn and not has_labels and speaker_labels.is_name(text):
            found[index] = f"{text}:"
        elif not text.endswith((".", "?", "!")):
            found[index] = ""
            titles.append(shown(text))
    document.skipped("headings", titles)
