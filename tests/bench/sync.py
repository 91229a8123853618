"""A first sync in bulk against one object a request, on a real NetBox and a real Nautobot.

Each sync documents a new site of 48-port switches, with or without MACs, and is timed whole: its
reading too. A small sync comes first, to warm the server and create what sites share. NetBox
indexes each new object in the background, so every sync waits for the jobs of the one before.
The servers have three worker processes unless told otherwise, and bulk keeps three batches of
interfaces in flight. `python -m tests.records` must have been run.

    python -m tests.bench.sync [SWITCHES [WORKERS]]

With `unchanged`, it times the commands `sync --write` and `drift`, each as a whole process, on 60
switches that Nautobot already has. The first round meets workers that have had no GraphQL query.

    python -m tests.bench.sync unchanged [SWITCHES [WORKERS]]
"""

import json
import os
import subprocess
import sys
import time
from contextlib import closing, contextmanager

import netscli
from tests.clients import forget_api_settings
from tests.network import seal
from tests.network.hosts import Host, wait_until
from tests.records.fixtures import Api
from tests.records.servers import Nautobot, NetBox

PORTS, VLANS = 48, 20
ADD_PORTS = """
import json
from nautobot.dcim.models import Device, Interface
switches = json.load(open({path!r}))["devices"]
Interface.objects.bulk_create(
    Interface(device=device, name=name, status=device.status, type="other", mtu=port["mtu"],
        speed=port["speed"] * 1000, description=port["description"],
        mac_address=port["mac_address"])
    for device in Device.objects.all()
    for name, port in switches[device.name]["interfaces"].items() if "mac_address" in port
)
"""


def switch(site, number, count, macs):
    port = {"is_enabled": True, "mtu": 1500, "speed": 1000.0}
    ports = {
        f"GigabitEthernet1/0/{n}": port
        | {"description": f"desk {n}"}
        | {"mac_address": f"02:00:00:{site:02X}:{number:02X}:{n:02X}" if macs else ""}
        for n in range(1, count + 1)
    }
    return {
        "host": f"10.{site}.0.{number}",
        "facts": {"vendor": "Cisco", "model": "C9300-48P", "serial_number": f"FOC{site}-{number}"},
        "interfaces": ports | {"Vlan10": port},
        "interfaces_ip": {"Vlan10": {"ipv4": {f"10.{site}.0.{number}": {"prefix_length": 24}}}},
        "vlans": {str(10 * n): {"name": f"floor-{n}"} for n in range(1, VLANS + 1)},
    }


def facts_of(site, switches, ports=PORTS, macs=True):
    return {"devices": {f"sw{n}": switch(site, n, ports, macs) for n in range(1, switches + 1)}}


def wait_until_idle(api):
    def idle():
        time.sleep(0.5)
        queue = api("GET", "core/background-queues/default/")
        return not queue["jobs"] + queue["started_jobs"]

    if api.name == "netbox":
        wait_until(idle, "NetBox's background jobs", timeout_s=1800)


def timed(api, site, switches, *, bulk, ports=PORTS, macs=True):
    wait_until_idle(api)
    forget_api_settings()
    facts = facts_of(site, switches, ports, macs)
    started_at = time.perf_counter()
    outcome = netscli.sync(facts, f"Site {site}", backend=api.name, dry_run=False, bulk=bulk)
    assert outcome.value.status == "completed", outcome.warnings
    return time.perf_counter() - started_at, len(outcome.value.changes)


def compare(api, site, switches, macs):
    singly_s, changes = timed(api, site, switches, bulk=False, macs=macs)
    bulk_s, bulk_changes = timed(api, site + 1, switches, bulk=True, macs=macs)
    again_s, repeated = timed(api, site + 1, switches, bulk=True, macs=macs)
    assert (bulk_changes, repeated) == (changes, 0)
    print(
        f"{api.name}, {changes} changes, {'with' if macs else 'no'} MACs: {singly_s:.1f} s one by "
        f"one, {bulk_s:.1f} s in bulk ({singly_s / bulk_s:.2f}x), {again_s:.1f} s to find nothing",
        flush=True,
    )


@contextmanager
def running(kind, workers):
    with closing(Host("records")) as host:
        server = kind(host)
        server.workers, server.threads = workers, 1
        api = Api(server)
        os.environ |= {f"{api.name.upper()}_URL": api.url, f"{api.name.upper()}_TOKEN": api.token}
        with host.entered():
            yield api


def first_syncs(switches=6, workers=3):
    for kind in (NetBox, Nautobot):
        with running(kind, workers) as api:
            timed(api, 1, 3, bulk=True, ports=4)
            for site, macs in ((2, True), (4, False)):
                compare(api, site, switches, macs)


def fill(api, switches):
    """The ports go straight into the database, which saves many minutes. Gives the facts' file."""
    timed(api, 1, switches, bulk=True, ports=0)
    path = str(api.server.host.write("facts.json", json.dumps(facts_of(1, switches))))
    api.server.manage("shell", "-c", ADD_PORTS.format(path=path))
    return path


def command(*arguments):
    started_at = time.perf_counter()
    line = [sys.executable, "-m", "netscli", *arguments, "--site", "Site 1", "--json"]
    result = json.loads(subprocess.check_output(line))
    return time.perf_counter() - started_at, result


def time_unchanged(path):
    for number in (1, 2, 3):
        sync_s, synced = command("sync", path, "--write")
        drift_s, found = command("drift", path)
        assert (synced["status"], synced["changes"], found["verdict"]) == (
            "completed",
            [],
            "in_sync",
        )
        print(
            f"round {number}: sync {sync_s:.1f} s, drift {drift_s:.1f} s, "
            f"together {sync_s + drift_s:.1f} s",
            flush=True,
        )


def unchanged(switches=60, workers=3):
    with running(Nautobot, workers) as api:
        time_unchanged(fill(api, switches))


if __name__ == "__main__":
    seal.enter()
    if sys.argv[1:2] == ["unchanged"]:
        unchanged(*map(int, sys.argv[2:]))
    else:
        first_syncs(*map(int, sys.argv[1:]))
