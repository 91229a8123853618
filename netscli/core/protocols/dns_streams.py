"""One DNS message and its reply on a connection: TCP, TLS (RFC 7858) or HTTPS (RFC 8484)."""

import ssl
from collections.abc import Iterator
from contextlib import closing, contextmanager

import h11

from netscli.core.policy import Target
from netscli.core.protocols.connection import Connection
from netscli.core.protocols.errors import BrokenResponse
from netscli.core.protocols.http import host_header
from netscli.core.protocols.tcp import TcpClient
from netscli.core.protocols.url import Url
from netscli.core.run import Run
from netscli.core.text import remote_text

MEDIA_TYPE = "application/dns-message"
MAX_MESSAGE_BYTES = 65_535


@contextmanager
def connected(
    server: Target, port: int, context: ssl.SSLContext, run: Run, timeout_s: float
) -> Iterator[Connection]:
    with closing(TcpClient(run, timeout_s)) as tcp:
        tcp.connect(server, port)
        yield Connection(tcp, server.name or server.label, lambda _: context)


def over_stream(connection: Connection, query: bytes) -> bytes:
    connection.ask(len(query).to_bytes(2) + query)
    return connection.read(int.from_bytes(connection.read(2)))


def over_https(connection: Connection, url: Url, query: bytes) -> bytes:
    """Some servers, such as Unbound, speak only HTTP/2, and some proxies only HTTP/1.1."""
    connection.start_tls(("h2", "http/1.1"))
    post = _post_http2 if connection.tls and connection.tls.alpn == "h2" else _post_http1
    headers = [
        ("accept", MEDIA_TYPE),
        ("content-type", MEDIA_TYPE),
        ("content-length", str(len(query))),
    ]
    body = b""
    for part in post(connection, url, headers, query):
        if len(body := body + part) > MAX_MESSAGE_BYTES:
            raise BrokenResponse("its reply is too long for a DNS message")
    return body


def _post_http1(
    connection: Connection, url: Url, headers: list[tuple[str, str]], query: bytes
) -> Iterator[bytes]:
    client = h11.Connection(h11.CLIENT)
    head = h11.Request(
        method="POST", target=url.path, headers=[("host", host_header(url)), *headers]
    )
    connection.ask(client.send(head) + client.send(h11.Data(query)))
    try:
        while not isinstance(event := client.next_event(), h11.EndOfMessage):
            if isinstance(event, h11.Response):
                _require_success(str(event.status_code))
            elif isinstance(event, h11.Data):
                yield bytes(event.data)
            elif event is h11.NEED_DATA or event is h11.PAUSED:
                client.receive_data(connection.read_some())
    except h11.RemoteProtocolError:
        raise BrokenResponse("its reply is not HTTP") from None


def _post_http2(
    connection: Connection, url: Url, headers: list[tuple[str, str]], query: bytes
) -> Iterator[bytes]:
    from h2 import events, exceptions
    from h2.connection import H2Connection

    client = H2Connection()
    client.initiate_connection()
    request = {":method": "POST", ":scheme": "https", ":authority": host_header(url)}
    client.send_headers(1, [*request.items(), (":path", url.path), *headers])
    client.send_data(1, query, end_stream=True)
    try:
        while True:
            connection.ask(client.data_to_send())
            for event in client.receive_data(connection.read_some()):
                if isinstance(event, events.ResponseReceived):
                    _require_success(remote_text(dict(event.headers)[b":status"]))
                elif isinstance(event, events.DataReceived):
                    yield event.data
                elif isinstance(event, events.StreamEnded):
                    return
                elif isinstance(event, events.StreamReset):
                    raise BrokenResponse("it reset the HTTP/2 stream")
    except exceptions.H2Error:
        raise BrokenResponse("its reply is not valid HTTP/2") from None


def _require_success(status: str) -> None:
    if not status.startswith("2"):
        raise BrokenResponse(f"HTTP status {status}. Check the URL's path")
