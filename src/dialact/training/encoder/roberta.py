"""RoBERTa as an uncased BERT, so that it trains and runs like any other base."""

import re

import torch
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors
from transformers import BertConfig, BertModel, RobertaModel

_SPECIAL = {"[PAD]": "<pad>", "[UNK]": "<unk>", "[CLS]": "<s>", "[SEP]": "</s>"}
_PIECE = re.compile(r"Ġ(?P<word>[A-Za-z]+|[!-~])|(?P<rest>[a-z]+|\d)")
_UNUSED = 500
_FIRST_POSITION = 2  # RoBERTa counts from behind its padding token


def as_bert(roberta: RobertaModel, tokenizer: Tokenizer) -> tuple[BertModel, Tokenizer]:
    """The layers are the same. Only the embeddings and the vocabulary are rearranged."""
    old = _word_pieces(tokenizer)
    weights, config = roberta.state_dict(), roberta.config.to_dict()
    words, places = (f"embeddings.{name}_embeddings.weight" for name in ("word", "position"))
    weights[words] = weights[words][torch.tensor(list(old.values()))]
    weights[places] = weights[places][_FIRST_POSITION:]
    config |= {
        "model_type": "bert",
        "vocab_size": len(old),
        "pad_token_id": 0,
        "attn_implementation": "eager",
    }
    config["max_position_embeddings"] -= _FIRST_POSITION
    bert = BertModel(BertConfig(**config), add_pooling_layer=False)
    bert.load_state_dict(weights)

    numbers = {piece: number for number, piece in enumerate(old)}
    uncased = Tokenizer(models.WordPiece(numbers))
    uncased.normalizer, uncased.pre_tokenizer = (
        normalizers.BertNormalizer(),
        pre_tokenizers.BertPreTokenizer(),
    )
    uncased.post_processor = processors.BertProcessing(
        *((name, numbers[name]) for name in ("[SEP]", "[CLS]"))
    )
    uncased.add_special_tokens(list(_SPECIAL))
    return bert, uncased


def _word_pieces(tokenizer: Tokenizer) -> dict[str, int]:
    """RoBERTa's number for each piece. A word gets that of its commonest case, which comes first."""
    vocabulary = tokenizer.get_vocab()
    pieces = {name: vocabulary[token] for name, token in _SPECIAL.items()}
    for token in sorted(vocabulary, key=vocabulary.__getitem__):
        if match := _PIECE.fullmatch(token):
            pieces.setdefault(match["word"].lower() if match["word"] else f"##{token}", vocabulary[token])
    return pieces | {f"[unused{number}]": pieces["[UNK]"] for number in range(_UNUSED)}
