import gzip
import io
import json
import re
import wave

import openpyxl
import pytest

import dialact
from dialact.files import Input
from dialact.formats import WRITE_FORMATS, to_record
from dialact.server import Settings, tasks
from dialact.server.schemas import FileChoices

ROWS = [{"speaker": "Ann", "text": "Are you ready?", "room": 4}, {"speaker": "Bo", "text": "Yeah. Let's go."}]
TIMED = b"speaker,start,end,text\nAgent,0.1,2.0,How can I help you?\nCaller,2.5,4.0,I left my bike.\n"


def records(conversation):
    return json.loads(json.dumps([to_record(u, conversation.name) for u in conversation]))


def test_health(server):
    health = server.http.get("/health").json()
    assert (health["status"], health["model"], health["live"]) == ("ok", "conversation", True)


@pytest.mark.parametrize("keep", [False, True])
def test_rows_are_tagged_as_the_library_tags_them(server, keep):
    answer = server.http.post("/tag", json={"utterances": ROWS, "keep_segments": keep}).json()
    assert answer["utterances"] == records(dialact.tag(ROWS, keep_segments=keep))
    assert answer["utterances"][0]["room"] == 4
    assert "non-commercial" in answer["licence"]


def test_its_own_output_is_good_input(server):
    first = server.http.post("/tag", json={"utterances": ROWS}).json()["utterances"]
    second = server.http.post("/tag", json={"utterances": first}).json()["utterances"]
    assert [u["reference"] for u in second] == [u["act"] for u in first]


def test_a_file_is_tagged_as_the_library_tags_it(server, examples):
    call = examples / "call.txt"
    expected = records(dialact.tag(call))
    assert server.upload("/tag/file", "call.txt", call.read_bytes()).json()["utterances"] == expected
    packed = server.upload("/tag/file", "CALL.TXT.GZ", gzip.compress(call.read_bytes())).json()
    assert [u["act"] for u in packed["utterances"]] == [u["act"] for u in expected]


@pytest.mark.parametrize("format", WRITE_FORMATS)
def test_every_format_comes_back_readable_and_names_no_server_path(server, examples, tmp_path, format):
    files = {"file": ("talk.csv", TIMED), "audio": ("call.opus", (examples / "call.opus").read_bytes())}
    answer = server.http.post("/tag/file", files=files, params={"to": format})
    saved = tmp_path / re.search(r'filename="(.+)"', answer.headers["content-disposition"])[1]
    saved.write_bytes(answer.content)
    assert [u.text for u in dialact.read(saved)] == ["How can I help you?", "I left my bike."]
    assert server.scratch.name.encode() not in answer.content


def test_a_workbook_comes_back_with_its_other_sheets(server):
    book = openpyxl.Workbook()
    for row in [("speaker", "text"), ("Ann", "Are you ready?"), ("Bo", "Yeah.")]:
        book.active.append(row)
    book.create_sheet("Mine")
    book.save(saved := io.BytesIO())
    answer = server.upload("/tag/file", "talk.xlsx", saved.getvalue(), to="xlsx", keep_segments=True)
    assert "Mine" in openpyxl.load_workbook(io.BytesIO(answer.content)).sheetnames


def test_a_recording_is_transcribed_and_tagged(server, examples):
    from dialact.speech import audio

    samples = next(audio.chunks(examples / "call.opus", 16_000, seconds=4))[0]
    with wave.open(opening := io.BytesIO(), "wb") as file:
        file.setparams((1, 2, 16_000, 0, "NONE", ""))
        file.writeframes((samples.clip(-1, 1) * 32767).astype("<i2").tobytes())
    answer = server.upload("/tag/file", "opening.wav", opening.getvalue(), speakers=1)
    found = answer.json()["utterances"]
    assert "morning" in found[0]["text"]
    assert {u["conversation"] for u in found} == {"opening.wav"}
    assert all(u["act"] and u["end"] > u["start"] for u in found)


def test_notes_go_to_the_caller_and_nothing_of_theirs_stays(server):
    table = "speaker,start,end,text\nZoë,9,4.321,Is the zebra ready?\nBo,10,11,Yeah.\n".encode()
    [note] = server.upload("/tag/file", "zoë.csv", table).json()["notes"]
    assert note.startswith("zoë.csv: skipped end times")
    assert json.loads(server.upload("/report", "zoë.csv", table).headers["dialact-notes"]) == [note]
    assert not re.search("zebra|zoë|4.321", server.log.read_text())
    assert not server.uploads()


def test_the_report_shows_given_acts_as_they_are(server):
    page = server.upload("/report", "done.csv", b"speaker,text,act\nAnn,Are you ready?,fa\n")
    assert page.headers["content-type"].startswith("text/html")
    assert '"text":"Are you ready?","act":"fa"' in page.text


def test_route(server):
    expected = dialact.route("when is my next meeting").to_dict()
    assert server.http.post("/route", json={"text": "when is my next meeting"}).json() == expected
    assert (
        server.http.post("/route", content='{"text": "so what", "min_confidence": 1}').json()["act"] is None
    )


def test_a_query_that_names_a_file_is_only_text(server, examples):
    path = str(examples / "call.txt")
    assert server.http.post("/route", json={"text": path}).json()["text"] == path


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("/tag", {"utterances": ROWS, "model": "date"}, "model: Extra inputs"),
        ("/tag", {"utterances": "examples/call.txt"}, "utterances: Input should be"),
        ("/tag", {"utterances": [{"speaker": "Ann"}]}, "utterances.0.text: Field required"),
        ("/tag", {"utterances": ROWS, "agent": "Cy"}, "no speaker is called 'Cy'"),
        ("/route", {"text": "hi", "model": "date"}, "model: Extra inputs"),
    ],
)
def test_bad_json_gets_its_cause(server, path, body, cause):
    answer = server.http.post(path, json=body)
    assert answer.status_code == 422
    assert cause in answer.json()["detail"]


@pytest.mark.parametrize("option", ["model", "asr", "rttm", "audio"])
def test_a_request_cannot_name_models_or_paths(server, option):
    assert server.upload("/tag/file", "talk.csv", TIMED, **{option: "examples"}).status_code == 422


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty.txt", b"", "empty.txt: the file is empty"),
        ("scan.pdf", b"%PDF-1.7", "scan.pdf: a PDF file"),
        ("cut.txt.gz", gzip.compress(TIMED)[:30], "cut.txt.gz: damaged gzip"),
        ("cut.xlsx", b"PK\x03\x04", "cut.xlsx: a damaged"),
        ("noise.wav", b"RIFF", "noise.wav: not a recording"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_as_the_caller_named_it(server, name, content, cause):
    answer = server.upload("/tag/file", name, content)
    assert answer.status_code == 422
    assert answer.json()["detail"].startswith(cause)


def test_the_docs_need_no_other_host(server):
    links = re.findall(r'(?:src|href)="(.+?)"', server.http.get("/docs").text)
    assert links
    assert all(link.startswith("/") and server.http.get(link).status_code == 200 for link in links)


def test_the_report_knows_the_acts_of_the_servers_own_model(tmp_path):
    (tmp_path / "own.toml").write_text('[acts.ask]\nroles = ["asks"]\n[acts.tell]\n')
    (coded := tmp_path / "coded.csv").write_text("speaker,text,act\nA,Where to?,ask\nB,Home.,tell\n")
    dialact.train(coded, tmp_path / "model", method="keywords", scheme=tmp_path / "own.toml")
    files = tasks.Files(Input(coded, coded.name))
    assert (
        b'"status":"answered"'
        in tasks.report_file(Settings(model=tmp_path / "model"), files, FileChoices()).body
    )
