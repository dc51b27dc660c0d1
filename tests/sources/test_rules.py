import random

import pytest

import dialact
from dialact import Conversation, Hypothesis, Utterance
from dialact.date.tasks import load_tasks
from dialact.explaining import explain_model, explain_tagging
from dialact.sources.rules.features import NAMES, features

ASK, SORRY = "about-task:request-info:date", "about-communication:apology:meta"
TOLD, ECHO = "about-task:present-info:flight", "about-communication:implicit-confirm:flight"


def calls():
    """The same words confirm before a question, and inform without one."""
    chance = random.Random(0)
    for _ in range(30):
        rows = []
        for _ in range(6):
            city = f"From {chance.choice(['Boston', 'Denver', 'Paris'])}."
            turn = chance.choice([[(city, ECHO), ("What day?", ASK)], [(city, TOLD)], [("Sorry?", SORRY)]])
            rows += [*(Utterance(text, "bot", act=act) for text, act in turn), Utterance("yes", "user")]
        yield Conversation(rows)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    dialact.train(list(calls()), folder := tmp_path_factory.mktemp("rules"), method="rules", folds=0)
    return dialact.load(folder)


def test_the_features_of_an_utterance():
    rows = [
        Utterance("Hello.", "bot"),
        Utterance("Where to?", "bot"),
        Utterance("to boston", "user", nbest=[Hypothesis("to austin", -1), Hypothesis("two", -2)]),
        Utterance("Okay.", "bot"),
        Utterance("A flight to Austin.", "bot", extra={"system": "v2"}),
    ]
    wanted = [row.speaker == "bot" for row in rows]
    found = dict(features(Conversation(rows), wanted, load_tasks(), ["a", "b", None, "c", None]))
    assert found[4] == {
        "words": {"a", "flight", "to", "<city>"},
        "mentions": {"flight", "place"},
        "length": 19,
        "position": 2,
        "turn-size": 2,
        "previous-act": "c",
        "previous-two": "b then c",
        "left": {"okay"},
        "right": set(),
        "heard": {"to", "austin"},
        "heard-typed": {"to", "<city>"},
        "said": {"to", "boston"},
        "said-typed": {"to", "<city>"},
        "heard-right": "no",
        "system": "v2",
        "turn": 1,
    }
    assert set(found[4]) == set(NAMES)
    assert (found[3]["previous-act"], found[3]["previous-two"]) == ("b", "none")


def test_rules_use_context_and_label_only_the_agent(model):
    talk = [("bot", "From Lisbon. What day?"), ("user", "Monday. No, Sunday."), ("bot", "From Oslo.")]
    assert [u.act for u in model.tag(talk)] == [ECHO, ASK, None, TOLD]


def test_explain_shows_the_rules_and_the_one_that_fired(model):
    assert "otherwise ->" in explain_model(model)
    fired = explain_tagging(model, model.tag([("bot", "What day?")]))
    assert f"if words has 'day' -> {ASK}" in fired


def test_previous_acts_are_predictions_and_never_the_labels():
    chance = random.Random(0)

    def talk():
        first = chance.choice(["red", "blue", "green"])
        return Conversation([Utterance(first, "A", act=first), Utterance("so", "A", act=f"after-{first}")])

    settings = {"rules.without": "left,right"}
    [rules] = dialact.train([talk() for _ in range(90)], method="rules", folds=0, settings=settings).sources
    mislabelled = Conversation([Utterance("red", "A", act="blue"), Utterance("so", "A")])
    assert rules.rules[rules.fired(mislabelled)[1]].act == "after-red"
    assert rules.rules[rules.fired(mislabelled, gold_context=True)[1]].act == "after-blue"


def test_one_dimension_can_be_trained_and_scored(model):
    talk = list(calls())
    domains = dialact.train(talk, method="rules", folds=0, classes="domain")
    assert set(domains.scheme.tags) == {"about-task", "about-communication"}
    assert [u.act for u in domains.tag([("user", "Hm?"), ("bot", "Sorry?")])] == [None, "about-communication"]
    assert dialact.evaluate(talk, domains).agreement.accuracy == 1
    scores = dialact.evaluate(talk, model, classes="speech-act").agreement
    assert set(scores.acts) == {"request-info", "apology", "present-info", "implicit-confirm"}


def test_an_agent_known_only_by_its_labels_stays_known_in_every_held_out_part():
    rows = [Utterance("What day?", "Ava", act=ASK), Utterance("Sorry?", "Ava", act=SORRY)]
    talk = Conversation([*rows, *[Utterance("um", "Ben")] * 4] * 3)
    assert "cross-validation, 6 utterances" in str(dialact.train(talk, method="rules").card.scores)
