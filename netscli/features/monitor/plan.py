"""What to probe for each target, and the threads that do it."""

from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Self

from netscli.core.debug_log import DebugLog
from netscli.core.errors import InvalidInput, NetscliError
from netscli.core.policy import Target
from netscli.core.ports import PRINTER_PORTS
from netscli.core.protocols import dns, tcp_connect
from netscli.core.run import Run
from netscli.core.scanners.outgoing_link import approved_host
from netscli.core.scanners.ports.connect import LIVENESS_PORTS
from netscli.core.system import backend, interfaces, routes
from netscli.core.system.proxy import proxy_for
from netscli.core.system.route import Route
from netscli.core.threads import Task
from netscli.features.diagnose.destination import Destination, parse_destination
from netscli.features.diagnose.gather.path.timed_probes import LOGIN_PORTS
from netscli.features.monitor import probers
from netscli.features.monitor.hops import Hops
from netscli.features.monitor.placement import Subject
from netscli.features.monitor.probers import SERVICE_PATIENCE_S, PacedProber
from netscli.features.monitor.results import SeriesKind
from netscli.features.monitor.series import ProbeSeries
from netscli.features.watch.ports import BAN_CLIENTS

log = DebugLog(__name__)

MAX_TARGETS = 8
DNS = "dns"
HOP_PERIOD_S = 2.0  # For each target, since they share the routers' errors.
UNCACHED_PERIOD_S = 15.0
LINK_PERIOD_S = 0.2
MAX_WAITING_MESSAGES = 100_000
MAX_LINKS_AND_GATEWAYS = 64


def approve(texts: Sequence[str], run: Run) -> list[tuple[Destination, Target]]:
    """Each name is resolved once, so that a dead resolver is not taken for a dead target."""
    destinations = {parsed.label: parsed for parsed in map(parse_destination, texts)}
    if not 1 <= len(destinations) <= MAX_TARGETS:
        raise InvalidInput(f"Give from 1 to {MAX_TARGETS} targets, not {len(destinations):,}.")
    for destination in destinations.values():
        if destination.is_udp:
            raise InvalidInput(
                f"{destination.label} cannot be monitored, since silence on UDP proves nothing. "
                "Give the host alone, or a TCP port."
            )
    return [(parsed, approved_host(parsed.host, run)) for parsed in destinations.values()]


class Plan:
    """Probing starts when it is entered."""

    def __init__(
        self, approved: Sequence[tuple[Destination, Target]], interval_s: float, run: Run
    ) -> None:
        self.messages: probers.Messages = deque(maxlen=MAX_WAITING_MESSAGES)
        self.subjects: list[Subject] = []
        self.questions: dict[str, str] = {}  # What `why` is asked about each subject.
        self.interfaces: set[str] = set()
        self.warnings: list[str] = []
        self._run, self._interval_s = run, interval_s
        # Requests cost a server more than pings do.
        self._request_period_s = max(0.5, min(2 * interval_s, interval_s + 0.5))
        self._can_hide_handshakes = bool(tcp_connect.half_open_options())
        self._probers: dict[str, PacedProber] = {}
        self._threads: dict[str, tuple[Run, Task[None]]] = {}
        self._addresses: dict[str, Target] = {}
        self._ways: dict[str, tuple[str | None, str | None]] = {}
        self._shared: dict[str, ProbeSeries] = {}
        self._hop_probers: list[tuple[Hops, probers.HopProber]] = []
        self._stand_ins: list[tuple[ProbeSeries, ProbeSeries]] = []
        self._probing = run.child()
        for destination, target in approved:
            self._add_target(destination, target, len(approved))
        self._add_resolvers(next((one.host for one, _ in approved if one.is_name), None))

    def __enter__(self) -> Self:
        self.follow_routes()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def stop(self) -> None:
        self._probing.cancel()
        for _run, task in self._threads.values():
            task.wait(1)

    @property
    def series_names(self) -> list[str]:
        hidden = {series.name for _, series in self._stand_ins}
        hidden |= {hops.by_ttl[1].series.name for hops, _ in self._hop_probers}
        return [name for name in self._probers if name not in hidden]

    def steer(self, hurried: set[str], now: float) -> None:
        """Tell the probers what the judge needs. Raises what a prober's thread raised."""
        for name, prober in self._probers.items():
            prober.is_hurried = name in hurried
            if isinstance(prober, probers.HttpProber) and prober.turned_away:
                self._run.warn(
                    f"A URL answered {prober.turned_away}. A server may ban a client for those, so "
                    "it was asked only every 5 minutes. Its port was still watched."
                )
        for hops, hop_prober in self._hop_probers:
            hop_prober.ttls = hops.ttls_to_probe
        for ping, stand_in in self._stand_ins:
            self._probers[stand_in.name].is_paused = not ping.current_misses(now)
        for _, task in self._threads.values():
            if task.wait(0):
                task.result()

    def follow_routes(self) -> list[tuple[Subject, str | None, str | None]]:
        """Watch the links and gateways now in use. Returns each change of a next hop."""
        changes = []
        for subject in self.subjects:
            route = self._route(self._addresses[subject.name])
            if not route:  # A link that is down may take its routes with it.
                continue
            way, old = (route.interface, route.gateway), self._ways.get(subject.name)
            if way == old or len(self._shared) >= MAX_LINKS_AND_GATEWAYS:
                continue
            with suppress(OSError, NetscliError):  # The interface has just gone.
                self._set_way(subject, route)
                self._ways[subject.name] = way
                if old and not subject.is_dns:
                    changes.append((subject, old[1] or old[0], way[1] or way[0]))
        used = {series.name for subject in self.subjects for series in subject.witnesses}
        for name in (self._shared.keys() - used) & self._threads.keys():
            del self._probers[name]
            self._threads.pop(name)[0].cancel()
        for name in self._probers.keys() - self._threads.keys():
            run = self._probing.child()
            self._threads[name] = run, Task(partial(self._probers[name].probe_until_stopped, run))
        return changes

    def _route(self, target: Target) -> Route | None:
        with suppress(OSError):
            return backend.tables.route_to(target.ip, target.zone or target.via)
        return None

    def _set_way(self, subject: Subject, route: Route) -> None:
        adapters = {adapter.name: adapter for adapter in interfaces.adapters()}
        adapter = adapters.get(route.interface or "")
        is_own = not adapter or adapter.is_loopback or route.kind == "local"
        is_tunnel = bool(adapter and adapter.is_tunnel)
        subject.is_routed = bool(route.gateway) or is_tunnel
        if is_own and not subject.is_dns:
            return
        # A tunnel, and a resolver on this machine, depend on the usual way out.
        is_indirect = is_own or is_tunnel
        if is_indirect or not route.gateway:
            uplinks = (
                uplink
                for uplink in routes.default_routes()
                if uplink.interface in adapters and not adapters[uplink.interface].is_tunnel
                if uplink.gateway and (is_indirect or uplink.interface == route.interface)
            )
            route = min(uplinks, key=lambda uplink: uplink.is_ipv6, default=route)
        subject.link = subject.gateway = None
        if (interface := route.interface) and not adapters[interface].is_loopback:
            self.interfaces.add(interface)
            name, period_s = f"link {interface}", min(self._interval_s, LINK_PERIOD_S)
            make = partial(probers.LinkProber, name, period_s, self.messages, interface)
            subject.link = self._share(name, "link", make)
        if label := route.gateway_label:
            name, gateway = f"gateway {label}", self._run.policy.configured(label, self._run)
            subject.gateway = self._share(name, "gateway", partial(self._pinger, name, gateway))
        log.debug("%s is reached by %s", subject.name, route)

    def _share(self, name: str, kind: SeriesKind, make: Callable[[], PacedProber]) -> ProbeSeries:
        if name not in self._probers:
            self._probers[name] = make()
        return self._shared.setdefault(name, ProbeSeries(name, kind))

    def _add(self, prober: PacedProber, kind: SeriesKind, patience_s: float = 0.0) -> ProbeSeries:
        self._probers[prober.series] = prober
        return ProbeSeries(prober.series, kind, patience_s=patience_s)

    def _warn(self, message: str) -> None:
        self._run.warn(message)
        if message not in self.warnings:
            self.warnings.append(message)

    def _pinger(self, name: str, target: Target) -> PacedProber:
        try:
            return probers.EchoProber(name, self._interval_s, self.messages, target)
        except OSError:
            self._warn(
                "ICMP is not allowed here, so TCP handshakes stood in for ping. "
                f"{backend.host.ping_fix()}"
            )
            return self._handshaker(name, target, None)

    def _handshaker(self, name: str, target: Target, port: int | None) -> PacedProber:
        is_unseen = self._can_hide_handshakes
        period_s = self._interval_s if is_unseen else self._request_period_s
        usual = [other for other in LIVENESS_PORTS if is_unseen or other not in LOGIN_PORTS]
        return probers.HandshakeProber(
            name, period_s, self.messages, target, [port] if port else usual, stands_in=not port
        )

    def _must_not_connect(self, destination: Destination, target: Target, port: int) -> bool:
        if self._can_hide_handshakes or (destination.url and port not in PRINTER_PORTS):
            return False
        return (
            port in (*LOGIN_PORTS, *PRINTER_PORTS)
            or bool(destination.protocol and destination.protocol.name in BAN_CLIENTS)
            or probers.speaks_first(target, port, self._run)
        )

    def _add_target(self, destination: Destination, target: Target, count: int) -> None:
        label, port, url = destination.label, destination.port, destination.url
        subject = Subject(name=label, groups=[])
        if port and self._must_not_connect(destination, target, port):
            self._warn(
                f"Only the host of {label} was watched. This system cannot test a port unseen, and "
                "that service may ban a client that keeps connecting, or be held up by it."
            )
            port = url = None
        if port:
            subject.host = self._add(self._pinger(f"host {label}", target), "host")
            handshakes = self._handshaker(f"target {label}", target, port)
            subject.groups.append([self._add(handshakes, "target")])
        else:
            pinger = self._pinger(f"target {label}", target)
            subject.groups.append([ping := self._add(pinger, "target")])
            if isinstance(pinger, probers.EchoProber):  # Lost pings alone are no outage.
                stand_in = self._handshaker(f"target {label} by TCP", target, None)
                stand_in.is_paused = True
                subject.groups[0].append(series := self._add(stand_in, "target"))
                series.is_stand_in = True
                self._stand_ins.append((ping, series))
        if url and port not in PRINTER_PORTS:
            if proxy := proxy_for(url.scheme, url.host, url.port):
                self._warn(f"{label} was watched directly. Other programs use the proxy {proxy}.")
            requests = probers.HttpProber(
                f"request {label}",
                self._request_period_s,
                self.messages,
                self._probing,
                target,
                url,
            )
            subject.groups.append([self._add(requests, "target", SERVICE_PATIENCE_S)])
        self._add_hops(subject, target, max(self._interval_s, HOP_PERIOD_S * count))
        self._add_subject(subject, target, label)

    def _add_hops(self, subject: Subject, target: Target, period_s: float) -> None:
        hops = Hops(subject.name, target.ip)
        names = [hop.series.name for hop in hops.by_ttl.values()]
        try:
            prober = probers.HopProber(names, period_s, self.messages, target)
        except OSError as error:
            self._warn(f"Could not test the path: {backend.sockets.explain(error)}")
            return
        subject.hops, self._probers[names[0]] = hops, prober
        self._hop_probers.append((hops, prober))

    def _add_resolvers(self, name: str | None) -> None:
        settings = backend.settings.resolvers()
        full_name = settings.search_order(name)[0] if name else "."
        usual = dns.nameserver_targets(settings.nameservers, self._run)
        servers = dns.servers_by_name([full_name], settings, usual, self._run)[full_name]
        if not servers:
            self._warn("No resolver is set up, so DNS was not watched.")
            return
        cached, uncached = [], []
        for server in dict.fromkeys(servers):
            series = f"dns {dns.server_label(server)}"
            ask = partial(
                probers.DnsProber,
                messages=self.messages,
                run=self._probing,
                server=server,
                name=full_name,
            )
            cached.append(self._add(ask(series, self._request_period_s), "dns"))
            period_s = max(UNCACHED_PERIOD_S, self._interval_s)
            prober = ask(f"{series} uncached", period_s, is_uncached=True)
            uncached.append(self._add(prober, "dns", SERVICE_PATIENCE_S))
            uncached[-1].is_stand_in = True
        subject = Subject(name=DNS, groups=[cached, uncached], is_dns=True)
        first = f"[{servers[0].label}]" if servers[0].is_ipv6 else servers[0].label
        self._add_subject(subject, servers[0], f"{first}:{servers[0].port or dns.DNS_PORT}/udp")

    def _add_subject(self, subject: Subject, address: Target, question: str) -> None:
        if subject.name in self._addresses:  # A host that is called "dns".
            subject.name += " resolvers"
        self.subjects.append(subject)
        self._addresses[subject.name], self.questions[subject.name] = address, question
