"""From a grid of cells to records, for CSV, spreadsheets and the tables in documents alike."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, islice, pairwise
from typing import Any

import orjson

from dialact.conversation import Conversation
from dialact.errors import InputError
from dialact.formats.columns import TIME_FIELDS, in_milliseconds, match_columns, may_be_text
from dialact.formats.document import Document
from dialact.formats.records import Record, gather, no_text_column
from dialact.formats.speakers import named_once_a_turn

Grid = Iterable[tuple[int, Sequence[Any]]]
"""Rows of cells with their numbers. A cell is text, a number, a time, or "" when empty."""

TOP_ROWS = 50
"""How far down a header may be."""

_VERBATIM = ("text", "speaker", "conversation", "act", "name", "group", "reference")
_POINT = re.compile(r"[1-9]\d{0,2}(?P<doubtful>[.,])\d{3}|[\d.,]{0,20}\d(?P<certain>[.,])\d+")
_TIME_CELL = re.compile(r"[\[(]?\d[\d:.,]*[\])]?")


def read(grid: Grid, document: Document) -> list[Conversation]:
    return gather(records(grid, document), document, "row")


def records(grid: Grid, document: Document) -> Iterator[tuple[int, Record]]:
    """The numbered rows below the header."""
    chosen = document.options.columns
    rows = _filled(grid)
    top = list(islice(rows, TOP_ROWS))
    if not top:
        return
    index = find_header([cells for _, cells in top], chosen)
    if index is None:
        header, body = _guess_header([cells for _, cells in top], chosen), top
    else:
        header, body = _names(top[index][1]), top[index + 1 :]
        document.skipped("what is above the header", [f"row {number}" for number, _ in top[:index]])
    written = header
    header = _without_counter(header, body, chosen)
    columns = match_columns(header, chosen)
    if missing := chosen.keys() - columns.keys():
        raise InputError(f"no column '{chosen[min(missing)]}' among {', '.join(header)}")
    verbatim = {columns.get(field) for field in _VERBATIM}
    speaker = columns.get("speaker")
    # dialact's own tables name every speaker that is known.
    carries = speaker and "confidence" not in columns and named_once_a_turn(_column(header, speaker, body))
    name = None
    points = _DecimalPoints(header, columns)
    for number, cells in chain(body, rows):
        if list(cells) == written:  # tables pasted end to end
            continue
        record = _record(header, cells, number, verbatim)
        points.note(number, cells)
        if speaker and (name := record.get(speaker) or (name if carries else None)):
            record[speaker] = name.removesuffix(":")
        yield number, record
    points.check()


class _DecimalPoints:
    """1,065 is a second or so where the other times have decimal commas. Beside 62.5, nobody can tell."""

    def __init__(self, header: list[str], columns: Mapping[str, str]) -> None:
        names = filter(None, map(columns.get, TIME_FIELDS))
        self.places = [header.index(name) for name in names if not in_milliseconds(name)]
        self.certain: set[str] = set()
        self.doubtful: dict[str, str] = {}

    def note(self, number: int, cells: Sequence[Any]) -> None:
        for place in self.places:
            if place < len(cells) and type(cell := cells[place]) is str and (found := _POINT.fullmatch(cell)):
                if not found["doubtful"]:
                    self.certain.add(found["certain"])
                elif found["doubtful"] not in self.doubtful:
                    self.doubtful[found["doubtful"]] = f"row {number}: {cell}"

    def check(self) -> None:
        for point, place in self.doubtful.items():
            if self.certain and point not in self.certain:
                raise InputError(f"{place} may be seconds or thousands of them; write times without grouping")


def _without_counter(header: list[str], body: Grid, chosen: Mapping[str, str]) -> list[str]:
    """A column called Utterance or Line may only number the rows. Under another name, it isn't the text."""
    text = match_columns(header, chosen).get("text")
    if not text or "text" in chosen:
        return header
    cells = _column(header, text, body)
    if len(cells) < 2 or not all(cell.isdecimal() and len(cell) < 10 for cell in cells):
        return header
    if not all(int(above) + 1 == int(cell) for above, cell in pairwise(cells[:3])):
        return header
    return [f"{name} number" if name == text else name for name in header]


def _column(header: list[str], name: str, body: Grid) -> list[str]:
    index = header.index(name)
    return [_text(cells[index]) if index < len(cells) else "" for _, cells in body]


def plain_rows(grid: Grid) -> list[Record]:
    """Rows of a table about anything. Its header is the first row that fills most of its columns."""
    rows = list(_filled(grid))
    widths = [sum(cell != "" for cell in cells) for _, cells in rows[:TOP_ROWS]]
    if not widths:
        raise InputError("the table is empty")
    index = next(
        i for i, width in enumerate(widths) if width > max(widths) * 2 / 3 or width == max(widths) - 1 > 1
    )
    header = _names(rows[index][1])
    return [_record(header, cells, number, set()) for number, cells in rows[index + 1 :]]


def has_header(rows: Sequence[Sequence[Any]], chosen: Mapping[str, str]) -> bool:
    return find_header(rows[:TOP_ROWS], chosen) is not None


def find_header(rows: Sequence[Sequence[Any]], chosen: Mapping[str, str]) -> int | None:
    """The index of the row that names a text column and the most other fields."""
    named = {field: column for field, column in chosen.items() if not column.isdecimal()}
    best, most = None, 0
    for index, cells in enumerate(rows):
        if not chosen and not any(map(may_be_text, cells)):
            continue
        found = match_columns([str(cell) for cell in cells], named)
        has_text = found.keys() & {"text", "nbest"} or ("text" in chosen.keys() - named and len(found) > 1)
        # A lone match further down is someone saying "message", unless only title lines are above it.
        credible = len(found) > 1 or all(sum(cell != "" for cell in above) < 2 for above in rows[:index])
        if has_text and credible and len(found) > most and (len(cells) > 1 or index < 4):
            best, most = index, len(found)
    return best


def _guess_header(rows: Sequence[Sequence[Any]], chosen: Mapping[str, str]) -> list[str]:
    """Names for a table with no header. Unless the user numbers them, it must be times, speaker, text."""
    width = max(map(len, rows))
    if chosen.get("text", "").isdecimal():
        return [f"column {number}" for number in range(1, width + 1)]
    first = [str(cell).strip() for cell in rows[0]]
    times = sum(bool(_TIME_CELL.fullmatch(cell)) for cell in first[:-2])
    speakers = [str(cells[times]) for cells in rows if len(cells) == width > times]
    recurring = first[-2:-1] and (first[-2].endswith(":") or speakers.count(first[-2]) > 1)
    if (
        not chosen
        and len(first) == width == times + 2 <= 4
        and recurring
        and not match_columns(first, {}).keys() - {"speaker"}
    ):
        return [*("start", "end")[:times], "speaker", "text"]
    raise no_text_column(_names(max(rows, key=lambda cells: sum(cell != "" for cell in cells))), chosen)


def _filled(grid: Grid) -> Iterator[tuple[int, Sequence[Any]]]:
    return ((number, cells) for number, cells in grid if _has_content(cells))


def _has_content(cells: Sequence[Any]) -> bool:
    return any(map(str.strip, map(str, cells)))


def _names(cells: Sequence[Any]) -> list[str]:
    """Distinct column names; "" stays for a column that has none."""
    names: dict[str, None] = {}
    header = []
    for number, cell in enumerate(cells, 1):
        name = _text(cell)
        header.append(f"{name} {number}" if name and name in names else name)
        names[header[-1]] = None
    return header


def _record(header: list[str], cells: Sequence[Any], number: int, verbatim: set[str | None]) -> Record:
    if len(cells) > len(header) and _has_content(cells[len(header) :]):
        raise InputError(
            f"row {number}: {len(cells)} cells under {len(header)} columns; "
            "put quotes around text that holds the separator"
        )
    record: Record = dict.fromkeys(filter(None, header))
    for index, (name, cell) in enumerate(zip(header, cells, strict=False), 1):
        if cell != "":
            record[name or f"column {index}"] = (_text(cell) or None) if name in verbatim else _value(cell)
    return record


def _text(cell: object) -> str:
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell).strip()


def _value(cell: Any) -> Any:
    """Numbers and JSON as such, but only where writing them again gives the same cell: 007 stays text."""
    if not isinstance(cell, str):
        return int(cell) if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53 else cell
    cell = cell.strip()
    if cell[:1] in "0123456789-[{" or cell in ("true", "false"):
        with suppress(orjson.JSONDecodeError, orjson.JSONEncodeError):
            value = orjson.loads(cell)
            if isinstance(value, dict | list) or orjson.dumps(value).decode() == cell:
                return value
    return cell or None
