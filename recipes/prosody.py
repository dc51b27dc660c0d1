"""Rebuild the bundled `prosody` model, which needs no words. Needs the `trees` extra.

It takes its intonation trees from the `conversation` model, so run recipes/intonation.py first.
"""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import click
import numpy as np

import dialact
from dialact.conversation import Conversation, Utterance
from dialact.corpora import swda
from dialact.labels import relabelled
from dialact.prosody.arrays import FRAME_RATE, merged
from dialact.prosody.sides import STRETCH_PAUSE
from dialact.schemes import load_scheme
from dialact.sources.intonation import Intonation, Settings
from dialact.tables import percent
from dialact.tagger.card import Card
from dialact.tagger.locate import BUNDLED
from dialact.training.tasks import subtask

FEATURES = "ling_dur,turn"
"""Pauses are left out: those in a forced alignment are not those that are found in sound."""
CARD = Card(
    name="prosody",
    licence="CC BY-NC-SA 3.0 (non-commercial)",
    description=(
        "Puts speech into seven groups without any words: boosted trees judge its length and its place "
        "among the turns, and a rising end speaks for a question. It finds backchannels and statements, "
        "and few of the other groups. The scores are of timing alone, since Switchboard's sound was not used."
    ),
    data=(
        "The word times (Mississippi State University) of the 1,003 training calls of the Switchboard "
        "Dialog Act corpus, labelled at CU Boulder (Jurafsky, Shriberg and Biasca 1997). The weights were "
        "fitted on the validation calls. The intonation trees are those of the `conversation` model."
    ),
    command="python recipes/prosody.py CORPORA",
)


def as_stretches(call: Conversation, *, one_channel: bool = False) -> Conversation:
    """The stretches of speech that a recording would give, each with the act that fills most of it."""
    sides = defaultdict(list)
    for row in call:
        sides[None if one_channel else row.speaker] += [(word.start, word.end, row.act) for word in row.words]
    rows = []
    for speaker, words in sides.items():
        start, end, acts = map(np.array, zip(*words, strict=True))
        starts, ends = merged(start, end, STRETCH_PAUSE / FRAME_RATE)
        names, act = np.unique(acts, return_inverse=True)
        filled = np.zeros((len(starts), len(names)))
        np.add.at(filled, (np.searchsorted(starts, start, side="right") - 1, act), end - start)
        heard = zip(starts.tolist(), ends.tolist(), names[filled.argmax(axis=1)].tolist(), strict=True)
        rows += [Utterance("", speaker, first, last, act=name) for first, last, name in heard]
    return Conversation(sorted(rows, key=lambda row: row.start or 0), call.name)


FORMS = {
    "utterances given": lambda call: call,
    "stretches of speech, a channel each": as_stretches,
    "stretches of speech, one channel": lambda call: as_stretches(call, one_channel=True),
}


@click.command()
@click.argument("corpora", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("-o", "--output", type=Path, default=BUNDLED / CARD.name, help="The model folder to write.")
def main(corpora: Path, output: Path) -> None:
    """CORPORA holds the folders swda and swda_timed."""
    scheme, task = subtask(load_scheme("swbd-damsl"), "groups")
    scheme = replace(scheme, name="groups", description="The seven groups of Shriberg et al. (1998).")
    train, valid, test = (
        relabelled(swda.read_timed(corpora / "swda_timed", split), task)
        for split in ("train", "valid", "test")
    )
    forms = list(FORMS.values())
    train, valid = ([forms[n % len(forms)](call) for n, call in enumerate(calls)] for calls in (train, valid))
    settings = {"only": FEATURES}
    tagger = dialact.train(
        train, scheme=scheme, valid=valid, method="boosted", grammar=1, segmenter=False, settings=settings
    )

    scores = {}
    for name, form in FORMS.items():
        result = dialact.evaluate([form(call) for call in test], tagger).agreement
        commonest = max(act.support for act in result.acts.values()) / result.utterances
        by_group = ", ".join(f"{group} {act.f1:.0%}" for group, act in result.acts.items())
        name = f"Switchboard test, {name} ({result.utterances:,})"
        scores[name] = (
            f"accuracy {percent(result.accuracy)}, always statement {percent(commonest)}; F1: {by_group}"
        )
        click.echo(f"{name}: {scores[name]}")

    [melody] = (source for source in dialact.load().sources if isinstance(source, Intonation))
    # No corpus here has both acts and sound to fit this weight on, so the likelihood ratio counts as it is.
    sources = [*tagger.sources, Intonation(tagger.scheme, melody.forest, Settings(["question"]))]
    decoder = replace(tagger.decoder, weights=[*tagger.decoder.weights, 1.0])
    dialact.save(
        replace(tagger, card=replace(CARD, scores=scores), sources=sources, decoder=decoder, task=task),
        output,
    )


if __name__ == "__main__":
    main()
