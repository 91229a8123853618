"""Which known network a scan was made on, and which of its MACs name a device. No I/O."""

from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from netscli.inventory import spans
from netscli.inventory.records import Network, Record, Seen, Visit

# A MAC that answers for more addresses than this is answering for other hosts.
MOST_IPV4_ADDRESSES, MOST_IPV6_ADDRESSES = 8, 24


class Likeness(Struct):
    """How the MACs that answered compare with those that a network is known to have."""

    in_place: int
    elsewhere: int
    strangers: int
    missing: int

    @property
    def support(self) -> int:
        """A phone is carried from home to the office, but seldom keeps its address."""
        return 2 * self.in_place + self.elsewhere

    @property
    def contradicts(self) -> bool:
        return min(self.strangers, self.missing) > max(self.support, 1)

    @property
    def convinces(self) -> bool:
        """Enough to say that the router was replaced, and not the network."""
        return self.in_place >= max(self.strangers, self.missing, 2) or (
            self.in_place == 1 and self.strangers + self.missing <= 1
        )


def could_be(network: Network, visit: Visit) -> bool:
    if visit.subnets:
        return spans.overlap(network.subnets, visit.subnets)
    return network.name == visit.name


def recognise(
    visit: Visit, networks: Mapping[int, Network], devices: Mapping[int, Sequence[Record]]
) -> tuple[int | None, str | None, bool]:
    """The network (None: a new one), its gateway's MAC, and whether this was more than a guess.

    `networks` are those that it could be, the one scanned last first.
    """
    answered = next((each.mac for each in visit.seen if each.ip == visit.gateway), None)
    mac = answered or visit.gateway_mac
    likeness = {key: _compare(visit, devices[key], mac) for key in networks}
    for key, network in networks.items():
        if mac in network.gateway_macs:
            if answered or not likeness[key].contradicts:
                return key, mac, True
            mac = None  # The neighbour entry is left over from the last network.

    def fits(key: int) -> bool:
        network, like = networks[key], likeness[key]
        if mac and network.gateway_macs:
            return like.convinces
        if visit.gateway and network.gateway and visit.gateway != network.gateway:
            return like.convinces or (not like.strangers and not like.missing)
        return not like.contradicts

    fitting = list(filter(fits, networks))
    best = max(fitting, key=lambda key: likeness[key].support, default=None)
    return best, mac, best is None or len(fitting) == 1 or likeness[best].support > 0


def _compare(visit: Visit, devices: Sequence[Record], gateway_mac: str | None) -> Likeness:
    known = {each.mac: each for each in devices if each.mac}
    heard = {each.mac for each in (*visit.seen, *visit.unconfirmed)}
    # This machine is on every network that it scans, so finding it proves nothing.
    others = [each for each in visit.seen if each.mac in known and not each.is_self]
    in_place = {each.mac for each in others if each.ip in known[str(each.mac)].addresses}
    expected = {
        mac
        for mac, device in known.items()
        if not device.gone
        and not (gateway_mac and device.is_gateway)
        and spans.holds(visit.searched, spans.number_of(device.ip))
    }
    return Likeness(
        in_place=len(in_place),
        elsewhere=len({each.mac for each in others} - in_place),
        strangers=len({each.mac for each in visit.seen} - {None, gateway_mac, *known}),
        missing=len(expected - heard),
    )


def proxy_macs(visit: Visit, gateway_mac: str | None) -> set[str]:
    """One host may have a few addresses. A proxy has many, or some at which nobody is."""
    present = Counter(each.mac for each in visit.seen if ":" not in each.ip and not each.is_self)
    phantoms = Counter(each.mac for each in visit.unconfirmed if ":" not in each.ip)
    ipv6 = Counter(each.mac for each in visit.seen if ":" in each.ip and not each.is_self)
    # A phantom or two prove nothing: a device that moves leaves old neighbour entries behind.
    found = {mac for mac in present if phantoms[mac] > 2}
    found |= {mac for mac, count in (present + phantoms).items() if count > MOST_IPV4_ADDRESSES}
    found |= {mac for mac, count in ipv6.items() if count > MOST_IPV6_ADDRESSES}
    if visit.gateway and ":" not in visit.gateway:
        others = (each for each in visit.seen if ":" not in each.ip and each.ip != visit.gateway)
        found |= {each.mac for each in others if each.mac == gateway_mac}
    return {mac for mac in found if mac}


def without_borrowed_macs(visit: Visit, network: Network) -> list[Seen]:
    return [
        replace(each, mac=None, vendor=None, random_mac=False)
        if each.mac in network.proxy_macs and each.ip != visit.gateway
        else each
        for each in visit.seen
    ]
