import json
import threading
from dataclasses import dataclass

import pytest

import netscli
from netscli.features.facts.run import MAX_DEVICES, _read_devices
from netscli.features.facts.spec import FactsArgs
from netscli.features.facts.store import given_facts
from netscli.integrations.devices.results import SshDevice
from netscli.runtime import Call
from tests.integrations.devices.calls import collect, reasons, row, wait_until
from tests.integrations.devices.site import Switch, make_switch
from tests.integrations.devices.ssh import INVALID, Box


def read(tools, **source):
    runtime = tools.server.runtime
    return given_facts(FactsArgs(**source), Call(runtime.new_run(), runtime))


@pytest.mark.slow
def test_facts_say_what_the_switches_hold(tools, site_of):
    site = site_of(2)
    site["sw02"].interfaces["Vlan1"].addresses.append("2001:db8::2/64")
    found = tools.call("collect_facts", devices=site.devices * 2)
    assert found["collection_summary"] == {"successful": 2, "failed": 0, "failures": []}
    assert (found["warnings"], "summarised" in found) == ([], False)
    switch = found["devices"]["sw02"]
    assert (switch["host"], switch["port"]) == ("127.20.0.2", 22)
    assert switch["facts"]["serial_number"] == "FOC2101X002"
    assert switch["interfaces"]["Vlan1"]["mac_address"] == "00:1B:54:02:01:01"
    assert switch["interfaces_ip"]["Vlan1"] == {
        "ipv4": {"127.20.0.2": {"prefix_length": 26}},
        "ipv6": {"2001:db8::2": {"prefix_length": 64}},
    }
    assert switch["vlans"]["30"]["name"] == "guests"
    assert switch["lldp_neighbors"] == {
        "GigabitEthernet1/0/1": [{"hostname": "sw01.example.net", "port": "Gi1/0/2"}]
    }
    assert switch["network_instances"]["GUEST"]["state"] == {"route_distinguisher": "65000:30"}
    assert switch["environment"]["cpu"] == {"0": {"%usage": 7.0}}
    assert read(tools, facts_id=found["facts_id"]) == read(tools, facts_data=found)


@pytest.mark.slow
def test_each_bad_device_fails_alone_with_its_reason(tools, start):
    good, router = start(make_switch(1)), start(Box())
    bad = {
        "hung up": row(start(Box(down=True))),
        "did not accept the password": row(start(Box(password="another"))),
        "No facts, as cisco_ios": row(start(Box())),
        "is cisco_ios, not cisco_nxos": row(start(make_switch(2)), "cisco_nxos"),
        "no host name": row(start(Box(outputs={"show version": "ok"})), "cisco_nxos"),
        "with no @": {"host": "netops:hunter2@127.0.0.1", "port": 3},
        "Connection refused": {"host": "127.0.0.1", "port": 1},
        "out of range": {"host": "127.0.0.1", "port": 70_000},
        "printer": {"host": "127.0.0.1", "port": 9100},
        "check the host key": row(router, "juniper_junos"),
        "not 'linux'": {"host": "127.0.0.1", "port": 2, "device_type": "linux"},
    }
    found = tools.call(
        "collect_facts", devices=[*bad.values(), row(good, " IOS ") | {"port": str(good.port)}]
    )
    assert (list(found["devices"]), found["partial"], router.logins) == (["sw01"], True, [])
    failures = {each["port"]: each["reason"] for each in found["collection_summary"]["failures"]}
    for reason, device in bad.items():
        assert reason in failures[device["port"]]
    assert "hunter2" not in json.dumps(found)


@pytest.mark.slow
def test_a_getter_that_failed_is_null_and_said_while_an_empty_one_is_empty(tools, start):
    outputs = {
        "show vlan all-ports": INVALID,
        "show ip interface": "Command authorization failed.",
        "show memory statistics": "",
    }
    found = collect(tools, start(make_switch(1, outputs=outputs)))
    switch = found["devices"]["sw01"]
    assert [part for part, value in switch.items() if value is None] == list(switch["not_read"])
    assert list(switch["not_read"]) == ["interfaces_ip", "vlans", "environment"]
    assert (switch["lldp_neighbors"], found["partial"]) == ({}, True)
    assert found["warnings"][0] == (
        "No interfaces_ip from sw01: The account may not run 'show ip interface'."
    )


@dataclass(kw_only=True)
class Stalling(Switch):
    """Falls silent at the VLANs, then hangs up."""

    released: threading.Event

    def answer(self, command):
        if command == "show vlan all-ports":
            self.released.wait(30)
            raise EOFError
        return super().answer(command)


@pytest.fixture
def stalling(start):
    switch = start(Stalling(**vars(make_switch(9)), released=threading.Event()))
    yield switch
    switch.released.set()


@pytest.mark.slow
@pytest.mark.parametrize("reason", ["closed the session", "did not finish an answer"])
def test_a_session_lost_half_way_keeps_what_was_read(tools, stalling, monkeypatch, reason):
    monkeypatch.setenv("NETOPS_TIMEOUT", "3")
    if "closed" in reason:
        stalling.released.set()
    switch = collect(tools, stalling)["devices"]["sw09"]
    assert (len(switch["interfaces"]), switch["vlans"], switch["lldp_neighbors"]) == (
        10,
        None,
        None,
    )
    assert reason in switch["not_read"]["lldp_neighbors"]


@pytest.mark.slow
def test_a_long_collection_becomes_a_job_that_can_be_cancelled(tools, start, stalling, monkeypatch):
    monkeypatch.setenv("NETSCLI_MCP_CALL_TIMEOUT", "1")
    job = collect(tools, start(make_switch(1)), stalling)["job_id"]
    wait_until(lambda: tools.call("get_job", job_id=job)["doing"] == "reading devices: 1 of 2")
    ended = tools.call("cancel_job", job_id=job)
    assert (ended["status"], list(ended["result"]["devices"])) == ("cancelled", ["sw01"])
    assert reasons(ended["result"]) == ["Stopped on request."]


@pytest.mark.slow
def test_namesakes_keep_their_names_in_any_order(tools, site_of):
    site = site_of(2)
    site.switches[0].hostname, site.switches[1].hostname = "Switch", "switch"
    found = tools.call("collect_facts", devices=site.devices[::-1])
    serials = {name: each["facts"]["serial_number"] for name, each in found["devices"].items()}
    assert serials == {"Switch@127.20.0.1": "FOC2101X001", "switch@127.20.0.2": "FOC2101X002"}
    assert "share a host name" in found["warnings"][0]


@pytest.mark.slow
def test_sixty_switches_are_summarised_and_can_be_paged(tools, site_of):
    site = site_of(60)
    listed = tools.call("discover_subnet", subnet=site.subnet)["results"]
    found = tools.call("collect_facts", devices=listed)
    assert (found["summarised"], len(found["devices"]), "truncated" in found) == (True, 60, False)
    page = tools.call("get_collected_facts", facts_id=found["facts_id"])
    rows = page["results"]
    while page.get("truncated"):
        page = tools.call(
            "get_more_results", result_id=page["result_id"], offset=page["next_offset"]
        )
        rows += page["results"]
    assert [(each["name"], len(each["interfaces"])) for each in rows] == [
        (each.hostname, 10) for each in site.switches
    ]
    (one,) = tools.call(
        "get_collected_facts", facts_id=found["facts_id"], device="SW07", part="vlans"
    )["results"]
    assert (list(one["vlans"]), "interfaces" in one) == (["1", "10", "30"], False)


def test_a_bare_address_is_told_what_a_device_looks_like(tools):
    assert "with host, port, device_type" in tools.error("collect_facts", devices=["127.0.0.1"])


def test_too_many_devices_are_refused_at_once(tools):
    many = [{"host": "127.0.0.1"}] * (MAX_DEVICES + 1)
    assert "4,096" in tools.error("collect_facts", devices=many)


def test_a_typed_list_of_devices_may_spell_its_keys_otherwise(tools, tmp_path):
    path = tmp_path / "devices.json"
    path.write_text('[{"host": "sw1", "Port": "2222", "Device-Type": "cisco_ios"}]')
    devices = _read_devices(str(path), tools.server.runtime.new_run())
    assert devices == [SshDevice("sw1", 2222, "cisco_ios")]


@pytest.mark.slow
def test_each_command_feeds_the_next(netscli, tools, site_of, tmp_path):
    site = site_of(2)
    listed = netscli(f"ssh-discover {site.subnet} --json")
    collected = netscli("facts - --json", typed=listed.out.encode("utf-16"))
    assert listed.err + collected.err == ""
    (tmp_path / "facts.json").write_text(collected.out)
    facts = read(tools, facts=str(tmp_path / "facts.json"))
    assert facts.devices["sw02"].vlans[10].name == "staff"
    assert json.loads(listed.out) == site.devices


@pytest.mark.slow
def test_the_libraries_print_nothing_of_a_broken_server(netscli, start):
    port = start(Box(down=True)).port
    failed = netscli(
        "facts -", typed=json.dumps([{"host": "127.0.0.1", "port": port}]).encode(), status=1
    )
    assert (
        failed.err
        == f"warning: 127.0.0.1:{port}: It hung up or fell silent before SSH was set up.\n"
    )


@pytest.mark.slow
def test_each_function_feeds_the_next(site_of):
    site = site_of(2)
    collected = netscli.facts(netscli.ssh_discover(site.subnet).value).value
    assert collected.devices["sw02"]["facts"]["serial_number"] == "FOC2101X002"
    for facts in (collected, collected.facts_id):
        assert netscli.topology(facts).value.peers == {"sw01": ["sw02"], "sw02": ["sw01"]}


@pytest.mark.slow
def test_the_function_takes_one_host_with_its_port(start):
    switch = start(make_switch(1))
    found = netscli.facts(f"{switch.host}:{switch.port}", device_type="cisco_ios")
    assert list(found.value.devices) == ["sw01"]
