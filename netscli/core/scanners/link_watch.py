"""Watching this machine's own links during a scan. While one is down, silence proves nothing."""

import socket
import threading
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Self

from msgspec import Struct

from netscli.core.debug_log import DebugLog
from netscli.core.policy import Target
from netscli.core.system import backend, interfaces, routes
from netscli.core.system.interfaces import Adapter
from netscli.core.threads import Task

log = DebugLog(__name__)

POLL_S = 0.2  # Where the system does not count losses of carrier.
ROUTED_ONE_BY_ONE = 16  # With more targets, one route stands for each 256 addresses.


class CarrierWatch:
    """Remembers whether an interface's carrier has changed since the watch began."""

    def __init__(self, interface: str) -> None:
        self.interface = interface
        self.at_start = self.latest = interfaces.carrier(interface)
        self._has_changed = False

    def has_changed(self) -> bool:
        """Call it often: only Linux counts the changes that happen between two calls."""
        self.latest = interfaces.carrier(self.interface)
        if self.latest != self.at_start and not self._has_changed:
            log.debug("the carrier of %s changed: %s", self.interface, self.latest)
            self._has_changed = True
        return self._has_changed


class WatchedLink(Struct, frozen=True):
    interface: str
    leads_to: str
    is_underlay: bool = False  # It carries a tunnel, unless the tunnel has found another way.


class LinkWatch:
    """Routes are read at the start, since a system may remove them when the carrier goes."""

    def __init__(self, adapters: Sequence[Adapter]) -> None:
        self._adapters = {adapter.name: adapter for adapter in adapters}
        self._targets: dict[WatchedLink, list[Target]] = defaultdict(list)
        self._carriers: dict[str, CarrierWatch] = {}
        self._over = threading.Event()
        self._poll: Task[None] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._over.set()
        if self._poll:
            self._poll.result()

    def add_on_link(self, interface: str, subnet: str, targets: Sequence[Target]) -> None:
        self._watch(WatchedLink(interface, subnet), targets)

    def add(self, targets: Sequence[Target]) -> None:
        """Watch whichever interfaces the routes pick for these."""
        for subnet, group in self._grouped_by_route(targets):
            route = None
            with suppress(OSError):  # With no route, the probes themselves will fail.
                route = backend.tables.route_to(group[0].ip, group[0].zone or group[0].via)
            adapter = self._adapters.get(route.interface or "") if route else None
            if not route or not adapter or adapter.is_loopback:
                continue
            router = route.gateway and f"the router {route.gateway}"
            self._watch(WatchedLink(adapter.name, router or subnet or route.destination), group)
            if adapter.is_tunnel and (underlay := self._underlay()):
                self._watch(WatchedLink(underlay, f"the other end of {adapter.name}", True), group)

    def cut_off(self) -> set[str]:
        """The targets that no probe could reach from the start."""
        return {
            target.label
            for link, targets in self._targets.items()
            if not self._carriers[link.interface].at_start.is_up and not link.is_underlay
            for target in targets
        }

    def failures(self) -> dict[str, list[Target]]:
        """Each failure so far, in words, with the targets that lie behind that link."""
        failures = {}
        for link, targets in self._targets.items():
            if not self._carriers[link.interface].at_start.is_up:
                state = "is down"
            elif self._carriers[link.interface].has_changed():
                state = "went down during the scan"
            else:
                continue
            which = f"{link.interface}, this machine's link to {link.leads_to},"
            failures[f"{which} {state}. Check its cable or Wi-Fi"] = targets
        return failures

    def spoils_the_scan(self) -> bool:
        """Whether a link dropped during the scan, or every link was down from the start."""
        live = [carrier for carrier in self._carriers.values() if carrier.at_start.is_up]
        return any(carrier.has_changed() for carrier in live) or bool(self._carriers and not live)

    def _watch(self, link: WatchedLink, targets: Sequence[Target]) -> None:
        self._targets[link] += targets
        if link.interface not in self._carriers:
            carrier = self._carriers[link.interface] = CarrierWatch(link.interface)
            if carrier.at_start.changes is None and not self._poll:
                self._poll = Task(self._poll_carriers)

    def _poll_carriers(self) -> None:
        while not self._over.wait(POLL_S):
            for carrier in list(self._carriers.values()):
                carrier.has_changed()

    def _underlay(self) -> str | None:
        with suppress(OSError):
            for name in routes.default_route_interfaces():
                if name in self._adapters and not self._adapters[name].is_tunnel:
                    return name
        return None

    def _grouped_by_route(
        self, targets: Sequence[Target]
    ) -> Iterable[tuple[str | None, list[Target]]]:
        """Each group with the subnet of this machine that holds it. Own addresses are left out."""
        addresses = [own for adapter in self._adapters.values() for own in adapter.addresses]
        own = {address.ip.packed for address in addresses}
        networks = sorted({address.network for address in addresses}, key=lambda n: -n.prefixlen)
        subnets = [(net[0].packed, net[-1].packed, str(net)) for net in networks]
        groups: dict[tuple[str | None, bytes, str | None], list[Target]] = defaultdict(list)
        for target in targets:
            packed = socket.inet_pton(target.family, target.ip)
            if packed in own:
                continue
            holders = (
                subnet
                for first, last, subnet in subnets
                if len(first) == len(packed) and first <= packed <= last
            )
            block = packed if len(targets) <= ROUTED_ONE_BY_ONE else packed[:-1]
            groups[next(holders, None), block, target.zone].append(target)
        return ((subnet, group) for (subnet, _, _), group in groups.items())
