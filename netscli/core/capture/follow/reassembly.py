"""Puts what one end of a TCP connection sent back in order."""

from collections.abc import Iterator

from msgspec import Struct

from netscli.core.capture.headers import Headers
from netscli.core.capture.numbers import ACK, FIN, RST, SYN
from netscli.core.capture.turns import TurnKind

Moment = tuple[int, int]  # A frame's number, and its time in nanoseconds.


class Piece(Struct, gc=False):
    moment: Moment
    kind: TurnKind
    size: int = 0
    data: bytes = b""


class SentBytes:
    """Segments are sorted only at the end, so a hole is a gap only if nothing ever filled it."""

    def __init__(self) -> None:
        self.repeated = 0
        self._segments: dict[tuple[int, int], tuple[Moment, bytes]] = {}  # By offset and size.
        self._latest: int | None = None
        self._events: dict[TurnKind, Moment] = {}
        self._start: int | None = None
        self._fin: int | None = None
        self._sent: tuple[int, Moment] | None = None  # The furthest that its segments reach.
        self._implied: tuple[int, Moment] | None = None  # The same, by bare sequence numbers.

    def fills_a_hole(self, packet: Headers) -> bool:
        return bool(self._sent and self._offset(packet.sequence) < self._sent[0])

    def add(self, packet: Headers, payload: bytes, moment: Moment) -> bool:
        """Say whether the payload was kept."""
        flags = packet.tcp_flags or 0
        if flags & RST:
            self._events.setdefault("reset", moment)
            return False
        offset = self._offset(packet.sequence)
        if flags & SYN:
            self._events.setdefault("accept" if flags & ACK else "open", moment)
            self._start = offset = offset + 1
        end = offset + packet.payload_length
        if flags & FIN:
            self._events.setdefault("close", moment)
            self._fin = end
        if not packet.payload_length:
            self._imply(offset, moment)
            return False
        if self._sent is None or end > self._sent[0]:
            self._sent = end, moment
        if (key := (offset, len(payload))) in self._segments:
            self.repeated += 1
            return False
        self._segments[key] = moment, payload
        return True

    def acknowledged(self, number: int, moment: Moment) -> None:
        self._imply(self._offset(number), moment)

    def pieces(self) -> Iterator[Piece]:
        """In the stream's order, each at the moment when its receiver could first have read it."""
        reached, latest = self._start, (0, 0)
        for kind in ("open", "accept"):
            if moment := self._events.get(kind):
                yield Piece(moment, kind)
        ordered = sorted((offset, *segment) for (offset, _), segment in self._segments.items())
        for offset, moment, payload in ordered:
            reached = offset if reached is None else reached
            if payload and offset + len(payload) <= reached:
                self.repeated += 1
                continue
            latest = max(latest, moment)
            if offset > reached:
                yield Piece(latest, "gap", offset - reached)
            if fresh := payload[max(reached - offset, 0) :]:
                yield Piece(latest, "data", len(fresh), fresh)
            reached = max(reached, offset + len(payload))
        if reached is not None and (end := self._end()) and end[0] > reached:
            latest = max(latest, end[1])
            yield Piece(latest, "gap", end[0] - reached)
        for ending in ("close", "reset"):
            if moment := self._events.get(ending):
                yield Piece(max(latest, moment), ending)

    def _end(self) -> tuple[int, Moment] | None:
        sent = self._sent[0] if self._sent else self._start
        if self._fin is not None:
            return self._sent if self._fin == sent else (self._fin, self._events["close"])
        # One more than was sent may be a FIN that the capture missed.
        if self._implied and sent is not None and self._implied[0] > sent + 1:
            return self._implied
        return self._sent

    def _imply(self, offset: int, moment: Moment) -> None:
        if self._implied is None or offset > self._implied[0]:
            self._implied = offset, moment

    def _offset(self, sequence: int) -> int:
        """Sequence numbers wrap at 32 bits, and offsets do not."""
        latest = sequence if self._latest is None else self._latest
        self._latest = latest + (sequence - latest + 2**31) % 2**32 - 2**31
        return self._latest
