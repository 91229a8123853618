"""Where settings come from, and how each kind of value is read."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from netscli.core.address_rules import TargetList
from netscli.core.errors import InvalidInput
from netscli.core.text import parse_boolean, quoted
from netscli.settings.env_file import read_env_file, usual_env_file
from netscli.settings.mistakes import is_misspelling, require_plain_target

# A bundle passes an option that the user left blank as its placeholder.
_UNFILLED = re.compile(r"\$\{user_config\.[^{}]*\}")

SECRET_SETTINGS = (
    "MCP_AUTH_TOKEN",
    "NAUTOBOT_TOKEN",
    "NETBIRD_API_TOKEN",
    "NETBOX_TOKEN",
    "NETOPS_ENABLE_SECRET",
    "NETOPS_KEY_PASSPHRASE",
    "NETOPS_PASSWORD",
    "NETSCLI_NOTIFY_URLS",
    "NETSCLI_SNMP_AUTH_KEY",
    "NETSCLI_SNMP_COMMUNITY",
    "NETSCLI_SNMP_PRIV_KEY",
    "PREFECT_API_AUTH_STRING",
    "PREFECT_API_KEY",
)


def _is_set(value: str) -> bool:
    return bool(_UNFILLED.sub("", value).strip())


def _path(name: str, text: str | Path) -> Path:
    try:
        return Path(text).expanduser().absolute()
    except RuntimeError:
        raise InvalidInput(f"{name} is {quoted(text)}, in an unknown home folder.") from None


class Values:
    """A flag wins, then the environment, then the env file."""

    def __init__(
        self, flags: Mapping[str, str] | None = None, env_file: Path | None = None
    ) -> None:
        if not env_file and (named := os.environ.get("NETSCLI_ENV_FILE", "").strip()):
            env_file = _path("NETSCLI_ENV_FILE", named)
        self.env_file = env_file or usual_env_file()
        self._entries = read_env_file(self.env_file) if self.env_file else []
        self._saved = {entry.name: entry.value for entry in self._entries}
        self.flags = dict(flags or {})
        self._layers = (self.flags, os.environ, self._saved)
        self._asked: dict[str, None] = {}
        self.restriction("NETSCLI_ENV_FILE")
        # No warning repeats a value, which may be a password.
        self.warnings = [
            f'Line {entry.line} of {self.env_file}: " #" starts a comment, so {entry.name} ends '
            "there. Put the value in quotes to keep the rest, or to silence this warning."
            for entry in self._entries
            if entry.may_be_cut_short
        ]

    def saved_names(self, prefix: str) -> list[str]:
        return [name for name in self._saved if name.startswith(prefix)]

    def refuse_unknown(self, prefix: str, *, read_later: tuple[str, ...] = ()) -> None:
        """Refuses a name in the env file that nothing has read, such as a misspelt deny list."""
        for name in self.saved_names(prefix):
            if name not in self._asked and not name.startswith(read_later):
                known = ", ".join(asked for asked in self._asked if asked.startswith(prefix))
                raise InvalidInput(
                    f"{self.env_file} sets {quoted(name)}. The settings are {known}."
                )

    def restriction(self, name: str) -> str:
        """Checks a setting that forbids something, and returns its name.

        Raises if an attempt to set it would be lost: a misspelt name, or a line that a later one
        replaces.
        """
        for place, names in ((self.env_file, self._saved), ("The environment", os.environ)):
            for other in names:
                if is_misspelling(other, name) and _is_set(names[other]):
                    raise InvalidInput(
                        f"{place} sets {quoted(other)}, which netscli does not read. "
                        f"Name it exactly {name}."
                    )
        entries = [entry for entry in self._entries if entry.name == name]
        for entry in entries:
            if _is_set(entry.value) and entry.value != entries[-1].value:
                raise InvalidInput(
                    f"Lines {entry.line} and {entries[-1].line} of {self.env_file} both set "
                    f"{name}, and the first would be lost. Write one line."
                )
        return name

    def text(self, name: str) -> str | None:
        self._asked[name] = None
        return next(iter(self._texts(name)), None)

    def _texts(self, name: str) -> list[str]:
        return [layer[name].strip() for layer in self._layers if _is_set(layer.get(name, ""))]

    def words(self, name: str) -> list[str]:
        return (self.text(name) or "").replace(",", " ").split()

    def boolean(self, name: str, *, default: bool = False) -> bool:
        text = self.text(name) or str(default)
        if (value := parse_boolean(text)) is None:
            raise InvalidInput(f"{name} is {quoted(text)}. Set it to true or false.")
        return value

    def number(self, name: str, default: int, highest: int, *, lowest: int = 1) -> int:
        text = self.text(name) or str(default)
        if not (text.isdecimal() and len(text) < 12 and lowest <= int(text) <= highest):
            raise InvalidInput(
                f"{name} is {quoted(text)}. Set it to a number from {lowest} to {highest}."
            )
        return int(text)

    def choice(self, name: str, meanings: Mapping[str, str]) -> str | None:
        text = self.text(name)
        if text and text.lower() not in meanings:
            choices = ", ".join(dict.fromkeys(meanings.values()))
            raise InvalidInput(f"{name} is {quoted(text)}. Set it to one of {choices}.")
        return text and meanings[text.lower()]

    def secret(self, name: str) -> str | None:
        """Reads a token, which must fit in an HTTP header. No message repeats it."""
        text = self.text(name)
        if text and not (text.isascii() and text.isprintable() and " " not in text):
            raise InvalidInput(f"{name} must be printable ASCII, with no spaces.")
        return self.password(name)

    def password(self, name: str) -> str | None:
        """Reads a password, which may hold spaces and any letter. No message repeats it."""
        text = self.text(name)
        if text and not text.isprintable():  # After a line break, the rest would run as a command.
            raise InvalidInput(f"{name} must be one line of printable text.")
        if text and text.startswith("${") and text.endswith("}"):
            raise InvalidInput(f"{name} is a variable that nothing expanded. Set it to the secret.")
        return text

    def secrets(self) -> list[str]:
        """The value of every secret setting, for a log to hide. Overridden and bad ones count."""
        return [text for name in SECRET_SETTINGS for text in self._texts(name)]

    def path(self, name: str, default: Path) -> Path:
        return _path(name, self.text(name) or default)

    def file(self, name: str) -> Path | None:
        path = self.path(name, Path()) if self.text(name) else None
        if path and not os.path.isfile(path):  # noqa: PTH113 (Path raises for a long name)
            raise InvalidInput(f"{name} is {path}, which is not a file.")
        return path

    def paths(self, name: str) -> tuple[Path, ...]:
        listed = map(str.strip, (self.text(name) or "").split(os.pathsep))
        return tuple(_path(name, text) for text in listed if text)

    def url(self, name: str) -> str | None:
        if (text := self.text(name)) is None:
            return None
        with suppress(ValueError):
            parts = urlsplit(text)
            if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
                return text
        # Not quoted, since it may hold a password.
        raise InvalidInput(f"{name} is not a URL. Write it as https://host/path or http://host.")

    def targets(self, name: str, *, from_every_source: bool = False) -> TargetList:
        self._asked[name] = None
        texts = self._texts(name)[: None if from_every_source else 1]
        entries = " ".join(texts).replace(",", " ").split()
        try:
            for entry in entries:
                require_plain_target(entry)
            return TargetList.parse(entries)
        except InvalidInput as error:
            raise InvalidInput(f"{name}: {error}") from None
