"""The embedding source, its rejection, and the choice of a method."""

import json
import logging
import shutil
import subprocess
import sys
from random import Random

import numpy as np
import pytest
from tokenizers import Tokenizer

import dialact
from dialact import Conversation, DialactError, Utterance
from dialact.schemes import Scheme
from dialact.sources.embedding.features import likeness
from dialact.sources.embedding.source import kernel
from dialact.training.auto import choose
from dialact.training.embedding import bases
from dialact.training.embedding.gate import fit_threshold
from dialact.training.embedding.pretrained import pretrained
from dialact.training.embedding.regression import Regression
from dialact.training.folds import by_conversation


def lone(texts):
    return [Conversation([Utterance(text, act="a")]) for text in texts]


def talk(seed):
    """ "yeah" answers a question and acknowledges an order, so only the context tells its act."""
    rng, rows = Random(seed), []
    for _ in range(12):
        text, act, reply = rng.choice([("ready", "ask", "answer"), ("go", "order", "acknowledge")])
        rows += [Utterance(text, "A", act=act), Utterance("yeah", "B", act=reply)]
    return Conversation(rows, f"talk {seed}")


def test_left_out_outputs_equal_refitting_without_the_example():
    rng = np.random.default_rng(0)
    points = rng.normal(scale=50, size=(12, 64)).clip(-127, 127).astype(np.int8)
    targets = np.eye(3, dtype=np.float32)[rng.integers(3, size=12)]
    gram = kernel(likeness(*[points.astype(np.float32)] * 2))
    found = Regression.fit(points, targets, points, ridge=0.1).left_out(points, targets)
    for row in range(12):
        rest = np.arange(12) != row
        expected = gram[row, rest] @ np.linalg.solve(
            gram[np.ix_(rest, rest)] + 0.1 * np.eye(11), targets[rest]
        )
        np.testing.assert_allclose(found[row], expected, atol=1e-3)


@pytest.mark.parametrize("family", ["Bert", "MPNet", "Roberta"])
def test_the_graph_agrees_with_transformers(family, base, tmp_path):
    torch = pytest.importorskip("torch", reason="needs the train extra")
    import transformers

    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}
    config = getattr(transformers, f"{family}Config")(vocab_size=40, initializer_range=0.2, **sizes)
    network = getattr(transformers, f"{family}Model")(config).eval()
    if family == "MPNet":
        network.encoder.relative_attention_bias.weight.data *= 20
    tokenizer = Tokenizer.from_file(f"{base}/tokenizer.json")
    tokenizer.post_processor = None  # its [CLS] has the number of these families' padding
    text = "rain play invoice giraffe song " * 4 + "snow"
    expected = (
        network(torch.tensor([tokenizer.encode(text).ids])).last_hidden_state[0].mean(0).detach().numpy()
    )
    network.save_pretrained(tmp_path)
    tokenizer.save(str(tmp_path / "tokenizer.json"))
    found = pretrained(str(tmp_path), 1).embed([text])[0, 0]
    assert found @ expected / np.linalg.norm(expected) > 0.999


def test_far_texts_get_no_act_however_sure_the_softmax(model):
    texts = ["charge card", "snow wind", "giraffe volcano"]
    assert [dialact.route(text, model).act for text in texts] == ["billing", "weather", None]
    assert [row.act for row in dialact.tag(texts, model)] == ["billing", "weather", None]
    assert "no example is close enough" in dialact.route("giraffe volcano", model).reason


def test_rejection_can_be_set_or_turned_off(base, rows):
    never = dialact.train(rows, settings={"base": base, "reject": "0"})
    strict = dialact.train(rows, settings={"base": base, "threshold": "1.9"})
    assert dialact.route("giraffe volcano", never).act is not None
    assert dialact.route("charge card", strict).act is None


@pytest.mark.parametrize("draw", ["normal", "exponential"])
def test_the_threshold_costs_at_most_about_the_share_asked_for(draw):
    fitted, fresh = 1.5 - 0.2 * getattr(np.random.default_rng(0), draw)(size=(2, 5000))
    assert 0.01 < np.mean(fresh < fit_threshold(fitted, 0.02)) < 0.03


def test_a_none_label_comes_out_as_no_act_and_is_scored(base, rows, model):
    outside = [{"text": text, "act": "Out of scope"} for text in ("hello", "hello there", "there")]
    tagger = dialact.train(rows + outside, settings={"base": base})
    assert dialact.route("hello there", tagger).act is None
    scored = Conversation([Utterance("hello there", act="oos"), Utterance("play song", act="music")])
    assert dialact.evaluate(scored, tagger).agreement.accuracy == 1
    assert dialact.evaluate(scored, model).agreement.accuracy == 1


def test_scores_depend_on_no_batch_or_thread_count(model, rows):
    texts = [f"{a['text']} {b['text']}" for a in rows for b in rows[:4]]
    together = list(dialact.Router(dialact.load(model, threads=3)).route_all(texts))
    alone = dialact.Router(dialact.load(model, threads=1))
    assert together == [alone.route(text) for text in texts]


def test_training_repeats_and_needs_no_pytorch(base, rows, model, tmp_path):
    (data := tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    code = "import sys, dialact; dialact.train(*sys.argv[1:3], settings={'base': sys.argv[3]}, threads=1)"
    blocked = "import sys; sys.modules['torch'] = sys.modules['transformers'] = None; "
    subprocess.run([sys.executable, "-c", blocked + code, data, tmp_path / "again", base], check=True)
    first, second = (dialact.load(folder).sources[0] for folder in (model, tmp_path / "again"))
    np.testing.assert_allclose(first.coefficients, second.coefficients, atol=1e-6)
    assert first.threshold == second.threshold


def test_untidy_labels_are_reported_by_name_and_do_no_harm(base, rows, caplog):
    untidy = [("Play song ", "billing"), ("snow card", " Weather"), ("hello", "greeting")]
    with caplog.at_level(logging.INFO, "dialact"):
        tagger = dialact.train(rows + [{"text": t, "act": a} for t, a in untidy], settings={"base": base})
    for note in (
        "'play song' (music / billing)",
        "'Weather'",
        "validate: greeting",
        "chose --method embedding",
    ):
        assert note in caplog.text
    assert [dialact.route(text, tagger).act for text in ("hello", "album jazz")] == ["greeting", "music"]


def test_a_text_with_several_labels_goes_to_its_commonest(base, rows):
    repeated = [{"text": "yeah", "act": act} for act in ["billing", *["weather"] * 6]]
    assert dialact.route("yeah", dialact.train(rows + repeated, settings={"base": base})).confidence > 0.8


def test_copies_of_a_row_are_held_out_together():
    for train, held_out in by_conversation(lone(["a", "b", "A", "c", "a ", "b", "d"]), 3, seed=0):
        texts = [{rows[0].text.strip().lower() for rows in part} for part in (train, held_out)]
        assert not texts[0] & texts[1]


def test_few_kept_examples_still_cover_every_act(base, rows):
    tagger = dialact.train(rows, settings={"base": base, "keep": 1})
    assert {example.act for example in tagger.sources[0].examples} == {"billing", "weather", "music"}


def test_talk_is_judged_in_context_and_never_rejected(base):
    tagger = dialact.train(
        [*map(talk, range(5))], method="embedding", settings={"base": base}, segmenter=False
    )
    assert dialact.evaluate(talk(9), tagger).agreement.accuracy == 1
    assert dialact.tag([("A", "giraffe")], tagger)[0].act is not None


@pytest.mark.parametrize(
    ("conversations", "method"),
    [
        (lone(["pay my bill"]), "embedding"),
        (lone(["word " * 300]), "embedding+keywords"),
        (lone(["pay my bill"]) * 70_000, "ngram"),
        ([talk(0)], "embedding+ngram"),
    ],
)
def test_auto_goes_by_size_and_shape(conversations, method):
    assert choose(conversations, Scheme.of_labels("ab")) == method


def test_the_base_goes_by_language_and_shape():
    italian = ["Vorrei sapere quanto costa il biglietto", "Non riesco ad accedere al mio conto corrente"]
    assert bases.base_for(lone(italian)) == bases.MULTILINGUAL
    assert bases.base_for(lone(["what is the price of the ticket"])) == bases.LARGE
    assert bases.base_for([talk(0)]) == bases.SMALL


def test_a_folder_that_is_no_encoder_is_named(rows, tmp_path):
    with pytest.raises(DialactError, match=r"needs config\.json"):
        dialact.train(rows, settings={"base": str(tmp_path)})


def test_a_damaged_tokenizer_gets_one_line(base, rows, tmp_path):
    (shutil.copytree(base, tmp_path / "base") / "tokenizer.json").write_text("{}")
    with pytest.raises(DialactError, match="not a sentence encoder"):
        dialact.train(rows, settings={"base": str(tmp_path / "base")})


def test_the_encoder_method_fine_tunes_on_rows_and_on_talk(base, rows, tmp_path):
    pytest.importorskip("torch", reason="needs the train extra")
    options = {
        "method": "encoder",
        "threads": 1,
        "settings": {"base": base, "epochs": 8, "learning_rate": 1e-3},
    }
    dialact.train(rows, tmp_path / "rows", **options)
    assert dialact.route("rain forecast", tmp_path / "rows").act == "weather"
    dialact.train([*map(talk, range(10))], tmp_path / "talk", **options)
    tagger = dialact.load(tmp_path / "talk")
    assert tagger.segmenter is tagger.sources[0]
    assert [row.act for row in tagger.tag(talk(11))][::2] == [row.act for row in talk(11)][::2]
