"""All that is known of one device."""

from collections.abc import Sequence
from datetime import UTC, datetime

from netscli.core.results import Outcome, Tls
from netscli.features.history.view import change_table
from netscli.features.scan.view import tls_summary
from netscli.inventory.results import ChangeLog, KnownDevice, KnownService, SwitchPort
from netscli.output.cells import Cell, Column, local_time
from netscli.tui.transcript import Transcript
from netscli.tui.work import Failure

History = Outcome[ChangeLog] | Failure | None  # None while it is being read.


def device_title(device: KnownDevice) -> str:
    return "  ".join(filter(None, (device.ip, device.best_name)))


def device_page(device: KnownDevice, history: History) -> Transcript:
    page = Transcript()
    page.facts(_identity(device))
    page.line()
    if device.services:
        columns = [Column("PORT"), Column("SERVICE")]
        columns += [Column("SOFTWARE", wraps=True), Column("CERTIFICATE", wraps=True)]
        page.section(columns, [_service_row(service) for service in device.services])
    else:
        page.line("No open port is recorded. Press s to scan.", "dim")
        page.line()
    if isinstance(history, Failure):
        page.error(history.message)
    elif history:
        change_table(page, history.value.changes)
        if not history.value.changes:
            page.line("No change is recorded.", "dim")
        elif history.partial:
            page.line(f"These are the newest of {history.counts['changes']:,} changes.", "dim")
    return page


def _identity(device: KnownDevice) -> list[tuple[str, Cell]]:
    names = dict.fromkeys(filter(None, (device.hostname, device.friendly_name, *device.names)))
    roles = {"the gateway": device.is_gateway, "this machine": device.is_self}
    vendor = "random MAC" if device.random_mac else device.vendor
    seen = f"first {local_time(device.first_seen)}, last {local_time(device.last_seen)}"
    if not device.network:
        seen = "only by this discovery; it is not in the history"
    return [
        ("Label", device.label and (device.label, "bold")),
        ("Notes", device.notes),
        ("Also at", ", ".join(device.addresses[1:])),
        ("Network", _with(device.network, [role for role, holds in roles.items() if holds])),
        ("Name", ", ".join(names)),
        ("MAC", _with(device.mac, [vendor] if vendor else [])),
        ("Device", _with(device.make, device.model_evidence or device.maker_evidence)),
        ("Kind", _with(device.kind, device.kind_evidence)),
        ("Switch port", _place(device.switch_port) if device.switch_port else None),
        ("Seen", (f"gone: {seen}", "red") if device.gone else seen),
    ]


def _with(value: str | None, remarks: Sequence[str]) -> str | None:
    return f"{value} ({'; '.join(remarks)})" if value and remarks else value


def _place(place: SwitchPort) -> str:
    vlan = f", VLAN {place.vlan}" if place.vlan else ""
    return f"{place}{vlan}" + (f", as of {local_time(place.seen)}" if place.seen else "")


def _service_row(service: KnownService) -> list[Cell]:
    certificate = Tls(subject=service.certificate)
    if service.certificate_expires:
        days = (datetime.fromisoformat(service.certificate_expires) - datetime.now(UTC)).days
        certificate.days_left, certificate.expired = days, days < 0
    summary = tls_summary(certificate) if certificate != Tls() else None
    return [f"{service.port}/{service.protocol}", service.service, service.software, summary]
