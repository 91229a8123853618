"""Multicast DNS questions and answers. zeroconf is the codec; the sockets are ours.

Its browser stops at the first name that it dislikes, and runs an event loop of its own.
"""

import socket
import struct
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from typing import Self

from zeroconf import DNSIncoming, DNSOutgoing, DNSQuestion, DNSRecord, NamePartTooLongException

from netscli.core.errors import CouldNotTest
from netscli.core.policy import Link, SocketAddress
from netscli.core.probes.udp_requests import MDNS_PORT
from netscli.core.system import poller, privileges

GROUP_V4, GROUP_V6 = "224.0.0.251", "ff02::fb"
TYPE_A, TYPE_PTR, TYPE_TXT, TYPE_AAAA, TYPE_SRV = 1, 12, 16, 28, 33
# A direct reply repeats the questions and must fit 512 bytes.
QUESTIONS_PER_PACKET = 8
MAX_READS = 256

Question = tuple[str, int]


def parse_records(packet: bytes) -> list[DNSRecord]:
    message = DNSIncoming(packet)
    return message.answers() if message.valid and message.is_response() else []


def query_packets(questions: Sequence[Question]) -> Iterator[bytes]:
    for start in range(0, len(questions), QUESTIONS_PER_PACKET):
        query = DNSOutgoing(0)
        for name, record_type in questions[start : start + QUESTIONS_PER_PACKET]:
            # Names come from the network, and not all that can be read can be written.
            if all(0 < len(label.encode()) < 64 for label in name.removesuffix(".").split(".")):
                query.add_question(DNSQuestion(name, record_type, 1))
        with suppress(NamePartTooLongException):
            yield from query.packets()


class Querier:
    """Asks each question twice over: from a port of our own, and from port 5353.

    The first is answered at once and directly, but a host firewall may drop the reply. The second
    is answered to the group, but at most once a second, and another program may hold the port.
    """

    def __init__(self, links: Sequence[Link]) -> None:
        self.failures: dict[str, str] = {}  # Interface to cause, where nothing could be sent.
        self._sockets = ExitStack()
        self._senders: list[tuple[str, socket.socket, SocketAddress]] = []
        self._reached: set[str] = set()
        for link in links:
            for port in (0, MDNS_PORT):
                try:
                    self._senders.append((link.adapter.name, *self._open(link, port)))
                except OSError as error:
                    self.failures[link.adapter.name] = privileges.explain(error)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._sockets.close()

    def ask(self, questions: Sequence[Question]) -> None:
        for packet in query_packets(questions):
            for name, sock, group in self._senders:
                try:
                    sock.sendto(packet, group)
                    self._reached.add(name)
                except OSError as error:
                    self.failures[name] = privileges.explain(error)
        self.failures = {
            name: cause for name, cause in self.failures.items() if name not in self._reached
        }
        if questions and not self._reached:
            causes = "; ".join(f"on {name}, {cause}" for name, cause in self.failures.items())
            raise CouldNotTest(f"Could not send mDNS: {causes}.")

    def receive(self, wait_s: float) -> Iterator[DNSRecord]:
        sockets = [sock for _, sock, _ in self._senders]
        if poller.wait(sockets, poller.READ, wait_s):
            for sock in sockets:
                with suppress(OSError):
                    for _ in range(MAX_READS):
                        yield from parse_records(sock.recv(9000))

    def _open(self, link: Link, port: int) -> tuple[socket.socket, SocketAddress]:
        adapter = link.adapter
        family = socket.AF_INET if adapter.ipv4 else socket.AF_INET6
        sock = self._sockets.enter_context(socket.socket(family, socket.SOCK_DGRAM))
        sock.setblocking(False)
        group: SocketAddress
        if adapter.ipv4:
            group, own = (GROUP_V4, MDNS_PORT), adapter.ipv4[0].ip.packed
            sock.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, own)
            sock.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_TTL, 255)
            join = socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, socket.inet_aton(GROUP_V4) + own
        else:
            group = (GROUP_V6, MDNS_PORT, 0, adapter.index)
            sock.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_MULTICAST_IF, adapter.index)
            sock.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_MULTICAST_HOPS, 255)
            membership = socket.inet_pton(family, GROUP_V6) + struct.pack("I", adapter.index)
            join = socket.IPPROTO_IPV6, socket.IPV6_JOIN_GROUP, membership
        if not port:
            sock.bind(("", 0))
            return sock, group
        sock.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        if sys.platform == "win32":
            sock.bind(("", port))
        else:
            sock.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
            # Bound to the group, we cannot take direct queries from this machine's own responder.
            sock.bind(group)
        sock.setsockopt(*join)
        return sock, group
