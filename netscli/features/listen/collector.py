"""Sorts each frame into what is known of its sender and of the link. No I/O."""

from collections import OrderedDict
from collections.abc import Callable, Collection
from ipaddress import IPv4Address, IPv6Address
from typing import TypedDict, TypeVar
from weakref import WeakValueDictionary

from netscli.core.events import Event
from netscli.core.identify.ssdp import UpnpDevice
from netscli.core.protocols import arp, dhcp, ndp, router_discovery
from netscli.core.protocols.mdns_records import parse_response
from netscli.core.protocols.udp_payloads import MDNS_PORT
from netscli.core.text import capped, remote_text
from netscli.features.listen import frames, results, stations
from netscli.features.listen.frames import Address, EthernetFrame, HeardDatagram, Vlans
from netscli.features.listen.neighbors import DiscoveryProtocol, LinkNeighborTable
from netscli.features.listen.results import HeardProtocol
from netscli.features.listen.stations import AddressUse, Announcements, Station

K = TypeVar("K")
V = TypeVar("V")

MAX_SERVERS = 64  # DHCP servers, and IPv6 routers.
MAX_VLANS = 4096
RECORD_OVERHEAD_BYTES = 512
FQDN_IN_WIRE_FORMAT = 0x04


class VlanFields(TypedDict):
    vlan: int | None
    outer_vlan: int | None


def vlan_fields(vlans: Vlans) -> VlanFields:
    return VlanFields(
        vlan=vlans[-1] if vlans else None, outer_vlan=vlans[0] if len(vlans) > 1 else None
    )


class Collector:
    """`own` holds this machine's MACs and addresses. Any bytes are safe to pass in."""

    def __init__(self, own: Collection[str | Address], emit: Callable[[Event], None]) -> None:
        self.frames = 0
        self.overflowed: dict[str, None] = {}  # What there was too much of to keep.
        self.stations: dict[tuple[Vlans, str | Address], Station] = {}
        self.changed: dict[Station, None] = {}
        self.neighbors = LinkNeighborTable()
        self.dhcp_servers: dict[tuple[Vlans, str, str | None], results.HeardDhcpServer] = {}
        self.routers: dict[tuple[Vlans, str, str | None], results.HeardRouter] = {}
        self.vlans: dict[Vlans, results.HeardVlan] = {}
        self._own, self._emit = own, emit
        self._announced_bytes = 0
        self._heard_once: OrderedDict[tuple[Vlans, str | Address], None] = OrderedDict()
        # By DHCP lease, for datagrams that come with no MAC.
        self._holders: WeakValueDictionary[Address, Station] = WeakValueDictionary()

    def add_frame(self, data: bytes) -> None:
        frame = frames.parse_frame(data)
        if not frame or frame.mac in self._own:
            return
        self.frames += 1
        if frame.vlans:
            self._count_vlan(frame.vlans)
        if frame.ethertype == arp.ETHERTYPE_ARP:
            self._add_arp(frame)
        elif frame.ethertype == frames.ETHERTYPE_LLDP:
            self._add_neighbor(frame, "lldp", frame.payload)
        elif payload := frames.cdp_payload(frame):
            self._add_neighbor(frame, "cdp", payload)
        elif datagram := frames.parse_datagram(frame):
            self._add_udp(datagram, frame.mac, frame.vlans)
        elif frame.ethertype == ndp.ETHERTYPE_IPV6:
            self._add_ndp(frame)

    def add_datagram(self, datagram: HeardDatagram) -> None:
        """From an ordinary socket."""
        if datagram.source not in self._own:
            self.frames += 1
            holder = self._holders.get(datagram.source)
            self._add_udp(datagram, holder.mac if holder else None, ())

    def _station(
        self, sender: str | Address, vlans: Vlans, protocol: HeardProtocol
    ) -> Station | None:
        if station := self.stations.get((vlans, sender)):
            self._heard_once.pop((vlans, sender), None)
        else:
            if sender in self._own:
                return None
            if len(self.stations) >= stations.MAX_STATIONS:
                self.overflowed["devices"] = None
                if not self._heard_once:
                    return None
                self.changed.pop(self.stations.pop(self._heard_once.popitem(last=False)[0]), None)
            if len(self.stations) >= stations.KEPT_FOR_GOOD:
                self._heard_once[vlans, sender] = None
            station = Station(sender if isinstance(sender, str) else None, vlans)
            self.stations[vlans, sender] = station
        if protocol not in station.protocols:
            station.protocols[protocol] = self.changed[station] = None
        return station

    def _claim(self, station: Station, address: Address, claim: AddressUse) -> None:
        if station.claim(address, claim):
            self.changed[station] = None

    def _request(self, station: Station, address: str) -> None:
        if address != station.requested:
            station.requested, self.changed[station] = address, None

    def _is_news(self, table: dict[K, V], key: K, row: V, what: str) -> bool:
        is_new = key not in table
        if is_new and len(table) >= MAX_SERVERS:
            self.overflowed[what] = None
            return False
        table[key] = row
        return is_new

    def _count_vlan(self, vlans: Vlans) -> None:
        if known := self.vlans.get(vlans):
            known.frames += 1
        elif len(self.vlans) >= MAX_VLANS:
            self.overflowed["VLANs"] = None
        else:
            outer = vlan_fields(vlans)["outer_vlan"]
            self.vlans[vlans] = results.HeardVlan(vlan=vlans[-1], outer_vlan=outer, frames=1)
            self._emit(results.VlanHeard(self.vlans[vlans]))

    def _add_arp(self, frame: EthernetFrame) -> None:
        if not (packet := arp.parse_packet(frame.payload)):
            return
        is_request, mac, sender, target = packet
        if not (station := self._station(mac, frame.vlans, "arp")):
            return
        if sender.is_unspecified:  # A probe (RFC 5227): the address may turn out to be taken.
            self._request(station, str(target))
        elif sender == target:
            self._claim(station, sender, AddressUse.ANNOUNCED)
        else:
            self._claim(station, sender, AddressUse.OWN if is_request else AddressUse.ANSWERED)

    def _add_ndp(self, frame: EthernetFrame) -> None:
        message = ndp.parse_message(frame.payload)
        if not message or message.hop_limit != ndp.UNROUTED:
            return
        is_ndp = frames.FIRST_NDP_TYPE <= message.icmp[0] <= frames.LAST_NDP_TYPE
        if not is_ndp or not (station := self._station(frame.mac, frame.vlans, "ndp")):
            return
        use = AddressUse.ANSWERED if message.icmp[0] == ndp.ADVERTISEMENT else AddressUse.OWN
        self._claim(station, IPv6Address(message.source), use)
        if found := router_discovery.parse_advertisement(frame.payload, frame.mac):
            if found.lifetime_s and not station.is_router:
                station.is_router, self.changed[station] = True, None
            router = results.HeardRouter(
                router=found.router,
                mac=found.mac,
                lifetime_s=found.lifetime_s,
                preference=found.preference,
                prefixes=list(found.prefixes),
                dns_servers=list(found.dns_servers),
                **vlan_fields(frame.vlans),
            )
            key = (frame.vlans, found.router, found.mac)
            if self._is_news(self.routers, key, router, "IPv6 routers"):
                self._emit(results.RouterHeard(router))

    def _add_neighbor(
        self, frame: EthernetFrame, protocol: DiscoveryProtocol, payload: bytes
    ) -> None:
        if len(frame.vlans) > 1:  # A provider has tunnelled it here from another site.
            return
        if advertisement := self.neighbors.add(frame.mac, protocol, payload):
            self._emit(results.NeighborHeard(self.neighbors.row(frame.mac)))
            if station := self._station(frame.mac, frame.vlans, protocol):
                if protocol == "lldp" or "lldp" not in station.protocols:
                    station.advertisement = advertisement
                self.changed[station] = None

    def _add_udp(self, datagram: HeardDatagram, mac: str | None, vlans: Vlans) -> None:
        source, data = datagram.source, datagram.data
        if datagram.port in (dhcp.SERVER_PORT, dhcp.CLIENT_PORT) and source.version == 4:
            if message := dhcp.parse_message(data):
                self._add_dhcp(message, datagram, mac, vlans)
            return
        protocol: HeardProtocol
        if datagram.port == MDNS_PORT and len(data) >= 12:
            protocol = "mdns"
        elif datagram.port == frames.SSDP_PORT and data.startswith((b"NOTIFY ", b"M-SEARCH ")):
            protocol = "ssdp"
        else:
            return
        if not (station := self._station(mac or source, vlans, protocol)):
            return
        self._claim(station, source, AddressUse.SOURCE)
        if source not in station.claims:
            return
        announcements = station.announcements.setdefault(source, Announcements())
        if protocol == "mdns" and data[2] & 0x80:
            self._add_records(station, announcements, data)
        elif protocol == "ssdp" and data.startswith(b"NOTIFY "):
            self._add_notify(station, announcements, data)

    def _has_room(self, size: int) -> bool:
        if self._announced_bytes + size > stations.MAX_ANNOUNCED_BYTES:
            self.overflowed["announcements"] = None
            return False
        self._announced_bytes += size
        return True

    def _add_records(self, station: Station, announcements: Announcements, data: bytes) -> None:
        for record in parse_response(data).records:
            if record.is_goodbye or record in announcements.records:
                continue
            if len(announcements.records) >= stations.MAX_RECORDS:
                return
            size = RECORD_OVERHEAD_BYTES + 4 * len(record.name) + len(getattr(record, "text", b""))
            if self._has_room(size):
                announcements.records[record] = self.changed[station] = None

    def _add_notify(self, station: Station, announcements: Announcements, data: bytes) -> None:
        upnp = announcements.upnp or UpnpDevice()
        before = (upnp.name, upnp.server, len(upnp.types))
        if self._announced_bytes >= stations.MAX_ANNOUNCED_BYTES - len(data):
            self.overflowed["announcements"] = None
            return
        upnp.add(_as_search_reply(data))
        if before != (upnp.name, upnp.server, len(upnp.types)):
            self._announced_bytes += len(data)
            announcements.upnp, self.changed[station] = upnp, None

    def _add_dhcp(
        self, message: dhcp.DhcpMessage, datagram: HeardDatagram, mac: str | None, vlans: Vlans
    ) -> None:
        if message.operation == dhcp.BOOTREQUEST:
            if message.client_mac and not message.relay:  # A relay's client is on another link.
                self._add_dhcp_request(message, message.client_mac, vlans)
            return
        sender = str(datagram.source)
        offer = dhcp.offer_in(message, sender, mac)
        if not offer or datagram.port != dhcp.CLIENT_PORT:
            return
        if station := self._station(mac or datagram.source, vlans, "dhcp"):
            self._claim(station, datagram.source, AddressUse.SOURCE)
        server = results.HeardDhcpServer(
            server=offer.server,
            mac=None if offer.relay else mac,
            relay=offer.relay,
            subnet=offer.subnet,
            routers=list(offer.routers),
            dns_servers=list(offer.dns_servers),
            **vlan_fields(vlans),
        )
        key = (vlans, server.server, server.mac)
        if self._is_news(self.dhcp_servers, key, server, "DHCP servers"):
            self._emit(results.DhcpServerHeard(server))
        client = self.stations.get((vlans, message.client_mac or ""))
        if client and message.type == dhcp.ACK:
            self._lease(client, IPv4Address(offer.address))

    def _add_dhcp_request(self, message: dhcp.DhcpMessage, mac: str, vlans: Vlans) -> None:
        station = self._station(mac, vlans, "dhcp")
        if not station or message.type in (dhcp.DECLINE, dhcp.RELEASE):
            return
        if message.client_address:
            self._lease(station, IPv4Address(message.client_address))
        for address in message.addresses(dhcp.REQUESTED_ADDRESS)[:1]:
            self._request(station, address)
        if (client := _dhcp_client(message.options, station.dhcp)) != station.dhcp:
            station.dhcp, self.changed[station] = client, None

    def _lease(self, station: Station, address: Address) -> None:
        self._claim(station, address, AddressUse.OWN)
        if address not in station.claims:
            return
        station.claims = {address: AddressUse.OWN} | station.claims  # Ahead of any earlier lease.
        if not station.vlans:
            self._holders[address] = station


def _as_search_reply(notify: bytes) -> bytes:
    """A NOTIFY has the headers of a reply to a search, with NT in place of ST."""
    lines = (
        b"ST" + line[2:] if line.partition(b":")[0].rstrip().upper() == b"NT" else line
        for line in notify.splitlines()[1:]
    )
    return b"\r\n".join([b"HTTP/1.1 200 OK", *lines])


def _dhcp_client(options: dict[int, bytes], known: results.DhcpClient | None) -> results.DhcpClient:
    """A client need not repeat each option in each message."""

    def text(data: bytes) -> str | None:
        return remote_text(data.rstrip(b"\0")) or None

    known = known or results.DhcpClient()
    fqdn, user_class = options.get(dhcp.CLIENT_FQDN, b"\0"), options.get(dhcp.USER_CLASS, b"")
    is_encoded = fqdn[:1] and fqdn[0] & FQDN_IN_WIRE_FORMAT
    if user_class and user_class[0] == len(user_class) - 1:  # RFC 3004's form. Many send bare text.
        user_class = user_class[1:]
    return results.DhcpClient(
        host_name=text(options.get(dhcp.HOST_NAME, b"")) or known.host_name,
        fqdn=(_dotted(fqdn[3:]) if is_encoded else text(fqdn[3:])) or known.fqdn,
        vendor_class=text(options.get(dhcp.VENDOR_CLASS, b"")) or known.vendor_class,
        user_class=text(user_class) or known.user_class,
        parameter_request_list=list(options.get(dhcp.WANTED_OPTIONS, b"")[:64])
        or known.parameter_request_list,
    )


def _dotted(name: bytes) -> str:
    labels = []
    while name and name[0]:
        labels.append(name[1 : 1 + name[0]].decode(errors="replace"))
        name = name[1 + name[0] :]
    return capped(".".join(labels))
