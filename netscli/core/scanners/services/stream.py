"""A TCP connection for talking to a service. No call on it outlasts its wait or the run."""

import copy
import errno
import re
import socket
import ssl
from collections.abc import Sequence
from contextlib import suppress
from functools import cache

from netscli.core import clock
from netscli.core.policy import Target
from netscli.core.protocols import tls
from netscli.core.protocols.exchange import send_and_wait
from netscli.core.protocols.tcp_connect import connect_error, start_connecting
from netscli.core.run import TICK_S, Run
from netscli.core.system import backend, poller

MAX_REPLY_BYTES = 65_536
CONNECT_ATTEMPTS = 4
# OpenSSL's reasons for a failed handshake that show the other side to speak TLS.
_FROM_A_TLS_SERVER = re.compile(
    r"ALERT|UNRECOGNIZED_NAME|UNSUPPORTED_PROTOCOL|KEY_TOO_SMALL|CIPHER|SIGNATURE|RENEGOTIATION"
)


@cache
def tls_context(*, alpn: bool) -> ssl.SSLContext:
    """Accepts anything, since the aim is to describe the server and nothing secret is sent."""
    return tls.client_context(["http/1.1"] if alpn else [], verify=False)


class Stream:
    """Raises OSError if it cannot connect. After that, only `wait_for_any` blocks."""

    _sock: socket.socket

    def __init__(self, target: Target, port: int, run: Run, connect_wait_s: float) -> None:
        self._target = target
        self._run = run
        self.peer = f"{target.label} port {port}"
        self._owner = True
        self._handshaking = False
        self._unsent = b""
        self.received = b""
        self.ended = False
        self.secured: ssl.SSLSocket | None = None
        self.tls_refusal: str | None = None
        for attempt in range(1, CONNECT_ATTEMPTS + 1):
            try:
                started_at = clock.now()
                self._connect(port, connect_wait_s)
                self.round_trip_s = clock.now() - started_at
                return
            except OSError as error:
                if attempt == CONNECT_ATTEMPTS or run.stopped:
                    raise
                if error.errno in backend.sockets.SHORTAGES:
                    run.sleep(connect_wait_s)
                elif not isinstance(error, TimeoutError):
                    raise

    @property
    def sock(self) -> socket.socket:
        return self._sock

    def close(self) -> None:
        if self._owner:
            self._sock.close()

    def handed_over(self) -> "Stream":
        """The same connection with nothing received yet. Closing this one no longer ends it."""
        successor = copy.copy(self)
        successor.received, self._owner = b"", False
        return successor

    def start_tls(self, *, alpn: bool) -> None:
        """`advance` does the handshake, then sets `secured`, `tls_refusal` or `ended`."""
        context = tls_context(alpn=alpn)
        name = (self._target.name or self._target.ip).rstrip(".")  # An address is not sent as SNI.
        try:
            self._sock = context.wrap_socket(
                self._sock, server_hostname=name, do_handshake_on_connect=False
            )
            self._handshaking = True
        except OSError:
            self.ended = True

    def send(self, request: bytes) -> None:
        self._unsent += request

    def advance(self) -> None:
        """Do whatever can be done without waiting."""
        try:
            if self._handshaking and isinstance(self._sock, ssl.SSLSocket):
                self._sock.do_handshake()
                self._handshaking, self.secured = False, self._sock
                return
            if self._unsent:
                request, self._unsent = self._unsent, b""
                # What the service said before hanging up is still there to read.
                with suppress(OSError):
                    self._sock.sendall(request)
            while not self.ended:
                chunk = self._sock.recv(MAX_REPLY_BYTES - len(self.received))
                self.received += chunk
                self.ended = not chunk or len(self.received) == MAX_REPLY_BYTES
        except (BlockingIOError, ssl.SSLWantReadError, ssl.SSLWantWriteError):
            pass
        except OSError as error:
            self.ended = True
            if isinstance(error, ssl.SSLError) and _FROM_A_TLS_SERVER.search(error.reason or ""):
                self.tls_refusal = error.reason.lower().replace("_", " ")

    @staticmethod
    def wait_for_any(streams: Sequence["Stream"]) -> None:
        """Return when one has something to do, or after half a tick."""
        if not any(
            stream.ended or (stream._unsent and not stream._handshaking) for stream in streams
        ):
            poller.wait([stream._sock for stream in streams], poller.READ, TICK_S / 2)

    def _connect(self, port: int, wait_s: float) -> None:
        opened = start_connecting(self._target, port)
        self._sock = socket.socket(fileno=opened.detach())
        self._sock.setblocking(False)
        try:
            self._await_handshake(wait_s)
            if error := connect_error(self._sock):
                raise error
        except OSError:
            self._sock.close()
            raise

    def _await_handshake(self, wait_s: float) -> None:
        def ready(wait_s: float) -> list[bool]:
            return [poller.wait([self._sock], poller.WRITE, wait_s)]

        # A stall may have used up a short wait, so look once more.
        if not any(send_and_wait(ready, self._run, wait_s, now=clock.now)) and not any(ready(0)):
            raise TimeoutError(errno.ETIMEDOUT, "timed out")
