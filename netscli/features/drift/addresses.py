"""The documented addresses of a range, read from either system. It only ever GETs."""

from collections import Counter
from collections.abc import Iterable, Iterator
from ipaddress import ip_address, ip_interface, summarize_address_range
from typing import Any

from msgspec import Struct

from netscli.core.errors import Refused
from netscli.core.run import Run
from netscli.core.targets import MAX_ADDRESSES, Span
from netscli.integrations.reply_checks import require_type
from netscli.integrations.rest import Query, RestClient
from netscli.settings.integrations import Backend

GLOBAL = "Global"
PAGE = 250
IDS_AT_A_TIME = 80  # As UUIDs, these fit gunicorn's request line of 4,094 bytes.
# Such an address moves between devices, or answers with a MAC that is no interface's own.
FLOATING_ROLES = ("anycast", "vip", "vrrp", "hsrp", "glbp", "carp")
Json = dict[str, Any]


class AssignedInterface(Struct, kw_only=True):
    """An interface that has the address."""

    device: str | None
    interface: str
    site: str | None
    status: str  # The device's, or "disabled" for the interface.
    macs: list[str]


class DocumentedAddress(Struct, kw_only=True):
    ip: str
    table: str  # NetBox's VRF or Nautobot's namespace, within which an address means one host.
    status: str
    floats: bool
    holders: list[AssignedInterface]


def read(backend: Backend, rest: RestClient, span: Span, run: Run) -> list[DocumentedAddress]:
    reader = _RangeReader(rest, span, run)
    with rest.reading_fields():
        found = list(_from_netbox(reader) if backend == "netbox" else _from_nautobot(reader))
        require_type(found, list[DocumentedAddress])
    return found


class _RangeReader:
    """NetBox ignores a filter that it does not know, so every filter is applied here again."""

    def __init__(self, rest: RestClient, span: Span, run: Run) -> None:
        self._rest, self._span, self._run = rest, span, run

    def addresses(self, within: str, *query: tuple[str, str]) -> list[Json]:
        span, found = self._span, {}
        subnets = [
            (within, str(subnet)) for subnet in summarize_address_range(span.first, span.last)
        ]
        for count, row in enumerate(self._rows("ipam/ip-addresses", [*subnets, *query]), 1):
            if count > MAX_ADDRESSES:
                raise Refused(
                    f"{span.label} has more than the limit of {MAX_ADDRESSES:,} documented "
                    "addresses. Nothing was probed. Give a smaller range."
                )
            if ip_address(_ip(row)) in span:
                found[row["id"]] = row
        return list(found.values())

    def by_id(self, path: str, ids: Iterable[Any], *query: tuple[str, str]) -> dict[Any, Json]:
        wanted = sorted(set(filter(None, ids)))
        found: dict[Any, Json] = {}
        for start in range(0, len(wanted), IDS_AT_A_TIME):
            some = wanted[start : start + IDS_AT_A_TIME]
            rows = self._rows(path, [*(("id", object_id) for object_id in some), *query])
            found |= {row["id"]: row for row in rows if row["id"] in some}
        return found

    def _rows(self, path: str, query: Query) -> Iterator[Json]:
        return self._rest.rows([*path.split("/"), ""], self._run, [*query, ("limit", PAGE)])


def _from_netbox(reader: _RangeReader) -> Iterator[DocumentedAddress]:
    fields = "id,address,vrf,status,role,assigned_object_type,assigned_object_id"
    rows = reader.addresses("parent", ("fields", fields))
    holders = {}
    for kind, path, owner, owners_path in (
        ("dcim.interface", "dcim/interfaces", "device", "dcim/devices"),
        (
            "virtualization.vminterface",
            "virtualization/interfaces",
            "virtual_machine",
            "virtualization/virtual-machines",
        ),
    ):
        ids = (row["assigned_object_id"] for row in rows if row["assigned_object_type"] == kind)
        fields = f"id,name,enabled,mac_address,mac_addresses,{owner}"
        interfaces = reader.by_id(path, ids, ("fields", fields))
        ids = (_part(interface, owner, "id") for interface in interfaces.values())
        owners = reader.by_id(owners_path, ids, ("fields", "id,name,site,status"))
        for key, interface in interfaces.items():
            device = owners.get(_part(interface, owner, "id"), {})
            site, status = _part(device, "site", "name"), _part(device, "status", "value")
            holders[kind, key] = _holder(interface, device, site, status)
    tables = _tables({row["vrf"]["id"]: row["vrf"]["name"] for row in rows if row["vrf"]})
    for row in rows:
        holder = holders.get((row["assigned_object_type"], row["assigned_object_id"]))
        yield DocumentedAddress(
            ip=_ip(row),
            table=tables.get(_part(row, "vrf", "id"), GLOBAL),
            status=_part(row, "status", "value").lower(),
            floats=_part(row, "role", "value") in FLOATING_ROLES,
            holders=[holder] if holder else [],
        )


def _from_nautobot(reader: _RangeReader) -> Iterator[DocumentedAddress]:
    deep = ("depth", "1")
    rows = reader.addresses("prefix", deep, ("exclude_m2m", "false"))
    spaces = reader.by_id("ipam/namespaces", (_part(r, "parent", "namespace", "id") for r in rows))
    kinds = {
        "interfaces": ("device", "dcim/devices"),
        "vm_interfaces": ("virtual_machine", "virtualization/virtual-machines"),
    }
    owners: dict[Any, Json] = {}
    for kind, (owner, path) in kinds.items():
        ids = (_part(interface, owner, "id") for row in rows for interface in row[kind])
        owners |= reader.by_id(path, ids, deep)
    for row in rows:
        holders = []
        for kind, (owner, _) in kinds.items():
            for interface in row[kind]:
                device = owners.get(_part(interface, owner, "id"), {})
                site, status = _part(device, "location", "name"), _part(device, "status", "name")
                holders.append(_holder(interface, device, site, status))
        status = _part(row, "status", "name").lower()
        is_leased = status == "active" and row["type"] in ("dhcp", "slaac")
        yield DocumentedAddress(
            ip=_ip(row),
            table=_part(spaces, _part(row, "parent", "namespace", "id"), "name") or GLOBAL,
            status=row["type"] if is_leased else status,
            floats=(_part(row, "role", "name") or "").lower() in FLOATING_ROLES,
            holders=holders,
        )


def _holder(
    interface: Json, device: Json, site: str | None, status: str | None
) -> AssignedInterface:
    macs = (
        entry.get("mac_address") for entry in (interface, *(interface.get("mac_addresses") or ()))
    )
    return AssignedInterface(
        device=device.get("name"),
        interface=interface.get("name", ""),
        site=site,
        status=(status or "active").lower() if interface.get("enabled", True) else "disabled",
        macs=list(dict.fromkeys(mac.upper() for mac in macs if mac)),
    )


def _tables(names: dict[int, str]) -> dict[int, str]:
    """NetBox lets VRFs share a name."""
    uses = Counter(name.casefold() for name in (GLOBAL, *names.values()))
    return {
        key: name if uses[name.casefold()] == 1 else f"{name} #{key}" for key, name in names.items()
    }


def _ip(row: Json) -> str:
    return str(ip_interface(row["address"]).ip)


def _part(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
