"""Reading interfaces by GraphQL must give the plan and the drift that REST alone gives."""

import math
from contextlib import contextmanager

import pytest

import netscli
from netscli.core.errors import CouldNotTest
from netscli.features.sync import nautobot as adapter
from netscli.features.sync import nautobot_interfaces
from netscli.integrations.rest import ApiError, RestClient
from tests.clients import forget_api_settings
from tests.records.estate import Estate, database

TOKEN = "c" * 40
READER = f"""
from nautobot.users.models import Token, User
Token(user=User.objects.create(username="reader"), key={TOKEN!r}, write_enabled=False).save()
"""
VIEWED = [
    *("dcim.location", "dcim.locationtype", "dcim.manufacturer", "dcim.devicetype"),
    *("extras.role", "extras.status", "ipam.vlan", "ipam.namespace"),
    *("ipam.ipaddress", "ipam.vrfdeviceassignment"),
]
PORT = {"is_enabled": True, "description": "", "mtu": 1500, "speed": 1000.0}


class Campus:
    """A stack of sw1 and sw2, a lone sw3, and a namesake of sw3 at another site."""

    def __init__(self, api):
        self.api, estate = api, Estate(api)
        self.name = estate.name("Campus")
        site = estate.site("Campus")
        sw1, sw2, sw3 = (estate.device(site, f"sw{n}") for n in (1, 2, 3))
        stack = estate.add("dcim/virtual-chassis", name=estate.word)
        for position, member in enumerate((sw1, sw2), 1):
            estate.change("dcim/devices", member, virtual_chassis=stack, vc_position=position)
        estate.change("dcim/virtual-chassis", stack, master=sw1)
        vrf = estate.add("ipam/vrfs", name=estate.word, namespace="Global")
        estate.add("ipam/vrf-device-assignments", vrf=vrf, device=sw3)
        estate.interface(sw1, "Gi1/1", mtu=1500, speed=1_000_000, mac_address="02:00:00:00:00:aa")
        estate.interface(sw2, "Gi2/1", mtu=9000, enabled=False, description="é")
        seen = estate.add("ipam/vrfs", name="seen", namespace="Global")
        estate.add("ipam/vrf-device-assignments", vrf=seen, device=sw3)
        estate.interface(sw3, "Gone", type="virtual", mtu=1500, vrf=seen)
        estate.interface(sw3, "Gi1", mtu=1500, speed=1_000_000, vrf=vrf)
        for name, kind in (("Po1", "lag"), ("Radio", "ieee802.11ac")):
            estate.interface(sw3, name, type=kind, mtu=1500)
        foreign = estate.interface(estate.device(estate.site("Annex"), "sw3"), "Gi9")
        estate.prefix(site, "0.0/24")
        estate.address(foreign, "0.9/24")
        self.address = f"{estate.net}.0.9"
        stacked = {"Gi1/1": PORT | {"mac_address": "0200.0000.00aa"}, "Gi2/1": PORT}
        lone = dict.fromkeys(("Gi1", "Gi9", "Po1", "Radio"), PORT)
        instances = {"default": {"type": "DEFAULT_INSTANCE", "interfaces": {"interface": lone}}}
        claimed = {"ipv4": {self.address: {"prefix_length": 24}}}
        devices = {
            "sw1": {"interfaces": stacked, "interfaces_ip": {"Gi1/1": claimed}},
            "sw3": {"interfaces": lone, "network_instances": instances},
        }
        self.facts = {"devices": devices}
        api.server.manage("shell", "-c", READER)

    def plan(self):
        return netscli.sync(self.facts, self.name).value

    def drift(self):
        return netscli.drift(self.facts, site=self.name).value.drift

    @contextmanager
    def permitted(self, **constraints):
        """Lets the reader view everything, or by kind what a constraint allows, or False."""
        kinds = ("dcim.device", "dcim.interface", "ipam.vrf", "ipam.prefix")
        kinds = {kind: constraints.get(kind.partition(".")[2]) for kind in kinds}
        grants = [(VIEWED, None), *(([kind], only) for kind, only in kinds.items())]
        (user,) = self.api("GET", "users/users/?username=reader")["results"]
        grant = {"actions": ["view"], "users": [user["id"]]}
        bodies = [
            grant | {"name": types[0], "object_types": types, "constraints": only}
            for types, only in grants
            if only is not False
        ]
        made = self.api("POST", "users/permissions/", bodies)
        try:
            yield
        finally:
            self.api("DELETE", "users/permissions/", [{"id": each["id"]} for each in made])


@pytest.fixture(scope="module")
def entered_campus(running_nautobot, records_host):
    with records_host.entered():
        return Campus(running_nautobot)


@pytest.fixture
def campus(entered_campus, nautobot, monkeypatch):
    monkeypatch.setenv("NAUTOBOT_TOKEN", TOKEN)
    monkeypatch.setattr(adapter, "FEWEST_FOR_GRAPHQL", 1)
    monkeypatch.setattr(nautobot_interfaces, "ROWS_A_QUERY", 4)
    forget_api_settings()
    return entered_campus


def by_rest(find, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(adapter, "FEWEST_FOR_GRAPHQL", math.inf)
        return find()


def test_a_read_only_token_finds_the_same_by_graphql_and_writes_nothing(campus, monkeypatch):
    with campus.permitted():
        plan, drift = by_rest(campus.plan, monkeypatch), by_rest(campus.drift, monkeypatch)
        stored = database(campus.api)
        monkeypatch.setattr(adapter.NautobotAdapter, "interfaces", None)  # No falling back.
        assert (campus.plan(), campus.drift()) == (plan, drift)
        assert database(campus.api) == stored
    assert {(row.state, row.device, row.name, row.field) for row in drift} == {
        *(("changed", "sw2", "Gi2/1", each) for each in ("enabled", "description", "mtu", "speed")),
        ("changed", "sw3", "Gi1", "vrf"),
        ("conflict", "sw1", f"{campus.address}/24", None),
        ("undocumented", "sw3", "Gi9", None),
        ("only_documented", "sw3", "Gone", None),
    }


@pytest.mark.parametrize(
    "constraint",
    [
        {"vrf": {"name": "seen"}},
        {"device": {"name__in": ["sw1", "sw3"]}},
        {"interface": {"mtu": 1500}},
    ],
    ids=lambda constraint: next(iter(constraint)),
)
def test_what_a_constraint_hides_looks_as_it_does_by_rest(campus, monkeypatch, constraint):
    with campus.permitted(**constraint):
        found = campus.drift()
        assert found == by_rest(campus.drift, monkeypatch)
    rows = {(row.state, row.name) for row in found}
    assert {("changed", "Gi1"), ("conflict", f"{campus.address}/24")} <= rows


def test_an_address_in_a_hidden_prefix_is_a_clear_error(campus):
    with campus.permitted(prefix={"prefix_length": 1}), pytest.raises(CouldNotTest, match="hides"):
        campus.plan()


def test_a_token_that_may_view_no_interface_is_an_error_and_not_an_empty_site(campus):
    with campus.permitted(interface=False), pytest.raises(ApiError, match=r"403.*NAUTOBOT_TOKEN"):
        campus.plan()


@pytest.mark.parametrize("query", ["{ no_such_field }", '{ interfaces(name: ["none"]) { id } }'])
def test_rest_is_used_if_graphql_fails_or_leaves_rows_out(campus, monkeypatch, query):
    graphql = RestClient.graphql
    monkeypatch.setattr(RestClient, "graphql", lambda self, _, *more: graphql(self, query, *more))
    with campus.permitted():
        assert campus.plan() == by_rest(campus.plan, monkeypatch)
