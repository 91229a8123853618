"""Opening a session with the service, directly or through a proxy."""

import ssl
from collections.abc import Callable
from functools import cache, partial

from msgspec import Struct, field

from netscli.core.debug_log import DebugLog
from netscli.core.policy import Target
from netscli.core.protocols import http, socks, tls
from netscli.core.protocols.connection import Connection, Contexts
from netscli.core.protocols.errors import SessionError, Stalled
from netscli.core.protocols.tcp import TcpClient
from netscli.core.run import Run
from netscli.core.system.proxy import Proxy
from netscli.features.diagnose.client_options import ClientOptions
from netscli.features.diagnose.destination import AppProtocol, Destination
from netscli.features.diagnose.evidence.service import ServiceAttempt, Trust

log = DebugLog(__name__)

Dialogue = Callable[[Connection, ServiceAttempt], None]
Cookies = dict[str, dict[str, str]]  # By host, then by name.


def _contexts(*, verify: bool) -> Contexts:
    """Kept for one diagnosis: the trust store is slow to load, and may change before the next."""
    return cache(partial(tls.client_context, verify=verify))


def chosen_contexts(options: ClientOptions) -> Contexts | None:
    """As strict about versions and ciphers as ever, but with the trust that the user chose."""

    if options.insecure:
        return cache(_unverifying_context)
    if options.authorities:
        return cache(partial(tls.client_context, verify=True, authorities=options.authorities))
    return None


def _unverifying_context(alpn: tuple[str, ...]) -> ssl.SSLContext:
    """Not truststore's, which on macOS refuses some certificates even when told not to verify."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    context.set_ciphers(tls.STRICT_CIPHERS)
    context.set_alpn_protocols(alpn)
    return context


class ServiceClient(Struct, frozen=True, kw_only=True):
    """`target` and `port` are the proxy's, if there is one. It is then asked for `origin`."""

    destination: Destination
    target: Target
    port: int
    run: Run
    wait_s: float
    proxy: Proxy | None = None
    origin: str = ""
    cookies: Cookies = {}
    repeats: bool = True  # A request for a page, to find a fault that comes and goes.
    verify: bool = True
    mss: int | None = None
    server_name: str | None = None  # For TLS, in place of the question's host.
    verifying: Contexts = field(default_factory=partial(_contexts, verify=True))
    lenient: Contexts = field(default_factory=partial(_contexts, verify=False))
    chosen: Contexts | None = None  # In place of `verifying`, except for the proxy, as in curl.
    trusts: Trust = "system"

    def forwards(self, protocol: AppProtocol) -> bool:
        """Whether the proxy is handed the request itself, and not asked for a tunnel."""
        is_plain_page = not protocol.in_tls and not self.destination.is_websocket
        return bool(self.proxy and self.proxy.scheme.startswith("http") and is_plain_page)

    def run_session(self, session: ServiceAttempt, dialogue: Dialogue) -> ServiceAttempt:
        """Fills the session in as it goes, so that another thread can see how far it is."""
        tcp = TcpClient(self.run, self.wait_s, self.mss)
        name = self.server_name or self.destination.host
        connection = Connection(tcp, name, partial(self._context, tcp))
        session.seconds, session.trusts = tcp.seconds, self.trusts
        try:
            tcp.connect(self.target, self.port)
            session.rtt_s = tcp.rtt_s
            session.was_syn_resent = bool((info := tcp.info) and info.segments_lost)
            self._open_tunnel(connection, session.protocol)
            connection.begin("greeting")
            if session.protocol.in_tls:
                connection.start_tls(self._alpn(session.protocol))
            dialogue(connection, session)
        except SessionError as error:
            session.error = error
        finally:
            session.phase, session.tls = tcp.phase, connection.tls
            tcp.close(reset=isinstance(session.error, Stalled))
        log.debug(
            "spoke %s to %s port %d (proxy %s, MSS %s, verify %s): reached %s, error %r",
            session.protocol, self.target.label, self.port, self.proxy, self.mss, self.verify,
            session.phase, session.error,
        )  # fmt: skip
        return session

    def _context(self, tcp: TcpClient, alpn: tuple[str, ...]) -> ssl.SSLContext:
        if not self.verify:
            return self.lenient(alpn)
        return (self.chosen if self.chosen and tcp.phase != "proxy" else self.verifying)(alpn)

    def _alpn(self, protocol: AppProtocol) -> tuple[str, ...]:
        return {"http": ("http/1.1",), "h2": ("h2", "http/1.1")}.get(protocol.name, ())

    def _open_tunnel(self, connection: Connection, protocol: AppProtocol) -> None:
        if not (proxy := self.proxy):
            return
        connection.begin("proxy")
        if proxy.scheme == "https":
            connection.start_tls(host=proxy.host)
            connection.tls = None  # The session's certificate is the origin's.
        if not self.forwards(protocol):
            open_tunnel = http.open_tunnel if proxy.scheme.startswith("http") else socks.open_tunnel
            open_tunnel(
                connection, self.origin, self.destination.url_for(protocol).port, proxy.login
            )


def handshake_only(connection: Connection, session: ServiceAttempt) -> None:
    """For a session that is only a handshake."""
