"""Real scans of small networks."""

import pytest

from netscli import settings
from netscli.inventory.since import BEGINNING
from netscli.inventory.store import Inventory
from tests.network.hosts import Switch

RANGE = "10.9.0.0/28"


@pytest.fixture
def site(alone, spare):
    switch = spare(Switch)
    switch.plug(alone, "10.9.0.2/28")

    def join(last, number):
        host = spare("device")
        switch.plug(host, f"10.9.0.{last}/28", mac=f"02:09:00:00:00:{number:02x}")
        return host

    return join


def inventory():
    return Inventory(settings.load().history_file)


def told():
    return [(each.kind, each.ip, each.port) for each in inventory().changes(BEGINNING)[0]][::-1]


@pytest.mark.slow
def test_a_device_comes_moves_and_goes_but_not_while_it_is_excluded(site, netscli):
    site(1, 1)
    netscli(f"discover {RANGE}")
    device = site(5, 5)
    netscli(f"discover {RANGE}")
    device.configure("addr flush dev eth0", "addr add 10.9.0.6/28 dev eth0")
    netscli(f"discover {RANGE}")
    device.configure("link set eth0 down")
    netscli(f"discover {RANGE}")
    netscli(f"discover {RANGE} --exclude 10.9.0.6")
    assert told() == [("new", "10.9.0.6", None), ("moved", "10.9.0.6", None)]
    netscli(f"discover {RANGE}")
    assert told()[2:] == [("gone", "10.9.0.6", None)]


@pytest.mark.slow
def test_ports_open_and_close_but_not_because_the_host_is_down(site, netscli):
    device = site(5, 5)
    first = device.listen(7001)
    scan = "scan 10.9.0.5 -p 7000-7099 --open --no-identify --timeout 100"
    netscli(scan)
    first.close()
    device.listen(7002)
    netscli(f"sweep {RANGE} -p 7000-7099 --no-identify")
    device.configure("link set eth0 down")
    netscli(scan)
    assert told() == [("port_opened", "10.9.0.5", 7002), ("port_closed", "10.9.0.5", 7001)]


def test_every_kind_of_scan_and_both_families_find_the_same_devices(lab, tools):
    tools.call("scan_ports", host=lab.web.ipv6, ports=[443])
    tools.call("inspect_host", host=lab.web.ip, ports=[22])
    tools.call("discover_network", subnet=lab.far.ip)
    far, web = inventory().devices()[0]
    assert (far.ip, far.mac) == (lab.far.ip, None)
    assert (web.addresses, web.mac) == ([lab.web.ip, lab.web.ipv6], lab.web.mac)
    assert [each.certificate for each in web.services] == [None, "web.office.test"]
    assert told() == []


def test_nothing_is_written_when_history_is_off(netscli, monkeypatch):
    monkeypatch.setenv("NETSCLI_HISTORY", "0")
    assert netscli("scan 127.0.0.1 -p 9 --json").json
    assert not settings.load().history_file.exists()


def test_each_range_of_an_interface_names_the_devices_in_it(site, alone, tools):
    alone.configure("addr add 10.8.0.2/29 dev eth0")
    site(5, 5)
    site(6, 6).configure("addr flush dev eth0", "addr add 10.8.0.6/29 dev eth0")
    for address in ("10.8.0.6", "10.9.0.5"):
        tools.call("scan_ports", host=address, ports=[9])
    named = {device.ip: device.network for device in inventory().devices()[0]}
    assert named == {"10.8.0.6": "10.8.0.0/29", "10.9.0.5": RANGE}
