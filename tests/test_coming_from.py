"""Runs both sides of each row of docs/coming-from.md, and compares the answers."""

import os
import re
import shlex
import shutil
import ssl
import subprocess
import threading
import urllib.request
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import pytest

from tests import terminal
from tests.features.dns.hierarchy import Hierarchy
from tests.network import services
from tests.network.hosts import Host, require

pytestmark = pytest.mark.slow
PAGE = (Path(__file__).parent.parent / "docs/coming-from.md").read_text(encoding="utf-8")
ROWS = re.findall(r"(?m)^\| `(.+)` \| `(.+)` \|$", PAGE)
ADDRESS = r"\b\d+\.\d+\.\d+\.\d+\b"


def finding(theirs, ours=None):
    """Both outputs hold the same facts, which these patterns pick out."""

    def compare(their_run, our_run):
        expected = set(re.findall(theirs, their_run.stdout, re.M))
        assert expected, their_run
        assert set(re.findall(ours or theirs, our_run.stdout, re.M)) == expected, our_run
        assert our_run.returncode == 0, our_run

    return compare


def exiting_with(status):
    def compare(their_run, our_run):
        assert (their_run.returncode, our_run.returncode) == (status, status), (their_run, our_run)
        assert our_run.stdout  # An answer, and not a refusal.

    return compare


def same_hosts_and_open_ports(their_run, our_run):
    def open_ports(text):
        found, host = set(), None
        for address, port in re.findall(rf"({ADDRESS})|\b(\d+)/tcp +open", text):
            host = address or host
            found |= {(host, port)} if port else set()
        return found

    assert open_ports(our_run.stdout) == open_ports(their_run.stdout) != set(), our_run


# The first pattern that fits the other tool's line says what to compare.
COMPARISONS = {
    "nmap -sn": finding(ADDRESS),
    r"nmap .*\*": finding(rf"for ({ADDRESS})\n.*\n\nPORT.*\n22/tcp open", rf"^({ADDRESS}).* 22\b"),
    "nmap (-Pn|-iL)": same_hosts_and_open_ports,
    "nmap -sV": finding(r"OpenSSH \S+"),
    "nmap -oX": finding(r'portid="(\d+)">\s*<state state="(\w+)"'),
    "nmap": finding(r"^(\d+/\w+) +open "),
    r"dig .*\+short": finding(r"(?s)\A.+"),
    r"dig .*\+dnssec": finding(r"^;; flags:.* ad\b()", r"DNSSEC: secure()"),
    "dig": finding(rf"\sA\s+({ADDRESS})", rf"\sA +\d+ +({ADDRESS})"),
    "ping .*-D": finding(rf"^\[.+\] .*?\(?({ADDRESS})"),
    "ping -6": finding(r"\bfd50::\d+"),
    "ping": finding(r"(\d+) packets transmitted, ([1-9]) rec", r"(\d+) sent, (\d+) rec"),
    "traceroute": finding(rf"^ *(\d+) +({ADDRESS})"),
    "openssl .*-showcerts": finding(r"(?s)-----BEGIN CERT.*?END CERTIFICATE"),
    "openssl s_client": finding(r"^subject=CN ?= ?(\S+)", r"^Certificate 0: CN=(\S+)"),
    "openssl x509|nc": exiting_with(1),
    "curl": exiting_with(0),
    "tcpdump -ni": finding(r"A\? (\S+)", r"DNS query A+ (\S+)"),
    "tcpdump -nr": finding(rf"({ADDRESS})[.:](\d+) > ({ADDRESS})[.:](\d+)"),
    "tcpdump -A": finding(r"GET / HTTP/1.1|Server: nginx\S*|Office wiki"),
    "tcpdump -D": finding(r"\blan0\b"),
    "tcpdump .*-w": finding(rf"({ADDRESS})\.80\b"),
}


@contextmanager
def browsing():
    """Traffic for a capture to see."""
    done = threading.Event()

    def browse():
        for _ in range(300):
            urllib.request.urlopen("http://192.168.50.10/").read()
            subprocess.run(["getent", "ahostsv4", "far.office.test"], capture_output=True)
            if done.wait(0.1):
                return

    thread = threading.Thread(target=browse)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


@pytest.fixture(scope="module")
def folder(running_lab, tmp_path_factory):
    """The servers and files that the page names."""
    require("nmap", "dig", "traceroute", "curl", "nc", "tcpdump")
    path = tmp_path_factory.mktemp("coming-from")
    with ExitStack() as cleanup:
        tree = cleanup.enter_context(closing(Hierarchy(running_lab)))
        mail = running_lab.join(cleanup.enter_context(closing(Host("mail"))), 61)
        mail.sysctl("ipv4/ip_unprivileged_port_start", 0)
        services.dovecot(mail, imap=143, imaps=993, pop3=110, pop3s=995)
        shutil.copy(tree.anchor, path / "root.ds")
        (path / "hosts.txt").write_text("192.168.50.10 192.168.50.30\n")
        (path / "web.pem").write_text(ssl.get_server_certificate(("web", 443)))
        with terminal.start(f"pcap -i lan0 -c 40 -w {path}/web.pcap port 80") as capture:
            # Or the first conversation, which one row follows, may lack its start.
            assert capture.stderr.readline().startswith(b"Listening on")
            with browsing():
                assert terminal.finish(capture).status == 0
        yield path


def run(line, folder):
    program, *arguments = shlex.split(line)
    # tcpdump would become a user that the sealed network lacks.
    commands = {"netscli": terminal.NETSCLI, "tcpdump": ("tcpdump", "-Z", "root")}
    return subprocess.run(
        [*commands.get(program, [program]), *arguments],
        cwd=folder,
        env=os.environ | {"COLUMNS": "200", "XDG_DATA_HOME": str(folder)},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=60,
    )


def answer_to(line, folder):
    """For a capture that is saved, what tcpdump reads in the file."""
    with browsing() if re.search(r"(tcpdump|pcap) -n?i", line) else ExitStack():
        finished = run(line, folder)
    if "-w out.pcap" in line:
        finished = run("tcpdump -nr out.pcap", folder)
        assert len(finished.stdout.splitlines()) == 4
        (folder / "out.pcap").unlink()
    return finished


def test_every_row_is_read():
    assert len(ROWS) == len(re.findall(r"(?m)^\| (?!Instead)", PAGE)) > 30


def test_the_example_is_real_output(netscli):
    line, shown = re.search(r"(?s)```console\n\$ netscli (.*?)\n(.*?)```", PAGE).groups()
    assert netscli(line, status=2).err == shown


@pytest.mark.parametrize(("theirs", "ours"), ROWS, ids=[theirs for theirs, _ in ROWS])
def test_both_sides_of_a_row_give_the_same_answer(folder, theirs, ours):
    compare = next(check for start, check in COMPARISONS.items() if re.match(start, theirs))
    compare(answer_to(theirs, folder), answer_to(ours, folder))
