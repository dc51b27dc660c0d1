"""Finding a model's folder from what the user calls it."""

import json
import re
from pathlib import Path

from dialact import hub
from dialact.errors import ModelError

DEFAULT = "conversation"
CONFIG = "config.json"
LIVE = "live"
BUNDLED = Path(__file__).parents[1] / "models"
_REPOSITORY = re.compile(r"\w[\w.-]*/\w[\w.-]*")


def bundled_names() -> list[str]:
    return sorted(path.parent.name for path in BUNDLED.glob(f"*/{CONFIG}"))


def locate(model: str | Path) -> Path:
    """A bundled name comes first, so that "./meeting" is needed for a folder of that name."""
    if isinstance(model, str) and model in bundled_names():
        return BUNDLED / model
    folder = Path(model).expanduser()
    if (folder / CONFIG).is_file():
        return folder
    if folder.exists():
        raise ModelError(f"{model}: not a model folder (it has no {CONFIG})")
    # "models/mine" is a mistyped path if models/ exists, and nothing to ask the hub about.
    if isinstance(model, str) and _REPOSITORY.fullmatch(model) and not folder.parent.exists():
        return _download(model)
    raise ModelError(
        f"unknown model '{model}': give a bundled one ({', '.join(bundled_names())}), "
        "a model folder or a Hugging Face repository"
    )


def listed_files(folder: Path) -> list[str] | None:
    """The files that a model's config names beside itself; None if the folder holds no dialact model."""
    try:
        return list(map(str, json.loads((folder / CONFIG).read_bytes())["files"]))
    except (OSError, ValueError, KeyError, TypeError):
        return None


def _download(repository: str) -> Path:
    """The config comes first, so that gigabytes of some other kind of model are never fetched."""
    files = listed_files(hub.fetch(repository, [CONFIG])) or []
    return hub.fetch(repository, [CONFIG, *files])
