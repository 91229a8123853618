"""What is reported about a saved capture. Fields are only ever added."""

from typing import Literal

from netscli.core.capture.next_layer import Reason
from netscli.core.capture.turns import FollowedStream, Turn
from netscli.core.results import Finding, Packet, Row

# In the order of the report: causes before their symptoms.
CaptureFindingCode = Literal[
    "arp_conflict", "dhcp_multiple_servers", "dhcp_refused", "dhcp_declined", "dhcp_unanswered",
    "icmp_error", "dns_failure", "dns_slow", "unanswered_syn", "tls_certificate",
    "tls_name_mismatch", "tls_self_signed", "tls_weak_certificate", "tls_alert",
    "http_server_error", "http_client_error", "slow_server", "slow_network", "tcp_zero_window",
    "tcp_reset", "tcp_retransmission",
]  # fmt: skip


class CaptureFinding(Finding):
    code: CaptureFindingCode
    count: int  # The exact number of packets that show the fault.
    frames: list[int]  # The frame numbers of the first of those packets.
    first_at_s: float | None = None  # When the first came, counted from the capture's start.
    first_time: str | None = None  # The same in UTC, if the capture has a real date.
    next_step: str | None = None


class UndecodedTraffic(Row):
    """Packets that no rule could check. `reason` and `name` read as a phrase: "encrypted ESP"."""

    reason: Reason
    name: str
    packets: int
    first_frame: int


class TableOverflow(Row):
    """How many entries one of the analyser's tables dropped to stay within its limit."""

    table: Literal[
        "conversations", "talkers", "dns_lookups", "arp_claims", "tls_handshakes", "dhcp_clients",
        "http_challenges",
    ]  # fmt: skip
    count: int
    limit: int


class ProtocolShare(Row):
    protocol: str
    packets: int
    bytes: int


class Talker(Row):
    address: str
    packets_sent: int
    bytes_sent: int
    packets_received: int
    bytes_received: int


class Conversation(Row, kw_only=True):
    """The traffic in both directions between two endpoints. `source` sent the first packet."""

    protocol: str
    source: str
    source_port: int | None = None
    destination: str
    destination_port: int | None = None
    packets: int
    bytes: int
    first_frame: int
    duration_s: float


class Layer(Row):
    name: str
    fields: dict[str, str]


class CaptureReport(Row, kw_only=True):
    file_path: str
    total_packets: int
    matched_packets: int | None = None  # Only with a filter.
    error: str | None = None  # Why the file could not be read to its end.
    # A summary has these.
    summary: str | None = None
    findings: list[CaptureFinding] | None = None
    checked_packets: int | None = None
    undecoded: list[UndecodedTraffic] | None = None
    dropped: list[TableOverflow] | None = None
    total_bytes: int | None = None
    duration_s: float | None = None
    protocols: list[ProtocolShare] | None = None
    top_talkers: list[Talker] | None = None
    total_conversations: int | None = None
    conversations: list[Conversation] | None = None
    # A page has these, and an opened packet has its one row.
    packets: list[Packet] | None = None
    next_packet_offset: int | None = None
    # An opened packet has these.
    layers: list[Layer] | None = None
    hex: str | None = None
    # A followed conversation has these.
    stream: FollowedStream | None = None
    turns: list[Turn] | None = None
