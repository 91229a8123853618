"""Shows every field of one packet, layer by layer. scapy dissects it, if it is installed."""

from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from typing import Any

from netscli.core.capture.headers import Headers, dissect
from netscli.core.capture.listing import row_of
from netscli.core.capture.report import CaptureReport, Layer
from netscli.core.capture.saved_file import FilteredReader, SavedFile
from netscli.core.capture.scapy_loader import scapy
from netscli.core.debug_log import DebugLog
from netscli.core.errors import CouldNotTest, InvalidInput
from netscli.core.protocols.tls_records import ALERT_NAMES, RECORD_NAMES
from netscli.core.results import Outcome
from netscli.core.run import Run
from netscli.core.text import capped, counted

log = DebugLog(__name__)

MAX_OPENED_BYTES = 2048
MAX_LAYERS, MAX_FIELDS = 24, 64
SCAPY_LAYERS = (
    "layers.l2", "layers.inet", "layers.inet6", "layers.dns", "layers.dhcp", "layers.dhcp6",
    "layers.ntp", "layers.ppp", "layers.dot11", "layers.vxlan", "layers.sctp", "contrib.lldp",
    "contrib.cdp", "contrib.mpls",
)  # fmt: skip
TCP_FIELDS = ("sequence", "acknowledgement", "tcp_flags", "window")
_AS_TEXT = bytes(byte if 32 <= byte < 127 else ord(".") for byte in range(256))


def open_packet(file: SavedFile, run: Run, frame: int) -> Outcome[CaptureReport]:
    with closing(FilteredReader(file, run)) as reader:
        wanted = [record for number, record in reader if number == frame]
    if not wanted:
        if reader.stopped_early:
            raise CouldNotTest(f"{run.why_stopped}, before frame {frame:,}. Split the file.")
        holds = (
            reader.error or f"{reader.name} has {counted(reader.total, 'packet')}, numbered from 1."
        )
        raise InvalidInput(f"There is no frame {frame:,}: {holds}")
    _, link_type, length, whole, _ = wanted[0]
    data = whole[:MAX_OPENED_BYTES]
    if len(data) < len(whole):
        run.warn(f"Opened the first {len(data):,} of the packet's {len(whole):,} captured bytes.")
    headers = dissect(link_type, length, data)
    try:
        layers = _scapy_layers(link_type, data, headers)
    except CouldNotTest:
        run.warn(
            "Only the main header fields are shown. The rest needs scapy, which this build of "
            "netscli leaves out. Install netscli with uv, pipx or pip instead."
        )
        layers = None
    report = CaptureReport(
        file_path=reader.name,
        total_packets=reader.total,
        error=reader.error,
        packets=[row_of(frame, wanted[0])],
        layers=layers or list(_main_fields(headers, data)),
        hex=data.hex(),
    )
    return run.finish(report)


def as_text(data: bytes) -> str:
    return data.translate(_AS_TEXT).decode()


def _scapy_layers(link_type: int, data: bytes, headers: Headers) -> list[Layer] | None:
    """None if scapy cannot make sense of the packet."""
    for module in SCAPY_LAYERS:
        scapy(module)
    first = scapy("config").conf.l2types.num2layer.get(link_type)
    inner = data[headers.network_at :] if headers.ip_protocol is not None else b""
    if first is None and inner:
        first, data = scapy("layers.inet6").IPv46, inner
    if first is None:
        return None
    try:
        return list(islice(_layers_of(first(data), inner), MAX_LAYERS))
    except Exception:  # scapy raises whatever a malformed field leads it to.
        log.debug("scapy cannot dissect the packet; showing its main fields", exc_info=True)
        return None


def _layers_of(packet: Any, inner: bytes) -> Iterator[Layer]:
    """`inner` is the innermost IP packet, which may lie in a wrapper that scapy does not know."""
    for layer in packet.iterpayloads():
        if layer.name == "Raw" and inner and (size := bytes(layer).find(inner)) >= 0:
            yield Layer("Encapsulation", {"length": str(size)})
            yield from _layers_of(scapy("layers.inet6").IPv46(inner), b"")
            return
        yield _layer(layer)


def _layer(layer: Any) -> Layer:
    if layer.name in ("Raw", "Padding"):
        return _payload(layer.load, "Payload" if layer.name == "Raw" else "Padding")
    return Layer(layer.name, dict(islice(_fields(layer), MAX_FIELDS)))


def _fields(layer: Any) -> Iterator[tuple[str, str]]:
    """The fields that were read from the packet. scapy would fill the others with defaults."""
    for name, value in layer.fields.items():
        if value is None or value == []:
            continue
        if isinstance(value, list) and all(hasattr(record, "fields_desc") for record in value):
            for number, record in enumerate(value):
                yield f"{name}[{number}]", capped(" ".join(map("=".join, _fields(record))))
        elif isinstance(value, bytes) and value.isascii():
            yield name, capped(as_text(value.rstrip(b"\0")))
        else:
            yield name, capped(str(layer.get_field(name).i2repr(layer, value)))


def _payload(data: bytes, name: str = "Payload") -> Layer:
    fields = {"length": str(len(data))}
    if len(data) >= 6 and data[0] in RECORD_NAMES and data[1] == 3:
        fields["first_record"] = RECORD_NAMES[data[0]]
        if fields["first_record"] == "alert" and data[3:5] == b"\0\2" and len(data) >= 7:
            fields["alert"] = ALERT_NAMES.get(data[6], str(data[6]))
        return Layer("TLS", fields)
    return Layer(name, fields | {"text": capped(as_text(data))})


def _main_fields(headers: Headers, data: bytes) -> Iterator[Layer]:
    def layer(name: str, *fields: str) -> Layer:
        values = {field: getattr(headers, field) for field in fields}
        return Layer(name, {k: str(v) for k, v in values.items() if v not in (None, (), "")})

    link = layer("Link", "ethernet_source", "ethernet_destination", "vlans", "ether_type")
    if link.fields:
        yield link
    if headers.arp_operation is not None:
        yield layer("ARP", "source", "destination", "arp_operation", "arp_sender_mac")
    elif headers.ip_protocol is not None:
        yield layer("IP", "source", "destination", "hop_limit", "ip_protocol", "fragment_offset")
    if headers.source_port is not None:
        more = () if headers.tcp_flags is None else TCP_FIELDS
        yield layer(headers.protocol, "source_port", "destination_port", *more)
    elif headers.icmp_type is not None:
        yield layer(headers.protocol, "icmp_type", "icmp_code")
    if payload := headers.payload(data):
        yield _payload(payload)
