"""Public corpora, read as they are published. A new one takes a module and a line in this table."""

from collections.abc import Callable, Iterator
from pathlib import Path
from pkgutil import resolve_name
from typing import NamedTuple

from dialact.conversation import Conversation
from dialact.errors import InputError

SPLITS = ("train", "valid", "test")


class Corpus(NamedTuple):
    reader: str
    """A function of the corpus folder and a split's name."""
    landmarks: str
    """Patterns, parted by spaces, of which one matches a file in this corpus's folder and in no other's."""
    scheme: str
    credit: str
    terms: str
    """These two go on the card of a model that is trained on it."""
    phrase: bytes = b""
    """What a landmark holds near its start, where anyone's file might have its name."""
    splits: tuple[str, ...] = SPLITS

    def is_at(self, root: Path) -> bool:
        for file in (
            file for pattern in self.landmarks.split() for file in root.glob(pattern) if file.is_file()
        ):
            with file.open("rb") as stream:
                return self.phrase in stream.read(1000)
        return False

    def read(self, root: Path, split: str) -> Iterator[Conversation]:
        reader: Callable[[Path, str], Iterator[Conversation]] = resolve_name(f"{__name__}.{self.reader}")
        try:
            yield from reader(root, split)
        except InputError:
            raise
        except (OSError, LookupError, SyntaxError, ValueError) as error:
            raise InputError(
                f"{root}: the corpus is incomplete, or not laid out as published: {error}"
            ) from error


_SWITCHBOARD = (
    "swbd-damsl",
    "The Switchboard Dialog Act corpus was labelled at CU Boulder (Jurafsky, Shriberg and Biasca 1997).",
    "CC BY-NC-SA 3.0 (non-commercial)",
)
CORPORA = {
    "swda": Corpus("swda:read", "sw00utt/sw_*.utt.csv", *_SWITCHBOARD),
    "swda_timed": Corpus("swda:read_timed", "word_da/sw*-word-da.csv", *_SWITCHBOARD),
    "swda_asr": Corpus("swda_asr:read", "tran2021/test_merged.tsv", *_SWITCHBOARD, splits=("train", "test")),
    "mrda": Corpus(
        "mrda:read",
        "B*.dadb data*/B*.dadb",
        "mrda",
        "The MRDA corpus was labelled at ICSI (Shriberg et al. 2004).",
        "CC BY 4.0",
    ),
    "ami": Corpus(
        "ami:read",
        "dialogueActs/*.dialog-act.xml",
        "ami",
        "The AMI meeting corpus was labelled by the AMI project.",
        "CC BY 4.0",
    ),
    "maptask": Corpus(
        "maptask:read",
        "moves/q*.moves.xml Data/moves/q*.moves.xml",
        "maptask",
        "The Map Task corpus was labelled at HCRC (Carletta et al. 1997).",
        "CC BY-NC-SA 2.5 (non-commercial)",
    ),
    "dstc2": Corpus(
        "dstc2:read",
        "config/dstc2_*.flist scripts/config/dstc2_*.flist",
        "dstc2",
        "DSTC2 was released by Henderson, Thomson and Williams (2014).",
        "the terms of DSTC2, whose repository is under GPL-3.0",
    ),
    "dstc3": Corpus(
        "dstc3:read",
        "text/test/test_1.txt",
        "date",
        "DSTC3 was released by Henderson, Thomson and Williams (2014); its DATE labels are mapped.",
        "the terms of DSTC3, whose repository is under GPL-3.0",
        splits=("train", "test"),
    ),
    "sgd": Corpus(
        "sgd:read",
        "dev/dialogues_001.json",
        "date",
        "Schema-Guided Dialogue was released by Rastogi et al. (2020); its DATE labels are mapped.",
        "CC BY-SA 4.0",
    ),
    "multiwoz": Corpus(
        "multiwoz:read",
        "val.json",
        "date",
        "MultiWOZ 2.1 was released by Eric et al. (2020); its DATE labels are mapped.",
        "MIT",
        phrase=b'"goal"',
    ),
    "ilisten": Corpus(
        "ilisten:read",
        "test_gold.xml",
        "",
        "iLISTEN was released by Basile and Novielli (2018).",
        "CC BY-NC-SA 3.0 IT (non-commercial)",
    ),
    "intents": Corpus("intents:read", "train/seq.in", "", "", "the terms of its intent corpus"),
    "clinc150": Corpus(
        "intents:read_clinc",
        "data_full.json",
        "",
        "CLINC150 was released by Larson et al. (2019).",
        "CC BY 3.0",
    ),
    "trec_qc": Corpus(
        "intents:read_trec",
        "train_5500.label",
        "",
        "The TREC questions were labelled by Li and Roth (2002).",
        "the terms of the TREC questions, which state none",
    ),
}


def corpus_at(path: Path) -> Corpus | None:
    """The public corpus that a folder holds, if it holds one."""
    return next((corpus for corpus in CORPORA.values() if corpus.is_at(path)), None)
