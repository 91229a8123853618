"""Takes packets in order, counts each in its conversation, and hands it to the rules."""

from netscli.core.capture.analysis.arp import ArpRules
from netscli.core.capture.analysis.dhcp import DhcpRules
from netscli.core.capture.analysis.dns import DnsRules
from netscli.core.capture.analysis.duplicates import DuplicateDetector
from netscli.core.capture.analysis.finding_counter import FindingCounter, receiver
from netscli.core.capture.analysis.network_delay import NetworkDelayRules
from netscli.core.capture.analysis.tcp import TcpRules, TrackedConnection
from netscli.core.capture.analysis.traffic import MAX_FLOWS, Flow, FlowTable, protocol_name
from netscli.core.capture.analysis.undecoded import UndecodedPackets
from netscli.core.capture.file import LINKTYPE_RAW
from netscli.core.capture.headers import DNS_PORT, Headers, dissect, parts_of
from netscli.core.capture.next_layer import Reason
from netscli.core.capture.numbers import icmp_name
from netscli.core.capture.reader import Record
from netscli.core.capture.report import CaptureFinding
from netscli.core.protocols.dhcp import SERVER_PORT as DHCP_PORT

ICMP_ERRORS = {"ICMP": (3, 4, 5, 11, 12), "ICMPv6": (1, 2, 3, 4)}  # RFC 1122 and RFC 4443.
UNREACHABLE = (("ICMP", 3), ("ICMPv6", 1))
UDP_PORTS = (DNS_PORT, DHCP_PORT)
CHECK_MEMORY_EVERY = 100_000  # Packets. Sequence gaps use memory even when no flow is added.
CHECK_MEMORY_EVERY_FLOWS = 10_000


class Analyser:
    def __init__(self) -> None:
        self.earliest: int | None = None
        self.latest = 0
        self.unchecked = 0  # Frames that hold a packet that could not be decoded.
        # Packets of which the rules could see only a part.
        self.snapped = self.untimed = self.fragments = self.samples = 0
        self.counter = counter = FindingCounter()
        self.traffic, self.undecoded = FlowTable(), UndecodedPackets()
        network = NetworkDelayRules(counter)
        self.duplicates, self.arp, self.dns = (
            DuplicateDetector(),
            ArpRules(counter),
            DnsRules(counter, network.server_legs),
        )
        self.tcp = TcpRules(counter, self.dns, network)
        self.dhcp = DhcpRules(counter)
        self._flows = self.traffic.flows
        self._check_memory_at, self._last_unchecked = CHECK_MEMORY_EVERY, 0

    def see(self, frame: int, record: Record) -> None:
        now, link_type, length, data, interface = record
        if now is None:
            now = self.latest
            self.untimed += 1
        else:
            if self.earliest is None or now < self.earliest:
                self.earliest = now
            if now > self.latest:
                self.latest = now
        self.counter.now = now
        if len(data) < length:
            self.snapped += 1
        if frame > self._check_memory_at:
            self._check_memory_at = frame + CHECK_MEMORY_EVERY
            while self.traffic.holds_too_many_details():
                self._evict_flows()
        packet = dissect(link_type, length, data)
        if not packet.parts:
            self._see_packet(packet, data, length, interface, now, frame)
        elif packet.parts_are_samples:
            self._see_packet(packet, data, length, interface, now, frame)
            for sample, part in parts_of(packet, data):
                self._see_sample(sample, part, interface, now, frame)
        else:
            others = list(parts_of(packet, data))
            length -= sum(len(part) for _, part in others)
            self._see_packet(packet, data, length, interface, now, frame)
            for other, part in others:
                self._see_packet(other, part, len(part), interface, now, frame)

    def finish(self) -> list[CaptureFinding]:
        """Judge the requests that are still unanswered. Call this once, after the last packet."""
        for flow in self._flows.values():
            if flow.connection:
                self.tcp.finish(flow.connection, self.latest)
        self.dns.finish(self.latest)
        self.dhcp.finish(self.latest)
        self.tcp.exchanges.http.finish(self.latest)
        self.traffic.finish()
        return self.counter.findings(self.earliest)

    def _see_packet(
        self, packet: Headers, data: bytes, length: int, interface: int, now: int, frame: int
    ) -> None:
        protocol = packet.protocol if packet.source_port else protocol_name(packet)
        source, source_port = packet.source, packet.source_port
        destination, destination_port = packet.destination, packet.destination_port
        ends = protocol, source, source_port, destination, destination_port
        forward, flows = True, self._flows
        if (flow := flows.get(ends)) is None:
            flow = flows.get((protocol, destination, destination_port, source, source_port))
            forward = flow is None
            if flow is None:
                if len(flows) >= MAX_FLOWS:
                    self._evict_flows()
                flow = flows[ends] = Flow(ends, frame, now)
                if not len(flows) % CHECK_MEMORY_EVERY_FLOWS:
                    self._check_memory_at = frame
        if forward:
            flow.packets_out += 1
            flow.bytes_out += length
        else:
            flow.packets_back += 1
            flow.bytes_back += length
        previous, flow.last_frame, flow.last_time = flow.last_frame, frame, now
        if packet.undecoded:
            self._not_checked(packet.undecoded, frame)
        elif packet.tcp_flags is None and not _has_rules(packet):
            self.fragments += bool(packet.fragment_offset)
        elif self.duplicates.is_duplicate(
            packet, data, interface, now, frame, previous, flow.has_duplicates
        ):
            flow.has_duplicates = True
        elif protocol == "TCP":
            connection = flow.connection or TrackedConnection()
            flow.connection = self.tcp.see(connection, forward, packet, data, now, frame)
        else:
            self._see_datagram(packet, data, interface, now, frame)

    def _see_sample(
        self, packet: Headers, data: bytes, interface: int, now: int, frame: int
    ) -> None:
        """Judge an sFlow sample by itself, since the packets around it were not sampled."""
        self.samples += 1
        if packet.undecoded:
            self._not_checked(packet.undecoded, frame)
        elif packet.tcp_flags is not None:
            self.tcp.see_sample(packet, frame)
        elif _has_rules(packet) and packet.destination_port not in (DNS_PORT, DHCP_PORT):
            self._see_datagram(packet, data, interface, now, frame)

    def _see_datagram(
        self, packet: Headers, data: bytes, interface: int, now: int, frame: int
    ) -> None:
        payload = packet.payload(data)
        if packet.protocol == "ARP":
            self.arp.see(packet, interface, now, frame)
        elif DNS_PORT in (packet.source_port, packet.destination_port):
            self.dns.see(packet, payload, now, frame)
        elif packet.protocol == "UDP":
            self.dhcp.see(packet, payload, now, frame)
        else:
            self._icmp_error(packet, payload, frame)

    def _not_checked(self, cause: tuple[Reason, str], frame: int) -> None:
        if frame != self._last_unchecked:  # A frame counts once.
            self.undecoded.add(cause, frame)
            self.unchecked, self._last_unchecked = self.unchecked + 1, frame

    def _evict_flows(self) -> None:
        for flow in self.traffic.drop_quiet_flows():
            if flow.connection:
                self.tcp.drop(flow.connection, self.latest)

    def _icmp_error(self, packet: Headers, payload: bytes, frame: int) -> None:
        name = icmp_name(packet.protocol, packet.icmp_type or 0, packet.icmp_code)
        quoted = dissect(LINKTYPE_RAW, len(payload), payload)
        about = f" about {receiver(quoted)}" if quoted.destination else ""
        self.counter.add("icmp_error", frame, f"{name} from {packet.source}{about}")
        if (packet.protocol, packet.icmp_type) in UNREACHABLE and quoted.protocol == "TCP":
            one = quoted.source, quoted.source_port
            other = quoted.destination, quoted.destination_port
            flow = self._flows.get(("TCP", *one, *other)) or self._flows.get(("TCP", *other, *one))
            if flow and flow.connection:
                flow.connection.pending_syns = None  # This is the SYN's answer.


def _has_rules(packet: Headers) -> bool:
    """Whether any rule applies to this non-TCP packet."""
    if packet.protocol == "UDP":
        return packet.source_port in UDP_PORTS or packet.destination_port in UDP_PORTS
    if packet.icmp_type is not None:
        return packet.icmp_type in ICMP_ERRORS[packet.protocol]
    return packet.protocol == "ARP"
