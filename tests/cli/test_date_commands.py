import csv
import io
import json

import pytest
from click.testing import CliRunner

from dialact.cli import main

ODD = "Blip blop, Boston."


def run(*arguments, status=0):
    result = CliRunner().invoke(main, list(map(str, arguments)))
    assert result.exit_code == status, result.output
    return result


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.fixture
def logs(tmp_path):
    """Two versions of a bot, with a file per call. The first mishears more."""
    for version, least in ("v1", 2), ("v2", 0):
        (tmp_path / version).mkdir()
        for number in range(12):
            lines = ["Ava: Hello! What day?", "Ben: Monday.", f"Ava: {ODD}", "Ben: Yes."]
            lines += ["Ava: Sorry, I didn't catch that.", "Ben: Yes!"] * (least + number % 2)
            (tmp_path / version / f"{version}-{number}.txt").write_text("\n".join(lines))
    return [tmp_path / "v1", tmp_path / "v2", "--agent", "Ava"]


def test_tag_needs_to_know_the_agent(logs):
    assert "--agent" in run("tag", logs[0] / "v1-0.txt", "-m", "date", status=1).stderr
    lines = run("tag", logs[0] / "v1-0.txt", "-m", "date", *logs[2:], "--to", "jsonl").stdout.splitlines()
    assert {(row["speaker"], row["act"] is None) for row in map(json.loads, lines)} == {
        ("Ava", False),
        ("Ben", True),
    }


def test_measure_compares_two_versions(logs):
    [line] = [line for line in run("measure", *logs).stdout.splitlines() if line.startswith("apology")]
    assert "-2.00 (-2.44 to -1.56) *" in line
    changes = rows_of(run("measure", *logs, "--table", "changes").stdout)
    [row] = [row for row in changes if (row["category"], row["unit"]) == ("apology", "words")]
    assert (row["baseline"], row["system"], float(row["per_dialogue_change"])) == ("v1", "v2", -10)


def test_paradise_reads_ratings_that_sit_among_the_logs(logs):
    lines = [f"{v}-{n};{best - n % 2},5" for v, best in (("v1", 2), ("v2", 4)) for n in range(12)]
    (ratings := logs[0] / "ratings.csv").write_text("\n".join(["Call;Satisfaction", *lines]))
    systems = rows_of(run("paradise", *logs, "--ratings", ratings, "--table", "systems").stdout)
    assert [float(row["rating"]) for row in systems] == [2, 4]
    assert "with DATE" in run("paradise", *logs, "--ratings", ratings).stdout
    assert "is an input" in run("paradise", *logs, "--ratings", ratings, "-o", ratings, status=1).stderr


def test_coverage_never_overwrites_labels(logs, tmp_path):
    todo = tmp_path / "todo.csv"
    run("coverage", *logs, "-o", todo)
    run("coverage", *logs, "-o", todo)
    todo.write_text(labelled := todo.read_text().replace(",,", ",about-task:request-info:date,", 1))
    refused = CliRunner().invoke(main, ["coverage", *map(str, logs), "-o", str(todo)])
    assert (refused.exit_code, todo.read_text()) == (2, labelled)
    assert "has labels that would be lost" in refused.stderr


def test_labelling_the_coverage_report_teaches_the_model(logs, tmp_path):
    todo, act = tmp_path / "todo.csv", "about-communication:implicit-confirm:dest-city"
    run("coverage", *logs, "-o", todo)
    assert [(row["count"], row["template"]) for row in rows_of(todo.read_text())] == [
        ("24", "what day"),
        ("24", "blip blop <city>"),
    ]
    todo.write_text(
        "\n".join(line.replace(",,", f",{act},") if ODD in line else line for line in todo.open())
    )
    run("adapt", todo, "-o", tmp_path / "model")
    assert "The other 24 have 1 templates" in run("coverage", *logs, "-m", tmp_path / "model").stdout
    assert act in run("tag", logs[0], "-m", tmp_path / "model", *logs[2:], "--to", "csv").stdout


def test_a_log_inside_a_folder_is_never_overwritten(logs):
    (log := logs[0] / "call.csv").write_text(content := "speaker,text\nAva,What day?\n")
    assert "is an input" in run("measure", *logs, "-o", log, status=1).stderr
    assert log.read_text() == content


def test_a_dash_is_standard_output(logs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert rows_of(run("measure", *logs, "-o", "-", "--to", "csv").stdout)
    assert not (tmp_path / "-").exists()
