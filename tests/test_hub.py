"""What a failed download says, with a stand-in for the client."""

from unittest import mock

import huggingface_hub
import pytest
from huggingface_hub import errors

from dialact import hub
from dialact.errors import ModelError


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (errors.GatedRepoError("403", response=mock.MagicMock()), "is gated"),
        (errors.RepositoryNotFoundError("404", response=mock.MagicMock()), "no such model"),
        (errors.EntryNotFoundError("404"), "lacks a file; .* needs config.json"),
        (errors.LocalEntryNotFoundError("offline"), r"can't download it \(offline\)"),
    ],
)
def test_a_failed_download_names_its_cause(monkeypatch, error, message):
    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *_: None)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", mock.Mock(side_effect=error))
    with pytest.raises(ModelError, match=f"owner/model: {message}"):
        hub.fetch("owner/model", ["config.json"])
