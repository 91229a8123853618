"""Pings, by the best means that the system allows: an ICMP socket, or its own ping call."""

import os
import socket
import time
from collections.abc import Iterator
from contextlib import suppress

from netscli.core import clock
from netscli.core.debug_log import DebugLog
from netscli.core.policy import Target
from netscli.core.protocols import icmp, icmp_unreachable
from netscli.core.protocols.host_reply import HostReply
from netscli.core.protocols.icmp import TOKEN_BYTES, Echo
from netscli.core.protocols.sockets import TTL_OPTIONS, queued_packets
from netscli.core.scanners.hosts import echo_threads
from netscli.core.scanners.hosts.echo_threads import EchoThreads
from netscli.core.scanners.hosts.send_errors import SendErrors
from netscli.core.system import backend, recvmsg

log = DebugLog(__name__)

USUAL_TTL = 64


class _IcmplibSender:
    """icmplib opens the socket and sends. Its replies have no payload, so we read them."""

    def __init__(self, family: socket.AddressFamily) -> None:
        import icmplib

        self._icmplib = icmplib
        kind = icmplib.ICMPv6Socket if family == socket.AF_INET6 else icmplib.ICMPv4Socket
        try:
            try:
                self._socket = kind(privileged=True)
            except icmplib.SocketPermissionError:
                self._socket = kind(privileged=False)
        except icmplib.ICMPLibError as error:
            raise _cause_of(error) from None
        self.sock: socket.socket = self._socket.sock
        # icmplib would set 64, and so hide a TTL that is too low for this machine's other packets.
        self._ttl = USUAL_TTL
        level, option = TTL_OPTIONS[family]
        with suppress(OSError):
            self._ttl = max(0, self.sock.getsockopt(level, option)) or USUAL_TTL

    def send(self, target: Target, identifier: int, sequence: int, payload: bytes) -> float:
        """Returns when it left."""
        address = f"{target.ip}%{target.scope_id}" if target.scope_id else target.ip
        request = self._icmplib.ICMPRequest(address, identifier, sequence, payload, ttl=self._ttl)
        called_at, wall_time = clock.monotonic(), time.time()
        try:
            self._socket.send(request)
        except self._icmplib.ICMPLibError as error:
            raise _cause_of(error) from None
        # It notes the wall time once the packet is built.
        return min(called_at + max(0.0, float(request.time) - wall_time), clock.monotonic())


class _DirectSender:
    """Spares a sweep icmplib's import, and its three extra calls for each packet."""

    def __init__(self, family: socket.AddressFamily) -> None:
        self.sock = icmp.open_socket(family)

    def send(self, target: Target, identifier: int, sequence: int, payload: bytes) -> float:
        packet = icmp.echo_request(identifier, sequence, payload, ipv6=target.is_ipv6)
        sent_at = clock.monotonic()
        self.sock.sendto(packet, target.socket_address(0))
        return sent_at


def _cause_of(error: Exception) -> OSError:
    """icmplib's errors drop the errno, and call every refusal a broadcast."""
    return error.__context__ if isinstance(error.__context__, OSError) else OSError(str(error))


def preload(family: socket.AddressFamily) -> None:
    """For a caller that is about to time other probes, which the import would hold up."""
    if not backend.icmp.echo_api(family):
        import icmplib  # noqa: F401


class EchoSocket:
    """Raises OSError if this process may not ping. Wait on `sock`, and close it at the end.

    With `any_sender`, a reply counts from whichever address it comes, as for an anycast target.
    A reply that takes longer than `wait_s` may be missed.
    """

    def __init__(
        self,
        family: socket.AddressFamily,
        via: str | None = None,
        *,
        any_sender: bool = False,
        wait_s: float | None = None,
        is_sweep: bool = False,
    ) -> None:
        self._ipv6 = family == socket.AF_INET6
        self._any_sender = any_sender
        self._sender: EchoThreads | _IcmplibSender | _DirectSender
        if api := backend.icmp.echo_api(family):
            self._sender = EchoThreads(api, via, wait_s or echo_threads.WAIT_S)
        else:
            is_direct = is_sweep and backend.icmp.SWEEPS_WITHOUT_ICMPLIB
            self._sender = _DirectSender(family) if is_direct else _IcmplibSender(family)
            if via:
                backend.sockets.bind_to_interface(self._sender.sock, via)
            recvmsg.prepare(self._sender.sock)
            backend.icmp.ask_for_errors(self._sender.sock)
        log.debug("sending %s echoes by %s", family.name, type(self._sender).__name__)
        self.sock: socket.socket = self._sender.sock
        # A socket may hear every reply, so ours are known by a random token and their source.
        self._token = os.urandom(TOKEN_BYTES)
        self._identifier = int.from_bytes(self._token[:2])
        self._requests: dict[int, tuple[Target, float]] = {}
        self.sent = 0  # Which is the number of the next request.
        self._dont_fragment = False
        self._errors: list[HostReply] = []
        self._send_errors = SendErrors()

    def forbid_fragments(self) -> bool:
        """Set Don't Fragment on what is sent from now on. False if the system cannot."""
        self._dont_fragment = True
        return isinstance(self._sender, EchoThreads) or backend.icmp.forbid_fragments(self.sock)

    def allow_fragments(self) -> None:
        """Let routers fragment what is sent, and not refuse the first large packet."""
        backend.icmp.allow_fragments(self.sock)

    def send(self, target: Target, *, size: int = 0) -> None:
        """`size` pads the whole IP packet to that many bytes."""
        number, sender = self.sent, self._sender
        payload = self._token + (number & 0xFFFF_FFFF).to_bytes(4)
        payload = payload.ljust(size - (48 if self._ipv6 else 28), b"\0")
        while True:
            sent_at = clock.monotonic()
            try:
                if isinstance(sender, EchoThreads):
                    sender.send(number, target, payload, dont_fragment=self._dont_fragment)
                else:
                    sent_at = sender.send(target, self._identifier, number & 0xFFFF, payload)
            except OSError as error:
                # Linux also fails a send to report an ICMP error for an earlier one.
                if self._collect_errors():
                    continue
                if not self._send_errors.is_silent_neighbour(error, target):
                    raise
                reason = icmp_unreachable.HOST_UNREACHABLE
                self._errors.append(HostReply(target.label, sent_at, number=number, reason=reason))
            self._requests[number] = target, sent_at
            self.sent += 1
            return

    def forget(self, number: int) -> None:
        """Ignore any further reply to it. A series with no end must, or its memory would grow."""
        del self._requests[number]

    def explain(self, error: OSError, target: Target) -> str:
        return self._send_errors.explain(error, target)

    def receive(self) -> Iterator[HostReply]:
        if isinstance(self._sender, EchoThreads):
            yield from filter(None, map(self._complete, self._sender.receive()))
        else:
            yield from self._read_socket()
        self._collect_errors()
        errors, self._errors = self._errors, []
        yield from errors

    def _read_socket(self) -> Iterator[HostReply]:
        for packet in queued_packets(self.sock):
            echo = icmp.parse_echo(packet.data, ipv6=self._ipv6)
            if echo and (reply := self._match(echo, packet.sender[0], packet.at, packet.ttl)):
                yield reply

    def _complete(self, done: echo_threads.Completion) -> HostReply | None:
        if done.number not in self._requests:
            return None
        if isinstance(result := done.outcome, OSError):
            label = self._requests[done.number][0].label
            return HostReply(label, done.at, number=done.number, unsent=result)
        reason = (
            icmp_unreachable.reason_for(*result.error, ipv6=self._ipv6) if result.error else None
        )
        reply = self._reply(done.number, result.sender, done.at, result.ttl, reason)
        if reply and not reason:
            reply.rtt_s = result.rtt_s
        return reply

    def _collect_errors(self) -> bool:
        found = False
        while error := icmp_unreachable.queued_error(self.sock):
            found = True
            echo = icmp.quoted_request(error.quoted_payload, error.reason, error.mtu)
            if echo and (reply := self._match(echo, error.sender, clock.monotonic(), None)):
                self._errors.append(reply)
        return found

    def _match(self, echo: Echo, sender: str, at: float, ttl: int | None) -> HostReply | None:
        if echo.payload[:TOKEN_BYTES] == self._token:
            low_bits, mask = int.from_bytes(echo.payload[TOKEN_BYTES : TOKEN_BYTES + 4]), 2**32 - 1
        elif echo.error and not echo.payload and echo.identifier == self._identifier:
            low_bits, mask = echo.sequence, 0xFFFF  # Old routers quote only the header.
        else:
            return None
        number = self.sent - ((self.sent - low_bits) & mask)  # The latest that ends so.
        if number not in self._requests:
            return None
        reply = self._reply(number, sender.partition("%")[0], at, echo.ttl or ttl, echo.error)
        if reply:
            reply.mtu = echo.mtu
        return reply

    def _reply(
        self, number: int, sender: str, at: float, ttl: int | None, reason: str | None
    ) -> HostReply | None:
        target, sent_at = self._requests[number]
        if reason:
            return HostReply(target.label, at, number=number, reason=reason, sender=sender)
        if sender != target.ip and not self._any_sender:
            return None
        rtt_s = max(0.0, at - sent_at)
        return HostReply(target.label, at, rtt_s=rtt_s, ttl=ttl, number=number, sender=sender)
