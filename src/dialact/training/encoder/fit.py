"""Fine-tuning the encoder to find boundaries and acts together."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

import torch
from torch import Tensor

from dialact.sources.encoder.inputs import Vocabulary
from dialact.training.encoder.network import Network, Verdicts, pretrained, set_dropout
from dialact.training.encoder.optimize import Batch, Recipe, Window, binary_loss, optimize
from dialact.training.encoder.samples import Sample
from dialact.training.encoder.trained import Trained
from dialact.training.encoder.vocabulary import shrunk, with_whole_words
from dialact.training.encoder.windows import windows

__all__ = ["Recipe", "fit", "refine"]

_NEVER = -1e4


def fit(samples: Sequence[Sample], recipe: Recipe, checkpoint: Path | None = None) -> Trained:
    """Fine-tune `recipe.base`. The checkpoint is written after each epoch, and resumed if it exists."""
    torch.manual_seed(recipe.seed)
    bert, tokenizer = pretrained(recipe.base)
    counts = Counter(word for sample in samples for word in sample.words)
    tokenizer = with_whole_words(bert, tokenizer, counts)
    if recipe.vocabulary:
        tokenizer = shrunk(bert, tokenizer, counts, recipe.vocabulary)
    return refine(Trained(Network(bert, samples[0].beliefs.shape[1]), tokenizer), samples, recipe, checkpoint)


def refine(
    trained: Trained, samples: Sequence[Sample], recipe: Recipe, checkpoint: Path | None = None
) -> Trained:
    """Train a network further, in place."""
    network, vocabulary = trained.network, Vocabulary(trained.tokenizer)
    set_dropout(network.bert, recipe.dropout)

    def draw(rng: Random) -> Iterator[Window]:
        for sample in samples:
            yield from windows(sample, vocabulary, recipe.window, rng)

    def loss(batch: Batch) -> Tensor:
        with torch.autocast("cpu", torch.bfloat16):
            present = None if batch["present"].all() else batch["present"]
            verdicts = network(batch["pieces"], batch["features"], batch["following"], present)
        return _act_loss(verdicts, batch) + recipe.boundary_weight * binary_loss(
            verdicts.boundary, batch["true_ends"]
        )

    optimize(network, draw, loss, recipe, checkpoint)
    return trained


def _act_loss(verdicts: Verdicts, batch: Batch) -> Tensor:
    """One loss per utterance, counted by how much of it lies in the window."""
    beliefs, share = batch["beliefs"], batch["share"]
    member = batch["true_utterance"].unsqueeze(1) == torch.arange(share.shape[1])[:, None]
    logits = verdicts.weight.unsqueeze(1).masked_fill(~member, _NEVER).softmax(-1) @ verdicts.votes
    # Among several candidates, the network's own odds decide: that maximizes the chance of any of them.
    chosen = logits.detach().masked_fill(beliefs == 0, _NEVER).softmax(-1)
    taught = torch.where(beliefs.sum(-1, keepdim=True) > 1.5, chosen, beliefs) * share.unsqueeze(-1)
    return -(logits.log_softmax(-1) * taught).sum() / taught.sum().clamp(min=1)
