"""Text from the network stays text, and the terminal is treated with care."""

import csv
import io
import json
import os
from unittest import mock

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from netscli.output import formats
from netscli.output.screen import SGR, Column, Screen
from tests import terminal

HOSTILE = "=cmd|' /C calc'!A0 \x1b[2J[red]<b>\u202e\x9b café"


def written(name, rows):
    stream = io.StringIO()
    formats.write(name, rows, None, stream)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("flag", "shown"),
    [
        ("", "=cmd|' /C calc'!A0 .[2J[red]<b>.. café"),
        ("--csv", ",'=cmd|' /C calc'!A0 .[2J[red]<b>.. café,"),
        ("--md", r" =cmd\|' /C calc'!A0 .\[2J\[red\]\<b\>.. café "),
    ],
)
def test_a_hostile_banner_is_cleaned_for_each_format_in_utf8(device, netscli, flag, shown):
    device.serve_tcp(23, lambda peer: peer.sendall(HOSTILE.encode()))
    assert shown in netscli(f"scan {device.ip} -p 23 {flag}", PYTHONIOENCODING="ascii").out


ANY_TEXT = st.text() | st.text("a '\\\n\x7f\x85\x9b\xa0\u2028\u202e\ufeff\U000e0041é", max_size=200)


@given(ANY_TEXT)
def test_json_and_yaml_keep_any_text_exactly(text):
    rows = [{"banner": text, text: 1}]
    assert json.loads(written("json", rows)) == yaml.safe_load(written("yaml", rows)) == rows
    assert json.loads(formats.json_line(rows)) == rows


@given(ANY_TEXT)
def test_no_format_prints_what_a_terminal_would_obey(text):
    rows = [{"banner": text, text: [text]}]
    for name in ("json", "yaml", "csv", "md"):
        assert written(name, rows).replace("\n", "").isprintable()
    assert formats.json_line(rows).isprintable()


def test_a_hostile_banner_is_escaped_in_json_and_its_letters_are_kept(device, netscli):
    device.serve_tcp(23, lambda peer: peer.sendall(HOSTILE.encode()))
    assert r"<b>\u202e\u009b café" in netscli(f"scan {device.ip} -p 23 --json").out


@given(st.text(min_size=1) | st.text(' =+-@\t\n"a', min_size=1))
def test_no_text_becomes_a_formula_or_another_cell(text):
    _, (cell, after) = csv.reader(written("csv", [{"a": text, "b": -1}]).splitlines())
    assert (cell.lstrip()[:1] in ("=", "+", "-", "@"), after) == (False, "-1")


@given(st.lists(st.text(' ;,=+-@"a'), min_size=1))
def test_no_text_becomes_a_formula_where_semicolons_split_cells(texts):
    line = written("csv", [{"a": texts[0], "b": texts}]).splitlines()[1]
    assert not any(cell.lstrip(' "').startswith(tuple("=+-@")) for cell in line.split(";")[1:])


def test_only_a_formula_after_a_semicolon_is_marked():
    row = {"a": "x;=1+1", "b": ["x", "@y", "z"], "c": "text/html; charset=utf-8"}
    assert written("csv", [row]) == "a,b,c\nx;'=1+1,x;'@y;z,text/html; charset=utf-8\n"


def test_csv_has_every_key_that_occurs_with_lists_joined_and_nothing_for_no_rows():
    rows = [{"a": 1, "c": ["x", "y"]}, {"a": None, "b": {"k": True}, "c": []}]
    assert written("csv", rows) == 'a,b,c\n1,,x;y\n,"{""k"":true}",\n'
    assert written("csv", []) == written("md", []) == ""


@given(st.lists(st.tuples(st.ip_addresses().map(str), st.text(max_size=200)), min_size=1))
def test_any_table_fits_80_columns_with_its_addresses_whole(rows):
    stream = io.StringIO()
    with mock.patch.dict(os.environ, COLUMNS="80"):
        Screen(stream, colour=False).table([Column("ADDRESS"), Column("NAME", wraps=True)], rows)
    assert max(map(cell_len, stream.getvalue().splitlines())) <= 80
    assert all(address in stream.getvalue() for address, _ in rows)


def test_colour_is_for_terminals_that_want_it(sealed, netscli):
    line = "scan 127.0.0.1 -p 1"
    assert "\x1b[1;36m127.0.0.1" in terminal.on_terminal(line)
    assert "\x1b[1;36m" not in terminal.on_terminal(line, NO_COLOR="1")
    assert "\x1b" not in terminal.on_terminal(line, TERM="dumb")
    assert "\x1b" not in netscli(line).out
    assert "\x1b[1;36m" in netscli(line, CLICOLOR_FORCE="1").out


@pytest.mark.slow
def test_long_work_shows_progress_on_a_terminal_only(lab, netscli):
    assert "listening" in terminal.on_terminal("mdns --timeout-ms 1500 --json")
    assert netscli("mdns --timeout-ms 900 --json").err == ""


def test_a_reader_that_leaves_early_ends_the_command_quietly(sealed):
    scan = terminal.start("scan 127.0.0.1 -p 1-4000 --json")
    scan.stdout.readline()
    scan.stdout.close()
    assert (scan.stderr.read(), scan.wait()) == (b"", 0)


@pytest.mark.parametrize(
    ("line", "options", "status"),
    [
        ("why web:81", {}, 1),
        ("why web:81", {"CLICOLOR_FORCE": "1"}, 1),
        ("scan web -p 80", {"CLICOLOR_FORCE": "1"}, 0),
        ("scan web no-such-host -p 80 --json", {}, 3),
        ("mcp-service --status", {}, 1),
        ("ping web -c 1000", {}, 0),
        ("ping nas -c 1000 --timeout 50", {}, 1),
    ],
)
@pytest.mark.slow
def test_the_status_is_the_results_even_if_nobody_reads_it(lab, line, options, status):
    reading, writing = os.pipe()
    os.close(reading)
    with terminal.start(line, streams=writing, **options) as process:
        os.close(writing)
        assert process.wait(60) == status


def test_a_full_disk_is_not_passed_off_as_a_failed_test(netscli):
    to_full_disk = ("sh", "-c", '"$@" >/dev/full', "sh")
    failed = netscli("interfaces --json", prefix=to_full_disk, status=1)
    assert "Could not write the result: No space left on device." in failed.err


@pytest.mark.parametrize("style", [*SGR, "bold cyan", ""])
def test_a_style_is_written_as_rich_writes_it(style):
    ours, theirs = io.StringIO(), io.StringIO()
    Screen(ours, colour=True).line("text", style)
    Screen(theirs, colour=True).console.print("text", style=style)
    assert ours.getvalue() == theirs.getvalue()
