import socket

import pytest

from netscli.core.identify.ssdp import UpnpDevice
from netscli.features.inspect.likely_ports import likely_ports
from tests.network import daemons
from tests.network.hosts import wait_until


def open_ports(inspection):
    return [port["port"] for port in inspection["open_ports"]]


@pytest.mark.slow
def test_a_printers_own_port_is_found_and_gets_no_bytes(lab, tools):
    assert open_ports(tools.call("inspect_host", host=lab.printer.ip)) == [9100]
    assert not lab.printed
    asked = tools.call("inspect_host", host=lab.printer.ip, ports=[22])
    assert [port["port"] for port in asked["ports"]] == [22]


@pytest.mark.slow
def test_a_printing_service_on_an_unusual_port_gets_no_bytes(device, tools):
    heard = []
    device.serve_tcp(4000, lambda peer: heard.append(peer.recv(100)))
    daemons.avahi(device, "labels", {"Labels": ("_pdl-datastream._tcp", 4000)})
    assert open_ports(tools.call("inspect_host", host=device.ip)) == [4000]
    wait_until(lambda: heard, "the connection to end")
    assert not any(heard)


@pytest.mark.slow
def test_a_port_that_was_open_before_is_asked_again(device, netscli):
    device.serve_tcp(7001, socket.socket.close)
    netscli(f"scan {device.ip} -p 7001")
    assert open_ports(netscli(f"inspect {device.ip} --json").json) == [7001]


def test_ssdp_suggests_only_the_devices_own_ports():
    upnp = UpnpDevice(locations=["http://10.0.0.5:8200/a.xml", "http://10.0.0.6:23/", "http://["])
    assert likely_ports("10.0.0.5", None, [], upnp, None).sources == {8200: "announced by SSDP"}
