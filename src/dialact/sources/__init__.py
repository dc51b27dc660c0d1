"""The sources of evidence. A new one takes a module and a line in this table."""

from pkgutil import resolve_name

from dialact.errors import ModelError
from dialact.tagger.roles import Source

SOURCES = {
    "date": "dialact.sources.date.source:DateModel",
    "embedding": "dialact.sources.embedding.source:Embedding",
    "encoder": "dialact.sources.encoder.runtime:Encoder",
    "intonation": "dialact.sources.intonation:Intonation",
    "keywords": "dialact.sources.keywords:Keywords",
    "ngram": "dialact.sources.ngram.source:Ngrams",
    "patterns": "dialact.sources.patterns.source:Patterns",
    "rules": "dialact.sources.rules.source:Rules",
    "tree": "dialact.sources.tree.source:Trees",
    "wordless": "dialact.sources.wordless:Wordless",
}


def source_class(kind: str) -> type[Source]:
    if kind not in SOURCES:
        raise ModelError(f"the model has a source of kind '{kind}', which needs a newer dialact")
    found: type[Source] = resolve_name(SOURCES[kind])
    return found
