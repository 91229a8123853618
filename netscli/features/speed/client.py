"""One iperf3 test, in one direction, as the client."""

import socket
from contextlib import ExitStack, suppress

from msgspec import Struct

from netscli.core import clock
from netscli.core.debug_log import DebugLog
from netscli.core.policy import Target
from netscli.core.protocols import iperf3
from netscli.core.protocols.errors import BrokenResponse, HungUp, SessionError
from netscli.core.protocols.iperf3 import Control, State
from netscli.core.protocols.tcp import TcpClient
from netscli.core.run import TICK_S, Run
from netscli.features.speed.latency import LatencyProbe
from netscli.features.speed.results import Direction, Throughput
from netscli.features.speed.rules import megabits_per_second
from netscli.features.speed.streams import Streams

log = DebugLog(__name__)

RESTART_S = 2.0  # iperf3 closes its port after each test, and opens it again.


class LoadPlan(Struct, frozen=True):
    seconds: int
    streams: int
    max_bytes: int


class NotStarted(SessionError):
    """The server did not take the test."""

    def __init__(self, cause: SessionError) -> None:
        super().__init__(str(cause))
        self.cause = cause


class Iperf3Client:
    def __init__(self, target: Target, port: int, latency: LatencyProbe, run: Run) -> None:
        self._target, self._port, self._latency, self._run = target, port, latency, run
        self._has_tested = False

    def measure(self, direction: Direction, plan: LoadPlan) -> Throughput:
        give_up_at = clock.monotonic() + (RESTART_S if self._has_tested else 0)
        while True:
            try:
                throughput = self._test(direction, plan)
            except NotStarted:
                if self._run.stopped or clock.monotonic() >= give_up_at:
                    raise
                self._run.sleep(2 * TICK_S)
            else:
                self._has_tested = True
                return throughput

    def _test(self, direction: Direction, plan: LoadPlan) -> Throughput:
        cookie = iperf3.new_cookie()
        with ExitStack() as cleanup:
            try:
                control = Control(self._connect(cookie, cleanup, is_stream=False), self._run)
                control.expect(State.PARAM_EXCHANGE)
                parameters = iperf3.Parameters(
                    tcp=True,
                    time=plan.seconds,
                    parallel=plan.streams,
                    len=iperf3.BLOCK_BYTES,
                    reverse=direction == "download",
                )
                log.debug("asking %s for %s", self._target.label, parameters)
                control.send(iperf3.encode(parameters))
                control.expect(State.CREATE_STREAMS)
            except SessionError as error:
                raise NotStarted(error) from None
            try:
                sockets = [self._connect(cookie, cleanup) for _ in range(plan.streams)]
                streams = Streams(sockets, sends=direction == "upload", max_bytes=plan.max_bytes)
                return self._load(control, streams, direction, plan)
            except BaseException:
                control.send_state(State.CLIENT_TERMINATE)
                raise

    def _connect(
        self, cookie: bytes, cleanup: ExitStack, *, is_stream: bool = True
    ) -> socket.SocketType:
        tcp = TcpClient(self._run, iperf3.WAIT_S)
        cleanup.callback(tcp.close, reset=is_stream)  # Or unsent data would go on loading the link.
        tcp.connect(self._target, self._port)
        tcp.send(cookie)
        if is_stream:
            with suppress(OSError):
                tcp.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 0)
        return tcp.sock

    def _load(
        self, control: Control, streams: Streams, direction: Direction, plan: LoadPlan
    ) -> Throughput:
        run, shown_s = self._run, -1.0

        def is_over(seconds: float) -> bool:
            nonlocal shown_s
            if seconds - shown_s >= 0.25:
                shown_s = seconds
                run.progress(seconds / plan.seconds, f"measuring the {direction}")
            return run.stopped or seconds >= plan.seconds or streams.is_at_limit

        control.expect(State.TEST_START)
        control.expect(State.TEST_RUNNING)
        with self._latency.under_load():
            started_at = clock.monotonic()
            if streams.transfer(control, is_over) or run.stopped:
                control.expect(State.SERVER_TERMINATE)  # It raises for any other reason.
                raise iperf3.Terminated
            streams.require_open()
            control.send_state(State.TEST_END)
            ours, count, seconds = streams.results(), streams.total_bytes, streams.seconds
            busy_pct, segment_bytes = streams.busy_pct, streams.segment_bytes()
            if streams.is_at_limit:
                run.note(f"The {direction} stopped at the limit of {plan.max_bytes // 10**6:,} MB.")
            if direction == "upload":
                streams.stop_sending()
            else:  # A server that is blocked in a write would not see that the test is over.
                streams.transfer(control, lambda waited_s: run.stopped or waited_s > iperf3.WAIT_S)
            control.expect(State.EXCHANGE_RESULTS)
            elapsed_s = clock.monotonic() - started_at
        theirs = _exchange_results(control, ours)
        if direction == "upload":
            count = min(count, int(sum(stream.bytes for stream in theirs.streams)))
            seconds = _receiving_time(theirs, seconds, elapsed_s)
        if not count:
            raise BrokenResponse("no data got through, as happens in an MTU black hole")
        lost = (ours if direction == "upload" else theirs).retransmits
        segments = count / segment_bytes + (lost or 0)
        return Throughput(
            direction=direction,
            mbps=megabits_per_second(count, seconds),
            received_bytes=count,
            seconds=round(seconds, 3),
            streams=plan.streams,
            loaded_latency_ms=self._latency.loaded_ms,
            retransmissions=lost,
            retransmitted_pct=None if lost is None else round(100 * lost / segments, 4),
            busy_pct=round(busy_pct, 1),
            server_cpu_pct=round(theirs.cpu_util_total, 1),
        )


def _exchange_results(control: Control, ours: iperf3.Results) -> iperf3.Results:
    control.send(iperf3.encode(ours))
    theirs = control.read_message(iperf3.Results)
    log.debug("the server's results: %s", theirs)
    if len(theirs.streams) != len(ours.streams):
        raise BrokenResponse("its results are for another number of streams")
    with suppress(HungUp):
        control.expect(State.DISPLAY_RESULTS)
    control.send_state(State.IPERF_DONE)
    return theirs


def _receiving_time(theirs: iperf3.Results, sending_s: float, elapsed_s: float) -> float:
    """The server's own figure, unless it gives none or one that cannot be true."""
    reported_s = max(stream.end_time - stream.start_time for stream in theirs.streams)
    return reported_s if sending_s / 2 <= reported_s <= 2 * elapsed_s else elapsed_s
