"""The experiments of docs/results/date.md. Every label is mapped from the corpus's own acts."""

import functools
import random
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from types import ModuleType

import click
from common import corpora_argument, parts_argument

import dialact
from dialact.conversation import Conversation
from dialact.corpora import dstc2, dstc2_date, dstc3, multiwoz, sgd, uss
from dialact.corpora.mapping import SYSTEM, whole_turns
from dialact.date.labels import date_scheme, parse
from dialact.date.text import paradise_text
from dialact.labels import labels_of, relabelled, unlabelled
from dialact.schemes import Scheme
from dialact.tables import percent, table
from dialact.tagger.tagger import Tagger
from dialact.training import rules
from dialact.training.options import TrainOptions

Talk = list[Conversation]
Pairs = list[tuple[str, str]]
"""The reference and the prediction for each labelled utterance."""

FOLDERS = {dstc2_date: "dstc2", dstc3: "dstc3_text", sgd: "sgd_travel", multiwoz: "multiwoz21"}
ADDED = (0, 200, 2000)


@functools.cache
def read(corpora: Path, corpus: ModuleType, split: str) -> Talk:
    return list(corpus.read(corpora / FOLDERS[corpus], split))


def speech_act(tag: str) -> str:
    return label.speech_act if (label := parse(tag)) else tag


def accuracy(pairs: Pairs, part: Callable[[str], str] = str) -> str:
    return percent(sum(part(reference) == part(guess) for reference, guess in pairs) / len(pairs))


def speech_acts_only(talk: Talk) -> Talk:
    return relabelled(talk, {tag: speech_act(tag) for tag in labels_of(talk)})


def by_rules(train: Talk, test: Talk, contexts: Sequence[bool] = (False,)) -> list[Pairs]:
    """The rule list alone, as in the paper, with predicted (False) or gold (True) previous acts."""
    labels = labels_of(train)
    scheme = date_scheme((), labels) if all(map(parse, labels)) else Scheme.of_labels(labels)
    source = rules.train(train, replace(scheme, agent_only=True), TrainOptions())
    return [
        [
            (label, source.rules[number].act)
            for conversation in test
            for row, number in source.fired(conversation, gold_context=gold).items()
            if (label := conversation[row].label)
        ]
        for gold in contexts
    ]


def by_tagger(tagger: Tagger, test: Iterable[Conversation]) -> Pairs:
    tagged = tagger.tag_all(test, keep_segments=True)
    return [(row.reference, row.act) for conversation in tagged for row in conversation if row.reference]


def first(count: int, talk: Talk) -> Talk:
    """The conversations that hold the first `count` labels."""
    taken = []
    for conversation in talk:
        if count <= 0:
            break
        rows = [
            row if not row.label or (count := count - 1) >= 0 else unlabelled(row) for row in conversation
        ]
        taken.append(replace(conversation, utterances=rows))
    return taken


def pool_and_rest(talk: Talk) -> tuple[Talk, Talk]:
    """Random conversations to add labels from, and the others, which every point of a curve is tested on."""
    shuffled = random.Random(0).sample(talk, len(talk))
    pool = first(max(ADDED), shuffled)
    return pool, shuffled[len(pool) :]


def new_services(corpora: Path) -> Talk:
    known = {name for talk in read(corpora, sgd, "train") for name in talk[0].extra[sgd.SERVICES]}
    return [talk for talk in read(corpora, sgd, "test") if set(talk[0].extra[sgd.SERVICES]) - known]


def same_systems(corpora: Path) -> str:
    train, test = read(corpora, dstc2_date, "train"), read(corpora, dstc2_date, "valid")
    rows = []
    for name, view in ("three dimensions", list), ("speech act", speech_acts_only):
        own, gold = by_rules(view(train), view(test), (False, True))
        rows.append((name, len(own), accuracy(own), accuracy(gold)))
    return table(rows, ["DSTC2 train -> dev", "sentences", "predicted context", "gold context"])


def drift(corpora: Path) -> str:
    rows = []
    for name, old, new in (
        ("DSTC2", read(corpora, dstc2_date, "train"), read(corpora, dstc2_date, "test")),
        ("SGD", read(corpora, sgd, "train"), new_services(corpora)),
    ):
        pool, test = pool_and_rest(new)
        for count in ADDED:
            own, gold = by_rules(old + first(count, pool), test, (False, True))
            scores = accuracy(own), accuracy(own, speech_act), accuracy(gold), accuracy(gold, speech_act)
            rows.append((name, count, len(own), *scores))
    return table(rows, ["rules", "added", "sentences", "label", "speech act", "gold: label", "speech act"])


def unseen(corpora: Path) -> str:
    tagger, calls = dialact.load("date"), read(corpora, dstc2_date, "test")
    sets = {
        "DSTC2 test": calls,
        "DSTC2 test, whole turns": [whole_turns(call) for call in calls],
        "DSTC2 test, counts as implicit-confirm": list(confirming_first(corpora)),
        "DSTC3 test": read(corpora, dstc3, "test"),
        "SGD test, new services": new_services(corpora),
        "MultiWOZ test": read(corpora, multiwoz, "test"),
    }
    found = {name: by_tagger(tagger, talk) for name, talk in sets.items()}
    rows = [
        (
            name,
            len(pairs),
            percent(len(pairs) / sum(row.speaker == SYSTEM for talk in sets[name] for row in talk)),
            accuracy(pairs, speech_act),
            accuracy(pairs, lambda tag: tag.partition(":")[0]),
            percent(max(Counter(speech_act(tag) for tag, _ in pairs).values()) / len(pairs)),
        )
        for name, pairs in found.items()
    ]
    acts = []
    for name in "DSTC2 test", "DSTC3 test":
        pairs = [(speech_act(reference), speech_act(guess)) for reference, guess in found[name]]
        for act, count in Counter(reference for reference, _ in pairs).most_common():
            guesses = Counter(guess for reference, guess in pairs if reference == act)
            wrong = [f"{guess} {n}" for guess, n in guesses.most_common() if guess != act][:2]
            acts.append((name, act, count, percent(guesses[act] / count), ", ".join(wrong)))
    header = ["bundled model", "labelled", "of all", "speech act", "domain", "commonest act"]
    return f"{table(rows, header)}\n\n{table(acts, ['data', 'act', 'count', 'recall', 'taken for'])}"


def confirming_first(corpora: Path) -> Iterable[Conversation]:
    """A sentence that gives a count and repeats a constraint has both acts. Here the second wins."""
    for call in dstc2.read(corpora / "dstc2", "test"):
        for turn in call:
            turn.extra[dstc2.LOGGED_ACTS].sort(key=lambda act: act["act"] != "impl-conf")
        yield dstc2_date.as_date(call)


def adaptation(corpora: Path) -> str:
    pool, test = pool_and_rest(read(corpora, dstc2_date, "test"))
    rows = []
    for count in (0, 20, 50, *ADDED[1:]):
        pairs = by_tagger(dialact.adapt(first(count, pool)) if count else dialact.load("date"), test)
        rows.append((count, len(pairs), accuracy(pairs), accuracy(pairs, speech_act)))
    return table(rows, ["bundled model + DSTC2 labels", "sentences", "label", "speech act"])


def human_agents(corpora: Path) -> str:
    systems, people, test = (
        speech_acts_only(read(corpora, *part))
        for part in ((sgd, "train"), (multiwoz, "valid"), (multiwoz, "test"))
    )
    few = first(305, random.Random(0).sample(people, len(people)))
    sets = {"SGD": systems, "305 human": few, "both": systems + few, "all human": people}
    scored = {name: by_rules(train, test)[0] for name, train in sets.items()}
    rows = [(name, labels_of(sets[name]).total(), len(own), accuracy(own)) for name, own in scored.items()]
    return table(rows, ["rules -> MultiWOZ test", "trained on", "sentences", "speech act"])


def satisfaction(corpora: Path) -> str:
    calls = [call for split in ("train", "valid", "test") for call in read(corpora, dstc2_date, split)]
    logs = {
        "DSTC2, bundled model": [replace(call, utterances=list(map(unlabelled, call))) for call in calls],
        **{f"USS {part}": list(uss.read(corpora / "uss", part)) for part in uss.PARTS},
    }
    results = {name: dialact.paradise(dialact.measure(talk)) for name, talk in logs.items()}
    rows = []
    for name, result in results.items():
        figures = [*(row["r2"] for row in result.fit), result.fit[-1]["low"], result.fit[-1]["high"]]
        rows.append((name, len(logs[name]), *map(percent, figures)))
    header = ["PARADISE", "dialogues", "R² without", "with DATE", "gain", "low", "high"]
    return f"{table(rows, header)}\n\n{paradise_text(results['DSTC2, bundled model'])}"


@click.command()
@corpora_argument
@parts_argument(same_systems, drift, unseen, adaptation, human_agents, satisfaction)
def main(corpora: Path, parts: Sequence[Callable[[Path], str]]) -> None:
    """CORPORA holds dstc2, dstc3_text, sgd_travel, multiwoz21 and uss. By default every experiment runs."""
    for part in parts:
        click.echo(f"{part(corpora)}\n")


if __name__ == "__main__":
    main()
