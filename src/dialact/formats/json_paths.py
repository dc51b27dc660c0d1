"""Paths into parsed JSON. `a.b` steps into objects, `a.0` into a list, and `a|b` tries each in turn."""

from functools import cache
from typing import Any


@cache
def _routes(path: str) -> list[list[str]]:
    return [route.split(".") for route in path.split("|") if route]


def first(node: Any, path: str) -> Any:
    """The value at the path, or None. A list met on the way stands for its first item."""
    for route in _routes(path):
        value = node
        for step in route:
            if type(value) is list:
                if step.isdigit():
                    value = value[int(step)] if int(step) < len(value) else None
                    continue
                value = value[0] if value else None
            value = value.get(step) if type(value) is dict else None
        if value is not None:
            return value
    return None


def every(node: Any, path: str) -> list[Any]:
    """The items at the path. A list met on the way stands for all its items, and `@` is the node itself."""
    for route in _routes(path):
        values = [node]
        for step, following in zip(route, [*route[1:], ""], strict=True):
            if step.isdigit():
                found = [v[int(step)] for v in values if type(v) is list and int(step) < len(v)]
            else:
                found = [v if step == "@" else v.get(step) for v in values if type(v) is dict]
            if following.isdigit():
                values = found
            else:
                values = [item for v in found if v is not None for item in (v if type(v) is list else [v])]
        if values:
            return values
    return []
