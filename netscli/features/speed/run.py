"""Measure throughput against an iperf3 server or a URL, or be the server."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

from msgspec.structs import replace

from netscli.core.address_rules import TargetList
from netscli.core.errors import CouldNotTest, InvalidInput
from netscli.core.policy import Target
from netscli.core.ports import HIGHEST_PORT
from netscli.core.protocols import iperf3
from netscli.core.protocols.errors import (
    ConnectFailed,
    HungUp,
    SessionError,
    Stalled,
    UnexpectedReply,
)
from netscli.core.protocols.iperf3 import ErrorCode
from netscli.core.protocols.url import parse_url, split_url
from netscli.core.results import Outcome
from netscli.core.run import Run
from netscli.core.scanners.outgoing_link import approved_host
from netscli.core.system import backend, interfaces, routes
from netscli.core.targets import listed_targets
from netscli.core.text import host_and_port, quoted, remote_text, some_of
from netscli.features.speed import rules
from netscli.features.speed.client import Iperf3Client, LoadPlan, NotStarted
from netscli.features.speed.download import download, refuse_printer_port
from netscli.features.speed.latency import TCP_PORTS, LatencyProbe
from netscli.features.speed.results import Direction, SpeedReport, Throughput
from netscli.features.speed.server import Iperf3Server
from netscli.features.speed.spec import MAX_DURATION_S, MAX_MEGABYTES, MAX_STREAMS, SpeedArgs
from netscli.runtime import Call

BOTH_WAYS: tuple[Direction, ...] = ("upload", "download")
WINDOW_CHECK_S, WINDOW_CHECK_FACTOR = 3, 4
START_ONE = "Run `iperf3 -s` or `netscli speed --serve` there"
REFUSALS: dict[int, str] = {
    ErrorCode.AUTHORIZATION: "it wants a password, which netscli cannot give, or does not take "
    "clients from this address",
    ErrorCode.DURATION: "the test is too long for it",
    ErrorCode.MAX_SERVER_DURATION: "the test is too long for it",
    ErrorCode.NUM_STREAMS: "it takes fewer streams",
    ErrorCode.TOTAL_RATE: "it limits the rate of a test",
}


def measure_or_serve(args: SpeedArgs, call: Call) -> Outcome[SpeedReport] | Outcome[None]:
    if not args.serve:
        return measure(args, call)
    allowed = TargetList.parse(listed_targets(args.allow or None))
    if allowed.names:
        raise InvalidInput(
            f"--allow takes addresses and ranges, not {some_of(sorted(allowed.names))}."
        )
    if (port := args.port or iperf3.PORT) > HIGHEST_PORT:
        raise InvalidInput(f"There is no port {port}; the highest is {HIGHEST_PORT}.")
    Iperf3Server(port, allowed.spans, call.run).serve()
    return call.run.finish(None)


def measure(args: SpeedArgs, call: Call) -> Outcome[SpeedReport]:
    run = call.run
    plan = LoadPlan(
        run.clamp("duration", args.duration_s, 1, MAX_DURATION_S),
        run.clamp("number of streams", args.streams, 1, MAX_STREAMS),
        run.clamp("number of megabytes", args.max_megabytes, 1, MAX_MEGABYTES) * 10**6,
    )
    if split_url(args.target):
        if plan.streams > 1:
            run.warn("A URL is downloaded on one stream.")
        got = download(parse_url(args.target), plan, run)
        tests = [got.throughput] if got.throughput else []
        return run.finish(_report(str(got.url), got.target, "http", got.latency, tests))
    target = approved_host(args.target, run)
    refuse_printer_port(port := target.port or iperf3.PORT)
    host = target.name or target.label
    label = host_and_port(host, port)
    # An iperf3 server would take a handshake on its own port for another client.
    latency = LatencyProbe(target, [other for other in TCP_PORTS if other != port], run)
    client = Iperf3Client(target, port, latency, run)
    tests = _both_ways(client, label, plan, run)
    for test in tests:
        if rules.may_be_window(test, latency.idle_ms):
            _try_more_streams(client, test, plan, run)
    return run.finish(_report(label, target, "iperf3", latency, tests))


def _both_ways(client: Iperf3Client, label: str, plan: LoadPlan, run: Run) -> list[Throughput]:
    tests: list[Throughput] = []
    for number, direction in enumerate(BOTH_WAYS):
        try:
            with run.phase(number * 0.45, (number + 1) * 0.45):
                tests.append(client.measure(direction, plan))
        except SessionError as error:
            if run.stopped and not tests:
                raise CouldNotTest(f"{run.why_stopped} before the upload ended.") from None
            if run.stopped:
                run.cut_short("the download was not measured.")
            elif tests and isinstance(error, NotStarted):
                run.mark_partial(f"{label} took no second test, for the download: {error}.")
            elif isinstance(error, NotStarted):
                raise CouldNotTest(_why_not_started(label, error.cause)) from None
            else:
                why = "it stopped answering" if isinstance(error, Stalled) else error
                raise CouldNotTest(
                    f"The {direction} test with {label} broke off: {why}. "
                    "Check the server and the link, and try again."
                ) from None
    return tests


def _why_not_started(label: str, error: SessionError) -> str:
    match error:
        case ConnectFailed():
            return f"Could not connect to {label}: {error}. {START_ONE}, and open its firewall."
        case iperf3.Busy():
            return f"{label} is busy with another test. Try again when that has ended."
        case iperf3.ServerError(code=code) if code in REFUSALS:
            return f"{label} refused the test: {REFUSALS[code]}."
        case UnexpectedReply(reply=reply):
            said = quoted(remote_text(reply.splitlines()[0] or reply))
            return f"{label} is not an iperf3 server: it said {said}. {START_ONE}, or give a URL."
        case Stalled() | HungUp():
            return (
                f"{label} took the connection, but started no test: {error}. It is not an iperf3 "
                "server, is stuck, or wants a password. For a web server, give a URL."
            )
    return f"{label} started no test: {error}."


def _try_more_streams(client: Iperf3Client, test: Throughput, plan: LoadPlan, run: Run) -> None:
    """If the window is the limit, more connections carry more. The bytes count against the cap."""
    wider = replace(
        plan,
        seconds=min(plan.seconds, WINDOW_CHECK_S),
        streams=plan.streams * WINDOW_CHECK_FACTOR,
        max_bytes=plan.max_bytes - test.received_bytes,
    )
    if wider.streams <= MAX_STREAMS and wider.max_bytes >= test.received_bytes and not run.stopped:
        # Without the figure, the verdict says that the window is in doubt.
        start = 0.9 + 0.05 * BOTH_WAYS.index(test.direction)
        with suppress(SessionError), run.phase(start, start + 0.05):
            test.parallel_mbps = client.measure(test.direction, wider).mbps


def _wired_link(target: Target) -> tuple[str | None, int | None]:
    """The interface that leads to the target, and its speed if it negotiates one."""
    with suppress(OSError, InvalidInput):
        if (route := routes.route_to(target)) and route.interface:
            adapter = interfaces.named(route.interface)
            is_other = adapter.is_tunnel or adapter.is_loopback
            if is_other or backend.tables.is_wireless(adapter.name):
                return adapter.name, None
            return adapter.name, adapter.speed_mbps
    return None, None


def _report(
    label: str,
    target: Target,
    method: Literal["iperf3", "http"],
    latency: LatencyProbe,
    tests: Sequence[Throughput],
) -> SpeedReport:
    interface, link_mbps = _wired_link(target)
    evidence = rules.SpeedEvidence(
        directions=tests,
        expected=BOTH_WAYS if method == "iperf3" else ("download",),
        idle_ms=latency.idle_ms,
        interface=interface,
        link_mbps=link_mbps,
    )
    rates = {test.direction: test.mbps for test in tests}
    loaded = [test.loaded_latency_ms for test in tests if test.loaded_latency_ms is not None]
    counts = [test.retransmissions for test in tests if test.retransmissions is not None]
    return SpeedReport(
        target=label,
        ip=target.label,
        method=method,
        upload_mbps=rates.get("upload"),
        download_mbps=rates.get("download"),
        idle_latency_ms=latency.idle_ms,
        loaded_latency_ms=max(loaded, default=None),
        latency_method=latency.method,
        retransmissions=sum(counts) if counts else None,
        interface=interface,
        link_mbps=link_mbps,
        verdict=rules.verdict_of(evidence),
        directions=list(tests),
    )
