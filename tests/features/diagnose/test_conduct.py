"""What a diagnosis sends, what it shows, and how it ends."""

import json
import threading

import pytest

from netscli.core.address_rules import TargetList
from netscli.core.budget import Budget
from netscli.core.errors import Refused
from netscli.core.policy import Policy
from netscli.core.run import Run
from netscli.features.diagnose.diagnosis import diagnose
from tests.network import daemons
from tests.network.local_faults import pull_the_cable, tinyproxy
from tests.network.service_faults import PAGE, greet, nginx, redirect, respond
from tests.network.site import FAR_IP, FAR_IPV6, LAN_IP


def test_no_password_is_sent_and_no_secret_shown_even_across_a_redirect(site, netscli):
    respond(site, lambda request: PAGE if b"Authorization" not in request else b"", port=81)
    site.web(status="302 Found", headers=f"Location: //me:hunter2@{FAR_IP}:81/next?t=hunter2\r\n")
    with site.client.entered():
        done = netscli("why --json", f"http://me:hunter2@{FAR_IP}/a b\r\nX: é?key=hunter2#part")
    (request,) = site.requests  # The service saw none of the handshakes that measured loss.
    assert request.startswith(b"GET /a%20b%0D%0AX:%20%C3%A9?key=hunter2 HTTP/1.1\r\n")
    assert request.count(b"hunter2") == 1
    assert "hunter2" not in done.out + done.err
    assert f"redirects to http://{FAR_IP}:81/next." in done.json["summary"]


def test_the_debug_log_says_what_was_sent_and_decided_and_holds_no_secret(site, caplog):
    site.web(status="500 Oops", headers="Set-Cookie: id=hunter2\r\n")
    with caplog.at_level("DEBUG", "netscli"):
        site.why(f"http://me:hunter2@{FAR_IP}/?key=hunter2")
    assert f"probed {FAR_IP} by TCP port 80: {{'open'" in caplog.text
    assert f"GET to {FAR_IP}: 'HTTP/1.1 500 Oops'" in caplog.text
    assert "http: http_error" in caplog.text
    assert "hunter2" not in caplog.text


@pytest.mark.slow
def test_a_fault_exits_with_1_and_leads_with_its_cause(site, netscli):
    with site.client.entered():
        lines = netscli(f"why {FAR_IP}:81", status=1).out.splitlines()
    assert lines[0].split() == ["Cause", "port_closed"]
    assert max(map(len, lines)) <= 80


def test_an_inconclusive_diagnosis_exits_with_3(site, netscli):
    with site.client.entered():
        done = netscli(f"why http://{FAR_IP} --json", status=3, HTTP_PROXY="socks4://10.70.1.2")
    assert done.json["cause"] == "inconclusive"


@pytest.mark.slow
@pytest.mark.parametrize("target", [f"{FAR_IP}:9100", f"https://{FAR_IP}:9100/"])
def test_a_printer_port_gets_no_bytes(site, target):
    site.server.listen(9100)
    site.server.filter("icmp type echo-request drop")
    data = site.server.count("tcp dport 9100 ip length > 64")
    assert site.why(target).cause == "ok"
    assert data.packets == 0


def test_a_refused_target_gets_no_packet(site):
    sent = site.client.count(f"ip daddr {FAR_IP}", hook="output")
    with pytest.raises(Refused):
        site.why("http://app.test/", policy=Policy(deny=TargetList.parse([FAR_IP])))
    assert sent.packets == 0


def test_a_refused_second_address_gets_no_packet(site):
    site.web()
    sent = site.client.count(f"ip6 daddr {FAR_IPV6}", hook="output")
    found = site.why("dual.test:80", policy=Policy(deny=TargetList.parse([FAR_IPV6])))
    assert (found.cause, sent.packets) == ("ok", 0)


def test_lan_traffic_that_leaves_through_a_tunnel_is_noted(site):
    site.neighbour()
    site.client.configure("link set out down", "link set out name wg0", "link set wg0 up")
    site.client.configure(f"route add {LAN_IP} via 10.70.0.2")
    site.gateway.configure(f"addr add {LAN_IP} dev lo")
    found = site.why(LAN_IP)
    assert found.cause == "ok"
    assert "subnet of lan, but traffic to it leaves through the tunnel wg0" in found.summary
    assert "Throughput was not measured" in found.summary


def test_the_tool_says_what_it_could_not_test(site, tools):
    url = site.web()
    with site.client.entered():
        found = tools.call("diagnose_connection", target=url)
    assert (found["cause"], found["reachable"]) == ("ok", True), json.dumps(found)
    outcomes = {step["step"]: step["outcome"] for step in found["steps"]}
    assert (outcomes["http"], outcomes["tls"]) == ("ok", "not tested")


def test_a_stopped_diagnosis_blames_nothing(site):
    site.server.filter("drop")
    run = Run(Policy(), Budget(256))
    threading.Timer(0.2, run.cancel).start()
    with site.client.entered():
        outcome = diagnose(f"{FAR_IP}:80", run)
    assert outcome.partial
    assert outcome.value.cause == "inconclusive"


PUBLIC_IP = "203.0.113.10"
LOCAL_ONLY = Policy(local_only=True)


def test_a_public_target_gets_no_packet_and_this_side_is_judged(site):
    site.dns(site.edge, site.gateway)
    sent = site.client.count(f"ip daddr {PUBLIC_IP}", hook="output")
    found = site.why(f"https://{PUBLIC_IP}/", policy=LOCAL_ONLY)
    outcomes = {step.step: step.outcome for step in found.steps}
    assert (found.cause, found.reachable, sent.packets) == ("inconclusive", False, 0)
    assert [outcomes[step] for step in ("route", "next_hop", "resolvers")] == ["ok"] * 3
    assert [outcomes[step] for step in ("path", "port", "tls", "http")] == ["not tested"] * 4
    site.client.configure("route del default")
    assert site.why(f"https://{PUBLIC_IP}/", policy=LOCAL_ONLY).cause == "no_route"


@pytest.mark.parametrize("policy", [LOCAL_ONLY, Policy(deny=TargetList.parse([PUBLIC_IP]))])
def test_a_redirect_goes_through_the_policy(site, policy):
    site.dns(site.edge, site.gateway)
    sent = site.client.count(f"ip daddr {PUBLIC_IP}", hook="output")
    found = site.why(respond(site, lambda _: redirect(f"http://{PUBLIC_IP}/")), policy=policy)
    assert (found.cause, found.reachable, sent.packets) == ("inconclusive", True, 0)
    assert f"http://{PUBLIC_IP}/ itself was not tested" in found.summary


def test_a_proxy_is_no_way_round_the_policy(site):
    tinyproxy(site)
    site.web()
    arrived = site.server.count("tcp dport 80")
    with pytest.raises(Refused):
        site.why("http://app.test/", policy=Policy(deny=TargetList.parse([FAR_IP])))
    assert arrived.packets == 0
    assert site.why("http://app.test/", policy=LOCAL_ONLY).cause == "ok"
    assert site.why("http://only-the-proxy-knows.test/", policy=LOCAL_ONLY).cause == "inconclusive"


@pytest.mark.slow
def test_ten_redirects_are_followed_and_no_more(site):
    def answer(request):
        left = int(request.split()[1].strip(b"/"))
        return redirect(f"/{left - 1}") if left else PAGE

    url = respond(site, answer)
    assert [site.why(f"{url}{count}").cause for count in (10, 11)] == ["ok", "http_error"]


@pytest.mark.slow
def test_a_cookie_goes_only_to_the_host_that_set_it(site):
    site.web(port=81)
    url = respond(site, lambda _: redirect("http://app.test:81/", "Set-Cookie: id=secret\r\n"))
    assert site.why(url).cause == "ok"
    assert site.requests
    assert not any(b"secret" in request for request in site.requests)


@pytest.mark.slow
@pytest.mark.parametrize(("port", "most"), [(80, 5), (22, 2)])
def test_a_healthy_server_gets_too_few_connections_to_ban_us(site, port, most):
    nginx(site, "") if port == 80 else daemons.sshd(site.server, 22)
    connections = site.server.count("tcp flags syn")
    assert site.why(f"{FAR_IP}:{port}").cause == "ok"
    assert connections.packets <= most


def test_a_services_words_are_quoted_and_cannot_reach_the_terminal(site, netscli):
    target = greet(site, 25, b"554 go \x1b[2Jaway\r\n")
    with site.client.entered():
        out = netscli(f"why {target}", status=1).out
    assert "554 go .[2Jaway" in " ".join(out.split())
    assert "\x1b" not in out


def test_a_cable_pulled_while_we_wait_is_not_the_servers_silence(site):
    def answer(_):
        pull_the_cable(site)
        site.gateway.configure("link set eth0 up")
        return PAGE

    assert site.why(respond(site, answer)).cause == "local_config"


@pytest.mark.slow
def test_a_refused_port_is_not_said_to_answer(site):
    site.server.filter("icmp type echo-request drop")
    steps = {step.step: step.evidence for step in site.why(FAR_IP).steps}
    assert steps["path"] == f"{FAR_IP} refuses ports 22, 80, 443"
