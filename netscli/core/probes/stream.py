"""A TCP connection for talking to a service. No call on it outlasts its wait or the run."""

import errno
import os
import socket
import ssl
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Self, TypeVar

from netscli.core.policy import Target
from netscli.core.probes.tcp import start_connecting
from netscli.core.run import TICK_S, Run
from netscli.core.system import poller, privileges

T = TypeVar("T")

MAX_REPLY_BYTES = 65_536
CONNECT_ATTEMPTS = 4


@cache
def _tls_context(*, alpn: bool) -> ssl.SSLContext:
    """Accepts anything, since the aim is to describe the server and nothing secret is sent."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    context.minimum_version = ssl.TLSVersion.MINIMUM_SUPPORTED
    context.set_ciphers("ALL:@SECLEVEL=0")
    context.options |= 0x4  # OP_LEGACY_SERVER_CONNECT, for old appliances; named from 3.12.
    if alpn:
        context.set_alpn_protocols(["http/1.1"])
    return context


class Stream:
    """Raises OSError if it cannot connect."""

    _sock: socket.socket

    def __init__(self, target: Target, port: int, run: Run, connect_wait_s: float) -> None:
        self._target = target
        self._run = run
        self.closed_by_peer = False
        for attempt in range(1, CONNECT_ATTEMPTS + 1):
            try:
                self._connect(port, connect_wait_s)
                return
            except OSError as error:
                if attempt == CONNECT_ATTEMPTS or run.stopped:
                    raise
                if error.errno in privileges.SHORTAGES:
                    run.sleep(connect_wait_s)
                elif not isinstance(error, TimeoutError):
                    raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._sock.close()

    def start_tls(self, wait_s: float, *, alpn: bool) -> ssl.SSLSocket:
        name = self._target.name
        self._sock = secured = _tls_context(alpn=alpn).wrap_socket(
            self._sock, server_hostname=name and name.rstrip("."), do_handshake_on_connect=False
        )
        self._retry(secured.do_handshake, time.monotonic() + wait_s)
        return secured

    def exchange(self, request: bytes, wait_s: float, is_whole: Callable[[bytes], bool]) -> bytes:
        """Send the request, if any, and return as much of the reply as arrives in time."""
        until = time.monotonic() + wait_s
        reply = b""
        with suppress(TimeoutError):
            try:
                if request:
                    # What the service said before hanging up is still there to read.
                    with suppress(ConnectionError):
                        self._sock.sendall(request)
                while len(reply) < MAX_REPLY_BYTES and not (reply and is_whole(reply)):
                    chunk = self._retry(lambda: self._sock.recv(MAX_REPLY_BYTES), until)
                    if not chunk:
                        self.closed_by_peer = True
                        break
                    reply += chunk
            except (ConnectionError, ssl.SSLError):
                self.closed_by_peer = True
        return reply

    def _connect(self, port: int, wait_s: float) -> None:
        self._sock = socket.socket(fileno=start_connecting(self._target, port).detach())
        self._sock.setblocking(False)
        try:
            self._wait(poller.WRITE, time.monotonic() + wait_s)
            code = self._sock.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR)
            if code not in (0, errno.ECONNRESET, errno.EPIPE):
                raise OSError(code, os.strerror(code))
        except OSError:
            self._sock.close()
            raise

    def _retry(self, operation: Callable[[], T], until: float) -> T:
        while True:
            try:
                return operation()
            except (BlockingIOError, ssl.SSLWantReadError):
                self._wait(poller.READ, until)
            except ssl.SSLWantWriteError:
                self._wait(poller.WRITE, until)

    def _wait(self, events: int, until: float) -> None:
        while not self._run.stopped and (left_s := until - time.monotonic()) > 0:
            if poller.wait([self._sock], events, min(left_s, TICK_S)):
                return
        raise TimeoutError(errno.ETIMEDOUT, "timed out")
