"""Port scans: each port's state with its reason, then what the open ones are."""

import itertools
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial

from netscli.core.debug_log import DebugLog
from netscli.core.errors import CouldNotTest
from netscli.core.identify.port_names import TCP_NAMES
from netscli.core.policy import Target
from netscli.core.ports import PRINTER_PORTS, PortList, Protocol
from netscli.core.results import Outcome, Port
from netscli.core.run import DEFAULT_CONCURRENCY, Run
from netscli.core.scanners import middlebox
from netscli.core.scanners.hosts import neighbour_table
from netscli.core.scanners.link_watch import LinkWatch
from netscli.core.scanners.middlebox import Controls, Doubt
from netscli.core.scanners.port_survey import PortSurvey, by_host, total_counts
from netscli.core.scanners.ports import connect, scan_engine, udp
from netscli.core.scanners.ports.host_scan import GiveUpReason, HostScan, RetryPolicy
from netscli.core.scanners.ports.port_plan import PortPlan, choose_ports
from netscli.core.scanners.ports.socket_transport import SocketTransport
from netscli.core.scanners.scan_coverage import ScanCoverage
from netscli.core.scanners.unverified_ports import (
    IN_DOUBT,
    LINK_DOWN,
    discount_answers,
    discount_silence,
)
from netscli.core.system import backend, interfaces
from netscli.core.text import counted, some_of

log = DebugLog(__name__)

MANY_PORTS = 256  # From here on, a host is worth the set-up of a faster transport.
# Hosts send about one ICMP error a second, so telling every closed UDP port could take hours.
LONGEST_UDP_ROUND_S = 15.0
# Of the ports of a host that may accept on all, since each silent one takes seconds.
MOST_ASKED_IN_DOUBT, MOST_ASKED_IN_DOUBT_IN_ALL = 96, 768


def scan(
    targets: Sequence[Target],
    run: Run,
    *,
    ports: PortList | None = None,
    udp: bool = False,
    include_closed: bool | None = None,
    identify: bool = True,
    coverage: ScanCoverage | None = None,
) -> Outcome[list[Port]]:
    """With `identify` off, a TCP port is sent no bytes."""
    plans = choose_ports(targets, ports, run, udp=udp)
    surveys = survey_protocols(targets, plans, run, identify=identify, controls=Controls())
    require_something_tested(*surveys)
    hosts = by_host(surveys).values()
    unheard = [parts for parts in hosts if not any(host.first_host_answer() for _, host in parts)]
    explain_total_silence([parts[0][1] for parts in unheard], run)
    rows = [
        row
        for parts in hosts
        for survey, host in parts
        for row in survey.rows(host, include_closed)
    ]
    if coverage:
        coverage.add(surveys)
    return run.finish(rows, **total_counts(surveys))


def survey_protocols(
    targets: Sequence[Target],
    plans: Mapping[Protocol, PortPlan],
    run: Run,
    *,
    identify: bool,
    controls: Controls,
    round_trips_s: Mapping[str, float | None] | None = None,
) -> list[PortSurvey]:
    """One after another, so that the protocols never share a host's rate limit."""
    surveys = []
    for number, (protocol, plan) in enumerate(plans.items()):
        with run.phase(number / len(plans), (number + 1) / len(plans)):
            survey = survey_ports(
                targets,
                plan,
                run,
                udp=protocol == "udp",
                identify=identify,
                round_trips_s=round_trips_s,
                controls=controls,
            )
        surveys.append(survey)
    return surveys


def survey_ports(
    targets: Sequence[Target],
    ports: PortPlan | Sequence[int],
    run: Run,
    *,
    udp: bool = False,
    identify: bool = True,
    round_trips_s: Mapping[str, float | None] | None = None,
    controls: Controls | None = None,
    printer_ports: Collection[int] = PRINTER_PORTS,
) -> PortSurvey:
    """With `controls`, answers that a middlebox may have given are checked."""
    plan = ports if isinstance(ports, PortPlan) else PortPlan(ports)
    lists = {id(own): own for own in map(plan.ports_of, targets)}  # Most hosts share one.
    transport, retry = _udp_method(run) if udp else _tcp_method(max(map(len, lists.values())), run)
    log.debug("scanning %d hosts by %s, %s", len(targets), type(transport).__name__, retry)
    order = {key: _likeliest_first(own) for key, own in lists.items()}
    known = round_trips_s or {}
    scans = [
        HostScan(target, order[id(plan.ports_of(target))], retry, known.get(target.label))
        for target in targets
    ]
    size = sum(len(host.ports) for host in scans)
    survey = PortSurvey(scans, sorted(set().union(*lists.values())), size, udp)
    survey.by_syn = not isinstance(transport, SocketTransport)
    with LinkWatch(interfaces.adapters()) as links:
        links.add(targets)
        cut_off = links.cut_off()
        live = [host for host in scans if host.target.label not in cut_off]
        on_tick = _progress_reporter(live, run)
        run_scans = partial(scan_engine.run_scans, transport, live, run, on_tick=on_tick)

        def check() -> list[Doubt]:
            return middlebox.find_doubts(live, controls, run, is_udp=udp) if controls else []

        if identify and not udp:
            doubts = _scan_and_identify(
                run_scans, check, survey, controls.hosts if controls else (), printer_ports, run
            )
        else:
            run_scans()
            doubts = check()
        survey.link_failed, failures = links.spoils_the_scan(), links.failures()
    discount_silence(failures, scans, run)
    survey.doubted = discount_answers(doubts, survey.identities, run)
    if live:
        _report_coverage(survey, run)
    _report_gaps(survey, run)
    return survey


def require_something_tested(*surveys: PortSurvey) -> None:
    causes = [host.local_failure() for survey in surveys for host in survey.scans]
    if all(causes):
        raise CouldNotTest(f"Could not test {some_of(list(by_host(surveys)))}: {causes[0]}.")


def explain_total_silence(scans: Sequence[HostScan], run: Run) -> None:
    """Filtered ports and a missing host look alike; the neighbour table can tell them apart."""
    silent = [
        host.target.label
        for host in scans
        if host.finished
        and all(
            answer.status == "filtered" and answer.reason not in IN_DOUBT
            for answer in host.answers.values()
        )
    ]
    if not silent:
        return
    for warning in interfaces.down_links(label.partition("%")[0] for label in silent):
        run.mark_partial(warning)
    table = {entry.label: entry for entry in neighbour_table.hints()}
    if absent := [label for label in silent if label in table and not table[label].mac]:
        run.warn(
            f"Nothing on the link answers for {some_of(absent)}: "
            "the host is off or absent, rather than firewalled."
        )
    if unknown := [label for label in silent if label not in table]:
        run.warn(f"No port of {some_of(unknown)} answered: the host may be down, or firewalled.")


def _tcp_method(ports: int, run: Run) -> tuple[scan_engine.PortTransport, RetryPolicy]:
    longest_s = run.timeout_s or connect.DEFAULT_TIMEOUT_S
    retry = RetryPolicy(longest_s, max(longest_s / 10, min(longest_s, 0.05)))
    if ports >= MANY_PORTS:
        from netscli.core.scanners.ports import syn  # It loads ctypes.

        if syn.is_allowed():
            return syn.SynTransport(), retry
    if ports >= MANY_PORTS and backend.sockets.TRAITS.reconnects_after_refusal:
        return connect.ReusingConnectTransport(), retry
    if (delay_s := backend.sockets.refusal_delay_s()) > longest_s:
        run.note(f"This system is slow to report a closed port, so probes wait {delay_s:g} s.")
    return connect.ConnectTransport(), retry


def _udp_method(run: Run) -> tuple[scan_engine.PortTransport, RetryPolicy]:
    # A service answers in its own time, however fast the kernel refuses the other ports.
    wait_s = run.timeout_s or udp.DEFAULT_TIMEOUT_S
    return udp.UdpTransport(), RetryPolicy(wait_s, wait_s, longest_round_s=LONGEST_UDP_ROUND_S)


def _progress_reporter(scans: Sequence[HostScan], run: Run) -> Callable[[], None]:
    ticks = itertools.count(1)

    def report() -> None:
        if not next(ticks) % (1 + len(scans) // 100):  # Adding up many hosts is slow.
            run.progress(sum(host.progress() for host in scans) / len(scans), "probing ports")

    return report


def _report_gaps(survey: PortSurvey, run: Run) -> None:
    if unfinished := [host.target.label for host in survey.scans if not host.finished]:
        advice = "" if (run.parent or run).cancelled else " Scan fewer at once."
        run.cut_short(f"some ports of {some_of(unfinished)} were not tested.{advice}")
    causes = Counter(
        str(answer.detail)
        for host in survey.scans
        for answer in host.not_closed.values()
        if answer.status == "error" and answer.reason != LINK_DOWN
    )
    for cause, count in causes.items():
        run.mark_partial(f"Could not test {counted(count, 'port')}: {cause}.")
    if stopped := _giving_up(survey, "host_silent"):
        run.mark_partial(
            f"{stopped} stopped answering mid-scan, so a silent port there may be open."
        )
    if slow := _giving_up(survey, "too_slow"):
        if survey.udp:
            run.warn(f"{slow} limits its ICMP errors, so most open|filtered ports may be closed.")
        else:
            run.mark_partial(f"{slow} lost too many probes, so a silent port there may be open.")
    if lossy := [host.target.label for host in survey.scans if host.lossy and not host.gave_up]:
        run.note(f"Probes to {some_of(lossy)} were lost or rate-limited, and were repeated.")


def _giving_up(survey: PortSurvey, why: GiveUpReason) -> str:
    return some_of([host.target.label for host in survey.scans if host.gave_up == why])


def _scan_and_identify(
    run_scans: Callable[..., None],
    check: Callable[[], list[Doubt]],
    survey: PortSurvey,
    known_hosts: Collection[str],
    printer_ports: Collection[int],
    run: Run,
) -> list[Doubt]:
    """A host's services are probed after its port scan, so the two never share a rate limit."""
    from netscli.core.scanners.services.service_scan import ServiceScan

    spared: set[int] = set()
    begun_in_doubt = 0

    def identify_ports(host: HostScan, ports: Sequence[int]) -> None:
        for port in ports:
            if port in printer_ports:
                spared.add(port)
            else:
                services.add(host.target, port)

    def begin(host: HostScan) -> None:
        nonlocal begun_in_doubt
        begun_in_doubt += len(suspects := middlebox.open_if_most_are(host))
        if not suspects or begun_in_doubt <= MOST_ASKED_IN_DOUBT:
            identify_ports(host, host.open_ports)

    with ServiceScan(run) as services:
        with run.phase(0, 0.8):
            # Whoever lowers the concurrency wants no connections on top of it.
            overlaps = run.max_concurrency >= DEFAULT_CONCURRENCY
            run_scans(on_finished=begin if overlaps else lambda host: None)
            doubts = check()
        accept_all = {
            doubt.suspects[0][0] for doubt in doubts if doubt.reason == "every-port-accepts"
        }
        for host in itertools.filterfalse(accept_all.__contains__, survey.scans):
            identify_ports(host, host.open_ports)
        left, skipped = MOST_ASKED_IN_DOUBT_IN_ALL, 0
        for host in sorted(
            filter(accept_all.__contains__, survey.scans),
            key=lambda host: host.target.label not in known_hosts,
        ):
            ports = _likeliest_first(host.open_ports)
            identify_ports(host, asked := ports[: min(left, MOST_ASKED_IN_DOUBT)])
            left, skipped = left - len(asked), skipped + len(ports) - len(asked)
        with run.phase(0.8, 1):
            found = survey.identities = services.results()
        # What a suspect says counts only if the controls say something else.
        for doubt in () if run.stopped else doubts:
            said = (found.get((host.target, port)) for host, port in doubt.suspects)
            if any(map(middlebox.is_service_reply, filter(None, said))):
                for target, port in doubt.controls:
                    services.add(target, port)
        if doubts and not run.stopped:
            with run.phase(1, 1):
                services.results()
    if spared:
        run.note(f"Sent nothing to port {some_of(sorted(spared))}, since a printer would print it.")
    if skipped:
        run.note(f"Did not try to identify {counted(skipped, 'port')} where every port accepts.")
    return doubts


def _likeliest_first(ports: Sequence[int]) -> list[int]:
    """Well-known ports first: an early answer gives the round trip that the rest wait for."""
    return [
        *filter(TCP_NAMES.__contains__, ports),
        *itertools.filterfalse(TCP_NAMES.__contains__, ports),
    ]


def _report_coverage(survey: PortSurvey, run: Run) -> None:
    scans = survey.scans
    verb = "Probed" if all(host.finished for host in scans) else "Began probing"
    same = survey.size == len(scans) * len(survey.ports)
    ports = counted(len(survey.ports) if same else survey.size, f"{survey.protocol.upper()} port")
    hosts = scans[0].target.label if len(scans) == 1 else counted(len(scans), "host")
    method = ", by SYN" if survey.by_syn else ""
    run.note(f"{verb} {ports}{'' if same else ' in all'} on {hosts}{method}.")
