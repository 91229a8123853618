"""One packet as a row: who, to whom, which protocol, and a line about it."""

from typing import Any

from netscli.core.capture.file import LINKTYPE_RAW
from netscli.core.capture.library import scapy
from netscli.core.models import Packet
from netscli.core.text import capped, remote_text

LINKTYPE_NULL = 0  # Loopback on macOS and Windows: an address family, then the packet.
PREVIEW_BYTES = 32
TCP_FLAGS = ("FIN", "SYN", "RST", "PSH", "ACK", "URG", "ECE", "CWR")
ARP_OPERATIONS = {1: "request", 2: "reply"}
# scapy makes up the fields of a header that is cut short. A header that has this one is all there.
LAST_FIELDS = {
    "Ether": "type", "Dot3": "len", "Dot1Q": "type", "Dot1AD": "type", "ARP": "pdst", "IP": "dst",
    "IPv6": "dst", "TCP": "urgptr", "UDP": "chksum", "ICMP": "chksum",
}  # fmt: skip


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
    if link_type == LINKTYPE_NULL:  # Systems number IPv6 differently, so go by the IP version.
        link_type, data = LINKTYPE_RAW, data[4:]
    first_layer = scapy("config").conf.l2types.num2layer.get(link_type)
    if first_layer is None:
        row.info = f"link type {link_type} is not decoded"
        return row
    vlans = ""
    try:
        for layer in first_layer(data).iterpayloads():
            if _describe(layer, row):
                break
            if type(layer).__name__ in ("Dot1Q", "Dot1AD"):
                vlans += f"VLAN {layer.vlan}, "
    except Exception:  # scapy raises all sorts on a hostile packet, which is still a packet.
        row.info = "malformed"
    row.info = capped(vlans + row.info)
    return row


def _describe(layer: Any, row: Packet) -> bool:
    """Add what this layer knows to the row, and say whether it is the last that matters."""
    kind = type(layer).__name__
    if kind in LAST_FIELDS and LAST_FIELDS[kind] not in layer.fields:
        raise ValueError(f"the {kind} header is cut short")
    if kind in ("Ether", "Dot3"):
        row.source = row.ethernet_source = layer.src.upper()
        row.destination = row.ethernet_destination = layer.dst.upper()
        row.protocol = "Ethernet"
        row.info = f"EtherType 0x{layer.type:04x}" if kind == "Ether" else "IEEE 802.3"
    elif kind in ("Dot1Q", "Dot1AD"):
        row.info = f"EtherType 0x{layer.type:04x}"
    elif kind in ("IP", "IPv6"):
        row.source, row.destination = layer.src, layer.dst
        row.protocol = "IPv4" if kind == "IP" else "IPv6"
        row.info = layer.sprintf("protocol %IP.proto%" if kind == "IP" else "protocol %IPv6.nh%")
        if kind == "IP" and layer.frag:
            row.info = f"fragment at offset {layer.frag * 8}, {row.info}"
    elif kind == "IPv6ExtHdrFragment" and layer.offset:
        row.info = f"fragment at offset {layer.offset * 8}, {layer.sprintf('protocol %nh%')}"
        return True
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
    row.arp_operation = ARP_OPERATIONS.get(arp.op, str(arp.op))
    row.info = f"operation {row.arp_operation}"
    if (arp.ptype, arp.plen, arp.hwlen) != (0x0800, 4, 6):  # Not IPv4 over Ethernet.
        return
    row.source, row.destination = arp.psrc, arp.pdst
    if row.arp_operation == "reply":
        row.info = f"{arp.psrc} is at {str(arp.hwsrc).upper()}"
    elif row.arp_operation == "request":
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
        row.info += f" {_dns_summary(segment.payload)}"
    else:
        size = len(segment.original) - segment.dataofs * 4 if kind == "TCP" else segment.len - 8
        row.info += f" len={max(size, 0)}"


def _dns_summary(message: Any) -> str:
    if "arcount" not in message.fields:
        return "DNS, cut short"
    parts = [
        f"{question.sprintf('%qtype%')} {remote_text(question.qname)}"
        for question in message.qd
        if "qtype" in question.fields
    ]
    if message.rcode:
        parts.append(message.sprintf("%rcode%"))
    for answer in message.an:
        if "type" in answer.fields:
            value = answer.fields.get("rdata")
            text = remote_text(value) if isinstance(value, bytes) else value
            kind = answer.sprintf("%type%")
            parts.append(f"{kind} {text}" if isinstance(text, str) else kind)
    return f"DNS {'response' if message.qr else 'query'} {', '.join(parts)}".strip()
