"""Sites as a person would enter them, on either server, and what its database then holds."""

import json
import uuid
from itertools import count

_networks = count(1)
_DUMP = r"""
select format('select %L, to_jsonb(t) from %I t', table_name, table_name)
from information_schema.tables where table_schema = 'public' and table_type = 'BASE TABLE'
and table_name !~ 'objectchange|cachedvalue|_job|token|session'
and table_name !~ '^(django|auth_|health|constance)' \gexec
"""
# What a server works out from other objects.
_DERIVED = (
    "device_count",
    "_depth",
    "_children",
    "_config_context_data",
    "_config_context_generation",
)


def database(api):
    """Every row but those of logs and caches, by table and id."""
    script = api.server.host.write("dump.sql", _DUMP)
    rows = {}
    for line in api.server.postgres("psql", "-At", "-vON_ERROR_STOP=1", "-f", script).splitlines():
        table, _, text = line.partition("|")
        row = {name: value for name, value in json.loads(text).items() if name not in _DERIVED}
        rows[table, str(row.get("id", text))] = row
    return rows


class Estate:
    """Its names and addresses are its own, since other tests use the same server."""

    def __init__(self, api):
        self.api, self.is_netbox = api, api.name == "netbox"
        self.word, self.net = f"e{uuid.uuid4().hex[:7]}", f"100.{64 + next(_networks)}"
        self.active = {"status": "active" if self.is_netbox else "Active"}
        self.place = "site" if self.is_netbox else "location"
        self.maker = self.add("dcim/manufacturers", **self.named("Maker"))
        self.model = self.add(
            "dcim/device-types", manufacturer=self.maker, model="S-48", slug=self.word
        )
        self.role = self.new_role("Access Switch")
        if not self.is_netbox:
            held = ["dcim.device", "dcim.rack", "ipam.prefix", "ipam.vlan", "ipam.vlangroup"]
            types = {"content_types": [*held, "circuits.circuittermination"], "nestable": True}
            self.site_type = self.add("dcim/location-types", **self.named("Campus"), **types)
            self.room_type = self.add(
                "dcim/location-types", **self.named("Room"), parent=self.site_type, **types
            )

    def add(self, path, **fields):
        return self.api("POST", f"{path}/", fields)["id"]

    def change(self, path, identifier, **fields):
        self.api("PATCH", f"{path}/{identifier}/", fields)

    def name(self, text):
        return f"{self.word} {text}"

    def named(self, text):
        return {"name": self.name(text), "slug": self.name(text).lower().replace(" ", "-")}

    def new_role(self, name):
        path = "dcim/device-roles" if self.is_netbox else "extras/roles"
        return self.add(path, **self.named(name), content_types=["dcim.device"])

    def site(self, name, **more):
        if self.is_netbox:
            return self.add("dcim/sites", **self.named(name) | more)
        more |= {"location_type": self.site_type, **self.active}
        return self.add("dcim/locations", **self.named(name) | more)

    def room(self, site, name, parent=None):
        fields = {"site": site, "parent": parent}
        if not self.is_netbox:
            fields = {"parent": parent or site, "location_type": self.room_type}
        return self.add("dcim/locations", **self.named(name), **self.active, **fields)

    def device(self, site, name, room=None, **more):
        fields = {self.place: site, "role": self.role, "device_type": self.model, **self.active}
        fields |= {"location": room} if room else {}
        return self.add("dcim/devices", name=name, **fields | more)

    def interface(self, device, name, parent=None, **more):
        fields = {"device": device, "name": name, "type": "1000base-t", **self.active}
        if parent:
            fields |= {
                "type": "virtual",
                "parent" if self.is_netbox else "parent_interface": parent,
            }
        return self.add("dcim/interfaces", **fields | more)

    def prefix(self, site, tail, **more):
        where = (
            {"scope_type": "dcim.site", "scope_id": site} if self.is_netbox else {"location": site}
        )
        return self.add(
            "ipam/prefixes", prefix=f"{self.net}.{tail}", **where, **self.active, **more
        )

    def vlan(self, site, vid):
        return self.add("ipam/vlans", vid=vid, name="staff", **{self.place: site}, **self.active)

    def address(self, interface, tail, **more):
        fields = {"address": f"{self.net}.{tail}", **self.active, **more}
        if self.is_netbox:
            on = {"assigned_object_type": "dcim.interface", "assigned_object_id": interface}
            return self.add("ipam/ip-addresses", **fields, **on if interface else {})
        address = self.add("ipam/ip-addresses", **fields, namespace="Global")
        if interface:
            self.add("ipam/ip-address-to-interface", ip_address=address, interface=interface)
        return address

    def cable(self, one, other):
        ends = {}
        for side, end in (("a", one), ("b", other)):
            if self.is_netbox:
                ends[f"{side}_terminations"] = [{"object_type": "dcim.interface", "object_id": end}]
            else:
                ends[f"termination_{side}_type"] = "dcim.interface"
                ends[f"termination_{side}_id"] = end
        return self.add(
            "dcim/cables", status="connected" if self.is_netbox else "Connected", **ends
        )

    def note(self, device):
        on = {"assigned_object_type": "dcim.device", "assigned_object_id": device}
        path = "extras/journal-entries" if self.is_netbox else "extras/notes"
        return self.add(path, **on, comments="Noisy fan", note="Noisy fan")

    def office(self, name, subnet, vrf=None):
        """Any two have the same device names, interfaces, MACs, serials and VLANs."""
        site = self.site(name)
        cupboard = self.room(site, "Cupboard", parent=self.room(site, "Floor"))
        group = (
            {"scope_type": "dcim.site", "scope_id": site} if self.is_netbox else {"location": site}
        )
        group = self.add("ipam/vlan-groups", **self.named(f"{name} VLANs"), **group)
        self.add("ipam/vlans", vid=20, name="voice", group=group, vlan_group=group, **self.active)
        vlan = self.vlan(site, 10)
        self.prefix(site, f"{subnet}.0/24", vlan=vlan)
        self.prefix(site, f"{subnet}.0/25")
        uplinks = []
        for number, room in ((1, None), (2, cupboard)):
            device = self.device(site, f"sw{number}", room, serial=f"FOC{number}")
            if vrf and not self.is_netbox:
                self.add("ipam/vrf-device-assignments", vrf=vrf, device=device)
            port = {"mode": "access", "untagged_vlan": vlan, "vrf": vrf}
            uplink = self.interface(device, "Gi1", mac_address=f"02:00:00:00:00:0{number}", **port)
            inner = self.interface(device, "Gi1.5", parent=uplink)
            self.change(
                "dcim/devices", device, primary_ip4=self.address(inner, f"{subnet}.{number}/24")
            )
            uplinks.append(uplink)
        self.cable(*uplinks)
        self.add("dcim/console-ports", device=device, name="con0")
        self.note(device)
        return site
