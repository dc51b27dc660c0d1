import pytest
from hypothesis import given
from hypothesis import strategies as st

import dialact
from dialact import Conversation, Utterance
from dialact.date.tasks import load_tasks
from dialact.errors import InputError
from dialact.schemes import Scheme
from dialact.sources.patterns.book import PatternBook
from dialact.sources.patterns.source import Patterns

SCHEME = Scheme.of_labels(["ack", "echo", "check", "ask", "fare", "offer"])
BOOK = """
[patterns]
ack = ["okay"]
echo = ["leaving from <city>"]
check = ["leaving from <city> is that right"]
ask = ["what day are you leaving", "which *"]
fare = ["it costs <price>"]

[[context]]
acts = ["fare", "?"]
act = "offer"
"""


def load(folder, text):
    (path := folder / "mine.toml").write_text(text)
    return Patterns(PatternBook.read(path), SCHEME, load_tasks())


@pytest.fixture(scope="module")
def patterns(tmp_path_factory):
    return load(tmp_path_factory.mktemp("patterns"), BOOK)


@pytest.mark.parametrize(
    "expected",
    [
        [("Okay,", "ack"), ("LEAVING from New York.", "echo"), ("What day are you leaving?", "ask")],
        [("Leaving from Boston. Is that right?", "check")],
        [("That is okay by me.", None)],
        [("leaving from boston", "echo"), ("and so", None), ("what day are you leaving", "ask")],
        [("Which of the two?", "ask"), ("Tell me.", None)],
        [("It costs $90.", "fare"), ("Want it?", "offer"), ("Say so.", None)],
    ],
)
def test_patterns_cut_and_label_a_turn(patterns, expected):
    turn = Conversation([Utterance(" ".join(text for text, _ in expected), "bot")])
    cut = patterns.segment(turn).conversation
    acts = [SCHEME.tags[row.argmax()] if row.any() else None for row in patterns.score(cut)]
    assert list(zip((u.text for u in cut), acts, strict=True)) == expected


@given(
    st.lists(st.sampled_from(["okay", "okay.", "which", "?", "leaving from", "Boston/okay", "-", "\n", "é"]))
)
def test_cutting_keeps_every_word(patterns, parts):
    cut = patterns.segment(Conversation([Utterance(text := " ".join(parts), "bot")])).conversation
    assert " ".join(u.text for u in cut).split() == text.split()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[patterns]\nack = ["okay"', "not valid TOML"),
        ('ack = ["okay"]', "has 'ack'; it can have patterns"),
        ("[patterns]\nack = [1]", "list of quoted texts"),
        ('[patterns]\nack = ["(okay"]', "'ack': '.okay' lacks a closing"),
        ('[patterns]\nack = ["to <town>"]', "no entity <town>"),
        ('[patterns]\nnod = ["okay"]', "'nod': the model has no such act"),
        ('[[context]]\nacts = ["ack", "ask"]\nact = "ack"', "context rule 1 needs"),
        ('[[context]]\nacts = ["nod", "?"]\nact = "ack"', "names 'nod'"),
    ],
)
def test_a_malformed_file_names_the_file_and_the_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=f"mine.toml: .*{cause}"):
        load(tmp_path, text)


def test_templates_and_context_rules_are_learned_and_saved(tmp_path):
    talk = [
        Conversation([Utterance(f"It costs ${n}.", "A", act="fare"), Utterance("x" * n, "A", act="offer")])
        for n in range(1, 13)
    ]
    dialact.train(talk, tmp_path, method="patterns", folds=0)
    model = dialact.load(tmp_path)
    tagged = model.tag([("A", "It costs $7,000. Take it or leave it.")])
    assert model.sources[0].reasons(tagged) == ["template: it costs <price>", "context: fare, ? -> offer"]
    assert [u.act for u in tagged] == ["fare", "offer"]


def test_full_coverage_mentions_no_others():
    log = Conversation([Utterance("Goodbye.", "bot"), Utterance("Bye.", "user")])
    assert dialact.coverage(log).summary().endswith("patterns label 100.0% and context rules 0.0%.")
