"""Testing whether a default gateway answers."""

from collections.abc import Sequence
from contextlib import suppress

from netscli.core import clock
from netscli.core.errors import CouldNotTest
from netscli.core.policy import Target
from netscli.core.run import Run
from netscli.core.scanners.hosts import host_sweep, kernel_arp, neighbour_table
from netscli.core.scanners.ping import ping_series
from netscli.core.system.interfaces import Adapter
from netscli.core.system.neighbour import Neighbour
from netscli.features.check.evidence import Gateway
from netscli.features.diagnose.gather.path.address_claims import claimants, source_for

# Linux doubts an old entry for 5 s before it asks again, and then asks for 3 s.
KERNEL_SETTLES_S = 9.0


def probe_link_gateway(
    target: Target, adapter: Adapter, before: Sequence[Neighbour], run: Run
) -> Gateway:
    """ARP or NDP decides, since many gateways drop ping. `before` is the neighbour table."""

    def seen(answers: bool | None, how: str) -> Gateway:
        return Gateway(target.label, adapter.name, answers, how)

    protocol = "NDP" if target.is_ipv6 else "ARP"
    try:
        for _ in range(2):
            if macs := claimants(adapter, [target], run).get(target.label):
                return seen(True, f"answers {protocol} as {macs[0]}")
        return seen(False, f"answered none of {2 * host_sweep.CLEAN_ROUNDS} {protocol} requests")
    except CouldNotTest as error:
        why_indirect = str(error).removesuffix(".")
    earlier, asked = _entry(target, adapter, before), None
    started_at, waited_s, was_listed = clock.monotonic(), 0.0, earlier is not None
    while not run.stopped and waited_s < KERNEL_SETTLES_S:  # The last round begins after that.
        waited_s = clock.monotonic() - started_at
        ping = next(ping_series(target, 1, run), None)
        if ping and ping.alive:
            return seen(True, "answers TCP" if ping.method == "tcp-connect" else "answers ping")
        if not asked and (asked := _ask_system(target, adapter, run)) and not asked.mac:
            return seen(False, f"does not answer the system's {protocol} requests")
        if (table := neighbour_table.after_probing(ipv6=target.is_ipv6)) is None:
            if not asked and kernel_arp.resolution_fails(target, run, since=started_at):
                return seen(False, f"does not answer the kernel's {protocol} requests")
            why_indirect = "The neighbour table cannot be read"
            break
        entry = _entry(target, adapter, table)
        if entry is None:
            if not was_listed:  # Linux may delete a failed entry. The next ping makes another.
                break
        elif entry.state == "unresolved":
            if waited_s >= kernel_arp.KERNEL_RETRY_S * 2:
                return seen(False, f"does not answer the kernel's {protocol} requests")
        elif _was_renewed(entry, earlier):
            return seen(True, f"answers the kernel's {protocol} requests as {entry.mac}")
        elif entry.state != "stale":
            break  # The kernel will not ask again for a while.
        was_listed = True
        run.sleep(0.1)
    return seen(None, f"ignores ping, as many gateways do. {why_indirect}")


def _ask_system(target: Target, adapter: Adapter, run: Run) -> Neighbour | None:
    with suppress(CouldNotTest):
        source = source_for(adapter, target)
        return kernel_arp.ask_system(target, str(source.ip), adapter.name, run)
    return None


def _was_renewed(entry: Neighbour, earlier: Neighbour | None) -> bool:
    if earlier is None or earlier.mac is None:
        return entry.state != "permanent"
    return entry.state == "reachable" and earlier.state != "reachable"


def _entry(target: Target, adapter: Adapter, table: Sequence[Neighbour]) -> Neighbour | None:
    ours = (entry for entry in table if (entry.ip, entry.interface) == (target.ip, adapter.name))
    return next(ours, None)
