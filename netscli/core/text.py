"""Text from the network or from a caller, made safe to keep."""

from collections.abc import Sequence

MAX_REMOTE_CHARACTERS = 256


def capped(text: str, limit: int = MAX_REMOTE_CHARACTERS) -> str:
    return text if len(text) <= limit else f"{text[:limit]}… (truncated)"


def remote_text(data: bytes) -> str:
    return capped(data.decode(errors="replace").strip())


def quoted(value: object) -> str:
    """A caller's value as it appears in a message: short, and with no raw control characters."""
    return capped(repr(value), 80)


def counted(count: int, noun: str) -> str:
    plural = "es" if noun.endswith("s") else "s"
    return f"{count:,} {noun}{'' if count == 1 else plural}"


def some_of(items: Sequence[object], limit: int = 5) -> str:
    shown = ", ".join(str(item) for item in items[:limit])
    return shown if len(items) <= limit else f"{shown} and {len(items) - limit:,} more"


def parse_boolean(text: str) -> bool | None:
    word = text.strip().lower()
    if word in ("true", "1", "yes", "on"):
        return True
    return False if word in ("false", "0", "no", "off") else None
