"""TCP by bare SYN, on Linux raw sockets: no descriptor for each probe, and no connection is made.

The packets still go through the kernel's routes, neighbour table and firewall. The kernel resets
each SYN-ACK for us, since no socket of its own is waiting for one.
"""

import os
import socket
import struct
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import islice
from operator import length_hint

from netscli.core import clock
from netscli.core.budget import MAX_IN_FLIGHT
from netscli.core.policy import Target
from netscli.core.protocols import icmp_unreachable
from netscli.core.protocols.packet_socket import DROP, attach_filter
from netscli.core.protocols.sockets import BareSocket, nonblocking_socket
from netscli.core.protocols.tcp_syn import SYN_BYTES, syn_builder
from netscli.core.scanners.ports.host_scan import Burst, HostScan, PortAnswer
from netscli.core.scanners.ports.sender_thread import SecondSender
from netscli.core.scanners.ports.syn_flights import COPY, Reply, SynFlights
from netscli.core.system import backend, poller
from netscli.core.system.mmsg import PacketBatch

SHARED_BURST = 64  # A smaller one is sent before a second thread could wake.
FIRST_SENDERS_SHARE = 0.45  # It has the answers to read as well.
REPLY_BYTES = 80  # The longest IPv4 header, and a TCP header.

_REPLY = struct.Struct("!H6xIxB")
_QUOTE = struct.Struct("!H2xI")  # Our port and sequence number, inside an ICMP error.


def is_allowed() -> bool:
    if not backend.sockets.TRAITS.has_raw_tcp:
        return False
    try:
        socket.socket(socket.AF_INET, socket.SOCK_RAW, socket.IPPROTO_TCP).close()
    except OSError:
        return False
    return True


class SynTransport:
    capacity, burst = MAX_IN_FLIGHT, 256

    def __init__(self) -> None:
        self._poller = poller.new_poller()
        self._syns = PacketBatch(self.burst, SYN_BYTES)
        self._second = SecondSender(PacketBatch(self.burst, SYN_BYTES))
        self._replies = PacketBatch(self.burst, REPLY_BYTES)
        self._hosts: dict[HostScan, _HostSocket] = {}
        self._by_descriptor: dict[int, _HostSocket] = {}

    def __len__(self) -> int:
        return sum(len(host.flights) for host in self._hosts.values())

    def overtaken(self, now: float) -> int:
        return sum(host.flights.overtaken(now) for host in self._hosts.values())

    def send(self, scan: HostScan, ports: Iterator[int]) -> None:
        if scan not in self._hosts:
            for done in [earlier for earlier in self._hosts if earlier.finished]:
                self._close_host(done)
            host = self._hosts[scan] = _HostSocket(scan, self._replies)
            self._by_descriptor[host.sock.fileno()] = host
            self._poller.register(host.sock.fileno(), poller.READ)
        self._hosts[scan].send(ports, self._syns, self._second)

    def receive(self, wait_s: float) -> set[HostScan]:
        hosts = [
            self._by_descriptor[descriptor] for descriptor, _ in self._poller.poll(wait_s * 1000)
        ]
        for host in hosts:
            host.receive()
        return {host.scan for host in hosts}

    def expire(self, now: float) -> set[HostScan]:
        return {scan for scan, host in self._hosts.items() if host.flights.expire(now)}

    def close(self) -> None:
        self._second.close()
        for scan in list(self._hosts):
            self._close_host(scan)

    def _close_host(self, scan: HostScan) -> None:
        host = self._hosts.pop(scan)
        self._poller.unregister(host.sock.fileno())
        del self._by_descriptor[host.sock.fileno()]
        host.resources.close()


class _HostSocket:
    """The probes to one host. Each is known by its sequence number, which the answer repeats.

    A retry keeps its number. If only the SYN-ACK was lost, a new number would be reset, and an
    open port would look closed.
    """

    def __init__(self, scan: HostScan, replies: PacketBatch) -> None:
        self.scan, target, self._replies = scan, scan.target, replies
        self.flights = SynFlights(scan)
        self._base = int.from_bytes(os.urandom(4)) >> 1
        with ExitStack() as resources:
            # Holding the port keeps a real connection from being given it.
            holder = resources.enter_context(socket.socket(target.family, socket.SOCK_STREAM))
            holder.bind(("", 0))
            self._port: int = holder.getsockname()[1]
            self.sock = _raw_socket(target, self._port, resources)
            backend.icmp.ask_for_errors(self.sock)
            # A socket is locked while it sends. Nothing comes to port 0, so this one hears nothing.
            self._second_sock = _raw_socket(target, 0, resources)
            self.resources = resources.pop_all()
        self._build_syn = syn_builder(self.sock.getsockname()[0], self._port, target)

    def send(self, ports: Iterator[int], batch: PacketBatch, second: SecondSender) -> None:
        burst = Burst(self.scan)
        # A batch cannot say why it stopped. What it left is put back, and the first goes alone.
        for port in islice(ports, 1 if length_hint(ports) >= SHARED_BURST else None):
            self._send_one(port, burst)
        if not (numbers := self.flights.enter(list(ports), burst)):
            return
        if self.scan.is_retrying:  # Canaries must keep their places among the retries.
            unsent = numbers[batch.send(self.sock, self._packets(numbers)) :]
        else:
            split = int(len(numbers) * FIRST_SENDERS_SHARE)
            ours, theirs = numbers[:split], numbers[split:]
            sent_by_second = second.start(self._second_sock, self._packets(theirs))
            sent = batch.send(self.sock, self._packets(ours))
            self.receive()
            unsent = [*ours[sent:], *theirs[sent_by_second() :]]
        self.scan.put_back([number % COPY for number in unsent if self.flights.remove(number)])

    def _packets(self, numbers: Sequence[int]) -> bytes:
        build_syn, base = self._build_syn, self._base
        return b"".join([build_syn(number % COPY, base + number) for number in numbers])

    def _send_one(self, port: int, burst: Burst) -> None:
        while True:
            (number,) = self.flights.enter([port], burst)
            try:
                self.sock.send(self._packets([number]))
                return
            except OSError:
                self.flights.remove(number)
                # Linux also fails a send to report an ICMP error for an earlier one.
                if not self._read_errors():
                    raise

    def receive(self) -> None:
        self.flights.answered(self._read_replies(), self._base + 1)

    def _read_replies(self) -> list[Reply]:
        replies: list[Reply] = []
        for _ in range(MAX_IN_FLIGHT):
            try:
                replies += _parse_replies(self._replies.receive(self.sock), self.scan.target)
            except OSError:
                if not self._read_errors():
                    break
            if len(replies) >= 2 * MAX_IN_FLIGHT:  # A flood must not delay a cancellation.
                break
        return replies

    def _read_errors(self) -> bool:
        found = False
        while icmp := icmp_unreachable.queued_error(self.sock):
            found = True
            own_port, sequence = _QUOTE.unpack(icmp.quoted_payload[:8].ljust(8))
            number = sequence - self._base
            if own_port == self._port and (burst := self.flights.remove(number)):
                rtt_s = burst.round_trip_s(clock.now())
                self.scan.answered(number % COPY, PortAnswer("filtered", icmp.reason, rtt_s))
        return found


def _parse_replies(packets: bytes, target: Target) -> list[Reply]:
    starts, unpack = range(0, len(packets), REPLY_BYTES), _REPLY.unpack_from
    if target.is_ipv6:  # Its sockets are not given the IP header.
        return [unpack(packets, start) for start in starts]
    return [unpack(packets, start + (packets[start] & 0xF) * 4) for start in starts]


def _raw_socket(target: Target, own_port: int, resources: ExitStack) -> BareSocket:
    sock = nonblocking_socket(target, socket.SOCK_RAW, socket.IPPROTO_TCP)
    resources.callback(sock.close)
    _hear_only(sock, own_port)
    for buffer in (socket.SO_RCVBUF, socket.SO_SNDBUF):
        sock.setsockopt(socket.SOL_SOCKET, buffer, 2**20)
    sock.connect(target.socket_address(0))
    return sock


def _hear_only(sock: BareSocket, port: int) -> None:
    """A raw socket gets all the host's TCP, and a file transfer would crowd out our answers."""
    # X = the length of the IP header, which IPv6 sockets are not given.
    skip_header = (0xB1, 0, 0, 0) if sock.family == socket.AF_INET else (0x01, 0, 0, 0)
    load_flags = (0x50, 0, 0, 13)  # This drops a segment that is too short to have any.
    load_port, compare = (0x48, 0, 0, 2), (0x15, 0, 1, port)
    keep = (0x06, 0, 0, REPLY_BYTES)
    attach_filter(sock, (skip_header, load_flags, load_port, compare, keep, DROP))
