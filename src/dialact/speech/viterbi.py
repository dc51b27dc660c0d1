"""The cheapest path through a few states, for placing words in time and among speakers."""

from collections.abc import Iterable
from typing import Any

from numpy.typing import NDArray


def cheapest_path(costs: NDArray[Any], moves: Iterable[NDArray[Any]]) -> list[int]:
    """A state for each row of `costs` [step, state], given what each step's move [from, to] costs."""
    totals, sources = costs[0], []
    for cost, move in zip(costs[1:], moves, strict=False):
        options = totals[:, None] + move
        sources.append(options.argmin(axis=0))
        totals = options.min(axis=0) + cost
    path = [int(totals.argmin())]
    for source in reversed(sources):
        path.append(int(source[path[-1]]))
    return path[::-1]
