"""Readers too small for a target each. One byte chooses the reader."""

from contextlib import nullcontext, suppress
from types import SimpleNamespace
from unittest.mock import patch

import msgspec

from netscli.core.protocols import device_description, ndp
from netscli.core.protocols.netbios import NameQuerier
from netscli.core.scanners.hosts import ipv6_multicast
from netscli.core.scanners.ports import syn
from netscli.core.system.icmp_types import EchoRequest
from netscli.core.system.windows import icmp as windows_icmp
from netscli.core.system.windows import wifi as windows_wifi
from netscli.features.routes import run as routes
from netscli.features.service import systemd
from netscli.integrations.netbox.openapi import TypeSchema
from netscli.integrations.netbox.schema_cache import Digest, DigestCache
from tests.fuzz.target import saved, text

TARGET = SimpleNamespace(ip="10.0.0.1", is_ipv6=False)
GROUP = ndp.SOLICITED_NODES + b"abc"


def mld_report(data):
    return ipv6_multicast.reported_endings(data.ljust(8))  # A shorter one is no ICMPv6 message.


def name_reply(data):
    querier = NameQuerier(None)
    querier._record(data, TARGET.ip, 137)
    return querier.netbios


def description_url(data):
    url = device_description.own_url(text(data), TARGET)
    return url and f"{url.path} {url.authority}".encode()


def syn_reply(data):
    return syn._parse_replies(data[: syn.REPLY_BYTES].ljust(syn.REPLY_BYTES), TARGET)


def windows_echo(data):
    ip = "fd00::1" if len(data) % 2 else "10.0.0.1"
    request = EchoRequest(ip=ip, source=ip, payload=b"token", wait_s=1)
    with suppress(OSError):  # How it reports a status.
        return windows_icmp.parse_reply(request, data.ljust(64), 0, 0.1)


def windows_link(data):
    def query(opcode):
        if opcode == windows_wifi.INTERFACE_STATE:
            return b"\1"
        if opcode == windows_wifi.CURRENT_CONNECTION and len(data) % 2:
            raise PermissionError
        return data.rjust(windows_wifi.CONNECTION.size, b"\0")

    interface = SimpleNamespace(query=query, optional=lambda _: data, access_points=list)
    with patch.object(windows_wifi, "_opened", lambda _: nullcontext(interface)):
        return windows_wifi.link("Wi-Fi")


def interface_name(data):
    """Linux allows any byte in one, except white space."""
    from netscli.core.system.linux import icmp as linux_icmp  # It loads only on Linux.

    name = b"".join(data.replace(b"\xa0", b"").split()) or b"a"
    rows = b"".join(b"%032x 02 40 00 08 %8s\n" % (1, each) for each in (name, b"lan0"))
    with patch.object(linux_icmp, "Path", lambda _: saved(rows)):
        return linux_icmp.duplicate_addresses("lan0")


def resolved_upstreams(data):
    with patch.object(routes, "RESOLVED_UPSTREAMS", saved(data)):
        return routes._upstreams()


def service_settings(data):
    with patch.object(systemd, "private_file", lambda: saved(data)):
        return systemd._private_lines()


def cached_schema(data):
    return DigestCache._load(SimpleNamespace(_file=saved(data)))


DIGEST = Digest("a", 1.5, {"dcim/sites": TypeSchema({"q": "one"}, ["id"], [], [])})
READERS = (
    (mld_report, b"\x8f" + bytes(7) + b"\4\0\0\0" + GROUP),
    (name_reply, b"id\x84" + bytes(53) + b"\1" + b"NAS".ljust(15) + bytes(3)),
    (description_url, b"http://10.0.0.1:49152/a.xml?b#c"),
    (syn_reply, b"\x45" + bytes(39)),
    (windows_echo, b"\n\0\0\1" + bytes(35) + b"token"),
    (windows_link, bytes(range(68))),
    (interface_name, b"eth0"),
    (resolved_upstreams, b"# a\nnameserver 10.0.0.1\n"),
    (service_settings, b'MCP_AUTH_TOKEN=a\n B = "c"\n'),
    (cached_schema, msgspec.json.encode(DIGEST)),
)


def small_reader(data):
    return READERS[int.from_bytes(data[:1]) % len(READERS)][0](data[1:])


def small_reader_seeds():
    return [bytes([number]) + seed for number, (_, seed) in enumerate(READERS)]
