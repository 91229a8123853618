"""Throughput from a web server: one GET, whose body is counted and thrown away."""

import time
from contextlib import closing, suppress

import h11
from msgspec import Struct

from netscli.core import clock
from netscli.core.debug_log import DebugLog
from netscli.core.errors import CouldNotTest, InvalidInput, Refused
from netscli.core.policy import Target
from netscli.core.ports import PRINTER_PORTS
from netscli.core.protocols import tls
from netscli.core.protocols.connection import Connection
from netscli.core.protocols.errors import BadCertificate, SessionError
from netscli.core.protocols.http import Exchange, HttpResponse
from netscli.core.protocols.tcp import TcpClient
from netscli.core.protocols.url import Url
from netscli.core.run import Run
from netscli.core.scanners.outgoing_link import approved_host
from netscli.core.system.proxy import proxy_for
from netscli.features.speed.client import LoadPlan
from netscli.features.speed.latency import TCP_PORTS, LatencyProbe
from netscli.features.speed.results import Throughput
from netscli.features.speed.rules import megabits_per_second

log = DebugLog(__name__)

MAX_REDIRECTS = 5
WAIT_S = 10.0
# A file is large enough if it reaches either. With less, TCP is still speeding up.
ENOUGH_S, ENOUGH_BYTES = 1.0, 50 * 10**6


class Download(Struct):
    url: Url  # After any redirects.
    target: Target
    latency: LatencyProbe
    throughput: Throughput | None


class TimedGet(Exchange):
    """Reads the body of a 200, and of no other response."""

    def __init__(
        self, connection: Connection, plan: LoadPlan, latency: LatencyProbe, run: Run
    ) -> None:
        super().__init__(connection)
        self._plan, self._latency, self._run = plan, latency, run
        self.throughput: Throughput | None = None

    def _read_body(self, response: HttpResponse) -> None:
        if response.status != 200:
            return
        early_bytes = len(self._connection.buffer)  # They came before the clock started.
        with self._latency.under_load():
            started_cpu_s = time.thread_time()
            seconds = self._count_body(response)
            cpu_s = time.thread_time() - started_cpu_s
        if response.body_bytes >= self._plan.max_bytes:
            limit = self._plan.max_bytes // 10**6
            self._run.note(f"The download stopped at the limit of {limit:,} MB.")
        elif seconds < ENOUGH_S and response.body_bytes < ENOUGH_BYTES:
            return
        self.throughput = Throughput(
            direction="download",
            mbps=megabits_per_second(max(0, response.body_bytes - early_bytes), seconds),
            received_bytes=response.body_bytes,
            seconds=round(seconds, 3),
            streams=1,
            loaded_latency_ms=self._latency.loaded_ms,
            busy_pct=round(min(100.0, 100 * cpu_s / seconds), 1),
        )

    def _count_body(self, response: HttpResponse) -> float:
        started_at, shown_s, plan = clock.monotonic(), -1.0, self._plan
        while not isinstance(event := self._next_event(), h11.EndOfMessage):
            if isinstance(event, h11.Data):
                response.body_bytes += len(event.data)
                continue
            seconds = clock.monotonic() - started_at
            if seconds >= plan.seconds or response.body_bytes >= plan.max_bytes:
                break
            if seconds - shown_s >= 0.25:
                shown_s = seconds
                self._run.progress(seconds / plan.seconds, "measuring the download")
            self._connection.tcp.left_s = WAIT_S
            self._receive_body(response)
        return max(clock.monotonic() - started_at, 1e-6)


def refuse_printer_port(port: int) -> None:
    if port in PRINTER_PORTS:
        raise Refused(f"Port {port} is a printer's, which may print what it is sent. Use another.")


def download(url: Url, plan: LoadPlan, run: Run) -> Download:
    probes: dict[str, LatencyProbe] = {}
    for _ in range(MAX_REDIRECTS + 1):
        refuse_printer_port(url.port)
        target = approved_host(url.host, run)
        with suppress(InvalidInput):
            if proxy_for(url.scheme, url.host, url.port):
                run.warn(f"Other programs reach {url.host} through a proxy. This test did not.")
        if not (latency := probes.get(target.label)):
            ports = sorted({*TCP_PORTS, url.port})
            latency = probes[target.label] = LatencyProbe(target, ports, run)
        response, throughput = _get(url, target, plan, latency, run)
        if response.location:
            url = _redirected(url, response.location)
            continue
        if response.status != 200:
            raise CouldNotTest(f"{url} answered {response.status_line!r}. Name a file that it has.")
        if not throughput:
            run.mark_partial(
                f"The file is too small to measure: its {response.body_bytes:,} bytes came in "
                f"under {ENOUGH_S:g} s. Name one of {ENOUGH_BYTES // 10**6} MB or more."
            )
        return Download(url, target, latency, throughput)
    raise CouldNotTest(f"Gave up at {url}, after {MAX_REDIRECTS} redirects. Name the file itself.")


def _redirected(url: Url, location: str) -> Url:
    try:
        following = url.join(location)
    except InvalidInput:
        following = None
    if not following:
        raise CouldNotTest(f"{url} redirects to something that is not a web address.")
    log.debug("%s redirects to %s", url, following)
    return following


def _get(
    url: Url, target: Target, plan: LoadPlan, latency: LatencyProbe, run: Run
) -> tuple[HttpResponse, Throughput | None]:
    with closing(TcpClient(run, WAIT_S)) as tcp:
        connection = Connection(tcp, url.host, lambda alpn: tls.client_context(alpn, verify=True))
        request = TimedGet(connection, plan, latency, run)
        try:
            tcp.connect(target, url.port)
            if url.scheme == "https":
                connection.start_tls(("http/1.1",))
            return request.get(url, [("Accept-Encoding", "identity")]), request.throughput
        except SessionError as error:
            if run.stopped:
                raise CouldNotTest(f"{run.why_stopped} before the download ended.") from None
            what = "its certificate was rejected: " if isinstance(error, BadCertificate) else ""
            raise CouldNotTest(
                f"Could not download {url}: {what}{error}. `netscli why` can look for the cause."
            ) from None
