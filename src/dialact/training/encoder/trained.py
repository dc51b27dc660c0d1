"""A fine-tuned network with its tokenizer: kept in full precision for more training, or quantized for use."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, Self

import torch
from tokenizers import Tokenizer
from transformers import BertConfig, BertModel

from dialact.atomic import replacing
from dialact.sources.encoder.runtime import NETWORK, Encoder, Settings
from dialact.training.encoder.export import export
from dialact.training.encoder.network import Network


class Trained(NamedTuple):
    network: Network
    tokenizer: Tokenizer

    def quantized(self, settings: Settings, threads: int) -> Encoder:
        with TemporaryDirectory() as scratch:
            export(self.network, graph := Path(scratch, NETWORK), settings.window)
            return Encoder(graph.read_bytes(), self.tokenizer, settings, threads)

    def save(self, path: Path) -> None:
        state = {
            "config": self.network.bert.config.to_json_string(),
            "weights": self.network.state_dict(),
            "tokenizer": self.tokenizer.to_str(),
        }
        with replacing(path) as draft:
            torch.save(state, draft)

    @classmethod
    def load(cls, path: Path) -> Self:
        state = torch.load(path, weights_only=True)
        config = BertConfig(**json.loads(state["config"]) | {"attn_implementation": "eager"})
        network = Network(BertModel(config, add_pooling_layer=False), len(state["weights"]["votes.bias"]) - 1)
        network.load_state_dict(state["weights"])
        return cls(network.eval(), Tokenizer.from_str(state["tokenizer"]))
