"""The second Dialog State Tracking Challenge: calls to restaurant information systems."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from dialact.conversation import Conversation, Hypothesis, Utterance
from dialact.corpora.mapping import SYSTEM, USER

LOGGED_ACTS = "dialog_acts"
"""The extra field with a turn's acts as the corpus has them: [{"act": ..., "slots": [[name, value]]}]."""

_LISTS = {"train": "dstc2_train.flist", "valid": "dstc2_dev.flist", "test": "dstc2_test.flist"}
_RATINGS = ("strongly disagree", "disagree", "slightly disagree", "slightly agree", "agree", "strongly agree")
_SLOTS = ("food", "area", "pricerange")


class Call(NamedTuple):
    folder: Path
    log: dict[str, Any]
    """log.json: what the system said and heard."""
    label: dict[str, Any]
    """label.json: the transcripts, the user's acts, the task and the feedback."""

    @property
    def success(self) -> bool:
        return bool(self.label["task-information"]["feedback"]["success"])

    @property
    def rating(self) -> int | None:
        """The answer to "The system understood me well", from 1 (strongly disagree) to 6."""
        answers = [answer for _, answer in self.label["task-information"]["feedback"]["questionnaire"]]
        return next((_RATINGS.index(answer) + 1 for answer in answers if answer in _RATINGS), None)

    def conversation(self) -> Conversation:
        """System and user turns in alternation. A user turn has the transcript and the live N-best list."""
        turns = []
        for logged, labelled in zip(self.log["turns"], self.label["turns"], strict=True):
            said, heard, meant = logged["output"], logged["input"], labelled["semantics"]["json"]
            system = _turn(said["transcript"], SYSTEM, said, said["dialog-acts"])
            user = _turn(labelled["transcription"], USER, heard, meant)
            system.act, user.act = _system_act(said["dialog-acts"]), _user_act(meant)
            user.nbest = [Hypothesis(own["asr-hyp"], own["score"]) for own in heard["live"]["asr-hyps"]]
            turns += [system, user]
        for number, turn in enumerate(turns):
            turn.id = number
        return Conversation(turns, self.log["session-id"], self.folder / "log.json")


def calls(root: Path, split: str) -> Iterator[Call]:
    """The raw logs of one split: train, valid (the corpus's dev set) or test."""
    config = root / "config" if (root / "config").is_dir() else root / "scripts" / "config"
    for name in (config / _LISTS[split]).read_text(encoding="utf-8").split():
        folder = root / "data" / name
        yield Call(
            folder, *(orjson.loads((folder / part).read_bytes()) for part in ("log.json", "label.json"))
        )


def read(root: Path, split: str) -> Iterator[Conversation]:
    return (call.conversation() for call in calls(root, split))


def _turn(text: str, speaker: str, times: dict[str, Any], acts: list[dict[str, Any]]) -> Utterance:
    start, end = times.get("start-time"), times.get("end-time")
    if start is not None and end is not None and end < start:
        end = None
    return Utterance(text.strip(), speaker, start, end, extra={LOGGED_ACTS: acts})


def _system_act(acts: list[dict[str, Any]]) -> str | None:
    """The first logged act, with the slot of a request."""
    if not acts:
        return None
    return f"system-{acts[0]['act']}" + (f"-{acts[0]['slots'][0][1]}" if acts[0]["act"] == "request" else "")


def _user_act(acts: list[dict[str, Any]]) -> str:
    """The first act, with the slot of an inform."""
    if not acts:
        return "null"
    if acts[0]["act"] != "inform":
        return str(acts[0]["act"])
    slot = acts[0]["slots"][0][0]
    return f"inform-{slot if slot in _SLOTS else 'other'}"
