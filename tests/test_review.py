"""The coding loop."""

import pytest
from click.testing import CliRunner

import dialact
from dialact import Conversation, Utterance, formats, review
from dialact.cli import main
from dialact.review import most_useful, sheet


def guess(text, margin, acts="ab", **fields):
    return Utterance(
        text, act=acts[0], confidence=0.5 + margin / 2, alternatives={acts[1]: 0.5 - margin / 2}, **fields
    )


def picked(rows, count, coded=()):
    return [rows[place.row].text for place in most_useful([Conversation(rows)], count, coded)]


def test_the_closest_calls_come_first_and_vary():
    rows = [
        guess("sure", 0.9),
        guess("one", 0.01),
        guess("One!", 0.02),
        guess("two", 0.03),
        guess("other", 0.08, "cd"),
    ]
    assert picked(rows, 3) == ["one", "other", "two"]


def test_labelled_rows_are_not_asked_again():
    rows = [guess("known", 0, reference="a"), guess("coded", 0), guess("skipped", 0.1), guess("new", 0.5)]
    earlier = Conversation([Utterance("coded", act="b"), Utterance("skipped")])
    assert picked(rows, 9, [earlier]) == ["skipped", "new"]


def test_talk_comes_in_excerpts_whose_context_teaches_nothing():
    talk = Conversation([guess(f"row {n}", 0.9, speaker="AB"[n % 2]) for n in range(12)], "call")
    excerpts = sheet([talk], [review.Place(0, row) for row in (0, 7, 9)], prefill=True)
    assert [(own.name, len(own)) for own in excerpts] == [("call #1", 2), ("call #6", 6)]
    assert [row.text for own in excerpts for row in own if row.label] == ["row 0", "row 7", "row 9"]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_round_of_coding(tmp_path, monkeypatch, suffix):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "seed.csv").write_text(
        "text,act\nred hot,warm\nred sun,warm\nblue ice,cold\nblue snow,cold\n"
    )
    (tmp_path / "new.csv").write_text("text\nred hot sun\n=frost\nblue ice snow\n")
    dialact.train("seed.csv", "model", method="keywords")
    command = ["review", "new.csv", "-m", "model", "-n", "1", "-o", f"round{suffix}"]
    assert CliRunner().invoke(main, command).exit_code == 0
    [row] = formats.read_table(f"round{suffix}")
    assert (row["text"], row["act"]) == ("=frost", None)
    assert "may hold your codes" in CliRunner().invoke(main, command).stderr

    coded = dialact.read(f"round{suffix}")
    coded[0].act, coded.source = "cold", None
    dialact.write(coded, f"coded{suffix}")
    assert (
        dialact.route("=frost", dialact.train(["seed.csv", f"coded{suffix}"], method="keywords")).act
        == "cold"
    )
    CliRunner().invoke(main, [*command[:-1], "next.csv", "--coded", f"coded{suffix}"])
    assert formats.read_table("next.csv")[0]["text"] != "=frost"


@pytest.mark.parametrize("suffix", [".jsonl", ".csv"])
def test_a_tagged_file_is_reviewed_but_for_its_coded_rows(tmp_path, monkeypatch, suffix):
    monkeypatch.chdir(tmp_path)
    rows = [Utterance("Is it far? I wonder.", "Ann"), Utterance("No.", "Bo", act="nn")]
    dialact.write(dialact.tag(rows, keep_segments=True), f"tagged{suffix}")
    assert CliRunner().invoke(main, ["review", f"tagged{suffix}", "-o", "sheet.csv"]).exit_code == 0
    asked = [row["text"] for row in formats.read_table("sheet.csv") if row["suggested"]]
    assert asked == ["Is it far? I wonder."]
