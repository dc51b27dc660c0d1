"""The tiers that hold a result, in TextGrid and ELAN alike."""

from collections import defaultdict
from collections.abc import Collection
from itertools import count
from typing import NamedTuple

from dialact.conversation import Conversation
from dialact.formats.spans import Span, spans
from dialact.formats.tiers import Tier
from dialact.formats.timeline import Interval


class Layer(NamedTuple):
    """Utterances of one speaker that don't overlap, as tiers. `acts` has an interval for each of `speech`."""

    speech: Tier
    acts: Tier
    words: Tier


def layers(conversation: Conversation, format: str, taken: Collection[str]) -> list[Layer]:
    """The tiers to write, with names that aren't among those `taken` in the file already."""
    stacks: dict[str | None, list[list[Span]]] = defaultdict(list)
    for span in sorted(spans(conversation, format), key=lambda span: span.start):
        stack = stacks[span.utterance.speaker]
        if (free := next((layer for layer in stack if layer[-1].end <= span.start), None)) is None:
            stack.append(free := [])
        free.append(span)
    for run in count(1):
        found = [
            _layer(
                layer, (f" {depth}" if depth > 1 else "") + (f" #{run}" if run > 1 else ""), fresh=not taken
            )
            for stack in stacks.values()
            for depth, layer in enumerate(stack, 1)
        ]
        if not any(tier.name in taken for layer in found for tier in (layer.speech, layer.acts)):
            break
    return found


def _layer(placed: list[Span], ending: str, fresh: bool) -> Layer:
    speaker = placed[0].utterance.speaker
    speech, acts, words = (
        Tier(f"{speaker} - {kind}{ending}" if speaker else kind + ending, [], speaker)
        for kind in ("utterance", "act", "words")
    )
    if fresh and speaker and not ending and not Tier(speaker).role.stated:
        speech.name = speaker
    for start, end, u in placed:
        speech.intervals.append(Interval(start, end, u.text))
        acts.intervals.append(Interval(start, end, u.act or ""))
        for text, began, ended in u.words if fresh else ():
            reached = words.intervals[-1].end if words.intervals else 0.0
            if began is not None and ended is not None and (began := max(began, reached)) < ended:
                words.intervals.append(Interval(began, ended, text))
    return Layer(speech, acts, words)
