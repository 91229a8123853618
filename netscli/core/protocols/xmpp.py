"""XMPP (RFC 6120) as far as STARTTLS."""

import re
from html import escape

from netscli.core.protocols.connection import Connection
from netscli.core.protocols.errors import Refusal, StartTlsRefusal
from netscli.core.text import remote_text

TLS_NAMESPACE = b"urn:ietf:params:xml:ns:xmpp-tls"
_END_OF_FEATURES = rb"</(?:stream:)?(?:features|error)>|<(?:stream:)?features[^<>]*/>"
_STREAM_ERROR = re.compile(rb"<(?:stream:)?error[^<>]*>\s*<([a-z-]+)")
_ADVICE = "Name the XMPP domain that it serves with --sni."


def start_tls(connection: Connection, *, as_server: bool = False) -> None:
    """If the server has TLS. It chooses the certificate by the domain that the stream is to."""
    connection.ask(
        f"<?xml version='1.0'?><stream:stream to='{escape(connection.host.rstrip('.'))}' "
        f"version='1.0' xmlns='jabber:{'server' if as_server else 'client'}' "
        "xmlns:stream='http://etherx.jabber.org/streams'>".encode()
    )
    connection.expect(rb"\s*(?:<\?xml[^<>]*>\s*)?(?:<stream|$)|\s*<\?xml[^<>]*$", 64)
    features = _read_through(connection, _END_OF_FEATURES)
    if error := _STREAM_ERROR.search(features):
        raise Refusal(remote_text(error[1]), _ADVICE if error[1] == b"host-unknown" else "")
    if TLS_NAMESPACE in features:
        connection.ask(b"<starttls xmlns='" + TLS_NAMESPACE + b"'/>")
        answer = _read_through(connection, rb"<proceed[^<>]*/>|</proceed>|<failure|</stream:")
        if b"<proceed" not in answer:
            raise StartTlsRefusal(remote_text(answer))
        connection.start_tls()


def _read_through(connection: Connection, end: bytes) -> bytes:
    while not re.search(end, connection.buffer):
        connection.fill()
    return connection.read_some()
