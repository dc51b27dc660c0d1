"""Documents of paragraphs and tables: their table is read as a table, or else their lines as a script."""

from dialact.conversation import Conversation
from dialact.formats import scripts, tables
from dialact.formats.document import Document, shown

Block = str | list[str]
"""The text of a paragraph, or the cells of a table's row."""


def read(blocks: list[Block], document: Document) -> list[Conversation]:
    rows = [block for block in blocks if isinstance(block, list)]
    if tables.has_header(rows, document.options.columns):
        document.skipped(
            "text outside the table", [shown(b) for b in blocks if isinstance(b, str) and b.strip()]
        )
        return tables.read(enumerate(rows, 1), document)
    return scripts.read_text("\n".join(b if isinstance(b, str) else _as_line(b) for b in blocks), document)


def _as_line(cells: list[str]) -> str:
    *before, said = cells or [""]
    label = " ".join(before).strip().removesuffix(":")
    return f"{label}: {said}" if any(map(str.isalpha, label)) else f"{label} {said}"
