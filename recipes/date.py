"""Rebuild the bundled `date` model from Schema-Guided Dialogue, MultiWOZ and date-examples.toml."""

import random
import re
import tomllib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import click
import numpy as np

import dialact
from dialact.conversation import Conversation, Utterance
from dialact.corpora import multiwoz, sgd
from dialact.corpora.mapping import SYSTEM, USER, whole_turns
from dialact.date.files import DATA
from dialact.date.labels import META, date_scheme, parse
from dialact.date.tasks import load_tasks
from dialact.schemes import load_scheme
from dialact.sources.date.features import examples
from dialact.sources.date.linear import Linear
from dialact.sources.date.source import DateModel
from dialact.sources.patterns.book import PatternBook
from dialact.sources.patterns.source import Patterns
from dialact.tables import percent
from dialact.tagger.card import Card
from dialact.tagger.decoder import Decoder
from dialact.tagger.locate import BUNDLED
from dialact.tagger.tagger import Tagger
from dialact.training.calibration import fit_temperature
from dialact.training.date import fit, untrained

WRITTEN = tomllib.loads(Path(__file__).with_name("date-examples.toml").read_text(encoding="utf-8"))
WRITTEN_TURNS = 14_000
MOST_OF_A_KIND = 5000
"""From each corpus, so that their common acts don't drown the rest."""
HELD_OUT = 6
"""One written example in this many is held out of a first model, on which confidence is calibrated."""
CARD = Card(
    name="date",
    licence="CC BY-SA 4.0",
    language="en",
    description=(
        "Cuts the turns of an English-speaking voice or chat agent into utterances, and gives each a DATE "
        "label. Patterns match stock phrases, a linear model reads the wording, and the task comes from a "
        "task model for travel. The user's turns get no label."
    ),
    data=(
        "Flight, hotel and car dialogues from the training split of Schema-Guided Dialogue (Rastogi et al. "
        "2020, CC BY-SA 4.0), and the validation split of MultiWOZ 2.1 (Eric et al. 2020, MIT), with their "
        "acts mapped to DATE by this project. They lack repairs, instructions and status reports, so the "
        "rest is model-labelled: a language model wrote recipes/date-examples.toml and the patterns. No "
        "DSTC data was used. docs/results/date.md has scores on systems that the model has never seen."
    ),
    command="python recipes/date.py CORPORA",
)

_CHOICE = re.compile(r"\(([^()\[\]]*)\)|\[([^()\[\]]*)\]")
_SLOT = re.compile(r"\{(\w+)\}")
_ECHOED = ("place", "date", "time", "want", "do", "code", "thing", "count")


def written(held_out: bool | None, turns: int) -> Iterator[Conversation]:
    """Exchanges made of the written examples: the held-out ones, the others, or with None all."""
    chance = random.Random(0)
    pool = {
        kind: [text for n, text in enumerate(texts, 1) if held_out in (None, n % HELD_OUT == 0)]
        for kind, texts in WRITTEN["examples"].items()
    }
    shapes = [*(shape.split(", ") for shape in WRITTEN["turns"]), *([kind] for kind in pool)]
    for _ in range(turns):
        values: list[str] = []
        kinds = [next(kind for kind in pool if kind.endswith(end)) for end in chance.choice(shapes)]
        rows = [
            Utterance(_sentence(chance.choice(pool[kind]), chance, values), SYSTEM, act=f"{kind}:{META}")
            for kind in kinds
        ]
        echo = 0.8 if "-confirm" in "".join(kinds) else 0.3
        yield Conversation([Utterance(" ".join(v for v in values if chance.random() < echo), USER), *rows])


def _sentence(text: str, chance: random.Random, values: list[str]) -> str:
    def choose(match: re.Match[str]) -> str:
        optional = match[2] is not None
        return "" if optional and chance.random() < 0.5 else chance.choice(match[1 + optional].split("|"))

    def fill(match: re.Match[str]) -> str:
        value: str = chance.choice(WRITTEN["slots"][match[1]].split("|"))
        values.extend([value] * (match[1] in _ECHOED))
        return value

    for pattern, replacement in (_CHOICE, choose), (_SLOT, fill):
        while pattern.search(text):
            text = pattern.sub(replacement, text)
    return text


def labelled(conversations: Iterable[Conversation], most: int | None = None) -> list[tuple[list[str], str]]:
    """Features and kind of each labelled utterance. Recognizers drop question marks, so some lose theirs."""
    chance, found = random.Random(0), []
    for conversation in conversations:
        rows = [
            replace(u, text=u.text.replace("?", "")) if chance.random() < 0.25 else u for u in conversation
        ]
        for example in examples(Conversation(rows), load_tasks()):
            if label := parse(rows[example.row].label):
                found.append((example.features, label.kind))
    chance.shuffle(found)
    seen: Counter[str] = Counter()
    kept = []
    for features, kind in found:
        seen[kind] += 1
        if not most or seen[kind] <= most:
            kept.append((features, kind))
    return kept


def learned(pairs: list[tuple[list[str], str]]) -> Linear:
    features, kinds = zip(*pairs, strict=True)
    return fit(untrained(load_scheme("date").tags), features, kinds, fewest=3)


def tagger_of(kinds: Linear) -> Tagger:
    tasks = load_tasks()
    scheme = date_scheme(tasks.tasks)
    patterns = Patterns(PatternBook.read(DATA / "patterns.toml"), scheme, tasks)
    model = DateModel(kinds, untrained(tasks.tasks), scheme, tasks)
    return Tagger(CARD, scheme, [patterns, model], Decoder([1.0, 1.0]), patterns)


def temperature(kinds: Linear, pairs: list[tuple[list[str], str]]) -> float:
    truth = np.array([kinds.classes.index(kind) for _, kind in pairs])
    scores = kinds.logits(features for features, _ in pairs)
    click.echo(f"kinds right on held-out data: {percent(np.mean(scores.argmax(axis=1) == truth))}")
    return fit_temperature(scores, truth)


def measured(tagger: Tagger, name: str, conversations: Iterable[Conversation]) -> dict[str, str]:
    pairs = [
        (reference, parse(row.act))
        for tagged in tagger.tag_all(conversations, keep_segments=True)
        for row in tagged
        if (reference := parse(row.reference))
    ]
    acts = percent(np.mean([a.speech_act == b.speech_act for a, b in pairs if b]))
    value = f"speech act {acts}, whole label {percent(np.mean([a == b for a, b in pairs]))}"
    click.echo(f"{name}: {value}")
    return {f"{name} ({len(pairs):,} sentences, mapped labels)": value}


@click.command()
@click.argument("corpora", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("-o", "--output", type=Path, default=BUNDLED / CARD.name, help="The model folder to write.")
def main(corpora: Path, output: Path) -> None:
    """CORPORA holds the folders sgd_travel and multiwoz21."""
    public = []
    for talk in sgd.read(corpora / "sgd_travel", "train"), multiwoz.read(corpora / "multiwoz21", "valid"):
        conversations = list(talk)
        public += labelled(conversations, MOST_OF_A_KIND)
        public += labelled(map(whole_turns, conversations[::8]), MOST_OF_A_KIND // 8)  # for --keep-segments

    valid = list(sgd.read(corpora / "sgd_travel", "valid"))
    unseen = labelled(valid, most=150) + labelled(written(True, 500))
    divisor = temperature(learned(public + labelled(written(False, WRITTEN_TURNS))), unseen)
    kinds = learned(public + labelled(written(None, WRITTEN_TURNS)))
    tagger = tagger_of(replace(kinds, weights=(kinds.weights / divisor).round(2)))
    scores = measured(tagger, "Schema-Guided travel, validation", valid)
    dialact.save(replace(tagger, card=replace(CARD, scores=scores)), output)


if __name__ == "__main__":
    main()
