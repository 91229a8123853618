"""Resolving the name as any program would and, if that fails or drags, finding out why."""

from contextlib import suppress
from ipaddress import ip_address

from netscli.core import clock
from netscli.core.debug_log import DebugLog
from netscli.core.errors import CouldNotTest, InvalidInput, LookupFailed
from netscli.core.policy import Target
from netscli.core.run import TICK_S, Run
from netscli.core.system import hosts_file, resolver
from netscli.core.threads import Task
from netscli.features.diagnose.evidence.name import NameResolution
from netscli.features.diagnose.gather.child_run import ChildRun
from netscli.features.diagnose.rules.dns.responses import SLOW_DNS_S

log = DebugLog(__name__)

QUICK_LOOKUP_S, OTHER_VERSION_S = 0.5, 2.0
GIVE_UP_S = 7.5  # The C library gives a dead server 5 s, and may do so for each search domain.


def resolve_name(name: str, run: Run) -> tuple[list[Target], NameResolution]:
    started_at = clock.monotonic()

    def look_up() -> tuple[list[Target], NameResolution]:
        targets, resolution = list[Target](), NameResolution()
        with suppress(LookupFailed):
            try:
                targets = run.policy.addresses(name, run)
            except resolver.NameBlocked as blocked:
                resolution.blocking_addresses = blocked.addresses
            except InvalidInput:  # Also what the policy says if only the IPv4 address is blocked.
                ips = [ip for ip, _ in resolver.resolve(name, run, run.policy.ip_version)]
                resolution.blocking_addresses = [str(ip) for ip in ips if ip.is_unspecified]
                if not resolution.blocking_addresses:
                    raise
        resolution.took_s = clock.monotonic() - started_at
        return targets, resolution

    def result_by(limit_s: float) -> tuple[list[Target], NameResolution]:
        while not lookup.wait(TICK_S):
            if run.stopped or clock.monotonic() - started_at >= limit_s:
                return [], NameResolution(took_s=clock.monotonic() - started_at, gave_up=True)
        return lookup.result()

    lookup = Task(look_up)
    targets, resolution = result_by(QUICK_LOOKUP_S)
    if not targets:
        log.debug("the system gave no quick answer for %s, so asking its DNS servers", name)
        # Loading dnspython would slow every healthy lookup.
        from netscli.features.diagnose.gather.name.direct_lookup import DirectLookup

        with DirectLookup(name, run, GIVE_UP_S - QUICK_LOOKUP_S) as queries:
            targets, resolution = result_by(GIVE_UP_S)
            if not targets or resolution.took_s >= SLOW_DNS_S:
                queries.add_evidence(resolution, resolved=bool(targets))
            if resolution.gave_up:
                targets = queries.targets(resolution)
        if run.policy.ip_version and not targets and not resolution.gave_up:
            resolution.other_version = _of_the_other_version(name, run)
    resolution.ip_version = run.policy.ip_version
    resolution.addresses = [target.label for target in targets]
    if resolution.blocking_addresses or any(
        ip_address(target.ip).is_loopback for target in targets
    ):
        places = (entry.place for entry in hosts_file.entries(name) if entry.name == name)
        resolution.hosts_file_line = next(places, None)
    return targets, resolution


def _of_the_other_version(name: str, run: Run) -> list[str]:
    """They get no packet, and only show that the name exists."""
    other = 4 if run.policy.ip_version == 6 else 6
    with suppress(LookupFailed, CouldNotTest):
        found = resolver.resolve(name, ChildRun(run, time_limit_s=OTHER_VERSION_S), other)
        return [str(ip) for ip, _ in found]
    return []
