"""The wheel, the git URL, both bundles and the standalone build, as installed."""

import json
import re
import subprocess
import zipfile
from typing import get_args

import pytest

from netscli import __version__
from netscli.capability.declaration import Page
from tests import smoke
from tests.core.capture.files import ethernet, ipv4, pcap, udp
from tests.install import installed
from tests.mcp.conversation import APPS, declaring
from tests.mcp.test_apps import drawn
from tests.network.lab import PUBLIC_IP, SUBNET

BUNDLES = ("uv bundle", "binary bundle")


@pytest.fixture(autouse=True)
def outside_the_checkout(sealed, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


def launch(bundle, **choices):
    """The manifest, and the command and environment that a client makes of it."""
    folder = installed(bundle)
    manifest = json.loads((folder / "manifest.json").read_bytes())
    chosen = {name: option["default"] for name, option in manifest["user_config"].items()} | choices
    values = {"__dirname": str(folder)} | {
        f"user_config.{name}": value if isinstance(value, str) else json.dumps(value)
        for name, value in chosen.items()
    }

    def fill(text):
        return re.sub(r"\$\{(.+?)\}", lambda match: values[match[1]], text)

    assert (folder / manifest["server"]["entry_point"]).is_file()
    config = manifest["server"]["mcp_config"]
    environment = {name: fill(value) for name, value in config["env"].items()}
    environment["PATH"] = str(installed("tools/bin")) if bundle == "uv bundle" else ""
    return manifest, [fill(word) for word in (config["command"], *config["args"])], environment


def standalone(*arguments):
    command = [installed("standalone/netscli"), *arguments]
    done = subprocess.run(command, env={"PATH": ""}, capture_output=True, text=True, timeout=60)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("route", ["pip/bin", "pipx/bin", "uv-tool/bin", "standalone"])
def test_an_installed_command_scans_ports(route):
    smoke.check([installed(f"{route}/netscli"), "serve"], env={"PATH": ""})


@pytest.mark.parametrize("route", ["pip/bin", "standalone"])
def test_an_installed_command_traces_checks_and_judges_certificates(alone, route):
    smoke.check_diagnostics([installed(f"{route}/netscli"), "serve"], env={"PATH": ""})


def test_the_wheel_never_asks_an_index_for_our_own_name():
    with zipfile.ZipFile(installed("dist/*.whl")) as wheel:
        metadata = wheel.read(f"netscli-{__version__}.dist-info/METADATA").decode()
    assert "Provides-Extra: all\n" in metadata
    assert "Requires-Dist: netscli" not in metadata


@pytest.mark.parametrize("bundle", BUNDLES)
def test_a_bundle_scans_ports(bundle):
    _, command, environment = launch(bundle)
    smoke.check(command, env=environment)


def test_the_binary_bundle_starts_when_a_client_unpacks_it_with_no_run_bits():
    for file in installed("binary bundle").rglob("*"):
        if file.is_file():
            file.chmod(0o600)
    _, command, environment = launch("binary bundle")
    smoke.check(command, env=environment)


@pytest.mark.parametrize(("bundle", "captures"), [("uv bundle", True), ("binary bundle", False)])
def test_a_bundle_serves_the_tools_that_its_manifest_lists(serve, bundle, captures):
    manifest, command, environment = launch(bundle)
    names = [tool["name"] for tool in serve(command=command, **environment).listing]
    assert names == [tool["name"] for tool in manifest["tools"]]
    assert ("capture_pcap" in names) == captures
    assert manifest["version"] == __version__


@pytest.mark.parametrize("bundle", BUNDLES)
def test_a_bundle_probes_public_targets_only_once_its_switch_is_on(lab, serve, bundle):
    _, command, environment = launch(bundle)
    refusal = serve(command=command, **environment).error("ping_host", host=PUBLIC_IP)
    assert "NETSCLI_MCP_ALLOW_PUBLIC_TARGETS" in refusal
    _, command, environment = launch(bundle, allow_public_targets=True)
    assert serve(command=command, **environment).call("ping_host", host=PUBLIC_IP)["received"] == 1


def test_the_uv_bundle_holds_our_source_and_nothing_else():
    with zipfile.ZipFile(installed(f"dist/netscli-{__version__}.mcpb")) as bundle:
        names = set(bundle.namelist())
    top = {name.partition("/")[0] for name in names}
    assert top == {"LICENSE", "README.md", "manifest.json", "netscli", "pyproject.toml"}
    with zipfile.ZipFile(installed("dist/*.whl")) as wheel:
        assert {name for name in wheel.namelist() if name.startswith("netscli/")} <= names


def test_the_standalone_build_holds_every_module_of_ours_and_none_of_scapy():
    program = installed("standalone/netscli").read_bytes()  # Its table of contents is plain text.
    with zipfile.ZipFile(installed("dist/*.whl")) as wheel:
        files = [name for name in wheel.namelist() if re.search(r"(?<!__)\.py$", name)]
    assert [file for file in files if file[:-3].replace("/", ".").encode() not in program] == []
    assert b"scapy.layers" not in program
    folder = installed("standalone")
    assert not [*folder.rglob("scapy*"), *folder.rglob("libreadline*")]


def test_a_user_can_replace_the_lgpl_library_in_the_standalone_build():
    assert installed("standalone/_internal/icmplib/__init__.py").read_text()
    assert b"icmplib." not in installed("standalone/netscli").read_bytes()


def test_the_standalone_build_has_what_its_tools_import_on_first_use(lab, serve):
    server = serve(command=[installed("standalone/netscli"), "serve"], PATH="")
    (https,) = server.call("scan_ports", host="web", ports=[443])["results"]
    assert "web.office.test" in json.dumps(https["tls"])
    assert "Office wiki" in json.dumps(https)
    hosts = {host["ip"]: host for host in server.call("discover_network", subnet=SUBNET)["results"]}
    assert hosts.keys() == set(lab.addresses)
    assert hosts[lab.phone.ip]["vendor"].startswith("Apple")
    assert hosts[lab.web.ip]["hostname"] == "web.office.test"
    assert lab.web.ip in json.dumps(server.call("dns_lookup", host="web.office.test"))
    assert "Office Printer" in json.dumps(server.call("discover_mdns"))


@pytest.mark.parametrize("route", ["pip/bin", "standalone", *BUNDLES])
def test_an_installed_server_has_its_pages_and_draws_for_them(lab, serve, route):
    if route in BUNDLES:
        _, command, environment = launch(route)
    else:
        command, environment = [installed(f"{route}/netscli"), "serve"], {"PATH": ""}
    server, meta = serve(command=command, revision=None, **environment), {"_meta": declaring(APPS)}
    for page in get_args(Page):
        read = server.ask("resources/read", meta | {"uri": f"ui://netscli/{page}"})
        assert "mountFrame({" in read["result"]["contents"][0]["text"]
    call = {"name": "discover_network", "arguments": {"subnet": lab.web.ip}}
    assert lab.web.ip in drawn(server.ask("tools/call", meta | call)["result"])


def test_the_standalone_build_prints_tables_and_yaml(lab):
    scan = ("scan", lab.web.ip, "--ports", "22")
    assert re.search(r"22\b.*open.*ssh", standalone(*scan))
    assert "status: open" in standalone(*scan, "--yaml")
    assert standalone("--version") == f"netscli {__version__}\n"


def test_the_standalone_build_captures_and_reads_files_but_has_no_filters(alone, tmp_path):
    (tmp_path / "a.pcap").write_bytes(pcap([ethernet(ipv4(udp()))]))
    assert "10.0.0.1:1234 > 10.0.0.2:9" in standalone("pcap", "--read", "a.pcap")
    assert "saved to capture.pcap" in standalone("pcap", "-i", "lo", "--duration", "1")
    with pytest.raises(AssertionError, match="need scapy"):
        standalone("pcap", "--read", "a.pcap", "--filter", "udp")


def http_check(program):
    done = subprocess.run([program, "doctor", "--json"], capture_output=True, timeout=60)
    return next(each for each in json.loads(done.stdout)["deps"] if each["name"] == "extra: http")


@pytest.mark.parametrize("route", ["pip/bin", "pipx/bin", "uv-tool/bin"])
def test_installing_with_all_brings_the_http_extra(route):
    assert http_check(installed(f"{route}/netscli"))["installed"]


def test_the_standalone_build_says_that_it_cannot_serve_over_http():
    with pytest.raises(AssertionError, match="needs the 'http' extra"):
        standalone("serve", "--transport", "http")
    check = http_check(installed("standalone/netscli"))
    assert not check["installed"]
    assert "wheel" in check["fix"]


def test_the_standalone_build_describes_itself():
    licences = {each["name"]: each["text"] for each in json.loads(standalone("licenses", "--json"))}
    assert "LESSER GENERAL PUBLIC" in licences["icmplib"]
    assert "GNU GENERAL PUBLIC LICENSE" in licences["icmplib-gpl-3.0"]
    assert "Permission is hereby granted" in licences["truststore"]
    assert "PYTHON SOFTWARE FOUNDATION" in licences["python"]
    assert "scapy" not in licences
    assert ".TH NETSCLI" in standalone("man")
    assert "discover" in standalone("completions", "bash")
    entry = json.loads(standalone("config", "cursor"))["mcpServers"]["netscli"]
    smoke.check([entry["command"], *entry["args"]], env={"PATH": ""})
