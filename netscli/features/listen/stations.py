"""What each sender has said, kept within limits. `devices.py` decides what it means."""

import enum

from msgspec import Struct

from netscli.core.capture.link_discovery import NeighbourAdvertisement
from netscli.core.identify.ssdp import UpnpDevice
from netscli.core.protocols.mdns_records import Record
from netscli.features.listen.frames import Address, Vlans
from netscli.features.listen.results import DhcpClient, HeardProtocol

MAX_STATIONS = 4096
KEPT_FOR_GOOD = MAX_STATIONS // 2  # Later ones that spoke only once make way for newcomers.
MAX_ADDRESSES = 32  # Of one station.
MAX_RECORDS = 256  # Of one station.
MAX_ANNOUNCED_BYTES = 16 * 2**20  # Of all stations' mDNS records and SSDP headers.


class AddressUse(enum.IntEnum):
    """How a station used an address, from the weakest proof that the address is its own."""

    ANSWERED = 1  # In an ARP reply or a neighbour advertisement, which proxies send too.
    SOURCE = 2  # Of a datagram, which a router may have forwarded.
    ANNOUNCED = 3  # In gratuitous ARP, which a sleep proxy sends too.
    OWN = 4  # In an ARP request, a solicitation or its DHCP lease.


class Announcements(Struct):
    """The mDNS and SSDP that came from one source address."""

    records: dict[Record, None] = {}
    upnp: UpnpDevice | None = None


class Station(Struct, eq=False, weakref=True):
    """One MAC on one VLAN. An ordinary socket shows no MAC, so there it is one address."""

    mac: str | None
    vlans: Vlans
    protocols: dict[HeardProtocol, None] = {}
    claims: dict[Address, AddressUse] = {}  # The first is its main one, other things being equal.
    announcements: dict[Address, Announcements] = {}
    requested: str | None = None
    dhcp: DhcpClient | None = None
    advertisement: NeighbourAdvertisement | None = None
    is_router: bool = False

    def claim(self, address: Address, claim: AddressUse) -> bool:
        """Whether that is news."""
        if address.is_unspecified or address.is_multicast or address.is_loopback:
            return False
        if address.version == 4 and address.is_reserved:
            return False
        known = self.claims.get(address, 0)
        if claim <= known or (not known and len(self.claims) >= MAX_ADDRESSES + claim):
            return False  # The limit leaves room for a proxy's own address, among those of others.
        self.claims[address] = claim
        return True
