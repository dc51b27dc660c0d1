import numpy as np
import pytest

import dialact
from dialact import Conversation, Utterance
from dialact.conversation import INTERPOLATED
from dialact.date.measures import Effort
from dialact.date.ratings import match_ratings
from dialact.errors import InputError

ASK, SORRY = "about-task:request-info:date", "about-communication:apology:meta"


def dialogue(apologies, name="call", asks=2):
    acts = [ASK] * asks + [SORRY] * apologies
    rows = [row for act in acts for row in (Utterance("one two", "bot", act=act), Utterance("yes", "user"))]
    return Conversation(rows, name)


def row_of(table, **wanted):
    [row] = [row for row in table if wanted.items() <= row.items()]
    return row


def test_effort_is_counted_by_every_dimension_and_for_both_tasks():
    rows = [
        Utterance("What day and time?", "bot", 0, 2, act="about-task:request-info:date+time"),
        Utterance("Monday at noon", "user", 2, 9),
        Utterance("Sorry?", "bot", 9, 9.5, act=SORRY),
    ]
    table = Effort.of({"v1": [Conversation(rows)]}).per_dialogue()
    amounts = {row["category"]: (row["utterances"], row["words"], row["seconds"]) for row in table}
    assert amounts["all"] == (2, 5, 2.5)
    assert amounts["date"] == amounts["time"] == amounts["about-task"] == (1, 4, 2)
    assert amounts["apology"] == (1, 1, 0.5)


def test_interpolated_times_count_only_as_a_whole():
    rows = [
        Utterance("Sorry.", "bot", 0, 1, act="about-task:apology:date", extra={INTERPOLATED: True}),
        Utterance("What day?", "bot", 1, 3, act=ASK, extra={INTERPOLATED: True}),
    ]
    seconds = {
        row["category"]: row["seconds"] for row in Effort.of({"": [Conversation(rows)]}).per_dialogue()
    }
    assert (seconds["about-task"], seconds["mixed"], seconds["apology"]) == (3, 3, 0)


def test_the_interval_of_a_change_is_welchs():
    stats = pytest.importorskip("scipy.stats")
    old, new = [0, 1, 4, 2, 2, 3, 7, 1], [0, 0, 1, 0, 2, 1, 0, 0, 1, 3, 0, 0]
    effort = Effort.of({"old": map(dialogue, old), "new": map(dialogue, new)})
    row = row_of(effort.comparison(), category="apology", unit="utterances")
    expected = stats.ttest_ind(new, old, equal_var=False).confidence_interval()
    assert (row["per_dialogue_change_low"], row["per_dialogue_change_high"]) == pytest.approx(
        expected, abs=0.03
    )


def test_the_interval_of_a_share_holds_the_truth_about_95_times_in_100():
    random, held = np.random.default_rng(0), 0
    for _ in range(100):
        table = Effort.of({"": map(dialogue, random.poisson(2, 25).tolist())}).per_system()
        row = row_of(table, category="apology", unit="words")
        held += row["share_low"] < 0.5 < row["share_high"]
    assert 88 <= held <= 99


def test_few_dialogues_get_no_interval_and_untimed_ones_no_seconds():
    table = Effort.of({"": [dialogue(1), dialogue(2)]}).per_system()
    assert {row["unit"] for row in table} == {"utterances", "words"}
    assert {row["share_low"] for row in table} == {None}


@pytest.fixture(scope="module")
def calls():
    """Equally long, so that only the labels tell them apart."""
    apologies = np.random.default_rng(0).integers(0, 6, 80).tolist()
    talk = [dialogue(count, f"call{number}.json", asks=8 - count) for number, count in enumerate(apologies)]
    return Effort.of({"v1": talk}), apologies


def ratings(values):
    return [{"Conversation ID": f"call{number}", "CSAT": value} for number, value in enumerate(values)]


def test_paradise_finds_what_only_the_labels_show(calls):
    effort, apologies = calls
    noise = np.random.default_rng(1).normal(0, 0.3, len(apologies))
    result = dialact.paradise(effort, ratings((5 - 0.5 * np.array(apologies) + noise).tolist()))
    without, with_date, gain = result.fit
    assert without["r2"] < 0.05 < 0.8 < with_date["r2"]
    assert gain["low"] > 0.7
    assert row_of(result.weights, predictor="about-communication:apology utterances")["weight"] < 0


def test_paradise_explains_nothing_of_noise(calls):
    result = dialact.paradise(calls[0], ratings(np.random.default_rng(2).normal(size=80).tolist()))
    assert result.fit[1]["r2"] < 0.05


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([{"conversation": "other", "rating": 3}], "no rating matches a dialogue.*other.*call0.json"),
        ([{"conversation": "call1", "mood": 3}], "no 'rating' column"),
        ([{"conversation": "call1", "rating": "good"}], "call1.json.*should be a number"),
        (ratings([1, 2, 3]), "only 3 dialogues"),
        (ratings([4] * 80), "nothing to explain"),
    ],
)
def test_unusable_ratings_name_the_cause(calls, rows, cause):
    with pytest.raises(InputError, match=cause):
        dialact.paradise(calls[0], rows)


def test_a_name_that_two_systems_share_needs_a_system_column():
    effort = Effort.of({name: [dialogue(n % 4, f"c{n}") for n in range(12)] for name in ("v1", "v2")})
    rows = [
        {"conversation": f"c{n}", "rating": base - n % 2, "system": name}
        for name, base in (("v1", 2), ("v2", 5))
        for n in range(12)
    ]
    assert [row["rating"] for row in dialact.paradise(effort, rows).systems] == [1.5, 4.5]
    with pytest.raises(InputError, match="add a system column"):
        dialact.paradise(effort, [{"conversation": "c1", "rating": 1}])


def test_a_rating_of_another_system_is_not_given_to_a_dialogue_of_the_same_name():
    dialogues = Effort.of({"v1": [dialogue(1, "c1")]}).dialogues
    rows = [
        {"conversation": "c1", "rating": rating, "system": name} for name, rating in (("V1", 2), ("v2", 5))
    ]
    assert match_ratings(dialogues, rows)[0].value == 2


def test_one_empty_cell_does_not_blank_the_mean_of_several_ratings():
    rows = [{"conversation": "c1", "rating": 2, "success": cell} for cell in ("yes", None)]
    assert match_ratings(Effort.of({"": [dialogue(1, "c1")]}).dialogues, rows)[0] == (2, {"success": 1})


def test_a_log_keeps_its_named_agent_beside_one_that_has_none():
    named = Conversation([Utterance("Hello.", "Ava"), Utterance("Hi.", "Ben")], agents=frozenset(["Ava"]))
    table = dialact.measure([named, dialogue(1)]).per_dialogue()
    assert [row["utterances"] for row in table if row["category"] == "all"] == [1, 3]
