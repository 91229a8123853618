"""A series of pings. Total loss is a result, not an error."""

from netscli.capability.inputs import targets_of
from netscli.core.errors import InvalidInput
from netscli.core.results import Outcome, PingSummary
from netscli.core.run import Run
from netscli.core.scanners import ping as scanner
from netscli.core.scanners.pinging.plan import MAX_COUNT, PingPlan
from netscli.features.ping.spec import DEFAULT_COUNT, PingArgs
from netscli.features.ping.values import MIN_INTERVAL_MS
from netscli.runtime import Call


def ping(args: PingArgs, call: Call) -> Outcome[PingSummary]:
    return scanner.ping(args.host, call.run, _plan(args, call.run))


def ping_targets(args: PingArgs, call: Call) -> Outcome[PingSummary] | Outcome[list[PingSummary]]:
    """A file gives a list however many hosts it has, so that a script meets one shape."""
    run, hosts = call.run, targets_of(args, call.run)
    run.configure(timeout_ms=args.wait_ms)
    if len(hosts) == 1 and not args.reads_a_file:
        return scanner.ping(hosts[0], run, _plan(args, run))
    return scanner.ping_hosts(list(dict.fromkeys(hosts)), run, _plan(args, run))


def _plan(args: PingArgs, run: Run) -> PingPlan:
    if args.interval_ms < MIN_INTERVAL_MS:
        raise InvalidInput(
            f"The interval is {args.interval_ms} ms; give {MIN_INTERVAL_MS} or more."
        )
    count = None if args.forever or args.deadline_s else DEFAULT_COUNT
    if args.count is not None:
        count = run.clamp("count", args.count, 1, MAX_COUNT)
    return PingPlan(
        count=count,
        interval_s=args.interval_ms / 1000,
        deadline_s=args.deadline_s,
        size=args.size,
        dont_fragment=args.dont_fragment or args.mtu_discovery in ("do", "probe"),
        timestamps=args.timestamps,
    )
