"""Everything about one host: ping, ports, names, MAC, kind and a hint at its OS."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from netscli.core.errors import CouldNotTest
from netscli.core.identify import os_hint, vendors
from netscli.core.policy import Target
from netscli.core.ports import DEFAULT_TCP_PORTS, PRINTER_PORTS, PortList
from netscli.core.results import Inspection, Outcome, Ping, Port
from netscli.core.run import Run
from netscli.core.scanners.discovery.describe import describe
from netscli.core.scanners.discovery.gateways import known_gateways
from netscli.core.scanners.discovery.names import NameFinder
from netscli.core.scanners.discovery.segments import partition
from netscli.core.scanners.hosts import neighbour_table
from netscli.core.scanners.middlebox import Controls
from netscli.core.scanners.ping import ping_series
from netscli.core.scanners.port_scan import (
    explain_total_silence,
    require_something_tested,
    survey_ports,
    survey_protocols,
)
from netscli.core.scanners.port_survey import PortSurvey, total_counts
from netscli.core.scanners.ports.port_plan import choose_ports
from netscli.core.scanners.scan_coverage import ScanCoverage
from netscli.core.system import interfaces
from netscli.core.text import some_of
from netscli.core.threads import Task
from netscli.features.inspect.likely_ports import LikelyPorts, likely_ports
from netscli.inventory.results import KnownDevice

PING_TRIES = 3
MOST_LIKELY_PORTS = 64  # A device can announce any number.


def inspect(
    host: str,
    run: Run,
    *,
    ports: PortList | None = None,
    include_closed: bool | None = None,
    identify: bool = True,
    recall: Callable[[str, str | None], KnownDevice | None] = lambda ip, mac: None,
    coverage: ScanCoverage | None = None,
) -> Outcome[Inspection]:
    """`recall` looks a device up in the history, by its address and MAC."""
    target = run.policy.host(host, run)
    plans = choose_ports([target], ports, run)
    own, segments, _ = partition([target], interfaces.adapters())
    links = run.policy.links([segment.adapter for segment in segments])
    with NameFinder(links, run, ipv6=target.is_ipv6) as names:
        pinging = Task(lambda: _first_answer(target, run))
        surveys = survey_protocols([target], plans, run, identify=identify, controls=Controls())
        link_failed = any(survey.link_failed for survey in surveys)
        names.ask([target])
        ping = pinging.result()
        if not link_failed:  # Else its warning says why nothing was heard.
            require_something_tested(*surveys)
        table = {entry.label: entry for entry in neighbour_table.hints() if entry.mac}
        neighbour = table.get(target.label)
        mac = own[target].mac if own else neighbour.mac if neighbour else None
        vendor = vendors.vendor_of(mac)
        names.wait(patient=True)
    gateways = known_gateways(ipv6=target.is_ipv6)
    if not (ports or target.port or link_failed or run.stopped):
        kind = describe(target, mac, names, gateways, _open_ports(surveys))["kind"]
        services, upnp = names.services_of(target.ip), names.upnp_of(target.ip)
        likely = likely_ports(target.ip, kind, services, upnp, recall(target.label, mac))
        surveys += _survey_likely_ports(target, likely, run, identify=identify)
    heard = any(survey.scans[0].first_host_answer() for survey in surveys)
    if any(survey.doubted for survey in surveys) and not heard and ping.method == "tcp-connect":
        ping = replace(ping, alive=False, rtt_ms=None, error="a middlebox may have answered")
    if link_failed and not ping.alive:
        ping = replace(ping, error="not tested")
    if not ping.alive and not heard and not link_failed:
        if down_links := interfaces.down_links([target.ip]):
            run.mark_partial(down_links[0])
        elif neighbour and neighbour.state != "reachable":
            run.warn(
                f"{target.label} answered nothing and may be gone: "
                "its MAC and vendor may come from an old neighbour entry."
            )
        else:
            explain_total_silence(surveys[0].scans, run)
    open_ports = _open_ports(surveys)
    rows = [row for survey in surveys for row in survey.rows(survey.scans[0], include_closed)]
    inspection = Inspection(
        host=host,
        ip=target.label,
        ping=ping,
        ports=_in_order(rows),
        open_ports=open_ports,
        os_hint=os_hint.hint(ping.ttl, vendor, open_ports),
        **describe(target, mac, names, gateways, open_ports),
    )
    if coverage:
        coverage.inspection = inspection
        coverage.add(surveys)
    return run.finish(inspection, **total_counts(surveys))


def _survey_likely_ports(
    target: Target, likely: LikelyPorts, run: Run, *, identify: bool
) -> list[PortSurvey]:
    room = min(MOST_LIKELY_PORTS, run.policy.max_ports - len(DEFAULT_TCP_PORTS))
    new = [port for port in likely.sources if port not in DEFAULT_TCP_PORTS]
    if new[room:]:
        run.warn(f"Left out the likely ports {some_of(new[room:])}. Ask for them by number.")
    if not (ports := new[:room]):
        return []
    for source in dict.fromkeys(likely.sources[port] for port in ports):
        own = sorted(port for port in ports if likely.sources[port] == source)
        run.note(f"Added port {some_of(own, MOST_LIKELY_PORTS)}: {source}.")
    survey = survey_ports(
        [target],
        run.policy.ports(ports, ()),
        run,
        identify=identify,
        controls=Controls(),
        printer_ports=PRINTER_PORTS | likely.may_print,
    )
    return [survey]


def _open_ports(surveys: Sequence[PortSurvey]) -> list[Port]:
    return _in_order([port for survey in surveys for port in survey.open_rows(survey.scans[0])])


def _in_order(ports: Sequence[Port]) -> list[Port]:
    return sorted(ports, key=lambda port: (port.protocol, port.port))


def _first_answer(target: Target, run: Run) -> Ping:
    result = Ping(ip=target.label, rtt_ms=None, alive=False, seq=0, error="not tested")
    try:
        for result in ping_series(target, PING_TRIES, run):
            if result.alive:
                break
    except CouldNotTest as error:
        run.mark_partial(str(error))
    return result
