"""Gathers all that is judged: the handshake, this machine's verdict on it, and the versions."""

import ssl
from collections.abc import Callable
from typing import Literal

from msgspec import Struct, field
from msgspec.structs import replace

from netscli.core.identify import banners
from netscli.core.protocols import http, tls
from netscli.core.protocols.connection import Connection
from netscli.core.protocols.errors import (
    BadCertificate,
    ConnectFailed,
    HungUp,
    SessionError,
    Stalled,
    TlsFailure,
    UnexpectedReply,
)
from netscli.core.protocols.starttls import DIALOGUES
from netscli.core.protocols.url import Url
from netscli.core.run import Run
from netscli.features.diagnose.rules.tls import PAGE_WANTS_A_CERTIFICATE
from netscli.features.tls.client import TlsAttempt, TlsClient
from netscli.features.tls.server import WEB_ALPN, TlsServer
from netscli.features.tls.versions import Versions, only_agreed, try_versions

WAIT_S = 10.0  # A mail server may hold its greeting back for six.
SHORTEST_WAIT_S = 2.0
ALERT_WAIT_S = 0.5


class TlsEvidence(Struct, kw_only=True):
    client: TlsClient
    lenient: TlsAttempt  # By a client that accepts anything.
    chain: list[bytes] = []  # As it was sent.
    versions: Versions = field(default_factory=Versions)
    client_certificate: Literal["optional", "required"] | None = None
    trusted: bool | None = None
    rejection: SessionError | None = None  # Why a client that verifies gave up.
    verified_chain: list[bytes] = []
    by_openssl: bool = False  # Otherwise macOS or Windows verified it.


def gather(
    server: TlsServer,
    verifying: ssl.SSLContext,
    run: Run,
    tries_versions: Callable[[str | None], bool],
) -> TlsEvidence:
    """`tries_versions` is given the protocol in which TLS turns out to start."""
    evidence = _first_handshake(server, run)
    lenient = evidence.lenient
    if not (lenient.agreed or _may_be_tls(lenient)):
        return evidence
    # The first connection has shown how slow the server is.
    wait_s = run.timeout_s or min(WAIT_S, SHORTEST_WAIT_S + 3 * lenient.seconds)
    evidence.client = client = replace(evidence.client, wait_s=wait_s)
    if evidence.chain:
        _verify(evidence, verifying)
    if evidence.client_certificate == "optional" and _insists_on_a_certificate(evidence):
        evidence.client_certificate = "required"
    agreed = lenient.agreed.protocol if lenient.agreed else None
    tries_all = tries_versions(client.server.starttls) or not evidence.chain
    evidence.versions = try_versions(client, agreed) if tries_all else only_agreed(agreed)
    if not evidence.chain and (flight := evidence.versions.flight):
        evidence.chain = flight.chain  # This machine's OpenSSL will not speak to it.
        _verify(evidence, verifying)
    return evidence


def _first_handshake(server: TlsServer, run: Run) -> TlsEvidence:
    """With the first of the name's addresses that connects, in whichever way TLS starts there."""
    tried: list[TlsEvidence] = []
    for target in run.policy.addresses(server.host, run):
        tried.append(_shake_hands(TlsClient(server, target, run, run.timeout_s or WAIT_S)))
        if not isinstance(tried[-1].lenient.error, ConnectFailed):
            break
    else:
        return tried[0]
    evidence = tried[-1]
    for failed in tried[:-1]:
        run.warn(f"Could not connect to {failed.client.target.label}: {failed.lenient.error}.")
    if other := _other_way(server, evidence.lenient):
        second = _shake_hands(replace(evidence.client, server=other))
        if second.chain or other.starttls:
            return second
    return evidence


def _shake_hands(client: TlsClient) -> TlsEvidence:
    requests: list[bool] = []
    context = tls.client_context(client.server.alpn, verify=False)
    tls.on_certificate_request(context, lambda: requests.append(True))
    attempt = client.shake_hands(context)
    evidence = TlsEvidence(client=client, lenient=attempt, chain=attempt.sent_chain)
    if requests:
        is_turned_away = _is_alert(attempt) or (
            isinstance(attempt.error, HungUp) and not attempt.agreed
        )
        evidence.client_certificate = "required" if is_turned_away else "optional"
    return evidence


def _other_way(server: TlsServer, failed: TlsAttempt) -> TlsServer | None:
    error = failed.error
    if isinstance(error, TlsFailure) and "NO_APPLICATION_PROTOCOL" in error.reason:
        return replace(server, alpn=()) if server.alpn == WEB_ALPN else None
    if failed.agreed or not server.is_guess:
        return None
    if server.starttls:
        is_foreign = isinstance(error, Stalled | HungUp | UnexpectedReply) and not failed.sent_hello
        return replace(server, starttls=None) if is_foreign else None
    greeter = isinstance(error, UnexpectedReply) and banners.recognise(error.reply).service
    return replace(server, starttls=greeter, alpn=()) if greeter and greeter in DIALOGUES else None


def _may_be_tls(failed: TlsAttempt) -> bool:
    return failed.sent_hello and isinstance(failed.error, TlsFailure | HungUp)


def _is_alert(attempt: TlsAttempt) -> bool:
    return isinstance(attempt.error, TlsFailure) and "ALERT" in attempt.error.reason


def _verify(evidence: TlsEvidence, context: ssl.SSLContext) -> None:
    """By a handshake with the settings that `why` uses, since only the system knows its trust."""
    client = evidence.client
    if client.server.alpn:
        context.set_alpn_protocols(client.server.alpn)
    attempt = client.shake_hands(context)
    error, evidence.by_openssl = attempt.error, type(context) is ssl.SSLContext
    if attempt.sent_chain and attempt.sent_chain[0] not in evidence.chain:
        client.run.warn(
            "Two connections got different certificates, so several servers may share this "
            "address. The verdict on trust is about another certificate than the one shown."
        )
    if attempt.agreed:
        evidence.trusted, evidence.verified_chain = True, attempt.verified_chain
    elif evidence.client_certificate and attempt.sent_chain and _is_alert(attempt):
        # TLS 1.2 ends before truststore looks at the certificate, but after OpenSSL has.
        if evidence.by_openssl:
            evidence.trusted, evidence.verified_chain = True, attempt.verified_chain
    elif isinstance(error, BadCertificate | TlsFailure):
        evidence.trusted, evidence.rejection = False, error
    elif error and not client.run.stopped:
        client.run.mark_partial(f"Could not test trust: on a second connection, {error}.")


def _insists_on_a_certificate(evidence: TlsEvidence) -> bool:
    """In TLS 1.3 the refusal comes after the handshake, and a web server's may be a page."""
    server, agreed = evidence.client.server, evidence.lenient.agreed
    if not agreed or server.starttls == "mysql":  # There, each account has its own rule.
        return False
    is_web = server.is_web or agreed.alpn in WEB_ALPN
    pages: list[http.HttpResponse] = []

    def go_on(connection: Connection) -> None:
        if is_web:
            pages.append(http.Exchange(connection).get(Url("https", server.name, server.port)))
        else:
            connection.listen(ALERT_WAIT_S + evidence.lenient.seconds)

    context = tls.client_context(["http/1.1"] if is_web else server.alpn, verify=False)
    attempt = evidence.client.shake_hands(context, go_on)
    if attempt.agreed and _is_alert(attempt):
        return True
    return any(page.status >= 400 and PAGE_WANTS_A_CERTIFICATE.search(page.body) for page in pages)
