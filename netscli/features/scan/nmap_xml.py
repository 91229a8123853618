"""A scan in nmap's XML, as nmap.dtd defines it."""

import shlex
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from netscli import __version__
from netscli.core.identify.port_names import INSIDE_TLS
from netscli.core.ports import Protocol
from netscli.core.results import Outcome, Port
from netscli.core.scanners.port_survey import PortSurvey, by_host
from netscli.core.scanners.ports.host_scan import HostScan, PortAnswer
from netscli.core.text import as_ranges, counted, printable
from netscli.features.scan.nmap_hosts import NmapHost

MOST_LISTED_IN_A_STATE = 25  # As in nmap, so that ndiff finds the same ports listed in both.
# Where nmap's name for a service is not ours. Most are IANA's.
SERVICE_NAMES = {
    "dns": "domain", "dns-over-tls": "domain-s", "smb": "microsoft-ds", "rdp": "ms-wbt-server",
    "kerberos": "kerberos-sec", "mssql": "ms-sql-s", "smtp-submission": "submission",
    "ldaps": "ldapssl", "netconf": "netconf-ssh", "sips": "sip-tls", "winrm": "wsman",
    "winrm-https": "wsmans", "mqtts": "secure-mqtt", "memcached": "memcache", "dhcp": "dhcps",
    "dhcp-client": "dhcpc", "snmp-trap": "snmptrap", "ssdp": "upnp", "mdns": "zeroconf",
    "quic": "https", "ipsec-nat-t": "nat-t-ike", "ios-sync": "iphone-sync",
}  # fmt: skip
# Where that name goes by the port.
TCP_PORT_NAMES = {
    9: "discard", 13: "daytime", 19: "chargen", 20: "ftp-data", 37: "time", 43: "whois",
    79: "finger", 113: "ident", 119: "nntp", 123: "ntp", 137: "netbios-ns", 138: "netbios-dgm",
    161: "snmp", 512: "exec", 513: "login", 514: "shell", 3128: "squid-http", 8000: "http-alt",
    8008: "http", 8080: "http-proxy", 8554: "rtsp-alt", 27017: "mongod",
}  # fmt: skip
REASONS = {
    "icmp-port-unreachable": "port-unreach",
    "icmp-host-unreachable": "host-unreach",
    "icmp-net-unreachable": "net-unreach",
    "icmp-prohibited": "admin-prohibited",
}

Parts = Sequence[tuple[PortSurvey, HostScan]]


def nmap_xml(
    hosts: Sequence[NmapHost],
    surveys: Sequence[PortSurvey],
    outcome: Outcome[Any],
    started_at: float,
    *,
    only_open: bool = False,
) -> str:
    """All in ASCII, so that it is the same in any code page."""
    root = Element("nmaprun")
    _set(
        root,
        scanner="nmap",  # The only value that the DTD allows. `args` names netscli.
        args=shlex.join(["netscli", *sys.argv[1:]]),
        start=int(started_at),
        startstr=time.ctime(started_at),
        version=__version__,
        xmloutputversion="1.05",
    )
    _add_scan_info(root, surveys)
    _add(root, "verbose", level=0)
    _add(root, "debugging", level=0)
    parts, ended_at = by_host(surveys), time.time()
    for host in hosts:
        own = parts.get(host.label, [])
        if host.state != "down" and (not only_open or any(scan.open_ports for _, scan in own)):
            element = _add(root, "host", starttime=int(started_at), endtime=int(ended_at))
            _describe_host(element, host)
            if own:
                _add_ports(_add(element, "ports"), own, only_open)
    _add_statistics(root, hosts, outcome, started_at, ended_at)
    indent(root)
    body = tostring(root, "us-ascii").decode()
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE nmaprun>\n{body}\n'


def _add_scan_info(root: Element, surveys: Sequence[PortSurvey]) -> None:
    ports: dict[Protocol, set[int]] = defaultdict(set)
    for survey in surveys:
        ports[survey.protocol].update(survey.ports)
    tcp_method = "syn" if any(survey.by_syn for survey in surveys) else "connect"
    for protocol, own in ports.items():
        _add(
            root,
            "scaninfo",
            type="udp" if protocol == "udp" else tcp_method,
            protocol=protocol,
            numservices=len(own),
            services=",".join(as_ranges(own)),
        )


def _describe_host(element: Element, host: NmapHost) -> None:
    ip = host.label.partition("%")[0]
    _add(element, "status", state=host.state, reason=host.reason, reason_ttl=0)
    _add(element, "address", addr=ip, addrtype="ipv6" if ":" in ip else "ipv4")
    if host.mac:
        _add(element, "address", addr=host.mac.upper(), addrtype="mac", vendor=host.vendor)
    names = _add(element, "hostnames")
    for name, source in ((host.typed_name, "user"), (host.reverse_name, "PTR")):
        if name:
            _add(names, "hostname", name=name, type=source)


def _add_ports(element: Element, parts: Parts, only_open: bool) -> None:
    states: dict[str, dict[tuple[Protocol, str], list[int]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for survey, scan in parts:
        for port, answer in survey.answers(scan):
            states[_state(answer)][survey.protocol, answer.reason].append(port)
    counts = Counter({state: sum(map(len, groups.values())) for state, groups in states.items()})
    listed = {"open"}
    for state, count in counts.most_common():
        if state == "open" or (count <= MOST_LISTED_IN_A_STATE and not only_open):
            listed.add(state)
            continue
        extra = _add(element, "extraports", state=state, count=count)
        for (protocol, reason), ports in states[state].items():
            _add(
                extra,
                "extrareasons",
                reason=REASONS.get(reason, reason),
                count=len(ports),
                proto=protocol,
                ports=",".join(as_ranges(ports)),
            )
    rows = [
        survey.row(scan, port)
        for survey, scan in parts
        for port, answer in survey.answers(scan)
        if _state(answer) in listed
    ]
    for row in sorted(rows, key=lambda row: (row.protocol, row.port)):
        entry = _add(element, "port", protocol=row.protocol, portid=row.port)
        reason = REASONS.get(row.reason, row.reason)
        _add(entry, "state", state=_state(row), reason=reason, reason_ttl=0)
        _add_service(entry, row)


def _state(port: Port | PortAnswer) -> str:
    return "unknown" if port.status == "error" else port.status


def _add_service(entry: Element, port: Port) -> None:
    name = port.service
    if not port.service_confirmed:
        by_port = TCP_PORT_NAMES.get(port.port) if port.protocol == "tcp" else None
        if name := by_port or (name and SERVICE_NAMES.get(name, name)):
            _add(entry, "service", name=name, method="table", conf=3)
        return
    assert name
    # TLS that begins with STARTTLS is no tunnel.
    is_tunnel = bool(port.tls) and (name in INSIDE_TLS or name == "tls" or bool(port.http))
    name = INSIDE_TLS.get(name, name) if is_tunnel else name
    _add(
        entry,
        "service",
        name="unknown" if name == "tls" else SERVICE_NAMES.get(name, name),
        product=port.product,
        version=port.version,
        tunnel="ssl" if is_tunnel else None,
        method="probed",
        conf=10,
    )


def _add_statistics(
    root: Element, hosts: Sequence[NmapHost], outcome: Outcome[Any], start: float, end: float
) -> None:
    states = Counter(host.state for host in hosts)
    total = max(len(hosts), outcome.counts.get("addresses", 0))
    statistics = _add(root, "runstats")
    _add(
        statistics,
        "finished",
        time=int(end),
        timestr=time.ctime(end),
        elapsed=f"{end - start:.2f}",
        summary=f"netscli done at {time.ctime(end)}; {counted(total, 'IP address')} "
        f"({counted(states['up'], 'host')} up) scanned in {end - start:.2f} seconds",
        exit="error" if outcome.partial else "success",
        errormsg=" ".join(outcome.warnings) if outcome.partial else None,
    )
    _add(statistics, "hosts", up=states["up"], down=states["down"], total=total)


def _add(parent: Element, tag: str, /, **attributes: object) -> Element:
    _set(element := SubElement(parent, tag), **attributes)
    return element


def _set(element: Element, /, **attributes: object) -> None:
    """XML has no way to write most control characters, not even escaped."""
    for name, value in attributes.items():
        if value is not None:
            element.set(name, printable(str(value)))
