import datetime as dt
from io import BytesIO

import openpyxl
import pandas as pd
import pytest

from dialact import formats

CLEAN = [("Zoë", 0.5, 2.25, "Hi, you"), ("0", 62.5, 3723.0, "It’s me")]
TABLE = 'speaker,start,end,text\nZoë,0.5,2.25,"Hi, you"\n0,62.5,3723,It’s me\n'


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(stream := BytesIO())
    return stream.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        *(TABLE.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        *(TABLE.replace("\n", end) for end in ("\r\n", "\r", "\n\n,,,\n")),
        "Timespan;Content;Speaker\n0:00.5 - 0:02.25;Hi, you;Zoë\n1:02.5–1:02:03;It’s me;0",
        "Tier;Begin Time - ss.msec;End Time - ss.msec;Annotation\nZoë;0.5;2.25;Hi, you\n0;62.5;3723;It’s me",
        "Study 4, wave 2\n\n" + TABLE,
        TABLE.replace("\n0,", "\nspeaker,start,end,text\n0,"),
        "sep=;\nSPEAKER;Start Time (s);End Time (s);Utterance\nZoë;0,5;2,25;Hi, you\n0;62,5;3.723,0;It’s me",
        "Name\tBegin\tStop\tTranscript\nZoë:\t0:00.5\t00:00:02,250\tHi, you\n0\t1m 2.5s\t1:02:03\tIt’s me",
        "who|start_ms|duration_ms|text|\nZoë|500|1,750|Hi, you|\n0|62500|3660500|It’s me|",
        'start,end,speaker,text\n500,2250,Zoë,"Hi, you"\n62500,3723000,0,It’s me',
        '0.5,2.25,Zoë:,"Hi, you"\n62.5,3723,0:,It’s me',
        workbook(
            Notes=[["Coded in May"]],
            Talk=[
                ["Study 4"],
                [],
                ["Speaker", "Start", "End", "Text"],
                ["Zoë", "0,5", 2.25, "Hi, you"],
                [0, dt.timedelta(seconds=62.5), dt.time(1, 2, 3), "It’s me"],
            ],
        ),
    ],
)
def test_as_people_save_it(timed, content):
    assert timed(content, "a.csv") == CLEAN


def test_another_encoding_can_be_named(said):
    assert said("speaker,text\nЯн,да".encode("cp1251"), encoding="cp1251") == [("Ян", "да")]


def test_labelled_texts(read):
    (talk,) = read("Sentence,Intent\nplay it,3\n,silence\n")
    assert [(u.speaker, u.text, u.act) for u in talk] == [(None, "play it", "3"), (None, "", "silence")]


def test_a_single_column_is_not_cut_at_commas(said):
    assert said("text\nWell, yes\nNo", "a.csv") == [(None, "Well, yes"), (None, "No")]


def test_quotes_in_tab_separated_text_are_characters(said):
    assert said('speaker\ttext\nA\t"Hi" she said\nB\t"so\n') == [("A", '"Hi" she said'), ("B", '"so')]


def test_columns_by_name_or_number(said):
    assert said("Wer,Was,text\nA,hi,x", columns={"speaker": "wer", "text": "Was"}) == [("A", "hi")]
    assert said("x,hi,A\ny,yo,B", "a.csv", columns={"speaker": "3", "text": "2"}) == [
        ("A", "hi"),
        ("B", "yo"),
    ]


def test_other_columns_survive_even_under_a_result_name(read):
    (talk,) = read("text,group,code,age,label\nhi,control,007,31,fp")
    record = formats.to_record(talk[0], "a")
    assert record.items() >= {"input_group": "control", "code": "007", "age": 31, "act": "fp"}.items()


def test_rows_group_by_conversation(read):
    assert [(c.name, len(c)) for c in read("call_id,text\n1,a\n2,b\n1,c")] == [("1", 2), ("2", 1)]


def test_each_sheet_is_a_conversation(read):
    book = workbook(May=[["text"], ["a"]], June=[["text"], [42]])
    assert [(c.name, c[0].text) for c in read(book)] == [("talk#May", "a"), ("talk#June", "42")]


def test_dates_give_a_start_and_no_end(timed):
    log = "timestamp,sender,message\n2024-05-01 23:59:58,A,hi\n2024-05-02T00:00:03Z,B,yo"
    assert timed(log) == [("A", 0, None, "hi"), ("B", 5, None, "yo")]


def test_a_row_with_no_text_is_reported(said, caplog):
    assert said("speaker,text\nA,hi\nB,\n") == [("A", "hi")]
    assert "talk: skipped rows with no text: row 3" in caplog.text


@pytest.mark.parametrize(
    "content",
    [b"Ratings\n\ncall;score\n007;4\nb;\n", workbook(A=[["Ratings"], ["call", "score"], ["007", 4], ["b"]])],
)
def test_any_table(tmp_path, content):
    (tmp_path / "a").write_bytes(content)
    assert formats.read_table(tmp_path / "a") == [{"call": "007", "score": 4}, {"call": "b", "score": None}]


def test_a_frame_with_gaps():
    frame = pd.DataFrame({"Speaker": [1, None], "Text": ["hi", 42], "Start": [pd.Timedelta("2s"), pd.NaT]})
    (talk,) = formats.from_frame(frame)
    assert [(u.speaker, u.text, u.start) for u in talk] == [("1", "hi", 2), (None, "42", None)]


def test_a_tagged_workbook_is_still_labelled_by_its_coder(tmp_path):
    coded, tagged = tmp_path / "coded.xlsx", tmp_path / "tagged.xlsx"
    coded.write_bytes(workbook(Talk=[["Speaker", "Utterance", "Label"], ["Ann", "Right?", "check"]]))
    [talk] = formats.read_all(coded)
    talk[0].reference, talk[0].act, talk[0].confidence = "check", "qy", 0.5
    formats.write([talk], tagged)
    [[row]] = formats.read_all(tagged)
    assert (row.act, row.label) == ("qy", "check")


@pytest.mark.parametrize(
    ("column", "values", "sizes"),
    [
        ("Interview", ["1", "1", "2", "2"], [2, 2]),
        ("Call No.", ["a", "", "b", ""], [2, 2]),
        ("File", ["ann.wav", "bo.wav", "ann.wav", "bo.wav"], [4]),
        ("File", ["1.wav", "2.wav", "3.wav", "4.wav"], [4]),
    ],
)
def test_a_column_of_sources_parts_conversations_but_not_speakers(read, column, values, sizes):
    rows = [f"{value},{speaker},Hello" for value, speaker in zip(values, ["Ann", "Bo"] * 2, strict=True)]
    assert [len(talk) for talk in read("\n".join([f"{column},Speaker,Text", *rows]))] == sizes


def test_a_column_that_numbers_the_rows_is_not_the_text(said):
    assert said("Utterance,Speaker,Transcript\n1,A,hi\n2,B,yo") == [("A", "hi"), ("B", "yo")]


@pytest.mark.parametrize(
    ("typed", "speakers"),
    [(["A", "", "B", ""], ["A", "A", "B", "B"]), (["A", "A", "", "B"], ["A", "A", None, "B"])],
)
def test_a_speaker_named_once_a_turn_goes_on_speaking(said, typed, speakers):
    assert said("speaker,text\n" + "".join(f"{name},hi\n" for name in typed)) == [(s, "hi") for s in speakers]
