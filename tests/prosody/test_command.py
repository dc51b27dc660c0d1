import csv
import io

import pytest
from click.testing import CliRunner

from dialact.cli import main
from dialact.prosody.features import FEATURES


@pytest.fixture
def call(sounds, tmp_path):
    (tmp_path / "call.csv").write_text("speaker,start,end,text\nAnn,0,1,=you're leaving\nBo,1.5,2.5,yes\n")
    parts = [sounds.voice(1, 200, 200, 200, 280), sounds.silence(0.5), sounds.voice(1, 120, 100)]
    return sounds.write(tmp_path / "call.wav", parts)


def run(*arguments):
    return CliRunner().invoke(main, ["prosody", *map(str, arguments)])


def rows(*arguments):
    result = run(*arguments)
    assert result.exit_code == 0, result.output
    return list(csv.DictReader(io.StringIO(result.stdout)))


def test_a_row_for_each_utterance_of_the_transcript(call):
    ann, bo = rows(call, "--transcript", call.with_suffix(".csv"))
    assert list(ann)[-len(FEATURES) :] == FEATURES
    assert (ann["text"], ann["finalb_label"], ann["gap_before"]) == ("'=you're leaving", "1", "")
    assert float(bo["utt_grad"]) == pytest.approx(-20, abs=2)


def test_without_a_transcript_the_rows_are_stretches_of_speech(call):
    assert [float(row["start"]) for row in rows(call)] == pytest.approx([0, 1.5], abs=0.02)


def test_a_transcript_alone_gives_timing(call):
    ann, _ = rows(call.with_suffix(".csv"))
    assert (ann["other_gap_after"], ann["utt_grad"]) == ("0.5", "")


def test_frames(call):
    table = rows(call, "--frames")
    assert list(table[0])[:2] == ["time", "f0"] and len(table) == 250
    assert (table[30]["time"], float(table[30]["f0"])) == ("0.30", pytest.approx(200, rel=0.01))
    assert (table[125]["f0"], table[125]["speech"]) == ("", "0")


def test_events(call):
    first, *_ = rows(call, "--transcript", call.with_suffix(".csv"), "--events")
    assert (first["speaker"], first["text"]) == ("Ann", "boundary")
    assert float(first["tilt"]) > 0.8


def test_silence_has_frames_and_no_utterances(sounds, tmp_path):
    path = sounds.write(tmp_path / "hush.wav", [sounds.silence(1)])
    assert (len(rows(path, "--frames")), rows(path)) == (100, [])


def test_a_transcript_that_runs_past_its_audio_writes_nothing(call):
    call.with_suffix(".csv").write_text("speaker,start,end,text\nAnn,0.5,6.5,hi\n")
    result = run(call, "--transcript", call.with_suffix(".csv"), "-o", call.with_name("out.csv"))
    assert result.exit_code == 1 and "runs past its audio" in result.stderr
    assert not call.with_name("out.csv").exists()


def test_a_transcript_without_times_or_sound_is_refused(tmp_path):
    (path := tmp_path / "plain.csv").write_text("speaker,text\nA,hi\nB,ho\n")
    result = run(path)
    assert result.exit_code == 1 and "start and end" in result.stderr


def test_the_transcript_is_never_overwritten(call):
    transcript = call.with_suffix(".csv")
    before = transcript.read_text()
    assert run(call, "--transcript", transcript, "--frames", "-o", transcript).exit_code == 1
    assert transcript.read_text() == before


def test_tagging_by_sound_alone(sounds, tmp_path):
    teller = [sounds.voice(8, 130, 100, syllables=4)]
    listener = [sounds.silence(4), sounds.voice(0.3, 210, 190), sounds.silence(3.7)]
    table = rows(sounds.write(tmp_path / "two.wav", teller, listener), "-m", "prosody")
    assert [(row["speaker"], row["group"]) for row in table] == [("A", "statement"), ("B", "backchannel")]
