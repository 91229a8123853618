"""A `PortTransport` that uses an ordinary socket for each probe, and so needs no privileges."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

from netscli.core import clock
from netscli.core.policy import Target
from netscli.core.protocols.icmp_errors import IcmpErrors
from netscli.core.protocols.sockets import BareSocket
from netscli.core.scanners.ports.host_scan import Burst, HostScan, PortAnswer
from netscli.core.system import poller


class SocketTransport(ABC):
    capacity, burst = poller.CAPACITY, 32
    events: int

    def __init__(self) -> None:
        self._poller = poller.new_poller()
        self._flights: dict[int, tuple[BareSocket, int, Burst]] = {}
        self._icmp = IcmpErrors()
        self._shortest_wait_s = 0.0

    @abstractmethod
    def open(self, target: Target, port: int) -> BareSocket | PortAnswer:
        """Send the probe. Returns its socket, or the answer if there is one already."""

    @abstractmethod
    def read(
        self, sock: BareSocket, target: Target, port: int, rtt_s: float | None
    ) -> PortAnswer | None:
        """The answer on a socket that is ready, or None if the probe must be repeated."""

    def answer_at_timeout(self, sock: BareSocket, target: Target) -> PortAnswer | None:
        """An answer that the kernel noted without waking us, on a socket that is overdue."""
        return None

    def __len__(self) -> int:
        return len(self._flights)

    def overtaken(self, now: float) -> int:
        return 0  # Each holds a descriptor to the end.

    def send(self, scan: HostScan, ports: Iterator[int]) -> None:
        for port in ports:
            self._icmp.listen(scan.target.family)
            sent = Burst(scan)
            opened = self.open(scan.target, port)
            if isinstance(opened, PortAnswer):
                scan.answered(port, opened)
            else:
                self._flights[opened.fileno()] = (opened, port, sent)
                self._icmp.expect(opened, scan.target, port)
                self._poller.register(opened.fileno(), self.events)

    def receive(self, wait_s: float) -> set[HostScan]:
        ready = self._poller.poll(wait_s * 1000)
        now = clock.now()
        self._icmp.read()
        scans = set()
        for descriptor, _ in ready:
            sock, port, burst = self._flights[descriptor]
            answer = self.read(sock, burst.scan.target, port, burst.round_trip_s(now))
            scans.add(self._settle(descriptor, answer))
        return scans

    def expire(self, now: float) -> set[HostScan]:
        # A scan with no wait left has all the answers that it wants.
        overdue = [
            (descriptor, sock, burst.scan.target)
            for descriptor, (sock, _, burst) in self._flights.items()
            if now - burst.sent_at >= burst.scan.wait_s
            if now - burst.sent_at >= self._shortest_wait_s or not burst.scan.wait_s
        ]
        return {
            self._settle(descriptor, self.answer_at_timeout(sock, target))
            for descriptor, sock, target in overdue
        }

    def close(self) -> None:
        for sock, *_ in self._flights.values():
            sock.close()
        self._flights.clear()
        self._icmp.close()

    def _settle(self, descriptor: int, answer: PortAnswer | None) -> HostScan:
        sock, port, burst = self._flights.pop(descriptor)
        self._poller.unregister(descriptor)
        self._icmp.forget(descriptor)
        sock.close()
        if answer:
            burst.scan.answered(port, answer)
        else:
            burst.scan.timed_out(port)
        return burst.scan
