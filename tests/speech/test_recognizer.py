"""What is made of the decoder's output, with the real tokenizer and a stand-in for the decoder."""

import copy
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dialact.speech import SpeechOptions, pieces
from dialact.speech.models import Models
from dialact.speech.passages import Heard
from dialact.speech.recognizer import Sound
from dialact.speech.timeline import Span


@pytest.fixture(scope="module")
def read():
    """read(text) gives the words of a 29-second passage for which the decoder would write that text."""
    recognizer = copy.copy(Models(SpeechOptions(asr="tiny")).recognizer())

    def words(text):
        def generate(*_, max_length, **__):
            written = recognizer._tokenizer("en").encode(text)[: max_length // 2]
            return [SimpleNamespace(sequences_ids=[written], scores=[-0.1], no_speech_prob=0)]

        recognizer._model = SimpleNamespace(generate=generate, is_multilingual=True)
        return recognizer.read(Sound(None, 29), "en").words

    return words


def test_a_reading_that_was_cut_off_is_not_taken_for_the_whole_passage(read):
    numbers = [str(n * 7919 % 10007) for n in range(1, 200)]
    assert read(" ".join(numbers[:50])) == numbers[:50]
    assert read(" ".join(numbers)) == []


def test_only_words_of_unspaced_scripts_come_in_pieces(read):
    first, *rest = read("Unbelievable! もう夜です。")
    assert first == "Unbelievable!"
    assert len(rest) > 1 and rest[-1].endswith("す。")


@given(st.lists(st.from_regex("[夜すคa1][夜すค่a1。、]{0,5}", fullmatch=True), max_size=5))
def test_pieces_join_into_the_words_that_they_came_from(read, words):
    found = read(" ".join(words))
    heard = pieces.joined(Heard(text, Span(n, n + 1)) for n, text in enumerate(found))
    assert [word.text for word in heard] == words
    assert sum(word.span.size for word in heard) == len(found)
