"""Asks NetBird about a diagnosis's target. The target itself is never sent to it."""

from ipaddress import ip_address
from typing import TypeVar

import msgspec

from netscli.core.errors import CouldNotTest, NetscliError
from netscli.core.run import Run
from netscli.core.system import interfaces
from netscli.integrations.netbird.access import Finding, Peer, Policy, permission, state_of
from netscli.integrations.rest import RestClient

T = TypeVar("T")


def findings(
    host: str, port: int | None, rest: RestClient, run: Run, *, may_read_policies: bool
) -> list[Finding]:
    """None at all if the host, an address or an unresolved name, is no peer. Never raises."""
    try:
        peers = _listed("peers", Peer, rest, run)
    except NetscliError as error:
        return [_not_tested("whether it is a peer", error)]
    target = next((peer for peer in peers if host.lower().rstrip(".") in _names(peer)), None)
    if not target:
        return []
    ours = {str(each.ip) for adapter in interfaces.adapters() for each in adapter.addresses}
    own = next((peer for peer in peers if ours & {peer.ip, peer.ipv6}), None)
    if own is target:
        return [state_of(own, is_own=True)]
    found = [state_of(target)]
    if not own:
        text = "no peer that the token can see has this machine's address, so policies are unread"
        return [*found, Finding("not tested", text, "Check `netbird status` on this machine.")]
    if (own_state := state_of(own, is_own=True)).outcome != "ok":
        found.insert(0, own_state)
    if not may_read_policies:
        return [*found, _not_tested("policies", "NETBIRD_ENABLE_POLICIES is off")]
    try:
        return [*found, permission(own, target, port, _listed("policies", Policy, rest, run))]
    except NetscliError as error:
        return [*found, _not_tested("policies", error)]


def may_be_a_peer(ip: str | None) -> bool:
    return ip is None or not ip_address(ip).is_global


def _names(peer: Peer) -> tuple[str | None, ...]:
    label = peer.dns_label.lower()
    return peer.ip, peer.ipv6, label, label.partition(".")[0]


def _listed(path: str, kind: type[T], rest: RestClient, run: Run) -> list[T]:
    rows = rest.get([path], run) or []
    try:
        return msgspec.convert(rows, list[kind])  # type: ignore[valid-type]
    except msgspec.ValidationError:
        raise CouldNotTest(f"NetBird's list of {path} is not in the form that we know.") from None


def _not_tested(what: str, why: object) -> Finding:
    return Finding("not tested", f"could not check {what}: {str(why).rstrip('.')}")
