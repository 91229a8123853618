"""A trace as a user asks for it: the hops with their names, the MTU, and what it comes to."""

from functools import partial

from msgspec.structs import asdict

from netscli.core import clock
from netscli.core.errors import CouldNotTest
from netscli.core.policy import Target
from netscli.core.protocols.icmp_unreachable import HOST_UNREACHABLE
from netscli.core.results import Outcome
from netscli.core.run import TICK_S, Run
from netscli.core.scanners.outgoing_link import OutgoingLink, approved_host
from netscli.core.scanners.path.mtu import measure_path_mtu
from netscli.core.scanners.path.results import Hop, Path, PathMtu
from netscli.core.scanners.path.traceroute import MAX_COUNT, MAX_HOPS, trace_path
from netscli.core.scanners.path.ttl_transport import THIS_MACHINE
from netscli.core.system import resolver
from netscli.core.system.routes import route_to
from netscli.core.text import counted, some_of
from netscli.core.threads import Task
from netscli.features.trace.spec import Trace, TraceArgs
from netscli.runtime import Call

QUICK_NAMES_S, PATIENT_NAMES_S = 0.1, 3.0
COUNT_FOR_LOSS = 30
TRACEROUTE_UDP_PORT = 53  # Its -U goes there, since firewalls let DNS through.


def trace(args: TraceArgs, call: Call) -> Outcome[Trace]:
    run, host, protocol, port = call.run, args.host, args.protocol or args.protocol_flag, args.port
    run.configure(timeout_ms=args.wait_ms)
    if port is not None:
        (port,) = run.policy.ports([port], ())
    max_hops = run.clamp("hop limit", args.max_hops, 1, MAX_HOPS)
    count = run.clamp("count", args.count, 1, MAX_COUNT)
    target = approved_host(host, run)
    port = port or target.port or (TRACEROUTE_UDP_PORT if args.protocol_flag == "udp" else None)
    if port and protocol == "icmp":
        run.warn(f"ICMP has no ports, so {port} was not used.")
    link = OutgoingLink(target)
    path = trace_path(target, run, protocol=protocol, port=port, max_hops=max_hops, count=count)
    if not path.hops:
        raise CouldNotTest(f"{run.why_stopped} before the first hop was settled.")
    to_name = set() if run.numeric else {hop.ip for hop in path.hops if hop.ip}
    names = {ip: Task(partial(resolver.reverse, ip)) for ip in to_name}
    mtu = measure_path_mtu(target, run) if path.reached else PathMtu(mtu=None)
    if run.stopped:
        run.cut_short("the trace is incomplete.")
    elif mtu.not_tested and (cause := link.outage()):
        run.mark_partial(f"The path MTU was not tested: {cause}.")
    elif mtu.not_tested:
        run.warn(f"The path MTU was not tested: {mtu.not_tested}.")
    _add_names(path.hops, names, PATIENT_NAMES_S if args.resolve else QUICK_NAMES_S, run)
    found = Trace(
        host=host,
        ip=target.label,
        summary=" ".join([_ending(target, path, max_hops), *_loss(path, count), *_mtu(mtu)]),
        path_mtu=mtu.mtu,
        mtu_signalled_by=mtu.signalled_by,
        mtu_black_hole=mtu.black_hole,
        **asdict(path),
    )
    return run.finish(found, hops=len(path.hops))


def _add_names(
    hops: list[Hop], names: dict[str, Task[str | None]], wait_s: float, run: Run
) -> None:
    until = clock.monotonic() + wait_s
    for hop in hops:
        if lookup := names.get(hop.ip or ""):
            while not lookup.wait(0) and clock.monotonic() < until and not run.stopped:
                lookup.wait(TICK_S)
            hop.hostname = lookup.result() if lookup.wait(0) else None


def _ending(target: Target, path: Path, max_hops: int) -> str:
    ip = target.label
    by = f"{path.protocol.upper()}{f' port {path.port}' if path.port else ''}"
    last = path.last_answer
    if path.reached:
        refused = f" It refused the probe with {path.unreachable}." if path.unreachable else ""
        other = f" It answered as {last.ip}." if last and last.ip != target.ip else ""
        return f"Reached {ip} in {counted(path.hops[-1].ttl, 'hop')}, by {by}.{other}{refused}"
    if path.loop:
        return f"Did not reach {ip}: packets go round a loop through {some_of(path.loop)}."
    route = route_to(target) if path.unreachable == HOST_UNREACHABLE else None
    if (route and route.source == path.unreachable_from) or path.unreachable_from == THIS_MACHINE:
        who = f"the gateway, {route.gateway}," if route and route.gateway else "it"
        return f"Did not reach {ip}: {who} does not answer {'NDP' if target.is_ipv6 else 'ARP'}."
    if path.unreachable:
        return f"Did not reach {ip}: {path.unreachable_from} answered with {path.unreachable}."
    if last and last.ttl == max_hops:
        return f"Did not reach {ip} within the limit of {counted(max_hops, 'hop')}."
    where = f"after hop {last.ttl}, {last.ip}" if last else "at any hop"
    return (
        f"Did not reach {ip}: no answer to {by} {where}. A firewall may drop only these probes, "
        "so try another protocol, such as TCP to a port that should be open."
    )


def _loss(path: Path, count: int) -> list[str]:
    remarks = []
    end = path.hops[-1] if path.reached else None
    routers = [hop for hop in path.hops if hop is not end and 0 < hop.received < hop.sent]
    if end and end.loss_pct:
        remarks.append(f"The target did not answer {end.sent - end.received} of {end.sent} probes.")
    if limited := [hop for hop in routers if hop.rate_limited]:
        if end and not end.loss_pct:
            verdict = "is only ICMP rate limiting: the target lost nothing"
        else:
            verdict = "is inflated by ICMP rate limiting: a later hop lost far less"
        remarks.append(f"The loss at {_numbered(limited)} {verdict}.")
    if others := [hop for hop in routers if not hop.rate_limited]:
        if end and end.loss_pct and count >= COUNT_FOR_LOSS:
            remarks.append(f"Loss also shows at {_numbered(others)}.")
        else:
            advice = f" Trace again with a count of {COUNT_FOR_LOSS}." * (count < COUNT_FOR_LOSS)
            remarks.append(
                f"Answers are missing at {_numbered(others)}, and these probes cannot tell "
                f"whether traffic is lost there.{advice}"
            )
    return remarks


def _numbered(hops: list[Hop]) -> str:
    return f"hop{'s' * (len(hops) > 1)} {some_of([hop.ttl for hop in hops])}"


def _mtu(mtu: PathMtu) -> list[str]:
    if mtu.black_hole:
        return [
            f"Packets over {mtu.mtu} bytes vanish without an error: an MTU black hole. "
            "Let ICMP 'too big' messages through, or lower the MTU or MSS."
        ]
    signalled = f", as {mtu.signalled_by} signals" if mtu.signalled else ""
    return [f"The path MTU is {mtu.mtu}{signalled}."] if mtu.mtu else []
