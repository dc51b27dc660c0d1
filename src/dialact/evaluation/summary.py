"""Evaluations as text for people. The headline comes last, where it is still on the screen."""

from dialact.evaluation.acts import Agreement
from dialact.evaluation.comparison import CoderAgreement, Comparison
from dialact.evaluation.evaluate import Evaluation
from dialact.evaluation.significance import p_value
from dialact.tables import percent, printable, table

CONFUSIONS_SHOWN = 10


def summary(result: Evaluation | Comparison | CoderAgreement) -> str:
    if isinstance(result, Evaluation):
        parts = _evaluation(result)
    else:
        parts = _comparison(result) if isinstance(result, Comparison) else _coders(result.agreement)
    return "\n\n".join(part for part in parts if part)


def _evaluation(evaluation: Evaluation) -> list[str]:
    scores, scheme = evaluation.agreement, evaluation.scheme
    acts = [
        (
            tag,
            scheme[tag].name if tag in scheme else "",
            a.support,
            *map(percent, (a.precision, a.recall, a.f1)),
        )
        for tag, a in scores.acts.items()
    ]
    calibration = [(percent(b.confidence), percent(b.accuracy), b.count) for b in scores.calibration]
    return [
        table(acts, ["act", "name", "count", "precision", "recall", "F1"]),
        _confusions(scores, "reference", "taken for"),
        "" if evaluation.equal_priors else table(calibration, ["confidence", "accuracy", "count"]),
        f"{printable(evaluation.model)}: {_amount(scores)}",
        table(_headline(evaluation)),
    ]


def _comparison(comparison: Comparison) -> list[str]:
    both = comparison.first, comparison.second
    first, second = ({name: figure for name, figure, _ in _headline(own)} for own in both)
    tests = {"utterances": comparison.by_utterance, "conversations": comparison.by_conversation}
    return [
        _amount(comparison.first.agreement),
        table(
            [(name, figure, second.get(name, "-")) for name, figure in first.items()],
            ["", *(printable(own.model) for own in both)],
        ),
        table(
            [(unit, test.wins, test.losses, p_value(test.p)) for unit, test in tests.items()],
            ["sign test", "first better", "second better", ""],
        ),
    ]


def _coders(scores: Agreement) -> list[str]:
    acts = [(tag, a.support, percent(a.f1)) for tag, a in scores.acts.items()]
    return [
        table(acts, ["act", "first coder's count", "specific agreement"]),
        _confusions(scores, "first coder", "second coder"),
        f"Both labelled {_amount(scores)}",
        table([("agreement", percent(scores.accuracy), _interval(scores)), _kappa(scores)]),
    ]


def _headline(evaluation: Evaluation) -> list[tuple[str, str, str]]:
    scores = evaluation.agreement
    if equal := evaluation.equal_priors:
        against = f"chance is {percent(equal.chance)}; binomial test, {p_value(equal.p)}"
        rows = [("accuracy at equal priors", percent(scores.balanced_accuracy), against)]
        if equal.efficiency is not None:
            rows.append(
                ("efficiency", percent(equal.efficiency), "the drop in entropy from prior to posterior")
            )
        return rows
    rows = [
        ("accuracy", percent(scores.accuracy), _interval(scores)),
        ("macro-F1", percent(scores.macro_f1), "every act counts the same"),
        _kappa(scores),
        ("ECE", f"{scores.ece:.3f}", "mean gap between confidence and accuracy"),
    ]
    if evaluation.group_accuracy is not None:
        rows.insert(1, ("groups", percent(evaluation.group_accuracy), "accuracy over the groups of acts"))
    if found := evaluation.segmentation:
        rows.append(("DSER", percent(found.dser), "utterances not found exactly in uncut talk"))
        rows.append(("DER", percent(found.der), "those, and the ones found with the wrong act"))
    return rows


def _confusions(scores: Agreement, *sides: str) -> str:
    rows = [(c.reference, c.predicted, c.count) for c in scores.confusions[:CONFUSIONS_SHOWN]]
    return table(rows, [*sides, "count"]) if rows else ""


def _amount(scores: Agreement) -> str:
    return f"{scores.utterances:,} utterances in {scores.conversations:,} conversation(s)"


def _interval(scores: Agreement) -> str:
    return f"95% interval {' to '.join(map(percent, scores.interval))}, by {scores.interval_unit}"


def _kappa(scores: Agreement) -> tuple[str, str, str]:
    return "kappa", "-" if scores.kappa is None else f"{scores.kappa:.3f}", "agreement beyond chance"
