"""Fetches the description that a device announced, from that device and nowhere else."""

from contextlib import closing, suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from netscli import __version__
from netscli.core import clock
from netscli.core.debug_log import DebugLog
from netscli.core.identify import http
from netscli.core.identify.descriptions import parse_dpws_metadata, parse_upnp_description
from netscli.core.identify.traits import DeviceDescription
from netscli.core.policy import Target
from netscli.core.ports import PRINTER_PORTS
from netscli.core.protocols.errors import SessionError
from netscli.core.protocols.tcp import TcpClient
from netscli.core.protocols.url import Url, split_url
from netscli.core.protocols.ws_discovery import metadata_request
from netscli.core.run import Run

log = DebugLog(__name__)

MAX_BYTES, MAX_S = 65_536, 1.5


def own_url(location: str, target: Target) -> Url | None:
    """None unless it is plain HTTP to the target's own address, on a port that prints nothing."""
    try:
        parts = urlsplit(location)
        address = ip_address((parts.hostname or "").partition("%")[0])
        port = 80 if parts.port is None else parts.port
    except ValueError:
        return None
    scheme, path = split_url(location) or ("", "")
    if scheme != "http" or address != ip_address(target.ip) or not port or port in PRINTER_PORTS:
        return None
    return Url(scheme, target.ip, port, path)


def fetch_description(
    target: Target, url: Url, run: Run, *, wsd_endpoint: str | None = None
) -> DeviceDescription | None:
    """UPnP's, or with an endpoint DPWS's. No redirect is followed."""
    body = b"" if wsd_endpoint is None else metadata_request(wsd_endpoint)
    head = f"{'POST' if body else 'GET'} {url.path} HTTP/1.1\r\nHost: {url.authority}\r\n"
    head += f"User-Agent: netscli/{__version__} UPnP/1.1\r\nConnection: close\r\n"
    if body:
        head += f"Content-Type: application/soap+xml\r\nContent-Length: {len(body)}\r\n"
    reply = _exchange(target, url.port, f"{head}\r\n".encode() + body, run)
    log.debug("%s sent %d bytes of description", target.label, len(reply))
    parse = parse_dpws_metadata if body else parse_upnp_description
    return parse(http.successful_body(reply))


def _exchange(target: Target, port: int, request: bytes, run: Run) -> bytes:
    """As much of the reply as came within the limits."""
    reply, deadline = b"", clock.now() + MAX_S
    with closing(TcpClient(run, MAX_S)) as client, suppress(SessionError):
        client.connect(target, port)
        client.send(request)
        while len(reply) < MAX_BYTES and clock.now() < deadline and not http.has_ended(reply):
            reply += client.receive()
    return reply[:MAX_BYTES]
