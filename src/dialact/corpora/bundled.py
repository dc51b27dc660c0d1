"""The split lists and act mappings in data/."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def bundled(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("data", f"{name}.toml").read_text("utf-8"))
