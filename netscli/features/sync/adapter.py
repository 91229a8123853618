"""What the planner and the writer need of a backend, and the reading that both backends share."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import Any, ClassVar

from msgspec.structs import fields

from netscli.core.errors import InvalidInput
from netscli.core.run import Run
from netscli.core.text import quoted
from netscli.features.sync.documented import (
    AddressAssignment,
    ByName,
    DeviceRecord,
    Id,
    InterfaceRecord,
    Ref,
    SiteRecords,
)
from netscli.features.sync.observed import Observed
from netscli.features.sync.plan import SyncPlan
from netscli.features.sync.planner import match_devices
from netscli.integrations.reply_checks import require_type
from netscli.integrations.rest import Path, RestClient
from netscli.integrations.source_of_truth.lookup import VALUES_A_QUERY, Row, id_of, rows
from netscli.settings.integrations import Backend


class BackendAdapter(ABC):
    endpoints: ClassVar[dict[str, str]]  # By kind.
    backend: ClassVar[Backend]

    def __init__(self, rest: RestClient, run: Run) -> None:
        self.rest, self.run = rest, run

    @abstractmethod
    def read(self, site_name: str, observed: Observed) -> SiteRecords: ...

    @abstractmethod
    def interfaces(self, device: Ref) -> Iterator[InterfaceRecord]: ...

    @abstractmethod
    def complete(self, plan: SyncPlan) -> None:
        """Adds to the plan whatever else this backend needs written."""

    @abstractmethod
    def body(self, ref: Ref, values: Row, *, new: bool) -> Row:
        """Returns the request's body. In `values`, related objects are already ids."""

    def checked_records(self, site_name: str, observed: Observed) -> SiteRecords:
        with self.rest.reading_fields():
            found = self.read(site_name, observed)
            for field in fields(SiteRecords):
                if field.name != "addresses":  # msgspec does not know ipaddress's types.
                    require_type(getattr(found, field.name), field.type)
            parts = [(row.id, row.status, row.table, row.holders) for row in found.addresses]
            require_type(parts, list[tuple[Id, str, Ref, list[AddressAssignment]]])
        return found

    def path(self, kind: str) -> Path:
        return (*self.endpoints[kind].split("/"), "")

    def rows(self, kind: str, **filters: Any) -> Iterator[Row]:
        query: list[tuple[str, str | int]] = [
            (name, item)
            for name, value in filters.items()
            for item in (value if isinstance(value, list) else [value])
        ]
        return rows(self.rest, self.backend, self.endpoints[kind], self.run, query)

    def rows_with(
        self, kind: str, name: str, values: Iterable[Id | None], **filters: Any
    ) -> Iterator[Row]:
        """With no values nothing is asked, since an empty filter would match everything."""
        wanted = list(dict.fromkeys(values))
        for at in range(0, len(wanted), VALUES_A_QUERY):
            yield from self.rows(kind, **{name: wanted[at : at + VALUES_A_QUERY]}, **filters)

    def read_interfaces(self, observed: Observed, documented: SiteRecords) -> None:
        """Reads the interfaces of the devices in the facts, and of their stacks' other members."""
        pairs = match_devices(observed, documented.devices)
        found: list[DeviceRecord] = [device for _, candidates in pairs for device in candidates]
        ids, stacks = (
            {device.ref.id for device in found},
            {device.chassis for device in found} - {None},
        )
        wanted = [
            device.ref
            for device in documented.devices
            if device.ref.id in ids or device.chassis in stacks
        ]
        each = self.interfaces_of_each(wanted)
        for done, device in enumerate(wanted):
            self.run.progress(0.1 + 0.8 * done / len(wanted), f"reading {device.name}")
            documented.interfaces += next(each)

    def interfaces_of_each(self, devices: list[Ref]) -> Iterator[Iterable[InterfaceRecord]]:
        return map(self.interfaces, devices)


def site_named(rows: Iterable[Row], name: str) -> Row | None:
    found = ByName(rows, lambda row: str(row["name"]))(name)
    if len(found) > 1:
        raise InvalidInput(
            f"{len(found)} sites are named {quoted(name)}, or differ from it only in case. "
            "Give the exact name, or rename one."
        )
    return found[0] if found else None


def distinct_rows(*lists: Iterable[Row]) -> list[Row]:
    return list({row["id"]: row for rows in lists for row in rows}.values())


def interface_fields(row: Row, vrfs: dict[Id | None, Ref]) -> Row:
    vrf = id_of(row["vrf"])
    return {
        "enabled": row["enabled"],
        "description": row["description"],
        "mtu": row["mtu"],
        "speed": row.get("speed"),
        "mac_address": str(row["mac_address"]).upper() if row["mac_address"] else None,
        "vrf": vrf and vrfs.get(vrf, Ref("vrf", str(vrf), vrf)),
    }


def device_of(row: Row, status: str) -> DeviceRecord:
    name = row["name"] or f"unnamed device {row['id']}"
    has_primary = {version: bool(row[f"primary_ip{version}"]) for version in (4, 6)}
    ref = Ref("device", name, row["id"], name)
    return DeviceRecord(ref, status, row["serial"], has_primary, id_of(row["virtual_chassis"]))
