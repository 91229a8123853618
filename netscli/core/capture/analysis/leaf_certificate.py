"""What is wrong with the certificate that a TLS peer presents, apart from its dates."""

import warnings
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from functools import lru_cache

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from msgspec import Struct

from netscli.core.capture.report import CaptureFindingCode
from netscli.core.identify.certificates import MALFORMED, common_name, covers
from netscli.core.text import capped, some_of

# Public authorities gave up 1,024-bit keys with 2013, and browsers refused SHA-1 from 2017.
FEWEST_BITS, FEWEST_BITS_BEFORE_2014, FEWEST_CURVE_BITS = 2048, 1024, 224
BROKEN_SINCE = {"md5": 2009, "sha1": 2017}

warnings.filterwarnings("ignore", module=__name__)  # About oddities in other people's certificates.


class _Leaf(Struct):
    name: str
    host_names: list[str]
    is_self_signed: bool
    key_kind: str = ""
    key_bits: int = 0
    digest: str = ""


def leaf_faults(
    der: bytes, then: datetime, *, is_server: bool, asked_for: str | None
) -> Iterator[tuple[CaptureFindingCode, str]]:
    """Raises ValueError if the certificate is malformed."""
    try:
        leaf = _read(der)
    except MALFORMED as error:
        raise ValueError("malformed certificate") from error
    if asked_for and not any(covers(name, asked_for) for name in leaf.host_names):
        names = some_of([capped(name, 100) for name in leaf.host_names], 3) or "no host"
        yield "tls_name_mismatch", f"asked for {capped(asked_for, 100)} and got one for {names}"
    if is_server and leaf.is_self_signed:  # A server usually knows its clients' certificates.
        yield "tls_self_signed", leaf.name
    fewest = FEWEST_BITS if then.year >= 2014 else FEWEST_BITS_BEFORE_2014
    if 0 < leaf.key_bits < (FEWEST_CURVE_BITS if leaf.key_kind == "EC" else fewest):
        yield "tls_weak_certificate", f"{leaf.name} has a {leaf.key_bits}-bit {leaf.key_kind} key"
    elif not leaf.is_self_signed and then.year >= BROKEN_SINCE.get(leaf.digest, then.year + 1):
        yield "tls_weak_certificate", f"{leaf.name} is signed with {leaf.digest.upper()}"


@lru_cache(64)
def _read(der: bytes) -> _Leaf:
    certificate = x509.load_der_x509_certificate(der)
    subject = certificate.subject
    common = [str(name.value) for name in subject.get_attributes_for_oid(x509.NameOID.COMMON_NAME)]
    host_names: list[str] = []
    own_key = signing_key = None
    for extension in certificate.extensions:
        if isinstance(value := extension.value, x509.SubjectAlternativeName):
            host_names = value.get_values_for_type(x509.DNSName)
            addresses = map(str, value.get_values_for_type(x509.IPAddress))
            host_names = [*(host_names or common), *addresses]
        elif isinstance(value, x509.SubjectKeyIdentifier):
            own_key = value.digest
        elif isinstance(value, x509.AuthorityKeyIdentifier):
            signing_key = value.key_identifier
    has_other_signer = own_key and signing_key and own_key != signing_key
    leaf = _Leaf(
        name=common_name(certificate),
        host_names=host_names or common,
        is_self_signed=certificate.issuer == subject and not has_other_signer,
    )
    with suppress(UnsupportedAlgorithm):
        key = certificate.public_key()
        leaf.key_bits = getattr(key, "key_size", 0)  # Edwards keys have one size, and do not say.
        if isinstance(key, ec.EllipticCurvePublicKey):
            leaf.key_kind = "EC"
        elif leaf.key_bits:
            leaf.key_kind = "RSA" if isinstance(key, rsa.RSAPublicKey) else "DSA"
        if digest := certificate.signature_hash_algorithm:
            leaf.digest = digest.name
    return leaf
