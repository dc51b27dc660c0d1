import csv
import json
import random
from pathlib import Path

import pytest
from click.testing import CliRunner

import dialact
from dialact import Conversation, Hypothesis, Utterance
from dialact.cli import main
from dialact.formats import to_record
from dialact.sources.ngram.ranking import transcripts, word_errors

TURNS = [("which number", "ask-number", "for two", "number"), ("who is it for", "ask-who", "for you", "who")]


def calls(seed):
    """The recognizer can't tell "for two" from "for you". The question before can."""
    choose, found = random.Random(seed), []
    for number in range(20):
        rows = []
        for question, asks, answer, answers in choose.choices(TURNS, k=8):
            texts = choose.sample(["for two", "for you"], 2)
            heard = [*map(Hypothesis, texts, (-1.0, -1.2)), Hypothesis("four ewe", -2.0)]
            rows += [
                Utterance(question, "bot", act=asks),
                Utterance(answer, "user", nbest=heard, act=answers),
            ]
        found.append(Conversation(rows, f"call{number}"))
    return found


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    dialact.train(calls(0), folder := tmp_path_factory.mktemp("rescoring") / "model", method="ngram")
    return str(folder)


@pytest.fixture
def run(model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    dialact.write(calls(1), "lists.jsonl")
    return lambda *arguments: CliRunner().invoke(
        main, ["rescore", "-m", model, *arguments], catch_exceptions=False
    )


def test_word_errors_ignore_case_and_punctuation():
    heard = [Hypothesis(text, -1) for text in ("the cat sat", "cat sat down", "", "a bat sat")]
    assert word_errors([Utterance("The cat, sat.", nbest=heard)]).tolist() == [0, 2, 3, 2]


def test_the_mixture_uses_context_that_one_model_lacks(run):
    figures = json.loads(run("lists.jsonl", "--json").stdout)
    error, perplexity = figures["overall"]["word_error"], figures["overall"]["perplexity"]
    assert min(error["recognizer"], error["baseline"]) > 0.15
    assert error["mixture"] == error["oracle"] == error["best in list"] == 0
    assert perplexity["oracle"] <= perplexity["mixture"] < perplexity["baseline"]
    assert sum(act["words"] for act in figures["acts"].values()) == figures["overall"]["words"] == 320


def test_transcripts_and_labels_never_steer_the_ranking(run):
    rows = [json.loads(line) for line in Path("lists.jsonl").read_text().splitlines()]
    kept = (
        {k: v for k, v in row.items() if k != "act" and (k != "text" or "nbest" not in row)} for row in rows
    )
    Path("blind.jsonl").write_text("\n".join(map(json.dumps, kept)))
    informed, blind = run("lists.jsonl"), run("blind.jsonl")
    first, second = ([json.loads(line) for line in own.stdout.splitlines()] for own in (informed, blind))
    assert [row.get("nbest") for row in first] == [row.get("nbest") for row in second]
    assert [row["text"] for row in second] == [row["text"] for row in rows]
    assert first[1]["reference_text"] == rows[1]["text"]
    assert "word error" in informed.stderr
    assert "word error" not in blind.stderr
    assert "needs each row's transcript" in run("blind.jsonl", "--json").stderr


def rewrite(change):
    """lists.jsonl with `change(row, number)` applied to each row that has a list."""
    rows = [json.loads(line) for line in Path("lists.jsonl").read_text().splitlines()]
    for number, row in enumerate(row for row in rows if "nbest" in row):
        change(row, number)
    Path("lists.jsonl").write_text("\n".join(map(json.dumps, rows)))


def test_a_row_without_a_transcript_is_ranked_but_not_scored(run):
    rewrite(lambda row, n: n % 4 and row.update(text=row["nbest"][0]["text"], reference_text=None))
    overall = json.loads(run("lists.jsonl", "--json", "-o", "out.jsonl").stdout)["overall"]
    assert (overall["utterances"], overall["word_error"]["mixture"]) == (40, 0)
    assert json.loads(run("out.jsonl", "--json").stdout)["overall"]["utterances"] == 40


@pytest.mark.parametrize("name", ["lists.jsonl", "lists.csv"])
def test_a_textless_row_among_transcribed_ones_is_not_scored(run, name):
    rewrite(lambda row, n: n % 4 and row.pop("text"))
    rows = [json.loads(line) for line in Path("lists.jsonl").read_text().splitlines()]
    with Path("lists.csv").open("w", newline="") as file:
        sheet = csv.DictWriter(file, ["conversation", "speaker", "text", "nbest"], extrasaction="ignore")
        sheet.writeheader()
        sheet.writerows(row | {"nbest": json.dumps(row["nbest"])} if "nbest" in row else row for row in rows)
    overall = json.loads(run(name, "--json", "-o", "out.jsonl").stdout)["overall"]
    assert (overall["utterances"], overall["word_error"]["mixture"]) == (40, 0)
    assert json.loads(run("out.jsonl", "--json").stdout)["overall"]["utterances"] == 40


def test_tagging_adds_no_field_to_a_textless_row(model):
    heard = {"speaker": "user", "nbest": [{"text": "for two"}]}
    bare, full = (to_record(dialact.tag([row], model)[0], "") for row in (heard, heard | {"text": "for two"}))
    assert bare == full


def test_a_first_hypothesis_is_no_transcript_even_if_another_scores_higher(run):
    rewrite(lambda row, _: row.update(text=row["nbest"][-1]["text"], nbest=row["nbest"][::-1]))
    assert "needs each row's transcript" in run("lists.jsonl", "--json").stderr


def test_empty_texts_are_no_transcripts():
    assert transcripts([Utterance("", nbest=[Hypothesis("yes")])]) == [None]


def test_with_no_weight_the_recognizer_decides(run):
    result = run("lists.jsonl", "--json", "--lm-weight", "0", "--word-bonus", "0")
    error = json.loads(result.stdout)["overall"]["word_error"]
    assert error["mixture"] == error["recognizer"]


def test_a_gain_that_may_be_luck_leaves_the_order_alone(run):
    balances = json.loads(run("lists.jsonl", "--json", "--tune", "lists.jsonl").stdout)["balances"]
    assert balances["baseline"] == {"language": 0, "word_bonus": 0}
    assert balances["mixture"]["language"] > 0


def test_output_can_be_measured_again(run):
    assert run("lists.jsonl", "-o", "out.jsonl", "--tune", "lists.jsonl").exit_code == 0
    error = json.loads(run("out.jsonl", "--json").stdout)["overall"]["word_error"]
    assert error["recognizer"] == 0


def test_bad_input_names_the_cause(run):
    Path("plain.jsonl").write_text('{"text": "hello"}')
    assert "plain.jsonl: no row has an 'nbest' list" in run("plain.jsonl").stderr
    assert "has no word models" in run("lists.jsonl", "-m", "conversation").stderr
    assert "never overwritten" in run("lists.jsonl", "-o", "lists.jsonl").stderr
