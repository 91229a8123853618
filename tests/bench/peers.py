"""netscli and nmap as whole processes, each reduced to what it found and what that cost."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from tests.network import seal

NETSCLI = Path(sys.executable).with_name("netscli")
NO_PRIVILEGES = seal.UNPRIVILEGED
LONGEST_RUN = ("timeout", "600")


@dataclass
class Findings:
    seconds: float
    cpu_s: float
    peak_mib: float
    hosts: set[str]
    open_ports: dict[tuple[str, int], tuple[str | None, str | None]]  # Product and version.


def netscli(arguments, prefix=()):
    output, *cost = _timed([*prefix, NETSCLI, *shlex.split(arguments), "--json"])
    rows = json.loads(output or "[]")
    hosts = [row.get("host", row) for row in rows]
    ports = [port for row in rows for port in row.get("open_ports", [row]) if port.get("open")]
    return Findings(
        *cost,
        {host["ip"] for host in hosts},
        {(port["ip"], port["port"]): (port.get("product"), port.get("version")) for port in ports},
    )


def nmap(arguments, prefix=()):
    if not shutil.which("nmap"):
        sys.exit("This benchmark compares with nmap, which is not installed.")
    told = ["--unprivileged"] if NO_PRIVILEGES[0] in prefix else []  # It goes by the uid.
    output, *cost = _timed(
        [*prefix, "nmap", "-n", "-T4", *told, *shlex.split(arguments), "-oX", "-"]
    )
    found = Findings(*cost, set(), {})
    whole = output.rstrip().endswith(b"</nmaprun>")
    for host in ElementTree.fromstring(output).findall("host") if whole else ():
        if host.find("status").get("state") == "up":
            found.hosts.add(ip := host.find("address").get("addr"))
        for port in host.findall("ports/port/state[@state='open']/.."):
            service = {} if port.find("service") is None else port.find("service").attrib
            named = service.get("product"), service.get("version")
            found.open_ports[ip, int(port.get("portid"))] = named
    return found


def _timed(command):
    with tempfile.TemporaryFile() as output:
        started_at = time.perf_counter()
        process = subprocess.Popen(
            [*LONGEST_RUN, *command], stdout=output, stderr=subprocess.DEVNULL
        )
        _, process.returncode, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started_at
        output.seek(0)
        return output.read(), seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
