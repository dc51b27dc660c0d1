"""A linear classifier over named features."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from dialact.tagger.roles import Scores


@dataclass(frozen=True)
class Linear:
    """A weight for each feature and class."""

    features: dict[str, int]
    classes: list[str]
    weights: NDArray[np.float32]

    def rows(self, features: Sequence[str]) -> list[int]:
        return [row for row in map(self.features.get, features) if row is not None]

    def logits(self, features: Iterable[Sequence[str]]) -> Scores:
        return np.array([self.weights[self.rows(own)].sum(axis=0) for own in features], dtype=float)

    def save(self, path: Path) -> None:
        features, classes = (
            np.frombuffer("\n".join(own).encode(), np.uint8) for own in (self.features, self.classes)
        )
        np.savez_compressed(path, features=features, classes=classes, weights=self.weights.astype(np.float16))

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as file:
            features, classes = (
                file[name].tobytes().decode().splitlines() for name in ("features", "classes")
            )
            return cls(
                {name: row for row, name in enumerate(features)}, classes, file["weights"].astype(np.float32)
            )
