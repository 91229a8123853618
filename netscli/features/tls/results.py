"""What `tls` reports."""

from typing import Literal

from netscli.core.results import Finding, Row

TlsCode = Literal[
    "unreachable", "no_tls", "handshake_failed", "client_certificate_required",
    "malformed_certificate", "expired", "not_yet_valid", "expires_soon", "name_mismatch",
    "no_alternative_names", "self_signed", "untrusted", "missing_intermediate", "wrong_order",
    "superfluous_certificate", "weak_key", "weak_signature", "old_versions",
]  # fmt: skip
Severity = Literal["error", "warning"]


class ChainCertificate(Row, kw_only=True):
    """One that cannot be parsed has only its position, fingerprint and error."""

    position: int  # Where the server sent it, from 0.
    subject: str | None = None
    issuer: str | None = None
    names: list[str]
    not_before: str | None = None
    not_after: str | None = None
    days_left: int | None = None
    key: str | None = None  # Such as "RSA 2048" or "EC secp256r1".
    key_bits: int | None = None
    signature: str | None = None
    serial: str | None = None
    fingerprint: str  # SHA-256.
    is_ca: bool | None = None
    self_signed: bool | None = None
    error: str | None = None
    pem: str | None = None


class TlsFinding(Finding):
    code: TlsCode
    severity: Severity  # An error makes a client that verifies fail.
    next_step: str
    position: int | None = None  # Of the certificate, if it is about one that was sent.


class TlsReport(Row, kw_only=True):
    host: str
    ip: str
    port: int
    server_name: str  # What the certificate is checked against. An address is not sent as SNI.
    starttls: str | None
    protocol: str | None
    cipher_suite: str | None
    alpn: str | None
    trusted: bool | None  # None if it could not be tested.
    days_left: int | None  # Until the first certificate that clients rely on expires.
    client_certificate: Literal["optional", "required"] | None
    versions: list[str]
    versions_refused: list[str]
    versions_untested: list[str]
    chain: list[ChainCertificate]
    findings: list[TlsFinding]
