"""The operating system's files and tables, and what its commands print."""

from unittest.mock import patch

from netscli.core.system import beacon, hosts_file, resolver_settings
from netscli.core.system.linux import settings as linux_settings
from netscli.core.system.macos import settings as macos_settings
from netscli.core.system.macos import sockets as macos_sockets
from netscli.core.system.macos import tables as macos_tables
from netscli.core.system.windows import settings as windows_settings
from netscli.core.system.windows import sockets as windows_sockets
from netscli.core.system.windows import tables as windows_tables
from netscli.core.system.windows import wifi as windows_wifi
from tests.fuzz.target import saved, text

ELEMENTS = b"\0\4home" + b"\x3d\2\x24\5" + b"\xc0\3\1\x2a\x32"
ELEMENTS_6_GHZ = b"\xff\x0b\x24\0\0\2\0\0\0\1\3\7\x0f" + b"\xff\x09\x6a\1\0\0\0\0\4\x0f\x1f"


def resolver_files(data):
    path = saved(data)
    with (
        patch.object(hosts_file, "PATH", path),
        patch.object(resolver_settings, "RESOLV_CONF", path),
        patch.object(linux_settings, "NSSWITCH_CONF", path),
    ):
        found, hosts = linux_settings.resolvers(), list(hosts_file.entries())
    found.search_order("web")
    return hosts or found.nameservers or found.hosts_sources


def resolver_file_seeds():
    return [
        b"10.0.0.1 web web.test # a\nfe80::1%lan0 router\n",
        b"nameserver 10.0.0.1\nnameserver a\nsearch a.test .\ndomain b\noptions ndots:2 rotate\n",
        b"nameserver fd00::1\nhosts: files mdns4_minimal [NOTFOUND=return] dns\n",
    ]


def macos_output(data):
    output = text(data)
    proxies = macos_settings.parse_proxies(output)
    proxies.exempts("10.0.0.1", 80)
    routes = macos_tables.parse_routes(output)
    found = [
        macos_tables.parse_arp(output),
        macos_tables.parse_ndp(output),
        macos_tables.longest_match(routes, "10.0.0.1", None),
        macos_tables.parse_route_get(output, "10.0.0.1"),
        macos_tables.parse_leases(output, 0),
        macos_tables.parse_wireless_ports(output),
        macos_settings.parse_dns(output).nameservers,
    ]
    return any(found) or proxies.urls


def macos_output_seeds():
    return [
        b"? (10.0.0.1) at 2:0:0:0:0:1 on en0 ifscope permanent [ethernet]\n",
        b"Neighbor Linklayer Netif Expire St\nfe80::1%en0 2:0:0:0:0:1 en0 9s R\n",
        b"Internet:\nDestination Gateway Flags Netif\ndefault 10.0.0.1 UGS en0\n"
        b"10/24 link#4 U en0\nInternet6:\nfe80::%en0/64 link#4 UI en0\n",
        b"destination: 10.0.0.0\n mask: 255.0.0.0\n gateway: 10.0.0.1\n interface: en0\n"
        b" flags: <UP,GATEWAY>\n",
        b"LeaseExpirationTime : 03/01/2026 09:00:00\nyiaddr = 10.0.0.7\n",
        b"Hardware Port: Wi-Fi\nDevice: en0\n",
        b"resolver #1\n  search domain[0] : a.test\n  nameserver[0] : 10.0.0.1\n  order : 1\n"
        b"resolver #2\n  domain : b.test\n  nameserver[0] : 10.0.0.2\n  port : 54\n",
        b"  HTTPEnable : 1\n  HTTPProxy : a\n  HTTPPort : 81\n  ExceptionsList : <array> {\n"
        b"    0 : *.local\n    1 : 169.254/16\n  }\n",
    ]


def windows_proxies(data):
    server, _, exceptions = text(data).partition("\n")
    values = {"proxyenable": 1, "proxyserver": server, "proxyoverride": exceptions}
    proxies = windows_settings.parse_proxies(values)
    proxies.exempts("10.0.0.1", 80)
    return proxies.urls


def windows_table(data):
    """Windows gives whole rows."""

    def row(layout):
        return data[: layout.size].ljust(layout.size, b"\0")

    routes, interfaces = row(windows_tables.ROUTE_ROW), row(windows_tables.INTERFACE_ROW)
    neighbours = windows_tables.parse_neighbours(row(windows_tables.NEIGHBOUR_ROW), str)
    return windows_tables.parse_routes(routes, interfaces, str) or neighbours


def windows_table_seeds():
    address = windows_tables.socket_address("fd00::1")
    route = windows_tables.ROUTE_ROW.pack(1, address, 64, address, 5)
    return [windows_tables.neighbour_row("10.0.0.1", bytes([2] * 6), 1), route]


def socket_options(data):
    windows_sockets.parse_icmp_error_info(data)
    return windows_sockets.parse_tcp_info(data) and macos_sockets.parse_connection_info(data)


def beacons(data):
    windows_wifi.parse_bss_list(data, 0)
    heard = [
        beacon.access_point(data, bssid=None, frequency_mhz=mhz, signal_dbm=-50)
        for mhz in (2412, 5180, 5955)
    ]
    return heard[0].width_mhz


def beacon_seeds():
    size = windows_wifi.BSS_ENTRY.size
    entry = windows_wifi.BSS_ENTRY.pack(4, b"home", bytes(6), -50, 2**57, 5180000, size, 15)
    return [ELEMENTS, ELEMENTS_6_GHZ, windows_wifi.BSS_LIST_HEADER.pack(0, 1) + entry + ELEMENTS]
