"""Which device each answer came from, and what that changes. No I/O."""

from collections.abc import Sequence

from netscli.inventory import networks, spans
from netscli.inventory.port_rules import compare_ports
from netscli.inventory.records import (
    MISSES_UNTIL_GONE,
    DetectedChange,
    Observation,
    Period,
    SeenHost,
    StoredAddress,
    StoredDevice,
    StoredNetwork,
)
from netscli.inventory.spans import number_of

MOST_NAMES = 8
IPV6_ADDRESS_LIFE_S = 7 * 86_400  # Temporary addresses come and go, and no search misses them.


class NetworkUpdate:
    """Brings the records of one network up to date with one observation."""

    def __init__(
        self,
        observation: Observation,
        network: StoredNetwork,
        devices: Sequence[StoredDevice],
        period: Period,
    ) -> None:
        self.events: list[DetectedChange] = []
        self.touched: dict[int, StoredDevice] = {}  # By `id()`, since a new record has no key yet.
        # Each pair is a record with no MAC, and the device that it turned out to be.
        self.merged: list[tuple[StoredDevice, StoredDevice]] = []
        self._observation, self._network, self._devices, self._period = (
            observation,
            network,
            devices,
            period,
        )
        self._by_mac = {device.mac: device for device in devices if device.mac}
        oldest_first = sorted(devices, key=lambda device: (not device.gone, device.last_seen))
        self._holders = {ip: device for device in oldest_first for ip in device.addresses}
        self._seen = networks.without_proxy_macs(observation, network)
        self._answered = {host.ip for host in self._seen}
        self._macs = {host.mac for host in self._seen}
        self._unconfirmed = {host.ip for host in observation.unconfirmed}

    def apply(self, *, count_misses: bool) -> None:
        present: dict[int, tuple[StoredDevice, list[SeenHost]]] = {}
        for seen in self._seen:
            if device := self._identify(seen):
                present.setdefault(id(device), (device, []))[1].append(seen)
        for device, answers in present.values():
            self._mark_present(device, answers)
        if not self._observation.complete:
            return
        for device in self._devices if count_misses else ():
            if id(device) not in present:
                self._mark_missed(device)
        self._extend_baseline()

    def _identify(self, seen: SeenHost) -> StoredDevice | None:
        """None if a later scan has already placed this device, or another one at this address."""
        holder = self._holders.get(seen.ip)
        device = self._by_mac.get(seen.mac) if seen.mac else holder
        if device and device is holder and not device.gone:
            return device
        if any(record and self._period.includes(record.placed_at) for record in (device, holder)):
            return None
        if holder and not holder.mac and seen.mac:
            if device:
                self._merge(holder, device)
            else:
                device = self._by_mac[seen.mac] = holder
                device.mac = seen.mac
            return device
        if device is None:
            now = self._period.end
            device = StoredDevice(ip=seen.ip, mac=seen.mac, first_seen=now, last_seen=now)
            if seen.mac:
                self._by_mac[seen.mac] = device
        return device

    def _merge(self, without_mac: StoredDevice, device: StoredDevice) -> None:
        device.addresses |= without_mac.addresses
        for address in without_mac.addresses.values():
            address.unexplained = True
        device.first_seen = min(device.first_seen, without_mac.first_seen)
        device.label = device.label or without_mac.label
        device.notes = "\n".join(filter(None, (device.notes, without_mac.notes))) or None
        without_mac.gone = True
        self._holders[without_mac.ip] = device
        self.merged.append((without_mac, device))

    def _mark_present(self, device: StoredDevice, answers: Sequence[SeenHost]) -> None:
        now, is_new, was_gone = self._period.end, not device.addresses, device.gone
        here = [answer.ip for answer in answers]
        displaced = [self._take_over(ip, device) for ip in here]
        unclaimed = [ip for ip, taken in zip(here, displaced, strict=True) if not taken]
        added = [ip for ip in unclaimed if self._is_added(ip, device, here)]
        for ip in here:
            address = device.addresses.setdefault(
                ip, StoredAddress(last_seen=now, unexplained=True)
            )
            address.last_seen, address.misses, address.reported_gone = now, 0, False
        moved = self._settle_addresses(device, here)
        self.events += [
            DetectedChange("address_added", device, after=ip) for ip in added if ip not in moved
        ]
        if not moved and not any(displaced):
            if was_gone:
                self.events.append(DetectedChange("new", device, before="gone"))
            elif is_new and any(spans.holds(self._network.baseline, number_of(ip)) for ip in here):
                self.events.append(DetectedChange("new", device))
        if moved or was_gone or any(displaced):
            device.placed_at = now
        device.gone, device.misses, device.last_seen = False, 0, now
        # IPv4 before IPv6, and the same address for as long as it answers.
        device.ip = min(
            device.addresses,
            key=lambda ip: (_family(ip), ip not in here, ip != device.ip, number_of(ip)),
        )
        device.is_gateway = self._network.gateway in device.addresses
        for seen in answers:
            _describe(device, seen)
            for ports in seen.ports:
                self.events += compare_ports(
                    device, seen.ip, ports, self._period, complete=self._observation.complete
                )
        self.touched[id(device)] = device

    def _is_added(self, ip: str, device: StoredDevice, here: Sequence[str]) -> bool:
        """Whether it answers beside the MAC's other addresses, as one behind an extender does."""
        if device.gone or _family(ip):
            return False
        if known := device.addresses.get(ip):
            return known.reported_gone
        stayed = any(other in device.addresses and not _family(other) for other in here)
        return stayed and spans.holds(self._network.baseline, number_of(ip))

    def _report_address_gone(self, ip: str, device: StoredDevice) -> None:
        """The MAC has other addresses, so no `gone` will say it. IPv6 ones go all the time."""
        address = device.addresses[ip]
        if not (device.gone or _family(ip) or address.reported_gone):
            address.reported_gone = True
            self.events.append(DetectedChange("address_gone", device, before=ip))

    def _take_over(self, ip: str, device: StoredDevice) -> bool:
        """Whether this is a change of MAC: the last holder was neither gone nor seen to move."""
        holder = self._holders.get(ip)
        if not holder or holder is device or holder.gone or holder.mac in self._macs:
            return False
        self.events.append(DetectedChange("mac_changed", device, holder.mac, device.mac))
        if any(other != ip and _family(other) <= _family(ip) for other in holder.addresses):
            del holder.addresses[ip]
            holder.ip = min(
                holder.addresses, key=lambda other: (other != holder.ip, number_of(other))
            )
        else:
            holder.gone, holder.placed_at = True, self._period.end
        self.touched[id(holder)] = holder
        return True

    def _settle_addresses(self, device: StoredDevice, here: Sequence[str]) -> list[str]:
        """Pair each address that it left with one that it gained, and return those it moved to."""
        addresses, moved = device.addresses, []
        for old in [ip for ip in addresses if ip not in here]:
            address = addresses[old]
            if self._period.includes(address.last_seen):
                continue
            taken = old in self._answered
            if not (taken or self._was_asked(old) or (device.gone and not _family(old))):
                if _family(old) and self._period.end - address.last_seen > IPV6_ADDRESS_LIFE_S:
                    del addresses[old]
                continue
            gained = (
                ip for ip in here if addresses[ip].unexplained and _family(ip) == _family(old)
            )
            if new := next(gained, None):
                del addresses[old]
                successor = addresses[new]
                successor.unexplained = False
                if not successor.settled:
                    successor.settled, successor.services = address.settled, address.services
                    successor.scanned_at = address.scanned_at
                self.events.append(DetectedChange("moved", device, old, new))
                moved.append(new)
                continue
            address.misses += old not in self._unconfirmed
            if taken or address.misses >= MISSES_UNTIL_GONE:
                if not taken:
                    self._report_address_gone(old, device)
                del addresses[old]
        unchecked = {_family(ip) for ip in addresses if ip not in here}
        for ip in here:
            addresses[ip].unexplained &= _family(ip) in unchecked
        return moved

    def _was_asked(self, ip: str) -> bool:
        return self._observation.complete and spans.holds(self._observation.searched, number_of(ip))

    def _mark_missed(self, device: StoredDevice) -> None:
        if device.gone or self._period.includes(device.last_seen):
            return
        if not self._unconfirmed.isdisjoint(device.addresses):
            return
        asked = [address for ip, address in device.addresses.items() if self._was_asked(ip)]
        if not asked:
            return
        device.misses = min(device.misses + 1, MISSES_UNTIL_GONE)
        for address in asked:
            address.misses = min(address.misses + 1, MISSES_UNTIL_GONE)
        # Its IPv6 addresses count only if it has no other kind: few scans ask for them.
        main = [
            address for ip, address in device.addresses.items() if _family(ip) == _family(device.ip)
        ]
        if min(device.misses, *(address.misses for address in main)) == MISSES_UNTIL_GONE:
            device.gone, device.placed_at = True, self._period.end
            self.events.append(DetectedChange("gone", device))
        elif not any(
            address.unexplained or 0 < address.misses < MISSES_UNTIL_GONE for address in main
        ):
            # Its other addresses were not asked for. It is neither on the move nor about to go.
            for ip, address in device.addresses.items():
                if address.misses == MISSES_UNTIL_GONE:
                    self._report_address_gone(ip, device)
        self.touched[id(device)] = device

    def _extend_baseline(self) -> None:
        """A neighbour that was unconfirmed may have been there all along, so it will not be new."""
        observation, network = self._observation, self._network
        covered = [*observation.searched, *observation.sampled]
        doubts = [host.ip for host in observation.unconfirmed if host.mac not in network.proxy_macs]
        known = spans.without(spans.merged(covered), map(number_of, doubts))
        network.baseline = spans.merged([*network.baseline, *known])


def _describe(device: StoredDevice, seen: SeenHost) -> None:
    """What a scan did not learn, it leaves as it was."""
    device.hostname = seen.hostname or device.hostname
    device.names = list(dict.fromkeys([*seen.names, *device.names]))[:MOST_NAMES]
    device.vendor = seen.vendor or device.vendor
    # A scan that did not hear the model has weaker evidence of the maker and the kind too.
    # Failing a model, a kind that was guessed without the ports is the weaker one.
    heard_model, had_model = "model" in seen.identity, "model" in device.identity
    outranks = {
        "maker": heard_model or not had_model,
        "kind": heard_model or not device.kind or bool(seen.ports and not had_model),
    }
    for part, claim in seen.identity.items():
        if outranks.get(part, True) or (part == "maker" and part not in device.identity):
            device.identity[part] = claim
    if outranks["kind"]:
        device.kind = seen.kind or device.kind
    device.random_mac |= seen.random_mac
    device.is_self = seen.is_self


def _family(ip: str) -> int:
    """0 for IPv4, 1 for IPv6, 2 for link-local IPv6."""
    return (":" in ip) + ip.startswith("fe80:")
