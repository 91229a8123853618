"""The real NetBox and Nautobot, each started once for all the tests that ask for it."""

import json
import urllib.request
from contextlib import closing, suppress

import pytest

from tests.network.hosts import Host, wait_until
from tests.records.servers import Nautobot, NetBox


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "records_host" in item.fixturenames:
            for marker in ("records", "slow", pytest.mark.timeout(600)):
                item.add_marker(marker)
            # With `--dist loadgroup`, each server is started by one worker, and they run together.
            item.add_marker(pytest.mark.xdist_group(_backend(item)))


def _backend(item):
    parameters = item.callspec.params.values() if hasattr(item, "callspec") else ()
    named = (*item.fixturenames, *parameters)
    return "nautobot" if "nautobot" in named or Nautobot in named else "netbox"


class Api:
    """A server as the tests see it, by a way that shares nothing with the product's."""

    def __init__(self, server):
        self.server, self.url, self.token = server, server.url, server.token
        self.name = type(server).__name__.lower()
        server.start()
        with server.host.entered():
            wait_until(self._is_ready, self.name, timeout_s=240)

    def __call__(self, method, path, body=None):
        request = urllib.request.Request(
            f"{self.url}/api/{path}",
            None if body is None else json.dumps(body).encode(),
            {"Authorization": f"Token {self.token}", "Content-Type": "application/json"},
            method=method,
        )
        with urllib.request.urlopen(request, timeout=120) as reply:
            return json.loads(reply.read() or b"null")

    def _is_ready(self):
        with suppress(OSError):
            status = self("GET", "status/")
            return self.name == "nautobot" or status["rq-workers-running"] > 0

    def set_up_the_product(self, monkeypatch):
        monkeypatch.setenv(f"{self.name.upper()}_URL", self.url)
        monkeypatch.setenv(f"{self.name.upper()}_TOKEN", self.token)
        # The first call waits for NetBox to build its schema, which a busy machine makes slow.
        monkeypatch.setenv("NETSCLI_MCP_CALL_TIMEOUT", "300")
        return self


@pytest.fixture(scope="session")
def records_host(sealed):
    with closing(Host("records")) as host:
        yield host


@pytest.fixture
def on_records_host(records_host):
    with records_host.entered():
        yield records_host


@pytest.fixture(scope="session")
def running_netbox(records_host):
    return Api(NetBox(records_host))


@pytest.fixture(scope="session")
def running_nautobot(records_host):
    return Api(Nautobot(records_host))


@pytest.fixture
def netbox(running_netbox, on_records_host, monkeypatch):
    """Runs the test on NetBox's host, with the product set up for it: `netbox("GET", path)`."""
    return running_netbox.set_up_the_product(monkeypatch)


@pytest.fixture
def nautobot(running_nautobot, on_records_host, monkeypatch):
    return running_nautobot.set_up_the_product(monkeypatch)


@pytest.fixture(params=["netbox", "nautobot"])
def records(request, records_host):
    """Each of the two in turn; `records.name` says which."""
    return request.getfixturevalue(request.param)
