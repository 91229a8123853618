"""Tells a packet that was recorded twice, as on a bridge or a mirror port, from one sent twice."""

from netscli.core.capture.analysis.tally import MS
from netscli.core.capture.headers import Headers
from netscli.core.capture.numbers import SYN

ELSEWHERE_WITHIN = 100 * MS  # Less than a retransmission timer.
SAME_PLACE_WITHIN = MS // 2
REMEMBERED = 1024
ARP_BYTES = 28

Sighting = tuple[int, int, int, Headers]  # Time, frame, interface, headers.


class Copies:
    def __init__(self) -> None:
        self.count = 0
        # Each packet's first sighting. The older half is dropped.
        self._recent: dict[object, Sighting] = {}
        self._older: dict[object, Sighting] = {}

    def is_copy(
        self, packet: Headers, data: bytes, interface: int, now: int, frame: int, previous: int
    ) -> bool:
        """`previous` is the frame before this one in its conversation."""
        at, end = packet.transport_at, packet.payload_at
        # Checksums are left out, since a network card may fill them in between two sightings.
        if packet.tcp_flags is not None:
            content = data[at : at + 16] + data[at + 20 : end]
        elif packet.arp_operation is not None:
            content = data[packet.network_at : packet.network_at + ARP_BYTES]
        else:
            content = data[at : at + 2] + data[end : end + min(packet.payload_length, 48)]
        identity = packet.source, packet.destination, packet.ip_id, packet.payload_length, content
        if first := self._recent.get(identity) or self._older.get(identity):
            first_time, first_frame = first[:2]
            if _place(interface, packet) != _place(*first[2:]):
                copied = abs(now - first_time) < ELSEWHERE_WITHIN
            else:
                copied = now > 0 and abs(now - first_time) < SAME_PLACE_WITHIN
                copied = copied and self._cannot_be_resent(packet, first_frame == previous)
            if copied:
                self.count += 1
                return True
        if len(self._recent) == REMEMBERED:
            self._older, self._recent = self._recent, {}
        self._recent[identity] = now, frame, interface, packet
        return False

    def _cannot_be_resent(self, packet: Headers, back_to_back: bool) -> bool:
        if packet.ip_id:  # A sender would have given it a new one.
            return True
        # Data is resent this soon only if the peer asks. Bare ACKs and resets do come in runs.
        return back_to_back and bool(packet.payload_length or packet.tcp_flags == SYN or self.count)


def _place(interface: int, packet: Headers) -> object:
    return (
        interface, packet.interface, packet.passage, packet.ethernet_source, packet.vlans,
        packet.hop_limit, packet.network_at,
    )  # fmt: skip
