"""Compares what devices said with a source of truth, and writes the difference to it."""

from collections import Counter

from netscli.core.errors import InvalidInput, Refused
from netscli.core.results import Outcome
from netscli.core.run import Run
from netscli.core.text import counted
from netscli.features.facts.store import given_facts
from netscli.features.sync.adapter import BackendAdapter
from netscli.features.sync.comparison import comparison_of
from netscli.features.sync.nautobot import NautobotAdapter
from netscli.features.sync.netbox import NetBoxAdapter
from netscli.features.sync.observed import observe
from netscli.features.sync.planner import make_plan
from netscli.features.sync.results import SiteComparison, SyncChange, SyncResult
from netscli.features.sync.spec import SyncArgs
from netscli.features.sync.writer import Writer, turn_to_write
from netscli.integrations.facts import SiteFacts
from netscli.integrations.site_names import parse_site_name
from netscli.runtime import Call, Runtime
from netscli.settings.integrations import Backend


def sync(args: SyncArgs, call: Call) -> Outcome[SyncResult]:
    run, runtime, bulk = call.run, call.runtime, args.bulk
    dry_run = args.dry_run is not False  # A script's None must not write.
    backend = runtime.backend(args.backend)
    facts = given_facts(args, call)
    site_name, adapter = parse_site_name(args.site_name), _adapter(backend, runtime, run)
    settings = getattr(runtime.integrations, backend)
    if settings.read_only and not dry_run:
        raise Refused(f"{settings.endpoint.prefix}_READ_ONLY is set. Nothing was written.")
    if not facts.devices:
        raise InvalidInput("The facts hold no device, so there is nothing to document.")
    observed = observe(facts, run)
    with turn_to_write(adapter.rest, run, needed=not dry_run):
        with run.phase(0, 1 if dry_run else 0.1):
            plan = make_plan(observed, adapter.checked_records(site_name, observed))
            with adapter.rest.reading_fields():
                adapter.complete(plan)
        steps, finished = plan.in_order(), True
        if not dry_run:
            writer = Writer(adapter, plan, run, bulk=bulk, timeout_s=settings.endpoint.timeout_s)
            with run.phase(0.1, 1):
                finished = writer.write()
            steps = writer.written()
    if plan.skipped:
        run.mark_partial(f"{counted(len(plan.skipped), 'object')} skipped: each has its reason.")
    if facts.failures:
        run.note(f"The facts lack {counted(len(facts.failures), 'device')} that could not be read.")
    changes = [step.as_change() for step in steps]
    whole = finished and not plan.skipped
    return run.finish(
        SyncResult(
            status="planned" if dry_run else "completed" if whole else "incomplete",
            backend=backend,
            site=plan.site.name,
            dry_run=dry_run,
            skipped=plan.skipped,
            changes=changes,
            **_counts(changes),
        )
    )


def compare(
    facts: SiteFacts, site_name: str, backend: Backend, runtime: Runtime, run: Run
) -> SiteComparison:
    """Only reads. Reports progress and notes on `run`, and leaves `run.finish` to the caller.

    - `differences`: what a sync would write to devices, interfaces, VLANs, VRFs, prefixes and
      addresses. An object that the records lack is one row with `field` None, and so is each
      interface and address of such a device. Otherwise there is a row for each field, with both
      values as text. A VLAN's name is its id. `primary_ip4` or `primary_ip6` is a row only where
      the records have none.
    - `only_documented`: what the site's records hold and the facts do not. A device comes with its
      addresses, to match with `facts.failures`, and without its interfaces. Interfaces and
      addresses are listed only for devices whose getter was collected. VLANs and prefixes belong
      to the whole site, so they are listed only if every device in the facts has that getter and
      `facts.failures` is empty; a note says when they were not.
    - `conflicts`: what a sync would skip, such as an address documented on another interface.
    - `site_exists`: if not, everything is a difference.
    """
    observed = observe(facts, run)
    documented = _adapter(backend, runtime, run).checked_records(
        parse_site_name(site_name), observed
    )
    plan = make_plan(observed, documented)
    return comparison_of(plan, observed, documented, run, all_answered=not facts.failures)


def _adapter(backend: Backend, runtime: Runtime, run: Run) -> BackendAdapter:
    rest = runtime.rest(backend)
    if backend == "netbox":
        return NetBoxAdapter(rest, run, runtime.netbox.version(run))
    return NautobotAdapter(rest, run)


def _counts(changes: list[SyncChange]) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for change in changes:
        plural = "es" if change.kind in ("prefix", "address") else "s"
        counts[f"{change.kind}{plural}_{change.action}d"] += 1
        counts["mac_addresses_set"] += "mac_address" in change.values
    return {name: count for name, count in counts.items() if name in SyncResult.__struct_fields__}
