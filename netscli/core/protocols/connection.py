"""A buffered TCP connection for protocol clients, which can start TLS."""

import re
import ssl
from collections.abc import Callable
from contextlib import suppress

from netscli.core.debug_log import DebugLog
from netscli.core.protocols import tls
from netscli.core.protocols.errors import HungUp, Stalled, UnexpectedReply
from netscli.core.protocols.tcp import Phase, TcpClient
from netscli.core.results import Tls

log = DebugLog(__name__)

MAX_MESSAGE_BYTES = 65_536
MAX_LINES = 200

Contexts = Callable[[tuple[str, ...]], ssl.SSLContext]  # The one that offers these ALPN names.


class Connection:
    """Every read raises a `SessionError` rather than return less than was asked for."""

    def __init__(self, tcp: TcpClient, host: str, contexts: Contexts) -> None:
        self.tcp = tcp
        self.tls: Tls | None = None
        self.handshake: tls.TlsChannel | None = None  # The last one begun, even if it failed.
        self.buffer = b""
        self.host, self._contexts = host, contexts
        self._channel: tls.Channel = tcp

    def begin(self, phase: Phase) -> None:
        self.tcp.phase = phase

    def start_tls(self, alpn: tuple[str, ...] = (), *, host: str | None = None) -> None:
        outer_phase = self.tcp.phase
        self.begin("proxy" if outer_phase == "proxy" else "tls")
        if self.buffer:
            raise UnexpectedReply(self.buffer)
        name = (host or self.host).rstrip(".").partition("%")[0]  # An address is not sent as SNI.
        self.handshake = channel = tls.TlsChannel(self._channel, self._contexts(alpn), name)
        self.tls, self._channel = channel.shake_hands(), channel
        log.debug("TLS with %r: %s, %s", name, self.tls.protocol, self.tls.cipher_suite)
        self.begin(outer_phase)

    def send(self, data: bytes) -> None:
        self._channel.send(data)

    def ask(self, request: bytes) -> None:
        """Send, and charge the wait that follows to the reply."""
        self.begin("reply")
        self.send(request)

    def fill(self) -> bytes:
        """Wait for more, and return all that is unread."""
        if len(self.buffer) > MAX_MESSAGE_BYTES:
            raise UnexpectedReply(self.buffer)
        self.buffer += self._channel.receive()
        return self.buffer

    def expect(self, start: bytes, length: int = 1) -> None:
        """Wait for `length` bytes, which must match the pattern. They stay unread."""
        try:
            while len(self.buffer) < length:
                self.fill()
        except (HungUp, Stalled):
            if not self.buffer:
                raise
        if not re.match(start, self.buffer, re.DOTALL):
            raise UnexpectedReply(self.buffer)

    def listen(self, wait_s: float) -> bytes:
        """All that is unread, once more has come or the time is up. The wait is not charged."""
        tcp = self.tcp
        left_s, spent_s, tcp.left_s = tcp.left_s, tcp.seconds.get(tcp.phase, 0.0), wait_s
        try:
            with suppress(Stalled):
                self.fill()
        finally:
            tcp.left_s, tcp.seconds[tcp.phase] = left_s, spent_s
        return self.buffer

    def read_some(self) -> bytes:
        return self.read(len(self.buffer or self.fill()))

    def read(self, count: int) -> bytes:
        while len(self.buffer) < count:
            self.fill()
        data, self.buffer = self.buffer[:count], self.buffer[count:]
        return data

    def read_line(self) -> bytes:
        """Without its ending. A last line that has none counts too."""
        try:
            while b"\n" not in self.buffer:
                self.fill()
        except HungUp:
            if not self.buffer:
                raise
        line, _, self.buffer = self.buffer.partition(b"\n")
        return line.rstrip(b"\r")

    def read_lines(self, last: bytes) -> list[bytes]:
        """Up to and including the first line that matches the pattern."""
        lines = [self.read_line()]
        while not re.match(last, lines[-1]):
            if len(lines) == MAX_LINES:
                raise UnexpectedReply(b"\n".join(lines))
            lines.append(self.read_line())
        return lines
