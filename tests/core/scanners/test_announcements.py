"""What discovery reads from devices that announce themselves, and what it refuses to fetch."""

import socket
import subprocess
import sys
import time

import pytest

from netscli.core.policy import Target
from netscli.core.protocols.device_description import own_url
from tests.core.identify.test_kinds import ssdp_reply
from tests.core.scanners.test_discover import discover
from tests.network import daemons

OK = b"HTTP/1.1 200 OK\r\n\r\n"
DESCRIPTION = (
    b"<root><device><friendlyName>Den</friendlyName><manufacturer>Acme Ltd</manufacturer>"
    b"<modelName>Soundbar 5</modelName></device></root>"
)


def answer_the_group(device, port, answer):
    """As many real devices do, it ignores what is sent to its own address."""
    device.filter(f"ip daddr {device.ip} udp dport {port} drop")
    sock = device.listen(port, socket.SOCK_DGRAM)
    group = socket.inet_aton("239.255.255.250") + socket.inet_aton(device.ip)
    sock.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, group)

    def respond():
        request, sender = sock.recvfrom(65_535)
        if sender and (reply := answer(request)):
            sock.sendto(reply, sender)

    device.repeat(sock, respond)


def announce(device, talk):
    device.serve_udp(1900, lambda _: ssdp_reply(f"LOCATION: http://{device.ip}:8080/d.xml"))
    device.serve_tcp(8080, lambda client: client.recv(4096) and talk(client))


def probe_match(types, more):
    return (
        "<s:Envelope><s:Body><d:ProbeMatches><d:ProbeMatch><a:EndpointReference><a:Address>"
        f"urn:uuid:1</a:Address></a:EndpointReference><d:Types>{types}</d:Types>{more}"
        "</d:ProbeMatch></d:ProbeMatches></s:Body></s:Envelope>"
    ).encode()


def what_it_is(tools, device):
    host = discover(tools, device.ip)[0][device.ip]
    return [host.get(field) for field in ("kind", "maker", "model", "friendly_name")]


@pytest.mark.slow
def test_a_upnp_description_reaches_the_table_and_inspect(device, netscli):
    announce(device, lambda client: client.sendall(OK + DESCRIPTION))
    row = " ".join(netscli(f"discover {device.ip}").out.splitlines()[1].split())
    assert f"Den {device.mac} Acme Soundbar 5 speaker" in row
    facts = " ".join(netscli(f"inspect {device.ip}").out.split())
    assert "Model Soundbar 5 - UPnP Soundbar 5 Kind speaker" in facts


@pytest.mark.parametrize(
    "location",
    [
        "http://192.168.50.8/d.xml",
        "http://192.168.50.7@192.168.50.8/d.xml",
        "http://device.example/d.xml",
        "http://192.168.50.7:9100/d.xml",
        "http://192.168.50.7:515/",
        "http://192.168.50.7:0/",
        "http://192.168.50.7:99999/",
        "https://192.168.50.7/d.xml",
        "file:///d.xml",
        "http://[",
    ],
)
def test_a_location_elsewhere_or_on_a_printers_port_is_refused(location):
    assert own_url(location, Target("192.168.50.7")) is None


def test_a_location_cannot_add_to_the_request():
    url = own_url("http://[fe80::7%25eth0]:81/a b\r\nX: y", Target("fe80::7"))
    assert (url.port, url.path) == (81, "/a%20b%0D%0AX:%20y")


def test_a_redirect_is_not_followed(device, tools):
    moved = f"HTTP/1.1 302 Found\r\nLocation: http://{device.ip}:8081/\r\n\r\n".encode()
    announce(device, lambda client: client.sendall(moved + DESCRIPTION))
    followed = device.count("tcp dport 8081")
    assert what_it_is(tools, device) == [None] * 4
    assert followed.packets == 0


def test_only_the_start_of_a_huge_description_is_read(device, tools):
    start, end = DESCRIPTION.split(b"<modelName>")
    announce(
        device, lambda client: client.sendall(OK + start + b" " * 2**20 + b"<modelName>" + end)
    )
    assert what_it_is(tools, device) == [None, "Acme", None, "Den"]


@pytest.mark.slow
def test_a_description_that_never_ends_is_given_up(device, tools):
    def trickle(client):
        client.sendall(OK + DESCRIPTION[:-7])
        for _ in range(600):
            client.sendall(b" ")
            time.sleep(0.05)

    announce(device, trickle)
    assert what_it_is(tools, device) == ["speaker", "Acme", "Soundbar 5", "Den"]


@pytest.mark.slow
def test_a_late_answer_to_the_group_is_awaited_once_another_device_has_answered(
    lab, device, spare, tools
):
    def late(_):
        time.sleep(0.6)
        return ssdp_reply(stated="urn:schemas-upnp-org:device:Printer:1")

    answer_the_group(lab.join(spare("prompt"), 61), 1900, lambda _: ssdp_reply())
    answer_the_group(device, 1900, late)
    assert what_it_is(tools, device)[0] == "printer"


def test_an_onvif_camera_is_read_from_its_scopes(device, tools):
    scopes = "onvif://www.onvif.org/hardware/Eye%20200 onvif://www.onvif.org/name/Porch"
    match = probe_match("dn:NetworkVideoTransmitter", f"<d:Scopes>{scopes}</d:Scopes>")
    answer_the_group(device, 3702, lambda probe: b"NetworkVideoTransmitter<" in probe and match)
    assert what_it_is(tools, device) == ["camera", None, "Eye 200", "Porch"]


def test_a_wsd_printer_is_read_from_its_metadata(device, tools):
    addresses = f"<d:XAddrs>http://[fe80::1]:5357/x http://{device.ip}:5357/x</d:XAddrs>"
    match = probe_match("wsdp:Device p:PrintDeviceType", addresses)
    answer_the_group(device, 3702, lambda probe: b"wsdp:Device<" in probe and match)
    metadata = (
        b"<Envelope><w:ThisModel><w:Manufacturer>Acme</w:Manufacturer>"
        b"<w:ModelName>Inkwell 9</w:ModelName></w:ThisModel></Envelope>"
    )
    device.serve_tcp(
        5357, lambda client: b">urn:uuid:1<" in client.recv(4096) and client.sendall(OK + metadata)
    )
    assert what_it_is(tools, device) == ["printer", "Acme", "Inkwell 9", None]


@pytest.mark.slow
def test_avahi_gives_a_model_in_device_info(device, tools):
    info = ("_device-info._tcp", 0, "model=Macmini9,1", "osxvers=21")
    daemons.avahi(device, "studio", {"Studio": info})
    assert what_it_is(tools, device) == ["computer", "Apple", "Mac mini (Macmini9,1)", "Studio"]


@pytest.mark.slow
def test_real_devices_are_told_from_their_announcements(public_data):
    folder = public_data / "announcements"
    if not (lab := public_data.parent / "lab").exists():
        pytest.skip("the public data's replayer needs the lab that comes with it")
    bench = [sys.executable, "-m", "tests.bench.announcements", "--patient"]
    command = [*bench, folder / "devices.jsonl", lab, folder / "replay"]
    lines = subprocess.check_output(command, text=True).splitlines()
    percent = {line.partition(":")[0]: int(line.rpartition("(")[2][:-2]) for line in lines}
    assert percent["kind right"] >= 95
    assert percent["kind wrong"] <= 2
    assert percent["models right"] >= 95
