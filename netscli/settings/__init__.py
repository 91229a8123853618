"""Settings, from flags, the environment and the env file."""

import os
from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct

from netscli.core.address_rules import TargetList
from netscli.core.policy import DEFAULT_MAX_PORTS
from netscli.core.ports import HIGHEST_PORT
from netscli.core.system import backend
from netscli.settings.notify import NotifyUrls
from netscli.settings.values import Values


class Settings(Struct, frozen=True, kw_only=True):
    allow_public_targets: bool
    allow_targets: TargetList
    deny_targets: TargetList
    max_ports: int
    max_ports_is_set: bool
    call_timeout_s: int
    capture_folder: Path
    capture_max_bytes: int
    readable_capture_folders: tuple[Path, ...]
    internet_check_url: str | None
    history: bool
    history_file: Path
    facts_folder: Path
    notify_urls: NotifyUrls | None
    toolsets: tuple[str, ...]
    colour: bool | None  # None: only on a terminal.


def load(flags: Mapping[str, str] | None = None, env_file: Path | None = None) -> Settings:
    return read(Values(flags, env_file))


def read(values: Values) -> Settings:
    data_folder = backend.host.user_folder("data")
    toolsets = values.words(values.restriction("NETSCLI_TOOLSETS"))
    notify_urls = values.text("NETSCLI_NOTIFY_URLS")
    settings = Settings(
        allow_public_targets=values.boolean("NETSCLI_MCP_ALLOW_PUBLIC_TARGETS"),
        allow_targets=values.targets("NETSCLI_MCP_ALLOW_TARGETS"),
        deny_targets=values.targets(
            values.restriction("NETSCLI_MCP_DENY_TARGETS"), from_every_source=True
        ),
        max_ports=values.number("NETSCLI_MAX_PORTS", DEFAULT_MAX_PORTS, HIGHEST_PORT),
        max_ports_is_set=bool(values.text("NETSCLI_MAX_PORTS")),
        call_timeout_s=values.number("NETSCLI_MCP_CALL_TIMEOUT", 50, 3600),
        capture_folder=values.path("NETSCLI_CAPTURE_DIR", data_folder / "captures"),
        capture_max_bytes=values.number("NETSCLI_CAPTURE_MAX_MB", 256, 1_000_000) * 10**6,
        readable_capture_folders=values.paths("NETSCLI_MCP_PCAP_DIRS"),
        internet_check_url=values.url("NETSCLI_INTERNET_CHECK_URL"),
        history=values.boolean("NETSCLI_HISTORY", default=True),
        history_file=values.path("NETSCLI_HISTORY_FILE", data_folder / "history.sqlite"),
        facts_folder=data_folder / "facts",
        notify_urls=NotifyUrls(notify_urls) if notify_urls else None,
        toolsets=tuple(word.lower() for word in toolsets),
        colour=_colour(os.environ),
    )
    values.refuse_unknown("NETSCLI_", read_later=("NETSCLI_SNMP_",))
    return settings


def _colour(environment: Mapping[str, str]) -> bool | None:
    if environment.get("NO_COLOR"):
        return False
    if environment.get("CLICOLOR_FORCE", "0") not in ("", "0"):
        return True
    return False if environment.get("TERM") == "dumb" else None
