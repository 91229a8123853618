"""Moments in the past, as people type them."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta

from netscli.core.durations import parse_seconds
from netscli.core.errors import InvalidInput
from netscli.core.text import quoted

BEGINNING = datetime(1970, 1, 1, tzinfo=UTC)
_DAYS_BACK = {"today": 0, "yesterday": 1}


def parse_since(text: str, now: datetime | None = None) -> datetime:
    """A time with no zone is this machine's local time."""
    now = now or datetime.now(UTC)
    words = " ".join(text.lower().split())
    if words == "all":
        return BEGINNING
    if words in _DAYS_BACK:
        day = now.astimezone().date() - timedelta(days=_DAYS_BACK[words])
        return datetime(day.year, day.month, day.day).astimezone(UTC)
    if (seconds := parse_seconds(words.removeprefix("last ").removesuffix(" ago"))) is not None:
        return now - timedelta(seconds=min(seconds, (now - BEGINNING).total_seconds()))
    with suppress(ValueError, OverflowError, OSError):
        return datetime.fromisoformat(words.upper()).astimezone(UTC)
    raise InvalidInput(
        f"{quoted(text)} is not a time. Write 30m, 24h, 7d, yesterday, all, or a date such as "
        "2026-03-01 or 2026-03-01T09:00Z."
    )
