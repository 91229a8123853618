"""Reads the certificate of a service that begins in the clear."""

from msgspec.structs import replace

from netscli.core.debug_log import DebugLog
from netscli.core.identify.identity import ServiceIdentity
from netscli.core.identify.tls import with_leaf
from netscli.core.policy import Target
from netscli.core.protocols.connection import Connection
from netscli.core.protocols.errors import Refusal, SessionError, TlsFailure
from netscli.core.protocols.starttls import BY_PORT, DIALOGUES
from netscli.core.protocols.tcp import TcpClient
from netscli.core.results import Tls
from netscli.core.run import Run
from netscli.core.scanners.services.stream import Stream, tls_context

log = DebugLog(__name__)

# These send no greeting, and answer none of the other probes.
KNOWN_ONLY_BY_ASKING = ("ldap", "xmpp", "xmpp-server")


class StartTlsProbe:
    def __init__(self, target: Target, port: int, run: Run, wait_s: float) -> None:
        self._target, self._port, self._run, self._wait_s = target, port, run, wait_s

    def identify_by_asking(self) -> ServiceIdentity | None:
        """On its usual port, a service is recognised by its answer to the request for TLS."""
        service = BY_PORT.get(self._port)
        if service not in KNOWN_ONLY_BY_ASKING:
            return None
        session, error = self._converse(service, None)
        is_spoken = session or not error or isinstance(error, Refusal)
        return ServiceIdentity(service=service, tls=session) if is_spoken else None

    def certificate(self, service: str, identified_on: Stream | None) -> Tls | None:
        """Carries on the connection that identified the service, if there is one to carry on."""
        # MySQL bans an address for too many connections with no login, so it never gets another.
        if service not in DIALOGUES or (service == "mysql" and not identified_on):
            return None
        return self._converse(service, identified_on)[0]

    def _converse(
        self, service: str, stream: Stream | None
    ) -> tuple[Tls | None, SessionError | None]:
        target, tcp, failure = self._target, TcpClient(self._run, self._wait_s), None
        connection = Connection(tcp, target.name or target.ip, lambda _: tls_context(alpn=False))
        try:
            if stream:
                tcp.adopt(stream.sock)
                connection.buffer = stream.received
            else:
                tcp.connect(target, self._port)
            DIALOGUES[service](connection)
        except SessionError as error:
            log.debug("STARTTLS with %s port %d: %r", target.label, self._port, error)
            failure = error
        finally:
            tcp.close()
        if connection.tls:
            return replace(connection.tls, starttls=True), failure
        if isinstance(failure, TlsFailure):
            # It may have sent its certificate first, as one does that demands the client's.
            sent = connection.handshake.sent_chain() if connection.handshake else []
            failed = Tls(error=f"the handshake failed: {failure}", starttls=True)
            return with_leaf(failed, sent[0] if sent else None), failure
        return None, failure
