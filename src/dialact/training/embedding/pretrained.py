"""From a sentence encoder's published weights to an Embedder, without PyTorch."""

import functools
import json
import logging
from collections import ChainMap
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper
from safetensors import safe_open
from tokenizers import Tokenizer

from dialact import hub
from dialact.errors import ModelError
from dialact.sources.embedding.embedder import MOST_PIECES, Embedder
from dialact.training.bert_graph import PLACES, BertGraph, Weights

log = logging.getLogger(__name__)

FILES = CONFIG, WEIGHTS, TOKENIZER = "config.json", "model.safetensors", "tokenizer.json"
REMEMBERED = 100_000

_OFFSETS = "encoder.relative_attention_bias.weight"
_FIRST_PLACE = {"bert": 0, "mpnet": 2, "roberta": 2, "xlm-roberta": 2}
_MPNET_NAMES = {
    "attention.attn.q": "attention.self.query",
    "attention.attn.k": "attention.self.key",
    "attention.attn.v": "attention.self.value",
    "attention.attn.o": "attention.output.dense",
    "attention.LayerNorm": "attention.output.LayerNorm",
}


@functools.lru_cache(maxsize=1)  # every fold of a training run shares it, and so embeds no text again
def pretrained(base: str, threads: int) -> Embedder:
    """`base` is a Hugging Face repository or a folder."""
    folder = folder_of(base)
    log.info("starting from %s", base)
    try:
        config = json.loads((folder / CONFIG).read_bytes())
        if config["model_type"] not in _FIRST_PLACE:
            raise ValueError(f"it is {config['model_type']}, not one of {', '.join(_FIRST_PLACE)}")
        network = sentence_network(_Published(folder / WEIGHTS), config)
        tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
    except Exception as error:  # the tokenizer raises a bare Exception
        raise ModelError(f"{base}: not a sentence encoder that dialact can run: {error}") from error
    return Embedder(network, tokenizer, threads, REMEMBERED)


def folder_of(base: str) -> Path:
    local = Path(base).expanduser()
    if not local.is_dir():
        try:
            return hub.fetch(base, FILES)
        except ModelError as error:
            raise ModelError(f"{error}; --method ngram and --method keywords need no download") from error
    if missing := [name for name in FILES if not (local / name).is_file()]:
        raise ModelError(f"{base}: a sentence encoder's folder needs {', '.join(missing)}")
    return local


def sentence_network(weights: Weights, config: Mapping[str, Any]) -> bytes:
    """An ONNX graph from a text's pieces to its two views."""
    places = weights[PLACES][_FIRST_PLACE[config["model_type"]] :][:MOST_PIECES]
    named = ChainMap({PLACES: places}, weights)  # type: ignore[arg-type]  # only the first map is written to
    graph = BertGraph(named, config["num_attention_heads"], config["layer_norm_eps"], scale_by_piece=True)
    states = graph.each_layer(graph.embed("pieces"), _attention_bias(graph) if _OFFSETS in named else None)
    lower = graph.op("Sum", *states[: 1 + 2 * (len(states) - 1) // 3])
    both = graph.op("Concat", states[-1], lower, axis=0)
    graph.op("ReduceMean", both, axes=[1], keepdims=0, name="views")
    model = graph.model(
        [helper.make_tensor_value_info("pieces", TensorProto.INT64, [1, "length"])],
        helper.make_tensor_value_info("views", TensorProto.FLOAT, [2, config["hidden_size"]]),
    )
    return bytes(model.SerializeToString())


class _Published(Mapping[str, NDArray[np.float32]]):
    """A file's weights under BERT's names. Each is read on use, so they are never all in memory."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with safe_open(path, "numpy") as file:
            self._names = {_bert_name(name): name for name in file.keys()}  # noqa: SIM118 (no dict)

    def __getitem__(self, name: str) -> NDArray[np.float32]:
        with safe_open(self._path, "numpy") as file:
            return np.asarray(file.get_tensor(self._names[name]), np.float32)

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


def _bert_name(name: str) -> str:
    for theirs, ours in _MPNET_NAMES.items():
        name = name.replace(theirs, ours)
    return name.removeprefix("bert.").removeprefix("roberta.").removeprefix("mpnet.")


def _attention_bias(graph: BertGraph) -> str:
    """MPNet adds a learned term for how far apart two pieces are."""
    length = graph.op("Shape", "pieces", start=1)
    buckets = graph.op("Slice", _distance_buckets(), [0, 0], graph.op("Concat", length, length, axis=0))
    return graph.op("Gather", graph.weights[_OFFSETS].T[None], buckets, axis=2)


def _distance_buckets() -> NDArray[np.int32]:
    """16 for each direction: one per distance below 8, then on a log scale up to 128."""
    ahead = np.arange(MOST_PIECES) - np.arange(MOST_PIECES)[:, None]
    far = np.minimum(15, 8 + 2 * np.log2(np.maximum(abs(ahead), 8) / 8))
    return np.asarray(np.where(abs(ahead) < 8, abs(ahead), far) + 16 * (ahead > 0), dtype=np.int32)
