"""This machine's interfaces, and the choice of the subnet that is scanned by default."""

import re
from collections.abc import Iterable, Sequence
from ipaddress import IPv4Interface, IPv6Interface, ip_address

from msgspec import Struct, structs

from netscli.core.debug_log import DebugLog
from netscli.core.errors import CouldNotTest, InvalidInput
from netscli.core.results import Interface
from netscli.core.system import backend
from netscli.core.system.link import LinkEntry
from netscli.core.system.routes import default_route_interfaces
from netscli.core.text import quoted, some_of

log = DebugLog(__name__)

_TUNNEL_NAME = re.compile(
    r"^(u?tun|tap|wg|wt|ppp|zt|ipsec|gpd|cscotun)|vpn|tailscale|wireguard|zerotier|wintun", re.I
)
_BRIDGE_NAME = re.compile(
    r"docker|br-|virbr|vmnet|vboxnet|lx[cd]br|incusbr|cni|podman|bridge[0-9]|vEthernet", re.I
)
_OTHER_VIRTUAL_NAMES = ("veth", "vmware", "bridge", "lxd")


class Adapter(LinkEntry, kw_only=True):
    @property
    def addresses(self) -> list[IPv4Interface | IPv6Interface]:
        return [*self.ipv4, *self.ipv6]

    @property
    def index(self) -> int:
        return backend.tables.interface_index(self.name)

    @property
    def is_loopback(self) -> bool:
        if self.flags:
            return "loopback" in self.flags
        return any(address.ip.is_loopback for address in self.addresses)

    @property
    def is_tunnel(self) -> bool:
        is_marked = "pointopoint" in self.flags or self.details.is_tunnel
        return is_marked or bool(_TUNNEL_NAME.search(self.name))

    @property
    def is_bridge(self) -> bool:
        """Whether its name is that of a bridge for containers or virtual machines."""
        return bool(_BRIDGE_NAME.match(self.name))

    @property
    def is_virtual(self) -> bool:
        """Whether it is such a bridge, or another interface that serves only guests."""
        return self.is_bridge or self.name.lower().startswith(_OTHER_VIRTUAL_NAMES)

    @property
    def has_neighbours(self) -> bool:
        """Whether hosts on its subnets are found by ARP or NDP."""
        return self.is_up and bool(self.mac) and not {"noarp", "pointopoint"} & set(self.flags)

    @property
    def can_multicast(self) -> bool:
        flagged = "multicast" in self.flags or not self.flags
        is_lan = self.has_neighbours and not self.details.is_internal
        return is_lan and flagged and bool(self.addresses)


class Carrier(Struct, frozen=True):
    is_up: bool
    changes: int | None = None  # How often it has come or gone, where the system counts that.


def carrier(name: str) -> Carrier:
    """An interface that is gone, such as an unplugged USB adapter, is down."""
    try:
        return Carrier(*backend.tables.link_state(name))
    except OSError:
        import psutil

        log.debug("cannot read the carrier of %s; using its flags", name, exc_info=True)
        stats = psutil.net_if_stats().get(name)
        return Carrier(bool(stats and stats.isup))


def adapters() -> list[Adapter]:
    return [Adapter(**structs.asdict(entry)) for entry in backend.tables.links()]


def named(name: str) -> Adapter:
    """The interface with this name, in any case, or with this index."""
    known = adapters()
    wanted = name.strip()
    for adapter in sorted(known, key=lambda adapter: adapter.name != wanted):
        if adapter.name.casefold() == wanted.casefold():
            return adapter
        if wanted.isdecimal() and str(adapter.index) == wanted:
            return adapter
    names = some_of([adapter.name for adapter in known], 20)
    raise InvalidInput(f"There is no interface {quoted(name)}. This machine has {names}.")


def down_links(ips: Iterable[str]) -> list[str]:
    """A warning for each down interface that is this machine's only link to any of these."""
    known = adapters()
    live = [own.network for adapter in known if adapter.is_up for own in adapter.addresses]
    dead = {
        own.network: adapter.name
        for adapter in known
        if not adapter.is_up
        for own in adapter.addresses
        if own.network not in live and not own.is_link_local
    }
    addresses = [ip_address(ip) for ip in ips] if dead else []
    return [
        f"{name}, this machine's link to {network}, is down, so silence there proves nothing. "
        "Check its cable or Wi-Fi."
        for network, name in dead.items()
        if any(address in network for address in addresses)
    ]


def default_subnet_address(interface: str | None = None) -> tuple[Adapter, IPv4Interface]:
    if interface is None:
        known, default_routes = adapters(), default_route_interfaces()
        _require_a_connected_link(known, default_routes)
        return choose_default_address(known, default_routes)
    try:
        return choose_default_address([named(interface)], [])
    except CouldNotTest:
        raise CouldNotTest(f"{interface} has no IPv4 subnet to scan. Name a target.") from None


def _require_a_connected_link(known: Sequence[Adapter], default_routes: Sequence[str]) -> None:
    """With the cable out, a container bridge or a VPN must not be mistaken for the LAN."""
    real = [
        adapter
        for adapter in known
        if adapter.ipv4 and not adapter.is_loopback and not adapter.is_tunnel
    ]
    usual = [adapter for adapter in real if adapter.name in default_routes] or [
        adapter for adapter in real if not adapter.is_virtual
    ]
    if usual and not any(adapter.is_up for adapter in usual):
        # Windows gives each idle adapter a link-local address.
        usual.sort(key=lambda adapter: adapter.ipv4[0].is_link_local)
        raise CouldNotTest(
            f"No usable interface: {usual[0].name}, this machine's link to "
            f"{usual[0].ipv4[0].network}, is down. Check its cable or Wi-Fi, or name a subnet."
        )
    # macOS takes the address away with the carrier.
    lans = [
        adapter
        for adapter in known
        if adapter.mac and not (adapter.is_tunnel or adapter.is_virtual)
    ]
    is_unplugged = any(adapter.details.lacks_carrier for adapter in lans)
    if not usual and is_unplugged and not any(adapter.can_multicast for adapter in lans):
        raise CouldNotTest(
            "No usable interface: neither Ethernet nor Wi-Fi is connected. "
            "Check the cable or Wi-Fi, or name a subnet."
        )


def choose_default_address(
    known: Sequence[Adapter], default_routes: Sequence[str]
) -> tuple[Adapter, IPv4Interface]:
    """The default route's interface or, when that is a VPN, the physical one under it."""

    def preference(candidate: tuple[Adapter, IPv4Interface]) -> tuple[bool, int, bool, bool]:
        adapter, address = candidate
        rank = [*default_routes, adapter.name].index(adapter.name)
        virtual = adapter.is_virtual
        return adapter.is_tunnel, rank, virtual, address.ip.is_link_local

    candidates = [
        (adapter, address)
        for adapter in known
        if adapter.is_up and not adapter.is_loopback
        for address in adapter.ipv4
        if address.network.prefixlen < 32
    ]
    if not candidates:
        raise CouldNotTest(
            "No usable interface: none is up with an IPv4 subnet. "
            "Connect to a network, or name the subnet to scan."
        )
    adapter, address = min(candidates, key=preference)
    log.debug("the default subnet is that of %s on %s", address, adapter.name)
    return adapter, address


def describe() -> list[Interface]:
    import psutil

    traffic = psutil.net_io_counters(pernic=True, nowrap=False)
    rows = []
    for adapter in adapters():
        counters = traffic.get(adapter.name)
        rows.append(
            Interface(
                name=adapter.name,
                mac=adapter.mac,
                ips=[str(address) for address in adapter.addresses],
                is_up=adapter.is_up,
                is_loopback=adapter.is_loopback,
                mtu=adapter.mtu,
                speed_mbps=adapter.speed_mbps,
                rx_bytes=counters.bytes_recv if counters else None,
                tx_bytes=counters.bytes_sent if counters else None,
                rx_errors=counters.errin if counters else None,
                tx_errors=counters.errout if counters else None,
                rx_dropped=counters.dropin if counters else None,
                tx_dropped=counters.dropout if counters else None,
            )
        )
    return rows
