"""The inventory as HTML. The same input gives the same page."""

from base64 import b64encode
from collections.abc import Sequence
from datetime import UTC, datetime
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, FunctionLoader, StrictUndefined
from markupsafe import Markup

from netscli import __version__
from netscli.core.results import EXPIRY_WARNING_DAYS
from netscli.core.text import counted, printable
from netscli.features.report.cabling.section import cabling_section
from netscli.features.report.content import arrange
from netscli.features.report.timeline import span_in_words, timeline_of
from netscli.inventory.cabling.results import LldpDevice
from netscli.inventory.results import InventoryChange, KnownDevice
from netscli.inventory.samples import MonitoredPeriod
from netscli.output.cells import duration

MOST_PERIODS = 31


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
    return _fill(
        "page.html",
        periods,
        now,
        content=content,
        cabling=cabling_section(lldp_devices, content.entries),
        since=since.isoformat(),
        last_scan=last_scan,
        unwatched=not last_scan or datetime.fromisoformat(last_scan) < since,
        warning_days=EXPIRY_WARNING_DAYS,
        script=Markup(_asset("page.js")),
    )


def render_timeline(periods: Sequence[MonitoredPeriod], now: datetime) -> str:
    return _fill("timeline_page.html", periods, now)


def _fill(name: str, periods: Sequence[MonitoredPeriod], now: datetime, **values: object) -> str:
    templates = Environment(
        loader=FunctionLoader(_asset),
        autoescape=True,
        finalize=_shown,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(counted=counted, minute=_minute, second=_second, digest=_digest)
    templates.filters.update(span=span_in_words, duration=duration)
    return templates.get_template(name).render(
        timelines=[timeline_of(period) for period in periods[:MOST_PERIODS]],
        earlier_periods=len(periods[MOST_PERIODS:]),
        now=now.isoformat(),
        version=__version__,
        style=Markup(_asset("page.css") + _asset("cabling/section.css")),
        **values,
    )


def _asset(name: str) -> str:
    return (files("netscli.features.report") / name).read_text(encoding="utf-8")


def _shown(value: object) -> object:
    """Every value passes here before it is escaped, so no template can forget to clean one."""
    if isinstance(value, str) and not isinstance(value, Markup):
        return printable(value)
    return "" if value is None else value


def _minute(time: str) -> str:
    return f"{datetime.fromisoformat(time).astimezone(UTC):%Y-%m-%d %H:%M}"


def _second(time: float) -> str:
    return f"{datetime.fromtimestamp(time, UTC):%Y-%m-%d %H:%M:%S}"


def _digest(source: str) -> Markup:
    """How a content security policy names the one script or style sheet that it allows."""
    return Markup("'sha256-{}'").format(b64encode(sha256(source.encode()).digest()).decode())
