import json
import shutil

import pytest

import dialact
from dialact.errors import ModelError
from dialact.tagger.locate import BUNDLED

TALK = [("Ann", "Ready? I am."), ("Bo", "Yeah.")]


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(BUNDLED / "conversation", tmp_path / "model")


def test_a_saved_model_gives_the_same_results_and_has_a_card(folder):
    dialact.save(dialact.load(folder), folder)
    assert dialact.load(folder).tag(TALK) == dialact.tag(TALK)
    assert "CC BY-NC-SA" in (folder / "README.md").read_text()


def test_saving_never_deletes_other_files(folder, tmp_path):
    (folder / "notes.txt").write_text("mine")
    for place, cause in [(folder, "holds notes.txt"), (tmp_path, "not a dialact model")]:
        with pytest.raises(ModelError, match=cause):
            dialact.save(dialact.load(), place)
    assert (folder / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize("name", ["config.json", "encoder/network.onnx", "encoder/tokenizer.json"])
def test_a_truncated_file_is_reported_in_one_line(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:500])
    with pytest.raises(ModelError, match=r"model: the model is damaged: [^\n]+$"):
        dialact.load(folder)


def test_a_newer_format_asks_for_an_upgrade(folder):
    (folder / "config.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(ModelError, match="newer dialact"):
        dialact.load(folder)


def test_an_unknown_name_lists_the_bundled_models():
    with pytest.raises(ModelError, match=r"unknown model 'nope'.*conversation"):
        dialact.load("nope")


@pytest.fixture
def fetched(folder, tmp_path, monkeypatch):
    """The files asked of a hub that holds `folder`."""
    names = []

    def download(repository, name):
        names.append(name)
        (cached := tmp_path / "cache" / name).parent.mkdir(parents=True, exist_ok=True)
        return str(shutil.copy(folder / name, cached))

    def from_cache(repository, name):
        return str(tmp_path / "cache" / name) if name in names else None

    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", from_cache)
    return names


def test_a_repository_is_fetched_from_the_hub_once(fetched):
    assert dialact.load("some-lab/acts").tag(TALK) == dialact.tag(TALK)
    requests = len(fetched)
    dialact.load("some-lab/acts")
    assert len(fetched) == requests


def test_of_another_kind_of_model_only_the_config_is_fetched(folder, fetched):
    (folder / "config.json").write_text('{"model_type": "llama"}')
    with pytest.raises(ModelError, match="not a dialact model"):
        dialact.load("some-lab/chat")
    assert fetched == ["config.json"]
