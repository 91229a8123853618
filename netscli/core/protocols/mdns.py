"""Multicast DNS: the questions, and the sockets that send them and hear the answers."""

import re
import socket
import struct
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from itertools import product
from typing import Self

from netscli.core import clock
from netscli.core.errors import CouldNotTest
from netscli.core.policy import Link, SocketAddress
from netscli.core.protocols.mdns_records import Record, TextRecord, parse_response
from netscli.core.protocols.udp_payloads import MDNS_PORT
from netscli.core.system import backend, poller, socket_buffers
from netscli.core.system.interfaces import Adapter

GROUP_V4, GROUP_V6 = "224.0.0.251", "ff02::fb"
CLASS_IN = 1
DEVICE_INFO = "_device-info._tcp.local."
# A direct reply repeats the questions and must fit 512 bytes.
QUESTIONS_PER_PACKET = 8
RECEIVE_BUFFER_BYTES = 4 * 2**20
MAX_READS = 4096  # From one socket, before the others have their turn.
MAX_DECODED = 128  # Packets, before the sockets are emptied again.
MAX_BACKLOG_BYTES = 16 * 2**20
MAX_GARBLED = 256
MAX_DEVICE_INFO = 4096
PACKET_OVERHEAD_BYTES = 512  # About what a queue spends on a packet beside its data.

Question = tuple[str, int]

_INSTANCE = re.compile(r"(.+)\.(_[^.]+)\.(_tcp|_udp)\.(local)\.", re.I | re.S)


def query_packets(questions: Sequence[Question]) -> Iterator[bytes]:
    encoded = [
        wire_name + struct.pack("!HH", record_type, CLASS_IN)
        for name, record_type in questions
        if (wire_name := _encode_name(name))
    ]
    for start in range(0, len(encoded), QUESTIONS_PER_PACKET):
        batch = encoded[start : start + QUESTIONS_PER_PACKET]
        yield struct.pack("!4xH6x", len(batch)) + b"".join(batch)


def _encode_name(name: str) -> bytes | None:
    """None if it cannot be written: names come from the network."""
    # An instance such as "Hub v2.1" is one label, in spite of its dot.
    instance = None if "._sub." in name else _INSTANCE.fullmatch(name)
    parts = instance.groups() if instance else name.removesuffix(".").split(".")
    labels = [part.encode() for part in parts]
    if not all(0 < len(label) < 64 for label in labels):
        return None
    wire_name = b"".join(bytes([len(label)]) + label for label in labels) + b"\0"
    return wire_name if len(wire_name) <= 255 else None


class Querier:
    """Asks each question twice over: from a port of our own, and from port 5353.

    The first is answered at once and directly, but a host firewall may drop the reply. The second
    is answered to the group, but at most once a second, and another program may hold the port.
    """

    def __init__(self, links: Sequence[Link], *, ipv6: bool = True) -> None:
        """Without `ipv6`, a link that has IPv4 is asked over that alone."""
        self.failures: dict[str, str] = {}  # Interface to cause, where nothing could be sent.
        self.garbled: dict[str, None] = {}  # Who sent an answer that could not be decoded.
        self.device_info_senders: dict[str, str] = {}  # By the name of the record.
        self.read_at = clock.monotonic()  # What had arrived by then has been read.
        # Decoding is slower than a burst, so packets wait here, each with its sender.
        self.backlog: OrderedDict[bytes, str] = OrderedDict()
        self._backlog_bytes = 0
        self._overflow = 0
        self._nearly_full: set[socket.socket] = set()
        self._sockets = ExitStack()
        self._senders: list[tuple[Adapter, socket.socket, SocketAddress]] = []
        self._reached: set[str] = set()
        for link in links:
            families = [socket.AF_INET] if link.adapter.ipv4 else []
            if link.adapter.ipv6 and (ipv6 or not families):
                families.append(socket.AF_INET6)
            for family, port in product(families, (0, MDNS_PORT)):
                try:
                    self._senders.append((link.adapter, *self._open(link, family, port)))
                except OSError as error:
                    self.failures[link.adapter.name] = backend.sockets.explain(error)
        self._by_descriptor = {sock.fileno(): sock for _, sock, _ in self._senders}
        self._pollers = [poller.new_poller()]
        for count, descriptor in enumerate(self._by_descriptor, 1):
            self._pollers[-1].register(descriptor, poller.READ)
            if not count % poller.CAPACITY:
                self._pollers.append(poller.new_poller())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._sockets.close()

    def ask(self, questions: Sequence[Question]) -> None:
        for packet in query_packets(questions):
            for adapter, sock, group in self._senders:
                try:
                    _send(packet, adapter, sock, group)
                    self._reached.add(adapter.name)
                except OSError as error:
                    self.failures[adapter.name] = backend.sockets.explain(error)
        self.failures = {
            name: cause for name, cause in self.failures.items() if name not in self._reached
        }
        if questions and not self._reached:
            causes = "; ".join(f"on {name}, {cause}" for name, cause in self.failures.items())
            raise CouldNotTest(f"Could not send mDNS: {causes}.")

    def receive(self, wait_s: float) -> Iterator[Record]:
        self.read_at = clock.monotonic()
        wait_ms = 0 if self.backlog else wait_s * 1000
        for sockets in self._pollers:
            for descriptor, _ in sockets.poll(wait_ms):
                self._read(self._by_descriptor[descriptor])
            wait_ms = 0
        for _ in range(min(len(self.backlog), MAX_DECODED)):
            packet, sender = self.backlog.popitem(last=False)
            self._backlog_bytes -= len(packet) + PACKET_OVERHEAD_BYTES
            response = parse_response(packet)
            if not response.is_whole and len(self.garbled) < MAX_GARBLED:
                self.garbled[sender] = None
            for record in response.records:
                is_text = isinstance(record, TextRecord)
                is_device_info = is_text and record.name.endswith(f".{DEVICE_INFO}")
                if is_device_info and len(self.device_info_senders) < MAX_DEVICE_INFO:
                    self.device_info_senders.setdefault(record.name, sender.partition("%")[0])
                yield record

    def dropped(self) -> int | None:
        """Packets that came faster than they were read. None: perhaps some. Ask before closing."""
        counts = {sock: backend.sockets.dropped_datagrams(sock) for _, sock, _ in self._senders}
        known = self._overflow + sum(filter(None, counts.values()))
        return known or (None if any(counts[sock] is None for sock in self._nearly_full) else 0)

    def _read(self, sock: socket.socket) -> None:
        queued_bytes = 0
        with suppress(OSError):
            for _ in range(MAX_READS):
                packet, (sender, *_) = sock.recvfrom(65_535)
                queued_bytes += (size := len(packet) + PACKET_OVERHEAD_BYTES)
                if len(packet) < 12 or not packet[2] & 0x80:  # A question, such as our own.
                    continue
                if packet in self.backlog:
                    self.backlog.move_to_end(packet)
                elif self._backlog_bytes + size > MAX_BACKLOG_BYTES:
                    self._overflow += 1
                else:
                    self.backlog[packet] = sender
                    self._backlog_bytes += size
        if queued_bytes > sock.getsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF) // 2:
            self._nearly_full.add(sock)

    def _open(self, link: Link, family: int, port: int) -> tuple[socket.socket, SocketAddress]:
        adapter = link.adapter
        sock = self._sockets.enter_context(socket.socket(family, socket.SOCK_DGRAM))
        sock.setblocking(False)
        socket_buffers.enlarge_receive_buffer(sock, RECEIVE_BUFFER_BYTES)
        group = _aim_at_group(sock, adapter)
        if not port:
            sock.bind(("", 0))
            return sock, group
        backend.sockets.share_group_port(sock, group)
        if family == socket.AF_INET:
            membership = socket.inet_aton(GROUP_V4) + adapter.ipv4[0].ip.packed
            sock.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, membership)
        else:
            membership = socket.inet_pton(family, GROUP_V6) + struct.pack("I", adapter.index)
            sock.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_JOIN_GROUP, membership)
        return sock, group


def _aim_at_group(sock: socket.socket, adapter: Adapter) -> SocketAddress:
    if sock.family == socket.AF_INET:
        sock.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, adapter.ipv4[0].ip.packed)
        sock.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_TTL, 255)
        return GROUP_V4, MDNS_PORT
    sock.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 1)
    sock.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_MULTICAST_IF, adapter.index)
    sock.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_MULTICAST_HOPS, 255)
    return GROUP_V6, MDNS_PORT, 0, adapter.index


def _send(packet: bytes, adapter: Adapter, sock: socket.socket, group: SocketAddress) -> None:
    if backend.sockets.TRAITS.sends_when_bound_to_group or sock.getsockname()[1] != MDNS_PORT:
        sock.sendto(packet, group)
        return
    # Only for this packet, or it would take direct queries from this machine's own responder.
    with socket.socket(sock.family, socket.SOCK_DGRAM) as sender:
        sender.setblocking(False)
        _aim_at_group(sender, adapter)
        backend.sockets.share_group_port(sender, ("", MDNS_PORT))
        sender.sendto(packet, group)
