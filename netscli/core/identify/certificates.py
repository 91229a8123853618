"""Reads the names and dates of X.509 certificates. Nothing is verified against a trust store."""

import warnings
from contextlib import suppress
from datetime import datetime

from cryptography import x509
from msgspec.structs import replace

from netscli.core.results import Tls
from netscli.core.text import capped

MAX_NAMES, MAX_CHAIN = 32, 16
MALFORMED = (
    ValueError,
    TypeError,
    KeyError,
    x509.InvalidVersion,
    x509.DuplicateExtension,
    x509.UnsupportedGeneralNameType,
)

# cryptography warns of oddities in other people's certificates, such as a negative serial number.
warnings.filterwarnings("ignore", module=__name__)


def with_certificate(session: Tls, der: bytes, now: datetime) -> Tls:
    try:
        certificate = x509.load_der_x509_certificate(der)
        not_after = certificate.not_valid_after_utc
        session = replace(
            session,
            subject=capped(certificate.subject.rfc4514_string()),
            issuer=capped(certificate.issuer.rfc4514_string()),
            not_after=not_after.isoformat().replace("+00:00", "Z"),
            days_left=(not_after - now).days,
            expired=not_after < now,
            self_signed=certificate.issuer == certificate.subject,
        )
        return replace(session, names=alternative_names(certificate)[:MAX_NAMES])
    except MALFORMED as error:
        return replace(session, error=capped(f"malformed certificate: {error}"))


def alternative_names(certificate: x509.Certificate) -> list[str]:
    try:
        names = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    except x509.ExtensionNotFound:
        return []
    found = [*names.get_values_for_type(x509.DNSName), *names.get_values_for_type(x509.IPAddress)]
    return [capped(str(name)) for name in found]


def covers(pattern: str, host: str) -> bool:
    """A wildcard stands for one whole label, the first (RFC 9525)."""
    pattern, host = pattern.lower().rstrip("."), host.lower().rstrip(".")
    return pattern in (host, f"*.{host.partition('.')[2]}")


def date_fault(chain: list[bytes], now: datetime) -> str | None:
    """Say which certificate is outside its dates. Raises ValueError if the leaf is malformed.

    Only the leaf and its issuer count. Servers go on sending expired cross-signatures further up
    the chain, and clients ignore them.
    """
    try:
        leaf = x509.load_der_x509_certificate(chain[0])
        if fault := _outside_dates(leaf, now):
            return f"{common_name(leaf)} {fault}"
    except MALFORMED as error:
        raise ValueError("malformed certificate") from error
    issuers = []
    for der in chain[1:MAX_CHAIN]:
        with suppress(*MALFORMED):
            if (other := x509.load_der_x509_certificate(der)).subject == leaf.issuer:
                issuers.append((_outside_dates(other, now), common_name(other)))
    if issuers and all(fault for fault, _ in issuers):
        fault, name = issuers[0]
        return f"the issuer {name} {fault}"
    return None


def _outside_dates(certificate: x509.Certificate, now: datetime) -> str | None:
    if now > (last := certificate.not_valid_after_utc):
        return f"expired on {last:%Y-%m-%d %H:%M} UTC"
    if now < (first := certificate.not_valid_before_utc):
        return f"is not valid until {first:%Y-%m-%d %H:%M} UTC"
    return None


def common_name(certificate: x509.Certificate) -> str:
    with suppress(*MALFORMED):
        subject = certificate.subject
        names = subject.get_attributes_for_oid(x509.NameOID.COMMON_NAME)
        if name := str(names[0].value) if names else subject.rfc4514_string():
            return capped(name, 100)
    return "a certificate with no name"
