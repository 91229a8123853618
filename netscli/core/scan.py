"""Port scans: each port's state with its reason, then what the open ones are."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import filterfalse
from operator import attrgetter

from msgspec import Struct

from netscli.core.errors import CouldNotTest
from netscli.core.identify import datagrams
from netscli.core.identify.identity import Identity
from netscli.core.identify.port_names import TCP_NAMES, UDP_NAMES
from netscli.core.models import Outcome, Port, milliseconds
from netscli.core.policy import Target
from netscli.core.ports import DEFAULT_TCP_PORTS, DEFAULT_UDP_PORTS, PRINTER_PORTS, PortList
from netscli.core.probes import batch, syn, tcp, udp
from netscli.core.probes.lane import Answer, Lane, Patience
from netscli.core.run import DEFAULT_WINDOW, Run
from netscli.core.system import backend
from netscli.core.text import counted, some_of
from netscli.core.trail import Trail

LISTED_IN_FULL = 32
MANY_PORTS = 256  # From here on, a host is worth the set-up of a faster wire.
# Hosts send about one ICMP error a second, so telling every closed UDP port could take hours.
LONGEST_UDP_ROUND_S = 15.0

NOT_TESTED = Answer("error", "not-tested", detail="the scan ended before this port was settled")
SILENT_TCP, SILENT_UDP = Answer("filtered", "no-response"), Answer("open|filtered", "no-response")


class PortSurvey(Struct):
    """The findings of one scan. Rows are built only for the ports that someone will read."""

    lanes: list[Lane]
    ports: Sequence[int]
    udp: bool
    identities: dict[tuple[Target, int], Identity] = {}

    @property
    def size(self) -> int:
        return len(self.lanes) * len(self.ports)

    def rows(self, lane: Lane, include_closed: bool | None) -> list[Port]:
        if include_closed or (include_closed is None and self.size <= LISTED_IN_FULL):
            return [self._row(lane, port) for port in self.ports]
        answers = self._answers(lane) if self.udp else lane.answers.items()
        notable = [
            port
            for port, answer in answers
            if answer.status not in ("closed", "filtered") and answer is not NOT_TESTED
        ]
        return [self._row(lane, port) for port in sorted(notable)]

    def open_rows(self, lane: Lane) -> list[Port]:
        return [self._row(lane, port) for port in open_ports(lane)]

    def counts(self) -> dict[str, int]:
        tally: Counter[str] = Counter(open=0, closed=0, filtered=0)
        for lane in self.lanes:
            tally.update(map(attrgetter("status"), lane.answers.values()))
            if len(lane.answers) < len(self.ports):
                tally.update(
                    "not_tested" if answer is NOT_TESTED else answer.status
                    for port, answer in self._answers(lane)
                    if port not in lane.answers
                )
        return {"ports": self.size, **tally}

    def _answers(self, lane: Lane) -> Iterator[tuple[int, Answer]]:
        return ((port, lane.answers.get(port) or self._silence(lane, port)) for port in self.ports)

    def _silence(self, lane: Lane, port: int) -> Answer:
        if not lane.silent_twice(port):
            return NOT_TESTED
        return SILENT_UDP if self.udp else SILENT_TCP

    def _row(self, lane: Lane, port: int) -> Port:
        answer = lane.answers.get(port) or self._silence(lane, port)
        if isinstance(answer.detail, bytes):
            identity = datagrams.recognise(port, answer.detail)
        else:
            identity = self.identities.get((lane.target, port)) or Identity(error=answer.detail)
        return Port(
            port=port,
            protocol="udp" if self.udp else "tcp",
            open=answer.status == "open",
            status=answer.status,
            service=identity.service or (UDP_NAMES if self.udp else TCP_NAMES).get(port),
            product=identity.product,
            version=identity.version,
            latency_ms=milliseconds(answer.rtt_s),
            banner=identity.banner,
            http=identity.http,
            tls=identity.tls,
            error=identity.error,
            ip=lane.target.label,
            reason=answer.reason,
            service_confirmed=bool(identity.service),
        )


def scan(
    targets: Sequence[Target],
    run: Run,
    *,
    ports: PortList | None = None,
    udp: bool = False,
    include_closed: bool | None = None,
    identify: bool = True,
    trail: Trail | None = None,
) -> Outcome[list[Port]]:
    """With `identify` off, a TCP port is sent no bytes."""
    chosen = choose_ports(targets, ports, run, udp=udp)
    survey = survey_ports(targets, chosen, run, udp=udp, identify=identify)
    require_something_tested(survey)
    explain_total_silence(survey.lanes, run)
    rows = [row for lane in survey.lanes for row in survey.rows(lane, include_closed)]
    if trail:
        trail.survey = survey
    return run.finish(rows, **survey.counts())


def choose_ports(
    targets: Sequence[Target], ports: PortList | None, run: Run, *, udp: bool = False
) -> list[int]:
    """Those asked for, else those typed with the hosts, else the usual few."""
    typed = {target.port for target in targets if target.port}
    usual = DEFAULT_UDP_PORTS if udp else DEFAULT_TCP_PORTS
    default = typed if all(target.port for target in targets) else typed | set(usual)
    return run.policy.ports(ports, sorted(default), len(targets))


def survey_ports(
    targets: Sequence[Target],
    ports: Sequence[int],
    run: Run,
    *,
    udp: bool = False,
    identify: bool = True,
    round_trips_s: Mapping[str, float | None] | None = None,
) -> PortSurvey:
    wire, patience = _udp_method(run) if udp else _tcp_method(len(ports), run)
    # The likeliest to answer go first, so that the rest wait a measured time.
    order = [*filter(TCP_NAMES.__contains__, ports), *filterfalse(TCP_NAMES.__contains__, ports)]
    known = round_trips_s or {}
    lanes = [Lane(target, order, patience, known.get(target.label)) for target in targets]
    survey = PortSurvey(lanes, ports, udp)
    drive = partial(batch.drive, wire, lanes, run, on_tick=_Progress(lanes, len(ports), run).report)
    if identify and not udp:
        _drive_and_identify(drive, survey, run)
    else:
        drive()
    verb = "Probed" if all(lane.finished for lane in lanes) else "Began probing"
    run.note(
        f"{verb} {counted(len(ports), 'UDP port' if udp else 'TCP port')} on "
        f"{targets[0].label if len(targets) == 1 else counted(len(targets), 'host')}"
        f"{', by SYN' if isinstance(wire, syn.SynWire) else ''}."
    )
    _report_gaps(survey, run)
    return survey


def open_ports(lane: Lane) -> list[int]:
    return sorted(port for port, answer in lane.answers.items() if answer.status == "open")


def require_something_tested(survey: PortSurvey) -> None:
    causes = [lane.local_failure(len(survey.ports)) for lane in survey.lanes]
    if all(causes):
        labels = some_of([lane.target.label for lane in survey.lanes])
        raise CouldNotTest(f"Could not test {labels}: {causes[0]}.")


def explain_total_silence(lanes: Sequence[Lane], run: Run) -> None:
    """Filtered ports and a missing host look alike; the neighbour table can tell them apart."""
    silent = [
        lane.target.label
        for lane in lanes
        if lane.finished and all(answer.status == "filtered" for answer in lane.answers.values())
    ]
    if not silent:
        return
    table = {entry.label: entry for entry in backend.current.neighbours()}
    if absent := [label for label in silent if label in table and not table[label].mac]:
        run.warn(
            f"Nothing on the link answers for {some_of(absent)}: "
            "the host is off or absent, rather than firewalled."
        )
    if unknown := [label for label in silent if label not in table]:
        run.warn(f"No port of {some_of(unknown)} answered: the host may be down, or firewalled.")


def _tcp_method(ports: int, run: Run) -> tuple[batch.Wire, Patience]:
    longest_s = run.timeout_s or tcp.DEFAULT_TIMEOUT_S
    patience = Patience(longest_s, max(longest_s / 10, min(longest_s, 0.05)))
    if ports < MANY_PORTS or sys.platform != "linux":
        return tcp.ConnectWire(), patience
    return syn.SynWire() if syn.is_allowed() else tcp.ReusingConnectWire(), patience


def _udp_method(run: Run) -> tuple[batch.Wire, Patience]:
    # A service answers in its own time, however fast the kernel refuses the other ports.
    wait_s = run.timeout_s or udp.DEFAULT_TIMEOUT_S
    return udp.UdpWire(), Patience(wait_s, wait_s, longest_round_s=LONGEST_UDP_ROUND_S)


class _Progress:
    def __init__(self, lanes: Sequence[Lane], ports: int, run: Run) -> None:
        self._lanes, self._ports, self._run = lanes, ports, run
        self._ticks = 0

    def report(self) -> None:
        self._ticks += 1
        if self._ticks % (1 + len(self._lanes) // 100):
            return
        done = sum(lane.progress(self._ports) for lane in self._lanes) / len(self._lanes)
        self._run.progress(done, "probing ports")


def _report_gaps(survey: PortSurvey, run: Run) -> None:
    if unfinished := [lane.target.label for lane in survey.lanes if not lane.finished]:
        advice = "" if run.cancelled else " Scan fewer at once."
        run.cut_short(f"some ports of {some_of(unfinished)} were not tested.{advice}")
    causes = Counter(
        str(answer.detail)
        for lane in survey.lanes
        for answer in lane.answers.values()
        if answer.status == "error"
    )
    for cause, count in causes.items():
        run.left_out(f"Could not test {counted(count, 'port')}: {cause}.")
    if stopped := _giving_up(survey, "host stopped answering"):
        run.left_out(f"{stopped} stopped answering mid-scan, so a silent port there may be open.")
    if slow := _giving_up(survey, "too slow"):
        if survey.udp:
            run.warn(f"{slow} limits its ICMP errors, so most open|filtered ports may be closed.")
        else:
            run.left_out(f"{slow} lost too many probes, so a silent port there may be open.")
    if lossy := [lane.target.label for lane in survey.lanes if lane.lossy and not lane.gave_up]:
        run.note(f"Probes to {some_of(lossy)} were lost or rate-limited, and were repeated.")


def _giving_up(survey: PortSurvey, why: str) -> str:
    return some_of([lane.target.label for lane in survey.lanes if lane.gave_up == why])


def _drive_and_identify(drive: Callable[..., None], survey: PortSurvey, run: Run) -> None:
    """A host is interviewed once its own scan is over, so the two never share a rate limit."""
    from netscli.core.interview import Interviews

    spared: set[int] = set()
    unasked = dict.fromkeys(survey.lanes)

    def interview(lane: Lane) -> None:
        del unasked[lane]
        for port in open_ports(lane):
            if port in PRINTER_PORTS:
                spared.add(port)
            else:
                interviews.add(lane.target, port)

    with Interviews(run) as interviews:
        with run.phase(0, 0.8):
            # Whoever lowers the concurrency wants no connections on top of it.
            drive(on_finished=interview if run.window >= DEFAULT_WINDOW else lambda lane: None)
        for lane in list(unasked):
            interview(lane)
        with run.phase(0.8, 1):
            survey.identities = interviews.results()
    if spared:
        run.note(f"Sent nothing to port {some_of(sorted(spared))}, since a printer would print it.")
