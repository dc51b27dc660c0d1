"""The card of a newly trained model."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from dialact.evaluation.acts import Agreement
from dialact.labels import labels_of
from dialact.schemes import Scheme
from dialact.tables import percent
from dialact.tagger.card import Card
from dialact.tagger.decoder import Decoder
from dialact.training.examples import Examples
from dialact.training.options import TrainOptions


def command(
    paths: Sequence[Path],
    name: str,
    options: TrainOptions,
    scheme: Scheme | str | Path | None,
    classes: str | Sequence[str],
) -> str:
    """The training command, if the data came from files. Their folders are nobody else's business."""
    valued = {
        "--method": options.method,
        "--seed": options.seed,
        "--scheme": scheme.name if isinstance(scheme, Scheme) else scheme and Path(scheme).name,
        "--classes": (classes if isinstance(classes, str) else ",".join(classes)) or None,
        "--grammar": options.grammar,
        "--folds": options.folds,
    }
    words = ["dialact", "train", *(path.resolve().name for path in paths), "-o", name]
    words += [str(word) for pair in valued.items() if pair[1] is not None for word in pair]
    words += [word for key, value in options.settings.items() for word in ("--set", f"{key}={value}")]
    words += ["--equal-priors"] * options.equal_priors + ["--no-segmenter"] * (not options.segmenter)
    return shlex.join(words) if paths else ""


def card(
    found: Examples, methods: Sequence[str], decoder: Decoder, score: Agreement | None, held_out: str
) -> Card:
    """`held_out` says what the score was measured on."""
    talks = sum(len(conversation) > 1 for conversation in found.conversations)
    order = decoder.grammar.order if decoder.grammar else 0
    parts = [f"{name} (weight {weight:.2f})" for name, weight in zip(methods, decoder.weights, strict=True)]
    if not order:
        parts.append("equal priors")
    elif talks:
        parts.append(f"a discourse grammar of order {order} (weight {decoder.grammar_weight:.2f})")
    else:
        parts.append("the acts' priors")
    labels = labels_of(found.conversations)
    where = f"utterances in {talks:,} conversation(s)" if talks else "independent rows"
    description = f"Tells {len(found.scheme)} acts apart by {', '.join(parts[:-1])} and {parts[-1]}."
    scores = {}
    if score:
        description += " The weights and the calibration were fitted on the held-out data of the scores."
        on = f"({held_out}, {score.utterances:,} utterances)"
        if order:
            scores[f"accuracy {on}"] = (
                f"{percent(score.accuracy)} ({' to '.join(map(percent, score.interval))})"
            )
            scores["always the commonest act"] = percent(
                max(a.support for a in score.acts.values()) / score.utterances
            )
            scores["macro-F1"], scores["ECE"] = percent(score.macro_f1), f"{score.ece:.3f}"
        else:
            scores[f"accuracy at equal priors {on}"] = percent(score.balanced_accuracy)
            scores["chance"] = percent(1 / len(found.scheme))
    return Card("custom", description=description, data=f"{labels.total():,} labelled {where}", scores=scores)
