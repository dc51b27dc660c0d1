"""CSV and TSV."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import BinaryIO

from dialact.conversation import Conversation
from dialact.errors import InputError
from dialact.formats import tables
from dialact.formats.columns import match_columns
from dialact.formats.document import MAX_BYTES, Document, ReadOptions
from dialact.formats.flat import flattened

_SEPARATORS = ",\t;|"
# A spreadsheet runs a cell that begins like this, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_WELL_QUOTED = re.compile(r'(?: *+(?:"(?:[^"]++|"")*+"|(?!")[^\t\n]*+)(?:[\t\n]|\Z))*+')


def read(document: Document) -> list[Conversation]:
    return tables.read(grid(document), document)


def grid(document: Document) -> Iterator[tuple[int, list[str]]]:
    text = re.sub(r"\Asep=.\n", "\n", document.text)
    separator = _separator(text[:20_000], document.options)
    csv.field_size_limit(MAX_BYTES)
    # Tab-separated text is often written with no quoting at all, so that a quote is just a character.
    bare = separator == "\t" and not _WELL_QUOTED.fullmatch(text)
    rows = csv.reader(
        io.StringIO(text),
        delimiter=separator,
        skipinitialspace=True,
        strict=True,
        quotechar=None if bare else '"',
    )
    number = 0
    try:
        for number, cells in enumerate(rows, 1):
            yield number, [cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell for cell in cells]
    except csv.Error as error:
        raise InputError(f"row {number + 1}: a quoted cell isn't closed properly ({error})") from error


def has_header(head: str, options: ReadOptions) -> bool:
    """Whether the beginning of a file of unknown kind is that of a table."""
    rows = _top_rows(head, _separator(head, options))[:5]
    index = tables.find_header(rows, options.columns)
    if index is None or ": " in rows[index][0]:
        return False
    return len(match_columns(rows[index], options.columns)) > 1


def _top_rows(head: str, separator: str) -> list[list[str]]:
    with suppress(csv.Error):
        rows = csv.reader(io.StringIO(head), delimiter=separator, skipinitialspace=True)
        return list(islice(filter(any, rows), tables.TOP_ROWS))
    return []


def _separator(head: str, options: ReadOptions) -> str:
    """The one that gives the best header or, failing that, the most rows of one width."""

    def merit(separator: str) -> tuple[int, int, int]:
        rows = _top_rows(head, separator)
        index = tables.find_header(rows[:10], options.columns)
        fields = 0 if index is None else len(match_columns(rows[index], options.columns))
        widths = Counter(len(row) for row in rows if len(row) > 1).most_common(1)
        width, count = widths[0] if widths else (0, 0)
        if index is not None and len(rows[index]) == 1:  # a list of texts, whose commas separate nothing
            return fields, -count, 0
        return fields, count, width

    return max(_SEPARATORS, key=merit)


def write_grid(rows: Iterator[list[object]], stream: BinaryIO, separator: str) -> None:
    while batch := list(islice(rows, 1000)):
        text = io.StringIO()
        csv.writer(text, delimiter=separator).writerows(
            ["'" + cell if type(cell) is str and _FORMULA.match(cell) else cell for cell in row]
            for row in batch
        )
        stream.write(text.getvalue().encode())


def _write(conversations: Iterable[Conversation], stream: BinaryIO, separator: str) -> None:
    with flattened(conversations) as rows:
        write_grid(rows, stream, separator)


write_csv = partial(_write, separator=",")
write_tsv = partial(_write, separator="\t")
