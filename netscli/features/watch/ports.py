"""Watching ports without a connection in every round.

MySQL, sshd and fail2ban ban a client that keeps connecting and hanging up. So a round only makes
handshakes that the service never sees, and a real sweep follows for the ports that changed.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from msgspec import Struct, field
from msgspec.structs import replace

from netscli.core.clock import monotonic
from netscli.core.policy import Target
from netscli.core.ports import DEFAULT_TCP_PORTS, PortList, parse_ports
from netscli.core.results import Outcome, SweptHost
from netscli.core.run import Run
from netscli.core.scanners.ports import connect, scan_engine, syn
from netscli.core.scanners.ports.connect import HalfOpenTransport
from netscli.core.scanners.ports.host_scan import HostScan, RetryPolicy
from netscli.core.scanners.scan_coverage import ScanCoverage
from netscli.core.system import backend
from netscli.core.text import some_of
from netscli.features.discover.run import discover
from netscli.features.discover.spec import DiscoverArgs
from netscli.features.sweep.run import sweep
from netscli.features.sweep.spec import SweepArgs
from netscli.runtime import Call

IDENTIFY_EVERY_S = 3600.0
# These count dropped connections for ever, so no steady rate is low enough.
NEVER_FORGET = frozenset({"mysql", "vnc"})
BAN_CLIENTS = NEVER_FORGET | {"ssh"}
SLOW_CHECK_S = 300.0

Device = tuple[str, str | None]  # Its address and MAC.


class _Known(Struct):
    identified_at: float
    open: set[int] = field(default_factory=set)
    services: dict[int, str | None] = field(default_factory=dict)
    # Where handshakes are seen: when each port that may ban us is next checked, and after what gap.
    slowed: dict[int, tuple[float, float]] = field(default_factory=dict)


class PortWatch:
    def __init__(self, ports: PortList, call: Call) -> None:
        self._asked, self._call = parse_ports(ports), call
        self._known: dict[Device, _Known] | None = None

    def scan(self, targets: Sequence[str]) -> Outcome[Any]:
        """One round."""
        call, run = self._call, self._call.run
        if self._known is None:
            first = sweep(SweepArgs(targets=targets or None, ports=self._asked), call)
            self._known = {}
            for row in first.value:
                known = self._known[row.host.ip, row.host.mac] = _Known(monotonic())
                _learn(known, row, {port.port for port in row.open_ports})
            return replace(first, warnings=first.warnings + _slowed_warnings(self._known))
        found = discover(DiscoverArgs(targets=targets or None), call, coverage := ScanCoverage())
        typed = {target.label: target for target in coverage.searched}
        hosts = {
            (host.ip, host.mac): typed.get(host.ip) or run.policy.host(host.ip, run)
            for host in found.value
        }
        warnings = self._check(hosts, self._known, run) if hosts else []
        return replace(found, warnings=found.warnings + warnings + _slowed_warnings(self._known))

    def _check(
        self, hosts: dict[Device, Target], known: dict[Device, _Known], run: Run
    ) -> list[str]:
        ports = run.policy.ports(self._asked, DEFAULT_TCP_PORTS, len(hosts))
        due = {device: _due(known[device], ports) for device in hosts if device in known}
        scans = {device: HostScan(hosts[device], due[device], _retry(run)) for device in due}
        transport = syn.SynTransport() if syn.is_allowed() else HalfOpenTransport()
        scan_engine.run_scans(transport, [scans[device] for device in due if due[device]], run)
        now_open = {device: _now_open(known[device], scans[device], due[device]) for device in due}
        groups: dict[frozenset[int], list[Device]] = defaultdict(list)
        for device in hosts:
            wanted = _to_sweep(known[device], now_open[device], ports) if device in scans else ports
            groups[frozenset(wanted)].append(device)
        warnings = _untested_warnings(list(scans.values()))
        for chosen, devices in groups.items():
            if not chosen or run.stopped:
                continue
            run.forget_messages()  # Or another scan's gaps would make this one partial.
            names = [hosts[device].name or hosts[device].label for device in devices]
            swept = sweep(SweepArgs(targets=names, ports=sorted(chosen)), self._call)
            warnings += swept.warnings
            rows = {row.host.ip: row for row in swept.value}
            for device in devices:
                if row := rows.get(device[0]):
                    state = known.setdefault(device, _Known(monotonic()))
                    seen = now_open.get(device, {port.port for port in row.open_ports})
                    # A partial scan records no port as closed, so those are swept again.
                    _learn(state, row, seen | state.open if swept.partial else seen)
        return warnings


def _retry(run: Run) -> RetryPolicy:
    longest_s = run.timeout_s or connect.DEFAULT_TIMEOUT_S
    return RetryPolicy(longest_s, max(longest_s / 10, min(longest_s, 0.05)))


def _due(known: _Known, ports: Sequence[int]) -> Sequence[int]:
    now, waiting = monotonic(), set()
    for port, (due_at, gap_s) in known.slowed.items():
        if now < due_at:
            waiting.add(port)
        else:
            gap_s *= 2 if known.services[port] in NEVER_FORGET else 1
            known.slowed[port] = now + gap_s, gap_s
    return [port for port in ports if port not in waiting] if waiting else ports


def _now_open(known: _Known, scan: HostScan, asked: Sequence[int]) -> set[int]:
    """A port that could not be tested stays as it was."""
    answered = {port for port, answer in scan.answers.items() if answer.status != "error"}
    failed = scan.answers.keys() - answered
    tested = set(asked) - failed if scan.finished and not scan.gave_up else answered
    return known.open - tested | set(scan.open_ports)


def _to_sweep(known: _Known, now_open: set[int], ports: Sequence[int]) -> set[int]:
    changed = known.open ^ now_open
    if monotonic() - known.identified_at < IDENTIFY_EVERY_S:
        return changed
    known.identified_at = monotonic()
    return changed | {port for port in ports if known.services.get(port) not in NEVER_FORGET}


def _learn(known: _Known, row: SweptHost, now_open: set[int]) -> None:
    services = known.services | {port.port: port.service for port in row.open_ports}
    known.open = now_open
    known.services = {port: name for port, name in services.items() if port in now_open}
    known.slowed = {
        port: known.slowed.get(port, (monotonic() + SLOW_CHECK_S, SLOW_CHECK_S))
        for port, name in known.services.items()
        if name in BAN_CLIENTS and not backend.sockets.TRAITS.delay_last_ack
    }


def _untested_warnings(scans: Sequence[HostScan]) -> list[str]:
    hosts: dict[str, dict[str, None]] = defaultdict(dict)
    for scan in scans:
        causes = {
            str(answer.detail) for answer in scan.answers.values() if answer.status == "error"
        }
        for cause in causes | ({"too many probes went unanswered"} if scan.gave_up else set()):
            hosts[cause][scan.target.label] = None
    return [
        f"Could not test some ports of {some_of(list(labels))}: {cause}."
        for cause, labels in hosts.items()
    ]


def _slowed_warnings(known: dict[Device, _Known]) -> list[str]:
    if not (ports := sorted({port for state in known.values() for port in state.slowed})):
        return []
    return [
        f"The service on port {some_of(ports)} may block a client that keeps connecting. So SSH "
        f"is checked every {SLOW_CHECK_S / 60:g} minutes, and MySQL (max_connect_errors) and VNC "
        "after a gap that doubles each time."
    ]
