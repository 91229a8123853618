"""Where the network and its records disagree. The records are only read."""

from collections import Counter
from collections.abc import Iterable
from ipaddress import IPv6Address
from typing import get_args

from netscli.core.errors import InvalidInput
from netscli.core.results import Outcome
from netscli.core.run import Run
from netscli.core.scanners.discovery.segments import partition
from netscli.core.scanners.scan_coverage import ScanCoverage
from netscli.core.system import interfaces
from netscli.core.targets import Span, parse_target
from netscli.core.text import quoted
from netscli.features.discover.run import discover
from netscli.features.discover.spec import DiscoverArgs
from netscli.features.drift import addresses, scope, site
from netscli.features.drift import subnet as by_subnet
from netscli.features.drift.results import DriftFinding, DriftReport, DriftState
from netscli.features.drift.spec import DriftArgs
from netscli.features.facts.store import given_facts
from netscli.features.sync.run import compare
from netscli.integrations.facts import SiteFacts
from netscli.inventory import spans
from netscli.inventory.observations import observations_of
from netscli.runtime import Call, Runtime
from netscli.settings.integrations import Backend

STATES = get_args(DriftState)


def detect_drift(args: DriftArgs, call: Call) -> Outcome[DriftReport]:
    """From facts and a site; or from a subnet, whose records a site or a VRF may narrow."""
    run, runtime, site_name, subnet, vrf = (
        call.run,
        call.runtime,
        args.site_name,
        args.subnet,
        args.vrf,
    )
    if args.has_facts == (subnet is not None):
        raise InvalidInput("Give either the facts of devices with their site's name, or a subnet.")
    backend = runtime.backend(args.backend)
    if subnet is not None:
        found = _of_subnet(subnet := subnet.strip(), site_name, vrf, backend, runtime, run)
    elif site_name is None:
        raise InvalidInput("Name the site whose records these facts are to be compared with.")
    elif vrf is not None:
        raise InvalidInput("A VRF goes only with a subnet. Facts say which VRF an address is in.")
    else:
        facts = given_facts(args, call)
        site_name, found = _of_site(facts, site_name, backend, runtime, run)
    rows = sorted(found, key=lambda row: (STATES.index(row.state), row.kind != "device"))
    drift = [row for row in rows if row.state != "not_checked"]
    is_whole = len(drift) == len(rows) and not run.finish(None).partial
    result = DriftReport(
        verdict="drifted" if drift else "in_sync" if is_whole else "incomplete",
        backend=backend,
        site=site_name,
        subnet=subnet,
        drift=drift,
        not_checked=rows[len(drift) :],
    )
    return run.finish(result, **Counter[str](row.state for row in rows))


def _of_site(
    facts: SiteFacts, site_name: str, backend: Backend, runtime: Runtime, run: Run
) -> tuple[str, Iterable[DriftFinding]]:
    if not facts.devices and not facts.failures:
        raise InvalidInput("The facts hold no device, so there is nothing to compare.")
    comparison = compare(facts, site_name, backend, runtime, run)
    if not comparison.site_exists:
        run.warn(f"There is no site {quoted(comparison.site)} in the records. Is it spelt so?")
    if facts.failures:
        run.mark_partial("Some devices could not be read, and were not checked.")
    return comparison.site, site.findings(comparison, facts, run)


def _of_subnet(
    subnet: str,
    site_name: str | None,
    vrf: str | None,
    backend: Backend,
    runtime: Runtime,
    run: Run,
) -> Iterable[DriftFinding]:
    span = _span(subnet)
    approved = run.policy.targets([subnet], run, searching=True)  # Refuses before anything is read.
    run.progress(0, "reading the records")
    everywhere = addresses.read(backend, runtime.rest(backend), span, run)
    noun = "VRF" if backend == "netbox" else "namespace"
    records = scope.chosen(everywhere, site_name, vrf, noun, run)
    # An IPv6 /64 cannot be searched in full, but each documented address can be asked for.
    admitted = (
        prefix.admit(IPv6Address(record.ip)) for prefix in approved.prefixes for record in records
    )
    targets, coverage = [subnet, *(target.label for target in admitted if target)], ScanCoverage()
    with run.phase(0.2, 1):
        scan = discover(DiscoverArgs(targets=targets), Call(run, runtime), coverage)
    silence = _silence(coverage, run, complete=not scan.partial and not run.cancelled)
    return by_subnet.findings(scan.value, records, everywhere, silence, run)


def _span(subnet: str) -> Span:
    spec = parse_target(subnet)
    if isinstance(spec, Span):
        return spec
    if spec.address is None:
        raise InvalidInput(f"{quoted(subnet)} is not a subnet. Give one such as 10.0.0.0/24.")
    return Span.of(spec.address)


def _silence(coverage: ScanCoverage, run: Run, *, complete: bool) -> by_subnet.Silence:
    """The history's rules for a missed device, and past a router a sign that probes get through."""
    observations = observations_of(coverage, run.policy.interface, complete=complete)
    asked = spans.merged(span for observation in observations for span in observation.searched)
    adapters = [adapter for adapter in interfaces.adapters() if adapter.is_up]
    routed = {target.ip for target in partition(coverage.searched, adapters)[2]}
    gets_through = any(host.confirmed and host.ip in routed for host in coverage.hosts)

    def silence(ip: str) -> tuple[bool, str | None]:
        if not complete:
            return False, "It was not heard, but the scan was not complete."
        if not spans.holds(asked, spans.number_of(ip)):
            return False, "It was not probed, or the network kept the probes from it."
        if ip not in routed:
            return True, None
        if not gets_through:
            return False, "Nothing past the router answered, so probes may not get there."
        return True, "It is past a router, where a firewall can hide it."

    return silence
