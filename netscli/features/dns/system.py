"""What other programs get, which may come from outside DNS: the hosts file, mDNS or a VPN."""

from collections.abc import Sequence
from functools import partial

from netscli.core.debug_log import DebugLog
from netscli.core.errors import LookupFailed
from netscli.core.results import DnsRecord
from netscli.core.run import Run
from netscli.core.system import resolver
from netscli.core.text import some_of
from netscli.features.dns.records import row

log = DebugLog(__name__)


def system_records(
    name: str, address: str | None, types: Sequence[str], run: Run
) -> dict[str, list[DnsRecord]]:
    """By type, for those of the types that the system's resolver can be asked about."""
    values: dict[str, list[str]] = {}
    if address:
        host = run.wait_for("the system's resolver", partial(resolver.reverse, address))
        values = {"PTR": [host] if host else []}
    elif name != "." and (families := [kind for kind in types if kind in ("A", "AAAA")]):
        ips = _addresses(name, run)
        values = {kind: [ip for ip in ips if (":" in ip) == (kind == "AAAA")] for kind in families}
    return {
        kind: [row(name.removesuffix("."), kind, None, named=False, value=one) for one in found]
        for kind, found in values.items()
    }


def not_from_dns(
    system: dict[str, list[DnsRecord]], from_dns: Sequence[DnsRecord], run: Run
) -> list[DnsRecord]:
    known = {(record.record_type, record.value.lower().removesuffix(".")) for record in from_dns}
    extra = [
        record
        for kind, records in system.items()
        if not any((kind, record.value.lower()) in known for record in records)
        for record in records
    ]
    if extra:
        run.warn(
            f"Programs here get {some_of([record.value for record in extra])}, which the DNS "
            "server did not give. It may come from the hosts file, mDNS, a VPN or a cache."
        )
    return extra


def _addresses(name: str, run: Run) -> list[str]:
    try:
        return [str(ip) for ip, _ in resolver.resolve(name, run)]
    except resolver.NameBlocked as blocked:
        return blocked.addresses
    except LookupFailed:
        log.debug("the system's resolver has no address for %s", name, exc_info=True)
        return []
