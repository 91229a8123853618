"""The hosts of a scan, with what nmap would say of each: its state, MAC and DNS names."""

from collections.abc import Sequence
from functools import partial
from typing import Literal

from msgspec import Struct

from netscli.core import clock
from netscli.core.identify import vendors
from netscli.core.results import Host, Inspection
from netscli.core.run import TICK_S, Run
from netscli.core.scanners.discovery.names import LOOKUP_THREADS, PATIENT_WAIT_S
from netscli.core.scanners.hosts import neighbour_table
from netscli.core.scanners.port_survey import by_host
from netscli.core.scanners.scan_coverage import ScanCoverage
from netscli.core.system import resolver
from netscli.core.threads import Workers

# nmap's words for our evidence.
HOST_REASONS = {
    "self": "localhost-response",
    "arp": "arp-response",
    "ndp": "nd-response",
    "icmp": "echo-reply",
}


class NmapHost(Struct):
    label: str
    state: Literal["up", "down", "unknown"]
    reason: str = "no-response"
    typed_name: str | None = None
    reverse_name: str | None = None
    mac: str | None = None
    vendor: str | None = None


def hosts_of(coverage: ScanCoverage, run: Run) -> list[NmapHost]:
    hosts = {
        target.label: NmapHost(target.label, "down", typed_name=target.name)
        for target in coverage.searched
    }
    for found in coverage.hosts:
        host = hosts.setdefault(found.ip, NmapHost(found.ip, "unknown"))
        host.state = "up" if found.confirmed else "unknown"
        host.reason = next(
            (HOST_REASONS.get(clue, clue) for clue in found.evidence), "unknown-response"
        )
        _describe(host, found)
        if found.is_self:  # nmap gives it no MAC, which ndiff would show as a change.
            host.mac = None
    if coverage.searched or coverage.prefixes:
        return list(hosts.values())
    scanned = _scanned_hosts(coverage)
    if inspection := coverage.inspection:
        (host,) = scanned
        if inspection.ping.alive and host.state != "up":
            by_tcp = inspection.ping.method == "tcp-connect"
            host.state, host.reason = "up", "tcp-response" if by_tcp else "echo-reply"
        _describe(host, inspection)
    elif not run.numeric:
        _add_reverse_names([host for host in scanned if host.state != "down"], run)
    return scanned


def _describe(host: NmapHost, found: Host | Inspection) -> None:
    host.mac, host.vendor = found.mac, found.vendor
    host.reverse_name = found.hostname if found.hostname_source == "reverse" else None


def _scanned_hosts(coverage: ScanCoverage) -> list[NmapHost]:
    """With no discovery, only the ports and the neighbour table say whether a host is there."""
    table = {entry.label: entry for entry in neighbour_table.hints()}
    hosts = []
    for label, parts in by_host(coverage.surveys).items():
        scans, neighbour = [scan for _, scan in parts], table.get(label)
        host = NmapHost(label, "unknown", typed_name=scans[0].target.name)
        if heard := next(filter(None, (scan.first_host_answer() for scan in scans)), None):
            host.state, host.reason = "up", heard[1].reason
        elif neighbour and neighbour.mac and neighbour.state == "reachable":
            host.state, host.reason = "up", HOST_REASONS["ndp" if ":" in label else "arp"]
        elif neighbour and not neighbour.mac and not coverage.link_failed:
            was_tested = all(scan.finished and not scan.local_failure() for scan in scans)
            host.state = "down" if was_tested else "unknown"
        if host.state == "up" and neighbour:
            host.mac, host.vendor = neighbour.mac, vendors.vendor_of(neighbour.mac)
        hosts.append(host)
    return hosts


def _add_reverse_names(hosts: Sequence[NmapHost], run: Run) -> None:
    """ndiff takes a host with another name for another host, and nmap looks names up."""

    def look_up(host: NmapHost) -> None:
        host.reverse_name = resolver.reverse(host.label.partition("%")[0])

    lookups, deadline = Workers(LOOKUP_THREADS), clock.monotonic() + PATIENT_WAIT_S
    for host in () if run.stopped else hosts:
        lookups.submit(partial(look_up, host))
    while not (lookups.wait(TICK_S) or run.stopped or clock.monotonic() > deadline):
        pass
    lookups.clear()
