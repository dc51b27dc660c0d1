import random
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import dialact
from dialact import Conversation, Utterance
from dialact.cli import main
from dialact.labels import labels_of
from dialact.schemes import load_scheme
from dialact.training import methods
from dialact.training.calibration import fit_temperature, fit_weights
from dialact.training.folds import by_conversation, by_speaker
from dialact.training.tasks import subtask

THINGS = ["car", "house", "dog", "job", "boat", "garden"]


def calls(count=10, seed=0):
    """Only the act before it tells what a "yeah" does."""
    choose, found = random.Random(seed).choice, []
    for number in range(count):
        rows = []
        for _ in range(8):
            thing, (first, second) = choose(THINGS), choose([("Ann", "Bo"), ("Bo", "Cy"), ("Cy", "Ann")])
            said, act, reply = choose(
                [(f"Do you have a {thing}?", "qy", "ny"), (f"I sold my {thing}.", "sd", "b")]
            )
            rows += [Utterance(said, first, act=act), Utterance("Yeah.", second, act=reply)]
        found.append(Conversation(rows, f"call{number}"))
    return found


def acts(tagger, *pairs):
    return [u.act for u in tagger.tag(pairs, keep_segments=True)]


def run(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@dataclass
class Contrary:
    """A source that points away from the truth."""

    scheme: object
    kind, gives = "contrary", "posterior"

    def score(self, conversation):
        return np.log([[0.1 if tag == u.act else 0.3 for tag in self.scheme.tags] for u in conversation])


def test_the_grammar_tells_an_answer_from_a_backchannel_for_any_speakers():
    tagger = dialact.train(calls(), method="ngram")
    said = ("P", "Do you have a cat?"), ("Q", "Yeah."), ("R", "I sold my cat."), ("S", "Yeah.")
    assert acts(tagger, *said) == ["qy", "ny", "sd", "b"]
    assert tagger.segmenter.kind == "bundled"


def test_a_harmful_source_gets_no_weight_and_leaves_the_grammar_in_force(monkeypatch):
    monkeypatch.setitem(methods.METHODS, "contrary", "dialact.training.methods:contrary")
    monkeypatch.setattr(methods, "contrary", lambda _, scheme, options: Contrary(scheme), raising=False)
    tagger = dialact.train(calls(), method="ngram+contrary")
    assert tagger.decoder.weights[0] > 0 == tagger.decoder.weights[1]
    assert dialact.evaluate(calls(seed=1), tagger, segmentation=False).agreement.accuracy == 1


def test_fitting_recovers_the_weights_that_made_the_data():
    random = np.random.default_rng(0)
    evidence = random.normal(size=(3, 6000, 4))
    scores = 2 * evidence[0] + 0.5 * evidence[1] - evidence[2]
    truth = (scores + random.gumbel(size=scores.shape)).argmax(axis=1)
    evidence[2] *= -1
    assert fit_weights(evidence, np.zeros(4), truth, np.ones(6000)) == pytest.approx([2, 0.5, 1], abs=0.1)
    assert fit_weights(-evidence[:1], np.zeros(4), truth, np.ones(6000)) == [0]
    assert fit_temperature(3 * scores, truth) == pytest.approx(3, abs=0.15)


@pytest.mark.parametrize("header", ["text,label", "text,label,speaker"])
def test_a_file_sorted_by_label_teaches_no_grammar(header):
    rows = [f"{verb} the {thing},{verb}" for verb in ("buy", "sell") for thing in THINGS]
    Path("rows.csv").write_text("\n".join([header, *(row + ",Ann" * ("speaker" in header) for row in rows)]))
    tagger = dialact.train("rows.csv", method="ngram")
    assert not tagger.decoder.grammar.events[:, :2].any()
    assert [u.act for u in tagger.tag(["buy it", "sell it", "buy it"])] == ["buy", "sell", "buy"]


def test_rows_without_speaker_or_conversation_teach_no_grammar():
    rows = [Utterance(u.text, act=u.act) for call in calls() for u in call]
    assert not dialact.train(rows, method="ngram").decoder.grammar.events[:, :2].any()
    assert dialact.train(Conversation(rows, "call 7"), method="ngram").decoder.grammar.events[:, :2].any()


def test_equal_priors_ignore_how_common_an_act_is():
    rows = [Utterance("well", act="common")] * 60 + [Utterance("hm", act="common")] * 60
    rows += [Utterance("well", act="rare")] * 10
    assert dialact.train(rows, method="ngram").tag(["well"])[0].act == "common"
    assert dialact.train(rows, method="ngram", equal_priors=True).tag(["well"])[0].act == "rare"


def test_a_subtask_is_saved_and_maps_labels_when_evaluated():
    dialact.train(calls(), "model", method="ngram", scheme="swbd-damsl", classes="question,statement")
    scores = dialact.evaluate(calls(seed=1), "model", segmentation=False).agreement
    assert (set(scores.acts), scores.utterances, scores.accuracy) == ({"question", "statement"}, 80, 1)


def test_classes_are_acts_groups_unions_or_the_rest():
    scheme, task = subtask(load_scheme("swbd-damsl"), "rest,qy^d,question,reply=ny+nn")
    assert scheme.tags == ["qy^d", "question", "reply", "rest"]
    assert [task[tag] for tag in ("qy^d", "qw", "nn", "sd")] == scheme.tags
    assert scheme["reply"].roles == ["answers"]


def test_odd_data_trains_and_tags_without_nan(caplog):
    rows = [("Hello", "Greet"), ("hi", "greet "), ("Hey", "Greet"), ("", "pause"), ("ciao", "bye")]
    tagger = dialact.train([Utterance(text, act=act) for text, act in rows], method="ngram")
    assert tagger.scheme.tags == ["Greet", "bye", "pause"]
    assert "one example" in caplog.text
    assert all(0 < u.confidence <= 1 for u in tagger.tag(["", "unheard of", "ciao " * 5000]))


@pytest.mark.parametrize("count", [8, 120])
def test_rows_that_share_no_words_are_still_learned(count):
    rows = [Utterance(f"word{n}", act="abc"[n % 3]) for n in range(count)]
    assert dialact.evaluate(rows, dialact.train(rows, method="ngram")).agreement.accuracy == 1


def test_training_is_repeatable():
    for folder in ("a/model", "b/model"):
        dialact.train(calls(20), folder, method="ngram", seed=3)
    for path in Path("a").rglob("*.*"):
        assert path.read_bytes() == Path("b", path.relative_to("a")).read_bytes()


@pytest.mark.parametrize("count", [1, 3, 12])
def test_folds_hold_out_every_label_once_and_never_train_on_it(count):
    data = calls(count)
    for folds in (list(by_conversation(data, 5, 0)), list(by_speaker(data, 5, 0))):
        assert labels_of(c for fold in folds for c in fold.held_out) == labels_of(data)
        for fold in folds:
            train, held_out = ({id(u) for c in part for u in c if u.label} for part in fold)
            assert not train & held_out


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ("text\nhi\nho", [], "rows.csv: no utterance has a label"),
        ("text,act\nhi,a\nho,a", [], "rows.csv: every label is 'a'"),
        ("text,act\n" + "".join(f"hi,a{n}\n" for n in range(2001)), [], "2,001 different labels"),
        ("text,act\nhi,a\nho,b", ["--method", "ngram+magic"], "unknown method 'magic'"),
        ("text,act\nhi,a\nho,b", ["--set", "order=many"], "ngram.order takes a whole number"),
        ("text,act\nhi,a\nho,b", ["--set", "pooling=2"], "ngram.pooling is at least 0 and below 1"),
        ("text,act\nhi,a\nho,b", ["--set", "depth=2"], "ngram has no setting 'depth'"),
        ("text,act\nhi,a\nho,b", ["--scheme", "swbd-damsl"], "lacks these labels: a"),
        ("text,act\nhi,a\nho,b", ["--classes", "a,z"], "class 'z' is no act or group"),
        ("text,act\nhi,a\nho,b", ["--equal-priors", "--grammar", "2"], "no room for a grammar"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_gets_one_line_and_no_model(rows, options, message):
    Path("rows.csv").write_text(rows)
    result = run("train", "rows.csv", "-o", "model", "--method", "ngram", *options)
    assert result.exit_code == 1
    assert message in result.stderr.splitlines()[-1]
    assert not Path("model").exists()


def test_the_commands_train_and_explain():
    dialact.write(calls(), "calls.jsonl")
    assert (
        "5-fold cross-validation, 160 utterances"
        in run("train", "calls.jsonl", "-o", "m", "--method", "ngram").stderr
    )
    assert "dialact train calls.jsonl -o m --method ngram" in Path("m/README.md").read_text()
    explained = run("explain", "m").stdout
    assert "sold" in explained
    assert any(line.startswith("qy") and " ny 9" in line for line in explained.splitlines())

    Path("new.txt").write_text("Di: Do you have a cat?\nEd: Yeah.\n")
    *_, said, verdict, words, prior, context = (
        run("explain", "m", "new.txt", "--keep-segments").stdout.strip().splitlines()
    )
    assert (said, verdict.split()[0], verdict.split()[3]) == ("Ed: Yeah.", "ny", "b")
    odds = [float(line.split()[1]) for line in (words, prior, context)]
    assert odds[2] > 2 > abs(odds[0])
    chances = dialact.tag("new.txt", "m", keep_segments=True)[1].confidence
    assert 1 / (1 + np.exp(-sum(odds))) == pytest.approx(chances, abs=0.01)
