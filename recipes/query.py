"""Rebuild the bundled `query` model from HWU64, CLINC150, AMI and data/. Needs the `train` extra."""

import functools
import logging
import re
import string
import tomllib
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import NamedTuple

import click
import numpy as np

import dialact
from dialact.conversation import Conversation, Utterance
from dialact.corpora import SPLITS, ami, intents
from dialact.parallel import cores
from dialact.schemes import load_scheme
from dialact.sources.embedding.source import QUOTED, Embedding, Example
from dialact.tables import percent
from dialact.tagger.card import Card
from dialact.tagger.decoder import Decoder
from dialact.tagger.locate import BUNDLED
from dialact.tagger.tagger import Tagger
from dialact.training.calibration import fit_temperature
from dialact.training.embedding import trainer
from dialact.training.embedding.tuning import shrink, tuned
from dialact.training.encoder.network import pretrained
from dialact.training.encoder.optimize import Recipe

DATA = Path(__file__).with_name("data")
MAPPING = tomllib.loads((DATA / "query-intents.toml").read_text(encoding="utf-8"))
WRITTEN = tomllib.loads((DATA / "query-examples.toml").read_text(encoding="utf-8"))
SCHEME = load_scheme("query")
NONE = "none"
TYPES = [tag for tag in SCHEME.tags if tag != NONE]

RECIPE = Recipe(epochs=3, batch=16, learning_rate=1e-4)
LAYERS, ENTRIES, KEPT = 5, 12_500, 500
"""What fits in 15 MB."""
PER_INTENT, PER_TYPE, REMARKS, GIBBERISH, FOLLOW_UPS = 45, 1300, 600, 150, 80
"""Drawn afresh for each epoch."""
FRAME_WORDS, SWAPPED = 200, 0.5
PARTS = 5
REJECT = 0.002

CARD = Card(
    name="query",
    licence="CC BY 4.0",
    language="en",
    description=(
        "Says whether an English query wants documents, a fact, the user's own data or something done, or is "
        f"none of these. It is the first {LAYERS} layers of {RECIPE.base} (Apache-2.0) with a smaller "
        "vocabulary, fine-tuned and quantized to int8."
    ),
    data=(
        "The training splits of HWU64 (Liu et al. 2019, CC BY 4.0) and CLINC150 (Larson et al. 2019, "
        "CC BY 3.0), with each intent mapped to a type; remarks from the AMI meeting corpus (CC BY 4.0) as "
        "none of these; and written examples. The mapping and the written examples are this project's own, "
        "and model-labelled. Intents that mix several types are neither trained on nor scored. The "
        "threshold and the temperature were fitted on the validation splits."
    ),
    command="python recipes/query.py CORPORA",
)


class Intent(NamedTuple):
    corpus: str
    name: str
    type: str


def mapped(part: int | None = None) -> list[Intent]:
    """Every intent that has a type, or one of the PARTS: every fifth of each type."""
    found = [
        Intent(corpus, name, tag)
        for tag in SCHEME.tags
        for corpus in MAPPING
        for name in MAPPING[corpus][tag].split()
    ]
    return found if part is None else found[part::PARTS]


@functools.cache
def queries(corpora: Path, intent: Intent, split: str) -> list[Example]:
    rows = _split(corpora / "fewshot_intent" / intent.corpus / split)
    return [Example(row.text, intent.type) for row in rows if row.act == intent.name]


_split = functools.cache(intents.read_split)


def remarks(corpora: Path) -> list[str]:
    """What people say to each other that asks for nothing."""
    return [
        row.text
        for meeting in ami.read(corpora / "ami", "valid")
        for row in meeting
        if row.act in ("inf", "ass", "bck", "be.pos") and 0 < len(row.text.split()) <= 16
    ]


@functools.cache
def entries(listing: str) -> list[str]:
    return [entry.strip() for entry in re.split(r"[|\n]", listing) if entry.strip()]


def filled(listing: str, rng: Random) -> str:
    return re.sub(
        r"{(\w+)}", lambda slot: filled(WRITTEN["slots"][slot[1]], rng), rng.choice(entries(listing))
    )


def gibberish(rng: Random) -> str:
    keys = rng.choice(
        [string.ascii_lowercase, "asdfghjkl", "qwertyuiop", string.ascii_lowercase + string.digits]
    )
    return " ".join("".join(rng.choices(keys, k=rng.randint(3, 9))) for _ in range(rng.randint(1, 4)))


def restyled(text: str, rng: Random) -> str:
    """As it might be spoken or typed. Every type gets every style, so that no style tells the type."""
    spoken = WRITTEN["spoken"]
    words = re.sub(r"[.,?!]+(?=\s|$)", "", text).split() if rng.random() < 0.7 else text.split()
    if len(words) > 2 and rng.random() < 0.12:
        place = rng.randrange(1, len(words))
        words.insert(place, rng.choice([words[place - 1], filled(spoken["fillers"], rng)]))
    if rng.random() < 0.15:
        words.insert(0, filled(spoken["openers"], rng) + rng.choice(["", ","]))
    if rng.random() < 0.05:
        words.append(filled(spoken["closers"], rng))
    text = " ".join(words)
    asks = re.match(r"(?i)(wh\w+|how|is|are|do|does|did|can|could|will|would|am|have|has)\b", text)
    return text + ("?" if asks or rng.random() < 0.1 else ".") * (text[-1:].isalnum() and rng.random() < 0.4)


def off_topic(texts: Sequence[str], rng: Random) -> Iterator[str]:
    """With some of their rarer words swapped, so that a type is learned from the syntax and not the topic."""
    counts = Counter(word for text in texts for word in text.split())
    frame = {word for word, _ in counts.most_common(FRAME_WORDS)}
    topical = [word for word in counts if word not in frame and word.isalpha() and counts[word] > 1]
    for text in texts:
        first, *rest = text.split()
        share = SWAPPED * (len(rest) > 2 and rng.random() < 0.5)
        yield " ".join(
            [first, *(rng.choice(topical) if w not in frame and rng.random() < share else w for w in rest)]
        )


def drawn_examples(
    corpora: Path, taught: Collection[Intent], said: Sequence[str], rng: Random
) -> list[Example]:
    drawn = [Example(text, NONE) for text in rng.sample(said, REMARKS)]
    drawn += [Example(gibberish(rng), NONE) for _ in range(GIBBERISH)]
    for intent in taught:
        own = queries(corpora, intent, "train")
        drawn += rng.sample(own, min(PER_INTENT, len(own)))
    for tag, listing in WRITTEN["examples"].items():
        count = PER_TYPE if tag in ("retrieval", "fact", "personal-data") else PER_TYPE // 2
        drawn += [Example(filled(listing, rng), tag) for _ in range(count)]
    return drawn


def epoch(drawn: Sequence[Example], rng: Random, *, swap: bool = True) -> Iterator[Example]:
    """The drawn examples restyled, in their order, and then the follow-ups."""
    texts, tags = zip(*drawn, strict=True)
    yield from map(
        Example, [restyled(text, rng) for text in (off_topic(texts, rng) if swap else texts)], tags
    )
    for _ in range(FOLLOW_UPS):
        text = restyled(filled(WRITTEN["follow-ups"]["texts"], rng), rng)
        yield from (Example(text, tag) for tag in TYPES)


def quoting(source: Embedding, drawn: Sequence[Example], styled: Sequence[Example]) -> Embedding:
    """Reasons quote the examples as they were written, without the added fillers."""
    written = {new.text[: QUOTED + 1]: old.text for old, new in zip(drawn, styled, strict=False)}
    return replace(source, examples=[Example(written.get(text, text), tag) for text, tag in source.examples])


def rows(examples: Sequence[Example]) -> Conversation:
    return Conversation([Utterance(text, act=tag) for text, tag in examples])


def trained(corpora: Path, taught: Sequence[Intent]) -> Tagger:
    draw = functools.partial(drawn_examples, corpora, taught, remarks(corpora))
    drawn = draw(rng := Random(0))
    sample = [*epoch(drawn, rng, swap=False)]
    bert, tokenizer = pretrained(RECIPE.base)
    texts = [text for intent in taught for text, _ in queries(corpora, intent, "train")]
    tokenizer = shrink(bert, tokenizer, LAYERS, ENTRIES, [*texts, *(text for text, _ in sample)])
    embedder = tuned(bert, tokenizer, lambda own: epoch(draw(own), own), SCHEME, RECIPE, cores())

    settings = trainer.Settings(reject=0, keep=KEPT)
    source = trainer.fit(embedder, [rows([example]) for example in sample], SCHEME, settings, RECIPE.seed)
    source = quoting(source, drawn, sample)
    held_out = rows([example for intent in taught for example in queries(corpora, intent, "valid")])
    truth = np.array([SCHEME.index[row.act or NONE] for row in held_out])
    decoder = Decoder(temperature=fit_temperature(source.score(held_out), truth))
    return Tagger(CARD, SCHEME, [trainer.with_threshold(source, held_out, REJECT)], decoder)


def verdicts(tagger: Tagger, corpora: Path, scored: Sequence[Intent], split: str) -> list[tuple[str, str]]:
    """Each query's mapped type and its route."""
    examples = [example for intent in scored for example in queries(corpora, intent, split)]
    found = dialact.Router(tagger).route_all(text for text, _ in examples)
    return [(tag, route.act or NONE) for (_, tag), route in zip(examples, found, strict=True)]


def accuracy(pairs: Sequence[tuple[str, str]]) -> str:
    sizes, right = Counter(tag for tag, _ in pairs), Counter(tag for tag, route in pairs if route == tag)
    by_type = ", ".join(f"{tag} {percent(right[tag] / size)}" for tag, size in sizes.items())
    return f"{percent(right.total() / sizes.total())} of {sizes.total():,} ({by_type})"


def trec(tagger: Tagger, corpora: Path) -> str:
    texts = [
        row.text for split in SPLITS for own in intents.read_trec(corpora / "trec_qc", split) for row in own
    ]
    found = Counter(route.act for route in dialact.Router(tagger).route_all(texts))
    return f"{percent((found['fact'] + found['retrieval']) / len(texts))} of {len(texts):,}"


@click.command()
@click.argument("corpora", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("-o", "--output", type=Path, default=BUNDLED / CARD.name, help="The model folder to write.")
@click.option(
    "--leave-out",
    type=click.IntRange(0, PARTS - 1),
    multiple=True,
    help="Train without this fifth of the intents and score on it. Nothing is saved.",
)
@click.option(
    "--split", type=click.Choice(["valid", "test"]), default="test", help="The queries to score on."
)
def main(corpora: Path, output: Path, leave_out: Sequence[int], split: str) -> None:
    """CORPORA holds the folders fewshot_intent, ami and trec_qc."""
    logging.basicConfig(format="%(message)s")
    logging.getLogger("dialact").setLevel(logging.INFO)
    if leave_out:
        pooled = []
        for part in leave_out:
            unseen = mapped(part)
            tagger = trained(corpora, [intent for intent in mapped() if intent not in unseen])
            pooled += (own := verdicts(tagger, corpora, unseen, split))
            click.echo(f"part {part}, {len(unseen)} intents left out: {accuracy(own)}")
        click.echo(f"together: {accuracy(pooled)}")
        return
    tagger = trained(corpora, mapped())
    scores = {
        f"accuracy on the intents of training ({split})": accuracy(
            verdicts(tagger, corpora, mapped(), split)
        ),
        "TREC questions sent to fact or retrieval (all, none trained on)": trec(tagger, corpora),
    }
    click.echo("\n".join(f"{measure}: {value}" for measure, value in scores.items()))
    dialact.save(replace(tagger, card=replace(CARD, scores=scores)), output)


if __name__ == "__main__":
    main()
