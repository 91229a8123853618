"""Links from LLDP: joined, kept, and shown."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from netscli.inventory.cabling.links import join
from netscli.inventory.cabling.names import port_key
from netscli.inventory.cabling.results import LldpDevice, LldpNeighbour
from tests.features.report.samples import HOSTILE
from tests.features.topology.cabled import campus, facts_of, switch, topology_of


def cables(found):
    return [
        f"{each.device} {each.port} {'=' if each.both_ends else '>'} {each.peer} {each.peer_port}"
        for each in found.value.links
    ]


def others(found):
    return {each.name: each.status for each in found.value.devices if each.status != "collected"}


def test_each_kind_of_port_has_one_key_and_no_other_kind_has_it():
    kinds = [
        ("GigabitEthernet1/1", "Gi1/1", "gig 1/1", "GE1/1"),
        ("TenGigabitEthernet1/1", "Te1/1", "TenGigE1/1", "Ten-GigabitEthernet1/1"),
        ("TwoGigabitEthernet1/1", "Tw1/1"),
        ("TwentyFiveGigE1/1", "Twe1/1"),
        ("FastEthernet1/1", "Fa1/1"),
        ("FortyGigabitEthernet1/1", "Fo1/1"),
        ("HundredGigE1/1", "Hu1/1"),
        ("Ethernet1/1", "Eth1/1", "Et1/1"),
        ("Ethernet1/10",),
        ("Management1", "Ma1", "mgmt1"),
        ("xe-0/0/2", "xe-0/0/2.0"),
        ("0800.27ca.c5be", "08:00:27:CA:C5:BE"),
    ]
    keys = [{port_key(name) for name in kind} for kind in kinds]
    assert all(len(each) == 1 for each in keys) and len(set.union(*keys)) == len(kinds)


def test_a_link_is_one_link_however_each_end_spells_it():
    found = topology_of(
        switch("Core", ("Ethernet1/1", " SW1.Example.NET. ", "Gi0/1"), ("Ethernet1/2", "ap", "0")),
        switch("sw1", ("GigabitEthernet0/1", "core.example.net", "Eth1/1"), fqdn="sw1.not set"),
    )
    assert cables(found) == ["Core Ethernet1/1 = sw1 GigabitEthernet0/1", "Core Ethernet1/2 > ap 0"]
    assert found.value.peers == {"Core": ["ap", "sw1"], "sw1": ["Core"], "ap": ["Core"]}
    assert (others(found), found.warnings) == ({"ap": "not_collected"}, [])
    assert found.value.mermaid.splitlines()[3:] == [
        '  n2(["ap (not collected)"])',
        '  n0 ---|"Eth1/1 to Gi0/1"| n1',
        '  n0 -.-|"Eth1/2 to 0"| n2',
    ]


def test_ports_announced_by_index_or_mac_and_a_nameless_neighbour_are_matched():
    mac = "00:1B:54:00:00:07"
    found = topology_of(
        switch("a", ("Gi1", "j", "523"), ("Gi2", "j", "524"), ("Gi3", mac, "001b.5400.0007")),
        switch("j", ("xe-0", "a", "Gi2"), ("xe-1", "a", "Gi1"), ("xe-2", "k", "501")),
        switch("k", ("xe-9", "j", "525"), ("xe-7", "a", "Gi3"), macs={"xe-7": mac}),
    )
    assert cables(found) == [
        "a Gi1 = j xe-1",
        "a Gi2 = j xe-0",
        "a Gi3 = k xe-7",
        "j xe-2 = k xe-9",
    ]


def test_cables_that_cannot_be_paired_are_said_to_be_listed_twice():
    found = topology_of(
        switch("j", ("xe-0", "k", "501"), ("xe-1", "k", "502")),
        switch("k", ("xe-0", "j", "601"), ("xe-1", "j", "602")),
    )
    assert len(cables(found)) == 4 and "listed twice between: j and k" in found.warnings[0]


def test_namesakes_are_told_apart_by_who_hears_back_and_otherwise_left_ambiguous():
    found = topology_of(
        switch("core", *((f"Gi{number}", "Switch", "Gi1") for number in (1, 2, 3))),
        one=switch("Switch", ("Gi1", "core", "Gi2"), ("Gi5", "Switch", "Gi5")),
        two=switch("Switch", ("Gi1", "core", "Gi1"), ("Gi5", "Switch", "Gi5")),
    )
    assert cables(found) == [
        "core Gi1 = two Gi1",
        "core Gi2 = one Gi1",
        "core Gi3 > Switch (on core Gi3) Gi1",
        "one Gi5 = two Gi5",
    ]
    assert found.value.devices[-1].could_be == ["one", "two"]
    assert "share a host name" in found.warnings[0] and "nothing shows" in found.warnings[1]


def test_a_namesake_that_was_not_collected_is_not_taken_for_the_one_that_was():
    found = topology_of(
        switch("core", ("Gi1", "sw", "Gi1"), ("Gi2", "sw", "Gi1"), ("Gi3", "sw.b.test", "Gi7")),
        switch("sw", ("Gi1", "core", "Gi1"), fqdn="sw.a.test"),
    )
    assert found.value.peers["sw"] == ["core"] and len(cables(found)) == 3
    assert others(found) == {"sw (on core Gi2)": "ambiguous", "sw.b.test": "not_collected"}


def test_a_stranger_is_one_device_with_or_without_its_domain_but_addresses_are_not_shortened():
    heard = ["srv", "SRV.example.test", "10.0.0.1", "10.0.0.2", "", ""]
    found = topology_of(switch("a", *((f"p{n}", name, f"e{n}") for n, name in enumerate(heard))))
    unnamed = {"unnamed (on a p4)", "unnamed (on a p5)"}
    assert others(found).keys() == {"srv", "10.0.0.1", "10.0.0.2", *unnamed}


def test_a_router_collected_at_two_addresses_is_one_device():
    same = {"serial_number": "A1"}
    found = topology_of(
        switch("r", ("Gi1", "sw", "Gi1"), host="10.0.0.1", **same),
        switch("sw", ("Gi1", "r", "Gi1")),
        again=switch("r", ("Gi1", "sw", "Gi1"), host="10.0.1.1", **same),
    )
    assert cables(found) == ["r Gi1 = sw Gi1"] and "shown once" in found.notes[0]


@settings(max_examples=60)
@given(st.lists(st.tuples(*[st.integers(0, 14)] * 2), min_size=1, max_size=30), st.integers(0, 5))
def test_any_cabling_gives_each_cable_once(pairs, uncollected):
    heard = {}
    for number, (one, other) in enumerate(pairs):
        near, far = 2 * number, 2 * number + 1
        heard.setdefault(one, []).append(
            LldpNeighbour(f"Ethernet{near}", f"S{other}.test", f"Et{far}")
        )
        heard.setdefault(other, []).append(LldpNeighbour(f"Ethernet{far}", f"s{one}", f"eth{near}"))
    cabling = join(
        [
            LldpDevice(name=f"s{n}", hostname=f"s{n}", heard=heard[n])
            for n in heard
            if n >= uncollected
        ]
    )
    assert len(cabling.links) == sum(max(pair) >= uncollected for pair in pairs)
    assert sum(e.both_ends for e in cabling.links) == sum(min(p) >= uncollected for p in pairs)
    assert not cabling.doubts


def test_a_device_collected_again_replaces_its_links_and_an_unreachable_one_keeps_them():
    topology_of(**facts_of([("a", "b"), ("b", "c"), ("a", "d")])["devices"])
    topology_of(switch("A", ("Gi1/0/9", "new", "eth0")), switch("c") | {"lldp_neighbors": None})
    topology_of(switch("d"))
    found = topology_of()
    assert found.value.peers == {
        "A": ["b", "new"],
        "b": ["A", "c"],
        "c": ["b"],
        "d": [],
        "new": ["A"],
    }
    assert [each.outdated for each in found.value.links] == [False, True, False]
    assert "no longer reports" in found.warnings[0]


@pytest.mark.parametrize(
    ("name", "host", "serial", "kept"),
    [
        ("renamed", "10.0.0.1", "A1", ["renamed"]),
        ("sw", "10.0.0.2", "A1", ["sw"]),
        ("sw", "10.0.0.1", "B2", ["sw"]),
        ("sw", None, "Unknown", ["sw"]),
        ("sw", "10.9.0.1", "B2", ["sw (10.0.0.1)", "sw (10.9.0.1)"]),
        ("other", "10.0.0.1", "B2", ["other", "sw"]),
    ],
)
def test_two_of_name_address_and_serial_make_the_same_device(name, host, serial, kept):
    topology_of(switch("sw", host="10.0.0.1", serial_number="A1"))
    topology_of(switch(name, host=host, serial_number=serial))
    assert list(topology_of().value.peers) == kept


def test_with_history_off_or_damaged_links_are_given_and_not_kept(monkeypatch, tmp_path):
    path, one = tmp_path / "history", switch("a", ("1", "b", "2"))
    monkeypatch.setenv("NETSCLI_HISTORY_FILE", str(path))
    monkeypatch.setenv("NETSCLI_HISTORY", "0")
    assert cables(topology_of(one)) == ["a 1 > b 2"]
    assert "No links are kept" in topology_of().warnings[1] and not path.exists()
    monkeypatch.setenv("NETSCLI_HISTORY", "1")
    path.write_text("someone's notes")
    found = topology_of(one)
    assert cables(found) == ["a 1 > b 2"] and "were not kept" in found.warnings[0]


def test_names_stay_text_in_mermaid():
    name = HOSTILE + '"]\nclick n0 "x" %%{init}%% `*a*` #quot; |'
    lines = topology_of(switch(name, (name, "end", name))).value.mermaid.splitlines()
    text = r"(?:[A-Za-z0-9/.-]|#\d+;)+"
    assert len(lines) == 4 and re.fullmatch(rf'  n0\["{text}"\]', lines[1])
    assert re.fullmatch(rf'  n0 -\.-\|"{text} to {text}"\| n1', lines[3])


def test_the_tool_gives_sixty_switches_whole_and_pages_a_thousand(tools, monkeypatch):
    monkeypatch.setenv("NETOPS_USERNAME", "reader")
    tree = [(f"sw{number // 2}", f"sw{number}") for number in range(2, 1001)]
    found = tools.call("get_topology", facts_data=facts_of(tree[:59]))
    assert len(found["links"]) == 59 and not found.get("truncated")
    assert tools.call("get_topology")["mermaid"] == found["mermaid"]
    found = tools.call("get_topology", facts_data=facts_of(tree))
    assert len(json.dumps(found, separators=(",", ":"))) < 42_000
    totals = {each["path"]: each["total"] for each in found["more"]}
    assert (totals["links"], totals["mermaid_lines"]) == (999, 2000)


@pytest.mark.slow
def test_the_command_shows_keeps_draws_and_forgets(netscli, tmp_path):
    facts = campus()
    facts["devices"]["shed"]["lldp_neighbors"]["Gi9"] = [{"hostname": "\x1b[2Jx", "port": "1"}]
    facts["collection_summary"] = {"failures": [{"host": "10.0.0.9", "port": 22, "reason": "no"}]}
    shown = netscli("topology -", typed=json.dumps(facts).encode(), status=3)
    assert "154 links, 60 devices, 33 neighbours not collected" in shown.out
    assert ".[2Jx" in shown.out and "10.0.0.9" in shown.err
    assert netscli("topology --mermaid").out.startswith("graph LR\n")
    assert "cabling of 60 devices" in netscli(f"report -o {tmp_path}/page.html").out
    assert "nothing was forgotten" in netscli("topology --forget shed --forget x", status=1).err
    left = netscli("topology --forget SHED --json").json
    assert {"name": "shed.example.test", "status": "not_collected"} in left["devices"]
