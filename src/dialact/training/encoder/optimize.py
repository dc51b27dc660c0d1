"""The training loop, which can be stopped and resumed."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from dialact.atomic import replacing
from dialact.progress import progress

log = logging.getLogger(__name__)

IGNORE = -1
"""A label that teaches nothing."""
Window = dict[str, NDArray[Any]]
Batch = dict[str, Tensor]


@dataclass(frozen=True)
class Recipe:
    base: str = "sentence-transformers/all-MiniLM-L6-v2"
    vocabulary: int | None = None
    """How many of the base's word pieces to keep, if not all."""
    epochs: int = 4
    window: int = 160
    batch: int = 16
    short_batch: int = 0
    """If given, windows of up to a quarter of the size go in batches of their own, this large."""
    learning_rate: float = 2.5e-4
    head_learning_rate: float = 1e-3
    weight_decay: float = 0.05
    warm_up: float = 0.04
    dropout: float = 0.0
    boundary_weight: float = 4.0
    seed: int = 0


def optimize(
    network: nn.Module,
    draw: Callable[[Random], Iterable[Window]],
    loss: Callable[[Batch], Tensor],
    recipe: Recipe,
    checkpoint: Path | None,
) -> None:
    """Train on the windows that `draw` gives for each epoch. The checkpoint is resumed if it exists."""
    optimizer, done = _optimizer(network.train(), recipe), 0
    if checkpoint and checkpoint.exists():
        state = torch.load(checkpoint, weights_only=True)
        network.load_state_dict(state["network"])
        optimizer.load_state_dict(state["optimizer"])
        done = state["epochs"]
    for epoch in range(done, recipe.epochs):
        rng = Random(f"{recipe.seed}:{epoch}")
        batches = _batches(list(draw(rng)), recipe, rng)
        name, losses = f"epoch {epoch + 1} of {recipe.epochs}", []
        with progress(name, len(batches), "batches") as advance, _two_workers() as workers:
            for step, batch in enumerate(batches, 1):
                position = (epoch + step / (len(batches) + 1)) / recipe.epochs
                for group in optimizer.param_groups:
                    group["lr"] = group["peak"] * min(
                        position / recipe.warm_up, (1 - position) / (1 - recipe.warm_up)
                    )
                losses.append(_backpropagate(loss, batch, workers))
                nn.utils.clip_grad_norm_(network.parameters(), 1.0)
                optimizer.step()
                optimizer.zero_grad()
                if step % 50 == 0:
                    log.debug("%s, step %d: loss %.3f", name, step, sum(losses[-50:]) / 50)
                advance(1)
        log.info("%s: loss %.3f", name, sum(losses) / len(losses))
        if checkpoint:
            state = {
                "network": network.state_dict(),
                "optimizer": optimizer.state_dict(),
                "epochs": epoch + 1,
            }
            with replacing(checkpoint) as draft:
                torch.save(state, draft)
    network.eval()


def _batches(windows: list[Window], recipe: Recipe, rng: Random) -> list[list[Window]]:
    rng.shuffle(windows)
    by_size: dict[int, list[Window]] = {}
    for window in windows:
        is_short = recipe.short_batch and 4 * len(window["pieces"]) <= recipe.window
        by_size.setdefault(recipe.short_batch if is_short else recipe.batch, []).append(window)
    batches = [
        own[first : first + size] for size, own in by_size.items() for first in range(0, len(own), size)
    ]
    rng.shuffle(batches)
    return batches


@contextmanager
def _two_workers() -> Iterator[ThreadPoolExecutor]:
    """Each gets half the threads. They meet once a step, where PyTorch's own meet at every operation."""
    threads = torch.get_num_threads()
    torch.set_num_threads(max(1, threads // 2))
    try:
        with ThreadPoolExecutor(min(2, threads)) as workers:
            yield workers
    finally:
        torch.set_num_threads(threads)


def _backpropagate(
    loss: Callable[[Batch], Tensor], windows: Sequence[Window], workers: ThreadPoolExecutor
) -> float:
    """Two gradients have the same sum in either order, so the workers' pace changes nothing."""

    def share_of_loss(half: Sequence[Window]) -> float:
        torch.autograd.backward(value := loss(_collate(half)) * len(half) / len(windows))
        return value.item()

    return sum(workers.map(share_of_loss, filter(None, [windows[::2], windows[1::2]])))


def _optimizer(network: nn.Module, recipe: Recipe) -> torch.optim.Optimizer:
    groups = [
        {
            "params": [
                parameter
                for name, parameter in network.named_parameters()
                if name.startswith("bert.") == is_bert and (parameter.ndim > 1) == is_matrix
            ],
            "peak": recipe.learning_rate if is_bert else recipe.head_learning_rate,
            "weight_decay": recipe.weight_decay if is_matrix else 0.0,
        }
        for is_bert in (True, False)
        for is_matrix in (True, False)
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)


def _collate(windows: Sequence[Window]) -> Batch:
    """Pad inputs with zeros, and labels (whose names start with "true_") with IGNORE."""
    return {
        key: nn.utils.rnn.pad_sequence(
            [torch.from_numpy(window[key]) for window in windows],
            batch_first=True,
            padding_value=IGNORE if key.startswith("true_") else 0,
        )
        for key in windows[0]
    }


def binary_loss(logits: Tensor, truth: Tensor, weight: Tensor | float = 1.0) -> Tensor:
    """The weighted mean cross-entropy where the truth is known."""
    counted = (truth != IGNORE) * weight
    losses = nn.functional.binary_cross_entropy_with_logits(logits, truth.clamp(min=0), reduction="none")
    return (losses * counted).sum() / counted.sum().clamp(min=1)
