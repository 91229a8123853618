"""Seals the test process before any test is loaded, and offers the network as fixtures."""

import os
import signal
import sys
from contextlib import ExitStack, closing
from pathlib import Path

import hypothesis
import pytest

from tests.network import seal

pytest_plugins = ["tests.records.fixtures"]
hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")

SETTINGS = (
    "NETSCLI_", "NETBOX_", "NAUTOBOT_", "NETBIRD_", "NETOPS_", "MCP_", "DRY_RUN_", "VERIFY_SSL",
    "LOG_LEVEL", "TRANSPORT", "PREFECT_",
)  # fmt: skip
WHY_NOT_SEALED = pytest.StashKey[str]()
# Without a seal, a test that forgot to ask for one fails here instead of reaching a real network.
WAYS_OUT = frozenset(
    {
        "socket.connect",
        "socket.sendto",
        "socket.sendmsg",
        "socket.getaddrinfo",
        "socket.getnameinfo",
    }
)


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail a test that would be skipped")


def pytest_configure(config):
    if hasattr(signal, "SIGHUP"):  # Under nohup, each server that a test starts would ignore it.
        signal.signal(signal.SIGHUP, signal.SIG_DFL)
    try:
        seal.enter()
    except OSError as error:
        config.stash[WHY_NOT_SEALED] = f"needs network namespaces ({error.strerror or error})"
        sys.addaudithook(_refuse_the_network)


def _refuse_the_network(event, arguments):
    if event in WAYS_OUT:
        pytest.fail(f"{event} outside the sealed network; use the `sealed` or `lab` fixture")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "public_data" in item.fixturenames:
            item.add_marker("public_data")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome = "failed"
    return report


@pytest.fixture(autouse=True)
def own_settings(monkeypatch, tmp_path):
    """No test reads the settings, or writes to the folders, of whoever runs it."""
    for name in os.environ:
        if name.startswith(SETTINGS) and name != "NETSCLI_TEST_DATA":
            monkeypatch.delenv(name)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture(scope="session")
def public_data():
    if not (folder := os.environ.get("NETSCLI_TEST_DATA")):
        pytest.skip("NETSCLI_TEST_DATA does not name the folder of public test data")
    return Path(folder)


@pytest.fixture(scope="session")
def sealed(pytestconfig):
    """Loopback can be used, and nothing can leave."""
    if reason := pytestconfig.stash.get(WHY_NOT_SEALED, None):
        pytest.skip(reason)


@pytest.fixture(scope="session")
def running_lab(sealed):
    from tests.network.lab import Lab

    with closing(Lab()) as lab:
        yield lab


@pytest.fixture
def lab(running_lab):
    """The office in tests/network/lab.py, with an empty neighbour table on the scanner."""
    running_lab.scanner.configure("neigh flush dev lan0 nud all")
    return running_lab


@pytest.fixture
def spare(sealed):
    """Makes hosts and switches that last for one test: `spare("nas")`, `spare(Switch)`."""
    from tests.network.hosts import Host

    with ExitStack() as cleanup:

        def make(kind):
            return cleanup.enter_context(closing(Host(kind) if isinstance(kind, str) else kind()))

        yield make


@pytest.fixture
def device(lab, spare):
    """One more host on the office network, at .60, for this test to set up as it likes."""
    return lab.join(spare("device"), 60)


@pytest.fixture
def alone(spare):
    """Runs the test on a host that has nothing but loopback."""
    host = spare("alone")
    with host.entered():
        yield host


@pytest.fixture
def tools(sealed):
    """Calls tools in this process: `tools.call("ping_host", host="web")`."""
    from tests.clients import InProcess

    with closing(InProcess()) as client:
        yield client


@pytest.fixture
def netscli(sealed):
    """Runs the command line: `netscli("scan web --json").json`."""
    from tests.terminal import run

    return run


@pytest.fixture
def serve(sealed):
    """Starts `netscli serve`, with any settings as keyword arguments."""
    from tests.clients import Stdio

    with ExitStack() as cleanup:
        yield lambda **options: cleanup.enter_context(closing(Stdio(**options)))
