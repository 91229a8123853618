"""The only reader of the environment. A flag wins, then the environment, then the env file."""

import io
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import platformdirs
from msgspec import Struct

from netscli.core.errors import InvalidInput
from netscli.core.policy import DEFAULT_MAX_PORTS
from netscli.core.ports import HIGHEST_PORT
from netscli.core.rules import TargetList
from netscli.core.text import parse_boolean, quoted, read_saved_text


class Settings(Struct, frozen=True, kw_only=True):
    allow_public_targets: bool
    allow_targets: TargetList
    deny_targets: TargetList
    max_ports: int
    call_timeout_s: int
    capture_folder: Path
    capture_max_bytes: int
    readable_capture_folders: tuple[Path, ...]
    internet_check_url: str | None
    history: bool
    history_file: Path
    toolsets: tuple[str, ...]
    colour: bool | None  # None: only on a terminal.


def load(flags: Mapping[str, str] | None = None, env_file: Path | None = None) -> Settings:
    # Never ./.env: clients start the server inside other people's repositories.
    usual = platformdirs.user_config_path("netscli", appauthor=False) / "netscli.env"
    # Not `Path.exists`, which raises in an unreadable home.
    env_file = env_file or (usual if os.path.exists(usual) else None)  # noqa: PTH110
    saved = _read_env_file(env_file) if env_file else {}
    values = _Values(flags or {}, os.environ, saved)
    data_folder = platformdirs.user_data_path("netscli", appauthor=False)
    settings = Settings(
        allow_public_targets=values.boolean("NETSCLI_MCP_ALLOW_PUBLIC_TARGETS"),
        allow_targets=values.targets("NETSCLI_MCP_ALLOW_TARGETS"),
        deny_targets=values.targets("NETSCLI_MCP_DENY_TARGETS"),
        max_ports=values.number("NETSCLI_MAX_PORTS", DEFAULT_MAX_PORTS, HIGHEST_PORT),
        call_timeout_s=values.number("NETSCLI_MCP_CALL_TIMEOUT", 50, 3600),
        capture_folder=values.path("NETSCLI_CAPTURE_DIR", data_folder / "captures"),
        capture_max_bytes=values.number("NETSCLI_CAPTURE_MAX_MB", 256, 1_000_000) * 10**6,
        readable_capture_folders=values.paths("NETSCLI_MCP_PCAP_DIRS"),
        internet_check_url=values.url("NETSCLI_INTERNET_CHECK_URL"),
        history=values.boolean("NETSCLI_HISTORY", default=True),
        history_file=values.path("NETSCLI_HISTORY_FILE", data_folder / "history.sqlite"),
        toolsets=tuple(word.lower() for word in values.words("NETSCLI_TOOLSETS")),
        colour=_colour(os.environ),
    )
    for name in saved:  # A misspelt deny list would otherwise deny nothing, and never say so.
        if name.startswith("NETSCLI_") and name not in values.asked:
            known = ", ".join(values.asked)
            raise InvalidInput(f"{env_file} sets {quoted(name)}. The settings are {known}.")
    return settings


def _colour(environment: Mapping[str, str]) -> bool | None:
    if environment.get("NO_COLOR"):
        return False
    if environment.get("CLICOLOR_FORCE", "0") not in ("", "0"):
        return True
    return False if environment.get("TERM") == "dumb" else None


def _read_env_file(path: Path) -> dict[str, str]:
    from dotenv.parser import parse_stream

    text = read_saved_text(path, errors="strict")
    saved = {}
    # Backslashes are hidden from the parser, which would find a newline in "C:\new".
    for entry in parse_stream(io.StringIO(text.replace("\\", "\0"), newline=None)):
        if entry.error or (entry.key and entry.value is None):
            source = entry.original.string  # It starts at any blank lines before the entry.
            line = entry.original.line + source.removesuffix(source.lstrip()).count("\n")
            raise InvalidInput(f"Line {line} of {path} is not of the form NAME=value.")
        if entry.key and entry.value is not None:
            saved[entry.key.upper()] = entry.value.replace("\0", "\\")
    return saved


def _path(name: str, text: str | Path) -> Path:
    try:
        return Path(text).expanduser().absolute()
    except RuntimeError:
        raise InvalidInput(f"{name} is {quoted(text)}, in an unknown home folder.") from None


class _Values:
    def __init__(self, *layers: Mapping[str, str]) -> None:
        self._layers = layers
        self.asked: list[str] = []

    def text(self, name: str) -> str | None:
        self.asked.append(name)
        for layer in self._layers:
            value = layer.get(name, "").strip()
            # A bundle passes an option that the user left blank as its placeholder.
            if value and not value.startswith("${user_config."):
                return value
        return None

    def words(self, name: str) -> list[str]:
        return (self.text(name) or "").replace(",", " ").split()

    def boolean(self, name: str, *, default: bool = False) -> bool:
        text = self.text(name) or str(default)
        if (value := parse_boolean(text)) is None:
            raise InvalidInput(f"{name} is {quoted(text)}. Set it to true or false.")
        return value

    def number(self, name: str, default: int, highest: int) -> int:
        text = self.text(name) or str(default)
        if not (text.isdecimal() and len(text) < 12 and 1 <= int(text) <= highest):
            raise InvalidInput(f"{name} is {quoted(text)}. Set it to a number from 1 to {highest}.")
        return int(text)

    def path(self, name: str, default: Path) -> Path:
        return _path(name, self.text(name) or default)

    def paths(self, name: str) -> tuple[Path, ...]:
        listed = map(str.strip, (self.text(name) or "").split(os.pathsep))
        return tuple(_path(name, each) for each in listed if each)

    def url(self, name: str) -> str | None:
        if (text := self.text(name)) is None:
            return None
        with suppress(ValueError):
            parts = urlsplit(text)
            if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
                return text
        # Not quoted, since it may hold a password.
        raise InvalidInput(f"{name} is not a URL. Write it as https://host/path or http://host.")

    def targets(self, name: str) -> TargetList:
        try:
            return TargetList.parse(self.words(name))
        except InvalidInput as error:
            raise InvalidInput(f"{name}: {error}") from None
