"""Excel workbooks."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from io import BytesIO
from itertools import count
from typing import Any, BinaryIO

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from dialact.conversation import Conversation, Utterance
from dialact.errors import InputError
from dialact.formats import tables
from dialact.formats.columns import plain
from dialact.formats.containers import archive
from dialact.formats.document import Document, at, shown
from dialact.formats.flat import flattened
from dialact.formats.records import gather
from dialact.formats.workbook import Row, Workbook, column_number

MAX_CELLS = 50_000_000
RESULT_SHEET = "dialact"

_ADDED = ("act", "name", "group", "confidence")
_PLACE = "\0place"
_FILLED_CELL = re.compile(rb"""[<:]c\s(?:[^<>]*?\s)??r=["']([A-Za-z]{1,7})(\d{1,12})[^<>]*+(?<!/)>""")

Sheet = list[list[Any]]


def read(document: Document) -> list[Conversation]:
    """Each sheet that is a transcript is read, unless dialact has already put them all on one of its own."""
    return _conversations(sheets(document), document)


def sheets(document: Document) -> dict[str, Sheet]:
    with archive(document) as opened:
        for name in opened.namelist():
            _check_extent(opened.read(name))
    try:
        book = CalamineWorkbook.from_filelike(BytesIO(document.data))
        visible = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        return {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            for name in visible
        }
    except (CalamineError, ValueError, OverflowError) as error:
        raise InputError(f"a damaged workbook: {error}") from error


def _check_extent(part: bytes) -> None:
    """A sheet is loaded as a rectangle, so one cell in the far corner would take all memory."""
    if b"<!ENTITY" in part:
        raise InputError("uses XML entities, which are never expanded")
    columns, height = set(), 0
    for cell in _FILLED_CELL.finditer(part):
        columns.add(cell[1])
        height = max(height, int(cell[2]))
    if height * max((column_number(letters.decode().upper()) for letters in columns), default=0) > MAX_CELLS:
        raise InputError(f"a sheet spans more than the limit of {MAX_CELLS:,} cells")


def _conversations(book: dict[str, Sheet], document: Document, placed: bool = False) -> list[Conversation]:
    found: dict[str, list[Conversation]] = {}
    headed = [name for name, rows in book.items() if tables.has_header(rows, document.options.columns)]
    for name in (
        [RESULT_SHEET] if RESULT_SHEET in headed else headed or [n for n, rows in book.items() if rows][:1]
    ):
        records = tables.records(enumerate(book[name], 1), document)
        if placed:
            records = ((number, record | {_PLACE: (name, number)}) for number, record in records)
        with at(f"sheet {shown(name)}"):
            found[name] = gather(records, document, "row")
    document.skipped(
        "other sheets", [shown(name) for name, rows in book.items() if rows and name not in found]
    )
    for name, conversations in found.items() if len(found) > 1 else ():
        for conversation in conversations:
            conversation.name += f"#{name}"
    return [conversation for conversations in found.values() for conversation in conversations]


def write(conversations: Iterable[Conversation], stream: BinaryIO, original: Document | None = None) -> None:
    """The original's rows get result columns. Unless each is one utterance, a sheet lists the utterances."""
    workbook = Workbook(original)
    if original:
        conversations = list(conversations)
        with suppress(InputError):  # read with options that aren't known here, or changed since
            if _add_results(workbook, conversations, original):
                workbook.save(stream)
                return
    names = (RESULT_SHEET if number == 1 else f"{RESULT_SHEET} {number}" for number in count(1))
    with flattened(conversations) as rows:
        workbook.add_sheet(
            next(name for name in names if name not in map(str.lower, workbook.sheets())), rows
        )
        workbook.save(stream)


def _add_results(workbook: Workbook, conversations: list[Conversation], original: Document) -> bool:
    """Add the columns, and say whether rows and utterances correspond one to one."""
    book = sheets(original)
    before = _conversations(book, original, placed=True)
    if len(before) != len(conversations):
        return False
    found: dict[tuple[str, int], list[Utterance]] = defaultdict(list)
    for rows, utterances in zip(before, conversations, strict=True):
        for row, utterance in _shared_words(rows, utterances):
            found[row.extra[_PLACE]].append(utterance)
    for name in {name for name, _ in found}:
        cells: dict[int, Row] = {
            number: _results(us) for (sheet, number), us in found.items() if sheet == name
        }
        index = tables.find_header(book[name][: min(cells) - 1], original.options.columns)
        if index is not None:
            cells[index + 1] = _new_names({plain(cell) for cell in book[name][index]})
        workbook.add_columns(name, cells)
        if index is None:
            return False
    return sum(map(len, found.values())) == len(found) == sum(map(len, conversations))


def _shared_words(
    rows: Sequence[Utterance], utterances: Sequence[Utterance]
) -> Iterator[tuple[Utterance, Utterance]]:
    """Pairs of a row and an utterance made from it. Tagging keeps each speaker's words, so they line up."""
    sides: tuple[dict[str | None, list[tuple[str, Utterance]]], ...] = (defaultdict(list), defaultdict(list))
    for side, members in zip(sides, (rows, utterances), strict=True):
        for member in members:
            side[member.speaker] += [(word, member) for word in member.text.split() or [""]]
    for speaker in {*sides[0], *sides[1]}:
        written, tagged = (side[speaker] for side in sides)
        if [word for word, _ in written] != [word for word, _ in tagged]:
            raise InputError("the utterances are not those of the workbook")
        yield from {
            (id(row), id(u)): (row, u) for (_, row), (_, u) in zip(written, tagged, strict=True)
        }.values()


def _results(utterances: list[Utterance]) -> Row:
    def cell(values: list[object]) -> object:
        if len(values) == 1 or not any(values):
            return values[0]
        return " | ".join("" if value is None else str(value) for value in values)

    return [cell([getattr(u, field) for u in utterances]) for field in _ADDED]


def _new_names(taken: set[str]) -> list[str]:
    prefixes = ("" if n == 0 else "dialact_" if n == 1 else f"dialact{n}_" for n in count())
    candidates = ([prefix + field for field in _ADDED] for prefix in prefixes)
    return next(names for names in candidates if taken.isdisjoint(map(plain, names)))
