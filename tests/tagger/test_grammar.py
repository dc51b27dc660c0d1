from itertools import product

import numpy as np
import pytest

from dialact import Conversation, DialactError, Utterance, read, write
from dialact.schemes import Scheme
from dialact.tagger.grammar import Grammar, act_numbers
from dialact.tagger.turns import Turn, is_independent, turns

SCHEME = Scheme.of_labels("aqs")


def talk(script):
    """As "Xq Ya Y-": each word is a speaker and an act, or a dash for none."""
    return Conversation([Utterance("", s, act=a.strip("-") or None) for s, a in script.split()])


def test_turns_know_only_same_or_other():
    none, _, same, other = Turn
    assert turns(talk("Xq Ya xs Xs Za")).tolist() == [
        [none, none],
        [none, other],
        [same, other],
        [other, same],
        [other, other],
    ]


def test_a_list_is_still_a_list_once_it_is_written_to_another_file(tmp_path):
    (tmp_path / "queries.csv").write_text("text\ncall Ann\nplay jazz\n")
    write(read(tmp_path / "queries.csv"), tmp_path / "tagged.jsonl")
    assert is_independent(rows := read(tmp_path / "tagged.jsonl"))
    assert not is_independent(Conversation(rows.utterances, "call 7"))


def test_witten_bell_by_hand():
    grammar = Grammar.fit([talk("Xq Ya Xq Ya Ys")], SCHEME, 2)
    prior = (np.array([2, 2, 1]) + 3 / 3) / (5 + 3)
    after_change = (np.array([2, 1, 0]) + 2 * prior) / (3 + 2)
    np.testing.assert_allclose(grammar.prior, prior)
    np.testing.assert_allclose(
        grammar.table((Turn.NONE, Turn.OTHER))[1], (np.array([2, 0, 0]) + after_change) / 3
    )


@pytest.mark.parametrize("order", range(4))
def test_every_table_holds_distributions(order):
    grammar = Grammar.fit([talk("Xq Ya Y- Zs Xq Ya")], SCHEME, order)
    for pattern in product(Turn, Turn):
        assert grammar.table(pattern).min() > 0
        np.testing.assert_allclose(grammar.table(pattern).sum(axis=-1), 1)


def test_history_stops_at_an_unlabelled_utterance():
    assert not Grammar.fit([talk("Xq Y- Xa Y- Xq")], SCHEME, 3).events[:, :2].any()


def test_perplexity_falls_as_the_order_finds_the_pattern():
    talks = [talk("Xq Ya Xa Yq Xa Ya " * 30)]
    found = [Grammar.fit(talks, SCHEME, order).perplexity(talks, SCHEME) for order in range(4)]
    assert found[0] == pytest.approx(3)
    assert found == sorted(found, reverse=True)
    assert found[3] < 1.05


def test_support_is_the_change_in_the_whole_sequences_probability():
    grammar, script = Grammar.fit([talk("Xq Ya Ys Xs Xq Ya Xs Ya")], SCHEME, 3), "Xq Ya Y{} Xs Ya"
    whole = np.array([-5 * np.log(grammar.perplexity([talk(script.format(a))], SCHEME)) for a in "aqs"])
    own = talk(script.format("a"))
    support = grammar.support(own, act_numbers(own, SCHEME))[2] + np.log(grammar.prior)
    np.testing.assert_allclose(support - support[0], whole - whole[0])


def test_too_many_acts_for_the_order_is_refused():
    with pytest.raises(DialactError, match="at most 100 acts"):
        Grammar(3, 500, np.zeros((0, 6), dtype=int))
