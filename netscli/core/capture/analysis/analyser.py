"""Takes packets in order, counts each in its conversation, and hands it to the rules."""

from netscli.core.capture.analysis.claims import Claims
from netscli.core.capture.analysis.copies import Copies
from netscli.core.capture.analysis.lookups import DNS_PORT, Lookups
from netscli.core.capture.analysis.tally import Tally, receiver
from netscli.core.capture.analysis.tcp import Connection, TcpRules
from netscli.core.capture.analysis.traffic import Ends, Flow, protocol_name
from netscli.core.capture.file import LINKTYPE_RAW
from netscli.core.capture.headers import Headers, dissect
from netscli.core.capture.numbers import icmp_name
from netscli.core.capture.reader import Record
from netscli.core.capture.report import Finding

ICMP_ERRORS = {"ICMP": (3, 4, 5, 11, 12), "ICMPv6": (1, 2, 3, 4)}  # RFC 1122 and RFC 4443.
UNREACHABLE = (("ICMP", 3), ("ICMPv6", 1))


class Analyser:
    def __init__(self) -> None:
        self.flows: dict[Ends, Flow] = {}
        self.earliest: int | None = None
        self.latest = 0
        # Packets of which the rules could see only a part, or nothing.
        self.snapped = self.unreadable = self.unknown = self.encrypted = self.untimed = 0
        self._tally = tally = Tally()
        self.copies, self.claims, self.lookups = Copies(), Claims(tally), Lookups(tally)
        self.tcp = TcpRules(tally, self.lookups)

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
        packet = dissect(link_type, length, data)
        protocol = packet.protocol if packet.source_port else protocol_name(packet)
        source, source_port = packet.source, packet.source_port
        destination, destination_port = packet.destination, packet.destination_port
        ends = protocol, source, source_port, destination, destination_port
        forward = True
        if (flow := self.flows.get(ends)) is None:
            flow = self.flows.get((protocol, destination, destination_port, source, source_port))
            forward = flow is None
            if flow is None:
                flow = self.flows[ends] = Flow(ends, frame, now)
        if forward:
            flow.packets_out += 1
            flow.bytes_out += length
        else:
            flow.packets_back += 1
            flow.bytes_back += length
        previous, flow.last_frame, flow.last_time = flow.last_frame, frame, now
        if len(data) < length:
            self.snapped += 1
        if packet.malformed:
            self.unreadable += 1
        elif packet.encrypted:
            self.encrypted += 1
        elif protocol == "Unknown":
            self.unknown += 1
        elif (packet.tcp_flags is None and not _has_rules(packet)) or self.copies.is_copy(
            packet, data, interface, now, frame, previous
        ):
            return
        elif protocol == "TCP":
            connection = flow.connection or Connection()
            flow.connection = self.tcp.see(connection, forward, packet, data, now, frame)
        elif protocol == "ARP":
            self.claims.see(packet, interface, now, frame)
        else:
            payload = data[packet.payload_at : packet.payload_at + packet.payload_length]
            if protocol == "UDP":
                self.lookups.see(packet, payload, now, frame)
            else:
                self._icmp_error(packet, payload, frame)

    def finish(self) -> list[Finding]:
        """Call it once: what still waits for an answer is judged now."""
        for flow in self.flows.values():
            if flow.connection:
                self.tcp.finish(flow.connection, self.latest)
        self.lookups.finish(self.latest)
        return self._tally.findings()

    def _icmp_error(self, packet: Headers, payload: bytes, frame: int) -> None:
        name = icmp_name(packet.protocol, packet.icmp_type or 0, packet.icmp_code)
        quoted = dissect(LINKTYPE_RAW, len(payload), payload)
        about = f" about {receiver(quoted)}" if quoted.destination else ""
        self._tally.add("icmp_error", frame, f"{name} from {packet.source}{about}")
        if (packet.protocol, packet.icmp_type) in UNREACHABLE and quoted.protocol == "TCP":
            one = quoted.source, quoted.source_port
            other = quoted.destination, quoted.destination_port
            flow = self.flows.get(("TCP", *one, *other)) or self.flows.get(("TCP", *other, *one))
            if flow and flow.connection:
                flow.connection.attempt = None  # This is the SYN's answer.


def _has_rules(packet: Headers) -> bool:
    """For packets other than TCP, all of which have."""
    if packet.protocol == "UDP":
        return DNS_PORT in (packet.source_port, packet.destination_port)
    if packet.icmp_type is not None:
        return packet.icmp_type in ICMP_ERRORS[packet.protocol]
    return packet.protocol == "ARP"
