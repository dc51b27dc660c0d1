"""Choosing a method for the data."""

import logging
from collections.abc import Sequence
from statistics import median

from dialact.conversation import Conversation
from dialact.schemes import Scheme
from dialact.training.examples import is_talk

log = logging.getLogger(__name__)

MOST_TO_EMBED = 60_000
"""Rows. Embedding more would take many minutes, where the word models take seconds."""
DOCUMENT_WORDS = 150
"""From about this length on, an encoder reads only a text's beginning."""


def choose(conversations: Sequence[Conversation], scheme: Scheme) -> str:
    """What `--method auto` stands for: a name from METHODS, or several joined by "+".

    It goes by the data alone, never by what is installed, so the same command gives the same model anywhere.
    """
    method, why = _choice(conversations, scheme)
    log.info("chose --method %s, since %s", method, why)
    return method


def _choice(conversations: Sequence[Conversation], scheme: Scheme) -> tuple[str, str]:
    rows = [row for conversation in conversations for row in conversation]
    if scheme.agent_only:
        return "ngram", "an agent repeats its phrases"
    if 2 * sum(bool(row.nbest) for row in rows) > len(rows):
        return "ngram", "it can weigh the rows' N-best lists"
    documents = median(len(row.text.split()) for row in rows) >= DOCUMENT_WORDS
    if len(rows) > MOST_TO_EMBED:
        method = "keywords" if documents else "ngram"
        return (
            method,
            f"{len(rows):,} rows would take long to embed; --method encoder is slower and may do better",
        )
    if is_talk(conversations):
        return "embedding+ngram", "the rows are talk, in which the neighbours and the exact words count"
    if documents:
        return "embedding+keywords", "the rows are documents, of which an encoder reads only the beginning"
    return "embedding", "the rows are short and independent"
