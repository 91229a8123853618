"""The client's side of TLS, over any channel, with each failure told apart."""

import ssl
from collections.abc import Callable, Iterator, Sequence
from typing import Protocol, TypeVar

from netscli.core.identify.tls import describe_session
from netscli.core.protocols.errors import (
    BadCertificate,
    CertificateFault,
    HungUp,
    TlsFailure,
    UnexpectedReply,
)
from netscli.core.protocols.tls_records import ALERT, HANDSHAKE
from netscli.core.results import Tls
from netscli.core.system import trust
from netscli.core.text import capped

T = TypeVar("T")

CERTIFICATE_REQUEST = 13
MAX_FLIGHT_BYTES = 65_536
STRICT_CIPHERS = "DEFAULT:@SECLEVEL=2"  # Python's own list lacks suites that curl has.
# OpenSSL's X509_V_ERR_ numbers: not yet valid, expired, and the wrong host name or address.
_FAULTS: dict[int, CertificateFault] = {
    9: "expired", 10: "expired", 62: "name_mismatch", 64: "name_mismatch",
    # macOS: errSecCertificateExpired, errSecCertificateNotValidYet and errSecHostNameMismatch.
    -67818: "expired", -67819: "expired", -67602: "name_mismatch",
    # Windows: CERT_E_EXPIRED, which also means not yet valid, and CERT_E_CN_NO_MATCH.
    0x800B0101: "expired", 0x800B010F: "name_mismatch",
}  # fmt: skip
_WEAKNESSES = {66: "EE_KEY_TOO_SMALL", 67: "CA_KEY_TOO_SMALL", 68: "CA_MD_TOO_WEAK"}


class Channel(Protocol):
    def send(self, data: bytes) -> None: ...
    def receive(self) -> bytes: ...


def client_context(
    alpn: Sequence[str] = (), *, verify: bool, authorities: str | None = None
) -> ssl.SSLContext:
    """With `verify`, as strict as curl or a browser. Without, it accepts any server at all."""
    if verify:
        context = trust.client_context(authorities)
        context.set_ciphers(STRICT_CIPHERS)
    else:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname = False
        context.verify_mode = ssl.CERT_NONE
        context.minimum_version = ssl.TLSVersion.MINIMUM_SUPPORTED
        context.set_ciphers("ALL:@SECLEVEL=0")
        context.options |= 0x4  # OP_LEGACY_SERVER_CONNECT, named from Python 3.12.
    if alpn:
        context.set_alpn_protocols(alpn)
    return context


def on_certificate_request(context: ssl.SSLContext, notify: Callable[[], None]) -> None:
    """TLS 1.3 encrypts the server's request for a client certificate, so only OpenSSL sees it."""

    def watch(_: object, way: str, version: int, record: int, message: int, data: bytes) -> None:
        if (way, record, message) == ("read", HANDSHAKE, CERTIFICATE_REQUEST):
            notify()

    context._msg_callback = watch  # type: ignore[attr-defined]


def is_record(data: bytes) -> bool:
    """Whether these first bytes could begin a server's answer to a ClientHello."""
    return data[:1] in (bytes([ALERT]), bytes([HANDSHAKE])) and data[1:2] in (b"", b"\x03")


def plain_handshake_types(flight: bytes) -> Iterator[int]:
    """The types of the handshake messages that come before encryption starts."""
    messages = b""
    while len(flight) >= 5 and flight[0] == HANDSHAKE:
        end = 5 + int.from_bytes(flight[3:5])
        messages, flight = messages + flight[5:end], flight[end:]
    while len(messages) >= 4:
        yield messages[0]
        messages = messages[4 + int.from_bytes(messages[1:4]) :]


def _rejection(error: ssl.SSLCertVerificationError) -> BadCertificate | TlsFailure:
    """The code is OpenSSL's or the system's, which never overlap. truststore may give none."""
    code = getattr(error, "verify_code", 0)
    if code in _WEAKNESSES:
        return TlsFailure(_WEAKNESSES[code])
    fault = _FAULTS.get(code, "untrusted")
    words = getattr(error, "verify_message", None) or str(error.args[0])
    return BadCertificate(fault, capped(words).removesuffix("."))


class TlsChannel:
    def __init__(self, inner: Channel, context: ssl.SSLContext, name: str | None) -> None:
        self._inner = inner
        self._incoming, self._outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        self._session = context.wrap_bio(self._incoming, self._outgoing, server_hostname=name)
        self._flight = b""  # The start of what the server sent, for explaining a failure.

    def shake_hands(self) -> Tls:
        # truststore verifies only here, and not in the handshake that a first read would make.
        self._drive(self._session.do_handshake)
        return describe_session(self._session)

    def sent_chain(self) -> list[bytes]:
        """The server's certificates in DER, in the order in which it sent them."""
        return self._chain("get_unverified_chain")

    def verified_chain(self) -> list[bytes]:
        """From the leaf to the authority that OpenSSL trusts, or as far as it got."""
        return self._chain("get_verified_chain")

    def _chain(self, method: str) -> list[bytes]:
        # Public only from Python 3.13. truststore relies on the inner object in the same way.
        chain = getattr(self._session._sslobj, method)() or ()  # type: ignore[attr-defined]
        return [ssl.PEM_cert_to_DER_cert(certificate.public_bytes()) for certificate in chain]

    def send(self, data: bytes) -> None:
        self._drive(lambda: self._session.write(data))

    def receive(self) -> bytes:
        if not (data := self._drive(lambda: self._session.read(65_536))):
            raise HungUp
        return data

    def _drive(self, operation: Callable[[], T]) -> T:
        while True:
            try:
                return operation()
            except ssl.SSLWantReadError:
                pass
            except ssl.SSLZeroReturnError:
                raise HungUp from None
            except ssl.SSLCertVerificationError as error:
                raise _rejection(error) from None
            except ssl.SSLError as error:
                raise self._failure(getattr(error, "reason", None) or "PROTOCOL_ERROR") from None
            finally:
                self._inner.send(self._outgoing.read())
            self._feed()

    def _feed(self) -> None:
        data = self._inner.receive()
        self._flight += data[: MAX_FLIGHT_BYTES - len(self._flight)]
        if not is_record(self._flight):
            raise UnexpectedReply(self._flight)
        self._incoming.write(data)

    def _failure(self, reason: str) -> TlsFailure:
        requested = CERTIFICATE_REQUEST in plain_handshake_types(self._flight)
        return TlsFailure(reason, certificate_requested=requested)
