"""Where a password goes, and how often."""

import json
import logging
import shutil
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import keyring
import paramiko
import pytest

from netscli.core.errors import InvalidInput
from netscli.core.policy import Target
from netscli.integrations.devices import lockout
from netscli.integrations.devices.host_keys import HostKey
from netscli.integrations.devices.results import DeviceFailed
from netscli.settings.integrations import read_integrations
from netscli.settings.values import Values
from tests.integrations.devices.calls import collect, identify, reasons, row, shell_on
from tests.integrations.devices.site import make_switch
from tests.integrations.devices.ssh import PASSWORD, USERNAME, Box
from tests.network import seal


def attempts(site):
    return sum(len(each.logins) for each in site.switches)


@pytest.mark.parametrize("device_type", ["cisco_ios", "cisco_nxos", "arista_eos", None])
def test_a_changed_host_key_gets_no_password_on_any_path(tools, start, device_type):
    switch = start(make_switch(1))
    assert "first sight" in identify(tools, switch)["notes"][-1]
    switch.host_key, switch.logins = paramiko.ECDSAKey.generate(), []
    assert (
        switch.host_key.fingerprint in reasons(collect(tools, switch, device_type=device_type))[0]
    )
    assert "host key has changed" in identify(tools, switch)["warnings"][0]
    assert switch.logins == []


def test_deleting_the_file_that_the_refusal_names_forgets_the_key(tools, start):
    switch = start(make_switch(1))
    identify(tools, switch)
    switch.host_key = paramiko.RSAKey.generate(1024)
    Path(identify(tools, switch)["warnings"][0].rpartition("delete ")[2]).unlink()
    assert identify(tools, switch)["results"] == [row(switch)]


def test_a_name_that_moves_to_another_device_is_refused(tools, site_of):
    site = site_of(2)
    for switch in site.switches:
        with seal.rewritten("/etc/hosts", f"{switch.host} core\n"):
            found = tools.call("discover_subnet", subnet="core")
    assert "host key has changed" in found["warnings"][0]
    assert [len(each.logins) for each in site.switches] == [1, 0]


def test_of_many_keys_shown_at_once_exactly_one_is_trusted(tmp_path):
    def show(key):
        try:
            return HostKey(tmp_path / "keys", Target("fd00::1"), 22).check(key)
        except DeviceFailed:
            return None

    with ThreadPoolExecutor(16) as pool:
        verdicts = list(pool.map(show, [paramiko.ECDSAKey.generate() for _ in range(16)]))
    assert (verdicts.count(True), verdicts.count(None)) == (1, 15)


def test_no_login_is_tried_if_the_key_cannot_be_remembered(tools, start, tmp_path):
    (tmp_path / "data/netscli").mkdir(parents=True)
    (tmp_path / "data/netscli/host-keys").touch()
    switch = start(make_switch(1))
    assert "Host keys cannot be kept" in reasons(collect(tools, switch))[0]
    assert switch.logins == []


@pytest.mark.parametrize(
    ("methods", "tried"),
    [
        ("password,keyboard-interactive", ["password"]),
        ("keyboard-interactive", ["keyboard-interactive"]),
        ("publickey", []),
    ],
)
def test_a_wrong_password_is_offered_once_however_often_we_are_asked(tools, start, methods, tried):
    switch = start(make_switch(1, password="another", methods=methods))
    assert identify(tools, switch)["partial"]
    assert collect(tools, switch)["collection_summary"]["failed"] == 1
    assert switch.logins == [(method, False) for method in tried]


def test_keyboard_interactive_is_used_where_it_is_the_only_way(tools, start):
    switch = start(make_switch(1, methods="keyboard-interactive"))
    assert identify(tools, switch)["results"] == [row(switch)]


def test_a_wrong_password_meets_three_switches_of_twenty(tools, site_of, monkeypatch):
    monkeypatch.setenv("NETOPS_PASSWORD", "last year's")
    site = site_of(20)
    assert "could lock the account" in str(tools.call("discover_subnet", subnet=site.subnet))
    assert tools.call("collect_facts", devices=site.devices)["collection_summary"]["failed"] == 20
    assert attempts(site) == 3


def test_a_password_changed_since_it_worked_stops_as_soon(tools, site_of):
    site = site_of(10)
    tools.call("discover_subnet", subnet=site.subnet)
    for switch in site.switches:
        switch.password, switch.logins = "rotated", []
    tools.call("collect_facts", devices=site.devices)
    assert attempts(site) == 3


def test_refusals_elsewhere_do_not_shut_us_out_of_a_known_switch(tools, start):
    switch = start(make_switch(1))
    identify(tools, switch)
    identify(tools, *(start(Box(password="another")) for _ in range(4)))
    assert identify(tools, switch)["results"] == [row(switch)]


def test_a_refusal_is_forgotten_in_time(tools, start, monkeypatch):
    switch = start(make_switch(1, password="another"))
    identify(tools, switch)
    switch.password = PASSWORD
    monkeypatch.setattr(lockout, "REMEMBERED_FOR_S", 0)
    assert identify(tools, switch)["results"] == [row(switch)]


def test_a_wrong_enable_secret_is_limited_like_a_password(tools, site_of, monkeypatch):
    monkeypatch.setenv("NETOPS_ENABLE_SECRET", "wrong")
    site = site_of(6)
    for switch in site.switches:
        switch.enable_secret = "right"
    found = tools.call("collect_facts", devices=site.devices)
    assert reasons(found).count("It did not accept the enable secret.") == 3
    assert sum(each.logins.count(("enable", False)) for each in site.switches) == 3


@pytest.mark.slow
def test_a_key_with_a_passphrase_and_an_enable_secret_work(tools, start, monkeypatch, tmp_path):
    key = paramiko.ECDSAKey.generate()
    key.write_private_key_file(tmp_path / "key", "pass phrase")
    monkeypatch.delenv("NETOPS_PASSWORD")
    monkeypatch.setenv("NETOPS_KEY_FILE", str(tmp_path / "key"))
    monkeypatch.setenv("NETOPS_KEY_PASSPHRASE", "pass phrase")
    monkeypatch.setenv("NETOPS_ENABLE_SECRET", "sésame")
    switch = start(make_switch(1, authorized_key=key, enable_secret="sésame"))
    assert list(collect(tools, switch)["devices"]) == ["sw01"]
    assert switch.logins == [("publickey", True), ("enable", True)]


def test_a_key_that_does_not_open_is_explained(tools, monkeypatch, tmp_path):
    paramiko.ECDSAKey.generate().write_private_key_file(tmp_path / "key", "pass phrase")
    monkeypatch.setenv("NETOPS_KEY_FILE", str(tmp_path / "key"))
    assert "NETOPS_KEY_PASSPHRASE" in tools.error("discover_tunnel", host="127.0.0.1")


@pytest.mark.slow
def test_openssh_lets_us_in_and_its_second_host_key_is_no_change(sealed, monkeypatch, tmp_path):
    if not (sshd := shutil.which("sshd")):
        pytest.skip("needs sshd")
    for name, kind in (("user", "ed25519"), ("rsa", "rsa"), ("ed25519", "ed25519")):
        subprocess.run(["ssh-keygen", "-qN", "", "-t", kind, "-f", tmp_path / name], check=True)
    Path("/run/sshd").mkdir(exist_ok=True)
    monkeypatch.setenv("NETOPS_USERNAME", "root")
    monkeypatch.setenv("NETOPS_KEY_FILE", str(tmp_path / "user"))
    options = [f"AuthorizedKeysFile={tmp_path}/user.pub", "StrictModes=no", "UsePAM=no"]
    command = [sshd, "-i", "-f/dev/null", *(f"-o{each}" for each in options)]
    accounts = f"root:x:0:0::{tmp_path}:/bin/sh\nsshd:x:0:0::/run:/bin/false\n"

    def serve(listener, keys):
        with listener.accept()[0] as sock:
            flags = [f"-h{tmp_path / key}" for key in keys]
            subprocess.run([*command, *flags], stdin=sock, stdout=sock, timeout=60)

    with (
        seal.rewritten("/etc/passwd", accounts),
        socket.create_server(("127.0.0.1", 0)) as listener,
        ThreadPoolExecutor(1) as pool,
    ):
        listener.settimeout(30)
        for keys in (["rsa"], ["ed25519", "rsa"]):
            pool.submit(serve, listener, keys)
            with shell_on(*listener.getsockname()) as shell:
                assert shell.ask("echo $((6 * 7))").strip() == "42"


def test_the_password_can_come_from_the_keyring(tools, start, monkeypatch):
    monkeypatch.delenv("NETOPS_PASSWORD")
    switch, stored = start(make_switch(1)), {}
    monkeypatch.setattr(keyring, "get_password", lambda *entry: stored.get(entry))
    assert "keyring set netscli" in tools.error("collect_facts", devices=[row(switch)])
    stored["netscli", USERNAME] = PASSWORD
    assert identify(tools, switch)["results"] == [row(switch)]


def test_netops_subnets_narrows_every_tool(tools, site_of, monkeypatch):
    monkeypatch.setenv("NETOPS_SUBNETS", "127.20.0.1")
    site = site_of(2)
    found = tools.call("discover_subnet", subnet=site.subnet)
    assert found["results"] == site.devices[:1]
    assert "outside NETOPS_SUBNETS" in found["warnings"][0]
    for tool, arguments in {
        "discover_subnet": {"subnet": "127.20.0.2"},
        "discover_tunnel": {"host": "127.20.0.2", "port_range": "22"},
        "collect_facts": {"devices": site.devices[1:]},
    }.items():
        assert "outside NETOPS_SUBNETS" in tools.error(tool, **arguments)
    assert site["sw02"].logins == []


def test_the_target_policy_binds_even_inside_netops_subnets(tools, site_of, monkeypatch):
    monkeypatch.setenv("NETOPS_SUBNETS", "127.20.0.0/24")
    monkeypatch.setenv("NETSCLI_MCP_DENY_TARGETS", "127.20.0.1")
    site = site_of(1)
    assert "DENY" in tools.error("discover_subnet", subnet="127.20.0.1")
    assert "DENY" in tools.error("discover_tunnel", host="127.20.0.1", port_range="22")
    assert "DENY" in tools.error("collect_facts", devices=site.devices)
    assert attempts(site) == 0


@pytest.mark.slow
def test_a_name_is_resolved_once(tools, start, monkeypatch):
    switch, asked, resolve = start(make_switch(1)), [], socket.getaddrinfo

    def counting(host, *args, **options):
        asked.append(host)
        return resolve(host, *args, **options)

    monkeypatch.setattr(socket, "getaddrinfo", counting)
    with seal.rewritten("/etc/hosts", "127.0.0.1 core\n"):
        found = tools.call("collect_facts", devices=[{"host": "core", "port": switch.port}])
    assert (list(found["devices"]), asked) == (["sw01"], [b"core"])


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("NETOPS_SUBNETS", "core.example.net"),
        ("NETOPS_SUBNETS", ","),
        ("NETOPS_PASSWORD", "${SECRET}"),
        ("NETOPS_ENABLE_SECRET", "one\nreload"),
    ],
)
def test_a_setting_that_would_misfire_stops_the_start(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(InvalidInput, match=name):
        read_integrations(Values())


@pytest.mark.slow
def test_no_secret_reaches_a_result_a_log_or_the_disk(tools, start, monkeypatch, caplog, tmp_path):
    monkeypatch.setenv("NETOPS_ENABLE_SECRET", "open sesame")
    monkeypatch.setenv("NETOPS_TIMEOUT", "3")
    caplog.set_level(logging.DEBUG)
    parrot = start(Box(banner=f"you said {PASSWORD}", delay_s=10))
    switch = start(make_switch(1, enable_secret="open sesame"))
    found = collect(tools, switch, parrot, start(Box(password="another")))
    assert "you said ***" in reasons(found)[0]
    saved = [path.read_text() for path in tmp_path.rglob("*") if path.is_file()]
    seen = json.dumps([found, caplog.text, saved, repr(tools.server.runtime.integrations)])
    assert "show version" in seen and PASSWORD not in seen and "open sesame" not in seen
    ours = [record.getMessage() for record in caplog.records if record.name.startswith("netscli.")]
    steps = ("connecting", "offering the password", "entering enable mode", "get_facts: read")
    assert {f"{switch.host}:{switch.port}: {step}" for step in steps} <= set(ours)


def test_the_login_service_is_asked_for_once_as_ios_insists(tools, start, monkeypatch, tmp_path):
    paramiko.ECDSAKey.generate().write_private_key_file(tmp_path / "key")
    monkeypatch.setenv("NETOPS_KEY_FILE", str(tmp_path / "key"))
    asked, serve = [], paramiko.AuthHandler._parse_service_request
    monkeypatch.setattr(
        paramiko.AuthHandler,
        "_parse_service_request",
        lambda handler, message: asked.append(serve(handler, message)),
    )
    switch = start(make_switch(1))
    assert identify(tools, switch)["results"] == [row(switch)]
    assert (switch.logins, len(asked)) == ([("publickey", False), ("password", True)], 1)
