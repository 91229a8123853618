"""Makes turns of one conversation's packets."""

import heapq
import re
from collections.abc import Iterator

from msgspec.structs import replace

from netscli.core.capture.follow.reassembly import Moment, Piece, SentBytes
from netscli.core.capture.follow.selection import (
    NumberedStream,
    ends_of,
    written,
)
from netscli.core.capture.headers import Headers
from netscli.core.capture.messages.summary import of_payload
from netscli.core.capture.numbers import ACK, RST, SYN
from netscli.core.capture.turns import FollowedStream, Sender, Turn
from netscli.core.text import capped

PACKET_OVERHEAD = 100  # Counted against the limit, which then also bounds the number of turns.
PAUSE_NS = 100_000_000  # A longer silence begins a new turn.
SENDERS: tuple[Sender, Sender] = ("client", "server")
_BINARY = re.compile(rb"[\x00-\x06\x0e-\x1a\x1c-\x1f]")


class ConversationText:
    def __init__(
        self, stream: NumberedStream, first: Headers, moment: Moment, max_bytes: int
    ) -> None:
        self.stream, self._first = stream, first
        is_reply = (first.tcp_flags or 0) & (SYN | ACK) == SYN | ACK
        self._ends = ends_of(first)[:: -1 if is_reply else 1]
        self._began = self._ended = moment[1]
        self._max_bytes, self._kept, self._packets = max_bytes, 0, 0
        self._truncated = False
        self._tcp = SentBytes(), SentBytes()
        self._datagrams: list[tuple[Piece, int]] = []

    def add(self, packet: Headers, payload: bytes, moment: Moment) -> None:
        self._packets += 1
        self._ended = max(self._ended, moment[1])
        side = int(ends_of(packet)[0] != self._ends[0])
        if self._truncated or (payload and self._kept >= self._max_bytes):
            # A hole that is filled past the limit must not be called a gap.
            is_late = bool(packet.tcp_flags and self._tcp[side].fills_a_hole(packet))
            if not is_late or self._kept > 2 * self._max_bytes:
                self._truncated = True
                return
        if packet.tcp_flags is None:
            self._kept += len(payload) + PACKET_OVERHEAD
            self._truncated = not payload and self._kept > self._max_bytes
            self._datagrams.append((Piece(moment, "data", len(payload), payload), side))
            if missing := packet.payload_length - len(payload):
                self._datagrams.append((Piece(moment, "gap", missing), side))
            return
        if self._tcp[side].add(packet, payload, moment):
            self._kept += len(payload) + PACKET_OVERHEAD
        if packet.tcp_flags & (ACK | RST) == ACK and not self._truncated:
            self._tcp[1 - side].acknowledged(packet.acknowledgement, moment)

    def finish(self) -> tuple[FollowedStream, list[Turn]]:
        turns, room = [], self._max_bytes
        for pieces, side in self._runs():
            data = b"".join(piece.data for piece in pieces)
            self._truncated |= len(data) > room
            if data and not room:
                break
            turns.append(self._turn(pieces[0], SENDERS[side], data[:room]))
            room -= min(len(data), room)
        summary = FollowedStream(
            protocol=self._first.protocol,
            number=self.stream.number,
            client=written(self._ends[0]),
            server=written(self._ends[1]),
            packets=self._packets,
            duration_s=self._seconds(self._ended),
            client_bytes=sum(turn.bytes for turn in turns if turn.sender == "client"),
            server_bytes=sum(turn.bytes for turn in turns if turn.sender == "server"),
            repeated_segments=sum(side.repeated for side in self._tcp),
            missing_bytes=sum(turn.bytes for turn in turns if turn.kind == "gap"),
            truncated=self._truncated,
        )
        return summary, turns

    def _runs(self) -> Iterator[tuple[list[Piece], int]]:
        """A datagram stands alone. Segments that follow each other closely are joined."""
        yield from (([piece], side) for piece, side in self._datagrams)
        sides = [[(piece, side) for piece in self._tcp[side].pieces()] for side in (0, 1)]
        run: list[Piece] = []
        run_side = 0
        for piece, side in heapq.merge(*sides, key=lambda pair: pair[0].moment):
            if run and not (side == run_side and _continues(run[-1], piece)):
                yield run, run_side
                run = []
            run.append(piece)
            run_side = side
        if run:
            yield run, run_side

    def _turn(self, first: Piece, sender: Sender, data: bytes) -> Turn:
        # Text is kept up to the last whole line before anything binary, such as an HTTP body.
        binary = _BINARY.search(data)
        split = data.rfind(b"\r\n", 0, binary.start()) if binary else len(data)
        split = 0 if split < 0 else split + 2
        text = data[:split].decode(errors="replace")
        whole = replace(self._first, payload_length=len(data))
        summary = of_payload(whole, data) if binary and not text else None
        return Turn(
            frame=first.moment[0],
            seconds=self._seconds(first.moment[1]),
            sender=sender,
            kind=first.kind,
            bytes=len(data) if first.kind == "data" else first.size,
            summary=summary and capped(summary),
            text=text or None,
            hex=data[split:].hex() or None,
        )

    def _seconds(self, time_ns: int) -> float:
        return round((time_ns - self._began) / 1e9, 6)


def _continues(last: Piece, piece: Piece) -> bool:
    return last.kind == piece.kind == "data" and piece.moment[1] - last.moment[1] < PAUSE_NS
