"""The certificates that a server sent: what each says, and which of them lead on from the leaf."""

import hashlib
import ssl
import warnings
from contextlib import suppress
from datetime import datetime
from ipaddress import ip_address
from typing import TypeVar

from cryptography import x509
from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import AuthorityInformationAccessOID
from msgspec import Struct
from msgspec.structs import replace

from netscli.core.identify.certificates import (
    MALFORMED,
    MAX_CHAIN,
    alternative_names,
    common_name,
    covers,
)
from netscli.core.text import capped
from netscli.features.tls.results import ChainCertificate

E = TypeVar("E", bound=x509.ExtensionType)

# cryptography warns of oddities in other people's certificates, such as a negative serial number.
warnings.filterwarnings("ignore", module=__name__)


class ParsedCertificate(Struct, eq=False):
    der: bytes
    certificate: x509.Certificate
    row: ChainCertificate

    @property
    def name(self) -> str:
        return common_name(self.certificate)

    @property
    def names_its_issuers_url(self) -> bool:
        access = _extension(self.certificate, x509.AuthorityInformationAccess) or ()
        issuers = AuthorityInformationAccessOID.CA_ISSUERS
        return any(description.access_method == issuers for description in access)

    def is_in_date(self, now: datetime) -> bool:
        return self.certificate.not_valid_before_utc <= now <= self.certificate.not_valid_after_utc

    def is_for(self, host: str) -> bool:
        """As OpenSSL matches: a wildcard is one label, and the subject counts with no DNS name."""
        listed = _extension(self.certificate, x509.SubjectAlternativeName)
        with suppress(ValueError):
            address = ip_address(host)
            return bool(listed and address in listed.get_values_for_type(x509.IPAddress))
        names = (listed and listed.get_values_for_type(x509.DNSName)) or [self.name]
        return any(covers(name, host) for name in names)


class SentChain(Struct):
    rows: list[ChainCertificate]  # The leaf, then the rest as they were sent.
    parsed: list[ParsedCertificate]  # Those that could be.
    path: list[ParsedCertificate]  # The leaf, its issuer, and so on. Empty if it is malformed.


def read_chain(sent: list[bytes], now: datetime, *, has_first_key: bool) -> SentChain:
    """With `has_first_key`, the server has proved that the first certificate is its own."""
    rows, parsed = [], []
    for position, der in enumerate(sent):
        try:
            parsed.append(parse(der, position, now))
            rows.append(parsed[-1].row)
        except MALFORMED as error:
            rows.append(replace(_bare_row(der, position), error=capped(str(error))))
    if not rows or rows[0].error:
        return SentChain(rows, parsed, [])
    leaf = parsed[0]
    if leaf.row.is_ca and not has_first_key:
        leaf = next((other for other in parsed if not other.row.is_ca), leaf)
    rows.insert(0, rows.pop(leaf.row.position))
    return SentChain(rows, parsed, _path(leaf, parsed, now))


def parse(der: bytes, position: int, now: datetime) -> ParsedCertificate:
    """Raises one of `MALFORMED`."""
    certificate = x509.load_der_x509_certificate(der)
    constraints = _extension(certificate, x509.BasicConstraints)
    key, key_bits = _key(certificate)
    serial = f"{certificate.serial_number:X}"
    row = replace(
        _bare_row(der, position),
        subject=capped(certificate.subject.rfc4514_string()),
        issuer=capped(certificate.issuer.rfc4514_string()),
        names=alternative_names(certificate),
        not_before=_iso(certificate.not_valid_before_utc),
        not_after=_iso(certificate.not_valid_after_utc),
        days_left=(certificate.not_valid_after_utc - now).days,
        key=key,
        key_bits=key_bits,
        signature=_algorithm(certificate.signature_algorithm_oid),
        serial=capped(serial.zfill(len(serial) + len(serial) % 2)),
        is_ca=bool(constraints and constraints.ca),
        self_signed=_is_issued_by(certificate, certificate),
    )
    return ParsedCertificate(der, certificate, row)


def _bare_row(der: bytes, position: int) -> ChainCertificate:
    fingerprint = hashlib.sha256(der).digest().hex(":").upper()
    pem = ssl.DER_cert_to_PEM_cert(der)
    return ChainCertificate(position=position, names=[], fingerprint=fingerprint, pem=pem)


def _path(
    leaf: ParsedCertificate, sent: list[ParsedCertificate], now: datetime
) -> list[ParsedCertificate]:
    path = [leaf]
    while not path[-1].row.self_signed and len(path) < MAX_CHAIN:
        used = {step.der for step in path}
        issuers = [
            other
            for other in sent
            if other.der not in used and _is_issued_by(path[-1].certificate, other.certificate)
        ]
        if not issuers:
            break
        path.append(max(issuers, key=lambda issuer: issuer.is_in_date(now)))
    return path


def _is_issued_by(certificate: x509.Certificate, issuer: x509.Certificate) -> bool:
    if certificate.issuer.rfc4514_string().casefold() != issuer.subject.rfc4514_string().casefold():
        return False
    try:
        certificate.verify_directly_issued_by(issuer)
    except InvalidSignature:
        return False
    except (ValueError, TypeError, UnsupportedAlgorithm):
        pass  # cryptography cannot check it, as with SHA-1, so the names decide.
    return True


def _key(certificate: x509.Certificate) -> tuple[str, int | None]:
    try:
        key = certificate.public_key()
    except (ValueError, UnsupportedAlgorithm):
        return "unknown", None
    if isinstance(key, ec.EllipticCurvePublicKey):
        return f"EC {key.curve.name}", key.key_size
    kind, bits = type(key).__name__.removesuffix("PublicKey"), getattr(key, "key_size", None)
    return f"{kind} {bits}" if bits else kind, bits


def _algorithm(oid: x509.ObjectIdentifier) -> str:
    return capped(oid.dotted_string) if oid._name == "Unknown OID" else oid._name


def _extension(certificate: x509.Certificate, kind: type[E]) -> E | None:
    try:
        return certificate.extensions.get_extension_for_class(kind).value
    except x509.ExtensionNotFound:
        return None


def _iso(time: datetime) -> str:
    return time.isoformat().replace("+00:00", "Z")
