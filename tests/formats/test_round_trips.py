"""What is written reads back the same, and other people's libraries agree."""

import csv
import io
from dataclasses import replace

import openpyxl
import pympi
import pytest
import webvtt
from hypothesis import given, settings
from hypothesis import strategies as st
from praatio import textgrid

from dialact import formats
from dialact.conversation import Conversation, Hypothesis, Utterance, Word

AWKWARD = [
    *"=+-@'\",;|<>&\\:!{}[]é漢😀#",
    "_x0041_",
    "-->",
    "&amp;",
    "007",
    "1.0",
    "NaN",
    "text",
    "NOTE",
    "word",
]
tokens = st.lists(st.sampled_from([*AWKWARD, "a", "Bo"]), min_size=1, max_size=3).map("".join)
tokens = tokens.filter(lambda token: token != "#")  # in a tier, it marks silence
texts = st.lists(tokens, min_size=1, max_size=4).map(" ".join)
names = texts.filter(lambda name: not name.endswith(":"))
shares = st.floats(0, 1)
nested = st.recursive(st.integers(-99, 99) | texts, lambda inner: st.lists(inner, max_size=2), max_leaves=3)


@st.composite
def utterances(draw):
    start = draw(st.integers(0, 9_000))
    return Utterance(
        draw(st.lists(texts, min_size=1, max_size=2).map("\n".join)),
        draw(st.none() | names),
        start / 1000,
        (start + draw(st.integers(1, 5000))) / 1000,
        id=draw(st.integers(0, 99) | st.just("u1")),
        act=draw(tokens),
        name=draw(st.none() | texts),
        group=draw(st.sampled_from([None, "question"])),
        confidence=draw(st.none() | shares),
        alternatives=draw(st.dictionaries(tokens, shares, max_size=2)),
        reference=draw(st.none() | tokens),
        reply_to=draw(st.none() | st.integers(0, 99)),
        nbest=draw(
            st.just(()) | st.lists(st.builds(Hypothesis, texts, st.floats(-9, 0)), min_size=1, max_size=2)
        ),
        extra={"rating": draw(st.integers(-5, 5)), "meta": {"deep": draw(nested)}, "note": "=" + draw(texts)},
    )


def with_a_fraction(rows):
    """Whole numbers alone could be milliseconds."""
    return [replace(rows[0], end=rows[0].end // 1 + 1.5), *rows[1:]]


talks = st.lists(utterances(), min_size=1, max_size=4).map(with_a_fraction)


@pytest.mark.parametrize("format", ["jsonl", "csv", "tsv", "xlsx", "convokit"])
@settings(max_examples=25)
@given(first=talks, second=talks)
def test_records(read, dumped, format, first, second):
    if format in ("jsonl", "convokit"):
        first[0].words = [Word("a", 0.5, None), Word("b", 1.0, 1.5)]
    conversations = [Conversation(first, "=one"), Conversation(second, "2")]
    assert read(dumped(conversations, format)) == conversations


@pytest.mark.parametrize("format", ["vtt", "textgrid", "elan"])
@settings(max_examples=40)
@given(rows=talks)
def test_timelines(read, dumped, format, rows):
    def essentials(rows):
        return sorted((u.start, u.end, u.speaker or "", u.text.split(), u.act) for u in rows)

    (again,) = read(dumped([Conversation(rows)], format))
    assert essentials(again) == essentials(rows)


@settings(max_examples=15)
@given(rows=talks)
def test_no_cell_is_a_formula(dumped, rows):
    table = csv.DictReader(io.StringIO(dumped([Conversation(rows)], "csv").decode()))
    for row in table:
        assert not any(cell.startswith(tuple("=+-@")) for column, cell in row.items() if column != "rating")


#  Ann  [ Ready? ]      [ Good. ]
#  Ann        [ Go ]
#  Bo          [ =yes ]
CALL = Conversation(
    [
        Utterance("Ready?", "Ann", 0.5, 2.0, [Word("Ready?", 0.5, 2.0)], act="qy"),
        Utterance('Go "now"', "Ann", 1.5, 2.5, act="ad"),
        Utterance("=yes", "Bo", 1.75, 3.0, act="ny"),
        Utterance("Good.", "Ann", 4.0, 5.0),
    ]
)


def test_praatio_opens_a_textgrid(tmp_path):
    formats.write([CALL], tmp_path / "a.TextGrid")
    grid = textgrid.openTextgrid(tmp_path / "a.TextGrid", includeEmptyIntervals=False)
    assert {tier.name: [entry.label for entry in tier.entries] for tier in grid.tiers} == {
        "Ann": ["Ready?", "Good."],
        "Ann - act": ["qy"],
        "Ann - words": ["Ready?"],
        "Ann - utterance 2": ['Go "now"'],
        "Ann - act 2": ["ad"],
        "Bo": ["=yes"],
        "Bo - act": ["ny"],
    }
    assert formats.read_all(tmp_path / "a.TextGrid")[0].utterances == CALL.utterances


def test_pympi_opens_an_elan_file(tmp_path):
    formats.write([replace(CALL, audio=tmp_path / "a.wav")], tmp_path / "a.eaf")
    document = pympi.Eaf(str(tmp_path / "a.eaf"))
    assert document.get_annotation_data_for_tier("Bo - act") == [(1750, 3000, "ny", "=yes")]
    assert document.media_descriptors[0]["MEDIA_URL"].endswith("/a.wav")
    assert formats.read_all(tmp_path / "a.eaf")[0].utterances == CALL.utterances


def test_webvtt_py_opens_captions(dumped):
    captions = webvtt.from_string(dumped([CALL], "vtt").decode())
    assert [(cue.start, cue.voice, cue.text) for cue in captions][2] == ("00:00:01.750", "Bo", "=yes [ny]")


def test_openpyxl_sees_text_not_a_formula(dumped):
    cell = openpyxl.load_workbook(io.BytesIO(dumped([CALL], "xlsx"))).active["F4"]
    assert (cell.value, cell.data_type) == ("=yes", "s")


@settings(max_examples=15)
@given(rows=talks)
def test_frames(rows):
    assert formats.from_frame(formats.to_frame([Conversation(rows, "a")])) == [Conversation(rows, "a")]


def test_one_conversation_makes_a_frame():
    assert formats.to_frame(Conversation([Utterance("Ready?"), Utterance("Yes.")])).text.tolist() == [
        "Ready?",
        "Yes.",
    ]
