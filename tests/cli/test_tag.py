import json
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import dialact
from dialact.cli import main
from dialact.tagger.folder import SEGMENTER_LENDER

EXAMPLES = Path(__file__).parents[2] / "examples"
TALK = "Ann: Do you live in the city?\nBo: No, I don't.\n"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("talk.txt").write_text(TALK)


def run(*arguments, input=None):
    return CliRunner().invoke(main, [*map(str, arguments)], input=input, catch_exceptions=False)


def records(text):
    return [json.loads(line) for line in text.splitlines()]


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)


def test_the_transcript_names_acts_model_and_licence():
    shown = run("tag", "talk.txt").stdout
    assert "Ann  Yes-No-Question" in shown
    assert "Model: conversation. Licence: CC BY-NC-SA 3.0 (non-commercial)." in shown


def test_escape_codes_in_the_input_do_not_reach_the_terminal():
    assert (
        "\x1b"
        not in run("tag", "-", input=json.dumps({"speaker": "\x1b[2J", "text": "Hi \x1b]0;x\x07"})).stdout
    )


def test_records_go_from_standard_input_to_standard_output():
    rows = [{"conversation": name, "text": "Is it far?", "site": 3} for name in "ab"]
    found = records(run("tag", "-", "--to", "jsonl", input="\n".join(map(json.dumps, rows))).stdout)
    assert [(r["conversation"], r["id"], r["group"], r["site"]) for r in found] == [
        (n, 0, "question", 3) for n in "ab"
    ]


def test_a_folder_is_mirrored_and_bad_files_are_listed_after_the_good_are_done():
    for name, content in {
        "a/x.txt": TALK,
        "a/x.csv": "text\nHi there.\n",
        "b/x.txt": TALK,
        "bad.srt": "",
    }.items():
        (path := Path("in", name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content)
    result = run("tag", "in", "-o", "out/")
    assert result.exit_code == 1
    assert "bad.srt" in result.stderr and "1 of 4 inputs failed" in result.stderr
    written = sorted(path.as_posix() for path in Path("out").rglob("*.jsonl"))
    assert written == ["out/a/x.csv.jsonl", "out/a/x.txt.jsonl", "out/b/x.jsonl"]
    assert records(Path("out/b/x.jsonl").read_text())[0]["conversation"] == "b/x.txt"


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["missing.vtt"], "missing.vtt"),
        (["missing.wav"], "missing.wav"),
        (["empty.csv"], "empty.csv"),
        (["corrupt.jsonl"], "corrupt.jsonl"),
        (["corrupt.wav"], "corrupt.wav"),
        (["talk.txt", "-m", "nope"], "nope"),
        (["talk.txt", "--audio", "missing.wav"], "missing.wav"),
        (["talk.txt", "out.jsonl"], "never overwritten"),
    ],
)
def test_a_failure_is_one_line_and_leaves_the_output_alone(arguments, named):
    Path("empty.csv").touch()
    Path("corrupt.jsonl").write_text('{"text": "Hi"}\n{"text": ')
    Path("corrupt.wav").write_bytes(b"RIFF" + bytes(range(256)))
    Path("out.jsonl").write_text("precious")
    result = run("tag", *arguments, "-o", "out.jsonl")
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert named in result.stderr
    assert Path("out.jsonl").read_text() == "precious"


@pytest.mark.parametrize("arguments", [["tag"], ["tag", "talk.txt", "--to", "pdf"], ["frobnicate"]])
def test_wrong_usage_exits_with_2(arguments):
    assert run(*arguments).exit_code == 2


def test_no_library_adds_a_line_to_an_error():
    Path("empty.csv").touch()
    result = python("from dialact.cli import main; main(['tag', 'empty.csv'])")
    assert result.stderr == "Error: empty.csv: the file is empty\n"


def test_a_missing_extra_names_its_install_command():
    hide = "import sys; sys.modules.update(av=None, faster_whisper=None, ctranslate2=None)"
    result = python(f"{hide}; from dialact.cli import main; main(['tag', {str(EXAMPLES / 'call.opus')!r}])")
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert 'pip install ".[speech]"' in result.stderr


@pytest.mark.parametrize(
    ("arguments", "heavy"),
    [
        (["--help"], {"numpy"}),
        (["tag", "talk.txt"], {"torch", "av", "pandas", "scipy", "huggingface_hub", "py3langid"}),
        (
            ["tag", "talk.txt", "-o", "o.csv"],
            {"dialact.batch.workers", "dialact.batch.ledger", "dialact.corpora"},
        ),
    ],
)
def test_commands_import_only_what_they_need(arguments, heavy):
    code = f"import sys, dialact.cli as c; c.main({arguments}, standalone_mode=False); print(*sys.modules)"
    imported = set(python(code).stdout.split())
    assert "dialact.cli.tag" in imported and not heavy & imported


def test_the_example_recording_gives_two_speakers_and_a_question():
    found = records(run("tag", EXAMPLES / "call.opus", "--to", "jsonl").stdout)
    assert len({record["speaker"] for record in found}) == 2
    assert {"question", "statement"} <= {record["group"] for record in found}
    assert [record["start"] for record in found] == sorted(record["start"] for record in found)


def test_a_model_that_reads_no_words_runs_no_recognizer():
    found = records(run("tag", EXAMPLES / "call.opus", "-m", "prosody", "--to", "jsonl").stdout)
    assert {(record["speaker"], record["text"]) for record in found} == {("A", ""), ("B", "")}


def test_a_playlist_posing_as_a_recording_opens_nothing_else():
    Path("call.opus").write_bytes((EXAMPLES / "call.opus").read_bytes())
    Path("list.wav").write_text("ffconcat version 1.0\nfile call.opus\n")
    assert "list.wav: not a recording" in run("tag", "list.wav").stderr


def test_evaluate_reads_a_labelled_table():
    Path("gold.csv").write_text("speaker,text,act\nA,Do you like it?,qy\nB,No.,nn\nA,Where is it?,sd\n")
    assert json.loads(run("evaluate", "gold.csv", "--json").stdout)["accuracy"] == pytest.approx(2 / 3)
    assert "66.7%" in run("evaluate", "gold.csv").stdout


def test_in_an_input_folder_a_result_is_replaced_but_a_transcript_is_not():
    Path("notes.csv").write_text(original := "speaker,text\nAnn,Is it far?\n")
    assert "is an input" in run("tag", ".", "-o", "notes.csv").stderr
    assert Path("notes.csv").read_text() == original
    for _ in range(2):
        assert run("tag", ".", "-o", "all.jsonl", "--keep-segments").exit_code == 0
        assert len(records(Path("all.jsonl").read_text())) == 3


def test_a_borrowed_segmenter_is_named_with_its_licence():
    Path("own.csv").write_text("speaker,text,act\nA,Is it far?,ask\nB,No.,tell\nA,Is it?,ask\nB,Yes.,tell\n")
    run("train", "own.csv", "-o", "own", "--method", "keywords")
    assert dialact.load(SEGMENTER_LENDER).card.licence in run("tag", "talk.txt", "-m", "own").stderr
    assert run("tag", "talk.txt", "-m", "own", "--keep-segments").stderr == ""


def test_explaining_a_model_that_reads_no_words_runs_no_recognizer(monkeypatch):
    monkeypatch.delattr("dialact.speech.transcribe")
    tagged = dialact.load("prosody").tag(EXAMPLES / "call.opus")
    assert run("explain", "prosody", EXAMPLES / "call.opus").stdout.count(", against ") == len(tagged) > 0
