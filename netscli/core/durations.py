"""Lengths of time, as people type them."""

import re

from netscli.core.errors import InvalidInput
from netscli.core.text import quoted

_UNIT_SECONDS = {
    **dict.fromkeys(("s", "sec", "second"), 1),
    **dict.fromkeys(("m", "min", "minute"), 60),
    **dict.fromkeys(("h", "hr", "hour"), 3600),
    **dict.fromkeys(("d", "day"), 86_400),
    **dict.fromkeys(("w", "week"), 7 * 86_400),
    **dict.fromkeys(("mo", "month"), 30 * 86_400),
    **dict.fromkeys(("y", "year"), 365 * 86_400),
}
_NUMBER = r"[0-9]{0,9}\.[0-9]{1,9}|[0-9]{1,9}"
_PART = rf"({_NUMBER})? ?([a-z]{{1,7}}) ?"
# "1m30" is 90 seconds, but whoever writes "1h30" means minutes.
_ENDS_IN_SECONDS = r"(?:.*(?:m|min|minutes?))?\s*[0-9.]+"
_MAX_CHARACTERS = 63


def parse_seconds(text: str) -> float | None:
    """Of "90s", "1h30m", "2 days" or "week". None for anything else."""
    words, seconds = " ".join(text.lower().split()), 0.0
    if not 0 < len(words) <= _MAX_CHARACTERS or re.sub(_PART, "", words):
        return None
    for number, unit in re.findall(_PART, words):
        length = _UNIT_SECONDS.get(unit.removesuffix("s") if len(unit) > 2 else unit)
        if length is None or (not number and unit != words):
            return None
        seconds += float(number or 1) * length
    return seconds


def parse_length(text: str) -> float | None:
    """As `parse_seconds`, with milliseconds too. A bare number is seconds."""
    if len(words := text.strip().lower()) > _MAX_CHARACTERS:
        return None
    if milliseconds := re.fullmatch(rf"({_NUMBER})\s*ms", words):
        return float(milliseconds[1]) / 1000
    return parse_seconds(f"{words}s" if re.fullmatch(_ENDS_IN_SECONDS, words) else words)


def parse_duration(text: str) -> float:
    """As `parse_length`, for a flag that needs more than 0."""
    if not (seconds := parse_length(text)):
        raise InvalidInput(f"{quoted(text)} is not a length of time, such as 200ms, 90 or 1h30m")
    return seconds
