"""The connections that `tls` makes: a whole handshake, or only the offer of one version."""

import ssl
from collections.abc import Callable

from msgspec import Struct

from netscli.core.debug_log import DebugLog
from netscli.core.policy import Target
from netscli.core.protocols import tls, tls_hello
from netscli.core.protocols.connection import Connection
from netscli.core.protocols.errors import SessionError, Stalled
from netscli.core.protocols.starttls import DIALOGUES
from netscli.core.protocols.tcp import Phase, TcpClient
from netscli.core.protocols.tls_hello import ServerFlight
from netscli.core.results import Tls
from netscli.core.run import Run
from netscli.features.tls.server import TlsServer

log = DebugLog(__name__)


class TlsAttempt(Struct, kw_only=True):
    phase: Phase  # How far it got.
    seconds: float
    error: SessionError | None
    agreed: Tls | None  # If the handshake ended well. An error may still have followed.
    sent_chain: list[bytes]
    verified_chain: list[bytes]
    flight: ServerFlight | None = None  # The answer to the offer of one version.

    @property
    def sent_hello(self) -> bool:
        return bool(self.agreed) or self.phase == "tls"


class _Answered(Exception):
    """Ends a dialogue at the point where TLS would go on."""

    def __init__(self, flight: ServerFlight) -> None:
        self.flight = flight


class _VersionOffer(Connection):
    version: int

    def start_tls(self, alpn: tuple[str, ...] = (), *, host: str | None = None) -> None:
        self.begin("tls")
        raise _Answered(tls_hello.offer(self.tcp, self.version, self.host))


class TlsClient(Struct, frozen=True):
    server: TlsServer
    target: Target
    run: Run
    wait_s: float

    def shake_hands(
        self, context: ssl.SSLContext, then: Callable[[Connection], object] = lambda _: None
    ) -> TlsAttempt:
        tcp = TcpClient(self.run, self.wait_s)
        return self._converse(Connection(tcp, self.server.name, lambda _: context), then)

    def offer(self, version: int) -> TlsAttempt:
        connection = _VersionOffer(
            TcpClient(self.run, self.wait_s),
            self.server.name,
            lambda _: tls.client_context(verify=False),
        )
        connection.version = version
        return self._converse(connection, lambda _: None)

    def _converse(self, connection: Connection, then: Callable[[Connection], object]) -> TlsAttempt:
        tcp, server, flight = connection.tcp, self.server, None
        failure: SessionError | None = None
        try:
            tcp.connect(self.target, server.port)
            connection.begin("greeting")
            if server.starttls:
                DIALOGUES[server.starttls](connection)
            else:
                connection.start_tls()
            then(connection)
        except _Answered as answered:
            flight = answered.flight
        except SessionError as error:
            failure = error
        finally:
            tcp.close(reset=isinstance(failure, Stalled))
        log.debug("TLS with %s: reached %s, error %r", self.target.label, tcp.phase, failure)
        handshake = connection.handshake
        return TlsAttempt(
            phase=tcp.phase,
            seconds=sum(tcp.seconds.values()),
            error=failure,
            agreed=connection.tls,
            sent_chain=handshake.sent_chain() if handshake else [],
            verified_chain=handshake.verified_chain() if handshake else [],
            flight=flight,
        )
