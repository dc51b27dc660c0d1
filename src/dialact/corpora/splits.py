"""Published splits that a corpus doesn't carry itself."""

from dialact.corpora.bundled import bundled


def members(corpus: str, split: str) -> list[str]:
    """The names of the conversations in one split: train, valid or test."""
    return list(bundled(f"{corpus}-splits")[split])
