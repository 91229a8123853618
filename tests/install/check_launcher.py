"""The npm launcher. With no registry in reach, npm can only use what the tarball holds."""

import json
import os
import pty
import shutil
import signal
import subprocess
import sys
import tarfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from netscli import __version__
from tests import smoke
from tests.install import installed
from tests.network.hosts import wait_until

NODE = shutil.which("node")
PYTHON = Path(sys.base_prefix, "bin", f"python3.{sys.version_info.minor}")
VERSION_LINE = f"netscli {__version__}\n"


@pytest.fixture
def machine(sealed, tmp_path, monkeypatch):
    """Makes the environment of a new account, with only these programs on its PATH."""
    for name in ("bin", "project"):
        (tmp_path / name).mkdir()
    monkeypatch.chdir(tmp_path / "project")
    index = str(installed("dependencies"))

    def having(**programs):
        for name, path in programs.items():
            (tmp_path / "bin" / name).symlink_to(path)
        return {
            "HOME": str(tmp_path / "a home"),
            "PATH": str(tmp_path / "bin"),
            "PIP_NO_INDEX": "1",
            "PIP_FIND_LINKS": index,
            "UV_OFFLINE": "1",
            "UV_FIND_LINKS": index,
            "UV_PYTHON_INSTALL_DIR": str(tmp_path / "none"),
            "npm_config_offline": "true",
        }

    return having


def unpack(kind, folder):
    subprocess.run(["tar", "-xf", installed(f"dist/*-{kind}.tgz"), "-C", folder], check=True)
    return [NODE, folder / "package/bin/netscli.js"]


@pytest.fixture
def wheel_only(tmp_path):
    return unpack("any", tmp_path)


@pytest.fixture(scope="module")
def with_build(tmp_path_factory):
    return unpack("linux-*", tmp_path_factory.mktemp("launcher"))


def replace_build(launcher, script):
    """Gives a launcher this shell script as its standalone build."""
    arch = installed("dist/*-linux-*.tgz").stem.rpartition("-")[2]
    program = (
        launcher[1].parent.parent / f"node_modules/netscli-standalone-linux-{arch}/build/netscli"
    )
    program.parent.mkdir(parents=True)
    program.write_text(f"#!/bin/sh\n{script}\n")
    program.chmod(0o755)


def run(command, environment, **options):
    return subprocess.run(command, env=environment, capture_output=True, text=True, **options)


def environments(environment):
    return list(Path(environment["HOME"]).glob(".cache/netscli/launcher/*/*"))


def test_with_node_alone_the_documented_npx_line_scans_ports(machine):
    tarball = installed("dist/*-linux-*.tgz")
    environment = machine(node=NODE, sh="/bin/sh")
    npx = shutil.which("npx")
    smoke.check([npx, "-y", f"--package={tarball}", "netscli", "serve"], env=environment)
    assert environments(environment) == []


@pytest.mark.parametrize("kind", ["any", "linux-*"])
def test_the_package_runs_no_install_script_and_asks_no_registry_for_anything(kind):
    with tarfile.open(installed(f"dist/*-{kind}.tgz")) as tarball:
        package = json.load(tarball.extractfile("package/package.json"))
    assert package["version"] == __version__
    assert package["private"]
    assert not package.keys() & {"scripts", "dependencies", "peerDependencies"}
    optional = package.get("optionalDependencies", {})
    assert list(optional) == package.get("bundleDependencies", [])
    assert all(source.startswith("file:") for source in optional.values())


def test_with_only_python_it_installs_the_wheel_once(machine, wheel_only):
    environment = machine(python3=PYTHON)
    for module in ("venv", "netscli"):
        Path(f"{module}.py").write_text("raise SystemExit('from the working folder')")
    smoke.check([*wheel_only, "serve"], env=environment)
    again = run([*wheel_only, "--version"], environment | {"PIP_FIND_LINKS": ""})
    assert (again.stdout, again.stderr) == (VERSION_LINE, "")


def test_two_first_starts_at_once_both_scan_ports_through_uv(machine, wheel_only, tmp_path):
    environment = machine(uv=installed("tools/bin/uv"), python3=PYTHON)
    Path("uv.toml").write_text("not even TOML")
    with (tmp_path / "log").open("a") as log, ThreadPoolExecutor() as pool:
        options = {"env": environment, "stderr": log}
        for start in [pool.submit(smoke.check, [*wheel_only, "serve"], **options) for _ in "12"]:
            start.result()
    said = set((tmp_path / "log").read_text().splitlines())
    assert said == {"netscli: installing with uv; this happens once."}


def test_a_build_that_cannot_start_and_then_a_lost_python_are_both_got_round(machine, wheel_only):
    environment = machine(uv=installed("tools/bin/uv"), python3=PYTHON)
    replace_build(wheel_only, "echo noise; echo 'GLIBC_9.9 not found' >&2; exit 255")
    done = run([*wheel_only, "--version"], environment)
    assert (done.returncode, done.stdout) == (0, VERSION_LINE)
    assert "GLIBC_9.9 not found" in done.stderr
    (environments(environment)[0] / "venv/bin/python").unlink()
    assert run([*wheel_only, "--version"], environment).stdout == VERSION_LINE


def test_with_nothing_to_run_on_it_says_what_to_install(machine, wheel_only):
    environment = machine()
    done = run([*wheel_only, "serve"], environment)
    assert (done.returncode, done.stdout) == (1, "")
    assert "Install uv" in done.stderr
    assert "Python 3.11 or later" in done.stderr
    assert environments(environment) == []


def test_when_uv_fails_python_is_tried_and_its_failure_is_shown(machine, wheel_only):
    environment = machine(uv=installed("tools/bin/uv"), python3=PYTHON)
    del environment["UV_FIND_LINKS"], environment["PIP_FIND_LINKS"]
    done = run([*wheel_only, "serve"], environment)
    assert (done.returncode, done.stdout) == (1, "")
    for words in ("with uv", "with python3", "No matching distribution", "needs a connection"):
        assert words in done.stderr
    assert environments(environment) == []


def test_a_first_start_that_is_stopped_leaves_nothing_behind(machine, wheel_only, tmp_path):
    slow = tmp_path / "slow"
    slow.write_text(f'#!/bin/sh\n: >"{tmp_path}/started"; exec /bin/sleep 60\n')
    slow.chmod(0o755)
    environment = machine(uv=slow)
    with subprocess.Popen([*wheel_only, "serve"], env=environment) as launcher:
        wait_until((tmp_path / "started").exists, "set-up to start")
        launcher.terminate()
        assert launcher.wait(20) == 128 + signal.SIGTERM
    assert environments(environment) == []


def test_arguments_stdio_and_the_exit_code_pass_through(machine, wheel_only):
    script = '[ "$1" = --version ] && exit; printf "[%s]" "$@"; /bin/cat >&2; exit 3'
    replace_build(wheel_only, script)
    done = run([*wheel_only, "a b", "", "$HOME;*", "é"], machine(), input="typed")
    assert (done.returncode, done.stdout, done.stderr) == (3, "[a b][][$HOME;*][é]", "typed")


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_ends_the_server_as_it_would_without_the_launcher(serve, with_build, sent):
    codes = []
    for command in ([installed("standalone/netscli")], with_build):
        server = serve(command=[*command, "serve"])
        server.process.send_signal(sent)
        code = server.process.wait(20)
        codes.append(code if code >= 0 else 128 - code)
        assert server.receive() is None
    assert codes[0] == codes[1]


def test_ctrl_c_at_a_terminal_arrives_once(machine, wheel_only):
    script = """[ "$1" = --version ] && exit
        trap 'echo interrupted' INT; echo ready; read line; /bin/sleep 0.5; exit 130"""
    replace_build(wheel_only, script)
    keyboard, terminal = pty.openpty()
    command = [shutil.which("setsid"), "--ctty", *wheel_only]
    with subprocess.Popen(command, env=machine(), stdin=terminal, stdout=subprocess.PIPE) as typed:
        assert typed.stdout.readline() == b"ready\n"
        os.write(keyboard, b"\x03\n")
        assert typed.stdout.read() == b"interrupted\n"
        assert typed.wait() == 130
    os.close(keyboard)
    os.close(terminal)
