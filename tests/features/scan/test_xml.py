"""`--xml`, judged by nmap's own DTD, by ndiff and by python-libnmap."""

import signal
import subprocess

import pytest
from libnmap.parser import NmapParser
from lxml import etree

from tests import terminal
from tests.network.hosts import require, wait_until

pytestmark = pytest.mark.slow


def read(xml):
    require("nmap")
    etree.DTD("/usr/share/nmap/nmap.dtd").assertValid(etree.fromstring(xml.encode()))
    return NmapParser.parse_fromstring(xml)


@pytest.mark.parametrize(
    ("ours", "nmaps"),
    [
        ("scan web -p 1-1024 --no-identify", "web -p 1-1024"),
        ("scan -n {net}.10,30 -p 22,25,53 --no-identify", "-n {net}.10,30 -p 22,25,53"),
        ("sweep {net}.9-11 -p 22,23,443 --no-identify", "{net}.9-11 -p 22,23,443"),
        ("inspect web -p T:22,U:53", "web -sS -sU -p T:22,U:53"),
        ("discover {net}.9-11", "-sn {net}.9-11"),
    ],
)
def test_ndiff_finds_no_change_from_nmaps_own_scan(lab, netscli, tmp_path, ours, nmaps):
    require("nmap", "ndiff")
    net, files = lab.web.ip.rpartition(".")[0], [tmp_path / "nmap.xml", tmp_path / "ours.xml"]
    netscli(ours.format(net=net), "-oX", str(files[1]))
    lab.scanner.run("nmap", "-T5", *nmaps.format(net=net).split(), "-oX", str(files[0]))
    assert lab.web.ip in [host.address for host in read(files[1].read_text()).hosts]
    lines = subprocess.run(["ndiff", *files], capture_output=True, text=True).stdout.splitlines()
    assert "as: netscli" in lines[1]
    changed = [line.split() for line in lines[2:] if line.startswith(("+", "-"))]
    # Only a version that nmap was not asked for may be added.
    removed, added = ([[words[0][1:], *words[1:3]] for words in changed[n::2]] for n in (0, 1))
    assert removed == added


def test_a_hostile_banner_stays_text(device, netscli):
    banner = 'SSH-2.0-Evil_1.0"/><port>&x;]]>\x1b[2J\x01\ufffe\u202eé\r\n'
    device.serve_tcp(22, lambda peer: peer.sendall(banner.encode()))
    xml = netscli(f"scan {device.ip} -p 22 --xml").out
    (host,) = read(xml).hosts
    assert [(port.port, port.service) for port in host.services] == [(22, "ssh")]
    assert xml.isascii()


def test_a_port_that_was_not_tested_is_neither_closed_nor_filtered(device):
    ignored = device.filter("meta l4proto tcp counter name seen drop")
    scan = terminal.start(f"scan {device.ip} -p 1-200 -j 1 -oX -")
    wait_until(lambda: ignored.packets, "the scan to begin")
    scan.send_signal(signal.SIGINT)
    xml = terminal.finish(scan).out
    read(xml)
    root = etree.fromstring(xml.encode())
    assert root.xpath("//ports//@state") == ["unknown"]
    assert root.xpath("//finished/@exit") == ["error"]


def test_a_file_that_cannot_be_written_stops_the_scan_before_it_starts(device, netscli, tmp_path):
    seen = device.count("meta l4proto tcp")
    refused = netscli(f"scan {device.ip} -oX", str(tmp_path / "none" / "a.xml"), status=1)
    assert ("Cannot write" in refused.err, seen.packets) == (True, 0)
