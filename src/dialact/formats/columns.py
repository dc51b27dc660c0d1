"""Which column or key holds which field of a record."""

import re
from collections.abc import Mapping, Sequence

from dialact.errors import InputError

# In order of preference, without case, spaces or punctuation.
USUAL_NAMES = {
    "text": "text utterance transcript transcription utterancetext content sentence message utt speech "
    "dialogue dialog query caption said line words question body annotation",
    "speaker": "speaker speakername speakerid speakerlabel spk spkr participant participantid talker "
    "who role caller author sender from character person user name channel tier",
    "start": "start starttime begin begintime onset tmin xmin starttimestamp",
    "end": "end endtime stop stoptime finish tmax xmax endtimestamp",
    "duration": "duration dur",
    "time": "timestamp time timecode timespan createdat datetime",
    "act": "act dialogueact dialogact da acttag datag speechact label tag intent",
    "conversation": "conversation conversationid conversationno convid dialogueid dialogid callid meetingid "
    "sessionid chatid recordingid",
    "id": "id",
    "reply_to": "replyto",
    "words": "words",
    "nbest": "nbest",
}
# These may name the conversation, or something smaller, which only the values can tell.
SOURCE_NAMES = frozenset(
    source + ending
    for source in ("call", "chat", "file", "interview", "meeting", "recording", "session", "ticket")
    for ending in ("", "id", "name", "no", "number")
)
# These are everyday column names too, so they are dialact's own only beside an `act` and each other.
RESULT_FIELDS = ("name", "group", "confidence", "alternatives", "reference")
TIME_FIELDS = ("start", "end", "duration", "time")

_TEXT_NAMES = frozenset([*USUAL_NAMES["text"].split(), "nbest"])
_NOT_A_LETTER = re.compile(r"[\W_]+")
_UNIT = re.compile(r"(?:in)?(?:ms|msecs?|millis|milliseconds|s|secs?|seconds|(?:hhmm|mm)?ss(?:ms|msec)?)$")


def plain(column: object) -> str:
    return _NOT_A_LETTER.sub("", str(column).lower())


def may_be_text(column: object) -> bool:
    """A quick test, which spares most rows of a table the trial as its header."""
    return plain(column) in _TEXT_NAMES


def in_milliseconds(column: object) -> bool:
    return bool(re.search(r"(?<!ss)ms(?:ecs?)?$|milli", plain(column)))


def match_columns(columns: Sequence[str], chosen: Mapping[str, str]) -> dict[str, str]:
    """Field -> column, for the fields that are there: the user's choices first, then the usual names."""
    if unknown := chosen.keys() - {*USUAL_NAMES, *RESULT_FIELDS}:
        raise InputError(f"no field is called '{min(unknown)}'; the fields are {', '.join(USUAL_NAMES)}")
    free = {plain(column): column for column in reversed(columns)}
    free |= {column: column for column in columns if column in USUAL_NAMES}
    found = {}
    for field, wanted in chosen.items():
        if plain(wanted) in free:
            found[field] = free.pop(plain(wanted))
        elif wanted.isdecimal() and 0 < int(wanted) <= len(columns):
            found[field] = columns[int(wanted) - 1]
            free.pop(plain(found[field]), None)
    if "act" in free:
        results = RESULT_FIELDS if len(free.keys() & RESULT_FIELDS[:3]) > 1 else ("reference",)
        found |= {field: free.pop(field) for field in results if field in free and field not in found}
    unitless = {_UNIT.sub("", key): key for key in free}
    for field, names in USUAL_NAMES.items():
        if field in chosen or (field in ("time", "duration") and found.keys() >= {"start", "end"}):
            continue
        keys = map(unitless.get, names.split()) if field in TIME_FIELDS else names.split()
        if key := next(filter(free.__contains__, keys), None):
            found[field] = free.pop(key)
    # A tagged workbook keeps its coder's column beside the model's guesses.
    coded = next(filter(free.__contains__, USUAL_NAMES["act"].split()), None)
    if coded and "confidence" in found and "reference" not in found and "act" not in chosen:
        found["reference"] = free.pop(coded)
    if "start" in found:
        found.pop("time", None)
    return found
