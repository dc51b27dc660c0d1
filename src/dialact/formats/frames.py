"""pandas data frames. pandas is no dependency: whoever has a frame has it."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from dialact.conversation import Conversation
from dialact.errors import needs_extra
from dialact.formats.columns import match_columns
from dialact.formats.document import DEFAULTS, ReadOptions
from dialact.formats.records import ALWAYS, from_records, to_records

if TYPE_CHECKING:
    import pandas as pd


def to_frame(talk: Conversation | Iterable[Conversation]) -> "pd.DataFrame":
    """One row per utterance, with the record's fields as columns."""
    with needs_extra("pandas", "Making a DataFrame"):
        import pandas as pd

    records = list(to_records([talk] if isinstance(talk, Conversation) else talk))
    frame = pd.DataFrame(records, columns=None if records else ALWAYS)
    for column in ("id", "reply_to"):
        if column in frame:  # or one gap would turn every number into a float
            frame[column] = pd.array([record.get(column) for record in records])
    return frame


def from_frame(
    frame: "pd.DataFrame", name: str = "conversation", options: ReadOptions = DEFAULTS
) -> list[Conversation]:
    """Conversations from a frame with the usual column names."""
    cells = frame.rename(columns=str).astype(object)
    records = cells.where(cells.notna(), None).to_dict("records")
    text = match_columns(list(cells.columns), options.columns).get("text")
    for record in records:
        if isinstance(record.get(text), int | float):  # pandas reads the answer "42" as a number
            record[text] = str(record[text])
    return from_records(records, name, options)
