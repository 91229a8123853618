"""Linux's netlink replies.

Only the kernel can send them. So each has the framing, and the attributes of the right sizes, that
the kernel guarantees. The input chooses every value, and which other attributes are there.
"""

import socket
import struct
from contextlib import nullcontext
from types import SimpleNamespace
from unittest.mock import patch

from netscli.core.system.linux import tables
from tests.fuzz.target import joined, messages


class Reply:
    def __init__(self, data):
        self._data = data
        self.is_ipv6 = self.take(1)[0] & 1
        self.family, self.size = (socket.AF_INET6, 16) if self.is_ipv6 else (socket.AF_INET, 4)

    def take(self, size):
        taken, self._data = self._data[:size], self._data[size:]
        return taken.ljust(size, b"\0")

    def prefix(self):
        return bytes([self.family, self.take(1)[0] % (8 * self.size + 1)])

    def always(self, kind, size=None):
        return tables._attribute(kind, self.take(self.take(1)[0] % 33 if size is None else size))

    def maybe(self, kind, size=None):
        return self.always(kind, size) if self.take(1)[0] & 1 else b""

    def neighbour(self):
        header = bytes([self.family]) + self.take(11)
        return header + self.always(tables.NDA_DST, self.size) + self.maybe(tables.NDA_LLADDR)

    def neighbour_table(self):
        return bytes(4) + self.always(tables.NDTA_THRESH3, 4) + self.maybe(tables.NDTA_CONFIG, 32)

    def link(self):
        numbers = (tables.IFLA_MTU, tables.IFLA_CARRIER_CHANGES)
        message = self.take(16) + self.always(tables.IFLA_IFNAME) + self.maybe(tables.IFLA_ADDRESS)
        return message + b"".join(self.maybe(kind, 4) for kind in numbers)

    def address(self):
        message = self.prefix() + self.take(6) + self.always(tables.IFA_CACHEINFO, 16)
        return message + self.always(tables.IFA_LOCAL, self.size) + self.maybe(1, self.size)

    def route(self):
        message = self.prefix() + self.take(10) + self._next_hop()
        for kind in (tables.RTA_DST, tables.RTA_PREFSRC):
            message += self.maybe(kind, self.size)
        for kind in (tables.RTA_OIF, tables.RTA_PRIORITY, tables.RTA_TABLE):
            message += self.maybe(kind, 4)
        hops = [self.take(6) + self._next_hop() for _ in range(self.take(1)[0] % 3)]
        several = b"".join(struct.pack("=H", 2 + len(hop)) + hop for hop in hops)
        message += tables._attribute(tables.RTA_METRICS, self.maybe(tables.RTAX_MTU, 4))
        return message + tables._attribute(tables.RTA_MULTIPATH, several)

    def _next_hop(self):
        return self.maybe(tables.RTA_GATEWAY, self.size) + self.maybe(tables.RTA_VIA, 18)


ANSWERS = {
    tables.RTM_GETNEIGH: Reply.neighbour,
    tables.RTM_GETNEIGHTBL: Reply.neighbour_table,
    tables.RTM_GETLINK: Reply.link,
    tables.RTM_GETADDR: Reply.address,
    tables.RTM_GETROUTE: Reply.route,
}


def _framed(kind, message):
    return struct.pack("=IH10x", 16 + len(message), kind) + message


def netlink_replies(data):
    queue = []

    def send(request):
        kind, family = struct.unpack_from("=4xH10xB", request)
        replies = map(Reply, messages(data))
        if kind == tables.RTM_GETADDR and family:
            replies = (reply for reply in replies if reply.family == family)
        said = b"".join(_framed(kind, ANSWERS[kind](reply)) for reply in replies)
        queue[:] = filter(None, [_framed(tables.NLMSG_DONE, b""), said])

    kernel = SimpleNamespace(send=send, recv=lambda _: queue.pop())
    stand_ins = {
        "socket": lambda *_: nullcontext(kernel),
        "if_nameindex": lambda: [(1, "lan0")],
        "if_nametoindex": lambda _: 1,
    }
    with (
        patch.object(tables, "socket", SimpleNamespace(**vars(socket) | stand_ins)),
        patch.object(tables, "_speed_mbps", lambda *_: None),
    ):
        tables.link_state("lan0")
        tables.neighbour_room()
        tables.route_to("10.0.0.1", "lan0")
        found = [tables.neighbours(), tables.routes(), tables.leases("lan0")]
        return any(found) | any(link.ipv4 or link.ipv6 for link in tables.links())


def netlink_seeds():
    first_interface = b"\0\0\0\0" + struct.pack("=I", 1)
    return [joined(b"\1" * 200, b"\0" + b"\1" * 200), first_interface + b"\1" * 99]
