"""One packet as a row: who, to whom, which protocol, and a line about it."""

from typing import Any

from netscli.core.capture.library import scapy
from netscli.core.models import Packet
from netscli.core.text import capped

PREVIEW_BYTES = 32
TCP_FLAGS = ("FIN", "SYN", "RST", "PSH", "ACK", "URG", "ECE", "CWR")
ARP_OPERATIONS = {1: "request", 2: "reply"}


def decode(index: int, timestamp: str, link_type: int, length: int, data: bytes) -> Packet:
    row = Packet(
        index=index,
        timestamp=timestamp,
        source="",
        destination="",
        protocol="Unknown",
        length=length,
        captured_length=len(data),
        info="",
        hex_preview=data[:PREVIEW_BYTES].hex(" ") or None,
    )
    first_layer = scapy("config").conf.l2types.num2layer.get(link_type)
    if first_layer is None:
        row.info = f"link type {link_type} is not decoded"
        return row
    try:
        for layer in first_layer(data).iterpayloads():
            if _describe(layer, row):
                break
    except Exception:  # scapy raises all sorts on a hostile packet, which is still a packet.
        row.info = "malformed"
    row.info = capped(row.info)
    return row


def _describe(layer: Any, row: Packet) -> bool:
    """Add what this layer knows to the row, and say whether it is the last that matters."""
    kind = type(layer).__name__
    if kind in ("Ether", "Dot3"):
        row.source = row.ethernet_source = layer.src.upper()
        row.destination = row.ethernet_destination = layer.dst.upper()
        row.protocol = "Ethernet"
        row.info = f"EtherType 0x{layer.type:04x}" if kind == "Ether" else "IEEE 802.3"
    elif kind in ("IP", "IPv6"):
        row.source, row.destination = layer.src, layer.dst
        row.protocol = "IPv4" if kind == "IP" else "IPv6"
        row.info = layer.sprintf("protocol %IP.proto%" if kind == "IP" else "protocol %IPv6.nh%")
        if kind == "IP" and layer.frag:
            row.info = f"fragment at offset {layer.frag * 8}, {row.info}"
    elif kind == "ARP":
        _describe_arp(layer, row)
    elif kind in ("TCP", "UDP"):
        _describe_transport(kind, layer, row)
    elif kind.startswith("ICMP"):
        row.protocol = "ICMP" if kind == "ICMP" else "ICMPv6"
        row.icmp_type, row.icmp_code = layer.type, getattr(layer, "code", 0)
        row.info = layer.sprintf("%type% (code %code%)" if row.icmp_code else "%type%")
    return kind in ("ARP", "TCP", "UDP") or kind.startswith("ICMP")


def _describe_arp(arp: Any, row: Packet) -> None:
    row.protocol = "ARP"
    row.source, row.destination = str(arp.psrc), str(arp.pdst)
    row.arp_operation = ARP_OPERATIONS.get(arp.op, str(arp.op))
    if row.arp_operation == "reply":
        row.info = f"{arp.psrc} is at {str(arp.hwsrc).upper()}"
    else:
        row.info = f"Who has {arp.pdst}? Tell {arp.psrc}"


def _describe_transport(kind: str, segment: Any, row: Packet) -> None:
    row.protocol = kind
    row.source_port, row.destination_port = segment.sport, segment.dport
    row.info = f"{segment.sport} > {segment.dport}"
    if kind == "TCP":
        flags = int(segment.flags)
        row.tcp_flags = ",".join(name for bit, name in enumerate(TCP_FLAGS) if flags >> bit & 1)
        row.info += f" [{row.tcp_flags}] seq={segment.seq} win={segment.window}"
    if type(segment.payload).__name__ == "DNS":
        row.info += f" {segment.payload.mysummary().strip()}"
    else:
        padding = segment.getlayer("Padding")
        row.info += f" len={len(segment.payload) - (len(padding) if padding else 0)}"
