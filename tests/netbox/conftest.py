"""The real NetBox, started once for all the tests that ask for it."""

import json
import urllib.request
from contextlib import closing, suppress

import pytest

from tests.netbox.server import TOKEN, NetBox
from tests.network.hosts import Host, wait_until


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "running_netbox" in item.fixturenames:
            for marker in ("netbox", "slow", pytest.mark.timeout(400)):
                item.add_marker(marker)


class Api:
    """NetBox as the tests see it, by a way that shares nothing with the product's."""

    def __init__(self, server):
        self.server, self.url, self.token = server, server.url, TOKEN

    def __call__(self, method, path, body=None):
        request = urllib.request.Request(
            f"{self.url}/api/{path}",
            None if body is None else json.dumps(body).encode(),
            {"Authorization": f"Bearer {TOKEN}", "Content-Type": "application/json"},
            method=method,
        )
        with urllib.request.urlopen(request, timeout=120) as reply:
            return json.loads(reply.read() or b"null")

    def has_a_worker(self):
        with suppress(OSError):
            return self("GET", "status/")["rq-workers-running"] > 0


@pytest.fixture(scope="session")
def running_netbox(sealed):
    with closing(Host("netbox")) as host:
        api = Api(NetBox(host))
        api.server.start()
        with host.entered():
            wait_until(api.has_a_worker, "NetBox and its worker", timeout_s=240)
        yield api


@pytest.fixture
def netbox(running_netbox, monkeypatch):
    """Runs the test on NetBox's host, with the product set up for it: `netbox("GET", path)`."""
    monkeypatch.setenv("NETBOX_URL", running_netbox.url)
    monkeypatch.setenv("NETBOX_TOKEN", TOKEN)
    with running_netbox.server.host.entered():
        yield running_netbox
