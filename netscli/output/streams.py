"""Standard output and standard error, and their encoding."""

import codecs
import io
import os
import sys
from contextlib import suppress
from typing import Literal

from netscli.core.system import backend

USUAL_WIDTH = 80


def prepare() -> None:
    """Both are UTF-8, and raise BrokenPipeError once their reader has left."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout = backend.host.output_stream(sys.stdout)
    if isinstance(sys.stderr, io.TextIOWrapper):
        sys.stderr = backend.host.output_stream(sys.stderr)


def terminal_width() -> int:
    """Also when the output goes to a pager. shutil looks only at that, and is slow to load."""
    if (columns := os.environ.get("COLUMNS", "")).isdecimal() and int(columns):
        return int(columns)
    for descriptor in range(3):
        with suppress(OSError):
            return os.get_terminal_size(descriptor).columns or USUAL_WIDTH
    return USUAL_WIDTH


def escape_for_a_legacy_code_page(language: Literal["json", "toml"]) -> None:
    """PowerShell reads our output in the console's code page, even to save it in a file.

    ASCII with escapes has the same value in every code page, and in UTF-8.
    """
    stream = sys.stdout
    if not isinstance(stream, io.TextIOWrapper) or stream.isatty():
        return
    if not backend.host.has_legacy_code_page():
        return
    import json

    def escape(error: UnicodeError) -> tuple[str, int]:
        assert isinstance(error, UnicodeEncodeError)
        text = error.object[error.start : error.end]
        if language == "toml":  # It has no surrogate pairs.
            return "".join(f"\\U{ord(character):08x}" for character in text), error.end
        return json.dumps(text)[1:-1], error.end

    codecs.register_error("netscli.escape", escape)
    stream.reconfigure(encoding="ascii", errors="netscli.escape")
