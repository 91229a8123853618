"""What the scripts know of each device: how to find it, how to sort it, and its line of CSV."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from io import StringIO
from typing import TypedDict

from netscli.core.text import printable
from netscli.features.report.cabling.section import CablingSection
from netscli.features.report.content import Content, DeviceEntry
from netscli.features.report.templates import minute
from netscli.output import formats

# In the order of the table's columns. What is empty goes last either way.
SORT_KEYS: list[Callable[[DeviceEntry], str | None]] = [
    lambda entry: str(entry.rank),
    lambda entry: entry.name,
    lambda entry: entry.status,
    lambda entry: entry.device.kind and entry.kind,
    lambda entry: " ".join(filter(None, (entry.make, entry.device.mac))),
    lambda entry: str(len(entry.device.services) or ""),
    lambda entry: entry.device.first_seen,
    lambda entry: entry.device.last_seen,
]


class SearchRecord(TypedDict):
    ip: str
    name: str
    mac: str
    addresses: list[str]
    terms: list[str]  # Ports, switches and switch ports, which a search must name whole.
    text: str  # The rest of what can be searched, a field to a line.
    places: list[int | None]  # Its place when sorted by each column.
    csv: str


class DeviceRecords(TypedDict):
    csv_heading: str
    devices: list[SearchRecord]  # By rank.


def records_of(content: Content, cabling: CablingSection | None = None) -> DeviceRecords:
    entries = content.entries
    heading, *lines = _csv_lines(entries) or [""]
    places = zip(*(_places(list(map(key, entries))) for key in SORT_KEYS), strict=True)
    cabled = cabling.entries if cabling else {}
    lldp_names = {entry.rank: name for name, entry in cabled.items()}
    switches = {name for name in cabled if cabling and cabling.nodes[name].status == "collected"}
    switches |= {entry.device.switch_port.switch for entry in entries if entry.device.switch_port}
    switch_names = _spellings(switches)
    records = []
    for entry, place, line in zip(entries, places, lines, strict=True):
        device = entry.device
        names = [entry.name, *entry.other_names, lldp_names.get(entry.rank)]
        as_switch = _spellings(filter(None, names)) & switch_names
        is_switch = as_switch or device.kind == "network"
        words = [*names, *_words(entry), "switch" if is_switch else None]
        records.append(
            SearchRecord(
                ip=device.ip,
                name=printable(entry.name or ""),
                mac=printable(device.mac or ""),
                addresses=list(dict.fromkeys([device.ip, *device.addresses])),
                terms=sorted(as_switch | _terms(entry)),
                text="\n".join(dict.fromkeys(map(_folded, filter(None, words)))),
                places=list(place),
                csv=line,
            )
        )
    return DeviceRecords(csv_heading=heading, devices=records)


def _folded(text: str) -> str:
    """As `folded` in search.js leaves what is typed: no case, accents or runs of spaces."""
    text = printable(" ".join(text.split()))
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text)
        text = "".join(char for char in letters if unicodedata.category(char)[0] != "M")
    return text.lower()


def _spellings(names: Iterable[str]) -> set[str]:
    """Each name with and without its domain."""
    whole = set(map(_folded, names))
    return whole | {name.partition(".")[0] for name in whole if name[:1].isalpha()}


def _terms(entry: DeviceEntry) -> set[str]:
    terms = set()
    for service in entry.device.services:
        terms |= {str(service.port), f"{service.port}/{service.protocol}"}
    if plugged := entry.device.switch_port:
        terms |= {*_spellings([plugged.switch]), _folded(plugged.port)}
    return terms


def _words(entry: DeviceEntry) -> list[str | None]:
    device, plugged = entry.device, entry.device.switch_port
    words = [entry.status, entry.kind, entry.make, device.vendor, device.notes, *entry.roles]
    # With its subnet, a part of an address would find the whole network.
    words.append(re.sub(r"[\da-f.:]+/\d+", "", device.network))
    if plugged:
        words += [str(plugged), f"VLAN {plugged.vlan}" if plugged.vlan else None]
    for service in device.services:
        words += [service.service, service.software]
    return words + [f"certificate {certificate.state}" for certificate in entry.certificates]


def _places(keys: list[str | None]) -> list[int | None]:
    def naturally(key: str) -> str:
        return re.sub(r"\d+", lambda number: number[0].zfill(12), _folded(key))

    in_order = sorted(dict.fromkeys(filter(None, keys)), key=naturally)
    place_of: dict[str | None, int] = {key: place for place, key in enumerate(in_order)}
    return [place_of.get(key) for key in keys]


def _csv_lines(entries: list[DeviceEntry]) -> list[str]:
    """No cell holds a line break, since the writer replaces control characters."""
    written = StringIO()
    rows = [{name: _cell(value) for name, value in _csv_fields(entry).items()} for entry in entries]
    formats.write("csv", rows, None, written)
    return written.getvalue().splitlines()


def _cell(value: object) -> str:
    """Many spreadsheets split at semicolons too, and would run `=1+1` out of `name;=1+1`."""
    items = value if isinstance(value, list) else [value]
    return ", ".join(map(formats.as_cell, items)).replace(";", ",")


def _csv_fields(entry: DeviceEntry) -> dict[str, object]:
    device, plugged, services = entry.device, entry.device.switch_port, entry.device.services
    soonest = entry.certificates[0].service.certificate_expires if entry.certificates else None
    return {
        "ip": device.ip,
        "other_addresses": [address for address in device.addresses if address != device.ip],
        "name": entry.name,
        "other_names": entry.other_names,
        "status": entry.status,
        "kind": entry.kind,
        "role": entry.roles,
        "maker": device.maker,
        "model": device.model,
        "mac": device.mac,
        "mac_vendor": device.vendor,
        "tcp_ports": [service.port for service in services if service.protocol == "tcp"],
        "udp_ports": [service.port for service in services if service.protocol == "udp"],
        "services": [service.service for service in services if service.service],
        "software": [service.software for service in services if service.software],
        "certificate_expires_utc": soonest and minute(soonest),
        "switch": plugged and plugged.switch,
        "switch_port": plugged and plugged.port,
        "vlan": plugged and plugged.vlan,
        "network": device.network,
        "notes": device.notes and " ".join(device.notes.split()),
        "first_seen_utc": device.first_seen and minute(device.first_seen),
        "last_seen_utc": device.last_seen and minute(device.last_seen),
    }
