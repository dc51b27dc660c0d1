"""Utterances as rows of flat cells, for CSV and spreadsheets."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Any

import orjson

from dialact.conversation import Conversation
from dialact.formats.records import ALWAYS, WHEN_SET, Record, to_records
from dialact.formats.values import to_json


@contextmanager
def flattened(conversations: Iterable[Conversation]) -> Iterator[Iterator[list[Any]]]:
    """A header and then rows of flat cells. Rows wait in a temporary file until all columns are known."""
    seen: Record = {}
    with tempfile.SpooledTemporaryFile(max_size=1 << 24) as spool:
        for record in to_records(conversations):
            record.pop("words", None)
            seen.update(record)
            spool.write(to_json(record) + b"\n")
        spool.seek(0)
        header = list(dict.fromkeys([*ALWAYS, *filter(seen.__contains__, WHEN_SET), *seen]))
        yield chain([header], ([*map(_cell, map(orjson.loads(line).get, header))] for line in spool))


def _cell(value: object) -> object:
    return to_json(value).decode() if type(value) in (dict, list, bool) else value
