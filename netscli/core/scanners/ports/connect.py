"""TCP by `connect`: the kernel does the handshake, and no data is sent."""

import errno
import socket
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

from netscli.core import clock
from netscli.core.policy import SocketAddress, Target
from netscli.core.protocols.sockets import BareSocket
from netscli.core.protocols.tcp_connect import (
    CONNECTED,
    IN_PROGRESS,
    REASONS,
    classify,
    half_open_options,
    start_connecting,
)
from netscli.core.scanners.ports.host_scan import UNCONFIRMED_RESET, Burst, HostScan, PortAnswer
from netscli.core.scanners.ports.socket_transport import SocketTransport
from netscli.core.system import backend, poller
from netscli.core.system.socket_traits import SocketOption

DEFAULT_TIMEOUT_S = 0.5
# Where a host that ignores ping is likeliest to answer, if only with a refusal.
LIVENESS_PORTS = (80, 443, 22)


class ConnectTransport(SocketTransport):
    events = poller.WRITE

    def __init__(self) -> None:
        super().__init__()
        self._shortest_wait_s = backend.sockets.refusal_delay_s()
        self._options: Sequence[SocketOption] = ()

    def open(self, target: Target, port: int) -> BareSocket | PortAnswer:
        try:
            return start_connecting(target, port, self._options)
        except ConnectionRefusedError:
            return PortAnswer("closed", "reset")

    def read(
        self, sock: BareSocket, target: Target, port: int, rtt_s: float | None
    ) -> PortAnswer | None:
        code = backend.sockets.connect_result(sock)
        return self._answer_for(code, sock, target, port, rtt_s)

    def _answer_for(
        self, code: int, sock: BareSocket, target: Target, port: int, rtt_s: float | None
    ) -> PortAnswer | None:
        icmp = None if code in CONNECTED else self._icmp.of(sock, has_failed=True)
        result = classify(code, icmp, sock, target, port)
        if result.state == "closed":
            reason = "reset" if self._icmp.listen(target.family) else UNCONFIRMED_RESET
            return PortAnswer("closed", reason, None if self._shortest_wait_s else rtt_s)
        if result.state == "open":
            return PortAnswer("open", "syn-ack", rtt_s)
        if result.state == "rejected":
            return PortAnswer("filtered", result.reason, rtt_s)
        if result.error:
            return PortAnswer("error", "socket-error", detail=result.error.strerror)
        return None

    def answer_at_timeout(self, sock: BareSocket, target: Target) -> PortAnswer | None:
        # Linux keeps an ICMPv6 error that arrives before `connect` returns as a "soft" one.
        if icmp := self._icmp.of(sock):
            return PortAnswer("filtered", icmp.reason)
        code = sock.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR)
        reason = REASONS.get(backend.sockets.error_for(code).errno or 0) if code else None
        return PortAnswer("filtered", reason) if reason else None


class HalfOpenTransport(ConnectTransport):
    """Handshakes that the service never sees, for probes that are repeated many times.

    sshd and MySQL ban a client that keeps connecting and sending nothing. Linux can withhold the
    last ACK and then reset, without privileges. Other systems complete the handshake.
    """

    def __init__(self) -> None:
        super().__init__()
        self._options = half_open_options()


class ReusingConnectTransport(ConnectTransport):
    """Linux lets a refused socket connect again, which saves a third of a closed port's cost."""

    def __init__(self) -> None:
        super().__init__()
        self._spare: list[BareSocket] = []
        self._spare_for: HostScan | None = None
        self._sources: dict[BareSocket, SocketAddress] = {}  # Of sockets on their first probe.

    def open(self, target: Target, port: int) -> BareSocket | PortAnswer:
        opened = super().open(target, port)
        if not isinstance(opened, PortAnswer):
            self._sources[opened] = opened.getsockname()
        return opened

    def send(self, scan: HostScan, ports: Iterator[int]) -> None:
        self._keep_spares_for(scan)
        burst, spare, flights = Burst(scan), self._spare, self._flights
        ip, _, *scope = scan.address
        for port in ports:
            if not spare:
                super().send(scan, iter((port,)))
                continue
            sock = spare.pop()
            if (code := sock.connect_ex((ip, port, *scope))) not in IN_PROGRESS:
                sock.close()
                raise backend.sockets.error_for(code)
            flights[descriptor := sock.fileno()] = (sock, port, burst)
            self._poller.register(descriptor, poller.WRITE)

    def receive(self, wait_s: float) -> set[HostScan]:
        ready = self._poller.poll(wait_s * 1000)
        now, flights, scans = clock.now(), self._flights, set()
        codes = {}
        for descriptor, _ in ready:
            sock, _, burst = flights[descriptor]
            # Asking again sends nothing: it gives the outcome, and resets a socket that failed.
            codes[descriptor] = sock.connect_ex(burst.scan.address)
        # One still in error has an ICMP message queued, so its refusal came from a firewall.
        rejected = {
            descriptor for descriptor, events in self._poller.poll(0) if events & poller.ERROR
        }
        refused: defaultdict[Burst, list[int]] = defaultdict(list)
        for descriptor, code in codes.items():
            sock, port, burst = flights[descriptor]
            plain = code == errno.ECONNREFUSED and descriptor not in rejected
            if plain and burst.scan is self._spare_for:
                del flights[descriptor]
                self._poller.unregister(descriptor)
                self._spare.append(sock)
                if sock in self._sources:
                    self._keep_source(sock)
                refused[burst].append(port)
            else:
                answer = self._answer_for(
                    code, sock, burst.scan.target, port, burst.round_trip_s(now)
                )
                scans.add(self._settle(descriptor, answer))
        for burst, ports in refused.items():
            burst.scan.refused(ports, burst.round_trip_s(now))
            scans.add(burst.scan)
        return scans

    def close(self) -> None:
        self._keep_spares_for(None)
        super().close()

    def _keep_source(self, sock: BareSocket) -> None:
        """Bound, it spares the kernel a search for a free port and two route lookups each time."""
        with suppress(OSError):  # Another socket has taken the port meanwhile.
            sock.bind(self._sources.pop(sock))

    def _settle(self, descriptor: int, answer: PortAnswer | None) -> HostScan:
        self._sources.pop(self._flights[descriptor][0], None)
        return super()._settle(descriptor, answer)

    def _keep_spares_for(self, scan: HostScan | None) -> None:
        while self._spare and scan is not self._spare_for:
            self._spare.pop().close()
        self._spare_for = scan
