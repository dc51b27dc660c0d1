"""Training a tagger: its sources, its grammar, and a decoder fitted on held-out data."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np

from dialact.conversation import Conversation
from dialact.errors import InputError
from dialact.evaluation.acts import Agreement, Judgement, agreement
from dialact.labelled import Labelled
from dialact.labels import for_scheme, in_scheme, labels_of, relabelled
from dialact.progress import progress
from dialact.schemes import Scheme
from dialact.tagger.decoder import Decoder, log_softmax
from dialact.tagger.folder import BundledSegmenter, TalkSegmenter
from dialact.tagger.grammar import MOST_ACTS, Grammar
from dialact.tagger.roles import Segmenter, Source
from dialact.tagger.sentences import SentenceSegmenter
from dialact.tagger.tagger import Tagger
from dialact.training.cards import card, command
from dialact.training.examples import Examples, examples, separated
from dialact.training.folds import Fold, by_conversation
from dialact.training.fusion import Trial, fit_decoder, fused, trials
from dialact.training.methods import SLOW, Method, methods_for
from dialact.training.options import TrainOptions

log = logging.getLogger(__name__)

FOLDS = 5
LARGE = 20_000
"""From this many labels up, one tenth of the data is enough to hold out."""
_WORTH_AN_ORDER = 0.002
"""What a longer history must add to the mean log probability of the held-out acts."""


class Plan(NamedTuple):
    folds: list[Fold]
    description: str = ""
    final: bool = False
    """Whether the model keeps the sources of its one fold, instead of training them again on everything."""


def train(
    data: Labelled,
    options: TrainOptions,
    *,
    scheme: Scheme | str | Path | None = None,
    classes: str | Sequence[str] = (),
    valid: Sequence[Conversation] = (),
    name: str = "custom",
) -> Tagger:
    """`valid` is held-out data for the weights and the score. Without it, parts of `data` take turns."""
    found = examples(data, scheme, classes)
    if valid:
        valid = for_scheme(valid, found.scheme)
        valid = relabelled(valid, found.task) if found.task else valid
        valid = separated(in_scheme(valid, found.scheme))
    tagger = fit(found, options, valid)
    how = command(data.paths, name, options, scheme, classes)
    return replace(tagger, card=replace(tagger.card, name=name, command=how, **data.credit(tagger.card.data)))


def fit(found: Examples, options: TrainOptions, valid: Sequence[Conversation] = ()) -> Tagger:
    conversations, scheme, task = found
    orders = _orders(found, options)
    grammar = Grammar.fit(conversations, scheme, orders[0])
    methods = methods_for(conversations, scheme, options)
    plan = _plan(conversations, valid, methods, options)
    held_out: list[Trial] = []
    with progress("training", len(plan.folds) + (not plan.final), "rounds") as advance:
        for fold in plan.folds:
            sources = _sources(methods, fold.train, scheme)
            own = grammar if valid else Grammar.fit(fold.train, scheme, orders[0])
            held_out += trials(sources, own, fold.held_out, scheme)
            advance(1)
        if not plan.final:
            sources = _sources(methods, conversations, scheme)

    posteriors = [number for number, source in enumerate(sources) if source.gives == "posterior"]
    decoder = Decoder([1.0] * len(sources), grammar=grammar, posteriors=posteriors)
    score = None
    if held_out:
        decoder = _best_decoder(decoder, orders, held_out)
        score = _score(decoder, held_out, scheme)
    about = card(found, [method.name for method in methods], decoder, score, plan.description)
    segmenter = _segmenter(sources, conversations, scheme, options)
    return Tagger(about, scheme, sources, decoder, segmenter, options.threads, task)


def _sources(
    methods: Sequence[Method], conversations: Sequence[Conversation], scheme: Scheme
) -> list[Source]:
    sources = [method.trainer(conversations, scheme, method.options) for method in methods]
    if len({source.kind for source in sources}) < len(sources):
        raise InputError(f"{'+'.join(m.name for m in methods)}: two of these make the same kind of source")
    return sources


def _orders(found: Examples, options: TrainOptions) -> list[int]:
    """The grammar orders to choose from."""
    if options.equal_priors:
        if options.grammar:
            raise InputError("equal priors leave no room for a grammar; drop one of the two options")
        return [0]
    if options.grammar is not None:
        return [options.grammar]
    if all(len(conversation) == 1 for conversation in found.conversations):
        return [1]
    orders = [order for order, most in MOST_ACTS.items() if len(found.scheme) <= most]
    return orders or [1]


def _plan(
    conversations: list[Conversation],
    valid: Sequence[Conversation],
    methods: Sequence[Method],
    options: TrainOptions,
) -> Plan:
    if valid:
        return Plan([Fold(conversations, list(valid))], "validation data", final=True)
    if options.folds == 0:
        return Plan([])
    slow = any(method.name in SLOW for method in methods)
    if options.folds == 1 or (not options.folds and (slow or labels_of(conversations).total() >= LARGE)):
        folds = list(islice(by_conversation(conversations, 10, options.seed), 1))
        return Plan(folds, "a held-out tenth", final=slow and bool(folds))
    folds = list(by_conversation(conversations, options.folds or FOLDS, options.seed))
    return Plan(folds, f"{len(folds)}-fold cross-validation")


def _best_decoder(start: Decoder, orders: Sequence[int], held_out: Sequence[Trial]) -> Decoder:
    best, best_fit = fit_decoder(start, held_out)
    for order in orders[1:]:
        decoder, own_fit = fit_decoder(start.with_order(order), held_out)
        if own_fit > best_fit + _WORTH_AN_ORDER:
            best, best_fit = decoder, own_fit
    return best


def _score(decoder: Decoder, held_out: Sequence[Trial], scheme: Scheme) -> Agreement:
    tags, judged = scheme.tags, []
    lone = any(not trial.conversation.speakers for trial in held_out)
    for number, (trial, scores) in enumerate(zip(held_out, fused(decoder, held_out), strict=True)):
        chances = np.exp(log_softmax(scores / decoder.temperature))
        judged += [
            Judgement(0 if lone else number, utterance.label, tags[act], chance)
            for utterance, act, chance in zip(
                trial.conversation, chances.argmax(axis=1).tolist(), chances.max(axis=1).tolist(), strict=True
            )
            if utterance.label is not None
        ]
    return agreement(judged)


def _segmenter(
    sources: Sequence[Source], conversations: Sequence[Conversation], scheme: Scheme, options: TrainOptions
) -> Segmenter | None:
    if not options.segmenter:
        return None
    if own := next((source for source in sources if hasattr(source, "segment")), None):
        return cast(Segmenter, own)
    if scheme.agent_only:
        return SentenceSegmenter(scheme)
    talk = any(len(conversation) > 1 for conversation in conversations)
    return BundledSegmenter(options.threads) if talk else TalkSegmenter(options.threads)
