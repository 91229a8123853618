"""Made-up inventories for the report, and a browser to read them with."""

import random
import shutil
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

from netscli.features.report.content import KINDS
from netscli.features.report.page import render
from netscli.inventory.results import InventoryChange, KnownDevice, KnownService, SwitchPort
from tests.network.hosts import require

NOW = datetime(2026, 3, 10, 12, tzinfo=UTC)
OFFICE = "10.0.0.0/22"
HOSTILE = (
    "</script></title></svg><img src=//example.test/ onerror=alert(1)>\"' onfocus='alert(2)"
    "{{7*7}}&amp;<!--\u202e\u2066\x1b\x00\ud800"
)
HOSTILE_SHOWN = HOSTILE[:-5] + "....."


def days(count):
    return (NOW + timedelta(days=count)).isoformat()


def device(ip, **fields):
    blank = dict.fromkeys(("mac", "hostname", "vendor", "kind"))
    usual = {"addresses": [ip], "network": OFFICE, "services": []}
    return KnownDevice(ip=ip, first_seen=days(-30), last_seen=days(0), **blank | usual | fields)


def change(kind, of, **fields):
    return InventoryChange(
        kind=kind, ip=of.ip, mac=of.mac, network=of.network, time=days(-1), **fields
    )


def https(days_left, name="web.test"):
    expiry = {"certificate": name, "certificate_expires": days(days_left)}
    return KnownService(port=443, protocol="tcp", service="https", product="nginx", **expiry)


def page_of(devices, changes=(), scanned=0, **more):
    since = NOW - timedelta(days=7)
    return render(devices, changes, since=since, last_scan=days(scanned), now=NOW, **more)


def hostile_page():
    """Every free-text field holds HOSTILE."""

    def filled(*names):
        return dict.fromkeys(names, HOSTILE)

    texts = filled("service", "product", "version", "certificate")
    service = KnownService(port=1, protocol="tcp", certificate_expires=days(1), **texts)
    texts = filled("mac", "hostname", "vendor", "kind", "label", "notes", "network")
    one = device("10.0.0.1", services=[service], names=[HOSTILE + "2"], **texts)
    one.switch_port = SwitchPort(HOSTILE, HOSTILE)
    texts = filled("hostname", "before", "after")
    changes = [change("mac_changed", each, **texts) for each in (one, device("10.0.0.9"))]
    return page_of([one, device("10.0.0.2", is_gateway=True, hostname=HOSTILE)], changes)


def office():
    """Devices whose addresses, MACs, ports and switches are easily taken for one another."""

    def ports(*numbers, protocol="tcp"):
        return [KnownService(port=number, protocol=protocol, service=None) for number in numbers]

    def plugged(switch, port):
        return {"switch_port": SwitchPort(f"{switch}.office.test", port, vlan=20), "kind": "iot"}

    dual_stack = {"addresses": ["10.77.0.1", "fd00::1"], "network": "10.77.0.0/23"}
    return [
        device(
            "10.77.0.1", mac="00:11:32:0A:0B:0C", kind="router", services=ports(22), **dual_stack
        ),
        device("10.77.0.2", hostname="sw1", kind="network", services=ports(22, protocol="udp")),
        device("10.77.0.10", mac="00:22:10:77:80:80", services=ports(2022), label="Café Till"),
        device("10.77.0.11", label="Front Door", services=[https(9.5)], **plugged("sw1", "Gi0/1")),
        device("10.77.0.130", label="Door, front 4250", **plugged("sw10", "Gi0/10")),
        device("10.77.1.1", kind="nas", gone=True, vendor="Synology", label='=HYPERLINK("x")'),
        device("fd00::10", kind="tv", notes="one\r\ntwo;=1+1", label=" @SUM(1)"),
        device("fd00:0:0:1::1", kind="tv", services=ports(80, 8080)),
    ]


def campus(count):
    """Devices and changes on two networks, in no order."""
    chance = random.Random(1)
    ssh = KnownService(port=22, protocol="tcp", service="ssh", product="OpenSSH", version="9.2p1")
    devices = []
    for number in range(count):
        kind = chance.choice([*KINDS, *["computer", "iot", "phone", None] * 8])
        services = [ssh, https(chance.randrange(-20, 300))][: chance.choice((0, 0, 0, 1, 1, 2))]
        name = f"{kind}-{number}" + "-a-very-long-name" * 12 * (number % 97 == 3) + ".example.test"
        devices.append(
            device(
                f"10.0.{number // 220}.{number % 220 + 1}",
                mac=f"00:11:32:00:{number >> 8:02X}:{number & 255:02X}",
                hostname=name if kind else None,
                vendor=chance.choice(("Cisco Systems, Inc", "Apple, Inc.", "Dell Inc.", None)),
                kind=kind,
                services=services,
                network=OFFICE if number < 440 else "10.0.2.0/24",
                is_gateway=number in (0, 440),
                gone=number % 41 == 4,
            )
        )
    changes = [change("gone", each) for each in devices if each.gone]
    changes += [change("new", each) for each in devices[2::53]]
    changes += [change("mac_changed", devices[0], before="00:00:0C:00:00:01", after=devices[0].mac)]
    changes += [change("port_opened", devices[1], port=22, protocol="tcp")]
    chance.shuffle(devices)
    return devices, changes


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    require("chromium")
    with sync_playwright() as driver:
        yield driver.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-gpu", "--disable-quic"]
        )
