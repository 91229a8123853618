"""What a page needs besides the tool's value: the report's components, drawn for that value."""

import gzip
from base64 import b64encode
from collections.abc import Container, Sequence
from datetime import UTC, datetime
from typing import Any

from netscli.capability.declaration import Page
from netscli.core.error_messages import user_message
from netscli.core.results import JobResult
from netscli.core.system.routes import default_gateways
from netscli.core.top_ports import ranked, top_ports
from netscli.features.monitor.results import MonitorReport
from netscli.features.report import components
from netscli.inventory.results import KnownDevice
from netscli.mcp.apps.monitored_period import period_of
from netscli.mcp.extensions import CALLED_BY_PAGES
from netscli.mcp.jsonrpc import Json
from netscli.settings import Settings

KEY = "netscli/page"
MAX_DEVICES = 5000
PORTS_TO_SCAN = 100  # By a row's button. The tool's own default is three.


def meta(page: Page | None, value: Any, offered: Container[str], settings: Settings) -> Json:
    """Fields to add to a result. Never raises: the result stands even if it cannot be drawn."""
    if isinstance(value, JobResult):
        value = value.result
    if not (page or isinstance(value, MonitorReport)):
        return {}
    data: Json = {"tools": [name for name in CALLED_BY_PAGES if name in offered]}
    try:
        if isinstance(value, MonitorReport):
            data |= _timeline(value, settings)
        elif page == "devices" and value:
            data |= _devices(value)
            data["ports"] = top_ports(min(PORTS_TO_SCAN, settings.max_ports), ranked("tcp"))
    except Exception as error:
        data["warning"] = f"The result could not be drawn. {user_message(error)}"
    return {"_meta": {KEY: data}}


def _devices(found: Sequence[Any]) -> Json:
    """The page gets the rows that the model would have to ask for, too."""
    now, devices = datetime.now(UTC), found[:MAX_DEVICES]
    is_scan = not isinstance(devices[0], KnownDevice)
    if is_scan:
        devices, gateways = components.devices_of(devices, "This scan", now), default_gateways()
        for device in devices:
            device.is_gateway = device.ip in gateways
    html = components.devices_html(devices, now)
    data: Json = {"html": _packed(html), "devices": len(devices), "is_scan": is_scan}
    if len(found) > MAX_DEVICES:
        data["warning"] = (
            f"Only the first {MAX_DEVICES:,} of {len(found):,} devices are drawn. "
            "Scan a smaller range, or run `netscli report`."
        )
    return data


def _timeline(report: MonitorReport, settings: Settings) -> Json:
    period = period_of(report, settings.history_file if settings.history else None)
    data: Json = {"html": _packed(components.timeline_html([period]))}
    if not period.series:
        why = "no sample was recorded" if settings.history else "NETSCLI_HISTORY is off"
        data["warning"] = f"There are no charts, because {why}."
    return data


def _packed(html: str) -> str:
    """A client keeps every result with its conversation, and a table's markup repeats itself."""
    return b64encode(gzip.compress(html.encode(), compresslevel=6)).decode()
