"""The measures and the regression as text for people."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any

from dialact.date.estimates import FEWEST_DIALOGUES
from dialact.date.measures import KIND, Effort
from dialact.date.paradise import FOLDS, Paradise
from dialact.tables import percent, printable, table

WEIGHTS_SHOWN = 12


def effort_text(effort: Effort, unit: str) -> str:
    """Each system's amount per dialogue and share in one unit, and each change from the first system."""
    systems = effort.systems
    sizes = Counter(dialogue.system for dialogue in effort.dialogues)
    head = printable(", ".join(f"{name}: {sizes[name]:,} dialogue(s)" for name in systems))
    cells: dict[tuple[str, str], dict[str, list[str]]] = {}
    for row in effort.per_system():
        if row["unit"] == unit:
            cells.setdefault((row["dimension"], row["category"]), {})[row["system"]] = [
                f"{row['per_dialogue']:.2f}",
                percent(row["share"]),
                *([_interval(row, "share", "{:.1%}")] if len(systems) == 1 else []),
            ]
    if not cells:
        return f"{head}\nNo utterance of the agent has a measured start and end."
    changes = {
        (row["dimension"], row["category"], row["system"]): _change(row)
        for row in effort.comparison()
        if row["unit"] == unit and row["baseline"] == systems[0]
    }

    def line(category: tuple[str, str]) -> Iterator[str]:
        yield category[1]
        for system in systems:
            yield from cells[category].get(system, ["-", "-"])
            if system != systems[0]:
                yield changes.get((*category, system), "")

    header = [
        printable(title)
        for system in systems
        for title in (system, "share", *(["change (95% interval)"] if system != systems[0] else []))
    ] + ["95% interval"] * (len(systems) == 1)
    parts = [
        table(map(list, map(line, own)), [dimension, *header])
        for dimension, own in groupby(cells, lambda category: category[0])
        if dimension != KIND
    ]
    note = f"The agent's {unit} per dialogue."
    if min(sizes.values()) < FEWEST_DIALOGUES:
        note += f" An interval needs {FEWEST_DIALOGUES} dialogues."
    elif len(systems) > 1:
        note += " A * marks a change whose interval excludes 0."
    return "\n\n".join([f"{head}\n{note}", *parts])


def _interval(row: Mapping[str, Any], name: str, form: str) -> str:
    low, high = row[f"{name}_low"], row[f"{name}_high"]
    return "" if low is None else f"{form.format(low)} to {form.format(high)}"


def _change(row: Mapping[str, Any]) -> str:
    change = f"{row['per_dialogue_change']:+.2f}"
    if not (interval := _interval(row, "per_dialogue_change", "{:+.2f}")):
        return change
    clear = row["per_dialogue_change_low"] > 0 or row["per_dialogue_change_high"] < 0
    return f"{change} ({interval}){' *' * clear}"


def paradise_text(result: Paradise) -> str:
    weights = [
        (row["predictor"], f"{row['weight']:+.3f}", f"{row['correlation']:+.2f}", f"{row['mean']:.2f}")
        for row in result.weights[:WEIGHTS_SHOWN]
    ]
    systems = [
        (row["system"], row["dialogues"], f"{row['rating']:.2f}", f"{row['predicted']:.2f}")
        for row in result.systems
    ]
    fit = [
        (row["model"], percent(row["r2"]), f"{percent(row['low'])} to {percent(row['high'])}")
        for row in result.fit
    ]
    return "\n\n".join(
        [
            table(weights, ["predictor", "weight", "correlation", "mean"]),
            table(systems, ["system", "dialogues", "rating", "predicted"]),
            table(fit, ["model", f"variance explained ({FOLDS}-fold)", "95% interval"]),
        ]
    )
