"""The report as a reader meets it, in Chromium and in Firefox."""

import csv
import re
from ipaddress import ip_address

import pytest

from netscli.features.report import components
from netscli.inventory.samples import Mark, MonitoredPeriod
from tests.features.report import cablings, samples

pytestmark = pytest.mark.slow
ROWS = "#device-table tr[id]"
SEARCHES = {
    "10.77.0.1": "10.77.0.1",
    " 10.77.0.1. ": "10.77.0.1",
    '"10.77.0.1"': "10.77.0.1",
    "10.77.0.13": "",
    "10.77.0.": "10.77.0.1 10.77.0.2 10.77.0.10 10.77.0.11 10.77.0.130",
    "10.77.1": "10.77.1.1",
    "10": "10.77.0.1 10.77.0.2 10.77.0.10 10.77.0.11 10.77.0.130 10.77.1.1",
    ".130": "10.77.0.130",
    "10.77.0.8/29": "10.77.0.10 10.77.0.11",
    "10.77.0.200/25": "10.77.0.130",
    "10.77.0.0/33": "",
    "FD00:0::0001": "10.77.0.1",
    "fd00::/64": "10.77.0.1 fd00::10",
    "fd00:": "10.77.0.1 fd00::10 fd00:0:0:1::1",
    "::/0": "10.77.0.1 fd00::10 fd00:0:0:1::1",
    "front door": "10.77.0.11 10.77.0.130",
    '"front  door"': "10.77.0.11",
    "“front do": "10.77.0.11",
    "CAFE till": "10.77.0.10",
    "22": "10.77.0.1 10.77.0.2",
    "22/udp": "10.77.0.2",
    "2/tcp": "",
    "80": "fd00:0:0:1::1",
    "8080": "fd00:0:0:1::1",
    "77": "",
    "4250": "10.77.0.130",
    "sw1": "10.77.0.2 10.77.0.11",
    "SW10.office.test": "10.77.0.130",
    "gi0/1": "10.77.0.11",
    "switch": "10.77.0.2",
    '"vlan 20" 443': "10.77.0.11",
    "unidentified": "10.77.0.10",
    "expiring": "10.77.0.11",
    "gone synology 10.77.0.0/16": "10.77.1.1",
    "00-11-32-0a-0b-0c": "10.77.0.1",
    "0011.320A.0B0C": "10.77.0.1",
    "001132-0a0b0c": "10.77.0.1",
    "0011320a0b0c": "10.77.0.1",
    "0:11:32:a:b:c": "10.77.0.1",
    "00 11 32 0A 0B 0C": "10.77.0.1",
    "00:11:3": "10.77.0.1",
    "0b0c": "10.77.0.1",
    "(.*[": "",
}


@pytest.fixture(scope="module")
def campus():
    return samples.page_of(*samples.campus(300))


def listed(tab):
    return tab.of(f"{ROWS} > th > span", "it.textContent")


def paste(tab, query):
    tab.of("#search", f"(it.value = {query!r}, it.dispatchEvent(new Event('input')))")


def scroll_table(tab, top):
    tab.of(".devices .scrolls", f"(it.scrollIntoView(), it.scrollTop = {top})")
    tab.settle()


def sort_by(tab, column):
    tab.click(f"#device-table thead th:nth-child({column}) button")


def downloaded(tab):
    saved = tab.download("#download")
    assert b";" not in saved
    assert saved.startswith(b"\xef\xbb\xbf") and saved.count(b"\n") == saved.count(b"\r\n")
    return list(csv.DictReader(saved.decode("utf-8-sig").splitlines()))


def test_a_search_finds_what_was_named(tab):
    tab.open(samples.page_of(samples.office()))
    found = {}
    for query in SEARCHES:
        paste(tab, query)
        found[query] = " ".join(listed(tab))
    assert found == SEARCHES


def test_a_long_table_holds_few_rows_yet_scrolls_through_all_in_order(tab):
    devices, _ = samples.campus(120)
    tab.open(samples.page_of(devices))
    seen = {}
    for step in range(12):
        scroll_table(tab, step * 700)
        rows = listed(tab)
        assert len(rows) < 100
        seen |= dict.fromkeys(rows)
    assert list(seen) == sorted((device.ip for device in devices), key=ip_address)


def test_a_search_or_a_sort_brings_the_first_match_into_view(tab, campus):
    tab.open(campus)
    tab.press("/", "1")
    tab.settle()
    assert tab.in_view("#device-0")
    scroll_table(tab, 5000)
    tab.press(*"0.0.1.")
    tab.settle()
    assert tab.in_view("#device-220")
    scroll_table(tab, 2000)
    sort_by(tab, 1)
    assert tab.in_view("#device-299")


@pytest.mark.parametrize("opening", [("press", "/"), ("click", "#search")])
def test_opening_the_search_shows_the_table_and_leaves_the_others_as_they_were(
    tab, campus, opening
):
    tab.open(campus)
    tab.of(".capped", "(it.scrollTop = 100)")
    state = "[it.offsetHeight, it.scrollTop, it.firstElementChild.checkVisibility()]"
    before = tab.of(".capped", state)
    getattr(tab, opening[0])(opening[1])
    while tab.of(".jumping", "true"):
        tab.settle()
    assert tab.in_view("#device-0") and tab.in_view("#devices")
    assert tab.of(".capped", state) == before
    [top] = tab.of("#devices", "it.getBoundingClientRect().top")
    tab.press("1")
    tab.settle()
    assert tab.of("#devices", "it.getBoundingClientRect().top") == [pytest.approx(top, abs=1)]


def test_the_csv_has_the_rows_shown_in_their_order(tab, campus):
    tab.open(campus)
    paste(tab, "10.0.0.0/24")
    sort_by(tab, 2)
    rows = downloaded(tab)
    assert len(rows) == 220 and [row["ip"] for row in rows[:16]] == listed(tab)[:16]
    cameras = [int(re.search(r"\d+", row["name"])[0]) for row in rows if row["kind"] == "Camera"]
    assert rows[0]["kind"] == "Camera" and cameras == sorted(cameras) and rows[-1]["name"] == ""


def test_the_csv_has_one_field_to_a_column_and_no_formula(tab):
    tab.open(samples.page_of(samples.office()))
    rows = {row["ip"]: row for row in downloaded(tab)}
    names = [rows[ip]["name"] for ip in ("10.77.0.10", "10.77.0.130", "10.77.1.1", "fd00::10")]
    assert names == ["Café Till", "Door, front 4250", '\'=HYPERLINK("x")', "' @SUM(1)"]
    door = {"switch": "sw1.office.test", "switch_port": "Gi0/1", "vlan": "20", "tcp_ports": "443"}
    assert rows["10.77.0.11"].items() >= door.items()
    assert rows["10.77.0.11"]["certificate_expires_utc"] == "2026-03-20 00:00"
    assert rows["fd00::10"]["notes"] == "one two,=1+1"
    assert rows["fd00:0:0:1::1"]["tcp_ports"] == "80, 8080"
    paste(tab, "no such thing")
    assert tab.download("#download").decode("utf-8-sig").split() == [",".join(rows["fd00::10"])]


def test_an_empty_history_offers_no_csv(tab):
    tab.open(samples.page_of([]))
    assert tab.of(".bar button", "it.checkVisibility()") == [False, True]


def test_a_short_table_takes_only_the_room_of_its_rows(tab):
    tab.open(samples.page_of(samples.office()[:4]))
    spare = tab.of(".scrolls", "it.clientHeight - it.firstElementChild.offsetHeight")
    assert len(spare) == 3 and max(spare) <= 1


def test_every_sheet_has_headings_and_every_row_is_printed(tab):
    tab.open(samples.page_of(*samples.campus(100)))
    sheets = [sheet for sheet in tab.printed() if "00:11:32" in sheet and "present" in sheet][1:]
    assert len(sheets) >= 2 and all(re.search(r"Address +Name +Status", text) for text in sheets)
    assert "00:11:32:00:00:63" in sheets[-1]
    tab.settle()
    assert len(listed(tab)) < 100


def test_a_search_prints_its_matches_and_no_other_device(tab, campus):
    tab.open(campus)
    paste(tab, "10.0.1.0/24")
    paper = "".join(tab.printed())
    assert "80 of 300 match" in paper and len(set(re.findall(r"00:11:32:\S+", paper))) == 80
    assert "10.0.0.0/24" not in paper and "Certificates" not in paper
    paste(tab, "10.0.0.25")
    [sheet] = tab.printed()
    assert "router-24" in sheet and re.findall(r"00:11:32:\S+", sheet) == ["00:11:32:00:00:18"]
    assert re.findall(r"(?<![\d.])\.\d+", sheet) == [".25"]


def test_on_a_phone_every_row_is_a_labelled_card(tab):
    start = samples.NOW.timestamp()
    outage = Mark("outage", start, "nas", 10, "path", "No answer")
    period = MonitoredPeriod(start=start, end=start + 60, step_s=1, series={}, marks=[outage])
    more = {"periods": [period], "lldp_devices": cablings.collected(cablings.EXAMPLE)}
    tab.resize(390, 800)
    tab.open(samples.page_of(*samples.campus(40), **more))
    heading = "it.closest('table').tHead.rows[0].cells[it.cellIndex].lastChild.textContent"
    label = "getComputedStyle(it, '::before').content.replace('attr(data-label)', it.dataset.label)"
    cells = tab.of(
        "tbody td:not(:empty)", f"[{heading}, {label}, it.getBoundingClientRect().right]"
    )
    assert all(name == shown.strip('"') and 0 < right < 390 for name, shown, right in cells)
    assert {"Make and MAC", "Noticed", "Expires", "Software", "Lasted", "Peer"} <= {
        name for name, _, _ in cells
    }
    assert not any(tab.of("html, .scrolls", "it.scrollWidth > it.clientWidth"))


def test_and_three_more_shows_those_three(tab):
    devices = [samples.device(f"10.0.0.{number}") for number in range(1, 9)]
    changes = [samples.change("new", device) for device in devices[:6]]
    tab.open(samples.page_of(devices, [*changes, samples.change("gone", devices[7])]))
    shown = "it.checkVisibility() ? it.textContent : ''"
    assert "".join(tab.of(".more a", shown)) == ""
    assert tab.of(".more summary", "it.textContent") == ["and 3 more"]
    tab.click(".more summary")
    assert tab.of(".more a", shown) == ["10.0.0.4", "10.0.0.5", "10.0.0.6"]


def test_a_certificate_warning_leads_to_a_row_with_its_expiry(tab):
    devices = [*samples.campus(200)[0], samples.device("10.0.3.1", services=[samples.https(-40)])]
    tab.open(samples.page_of(devices))
    paste(tab, "no such thing")
    tab.click(".card a[href='#device-200']")
    assert tab.in_view("#device-200:focus")
    [row] = tab.of(".chosen", "it.textContent")
    assert "Certificate until 2026-01-29 expired 40 days ago" in row


def test_a_link_from_elsewhere_lands_on_its_row(tab, campus):
    tab.open(campus, "#device-170")
    assert tab.in_view("#device-170.chosen")
    tab.run("void (location.hash = '#device-290')")
    tab.settle()
    assert tab.in_view("#device-290.chosen")


def test_the_keyboard_reaches_the_search_first_and_goes_from_the_map_to_a_row(tab, campus):
    tab.open(campus)
    tab.press("Tab")
    assert tab.run("document.activeElement.id") == "search"
    tab.press(*"x", "Escape", "Tab", "/", *"10.0.1.0/29")
    assert tab.of("#matches", "it.textContent") == ["7 of 300 match “10.0.1.0/29”"]
    assert len(tab.of(".network a[tabindex='0']", "it.focus()")) == 1
    tab.press("End")
    [address] = tab.of("a:focus", "it.title.split(',')[0]")
    tab.press("Enter")
    tab.settle()
    assert address.startswith("10.0.1.") and tab.in_view(".chosen:focus")
    assert tab.of(".chosen > th > span", "it.textContent") == [address]
    assert all(
        tab.of(".card a, td a, nav span", "getComputedStyle(it).textDecorationLine != 'none'")
    )


def test_the_theme_is_kept_over_a_reload(tab):
    tab.open(samples.page_of(samples.office()))
    for dark in (True, False):
        tab.click("#theme")
        tab.reload()
        assert tab.run("getComputedStyle(document.body).color.match(/\\d+/)[0] > 128") == dark
        assert tab.of("#theme", "it.ariaPressed") == [str(dark).lower()]


def test_without_its_script_the_page_shows_every_row_and_heading(tab, campus):
    tab.open(re.sub(r"<script.*?</script>", "", campus, flags=re.DOTALL), "#device-170")
    assert tab.of(ROWS, "it.checkVisibility()") == [True] * 300
    assert tab.of("#device-table thead th", "it.innerText")[:2] == ["Address", "Name"]
    assert tab.in_view("#device-170") and tab.of("#search", "it.checkVisibility()") == [False]


def test_the_components_mount_later_and_again_with_buttons_and_hostile_text(tab):
    assets = f"<style>{components.style()}</style><script>{components.script()}</script>"
    tab.open(f"<!doctype html><meta charset=utf-8>{assets}<main></main>")
    actions = "device => [{label: device.name, run: () => (window.asked = device.ip)}]"
    for devices in (samples.office(), [samples.device("10.0.0.7", hostname=samples.HOSTILE)]):
        html = str(components.devices_html(devices, samples.NOW))
        tab.of("main", f"(it.innerHTML = {html!r}, void mountDevices(it, {{actions: {actions}}}))")
    tab.click(".actions button")
    assert tab.run("asked") == "10.0.0.7"
    assert tab.of(".actions button, img", "it.textContent") == [samples.HOSTILE_SHOWN]
