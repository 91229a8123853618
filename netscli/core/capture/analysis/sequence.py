"""Tracks sequence numbers, to tell new data from retransmitted and reordered segments."""

from typing import Literal

from msgspec import Struct

from netscli.core.capture.analysis.certificates import TlsFlight
from netscli.core.capture.analysis.finding_counter import MS
from netscli.core.capture.analysis.network_delay import Stall
from netscli.core.capture.headers import Headers
from netscli.core.capture.numbers import FIN, SYN
from netscli.core.protocols.tls_handshake import WRAP

SegmentVerdict = Literal["new", "out_of_order", "lost_and_resent", "repeated", "probe"]

HALF = WRAP // 2
MAX_GAPS = 64
FAST_RETRANSMIT_WITHIN = 20 * MS
NEARBY_IDS = 256


class Gap(Struct, gc=False):
    start: int
    end: int
    # Of the segment that jumped over it.
    time: int
    ip_id: int


class TcpDirection(Struct, gc=False):
    """One direction of a connection. A position is a sequence number that does not wrap."""

    initial: int | None = None  # The sequence number of its SYN.
    expected: int | None = None  # The position after the furthest byte seen.
    gaps: tuple[Gap, ...] = ()
    acknowledged: int | None = None
    acknowledged_at: int = 0
    repeated_acks: int = 0
    window: int | None = None
    record_at: int = -WRAP  # The position of the next TLS record or DNS message.
    record_start: bytes = b""  # The start of a header that the last segment cut.
    unread_until: int = -WRAP  # The end of a record or a body whose bytes no rule needs.
    sent_at: int = 0  # When it last sent new data.
    resent_at: int = 0
    stall: Stall | None = None
    flight: TlsFlight | None = None  # Its part of a TLS handshake.

    def position(self, sequence: int) -> int:
        if self.expected is None:
            return sequence
        return self.expected + (sequence - self.expected + HALF) % WRAP - HALF

    def take(
        self,
        packet: Headers,
        start: int,
        size: int,
        peer: "TcpDirection",
        now: int,
        round_trip: int,
    ) -> SegmentVerdict:
        """Judge a segment that uses `size` sequence numbers, and remember it."""
        end, control = start + size, (packet.tcp_flags or 0) & (SYN | FIN)
        if start == self.expected and size > 1:
            self.expected = end
            return "new"
        if self.expected is None:  # What went before the capture began may still arrive.
            self.expected = start if control & SYN else start - HALF
        if size == 1 and not control:
            if peer.window == 0 and start >= self.expected - 1:
                return "probe"
            # A keep-alive repeats a byte that the peer already has.
            if end == self.expected and peer.acknowledged != packet.sequence:
                return "probe"
        if start >= self.expected or (start == self.expected - 1 and size > 1 and not control):
            if start > self.expected:
                gap = Gap(self.expected, start, now, packet.ip_id)
                self.gaps = (*self.gaps[1 - MAX_GAPS :], gap)
            self.expected = end
            return "new"
        self.expected = max(self.expected, end)
        if not (filled := self._fill(start, end)):
            return "repeated"
        if 0 < (filled.ip_id - packet.ip_id) % 2**16 < NEARBY_IDS and packet.ip_id:
            return "out_of_order"  # It was sent before the segment that overtook it.
        sent_later = 0 < (packet.ip_id - filled.ip_id) % 2**16 < NEARBY_IDS and filled.ip_id
        if sent_later and peer.acknowledged_at >= filled.time:
            return "lost_and_resent"
        asked_for = (
            peer.repeated_acks >= 2
            and peer.acknowledged == packet.sequence
            and now - peer.acknowledged_at < FAST_RETRANSMIT_WITHIN
        )
        # A sender needs a round trip to learn of a loss.
        return "lost_and_resent" if asked_for or now - filled.time >= round_trip else "out_of_order"

    def _fill(self, start: int, end: int) -> Gap | None:
        """Take these bytes out of the gaps. Returns the gap that held them all, if one did."""
        holder, left = None, []
        for gap in self.gaps:
            if gap.start <= start and end <= gap.end:
                holder = gap
            if gap.end <= start or end <= gap.start:
                left.append(gap)
                continue
            for first, last in ((gap.start, start), (end, gap.end)):
                if first < last:
                    left.append(Gap(first, last, gap.time, gap.ip_id))
        self.gaps = tuple(left[-MAX_GAPS:])
        return holder
