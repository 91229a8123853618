"""Who talked to whom, and how much. Protocols and talkers are sums over the conversations."""

import heapq
from collections.abc import Collection

from msgspec import Struct

from netscli.core.capture import numbers
from netscli.core.capture.analysis.tally import SECOND
from netscli.core.capture.analysis.tcp import Connection
from netscli.core.capture.headers import Headers
from netscli.core.capture.report import Conversation, ProtocolShare, Talker

TOP_TALKERS, TOP_CONVERSATIONS = 10, 25

# Protocol, then the address and port of each end.
Ends = tuple[str, str, int | None, str, int | None]


class Flow(Struct, gc=False):
    ends: Ends
    first_frame: int
    first_time: int
    last_frame: int = 0
    last_time: int = 0
    packets_out: int = 0
    bytes_out: int = 0
    packets_back: int = 0
    bytes_back: int = 0
    connection: Connection | None = None


def protocol_name(packet: Headers) -> str:
    """As exact as the headers allow, so a later fragment counts with its protocol."""
    if packet.protocol in ("IPv4", "IPv6"):
        return numbers.IP_PROTOCOLS.get(packet.ip_protocol or 0, packet.protocol)
    if packet.protocol in ("Ethernet", "SLL", "802.11"):
        return numbers.ETHER_TYPES.get(packet.ether_type or 0, packet.protocol)
    return packet.protocol


def protocols(flows: Collection[Flow]) -> list[ProtocolShare]:
    shares = {name: ProtocolShare(name, 0, 0) for name in {flow.ends[0] for flow in flows}}
    for flow in flows:
        share = shares[flow.ends[0]]
        share.packets += flow.packets_out + flow.packets_back
        share.bytes += flow.bytes_out + flow.bytes_back
    return sorted(shares.values(), key=lambda share: (-share.packets, share.protocol))


def top_talkers(flows: Collection[Flow]) -> list[Talker]:
    talkers: dict[str, Talker] = {}
    for flow in flows:
        out, back = (flow.packets_out, flow.bytes_out), (flow.packets_back, flow.bytes_back)
        for address, sent, received in ((flow.ends[1], out, back), (flow.ends[3], back, out)):
            if address not in talkers:
                talkers[address] = Talker(address, 0, 0, 0, 0)
            talker = talkers[address]
            talker.packets_sent += sent[0]
            talker.bytes_sent += sent[1]
            talker.packets_received += received[0]
            talker.bytes_received += received[1]
    talkers.pop("", None)
    return heapq.nlargest(
        TOP_TALKERS, talkers.values(), lambda each: each.bytes_sent + each.bytes_received
    )


def top_conversations(flows: Collection[Flow]) -> list[Conversation]:
    largest = heapq.nlargest(TOP_CONVERSATIONS, flows, lambda f: f.bytes_out + f.bytes_back)
    return [
        Conversation(
            protocol=flow.ends[0],
            source=flow.ends[1],
            source_port=flow.ends[2],
            destination=flow.ends[3],
            destination_port=flow.ends[4],
            packets=flow.packets_out + flow.packets_back,
            bytes=flow.bytes_out + flow.bytes_back,
            first_frame=flow.first_frame,
            duration_s=round(abs(flow.last_time - flow.first_time) / SECOND, 6),
        )
        for flow in largest
    ]
