"""Nautobot's objects in the planner's terms. A site is a location, and assignments are objects."""

import uuid
from collections import defaultdict
from collections.abc import Iterable, Iterator
from ipaddress import ip_interface, ip_network
from typing import ClassVar

from netscli.core.errors import CouldNotTest, InvalidInput
from netscli.core.run import Run
from netscli.core.text import quoted
from netscli.features.sync.adapter import (
    BackendAdapter,
    device_of,
    distinct_rows,
    interface_fields,
    site_named,
)
from netscli.features.sync.documented import (
    AddressAssignment,
    AddressRecord,
    DeviceTypeRecord,
    Id,
    InterfaceRecord,
    PrefixRecord,
    Ref,
    SiteRecords,
    VlanRecord,
    VrfRecord,
)
from netscli.features.sync.nautobot_interfaces import DEVICES_A_QUERY, InterfaceQuery
from netscli.features.sync.observed import Observed
from netscli.features.sync.plan import SyncPlan
from netscli.integrations.rest import RestClient
from netscli.integrations.source_of_truth.lookup import Row, id_of

LOCATION_TYPE = "Site"
SITE_CONTENTS = ["dcim.device", "ipam.namespace", "ipam.prefix", "ipam.vlan"]
WITH_LISTS = {"exclude_m2m": "false"}
FEWEST_FOR_GRAPHQL = 10  # Devices. A server's worker takes seconds over its first GraphQL query.


class NautobotAdapter(BackendAdapter):
    endpoints: ClassVar = {
        "location_type": "dcim/location-types",
        "site": "dcim/locations",
        "manufacturer": "dcim/manufacturers",
        "device_type": "dcim/device-types",
        "role": "extras/roles",
        "status": "extras/statuses",
        "device": "dcim/devices",
        "interface": "dcim/interfaces",
        "vlan": "ipam/vlans",
        "namespace": "ipam/namespaces",
        "vrf": "ipam/vrfs",
        "vrf_device_assignment": "ipam/vrf-device-assignments",
        "prefix": "ipam/prefixes",
        "vrf_prefix_assignment": "ipam/vrf-prefix-assignments",
        "address": "ipam/ip-addresses",
        "address_assignment": "ipam/ip-address-to-interface",
    }
    backend = "nautobot"

    def __init__(self, rest: RestClient, run: Run) -> None:
        super().__init__(rest, run)
        self._statuses: dict[Id, str] = {}
        self._namespaces: dict[Id, Ref] = {}
        self._vrfs: dict[Id | None, Ref] = {}
        self._namespace_of: dict[Ref | None, Ref] = {}  # By VRF.
        self._site_name, self._site_holds = "", SITE_CONTENTS

    def read(self, site_name: str, observed: Observed) -> SiteRecords:
        self.run.progress(0, "reading the site")
        self._statuses = {row["id"]: row["name"].lower() for row in self.rows("status")}
        row = site_named(self.rows("site", name__ie=site_name), site_name)
        site = Ref("site", row["name"], row["id"]) if row else Ref("site", site_name)
        self._site_name, places = site.name, self._places(row) if row else set()
        found = SiteRecords(
            site=site, global_table=self._read_namespaces(site), every_address_needs_a_prefix=True
        )
        self._read_shared(observed, found)
        if site.id is not None:
            found.devices = [
                device_of(row, self._status(row))
                for row in self.rows("device", location=site.id)
                if id_of(row["location"]) in places
            ]
            for row in self.rows("vlan", locations=site.id, **WITH_LISTS):
                if (where := set(map(id_of, row["locations"]))) & places:
                    ref = Ref("vlan", str(row["vid"]), row["id"])
                    found.vlans.append(
                        VlanRecord(ref, self._status(row), row["name"], not where <= places)
                    )
            self.read_interfaces(observed, found)
        self.run.progress(0.9, "reading addresses")
        found.prefixes = list(self._prefixes(site, places, observed))
        found.addresses = list(self._addresses(found, observed))
        return found

    def _status(self, row: Row) -> str:
        return self._statuses.get(id_of(row["status"]), "")

    def _places(self, site: Row) -> set[Id]:
        """The site with its floors and rooms, but not the sites nested in it."""
        kind = id_of(site["location_type"])
        (row,) = self.rows("location_type", id=kind, **WITH_LISTS)
        self._site_holds = row["content_types"]
        if "dcim.device" not in self._site_holds:
            raise InvalidInput(
                f"{quoted(site['name'])} is a {quoted(row['name'])}, which cannot hold devices. "
                "Name a location that can."
            )
        inner = [
            location
            for location in self.rows("site", subtree=site["id"])
            if id_of(location["location_type"]) != kind
        ]
        places = {site["id"]}
        while (
            more := {location["id"] for location in inner if id_of(location["parent"]) in places}
            - places
        ):
            places |= more
        return places

    def _read_namespaces(self, site: Ref) -> Ref:
        """Gives the one for addresses in no VRF: the site's own, if it has just one."""
        rows = list(self.rows("namespace"))
        self._namespaces = {row["id"]: Ref("namespace", row["name"], row["id"]) for row in rows}
        own = [row for row in rows if site.id and id_of(row["location"]) == site.id]
        if not (
            chosen := own if len(own) == 1 else [row for row in rows if row["name"] == "Global"]
        ):
            raise CouldNotTest("Nautobot shows no namespace Global. Let the token view namespaces.")
        return self._namespace_of.setdefault(None, self._namespaces[chosen[0]["id"]])

    def _namespace(self, row: Row) -> Ref:
        key = id_of(row["namespace"])
        return self._namespaces.get(key) or Ref("namespace", key, key)

    def _read_shared(self, observed: Observed, found: SiteRecords) -> None:
        found.roles, found.manufacturers = (
            [Ref(kind, row["name"], row["id"]) for row in self.rows(kind)]
            for kind in ("role", "manufacturer")
        )
        vendors = {device.vendor.casefold() for device in observed.devices}
        makers = [maker.id for maker in found.manufacturers if maker.name.casefold() in vendors]
        for row in self.rows_with("device_type", "manufacturer", makers):
            ref = Ref("device_type", row["model"], row["id"])
            found.device_types.append(
                DeviceTypeRecord(ref, id_of(row["manufacturer"]), row["part_number"])
            )
        for row in self.rows("vrf"):
            ref = self._vrfs[row["id"]] = Ref("vrf", row["name"], row["id"])
            self._namespace_of[ref] = self._namespace(row)
            found.vrfs.append(VrfRecord(ref, row["rd"], self._namespace_of[ref]))

    def interfaces(self, device: Ref) -> Iterator[InterfaceRecord]:
        return self._interfaces_among(self.rows("interface", device_id=device.id), device)

    def interfaces_of_each(self, devices: list[Ref]) -> Iterator[Iterable[InterfaceRecord]]:
        query = InterfaceQuery(self.rest, self.run) if len(devices) >= FEWEST_FOR_GRAPHQL else None
        for at in range(0, len(devices), DEVICES_A_QUERY):
            some = devices[at : at + DEVICES_A_QUERY]
            rows = query.rows([device.id for device in some]) if query else None
            if rows is None:
                yield from map(self.interfaces, some)
                continue
            by_device = defaultdict(list)
            for row in rows:
                by_device[id_of(row["device"])].append(row)
            for device in some:
                yield self._interfaces_among(by_device[device.id], device)

    def _interfaces_among(self, rows: Iterable[Row], device: Ref) -> Iterator[InterfaceRecord]:
        for row in rows:
            # The filter adds those of a stack's members. One in a module may name no device.
            if (owner := id_of(row["device"]) or device.id) == device.id:
                ref = Ref("interface", row["name"], row["id"], device.name)
                yield InterfaceRecord(
                    ref, owner, row["type"]["value"], interface_fields(row, self._vrfs)
                )

    def _prefixes(self, site: Ref, places: set[Id], observed: Observed) -> Iterator[PrefixRecord]:
        networks = (str(address.network) for address in observed.addresses())
        rows = distinct_rows(
            self.rows_with("prefix", "locations", {site.id} - {None}, **WITH_LISTS),
            self.rows_with("prefix", "prefix", networks, **WITH_LISTS),
        )
        elsewhere = {id_of(location) for row in rows for location in row["locations"]} - places
        names = {row["id"]: row["name"] for row in self.rows_with("site", "id", elsewhere)}
        for row in rows:
            where = [id_of(location) for location in row["locations"]]
            others = [names.get(place, "another site") for place in where if place not in places]
            other = others[0] if others and len(others) == len(where) else None
            vrf = self._vrfs.get(id_of(row["vrfs"][0])) if row["vrfs"] else None
            ref = Ref(
                "prefix",
                str(ip_network(row["prefix"])),
                row["id"],
                within=vrf.name if vrf else None,
            )
            status = "container" if row["type"]["value"] == "container" else self._status(row)
            ours = bool(where) and not others
            yield PrefixRecord(ref, status, self._namespace(row), bool(row["vrfs"]), ours, other)

    def _addresses(self, found: SiteRecords, observed: Observed) -> Iterator[AddressRecord]:
        names = {device.ref.id: device.ref.name for device in found.devices}
        rows = self._address_rows(names, observed)
        # Of a related object that the token may not view, only `id` and `display` are given.
        owners = {id_of(interface.get("device")) for row in rows for interface in row["interfaces"]}
        elsewhere = owners - {None} - set(names)
        sites = {}
        for row in self.rows_with("device", "id", elsewhere, depth=1):
            names[row["id"]], sites[row["id"]] = row["name"], f" at {_name(row['location'])}"
        for row in rows:
            holders = [AddressAssignment("a virtual machine") for _ in row["vm_interfaces"]]
            for interface in row["interfaces"]:
                owner, name = id_of(interface.get("device")), _name(interface)
                label = f"{names.get(owner, 'a device')} {name}{sites.get(owner, '')}"
                holders.append(AddressAssignment(label, interface["id"], owner, name))
            if "namespace" not in row["parent"]:
                raise CouldNotTest(
                    f"Nautobot hides the prefix of {row['address']}. Let the token view it."
                )
            address, table = ip_interface(row["address"]), self._namespace(row["parent"])
            ours = row["id"] == self._address_id(table.id, row["address"])
            yield AddressRecord(row["id"], address, self._status(row), table, holders, ours)

    def _address_rows(self, devices: Iterable[Id | None], observed: Observed) -> list[Row]:
        """Those on the devices, then any others that equal an observed one."""
        deep = {"depth": 1, **WITH_LISTS}  # Five times the cost, so no row is read this way twice.
        rows = {row["id"]: row for row in self.rows_with("address", "device_id", devices, **deep)}
        hosts = (str(address.ip) for address in observed.addresses())
        equal = (row["id"] for row in self.rows_with("address", "address", hosts))
        others = [key for key in equal if key not in rows]
        return [*rows.values(), *self.rows_with("address", "id", others, **deep)]

    def _address_id(self, namespace: Id | None, address: str) -> str:
        """Until a new address is assigned, only its id says which site it was made for."""
        whose = f"netscli:{self._site_name}:{namespace}:{ip_interface(address).ip}"
        return str(uuid.uuid5(uuid.NAMESPACE_URL, whose))

    def complete(self, plan: SyncPlan) -> None:
        namespaces = {namespace.name: namespace for namespace in self._namespaces.values()}
        for step in plan.in_order():
            ref, values = step.ref, step.values
            if ref.kind == "site":
                values["location_type"] = self._location_type(plan)
            elif "site" in values and not any(
                content_type.endswith(f".{ref.kind}") for content_type in self._site_holds
            ):
                # Nautobot would answer 500, which does not say that nothing was written.
                plan.give_up(step, f"Add ipam.{ref.kind} to the content types of the site's type.")
            elif ref.kind == "role":
                values["content_types"] = ["dcim.device"]
            elif ref.kind == "vrf":
                # Addresses are unique in a namespace, so VRFs that may overlap need one each.
                name = f"VRF {ref.name}"
                namespace = namespaces.get(name) or plan.create(Ref("namespace", name))
                values["namespace"] = self._namespace_of[ref] = namespace
            elif ref.kind == "interface" and step.before is None:
                values["status"] = "active"
            elif ref.kind in ("prefix", "address"):
                if step.before is None:
                    values["namespace"] = self._namespace_of[values.get("vrf")]
                if interface := ref.kind == "address" and plan.take(step, "interface"):
                    values.pop("vrf", None)
                    link = Ref("address_assignment", ref.name, None, ref.device, ref.within)
                    plan.create(link, ip_address=ref, interface=interface)
                elif vrf := ref.kind == "prefix" and plan.take(step, "vrf"):
                    link = Ref("vrf_prefix_assignment", ref.name, within=vrf.name)
                    plan.create(link, prefix=ref, vrf=vrf)
        self._assign_vrfs_to_devices(plan)

    def _assign_vrfs_to_devices(self, plan: SyncPlan) -> None:
        steps = [step for step in plan.of_kind("interface") if step.values.get("vrf")]
        pairs = dict.fromkeys((step.values["vrf"], plan.devices[step.ref.device]) for step in steps)
        devices = {device.id for _, device in pairs} - {None}
        rows = self.rows_with("vrf_device_assignment", "device", devices)
        assigned = {(id_of(row["vrf"]), id_of(row["device"])) for row in rows}
        for vrf, device in pairs:
            if (vrf.id, device.id) not in assigned:
                ref = Ref("vrf_device_assignment", vrf.name, device=device.name)
                plan.create(ref, vrf=vrf, device=device)

    def _location_type(self, plan: SyncPlan) -> Ref:
        for row in self.rows("location_type", name__ie=LOCATION_TYPE, **WITH_LISTS):
            if row["parent"] or "dcim.device" not in row["content_types"]:
                raise InvalidInput(
                    f"There is no location {quoted(plan.site.name)}, and the type {row['name']} "
                    "needs a parent or cannot hold devices. Create the location in Nautobot first."
                )
            self._site_holds = row["content_types"]
            return Ref("location_type", row["name"], row["id"])
        return plan.create(Ref("location_type", LOCATION_TYPE), content_types=SITE_CONTENTS)

    def body(self, ref: Ref, values: Row, *, new: bool) -> Row:
        if "site" in values:
            values["location"] = values.pop("site")
        if "status" in values:
            values["status"] = values["status"].title()
        if ref.kind == "address" and new:
            values["id"] = self._address_id(values["namespace"], ref.name)
        return values


def _name(related: Row) -> str:
    return str(related.get("name") or related["display"])
