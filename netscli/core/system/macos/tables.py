"""Interfaces, neighbours and routes on macOS and the BSDs, read from the system's commands."""

import os
import re
import socket
import struct
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib import import_module
from ipaddress import ip_address, ip_network

import psutil

from netscli.core.debug_log import DebugLog
from netscli.core.system.fallback.links import from_psutil
from netscli.core.system.link import LinkDetails, LinkEntry
from netscli.core.system.listing import POSIX_ENVIRONMENT
from netscli.core.system.neighbour import Neighbour, NeighbourState, unicast_mac
from netscli.core.system.route import SCOPED_TABLE, Route, RouteKind

log = DebugLog(__name__)

IS_BSD = "bsd" in sys.platform or sys.platform.startswith("dragonfly")
SIOCGIFMEDIA, IFM_AVALID, IFM_ACTIVE = 0xC02C6938, 1, 2
MEDIA_REQUEST = struct.Struct("=16s8xi16x")  # ifmediareq, packed to 4 bytes: name, status.

_ARP_LINE = re.compile(r"\((?P<ip>[0-9.]+)\) at (?P<mac>\S+) on (?P<interface>\S+)(?P<rest>.*)")
# AirDrop, Continuity and the like, and the links to Apple's own chips.
_INTERNAL_NAME = re.compile(r"(?:awdl|llw|nan|anpi)[0-9]+")
_MAC = re.compile(r"(?:[0-9a-f]{1,2}:){5}[0-9a-f]{1,2}")
_NDP_STATES: dict[str, NeighbourState] = {
    "R": "reachable",
    "S": "stale",
    "D": "stale",
    "P": "stale",
}


def neighbours() -> list[Neighbour]:
    """The ARP and NDP entries, without this machine's own addresses, which the kernel lists too."""
    own = {
        (entry.address.partition("%")[0], name)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
    }
    found = parse_arp(_arp_output()) + parse_ndp(run_command("ndp", "-an"))
    return [entry for entry in found if (entry.ip, entry.interface) not in own]


def _arp_output() -> str:
    """macOS may hide the ARP table by printing nothing. The routing table shows when it has."""
    if output := run_command("arp", "-an"):
        return output
    rows = _route_rows(run_command("netstat", "-rn"))
    if not any("L" in flags and ":" not in target for target, _, flags, _, _ in rows):
        return ""
    if output := run_command("arp", "-an"):  # The first entry has only just come.
        return output
    raise OSError("macOS does not show this program the ARP table")


def add_neighbour(ip: str, mac: bytes, interface: str) -> None:
    # arp's -S replaces an entry, where -s would refuse.
    _change("-s" if ":" in ip else "-S", ip, interface, mac.hex(":"))


def delete_neighbour(ip: str, interface: str) -> None:
    try:
        _change("-d", ip, interface)
    except PermissionError:
        raise
    except OSError:
        if any((entry.ip, entry.interface) == (ip, interface) for entry in neighbours()):
            raise
        raise FileNotFoundError(f"there is no entry for {ip}") from None


def change_command(flag: str, ip: str, interface: str, *mac: str) -> list[str]:
    if ":" in ip:
        return ["ndp", flag, f"{ip}%{interface}" if ip.startswith("fe80:") else ip, *mac]
    return ["arp", flag, ip, *mac, *([] if IS_BSD else ["ifscope", interface])]


def _change(flag: str, ip: str, interface: str, *mac: str) -> None:
    # The tools' exit status does not say why they failed, and is sometimes 0 when they did.
    if sys.platform != "win32" and os.geteuid():
        raise PermissionError
    run_command(*change_command(flag, ip, interface, *mac))


def neighbour_room() -> int:
    return 1024  # XNU holds at most this many packets that await ARP (netinet/in_arp.c).


def routes(*, only_default: bool = False) -> list[Route]:
    output = run_command("netstat", "-rn")
    if "Netif" not in output:  # It exits with 0 even then.
        raise OSError("netstat could not read the routing table")
    found = parse_routes(output)
    return [route for route in found if route.is_default or not only_default]


def route_to(ip: str, interface: str | None) -> Route | None:
    family = "-inet6" if ":" in ip else "-inet"
    scope = ["-ifscope", interface] if interface and not IS_BSD else []
    address = f"{ip}%{interface}" if interface and ip.startswith("fe80:") else ip
    output = ""
    try:
        output = run_command("route", "-n", "get", family, *scope, address)
    except OSError as error:
        if not isinstance(error.__cause__, subprocess.CalledProcessError):
            raise
    chosen = parse_route_get(output, ip)
    if not chosen:  # It prints nothing for "not in table", and for any other failure.
        return longest_match(routes(), ip, interface)
    # For a host that was lately spoken to, it gives a clone of the route that was configured.
    if "WASCLONED" in output and chosen.kind == "unicast":
        parent = longest_match(routes(), ip, chosen.interface)
        if parent and parent.gateway == chosen.gateway:
            chosen.destination = parent.destination
    return chosen


def longest_match(table: Sequence[Route], ip: str, interface: str | None) -> Route | None:
    address = ip_address(ip)
    usable = [
        route
        for route in table
        if (route.interface == interface if interface else route.table == "main")
        if address in ip_network(route.destination)
    ]
    return max(usable, key=lambda route: ip_network(route.destination).prefixlen, default=None)


def interface_index(name: str) -> int:
    return socket.if_nametoindex(name)


def link_state(name: str) -> tuple[bool, int | None]:
    """Whether it has a carrier. Changes are not counted."""
    stats = psutil.net_if_stats().get(name)
    return bool(stats and stats.isup) and not _lacks_carrier(name), None


def links() -> list[LinkEntry]:
    return from_psutil(link_details)


def link_details(names: Sequence[str]) -> dict[str, LinkDetails]:
    return {
        name: LinkDetails(
            lacks_carrier=_lacks_carrier(name), is_internal=bool(_INTERNAL_NAME.fullmatch(name))
        )
        for name in names
    }


def _lacks_carrier(name: str) -> bool:
    """ifconfig's "status: inactive". The RUNNING flag, which psutil reads, stays on."""
    with suppress(OSError):  # Tunnels and loopback have no media.
        _, status = MEDIA_REQUEST.unpack(_ask_for_media(MEDIA_REQUEST.pack(os.fsencode(name), 0)))
        return bool(status & (IFM_AVALID | IFM_ACTIVE) == IFM_AVALID)
    return False


def _ask_for_media(request: bytes) -> bytes:
    fcntl = import_module("fcntl")
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as sock:
        return bytes(fcntl.ioctl(sock, SIOCGIFMEDIA, request))


def leases(interface: str) -> dict[str, int]:
    """Seconds left for each leased address."""
    return parse_leases(run_command("ipconfig", "getsummary", interface), time.time())


def parse_leases(summary: str, now: float) -> dict[str, int]:
    leased = {}
    for lease in summary.split("LeaseExpirationTime : ")[1:]:
        if found := re.match(r"(\S+ \S++).*?yiaddr = (\S+)", lease, re.S):
            with suppress(ValueError, OverflowError):
                end = time.mktime(time.strptime(found[1], "%m/%d/%Y %H:%M:%S"))
                leased[found[2]] = max(0, int(end - now))
    return leased


def is_wireless(name: str) -> bool:
    if IS_BSD:
        return name.startswith("wlan")
    return name in parse_wireless_ports(run_command("networksetup", "-listallhardwareports"))


def parse_arp(output: str) -> list[Neighbour]:
    found = []
    for line in _ARP_LINE.finditer(output):
        state: NeighbourState = "permanent" if "permanent" in line["rest"] else None
        if neighbour := _neighbour(line["ip"], line["mac"], line["interface"], state):
            found.append(neighbour)
    return found


def parse_ndp(output: str) -> list[Neighbour]:
    found = []
    for fields in map(str.split, output.splitlines()[1:]):
        if len(fields) >= 3:  # The rest is missing if the kernel would not give the state.
            address, mac, interface, expiry, letter = [*fields, "", ""][:5]
            state = "permanent" if expiry == "permanent" else _NDP_STATES.get(letter)
            if neighbour := _neighbour(address.partition("%")[0], mac, interface, state):
                found.append(neighbour)
    return found


def parse_routes(output: str) -> list[Route]:
    """From `netstat -rn`, less neighbours, clones, and multicast and broadcast entries."""
    found = []
    for target, gateway, flags, interface, ipv6 in _route_rows(output):
        if set("WLmb") & set(flags) or target.startswith("255.255.255.255"):
            continue
        with suppress(ValueError):
            route = Route(
                destination=_network(target, ipv6=ipv6),
                gateway=_address(gateway) if "G" in flags else None,
                interface=interface,
                table=SCOPED_TABLE if "I" in flags else "main",
                kind=_kind(rejects="R" in flags, discards="B" in flags),
            )
            found.append(route)
    return found


def _route_rows(output: str) -> Iterator[tuple[str, str, str, str, bool]]:
    """Destination, gateway, flags, interface, and whether it is IPv6."""
    column, ipv6 = 3, False
    for row in map(str.split, output.splitlines()):
        if row in (["Internet:"], ["Internet6:"]):
            ipv6 = row == ["Internet6:"]
        elif "Netif" in row:
            column = max(3, row.index("Netif"))
        elif len(row) > column:
            yield row[0], row[1], row[2], row[column], ipv6


def parse_route_get(output: str, ip: str) -> Route | None:
    fields = dict(re.findall(r"^ *+([a-z ]+): (\S+)$", output, re.MULTILINE))
    if "interface" not in fields:
        return None
    flags = fields.get("flags", "").strip("<>").split(",")
    # "default" is how it prints zeros, also those of a VPN's 0.0.0.0/1.
    network = _address(fields.get("destination", ip)) or ("::" if ":" in ip else "0.0.0.0")
    if mask := _address(fields.get("mask", "")):
        destination = f"{network}/{int(ip_address(mask)).bit_count()}"
    elif "mask" in fields or ip_address(network).is_unspecified:
        destination = _network("default", ipv6=":" in ip)
    else:
        destination = str(ip_network(network))
    # A neighbour's entry rejects for 20 s after unanswered ARP (in_arp.c). The route is sound.
    rejects = "REJECT" in flags and "LLINFO" not in flags
    kind = _kind(rejects=rejects, discards="BLACKHOLE" in flags)
    return Route(
        destination=destination,
        gateway=_address(fields.get("gateway", "")) if "GATEWAY" in flags else None,
        interface=fields["interface"],
        kind="local" if "LOCAL" in flags else kind,
    )


def _network(text: str, *, ipv6: bool) -> str:
    if text == "default":
        return "::/0" if ipv6 else "0.0.0.0/0"
    address, _, length = text.partition("/")
    if ipv6:
        return str(ip_network(f"{address.partition('%')[0]}/{length or 128}", strict=False))
    # netstat leaves out trailing zeros, and a length that the rest implies: 192.168.1 is a /24.
    octets = address.count(".") + 1
    return str(ip_network(f"{address}{'.0' * (4 - octets)}/{length or 8 * octets}", strict=False))


def _address(text: str) -> str | None:
    with suppress(ValueError):  # Such as link#12, for a tunnel.
        return str(ip_address(text.partition("%")[0]))
    return None


def _kind(*, rejects: bool, discards: bool) -> RouteKind:
    return "unreachable" if rejects else "blackhole" if discards else "unicast"


def parse_wireless_ports(output: str) -> list[str]:
    return re.findall(r"Hardware Port: (?:Wi-Fi|AirPort|WLAN)\s+Device: (\S+)", output)


def _neighbour(ip: str, mac: str, interface: str, state: NeighbourState) -> Neighbour | None:
    if not _MAC.fullmatch(mac):
        return Neighbour(ip, None, interface, "unresolved")
    # These tools drop each byte's leading zero.
    unicast = unicast_mac(bytes(int(part, 16) for part in mac.split(":")))
    return Neighbour(ip, unicast, interface, state) if unicast else None


def run_command(program: str, *arguments: str) -> str:
    log.debug("running %s %s", program, " ".join(arguments))
    try:
        return subprocess.check_output(
            [program, *arguments],
            env=POSIX_ENVIRONMENT,
            stdin=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            errors="replace",
            timeout=10,
        )
    except subprocess.SubprocessError as error:
        said = error.stderr.strip() if isinstance(error, subprocess.CalledProcessError) else ""
        raise OSError(said or str(error)) from error
