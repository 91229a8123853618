"""Target lists as people save them."""

import io
import signal
import subprocess
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from netscli import settings
from netscli.capability.common import TargetsArgs
from netscli.capability.inputs import targets_of
from netscli.core.errors import InvalidInput
from netscli.core.target_files import read_targets
from netscli.core.targets import parse_target
from netscli.output import formats
from netscli.runtime import Runtime
from tests import terminal

SAVED = '# Büro\r\n\r\n 10.0.0.1\t# router\r\n10.0.1.5 - 20\r\n"nas",\r\nfd00::/120\r\n10.0.0.1'


def read(folder, data, column=None):
    (folder / "hosts.txt").write_bytes(data)
    args = TargetsArgs(targets_file=str(folder / "hosts.txt"), targets_column=column)
    return targets_of(args, Runtime.for_person(settings.load()).new_run())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_gives_the_same_targets(tmp_path, encoding):
    expected = ["10.0.0.1", "10.0.1.5-20", "nas", "fd00::/120"]
    assert read(tmp_path, SAVED.encode(encoding)) == expected


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"10.0.0.1\n10.0.0.300\n", "Line 2 of .*10.0.0.300"),
        (b"10.0.0.1\n10.0.0.2 core switch\n", "Line 2 of .*one target a line"),
        (b"10.0.0.0\n255.255.255.0\n", "Line 2 of .*is a mask"),
        (b"10.0.0.13,255.255.255.0\n", "the host or its subnet"),
        (b"10.0.0.1,22\n", "read the file with -iL"),
        (b"[]", "lists no targets"),
        (b'[{"ip": "10.0.0.1"},\n', "not valid JSON"),
        pytest.param(b"[" * 100_000, "not JSON that netscli wrote", id="deep JSON"),
        (b'[{"ip": "10.0.0.0/16"}, {"ip": "224.0.0.251"}]', "lists no targets"),
        (b"record_type,value,server\nMX,10 mail,10.0.0.1\n", "lists no targets"),
        (b"record_type;value;server\nMX;10 mail;10.0.0.1\n", "lists no targets"),
        (b"sw1,10.0.0.1,Room 4\n", "needs a row of headings"),
        (b"Name,Old,New\nsw1,10.0.0.1,10.0.1.1\n", "addresses in the columns 'Old', 'New'"),
        (b"Name,IP\nsw1,10.0.0.1\nsw2,10.0.0.300\n", "Line 3 of .*10.0.0.300"),
        (b'IP,Note\n10.0.0.3,x\n10.0.0.1,"open\n10.0.0.2,x\n', "not valid CSV"),
        (b"Network,Old,New\n10.0.0.0,/24,/23\n", "Line 2 of .*10.0.0.0/23 or 10.0.0.0/24"),
        (b"Room,Gateway\n4,10.0.0.1\n", "no addresses or host names"),
        pytest.param(b"\n" * 3_000_000, "the limit is 262,144", id="many lines"),
        (b"# nothing yet\n", "lists no targets"),
        ("10.0.0.1".encode("utf-16-le"), "Save it as UTF-8"),
    ],
)
def test_a_file_that_could_mean_other_hosts_is_refused(tmp_path, data, cause):
    with pytest.raises(InvalidInput, match=cause):
        read(tmp_path, data)


HOSTS = ["10.0.0.5", "10.0.0.6"]


@pytest.mark.parametrize(
    ("text", "targets"),
    [
        ("10.0.0.0 255.255.255.252\n10.0.1.0\t0.0.0.255", ["10.0.0.0/30", "10.0.1.0/24"]),
        ("Name,IP Address,Mask,Gateway\na,10.0.0.5,255.0.0.0,10.0.0.1\nb,10.0.0.6,,", HOSTS),
        ("sep=;\nGeräte;;\n;;\nGerät;IP-Adresse;Ort\na;10.0.0.5;1,5\nb; 10.0.0.6 ;", HOSTS),
        ('#\t设备\t地址\n1\t"two\nlines"\t10.0.0.5\n2\tb\t10.0.0.6', HOSTS),
        ("Address,Status\n10.0.0.5/24,Active\n10.0.0.6/24,Active", HOSTS),
        ("Subnet,Mgmt IP\n10.0.0.0/24,10.0.0.5\n10.0.0.0/24,10.0.0.6", HOSTS),
        ("Inventory\nIP address\n10.0.0.5\n10.0.0.6", HOSTS),
        ("VLAN,Network,Netmask\n7,10.0.7.0,255.255.255.0", ["10.0.7.0/24"]),
        ("VLAN,Network,Prefix length\n7,10.0.7.0,/25", ["10.0.7.0/25"]),
        ("Network,Size\n10.0.7.0,/24\n10.0.8.0, / 25", ["10.0.7.0/24", "10.0.8.0/25"]),
        ("Größe;IP\n/24;10.0.0.5\n/24;10.0.0.6", HOSTS),
        ("Network,IPv6 size,IPv4 size\n10.0.7.0,/64,/24", ["10.0.7.0/24"]),
        ("Network,Parent,Mask\n10.0.0.0,/16,24", ["10.0.0.0/24"]),
        ("IP,Path\n10.0.0.0,/24/index.html", ["10.0.0.0"]),
        pytest.param(
            "IP,Note\n" + "10.0.0.5,x\n" * 300 + "10.0.7.0,/24",
            ["10.0.0.5", "10.0.7.0/24"],
            id="one late length",
        ),
        ("Network,Prefix length\n10.0.7.0,25.0\n10.0.8.0,", ["10.0.7.0/25", "10.0.8.0"]),
        ('"record_type","value","server"\n"A","10.0.0.5","10.0.0.1"', ["10.0.0.5"]),
        ("Title\nIP; Addresses; First seen\n10.0.0.5; fd00::5; May\n;;\n10.0.0.6;;", HOSTS),
        ("Room,Hostname\n4,nas\n5,10.0.0.5", ["nas", "10.0.0.5"]),
        ("Room,Hostname\n4,nas\n5,web\n6,n/a\n3,Total", ["nas", "web"]),
        ("nas\nhost\n10.0.0.5", ["nas", "host", "10.0.0.5"]),
        ("nas,\n10.0.0.5,\n10.0.0.6", ["nas", *HOSTS]),
        ("10.0.0.5, 10.0.0.6", HOSTS),
        ("10.0.0.*\n[fd00::1]", ["10.0.0.0/24", "[fd00::1]"]),
        ("[fd00::1]:22", ["[fd00::1]:22"]),
        ('["10.0.0.5", "10.0.0.6"]', HOSTS),
        ('{"ip": "10.0.0.5", "port": 22}\n{"ip": "10.0.0.6", "before": "10.0.0.9"}', HOSTS),
        ('{"changes": [{"ip": "10.0.0.5"}, {"ip": "10.0.0.6"}, {"ip": "10.0.0.5"}]}', HOSTS),
    ],
)
def test_a_list_or_a_table_gives_the_hosts_that_it_means(tmp_path, text, targets):
    assert read(tmp_path, text.encode()) == targets


def test_nmaps_list_has_any_number_of_targets_on_a_line():
    found = read_targets("web\tnas\n10.0.0.1,3\tdb # old\n", "f", like_nmap=True)
    assert found.targets == ["web", "nas", "10.0.0.1", "10.0.0.3", "db"]


def test_a_column_can_be_chosen_by_heading_or_number(tmp_path):
    assert read(tmp_path, b"Name,Old,New\nsw1,10.0.0.1,10.0.1.1", "new") == ["10.0.1.1"]
    assert read(tmp_path, b"sw1;10.0.0.1;Room 4", "2") == ["10.0.0.1"]
    with pytest.raises(InvalidInput, match=r"no column 'IP'\. It has 'Name', 'Old'"):
        read(tmp_path, b"Name,Old\nsw1,10.0.0.1", "IP")


def test_a_row_with_no_address_is_skipped_aloud_and_never_looked_up():
    found = read_targets("Name,IP\na,10.0.0.5\nb,DHCP\nc,\n", "f")
    assert found.targets == ["10.0.0.5"]
    assert found.warnings == ["Skipped lines 3, 4 of f: no target in column 'IP'."]


@pytest.mark.parametrize("mask", ["33", "255.255.255", "24 bits", "2.4E+01", "#N/A"])
def test_a_mask_that_is_not_valid_is_dropped_aloud(mask):
    found = read_targets(f"Network,Mask\n10.0.7.0,{mask}\n10.0.8.0,24", "f")
    assert found.targets == ["10.0.7.0", "10.0.8.0/24"]
    assert found.warnings[0].startswith("Took the address alone from line 2 of f: the mask")


@pytest.mark.parametrize(
    ("size", "cause"),
    [
        ("24", "the size could be"),
        ("256", "the size could be"),
        ("/33", "the mask is not valid"),
        ("/24 (254 hosts)", "the mask is not valid"),
    ],
)
def test_a_size_that_is_not_plainly_a_length_is_dropped_aloud(size, cause):
    found = read_targets(f"Network,Size\n10.0.7.0,{size}\n10.0.8.0,/24", "f")
    assert found.targets == ["10.0.7.0", "10.0.8.0/24"]
    [warning] = found.warnings
    assert warning.startswith(f"Took the address alone from line 2 of f: {cause}")


@pytest.mark.parametrize("sign", ";|")
@pytest.mark.parametrize(
    "rows",
    [
        [{"port": 22, "ip": ip} for ip in HOSTS],
        [{"name": "#1", "service_type": "_ipp._tcp", "addresses": HOSTS}] * 2,
    ],
)
def test_text_from_the_network_in_our_csv_chooses_no_target(rows, sign):
    texts = [sign.join(["x", cell, "=1+1", *"abcdef"]) for cell in ("ip", "10.9.9.9")]
    piped = io.StringIO()
    formats.write("csv", [a | {"text": b} for a, b in zip(rows, texts, strict=True)], None, piped)
    assert read_targets(piped.getvalue(), "f").targets == HOSTS


PIECES = ["10.0.0.0", "255.0.0.0", "0.0.0.0", "fd00::1", "IP", "Mask", "nas", "24", *',;\t\n "#/']


@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join), st.sampled_from([None, "2"]))
def test_any_file_gives_valid_targets_or_a_message(text, column):
    targets = []
    with suppress(InvalidInput):
        targets = read_targets(text, "f", column).targets
    assert all(map(parse_target, targets))
    assert "255.0.0.0" not in targets


@pytest.mark.slow
@pytest.mark.parametrize("form", ["--json", "--csv"])
def test_our_own_output_can_be_read_back(lab, netscli, form):
    def addresses(line):
        return read_targets(netscli(line, form).out, "f").targets

    assert addresses("scan web far -p 80,81 --no-identify") == [lab.web.ip, lab.far.ip]
    assert addresses("sweep web -p 80") == addresses("discover web") == [lab.web.ip]
    assert {lab.web.ip, lab.far.ip} == set(addresses("devices"))
    assert lab.web.ip in addresses("arp")
    assert addresses("dns far") == [lab.far.ip]
    assert lab.printer.ip in addresses("mdns")


@pytest.mark.slow
def test_a_dash_reads_a_pipe_and_an_empty_one_scans_nothing(lab, netscli):
    piped = f'[{{"ip": "{lab.web.ip}", "port": 80}}]'.encode()
    (row,) = netscli("scan -p 23 - --json", typed=piped).json
    assert (row["ip"], row["port"]) == (lab.web.ip, 23)
    for line in ("sweep -", "discover -iL -"):
        assert "lists no targets" in netscli(line, typed=b"[]", status=1).err


def test_only_a_command_reads_standard_input_for_a_dash():
    run = Runtime.for_person(settings.load()).new_run()
    assert targets_of(TargetsArgs(targets="-"), run) == ["-"]


def test_targets_can_come_from_a_pipe(lab, netscli):
    rows = netscli("scan far --targets-file - -p 80 --json", typed=b"web\n").json
    assert [row["ip"] for row in rows] == [lab.far.ip, lab.web.ip]


def test_ctrl_c_ends_the_wait_for_targets(sealed):
    with terminal.start("scan --targets-file -", stdin=subprocess.PIPE) as process:
        process.stdin.write(b"#" * 100_000)  # More than a pipe holds, so by now it is reading.
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130
