"""Turns each step's assessment into one diagnosis. Nothing is sent."""

from collections.abc import Callable, Iterable, Sequence
from typing import get_args

from netscli.core.debug_log import DebugLog
from netscli.core.text import some_of
from netscli.features.diagnose.destination import Destination
from netscli.features.diagnose.evidence.host import Evidence
from netscli.features.diagnose.results import Cause, Diagnosis, DiagnosisStep
from netscli.features.diagnose.rules import (
    http,
    local_config,
    proxy,
    wifi,
)
from netscli.features.diagnose.rules.addresses import assess_ipv6, assess_other_addresses
from netscli.features.diagnose.rules.assessment import (
    NOT_REACHED,
    Assessment,
    failed,
    passed,
    untested,
)
from netscli.features.diagnose.rules.conflicts import assess_conflict
from netscli.features.diagnose.rules.dns.servers import judge_resolvers
from netscli.features.diagnose.rules.http import assess_http
from netscli.features.diagnose.rules.latency import assess_latency
from netscli.features.diagnose.rules.loss import assess_loss
from netscli.features.diagnose.rules.mtu import assess_mtu
from netscli.features.diagnose.rules.name import assess_name
from netscli.features.diagnose.rules.next_hop import assess_next_hop
from netscli.features.diagnose.rules.path import assess_path
from netscli.features.diagnose.rules.port import assess_port
from netscli.features.diagnose.rules.route import assess_route
from netscli.features.diagnose.rules.service import assess_service
from netscli.features.diagnose.rules.tls import assess_tls, was_not_verified

log = DebugLog(__name__)

Rule = Callable[[Evidence], Assessment | None]  # With None, this target has no such step.
Assessments = dict[str, Assessment]


def _application(evidence: Evidence) -> Assessment:
    return (assess_http if _speaks_http(evidence) else assess_service)(evidence)


PATH_RULES: dict[str, Rule] = {
    "name": assess_name,
    "route": assess_route,
    "next_hop": assess_next_hop,
    "conflict": assess_conflict,
    "path": assess_path,
    "loss": assess_loss,
    "latency": assess_latency,
    "mtu": assess_mtu,
    "port": assess_port,
    "ipv6": assess_ipv6,
    "addresses": assess_other_addresses,
}
SERVICE_RULES: dict[str, Rule] = {"tls": assess_tls, "http": _application}
OPTIONAL_STEPS = ("ipv6", "addresses")
# After one of these fails, whatever later steps saw is its symptom.
GATES = ("name", "route", "next_hop", "path", "port")
DELAYS = ("dns_slow", "service_slow", "high_latency")
THROUGHPUT = DiagnosisStep("throughput", "not tested", "netscli speed measures it")


def diagnosis_of(*hops: Evidence) -> Diagnosis:
    """`hops` has the target, and then each URL that it redirects to."""
    by_hop = [_assess(hop) for hop in hops]
    for hop, assessments in zip(hops, by_hop, strict=True):
        for step, assessment in assessments.items():
            decision = assessment.cause or assessment.outcome
            log.debug("%s, %s: %s: %r", hop.destination.label, step, decision, assessment.evidence)
    fault = _worst(assessment for assessments in by_hop for assessment in assessments.values())
    at = next(
        (n for n, assessments in enumerate(by_hop) if fault in assessments.values()),
        len(by_hop) - 1,
    )
    evidence, assessments = hops[at], by_hop[at]
    if redirect := _redirects(hops, at, is_failing=bool(fault)):
        assessments = {"redirect": redirect, **assessments}
        fault = _worst(filter(None, (fault, redirect)))
    sentences = [fault.summary if fault else _ok_summary(hops[0], evidence, assessments)]
    if fault and at and fault is not redirect:
        sentences.insert(
            0, f"{hops[0].destination.label} redirects to {evidence.destination.label}."
        )
    sentences += [
        assessment.summary
        for assessment in assessments.values()
        if assessment is not fault and assessment.cause in (None, "dns_slow")
    ]
    if unverified := [hop.destination.host for hop in hops if was_not_verified(hop)]:
        hosts = some_of(list(dict.fromkeys(unverified)))
        sentences.insert(1 + bool(fault and at), f"The certificate of {hosts} was not verified.")
    reachable = _is_reachable(hops[0], by_hop[0])
    if reachable and (not fault or fault.cause in ("high_latency", "packet_loss")):
        sentences.append("Throughput was not measured: use netscli speed.")
    labels = {"http": "service"} if evidence.service and not _speaks_http(evidence) else {}
    steps = [
        DiagnosisStep(labels.get(key, key), assessment.outcome, assessment.evidence)
        for key, assessment in assessments.items()
    ]
    contact = hops[0].reachability
    return Diagnosis(
        target=hops[0].destination.label,
        reachable=reachable,
        cause=(fault and fault.cause) or "ok",
        summary=" ".join(filter(None, sentences)),
        next_step=_next_step(fault, evidence, assessments),
        steps=[*steps, THROUGHPUT],
        ip=contact.ip if contact else None,
    )


def unfinished_diagnosis(destination: Destination, why: str) -> Diagnosis:
    keys = [key for key in (*PATH_RULES, *SERVICE_RULES) if key != "addresses"]
    return Diagnosis(
        target=destination.label,
        reachable=False,
        cause="inconclusive",
        summary=f"{why} before the cause was known.",
        next_step="Run it again.",
        steps=[*(DiagnosisStep(key, "not tested", why) for key in keys), THROUGHPUT],
    )


def untested_diagnosis(destination: Destination, error: str) -> Diagnosis:
    """For one of several targets, whose error must not cost the others their verdicts."""
    found = unfinished_diagnosis(destination, "it could not be tested")
    found.summary, found.next_step = error, "Mend that, and run it again."
    return found


def fails(evidence: Evidence) -> bool:
    """Whether a client would fail, and not merely wait."""
    fault = fault_of(evidence)
    return bool(fault and fault.cause not in DELAYS)


def fault_of(evidence: Evidence) -> Assessment | None:
    return _worst(_assess(evidence).values())


def assess_proxy(evidence: Evidence) -> Assessment:
    return _via_proxy(evidence)["proxy"]


def _worst(assessments: Iterable[Assessment]) -> Assessment | None:
    order = get_args(Cause)
    faults = [assessment for assessment in assessments if assessment.cause]
    return min(faults, key=lambda fault: order.index(fault.cause), default=None)


def _apply(rules: dict[str, Rule], evidence: Evidence, *, blocked: bool = False) -> Assessments:
    assessments: Assessments = {}
    for step, rule in rules.items():
        if blocked and step in OPTIONAL_STEPS:
            continue
        if assessment := (NOT_REACHED if blocked else rule(evidence)):
            assessments[step] = assessment
            blocked = blocked or (step in GATES and assessment.cause not in (None, *DELAYS))
    return assessments


def _assess(evidence: Evidence) -> Assessments:
    assessments = _assess_steps(evidence)
    if why := evidence.why_proxy_untested:
        assessments["system_proxy" if evidence.proxy else "proxy"] = proxy.unknown(why)
    if readings := (evidence.to_proxy or evidence).wifi:
        assessments["wifi"] = wifi.assess_wifi(readings)
    return assessments


def _assess_steps(evidence: Evidence) -> Assessments:
    if evidence.proxy:
        return _via_proxy(evidence)
    if evidence.refusal:
        return _local_side(evidence)
    assessments = _apply(PATH_RULES | SERVICE_RULES, evidence)
    if entry := evidence.hosts_entry:
        fault, other = _worst(assessments.values()), evidence.by_dns
        if fault and other and (there := other.reachability) and _does_better(other, evidence):
            assessments["name"] = local_config.stale_hosts_line(entry, [there.ip], fault.summary)
        elif fault and not assessments["name"].cause and not _is_reachable(evidence, assessments):
            remark = f"The address comes from line {entry.line} of the hosts file."
            assessments["name"] = passed(assessments["name"].evidence, remark)
    return assessments


def _does_better(other: Evidence, usual: Evidence) -> bool:
    connects = bool(other.reachability and other.reachability.works)
    return not fails(other) or (connects and not (usual.reachability and usual.reachability.works))


def _via_proxy(evidence: Evidence) -> Assessments:
    assert evidence.proxy
    if not evidence.to_proxy:
        return {"proxy": proxy.unusable(evidence.proxy)}
    assessments = _apply(PATH_RULES, evidence.to_proxy)
    direct = None
    if evidence.direct:
        direct = fault_of(evidence.direct) or passed("it works")
        direct = passed("it works") if direct.cause in DELAYS else direct
    gates = [assessments[step] for step in GATES if assessments[step].cause not in (None, *DELAYS)]
    served = _apply(SERVICE_RULES, evidence, blocked=bool(gates))
    if gates:
        verdict = proxy.unreachable(evidence, gates[0], direct)
    else:
        verdict = proxy.judge(evidence, _worst(served.values()), direct)
    if verdict.cause:  # The other steps show its symptoms.
        symptoms = [step for step in GATES if assessments[step] in gates]
        assessments |= {step: _as_symptom(assessments[step]) for step in symptoms}
        served = {step: _as_symptom(assessment) for step, assessment in served.items()}
    return assessments | {"proxy": verdict} | served | _policy(evidence)


def _as_symptom(assessment: Assessment) -> Assessment:
    return Assessment(assessment.outcome, assessment.evidence)


def _local_side(evidence: Evidence) -> Assessments:
    contact, assessments = evidence.reachability, Assessments()
    if contact:
        found = evidence.destination.is_name
        assessments["name"] = (
            passed(f"{evidence.destination.host} is {contact.ip}")
            if found
            else assess_name(evidence)
        )
        assessments |= _apply({"route": assess_route, "next_hop": assess_next_hop}, evidence)
    if evidence.resolvers:
        resolvers = judge_resolvers(evidence.resolvers)
        # They do not stand between a program and an address.
        is_needed = evidence.destination.is_name and resolvers.cause in (None, "dns_slow")
        note = Assessment(resolvers.outcome, resolvers.evidence, None, resolvers.summary)
        assessments["resolvers"] = resolvers if is_needed else note
    rest = [key for key in (*PATH_RULES, *SERVICE_RULES) if key not in OPTIONAL_STEPS]
    kept_out = untested("the policy keeps us from the target")
    return (
        assessments | {key: kept_out for key in rest if key not in assessments} | _policy(evidence)
    )


def _policy(evidence: Evidence) -> Assessments:
    if not (refusal := evidence.refusal):
        return {}
    cleared = "No fault was found on this side. " * bool(evidence.reachability or evidence.to_proxy)
    summary = f"{cleared}{evidence.destination.label} itself was not tested. {refusal}"
    next_step = "Run netscli why from a terminal, or have the operator allow this target."
    return {"policy": failed("inconclusive", "no packet was sent to it", summary, next_step)}


def _redirects(hops: Sequence[Evidence], at: int, *, is_failing: bool) -> Assessment | None:
    urls, onward = [hop.destination.label for hop in hops], http.location_of(hops[-1])
    chain = some_of(urls, http.MAX_REDIRECTS + 1, separator=" > ")
    if onward and len(hops) > http.MAX_REDIRECTS:
        loop = some_of(list(dict.fromkeys(url for url in urls if urls.count(url) > 1)))
        return failed(
            "http_error",
            f"more than {http.MAX_REDIRECTS} redirects: {some_of(urls, 4, separator=' > ')}",
            f"{urls[0]} redirects without end{f', through {loop}' if loop else ''}.",
            "Check the server's redirect rules. Behind a proxy, check that it learns of https.",
        )
    if onward and not hops[-1].bad_redirect:
        shown = http.shown_location(onward)
        return untested(f"to {shown}", f"It redirects to {shown}, which is not a web page.")
    if len(hops) == 1:
        return None
    remark = "" if is_failing else f"It redirects to {urls[-1]}."
    return passed(f"{chain}; the steps below are for {urls[at]}", remark)


def _speaks_http(evidence: Evidence) -> bool:
    session = evidence.service and evidence.service.session
    return bool(session and session.protocol.name == "http")


def _is_reachable(evidence: Evidence, assessments: Assessments) -> bool:
    if evidence.proxy:
        return assessments["proxy"].outcome == "ok"
    if not (contact := evidence.reachability) or assessments["path"].outcome != "ok":
        return False
    return contact.works or not contact.port


def _ok_summary(asked: Evidence, evidence: Evidence, assessments: Assessments) -> str:
    contact = (evidence.to_proxy or evidence).reachability
    ignores = "" if contact and contact.is_heard else ", though it ignores ping and the usual ports"
    words = {"conflict": "address conflicts", "loss": "loss", "mtu": "the path's MTU"}
    on_this_machine = bool(contact and contact.egress and contact.egress.is_own)
    gaps = [what for step, what in words.items() if assessments[step].outcome == "not tested"]
    unknown = f" Not tested: {', '.join(gaps)}." if gaps and not on_this_machine else ""
    beyond = " beyond the Wi-Fi" if _wifi_advice(assessments) else ""
    label = asked.destination.label
    return f"{label} is reachable{ignores}, and no fault was found{beyond}.{unknown}"


def _next_step(fault: Assessment | None, evidence: Evidence, assessments: Assessments) -> str:
    advice = _wifi_advice(assessments)
    if not fault:
        return advice or _ok_next_step(evidence)
    if advice and fault.cause in wifi.SYMPTOMS:
        return f"{advice} If that does not help: {fault.next_step}"
    return fault.next_step


def _wifi_advice(assessments: Assessments) -> str:
    return assessments["wifi"].next_step if "wifi" in assessments else ""


def _ok_next_step(evidence: Evidence) -> str:
    if not evidence.destination.port:
        return "To test a service, give its port or URL."
    return "If a program still fails, check its own settings, its login and the server's log."
