"""A `Wire` that uses an ordinary socket for each probe, and so needs no privileges."""

import socket
import sys
from abc import ABC, abstractmethod
from time import monotonic

from netscli.core.policy import Target
from netscli.core.probes.lane import Answer, Lane
from netscli.core.system import backend, poller

# The C type: `socket.socket` adds about a fifth to the cost of a probe.
BareSocket = socket.SocketType


def nonblocking_socket(target: Target, kind: int) -> BareSocket:
    if sys.platform == "linux":
        sock = BareSocket(target.family, kind | socket.SOCK_NONBLOCK)
    else:
        sock = BareSocket(target.family, kind)
        sock.setblocking(False)
    if target.via:
        backend.current.bind_to_interface(sock, target.via)
    return sock


def reached_itself(sock: BareSocket, target: Target, port: int) -> bool:
    """On its own machine, a probe can be given the very port it is aimed at, and answer itself."""
    return bool(sock.getsockname()[:2] == (target.ip, port))


class SocketWire(ABC):
    capacity = poller.CAPACITY
    events: int

    def __init__(self) -> None:
        self._poller = poller.new_poller()
        self._flights: dict[int, tuple[BareSocket, Lane, int, float]] = {}

    @abstractmethod
    def open(self, target: Target, port: int) -> BareSocket | Answer:
        """Send the probe. Returns its socket, or the answer if there is one already."""

    @abstractmethod
    def read(self, sock: BareSocket, target: Target, port: int, rtt_s: float) -> Answer | None:
        """The answer on a socket that is ready, or None if the probe must be repeated."""

    def last_word(self, sock: BareSocket) -> Answer | None:
        """An answer that the kernel noted without waking us, on a socket that is overdue."""
        return None

    def __len__(self) -> int:
        return len(self._flights)

    def send(self, lane: Lane, port: int) -> None:
        sent_at = monotonic()
        opened = self.open(lane.target, port)
        if isinstance(opened, Answer):
            lane.answered(port, opened)
            return
        descriptor = opened.fileno()
        self._flights[descriptor] = (opened, lane, port, sent_at)
        self._poller.register(descriptor, self.events)

    def receive(self, wait_s: float) -> set[Lane]:
        ready = self._poller.poll(wait_s * 1000)
        now = monotonic()
        lanes = set()
        for descriptor, _ in ready:
            sock, lane, port, sent_at = self._flights.pop(descriptor)
            self._poller.unregister(descriptor)
            try:
                answer = self.read(sock, lane.target, port, now - sent_at)
            finally:
                sock.close()
            if answer:
                lane.answered(port, answer)
            else:
                lane.timed_out(port)
            lanes.add(lane)
        return lanes

    def expire(self, now: float) -> set[Lane]:
        overdue = [
            descriptor
            for descriptor, (_, lane, _, sent_at) in self._flights.items()
            if now - sent_at >= lane.wait_s
        ]
        lanes = set()
        for descriptor in overdue:
            sock, lane, port, _ = self._flights.pop(descriptor)
            self._poller.unregister(descriptor)
            if answer := self.last_word(sock):
                lane.answered(port, answer)
            else:
                lane.timed_out(port)
            sock.close()
            lanes.add(lane)
        return lanes

    def close(self) -> None:
        for sock, *_ in self._flights.values():
            sock.close()
        self._flights.clear()
