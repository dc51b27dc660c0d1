"""Intent corpora, iLISTEN, and folders whose layout carries the labels."""

import tomllib
from pathlib import Path

import pytest

from dialact import DialactError
from dialact.labelled import read_labelled
from dialact.labels import labels_of


def write(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content)
    return root


def pairs(path):
    return [(row.text, row.act) for rows in read_labelled([path]).conversations for row in rows]


def test_a_folder_of_topics_skips_copies_and_clutter(tmp_path):
    files = {
        "README.txt": b"About",
        "arts/1.txt": "Caf\xe9:\r\nopen".encode("cp1252"),
        "arts/copy.txt": "Caf\xe9: open".encode("utf-16"),
        "arts/empty.txt": b"",
        "arts/.DS_Store": b"\0\0",
        "sport/2020/1.TXT": b"A goal",
    }
    assert pairs(write(tmp_path, files)) == [("Caf\xe9: open", "arts"), ("A goal", "sport")]


def test_labelled_files_in_subfolders_are_not_topics(tmp_path):
    files = {
        "a/notes.txt": b"Ann: hi",
        "b/notes.txt": b"Bo: hi",
        "b/codes.csv": b"text,act\nhello,greeting\n",
    }
    assert {act for _, act in pairs(write(tmp_path, files))} == {None, "greeting"}


def test_texts_and_labels_must_pair_up(tmp_path):
    assert pairs(write(tmp_path, {"seq.in": b"a\r\nb\r\n", "label": b"x\ny"})) == [("a", "x"), ("b", "y")]
    with pytest.raises(DialactError, match="2 lines, but label has 1"):
        pairs(write(tmp_path, {"label": b"x\n"}))


@pytest.mark.parametrize(
    ("name", "split", "rows", "acts"),
    [("clinc150", "test", 5500, 151), ("trec_qc", "test", 500, 6), ("trec_qc", "train", 4952, 6)],
)
def test_published_sizes(corpus, name, split, rows, acts):
    labels = labels_of(read_labelled([corpus(name)], split).conversations)
    assert (labels.total(), len(labels)) == (rows, acts)


def test_ilisten_labels_only_the_user_and_its_splits_cover_it(corpus):
    found = [
        c
        for split in ("train", "valid", "test")
        for c in read_labelled([corpus("ilisten")], split).conversations
    ]
    assert len({talk.name for talk in found}) == len(found) == 60
    assert {row.speaker for talk in found for row in talk if row.act} == {"user"}
    assert labels_of(found).total() == 1576


@pytest.mark.parametrize("name", ["HWU64", "CLINC150"])
def test_the_query_mapping_names_each_intent_once(corpus, name):
    mapping = tomllib.loads((Path(__file__).parents[2] / "recipes/data/query-intents.toml").read_text())
    intents = labels_of(read_labelled([corpus("fewshot_intent") / name], "valid").conversations)
    assert sorted(" ".join(mapping[name].values()).split()) == sorted(intents)
