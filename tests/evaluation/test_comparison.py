import json
import math
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import dialact
from dialact import Conversation, Hypothesis, Utterance
from dialact.cli import main
from dialact.evaluation.comparison import between_coders
from dialact.evaluation.significance import binomial_test, efficiency, sign_test

SAID = {"qy": "is it far", "qw": "where is it", "sd": "we moved here", "b": "uh-huh"}


def coded(script):
    return [
        Conversation(
            [Utterance(text, "A", act=act) for text, act in (own.split("/") for own in script.split())]
        )
    ]


def calls(labels=SAID):
    """Six calls, each with a speaker of its own."""
    rows = list(zip(SAID.values(), labels, strict=True))
    return [
        Conversation([Utterance(text, f"S{n}", act=act) for text, act in rows * 3], f"c{n}") for n in range(6)
    ]


def run(*arguments):
    return CliRunner().invoke(main, ["evaluate", *arguments], catch_exceptions=False)


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    dialact.write(calls(), "calls.jsonl")


@given(st.integers(0, 40), st.integers(0, 40), st.floats(0.01, 0.99))
def test_the_binomial_tail_is_exact(hits, trials, chance):
    tail = sum(
        math.comb(trials, k) * chance**k * (1 - chance) ** (trials - k) for k in range(hits, trials + 1)
    )
    assert binomial_test(hits, trials, chance) == pytest.approx(tail)


def test_the_sign_test_is_two_sided_and_ignores_ties():
    test = sign_test([1] * 9 + [0] + [1] * 50, [0] * 9 + [1] + [1] * 50)
    assert (test.wins, test.losses, test.p) == (9, 1, pytest.approx(22 / 1024))
    assert sign_test([1], [1]).p == 1


def test_efficiency_runs_from_the_prior_to_certainty():
    truth = [0, 0, 0, 1]
    assert efficiency(np.full((4, 2), 0.5), truth, equal_priors=True) == pytest.approx(0)
    assert efficiency(np.array([[0.75, 0.25]] * 4), truth, equal_priors=False) == pytest.approx(0)
    assert efficiency(np.eye(2)[truth], truth, equal_priors=True) == 1


def test_kappa_between_coders_by_hand():
    scores = between_coders(coded("a/x b/x c/y d/y"), coded("A/X b/y c./y d/y")).agreement
    assert (scores.accuracy, scores.kappa) == (0.75, 0.5)


def test_a_row_that_one_coder_lacks_shifts_no_other():
    result = between_coders(coded("a/x yeah/b c/x yeah/ny d/x yeah/aa"), coded("a/x c/x yeah/ny d/x yeah/aa"))
    assert (result.agreement.accuracy, result.agreement.utterances, result.unmatched) == (1, 5, (1, 0))


def test_coders_files_may_differ_in_format():
    dialact.write(calls(["qy", "qy", "sd", "b"]), "second.csv")
    assert json.loads(run("calls.jsonl", "--coder", "second.csv", "--json").stdout)["kappa"] == pytest.approx(
        2 / 3
    )
    assert "specific agreement" in run("calls.jsonl", "--coder", "second.csv").stdout
    Path("other.csv").write_text("text,act\nnothing alike,sd\n")
    assert "no labelled utterance in common" in run("calls.jsonl", "--coder", "other.csv").stderr


def test_two_models_get_a_sign_test():
    dialact.train(calls(), "good", method="ngram")
    dialact.train(calls(["qw", "qy", "sd", "b"]), "bad", method="ngram")
    arguments = "calls.jsonl", "-m", "good", "--against", "bad", "--keep-segments"
    tests = json.loads(run(*arguments, "--json").stdout)["sign_test"]
    assert tests["by_utterance"]["wins"] == 36
    assert tests["by_conversation"] == {"wins": 6, "losses": 0, "p": pytest.approx(2 / 64)}
    assert "p = 0.031" in run(*arguments).stdout


@pytest.mark.parametrize("by", ["conversation", "speaker"])
def test_cross_validation_judges_each_utterance_once_with_a_model_that_never_saw_it(by):
    data = calls()
    data[0].utterances += [Utterance("thanks", "S0", act="ft")] * 4
    dialact.write(data, "calls.jsonl")
    figures = json.loads(run("calls.jsonl", "--folds", "3", "--by", by, "--method", "ngram", "--json").stdout)
    assert (figures["utterances"], figures["conversations"]) == (76, 6)
    assert (figures["acts"]["ft"]["recall"], figures["acts"]["sd"]["recall"]) == (0, 1)


def test_any_model_can_be_judged_on_classes_at_equal_priors():
    tagger = dialact.train(calls(), method="ngram", scheme="swbd-damsl")
    result = dialact.evaluate(
        calls(["qw", "qy", "sd", "b"]), tagger, classes="question,statement", equal_priors=True
    )
    assert (result.agreement.utterances, result.agreement.balanced_accuracy) == (54, 1)
    assert (result.equal_priors.chance, result.equal_priors.p) == (0.5, pytest.approx(0.5**36))


@pytest.mark.parametrize(("words", "act"), [("text", "qy"), ("best", "b"), ("nbest", "sd")])
def test_words_choose_what_the_model_hears(words, act):
    heard = [Hypothesis("uh-huh", 0.0), *[Hypothesis("we moved here", -0.01)] * 30]
    row = Utterance("is it far", nbest=heard, act="qy")
    assert (
        dialact.evaluate([row], dialact.train(calls(), method="ngram"), words=words).judgements[0].predicted
        == act
    )


@pytest.mark.parametrize(
    "options",
    [
        ["--method", "ngram"],
        ["--folds", "3", "-m", "x"],
        ["--coder", "x", "--folds", "3"],
        ["--folds", "3", "--ablate", "--words", "best"],
    ],
)
def test_options_that_would_be_ignored_are_refused(options):
    assert run("calls.jsonl", *options).exit_code == 2
