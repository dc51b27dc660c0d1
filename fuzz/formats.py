"""Coverage-guided fuzzing of the transcript readers and writers. Needs `pip install atheris`.

    python fuzz/formats.py CORPUS_FOLDER [SAMPLE_FOLDER...] -max_total_time=300 -max_len=4096

Any input must give conversations or a one-line InputError, and whatever is read must be writable.
"""

import logging
import sys
import zipfile
import zlib
from contextlib import suppress
from io import BytesIO
from pathlib import Path

import atheris

from dialact.errors import InputError, OutputError

with atheris.instrument_imports(include=["dialact"]):
    from dialact import formats
    from dialact.formats import registry, workbook

    for entry in registry.FORMATS.values():
        registry.load(entry.reader)


def as_office_file(xml: bytes) -> bytes:
    """Mutations don't survive a zip file's checksums, so Office parts are mutated bare and packed here."""
    stream = BytesIO()
    parts = {"word/document.xml": xml}
    if xml.startswith(b"<worksheet"):
        book = workbook.Workbook()
        book.add_sheet("a", [["text"]])
        book.save(packed := BytesIO())
        with zipfile.ZipFile(packed) as archive:
            parts = {name: xml if "sheet1" in name else archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return stream.getvalue()


def check(data: bytes) -> None:
    if data.startswith((b"<worksheet", b"<document")):
        data = as_office_file(data)
    try:
        conversations = formats.parse(data, "input.md" if data.startswith(b"#") else "input")
    except InputError as error:
        assert "\n" not in str(error)
        return
    writable = list(formats.WRITE_FORMATS)
    with suppress(OutputError):
        formats.dump(conversations, BytesIO(), writable[zlib.crc32(data) % len(writable)])


def seed(corpus: Path) -> None:
    """Start from one small file of each format that dialact writes."""
    corpus.mkdir(exist_ok=True)
    talk = formats.parse(b"speaker,start,end,text,act\nAnn,0.5,1,Ready?,qy\nBo,1,2,Yes.,ny")
    for format in formats.WRITE_FORMATS:
        formats.dump(talk, stream := BytesIO(), format)
        data = (
            zipfile.ZipFile(stream).read("xl/worksheets/sheet1.xml")
            if format == "xlsx"
            else stream.getvalue()
        )
        (corpus / format).write_bytes(data)
    (corpus / "markdown").write_text("# Call\n\n**Ann:** Ready?\n\n## Bo\nYes.\n\n| a | b |\n|-|-|\n")
    (corpus / "docx").write_text(
        "<document><p><t>A: hi</t><br/></p><tr><tc><p><t>B</t></p></tc></tr></document>"
    )


if __name__ == "__main__":
    logging.disable()
    seed(Path(sys.argv[1]))
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
