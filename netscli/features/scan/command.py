"""What scan, sweep, discover and inspect do only as commands. `flags.py` declares the flags."""

import sys
import time
from collections.abc import Callable
from typing import Protocol, TypeVar

from msgspec.structs import astuple

from netscli.capability.inputs import path_of
from netscli.core.errors import InvalidInput, UsageError
from netscli.core.events import Event
from netscli.core.ports import HIGHEST_PORT, PortList, is_open_ended, ports_by_protocol
from netscli.core.results import Outcome
from netscli.core.scanners.scan_coverage import ScanCoverage
from netscli.core.text import some_of
from netscli.features.history.events import DevicesChanged
from netscli.features.scan.flags import FAST_PORTS
from netscli.inventory.results import InventoryChange
from netscli.output.screen import Screen
from netscli.output.view import FAILED, View
from netscli.runtime import Call

A = TypeVar("A")
T = TypeVar("T")

MOST_CHANGES_SHOWN = 20


class PortFlags(Protocol):
    ports: PortList | None
    top_ports: int | None
    fast: bool


class ReportFlags(Protocol):
    xml: bool
    xml_file: str | None
    fail_on_change: bool
    output_format: str | None


class ScanReport(Outcome[T]):
    xml: str | None = None  # To print in place of the text.
    fails: bool = False


class ReportView(View[A, T]):
    def show(self, screen: Screen, outcome: Outcome[T]) -> None:
        if isinstance(outcome, ScanReport) and outcome.xml:
            sys.stdout.write(outcome.xml)
        else:
            self.show_text(screen, outcome)

    def show_text(self, screen: Screen, outcome: Outcome[T]) -> None:
        raise NotImplementedError

    def exit_status(self, outcome: Outcome[T]) -> int | None:
        return FAILED if isinstance(outcome, ScanReport) and outcome.fails else None


def chosen_ports(
    args: PortFlags, call: Call, *, identify: bool, udp: bool = False
) -> PortList | None:
    if bool(args.ports) + bool(args.top_ports) + args.fast > 1:
        raise UsageError("give only one of -p, --top-ports and -F")
    if count := FAST_PORTS if args.fast else args.top_ports:
        return _top_ports(count, call, udp=udp)
    if not args.ports:
        return None
    if not identify and "udp" in ports_by_protocol(args.ports, "tcp"):
        raise UsageError("--no-identify cannot go with U: a UDP port answers only a request")
    # The default limit catches a slip, and `-p-` is none. A limit that someone chose still binds.
    if is_open_ended(args.ports) and not call.runtime.settings.max_ports_is_set:
        call.run.configure(max_ports=HIGHEST_PORT)
    return args.ports


def _top_ports(count: int, call: Call, *, udp: bool) -> list[int]:
    from netscli.core.top_ports import ranked, top_ports

    if count > HIGHEST_PORT:
        raise UsageError(f"--top-ports is {count:,}, but there are only {HIGHEST_PORT:,} ports")
    ranking = ranked("udp" if udp else "tcp")
    if count > len(ranking):
        call.run.warn(
            f"Only {len(ranking):,} ports are ranked. "
            f"The other {count - len(ranking):,} are the lowest numbers that remain."
        )
    return top_ports(count, ranking)


def reported(
    scan: Callable[[ScanCoverage], Outcome[T]],
    args: ReportFlags,
    call: Call,
    *,
    only_open: bool = False,
) -> ScanReport[T]:
    """Run the scan, and do what the flags ask with its result."""
    prints_xml = args.xml or args.xml_file == "-"
    file = None if args.xml_file == "-" else args.xml_file
    if prints_xml and args.output_format:
        raise UsageError(f"--xml cannot go with --{args.output_format}")
    if args.fail_on_change and not call.runtime.settings.history:
        raise InvalidInput("--fail-on-change compares with the history. Turn NETSCLI_HISTORY on.")
    if file is not None:
        _write(file, "", "a")  # To fail before the scan, and yet keep the last one until then.
    coverage, started_at, changes = ScanCoverage(), time.time(), _collected_changes(call)
    report: ScanReport[T] = ScanReport(*astuple(scan(coverage)))
    if args.fail_on_change:
        _judge(report, changes, coverage)
    if prints_xml or file:
        from netscli.features.scan.nmap_hosts import hosts_of
        from netscli.features.scan.nmap_xml import nmap_xml

        hosts = hosts_of(coverage, call.run)
        xml = nmap_xml(hosts, coverage.surveys, report, started_at, only_open=only_open)
        report.xml = xml if prints_xml else None
        if file:
            _write(file, xml, "w")
    return report


def _collected_changes(call: Call) -> list[InventoryChange]:
    """The list fills as the scan is recorded."""
    changes: list[InventoryChange] = []
    listener = call.run.on_event

    def collect(event: Event) -> None:
        if isinstance(event, DevicesChanged):
            changes.extend(event.changes)
        if listener:
            listener(event)

    call.run.on_event = collect
    return changes


def _judge(report: ScanReport[T], changes: list[InventoryChange], coverage: ScanCoverage) -> None:
    from netscli.features.history.view import change_text

    report.fails = bool(changes)
    report.warnings += [change_text(change) for change in changes[:MOST_CHANGES_SHOWN]]
    if more := changes[MOST_CHANGES_SHOWN:]:
        report.warnings.append(f"And {len(more):,} more. See 'netscli changes'.")
    if not coverage.is_recorded:
        report.partial = True
        report.warnings.append("Could not tell whether anything changed.")
    elif silent := _named_and_silent(coverage):
        report.partial = True
        report.warnings.append(f"Could not tell whether {some_of(silent)} changed: no answer.")


def _named_and_silent(coverage: ScanCoverage) -> list[str]:
    """The history learns nothing from a silent host, unless a discovery searched for it."""
    if coverage.searched or coverage.prefixes:
        return []
    scans = [scan for survey in coverage.surveys for scan in survey.scans]
    heard = {scan.target.label for scan in scans if scan.first_host_answer()}
    # Most of a range may well be vacant.
    named = (scan.target.label for scan in scans if not (scan.target.span and heard))
    return [label for label in dict.fromkeys(named) if label not in heard]


def _write(name: str, text: str, mode: str) -> None:
    try:
        with path_of(name).open(mode, encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise InvalidInput(f"Cannot write {name}: {error.strerror}.") from None
