import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

import dialact
from dialact.inputs import Reader
from dialact.tagger.locate import locate


def run(source="in", output="out", **options):
    tally = dialact.tag_files(source, output, **options)
    return tally.done, tally.skipped, len(tally.errors)


def test_only_what_changed_is_done_again(transcripts):
    transcripts(4)
    assert (run(), run()) == ((4, 0, 0), (0, 4, 0))
    status = Path("in/0.txt").stat()
    Path("in/0.txt").write_text(Path("in/0.txt").read_text().replace("big", "old"))
    os.utime("in/0.txt", ns=(status.st_atime_ns, status.st_mtime_ns))
    Path("in/1.txt").touch()
    Path("out/2.jsonl").unlink()
    Path("out/3.jsonl").write_text("corrected by someone")
    assert run() == (2, 2, 0)
    assert "old" in Path("out/0.jsonl").read_text()
    assert Path("out/3.jsonl").read_text() == "corrected by someone"
    assert run(force=True) == (4, 0, 0)


def test_other_options_another_format_or_a_changed_model_do_it_again(transcripts):
    transcripts(1)
    shutil.copytree(locate("conversation"), "model")
    assert run() == (1, 0, 0)
    assert run(model="model", jobs=1) == run(model="model") == (0, 1, 0)
    config = json.loads(Path("model/config.json").read_text())
    config["decoder"]["temperature"] *= 2
    Path("model/config.json").write_text(json.dumps(config))
    assert run(model="model") == run(keep_segments=True) == run(format="csv") == (1, 0, 0)


def test_a_changed_partner_does_only_its_own_input_again():
    for folder in ("in", "who"):
        Path(folder).mkdir()
    for name in "ab":
        Path(f"in/{name}.jsonl").write_text('{"text": "Is it far?", "start": 0, "end": 1}\n')
        Path(f"who/{name}.rttm").write_text(f"SPEAKER {name} 1 0 1 <NA> <NA> Ann <NA> <NA>\n")
    assert run(reader=Reader.of(rttm="who")) == (2, 0, 0)
    Path("who/b.rttm").write_text("SPEAKER b 1 0 1 <NA> <NA> Bo <NA> <NA>\n")
    assert run(reader=Reader.of(rttm="who")) == (1, 1, 0)
    assert json.loads(Path("out/b.jsonl").read_text())["speaker"] == "Bo"


def test_a_failed_input_is_tried_again_and_a_bug_stops_no_other(transcripts, monkeypatch):
    transcripts(3)
    read = Reader.read
    with monkeypatch.context() as patch:
        patch.setattr(
            Reader, "read", lambda self, source: 1 / 0 if source.name == "1.txt" else read(self, source)
        )
        [error] = dialact.tag_files("in", "out").errors
    assert "1.txt: failed unexpectedly (ZeroDivisionError" in str(error)
    assert run() == (1, 2, 0)


def test_inputs_of_one_name_never_collide_even_in_different_runs():
    for folder in "ab":
        Path(folder).mkdir()
        Path(folder, "x.txt").write_text(f"Ann: Is it {folder}?\nBo: Yes.\n")
    assert run(["a", "b"], "both") == (2, 0, 0)
    assert len(list(Path("both").rglob("x.jsonl"))) == 2
    assert (run("a"), run("b")) == ((1, 0, 0), (0, 0, 1))
    assert "Is it a?" in Path("out/x.jsonl").read_text()
    assert run("b", force=True) == (1, 0, 0)


def test_results_among_their_inputs_are_not_taken_for_inputs(transcripts):
    transcripts(2)
    assert (run("in", "in"), run("in", "in")) == ((2, 0, 0), (0, 2, 0))


def test_an_output_that_is_no_folder_is_one_clear_error(transcripts):
    transcripts(1)
    Path("out").write_text("precious")
    with pytest.raises(dialact.DialactError, match="out: can't write"):
        run()


def test_killed_midway_and_run_again_it_gives_the_same_folder(transcripts, tree):
    transcripts(80)
    process = subprocess.Popen([sys.executable, "-m", "dialact", "tag", "in", "-o", "out/"])
    while len(list(Path("out").glob("*.jsonl"))) < 10 and process.poll() is None:
        time.sleep(0.002)
    process.kill()
    process.wait()
    # The worst that a kill can leave: a draft, and half a line of the journal.
    Path("out/.dialact-x/new").mkdir(parents=True)
    with Path("out/.dialact/journal").open("a") as journal:
        journal.write('["79.jsonl", "../in/1')
    done, skipped, _ = run()
    assert done > 0 and skipped >= 9
    run(output="whole")
    assert tree("out") == tree("whole")


def test_an_unknown_format_or_a_loaded_model_is_one_clear_error(transcripts):
    transcripts(1)
    for options, cause in [
        ({"format": "pdf"}, "the formats are"),
        ({"model": dialact.load()}, "name or folder"),
    ]:
        with pytest.raises(dialact.DialactError, match=cause):
            run(**options)
    assert not Path("out").exists()
    assert run(format="CSV") == (1, 0, 0)
