"""What the patterns miss, grouped by template so that one label serves every instance."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

from dialact.conversation import Conversation, Utterance
from dialact.date.agents import to_label
from dialact.errors import ModelError
from dialact.sources.patterns.source import Patterns
from dialact.tables import percent
from dialact.tagger.tagger import Tagger

HEADER = ("count", "act", "guess", "text", "template")


class Coverage(NamedTuple):
    by_pattern: int
    by_context: int
    unmatched: list[dict[str, Any]]
    """A row for each template, the most frequent first, with one instance and an empty act to fill in."""

    def summary(self) -> str:
        missed = sum(row["count"] for row in self.unmatched)
        total = self.by_pattern + self.by_context + missed
        matched, inferred = (percent(own / max(total, 1)) for own in (self.by_pattern, self.by_context))
        rest = f" The other {missed:,} have {len(self.unmatched):,} templates." if missed else ""
        return f"Of {total:,} utterances, patterns label {matched} and context rules {inferred}.{rest}"


def patterns_of(tagger: Tagger) -> Patterns:
    for source in tagger.sources:
        if isinstance(source, Patterns):
            return source
    raise ModelError(f"the model '{tagger.card.name}' has no patterns; use -m date or --method patterns")


def coverage(patterns: Patterns, tagged: Iterable[Conversation]) -> Coverage:
    by_pattern = by_context = 0
    groups: dict[str, list[Utterance]] = {}
    for conversation in tagged:
        wanted = to_label(conversation, patterns.scheme)
        for row, is_wanted, verdict in zip(
            conversation, wanted, patterns.verdicts(conversation), strict=True
        ):
            if verdict:
                by_context += verdict.by == "context"
                by_pattern += verdict.by != "context"
            elif is_wanted:
                groups.setdefault(" ".join(patterns.tasks.entities.typed(row.text)), []).append(row)
    unmatched = [
        (len(rows), None, Counter(row.act for row in rows).most_common(1)[0][0], rows[0].text, template)
        for template, rows in sorted(groups.items(), key=lambda group: -len(group[1]))
    ]
    return Coverage(by_pattern, by_context, [dict(zip(HEADER, row, strict=True)) for row in unmatched])
