"""What makes each TCP service answer. None logs in, guesses or changes anything."""

import struct
from collections.abc import Callable
from functools import partial

from msgspec import Struct

from netscli import __version__
from netscli.core.identify import replies
from netscli.core.identify.identity import ServiceIdentity
from netscli.core.policy import Target
from netscli.core.protocols import rdp
from netscli.core.protocols.udp_payloads import dns_version_request


class ServiceProbe(Struct, frozen=True):
    """One with no parser is answered by a greeting or a web response, which any may be."""

    request: bytes
    parse: Callable[[bytes], ServiceIdentity | None] | None = None

    def is_answered_by(self, reply: bytes) -> bool:
        return bool(replies.refuser(reply) or (self.parse and self.parse(reply)))


def web_page(target: Target, port: int) -> ServiceProbe:
    """Only for a known web server: Redis logs a Host line as an attack."""
    host = target.name or (f"[{target.ip}]" if target.is_ipv6 else target.ip)
    authority = host if port in (80, 443) else f"{host}:{port}"
    return ServiceProbe(
        f"GET / HTTP/1.1\r\nHost: {authority}\r\nUser-Agent: netscli/{__version__}\r\n"
        "Accept: */*\r\nConnection: close\r\n\r\n".encode()
    )


def _dns() -> ServiceProbe:
    query = dns_version_request()
    request = struct.pack("!H", len(query)) + query
    return ServiceProbe(request, partial(replies.dns, request=request))


def _smb_negotiate() -> bytes:
    """MS-SMB2 3.3.5.3: the SMB 1 form, which servers of every dialect answer."""
    dialects = b"\x02NT LM 0.12\0\x02SMB 2.002\0\x02SMB 2.???\0"
    negotiate, flags, more_flags = 0x72, 0x18, 0xC853
    header = struct.pack("<4sB4xBH20x", b"\xffSMB", negotiate, flags, more_flags)
    message = header + struct.pack("<BH", 0, len(dialects)) + dialects
    return struct.pack("!I", len(message)) + message


# RTSP answers this, and HTTP, Redis and memcached each refuse it in their own words.
OPTIONS = ServiceProbe(b"OPTIONS * RTSP/1.0\r\nCSeq: 1\r\n\r\n")
HTTP = ServiceProbe(b"GET / HTTP/1.0\r\n\r\n")
NOOP = ServiceProbe(b"NOOP\r\n", replies.noop)
REDIS = ServiceProbe(b"INFO server\r\n", replies.redis)
MEMCACHED = ServiceProbe(b"version\r\n", replies.memcached)
FOLLOW_UPS = {"redis": REDIS, "memcached": MEMCACHED}
DNS = _dns()
SMB = ServiceProbe(_smb_negotiate(), replies.smb)
RDP = ServiceProbe(rdp.CONNECTION_REQUEST, replies.rdp)
# These two ask for version 99 of the protocol, which is refused before any login can begin.
POSTGRESQL = ServiceProbe(struct.pack("!IHH", 9, 99, 0) + b"\0", replies.postgresql)
MQTT = ServiceProbe(b"\x10\x13\0\x04MQTT\x63\x02\0\x0a\0\x07netscli", replies.mqtt)
