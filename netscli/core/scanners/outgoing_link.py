"""Checking the interface that a ping or trace leaves by, before the target is blamed."""

from contextlib import suppress
from ipaddress import ip_address, ip_network

from netscli.core import clock
from netscli.core.errors import CouldNotTest, LookupFailed
from netscli.core.policy import Target
from netscli.core.run import Run
from netscli.core.scanners.link_watch import CarrierWatch
from netscli.core.system import backend, interfaces
from netscli.core.system.route import Route
from netscli.core.system.routes import default_routes, routes

CHECK_EVERY_S = 0.2


class OutgoingLink:
    """Make it before the first probe, since a link that goes down may take its routes with it."""

    def __init__(self, target: Target) -> None:
        self._target = target
        chosen = target.zone or target.via
        self._usual = None if target.zone else _usual_route(target)
        self.name = chosen or (self._usual.interface if self._usual else None)
        self._checked_at = clock.monotonic()
        self._carrier = CarrierWatch(self.name) if self.name else None
        self._outage: str | None = None

    def refusal(self) -> str | None:
        """Why the chosen interface cannot reach the target, if that is known without a probe."""
        target = self._target
        if not target.via or not interfaces.named(target.via).is_loopback:
            return None
        address = ip_address(target.ip)
        own = {own.ip for adapter in interfaces.adapters() for own in adapter.addresses}
        if address.is_loopback or address in own:
            return None
        return f"{target.via} is the loopback interface, which reaches only this machine"

    def outage(self, *, at_once: bool = True) -> str | None:
        """The failure, if the link was ever seen down. Call it often while probes wait."""
        is_due = at_once or clock.monotonic() > self._checked_at + CHECK_EVERY_S
        if (carrier := self._carrier) and is_due and not self._outage:
            self._checked_at = clock.monotonic()
            if carrier.has_changed() or not carrier.latest.is_up:
                state = "was down" if carrier.latest.is_up else "is down"
                self._outage = _link_failure(carrier.interface, state)
        return self._outage

    def forget_outage(self) -> None:
        """For probes that go on through one. A link that is still down is found again."""
        self._carrier = CarrierWatch(self.name) if self.name else None
        self._outage = None

    def judge_silence(self, verb: str, run: Run) -> None:
        """Raise CouldNotTest if this machine's link explains why the target did not answer."""
        target, usual = self._target, self._usual
        down = self.outage() or self._down_subnet() or self._down_underlay()
        if cause := down or self._wrong_interface():
            raise CouldNotTest(f"Could not {verb} {target.label}: {cause}.")
        if target.via and usual and usual.interface != target.via:
            run.warn(
                f"Only the way through {target.via} was tested. "
                f"Other programs reach {target.label} through {usual.interface}."
            )

    def _down_underlay(self) -> str | None:
        """A tunnel stays up when the link that carries it is gone."""
        tunnels = {adapter.name for adapter in interfaces.adapters() if adapter.is_tunnel}
        return _down_uplink() if self.name in tunnels else None

    def _down_subnet(self) -> str | None:
        """With its own link down, a subnet's packets follow the default route elsewhere."""
        warnings = interfaces.down_links([self._target.ip])
        return warnings[0].removesuffix(".") if warnings else None

    def _wrong_interface(self) -> str | None:
        target, usual = self._target, self._usual
        if not target.via or target.zone or (usual and usual.interface == target.via):
            return None
        advice = f". Other programs use {usual.interface}" if usual else ""
        address = ip_address(target.ip)
        own_routes = [
            route
            for route in routes()
            if route.interface == target.via and address in ip_network(route.destination, False)
        ]
        if not own_routes:
            return f"{target.via} has no route there{advice}"
        on_another_link = usual and not usual.gateway and not usual.is_default
        if on_another_link and all(route.is_default for route in own_routes):
            return f"it is on another link than {target.via}, and did not answer that way{advice}"
        return None


def approved_host(host: str, run: Run) -> Target:
    """Resolve and approve the host. If the lookup fails with the uplink down, blame the link."""
    try:
        return run.policy.host(host, run)
    except LookupFailed:
        if cause := _down_uplink():
            raise CouldNotTest(f"Could not look the name up: {cause}.") from None
        raise


def _down_uplink() -> str | None:
    """The failure, if every uplink is down. With no default route, every physical link counts."""
    physical = [
        adapter
        for adapter in interfaces.adapters()
        if adapter.addresses and not (adapter.is_loopback or adapter.is_tunnel)
    ]
    routed = set()
    with suppress(OSError):
        routed = {route.interface for route in default_routes()}
    uplinks = [adapter for adapter in physical if adapter.name in routed] or physical
    if uplinks and not any(adapter.is_up for adapter in uplinks):
        return _link_failure(uplinks[0].name, "is down")
    return None


def _link_failure(name: str, state: str) -> str:
    return f"this machine's link {name} {state}. Check its cable or Wi-Fi"


def _usual_route(target: Target) -> Route | None:
    with suppress(OSError):  # The probes will meet whatever is wrong, and say it better.
        return backend.tables.route_to(target.ip, None)
    return None
