"""Another tool's name or flag gets a line that names ours."""

import re

import pytest

from netscli.capability import catalogue
from netscli.cli import other_tools
from netscli.cli.flags import actions_by_flag
from netscli.cli.parser import command_parser, parse

OURS = {pair[0].name: actions_by_flag(command_parser(*pair)) for pair in catalogue.commands()}


def refusal(capsys, line):
    with pytest.raises(SystemExit) as ended:
        parse(line.split())
    assert ended.value.code == 2
    return capsys.readouterr().err


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("traceroute nas", "Use 'netscli trace'"),
        ("NSLOOKUP.EXE nas", "Use 'netscli dns'"),
        ("nmap -sV nas", "'netscli scan' for ports"),
        ("10.0.0.5", "comes after a command"),
        ("scan -sV nas", "-sV is a flag of nmap. Leave it out"),
        ("scan -T4 nas", "-T is a flag of nmap. netscli paces itself"),
        ("scan -nT4 nas", "-T is a flag of nmap"),
        ("scan -PS22,80 nas", "-PS is a flag of nmap"),
        ("scan --script=vuln nas", "runs no scripts"),
        ("scan -iR 100", "-iR is a flag of nmap"),
        ("scan -sn nas", "Use 'netscli discover'"),
        ("discover -sn", "-sn is a flag of nmap. Leave it out"),
        ("inspect -A nas", "-A is a flag of nmap. Leave it out"),
        ("sweep -oN saved.txt", "--csv"),
        ("trace -q 1 nas", "use -c"),
        ("trace -n -q1 nas", "use -c"),
        ("ping -f -l 1472 nas", "--dont-fragment"),
        ("tls -connect nas:443 -ign_eof", "-ign_eof is a flag of openssl"),
        ("why -sSL nas", "flag of curl"),
        ("pcap -nnvvXi lan0", "-v is a flag of tcpdump"),
        ("dns -c CH version.bind", "IN or CH"),
        ("listening -tulpn", "flag of netstat"),
        ("scan -interface lan0 nas", "needs two hyphens: --interface"),
        ("scan --prots 22 nas", "Did you mean --ports?"),
        ("scan -Z nas", "there is no flag '-Z'"),
        ("locate -4", "there is no flag '-4'"),
    ],
)
def test_what_we_do_not_take_is_answered_and_never_read_as_a_value(capsys, line, advice):
    assert advice in refusal(capsys, line)


def test_every_such_flag_on_a_line_is_answered_at_once(capsys):
    assert re.findall(r"scan: (\S+)", refusal(capsys, "scan -sS -Pn -A nas")) == [
        "-sS",
        "-Pn",
        "-A",
    ]


@pytest.mark.parametrize(
    ("line", "field", "value"),
    [
        ("scan -np22 nas", "ports", ["22"]),
        ("scan nas -p -1024", "ports", ["-1024"]),
        ("scan nas -p -1024 -6", "ip_version", 6),
        ("scan nas -ilan0", "interface", "lan0"),
        ("--json scan nas", "output_format", "json"),
        ("--env-file scan scan nas", "targets", ["nas"]),
        ("scan a -p 22 b -- -c", "targets", ["a", "b", "-c"]),
    ],
)
def test_our_own_flags_may_be_run_together_and_stand_anywhere(line, field, value):
    assert getattr(parse(line.split())[2], field) == value


def test_windows_wait_in_milliseconds_is_not_silently_a_long_deadline(lab, netscli):
    assert "use --timeout 1000" in netscli("ping -c 1 -w 1000 web").err


def test_no_command_of_ours_is_called_another_tools():
    assert not [name for name in OURS if other_tools.command_advice(name)]


def test_advice_names_only_commands_and_flags_that_exist():
    for ours in other_tools.COMMANDS.values():
        assert set(re.findall(r"'netscli (\w+)", ours)) <= set(OURS)
    for command, (_, table) in other_tools.FLAGS.items():
        for advice in table.values():
            named = [command, *re.findall(r"'netscli (\w+)", advice)]
            flags = {flag for name in named for flag in OURS[name]}
            assert set(re.findall(r"(?<![\w-])(?<!'s )--?[A-Za-z][\w-]*", advice)) <= flags, (
                command,
                advice,
            )
