"""Listens on one interface for a time, and records what was heard in the history."""

from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from ipaddress import ip_address
from itertools import islice
from weakref import WeakKeyDictionary

from netscli.core import clock
from netscli.core.debug_log import DebugLog
from netscli.core.errors import CouldNotTest, InvalidInput, Refused
from netscli.core.results import Host, Outcome
from netscli.core.run import TICK_S, Run
from netscli.core.scanners.link_watch import CarrierWatch
from netscli.core.scanners.scan_coverage import ScanCoverage
from netscli.core.system import backend, interfaces, routes
from netscli.core.system.interfaces import Adapter
from netscli.core.system.neighbour import Neighbour
from netscli.core.text import counted, some_of
from netscli.features.history.places import record_places
from netscli.features.history.recording import recorded
from netscli.features.listen.collector import Collector
from netscli.features.listen.devices import LocalLink, describe
from netscli.features.listen.findings import contested_addresses, findings
from netscli.features.listen.neighbors import nearest_switches
from netscli.features.listen.results import (
    DeviceHeard,
    HeardDevice,
    ListeningStarted,
    ListenReport,
)
from netscli.features.listen.sources import CaptureListener, SocketListener
from netscli.features.listen.spec import ListenArgs
from netscli.features.listen.stations import Station
from netscli.inventory.results import SwitchPort
from netscli.runtime import Call

log = DebugLog(__name__)

LONGEST_S, LONGEST_CALL_S = 7 * 86_400, 120
LLDP_INTERVAL_S, CDP_INTERVAL_S = 30, 60
EVENTS_EVERY_S, DEVICES_AT_A_TIME = 0.25, 32

Listener = CaptureListener | SocketListener


def listen(args: ListenArgs, call: Call) -> Outcome[ListenReport]:
    if not 0 < args.duration_s <= LONGEST_S:
        raise InvalidInput(
            f"The duration is {args.duration_s:g} s; give more than 0, up to 7 days."
        )
    adapter = _adapter(args.interface, call.run)
    coverage = ScanCoverage()
    outcome = recorded(partial(_listen, adapter, args.duration_s, call.run), call, coverage)
    if (switch := outcome.value.switch) and not coverage.link_failed:
        record_places({str(adapter.mac): SwitchPort(switch.name, switch.port, switch.vlan)}, call)
        outcome.warnings = list(dict.fromkeys([*outcome.warnings, *call.run.finish(None).warnings]))
    return outcome


def listen_within_a_call(args: ListenArgs, call: Call) -> Outcome[ListenReport]:
    """The caller chose the duration, so the call's time limit does not apply."""
    if args.duration_s > LONGEST_CALL_S:
        call.run.warn(f"The duration is at most {LONGEST_CALL_S} s; used that.")
        args.duration_s = LONGEST_CALL_S
    return listen(args, call)


def _adapter(name: str | None, run: Run) -> Adapter:
    run.configure(interface=name or _default_interface())
    adapter = interfaces.named(str(run.policy.interface))
    if not adapter.mac or adapter.is_loopback:
        raise InvalidInput(
            f"{adapter.name} is not Ethernet or Wi-Fi, so there is nothing to hear on it. "
            "Name another interface."
        )
    if adapter.can_multicast and not run.policy.links([adapter]):
        raise Refused(f"NETSCLI_DENY_TARGETS covers the network on {adapter.name}.")
    return adapter


def _default_interface() -> str:
    """One with no address will do: a port that gives no lease is a reason to listen."""
    try:
        return interfaces.default_subnet_address()[0].name
    except CouldNotTest:
        for adapter in interfaces.adapters():
            if adapter.has_neighbours and not (adapter.is_virtual or adapter.is_tunnel):
                return adapter.name
        raise CouldNotTest(
            "No usable interface: neither Ethernet nor Wi-Fi is connected. "
            "Check the cable or Wi-Fi, or name an interface."
        ) from None


def _listen(
    adapter: Adapter, duration_s: float, run: Run, *, coverage: ScanCoverage
) -> Outcome[ListenReport]:
    link, carrier = _local_link(adapter), CarrierWatch(adapter.name)
    own_macs = {known.mac for known in interfaces.adapters() if known.mac}
    collector = Collector({*own_macs, *(own.ip for own in adapter.addresses)}, run.emit)
    with closing(_open(adapter, run)) as listener:
        log.debug("listening on %s with a %s", adapter.name, type(listener).__name__)
        announce = _announcer(collector, link, run)
        listened_s, failure = _receive(listener, collector, carrier, duration_s, announce, run)
        dropped = listener.dropped()
    captured = isinstance(listener, CaptureListener)
    if failure or carrier.has_changed():
        coverage.link_failed = True
        run.mark_partial(
            f"Listening ended early: {failure}. Check its cable or Wi-Fi."
            if failure
            else f"{adapter.name} lost its link for a time, so devices may be missing."
        )
    devices = _devices(collector, link, captured=captured)
    neighbors, servers = collector.neighbors.rows(), list(collector.dhcp_servers.values())
    switches = nearest_switches(neighbors)
    report = ListenReport(
        interface=adapter.name,
        duration_s=round(listened_s, 1),
        captured=captured,
        switch=switches[0] if len(switches) == 1 else None,
        findings=list(findings(devices, servers, link)),
        neighbors=neighbors,
        dhcp_servers=servers,
        routers=list(collector.routers.values()),
        vlans=[collector.vlans[tags] for tags in sorted(collector.vlans)],
        devices=devices,
    )
    run.note(f"Listened on {adapter.name} for {report.duration_s:g} s. Quiet devices are missing.")
    _report_losses(collector, dropped, run)
    if len(switches) > 1:
        ports = some_of([f"{switch.name} {switch.port}" for switch in switches])
        run.warn(f"Heard several switch ports: {ports}. An unmanaged switch may be in between.")
    elif captured and not switches and not collector.neighbors.undecoded:
        run.note(_why_no_switch(listened_s))
    if "devices" not in collector.overflowed:
        coverage.hosts = _for_history(devices, link)
    if report.switch:  # The history reports a move only of a device that it knows.
        coverage.hosts = [*coverage.hosts, *_this_machine(adapter)]
    return run.finish(report, devices=len(devices), frames=collector.frames)


def _open(adapter: Adapter, run: Run) -> Listener:
    try:
        return CaptureListener(adapter, run)
    except CouldNotTest as error:
        listener = SocketListener(adapter)
        if not listener.hears:
            raise
        missing = ["the switch port (LLDP, CDP)", "ARP", "VLANs", "IPv6", *listener.lacks]
        run.mark_partial(
            f"Heard only {', '.join(listener.hears)}. Missing: {', '.join(missing)}. {error}"
        )
    run.warn("To hear mDNS and SSDP, this machine joined their groups, which sends IGMP reports.")
    return listener


def _receive(
    listener: Listener,
    collector: Collector,
    carrier: CarrierWatch,
    duration_s: float,
    announce: Callable[[int | None], None],
    run: Run,
) -> tuple[float, str | None]:
    """How long it listened, and what ended it early."""
    began_at = reported_at = clock.monotonic()
    run.emit(ListeningStarted(carrier.interface, duration_s))
    try:
        while not run.cancelled and (left_s := began_at + duration_s - clock.monotonic()) > 0:
            listener.read(min(TICK_S, left_s), collector)
            if (now := clock.monotonic()) - reported_at >= EVENTS_EVERY_S:
                reported_at = now
                carrier.has_changed()
                announce(DEVICES_AT_A_TIME)
                heard = counted(len(collector.stations), "device")
                run.progress((now - began_at) / duration_s, heard)
        listened_s, failure = min(clock.monotonic() - began_at, duration_s), None
        listener.drain(collector)
    except OSError as error:
        listened_s, failure = clock.monotonic() - began_at, str(error.strerror or error)
    announce(None)
    return listened_s, failure


def _announcer(collector: Collector, link: LocalLink, run: Run) -> Callable[[int | None], None]:
    """A function that emits an event for each of so many changed stations."""
    announced: WeakKeyDictionary[Station, dict[str | None, HeardDevice]] = WeakKeyDictionary()

    def announce(limit: int | None) -> None:
        for station in list(islice(collector.changed, limit)) if run.on_event else ():
            del collector.changed[station]
            known = announced.setdefault(station, {})
            for device in describe(station, link):
                key = None if device.confirmed else device.hostname
                if device != known.get(key):
                    run.emit(DeviceHeard(device, is_new=key not in known))
                    known[key] = device

    return announce


def _neighbour_table(interface: str) -> list[Neighbour]:
    with suppress(OSError):
        table = backend.tables.neighbours()
        return [entry for entry in table if entry.interface == interface and entry.mac]
    return []


def _local_link(adapter: Adapter) -> LocalLink:
    gateways = routes.default_gateways()
    macs = {str(entry.mac) for entry in _neighbour_table(adapter.name) if entry.label in gateways}
    subnets = [own.network for own in adapter.addresses if not own.is_link_local]
    own_addresses = [str(own.ip) for own in adapter.ipv4]
    return LocalLink(adapter.name, list(dict.fromkeys(subnets)), gateways | macs, own_addresses)


def _devices(collector: Collector, link: LocalLink, *, captured: bool) -> list[HeardDevice]:
    if not captured:  # A socket shows no MAC, but the kernel may know it.
        taken = {station.mac for station in collector.stations.values()}
        for entry in _neighbour_table(link.interface):
            station = collector.stations.get(((), ip_address(entry.ip)))
            if station and entry.mac not in taken:
                station.mac = entry.mac
    rows = [row for station in collector.stations.values() for row in describe(station, link)]
    awake = {ip for row in rows if row.confirmed and row.vlan is None for ip in row.addresses}
    asleep = {row.ip: row for row in rows if not row.confirmed and awake.isdisjoint(row.addresses)}

    def order(device: HeardDevice) -> tuple[int, int, int, int]:
        address = ip_address(device.ip) if device.ip else None
        place = (address.version, int(address)) if address else (7, 0)
        return device.outer_vlan or 0, device.vlan or 0, *place

    return sorted([*(row for row in rows if row.confirmed), *asleep.values()], key=order)


def _for_history(devices: list[HeardDevice], link: LocalLink) -> list[Host]:
    """The history files a device by its address, so a stray one would land in another network."""
    contested = contested_addresses(devices, link)
    return [
        device
        for device in devices
        if device.ip and device.ip not in contested and device.vlan is None and device.confirmed
        if link.holds(ip_address(device.ip))
    ]


def _this_machine(adapter: Adapter) -> list[Host]:
    return [
        Host(
            ip=str(own.ip),
            hostname=None,
            mac=adapter.mac,
            vendor=None,
            rtt_ms=None,
            found_by="neighbor",
            hostname_source=None,
            confirmed=True,
            evidence=[],
            is_self=True,
        )
        for own in adapter.addresses
        if not own.is_link_local
    ][:1]


def _report_losses(collector: Collector, dropped: int | None, run: Run) -> None:
    neighbors = collector.neighbors
    if dropped:
        run.mark_partial(
            f"This machine dropped {counted(dropped, 'frame')} that came faster than it could "
            "read, so devices may be missing. Look for a broadcast storm."
        )
    if excess := [*collector.overflowed, *(["LLDP and CDP senders"] if neighbors.is_full else [])]:
        unrecorded = " Nothing was recorded in the history." if "devices" in excess else ""
        run.mark_partial(
            f"Heard too many {', '.join(excess)} to keep, so some are missing. "
            f"They may be forged.{unrecorded}"
        )
    for protocol, mac in neighbors.undecoded.items():
        run.mark_partial(
            f"Could not decode {protocol.upper()} from {mac}, so the switch port is unknown. "
            "That needs scapy, which this build leaves out. Install netscli with uv, pipx or pip."
        )
    if neighbors.malformed:
        run.warn(f"Ignored {counted(neighbors.malformed, 'malformed LLDP or CDP frame')}.")


def _why_no_switch(listened_s: float) -> str:
    if listened_s >= CDP_INTERVAL_S:
        return "No switch named its port. It may be unmanaged, or have LLDP and CDP turned off."
    usual = f"LLDP every {LLDP_INTERVAL_S} s and " if listened_s < LLDP_INTERVAL_S else ""
    return (
        f"No switch named its port. Listen longer: most send {usual}CDP every {CDP_INTERVAL_S} s."
    )
