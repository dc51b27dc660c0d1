"""XML, and the zip archives of XML that Office writes, opened within limits."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO

from lxml import etree

from dialact.errors import InputError
from dialact.formats.document import Document, check_unpacked

Element = etree._Element

NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
"""Characters that XML has no way to hold."""


def parse_xml(data: bytes, encoding: str | None = None, keep_blanks: bool = True) -> Element:
    """No entity is expanded and nothing is fetched. libxml2 refuses nesting past 256 levels."""
    parser = etree.XMLParser(
        encoding=encoding,
        resolve_entities=False,
        no_network=True,
        remove_blank_text=not keep_blanks,
        collect_ids=False,
    )
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"not valid XML: {' '.join(error.msg.split())}") from error
    # Without a document type, the parser has refused any entity already.
    declares = root.getroottree().docinfo.doctype  # type: ignore[union-attr]
    if declares and (next(root.iter(etree.Entity), None) is not None or b"<!ENTITY" in data):
        raise InputError("uses XML entities, which are never expanded")
    return root


def to_xml(root: Element) -> bytes:
    return etree.tostring(root.getroottree(), encoding="UTF-8", xml_declaration=True)


@contextmanager
def archive(document: Document) -> Iterator[zipfile.ZipFile]:
    """zipfile reads no more of a member than its stated size, so checking those sizes is enough."""
    try:
        with zipfile.ZipFile(BytesIO(document.data)) as opened:
            check_unpacked(sum(member.file_size for member in opened.infolist()), len(document.data))
            yield opened
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, ValueError) as error:
        raise InputError(f"a damaged or cut-off Office file: {error}") from error


def office_format(document: Document) -> str:
    with archive(document) as opened:
        names = opened.namelist()
    for format, part in (("xlsx", "xl/workbook.xml"), ("docx", "word/document")):
        if any(name.startswith(part) for name in names):
            return format
    raise InputError("a zip archive, but neither .xlsx nor .docx; unpack it, or save it as one of those")
