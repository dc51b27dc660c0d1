"""The tagger: segment, score, decode."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from dialact.conversation import Conversation, Utterance, by_start
from dialact.date.agents import to_label, with_agent
from dialact.errors import InputError, ModelError
from dialact.inputs import Reader, Taggable, as_conversation, read_one
from dialact.insight.links import add_replies
from dialact.live.listener import Listener
from dialact.live.stream import Stream
from dialact.parallel import cores, ordered_map
from dialact.schemes import Act, Scheme
from dialact.sources.intonation import Intonation
from dialact.tagger.card import Card
from dialact.tagger.decoder import Decoder
from dialact.tagger.language import other_language
from dialact.tagger.locate import BUNDLED, LIVE, bundled_names
from dialact.tagger.roles import Scores, Segmenter, Source
from dialact.tagger.scope import NONE, with_none
from dialact.tagger.segments import is_fixed

MOST_ALTERNATIVES = 3
LEAST_ALTERNATIVE = 0.02


@dataclass(frozen=True)
class Tagger:
    """Says what each utterance does. It holds no state, so threads can share one."""

    card: Card
    scheme: Scheme = field(repr=False)
    sources: Sequence[Source] = field(repr=False)
    decoder: Decoder = field(repr=False)
    segmenter: Segmenter | None = field(default=None, repr=False)
    """Without one, each row is an utterance."""
    threads: int = field(default_factory=cores, repr=False)
    task: Mapping[str, str | None] = field(default_factory=dict, repr=False)
    """For a model of a sub-task: the class of each act of the full scheme, or None if it is left out."""
    listener: Listener | None = field(default=None, repr=False)

    def tag(
        self,
        talk: Taggable,
        *,
        keep_segments: bool = False,
        any_language: bool = False,
        agent: str | None = None,
    ) -> Conversation:
        """Tag a file, a Conversation or (speaker, text) pairs. The input is left as it was.

        Rows are cut and joined into utterances unless `keep_segments` is set. `agent` names the speaker
        to label, for a scheme that labels only the agent.
        """
        if isinstance(talk, str | os.PathLike):
            talk = read_one(talk, Reader(recognize=self.reads_words))
        conversation = as_conversation(talk)
        if conversation and agent is not None:
            [conversation] = with_agent([conversation], agent)
        return self.tag_with_scores(conversation, keep_segments=keep_segments, any_language=any_language)[0]

    def tag_with_scores(
        self, conversation: Conversation, *, keep_segments: bool = False, any_language: bool = False
    ) -> tuple[Conversation, list[Scores]]:
        """The tagged conversation, and each source's scores that led to it."""
        if not conversation:
            return replace(conversation, utterances=[]), []
        if not any_language:
            self._check_language(conversation)
        conversation = replace(conversation, utterances=by_start(conversation), pieces=None)
        own_scores = None
        if self.segmenter and not keep_segments and not all(map(is_fixed, conversation)):
            conversation, own_scores = self.segmenter.segment(conversation)
        scores = self.scores(conversation, own_scores)
        probabilities = self.decoder.probabilities(scores, conversation)
        utterances = self._labelled(conversation, with_none(probabilities, self.scheme, self.sources, scores))
        add_replies(utterances, self.scheme)
        return replace(conversation, utterances=utterances), scores

    def tag_all(
        self, talks: Iterable[Taggable], *, keep_segments: bool = False, any_language: bool = False
    ) -> Iterator[Conversation]:
        """Tag many conversations, in order, keeping every core busy even when they are short."""
        tag = partial(self.tag, keep_segments=keep_segments, any_language=any_language)
        threads = self.threads + (self.threads > 1)
        return ordered_map(tag, talks, min(threads, len(talks)) if isinstance(talks, Sized) else threads)

    @property
    def reads_words(self) -> bool:
        return any(getattr(source, "reads_words", True) for source in self.sources)

    def stream(self) -> Stream:
        """Start tagging a call as it happens."""
        if self.listener is None:
            able = ", ".join(name for name in bundled_names() if (BUNDLED / name / LIVE).is_dir())
            raise ModelError(f"the model '{self.card.name}' has no live network; bundled with one: {able}")
        return Stream(self.listener, next((s for s in self.sources if isinstance(s, Intonation)), None))

    def scores(self, conversation: Conversation, from_segmenter: Scores | None = None) -> list[Scores]:
        """What each source says of the utterances as they stand."""
        return [
            from_segmenter
            if from_segmenter is not None and source is self.segmenter  # type: ignore[comparison-overlap]
            else source.score(conversation)
            for source in self.sources
        ]

    def _check_language(self, conversation: Conversation) -> None:
        if self.card.language and (found := other_language(conversation, self.card.language)):
            raise InputError(
                f"{conversation.source or conversation.name}: the talk is in language '{found}', but "
                f"the model '{self.card.name}' knows only '{self.card.language}'. Train one with "
                "`dialact train LABELLED -o MODEL`, or go ahead with --any-language (any_language=True)"
            )

    def _labelled(self, conversation: Conversation, probabilities: NDArray[np.float64]) -> list[Utterance]:
        ranked = np.argsort(-probabilities, axis=1, kind="stable")[:, : MOST_ALTERNATIVES + 1]
        chances = np.take_along_axis(probabilities, ranked, axis=1).round(4)
        tags, acts = [*self.scheme.tags, None], [*self.scheme, Act("", NONE)]
        wanted = to_label(conversation, self.scheme)
        numbered = any(utterance.id is not None for utterance in conversation)
        return [
            replace(
                utterance,
                id=utterance.id if numbered else number,
                act=tags[best],
                name=acts[best].name,
                group=acts[best].group,
                confidence=confidence,
                alternatives=alternatives(zip(map(tags.__getitem__, others), rest, strict=True)),
                reference=utterance.label,
            )
            if wanted[number]
            else _passed_over(utterance, utterance.id if numbered else number)
            for number, (utterance, (best, *others), (confidence, *rest)) in enumerate(
                zip(conversation, ranked.tolist(), chances.tolist(), strict=True)
            )
        ]


def alternatives(ranked: Iterable[tuple[str | None, float]]) -> dict[str, float]:
    """The runners-up that are worth showing."""
    return {act: p for act, p in islice(ranked, MOST_ALTERNATIVES) if act and p >= LEAST_ALTERNATIVE}


def _passed_over(row: Utterance, number: int | str | None) -> Utterance:
    return replace(
        row, id=number, act=None, name=None, group=None, confidence=None, alternatives={}, reference=row.label
    )
