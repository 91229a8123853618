"""`--debug` explains on stderr, and gives away no secret."""

import subprocess
import sys

import pytest

from netscli.capability import catalogue
from netscli.capability.parameters import REQUIRED
from netscli.cli.parser import parse, spellings
from tests.clients import SERVE
from tests.integrations.stand_in import StandIn
from tests.network.hosts import wait_until

COMMANDS = {command.name: capability for command, capability in catalogue.commands()}
TOKEN, PASSWORD, URL_PASSWORD = "0123456789abcdef", "it's a \\ pass", "hunter2"
SECRETS = {"NETBOX_TOKEN": TOKEN, "NETOPS_PASSWORD": PASSWORD}
# netscli with a bug, whose message holds every secret.
FAULTY = f"""
from netscli.cli.main import main
from netscli.core.system import backend
def fail():
    token, password = {TOKEN!r}, {PASSWORD!r}
    url = "https://admin:" + {URL_PASSWORD!r} + "@nas/"
    raise RuntimeError(f"broke with {{token}}, {{password}} and {{password!r}} at {{url}}")
backend.tables.links = fail
main()
"""
REDACTED = 'RuntimeError: broke with [hidden], [hidden] and "[hidden]" at https://[hidden]@nas/\n'


def least_arguments(capability):
    """What the command cannot be parsed without."""
    words, satisfied = [], set()
    for parameter in capability.parameters("command"):
        name, one_of = spellings(parameter)[0], parameter.one_of
        if parameter.default is REQUIRED or (
            one_of and one_of.required and one_of not in satisfied
        ):
            satisfied.add(one_of)
            words += [name] if name.startswith("-") else []
            words += [] if parameter.kinds == {bool} else [(*parameter.choices, "1")[0]]
    return words


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_takes_it_before_or_after_its_name(name):
    line = [name, *least_arguments(COMMANDS[name])]
    lines = (line, ["--debug", *line], [*line, "--debug"])
    assert [bool(parse(words)[2].debug) for words in lines] == [False, True, True]


def test_it_shows_what_was_sent_and_decided_and_leaves_stdout_alone(device, netscli):
    device.serve_tcp(22, lambda peer: peer.sendall(b"SSH-2.0-OpenSSH_9.6\r\n"))
    line = f"scan {device.ip} -p 22"
    plain, debugged = netscli(line), netscli(line, "--debug")
    assert debugged.out == plain.out
    logged = [line for line in debugged.err.splitlines() if line not in plain.err.splitlines()]
    assert all(line.startswith("debug: ") for line in logged)
    assert "debug: " not in plain.err
    for fact in (f"approved {device.ip}", "scanning 1 host", "port 22 is 'ssh'"):
        assert fact in debugged.err


def test_only_it_shows_an_unexpected_errors_traceback_and_hides_the_secrets(sealed, monkeypatch):
    for name, value in SECRETS.items():
        monkeypatch.setenv(name, value)
    command = [sys.executable, "-c", FAULTY, "interfaces"]
    plain, debugged = (
        subprocess.run([*command, *flags], capture_output=True, text=True, timeout=60)
        for flags in ([], ["--debug"])
    )
    for done in (plain, debugged):
        assert (done.returncode, done.stdout) == (1, "")
        assert "netscli failed with RuntimeError" in done.stderr
    assert "Traceback" not in plain.stderr and "broke with" not in plain.stderr
    assert "Traceback (most recent call last):" in debugged.stderr
    assert REDACTED in debugged.stderr


def test_a_request_to_netbox_is_logged_without_its_token(netscli):
    with StandIn(lambda seen: (403, {"detail": f"Invalid token {TOKEN}"})) as netbox:
        line = f"call netbox_get_objects --netbox-url {netbox.url} --netbox-token {TOKEN} --debug"
        logged = netscli(line, "--args", '{"object_type": "dcim.site"}', status=1).err
    assert TOKEN in str(netbox.seen[0].headers)
    assert any(line.startswith("debug: ") and ": 403" in line for line in logged.splitlines())
    assert TOKEN not in logged


def test_a_password_in_a_targets_url_is_not_logged(lab, netscli):
    logged = netscli(f"why http://admin:{URL_PASSWORD}@web/?key={URL_PASSWORD} --debug").err
    assert lab.web.ip in logged
    assert URL_PASSWORD not in logged


def test_a_server_logs_on_stderr_whatever_its_log_level(serve):
    server = serve(command=[*SERVE, "--debug"], LOG_LEVEL="error")
    assert server.call("ping_host", host="127.0.0.1")["received"] == 1
    wait_until(lambda: "tool=ping_host" in server.stderr, "the call's line")
    assert server.stderr.count("approved 127.0.0.1") == 1
    assert server.unread == []


def test_a_server_logs_a_traceback_without_secrets_and_tells_the_client_none_of_it(serve):
    server = serve(
        command=[sys.executable, "-c", FAULTY, "serve", "--debug"],
        NETOPS_PASSWORD=PASSWORD,
        MCP_AUTH_TOKEN=TOKEN,
    )
    told = server.error("list_network_interfaces")
    assert "failed with RuntimeError" in told and "broke with" not in told
    wait_until(lambda: REDACTED in server.stderr, "the traceback")
