"""The live network: the lower layers of a fine-tuned encoder, made causal."""

import copy
from pathlib import Path

import numpy as np
import onnx
from torch import Tensor, nn
from transformers import BertModel

from dialact.live.decision import SILENCES
from dialact.live.inputs import FEATURES
from dialact.live.listener import CONTEXT
from dialact.training.encoder.export import embedding_graph, per_piece
from dialact.training.encoder.network import Trunk

LAYERS = 4


class LiveNetwork(Trunk):
    def __init__(self, encoder: BertModel, pieces: list[int], acts: int) -> None:
        """`pieces` are the encoder's word pieces to keep."""
        config = copy.deepcopy(encoder.config)
        config.is_decoder, config.use_cache = True, False
        config.num_hidden_layers = min(LAYERS, config.num_hidden_layers)
        config.vocab_size, config.max_position_embeddings = len(pieces), CONTEXT + 1
        super().__init__(BertModel(config, add_pooling_layer=False), FEATURES)
        weights = encoder.state_dict()
        for table, rows in [("word", pieces), ("position", list(range(CONTEXT + 1)))]:
            weights[f"embeddings.{table}_embeddings.weight"] = weights[
                f"embeddings.{table}_embeddings.weight"
            ][rows]
        self.bert.load_state_dict(weights, strict=False)
        self.verdicts = nn.Linear(config.hidden_size, acts + 1 + len(SILENCES))

    def forward(self, pieces: Tensor, features: Tensor) -> Tensor:
        verdicts: Tensor = self.verdicts(self.states(pieces, features))
        return verdicts.float()


def export(network: LiveNetwork, path: Path) -> None:
    """`LiveNetwork.forward` for one window."""
    graph, embedded, inputs = embedding_graph(network, CONTEXT + 1)
    future = np.triu(np.full((1, 1, CONTEXT + 1, CONTEXT + 1), -1e4, np.float32), k=1)
    length = graph.op("Shape", "pieces", start=1)
    unseen = graph.op("Slice", future, [0, 0], graph.op("Concat", length, length, axis=0), [2, 3])
    verdicts = graph.float_linear(graph.layers(embedded, attention_bias=unseen), "verdicts")
    onnx.save(graph.model(inputs, per_piece(verdicts, network.verdicts.out_features)), path)
