"""`ping`, as a person or a script meets it."""

import re
import signal

import pytest

from tests import terminal
from tests.network.paths import Chain


def test_ping_prints_each_reply_as_it_comes_and_ctrl_c_sums_them_up(lab):
    ping = terminal.start("ping far -c 200")
    assert ping.stdout.readline().startswith(b"10.60.0.10  seq 1  ")
    ping.send_signal(signal.SIGINT)
    finished = terminal.finish(ping)
    assert (finished.status, "0% loss" in finished.out) == (3, True)


def test_no_ping_reply_is_a_failure_with_the_figures(lab, netscli):
    assert netscli("ping nas -c 1 --timeout 50 --json", status=1).json["loss_pct"] == 100


@pytest.mark.slow
def test_with_no_end_ctrl_c_is_the_normal_end(lab):
    ping = terminal.start("ping web -t -D --interval 0.02")
    lines = [ping.stdout.readline() for _ in range(6)]
    assert re.match(rb"\[\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\.\d{3}\] 192.168.50.10  seq 6  ", lines[5])
    ping.send_signal(signal.SIGINT)
    finished = terminal.finish(ping)
    assert (finished.status, finished.err) == (0, "")
    assert " received, 0% loss" in finished.out


def test_several_hosts_are_a_list_with_each_probe(lab, netscli):
    found = netscli("ping web nas -c 2 web:ssh fd50::10 -W 0.2 --interval 10 --json", status=1).json
    assert [(host["host"], host["method"], host["received"]) for host in found] == [
        ("web", "icmpv4", 2),
        ("nas", "icmpv4", 0),
        ("web:ssh", "tcp-connect", 2),
        ("fd50::10", "icmpv6", 2),
    ]
    assert [(probe["seq"], probe["error"]) for probe in found[1]["probes"]] == [
        (1, "timeout"),
        (2, "timeout"),
    ]


@pytest.mark.slow
def test_a_host_that_cannot_be_pinged_costs_the_others_nothing(lab, netscli):
    done = netscli("ping web nowhere.office.test http://me:secret@far/ -c 1", status=3)
    assert re.search(r"web +1 +1 +0%.*\nfar +1 +1 +0%", done.out)
    assert "Could not resolve nowhere.office.test" in done.err
    assert "secret" not in done.out + done.err


@pytest.mark.slow
def test_its_csv_has_a_row_for_a_host_and_its_results_can_be_piped_back(lab, netscli):
    table = netscli("ping web -c 1 --csv").out
    assert table.splitlines()[0].endswith(",jitter_ms,method")
    listed = netscli("ping --targets-file - -c 1 --json", typed=table.encode()).out
    found = netscli("ping -iL - -c 1 --json", typed=listed.encode()).json
    assert [host["ip"] for host in found] == [lab.web.ip]


@pytest.mark.slow
@pytest.mark.parametrize(("limit", "status"), [("25", 0), ("24.9%", 1)])
def test_loss_past_the_limit_sets_the_status(lab, device, netscli, limit, status):
    device.filter("icmp sequence 1 drop")
    done = netscli(f"ping {device.ip} --interval 10 -W 0.3 --max-loss {limit} -q", status=status)
    assert done.out + done.err == ""


@pytest.mark.slow
def test_a_deadline_with_a_count_waits_for_replies_as_iputils_does(lab, device, netscli):
    device.filter("icmp sequence < 3 drop")
    assert "1 received" in lab.scanner.run("ping", "-c1", "-w9", "-i0.05", device.ip)
    assert netscli(f"ping {device.ip} -c 1 -w 9 --interval 50 --json").json["received"] == 1
    silent = netscli("ping nas -c 1 -w 1.9 --interval 1s --json", status=1).json
    assert (silent["sent"], silent["loss_pct"]) == (2, 100)


@pytest.mark.slow
def test_a_deadline_alone_goes_on_until_then_and_cuts_no_ping_off(lab, netscli):
    found = netscli("ping web -w 0.6 --interval 10 --json").json
    assert (found["sent"] > 4, found["loss_pct"]) == (True, 0)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("-n 4 web", "use -c 4"),
        ("-t 5 web", "use -w 5"),
        ("web 22", "HOST:22"),
        ("web -t -c 2", "not allowed with"),
        ("", "required: HOST"),
    ],
)
def test_another_pings_number_is_never_a_host(sealed, netscli, line, said):
    assert said in netscli(f"ping {line}", status=2).err


@pytest.mark.slow
def test_a_size_and_dont_fragment_find_the_mtu_that_iputils_finds(spare, netscli):
    chain = Chain(spare, 2, mtus={1: 1300})
    theirs = chain.client.run("sh", "-c", f"ping -c1 -s1273 -Mdo {chain.server.ip} || true")
    router, mtu = re.search(r"From (\S+) .*mtu = (\d+)", theirs).groups()
    with chain.client.entered():
        ours = netscli(f"ping -c1 -s1273 -Mdo {chain.server.ip}", status=1)
    assert f"icmp-too-big from {router}, MTU {mtu}" in ours.out
    assert "The largest size that fits is 1272." in ours.err


@pytest.mark.slow
def test_the_version_of_ip_and_the_interface_can_be_chosen(lab, netscli):
    assert netscli("ping -6 -n -I lan0 web -c 1 --json").json["ip"] == lab.web.ipv6
    assert "only IPv4" in netscli(f"ping -4 {lab.web.ipv6}", status=1).err
