"""What each command loads. On a slow processor, imports decide how long a short command takes."""

import sys

import pytest

from netscli import __version__
from netscli.capability import index

# Each of these takes longer to import than a third of Python's own start.
SLOW = {
    *("asyncio", "cryptography", "dataclasses", "dns", "httpx2", "importlib.metadata"),
    *("jinja2", "logging", "platformdirs", "psutil", "pymanuf", "pyroute2", "rich.console"),
    *("scapy", "sqlite3", "ssl", "tempfile", "textual", "yaml"),
}
if sys.version_info >= (3, 14):
    SLOW.remove("dataclasses")  # argparse loads it, for its colours.
DNSPYTHON = {"dns", "dataclasses", "importlib.metadata", "tempfile"}
MAY_LOAD = {
    "arp": set(),
    "arp --json": set(),
    "routes": set(),
    "scan web.office.test -p 1-300 --no-identify --json": {"sqlite3"},
    "scan web.office.test -p 22,80": {"sqlite3", "ssl"},
    "discover": {"sqlite3"},
    "sweep -p 22,80 --json": {"sqlite3", "ssl"},
    "dns web.office.test": DNSPYTHON,
}


@pytest.fixture
def loaded_by(netscli):
    def modules(line):
        lines = netscli(line, PYTHONPROFILEIMPORTTIME="1", CLICOLOR_FORCE="1").err.splitlines()
        return {line.split("|")[-1].strip() for line in lines if line.startswith("import time:")}

    return modules


@pytest.mark.parametrize("flag", ["--version", "-V"])
def test_the_version_loads_nothing(netscli, loaded_by, flag):
    assert netscli(flag).out == netscli(f"-q {flag}").out == f"netscli {__version__}\n"
    loaded = loaded_by(flag)
    assert {name for name in loaded if name.startswith("netscli")} == {"netscli"}
    assert not loaded & {"argparse", "msgspec"}


@pytest.mark.parametrize("line", MAY_LOAD)
def test_a_command_loads_only_the_slow_libraries_that_it_needs(lab, netscli, loaded_by, line):
    lab.scanner.configure("neigh add 192.168.50.250 lladdr 00:00:0c:00:00:01 dev lan0")
    loaded = loaded_by(line)
    assert "msgspec" in loaded
    assert loaded & SLOW <= MAY_LOAD[line]


@pytest.mark.slow
@pytest.mark.parametrize("command", index.COMMANDS)
def test_reading_a_command_line_loads_nothing_slow(loaded_by, command):
    loaded = loaded_by(f"{command} --help")
    assert "msgspec" in loaded
    assert not loaded & SLOW
