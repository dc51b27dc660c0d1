"""Writing a table of results, whose rows are not utterances."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any, BinaryIO

from dialact.formats import delimited
from dialact.formats.values import to_json


def dump_rows(
    rows: Iterable[Mapping[str, Any]], header: Sequence[str], stream: BinaryIO, format: str
) -> None:
    grid = chain([list(header)], ([row[column] for column in header] for row in rows))
    if format == "jsonl":
        stream.writelines(to_json(row) + b"\n" for row in rows)
    elif format == "xlsx":
        from dialact.formats.workbook import Workbook

        workbook = Workbook(None)
        workbook.add_sheet("dialact", grid)
        workbook.save(stream)
    else:
        delimited.write_grid(grid, stream, "\t" if format == "tsv" else ",")
