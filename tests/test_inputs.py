import gzip

import pytest

from dialact.errors import InputError
from dialact.files import find_inputs
from dialact.inputs import Reader, as_conversation, read_all


@pytest.fixture
def tree(tmp_path):
    for name in [
        "a/call.txt",
        "a/deep/call.txt",
        "a/.hidden.txt",
        "a/photo.png",
        "b/call.txt",
        "sound/other.wav",
    ]:
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text("Ann: Ready?\nBo: Yes.\n")
    return tmp_path


def test_a_folder_gives_its_transcripts_by_relative_path(tree):
    assert [source.name for source in find_inputs([tree / "a"])] == ["call.txt", "deep/call.txt"]


def test_inputs_of_the_same_name_are_told_apart_and_repeats_dropped(tree):
    found = find_inputs([tree / "a/call.txt", tree / "b", tree / "b/call.txt"])
    assert [source.name for source in found] == ["a/call.txt", "b/call.txt"]


def test_the_output_folder_is_not_read_as_input(tree):
    assert [source.name for source in find_inputs([tree / "a"], skip=tree / "a/deep")] == ["call.txt"]


def test_audio_is_paired_by_stem_and_a_missing_partner_is_an_error(tree):
    with pytest.raises(InputError, match="holds no recording of that name"):
        read_all(tree / "b", Reader(audio=tree / "sound"))


def test_rows_may_be_pairs_strings_or_records():
    assert [(u.speaker, u.text) for u in as_conversation([(0, "Hi"), "Bye"])] == [("0", "Hi"), (None, "Bye")]
    assert as_conversation([{"speaker": "Ann", "text": "Hi"}]).speakers == ["Ann"]
    with pytest.raises(InputError, match="item 1: expected"):
        as_conversation([("Ann", "Hi"), ("Bo", None)])


def test_markdown_is_read_and_what_is_passed_over_is_named(tree, caplog):
    for name in ("notes.md", "README.md", "call.pdf", "call.rttm"):
        (tree / "b" / name).write_text("**Ann:** Ready?\n\n**Bo:** Yes.\n")
    assert [(c.name, c.speakers) for c in read_all(tree / "b")] == [
        ("call.txt", ["Ann", "Bo"]),
        ("notes.md", ["Ann", "Bo"]),
    ]
    assert [message.rpartition(": ")[2] for message in caplog.messages] == ["call.pdf"]


def test_a_folder_may_be_named_like_a_file(tree):
    (tree / "b").rename(tree / "a/calls.json")
    assert "calls.json/call.txt" in [source.name for source in find_inputs([tree / "a"])]


def test_a_gzipped_transcript_finds_its_recording(tree):
    (path := tree / "other.txt.gz").write_bytes(gzip.compress(b"[00:01] Ann: Ready?"))
    assert read_all(path, Reader(audio=tree / "sound"))[0].audio == tree / "sound/other.wav"


def test_one_record_is_not_a_list_of_its_keys():
    assert [(u.speaker, u.text) for u in as_conversation({"speaker": "Ann", "text": "Hi"})] == [("Ann", "Hi")]
