"""Answers that may come from something on the way: a SYN proxy, a tarpit, a proxy or a firewall.

An answer that every port or every address gives is no evidence of a service or a host. Control
probes go to ports where nothing should listen, and only ever to addresses that were asked for.
"""

import random
import socket
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import Literal

from msgspec import Struct

from netscli.core import clock
from netscli.core.debug_log import DebugLog
from netscli.core.identify.identity import ServiceIdentity
from netscli.core.policy import Endpoint, Target
from netscli.core.ports import PRINTER_PORTS
from netscli.core.run import Run
from netscli.core.scanners.hosts import neighbour_table
from netscli.core.scanners.ports import connect, scan_engine, udp
from netscli.core.scanners.ports.host_scan import HostScan, RetryPolicy

log = DebugLog(__name__)

Reason = Literal["every-port-accepts", "every-address-accepts", "every-address-resets"]
Block = tuple[str | None, str]  # A range, and 256 addresses of it.

CONTROL_PORTS = range(20_000, 49_152)  # Above the usual services, and below Windows' RPC.
FIRST_CONTROLS, MORE_CONTROLS, CONVINCING_CONTROLS = 2, 4, 3
SHORTEST_WAIT_S = 0.05
USUALLY_OPEN, IMPLAUSIBLY_MANY_OPEN = 8, 1000
FEWEST_ALIKE = 4  # Fewer neighbours that answer alike may well be real.
NEARLY_ALL = 0.9
ICMP_RATION_S = 1.1  # Linux sends one error a second, once its first six are spent.
VACANT_CONTROLS, MOST_PORTS_CONTROLLED = 3, 64


class Doubt(Struct):
    """Answers that prove nothing, and places with no service that gave the same."""

    reason: Reason
    suspects: list[tuple[HostScan, int]]
    controls: list[Endpoint] = []


class Controls(Struct, frozen=True):
    """What a search for hosts has already settled."""

    hosts: Collection[str] = ()
    vacant: Sequence[Target] = ()  # Asked for, and found to be unused.


def find_doubts(
    scans: Sequence[HostScan], known: Controls, run: Run, *, is_udp: bool
) -> list[Doubt]:
    doubts = [] if is_udp else accepting_every_port(scans, run)
    settled = {doubt.suspects[0][0] for doubt in doubts}
    others = [scan for scan in scans if scan not in settled and scan.finished]
    vacant: dict[Block, list[Target]] = defaultdict(list)
    for target in () if is_udp else known.vacant:
        vacant[_block_of(target)].append(target)
    for block in blocks(others):
        unproven = [scan for scan in block if scan.target.label not in known.hosts]
        if suspects := answering_alike(unproven, run):
            doubts += _doubts_about(suspects, block)
        else:
            doubts += _accepted_where_vacant(block, vacant[_block_of(block[0].target)], run)
    return doubts


def accepting_every_port(scans: Iterable[HostScan], run: Run) -> list[Doubt]:
    """One for each host. Only a host with most of its answers open is sent control probes."""
    accepted = {scan: ports for scan in scans if (ports := open_if_most_are(scan))}
    controls: dict[HostScan, list[int]] = {scan: [] for scan in accepted}
    asked = list(accepted)
    for count in (FIRST_CONTROLS, MORE_CONTROLS):
        probes = {}
        for scan in asked:
            is_suspect = controls[scan] or len(accepted[scan]) > USUALLY_OPEN
            probes[scan] = _control_scan(scan, count, 3 if is_suspect else 1, run)
        _connect(probes.values(), run)
        for scan, probe in probes.items():
            controls[scan] += probe.open_ports
        for scan in asked:
            log.debug("%s accepted control ports %s", scan.target.label, controls[scan])
        asked = [scan for scan in asked if controls[scan]]
    for scan, ports in accepted.items():
        # The controls may lie outside a tarpit's range, or every port may have been asked for.
        if len(ports) >= IMPLAUSIBLY_MANY_OPEN and len(controls[scan]) < CONVINCING_CONTROLS:
            controls[scan] = [port for port in ports if port not in PRINTER_PORTS][-MORE_CONTROLS:]
    return [
        Doubt(
            "every-port-accepts",
            [(scan, port) for port in ports],
            [(scan.target, port) for port in controls[scan]],
        )
        for scan, ports in accepted.items()
        if len(controls[scan]) >= CONVINCING_CONTROLS
    ]


def tarpitted(asked: Sequence[Target], answered: Mapping[str, float | None], run: Run) -> set[str]:
    """Where a whole range answers ping, the addresses that also accept on any port.

    `answered` has the round trip of each that did. Two are tried first, to spare a real network.
    """

    def accepting(targets: Sequence[Target]) -> set[str]:
        ports = random.sample(CONTROL_PORTS, CONVINCING_CONTROLS)
        scans = [
            HostScan(target, ports, _retry_policy(1, run), answered[target.label])
            for target in targets
        ]
        _connect(scans, run)
        return {scan.target.label for scan in scans if len(scan.open_ports) > 1}

    grouped: dict[Block, list[Target]] = defaultdict(list)
    for target in asked:
        if target.span:
            grouped[_block_of(target)].append(target)
    found: set[str] = set()
    for block in grouped.values():
        heard = [target for target in block if target.label in answered]
        if _is_nearly_all(len(heard), len(block)) and accepting(random.sample(heard, 2)):
            found |= accepting(heard)
    return found if len(found) >= FEWEST_ALIKE else set()


def blocks(scans: Iterable[HostScan]) -> list[list[HostScan]]:
    """The addresses of each range, by 256s. A host named by itself is expected to accept."""
    grouped: dict[Block, list[HostScan]] = defaultdict(list)
    for scan in scans:
        if scan.target.span or not scan.open_ports:
            grouped[_block_of(scan.target)].append(scan)
    return list(grouped.values())


def nearly_all_answer(block: Sequence[HostScan]) -> bool:
    return _is_nearly_all(sum(bool(scan.first_host_answer()) for scan in block), len(block))


def _is_nearly_all(heard: int, asked: int) -> bool:
    return heard >= max(FEWEST_ALIKE, NEARLY_ALL * asked)


def answering_alike(block: Sequence[HostScan], run: Run) -> list[HostScan]:
    """If a whole range answers, the addresses with no sign of life but the answers common to it."""
    if not nearly_all_answer(block):
        return []
    real = real_hosts([scan.target for scan in block], run)
    heard = {scan: _answers_of(scan) for scan in block if scan.target.label not in real}
    if len(heard) < FEWEST_ALIKE:
        return []
    ((common, _),) = Counter(heard.values()).most_common(1)
    alike = [scan for scan, answers in heard.items() if answers and answers <= common]
    log.debug("%d of %d addresses answer TCP alike and nothing else", len(alike), len(block))
    return alike if len(alike) >= FEWEST_ALIKE and 2 * len(alike) > len(heard) else []


def real_hosts(targets: Sequence[Target], run: Run) -> set[str]:
    """Those with a MAC of their own, or that answer ping or UDP, which TCP proxies leave alone."""
    from netscli.core.scanners.hosts import host_sweep
    from netscli.core.scanners.hosts.echo import EchoSocket

    table = [entry for entry in neighbour_table.hints() if entry.mac]
    holders = Counter((entry.mac, ":" in entry.ip) for entry in table)
    real = {entry.label for entry in table if holders[entry.mac, ":" in entry.ip] == 1}
    for family in (socket.AF_INET, socket.AF_INET6):
        unknown = [target for target in targets if target.label not in real]
        if pinged := [target for target in unknown if target.family == family]:
            with suppress(OSError), run.phase(1, 1):  # ICMP may not be allowed.
                echo = EchoSocket(family, pinged[0].via, is_sweep=True)
                real |= host_sweep.probe_hosts(echo, pinged, run).replies.keys()
    asked_at = clock.monotonic()
    real |= _refusing_udp([target for target in targets if target.label not in real], run)
    # One host may hold them all, and ration its refusals. Then any one that we pick will answer.
    silent = [target for target in targets if target.label not in real]
    if len(silent) < FEWEST_ALIKE:
        return real
    for target in random.sample(silent, 2):
        run.sleep(asked_at + ICMP_RATION_S - clock.monotonic())
        asked_at = clock.monotonic()
        if not _refusing_udp([target], run):
            return real
        real.add(target.label)
    return {target.label for target in targets}


def _refusing_udp(targets: Sequence[Target], run: Run) -> set[str]:
    wait_s = run.timeout_s or connect.DEFAULT_TIMEOUT_S
    port, retry = [random.choice(CONTROL_PORTS)], RetryPolicy(wait_s, wait_s, max_rounds=1)
    scans = [HostScan(target, port, retry) for target in targets]
    scan_engine.run_scans(udp.UdpTransport(), scans, run)
    return {scan.target.label for scan in scans if scan.ports_with_status("closed")}


def without_real_services(
    doubt: Doubt, identities: Mapping[Endpoint, ServiceIdentity]
) -> list[tuple[HostScan, int]]:
    """The suspects, less those that said something which the controls did not."""
    said = Counter(
        _fingerprint(identities[where]) for where in doubt.controls if where in identities
    )
    usual = {fingerprint for fingerprint, count in said.items() if count > 1}
    if 2 * sum(said[fingerprint] for fingerprint in usual) <= said.total():
        return doubt.suspects  # The controls were not heard, or it makes its answers up.

    def is_real(identity: ServiceIdentity | None) -> bool:
        return (
            identity is not None
            and is_service_reply(identity)
            and _fingerprint(identity) not in usual
        )

    return [
        (scan, port)
        for scan, port in doubt.suspects
        if not is_real(identities.get((scan.target, port)))
    ]


def is_service_reply(identity: ServiceIdentity) -> bool:
    """A server error does not count, since a proxy gives one for a host that it cannot reach."""
    if identity.http:
        return not identity.http.status_line.partition(" ")[2].startswith("5")
    return bool(identity.service or identity.banner)


def _fingerprint(identity: ServiceIdentity) -> tuple[str | None, ...]:
    """What a service said, less what changes from one connection to the next."""
    return (
        identity.service or identity.banner,
        identity.product,
        identity.version,
        identity.http.status_line if identity.http else None,
    )


def _doubts_about(suspects: Sequence[HostScan], block: Sequence[HostScan]) -> list[Doubt]:
    """A port that accepts for absent hosts accepts for the real ones among them too."""
    doubts = []
    for port in sorted({port for scan in suspects for port in scan.open_ports}):
        controls = [(scan.target, port) for scan in suspects if _is_open(scan, port)]
        doubts.append(_about_port(port, block, controls))
    if resets := [(scan, port) for scan in suspects for port in scan.ports_with_status("closed")]:
        doubts.append(Doubt("every-address-resets", resets))
    return doubts


def _accepted_where_vacant(
    block: Sequence[HostScan], vacant: Sequence[Target], run: Run
) -> list[Doubt]:
    """A port that is open on every host found is tried on addresses where none was."""
    if len(vacant) < VACANT_CONTROLS:
        return []
    tally = Counter(port for scan in block for port in scan.open_ports)
    everywhere = (port for port, hosts in tally.items() if hosts >= int(NEARLY_ALL * len(block)))
    if not (ports := list(islice(everywhere, MOST_PORTS_CONTROLLED))):
        return []
    retry, rtt_s = _retry_policy(1, run), max(map(_slowest_accept_s, block))
    sample = random.sample(vacant, VACANT_CONTROLS)
    probes = [HostScan(target, ports, retry, rtt_s) for target in sample]
    _connect(probes, run)
    accepted = {
        port: [(scan.target, port) for scan in probes if _is_open(scan, port)] for port in ports
    }
    return [_about_port(port, block, found) for port, found in accepted.items() if len(found) > 1]


def _about_port(port: int, block: Sequence[HostScan], controls: list[Endpoint]) -> Doubt:
    suspects = [(scan, port) for scan in block if _is_open(scan, port)]
    return Doubt("every-address-accepts", suspects, controls)


def open_if_most_are(scan: HostScan) -> list[int]:
    """The open ports of a host that may accept on every port."""
    ports = scan.open_ports
    # A search for hosts asks a few ports, and stops at the first answer.
    few = len(scan.ports) <= len(connect.LIVENESS_PORTS) or not scan.finished
    return ports if 2 * len(ports) > len(scan.answers if few else scan.ports) else []


def _control_scan(scan: HostScan, count: int, rounds: int, run: Run) -> HostScan:
    asked = set(scan.ports)
    unasked = (port for port in random.sample(CONTROL_PORTS, 8 * count) if port not in asked)
    ports = list(islice(unasked, count))
    return HostScan(scan.target, ports, _retry_policy(rounds, run), _slowest_accept_s(scan))


def _retry_policy(rounds: int, run: Run) -> RetryPolicy:
    longest_s = run.timeout_s or connect.DEFAULT_TIMEOUT_S
    return RetryPolicy(longest_s, min(longest_s, SHORTEST_WAIT_S), max_rounds=rounds)


def _connect(scans: Iterable[HostScan], run: Run) -> None:
    if ready := [scan for scan in scans if scan.ports]:
        scan_engine.run_scans(connect.ConnectTransport(), ready, run)


def _slowest_accept_s(scan: HostScan) -> float:
    return max((scan.answers[port].rtt_s or 0.0 for port in scan.open_ports), default=0)


def _is_open(scan: HostScan, port: int) -> bool:
    return port in scan.answers and scan.answers[port].status == "open"


def _answers_of(scan: HostScan) -> frozenset[tuple[int, str]]:
    return frozenset(
        (port, answer.status)
        for port, answer in scan.answers.items()
        if answer.status in ("open", "closed")
    )


def _block_of(target: Target) -> Block:
    return target.span, socket.inet_pton(target.family, target.ip)[:-1].hex()
