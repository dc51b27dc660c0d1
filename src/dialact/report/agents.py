"""For agents' logs: the DATE measures of each system."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from dialact.conversation import Conversation
from dialact.date.labels import parse


def is_log(conversation: Conversation) -> bool:
    """Whether its acts are DATE's. The references may be the logging system's own."""
    labels = {u.label if parse(u.label) else u.act for u in conversation} - {None}
    return bool(labels) and all(map(parse, labels))


def measures(logs: Sequence[Conversation]) -> dict[str, Any]:
    from dialact.date.measures import Effort
    from dialact.date.systems import by_system

    effort = Effort.of(by_system(logs))
    first = effort.systems[0]
    return {
        "systems": list(Counter(dialogue.system for dialogue in effort.dialogues).items()),
        "measures": effort.per_system(),
        "changes": [row for row in effort.comparison() if row["baseline"] == first],
    }
