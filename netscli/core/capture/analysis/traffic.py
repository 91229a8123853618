"""Who talked to whom, and how much. Protocols and talkers are sums over the conversations."""

import heapq
from collections.abc import Iterable
from operator import attrgetter

from msgspec import Struct

from netscli.core.capture import numbers
from netscli.core.capture.analysis.finding_counter import SECOND
from netscli.core.capture.analysis.tcp import TrackedConnection
from netscli.core.capture.headers import Headers
from netscli.core.capture.report import Conversation, ProtocolShare, Talker

TOP_TALKERS, TOP_CONVERSATIONS = 10, 25
MAX_FLOWS, MAX_TALKERS = 50_000, 20_000
MAX_DETAILS = 200_000  # Gaps, unanswered SYNs and requests, in all connections together.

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
    connection: TrackedConnection | None = None
    has_duplicates: bool = False  # Some of its packets were recorded more than once.

    def packets(self) -> int:
        return self.packets_out + self.packets_back

    def bytes(self) -> int:
        return self.bytes_out + self.bytes_back

    def details(self) -> int:
        return self.connection.details() if self.connection else 0


def protocol_name(packet: Headers) -> str:
    """The most specific name in the headers, so that a fragment of UDP counts as UDP."""
    if packet.protocol in ("IPv4", "IPv6"):
        return numbers.IP_PROTOCOLS.get(packet.ip_protocol or 0, packet.protocol)
    if packet.protocol in ("Ethernet", "SLL", "802.11"):
        return numbers.ETHER_TYPES.get(packet.ether_type or 0, packet.protocol)
    return packet.protocol


class FlowTable:
    """The conversations in memory, and the sums over those that have left it."""

    def __init__(self) -> None:
        self.flows: dict[Ends, Flow] = {}
        self.dropped_flows = self.dropped_talkers = self.conversations = 0
        self._shares: dict[str, ProtocolShare] = {}
        self._talkers: dict[str, Talker] = {}
        self._largest: list[Flow] = []

    def holds_too_many_details(self) -> bool:
        return sum(map(Flow.details, self.flows.values())) > MAX_DETAILS

    def drop_quiet_flows(self) -> list[Flow]:
        """Keep the latest quarter and the busiest quarter, so real connections outlast a flood."""
        flows, quarter = list(self.flows.values()), len(self.flows) // 4
        latest = sorted(flows, key=attrgetter("last_frame"), reverse=True)
        busiest = sorted(latest[quarter:], key=Flow.packets, reverse=True)
        dropped = busiest[quarter:]
        for flow in dropped:
            del self.flows[flow.ends]
        self.dropped_flows += len(dropped)
        self._add_up(dropped)
        if (excess := len(self._talkers) - MAX_TALKERS) > 0:
            for talker in sorted(self._talkers.values(), key=_talker_bytes)[:excess]:
                del self._talkers[talker.address]
            self.dropped_talkers += excess
        return dropped

    def finish(self) -> None:
        """Call it once, before the sums are read."""
        self._add_up(list(self.flows.values()))

    def protocols(self) -> list[ProtocolShare]:
        return sorted(self._shares.values(), key=lambda share: (-share.packets, share.protocol))

    def top_talkers(self) -> list[Talker]:
        return heapq.nlargest(TOP_TALKERS, self._talkers.values(), _talker_bytes)

    def top_conversations(self) -> list[Conversation]:
        return [
            Conversation(
                protocol=flow.ends[0],
                source=flow.ends[1],
                source_port=flow.ends[2],
                destination=flow.ends[3],
                destination_port=flow.ends[4],
                packets=flow.packets(),
                bytes=flow.bytes(),
                first_frame=flow.first_frame,
                duration_s=round(abs(flow.last_time - flow.first_time) / SECOND, 6),
            )
            for flow in self._largest
        ]

    def _add_up(self, flows: list[Flow]) -> None:
        for flow in flows:
            if not (share := self._shares.get(protocol := flow.ends[0])):
                share = self._shares[protocol] = ProtocolShare(protocol, 0, 0)
            share.packets += flow.packets()
            share.bytes += flow.bytes()
        addressed = [flow for flow in flows if flow.ends[1] or flow.ends[3]]
        self.conversations += len(addressed)
        self._add_to_talkers(addressed)
        self._largest = heapq.nlargest(TOP_CONVERSATIONS, self._largest + addressed, Flow.bytes)

    def _add_to_talkers(self, flows: Iterable[Flow]) -> None:
        talkers = self._talkers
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


def _talker_bytes(talker: Talker) -> int:
    return talker.bytes_sent + talker.bytes_received
