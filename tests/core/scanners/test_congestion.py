"""Discovery on a link that queues, delays or drops its requests."""

import queue
import select
import socket
import time
from contextlib import suppress

import pytest

from netscli.core.protocols.arp import ETHERNET_IPV4, ETHERTYPE_ARP, REPLY
from netscli.core.scanners.hosts import host_sweep, kernel_arp
from tests.core.access import NOTHING, ROOT, access
from tests.network.hosts import Switch, raise_interface
from tests.network.lab import crowd

pytestmark = pytest.mark.slow


def found(tools, subnet, **arguments):
    result = tools.call("discover_network", subnet=subnet, **arguments)
    return result["counts"]["hosts"], result["partial"]


@pytest.fixture
def segment(alone, spare):
    """Hosts in 10.9.0.0/22 that are reached through one queue, which drops what does not fit."""

    def build(hosts, *, each_s, holds):
        peer = spare("segment")
        alone.configure(f"link add eth0 type veth peer name eth0 netns {peer.name}")
        raise_interface(peer, "eth0")
        raise_interface(alone, "eth0", "10.9.0.1/22")
        with peer.entered():
            sock = socket.socket(socket.AF_PACKET, socket.SOCK_DGRAM, socket.htons(ETHERTYPE_ARP))
        peer.cleanup.enter_context(sock)
        sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2**22)
        replies, empty_at = queue.Queue(), 0.0

        # The queue is a timetable: a sleep for each request would be longer on a busy machine.
        def enqueue():
            nonlocal empty_at
            if select.select([sock], [], [], 0.05)[0]:
                request, now = sock.recv(28), time.monotonic()
                if empty_at - now < holds * each_s:
                    empty_at = max(empty_at, now) + each_s
                    if int.from_bytes(request[26:28]) in hosts:
                        replies.put((empty_at, request))

        def answer():
            with suppress(queue.Empty):
                due_at, request = replies.get(timeout=0.05)
                if (early_s := due_at - time.monotonic()) > 0:
                    time.sleep(early_s)
                sender = b"\x02\0" + request[24:28] + request[24:28]
                reply = ETHERNET_IPV4 + REPLY + sender + request[8:18]
                sock.sendto(reply, ("eth0", ETHERTYPE_ARP, 0, 0, request[8:14]))

        peer.repeat(sock, enqueue)
        peer.repeat(sock, answer)

    return build


@pytest.mark.parametrize("level", [ROOT, NOTHING])
@pytest.mark.parametrize(
    ("hosts", "holds"), [(range(10, 1000, 3), 100), (range(900, 1000), 5000)], ids=["short", "long"]
)
def test_hosts_behind_a_slow_queue_are_all_found(alone, segment, tools, hosts, holds, level):
    segment(hosts, each_s=0.001, holds=holds)
    with access(alone, level):
        assert found(tools, "10.9.0.0/22") == (len(hosts) + 1, False)


@pytest.fixture
def policed(alone, spare):
    def build(rule):
        switch = spare(Switch)
        switch.plug(alone, "10.9.0.1/24")
        crowd(switch, spare("crowd"), [f"10.9.0.{n}/24" for n in (2, 3, *range(100, 250, 4))])
        switch.filter(f"arp operation request {rule} drop", hook="prerouting", family="bridge")

    return build


@pytest.mark.parametrize("level", [ROOT, NOTHING])
def test_a_limit_on_broadcasts_hides_no_host(alone, policed, tools, level):
    policed("limit rate over 200/second burst 50 packets")
    with access(alone, level):
        assert found(tools, "10.9.0.0/24") == (41, False)


@pytest.mark.parametrize("level", [ROOT, NOTHING])
def test_a_search_that_cannot_be_sure_is_partial(alone, policed, tools, monkeypatch, level):
    monkeypatch.setattr(host_sweep, "MOST_ROUNDS", 4)
    monkeypatch.setattr(kernel_arp, "MOST_PASSES", 4)
    policed("numgen random mod 100 < 70")
    with access(alone, level):
        result = tools.call("discover_network", subnet="10.9.0.0/24")
    assert result["partial"]
    assert "hosts may be missing" in " ".join(result["warnings"])


def test_a_host_that_limits_its_pings_does_not_make_a_search_partial(lab, tools):
    with lab.far.filter("icmp type echo-request limit rate over 1/second burst 1 packets drop"):
        assert found(tools, "10.60.0.8/29") == (1, False)
