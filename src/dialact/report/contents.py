"""What goes into a page, gathered one conversation at a time."""

import hashlib
import logging
from collections import Counter
from dataclasses import asdict
from typing import Any

from dialact.conversation import Conversation, Utterance
from dialact.errors import DialactError, InputError
from dialact.formats.values import to_json
from dialact.insight import tables
from dialact.insight.analysis import Analysis
from dialact.report import agents, columns
from dialact.schemes import GROUPS, Act

MOST_UTTERANCES = 100_000
MOST_SOUND = 48 << 20
"""Bytes: over four hours. Past these limits, further conversations are listed without words or sound."""
_AS_THEY_ARE = ("id", "speaker", "start", "end", "text", "act", "confidence", "reference", "reply_to")

log = logging.getLogger("dialact")


class Contents:
    def __init__(self, audio: bool, errors: list[DialactError] | None) -> None:
        self.rows: list[tables.Row] = []
        self.sounds: dict[int, bytes] = {}
        self._audio, self._errors = audio, errors
        self._shown = 0
        self._left_out: Counter[str] = Counter()
        self._schemes: dict[str, dict[str, Act]] = {}
        self._acts: Counter[tuple[str, str | None]] = Counter()
        self._credits: dict[str, None] = {}
        self._logs: list[Conversation] = []

    def add(self, analysis: Analysis) -> dict[str, Any] | None:
        """Count a conversation in, and give its transcript if there is still room for it."""
        talk, scheme = analysis.conversation, analysis.scheme
        self.rows += tables.conversations(analysis)
        known = self._schemes.setdefault(scheme.name, {})
        known |= {act.tag: act for act in scheme}
        known |= {u.act: Act(u.act, u.name or u.act, u.group) for u in talk if u.act and u.act not in known}
        self._acts.update((scheme.name, u.act) for u in talk)
        self._credits[analysis.credit] = None
        if agents.is_log(talk):
            self._logs.append(talk)
        if self._shown >= MOST_UTTERANCES:
            self._left_out["transcript"] += 1
            return None
        self._shown += len(talk)
        utterances = [_utterance(u) for u in talk]
        return {
            "key": hashlib.sha256(to_json([talk.name, utterances])).hexdigest()[:16],
            "scheme": scheme.name,
            "utterances": utterances,
            "links": list(analysis.links.items()),
            "questions": [question._asdict() for question in analysis.questions],
            "interruptions": analysis.interruptions or [],
            "speakers": columns.described(tables.speakers(analysis)),
            "pitch": self._listen(analysis),
        }

    def summary(self) -> dict[str, Any]:
        notes = [
            f"The {part} of {count:,} of the {len(self.rows):,} conversations is left out, to keep the page "
            "small. A report on fewer inputs shows it."
            for part, count in self._left_out.items()
        ]
        for note in notes:
            log.warning(note)
        return {
            "groups": GROUPS,
            "schemes": {name: [asdict(act) for act in acts.values()] for name, acts in self._schemes.items()},
            "counts": [[*key, count] for key, count in self._acts.most_common()],
            "conversations": columns.described(self.rows, listing=True),
            "agents": agents.measures(self._logs) if self._logs else None,
            "credits": list(filter(None, self._credits)),
            "notes": notes,
        }

    def _listen(self, analysis: Analysis) -> dict[str, Any] | None:
        """Keep the sound, and give the pitch contours."""
        talk = analysis.conversation
        if not (self._audio and talk.audio):
            return None
        if all(utterance.start is None for utterance in talk):
            log.warning("%s: has no times, so the page can't play its utterances", talk.source or talk.name)
            return None
        if sum(map(len, self.sounds.values())) >= MOST_SOUND:
            self._left_out["sound"] += 1
            return None
        from dialact.report import sound

        try:
            pitch = sound.contours(talk)
            self.sounds[len(self.rows) - 1] = sound.mp3(talk.audio)
        except InputError as error:
            if self._errors is None:
                raise
            self._errors.append(error)
            return None
        return pitch


def _utterance(u: Utterance) -> dict[str, Any]:
    """What the page shows and training needs. Other fields stay out: pages get passed around."""
    fields = {name: getattr(u, name) for name in _AS_THEY_ARE} | {
        "alternatives": u.alternatives or None,
        "words": [tuple(word) for word in u.words] or None,
        "interpolated": True if u.span is None and u.start is not None and u.end is not None else None,
    }
    return {name: value for name, value in fields.items() if value is not None}
