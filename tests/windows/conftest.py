"""Windows PCs as fixtures. Every test that uses one is slow, and they share a worker."""

from contextlib import ExitStack, closing

import pytest


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"running_windows", "windows_on"} & set(item.fixturenames):
            item.add_marker("slow")
            item.add_marker(pytest.mark.timeout(900))
            item.add_marker(pytest.mark.xdist_group("windows"))


@pytest.fixture(scope="package")
def running_windows(running_lab):
    from tests.windows.wine import Wine

    with closing(Wine(running_lab.scanner)) as wine:
        yield wine


@pytest.fixture
def windows(lab, running_windows):
    """The lab's scanner as a Windows PC: `windows.netscli("scan web --json").json`."""
    return running_windows


@pytest.fixture
def windows_on(spare):
    """Boots Windows on another host, for one test: `windows_on(device)`."""
    from tests.windows.wine import Wine

    with ExitStack() as cleanup:
        yield lambda host: cleanup.enter_context(closing(Wine(host)))
