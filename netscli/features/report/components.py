"""The parts that the report shares with other pages. The package's docstring shows their use."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from markupsafe import Markup

from netscli.core.results import Host, SweptHost
from netscli.features.report.content import arrange
from netscli.features.report.device_records import records_of
from netscli.features.report.templates import asset, fill
from netscli.features.report.timeline import timeline_of
from netscli.inventory.observations import known_service
from netscli.inventory.results import InventoryChange, KnownDevice
from netscli.inventory.samples import MonitoredPeriod

SCRIPTS = ("search", "rows", "device_table", "device_map", "devices")
MOST_PERIODS = 31


def style() -> Markup:
    return Markup(asset("page.css"))


def script() -> Markup:
    return Markup("\n".join(['"use strict";', *(asset(f"scripts/{name}.js") for name in SCRIPTS)]))


def devices_html(
    devices: Sequence[KnownDevice], now: datetime, changes: Sequence[InventoryChange] = ()
) -> Markup:
    """The changes tell which devices are new."""
    content = arrange(devices, changes, now)
    return fill("devices.html", content=content, records=records_of(content))


def timeline_html(periods: Sequence[MonitoredPeriod]) -> Markup:
    return fill("timeline.html", **timeline_values(periods))


def timeline_values(periods: Sequence[MonitoredPeriod]) -> dict[str, object]:
    return {
        "timelines": [timeline_of(period) for period in periods[:MOST_PERIODS]],
        "earlier_periods": len(periods[MOST_PERIODS:]),
    }


def devices_of(found: Iterable[Host | SweptHost], network: str, now: datetime) -> list[KnownDevice]:
    """One scan does not tell when a device was first seen, so that is left empty."""
    swept = (host if isinstance(host, SweptHost) else SweptHost(host, []) for host in found)
    return [_device(host, network, now) for host in swept]


def _device(swept: SweptHost, network: str, now: datetime) -> KnownDevice:
    host = swept.host
    alike = set(Host.__struct_fields__) & set(KnownDevice.__struct_fields__)
    return KnownDevice(
        **{field: getattr(host, field) for field in alike},
        addresses=[host.ip],
        names=[name for name in (host.netbios_name, host.ssdp_name) if name],
        notes=None if host.confirmed else "Not confirmed: it may not be there.",
        network=network,
        services=[known_service(port) for port in swept.open_ports if port.open],
        first_seen="",
        last_seen=now.isoformat() if host.confirmed else "",
    )
