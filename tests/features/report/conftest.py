"""`tab` runs a test in Chromium and again in Firefox."""

import pytest

from tests.features.report import browsers


@pytest.fixture(scope="module", params=browsers.TABS)
def running_tab(request, sealed, tmp_path_factory):
    with browsers.TABS[request.param](tmp_path_factory.mktemp(request.param)) as running:
        yield running


@pytest.fixture
def tab(running_tab):
    running_tab.resize(*browsers.WIDE)
    running_tab.noise.clear()
    yield running_tab
    assert running_tab.noise == []
