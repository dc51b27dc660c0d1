"""Training the live network on every prefix of timed conversations."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

import torch
from torch import Tensor
from torch.nn import functional

from dialact.conversation import Conversation
from dialact.live.listener import Listener
from dialact.live.truth import moments
from dialact.schemes import Scheme
from dialact.sources.encoder.inputs import Vocabulary
from dialact.sources.encoder.runtime import NETWORK, TOKENIZER
from dialact.training.encoder.optimize import IGNORE, Batch, Recipe, Window, binary_loss, optimize
from dialact.training.encoder.trained import Trained
from dialact.training.live.deliveries import windows
from dialact.training.live.network import LiveNetwork, export
from dialact.training.pruning import pruned

RECIPE = Recipe(epochs=2, batch=48, learning_rate=3e-4)
FEWEST_USES = 4
"""Rarer word pieces are dropped, which keeps the network small."""


def fit(
    conversations: Sequence[Conversation],
    scheme: Scheme,
    encoder: Trained,
    folder: Path,
    recipe: Recipe = RECIPE,
    checkpoint: Path | None = None,
) -> Listener:
    """Train from a fine-tuned encoder, and write the result into `folder`."""
    torch.manual_seed(recipe.seed)
    bert, whole = encoder.network.bert, Vocabulary(encoder.tokenizer)
    calls = [call for conversation in conversations if (call := moments(conversation, scheme))]
    uses = Counter(piece for call in calls for moment in call for piece in whole.hear(moment.text)[0])
    tokenizer, pieces = pruned(whole.tokenizer, {piece for piece, n in uses.items() if n >= FEWEST_USES})
    vocabulary, network = Vocabulary(tokenizer), LiveNetwork(bert, pieces, len(scheme))

    def draw(rng: Random) -> Iterator[Window]:
        for call in calls:
            yield from windows(call, vocabulary, scheme, rng)

    def loss(batch: Batch) -> Tensor:
        with torch.autocast("cpu", torch.bfloat16):
            verdicts = network(batch["pieces"], batch["features"])
        acts, floor, complete = (
            verdicts[..., : len(scheme)],
            verdicts[..., len(scheme)],
            verdicts[..., len(scheme) + 1 :],
        )
        act_losses = functional.cross_entropy(
            acts.transpose(1, 2), batch["true_act"], ignore_index=IGNORE, reduction="none"
        )
        return (
            0.5 * (act_losses * batch["act_weight"]).sum() / batch["act_weight"].sum().clamp(min=1)
            + 2 * binary_loss(floor, batch["true_floor"], batch["floor_weight"])
            + binary_loss(complete, batch["true_complete"])
        )

    optimize(network, draw, loss, recipe, checkpoint)
    export(network, folder / NETWORK)
    tokenizer.save(str(folder / TOKENIZER), pretty=False)
    return Listener(folder, scheme)
