"""Which device of the history, if any for certain, a cabled device is."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from netscli.inventory.cabling.links import Cabling, in_order
from netscli.inventory.cabling.names import mac_key, own_name, split_host
from netscli.inventory.cabling.results import LldpDevice
from netscli.inventory.results import KnownDevice


def match(
    cabling: Cabling, lldp_devices: Sequence[LldpDevice], devices: Sequence[KnownDevice]
) -> dict[str, int]:
    """Returns an index into `devices` for each node whose MACs, address and name agree on one."""
    index = _DeviceIndex(devices)
    found = {}
    for node, collected in zip(cabling.nodes, sorted(lldp_devices, key=in_order), strict=False):
        macs = _macs(collected.ports.values())
        candidates = index.find(macs, collected.address, own_name(collected))
        # It listed its own MACs, so a device with another merely has its address or its name.
        found[node.name] = {at for at in candidates if not macs or _macs([devices[at].mac]) <= macs}
    announced = defaultdict(list)  # A phone or a server often names its port by its MAC.
    for link in cabling.links:
        announced[link.peer].append(link.peer_port)
    for node in cabling.nodes[len(lldp_devices) :]:
        name = split_host(node.name) if node.status == "not_collected" else ("", "")
        found[node.name] = index.find(_macs([node.name, *announced[node.name]]), node.name, name)
    single = {name: min(candidates) for name, candidates in found.items() if len(candidates) == 1}
    claims = Counter(single.values())
    return {name: at for name, at in single.items() if claims[at] == 1}


def _macs(texts: Iterable[str | None]) -> set[str]:
    return {key for text in texts if (key := mac_key(text)) and int(key, 16)}


class _DeviceIndex:
    def __init__(self, devices: Sequence[KnownDevice]) -> None:
        self._by_mac: dict[str, set[int]] = defaultdict(set)
        self._by_address: dict[str | None, set[int]] = defaultdict(set)
        self._by_host: dict[str, list[tuple[str, int]]] = defaultdict(list)
        for at, device in enumerate(devices):
            for mac in _macs([device.mac]):
                self._by_mac[mac].add(at)
            if not device.gone:  # Its address may have passed to another.
                for address in (device.ip, *device.addresses):
                    self._by_address[address].add(at)
            for name in filter(None, (device.hostname, *device.names)):
                host, domain = split_host(name)
                self._by_host[host].append((domain, at))

    def find(self, macs: set[str], address: str | None, name: tuple[str, str]) -> set[int]:
        """The devices that every clue fits, of the clues that fit any."""
        host, domain = name
        clues = [
            {at for mac in macs for at in self._by_mac[mac]},
            self._by_address[address],
            {at for other, at in self._by_host[host] if other == domain or not (other and domain)},
        ]
        fitting = [clue for clue in clues if clue]
        return set.intersection(*fitting) if fitting else set()
