"""Bad input gets one line that names the file, the place and the cause."""

import gzip
import io
import random
import subprocess
import sys

import openpyxl
import pytest

from dialact import formats
from dialact.conversation import Conversation, Utterance
from dialact.errors import InputError
from dialact.formats import document

TALK = Conversation(
    [Utterance("Hi there.", "A", 0.5, 1.0, act="fp"), Utterance("Yo.", "B", 1.5, 2.0, act="fp")]
)
CUE = "1\n00:00:01,000 --> 00:00:02,000\nhi\n\n"
GRID = '"ooTextFile" "TextGrid" 0 9 <exists> 1 "IntervalTier" "A" 0 9 2\n'
ENTITY = '<?xml version="1.0"?><!DOCTYPE a [<!ENTITY e "x">]><ANNOTATION_DOCUMENT>&e;</ANNOTATION_DOCUMENT>'


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", " \n", "the file is empty"),
        ("a.txt", random.Random(0).randbytes(500), "binary data"),
        ("a.txt", "%PDF-1.7", "a PDF file"),
        ("a.py", "import this\n", "not a known kind"),
        ("a.rttm", "SPEAKER r 1 0.5 1.0 <NA> <NA> a <NA> <NA>", "no words; give it with --rttm"),
        ("a.vtt", "WEBVTT\n", "no speech"),
        ("a.srt", CUE + "2\n00:00:0", "line 2: the next cue is cut short"),
        ("a.srt", CUE + "2\n00:0x:03 --> 00:00:04\nyo\n\n" + CUE, "line 2: the next cue"),
        ("a.srt", "1\nnow --> later\nyo\n\n" + CUE, "line 1: the next cue"),
        ("a.srt", CUE + "2\n00:00:03,000 --> soon\nyo", "line 6: end should be a time"),
        ("a.csv", "a,b\n1,2", r"no text column among \['a', 'b'\]"),
        ("a.csv", "who,score\nA,1\nB,2\nA,3", "no text column"),
        ("a.csv", 'speaker,text\nA,"cut off', "row 2: a quoted cell"),
        ("a.csv", "speaker,text\nA,well, yes", "row 2: 3 cells under 2 columns"),
        ("a.csv", "start,text\nsoon,hi", "row 2: start should be a time"),
        ("a.jsonl", '{"text": "a"}\n{"text": 5}', "line 2: text should be text, not 5"),
        ("a.jsonl", '{"text": "a"}\n\n{"te', "line 3, column 5: not valid JSON"),
        ("a.jsonl", '{"text": "a"}\n{"txt": "b"}', "line 2: no text column"),
        ("a.jsonl", '{"text": "a", "speaker": []}', "line 1: speaker should be text"),
        ("a.jsonl", '{"text": "a", "start": -1}', "line 1: start is negative"),
        ("a.jsonl", '{"text": "a", "start": true}', "line 1: start should be a time"),
        ("a.jsonl", '{"text": "a", "words": "a"}', "line 1: words should be a list"),
        ("a.json", "[1]", "item 1: a record should be an object"),
        ("a.json", '{"segments": [{"text": "a", "start": []}]}', "segment 1: start should be a time"),
        ("a.json", '{"text": "a", "x": ' + "[" * 200 + "]" * 200 + "}", "limit of 100 levels"),
        ("a.json", "[" * 100_000, "not valid JSON"),
        ("a.eaf", ENTITY, "entities"),
        ("a.eaf", "<?xml version='1.0'?>" + "<a>" * 1000, "not valid XML"),
        ("a.cha", "@Begin\n*A:\thi .\noops", "line 3: expected a line"),
        ("a.ctm", "r 1 0.0 0.4 hi\nr 1 0.5", "line 2: expected at least 5 fields"),
        ("a.csv", "Line,Speaker,Comment\n1,A,hi\n2,B,yo", "no text column"),
        ("a.TextGrid", GRID + '0 1 "a"\n1 2x "b"', "line 3: expected a number, not '2x'"),
        ("a.TextGrid", GRID + '0 1 "a"\n1 2 3', "line 3: expected text in quotes"),
        ("a.csv", "start;text\n62.5;hi\n1,065;yo", "row 3: 1,065 may be seconds or thousands"),
        ("a.gz", gzip.compress(b"A: hi")[:-6], "damaged gzip"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_bad_input(read, name, content, message):
    with pytest.raises(InputError, match=rf"^{name}: .*{message}.*\Z"):
        read(content, name)


@pytest.mark.parametrize("format", ["jsonl", "xlsx", "textgrid", "elan"])
def test_a_cut_off_file_is_refused(read, dumped, format):
    data = dumped([TALK], format)
    for size in (len(data) - 8, len(data) * 2 // 3, 40):
        with pytest.raises(InputError):
            read(data[:size], f"a{formats.READ_FORMATS[format]}")


def test_limits(read, zipped, monkeypatch):
    padding = b" " * (65 << 20)
    for bomb in (gzip.compress(padding, 6), zipped({"word/document.xml": padding})):
        with pytest.raises(InputError, match="unpacks to more than 64 MiB"):
            read(bomb)
    monkeypatch.setattr(document, "MAX_BYTES", 4)
    with pytest.raises(InputError, match="larger than the limit"):
        read("A: hi")


def test_a_cell_in_the_far_corner(read):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "text"
    book.save(stream := io.BytesIO())
    with pytest.raises(InputError, match="more than the limit"):
        read(stream.getvalue())


def test_missing_files(tmp_path):
    with pytest.raises(InputError, match=r"a\.csv: can't read: No such file"):
        formats.read_all(tmp_path / "a.csv")
    with pytest.raises(InputError, match="not a ConvoKit corpus"):
        formats.read_all(tmp_path)


@pytest.mark.parametrize("format", formats.WRITE_FORMATS)
def test_content_outranks_the_suffix(said, dumped, format):
    assert said(gzip.compress(dumped([TALK], format)), "a.srt") == [("A", "Hi there."), ("B", "Yo.")]


def test_the_format_can_be_given(said):
    assert said("speaker,text\nA,hi", format="text") == [(None, "speaker,text"), (None, "A,hi")]


def test_an_end_before_its_start_is_dropped_aloud(timed, caplog):
    assert timed({"text": "a", "start": 2.5, "end": 1}) == [(None, 2.5, None, "a")]
    assert "end times that come before their start" in caplog.text


def test_standard_input_loads_no_heavy_library():
    code = "import sys; from dialact import formats; print(formats.read_all('-')[0].name, *sys.modules)"
    output = subprocess.run(
        [sys.executable, "-c", code], input="A: hi", capture_output=True, text=True, check=True
    )
    name, *modules = output.stdout.split()
    assert name == "stdin"
    assert {"numpy", "pandas", "python_calamine"}.isdisjoint(modules)


def test_a_name_typed_in_several_ways_is_one_speaker(read):
    [talk] = read("speaker,text\nANN,Hi.\nBo,Hello.\nAnn,Ready?\nAnn.,Go.\nAnn,Now.\nAnna,Yes.\n", "talk.csv")
    assert talk.speakers == ["Ann", "Bo", "Anna"]


def test_a_misspelled_encoding_is_refused():
    with pytest.raises(InputError, match="no encoding is called 'cp-russian'"):
        formats.ReadOptions(encoding="cp-russian")
