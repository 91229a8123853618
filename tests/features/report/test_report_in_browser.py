"""What only Playwright can see or emulate: requests, the system's theme, and paper's styles."""

import pytest

from tests.features.report import samples

pytestmark = pytest.mark.slow
ADDRESSES = "#device-table tbody tr:not([hidden]) > th > span"


@pytest.fixture(scope="module")
def browser(sealed):
    with samples.chromium() as running:
        yield running


@pytest.fixture
def opened(browser, tmp_path):
    """Opens a page, and fails the test on any request, dialog or word in the console."""
    path, noise, requests = tmp_path / "report.html", [], []
    tab = browser.new_page()
    for event in ("console", "pageerror", "dialog"):
        tab.on(event, lambda each: noise.append(each))
    tab.on("request", lambda request: requests.append(request.url))

    def show(page=None, devices=60):
        path.write_text(page or samples.page_of(*samples.campus(devices)))
        tab.goto(path.as_uri())
        return tab

    yield show
    tab.close()
    assert (noise, requests) == ([], [path.as_uri()])


def listed(tab):
    return tab.locator(ADDRESSES).all_text_contents()


def test_the_theme_follows_the_system_then_the_button_and_paper_is_light(opened):
    tab = opened(devices=5)

    def is_dark():
        return tab.evaluate("getComputedStyle(document.body).color.match(/\\d+/)[0] > 128")

    assert not is_dark()
    tab.emulate_media(color_scheme="dark")
    assert is_dark()
    tab.click("#theme[aria-pressed=true]")
    assert not is_dark()
    tab.click("#theme")
    assert is_dark()
    tab.emulate_media(media="print")
    assert not is_dark()


def test_long_names_fit_a_phone_and_no_table_is_cut_on_paper(opened):
    tab = opened()
    tab.set_viewport_size({"width": 360, "height": 700})
    assert tab.evaluate("document.documentElement.scrollWidth") == 360
    tab.set_viewport_size({"width": 718, "height": 1000})  # A4, less margins.
    tab.emulate_media(media="print")
    assert tab.evaluate("document.documentElement.scrollWidth") == 718
    cut = "boxes => boxes.filter(box => box.scrollHeight > box.clientHeight + 1).length"
    assert tab.locator(".scrolls").evaluate_all(cut) == 0


def test_a_hostile_name_is_shown_and_searched_as_text(opened):
    tab = opened(samples.hostile_page())
    assert tab.text_content("#device-0 td > bdi") == samples.HOSTILE_SHOWN
    assert samples.HOSTILE_SHOWN in tab.get_attribute(".gateways a", "title")
    tab.fill("#search", "<img src=//example.test/ onerror=alert(1)>")
    assert len(listed(tab)) == 2
    assert tab.locator("img, [onfocus]").count() == 0
