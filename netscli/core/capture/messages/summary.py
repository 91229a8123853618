"""Chooses the protocol of a payload, so that scapy is loaded only for one that it can read."""

from collections.abc import Callable

from netscli.core.capture.headers import DNS_PORT, LONGEST_802_3, Headers
from netscli.core.capture.messages import dhcp, dns, http, neighbour, tls
from netscli.core.debug_log import DebugLog

log = DebugLog(__name__)

LLDP = 0x88CC
CDP_SNAP = b"\xaa\xaa\x03\0\0\x0c\x20\0"
MDNS_PORT, LLMNR_PORT = 5353, 5355
MAX_UNFINISHED = 256

# None if the bytes are not such a message.
Summariser = Callable[[bytes], str | None]
BY_UDP_PORT: dict[int | None, Summariser] = {
    **dict.fromkeys((DNS_PORT, MDNS_PORT, LLMNR_PORT), dns.summary),
    **dict.fromkeys((67, 68), dhcp.summary),
    **dict.fromkeys((546, 547), dhcp.summary_v6),
}


class SplitMessages:
    """Holds the start of a TLS hello or a DNS message until the segment that completes it."""

    def __init__(self) -> None:
        self._starts: dict[object, bytes] = {}

    def joined(self, headers: Headers, payload: bytes) -> bytes:
        ends = headers.source, headers.source_port, headers.destination, headers.destination_port
        message = self._starts.pop((ends, headers.sequence), b"") + payload
        is_dns = DNS_PORT in (headers.source_port, headers.destination_port)
        size = dns.size_over_tcp(message) if is_dns else tls.size_of_hello(message)
        if len(message) < size and len(payload) == headers.payload_length:
            if len(self._starts) >= MAX_UNFINISHED:
                del self._starts[next(iter(self._starts))]
            self._starts[ends, (headers.sequence + len(payload)) % 2**32] = message
        return message


def of_payload(headers: Headers, payload: bytes) -> str | None:
    ports = headers.source_port, headers.destination_port
    if headers.protocol == "UDP":
        if len(payload) < headers.payload_length:
            return None
        return _tried(BY_UDP_PORT.get(ports[1]) or BY_UDP_PORT.get(ports[0]) or http.ssdp, payload)
    if headers.protocol != "TCP":
        return None
    found = _tried(dns.summary_over_tcp, payload) if DNS_PORT in ports else None
    return found or _tried(tls.summary, payload) or _tried(http.summary, payload)


def of_link_frame(headers: Headers, data: bytes) -> str | None:
    payload = data[headers.payload_at :]
    if headers.ether_type == LLDP:
        return _tried(neighbour.lldp, payload)
    if (headers.ether_type or 0) <= LONGEST_802_3 and payload.startswith(CDP_SNAP):
        return _tried(neighbour.cdp, payload.removeprefix(CDP_SNAP))
    return None


def _tried(summarise: Summariser, message: bytes) -> str | None:
    try:
        return summarise(message)
    except Exception as error:  # scapy raises whatever a malformed field leads it to.
        log.debug("%s cannot read the message: %r", summarise.__module__, error)
        return None
