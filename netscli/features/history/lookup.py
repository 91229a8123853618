"""Finds the device that an address, a name, a label or a MAC stands for."""

from collections.abc import Sequence

from msgspec import Struct

from netscli.core.error_messages import user_message
from netscli.core.errors import InvalidInput, LookupFailed, NetscliError
from netscli.core.mac_address import as_mac, parse_mac
from netscli.core.scanners.discovery.gateways import without_lent_macs
from netscli.core.scanners.discovery.presence import answering_macs
from netscli.core.scanners.hosts import neighbour_table
from netscli.core.targets import parse_host
from netscli.core.text import quoted, some_of
from netscli.inventory.results import KnownDevice
from netscli.inventory.store import Inventory
from netscli.runtime import Call


class FoundDevice(Struct, kw_only=True):
    """It has an address, a MAC or both. Only a typed address has passed the policy."""

    ip: str | None
    mac: str | None
    label: str | None = None
    hostname: str | None = None
    evidence: str | None = None  # Where the MAC came from, unless it was typed.


def find_device(text: str, call: Call) -> FoundDevice:
    """A label comes first. Then an answer on this link, and then what the history remembers."""
    if not (text := text.strip()):
        raise InvalidInput("Give a device: its address, name, label or MAC.")
    if mac := as_mac(text):
        parse_mac(text)
        return _with_mac(mac, call)
    known, name = _search(text, call), text.casefold().removesuffix(".")
    if labelled := [
        device for device in known if (device.label or "").casefold() == text.casefold()
    ]:
        device = _only_one(text, labelled)
        return _remembered(device) if device.mac else _at_address(device.ip, [], call)
    named = [device for device in known if name in _names(device)]
    try:
        parse_host(text)
    except InvalidInput:
        if not named and " " not in text:
            raise
    else:
        try:
            return _at_address(text, named, call)
        except LookupFailed:
            pass
    if not named:
        raise LookupFailed(
            f"No device is called {quoted(text)}, in DNS or in the history. Give its address or "
            "MAC, or see 'netscli devices'."
        )
    return _remembered(_only_one(text, named))


def _at_address(text: str, named: Sequence[KnownDevice], call: Call) -> FoundDevice:
    target = call.run.policy.host(text, call.run)
    if mac := answering_macs([target], call.run).get(target.label):
        found = _with_mac(mac, call)
        found.ip, found.hostname = target.label, found.hostname or target.name
        found.evidence = f"{target.label} answers from {mac}"
        return found
    holders = named or [row for row in _search(target.ip, call) if target.label in row.addresses]
    if holders := [device for device in holders if device.mac]:
        return _remembered(_only_one(text, holders))
    table = {entry.label: entry.mac for entry in neighbour_table.hints() if entry.mac}
    if mac := without_lent_macs(table).get(target.label):
        evidence = f"this machine's neighbour table has {mac} for {target.label}"
        return FoundDevice(ip=target.label, mac=mac, evidence=evidence)
    return FoundDevice(ip=target.label, mac=None, hostname=target.name)


def _with_mac(mac: str, call: Call) -> FoundDevice:
    if known := [device for device in _search(mac, call) if device.mac == mac]:
        device = max(known, key=lambda device: device.last_seen)
        return FoundDevice(ip=device.ip, mac=mac, label=device.label, hostname=device.hostname)
    entries = (entry for entry in neighbour_table.hints() if entry.mac == mac)
    return FoundDevice(ip=min((entry.label for entry in entries), key=len, default=None), mac=mac)


def _remembered(device: KnownDevice) -> FoundDevice:
    evidence = device.mac and f"{device.ip} had {device.mac} when last seen, at {device.last_seen}"
    return FoundDevice(
        ip=device.ip,
        mac=device.mac,
        label=device.label,
        hostname=device.hostname,
        evidence=evidence,
    )


def _search(text: str, call: Call) -> list[KnownDevice]:
    try:
        return Inventory(call.runtime.settings.history_file).devices(text.removesuffix("."))[0]
    except NetscliError as error:
        call.run.warn(user_message(error))
        return []


def _names(device: KnownDevice) -> set[str]:
    """With and without their domains."""
    names = [name.casefold() for name in filter(None, (device.hostname, *device.names))]
    short = (name.partition(".")[0] for name in names)
    return {*names, *short, (device.friendly_name or "").casefold()}


def _only_one(text: str, devices: Sequence[KnownDevice]) -> KnownDevice:
    present = [device for device in devices if not device.gone] or devices
    if len({device.mac or device.ip for device in present}) > 1:
        choices = [f"{device.mac or 'no MAC'} at {device.ip}" for device in present]
        raise InvalidInput(
            f"{quoted(text)} fits several devices: {some_of(choices)}. Give the MAC."
        )
    return max(present, key=lambda device: device.last_seen)
