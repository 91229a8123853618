"""The values of ping's and trace's flags, as people type them."""

import re

from netscli.core.durations import parse_length
from netscli.core.errors import InvalidInput
from netscli.core.text import quoted

MIN_INTERVAL_MS = 10
LEAST_WAIT_MS, MOST_WAIT_MS = 10, 600_000
_NUMBER = re.compile(r"[0-9]{1,9}(?:\.[0-9]{1,9})?")


def parse_interval_ms(text: str) -> int:
    """A bare whole number is milliseconds. A fraction too small for that can only be seconds."""
    word = _tidy(text)
    if word.isascii() and word.isdecimal():
        word += "ms"
    elif _NUMBER.fullmatch(word) and float(word) >= MIN_INTERVAL_MS:
        raise InvalidInput(f"{word} needs a unit: {word}ms or {word}s")
    if (ms := _milliseconds(word)) is None:
        raise InvalidInput(f"{quoted(text)} is not an interval, such as 250, 250ms or 0.2s")
    if ms < MIN_INTERVAL_MS:
        meant = f". For seconds, write {ms}s" if ms and text.strip().isdecimal() else ""
        raise InvalidInput(f"{ms} ms is too short; give {MIN_INTERVAL_MS} or more{meant}")
    return ms


def parse_wait_ms(text: str) -> int:
    """A bare number is seconds."""
    ms = _milliseconds(_tidy(text))
    if ms is None or not LEAST_WAIT_MS <= ms <= MOST_WAIT_MS:
        raise InvalidInput(
            f"{quoted(text)} is not from {LEAST_WAIT_MS / 1000} to {MOST_WAIT_MS // 1000} seconds. "
            "Write milliseconds like 500ms"
        )
    return ms


def parse_deadline_s(text: str) -> float:
    if (ms := _milliseconds(_tidy(text)) or 0) < 100:
        raise InvalidInput(f"{quoted(text)} is not a time of 0.1 s or more, such as 10 or 5m")
    return ms / 1000


def parse_percent(text: str) -> float:
    word = _tidy(text).removesuffix("%").rstrip()
    if not _NUMBER.fullmatch(word) or float(word) > 100:
        raise InvalidInput(f"{quoted(text)} is not a percentage from 0 to 100")
    return float(word)


def parse_count(text: str) -> int:
    word = text.strip()
    if not (word.isdecimal() and len(word) < 12 and int(word)):
        raise InvalidInput(
            f"{quoted(text)} is not a whole number of 1 or more. For no end, use --forever"
        )
    return int(word)


def _tidy(text: str) -> str:
    word = text.strip().lower()
    return f"0{word}" if word.startswith(".") else word


def _milliseconds(word: str) -> int | None:
    seconds = parse_length(word) if word[:1].isdecimal() else None
    return None if seconds is None else round(seconds * 1000)
