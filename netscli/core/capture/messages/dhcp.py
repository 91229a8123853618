"""The type of a DHCP or DHCPv6 message, and the address that it is about."""

from collections.abc import Iterator
from typing import Any

from netscli.core.capture.scapy_loader import scapy
from netscli.core.text import remote_text

COOKIE, COOKIE_AT = b"\x63\x82\x53\x63", 236
NO_ADDRESS = "0.0.0.0"
TYPES = ("Discover", "Offer", "Request", "Decline", "ACK", "NAK", "Release", "Inform")
TYPES_V6 = (
    "Solicit", "Advertise", "Request", "Confirm", "Renew", "Rebind", "Reply", "Release", "Decline",
    "Reconfigure", "Information-request", "Relay-forward", "Relay-reply",
)  # fmt: skip


def summary(data: bytes) -> str | None:
    if not data.startswith(COOKIE, COOKIE_AT):
        return None
    message = scapy("layers.dhcp").BOOTP(data)
    options = {item[0]: item[1] for item in message.payload.options if isinstance(item, tuple)}
    if not (number := options.get("message-type")):
        return None
    parts = [f"DHCP {TYPES[number - 1] if number <= len(TYPES) else f'type {number}'}"]
    addresses = message.yiaddr, options.get("requested_addr", NO_ADDRESS), message.ciaddr
    parts += [address for address in addresses if address != NO_ADDRESS][:1]
    if message.hlen == 6:
        parts.append(f"for {message.chaddr[:6].hex(':').upper()}")
    if name := options.get("hostname"):
        parts.append(f"({remote_text(name)})")
    details = [" ".join(parts)]
    if server := options.get("server_id"):
        details.append(f"server {server}")
    if reason := options.get("error_message"):
        details.append(f'"{remote_text(reason)}"')
    return ", ".join([*details, f"xid 0x{message.xid:08x}"])


def summary_v6(data: bytes) -> str | None:
    if len(data) < 4 or not 1 <= data[0] <= len(TYPES_V6):
        return None
    layer = scapy("layers.dhcp6")
    message = getattr(layer, layer.dhcp6_cls_by_type[data[0]])(data)
    return f"DHCPv6 {_message_v6(layer, message)}"


def _message_v6(layer: Any, message: Any) -> str:
    name = TYPES_V6[message.msgtype - 1]
    if relayed := message.getlayer(layer.DHCP6OptRelayMsg):
        return f"{name}: {_message_v6(layer, relayed.message)}"
    details = [*_leases(layer, message), f"xid 0x{message.trid:06x}"]
    return f"{name} {', '.join(details)}"


def _leases(layer: Any, first: Any) -> Iterator[str]:
    for option in first.iterpayloads():
        match option:
            case layer.DHCP6OptIAAddress() if "addr" in option.fields:
                yield option.addr
            case layer.DHCP6OptIAPrefix() if "prefix" in option.fields:
                yield f"{option.prefix}/{option.plen}"
            case layer.DHCP6OptStatusCode() if option.statuscode:
                yield option.sprintf("%statuscode%")
        for nested in ("ianaopts", "iataopts", "iapdopt"):
            for inner in option.fields.get(nested, ()):
                yield from _leases(layer, inner)
