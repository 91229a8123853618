"""Sending from two threads. Most of a SYN scan's time is the kernel's, spent inside the send."""

from collections.abc import Callable
from queue import SimpleQueue

from netscli.core.protocols.sockets import BareSocket
from netscli.core.system.mmsg import PacketBatch
from netscli.core.threads import Task


class SecondSender:
    def __init__(self, batch: PacketBatch) -> None:
        self._batch = batch
        self._work: SimpleQueue[tuple[BareSocket, bytes] | None] = SimpleQueue()
        self._sent: SimpleQueue[int] = SimpleQueue()
        Task(self._send)

    def start(self, sock: BareSocket, packets: bytes) -> Callable[[], int]:
        """Returns a function that waits for the end, and says how many of the packets left."""
        self._work.put((sock, packets))
        return self._sent.get

    def close(self) -> None:
        self._work.put(None)

    def _send(self) -> None:
        while work := self._work.get():
            self._sent.put(self._batch.send(*work))
