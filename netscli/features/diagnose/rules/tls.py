"""Whether a client would get through the TLS handshake, and trust the certificate."""

import re

from msgspec.structs import replace

from netscli.core.protocols.errors import (
    BadCertificate,
    HungUp,
    Stalled,
    StartTlsRefusal,
    TlsFailure,
)
from netscli.core.results import Tls
from netscli.core.text import some_of
from netscli.features.diagnose.destination import Destination
from netscli.features.diagnose.evidence.host import Evidence
from netscli.features.diagnose.evidence.service import ServiceAttempt, ServiceEvidence
from netscli.features.diagnose.rules import service as service_rules
from netscli.features.diagnose.rules.assessment import Assessment, failed, passed, untested

EXPIRES_SOON_DAYS = 14
MAIL_RELAY_PORT = 25
_CLIENT_CERTIFICATE = (
    "it demands a client certificate",
    "Give the client a certificate that the server's authority issued.",
)
_OLD_VERSION = (
    "it has no TLS version in common with today's clients",
    "Turn on TLS 1.2 or later on the server.",
)
_NO_CIPHER = (
    "it has no cipher or key type in common with today's clients",
    "Turn on current cipher suites on the server, and check that it has a certificate and key.",
)
_WEAK = (
    "its key or signature is too weak for today's clients",
    "Give it a new certificate and parameters: 2048-bit RSA or ECDSA, signed with SHA-256.",
)
_UNKNOWN_NAME = (
    "it has no certificate for this name",
    "Use a name that the server is set up for, or add this one to it.",
)
# By a part of OpenSSL's name for the failure. The alerts are those of RFC 8446, section 6.2.
_MEANINGS = {
    "CERTIFICATE_REQUIRED": _CLIENT_CERTIFICATE,
    "ALERT_BAD_CERTIFICATE": _CLIENT_CERTIFICATE,
    "ALERT_UNKNOWN_CA": _CLIENT_CERTIFICATE,
    "PROTOCOL_VERSION": _OLD_VERSION,
    "UNSUPPORTED_PROTOCOL": _OLD_VERSION,
    "WRONG_SSL_VERSION": _OLD_VERSION,
    "UNRECOGNIZED_NAME": _UNKNOWN_NAME,
    "TOO_SMALL": _WEAK,
    "TOO_WEAK": _WEAK,
    "WRONG_SIGNATURE_TYPE": _WEAK,
    "INSUFFICIENT_SECURITY": _NO_CIPHER,
    "HANDSHAKE_FAILURE": _NO_CIPHER,
    "ALERT_INTERNAL_ERROR": (
        "the server failed on its own side, as it does with no certificate for this name",
        "Read the server's log, and check its certificate and key for this name.",
    ),
    "ALERT_ACCESS_DENIED": (
        "the server, or a filter before it, refuses this client",
        "Check the access rules of the server, and of any firewall that inspects TLS.",
    ),
    "NO_APPLICATION_PROTOCOL": (
        "it does not speak the protocol that was offered by ALPN",
        "Check that this is the service's port.",
    ),
    "LEGACY_RENEGOTIATION": (
        "it lacks secure renegotiation (RFC 5746), which today's clients require",
        "Update the server, or the proxy that inspects TLS.",
    ),
}
_UNKNOWN = ("the handshake failed", "Read the server's log, and check for a proxy on the way.")
# How nginx, Apache and IIS say in HTTP what others say with an alert.
PAGE_WANTS_A_CERTIFICATE = re.compile(
    rb"no required SSL certificate|client certificate (?:is )?required|requires? a client cert",
    re.I,
)


def assess_tls(evidence: Evidence) -> Assessment:
    service, destination = evidence.service, evidence.destination
    if not service or not (session := service.session):
        return (
            service_rules.not_tested_service(evidence)
            if not service
            else untested("it was not spoken")
        )
    error = session.error
    is_in_handshake = session.phase == "tls" and error
    if service.actual_protocol and (is_in_handshake or not session.tls):
        return service_rules.wrong_protocol(evidence) if is_in_handshake else untested("not spoken")
    if isinstance(error, StartTlsRefusal):
        return failed(
            "tls_handshake",
            f"it would not start TLS: {error}",
            f"{destination.label} answers, but will not start TLS: {error}.",
            error.advice or "Check the service's certificate and key, and that it can read them.",
        )
    certificate = service.bad_certificate and _certificate(
        destination, session, service.bad_certificate
    )
    if certificate and certificate.cause:
        return certificate
    if isinstance(error, TlsFailure):
        return _alert(destination, service, error)
    if is_in_handshake:
        return _handshake_cut_short(evidence, service, session)
    if not (agreed := session.tls):
        is_mail = session.protocol.name in ("smtp", "imap", "pop3") and not error
        remark = "It offers no STARTTLS, so a client that requires TLS will fail." * is_mail
        return untested("no TLS was seen on this port", remark)
    response = session.response
    if response and response.status >= 400 and PAGE_WANTS_A_CERTIFICATE.search(response.body):
        return _handshake_failed(destination, response.status_line, *_CLIENT_CERTIFICATE)
    if was_not_verified(evidence):
        return untested(
            f"{agreed.protocol} works; the certificate, from {agreed.issuer}, was not verified",
            f"The certificate expired on {agreed.not_after}." if agreed.expired else "",
        )
    soon = agreed.days_left is not None and agreed.days_left < EXPIRES_SOON_DAYS
    return certificate or passed(
        f"{agreed.protocol}; trusted for {destination.host} until {agreed.not_after}, "
        f"from {agreed.issuer}",
        f"The certificate expires on {agreed.not_after}." if soon else "",
    )


def was_not_verified(evidence: Evidence) -> bool:
    """Whether there was a certificate, and the user said to take it as it is."""
    session = evidence.service and evidence.service.session
    return bool(session and session.tls and session.trusts == "anyone")


def _handshake_failed(
    destination: Destination, seen: str, meaning: str, next_step: str
) -> Assessment:
    summary = f"TLS with {destination.label} fails: {meaning} ({seen})."
    return failed("tls_handshake", seen, summary, next_step)


def alert_meaning(error: TlsFailure) -> tuple[str, str]:
    """What it says of the server, and the next step."""
    return next((text for part, text in _MEANINGS.items() if part in error.reason), _UNKNOWN)


def _alert(destination: Destination, service: ServiceEvidence, error: TlsFailure) -> Assessment:
    lenient, seen = service.lenient_tls, str(error)
    if lenient and lenient.alpn == "h2" and "NO_APPLICATION_PROTOCOL" in error.reason:
        return failed(
            "inconclusive",
            "it accepts only HTTP/2",
            f"{destination.label} speaks only HTTP/2, as gRPC servers do. netscli speaks HTTP/1.1.",
            "Try it with a client that speaks HTTP/2.",
        )
    meaning = alert_meaning(error)
    if error.certificate_requested and "ALERT" in error.reason:
        meaning = _CLIENT_CERTIFICATE
    elif lenient and meaning is not _CLIENT_CERTIFICATE:
        seen += f"; it offers {lenient.protocol} with {lenient.cipher_suite}"
        meaning = _OLD_VERSION if _is_old(lenient) else meaning
    elif service.nameless_tls:
        meaning = _UNKNOWN_NAME
    elif meaning is _NO_CIPHER and not destination.is_name:
        meaning = ("it may need a server name, and was given an address", "Use its name.")
    return _handshake_failed(destination, seen, *meaning)


def _is_old(agreed: Tls) -> bool:
    return agreed.protocol not in ("TLSv1.2", "TLSv1.3")


def _handshake_cut_short(
    evidence: Evidence, service: ServiceEvidence, session: ServiceAttempt
) -> Assessment:
    destination, error = evidence.destination, session.error
    if isinstance(error, Stalled) or service.hangs_up_unasked:
        return service_rules.session_failure(evidence, session)
    if lenient := service.lenient_tls:
        seen = f"{error}; it offers {lenient.protocol} with {lenient.cipher_suite}"
        return _handshake_failed(
            destination, seen, *(_OLD_VERSION if _is_old(lenient) else _NO_CIPHER)
        )
    if service.nameless_tls:
        return _handshake_failed(
            destination,
            f"{error}; a handshake with no server name works",
            f"the name {destination.host} is turned away, by the server or by a filter on the way",
            "Check the names that the server is set up for, and any firewall that filters by name.",
        )
    hung_up = "it hangs up on the handshake" if isinstance(error, HungUp) else "it is not TLS"
    return _handshake_failed(
        destination,
        str(error),
        hung_up,
        "Check the server's log and certificate, the backend of any forwarder, and any filter.",
    )


def _certificate(
    destination: Destination, session: ServiceAttempt, error: BadCertificate
) -> Assessment:
    fault = _certificate_fault(destination.host, session.tls, error)
    if fault.cause == "tls_untrusted" and session.trusts == "file":
        fault = replace(
            fault,
            summary=f"No authority in the file vouches for {destination.host}: {error}.",
            next_step="Have the server send its whole chain, or add its issuer to the file.",
        )
    if _would_be_verified(destination, session, fault):
        return fault
    return passed(fault.evidence, f"{fault.summary} Only a client that verifies it will fail.")


def _would_be_verified(
    destination: Destination, session: ServiceAttempt, fault: Assessment
) -> bool:
    """Where TLS is an option that clients rarely verify, a packaged certificate is no fault."""
    protocol, sslmode = session.protocol, destination.database.sslmode
    if session.trusts == "file" and not sslmode:
        return True
    if sslmode == "verify-ca":
        return fault.cause != "tls_name_mismatch"
    if sslmode:
        return sslmode == "verify-full"
    is_relay = protocol.name == "smtp" and destination.port == MAIL_RELAY_PORT
    is_optional = is_relay or protocol.name in ("ftp", "ldap", "postgresql")
    if protocol.in_tls or not is_optional or fault.cause == "tls_expired":
        return True
    if fault.cause == "tls_name_mismatch":
        return destination.is_name
    is_packaged = bool(session.tls and session.tls.self_signed)
    return not (is_packaged or is_relay or protocol.name == "postgresql")


def _certificate_fault(host: str, agreed: Tls | None, error: BadCertificate) -> Assessment:
    names = some_of(agreed.names) if agreed and agreed.names else agreed and agreed.subject
    seen = str(error)
    if agreed and agreed.not_after:
        seen += f"; for {names}, from {agreed.issuer}, until {agreed.not_after}"
    # OpenSSL stops at the first fault, but no trust would make an expired certificate work.
    if agreed and agreed.expired:
        also = " It is not trusted here either." if error.fault == "untrusted" else ""
        summary = f"The certificate of {host} expired on {agreed.not_after}.{also}"
        return failed("tls_expired", seen, summary, "Renew it, or check this machine's clock.")
    if error.fault == "expired":
        return failed(
            "tls_expired",
            seen,
            f"A certificate in the chain of {host} is outside its dates: {error}.",
            "Check this machine's clock, then the dates of each certificate that the server sends.",
        )
    if error.fault == "name_mismatch":
        return failed(
            "tls_name_mismatch",
            seen,
            f"The certificate is for {names or 'another name'}, not {host}.",
            "Use a name that it lists, or issue one that includes this one.",
        )
    return failed(
        "tls_untrusted",
        seen,
        f"The certificate of {host} is not trusted here: {error}.",
        "Have the server send its whole chain, or trust its issuer, as with SSL_CERT_FILE.",
    )
