"""The settings of other systems. They are read on first use, so a bad one stops no scan."""

import re
from pathlib import Path
from typing import Literal

from msgspec import Struct

from netscli.core.errors import InvalidInput
from netscli.core.system import backend
from netscli.core.text import quoted
from netscli.settings.devices import DeviceSettings, read_devices
from netscli.settings.endpoint import Endpoint, api_url
from netscli.settings.netbird import NetBirdSettings, read_netbird
from netscli.settings.snmp import SnmpSettings, read_snmp
from netscli.settings.values import Values

Backend = Literal["netbox", "nautobot"]
BACKEND_NAMES: dict[Backend, str] = {"netbox": "NetBox", "nautobot": "Nautobot"}
DEFAULT_SCRIPT = "netscli_dry_run.DryRun"


class NetBoxSettings(Struct, frozen=True, kw_only=True):
    endpoint: Endpoint
    read_only: bool
    plugin_discovery: bool
    dry_run_script: str
    dry_run_timeout_s: int
    cache_folder: Path


class NautobotSettings(Struct, frozen=True, kw_only=True):
    endpoint: Endpoint
    read_only: bool


class Integrations(Struct, frozen=True, kw_only=True):
    devices: DeviceSettings | None = None
    netbox: NetBoxSettings | None = None
    nautobot: NautobotSettings | None = None
    netbird: NetBirdSettings | None = None
    snmp: SnmpSettings | None = None
    snmp_mistake: str | None = None  # Why `snmp` could not be read.
    warnings: tuple[str, ...] = ()


def read_integrations(values: Values) -> Integrations:
    warnings = []

    def is_set_up(system: str, *names: str) -> bool:
        missing = [name for name in names if not values.text(name)]
        if 0 < len(missing) < len(names):
            warnings.append(f"The {system} tools are not listed: {missing[0]} is unset.")
        return not missing

    has_netbox = is_set_up("NetBox", "NETBOX_URL", "NETBOX_TOKEN")
    has_nautobot = is_set_up("Nautobot", "NAUTOBOT_URL", "NAUTOBOT_TOKEN")
    snmp = snmp_mistake = None
    try:
        snmp = read_snmp(values)
    except InvalidInput as error:  # It stops only what needs SNMP.
        snmp_mistake = str(error)
        warnings.append(f"The SNMP tools are not listed. {error}")
    return Integrations(
        devices=read_devices(values),
        netbox=_netbox(values) if has_netbox else None,
        nautobot=_nautobot(values) if has_nautobot else None,
        netbird=read_netbird(values),
        snmp=snmp,
        snmp_mistake=snmp_mistake,
        warnings=tuple(warnings),
    )


def _endpoint(values: Values, backend: Backend, *, verify_setting: str) -> Endpoint:
    prefix = backend.upper()
    return Endpoint(
        name=BACKEND_NAMES[backend],
        prefix=prefix,
        api_url=api_url(values, f"{prefix}_URL"),
        token=str(values.secret(f"{prefix}_TOKEN")),
        verify=values.boolean(verify_setting, default=True),
        ca_bundle=values.file(f"{prefix}_CA_BUNDLE"),
        timeout_s=values.number(f"{prefix}_TIMEOUT", 30, 3600),
    )


def _netbox(values: Values) -> NetBoxSettings:
    script = values.text("DRY_RUN_SCRIPT") or DEFAULT_SCRIPT
    if not re.fullmatch(r"[\w-]+\.\w+", script, re.ASCII):
        raise InvalidInput(f"DRY_RUN_SCRIPT is {quoted(script)}. Write it like {DEFAULT_SCRIPT}.")
    settings = NetBoxSettings(
        endpoint=_endpoint(values, "netbox", verify_setting="VERIFY_SSL"),
        read_only=values.boolean(values.restriction("NETBOX_READ_ONLY")),
        plugin_discovery=values.boolean("ENABLE_PLUGIN_DISCOVERY"),
        dry_run_script=script,
        dry_run_timeout_s=values.number("DRY_RUN_TIMEOUT", 45, 3600),
        cache_folder=backend.host.user_folder("cache"),
    )
    values.refuse_unknown("NETBOX_")
    return settings


def _nautobot(values: Values) -> NautobotSettings:
    settings = NautobotSettings(
        endpoint=_endpoint(values, "nautobot", verify_setting="NAUTOBOT_VERIFY_SSL"),
        read_only=values.boolean(values.restriction("NAUTOBOT_READ_ONLY")),
    )
    values.refuse_unknown("NAUTOBOT_")
    return settings
