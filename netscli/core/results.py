"""The rows that every front end returns. Fields are only ever added.

A field with a default is left out of the JSON while it has that value.
"""

from collections.abc import Sequence
from typing import Any, Generic, Literal, TypeVar

from msgspec import Struct, field

T = TypeVar("T")

PortStatus = Literal["open", "closed", "filtered", "open|filtered", "error"]
PingMethod = Literal["icmpv4", "icmpv6", "tcp-connect"]
NameSource = Literal["reverse", "mdns", "netbios", "ssdp"]
Kind = Literal[
    "router", "network", "printer", "nas", "camera", "tv", "speaker", "media", "console",
    "phone", "tablet", "computer", "voip", "iot", "vm", "container",
]  # fmt: skip
RECORD_TYPES = ("A", "AAAA", "CNAME", "MX", "NS", "TXT", "SRV", "PTR", "SOA", "CAA")
DnssecStatus = Literal["secure", "insecure", "bogus", "could not test"]
EXPIRY_WARNING_DAYS = 30  # Of a certificate.
JobStatus = Literal["running", "completed", "failed"]
StepOutcome = Literal["ok", "failed", "not tested"]


def milliseconds(seconds: float | None) -> float | None:
    return None if seconds is None else round(seconds * 1000, 3)


class Outcome(Struct, Generic[T]):
    """The envelope around every result."""

    value: T
    warnings: list[str]  # What may make the value wrong or incomplete, with the fix.
    notes: list[str]  # What was covered, and how.
    counts: dict[str, int]
    partial: bool


class Row(Struct, omit_defaults=True):
    pass


class Finding(Row):
    """A fault that a rule found. Each feature's subclass narrows `code` and adds its evidence."""

    code: str  # A stable name for the kind of fault, for scripts to match.
    summary: str  # One sentence, for people.


class JobState(Row):
    job_id: str
    status: Literal["running", "completed", "cancelled"]
    percent: int
    doing: str


class JobResult(JobState):
    """Once the job has ended, it has what the tool would have returned."""

    result: dict[str, Any] | None = None
    results: list[dict[str, Any]] | None = None


class Host(Row, kw_only=True):
    ip: str
    hostname: str | None
    mac: str | None
    vendor: str | None
    rtt_ms: float | None
    found_by: Literal["probe", "neighbor"]
    hostname_source: NameSource | None
    confirmed: bool
    evidence: list[str]
    shares_mac: bool = False
    is_self: bool = False
    random_mac: bool = False
    kind: Kind | None = None
    kind_evidence: list[str] = []
    netbios_name: str | None = None
    ssdp_name: str | None = None
    ssdp_server: str | None = None
    maker: str | None = None
    maker_evidence: list[str] = []
    model: str | None = None
    model_evidence: list[str] = []
    friendly_name: str | None = None
    friendly_name_evidence: list[str] = []


class Header(Row):
    name: str
    value: str


class Http(Row, kw_only=True):
    status_line: str
    title: str | None = None
    headers: list[Header] = []


class Tls(Row, kw_only=True):
    protocol: str | None = None
    cipher_suite: str | None = None
    alpn: str | None = None
    subject: str | None = None
    names: list[str] = []
    issuer: str | None = None
    not_after: str | None = None
    days_left: int | None = None
    expired: bool | None = None
    self_signed: bool | None = None
    error: str | None = None
    starttls: bool = False  # The service begins in the clear, and starts TLS when asked.


class Port(Row, kw_only=True):
    port: int
    protocol: Literal["tcp", "udp"]
    open: bool
    status: PortStatus
    service: str | None
    product: str | None = None
    version: str | None = None
    latency_ms: float | None = None
    banner: str | None = None
    http: Http | None = None
    tls: Tls | None = None
    error: str | None = None
    ip: str
    reason: str
    service_confirmed: bool = False  # Otherwise `service` is only the usual one for the number.


class SweptHost(Row):
    host: Host
    open_ports: list[Port]


class Ping(Row, kw_only=True):
    ip: str
    rtt_ms: float | None
    ttl: int | None = None
    alive: bool
    seq: int
    error: str | None = None
    method: PingMethod | None = None
    answered_by: str | None = None  # If not by `ip` itself, as for an anycast address.
    mtu: int | None = None  # If a router said that it was too big, and what would fit.
    mtu_signalled_by: str | None = None
    untested: bool = False  # A fault of this machine stopped it, so it is no loss.
    time: str | None = None  # When it was settled, if timestamps were asked for.


class PingSummary(Row, kw_only=True):
    host: str
    ip: str
    sent: int
    received: int
    loss_pct: float
    rtt_ms_min: float | None
    rtt_ms_max: float | None
    rtt_ms_avg: float | None
    jitter_ms: float | None
    method: PingMethod
    port: int | None = None  # Of a TCP ping that was asked for.
    answered_by: list[str] = []
    size: int | None = None  # Bytes of data, if a size was asked for.
    mtu: int | None = None  # If a router said that the pings were too big.
    mtu_signalled_by: str | None = None
    untested: int = 0  # Not counted in `sent`.
    probes: list[Ping] = []  # In the order of sending. Of a long series, only the last.


class OsHint(Row, kw_only=True):
    family: str
    detail: str | None = None
    evidence: list[str]


class Supply(Row, kw_only=True):
    """A printer's toner, ink, drum or waste box."""

    name: str
    percent: int | None  # That is left. Many printers say only that there is some.
    state: Literal["available", "exhausted", "unknown"]
    is_receptacle: bool = False  # It fills up, so what is left is room.


class Inspection(Row, kw_only=True):
    host: str
    ip: str
    ping: Ping
    ports: list[Port]
    open_ports: list[Port]
    hostname: str | None
    mac: str | None = None
    vendor: str | None = None
    os_hint: OsHint | None = None
    hostname_source: NameSource | None = None
    random_mac: bool = False
    kind: Kind | None = None
    kind_evidence: list[str] = []
    netbios_name: str | None = None
    ssdp_name: str | None = None
    ssdp_server: str | None = None
    maker: str | None = None
    maker_evidence: list[str] = []
    model: str | None = None
    model_evidence: list[str] = []
    friendly_name: str | None = None
    friendly_name_evidence: list[str] = []
    supplies: list[Supply] = []


class DnsRecord(Row, kw_only=True):
    record_type: str
    value: str
    name: str
    ttl_seconds: int | None = None
    resolver_source: Literal["system", "server"]
    server: str | None = None
    port: int | None = None  # The server's, unless it is the transport's usual one.
    transport: str | None = None
    rcode: str | None = None
    flags: list[str] = []
    extended_errors: list[str] = []
    rtt_ms: float | None = None
    # Only comparing, tracing and validating give the rest, or a row with an empty value.
    error: str | None = None
    differs: bool | None = None
    zone: str | None = None  # The one that the server was asked as an authority for.
    server_name: str | None = None
    dnssec: DnssecStatus | None = None
    dnssec_reason: str | None = None


class ArpEntry(Row, kw_only=True):
    ip: str
    mac: str
    interface: str
    vendor: str | None
    state: str | None = None


class Interface(Row, kw_only=True):
    name: str
    mac: str | None
    ips: list[str]
    is_up: bool
    is_loopback: bool
    mtu: int | None
    speed_mbps: int | None
    rx_bytes: int | None
    tx_bytes: int | None
    rx_errors: int | None
    tx_errors: int | None
    rx_dropped: int | None
    tx_dropped: int | None


class MdnsService(Row, kw_only=True):
    full_name: str
    hostname: str
    service_type: str
    addresses: list[str]
    port: int
    properties: dict[str, str]


class Packet(Row, kw_only=True):
    index: int
    timestamp: str
    source: str
    destination: str
    protocol: str
    length: int
    captured_length: int
    info: str
    source_port: int | None = None
    destination_port: int | None = None
    icmp_type: int | None = None
    icmp_code: int | None = None
    tcp_flags: str | None = None
    arp_operation: str | None = None
    ethernet_source: str | None = None
    ethernet_destination: str | None = None
    hex_preview: str | None = None


class Duration(Row):
    secs: int
    nanos: int


CaptureEnd = Literal["duration", "max_packets", "size_cap", "stopped", "error"]


class Capture(Row, kw_only=True):
    packets_captured: int
    duration: Duration
    file_path: str
    packets: Sequence[Packet]
    packets_truncated: bool
    packets_dropped: int | None
    file_bytes: int
    ended_by: CaptureEnd


class CaptureJob(Row, kw_only=True):
    job_id: str = field(name="jobId")
    status: JobStatus
    running: bool
    elapsed_ms: int = field(name="elapsedMs")
    result_available: bool = field(name="resultAvailable")
    output_file: str = field(name="outputFile")
    packets_captured: int = field(name="packetsCaptured")
    error: str | None = None
    result: Capture | None = None
