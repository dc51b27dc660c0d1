"""Texts, names, numbers and times, however a file spells them."""

import datetime as dt
import math
import re
from typing import Any

import orjson

from dialact.errors import InputError
from dialact.formats.document import shown

CLOCK = r"\d{1,3}:\d{1,2}(?::\d{1,2})?(?:[.,]\d{1,9})?"
EPOCH = 1e8
"""Seconds past this are a date, not a place in a recording."""

_JSON_OPTIONS = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS
_MISSING = {"", "-", "--", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "<na>"}
_USUAL_CLOCK = re.compile(r"(?:[01][0-9]:)?[0-5][0-9]:[0-5][0-9](?:[.,][0-9]{1,6})?")
_CLOCK = re.compile(r"(?:(\d{1,4}):)?(\d{1,4}):(\d{1,2}(?:[.,]\d+)?)(?:\s?([ap])\.?m\.?)?")
_AMOUNT = r"(\d+(?:[.,]\d+)?) ?"
_SPAN = re.compile(
    rf"(?:pt)?(?:{_AMOUNT}h(?:ours?|rs?)? ?)?(?:{_AMOUNT}m(?:inutes?|ins?)? ?)?"
    rf"(?:{_AMOUNT}s(?:econds?|ecs?)?\.? ?)?(?:{_AMOUNT}ms(?:ec)?)?"
)
_THOUSANDS = re.compile(r"[ '\xa0\u202f](?=\d{3})|,(?=[\d,]*\.)|\.(?=[\d.]*,)")
_UNIT_OR_CLOCK = re.compile(r"(?i)\d ?[:hms]")
_WHOLE_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+")


def as_text(value: object, what: str = "text") -> str:
    if isinstance(value, str):
        return value.strip()
    if value is None:
        raise InputError(f"{what} is missing")
    raise InputError(f"{what} should be text, not {shown(value)}")


def one_line(text: str) -> str:
    """With single spaces between its words. Most texts have that already, which is quicker to see."""
    return text.strip() if text.isprintable() and "  " not in text else " ".join(text.split())


def as_name(value: object, what: str = "speaker") -> str | None:
    """A speaker, act or conversation. The number 0 is a name like any other."""
    if value is None:
        return None
    if isinstance(value, int | float):
        return str(value).removesuffix(".0")
    return as_text(value, what) or None


def as_list(value: object, what: str) -> list[Any]:
    if value is None or isinstance(value, list):
        return value or []
    raise InputError(f"{what} should be a list, not {shown(value)}")


def as_object(value: object, what: str) -> dict[str, Any]:
    if isinstance(value, dict):
        return value
    raise InputError(f"{what} should be an object, not {shown(value)}")


def as_number(value: object, what: str) -> float | None:
    """A finite number, or None where the value marks a gap."""
    if isinstance(value, str):
        spelled = value.strip().lower()
        if spelled in _MISSING:
            return None
        try:
            value = float(_THOUSANDS.sub("", spelled[:400]).replace(",", ".").replace("−", "-"))
        except ValueError:
            raise InputError(f"{what} should be a number, not {shown(value)}") from None
    if value is None:
        return None
    if isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e18:
        return float(value)
    if isinstance(value, float) and math.isnan(value):
        return None
    raise InputError(f"{what} should be a number, not {shown(value)}")


def as_seconds(value: object, what: str = "time", per_second: float = 1) -> float | None:
    """A time in seconds; a date gives seconds since 1970. Bare numbers count `per_second` to the second."""
    if (type(value) is float or type(value) is int) and 0 <= value < 1e18:
        return value / per_second
    if type(value) is str and len(value) < 18:
        if _USUAL_CLOCK.fullmatch(value):
            time = dt.time.fromisoformat(value if value[5:6] == ":" else "00:" + value)
            return ((time.hour * 3600 + time.minute * 60 + time.second) * 1e6 + time.microsecond) / 1e6
        if value.replace(".", "", 1).isdecimal():
            return float(value) / per_second
    if isinstance(value, dict) and value.keys() <= {"seconds", "nanos"}:  # a protobuf Duration
        return (as_seconds(value.get("seconds"), what) or 0) + (
            as_seconds(value.get("nanos"), what, 1e9) or 0
        )
    if isinstance(value, dt.timedelta):
        return value.total_seconds()
    try:
        if isinstance(value, str | dt.time | dt.date):
            spelled = str(value).strip().strip("[]()").lower()
            if (seconds := _spelled_time(spelled)) is not None:
                return seconds
            grouped = per_second > 1 and _WHOLE_THOUSANDS.fullmatch(spelled)
            number = as_number(spelled.replace(",", "") if grouped else spelled, what)
        else:
            number = as_number(value, what)
    except (ValueError, OverflowError):
        raise InputError(f"{what} should be a time such as 62.5 or 1:02.5, not {shown(value)}") from None
    if number is not None and number < 0:
        raise InputError(f"{what} is negative: {shown(value)}")
    return None if number is None else number / per_second


def _spelled_time(text: str) -> float | None:
    if len(text) > 40:
        raise ValueError
    if clock := _CLOCK.fullmatch(text):
        hours, minutes, seconds, half = clock.groups()
        if half:
            hours, minutes, seconds = (hours, minutes, seconds) if hours else (minutes, seconds, "0")
            hours = int(hours) % 12 + 12 * (half == "p")
        return round(int(hours or 0) * 3600 + float(minutes) * 60 + float(seconds.replace(",", ".")), 9)
    if text[4:5] in ("-", "/") and ":" in text:
        moment = dt.datetime.fromisoformat(text.upper().replace("/", "-").replace(" UTC", "Z"))
        return moment.replace(tzinfo=moment.tzinfo or dt.UTC).timestamp()
    if not text[-1:].isdigit() and (span := _SPAN.fullmatch(text)) and span.lastindex:
        amounts = (float(amount.replace(",", ".")) for amount in span.groups("0"))
        return round(sum(a * unit for a, unit in zip(amounts, (3600, 60, 1, 0.001), strict=True)), 9)
    return None


def is_count(value: object) -> bool:
    """Whether a time is a bare number, whose unit the file may have left unsaid."""
    return isinstance(value, int | float) or (isinstance(value, str) and not _UNIT_OR_CLOCK.search(value))


def end_of(start: float | None, duration: float | None) -> float | None:
    return None if start is None or duration is None else round(start + duration, 9)


def to_json(value: object) -> bytes:
    try:
        return orjson.dumps(value, default=str, option=_JSON_OPTIONS)
    except orjson.JSONEncodeError as error:
        raise InputError(f"a value can't be written as JSON: {error}") from error
