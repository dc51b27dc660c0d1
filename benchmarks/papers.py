"""The papers' tables for words, the discourse grammar and rescoring, rerun on the public corpora.

Everything is fitted on training and validation data. The test splits are only scored.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import click
import numpy as np
from common import corpora_argument, parts_argument

import dialact
from dialact import Conversation, Tagger
from dialact.evaluation.comparison import compare
from dialact.evaluation.evaluate import Evaluation
from dialact.evaluation.significance import p_value
from dialact.labelled import read_data
from dialact.labels import unlabelled
from dialact.rescoring.measures import measure
from dialact.rescoring.rescore import Rescorer, balances
from dialact.tables import percent, table
from dialact.tagger.grammar import act_numbers
from dialact.training.fusion import fit_decoder, trials

Calls = list[Conversation]
SUBTASKS = {
    "seven groups": "groups",
    "question or statement": "question,statement",
    "incomplete or not": "incomplete,rest",
    "agreement or backchannel": "agreement,backchannel",
}


def splits(corpus: Path) -> list[Calls]:
    return [read_data(corpus, split) for split in ("train", "valid", "test")]


def trained(train: Calls, valid: Calls, scheme: str, **options: object) -> Tagger:
    return dialact.train(train, valid=valid, scheme=scheme, method="ngram", **options)


def scored(calls: Calls, tagger: Tagger, **options: object) -> Evaluation:
    return dialact.evaluate(calls, tagger, segmentation=False, **options)


def accuracy(calls: Calls, tagger: Tagger) -> str:
    scores = scored(calls, tagger).agreement
    return (
        f"{percent(scores.accuracy)} ({' to '.join(map(percent, scores.interval))}) of {scores.utterances:,}"
    )


def by_order(tagger: Tagger, valid: Calls) -> Iterator[Tagger]:
    """The same word models under each grammar, with the weights fitted again."""
    held_out = trials(tagger.sources, tagger.decoder.grammar, valid, tagger.scheme)
    for order in range(4):
        yield replace(tagger, decoder=fit_decoder(tagger.decoder.with_order(order), held_out)[0])


def viterbi(calls: Calls, tagger: Tagger) -> float:
    paths = (tagger.decoder.best_path(tagger.scores(c), c) == act_numbers(c, tagger.scheme) for c in calls)
    return float(np.concatenate(list(paths)).mean())


def switchboard(corpora: Path) -> Iterator[str]:
    train, valid, test = splits(corpora / "swda")
    tagger = trained(train, valid, "swbd-damsl")
    yield f"swda-42 test: {accuracy(test, tagger)}. {tagger.card.description}"
    yield f"Viterbi instead of forward-backward: {percent(viterbi(test, tagger))}"
    train, bare_valid, bare_test = splits(corpora / "swda_timed")
    bare, recognized = trained(train, bare_valid, "swbd-damsl"), read_data(corpora / "swda_asr", "test")
    rows = [
        (
            order,
            f"{own.decoder.grammar.perplexity(test, own.scheme):.1f}",
            percent(scored(test, own).agreement.accuracy),
            *(percent(scored(calls, own_bare).agreement.accuracy) for calls in (bare_test, recognized)),
        )
        for order, (own, own_bare) in enumerate(
            zip(by_order(tagger, valid), by_order(bare, bare_valid), strict=True)
        )
    ]
    yield table(rows, ["grammar", "perplexity", "punctuated", "bare", "recognized"])
    rows = [
        (
            name,
            *(
                percent(scored(calls, own, classes=classes, equal_priors=True).agreement.balanced_accuracy)
                for calls, own in ((test, tagger), (bare_test, bare), (recognized, bare))
            ),
        )
        for name, classes in SUBTASKS.items()
    ]
    yield table(rows, ["equal priors", "punctuated", "bare", "recognized"])
    rescorer = Rescorer.of(bare, recognized)
    overall = measure(rescorer, balances(bare, chosen={"language": 0})).overall
    perplexities = ", ".join(f"{name} {value:.1f}" for name, value in overall.perplexity.items())
    yield f"recognized: word error {percent(overall.word_error['recognizer'])}; perplexity: {perplexities}"


def steps(corpora: Path) -> Iterator[str]:
    """From the published word model to the default one, a change at a time, with a bigram grammar."""
    train, valid, test = splits(corpora / "swda")
    plain = {"pooling": 0, "unigrams": 0, "damping": 0}
    changes = {
        "Katz, as published": plain | {"smoothing": "katz"},
        "Witten-Bell": plain | {"smoothing": "witten-bell"},
        "Kneser-Ney": plain,
        "+ pooling": {"unigrams": 0, "damping": 0},
        "+ single words": {"damping": 0},
        "+ damping": {},
    }
    rows = []
    for name, settings in changes.items():
        tagger = trained(train, valid, "swbd-damsl", grammar=2, settings=settings)
        rows.append((name, *(percent(scored(calls, tagger).agreement.accuracy) for calls in (valid, test))))
    yield table(rows, ["swda-42", "validation", "test"])


def lists(test: Calls, tagger: Tagger, tuning: Calls) -> Iterator[str]:
    """Tagging from the list against the best hypothesis, on the rows that have a list; then rescoring."""
    judged = [replace(c, utterances=[u if u.nbest else unlabelled(u) for u in c]) for c in test]
    text, best, nbest = (scored(judged, tagger, words=words) for words in ("text", "best", "nbest"))
    rows = [
        (name, percent(own.agreement.accuracy))
        for name, own in (("true", text), ("1-best", best), ("N-best", nbest))
    ]
    yield table(rows, ["words", f"accuracy on {text.agreement.utterances:,}"])
    sign = compare(nbest, best).by_utterance
    yield f"N-best against 1-best: {sign.wins} wins, {sign.losses} losses, {p_value(sign.p)}"
    yield str(measure(Rescorer.of(tagger, test), balances(tagger, tuning)))


def dstc2(corpora: Path) -> Iterator[str]:
    train, valid, test = splits(corpora / "dstc2")
    yield from lists(test, trained(train, valid, "dstc2"), valid)


def watson(corpora: Path) -> Iterator[str]:
    """Its calls are in the training split: every other one is taken out of training and tested on."""
    recognized = read_data(corpora / "swda_asr", "train")
    names = {call.name for call in recognized}
    train = [call for call in read_data(corpora / "swda_timed", "train") if call.name not in names]
    tagger = trained(train + recognized[::2], read_data(corpora / "swda_timed", "valid"), "swbd-damsl")
    yield from lists(recognized[1::2], tagger, [])


def others(corpora: Path) -> Iterator[str]:
    for name in ("maptask", "mrda", "ami"):
        train, valid, test = splits(corpora / name)
        yield f"{name} test: {accuracy(test, trained(train, valid, name))}"
        if name == "maptask":
            whole = dialact.cross_validate(train + valid + test, 10, scheme=name, method="ngram").agreement
            yield f"maptask, tenfold over all dialogues: {percent(whole.accuracy)} of {whole.utterances:,}"


@click.command()
@corpora_argument
@parts_argument(switchboard, steps, dstc2, watson, others)
def main(corpora: Path, parts: Sequence[Callable[[Path], Iterator[str]]]) -> None:
    """CORPORA holds the folders swda, swda_timed, swda_asr, dstc2, maptask, mrda and ami."""
    for part in parts:
        click.echo(f"== {part.__name__}\n")
        for result in part(corpora):
            click.echo(result + "\n")


if __name__ == "__main__":
    main()
