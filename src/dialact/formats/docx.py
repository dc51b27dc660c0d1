"""Word documents."""

from collections.abc import Iterator

from dialact.conversation import Conversation
from dialact.formats import blocks
from dialact.formats.containers import Element, archive, parse_xml
from dialact.formats.document import Document

_MARKS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def read(document: Document) -> list[Conversation]:
    with archive(document) as opened:
        parts = [name for name in opened.namelist() if name.startswith("word/document")]
        root = parse_xml(opened.read(min(parts, default="word/document.xml")))
    for repeat in list(root.iter("{*}Fallback", "{*}moveFrom", "{*}pPr")):
        repeat.clear()
    return blocks.read(list(_blocks(root)), document)


def _blocks(root: Element) -> Iterator[blocks.Block]:
    """The text of each paragraph, and the cells of each table row."""
    for element in root.iterchildren("{*}*"):
        if _name(element) == "p":
            yield _text(element)
        elif _name(element) == "tr":
            yield [" ".join(map(_text, cell.iter("{*}p"))).strip() for cell in element.iterchildren("{*}tc")]
        else:
            yield from _blocks(element)


def _text(paragraph: Element) -> str:
    marked = paragraph.iter("{*}t", *(f"{{*}}{name}" for name in _MARKS))
    return "".join(_MARKS.get(_name(element)) or element.text or "" for element in marked)


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]
