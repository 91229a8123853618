"""trace, routes and listening, as commands and as tools."""

import os
import socket
from pathlib import Path

from tests.network import seal
from tests.network.paths import Chain


def test_a_trace_names_its_hops_and_gives_the_mtu(lab, netscli):
    found = netscli("trace far --resolve --json").json
    assert (found["ip"], found["reached"], found["path_mtu"]) == (lab.far.ip, True, 1500)
    assert [hop["hostname"] for hop in found["hops"]] == ["router.office.test", "far.office.test"]


def test_a_port_typed_with_the_host_is_traced_by_tcp(lab, netscli):
    assert "in 1 hop, by TCP port 443" in netscli("trace https://web:443/").out


def test_a_trace_that_falls_short_says_why_and_fails(spare, netscli):
    chain = Chain(spare, 2)
    with chain.client.entered():
        shown = netscli(f"trace {chain.server.ip} --max-hops 2", status=1).out
    assert "within the limit of 2 hops" in shown


def test_routes_come_with_the_resolvers_behind_a_stub(lab, netscli):
    upstreams = Path("/run/systemd/resolve/resolv.conf")
    upstreams.parent.mkdir(parents=True, exist_ok=True)
    with seal.rewritten("/etc/resolv.conf", "nameserver 127.0.0.53\nsearch a.test b.test\n"):
        upstreams.write_text("# nameserver 10.0.0.9\nnameserver 192.168.50.1\n")
        found = netscli("routes --json").json
    assert (found["resolvers"], found["upstream_resolvers"]) == (["127.0.0.53"], ["192.168.50.1"])
    assert found["search_domains"] == ["a.test", "b.test"]
    assert [route["gateway"] for route in found["routes"][:2]] == ["192.168.50.1", "fd50::1"]


def test_listeners_are_listed_with_their_owner_or_as_hidden(alone, netscli):
    alone.listen(5353, socket.SOCK_DGRAM)
    address = ("127.0.0.1", 8080)
    with socket.create_server(address), socket.create_connection(address):
        seen = netscli("listening --json")
        unprivileged = netscli("listening --json", prefix=seal.UNPRIVILEGED)
    assert [(r["protocol"], r["port"], r["loopback_only"], r["pid"]) for r in seen.json] == [
        ("tcp", 8080, True, os.getpid()),
        ("udp", 5353, False, os.getpid()),
    ]
    assert "hidden" not in seen.err
    assert [row["pid"] for row in unprivileged.json] == [None, None]
    assert "hidden for 2 ports" in unprivileged.err
