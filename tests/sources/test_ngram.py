import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dialact import Conversation, DialactError, Hypothesis, Utterance
from dialact.labels import relabelled
from dialact.schemes import Scheme
from dialact.sources.ngram import arpa
from dialact.sources.ngram.smoothing import SMOOTHING, estimate, single_words
from dialact.sources.ngram.source import Ngrams
from dialact.sources.ngram.tokens import START, encode, tokens
from dialact.training import ngram
from dialact.training.options import TrainOptions

ROWS = [
    ("Do you like it?", "q"),
    ("Do you know him?", "q"),
    ("Is it far?", "q"),
    ("Yes, I do.", "yes"),
    ("Yes.", "yes"),
    ("No, never.", "no"),
]
PLAIN = {"pooling": 0, "unigrams": 0, "damping": 0}
sentences = st.lists(st.lists(st.sampled_from("abcd"), max_size=6), min_size=1, max_size=25)


def rows(*texts):
    return Conversation([text if isinstance(text, Utterance) else Utterance(text) for text in texts])


def trained(classes=None, **settings):
    data = relabelled([rows(*(Utterance(text, act=act) for text, act in ROWS))], classes or {})
    return ngram.train(data, Scheme.of_labels(u.act for u in data[0]), TrainOptions(settings=settings))


def zipf_models(smoothing, order=3):
    random = np.random.default_rng(0)
    said = [[f"w{n}" for n in random.zipf(1.6, random.integers(8)) % 60] for _ in range(700)]
    return estimate(said[:600], random.integers(4, size=600), 4, order, smoothing), [
        *said[570:],
        ["new", "w1"],
    ]


def backed_off(lines, sentence):
    """The ARPA format's rule, one word at a time."""
    entries = {tuple(e[1].split()): [*map(float, e[::2]), 0] for e in (x.split("\t") for x in lines) if e[1:]}
    words = ["<s>", *(word if (word,) in entries else "<unk>" for word in sentence), "</s>"]

    def score(gram):
        return entries[gram][0] if gram in entries else entries.get(gram[:-1], (0, 0))[1] + score(gram[1:])

    return np.log(10) * sum(score(tuple(words[:end])) for end in range(2, len(words) + 1))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Uh-huh, it’s $3.50!", ["uh-huh", ",", "it's", "$3.50", "!"]),
        ('He said "go" <Laughter>.', ["he", "said", "go", "[laughter]", "."]),
        ("<s> </s>", ["[s]", "[/s]"]),
        ("你好吗？", ["你", "好", "吗", "?"]),
        ("क्या हाल है", ["क्या", "हाल", "है"]),
    ],
)
def test_tokens(text, expected):
    assert tokens(text) == expected


@given(sentences, st.lists(st.sampled_from("abcx"), max_size=3), st.integers(1, 4), st.sampled_from([0, 0.3]))
@pytest.mark.parametrize("smoothing", SMOOTHING)
def test_every_model_sums_to_one_after_any_words(smoothing, said, history, order, pooling):
    ngrams = estimate(said, np.arange(len(said)) % 3, 4, order, smoothing)  # the fourth has no example
    context = encode([history], ngrams.numbers)[:-1]
    words = [word for word in range(len(ngrams.vocabulary)) if word != START]
    for models in (ngrams, single_words(ngrams)):
        chances = [np.exp(models.word_scores(np.append(context, word), pooling)[-1]) for word in words]
        np.testing.assert_allclose(np.sum(chances, axis=0), 1, rtol=1e-4)


def test_witten_bell_by_hand():
    models = estimate([["a", "b"], ["a", "a"]], np.zeros(2, dtype=int), 1, 2, "witten-bell")
    base = (1 + 0.5) / (6 + 4 * 0.5)  # b, among a, b, the end and the unknown word
    unigram = (1 + 3 * base) / (6 + 3)
    found = models.word_scores(encode([["a", "b"]], models.numbers))[2, 0]
    assert np.exp(found) == pytest.approx((1 + 3 * unigram) / (3 + 3))


def test_kneser_ney_counts_contexts_not_occurrences():
    said = [["san", "francisco"]] * 9 + [[word, "town"] for word in "abc"] + [["new"]]
    chances = {}
    for smoothing in ("kneser-ney", "witten-bell"):
        models = estimate(said, np.zeros(len(said), dtype=int), 1, 2, smoothing)
        town, city = (
            models.word_scores(encode([["new", w]], models.numbers))[2, 0] for w in ("town", "francisco")
        )
        chances[smoothing] = town > city
    assert chances == {"kneser-ney": True, "witten-bell": False}


@pytest.mark.parametrize("smoothing", SMOOTHING)
def test_arpa_files_give_the_same_scores(smoothing):
    models, said = zipf_models(smoothing)
    ours = models.sentence_scores(encode(said[-40:], models.numbers))
    for model in (0, 4):
        lines = list(arpa.lines(models, model))
        np.testing.assert_allclose([backed_off(lines, own) for own in said[-40:]], ours[:, model], atol=1e-3)


@pytest.mark.parametrize("order", [2, 3, 4])
@pytest.mark.parametrize("smoothing", SMOOTHING)
def test_kenlm_agrees(smoothing, order, tmp_path):
    kenlm = pytest.importorskip("kenlm", reason="KenLM needs a compiler: pip install kenlm")
    models, said = zipf_models(smoothing, order)
    (path := tmp_path / "model.arpa").write_text("".join(arpa.lines(models, 1)))
    peer = kenlm.Model(str(path))
    theirs = np.log(10) * np.array([peer.score(" ".join(sentence)) for sentence in said])
    np.testing.assert_allclose(models.sentence_scores(encode(said, models.numbers))[:, 1], theirs, atol=1e-3)


def test_export_spares_a_folder_with_files(tmp_path):
    arpa.export(trained(), tmp_path / "arpa")
    assert sorted(p.name for p in (tmp_path / "arpa/bare").iterdir())[-2:] == ["02-yes.arpa", "pooled.arpa"]
    with pytest.raises(DialactError, match="new or empty folder"):
        arpa.export(trained(), tmp_path)


@given(st.lists(st.text(), max_size=4))
def test_any_text_gets_finite_scores_whatever_its_neighbours(texts):
    source = trained()
    scores = source.score(rows(*texts))
    assert scores.shape == (len(texts), 3)
    assert np.isfinite(scores).all()
    for text, row in zip(texts, scores, strict=True):
        np.testing.assert_allclose(source.score(rows(text))[0], row, atol=1e-5)


def test_a_model_of_punctuated_text_reads_bare_words():
    source = trained()
    assert [source.scheme.tags[i] for i in source.score(rows("do you", "YES", "no")).argmax(1)] == [
        "q",
        "yes",
        "no",
    ]


def test_a_class_mixes_its_acts_by_frequency():
    talk = rows("Yes, never.")
    no, _, yes = np.exp(trained(**PLAIN).score(talk)[0])
    answer = np.exp(trained({"yes": "answer", "no": "answer"}, **PLAIN).score(talk)[0, 0])
    assert answer == pytest.approx(2 / 3 * yes + 1 / 3 * no)


def test_a_list_sums_over_its_hypotheses_and_ignores_the_text():
    source = trained(**PLAIN)
    heard = Utterance("do you like it", nbest=[Hypothesis("no", -5.0), Hypothesis("yes", -5 + np.log(0.25))])
    no, yes = np.exp(source.score(rows("no", "yes")))
    np.testing.assert_allclose(np.exp(source.score(rows(heard))[0]), no + 0.25 * yes, rtol=1e-5)


def test_saving_and_loading(tmp_path):
    source, talk = trained(), rows("Do you?", "yes i do", "")
    source.save(tmp_path)
    np.testing.assert_array_equal(Ngrams.load(tmp_path, source.scheme, 1).score(talk), source.score(talk))


def test_telling_phrases_stay_with_their_act():
    lines = {line.split()[0]: line for line in trained().explain().splitlines()}
    assert "do you" in lines["q"] or "?" in lines["q"]
    assert "never" in lines["no"]
    assert "never" not in lines["q"] + lines["yes"]
