"""A TCP client that reads and writes in turn, and times each phase of its session."""

import socket
from contextlib import suppress
from typing import Literal

from netscli.core import clock
from netscli.core.debug_log import DebugLog
from netscli.core.policy import Target
from netscli.core.protocols.errors import ConnectFailed, HungUp, Stalled
from netscli.core.protocols.tcp_connect import connect_error, start_connecting
from netscli.core.run import TICK_S, Run
from netscli.core.system import backend, poller
from netscli.core.system.socket_traits import SocketOption
from netscli.core.system.tcp_info import TcpInfo

log = DebugLog(__name__)

Phase = Literal["connect", "proxy", "tls", "greeting", "reply", "body"]

CONNECT_WAIT_S = 4.5  # Time for the kernel to send the SYN three times.


class TcpClient:
    """Waits `wait_s` in all for the peer. `mss` caps the segments, as far as the system can."""

    def __init__(self, run: Run, wait_s: float, mss: int | None = None) -> None:
        self.phase: Phase = "connect"
        self.seconds: dict[Phase, float] = {}
        self.left_s = wait_s
        self.rtt_s: float | None = None
        self._run, self._mss = run, mss
        self._sock: socket.SocketType | None = None

    @property
    def sock(self) -> socket.SocketType:
        assert self._sock
        return self._sock

    @property
    def info(self) -> TcpInfo | None:
        return backend.sockets.tcp_info(self.sock)

    def connect(self, target: Target, port: int) -> None:
        log.debug("connecting to %s port %d, MSS %s", target.label, port, self._mss)
        options: list[SocketOption] = [(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)]
        caps = backend.sockets.TRAITS.caps_segments
        if self._mss and caps == "both ways":
            options.append((socket.IPPROTO_TCP, socket.TCP_MAXSEG, self._mss))
        try:
            self._sock = start_connecting(target, port, options, is_patient=True)
            self._wait(poller.WRITE, min(self.left_s, CONNECT_WAIT_S))
        except OSError as error:
            raise ConnectFailed(error.strerror) from None
        except Stalled:
            raise ConnectFailed("no answer") from None
        if failure := connect_error(self.sock):
            raise ConnectFailed(failure.strerror)
        if self._mss and caps == "outgoing":
            with suppress(OSError):  # They are smaller already, or the peer has hung up.
                self.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, self._mss)
        info = self.info
        self.rtt_s = (info and info.rtt_s) or self.seconds["connect"]

    def adopt(self, sock: socket.SocketType) -> None:
        """Carry on a non-blocking connection that is open already."""
        self._sock = sock

    def send(self, data: bytes, flags: int = 0) -> None:
        while data:
            try:
                data = data[self.sock.send(data, flags) :]
            except BlockingIOError:
                self._wait(poller.WRITE, self.left_s)
            except OSError:
                return  # What the service said before it hung up is still there to read.

    def receive(self) -> bytes:
        while True:
            self._wait(poller.READ, self.left_s)
            try:
                data = self.sock.recv(65_536)
            except BlockingIOError:
                continue
            except OSError:
                raise HungUp(reset=True) from None
            if not data:
                raise HungUp
            return data

    def close(self, *, reset: bool = False) -> None:
        """A reset is for a stalled connection, whose FIN would queue behind the stuck data."""
        if self._sock:
            if reset:
                with suppress(OSError):
                    self._sock.setsockopt(*backend.sockets.TRAITS.reset_on_close)
            self._sock.close()

    def _wait(self, events: int, limit_s: float) -> None:
        while True:
            started_at = clock.now()
            is_ready = poller.wait([self.sock], events, min(TICK_S, limit_s))
            waited_s = clock.now() - started_at
            self.seconds[self.phase] = self.seconds.get(self.phase, 0.0) + waited_s
            self.left_s -= waited_s
            limit_s -= waited_s
            if is_ready and limit_s > -clock.STALL_S and not self._run.stopped:
                return
            if limit_s <= 0 or self._run.stopped:
                info = self.info
                log.debug("no answer in the %s phase", self.phase)
                raise Stalled(unacknowledged=bool(info and info.is_waiting_for_ack))
