"""Finding and reading the env file. No line of it is dropped in silence."""

import os
import re
from pathlib import Path

from msgspec import Struct

from netscli.core.errors import InvalidInput
from netscli.core.system import backend
from netscli.core.text import read_saved_text

_OUR_NAME = r"(?:NETSCLI|NETBOX|NAUTOBOT|NETBIRD|NETOPS|MCP)_\w+"
# `$env:NAME`, `%NAME%`, `NAME+`: ours, in another language's syntax.
_DECORATED_NAME = rf"(?as)(?:.*\W{_OUR_NAME}.*|{_OUR_NAME}\W.*)"
# Two on a line, systemd's `Environment=NAME=value`, or the lines after a quote left open.
_INNER_ASSIGNMENT = rf"(?ai)\b{_OUR_NAME}\s*="
_IN_CURLY_QUOTES = r"\s*[\u2018-\u201e].*[\u2018-\u201e]\s*"  # As TextEdit types them.
# The usual .env syntax, but with no escapes, so that "C:\new" holds no newline.
_STATEMENT = r"""(?xm)
    (?: export [^\S\n]+ (?=\S) )?+
    (?:
        (?: '(?P<quoted_name> [^']+ )' | (?!') (?P<name> [^=\#\s]+ ) ) [^\S\n]* =
        (?: [^\S\n]* (?P<quoted> '[^']*' | "[^"]*" )
          | (?! [^\S\n]* ['"] ) (?P<bare> .*? ) (?= [^\S\n]\# | $ ) )
    )?
    [^\S\n]* (?P<comment> \#.* )? $ \s*
    """
# The ends of the names of settings whose values can hold a space and a #.
_FREE_TEXT_SETTINGS = ("_PASSWORD", "_PASSPHRASE", "_SECRET", "_FILE", "_DIR", "_DIRS", "_BUNDLE")


class EnvEntry(Struct, frozen=True):
    line: int
    name: str
    value: str
    may_be_cut_short: bool  # By a " #", which starts a comment.


def usual_env_file() -> Path | None:
    """The file in the user's config folder, if there is one.

    ./.env is never read, since clients start the server inside other people's repositories.
    """
    path = backend.host.user_folder("config") / "netscli.env"
    try:
        path.lstat()
    except PermissionError:
        # In a home that is closed to us, there is no sign that anyone saved a file.
        return path if os.path.lexists(path.parent) else None
    except OSError:
        if os.path.lexists(f"{path}.txt"):  # As Notepad and TextEdit name it.
            raise InvalidInput(f"{path}.txt would not be read. Rename it to {path.name}.") from None
        return None
    return path


def read_env_file(path: Path) -> list[EnvEntry]:
    # Joined files keep their byte order marks, and word processors have more ways to end a line.
    text = "\n".join(read_saved_text(path, errors="strict").replace("\ufeff", "").splitlines())
    entries, position = [], len(text) - len(text.lstrip())
    line = text.count("\n", 0, position) + 1
    while position < len(text):
        match = re.compile(_STATEMENT).match(text, position)
        name = (match["quoted_name"] or match["name"] or "").upper() if match else ""
        if not match or re.fullmatch(_DECORATED_NAME, name):
            raise InvalidInput(
                f"Line {line} of {path} is not of the form NAME=value. Write each setting on a "
                "line of its own, with no set or $env: before it."
            )
        value = match["quoted"][1:-1] if match["quoted"] else (match["bare"] or "").strip()
        if re.search(_INNER_ASSIGNMENT, value):
            raise InvalidInput(
                f"Line {line} of {path} has a setting inside another's value. Close any "
                "quote, and write each NAME=value on a line of its own."
            )
        if re.fullmatch(_OUR_NAME, name) and re.fullmatch(_IN_CURLY_QUOTES, match["bare"] or ""):
            raise InvalidInput(
                f'Line {line} of {path} has curly quotes around its value. Use straight ones: "".'
            )
        if name:
            comment = None if match["quoted"] else match["comment"]
            entries.append(EnvEntry(line, name, value, _may_be_cut_short(name, comment)))
        position, line = match.end(), line + match[0].count("\n")
    return entries


def _may_be_cut_short(name: str, comment: str | None) -> bool:
    """Whether the comment after an unquoted value may have been meant as part of the value.

    In `NETSCLI_MAX_PORTS=9 # few` it plainly was not.
    """
    if not comment or not re.fullmatch(_OUR_NAME, name):
        return False
    return name.endswith(_FREE_TEXT_SETTINGS) or bool(comment[1:2].strip())
