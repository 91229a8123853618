"""Tells a packet that was recorded twice, as on a bridge or a mirror port, from one sent twice."""

from netscli.core.capture.analysis.finding_counter import MS
from netscli.core.capture.headers import Headers
from netscli.core.capture.numbers import SYN
from netscli.core.protocols.dhcp import SERVER_PORT as DHCP_PORT

# How long after a packet its duplicate may come. Stronger evidence allows a longer time.
CERTAIN_WITHIN = 100 * MS  # Less than a retransmission timer.
LIKELY_WITHIN = 5 * MS
POSSIBLE_WITHIN = MS // 2
REMEMBERED = 2048
ARP_BYTES, DHCP_BYTES = 28, 576

FirstSeen = tuple[int, int, int, Headers]  # Time, frame, interface, headers.


class DuplicateDetector:
    def __init__(self) -> None:
        self.count = 0
        # When each packet was first seen. `_older` is dropped when `_recent` fills.
        self._recent: dict[object, FirstSeen] = {}
        self._older: dict[object, FirstSeen] = {}
        self._older_matters_until = 0

    def is_duplicate(
        self,
        packet: Headers,
        data: bytes,
        interface: int,
        now: int,
        frame: int,
        previous: int,
        has_duplicates: bool,
    ) -> bool:
        """`previous` is the flow's last frame, and `has_duplicates` says if it has had any."""
        at, end = packet.transport_at, packet.payload_at
        # Checksums are left out, since a network card may fill them in between two capture points.
        if packet.tcp_flags is not None:
            content = data[at : at + 16] + data[at + 20 : end]
        elif packet.arp_operation is not None:
            content = data[packet.network_at : packet.network_at + ARP_BYTES]
        elif DHCP_PORT in (packet.source_port, packet.destination_port):
            content = packet.payload(data)[:DHCP_BYTES]  # Its type comes late in the message.
        else:
            content = data[at : at + 2] + data[end : end + min(packet.payload_length, 48)]
        identity = packet.source, packet.destination, packet.ip_id, packet.payload_length, content
        sighting = now, frame, interface, packet
        first = self._recent.setdefault(identity, sighting)
        if first is sighting and now < self._older_matters_until:
            first = self._older.get(identity, sighting)
        if first is not sighting:
            first_time, first_frame = first[:2]
            if _capture_point(interface, packet) != _capture_point(*first[2:]):
                window = CERTAIN_WITHIN
            elif now > 0:
                window = self._window(packet, first_frame == previous, has_duplicates)
            else:  # With no times, a copy cannot be told from a repeat.
                window = 0
            if abs(now - first_time) < window:
                self.count += 1
                self._recent[identity] = first
                return True
            self._recent[identity] = sighting
        if len(self._recent) >= REMEMBERED:
            self._older, self._recent = self._recent, {}
            self._older_matters_until = now + CERTAIN_WITHIN
        return False

    def _window(self, packet: Headers, back_to_back: bool, has_duplicates: bool) -> int:
        if packet.ip_id:  # A retransmission would have a new IP ID.
            return CERTAIN_WITHIN
        flags = packet.tcp_flags or 0
        # TCP resends data this soon only if the peer asks.
        if has_duplicates or flags & SYN or (back_to_back and flags and packet.payload_length):
            return LIKELY_WITHIN
        # Identical datagrams, bare ACKs and resets really are sent back to back.
        return POSSIBLE_WITHIN if back_to_back and (packet.payload_length or self.count) else 0


def _capture_point(interface: int, packet: Headers) -> object:
    return (
        interface, packet.interface, packet.direction, packet.ethernet_source, packet.vlans,
        packet.hop_limit, packet.network_at, packet.network_id,
    )  # fmt: skip
