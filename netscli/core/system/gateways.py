"""The routers that this machine's default routes go through."""

import socket
import struct
import sys
from contextlib import suppress
from ipaddress import IPv6Address, ip_address
from pathlib import Path

# MIB_IPFORWARD_ROW2: interface LUID, prefix length, next hop.
WINDOWS_ROUTE_ROW = struct.Struct("<Q4x28xB3x28s32x")


def default_gateways() -> set[str]:
    """Each address as a `Target` spells it. They are only hints, so a failure gives fewer."""
    found: set[str] = set()
    with suppress(OSError):
        if sys.platform == "linux":
            found |= parse_linux_ipv4(Path("/proc/net/route").read_text())
            found |= parse_linux_ipv6(Path("/proc/net/ipv6_route").read_text())
        elif sys.platform == "win32":
            from netscli.core.system import windows

            rows = windows._table("GetIpForwardTable2", 0, WINDOWS_ROUTE_ROW.size)
            found |= {_label(ip, windows._alias(luid)) for ip, luid in parse_windows(rows)}
        else:
            from netscli.core.system import macos

            found |= parse_netstat(macos._output("netstat", "-rn"))
    return found


def parse_linux_ipv4(table: str) -> set[str]:
    return {
        socket.inet_ntoa(struct.pack("=I", int(gateway, 16)))
        for _, _, gateway, _, _, _, _, mask, *_ in map(str.split, table.splitlines())
        if mask == "00000000" and int(gateway, 16)
    }


def parse_linux_ipv6(table: str) -> set[str]:
    return {
        _label(str(IPv6Address(int(gateway, 16))), name)
        for _, length, _, _, gateway, *_, name in map(str.split, table.splitlines())
        if length == "00" and int(gateway, 16)
    }


def parse_netstat(output: str) -> set[str]:
    found = set()
    for row in map(str.split, output.splitlines()):
        if len(row) > 1 and row[0] == "default":
            with suppress(ValueError):  # Such as link#12, for a tunnel.
                found.add(str(ip_address(row[1])))
    return found


def parse_windows(rows: bytes) -> list[tuple[str, int]]:
    hops = [
        (ip_address(hop[4:8] if hop[0] == socket.AF_INET else hop[8:24]), luid)
        for luid, prefix_length, hop in WINDOWS_ROUTE_ROW.iter_unpack(rows)
        if not prefix_length
    ]
    return [(str(address), luid) for address, luid in hops if not address.is_unspecified]


def _label(ip: str, interface: str) -> str:
    return f"{ip}%{interface}" if ip.startswith("fe80:") else ip
