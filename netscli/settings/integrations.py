"""The settings of other systems. Only what uses one reads these, so a bad one stops no scan."""

import re
from pathlib import Path
from urllib.parse import urlsplit

import platformdirs
from msgspec import Struct

from netscli.core.errors import InvalidInput
from netscli.core.text import quoted
from netscli.settings.values import Values

DEFAULT_SCRIPT = "netscli_dry_run.DryRun"


class Endpoint(Struct, frozen=True, kw_only=True):
    name: str
    prefix: str  # Of its settings, for messages.
    api_url: str  # With no final slash.
    token: str
    verify: bool = True
    ca_bundle: Path | None = None
    timeout_s: float = 30

    def __repr__(self) -> str:
        return f"Endpoint({self.api_url})"


class NetBoxSettings(Struct, frozen=True, kw_only=True):
    endpoint: Endpoint
    read_only: bool
    plugin_discovery: bool
    dry_run_script: str
    dry_run_timeout_s: int
    cache_folder: Path


class Integrations(Struct, frozen=True):
    netbox: NetBoxSettings | None = None
    warnings: tuple[str, ...] = ()


def read_integrations(values: Values) -> Integrations:
    missing = [name for name in ("NETBOX_URL", "NETBOX_TOKEN") if not values.text(name)]
    if len(missing) == 1:
        return Integrations(warnings=(f"The NetBox tools are not listed: {missing[0]} is unset.",))
    return Integrations(netbox=None if missing else _netbox(values))


def _netbox(values: Values) -> NetBoxSettings:
    script = values.text("DRY_RUN_SCRIPT") or DEFAULT_SCRIPT
    if not re.fullmatch(r"[\w-]+\.\w+", script, re.ASCII):
        raise InvalidInput(f"DRY_RUN_SCRIPT is {quoted(script)}. Write it like {DEFAULT_SCRIPT}.")
    endpoint = Endpoint(
        name="NetBox",
        prefix="NETBOX",
        api_url=_api_url(values, "NETBOX_URL"),
        token=str(values.secret("NETBOX_TOKEN")),
        verify=values.boolean("VERIFY_SSL", default=True),
        ca_bundle=_existing(values, "NETBOX_CA_BUNDLE"),
        timeout_s=values.number("NETBOX_TIMEOUT", 30, 3600),
    )
    settings = NetBoxSettings(
        endpoint=endpoint,
        read_only=values.boolean("NETBOX_READ_ONLY"),
        plugin_discovery=values.boolean("ENABLE_PLUGIN_DISCOVERY"),
        dry_run_script=script,
        dry_run_timeout_s=values.number("DRY_RUN_TIMEOUT", 45, 3600),
        cache_folder=platformdirs.user_cache_path("netscli", appauthor=False),
    )
    values.refuse_unknown("NETBOX_")
    return settings


def _api_url(values: Values, name: str) -> str:
    parts = urlsplit(str(values.url(name)))
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise InvalidInput(f"{name} must be the address alone, with no password, ? or #.")
    return f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/').removesuffix('/api')}/api"


def _existing(values: Values, name: str) -> Path | None:
    path = values.path(name, Path()) if values.text(name) else None
    if path and not path.is_file():
        raise InvalidInput(f"{name} is {path}, which is not a file.")
    return path
