"""What is wrong with the way that a server starts TLS."""

from collections.abc import Iterator

from netscli.core.identify import banners
from netscli.core.protocols import tls
from netscli.core.protocols.errors import (
    ConnectFailed,
    HungUp,
    Refusal,
    Stalled,
    TlsFailure,
    UnexpectedReply,
)
from netscli.core.protocols.starttls import DIALOGUES
from netscli.features.diagnose.rules.tls import alert_meaning
from netscli.features.tls.evidence import TlsEvidence
from netscli.features.tls.results import TlsFinding

OLD_VERSIONS = ("SSLv3", "TLSv1", "TLSv1.1")  # RFC 8996.
_NAME_THE_PROTOCOL = "Check the port. If the service begins in the clear, name it with --starttls."


def handshake_findings(evidence: TlsEvidence) -> Iterator[TlsFinding]:
    if evidence.client_certificate == "required":
        yield TlsFinding(
            "client_certificate_required",
            "The server demands a client certificate.",
            "error",
            "Give the client a certificate that the server's authority issued.",
        )
    if isinstance(evidence.rejection, TlsFailure):
        yield _alert("A client of today fails", evidence.rejection)
    elif not evidence.chain or not (evidence.lenient.agreed or evidence.client_certificate):
        yield _failure(evidence)
    accepted = evidence.versions.named(True)
    if old := [version for version in accepted if version in OLD_VERSIONS]:
        has_no_other = old == accepted and evidence.trusted is not True
        yield TlsFinding(
            "old_versions",
            f"The server accepts {'only ' * has_no_other}{' and '.join(old)}, which today's "
            "clients refuse.",
            "error" if has_no_other else "warning",
            "Turn on TLS 1.2 or later." if has_no_other else "Turn off all before TLS 1.2.",
        )


def _alert(lead: str, error: TlsFailure) -> TlsFinding:
    meaning, next_step = alert_meaning(error)
    return TlsFinding("handshake_failed", f"{lead}: {meaning} ({error}).", "error", next_step)


def _failure(evidence: TlsEvidence) -> TlsFinding:
    server, attempt = evidence.client.server, evidence.lenient
    error = attempt.error
    if isinstance(error, ConnectFailed):
        host = f"[{server.host}]" if ":" in server.host else server.host
        next_step = f"Find the cause with: netscli why {host}:{server.port}"
        return TlsFinding("unreachable", f"Could not connect: {error}.", "error", next_step)
    if isinstance(error, TlsFailure):
        return _alert("TLS fails", error)
    if isinstance(error, Refusal):
        next_step = error.advice or "Read the server's log, and check its certificate and key."
        return TlsFinding("no_tls", f"The server would not start TLS: {error}.", "error", next_step)
    if isinstance(error, UnexpectedReply):
        return _other_protocol(error.reply, server.starttls)
    if attempt.agreed:
        summary = f"The server sends no certificate: it chose {attempt.agreed.cipher_suite}."
        return TlsFinding("handshake_failed", summary, "error", "Turn off anonymous ciphers.")
    if not error:
        summary = f"The server answers {server.starttls}, and offers no TLS."
        return TlsFinding("no_tls", summary, "error", "Give it a certificate, and turn TLS on.")
    step = "the handshake" if attempt.sent_hello else f"the {server.starttls} dialogue"
    ending = "got no answer" if isinstance(error, Stalled) else f"failed: {error}"
    next_step = "Check the port and the protocol, and read the server's log."
    if not server.starttls and isinstance(error, Stalled | HungUp):
        next_step = _NAME_THE_PROTOCOL
    return TlsFinding("handshake_failed", f"{step.capitalize()} {ending}.", "error", next_step)


def _other_protocol(reply: bytes, starttls: str | None) -> TlsFinding:
    service = "TLS" if starttls and tls.is_record(reply) else banners.recognise(reply).service
    next_step = _NAME_THE_PROTOCOL
    if service in DIALOGUES or service == "TLS":
        next_step = f"Use --starttls {'none' if service == 'TLS' else service}."
    elif banners.is_ftp_or_smtp(reply):
        next_step = "Use --starttls smtp or --starttls ftp."
    elif service:
        next_step = "Check the port."
    summary = f"The port answers in {service or 'another protocol'}, not in {starttls or 'TLS'}."
    return TlsFinding("no_tls", summary, "error", next_step)
