import pytest
from hypothesis import given
from hypothesis import strategies as st

from dialact.conversation import Conversation, Utterance
from dialact.corpora.meeting_acts import basic_classes, candidates, meeting_act, with_meeting_acts
from dialact.corpora.mrda import FULL_TAG, basic_class
from dialact.schemes import load_scheme
from dialact.training.tasks import subtask

SCHEME = load_scheme("meeting")
GENERAL = ["s", "b", "fg", "fh", "h", "qy", "qw", "qr", "qrr", "qo", "qh", "z"]
SPECIFIC = ["aa", "ar", "bk", "bh", "br", "cs", "d", "f", "g", "ft", "m", "rt", "2", "df"]


@pytest.mark.parametrize(
    ("tag", "act"),
    [
        ("s^df", "s"),
        ("s^bk^m", "bk"),
        ("qy^d^f^g", "f"),
        ("qy^bu^d^rt", "qy^d"),
        ("qw.%--", "%"),
        ("s:qw", "s"),
    ],
)
def test_the_most_telling_tag_wins(tag, act):
    assert meeting_act(tag) == act


@given(
    st.sampled_from(GENERAL), st.lists(st.sampled_from(SPECIFIC), max_size=3), st.sampled_from(["", ".%-"])
)
def test_an_act_keeps_its_basic_class(general, specific, disruption):
    tag = "^".join([general, *specific]) + disruption
    _, class_of = subtask(SCHEME, basic_classes())
    assert class_of.get(meeting_act(tag)) == basic_class(tag)


def test_the_mappings_use_the_scheme_s_acts():
    assert None not in subtask(SCHEME, basic_classes())[1].values()
    assert {act for own in load_scheme("ami") for act in candidates(own.tag)} <= set(SCHEME.tags)


def test_only_the_corpus_s_own_labels_are_mapped():
    tags = {FULL_TAG: "s^aa"}
    rows = [Utterance("yes.", act="S", extra=tags), Utterance("yes.", act="b", extra=tags), Utterance("hm")]
    assert [row.act for row in with_meeting_acts(Conversation(rows))] == ["aa", "b", None]
