"""What the report says, and how it is saved."""

import resource
from html.parser import HTMLParser

import pytest

from netscli.core.errors import InvalidInput
from netscli.core.results import Host, Port, SweptHost
from netscli.features.report.components import devices_html, devices_of
from netscli.features.report.content import arrange
from netscli.features.report.file import save
from tests.features.report import samples
from tests.features.report.samples import NOW, change, device, https, page_of


def attention(page):
    return page.partition('id="attention"')[2].partition('id="map"')[0]


def test_devices_are_in_the_order_of_their_addresses_as_numbers():
    ordered = ["9.0.0.1", "10.0.0.9", "10.0.0.10", "::9", "fd00::a", "fe80::1%eth0"]
    content = arrange([device(ip) for ip in reversed(ordered)], [], NOW)
    assert [entry.device.ip for entry in content.entries] == ordered
    prefixes = [block.prefix for block in content.networks[0].blocks]
    assert prefixes == ["9.0.0.0/24", "10.0.0.0/24", "::/64", "fd00::/64", "fe80::/64"]


def test_only_the_device_that_appeared_is_new_though_others_have_had_its_address():
    newcomer = device("10.0.0.5", mac="b")
    others = [device("10.0.0.5", mac="a", gone=True), device("10.0.0.5", mac="b", network="x")]
    content = arrange([*others, newcomer], [change("new", newcomer)], NOW)
    assert [entry.device for entry in content.entries if entry.new] == [newcomer]
    assert len(content.networks) == 2


@pytest.mark.parametrize(
    ("days_left", "words"),
    [
        (-3.5, "expired 3 days ago"),
        (-0.1, "expired less than a day ago"),
        (0.1, "less than a day left"),
        (29.9, "29 days left"),
        (30, "Nothing in what was scanned"),
    ],
)
def test_a_certificate_needs_attention_from_thirty_days_before_it_expires(days_left, words):
    assert words in attention(page_of([device("10.0.0.1", services=[https(days_left)])]))


def test_what_came_and_went_is_counted_once_and_said_to_be_over():
    laptop = device("10.0.0.5")
    changes = [change("gone", laptop), change("port_opened", laptop, port=22, protocol="tcp")]
    said = attention(page_of([laptop], changes * 3))
    for words in ("1 device went away", "now back", "1 port opened", "now closed"):
        assert words in said


def test_a_period_without_a_scan_is_not_called_quiet():
    said = attention(page_of([device("10.0.0.1")], scanned=-8))
    assert "No scan in this period" in said and "Nothing" not in said


def test_a_device_that_is_gone_offers_no_service_or_certificate():
    content = arrange([device("10.0.0.1", gone=True, services=[https(-1)])], [], NOW)
    assert (content.services, content.certificates) == ([], [])


def test_text_from_the_network_adds_no_markup_and_no_control_character():
    page, names = samples.hostile_page(), []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: names.extend([tag, *dict(attributes)])
    parser.feed(page)
    assert names.count("script") == 2  # The code, and the records that it reads.
    assert not {"img", "src", "onerror", "onfocus"} & set(names)
    assert page.replace("\n", "").isprintable()


def test_a_file_is_replaced_only_when_forced(tmp_path):
    path = tmp_path / "r.html"
    save("one", path, force=False)
    with pytest.raises(InvalidInput, match="Add --force"):
        save("two", path, force=False)
    assert path.read_text() == "one"
    save("three", path, force=True)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["three"]


def test_a_place_that_cannot_take_the_page_is_named_with_the_cause(tmp_path):
    (tmp_path / "link").symlink_to("elsewhere")
    for name, cause in (("link", "is a link"), (".", "a folder"), ("a/b", "there is no folder")):
        with pytest.raises(InvalidInput, match=cause):
            save("page", tmp_path / name, force=True)
    assert [each.name for each in tmp_path.iterdir()] == ["link"]


def test_a_write_that_fails_halfway_leaves_the_old_file(tmp_path):
    path = tmp_path / "r.html"
    path.write_text("old")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2**20, limits[1]))
    try:
        with pytest.raises(InvalidInput, match="File too large"):
            save("x" * 2**21, path, force=True)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_with_nothing_recorded_the_command_says_what_to_run(netscli, tmp_path):
    refused = netscli("report --output r.html", status=1, cwd=tmp_path)
    assert "netscli sweep" in refused.err
    assert not (tmp_path / "r.html").exists()


def test_the_history_is_never_the_output(netscli, tmp_path):
    line = "report --output h.db --force"
    refused = netscli(line, status=1, cwd=tmp_path, NETSCLI_HISTORY_FILE=str(tmp_path / "h.db"))
    assert "the history itself" in refused.err


@pytest.mark.slow
def test_a_real_scan_reaches_the_page(lab, netscli, tmp_path):
    netscli("sweep 192.168.50.1-10 -p 22,443")
    assert "3 devices" in netscli("report --output r.html", cwd=tmp_path).out
    page = (tmp_path / "r.html").read_text()
    for fact in ("web.office.test", "OpenSSH", "30 days left", "<h4>Gateway</h4>"):
        assert fact in page


def test_a_tower_of_combining_marks_is_cut_and_ordinary_accents_are_not():
    page = page_of([device("10.0.0.1", label="Vie\u0323\u0302t x" + "\u0301" * 200)])
    assert "<bdi>Vie\u0323\u0302t x" + "\u0301" * 5 + "</bdi>" in page


def test_what_a_sweep_found_becomes_devices_and_a_doubt_is_kept():
    blank = dict.fromkeys(("hostname", "mac", "vendor", "rtt_ms", "hostname_source"))
    sure, unsure = (
        Host(ip=ip, confirmed=confirmed, found_by="probe", evidence=[], kind="nas", **blank)
        for ip, confirmed in (("10.0.0.1", True), ("10.0.0.2", False))
    )
    ssh = Port(
        port=22, protocol="tcp", open=True, status="open", service="ssh", ip=sure.ip, reason=""
    )
    one, other = devices_of([SweptHost(sure, [ssh]), unsure], "10.0.0.0/24", NOW)
    assert (one.kind, one.services[0].service, one.notes) == ("nas", "ssh", None)
    assert other.last_seen == "" and "Not confirmed" in devices_html([one, other], NOW)
