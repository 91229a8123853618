"""Ports as text."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from netscli.core.results import EXPIRY_WARNING_DAYS, Outcome, Port, Tls
from netscli.core.text import counted
from netscli.features.scan.command import ReportView
from netscli.features.scan.spec import ScanArgs
from netscli.output.cells import Cell, Column
from netscli.output.screen import Screen
from netscli.output.view import FAILED, PARTIAL

STATUS_STYLES = {"open": "green", "closed": "dim", "error": "red"}


class ScanView(ReportView[ScanArgs, list[Port]]):
    def show_text(self, screen: Screen, outcome: Outcome[list[Port]]) -> None:
        for ip, ports in groupby(outcome.value, key=lambda port: port.ip):
            screen.line(ip, "bold cyan")
            port_table(screen, list(ports))
        screen.line(port_count(outcome.counts))

    def exit_status(self, outcome: Outcome[list[Port]]) -> int | None:
        counts, status = outcome.counts, super().exit_status(outcome)
        if status == FAILED or not self.args.fail_on_closed or counts["open"] == counts["ports"]:
            return status
        untested = counts.get("error", 0) + counts.get("not_tested", 0)
        return FAILED if counts["open"] + untested < counts["ports"] else PARTIAL


def port_count(counts: Mapping[str, int]) -> str:
    states = ("open", "open|filtered", "closed", "filtered", "error", "not_tested")
    parts = [
        f"{counts[state]:,} {state.replace('_', ' ')}"
        for state in states
        if counts.get(state) or state == "open"
    ]
    return f"{counted(counts['ports'], 'port')}: {', '.join(parts)}"


def port_table(screen: Screen, ports: Sequence[Port]) -> None:
    rows: list[Sequence[Cell]] = []
    for port in ports:
        status = (port.status, STATUS_STYLES.get(port.status, "yellow"))
        rows.append((f"{port.port}/{port.protocol}", status, service(port), _details(port)))
        if port.tls:
            rows.append((None, None, None, tls_summary(port.tls)))
    columns = [Column("PORT"), Column("STATE"), Column("SERVICE"), Column("DETAILS", wraps=True)]
    screen.section(columns, rows)


def service(port: Port) -> str | None:
    guessed = port.service and port.open and not port.service_confirmed
    return f"{port.service}?" if guessed else port.service


def _details(port: Port) -> Cell:
    if not port.open:
        return (port.error or port.reason, "dim")
    product = " ".join(filter(None, (port.product, port.version)))
    title = f'"{port.http.title}"' if port.http and port.http.title else None
    said = port.http.status_line if port.http else (port.banner or "").partition("\n")[0].strip()
    return " ".join(filter(None, (product, title))) or said or port.error


def tls_summary(tls: Tls) -> Cell:
    days = tls.days_left
    expiry = None
    if days is not None:
        expiry = "expired" if tls.expired else f"{counted(days, 'day')} left"
    name = tls.names[0] if tls.names else tls.subject
    parts = (tls.protocol, name, "self-signed" if tls.self_signed else None, expiry, tls.error)
    soon = days is not None and days < EXPIRY_WARNING_DAYS
    return ", ".join(filter(None, parts)), "red" if tls.expired else "yellow" if soon else "dim"
