"""Gathering the evidence for one host, from its name to its service."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from netscli.core import clock
from netscli.core.debug_log import DebugLog
from netscli.core.errors import CouldNotTest, LookupFailed, Refused
from netscli.core.policy import Target
from netscli.core.protocols.errors import HungUp, Stalled
from netscli.core.protocols.http import MAX_BODY_S
from netscli.core.run import Run
from netscli.core.scanners.link_watch import CarrierWatch
from netscli.core.system import interfaces, resolver, routes
from netscli.core.system.route import Route
from netscli.core.text import counted
from netscli.core.threads import Task
from netscli.features.diagnose.client_options import ClientOptions
from netscli.features.diagnose.destination import Destination
from netscli.features.diagnose.evidence.host import Evidence
from netscli.features.diagnose.evidence.path import Probe, Reachability
from netscli.features.diagnose.evidence.service import ServiceEvidence
from netscli.features.diagnose.gather.child_run import ChildRun
from netscli.features.diagnose.gather.name.system_lookup import resolve_name
from netscli.features.diagnose.gather.path.control_probes import probe_controls
from netscli.features.diagnose.gather.path.fault_location import locate_fault
from netscli.features.diagnose.gather.path.interface_load import LoadMeter
from netscli.features.diagnose.gather.path.path_mtu import measure_sizes
from netscli.features.diagnose.gather.path.quality import measure_quality, space_handshakes
from netscli.features.diagnose.gather.path.reachability import probe_gateway, reach
from netscli.features.diagnose.gather.path.timed_probes import LOGIN_PORTS
from netscli.features.diagnose.gather.service.client import Cookies, ServiceClient, chosen_contexts
from netscli.features.diagnose.gather.service.tcp_service import (
    CROSS_CHECK_AFTER_S,
    open_session,
    probe_tcp_service,
    usual_protocol,
)
from netscli.features.diagnose.gather.service.udp_service import probe_udp_service
from netscli.features.diagnose.rules import addresses
from netscli.features.diagnose.rules.loss import assess_loss
from netscli.features.diagnose.rules.next_hop import assess_next_hop
from netscli.features.diagnose.rules.path import is_on_link
from netscli.features.diagnose.rules.route import assess_route
from netscli.features.wifi.readings import first_reading

log = DebugLog(__name__)

MAX_PER_FAMILY = 3
LOOKUPS, QUICK_LOOKUP_S = 8, 0.2
SERVICE_HEAD_START_S = 0.3  # So that a limit on connections does not count ours against it.
DOWNLOAD_BYTES = 16_384
# A server may hold its greeting back for 10 s, while a reverse lookup times out.
LONGEST_WAIT_S, SHORTEST_WAIT_S, TARGET_DURATION_S = 11.0, 4.0, 12.5


class Investigation:
    """What the hosts of one diagnosis share: its clock, its cookies and the paths it measured."""

    def __init__(
        self, run: Run, *, is_brief: bool = False, options: ClientOptions | None = None
    ) -> None:
        """A brief one measures nothing, repeats nothing, and does not wait for a slow service."""
        self.run, self._is_brief = run, is_brief
        self.options = options or ClientOptions()
        self.cookies: Cookies = {}
        self._started_at = clock.monotonic()
        self._measured: dict[str, Evidence] = {}
        self._reached: dict[tuple[str, int | None], Reachability] = {}
        self._client: ServiceClient | None = None

    @property
    def left_s(self) -> float:
        return self._started_at + TARGET_DURATION_S - clock.monotonic()

    def client(
        self, destination: Destination, target: Target, port: int, run: Run
    ) -> ServiceClient:
        wait_s = max(SHORTEST_WAIT_S, 0 if self._is_brief else min(LONGEST_WAIT_S, self.left_s))
        if earlier := self._client:  # It has loaded the trust store.
            changes = {"destination": destination, "target": target, "port": port, "run": run}
            return replace(earlier, wait_s=wait_s, **changes)
        self._client = ServiceClient(
            destination=destination,
            target=target,
            port=port,
            run=run,
            wait_s=wait_s,
            cookies=self.cookies,
            repeats=not self._is_brief,
            chosen=chosen_contexts(self.options),
            trusts=self.options.trusts,
        )
        return self._client

    def gather(
        self,
        evidence: Evidence,
        run: Run,
        *,
        targets: Sequence[Target] = (),
        probe_service: Callable[[Target], ServiceEvidence] | None = None,
    ) -> Evidence:
        """`targets` replaces the name's addresses, and `probe_service` the usual client."""
        destination = evidence.destination
        run.progress(0, "resolving")
        if destination.is_name and not targets:
            targets, evidence.resolution = resolve_name(destination.host, run)
        elif not targets:
            targets = [run.policy.host(destination.host, run)]
        if not targets or run.stopped:
            return evidence
        run.progress(0.1, "making contact")
        first_hop = None if self._is_brief else Task(partial(_first_hop, evidence, targets[0], run))
        tasks = [
            (target, Task(partial(self._reach, target, destination, run)))
            for target in _addresses_to_try(targets, run)
        ]
        tried = [(target, task.result()) for target, task in tasks]
        # As a program would, take the first address that works.
        target, contact = min(tried, key=lambda pair: not pair[1].works)
        evidence.reachability = contact
        evidence.others = [other for _, other in tried if other is not contact]
        evidence.has_ipv6 = _has_ipv6()
        if contact.works and any(map(addresses.hangs, evidence.others)):
            evidence.tried_first = {targets[0].ip, *_first_addresses(evidence, run)}
        run.progress(0.4, "measuring the path")
        if contact.is_heard:
            self._probe_path_and_service(evidence, target, run, probe_service)
            ipv6 = next(
                (target for target, other in tried if target.is_ipv6 and other.works), target
            )
            if ipv6 is not target and not (probe_service or self._is_brief):
                self._try_ipv6(evidence, ipv6, run)
        elif not (
            assess_route(evidence).cause or assess_next_hop(evidence).cause or is_on_link(contact)
        ):
            locate_fault(evidence, target, contact, run)
        if first_hop:
            first_hop.result()
        if evidence.wifi:
            evidence.wifi.take()
        return evidence

    def _reach(self, target: Target, destination: Destination, run: Run) -> Reachability:
        known = self._reached.get(key := (target.label, destination.port))
        if not (known and known.works):
            known = self._reached[key] = reach(
                target, destination.port, run, is_udp=destination.is_udp
            )
        return known

    def _probe_service(self, evidence: Evidence, target: Target, run: Run) -> ServiceEvidence:
        contact = evidence.reachability
        assert contact and contact.port
        if contact.is_udp:
            answered = next(probe for probe in contact.port_probes if probe.state == "open")
            return probe_udp_service(target, answered, run)
        return probe_tcp_service(self.client(evidence.destination, target, contact.port, run))

    def _probe_path_and_service(
        self,
        evidence: Evidence,
        target: Target,
        run: Run,
        probe_service: Callable[[Target], ServiceEvidence] | None,
    ) -> None:
        contact = evidence.reachability
        assert contact and contact.egress
        carrier, session = CarrierWatch(contact.egress.interface), None
        if contact.port and contact.works:
            meter = LoadMeter(contact.egress.interface)
            session = Task(
                partial(probe_service or partial(self._probe_service, evidence, run=run), target)
            )
            if not session.wait(SERVICE_HEAD_START_S) and meter.bytes_since()[1] > DOWNLOAD_BYTES:
                session.wait(MAX_BODY_S)  # Our own download must not be the queue that we find.
        measuring = (
            Task(partial(self._measure, evidence, target, run)) if not self._is_brief else None
        )
        if session and session.wait(CROSS_CHECK_AFTER_S):
            evidence.service = session.result()
        if not _has_real_response(evidence):
            evidence.controls = probe_controls(target, contact, run)
        run.progress(0.8, "talking to the service")
        evidence.service = session.result() if session else None
        if measuring:
            measuring.result()
            is_intermittent = evidence.service and evidence.service.failed_to_connect
            port = contact.port if contact.port not in LOGIN_PORTS else None
            if is_intermittent and port and not assess_loss(evidence).cause:
                in_time = ChildRun(run, time_limit_s=max(self.left_s + 1, SHORTEST_WAIT_S))
                evidence.spaced_handshakes = space_handshakes(target, port, in_time)
        if carrier.has_changed():
            contact.egress.carrier = "dropped"

    def _measure(self, evidence: Evidence, target: Target, run: Run) -> None:
        contact, destination = evidence.reachability, evidence.destination
        assert contact
        if not (known := self._measured.get(target.label)):
            is_tls = (destination.protocol or usual_protocol(contact.port or 0)).in_tls
            sizing = Task(partial(measure_sizes, target, contact, run, is_tls=is_tls))
            if contact.is_echoed:
                sizing.wait()  # Both use ping, and a rate limit would let each spoil the other.
            evidence.quality = measure_quality(target, contact, run, is_tls=is_tls)
            evidence.sizes = sizing.result()
            log.debug("large packets to %s: %s", target.label, evidence.sizes)
            known = self._measured[target.label] = evidence
        evidence.quality, evidence.sizes = known.quality, known.sizes

    def _try_ipv6(self, evidence: Evidence, ipv6: Target, run: Run) -> None:
        """Programs prefer IPv6, where another server or another site may answer."""
        found, port = evidence.service, evidence.destination.port
        if not (found and found.session and port) or found.session.error or found.bad_certificate:
            return
        if found.session.protocol.name == "http" and not found.needs_small_segments:
            client = self.client(evidence.destination, ipv6, port, run)
            wait_s = SHORTEST_WAIT_S + sum(found.session.seconds.values())
            if wait_s < self.left_s + SHORTEST_WAIT_S / 2:
                client = replace(client, wait_s=wait_s)
                evidence.ipv6_session = open_session(client, found.session.protocol)

    def cross_check(
        self, destination: Destination, targets: Sequence[Target] = ()
    ) -> Evidence | None:
        """The same question by another way, if the time that is left allows an answer."""
        run = ChildRun(self.run, time_limit_s=max(self.left_s + 1, SHORTEST_WAIT_S / 2))
        way = [target.label for target in targets] or "no proxy"
        log.debug("trying %s again, with %s", destination.label, way)
        other = Investigation(run, is_brief=True, options=self.options)
        other.cookies = self.cookies
        with suppress(CouldNotTest, Refused):
            evidence = Evidence(destination=destination)
            other.gather(evidence, run, targets=targets)
            return None if run.stopped else evidence
        return None


def _has_real_response(evidence: Evidence) -> bool:
    """Whether there is more than a TCP handshake or reset, which a middlebox can make up."""
    contact, found = evidence.reachability, evidence.service
    assert contact
    if not contact.port:
        return contact.is_echoed
    if not (found and found.session):
        return False
    session = found.session
    return bool(session.tls or session.response) or not isinstance(session.error, HungUp | Stalled)


def _first_addresses(evidence: Evidence, run: Run) -> set[str]:
    """A resolver may give a name's addresses in another order each time."""
    if evidence.resolution and evidence.resolution.took_s < QUICK_LOOKUP_S:
        with suppress(LookupFailed):
            host, version = evidence.destination.host, run.policy.ip_version
            lookups = [resolver.resolve(host, run, version) for _ in range(LOOKUPS)]
            return {str(found[0][0]) for found in lookups}
    return set()


def _has_ipv6() -> bool:
    own = [address for adapter in interfaces.adapters() for address in adapter.ipv6]
    return any(not (address.is_link_local or address.is_loopback) for address in own)


def _addresses_to_try(targets: Sequence[Target], run: Run) -> list[Target]:
    families = ([target for target in targets if target.is_ipv6 == six] for six in (False, True))
    chosen = [target for family in families for target in family[:MAX_PER_FAMILY]]
    if spare := len(targets) - len(chosen):
        run.warn(f"Left out {counted(spare, 'more address')} of the name.")
    return chosen


def _first_hop(evidence: Evidence, target: Target, run: Run) -> None:
    if route := routes.route_to(target):
        evidence.wifi = first_reading(route.interface) if route.interface else None
        evidence.gateway_probes = _time_gateway(target, route, run)


def _time_gateway(target: Target, route: Route, run: Run) -> list[Probe]:
    """The target's gateway or, for one on the link, the link's."""
    same_link = [
        default for default in routes.default_routes() if default.interface == route.interface
    ]
    gateway = next(filter(None, (default.gateway_label for default in (route, *same_link))), None)
    # The target's own ports are left alone, since it may count our connections.
    return probe_gateway(gateway, run) if gateway and gateway != target.label else []
