"""Names from NetBIOS and SSDP, kinds of device, and randomised MACs."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from netscli.core.identify.device import identify
from netscli.core.identify.ssdp import MAX_TYPES, UpnpDevice
from netscli.core.identify.traits import DeviceTraits
from netscli.core.identify.vendors import is_randomised
from netscli.core.results import MdnsService, Port
from netscli.core.system import backend
from tests.core.access import NOTHING, ROOT, access
from tests.core.scanners.test_discover import discover
from tests.network import daemons


def service(kind, instance="Thing", **properties):
    return MdnsService(
        full_name=f"{instance}.{kind}.local.",
        hostname="thing.local.",
        service_type=f"{kind}.local.",
        addresses=[],
        port=1,
        properties=properties,
    )


def likely_kind(traits):
    identity = identify(traits)
    return identity.kind, identity.kind_evidence


def ports(*numbers):
    fixed = {"protocol": "tcp", "status": "open", "service": None, "reason": "syn-ack"}
    return [Port(port=number, open=True, ip="10.0.0.1", **fixed) for number in numbers]


def upnp(*devices):
    return UpnpDevice(types=[f"urn:schemas-upnp-org:device:{device}:1" for device in devices])


def ssdp_reply(*headers, stated="urn:schemas-upnp-org:device:MediaRenderer:1"):
    return "\r\n".join(("HTTP/1.1 200 OK", f"ST: {stated}", *headers, "", "")).encode()


@pytest.mark.parametrize(
    ("traits", "kind"),
    [
        (DeviceTraits(is_gateway=True, vendor="Synology", upnp=upnp("MediaServer")), "router"),
        (DeviceTraits(vendor="Synology", upnp=upnp("MediaServer"), netbios_name="FILES"), "nas"),
        (DeviceTraits(upnp=upnp("ZonePlayer", "MediaRenderer")), "speaker"),
        (DeviceTraits(services=[service("_ipp._tcp")], vendor="HP Inc."), "printer"),
        (DeviceTraits(services=[service("_airplay._tcp", model="MacBookPro18,3")]), "computer"),
        (DeviceTraits(services=[service("_airplay._tcp", model="AppleTV6,2")]), "media"),
        (DeviceTraits(services=[service("_googlecast._tcp", md="Google Nest Mini")]), "speaker"),
        (DeviceTraits(services=[service("_hap._tcp", ci="17")], vendor="Espressif Inc."), "camera"),
        (DeviceTraits(services=[service("_ipp._tcp", "Laser @ annas-pc")]), "computer"),
        (DeviceTraits(names=["Annas-iPhone.local"]), "phone"),
        (DeviceTraits(names=["DESKTOP-4F7K2QP"], mac="52:54:00:12:34:56"), "computer"),
        (DeviceTraits(mac="52:54:00:12:34:56"), "vm"),
        (DeviceTraits(mac="02:42:AC:11:00:02", ip="172.17.0.2"), "container"),
        (DeviceTraits(vendor="Seiko Epson Corporation", open_ports=ports(9100)), "printer"),
        (DeviceTraits(netbios_name="FRONTDESK", open_ports=ports(135, 445)), "computer"),
    ],
)
def test_evidence_that_agrees_gives_a_kind(traits, kind):
    found, evidence = likely_kind(traits)
    assert found == kind
    assert evidence


@pytest.mark.parametrize(
    "traits",
    [
        DeviceTraits(),
        DeviceTraits(vendor="Apple, Inc.", services=[service("_airplay._tcp")]),
        DeviceTraits(vendor="Cisco Systems, Inc"),
        DeviceTraits(open_ports=ports(22, 9100)),  # A Prometheus exporter.
        DeviceTraits(services=[service("_device-info._tcp", model="MacPro7,1")]),
        DeviceTraits(netbios_name="FILES"),
        DeviceTraits(
            names=["jonas.nas.example.com", "campus", "cameron"], open_ports=ports(554, 2049)
        ),
        DeviceTraits(vendor="Synology", names=["iPhone"]),
    ],
)
def test_slight_or_divided_evidence_gives_no_kind(traits):
    assert likely_kind(traits) == (None, [])


@pytest.mark.parametrize(
    ("mac", "randomised"),
    [
        ("DA:A1:19:3C:55:01", True),
        ("B8:27:EB:00:00:01", False),
        ("52:54:00:12:34:56", False),
        ("02:42:AC:11:00:02", False),
        ("42:01:0A:80:00:07", False),
        (None, False),
    ],
)
def test_only_a_mac_that_follows_no_scheme_is_called_randomised(mac, randomised):
    assert is_randomised(mac, "10.128.0.7") == randomised


@pytest.mark.parametrize(
    ("header", "name"),
    [
        ("DLNADeviceName.lge.com: %5BLG%5D%20Lounge", "[LG] Lounge"),
        ("X-Friendly-Name: TG91bmdlIFRW", "Lounge TV"),
        ("X-Friendly-Name: Hall", "Hall"),
        ("X-Friendly-Name: Küche", "Küche"),
        ('X-AV-Physical-Unit-Info: pa="BRAVIA KD-55";', "BRAVIA KD-55"),
        ("SERVER: Linux UPnP/1.0 Thing/2", None),
    ],
)
def test_a_name_is_read_from_the_makers_ssdp_header(header, name):
    device = UpnpDevice()
    device.add(ssdp_reply(header))
    assert device.name == name


@given(st.lists(st.binary(max_size=400), max_size=40))
def test_any_ssdp_replies_give_a_bounded_description(tails):
    device = UpnpDevice()
    for tail in tails:
        device.add(b"HTTP/1.1 200 OK\r\nST: urn:" + tail + b"\r\nX-Friendly-Name: " + tail)
    assert len(device.types) <= MAX_TYPES
    assert len(device.name or "") < 300
    assert all(len(entry) < 100 for entry in likely_kind(DeviceTraits(upnp=device))[1])


def test_the_office_is_sorted_into_kinds_and_the_unknown_left_blank(lab, tools):
    found, _ = discover(tools, "192.168.50.1-40", resolveHostnames=True)
    assert found[lab.router.ip]["kind_evidence"] == ["default gateway"]
    assert found[lab.printer.ip]["kind"] == "printer"
    assert "mDNS _pdl-datastream._tcp" in found[lab.printer.ip]["kind_evidence"]
    assert not {"kind", "kind_evidence", "random_mac", "ssdp_name"} & set(found[lab.phone.ip])


@pytest.mark.slow
@pytest.mark.parametrize("level", [ROOT, NOTHING])
def test_samba_is_named_by_netbios(lab, device, tools, level):
    daemons.nmbd(device, "ACCOUNTS")
    with access(lab, level):
        host = discover(tools, device.ip, resolveHostnames=True)[0][device.ip]
    assert (host["hostname"], host["hostname_source"]) == ("ACCOUNTS", "netbios")
    assert tools.call("inspect_host", host=device.ip)["netbios_name"] == "ACCOUNTS"


@pytest.mark.slow
def test_minidlna_gives_a_name_but_is_not_taken_for_the_hardware(device, tools):
    daemons.minidlnad(device, "Films")
    host = discover(tools, device.ip, resolveHostnames=True)[0][device.ip]
    assert (host["friendly_name"], host["friendly_name_evidence"]) == ("Films", ["UPnP"])
    assert not {"kind", "maker", "model"} & set(host)
    assert "MiniDLNA" in host["ssdp_server"]
    assert host["random_mac"]


def test_a_name_from_ssdp_reaches_the_terminal_as_text(device, netscli):
    name = "DLNADeviceName.lge.com: Lounge%1B[2J"
    device.serve_udp(1900, lambda _: ssdp_reply(name, stated="urn:lge:device:tv:1"))
    row = netscli(f"discover {device.ip} --resolve").out.splitlines()[1].split()
    assert row[:6] == [device.ip, "Lounge.[2J", device.mac, "random", "MAC", "tv"]
    facts = " ".join(netscli(f"inspect {device.ip}").out.split())
    assert f"{device.mac} (randomised) Kind tv - SSDP tv:1" in facts


@pytest.mark.slow
def test_a_host_that_answers_the_group_but_is_excluded_is_neither_asked_nor_listed(device, netscli):
    daemons.minidlnad(device, "Films")
    direct = device.count(f"ip saddr 192.168.50.2 ip daddr {device.ip} meta l4proto {{ udp, tcp }}")
    found = netscli(f"discover 192.168.50.40-60 --exclude {device.ip} --json").json
    assert [host["ip"] for host in found] == ["192.168.50.40"]
    assert direct.packets == 0


@pytest.mark.slow
def test_open_ports_add_to_the_evidence_in_a_sweep(lab, spare, tools):
    copier = lab.join(spare("copier"), 61)
    copier.listen(9100)
    copier.serve_udp(1900, lambda _: ssdp_reply("X-Friendly-Name: Hall printer", stated="uuid:1"))
    arguments = {"subnet": copier.ip, "resolveHostnames": True}
    assert "kind" not in tools.call("discover_network", **arguments)["results"][0]
    host = tools.call("sweep_network", ports=[9100], **arguments)["results"][0]["host"]
    assert host["kind_evidence"] == ["name Hall printer", "port 9100"]


def test_asking_for_names_leaves_room_in_the_neighbour_table(lab, tools, monkeypatch):
    monkeypatch.setattr(backend.tables, "neighbour_room", lambda: 20)
    found, warnings = discover(tools, "192.168.50.100-139")
    assert len(found) == 40
    assert "Did not ask 30 hosts" in warnings
    assert len([entry for entry in backend.tables.neighbours() if entry.ip in found]) == 10
