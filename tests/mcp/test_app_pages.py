"""The pages, as a user of an assistant meets them."""

import json
from contextlib import ExitStack, closing

import pytest

from netscli import settings
from netscli.inventory.store import Inventory
from tests.features.report.samples import chromium
from tests.mcp.app_host import ShownPage, host_script
from tests.mcp.http_server import HttpServer
from tests.mcp.test_apps import remember

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("app_pages")]

HOSTILE = "</script><img src=//example.test/ onerror=alert(1)>"


@pytest.fixture(scope="module")
def browser(sealed):
    script = host_script()
    with chromium() as launched:
        yield launched, script


@pytest.fixture
def show(browser):
    """`show(**settings)` starts a server, and gives a function that shows a tool's page."""
    pages = []
    with ExitStack() as cleanup:

        def start(**environment):
            server = cleanup.enter_context(HttpServer(**environment))

            def open_page(tool, **options):
                pages.append(ShownPage(*browser, server, tool, **options))
                return cleanup.enter_context(closing(pages[-1]))

            return open_page

        yield start
    assert [fault for page in pages for fault in page.faults] == []


def as_result(value, **envelope):
    return {"content": [{"type": "text", "text": json.dumps(part)} for part in (value, envelope)]}


def test_a_row_calls_tools_and_shows_their_answers_in_place(lab, show):
    page = show()("discover_network")
    page.call(subnet=f"{lab.router.ip}-{lab.web.ip.rpartition('.')[2]}")
    cells = [page.app.locator(f"{row} > :nth-child(5)") for row in ("thead tr", "#device-0")]
    assert len({cell.bounding_box()["x"] for cell in cells}) == 1
    page.press("Map")
    assert not page.app.locator("#device-table").is_visible()
    assert lab.router.ip in page.app.locator(".gateways").text_content()
    page.app.locator(f'a.node[title^="{lab.web.ip},"]').click()
    for action, answer in (
        ("Ping", "4 of 4 answered"),
        ("Why", "No fault found"),
        ("Scan", "nginx"),
    ):
        page.press(action, row=lab.web.ip)
        page.app.locator(".chosen + .answer", has_text=answer).wait_for()
    port, _, product, *_ = (
        cell.bounding_box() for cell in page.app.locator(".answer li:first-child > *").all()
    )
    assert product["y"] < port["y"] + port["height"]  # On one line, where there is room.
    page.tab.wait_for_function("host.told.length === 3")  # The page shows it, and then tells.
    assert "OpenSSH" in json.dumps(page.tab.evaluate("host.told.at(-1)"))

    # A host may announce the page's own calls too. The answer stays with its row through a sort.
    page.send("sendToolResult", as_result([]))
    page.press("Address")
    page.app.locator("tbody tr:first-child + .answer", has_text="nginx").wait_for()
    page.press("Close")
    assert page.app.locator(".answer").count() == 0


def test_the_history_is_shown_as_text_and_in_full_and_the_policy_binds_its_rows(show):
    remember(300)
    Inventory(settings.load().history_file).label("10.0.0.1", HOSTILE)
    open_page = show(NETSCLI_MCP_DENY_TARGETS="10.0.0.0/16")
    page = open_page("list_devices", modern=True, width=390)
    page.call()
    page.app.get_by_role("heading", name="100 of 300 devices").wait_for()
    assert page.app.locator("#device-0 bdi").first.text_content() == HOSTILE
    assert page.fits()
    page.press("Ping", row="10.0.0.1")
    page.app.locator(".answer .bad", has_text="NETSCLI_MCP_DENY_TARGETS").wait_for()
    page.press("Show all")
    page.app.get_by_role("heading", name="300 devices", exact=True).wait_for()
    page.app.locator("#search").fill("10.0.1.50")
    page.app.locator("#device-299").wait_for()

    page = open_page("list_devices", capabilities={})
    page.call(search="10.0.0.0/30")
    page.app.locator("#device-0").wait_for()
    assert page.app.get_by_role("button", name="Ping").count() == 0

    page = open_page("list_devices")
    page.call(search="nothing-like-it")
    page.app.get_by_text("No devices to show.").wait_for()


def test_a_diagnosis_shows_its_steps_and_follows_the_host(lab, show):
    context = {"availableDisplayModes": ["inline", "fullscreen"]}
    open_page = show()
    page = open_page("diagnose_connection", width=390, context=context)
    steps = page.call(target=f"{lab.web.ip}:23")["structuredContent"]["steps"]
    page.app.locator(".verdict.bad", has_text="port_closed").wait_for()
    assert page.app.locator(".steps bdi:last-child:not(b *)").all_text_contents() == [
        step["evidence"] for step in steps
    ]
    assert page.fits()

    body, background = page.app.locator("body"), "(body) => getComputedStyle(body).backgroundColor"
    styles = {"variables": {"--color-background-primary": "light-dark(#fefefe, #010203)"}}
    change = {"theme": "dark", "styles": styles, "containerDimensions": {"maxHeight": 300}}
    page.send("sendHostContextChange", change)
    page.tab.locator('iframe[style*="height: 300px"]').wait_for()
    assert body.evaluate(background) == "rgb(1, 2, 3)"
    page.press("Run again")
    page.tab.wait_for_function("host.told.length === 1")
    page.press("Full screen")
    page.press("Leave full screen")

    page = open_page("diagnose_connection")
    page.send("sendToolInput", {"arguments": {"target": HOSTILE}})
    page.app.get_by_text(f"Diagnosing {HOSTILE}").wait_for()
    page.send("sendToolCancelled", {"reason": HOSTILE})
    page.app.get_by_text(f"Cancelled. {HOSTILE}").wait_for()
    texts = dict.fromkeys(("target", "cause", "summary", "next_step"), f"{HOSTILE}\u202e")
    step = {"step": HOSTILE, "outcome": "failed", "evidence": HOSTILE}
    page.send(
        "sendToolResult", as_result(texts | {"steps": [step]}, partial=True, warnings=[HOSTILE])
    )
    page.app.get_by_text("Partial.").wait_for()
    assert page.app.locator("h1").text_content() == f"{HOSTILE}."
    assert page.app.locator("img").count() == 0

    page = open_page("diagnose_connection")
    refusal = page.call(target="no such host!")["content"][0]["text"]
    page.app.get_by_text(f"Error: {refusal}").wait_for()


def test_the_timeline_follows_a_job_and_shows_the_outage_when_stopped(lab, show):
    page = show(NETSCLI_MCP_CALL_TIMEOUT="1")("monitor_network")
    started = page.call(targets=[f"{lab.web.ip}:80"], duration=600, interval=0.1)
    assert started["structuredContent"]["status"] == "running"
    page.app.get_by_text("0 outages in").wait_for()
    with lab.web.filter("tcp dport 80 reject with tcp reset"):
        page.app.get_by_text("1 outage in").wait_for()
        page.press("Stop")
        page.app.locator(".timeline header", has_text="1 outage").wait_for()
    assert f"target {lab.web.ip}:80" in page.app.locator("figcaption").first.text_content()
    assert page.app.locator("path.loss").first.get_attribute("d")
    assert "the rest of the duration was not watched" in page.app.locator("#status").text_content()
