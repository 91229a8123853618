"""Decides which addresses and announcements are a station's own, and describes it. No I/O."""

from collections.abc import Collection, Iterator, Sequence
from ipaddress import IPv4Network, IPv6Network, ip_address

from msgspec import Struct, structs

from netscli.core.identify import vendors
from netscli.core.identify.device import DeviceTraits, DhcpTraits, identify
from netscli.core.identify.ssdp import UpnpDevice
from netscli.core.protocols.mdns import DEVICE_INFO
from netscli.core.protocols.mdns_records import AddressRecord, TextRecord
from netscli.core.results import MdnsService
from netscli.core.scanners.discovery import device_info
from netscli.core.scanners.dns_sd import Directory
from netscli.core.text import capped
from netscli.features.listen.collector import vlan_fields
from netscli.features.listen.frames import Address
from netscli.features.listen.results import HeardDevice
from netscli.features.listen.stations import AddressUse, Station
from netscli.inventory.networks import MOST_IPV4_ADDRESSES

MAX_REPEATS = 32
MAX_SLEEPERS = 32  # Of one proxy.
SLEEP_PROXY = "_sleep-proxy._udp.local."


class LocalLink(Struct, frozen=True):
    """What this machine knows of the link without asking."""

    interface: str
    subnets: Sequence[IPv4Network | IPv6Network]  # Without the link-local ones.
    gateways: Collection[str]  # Their addresses and MACs.
    own_addresses: Collection[str] = ()

    def holds(self, address: Address) -> bool:
        return any(address in subnet for subnet in self.subnets)

    def label(self, address: Address) -> str:
        has_zone = address.version == 6 and address.is_link_local
        return f"{address}%{self.interface}" if has_zone else str(address)


class _MdnsHost(Struct):
    name: str
    addresses: list[Address] = []


def describe(station: Station, link: LocalLink) -> Iterator[HeardDevice]:
    """The station itself, then each device on this subnet that it speaks for."""
    is_gateway = not station.vlans and (
        station.mac in link.gateways
        or any(link.label(ip) in link.gateways for ip in station.claims)
    )
    own = _own_addresses(station, link, is_router=is_gateway or station.is_router)
    heard = [station.announcements[ip] for ip in own if ip in station.announcements]
    directory, hosts, info_names = Directory(), dict[str, _MdnsHost](), list[str]()
    for record in (record for announcements in heard for record in announcements.records):
        directory.add(record)
        if isinstance(record, AddressRecord):
            host = hosts.setdefault(record.name.lower(), _MdnsHost(record.name))
            host.addresses.append(ip_address(record.address))
        elif isinstance(record, TextRecord) and record.name.lower().endswith(DEVICE_INFO):
            info_names.append(record.name)
    services = directory.services()
    services += list(device_info.as_services(directory, services, dict.fromkeys(info_names, "")))
    # A reflector or a sleep proxy sends others' records from its own address.
    named = {key: host for key, host in hosts.items() if _is_senders(host, station, own)}
    if len(hosts) == 1 and not station.is_router and all(ip.version == 6 for ip in own):
        named = hosts  # Sent from a link-local address, which responders often leave unstated.
    others = {key: host for key, host in hosts.items() if key not in named}
    may_repeat = bool(others) or is_gateway or station.is_router
    own_services = [
        service
        for service in services
        if any(_serves(host, service) for host in named.values())
        or not (may_repeat or any(service.addresses))
    ]
    repeated = [ip for host in others.values() for ip in host.addresses]
    own = [ip for ip in own if ip not in repeated or station.claims[ip] == AddressUse.OWN]
    # A dual-stack device states its IPv4 address over IPv6 too.
    stated = [ip for host in named.values() for ip in host.addresses if link.holds(ip)]
    device = _device(
        station,
        link,
        list(dict.fromkeys([*own, *stated])),
        next((host.name for host in named.values()), None),
        own_services,
        next((announcements.upnp for announcements in heard if announcements.upnp), None),
        is_gateway=is_gateway,
    )
    disowned = (link.label(ip) for ip in (*station.claims, *repeated))
    device.repeats = [ip for ip in dict.fromkeys(disowned) if ip not in device.addresses]
    del device.repeats[MAX_REPEATS:]
    yield device
    for host in list(others.values())[:MAX_SLEEPERS]:
        if not station.vlans and (addresses := list(filter(link.holds, host.addresses))):
            theirs = [service for service in services if _serves(host, service)]
            sleeper = _device(Station(None, (), {"mdns": None}), link, addresses, host.name, theirs)
            yield structs.replace(sleeper, confirmed=False, announced_by=device.ip or device.mac)


def _serves(host: _MdnsHost, service: MdnsService) -> bool:
    if service.hostname:
        return service.hostname.lower() == host.name.lower()
    return any(str(ip) in service.addresses for ip in host.addresses)


def _is_senders(host: _MdnsHost, station: Station, own: Collection[Address]) -> bool:
    """A sleep proxy claims its clients' addresses in ARP too, but never sends from them."""
    return any(
        ip in own and (ip in station.announcements or station.claims[ip] == AddressUse.OWN)
        for ip in host.addresses
    )


def _own_addresses(station: Station, link: LocalLink, *, is_router: bool) -> list[Address]:
    claims = station.claims
    ipv4 = [ip for ip in claims if ip.version == 4 and not ip.is_link_local]
    is_sleep_proxy = any(
        record.name.lower().endswith(SLEEP_PROXY)
        for announcements in station.announcements.values()
        for record in announcements.records
    )
    is_proxy = is_router or is_sleep_proxy or len(ipv4) > MOST_IPV4_ADDRESSES

    def is_own(address: Address, claim: AddressUse) -> bool:
        if claim == AddressUse.OWN or link.label(address) in link.gateways:
            return True
        is_source = claim == AddressUse.SOURCE or address in station.announcements
        if is_source and (address.is_link_local or link.holds(address)):
            return True
        if claim == AddressUse.ANNOUNCED:
            return is_source or not is_sleep_proxy
        if is_proxy:
            return False
        # From another subnet: a stray device has that one address, and a router forwards many.
        return address.is_link_local or link.holds(address) or ipv4 in ([], [address])

    return [address for address, claim in claims.items() if is_own(address, claim)]


def _device(
    station: Station,
    link: LocalLink,
    addresses: list[Address],
    mdns_name: str | None,
    services: Sequence[MdnsService],
    upnp: UpnpDevice | None = None,
    *,
    is_gateway: bool = False,
) -> HeardDevice:
    addresses = sorted(addresses, key=lambda ip: (ip.version, not link.holds(ip), ip.is_link_local))
    labels = [link.label(ip) for ip in addresses]
    client, advertisement = station.dhcp, station.advertisement
    names = {
        "mdns": mdns_name and capped(mdns_name.removesuffix(".")),
        "dhcp": client and (client.host_name or client.fqdn),
        "lldp" if "lldp" in station.protocols else "cdp": advertisement and advertisement.name,
        "ssdp": upnp and upnp.name,
    }
    known = {source: name for source, name in names.items() if isinstance(name, str) and name}
    ip = labels[0] if labels else None
    vendor = vendors.vendor_of(station.mac)
    identity = identify(
        DeviceTraits(
            ip=ip or "",
            mac=station.mac,
            vendor=vendor,
            is_gateway=is_gateway or station.is_router,
            names=list(known.values()),
            services=services,
            upnp=upnp,
            dhcp=DhcpTraits(**structs.asdict(client)) if client else None,
            system_description=advertisement.description if advertisement else None,
            capabilities=advertisement.capabilities if advertisement else (),
        )
    )
    ipv4 = [address for address in addresses if address.version == 4]
    strays = [address for address in ipv4 if not (address.is_link_local or link.holds(address))]
    can_compare = not station.vlans and any(subnet.version == 4 for subnet in link.subnets)
    return HeardDevice(
        ip=ip,
        hostname=next(iter(known.values()), None),
        hostname_source=next(iter(known), None),  # type: ignore[arg-type]
        mac=station.mac,
        vendor=vendor,
        rtt_ms=None,
        found_by="listen",
        confirmed=True,
        evidence=list(station.protocols),
        random_mac=vendors.is_randomised(station.mac, ip or ""),
        ssdp_name=upnp.name if upnp else None,
        ssdp_server=upnp.server if upnp else None,
        addresses=labels,
        requested_ip=None if station.requested in labels else station.requested,
        other_subnet=can_compare and bool(strays) and not is_gateway,
        link_local=bool(ipv4) and all(address.is_link_local for address in ipv4),
        services=list(dict.fromkeys(service.service_type for service in services)),
        dhcp=client,
        **vlan_fields(station.vlans),
        **structs.asdict(identity),
    )
