"""The `encoder` method: fine-tuning a pretrained BERT on the user's labels."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from dialact.conversation import Conversation
from dialact.errors import InputError, ModelError, needs_extra
from dialact.schemes import Scheme
from dialact.sources.embedding.source import Embedding, Example
from dialact.sources.encoder import runtime
from dialact.training.embedding import trainer as embedding
from dialact.training.embedding.bases import MULTILINGUAL_WORDPIECE, SMALL, is_english
from dialact.training.embedding.pretrained import CONFIG, TOKENIZER, folder_of
from dialact.training.examples import is_talk
from dialact.training.folds import by_conversation
from dialact.training.options import TrainOptions

if TYPE_CHECKING:
    from dialact.training.encoder.optimize import Recipe

_WORDS_SEEN = 1_000_000
_EPOCHS = range(3, 13)
"""Less data gets more epochs, within this range, until about that many words have been seen."""


@dataclass(frozen=True)
class Settings:
    base: str = ""
    """A BERT's repository or folder. By default, one is chosen for the language."""
    epochs: int = 0
    """0 chooses by the size of the data."""
    learning_rate: float = 2e-4

    def __post_init__(self) -> None:
        if self.epochs < 0 or not 0 < self.learning_rate < 1:
            raise InputError("encoder.epochs can't be negative, and encoder.learning_rate is between 0 and 1")


def train(
    conversations: Sequence[Conversation], scheme: Scheme, options: TrainOptions
) -> runtime.Encoder | Embedding:
    """Talk gives a tagger that is its own segmenter, and independent rows an `embedding` source."""
    settings = options.applied_to(Settings())
    with needs_extra("train", "--method encoder"):
        import torch
        from transformers.utils import logging

        from dialact.training.encoder.optimize import Recipe

    logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    words = sum(len(row.text.split()) + 1 for rows in conversations for row in rows)
    recipe = Recipe(
        base=_bert(settings.base or (SMALL if is_english(conversations) else MULTILINGUAL_WORDPIECE)),
        epochs=settings.epochs or min(max(math.ceil(_WORDS_SEEN / words), _EPOCHS[0]), _EPOCHS[-1]),
        batch=8,
        learning_rate=settings.learning_rate,
        seed=options.seed,
    )
    threads = torch.get_num_threads()
    torch.set_num_threads(options.threads)
    try:
        return (_for_talk if is_talk(conversations) else _for_rows)(
            conversations, scheme, recipe, options.threads
        )
    finally:
        torch.set_num_threads(threads)


def _bert(base: str) -> str:
    folder = folder_of(base)
    kinds = (
        json.loads((folder / CONFIG).read_bytes()).get("model_type"),
        "[CLS]" in (folder / TOKENIZER).read_text("utf-8"),
    )
    if kinds != ("bert", True):
        raise ModelError(f"{base}: --method encoder needs a BERT with a WordPiece vocabulary")
    return str(folder)


def _for_talk(
    conversations: Sequence[Conversation], scheme: Scheme, recipe: "Recipe", threads: int
) -> runtime.Encoder:
    from dialact.training.encoder.fit import fit
    from dialact.training.encoder.samples import Sample

    trained = fit([Sample(conversation, scheme) for conversation in conversations], recipe)
    return trained.quantized(runtime.Settings(window=recipe.window), threads)


def _for_rows(
    conversations: Sequence[Conversation], scheme: Scheme, recipe: "Recipe", threads: int
) -> Embedding:
    from dialact.training.embedding.tuning import tuned
    from dialact.training.encoder.network import pretrained

    # The encoder knows its own examples too well, so the threshold needs some that it never saw.
    seen, unseen = next(by_conversation(conversations, 10, recipe.seed), (conversations, []))
    examples = [Example(row.text, row.label) for rows in seen for row in rows if row.label is not None]
    embedder = tuned(*pretrained(recipe.base), lambda rng: examples, scheme, recipe, threads)
    settings = embedding.Settings()
    held_out = [row for rows in unseen for row in rows]
    source = embedding.fit(embedder, seen, scheme, replace(settings, reject=0), recipe.seed)
    return embedding.with_threshold(source, held_out, settings.reject)
