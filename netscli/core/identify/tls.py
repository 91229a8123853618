"""Describes a finished TLS handshake: its version, cipher suite and certificate."""

from datetime import UTC, datetime
from ssl import SSLObject, SSLSocket

from netscli.core.results import Tls


def describe_session(session: SSLSocket | SSLObject) -> Tls:
    cipher, der = session.cipher(), session.getpeercert(binary_form=True)
    negotiated = Tls(
        protocol=session.version(),
        cipher_suite=cipher and cipher[0],
        alpn=session.selected_alpn_protocol(),
    )
    return with_leaf(negotiated, der)


def with_leaf(session: Tls, der: bytes | None) -> Tls:
    from netscli.core.identify.certificates import with_certificate  # cryptography loads slowly.

    return with_certificate(session, der, datetime.now(UTC)) if der else session
