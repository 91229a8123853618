"""nl80211 on a real kernel, beside `iw`. The tests share one boot."""

import re
from contextlib import closing

import pytest

from tests.prerequisites.packages import is_installed
from tests.wifi import installation
from tests.wifi.guest import GATEWAY, GUESTS, HALL, STUDY, Guest, joining, until

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900), pytest.mark.xdist_group("wifi")]


@pytest.fixture(scope="module")
def guest(sealed, tmp_path_factory):
    if not all(map(is_installed, ("qemu-system-x86_64", "hostapd", "iw"))):
        pytest.skip("needs the packages qemu-system-x86, hostapd and iw")
    if not installation.is_complete():
        pytest.skip("needs a kernel to boot: run python -m tests.wifi")
    with closing(Guest(tmp_path_factory.mktemp("wifi") / "console")) as booted:
        booted.start_network()
        yield booted


def scan(guest):
    """The kernel keeps a scan for only 30 s, and on a busy machine one can miss a beacon."""
    for _ in range(5):
        status = guest.netscli("wifi --scan --json").json
        if len(status["neighbours"]) == 8:
            break
    return status


@pytest.fixture(scope="module")
def scanned(guest):
    return scan(guest), guest.shell("iw dev wlan0 scan dump")


def codes(result):
    return [finding["code"] for finding in result["findings"]]


def average_signal_is(dbm):
    """Anchored, since `iw` also prints a "beacon signal avg", which moves sooner."""
    return rf"iw dev wlan0 station dump | grep -qE '^\s*signal avg:\s*{dbm} '"


def test_the_scan_is_what_iw_lists(scanned):
    status, listing = scanned
    entry = r"^BSS (\S{17}).*?freq: (\d+).*?signal: (-\d+)"
    by_iw = {
        bssid.upper(): (int(frequency), int(signal))
        for bssid, frequency, signal in re.findall(entry, listing, re.S | re.M)
    }
    del by_iw[HALL]
    ours = {bss["bssid"]: (bss["frequency_mhz"], bss["signal_dbm"]) for bss in status["neighbours"]}
    assert (status["scan"], len(ours), ours) == ("fresh", 8, by_iw)


def test_radios_are_counted_once_and_only_where_they_overlap(scanned):
    status, _ = scanned
    by_name = {bss["ssid"]: bss for bss in status["neighbours"]}
    assert (by_name["guests"]["bssid"], by_name["guests"]["radio"]) == (GUESTS, 0)
    assert by_name["flat-1"]["radio"] == by_name["flat-1-tv"]["radio"]
    assert [by_name[name]["overlaps"] for name in ("flat-2", "", "home")] == [True, True, False]
    wide = by_name["wide"]
    assert (wide["band_ghz"], wide["width_mhz"], wide["centre_mhz"]) == (5, 40, 5190)
    assert (status["competing_radios"], codes(status)) == (4, ["crowded_channel"])


def test_the_link_is_what_iw_reports(guest):
    guest.shell(f"ping -qc 3 -i 0.05 {GATEWAY}")
    ask_iw = "iw dev wlan0 station dump; iw dev wlan0 info; iw dev wlan0 survey dump"
    before, link, after = (
        guest.shell(ask_iw),
        guest.netscli("wifi --json").json,
        guest.shell(ask_iw),
    )
    link = link["link"]
    assert (link["ssid"], link["bssid"], link["vendor"][:5]) == ("home", HALL, "Cisco")
    for field, label in {
        "channel": r"\tchannel",
        "width_mhz": "width:",
        "centre_mhz": "center1:",
        "signal_dbm": "signal avg:",
        "noise_dbm": r"2437 MHz.*\s+noise:",
        "tx_packets": "tx packets:",
        "tx_retries": "tx retries:",
        "tx_failed": "tx failed:",
        "connected_s": "connected time:",
        "tx_mbps": "tx bitrate:",
        "rx_mbps": "rx bitrate:",
    }.items():
        by_iw = [float(re.search(rf"{label}\s*(-?[\d.]+)", text)[1]) for text in (before, after)]
        assert min(by_iw) <= link[field] <= max(by_iw), field


def test_a_hostile_name_is_shown_as_text(guest):
    scan(guest)
    shown = guest.netscli("wifi")
    assert r"\x1b[2J\xff\x0a[b]" in shown.stdout and "\x1b" not in shown.stdout
    assert shown.status == 1


def test_an_ordinary_user_gets_all_but_a_fresh_scan(guest):
    scan(guest)
    result = guest.netscli("wifi --scan --json", user=65534)
    assert (result.json["link"]["bssid"], result.json["scan"]) == (HALL, "cached")
    assert result.json["neighbours"] and "CAP_NET_ADMIN" in result.stderr


def test_reading_the_link_again_and_again_leaks_no_descriptor(guest):
    first = guest.call("descriptors_after_readings", 1)
    assert guest.call("descriptors_after_readings", 5) <= first


def test_a_weak_signal_is_named_with_the_stronger_access_point(guest, scanned):
    guest.set_signal(1, -80)
    try:
        guest.shell(until(average_signal_is("-(7[89]|80)")))
        status = scan(guest)
        diagnosis = guest.netscli(f"why {GATEWAY} --json").json
    finally:
        guest.set_signal(1, -30)
        guest.shell(until(average_signal_is("-3[0-9]")))
    assert codes(status)[:2] == ["weak_signal", "stronger_access_point"]
    assert STUDY in status["findings"][1]["summary"]
    assert "The Wi-Fi signal on wlan0 is weak" in diagnosis["summary"]


def test_a_roam_is_named_and_so_is_leaving(guest, scanned):
    try:
        roam = guest.call("roam_during", joining(STUDY, 2462))
        assert roam == f"Wi-Fi on wlan0 roamed from {HALL} to {STUDY}."
        guest.shell("iw dev wlan0 disconnect")
        status = guest.netscli("wifi --json").json
        assert (status["state"], status["link"]) == ("not_connected", None)
    finally:
        guest.shell(joining(HALL, 2437))
