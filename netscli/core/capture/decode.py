"""Turns one packet into a row of the listing: its addresses, its protocol and a summary."""

from functools import cache

from netscli.core.capture import numbers
from netscli.core.capture.headers import LONGEST_802_3, Headers, dissect
from netscli.core.capture.messages.summary import SplitMessages, of_link_frame, of_payload
from netscli.core.results import Packet
from netscli.core.text import capped

PREVIEW_BYTES = 32


def decode(
    index: int,
    timestamp: str,
    link_type: int,
    length: int,
    data: bytes,
    split: SplitMessages | None = None,
) -> Packet:
    """The packets of one listing share `split`."""
    headers = dissect(link_type, length, data)
    reason, name = headers.undecoded or (None, "")
    if reason in ("truncated", "malformed"):
        info = "cut short by the capture" if len(data) < length else "malformed"
    elif reason and headers.ip_protocol is None and headers.ether_type is None:
        info = f"{reason} {name}" if reason == "encrypted" else f"{name} is not decoded"
    else:
        info = _describe(headers, data, split)
        if reason and name not in info:
            info += f", {reason} {name}"
    if headers.vlans:
        info = "".join(f"VLAN {vlan}, " for vlan in headers.vlans) + info
    return Packet(
        index=index,
        timestamp=timestamp,
        source=headers.source,
        destination=headers.destination,
        protocol=headers.protocol,
        length=length,
        captured_length=len(data),
        info=capped(info),
        source_port=headers.source_port,
        destination_port=headers.destination_port,
        icmp_type=headers.icmp_type,
        icmp_code=headers.icmp_code,
        tcp_flags=None if headers.tcp_flags is None else _flag_names(headers.tcp_flags),
        arp_operation=None if headers.arp_operation is None else _arp_name(headers.arp_operation),
        ethernet_source=headers.ethernet_source,
        ethernet_destination=headers.ethernet_destination,
        hex_preview=data[:PREVIEW_BYTES].hex(" ") or None,
    )


def _describe(headers: Headers, data: bytes, split: SplitMessages | None) -> str:
    if headers.source_port is not None:
        return _describe_transport(headers, data, split)
    if headers.icmp_type is not None:
        return numbers.icmp_name(headers.protocol, headers.icmp_type, headers.icmp_code)
    if headers.arp_operation is not None:
        operation = _arp_name(headers.arp_operation)
        if headers.arp_sender_mac and operation == "request":
            return f"Who has {headers.destination}? Tell {headers.source}"
        if headers.arp_sender_mac and operation == "reply":
            return f"{headers.source} is at {headers.arp_sender_mac}"
        return f"operation {operation}"
    if headers.ip_protocol is not None:
        offset = headers.fragment_offset
        name = numbers.IP_PROTOCOLS.get(headers.ip_protocol, headers.ip_protocol)
        return f"fragment at offset {offset}, protocol {name}" if offset else f"protocol {name}"
    if headers.ether_type is None:
        return "not IP"
    if neighbour := of_link_frame(headers, data):
        return neighbour
    if headers.protocol == "Ethernet" and headers.ether_type <= LONGEST_802_3:
        return "IEEE 802.3"
    return f"EtherType 0x{headers.ether_type:04x}"


def _describe_transport(headers: Headers, data: bytes, split: SplitMessages | None) -> str:
    ports = headers.source_port, headers.destination_port
    info, size = f"{ports[0]} > {ports[1]}", headers.payload_length
    if headers.tcp_flags is not None:
        info += f" [{_flag_names(headers.tcp_flags)}] seq={headers.sequence} win={headers.window}"
    if not (payload := headers.payload(data)):
        return f"{info} len={size}"
    if split and headers.tcp_flags is not None:
        payload = split.joined(headers, payload)
    if not (message := of_payload(headers, payload)):
        return f"{info} len={size}"
    return f"{info} {message}" if message.startswith("DNS") else f"{info} len={size} {message}"


@cache
def _flag_names(flags: int) -> str:
    return ",".join(name for bit, name in enumerate(numbers.TCP_FLAGS) if flags >> bit & 1)


def _arp_name(operation: int) -> str:
    return numbers.ARP_OPERATIONS.get(operation, str(operation))
