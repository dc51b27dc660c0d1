"""The functions at the top of the package for agents' logs."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

from dialact.api import Model, tagger_for
from dialact.conversation import Conversation
from dialact.date.agents import said_by_agent, with_agent
from dialact.date.labels import parse
from dialact.date.measures import Effort
from dialact.date.paradise import Paradise, regress
from dialact.date.ratings import match_ratings
from dialact.date.systems import by_system
from dialact.date.tasks import load_tasks
from dialact.errors import InputError, ModelError
from dialact.files import PathLike, find_inputs
from dialact.inputs import Reader
from dialact.labelled import Data, Labelled, as_labelled
from dialact.labels import for_scheme, labels_of
from dialact.progress import progress
from dialact.sources.patterns import coverage as pattern_coverage
from dialact.sources.patterns.book import PatternBook
from dialact.tagger.folder import check_destination, save
from dialact.tagger.tagger import Tagger
from dialact.training.date import adapted

DATE = "date"
Logs: TypeAlias = PathLike | Conversation | Iterable[PathLike | Conversation]


def measure(
    logs: Logs | Mapping[str, Logs],
    model: Model = DATE,
    *,
    reader: Reader | None = None,
    agent: str | None = None,
    skip: Path | None = None,
) -> Effort:
    """Where each system's effort goes. A dialogue that has DATE labels throughout keeps them.

    Name the systems, as {"old": "v1/", "new": "v2/"}, or each folder and each file of many dialogues is one.
    `skip` is a file among the logs that is none, such as their ratings.
    """
    tagger = tagger_for(model)
    if not all(map(parse, tagger.scheme.tags)):
        raise ModelError(f"the model '{tagger.card.name}' doesn't give whole DATE labels; use -m {DATE}")
    if isinstance(logs, Mapping):
        systems = {name: _read(own, reader, agent, skip) for name, own in logs.items()}
    else:
        systems = by_system(_read(logs, reader, agent, skip))
    return Effort.of({name: list(_tagged(tagger, own)) for name, own in systems.items()})


def paradise(
    effort: Effort,
    ratings: PathLike | Iterable[Mapping[str, Any]] | None = None,
    *,
    column: str | None = None,
    predictors: Sequence[str] = (),
) -> Paradise:
    """Regress users' ratings on success and costs, without the DATE measures and with them.

    `ratings` is a table file or its rows. Without it, the rows of the logs must have a `rating` field.
    """
    table = Path(ratings) if isinstance(ratings, str | os.PathLike) else ratings
    return regress(effort, match_ratings(effort.dialogues, table, column=column, predictors=predictors))


def coverage(
    logs: Logs, model: Model = DATE, *, reader: Reader | None = None, agent: str | None = None
) -> pattern_coverage.Coverage:
    """How much of the logs a model's patterns match, and the templates that they miss."""
    tagger = tagger_for(model)
    patterns = pattern_coverage.patterns_of(tagger)
    return pattern_coverage.coverage(patterns, tagger.tag_all(_read(logs, reader, agent)))


def adapt(
    data: Data = (),
    output: PathLike | None = None,
    *,
    model: Model = DATE,
    patterns: PathLike | None = None,
    tasks: PathLike | None = None,
    split: str | None = None,
    reader: Reader | None = None,
) -> Tagger:
    """Teach a DATE model a new system, by labelled utterances, a pattern file, a task model, or all three."""
    if output is not None:
        check_destination(Path(output))
    base, labelled = tagger_for(model), as_labelled(data, split or "train", reader)
    conversations = for_scheme(labelled.conversations, base.scheme)
    count = labels_of(conversations).total()
    if not (count or patterns or tasks):
        raise InputError("nothing to adapt to: give labelled utterances, --patterns or --tasks")
    book = PatternBook.read(Path(patterns)) if patterns else None
    tagger = adapted(base, conversations, book, load_tasks(Path(tasks)) if tasks else None)
    name = Path(output).resolve().name if output is not None else "adapted"
    tagger = _credited(tagger, name, labelled, count, [Path(own).name for own in (patterns, tasks) if own])
    if output is not None:
        save(tagger, Path(output))
    return tagger


def _credited(tagger: Tagger, name: str, labelled: Labelled, count: int, files: list[str]) -> Tagger:
    base, credit = tagger.card, labelled.credit(f"{count:,} labelled utterances")
    additions = [f"{count:,} labels"] * bool(count) + files
    card = replace(
        base,
        name=name,
        description=f"The DATE model '{base.name}', adapted with {' and '.join(additions)}.",
        data=f"{base.data} Then {credit['data']}" if count else base.data,
        licence="; ".join(filter(None, [base.licence, credit.get("licence")])),
        command="",
        scores={},
    )
    return replace(tagger, card=card)


def _read(
    logs: Logs, reader: Reader | None, agent: str | None, skip: Path | None = None
) -> list[Conversation]:
    given = [logs] if isinstance(logs, str | os.PathLike | Conversation) else list(logs)
    reader = reader or Reader()
    sources = find_inputs([own for own in given if not isinstance(own, Conversation)], skip=skip)
    found = [own for own in given if isinstance(own, Conversation)]
    found += [own for source in sources for own in replace(reader, agent=None).read(source)]
    if not any(found):
        raise InputError("the logs hold no utterance")
    name = agent or reader.agent
    guessed = zip(found, with_agent(found, name), strict=True)
    return [own if own.agents and not name else guess for own, guess in guessed]


def _tagged(tagger: Tagger, logs: Sequence[Conversation]) -> Iterator[Conversation]:
    with progress("tagging", len(logs), "dialogues") as advance:
        for log in logs:
            own = [row for row, by_agent in zip(log, said_by_agent(log), strict=True) if by_agent]
            yield log if all(parse(row.label) for row in own) else tagger.tag(log)
            advance(1)
