"""ELAN's annotation format (EAF)."""

import datetime as dt
import mimetypes
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import count
from typing import BinaryIO

from lxml import etree
from lxml.etree import SubElement

from dialact.conversation import Conversation
from dialact.errors import InputError
from dialact.formats import tiers
from dialact.formats.containers import NOT_XML, Element, parse_xml, to_xml
from dialact.formats.document import Document
from dialact.formats.layers import layers
from dialact.formats.spans import only_one
from dialact.formats.timeline import Interval
from dialact.formats.values import as_seconds

_SPEECH_TYPE, _ACT_TYPE = "dialact-speech", "dialact-act"
_EMPTY = """<ANNOTATION_DOCUMENT AUTHOR="" FORMAT="3.0" VERSION="3.0"
xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
xsi:noNamespaceSchemaLocation="http://www.mpi.nl/tools/elan/EAFv3.0.xsd"
><HEADER MEDIA_FILE="" TIME_UNITS="milliseconds"/><TIME_ORDER/></ANNOTATION_DOCUMENT>"""
_SCHEMA_ORDER = (
    "LICENSE",
    "HEADER",
    "TIME_ORDER",
    "TIER",
    "LINGUISTIC_TYPE",
    "LOCALE",
    "LANGUAGE",
    "CONSTRAINT",
)


def read(document: Document) -> list[Conversation]:
    root = _parse(document, keep_blanks=False)
    elements = root.findall("TIER")
    peopled = {element.get("LINGUISTIC_TYPE_REF") for element in elements if element.get("PARTICIPANT")}
    timeline = _Timeline(root)
    found = []
    for element in elements:
        unlike_speakers = bool(peopled) and element.get("LINGUISTIC_TYPE_REF") not in peopled
        tier = tiers.Tier(
            element.get("TIER_ID", ""),
            participant=element.get("PARTICIPANT", "").strip() or None,
            dependent="PARENT_REF" in element.attrib or unlike_speakers,
        )
        timeline.add_alignable(element, tier)
        found.append(tier)
    for element, tier in zip(elements, found, strict=True):  # a child tier may come before its parent
        timeline.add_referring(element, tier)
    return tiers.read(found, document)


def _parse(document: Document, keep_blanks: bool = True) -> Element:
    root = parse_xml(document.text.lstrip().encode(), "utf-8", keep_blanks)
    if root.tag != "ANNOTATION_DOCUMENT":
        raise InputError("XML, but not an ELAN file")
    return root


class _Timeline:
    """Gives annotations their times: those of their slots, or of the annotation that they refer to."""

    def __init__(self, root: Element) -> None:
        self.root = root
        self.slots: dict[str | None, float] = {}
        self.unaligned: set[str | None] = set()
        """Slots with no time of their own, which take that of the one before."""
        self.times: dict[str | None, tuple[float, float]] = {}
        time = 0.0
        for slot in root.iter("TIME_SLOT"):
            name, value = slot.get("TIME_SLOT_ID"), slot.get("TIME_VALUE", "")
            if value.isdecimal() and len(value) < 18:
                time = int(value) / 1000
            elif (spelled := as_seconds(value, f"line {slot.sourceline}: TIME_VALUE", 1000)) is not None:
                time = spelled
            else:
                self.unaligned.add(name)
            self.slots[name] = time

    def add_alignable(self, element: Element, tier: tiers.Tier) -> None:
        for annotation, text in _annotations(element, "ALIGNABLE_ANNOTATION"):
            first, last = annotation.get("TIME_SLOT_REF1"), annotation.get("TIME_SLOT_REF2")
            try:
                start, end = self.times[annotation.get("ANNOTATION_ID")] = self.slots[first], self.slots[last]
            except KeyError as error:
                raise _untimed(annotation, error) from None
            tier.intervals.append(Interval(start, end, text))
            if first in self.unaligned or last in self.unaligned:
                tier.aligned = False

    def add_referring(self, element: Element, tier: tiers.Tier) -> None:
        for annotation, text in _annotations(element, "REF_ANNOTATION"):
            start, end = self.times.get(annotation.get("ANNOTATION_REF")) or self.inherited(annotation)
            tier.intervals.append(Interval(start, end, text))
            tier.aligned = False

    def inherited(self, annotation: Element) -> tuple[float, float]:
        """Through parents that refer to others in turn. Each is followed once, so a circle ends."""
        chain = []
        name = annotation.get("ANNOTATION_REF")
        try:
            while name not in self.times:
                chain.append(name)
                name = self.parents.pop(name)
        except KeyError as error:
            raise _untimed(annotation, error) from None
        self.times |= dict.fromkeys(chain, self.times[name])
        return self.times[name]

    @cached_property
    def parents(self) -> dict[str | None, str | None]:
        return {
            own.get("ANNOTATION_ID"): own.get("ANNOTATION_REF") for own in self.root.iter("REF_ANNOTATION")
        }


def _annotations(tier: Element, tag: str) -> list[tuple[Element, str]]:
    return [(own, own[0].text or "" if len(own) else "") for own in tier.iter(tag)]


def _untimed(annotation: Element, missing: KeyError) -> InputError:
    return InputError(f"line {annotation.sourceline}: refers to {missing}, which has no time")


def write(conversations: Iterable[Conversation], stream: BinaryIO, original: Document | None = None) -> None:
    conversation = only_one(conversations, "ELAN")
    root = _parse(original) if original else _new_document(conversation)
    taken = {tier.get("TIER_ID", "") for tier in root.iter("TIER")}
    editor = _Editor(root)
    for speech, acts, words in layers(conversation, "ELAN", taken):
        editor.add_acts(acts, speech, editor.add_aligned(speech))
        if words.intervals:
            editor.add_aligned(words)
    editor.finish()
    stream.write(to_xml(root) + b"\n")


def _new_document(conversation: Conversation) -> Element:
    root = parse_xml(_EMPTY.encode())
    root.set("DATE", dt.datetime.now(dt.UTC).isoformat(timespec="seconds"))
    if audio := conversation.audio:
        kind = mimetypes.guess_type(audio)[0] or "unknown"
        SubElement(root[0], "MEDIA_DESCRIPTOR", MEDIA_URL=audio.resolve().as_uri(), MIME_TYPE=kind)
    return root


class _Editor:
    """Adds tiers to a document, under ids that it doesn't use yet."""

    def __init__(self, root: Element) -> None:
        self.root = root
        self.slots = self.ensure("TIME_ORDER")
        self.last_id = self.ensure("HEADER").find("PROPERTY[@NAME='lastUsedAnnotationId']")
        self.slot_ids = self.unused("ts", "//@TIME_SLOT_ID")
        self.annotation_ids = self.unused(
            "a", "//@ANNOTATION_ID|//PROPERTY[@NAME='lastUsedAnnotationId']/text()"
        )

    def unused(self, prefix: str, path: str) -> Iterator[str]:
        numbers = [str(name).removeprefix(prefix) for name in self.root.xpath(path)]  # type: ignore[union-attr]
        highest = max(
            (int(number) for number in numbers if number.isdecimal() and len(number) < 20), default=0
        )
        return (f"{prefix}{number}" for number in count(highest + 1))

    def ensure(self, tag: str, **attributes: str) -> Element:
        """The top-level element with these attributes, added at its place in the schema if it is new."""
        for element in self.root.iterchildren(tag):
            if all(element.get(name) == value for name, value in attributes.items()):
                return element
        before = _SCHEMA_ORDER[: _SCHEMA_ORDER.index(tag) + 1]
        place = max((index + 1 for index, child in enumerate(self.root) if child.tag in before), default=0)
        element = etree.Element(tag, {name: NOT_XML.sub(" ", value) for name, value in attributes.items()})
        self.root.insert(place, element)
        return element

    def add_aligned(self, tier: tiers.Tier) -> list[str]:
        element = self.tier(tier, LINGUISTIC_TYPE_REF=_SPEECH_TYPE)
        ids = []
        for start, end, text in tier.intervals:
            first = round(start * 1000)
            slots = {
                "TIME_SLOT_REF1": self.slot(first),
                "TIME_SLOT_REF2": self.slot(max(round(end * 1000), first + 1)),
            }
            ids.append(self.annotate(element, "ALIGNABLE_ANNOTATION", slots, text))
        return ids

    def add_acts(self, tier: tiers.Tier, parent: tiers.Tier, parent_ids: list[str]) -> None:
        element = self.tier(tier, LINGUISTIC_TYPE_REF=_ACT_TYPE, PARENT_REF=parent.name)
        for parent_id, interval in zip(parent_ids, tier.intervals, strict=True):
            if interval.text:
                self.annotate(element, "REF_ANNOTATION", {"ANNOTATION_REF": parent_id}, interval.text)

    def tier(self, tier: tiers.Tier, **attributes: str) -> Element:
        participant = {"PARTICIPANT": tier.participant} if tier.participant else {}
        return self.ensure("TIER", TIER_ID=tier.name, **attributes, **participant)

    def slot(self, milliseconds: int) -> str:
        name = next(self.slot_ids)
        SubElement(self.slots, "TIME_SLOT", TIME_SLOT_ID=name, TIME_VALUE=str(milliseconds))
        return name

    def annotate(self, tier: Element, tag: str, attributes: dict[str, str], text: str) -> str:
        name = next(self.annotation_ids)
        annotation = SubElement(SubElement(tier, "ANNOTATION"), tag, {"ANNOTATION_ID": name, **attributes})
        SubElement(annotation, "ANNOTATION_VALUE").text = NOT_XML.sub(" ", text)
        if self.last_id is not None:
            self.last_id.text = name[1:]
        return name

    def finish(self) -> None:
        self.ensure("LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID=_SPEECH_TYPE, TIME_ALIGNABLE="true")
        association = "Symbolic_Association"
        self.ensure(
            "LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID=_ACT_TYPE, TIME_ALIGNABLE="false", CONSTRAINTS=association
        )
        constraint = self.ensure("CONSTRAINT", STEREOTYPE=association)
        constraint.set(
            "DESCRIPTION", constraint.get("DESCRIPTION", "One annotation for each of the parent's")
        )
        etree.indent(self.root, "    ")
