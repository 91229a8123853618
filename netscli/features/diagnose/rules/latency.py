"""Whether round trips are slow, and where the delay lies."""

from collections.abc import Sequence
from ipaddress import ip_address
from statistics import median

from netscli.core.text import bit_rate
from netscli.features.diagnose.evidence.host import Evidence
from netscli.features.diagnose.evidence.path import Probe
from netscli.features.diagnose.rules.assessment import NO_ANSWERS, Assessment, failed, in_ms, passed

# Median round trips. A public address may be on another continent.
HIGH_PRIVATE_MS, HIGH_PUBLIC_MS = 100, 300
HEAVY_BITS_A_SECOND = 250_000


def own_traffic(evidence: Evidence) -> str | None:
    load = evidence.quality and evidence.quality.load
    if not load or max(load.sent, load.received) < HEAVY_BITS_A_SECOND:
        return None
    direction = "sending" if load.sent > load.received else "receiving"
    return f"{direction} {bit_rate(max(load.sent, load.received) / 1e6)}"


def assess_latency(evidence: Evidence) -> Assessment:
    quality, contact = evidence.quality, evidence.reachability
    if not quality or not contact:
        return NO_ANSWERS
    limit_ms = HIGH_PUBLIC_MS if ip_address(contact.ip).is_global else HIGH_PRIVATE_MS
    pings = _times(quality.pings.quick)
    by_port = _times(
        [probe for probe in (*contact.probes, *quality.handshakes.quick) if probe.port]
    )
    session = evidence.service and evidence.service.session
    by_port += [session.rtt_s * 1000] if session and session.rtt_s else []
    # A network may give ping a queue of its own, better or worse.
    is_ping_unlike = (
        len(by_port) > 1
        and pings
        and (max(by_port) < median(pings) / 4 or min(by_port) > max(limit_ms, 4 * median(pings)))
    )
    if not (times := by_port if is_ping_unlike else pings or by_port):
        return NO_ANSWERS
    rtt_ms, to_gateway = median(times), _times(evidence.gateway_probes)
    gateway_ms = median(to_gateway) if to_gateway else None
    seen = f"median {in_ms(rtt_ms)}"
    seen += "" if gateway_ms is None else f"; the gateway's is {in_ms(gateway_ms)}"
    if rtt_ms < limit_ms:
        return passed(seen)
    where, advice = "", "Find the hop where it starts, with netscli trace."
    if traffic := own_traffic(evidence):
        where = f" This machine is {traffic}, which probably fills a queue on the way."
        advice = "Pause that transfer and try again. Then limit it, or turn on SQM in the router."
    elif gateway_ms is not None and gateway_ms > rtt_ms / 2:
        where = f" The gateway takes {in_ms(gateway_ms)} too, so the delay is on this side."
        advice = "Check this machine's Wi-Fi or link, and for a transfer that fills it."
    elif gateway_ms is not None:
        where = f" The gateway takes {in_ms(gateway_ms)}, so this machine's link is not the cause."
        if contact.egress and not contact.egress.gateway:
            advice = "Check the target's own link, its load and its power saving."
    summary = f"A round trip to {contact.ip} takes {in_ms(rtt_ms)}; {limit_ms} ms counts as high."
    return failed("high_latency", seen, summary + where, advice)


def _times(probes: Sequence[Probe]) -> list[float]:
    answered = [probe for probe in probes if probe.answered and not probe.was_resent]
    return [probe.rtt_ms for probe in answered if probe.rtt_ms is not None]
