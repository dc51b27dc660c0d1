"""Telling the acts that a model wrote into a file from the labels that people gave."""

from dataclasses import replace

from dialact.conversation import Conversation, Utterance


def is_guess(row: Utterance) -> bool:
    """Whether a model's act is all that the row has."""
    return row.confidence is not None and row.reference is None


def without_guesses(talk: Conversation) -> Conversation:
    return replace(talk, utterances=[replace(row, act=None) if is_guess(row) else row for row in talk])
