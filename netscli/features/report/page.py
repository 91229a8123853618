"""The inventory as HTML. The same input gives the same page."""

from collections.abc import Sequence
from datetime import datetime

from markupsafe import Markup

from netscli import __version__
from netscli.core.results import EXPIRY_WARNING_DAYS
from netscli.features.report import components
from netscli.features.report.cabling.section import cabling_section
from netscli.features.report.content import arrange
from netscli.features.report.device_records import records_of
from netscli.features.report.templates import asset, fill
from netscli.inventory.cabling.results import LldpDevice
from netscli.inventory.results import InventoryChange, KnownDevice
from netscli.inventory.samples import MonitoredPeriod


def render(
    devices: Sequence[KnownDevice],
    changes: Sequence[InventoryChange],
    *,
    since: datetime,
    last_scan: str | None,
    now: datetime,
    lldp_devices: Sequence[LldpDevice] = (),
    periods: Sequence[MonitoredPeriod] = (),
) -> str:
    content = arrange(devices, changes, now)
    cabling = cabling_section(lldp_devices, content.entries)
    return _fill(
        "page.html",
        periods,
        now,
        content=content,
        records=records_of(content, cabling),
        cabling=cabling,
        since=since.isoformat(),
        last_scan=last_scan,
        unwatched=not last_scan or datetime.fromisoformat(last_scan) < since,
        warning_days=EXPIRY_WARNING_DAYS,
        script=components.script() + Markup(asset("scripts/page.js")),
    )


def render_timeline(periods: Sequence[MonitoredPeriod], now: datetime) -> str:
    return _fill("timeline_page.html", periods, now, script=None)


def _fill(name: str, periods: Sequence[MonitoredPeriod], now: datetime, **values: object) -> str:
    style = components.style() + Markup(asset("cabling/section.css"))
    values.update(components.timeline_values(periods), style=style)
    return str(fill(name, now=now.isoformat(), version=__version__, **values))
