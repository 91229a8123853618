"""First contact with one address: the route, the next hop, and whether anything answers."""

from collections.abc import Callable, Sequence
from ipaddress import ip_address

from netscli.core import clock
from netscli.core.debug_log import DebugLog
from netscli.core.policy import Target
from netscli.core.protocols.icmp_unreachable import HOST_UNREACHABLE
from netscli.core.run import TICK_S, Run
from netscli.core.scanners.link_watch import CarrierWatch
from netscli.core.scanners.ports.connect import LIVENESS_PORTS
from netscli.core.system import interfaces
from netscli.core.system.interfaces import Adapter
from netscli.features.diagnose.evidence.path import Probe, Reachability
from netscli.features.diagnose.gather.path.alternate_paths import try_alternate_paths
from netscli.features.diagnose.gather.path.local_firewall import (
    datagram_is_forbidden,
    syn_is_forbidden,
)
from netscli.features.diagnose.gather.path.next_hop import NextHopResolver
from netscli.features.diagnose.gather.path.route import route_for
from netscli.features.diagnose.gather.path.timed_probes import PlannedProbe, send_probes

log = DebugLog(__name__)

CONTACT_S = 3.6  # A router tries ARP for 3 s before it calls a host unreachable.
ROUNDS, ROUND_GAP_S = 7, 0.4
SILENT_NEIGHBOUR_S = 1.0  # How long a host that is known to be on the link has to say more.
GATEWAY_PORTS, GATEWAY_WAIT_S = (None, 53, 80), 0.9
STALE_SETTLES_S = 9.0  # Linux doubts a stale neighbour for 5 s, then asks for 3 s.


def reach(target: Target, port: int | None, run: Run, *, is_udp: bool = False) -> Reachability:
    contact = Reachability(ip=target.ip, port=port, is_udp=is_udp)
    adapters = interfaces.adapters()
    if not (egress := route_for(target, contact, adapters)):
        return contact
    carrier = CarrierWatch(egress.interface)
    if carrier.at_start.is_up:
        _make_contact(target, contact, adapters, run)
    if not contact.works:
        if carrier.has_changed():
            egress.carrier = "dropped"
        if not ip_address(target.ip).is_loopback and not contact.syn_forbidden:
            contact.local = try_alternate_paths(target, contact, adapters, run)
    return contact


def _make_contact(
    target: Target, contact: Reachability, adapters: Sequence[Adapter], run: Run
) -> None:
    started_at, egress = clock.monotonic(), contact.egress
    assert egress
    adapter = next((known for known in adapters if known.name == egress.interface), None)
    link = None
    if adapter and adapter.has_neighbours and not egress.is_own:
        hop = run.policy.configured(egress.gateway, run) if egress.gateway else target
        link = NextHopResolver(adapter, hop, egress, run)

    def is_there() -> bool:
        return bool(link and not egress.gateway and link.read().state == "answered")

    _contact(target, contact, is_there, run)
    if not contact.works and not egress.is_own:
        if not contact.is_udp:
            port = contact.port or LIVENESS_PORTS[0]
            contact.syn_forbidden = syn_is_forbidden(target, port, egress.source)
        contact.datagram_forbidden = datagram_is_forbidden(target)
    if not link:
        return
    if not contact.is_heard and all(
        probe.sender in (None, egress.source) for probe in contact.probes
    ):
        hop_now = link.settled(until=started_at + STALE_SETTLES_S)
        lossy = hop_now.why_no_claimants or hop_now.ip in hop_now.claimants
        if lossy and link.is_unresolved and clock.monotonic() < started_at + 2 * CONTACT_S:
            # The kernel asks only three times, and a lossy link can lose all three.
            _contact(target, contact, is_there, run)
        if egress.gateway:
            link.hop.probes = probe_gateway(egress.gateway, run)
    contact.next_hop = link.finished()
    log.debug("the next hop %s is %s, at %s", link.hop.ip, link.hop.state, link.hop.mac)


def probe_gateway(gateway: str, run: Run) -> list[Probe]:
    target = run.policy.configured(gateway, run)
    plan = [PlannedProbe(n * 0.05, target, port) for n in range(3) for port in GATEWAY_PORTS]

    def enough(sent: Sequence[Probe], _: float) -> bool:
        return sum(probe.answered for probe in sent) >= 3

    return send_probes(plan, run, wait_s=GATEWAY_WAIT_S, enough=enough)


def _contact(target: Target, contact: Reachability, is_there: Callable[[], bool], run: Run) -> None:
    """The port and ping. Other ports, for a sign of life, only if that one is slow to answer."""
    # Two more pings at once, since the port's answer may end it all before the second round.
    port, plan = contact.port, [PlannedProbe(at_s, target, None) for at_s in (0.015, 0.03)]
    others = [other for other in LIVENESS_PORTS if other != port or contact.is_udp]
    for number in range(ROUNDS):
        at_s = number * ROUND_GAP_S
        plan += [PlannedProbe(at_s, target, port, is_udp=contact.is_udp)] if port else []
        plan.append(PlannedProbe(at_s, target, None))
        plan += [PlannedProbe(at_s, target, other) for other in others if number % 3 == bool(port)]

    def enough(sent: Sequence[Probe], elapsed_s: float) -> bool:
        contact.probes = list(sent)
        for probe in (probe for probe in contact.port_probes if probe.rtt_ms is not None):
            rtt_s = (probe.rtt_ms or 0) / 1000
            if probe.reason != HOST_UNREACHABLE:  # The others get as long again to answer.
                if elapsed_s > probe.sent_s + min(2 * rtt_s, rtt_s + 0.2) + TICK_S:
                    return True
            elif rtt_s > SILENT_NEIGHBOUR_S:
                return True
        return not port and elapsed_s > SILENT_NEIGHBOUR_S and is_there()

    contact.probes = send_probes(plan, run, wait_s=CONTACT_S, limit_s=CONTACT_S, enough=enough)
