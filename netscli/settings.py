"""The only reader of the environment. A flag wins, then the environment, then the env file."""

import os
from collections.abc import Mapping
from pathlib import Path

import platformdirs
from msgspec import Struct

from netscli.core.errors import InvalidInput
from netscli.core.policy import DEFAULT_MAX_PORTS
from netscli.core.ports import HIGHEST_PORT
from netscli.core.rules import TargetList
from netscli.core.text import parse_boolean, quoted


class Settings(Struct, frozen=True, kw_only=True):
    allow_public_targets: bool
    allow_targets: TargetList
    deny_targets: TargetList
    max_ports: int
    call_timeout_s: int
    capture_folder: Path
    capture_max_bytes: int
    toolsets: tuple[str, ...]


def load(flags: Mapping[str, str] | None = None) -> Settings:
    values = _Values(flags or {}, os.environ, _read_env_file())
    data_folder = platformdirs.user_data_path("netscli", appauthor=False)
    capture_folder = values.text("NETSCLI_CAPTURE_DIR") or data_folder / "captures"
    return Settings(
        allow_public_targets=values.boolean("NETSCLI_MCP_ALLOW_PUBLIC_TARGETS"),
        allow_targets=values.targets("NETSCLI_MCP_ALLOW_TARGETS"),
        deny_targets=values.targets("NETSCLI_MCP_DENY_TARGETS"),
        max_ports=values.number("NETSCLI_MAX_PORTS", DEFAULT_MAX_PORTS, HIGHEST_PORT),
        call_timeout_s=values.number("NETSCLI_MCP_CALL_TIMEOUT", 50, 3600),
        capture_folder=Path(capture_folder).expanduser().absolute(),
        capture_max_bytes=values.number("NETSCLI_CAPTURE_MAX_MB", 256, 1_000_000) * 10**6,
        toolsets=tuple(word.lower() for word in values.words("NETSCLI_TOOLSETS")),
    )


def _read_env_file() -> Mapping[str, str | None]:
    # Never ./.env: clients start the server inside other people's repositories.
    path = platformdirs.user_config_path("netscli", appauthor=False) / "netscli.env"
    if not os.path.exists(path):  # noqa: PTH110 (`Path.exists` raises in an unreadable home)
        return {}
    from dotenv import dotenv_values

    try:
        return dotenv_values(path, encoding="utf-8-sig", interpolate=False)
    except (OSError, ValueError) as error:
        raise InvalidInput(f"Cannot read {path} as UTF-8 text: {error}.") from None


class _Values:
    def __init__(self, *layers: Mapping[str, str | None]) -> None:
        self._layers = layers

    def text(self, name: str) -> str | None:
        for layer in self._layers:
            value = (layer.get(name) or "").strip()
            # A bundle passes an option that the user left blank as its placeholder.
            if value and not value.startswith("${user_config."):
                return value
        return None

    def words(self, name: str) -> list[str]:
        return (self.text(name) or "").replace(",", " ").split()

    def boolean(self, name: str) -> bool:
        text = self.text(name) or "false"
        if (value := parse_boolean(text)) is None:
            raise InvalidInput(f"{name} is {quoted(text)}. Set it to true or false.")
        return value

    def number(self, name: str, default: int, highest: int) -> int:
        text = self.text(name) or str(default)
        if not (text.isdecimal() and len(text) < 12 and 1 <= int(text) <= highest):
            raise InvalidInput(f"{name} is {quoted(text)}. Set it to a number from 1 to {highest}.")
        return int(text)

    def targets(self, name: str) -> TargetList:
        try:
            return TargetList.parse(self.words(name))
        except InvalidInput as error:
            raise InvalidInput(f"{name}: {error}") from None
