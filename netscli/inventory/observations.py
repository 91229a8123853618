"""Turns what a scan covered into one observation for each network. Nothing is sent."""

from collections.abc import Iterator

from netscli.core.identify import vendors
from netscli.core.results import Host, Inspection, Port
from netscli.core.scanners.scan_coverage import ScanCoverage
from netscli.core.system import backend, interfaces, routes
from netscli.core.system.interfaces import Adapter
from netscli.inventory import spans
from netscli.inventory.records import IDENTITY_PARTS, Claim, Observation, PortsSeen, SeenHost
from netscli.inventory.results import KnownService


def observations_of(
    coverage: ScanCoverage, via: str | None, *, complete: bool
) -> list[Observation]:
    """`via` is the interface that the scan was kept to, if any."""
    local = _LocalNetworks(via, complete)
    for seen, confirmed in _answers(coverage, local):
        observation = local.observation_on(local.interface_to(seen.ip))
        (observation.seen if confirmed else observation.unconfirmed).append(seen)
    searched: dict[str, set[int]] = {}
    for target in coverage.searched:
        if name := local.interface_to(target.label, if_reachable=True):
            searched.setdefault(name, set()).add(spans.number_of(target.ip))
    for name, numbers in searched.items():
        local.observation_on(name).searched = spans.of(numbers)
    for prefix in coverage.prefixes:
        local.observation_on(prefix.link.adapter.name).sampled += [
            (spans.FIRST_IPV6 + part[0], spans.FIRST_IPV6 + part[-1]) for part in prefix.permitted
        ]
    return list(local.observations.values())


class _LocalNetworks:
    """This machine's interfaces, routes and neighbours, as the scan left them."""

    def __init__(self, via: str | None, complete: bool) -> None:
        self.observations: dict[str, Observation] = {}
        self._via, self._complete = via, complete
        self._adapters = {
            adapter.name: adapter for adapter in interfaces.adapters() if adapter.is_up
        }
        try:
            table = backend.tables.neighbours()
        except OSError:  # A host that answers only ARP was not seen, and must not count as gone.
            table, self._complete = [], False
        self._neighbours = {(entry.interface, entry.ip): entry for entry in table}
        self._defaults = sorted(routes.default_routes(), key=lambda route: route.is_ipv6)
        self._routed: dict[int, tuple[str, bool]] = {}
        addresses = [
            (adapter, own) for adapter in self._adapters.values() for own in adapter.addresses
        ]
        self.own = {str(own.ip): adapter for adapter, own in addresses}
        self._links = [
            (*spans.between(own.network[0], own.network[-1]), adapter.name)
            for adapter, own in sorted(addresses, key=lambda pair: -pair[1].network.prefixlen)
            if via in (None, adapter.name) and (adapter.has_neighbours or adapter.is_loopback)
        ]

    def interface_to(self, label: str, *, if_reachable: bool = False) -> str:
        """Empty if there is none or, with `if_reachable`, if the router on the way is down."""
        ip, _, zone = label.partition("%")
        if zone or ip in self.own:
            return zone or self.own[ip].name
        number = spans.number_of(ip)
        for first, last, name in self._links:
            if first <= number <= last:
                return name
        if (block := number >> 8) not in self._routed:  # One question for each 256 addresses.
            route = backend.tables.route_to(ip, self._via)
            name = (route and route.interface) or ""
            router = self._neighbours.get((name, route.gateway or "")) if route else None
            self._routed[block] = name, not router or bool(router.mac)
        name, reachable = self._routed[block]
        return name if reachable or not if_reachable else ""

    def mac_of(self, label: str) -> str | None:
        ip = label.partition("%")[0]
        if ip in self.own:
            return self.own[ip].mac
        neighbour = self._neighbours.get((self.interface_to(label), ip))
        return neighbour.mac if neighbour else None

    def observation_on(self, interface: str) -> Observation:
        if interface not in self.observations:
            adapter = self._adapters.get(interface) or Adapter(name=interface or "unknown")
            self.observations[interface] = self._begin(adapter)
        return self.observations[interface]

    def _begin(self, adapter: Adapter) -> Observation:
        observation = Observation(name=adapter.name, complete=self._complete)
        routable = [address for address in adapter.addresses if not address.is_link_local]
        subnets = [address.network for address in routable or adapter.addresses]
        if adapter.has_neighbours and subnets:
            observation.name = str(subnets[0])
            ranges = (address.network for address in adapter.addresses)
            observation.ranges = [str(net) for net in ranges if net.version == subnets[0].version]
            observation.subnets = spans.merged(spans.between(net[0], net[-1]) for net in subnets)
        for route in self._defaults:
            if route.interface == adapter.name and route.gateway:
                router = self._neighbours.get((adapter.name, route.gateway))
                observation.gateway = route.gateway_label
                observation.gateway_mac = router.mac if router else None
                break
        return observation


def _answers(coverage: ScanCoverage, local: _LocalNetworks) -> Iterator[tuple[SeenHost, bool]]:
    ports: dict[str, list[PortsSeen]] = {}
    answered: dict[str, None] = {}
    for survey in coverage.surveys:
        for scan in survey.scans:
            services = list(map(known_service, survey.open_rows(scan)))
            found = PortsSeen(survey.protocol, spans.of(survey.settled(scan)), services)
            ports.setdefault(scan.target.label, []).append(found)
            if scan.first_host_answer():
                answered[scan.target.label] = None

    def answer(seen: SeenHost, confirmed: bool) -> tuple[SeenHost, bool]:
        if confirmed := confirmed or seen.ip in answered:
            seen.ports = ports.get(seen.ip, [])
        seen.is_self = seen.ip.partition("%")[0] in local.own
        return seen, confirmed

    if coverage.inspection:
        yield answer(_described(coverage.inspection), coverage.inspection.ping.alive)
    elif coverage.hosts:
        yield from (answer(_described(host), host.confirmed) for host in coverage.hosts)
    else:
        for ip in answered:
            mac = local.mac_of(ip)
            random = vendors.is_randomised(mac, ip.partition("%")[0])
            yield answer(SeenHost(ip=ip, mac=mac, random_mac=random), True)


def _described(host: Host | Inspection) -> SeenHost:
    return SeenHost(
        ip=host.ip,
        mac=host.mac,
        hostname=host.hostname,
        names=[name for name in (host.hostname, host.netbios_name, host.ssdp_name) if name],
        vendor=host.vendor,
        kind=host.kind,
        random_mac=host.random_mac,
        identity={
            part: _claim(value, getattr(host, f"{part}_evidence"))
            for part in IDENTITY_PARTS
            if (value := getattr(host, part))
        },
    )


def _claim(value: str, evidence: list[str]) -> Claim:
    sources = {clue.partition(" ")[0] for clue in evidence}  # Each clue starts with its source.
    return Claim(value, evidence, by_dhcp="DHCP" in sources)


def known_service(port: Port) -> KnownService:
    tls = port.tls
    return KnownService(
        port=port.port,
        protocol=port.protocol,
        service=port.service,
        product=port.product,
        version=port.version,
        certificate=(tls.names[0] if tls.names else tls.subject) if tls else None,
        certificate_expires=tls.not_after if tls else None,
    )
