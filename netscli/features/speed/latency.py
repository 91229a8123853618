"""Round trips to the server, idle and under load: by echo, or else by TCP handshake."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from statistics import median

from netscli.core import clock
from netscli.core.debug_log import DebugLog
from netscli.core.errors import CouldNotTest
from netscli.core.policy import Target
from netscli.core.ports import DISCARD_PORT
from netscli.core.run import Run
from netscli.core.scanners.hosts.echo import EchoSocket
from netscli.core.scanners.ping import ping_series
from netscli.core.scanners.ports import scan_engine
from netscli.core.scanners.ports.connect import HalfOpenTransport
from netscli.core.scanners.ports.host_scan import HostScan, RetryPolicy
from netscli.core.threads import Task
from netscli.features.speed.results import LatencyMethod

log = DebugLog(__name__)

TCP_PORTS = (DISCARD_PORT, 80, 443)  # A refusal is as good as an answer.
IDLE_PROBES, IDLE_INTERVAL_S, IDLE_TIMEOUT_S = 7, 0.03, 1.0
LOADED_PROBES, LOADED_INTERVAL_S, LOADED_TIMEOUT_S = 1000, 0.1, 5.0
MIN_REPLIES = 3


class LatencyProbe:
    """Making one measures the idle latency. `tcp_ports` are for when echoes get no reply."""

    def __init__(self, target: Target, tcp_ports: Sequence[int], run: Run) -> None:
        self._target, self._ports, self._run = target, tcp_ports, run
        self.method: LatencyMethod | None = None
        self.idle_ms: float | None = None
        self.loaded_ms: float | None = None  # During the last `under_load`.
        run.progress(0, "measuring idle latency")
        methods: list[LatencyMethod] = ["icmp", "tcp"] if _may_echo(target) else ["tcp"]
        for method in methods:
            child = self._child(IDLE_TIMEOUT_S)
            self.idle_ms = _typical(self._round_trips(method, IDLE_PROBES, IDLE_INTERVAL_S, child))
            log.debug("idle latency to %s by %s: %s ms", target.label, method, self.idle_ms)
            if self.idle_ms is not None:
                self.method = method
                break

    @contextmanager
    def under_load(self) -> Iterator[None]:
        self.loaded_ms = None
        if not (method := self.method):
            yield
            return
        child = self._child(LOADED_TIMEOUT_S)
        task = Task(lambda: self._round_trips(method, LOADED_PROBES, LOADED_INTERVAL_S, child))
        try:
            yield
        finally:
            child.cancel()
        times = task.result()
        self.loaded_ms = _typical(times[len(times) // 4 :])  # A queue takes time to fill.

    def _child(self, timeout_s: float) -> Run:
        child = self._run.child()
        child.timeout_s = timeout_s
        return child

    def _round_trips(
        self, method: LatencyMethod, count: int, interval_s: float, run: Run
    ) -> list[float]:
        if method == "tcp":
            return list(self._handshakes(count, interval_s, run))
        with suppress(CouldNotTest):  # The test itself finds out whether the host can be reached.
            pings = ping_series(self._target, count, run, interval_s)
            return [ping.rtt_ms for ping in pings if ping.alive and ping.rtt_ms is not None]
        return []

    def _handshakes(self, count: int, interval_s: float, run: Run) -> Iterator[float]:
        timeout_s = run.timeout_s or IDLE_TIMEOUT_S
        retry = RetryPolicy(timeout_s, timeout_s, max_rounds=1, first_answer_is_enough=True)
        for number in range(count):
            started_at = clock.monotonic()
            scan = HostScan(self._target, self._ports, retry)
            scan_engine.run_scans(HalfOpenTransport(), [scan], run)
            if heard := scan.first_host_answer():
                port, answer = heard
                self._ports = [port]
                yield 1000 * (answer.rtt_s or clock.monotonic() - started_at)
            elif number and not self.method and len(self._ports) > 1:
                return  # No port has answered in two tries.
            run.sleep(started_at + interval_s - clock.monotonic())
            if run.stopped:
                return


def _may_echo(target: Target) -> bool:
    """Asked first, since ping's own fallback might connect to the iperf3 server's port."""
    try:
        EchoSocket(target.family, target.via).sock.close()
    except OSError:
        return False
    return True


def _typical(times: Sequence[float]) -> float | None:
    return round(median(times), 3) if len(times) >= MIN_REPLIES else None
