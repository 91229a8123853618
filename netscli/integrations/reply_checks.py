"""Checks on what a server sent, made before anything relies on it."""

from contextlib import suppress
from typing import Any

import msgspec

from netscli.core.nesting import is_too_deep

MAX_NESTING = 100


def decode_json(text: bytes) -> Any:
    """Raises a ValueError for anything else, and for JSON that is nested too deeply."""
    with suppress(msgspec.DecodeError, RecursionError):
        if not is_too_deep(value := msgspec.json.decode(text), MAX_NESTING):
            return value
    raise ValueError("not usable JSON")


def require_type(value: object, kind: object) -> None:
    """A struct takes whatever it is given, so one made from a reply is checked before its use."""
    msgspec.convert(msgspec.to_builtins(value), kind)
