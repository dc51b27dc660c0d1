"""Which system, or version of one, each dialogue comes from."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from dialact.conversation import Conversation

MOST_SYSTEMS = 8
"""More files or folders than this are taken for one system's days or batches."""
SYSTEM = "system"
"""The field of a row that names the system which it comes from."""


def by_system(logs: Sequence[Conversation]) -> dict[str, list[Conversation]]:
    """Where rows name no system, each folder of logs is one, and so is each file of many."""
    sizes = Counter(log.source for log in logs)
    places = {
        source: source.absolute() if size > 1 else source.absolute().parent
        for source, size in sizes.items()
        if source
    }
    if len(places) < len(sizes):
        return {"agent": list(logs)}
    root = Path(os.path.commonpath(list(places.values())))
    names = {source: (*place.relative_to(root).parts, root.name)[0] for source, place in places.items()}
    if len(set(names.values())) > MOST_SYSTEMS:
        return {root.name: list(logs)}
    systems: dict[str, list[Conversation]] = {}
    for log in logs:
        systems.setdefault(names[log.source or root], []).append(log)
    return systems


def system_of(conversation: Conversation) -> str | None:
    named = (row.extra.get(SYSTEM) for row in conversation)
    return next((str(name) for name in named if isinstance(name, str | int | float)), None)
