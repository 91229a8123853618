"""Sends the magic packet until the device answers."""

from collections.abc import Sequence
from ipaddress import ip_address

from msgspec import Struct

from netscli.core import clock
from netscli.core.debug_log import DebugLog
from netscli.core.errors import CouldNotTest, InvalidInput, Refused
from netscli.core.mac_address import parse_mac
from netscli.core.policy import Link, Target
from netscli.core.ports import PRINTER_PORTS
from netscli.core.protocols import wake_on_lan
from netscli.core.results import Outcome
from netscli.core.run import Run
from netscli.core.scanners.discovery import presence
from netscli.core.scanners.link_watch import LinkWatch
from netscli.core.system import interfaces
from netscli.core.text import quoted, some_of
from netscli.features.history.lookup import find_device
from netscli.features.wake.spec import LONGEST_WAIT_S, WakeArgs, WakeResult, WakeStatus
from netscli.runtime import Call

log = DebugLog(__name__)

PROBE_EVERY_S, SEARCH_EVERY_S = 1.0, 5.0
WIDEST_SEARCHED_PREFIX = 22
ADVICE = (
    "Check that Wake-on-LAN is on in its firmware and its network driver, and that it has a "
    "cable. Few devices wake over Wi-Fi."
)


class SignOfLife(Struct, frozen=True):
    ip: str
    protocol: str  # ARP, ICMP or TCP.


def wake(args: WakeArgs, call: Call) -> Outcome[WakeResult]:
    run = call.run
    wait_s = run.clamp("wait in seconds", args.wait_s, 0, LONGEST_WAIT_S)
    (port,) = run.policy.ports([args.port], ())
    if port in PRINTER_PORTS:
        raise Refused(f"Sent nothing to port {port}, since a printer would print it.")
    device = find_device(args.device, call)
    target = run.policy.host(device.ip, run) if device.ip else None
    if not (mac := device.mac):
        raise InvalidInput(
            f"The MAC of {quoted(args.device)} is not known, and Wake-on-LAN needs it. Give the "
            "MAC, or run 'netscli discover' on its network while it is on."
        )
    sender = _MagicPacketSender(mac, target, args.broadcast, port, run)
    watcher = _Watcher(mac, target, sender.links, run)
    name = device.label or device.hostname or device.ip or mac

    def finish(
        status: WakeStatus,
        summary: str,
        seen: SignOfLife | None = None,
        seconds: float | None = None,
    ) -> Outcome[WakeResult]:
        ip, sent_to = seen.ip if seen else device.ip, list(sender.sent_to)
        if status == "inconclusive":
            run.mark_partial("Could not tell whether it woke.")
        return run.finish(
            WakeResult(
                status=status, summary=summary, mac=mac, ip=ip, seconds=seconds, sent_to=sent_to
            )
        )

    before = watcher.look(may_search=True) if wait_s else None
    if run.stopped:
        raise CouldNotTest(f"{run.why_stopped} before anything was sent.")
    sender.send()  # Even to one that answers: some sleep with a proxy that answers ping for them.
    run.note(f"Sent Wake-on-LAN for {mac} to {some_of(list(sender.sent_to))}.")
    if not wait_s:
        return finish("sent", f"Sent. Whether {name} woke was not tested.")
    if before and before.protocol != "ARP":
        return finish("already_up", f"{name} was already up: {_answers(before)}.", before)
    if watcher.obstacle:
        return finish("inconclusive", f"Sent, but {watcher.obstacle}.")
    started_at = clock.monotonic()
    with LinkWatch(interfaces.adapters()) as links:
        for link in sender.links:
            links.add_on_link(link.adapter.name, str(link.adapter.ipv4[0].network), ())
        seen = _wait(sender, watcher, before, wait_s, run)
        failure = next(iter(links.failures()), None)
    waited_s = round(clock.monotonic() - started_at, 1)
    if seen:
        return finish("up", f"{name} is up after {waited_s:g} s: {_answers(seen)}.", seen, waited_s)
    if failure or run.stopped:
        cause = failure or run.why_stopped
        return finish("inconclusive", f"{name} had not answered after {waited_s:.0f} s. {cause}.")
    if before:
        summary = (
            f"{name} answered ARP before, and answers nothing more after {wait_s} s. A network "
            "card may do that while it sleeps, and so does a running host behind a firewall."
        )
        return finish("inconclusive", summary, before)
    return finish("no_answer", f"{name} did not answer in {wait_s} s. {sender.advice}")


def _wait(
    sender: "_MagicPacketSender",
    watcher: "_Watcher",
    before: SignOfLife | None,
    wait_s: int,
    run: Run,
) -> SignOfLife | None:
    """Returns the first answer that it did not give before."""
    started_at = searched_at = clock.monotonic()
    while not run.stopped:
        round_at = clock.monotonic()
        is_last = round_at - started_at >= wait_s
        run.progress((round_at - started_at) / wait_s, "waiting for it to answer")
        if may_search := is_last or round_at - searched_at >= SEARCH_EVERY_S:
            searched_at = round_at
            sender.send_again()
        if (seen := watcher.look(may_search=may_search)) and seen != before:
            return seen
        if is_last:
            break
        run.sleep(round_at + PROBE_EVERY_S - clock.monotonic())
    return None


def _answers(seen: SignOfLife) -> str:
    return f"{seen.ip} answers {'ping' if seen.protocol == 'ICMP' else seen.protocol}"


class _MagicPacketSender:
    """Broadcasts on the device's link or, if that is not known, on every link."""

    def __init__(
        self, mac: str, target: Target | None, broadcast: str | None, port: int, run: Run
    ) -> None:
        self.sent_to: dict[str, None] = {}
        self.advice = ADVICE
        self._mac, self._port = parse_mac(mac), port
        links = [link for link in run.policy.links(interfaces.adapters()) if link.adapter.ipv4]
        self.links = [link for link in links if target and _holds(link, target)] or links
        self._direct = run.policy.host(broadcast, run) if broadcast else None
        if broadcast:
            self.links = []
        elif target and not presence.is_on_link(target):
            self._direct = target  # It gets there only while the last router knows the MAC.
            self.advice = (
                "It is behind a router, which broadcasts do not cross. Wake it from its own "
                "network, or give --broadcast if the router forwards directed broadcasts."
            )
        if not (self.links or self._direct):
            raise CouldNotTest(
                "No interface with an IPv4 address can broadcast, so nothing was sent. Connect to "
                "the device's network."
            )

    def send(self) -> None:
        if (failure := self.send_again()) and not self.sent_to:
            raise CouldNotTest(f"Could not send Wake-on-LAN: {failure.strerror}.")

    def send_again(self) -> OSError | None:
        failure = None
        ways: list[Link | Target] = [*self.links, *filter(None, [self._direct])]
        for way in ways:
            try:
                if isinstance(way, Link):
                    address = wake_on_lan.broadcast(self._mac, way, self._port)
                    self.sent_to[f"{address} on {way.adapter.name}"] = None
                else:
                    wake_on_lan.send(self._mac, way, self._port)
                    self.sent_to[way.label] = None
            except OSError as error:
                failure = error
        log.debug("sent Wake-on-LAN to %s; failure: %s", list(self.sent_to), failure)
        return failure


class _Watcher:
    """On this machine's links, an answer counts only if it comes from the device's own MAC."""

    def __init__(self, mac: str, target: Target | None, links: Sequence[Link], run: Run) -> None:
        self._mac, self._run = mac, run
        self._target = target
        self._is_routed = bool(target and not presence.is_on_link(target))
        self._subnets = [] if self._is_routed else _searchable(links, run)
        self.obstacle = None
        if not (target or self._subnets):
            self.obstacle = (
                "its address is not known, and there is no subnet of up to "
                f"/{WIDEST_SEARCHED_PREFIX} here to look for it in"
            )

    def look(self, *, may_search: bool) -> SignOfLife | None:
        """With `may_search`, it looks through the subnet too: DHCP may give it a new address."""
        if not self._is_routed and not self._answers_arp(may_search):
            return None
        assert self._target
        protocol = presence.answered_protocol(self._target, self._run)
        if self._is_routed and not protocol:
            return None
        return SignOfLife(self._target.label, protocol or "ARP")

    def _answers_arp(self, may_search: bool) -> bool:
        known = [self._target] if self._target else []
        for targets in filter(None, (known, self._subnets if may_search else [])):
            macs = presence.answering_macs(targets, self._run)
            if found := [target for target in targets if macs.get(target.label) == self._mac]:
                self._target = found[0]
                return True
        return False


def _holds(link: Link, target: Target) -> bool:
    return any(ip_address(target.ip) in own.network for own in link.adapter.addresses)


def _searchable(links: Sequence[Link], run: Run) -> list[Target]:
    targets = []
    for subnet in (link.adapter.ipv4[0].network for link in links):
        if subnet.prefixlen >= WIDEST_SEARCHED_PREFIX:
            try:
                targets += run.policy.targets([str(subnet)], run.child()).hosts
            except Refused as refusal:
                log.debug("not searching %s: %s", subnet, refusal)
    return targets
