"""What is reported about a followed conversation. Fields are only ever added."""

from typing import Literal

from netscli.core.results import Row

Sender = Literal["client", "server"]
TurnKind = Literal["open", "accept", "data", "gap", "close", "reset"]


class Turn(Row, kw_only=True):
    """What one end did before the other did anything, or before a pause."""

    frame: int
    seconds: float  # Since the conversation's first packet.
    sender: Sender
    kind: TurnKind
    bytes: int  # Sent or, in a gap, missing.
    summary: str | None = None  # Of binary data, such as a DNS question.
    text: str | None = None
    hex: str | None = None  # Binary data, which follows the text.


class FollowedStream(Row, kw_only=True):
    protocol: str
    number: int | None  # As tshark's tcp.stream or udp.stream.
    client: str  # Who sent the SYN, or else the first packet.
    server: str
    packets: int
    duration_s: float
    client_bytes: int  # Those in the turns, gaps included.
    server_bytes: int
    repeated_segments: int
    missing_bytes: int
    truncated: bool
