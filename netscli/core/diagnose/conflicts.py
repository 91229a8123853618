"""Which devices answer for an address on the link."""

from collections.abc import Sequence
from ipaddress import IPv4Interface, IPv6Interface, ip_address

from netscli.core.errors import CouldNotTest
from netscli.core.policy import Target
from netscli.core.probes import rounds
from netscli.core.probes.arp import ArpSocket
from netscli.core.probes.ndp import NdpSocket
from netscli.core.run import Run
from netscli.core.system import backend, interfaces, privileges
from netscli.core.system.interfaces import Adapter


def claimants(adapter: Adapter, targets: Sequence[Target], run: Run) -> dict[str, list[str]]:
    """The MACs that answer ARP or NDP for each target, by its label. A silent one is left out.

    This machine counts once, for its own addresses, however many of its interfaces answer.
    Raises CouldNotTest, with the fix, if this process may not ask.
    """
    groups: dict[IPv4Interface | IPv6Interface, list[Target]] = {}
    for target in targets:
        groups.setdefault(source_for(adapter, target), []).append(target)
    wireless = backend.current.is_wireless(adapter.name)
    ours = {each.mac for each in interfaces.adapters()}
    found = {
        target.label: {str(adapter.mac)}
        for source, group in groups.items()
        for target in group
        if target.ip == str(source.ip)
    }
    for source, group in groups.items():
        try:
            prober: rounds.Prober = (
                ArpSocket(adapter, source.ip)
                if isinstance(source, IPv4Interface)
                else NdpSocket(adapter, source.ip)
            )
        except OSError as error:
            raise cannot_open("Hearing every answer to ARP or NDP", error) from None
        census = rounds.hear_everyone(prober, group, run, wireless=wireless)
        for cause in census.not_probed.values():
            raise CouldNotTest(f"Could not ask on {adapter.name}: {cause}.")
        for label, reply in census.replies.items():
            if macs := {str(reply.mac), *census.other_macs.get(label, ())} - ours:
                found.setdefault(label, set()).update(macs)
    return {label: sorted(macs) for label, macs in found.items()}


def source_for(adapter: Adapter, target: Target) -> IPv4Interface | IPv6Interface:
    """The adapter's address that is the target's own, or else on its subnet, or else any."""
    address = ip_address(target.ip)
    usable = [each for each in adapter.addresses if each.version == address.version]
    if not usable or not adapter.has_neighbours:
        raise CouldNotTest(f"{adapter.name} has no IPv{address.version} neighbours to ask.")
    return min(usable, key=lambda each: (each.ip != address, address not in each.network))


def cannot_open(job: str, error: OSError) -> CouldNotTest:
    """Why a packet socket was not to be had."""
    if isinstance(error, PermissionError):
        return CouldNotTest(f"{job} needs privileges. {privileges.raw_socket_fix()}")
    return CouldNotTest(f"{job} is not possible here: {privileges.explain(error)}.")
