"""Training, export and quantization, on a toy network."""

from dataclasses import replace
from random import Random

import numpy as np
import onnxruntime
import pytest

torch = pytest.importorskip("torch", reason="needs the train extra")

from tokenizers import BertWordPieceTokenizer, Tokenizer  # noqa: E402
from tokenizers.models import BPE  # noqa: E402
from transformers import BertConfig, BertModel, RobertaConfig, RobertaModel  # noqa: E402

from dialact.conversation import Conversation, Utterance, Word  # noqa: E402
from dialact.live.inputs import FEATURES as LIVE_FEATURES  # noqa: E402
from dialact.live.stream import Stream  # noqa: E402
from dialact.live.truth import moments  # noqa: E402
from dialact.schemes import load_scheme  # noqa: E402
from dialact.sources.encoder.inputs import FEATURES, Vocabulary  # noqa: E402
from dialact.sources.encoder.runtime import Settings  # noqa: E402
from dialact.sources.encoder.spelling import Mark  # noqa: E402
from dialact.training.encoder import fit as fitting  # noqa: E402
from dialact.training.encoder.export import export  # noqa: E402
from dialact.training.encoder.network import Network  # noqa: E402
from dialact.training.encoder.optimize import _batches  # noqa: E402
from dialact.training.encoder.roberta import as_bert  # noqa: E402
from dialact.training.encoder.samples import Chances, Sample  # noqa: E402
from dialact.training.encoder.trained import Trained  # noqa: E402
from dialact.training.live import deliveries  # noqa: E402
from dialact.training.live import fit as live  # noqa: E402
from dialact.training.live import network as live_network  # noqa: E402

SCHEME = load_scheme("swbd-damsl")
LINES = [
    ("A", "Do you sing?", "qy"),
    ("B", "Yes.", "ny"),
    ("B", "I don't dance.", "sd"),
    ("A", "Uh-huh.", "b"),
]
RECIPE = fitting.Recipe(epochs=6, window=32, batch=4, learning_rate=5e-3, head_learning_rate=5e-3)


def call(repeats):
    return Conversation([Utterance(text, speaker, act=act) for speaker, text, act in LINES * repeats])


def timed_call(repeats):
    conversation = call(repeats)
    for second, utterance in enumerate(conversation):
        utterance.words = [
            Word(t, 2 * second + i / 4, 2 * second + i / 4 + 0.2)
            for i, t in enumerate(utterance.text.split())
        ]
    return conversation


def toy(name=""):
    entries = "[PAD] [UNK] [CLS] [SEP] [MASK] [unused0] [unused1] do you sing yes i don t dance uh huh ' -"
    vocabulary = {entry: number for number, entry in enumerate(entries.split())}
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}
    bert = BertModel(BertConfig(vocab_size=len(vocabulary), **sizes), add_pooling_layer=False)
    return bert, Tokenizer.from_str(BertWordPieceTokenizer(vocabulary).to_str())


@pytest.fixture(autouse=True)
def toy_base(monkeypatch):
    torch.set_num_threads(1)
    monkeypatch.setattr(fitting, "pretrained", toy)


def test_the_graph_computes_what_the_network_does(tmp_path):
    torch.manual_seed(0)
    network = Network(toy()[0], 5).eval()
    for parameter in network.parameters():
        parameter.data += 0.2 * torch.randn_like(parameter)
    inputs = {
        "pieces": torch.randint(19, (1, 12)),
        "features": torch.rand(1, 12, FEATURES),
        "following": torch.randint(12, (1, 12)),
    }
    expected = torch.dstack(network(**inputs)).detach().numpy()
    export(network, tmp_path / "network.onnx", window=12)
    session = onnxruntime.InferenceSession(tmp_path / "network.onnx")
    (found,) = session.run(None, {name: tensor.numpy() for name, tensor in inputs.items()})
    assert np.abs(found - expected).mean() < 0.1 * expected.std()  # int8 rounding


def test_a_trained_and_quantized_encoder_segments_and_tags(tmp_path):
    fitting.fit([Sample(call(8), SCHEME)] * 12, replace(RECIPE, vocabulary=8)).save(tmp_path / "kept.pt")
    trained = Trained.load(tmp_path / "kept.pt")
    encoder = trained.quantized(Settings(window=32, margin=4), threads=1)
    turns = [Utterance("Do you sing?", "A"), Utterance("Yes. I don't dance.", "B"), Utterance("Uh-huh.", "A")]
    found, scores = encoder.segment(Conversation(turns * 4))
    assert [
        (u.speaker, u.text, SCHEME.tags[act]) for u, act in zip(found, scores.argmax(1), strict=True)
    ] == LINES * 4
    assert trained.tokenizer.token_to_id("don't") is not None
    assert trained.tokenizer.token_to_id("huh") is None


def chances(beliefs):
    """What the network makes of the first line, when it was taught these beliefs about it."""
    talk = call(8)
    taught = Sample(talk, SCHEME).beliefs
    taught[::4] = [beliefs.get(tag, 0) for tag in SCHEME.tags]
    trained = fitting.fit([Sample(talk, SCHEME, beliefs=taught)] * 12, RECIPE)
    scores = trained.quantized(Settings(window=32, margin=4), threads=1).score(talk)
    return dict(zip(SCHEME.tags, np.exp(scores[4]), strict=True))


def test_a_teacher_s_doubt_is_learned():
    found = chances({"qy": 0.7, "qw": 0.3})
    assert (found["qy"], found["qw"]) == pytest.approx((0.7, 0.3), abs=0.1)


def test_any_one_of_several_candidates_satisfies_the_loss():
    found = chances({"qy": 1, "qw": 1, "qo": 1})
    assert found["qy"] + found["qw"] + found["qo"] > 0.9


def test_a_new_scheme_keeps_what_the_old_acts_knew():
    network = Network(toy()[0], 3).eval()
    inputs = torch.randint(19, (1, 5)), torch.rand(1, 5, FEATURES), torch.zeros(1, 5, dtype=torch.long)
    before = network(*inputs)
    network.relabel([2, None, 0])
    after = network(*inputs)
    torch.testing.assert_close(after.votes[..., [0, 2]], before.votes[..., [2, 0]])
    torch.testing.assert_close(after.weight, before.weight)


def test_roberta_computes_the_same_as_a_bert():
    entries = ["<s>", "<pad>", "</s>", "<unk>", "ĠI", "Ġsing", "Ġi", "ing", "ĠTexas", "é"]
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    roberta = RobertaModel(RobertaConfig(vocab_size=10, **sizes), add_pooling_layer=False).eval()
    bert, tokenizer = as_bert(roberta, Tokenizer(BPE({entry: n for n, entry in enumerate(entries)}, [])))
    pieces = torch.tensor([tokenizer.encode("i Singing texas").ids])
    expected = roberta(torch.tensor([[0, 4, 5, 7, 8, 2]])).last_hidden_state
    torch.testing.assert_close(bert.eval()(pieces).last_hidden_state, expected)


def test_a_finished_checkpoint_is_resumed_not_retrained(tmp_path):
    recipe, checkpoint = replace(RECIPE, epochs=1), tmp_path / "checkpoint.pt"
    first, _ = fitting.fit([Sample(call(4), SCHEME)], recipe, checkpoint)
    second, _ = fitting.fit([Sample(call(4), SCHEME)], replace(recipe, seed=1), checkpoint)
    assert torch.equal(first.votes.weight, second.votes.weight)


def test_every_style_keeps_words_with_their_utterances():
    conversation = timed_call(6)
    sample, styles = Sample(conversation, SCHEME, Chances(wordless=0.5)), set()
    for seed in range(100):
        rows, owners = sample.draw(Random(seed))
        speakers = [row.speaker for row in rows for _ in row.words]
        assert all(
            speaker in (None, conversation[i].speaker) for speaker, i in zip(speakers, owners, strict=True)
        )
        styles.add((rows[0].fixed, rows[0].words[0].start is None))
    assert len(styles) == 4


def test_excerpts_keep_their_own_beliefs_and_train_in_batches_of_their_own():
    excerpts = list(Sample(call(3), SCHEME).excerpts(1, Random(0)))
    assert [SCHEME.tags[excerpt.beliefs[0].argmax()] for excerpt in excerpts] == [
        act for *_, act in LINES * 3
    ]
    windows = [{"pieces": np.zeros(length)} for length in [8, 32] * 8]
    batches = _batches(windows, replace(RECIPE, short_batch=8), Random(0))
    assert sorted([len(window["pieces"]) for window in batch] for batch in batches) == [
        [8] * 8,
        *[[32] * 4] * 2,
    ]


def test_the_live_graph_is_causal_like_its_network(tmp_path):
    torch.manual_seed(0)
    network = live_network.LiveNetwork(toy()[0], list(range(19)), 5).eval()
    for parameter in network.parameters():
        parameter.data += 0.2 * torch.randn_like(parameter)
    pieces, features = torch.randint(19, (1, 12)), torch.rand(1, 12, LIVE_FEATURES)
    expected = network(pieces, features)[:, :6].detach().numpy()
    np.testing.assert_allclose(network(pieces[:, :6], features[:, :6]).detach(), expected, atol=1e-4)
    live_network.export(network, tmp_path / "network.onnx")
    session = onnxruntime.InferenceSession(tmp_path / "network.onnx")
    (found,) = session.run(None, {"pieces": pieces.numpy(), "features": features.numpy()})
    assert np.abs(found[:, :6] - expected).mean() < 0.1 * expected.std()  # int8 rounding


def test_in_a_meeting_one_speaker_is_taught_against_all_the_others():
    talk = timed_call(30)
    for number, utterance in enumerate(talk):
        utterance.speaker, utterance.act = "ABC"[number % 3], ["sd", "sv", "qy"][number % 3]
    found = list(deliveries.windows(moments(talk, SCHEME), Vocabulary(toy()[1]), SCHEME, Random(0)))
    assert found
    for window in found:
        taught = window["true_act"] >= 0
        assert len(set(window["true_act"][taught])) == len(set(window["features"][taught, len(Mark)])) == 1


def test_an_excerpt_that_loses_all_its_words_is_left_out():
    untimed = Utterance("Um.", "A", words=[Word("Um.")], act="b")
    assert Sample(Conversation([untimed]), SCHEME, Chances(timed=1, fluent=1)).draw(Random(0)) == ([], [])


def test_a_trained_live_network_tells_feedback_from_an_answer(tmp_path):
    bert, tokenizer = toy()
    untrained = Trained(Network(bert, len(SCHEME)), tokenizer)
    stream = Stream(live.fit([timed_call(20)] * 8, SCHEME, untrained, tmp_path, RECIPE))
    floor = [stream.hear(speaker, text).takes_floor for speaker, text, _ in LINES]
    assert floor[1] > 0.5 > floor[3]
