"""Fitting a pretrained vocabulary to talk: whole words for frequent forms, and fewer pieces in all."""

import json
from collections import Counter
from collections.abc import Mapping

from tokenizers import Tokenizer
from torch import nn
from transformers import BertModel

from dialact.sources.encoder.inputs import Vocabulary
from dialact.training.pruning import pruned


def with_whole_words(bert: BertModel, tokenizer: Tokenizer, counts: Mapping[str, int]) -> Tokenizer:
    """Give BERT's unused entries to frequent words that it would split, such as "don't" and "uh-huh"."""
    config = json.loads(tokenizer.to_str())
    entries: dict[str, int] = config["model"]["vocab"]
    unused = [entry for entry in entries if entry.startswith("[unused")]
    split = Counter(
        {word: n for word, n in counts.items() if n >= 40 and word not in entries and " " not in word}
    )
    table = bert.embeddings.word_embeddings.weight.data
    for entry, (word, _) in zip(unused, split.most_common(), strict=False):
        entries[word] = entries.pop(entry)
        parts = table[
            tokenizer.encode(
                word.replace("'", " ").replace("-", " ").strip("[]"), add_special_tokens=False
            ).ids
        ]
        table[entries[word]] = parts.sum(0) / len(parts) ** 0.5
    return Tokenizer.from_str(json.dumps(config))


def shrunk(bert: BertModel, tokenizer: Tokenizer, counts: Mapping[str, int], size: int) -> Tokenizer:
    """Keep about `size` pieces: those used more than once, and then BERT's commonest, which come first."""
    vocabulary, uses = Vocabulary(tokenizer), Counter[int]()
    for word, count in counts.items():
        uses.update(dict.fromkeys(vocabulary.hear(word)[0], count))
    words = [number for piece, number in tokenizer.get_vocab().items() if piece.isascii() and piece.isalpha()]
    ranked = dict.fromkeys([*(piece for piece, count in uses.most_common() if count > 1), *sorted(words)])
    tokenizer, kept = pruned(tokenizer, set(list(ranked)[:size]))
    table = bert.embeddings.word_embeddings.weight.data[kept]
    bert.embeddings.word_embeddings = nn.Embedding(len(kept), table.shape[1], padding_idx=0, _weight=table)
    bert.config.vocab_size = len(kept)
    return tokenizer
