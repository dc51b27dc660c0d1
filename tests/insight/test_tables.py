import csv
import json
from pathlib import Path

import openpyxl
import pytest
from click.testing import CliRunner

import dialact
from dialact import Conversation, DialactError, Utterance
from dialact.cli import main
from dialact.schemes import OUT_OF_SCOPE, Act, Scheme

#     0    2    4    6    8    10   12   14
# Ann [qw ]           [sv------]     [qy]
# Bo       [sd------]  b    [ar-----]
CALL = Conversation(
    [
        Utterance("Where are the figures?", "Ann", 0, 2, id=0, act="qw"),
        Utterance("They are on the server.", "Bo", 2.5, 6, id=1, act="sd"),
        Utterance("I think they are wrong.", "Ann", 6.5, 10, id=2, act="sv"),
        Utterance("Uh-huh.", "Bo", 7, 7.5, id=3, act="b"),
        Utterance("No, not at all.", "Bo", 9, 12, id=4, act="ar"),
        Utterance("=Can you check?", "Ann", 13, 14, id=5, act="qy"),
    ],
    "call",
)


def columns(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


def run(*arguments):
    return CliRunner().invoke(main, ["table", *arguments], catch_exceptions=False)


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    dialact.write(CALL, "call.jsonl")


def test_the_speaker_table_of_a_call_that_can_be_checked_by_eye():
    ann, bo = dialact.tabulate(CALL)
    assert {name: (ann[name], bo[name]) for name in list(ann)[1:]} == {
        "speaker": ("Ann", "Bo"),
        "utterances": (3, 3),
        "words": (12, 10),
        "talk_seconds": (6.5, 7),
        "talk_share": (0.481, 0.519),
        "questions": (2, 0),
        "questions_unanswered": (1, 0),
        "answers_given": (0, 1),
        "response_delay": (None, 0.5),
        "backchannels": (0, 1),
        "agreements": (0, 0),
        "disagreements": (0, 1),
        "interruptions": (0, 1),
        "interrupted": (1, 0),
    }


def test_the_other_tables():
    assert columns(dialact.tabulate(CALL, "questions"), "id", "status", "answer_id", "delay") == [
        (0, "answered", 1, 0.5),
        (5, "unanswered", None, None),
    ]
    assert columns(dialact.tabulate(CALL, "acts"), "name", "share")[0] == ("Wh-Question", 0.333)
    both = dialact.tabulate([CALL, CALL], "conversations")
    assert columns(both, "seconds", "questions_unanswered", "question_share") == [(14, 1, 0.333)] * 2
    with pytest.raises(DialactError, match="speakers, questions"):
        dialact.tabulate(CALL, "turns")


def test_estimated_times_count_only_where_their_row_starts_and_ends():
    def part(text, who, start, end, act):
        return Utterance(text, who, start, end, act=act, extra={"interpolated": True})

    cues = [
        part("Is it far?", "Ann", 0, 1.7, "qy"),
        part("I forget.", "Ann", 1.7, 3, "sd"),
        part("No.", "Bo", 3.2, 3.9, "nn"),
        part("Do you want a lift?", "Bo", 3.9, 6, "qy"),
        Utterance("Yes.", "Ann", 6.25, 7, act="ny"),
    ]
    assert columns(dialact.tabulate(cues, "questions"), "delay") == [(None,), (0.25,)]
    assert columns(dialact.tabulate(cues), "talk_seconds") == [(3.75,), (2.8,)]


def test_what_cannot_be_told_is_empty_and_not_zero(caplog):
    [row] = dialact.tabulate([Utterance("Ready?", act="qy"), Utterance("Yes.", act="ny")])
    untold = "talk_seconds", "questions_unanswered", "answers_given", "interruptions"
    assert columns([row], "questions", *untold) == [(1, None, None, None, None)]
    assert "can't be told" in caplog.text
    own = dialact.tabulate([Utterance("Hi.", "A", act="greet"), Utterance("Go.", "B", act="order")])
    assert columns(own, "questions", "backchannels", "agreements") == [(None, None, None)] * 2


def test_the_command_writes_each_format_and_keeps_formulas_as_text():
    assert "questions unanswered" in run("speakers", "call.jsonl").stdout
    assert json.loads(run("questions", "call.jsonl", "--unanswered", "--to", "jsonl").stdout)["id"] == 5
    run("questions", "call.jsonl", "-o", "q.csv")
    assert list(csv.DictReader(Path("q.csv").read_text().splitlines()))[1]["question"] == "'=Can you check?"
    run("questions", "call.jsonl", "-o", "q.xlsx")
    cell = openpyxl.load_workbook("q.xlsx").active["E3"]
    assert (cell.value, cell.data_type) == ("=Can you check?", "s")


def test_a_table_without_rows_keeps_its_header():
    Path("calm.csv").write_text("speaker,text,act\nA,Fine.,sd\nB,Good.,ba\n")
    assert run("questions", "calm.csv", "--to", "csv").stdout.startswith("conversation,id,start,")


def test_a_scheme_file_gives_meaning_to_ones_own_labels():
    Path("own.csv").write_text("speaker,text,act\nA,Where to?,ask\nB,Home.,tell\n")
    Path("own.toml").write_text('[acts.ask]\ngroup = "question"\n[acts.tell]\ngroup = "statement"\n')
    assert "Home." in run("questions", "own.csv", "--scheme", "own.toml").stdout


def test_bad_inputs_are_listed_after_the_table_and_inputs_are_never_overwritten():
    result = run("conversations", "call.jsonl", "missing.vtt")
    assert result.exit_code == 1 and "call" in result.stdout and "missing.vtt" in result.stderr
    before = Path("call.jsonl").read_bytes()
    assert "never overwritten" in run("speakers", "call.jsonl", "-o", "call.jsonl").stderr
    assert Path("call.jsonl").read_bytes() == before


def test_labels_without_roles_are_not_passed_off_as_having_no_questions():
    Path("coded.csv").write_text("speaker,text,intent\nAnn,Is it late?,parcel\nBo,Yes.,confirm\n")
    assert "coded.csv: no act is known to ask" in run("questions", "coded.csv").stderr
    assert "Is it late?" in run("questions", "coded.csv", "--retag").stdout


def test_the_function_takes_a_scheme_and_a_group_that_it_lacks_is_not_zero():
    acts = (
        Act("ask", "Ask", "question"),
        Act("tell", "Tell", "statement"),
        Act("-", "-", roles=[OUT_OF_SCOPE]),
    )
    talk = [Utterance("Where to?", "A", act="ask"), Utterance("Home.", "B", act="tell")]
    rows = dialact.tabulate(talk, "conversations", scheme=Scheme("own", acts))
    assert columns(rows, "questions", "question_share", "agreement_share") == [(1, 0.5, None)]


def test_the_function_and_the_command_judge_a_files_scheme_as_a_whole():
    Path("two.csv").write_text("conversation,speaker,text,act\na,A,Ten.,b\nb,A,Done.,deal\n")
    rows = dialact.tabulate("two.csv", "acts")
    assert columns(rows, "name") == [("b",), ("deal",)]
    assert rows == list(map(json.loads, run("acts", "two.csv", "--to", "jsonl").stdout.splitlines()))
