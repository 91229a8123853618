"""Asking the local links for a name's addresses by multicast DNS."""

from collections.abc import Callable
from ipaddress import ip_address

from netscli.core import clock
from netscli.core.debug_log import DebugLog
from netscli.core.errors import CouldNotTest
from netscli.core.protocols import mdns
from netscli.core.protocols.mdns_records import TYPE_A, TYPE_AAAA, AddressRecord
from netscli.core.run import TICK_S, Run
from netscli.core.system import interfaces

log = DebugLog(__name__)

ROUNDS, ROUND_S = 3, 0.5


def mdns_addresses(name: str, run: Run, is_over: Callable[[], bool]) -> list[str] | None:
    """IPv4 addresses come first. None means that the question could not be sent."""
    name = f"{name.removesuffix('.')}."
    if not (links := run.policy.links(interfaces.adapters())):
        return None
    try:
        with mdns.Querier(links) as querier:
            for _ in range(ROUNDS):
                querier.ask([(name, TYPE_A), (name, TYPE_AAAA)])
                until = clock.monotonic() + ROUND_S
                while clock.monotonic() < until and not is_over():
                    found = {
                        str(ip_address(record.address))
                        for record in querier.receive(TICK_S)
                        if isinstance(record, AddressRecord) and record.name.lower() == name
                    }
                    if found:
                        return sorted(found, key=lambda ip: (":" in ip, ip))
    except CouldNotTest:
        log.debug("could not ask mDNS for %s", name, exc_info=True)
        return None
    return []
