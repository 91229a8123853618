"""Which hosts may be sent the credentials: those that are listed, and that the policy allows."""

from contextlib import suppress
from ipaddress import ip_address

from netscli.core.errors import LookupFailed, NetscliError, Refused
from netscli.core.policy import Endpoint, Target
from netscli.core.run import Run
from netscli.core.system import resolver
from netscli.core.targets import HostSpec, Span, parse_host
from netscli.core.text import host_and_port
from netscli.settings.snmp import SnmpSettings

SNMP_PORT = 161
MAX_HOSTS = 4_096


class NotListed(Refused):
    """The host is not in NETSCLI_SNMP_HOSTS."""


def label_of(endpoint: Endpoint) -> str:
    target, port = endpoint
    host = target.name or target.label
    return host if port == SNMP_PORT else host_and_port(host, port)


def approve(text: str, settings: SnmpSettings, run: Run) -> Endpoint:
    """One host, as a caller typed it."""
    asked = parse_host(text)
    return listed_endpoint(run.policy.host(asked.label, run), asked.port, settings, run)


def listed_endpoint(target: Target, port: int | None, settings: SnmpSettings, run: Run) -> Endpoint:
    """An entry with a port allows only that port. An entry without one allows any."""
    for resolving in (False, True):
        ports = [
            entry.port if isinstance(entry, HostSpec) else None
            for entry in settings.hosts
            if _covers(entry, target, run if resolving else None)
        ]
        if None in ports or port in ports:
            return target, port or SNMP_PORT
        if ports and port is None:
            return target, ports[0] or SNMP_PORT
    raise NotListed(
        f"{label_of((target, port or SNMP_PORT))} is not in NETSCLI_SNMP_HOSTS, so it may not be "
        "sent the SNMP credentials. Nothing was sent. Add it there if it is yours."
    )


def all_listed(settings: SnmpSettings, run: Run) -> list[Endpoint]:
    """Every listed host. One that the policy refuses makes the run partial."""
    size = sum(entry.size if isinstance(entry, Span) else 1 for entry in settings.hosts)
    if size > MAX_HOSTS:
        raise Refused(
            f"NETSCLI_SNMP_HOSTS has {size:,} addresses; the limit for asking them all is "
            f"{MAX_HOSTS:,}. Nothing was sent. List less, or name the switches to ask."
        )
    endpoints: dict[tuple[str, int], Endpoint] = {}
    failures = []
    # A host that is also in a range counts as listed by itself.
    for entry in sorted(settings.hosts, key=lambda entry: isinstance(entry, Span)):
        try:
            if isinstance(entry, Span):
                text = f"{entry.label}%{entry.zone}" if entry.zone else entry.label
                targets, port = run.policy.targets([text], run).hosts, SNMP_PORT
            else:
                targets, port = [run.policy.host(entry.label, run)], entry.port or SNMP_PORT
        except NetscliError as error:
            failures.append(error)
            run.mark_partial(str(error))
            continue
        for target in targets:
            endpoints.setdefault((target.label, port), (target, port))
    if not endpoints:
        raise failures[0]
    return list(endpoints.values())


def _covers(entry: HostSpec | Span, target: Target, resolving: Run | None) -> bool:
    address = ip_address(target.ip)
    if entry.zone and entry.zone not in (target.zone, str(target.scope_id)):
        return False
    if isinstance(entry, Span):
        return address in entry
    if not entry.name:
        return entry.address == address
    if entry.name.rstrip(".") == (target.name or "").rstrip("."):
        return True
    if resolving:
        with suppress(LookupFailed):
            return any(found == address for found, _ in resolver.resolve(entry.name, resolving))
    return False
