"""Reading the transcripts that people have, and writing results back into their tools."""

from dialact.formats.document import ReadOptions
from dialact.formats.frames import from_frame, to_frame
from dialact.formats.reading import is_transcript, parse, read_all, read_table
from dialact.formats.records import from_records, to_record
from dialact.formats.registry import READ_FORMATS, WRITE_FORMATS
from dialact.formats.speakers import join_speakers
from dialact.formats.writing import dump, write

__all__ = [
    "READ_FORMATS",
    "WRITE_FORMATS",
    "ReadOptions",
    "dump",
    "from_frame",
    "from_records",
    "is_transcript",
    "join_speakers",
    "parse",
    "read_all",
    "read_table",
    "to_frame",
    "to_record",
    "write",
]
