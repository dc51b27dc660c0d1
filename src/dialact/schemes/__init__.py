"""Tag sets. Each is a TOML file: code never knows an act by its tag, only by what the file says of it."""

import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from dialact.errors import InputError

GROUPS = ("statement", "question", "backchannel", "incomplete", "agreement", "appreciation", "other")
OUT_OF_SCOPE = "out-of-scope"
"""The role of an act that stands for "none of these". It is learned like any other, and comes out as None."""
_BUNDLED = Path(__file__).parent


@dataclass(frozen=True)
class Act:
    tag: str
    name: str
    group: str | None = None
    description: str = ""
    example: str = ""
    roles: list[str] = field(default_factory=list)
    """What the act does in an exchange, beyond its group; docs/reference/acts.md lists the roles."""


@dataclass(frozen=True)
class Scheme:
    name: str
    acts: tuple[Act, ...]
    description: str = ""
    agent_only: bool = False
    """Whether it labels only the agent of a log, and leaves the user's turns whole and without an act."""

    def __len__(self) -> int:
        return len(self.acts)

    def __iter__(self) -> Iterator[Act]:
        return iter(self.acts)

    def __contains__(self, tag: object) -> bool:
        return tag in self.index

    def __getitem__(self, tag: str) -> Act:
        return self.acts[self.index[tag]]

    @cached_property
    def index(self) -> dict[str, int]:
        """Each tag's column in a matrix of scores."""
        return {act.tag: column for column, act in enumerate(self.acts)}

    @property
    def tags(self) -> list[str]:
        return list(self.index)

    def group(self, tag: str | None) -> str | None:
        return self[tag].group if tag is not None and tag in self else None

    @classmethod
    def of_labels(cls, labels: Iterable[str], name: str = "custom") -> "Scheme":
        """A scheme that knows nothing but its tags."""
        return cls(name, tuple(Act(label, label) for label in sorted(set(labels))))

    @classmethod
    def from_dict(cls, table: Mapping[str, Any]) -> "Scheme":
        acts = tuple(Act(**{"tag": tag, "name": tag, **about}) for tag, about in table["acts"].items())
        for act in acts:
            if act.group is not None and act.group not in GROUPS:
                raise ValueError(
                    f"act {act.tag!r} has group {act.group!r}; the groups are {', '.join(GROUPS)}"
                )
        return cls(table["name"], acts, table.get("description", ""), bool(table.get("agent_only")))

    def to_dict(self) -> dict[str, Any]:
        acts = {act.tag: {k: v for k, v in asdict(act).items() if v and k != "tag"} for act in self.acts}
        about = {"name": self.name, "description": self.description, "acts": acts}
        return about | {"agent_only": True} if self.agent_only else about


def bundled_schemes() -> dict[str, Path]:
    return {path.stem: path for path in sorted(_BUNDLED.glob("*.toml"))}


def load_scheme(name: str | Path) -> Scheme:
    """A bundled scheme by its name, or a scheme file."""
    bundled = bundled_schemes()
    path = bundled.get(str(name), Path(name))
    if not path.is_file():
        raise InputError(f"{name}: no such scheme file; the bundled schemes are {', '.join(sorted(bundled))}")
    try:
        return Scheme.from_dict({"name": path.stem} | tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except KeyError as error:
        raise InputError(f"{path}: a scheme needs an [acts.TAG] table for each act") from error
    except (AttributeError, OSError, TypeError, ValueError) as error:
        raise InputError(f"{path}: not a scheme file: {error}") from error
