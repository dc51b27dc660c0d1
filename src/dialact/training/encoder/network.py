"""The network: a pretrained BERT with a feature embedding below it, and act and boundary heads above."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import AutoModel, BertModel, RobertaModel

from dialact.sources.encoder.inputs import FEATURES
from dialact.training.encoder.roberta import as_bert


class Verdicts(NamedTuple):
    """Per piece. An utterance's act logits are its words' votes, averaged with softmax(weight)."""

    votes: Tensor
    weight: Tensor
    boundary: Tensor


class Trunk(nn.Module):
    """A BERT that also reads features of each piece."""

    def __init__(self, bert: BertModel, features: int) -> None:
        super().__init__()
        self.bert = bert
        self.features_in = nn.Linear(features, 128)
        self.features_out = nn.Linear(128, bert.config.hidden_size)
        # Start at about the scale of the word embeddings, so that neither drowns the other.
        nn.init.normal_(self.features_in.weight, std=0.5)
        nn.init.normal_(self.features_out.weight, std=0.002)
        nn.init.zeros_(self.features_out.bias)

    def states(self, pieces: Tensor, features: Tensor, present: Tensor | None = None) -> Tensor:
        added = self.features_out(self.features_in(features).relu())
        embedded = self.bert.embeddings.word_embeddings(pieces) + added
        states: Tensor = self.bert(inputs_embeds=embedded, attention_mask=present).last_hidden_state
        return states


class Network(Trunk):
    def __init__(self, bert: BertModel, acts: int) -> None:
        super().__init__(bert, FEATURES)
        self.votes = nn.Linear(bert.config.hidden_size, acts + 1)
        self.pair = nn.Linear(2 * bert.config.hidden_size, 128)
        self.boundary = nn.Linear(128, 1)

    def forward(
        self, pieces: Tensor, features: Tensor, following: Tensor, present: Tensor | None = None
    ) -> Verdicts:
        states = self.states(pieces, features, present)
        next_states = states.gather(1, following.unsqueeze(-1).expand_as(states))
        boundary = self.boundary(self.pair(torch.cat([states, next_states], dim=-1)).relu())
        votes = self.votes(states).float()
        return Verdicts(votes[..., :-1], votes[..., -1], boundary.float().squeeze(-1))

    def relabel(self, columns: Sequence[int | None]) -> None:
        """Change the scheme. Each new act starts as the old act in its column, or afresh for None."""
        old, self.votes = self.votes, nn.Linear(self.votes.in_features, len(columns) + 1)
        for new, column in enumerate([*columns, -1]):
            if column is not None:
                self.votes.weight.data[new], self.votes.bias.data[new] = old.weight[column], old.bias[column]


def pretrained(name: str) -> tuple[BertModel, Tokenizer]:
    # With plain attention and none of its own dropout, a step on a CPU takes half the time.
    model = AutoModel.from_pretrained(
        name,
        add_pooling_layer=False,
        attn_implementation="eager",
        hidden_dropout_prob=0.0,
        attention_probs_dropout_prob=0.0,
    )
    local = Path(name, "tokenizer.json")
    tokenizer = Tokenizer.from_file(str(local)) if local.is_file() else Tokenizer.from_pretrained(name)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return as_bert(model, tokenizer) if isinstance(model, RobertaModel) else (model, tokenizer)


class _SharedDropout(nn.Dropout):
    """One mask for all the windows of a batch, since random numbers are slow on a CPU."""

    def forward(self, states: Tensor) -> Tensor:
        return states * super().forward(torch.ones_like(states[:1])) if self.p else states


def set_dropout(bert: BertModel, share: float) -> None:
    for name, module in list(bert.named_modules()):
        if name.endswith(("embeddings", "output")) and hasattr(module, "dropout"):
            module.dropout = _SharedDropout(share)
