"""Inputs that once broke a parser.

The large ones took time that grew with their square. They are sized so that the fault would run
into the suite's timeout.
"""

from ipaddress import IPv6Address
from types import SimpleNamespace

import pytest

from netscli.core.errors import InvalidInput
from netscli.core.protocols import imap
from netscli.core.system import resolver_settings
from netscli.core.system.linux import settings as linux_settings
from netscli.core.system.macos import settings as macos_settings
from netscli.core.system.macos import tables as macos_tables
from netscli.features.diagnose.destination import parse_destination
from netscli.features.facts import store
from netscli.features.notify import saved_state
from netscli.integrations.devices.shell import plain_text
from netscli.settings.env_file import read_env_file
from netscli.settings.values import Values
from tests.fuzz import small_readers
from tests.fuzz.services import Peer, PlainConnection
from tests.fuzz.target import new_run, saved

NESTED = b'{"a":' + b"[" * 100_000


def test_a_device_may_send_any_number_of_returns():
    assert plain_text(b"\r" * 2**20 + b"sw1#") == "\n" * 2**20 + "sw1#"
    assert plain_text(b"a\r\r\nb\n\r\r\nc\rd") == "a\nb\n\nc\nd"


def test_an_imap_greeting_may_open_many_brackets():
    said = b"* OK" + b" [CAPABILITY " * 200_000 + b"\r\na OK\r\n"
    assert imap.greet(PlainConnection(Peer(said), "a", None)).startswith("* OK [CAPABILITY  [")


@pytest.mark.slow
def test_lines_are_numbered_in_a_long_env_file():
    entries = read_env_file(saved(b"\n\nA='\n'" + b"\n" * 12_000_000 + b"B=1\n" * 50_000))
    assert [entries[at].line for at in (0, 1, -1)] == [3, 12_000_004, 12_050_003]


def test_our_name_is_seen_in_a_quoted_name_of_several_lines():
    with pytest.raises(InvalidInput, match=r"Line 1 of .* is not of the form NAME=value"):
        read_env_file(saved(b"'" + b" MCP_A" * 500_000 + b"\n'=1"))


def test_a_value_may_open_many_placeholders():
    value = "${user_config." * 300_000
    assert Values({"A": value}).text("A") == value


def test_a_setting_that_is_too_long_for_a_file_name_is_not_a_file():
    with pytest.raises(InvalidInput, match="which is not a file"):
        Values({"NETBOX_CA_BUNDLE": "a" * 300}).file("NETBOX_CA_BUNDLE")


def test_a_facts_id_that_is_too_long_for_a_file_name_is_unknown(tmp_path):
    given = SimpleNamespace(facts="facts-" + "a" * 300, facts_id=None, facts_data=None)
    call = SimpleNamespace(runtime=SimpleNamespace(settings=SimpleNamespace(facts_folder=tmp_path)))
    with pytest.raises(InvalidInput, match="There are no facts"):
        store.given_facts(given, call)


@pytest.mark.slow
def test_a_long_resolv_conf_keeps_its_invalid_servers_apart():
    found = resolver_settings.parse("nameserver 10.0.0.1\nnameserver a\n" * 150_000, {}, "pc")
    assert (found.nameservers, found.invalid_nameservers) == (("10.0.0.1",), ("a",) * 150_000)


def test_nsswitch_conf_may_open_many_brackets(monkeypatch):
    path = saved(b"hosts: files " + b"[" * 1_000_000 + b" dns")
    monkeypatch.setattr(linux_settings, "NSSWITCH_CONF", path)
    assert linux_settings.resolvers().hosts_sources == ("files", "dns")


def test_a_macos_route_may_follow_a_long_blank_line():
    output = " " * 1_000_000 + "\n  interface: en0\n"
    assert macos_tables.parse_route_get(output, "10.0.0.1").interface == "en0"


def test_a_macos_lease_with_no_address_is_left_out():
    end = "LeaseExpirationTime : 01/01/2020 00:00:00\n"
    assert macos_tables.parse_leases(f"{end}yiaddr = 10.0.0.7\n{end * 50_000}", 2e9) == {
        "10.0.0.7": 0
    }


def test_a_macos_list_of_proxy_exceptions_may_lack_its_end():
    output = "  ExceptionsList : <array> {\n    0 : *.local\n" * 50_000
    assert macos_settings.parse_proxies(output).exceptions == ("*.local",)


def test_a_long_destination_is_refused_before_any_pattern_reads_it():
    with pytest.raises(InvalidInput, match="has 1,000,004 characters; the limit is 2,048"):
        parse_destination("a://" + ":" * 1_000_000)


def test_deeply_nested_stored_facts_count_as_missing():
    path = saved(NESTED, f"facts-{'0' * 24}.json")
    with pytest.raises(InvalidInput, match="There are no facts"):
        store.load(path.stem, path.parent)


@pytest.mark.parametrize(
    ("line", "start", "cause"),
    [
        ("topology {}", b"", "is not a JSON object of facts"),
        ("facts --devices {}", b"[", "is not a JSON list of devices"),
        ("call ping_host --args @{}", b"", "must be a JSON object"),
    ],
)
def test_a_deeply_nested_file_is_refused(netscli, monkeypatch, line, start, cause):
    monkeypatch.setenv("NETOPS_USERNAME", "a")
    monkeypatch.setenv("NETOPS_PASSWORD", "b")
    done = netscli(line.format(saved(start + NESTED).as_posix()), status=1)
    assert cause in " ".join(done.err.split())


@pytest.mark.parametrize("name", [b"\xff", "\u2028".encode()])
def test_an_interface_may_have_any_bytes_in_its_name(sealed, name):
    assert small_readers.interface_name(name) == [IPv6Address(1)]


def test_deeply_nested_held_notifications_are_reported_as_lost():
    run = new_run()
    assert saved_state.load(saved(NESTED), run).undelivered == {}
    assert "notifications that were held are lost" in run.finish(None).warnings[0]
