"""Replies that each call of `apis` understands, cut down to the fields that we read."""

import json

from tests.fuzz.integrations import openapi_seeds


def pages(**rows):
    """A path is written with `__` for its slash and `_` for a hyphen."""
    return {
        name.replace("__", "/").replace("_", "-"): {"count": 1, "next": None, "results": [row]}
        for name, row in rows.items()
    }


def only(replies, *words):
    return {path: reply for path, reply in replies.items() if any(word in path for word in words)}


def named(key, name, **more):
    return {"id": key, "name": name, "display": name, **more}


def link(path, key):
    return {"id": key, "url": f"/api/{path}/{key}/"}


def _calls(replies, site, purged):
    searched = only(replies, site, "roles", "addresses", "devices", "manufacturers")
    return [
        ("status", only(replies, "status", site)),
        ("search", searched),
        ("sync", replies | {"POST ipam/vlans 400": {"vid": ["In use."]}}),
        ("drift", replies),
        ("range", only(replies, "addresses", "interfaces", "devices", "namespaces")),
        ("purge", only(replies, site, *purged) | {"DELETE dcim/devices/1 409": {"detail": "No."}}),
    ]


ACTIVE = {"value": "active"}
DEVICE = {"serial": "A", "primary_ip4": None, "primary_ip6": None, "virtual_chassis": None}
PORT = {"type": {"value": "other"}, "enabled": True, "description": "", "mtu": 1, "speed": 1}
PORT |= {"mac_address": "02:00:00:00:00:02"}
NETBOX = {"status": {"netbox-version": "4.7.3"}}
_site, _switch = (
    named(1, "Leeds") | link("dcim/sites", 1),
    named(1, "sw1") | link("dcim/devices", 1),
)
_maker, _vrf = named(1, "Cisco", slug="cisco"), named(1, "blue", rd="1:1")
_port = named(1, "Gi1", device=_switch) | link("dcim/interfaces", 1)
_type = {"id": 1, "model": "C9300", "slug": "c", "part_number": "", "manufacturer": _maker}
_scope = {"scope_type": "dcim.site", "scope_id": 1}
_held = {
    "assigned_object_type": "dcim.interface",
    "assigned_object_id": 1,
    "assigned_object": _port,
}
_netbox = NETBOX | pages(
    dcim__sites=named(1, "Leeds", slug="leeds"),
    dcim__device_roles=named(1, "Switch", slug="switch"),
    dcim__manufacturers=_maker,
    dcim__device_types=_type,
    dcim__devices=_switch | DEVICE | {"site": _site, "status": ACTIVE, "device_type": _type},
    dcim__interfaces=_port | PORT | {"vrf": _vrf, "mac_addresses": [{"mac_address": "02"}]},
    ipam__vrfs=_vrf,
    ipam__vlan_groups={"id": 1, **_scope},
    ipam__vlans=named(1, "a", vid=8, status=ACTIVE, site=None, group={"id": 1}),
    ipam__prefixes=named(1, "a", prefix="10.0.0.0/24", status=ACTIVE, vrf=_vrf, scope=_site)
    | _scope,
    ipam__ip_addresses=named(1, "a", address="10.0.0.1/24", status=ACTIVE, vrf=_vrf, role=None)
    | _held,
)
NETBOX_RECORDS = _calls(_netbox, "sites", ("devices", "interfaces", "prefixes", "addresses"))

_active, _place = named("s", "Active"), named("l", "Leeds") | link("dcim/locations", "l")
_space, _switch = {"namespace": {"id": "n"}}, named("d", "sw1") | link("dcim/devices", "d")
_port = named("i", "Gi1", device=_switch) | link("dcim/interfaces", "i")
_type = {"id": "t", "model": "C9300", "part_number": "", "manufacturer": {"id": "m"}}
_holds = ["dcim.device", "ipam.prefix", "ipam.vlan"]
_nautobot = {"status": {"nautobot-version": "3.0.1"}} | pages(
    extras__statuses=_active,
    extras__roles=named("r", "Switch"),
    dcim__location_types=named("k", "Site", parent=None, content_types=_holds),
    dcim__locations=_place | {"location_type": {"id": "k"}, "parent": None},
    dcim__manufacturers=named("m", "Cisco"),
    dcim__device_types=_type,
    dcim__devices=_switch | DEVICE | {"location": _place, "status": _active, "device_type": _type},
    dcim__interfaces=_port | PORT | {"vrf": None},
    ipam__namespaces=named("n", "Global", location=None),
    ipam__vrfs=named("v", "blue", rd="1:1", **_space),
    ipam__vrf_device_assignments={"id": "x", "vrf": {"id": "v"}, "device": {"id": "d"}},
    ipam__vlans=named("w", "a", vid=8, status=_active, locations=[_place]),
    ipam__prefixes=named("p", "a", prefix="10.0.0.0/24", status=_active, locations=[_place])
    | {"vrfs": [{"id": "v"}], "type": {"value": "network"}, **_space},
    ipam__ip_addresses=named("a", "a", address="10.0.0.1/24", status=_active, type="host")
    | {"parent": _space, "interfaces": [_port], "vm_interfaces": [], "role": None},
)
_by_graphql = _port | PORT | {"type": "OTHER", "vrf": None}
NAUTOBOT_RECORDS = [
    *_calls(_nautobot, "location", ("devices", "interfaces", "prefixes", "addresses")),
    ("graphql", _nautobot | {"POST graphql": {"data": {"interfaces": [_by_graphql]}}}),
]

_field = {"name": "a", "type": {"value": "text"}, "filter_logic": {"value": "exact"}}
_script = {"id": 7, "module": 3, "display": "DryRun (netscli_dry_run)"}
_script |= {"description": "Tries one write for netscli and rolls it back. Revision 1."}
_job = {"id": 1, "object_type": "extras.script", "status": {"value": "completed"}, "error": "a"}
_tried = NETBOX | pages(extras__scripts=_script, core__jobs=_job | {"data": {"output": "OUTPUT"}})
_others = [{"object_type": "dcim.device", "count": 1, "first": [{"id": 1}]}]
_peer = {"connected": True, "groups": [{"id": "g"}], "local_flags": {"disable_dns": True}}
_rule = {"enabled": True, "action": "accept", "bidirectional": True, "protocol": "tcp"}
_rule |= {"ports": ["22"], "sources": [{"id": "g"}], "destinations": [{"id": "g"}]}
_policy = {"name": "a", "enabled": True, "rules": [_rule], "source_posture_checks": ["c"]}
TOOLS = [
    (
        "list",
        NETBOX
        | pages(extras__custom_fields=_field | {"object_types": ["dcim.site"]})
        | {"schema": json.loads(openapi_seeds()[0])}
        | {"dcim/sites": {"count": 1, "next": None, "previous": None, "results": [{"a": [1]}]}},
    ),
    (
        "plugin",
        NETBOX
        | pages(
            core__object_types={
                "app_label": "a",
                "model": "b",
                "rest_api_endpoint": "/api/plugins/a",
            }
        )
        | {"plugins/a/1": {"id": 1, "secret": "a"}},
    ),
    ("update", {"PATCH dcim/sites/1": {"id": 1, "tags": [{"password": "a"}]}}),
    ("dry run", _tried | {"verdict": {"status": 200, "before": {"a": 1}, "after": {"a": [2]}}}),
    ("dry run", _tried | {"verdict": {"status": 400, "errors": {"a": [{"b": ["No"]}]}}}),
    ("dry run", _tried | {"verdict": {"status": 409, "protected_by": _others}}),
    ("install", only(_tried, "status", "scripts")),
    (
        "peer",
        {
            "peers": [
                _peer | {"id": "1", "name": "a", "ip": "100.64.0.1"},
                _peer | {"id": "2", "name": "b", "ip": "100.64.0.2", "dns_label": "b.test"},
            ],
            "policies": [_policy],
        },
    ),
    ("policy", {"POST policies": _policy}),
]
