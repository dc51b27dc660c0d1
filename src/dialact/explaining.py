"""What a model has learned, and why it chose each act, as text for people."""

from collections.abc import Iterator

import numpy as np

from dialact.conversation import Conversation
from dialact.schemes import Scheme
from dialact.tables import percent, printable, table
from dialact.tagger.decoder import Decoder
from dialact.tagger.grammar import Grammar
from dialact.tagger.roles import Explains, GivesReasons, Scores
from dialact.tagger.tagger import Tagger
from dialact.tagger.turns import Turn

FOLLOWERS_SHOWN = 3


def explain_model(tagger: Tagger) -> str:
    """The card, each source's account of itself, and the likeliest transitions."""
    card, decoder = tagger.card, tagger.decoder
    about = [f"{card.name}: {card.description}", f"Training data: {card.data}", f"Licence: {card.licence}"]
    parts = ["\n".join(map(printable, about)), table(card.scores.items())]
    for source, weight in zip(tagger.sources, decoder.weights, strict=True):
        parts.append(f"Source {source.kind}: gives {source.gives}s, weight {weight:.2f}")
        parts.append(source.explain() if isinstance(source, Explains) else "")
    if decoder.grammar and (transitions := _transitions(decoder.grammar, tagger.scheme)):
        parts += [f"Grammar: order {decoder.grammar.order}, weight {decoder.grammar_weight:.2f}", transitions]
    if not any(isinstance(source, Explains) for source in tagger.sources):
        parts.append(
            table([(a.tag, a.name, a.description) for a in tagger.scheme], ["act", "name", "meaning"])
        )
    return "\n\n".join(part for part in parts if part)


def explain_tagging(tagger: Tagger, tagged: Conversation, scores: list[Scores] | None = None) -> str:
    """For each utterance: the log odds that each part of the model gave its act against the runner-up.

    Pass the `scores` from `tag_with_scores`: those of a segmenter's own pass can't be had again.
    """
    if not tagged:
        return ""
    scores, tags = scores or tagger.scores(tagged), tagger.scheme.tags
    chances = tagger.decoder.probabilities(scores, tagged)
    rows = np.arange(len(tagged))
    chosen = np.array([tagger.scheme.index.get(u.act or "", -1) for u in tagged])
    chosen = np.where(chosen < 0, chances.argmax(axis=1), chosen)
    rival = np.where(np.arange(len(tags)) == chosen[:, None], -1, chances).argmax(axis=1)
    names = [*(source.kind for source in tagger.sources), "prior", "context"]
    odds = [part[rows, chosen] - part[rows, rival] for part in _parts(tagger.decoder, scores, tagged)]
    reasons = [
        s.reasons(tagged) if isinstance(s, GivesReasons) else [""] * len(tagged) for s in tagger.sources
    ]

    lines = [printable(tagged.name), "Each figure is natural-log odds for the act against the runner-up."]
    for row, utterance in enumerate(tagged):
        lines += ["", printable(f"{utterance.speaker or '-'}: {utterance.text}")]
        if tagger.scheme.agent_only and utterance.act is None:
            continue
        act = tags[chosen[row]]
        verdict = f"{act} {percent(utterance.confidence)}" if utterance.act else f"no act; nearest {act}"
        lines.append(
            printable(f"  {verdict}, against {tags[rival[row]]} {percent(chances[row, rival[row]])}")
        )
        for part, own in enumerate(odds):
            is_source = part < len(scores)
            figure = "abstains" if is_source and not scores[part][row].any() else f"{own[row]:+6.1f}"
            reason = printable(reasons[part][row]) if is_source else ""
            lines.append(f"    {names[part]:<10} {figure}  {reason}".rstrip())
    return "\n".join(lines)


def _parts(decoder: Decoder, scores: list[Scores], conversation: Conversation) -> Iterator[Scores]:
    """Each source's term, the prior's and the context's. They add up to the calibrated log posterior."""
    rest = decoder.fused(scores, conversation) / decoder.temperature
    for weight, evidence in zip(decoder.weights, decoder.likelihoods(scores), strict=True):
        yield (term := weight * evidence / decoder.temperature)
        rest = rest - term
    if decoder.grammar:
        prior = np.broadcast_to(np.log(decoder.grammar.prior) / decoder.temperature, rest.shape)
        yield prior
        if decoder.grammar.order and decoder.grammar.events[:, 1].any():
            yield rest - prior


def _transitions(grammar: Grammar, scheme: Scheme) -> str:
    if grammar.order < 2 or not grammar.events[:, 1].any():
        return ""
    named = {Turn.OTHER: "then another speaker", Turn.SAME: "then the same speaker"}
    columns = {turn: name for turn, name in named.items() if grammar.matching(turn, 1).any()}
    columns = columns or {Turn.UNKNOWN: "then"}
    tags = scheme.tags

    def followers(turn: Turn, act: int) -> str:
        chances = grammar.table((Turn.NONE, turn))[act]
        return ", ".join(f"{tags[i]} {chances[i]:.0%}" for i in np.argsort(-chances)[:FOLLOWERS_SHOWN])

    rows = [
        (tags[act], percent(grammar.frequency[act]), *(followers(turn, act) for turn in columns))
        for act in np.argsort(-grammar.counts, kind="stable").tolist()
    ]
    return table(rows, ["after", "prior", *columns.values()])
