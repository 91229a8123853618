"""`trace`, `why` and `check` on Windows give Linux's verdicts."""

import pytest

from tests import terminal
from tests.network.paths import Chain
from tests.windows.wine import PATIENCE_S


def outcomes(diagnosis):
    return {step["step"]: step["outcome"] for step in diagnosis["steps"]}


@pytest.mark.parametrize("address", ["ip", "ipv6"])
def test_a_trace_lists_each_hop(lab, windows, address):
    hops = [getattr(host, address) for host in (lab.router, lab.far)]
    trace = windows.netscli("trace --json", hops[-1]).json
    assert trace["reached"]
    assert [(hop["ip"], hop["loss_pct"]) for hop in trace["hops"]] == [(ip, 0) for ip in hops]


def test_a_trace_finds_a_narrow_link(spare, windows_on):
    chain = Chain(spare, 2, mtus={1: 1300})
    for host in chain.hops:
        host.sysctl("ipv4/icmp_ratemask", 0)
    trace = windows_on(chain.client).netscli("trace --json", chain.server.ip).json
    assert [hop["ip"] for hop in trace["hops"]] == [host.ip for host in chain.hops]
    assert trace["path_mtu"] == 1300


def test_a_ping_takes_a_size_and_dont_fragment(spare, windows_on):
    """Windows names the router, but not its MTU, which is then measured."""
    chain = Chain(spare, 2, mtus={1: 1300})
    netscli, line = windows_on(chain.client).netscli, f"ping {chain.server.ip} -c 1 --json -s"
    found = netscli(f"{line} 1273 --dont-fragment", status=1).json
    assert (found["mtu"], found["mtu_signalled_by"]) == (1300, chain.routers[0].ip)
    assert "refuses to send" in netscli(f"{line} 1473 --dont-fragment", status=1).err
    assert netscli(f"{line} 1473").json["received"] == 1


def test_with_no_route_each_command_says_so(lab, windows_on, device):
    device.configure("route del default")
    windows = windows_on(device)
    trace = windows.netscli("trace", lab.far.ip, status=1)
    assert "no route" in trace.err.lower()
    assert not trace.out
    assert windows.netscli("why --json", lab.far.ip, status=1).json["cause"] == "no_route"


def test_why_calls_a_healthy_server_ok(lab, windows):
    found = windows.netscli("why http://web.office.test --json").json
    assert found["cause"] == "ok"
    steps = outcomes(found)
    assert {steps[step] for step in ("name", "route", "next_hop", "path", "port", "http")} == {"ok"}


def test_why_with_k_passes_a_certificate_that_windows_does_not_trust(windows):
    found = windows.netscli("why -k https://web.office.test --json").json
    assert (found["cause"], outcomes(found)["http"]) == ("ok", "ok")
    assert "was not verified" in found["summary"]


def test_why_finds_a_closed_port(windows):
    assert windows.netscli("why web:81 --json", status=1).json["cause"] == "port_closed"


def test_why_finds_a_host_that_is_off(windows):
    assert windows.netscli("why 192.168.50.77 --json", status=1).json["cause"] == "host_down"


def test_why_finds_a_host_that_answers_only_ping(lab, windows):
    with lab.far.filter("meta l4proto { tcp, udp } drop"):
        assert windows.netscli("why --json", lab.far.ip).json["cause"] == "ok"


def test_why_finds_a_service_that_refuses_us(windows, device):
    device.serve_tcp(25, lambda client: client.sendall(b"554 5.7.1 Access denied\r\n"))
    found = windows.netscli("why --json", f"{device.ip}:25", status=1).json
    assert found["cause"] == "service_refused"


def test_why_finds_a_firewall_that_rejects_the_port(lab, windows):
    with lab.router.filter("tcp dport 80 reject with icmpx admin-prohibited", hook="forward"):
        found = windows.netscli("why --json", f"{lab.far.ip}:80", status=1).json
    assert found["cause"] == "port_filtered"


def test_why_does_not_trust_a_self_signed_certificate(windows):
    found = windows.netscli("why https://web.office.test --json", status=1).json
    assert found["cause"] == "tls_untrusted"


def test_a_black_hole_on_the_way_back_is_not_called_a_good_mtu(lab, windows):
    """Linux asks again with small segments. Windows has no TCP_MAXSEG to do that with."""
    (lab.far.folder / "large").write_text("x" * 20_000)
    with (
        lab.router.filter(f"ip saddr {lab.far.ip} meta length > 1300 drop", hook="forward"),
        lab.far.filter("meta l4proto { icmp, udp } drop"),
        windows.start("why --json", f"http://{lab.far.ip}/large") as process,
    ):
        found = terminal.finish(process, timeout_s=PATIENCE_S).json
    assert found["cause"] != "ok"
    assert outcomes(found)["mtu"] == "not tested"


def test_check_finds_nothing_wrong_with_a_healthy_network(windows):
    report = windows.netscli("check --json").json
    assert report["findings"] == []
    checks = {check["name"]: check["outcome"] for check in report["checks"]}
    tested = ("default_route", "gateway", "dns_servers", "subnets", "local_config", "proxy")
    assert {name: checks[name] for name in tested} == dict.fromkeys(tested, "ok")


def test_check_finds_a_resolver_that_does_not_answer(lab, windows, netscli):
    with lab.router.filter("th dport 53 drop"):
        on_windows = windows.netscli("check --json", status=1).json
        on_linux = netscli("check --json", status=1).json
    assert on_windows["findings"]
    assert [finding["code"] for finding in on_windows["findings"]] == [
        finding["code"] for finding in on_linux["findings"]
    ]


def test_why_blames_a_dead_proxy_in_the_internet_settings(lab, device, windows_on):
    windows = windows_on(device)
    key = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Internet Settings"
    windows.run("reg", "add", key, "/v", "ProxyEnable", "/t", "REG_DWORD", "/d", "1", "/f")
    windows.run("reg", "add", key, "/v", "ProxyServer", "/d", f"{lab.web.ip}:3128", "/f")
    found = windows.netscli("why http://far.office.test --json", status=1).json
    assert found["cause"] == "proxy_failed"
