"""Listing and changing the kernel's ARP and NDP tables. Nothing is sent."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from netscli.core.errors import InvalidInput, NetscliError
from netscli.core.identify.vendors import vendor_of
from netscli.core.mac_address import parse_mac
from netscli.core.results import ArpEntry, Outcome
from netscli.core.run import Run
from netscli.core.system import backend, interfaces
from netscli.core.system.neighbour import Neighbour, unicast_mac
from netscli.core.targets import Address, address_order, parse_host
from netscli.core.text import counted, quoted, some_of
from netscli.features.arp.spec import ArpArgs, NeighbourEdit
from netscli.runtime import Call


def list_or_edit(args: ArpArgs, call: Call) -> Outcome[list[ArpEntry]] | Outcome[NeighbourEdit]:
    if args.add:
        return add(args.ip or "", args.mac or "", call.run)
    if args.delete:
        return delete(args.ip or "", call.run)
    return clear(args, call.run) if args.clear else arp_table(args, call)


def arp_table(args: ArpArgs, call: Call) -> Outcome[list[ArpEntry]]:
    run = call.run
    address, interface = (None, run.policy.interface) if args.ip is None else _locate(args.ip, run)
    mac = None if args.mac is None else unicast_mac(parse_mac(args.mac))
    entries = sorted(backend.tables.neighbours(), key=lambda entry: address_order(entry.ip))
    if all(":" in entry.ip for entry in entries) and backend.icmp.MAY_HIDE_NEIGHBOURS:
        run.warn("The ARP table looks empty. This system may be withholding it from this program.")
    rows = [
        ArpEntry(
            ip=entry.ip,
            mac=entry.mac,
            interface=entry.interface,
            vendor=vendor_of(entry.mac),
            state=entry.state,
        )
        for entry in entries
        if entry.mac
        and args.wants(entry.ip)
        and (address is None or entry.ip == str(address))
        and mac in (None, entry.mac)
        and interface in (None, entry.interface)
    ]
    return run.finish(rows, entries=len(rows))


def add(ip: str, mac: str, run: Run) -> Outcome[NeighbourEdit]:
    """A permanent entry, in place of any other for the address."""
    address, interface = _locate(ip, run)
    hardware = parse_mac(mac)
    interface = _link_to(address, interface)
    entry = Neighbour(str(address), unicast_mac(hardware), interface, "permanent")
    with _changing(f"add {address}"):
        backend.tables.add_neighbour(entry.ip, hardware, interface)
        if entry not in backend.tables.neighbours():
            raise OSError("the system did not keep the entry")
    run.note(f"Added {address} as {entry.mac} on {interface}.")
    return run.finish(NeighbourEdit("add", entry.ip))


def delete(ip: str, run: Run) -> Outcome[NeighbourEdit]:
    address, interface = _locate(ip, run)
    entries = [entry for entry in _entries(interface) if entry.ip == str(address)]
    if not entries:
        where = f" on {interface}" if interface else ""
        raise InvalidInput(f"There is no entry for {address}{where}. See 'netscli arp'.")
    _remove(entries, f"delete {address}")
    run.note(f"Deleted {address} on {some_of([entry.interface for entry in entries])}.")
    return run.finish(NeighbourEdit("delete", str(address)))


def clear(args: ArpArgs, run: Run) -> Outcome[NeighbourEdit]:
    """Forgets what the kernel learnt. Someone chose each permanent entry, so those stay."""
    entries = [entry for entry in _entries(run.policy.interface) if args.wants(entry.ip)]
    learnt = [entry for entry in entries if entry.state != "permanent"]
    _remove(learnt, "clear the table")
    run.note(f"Cleared {counted(sum(bool(entry.mac) for entry in learnt), 'neighbour')}.")
    if kept := [entry.ip for entry in entries if entry.state == "permanent"]:
        run.note(f"Kept as permanent: {some_of(kept)}. Use --delete for those.")
    return run.finish(NeighbourEdit("clear", None))


def _locate(ip: str, run: Run) -> tuple[Address, str | None]:
    host, chosen = parse_host(ip), run.policy.interface
    if host.address is None:
        raise InvalidInput(f"{quoted(ip)} is not an IP address.")
    zone = interfaces.named(host.zone).name if host.zone else chosen
    if chosen not in (None, zone):
        raise InvalidInput(f"{quoted(ip)} names {zone}, but --interface names {chosen}.")
    return host.address, zone


def _link_to(address: Address, chosen: str | None) -> str:
    links = [link for link in interfaces.adapters() if link.has_neighbours]
    if address.is_multicast or address.is_unspecified or address.is_loopback:
        raise InvalidInput(f"{address} cannot be a neighbour's address.")
    if chosen:
        if chosen not in (link.name for link in links):
            raise InvalidInput(f"{chosen} has no neighbour table. Choose another interface.")
        return chosen
    names = [link.name for link in links if any(address in own.network for own in link.addresses)]
    if len(names) != 1:
        where = f"the subnets of {some_of(names)}" if names else "none of this machine's subnets"
        raise InvalidInput(f"{address} is on {where}. Choose with --interface.")
    return names[0]


def _entries(interface: str | None) -> list[Neighbour]:
    return [entry for entry in backend.tables.neighbours() if interface in (None, entry.interface)]


def _remove(entries: list[Neighbour], job: str) -> None:
    with _changing(job):
        for entry in entries:
            with suppress(FileNotFoundError):  # It has just expired.
                backend.tables.delete_neighbour(entry.ip, entry.interface)
        # Any other kind may have been learnt again already.
        if {entry for entry in entries if entry.state == "permanent"} & set(_entries(None)):
            raise OSError("the system kept the entry")


@contextmanager
def _changing(job: str) -> Iterator[None]:
    try:
        yield
    except PermissionError:
        fix = backend.host.neighbour_fix()
        raise NetscliError(f"Cannot {job}: permission denied. {fix}") from None
    except OSError as error:
        raise NetscliError(f"Cannot {job}: {error.strerror or error}.") from None
