"""Traces and path MTUs through real Linux routers, with their real limits on ICMP."""

import socket
import struct
from contextlib import contextmanager

import pytest
from hypothesis import given
from hypothesis import strategies as st

from netscli.core.budget import Budget
from netscli.core.errors import CouldNotTest
from netscli.core.policy import Policy, Target
from netscli.core.protocols import icmp, icmp_unreachable
from netscli.core.run import Run
from netscli.core.scanners.path.hop_loss import Sample, limits_its_answers
from netscli.core.scanners.path.mtu import measure_path_mtu
from netscli.core.scanners.path.traceroute import trace_path
from tests.core.access import EVERY_ACCESS, NOTHING, ROOT, access
from tests.network.paths import Chain

families = pytest.mark.parametrize("family", ["ip", "ipv6"])


@contextmanager
def on(chain, level=ROOT):
    with chain.client.entered(), access(chain.client, level):
        yield


def trace(ip, **options):
    return trace_path(Target(ip), Run(Policy(), Budget(256)), **options)


def mtu(ip):
    return measure_path_mtu(Target(ip), Run(Policy(), Budget(256)))


@pytest.mark.parametrize("level", EVERY_ACCESS)
def test_every_hop_is_found_with_each_protocol_and_family(spare, level):
    chain = Chain(spare, 2)
    chain.server.listen(80)
    with on(chain, level):
        for family in ("ip", "ipv6"):
            expected = [getattr(host, family) for host in chain.hops]
            for protocol, port in (("icmp", None), ("udp", None), ("tcp", 80), ("tcp", 81)):
                path = trace(expected[-1], protocol=protocol, port=port, count=1)
                assert [hop.ip for hop in path.hops] == expected, (protocol, port)
                assert path.reached
                assert path.protocol == (
                    "udp" if (protocol, level) == ("icmp", NOTHING) else protocol
                )


def test_two_traces_in_a_row_fit_in_a_routers_burst(spare):
    chain = Chain(spare, 2)
    with on(chain):
        paths = [trace(chain.server.ip), trace(chain.server.ip)]
    assert [(hop.sent, hop.received) for path in paths for hop in path.hops] == [(3, 3)] * 6


def test_a_router_that_rations_its_errors_is_not_blamed_for_loss(spare):
    chain = Chain(spare, 1)
    with on(chain):
        router, server = trace(chain.server.ip, count=10).hops
    assert (router.rate_limited, router.loss_pct > 0, server.loss_pct) == (True, True, 0)


def test_a_few_missed_answers_are_rate_limiting_once_the_target_has_answered_many(spare):
    chain = Chain(spare, 1)
    chain.routers[0].filter("icmp type time-exceeded numgen inc mod 3 == 1 drop", hook="output")
    with on(chain):
        router, server = trace(chain.server.ip).hops
    assert (router.received, router.rate_limited, server.sent) == (2, True, 3)


@pytest.mark.slow
@pytest.mark.parametrize("protocol", ["icmp", "udp", "tcp"])
def test_three_lucky_probes_do_not_pass_real_loss_off_as_rate_limiting(spare, tools, protocol):
    chain = Chain(spare, 2)
    chain.routers[1].sysctl("ipv4/icmp_ratelimit", 0)
    # The third packet that passes is hop 2's second probe, and every fifth after it is lost too.
    chain.routers[0].filter("iif eth0 meta nfproto ipv4 numgen inc mod 5 == 2 drop", hook="forward")
    with on(chain):
        found = tools.call("trace_route", host=chain.server.ip, protocol=protocol)
    assert [hop["received"] for hop in found["hops"]] == [3, 2, 3]
    assert not any(hop.get("rate_limited") for hop in found["hops"])
    assert "missing at hop 2, and these probes cannot tell" in found["summary"]


@pytest.mark.slow
@pytest.mark.parametrize("protocol", ["icmp", "udp", "tcp"])
def test_loss_further_on_is_not_shown_at_a_router_that_rations_its_errors(spare, protocol):
    chain = Chain(spare, 2)
    chain.routers[0].filter("iif eth0 meta nfproto ipv4 numgen inc mod 5 == 4 drop", hook="forward")
    with on(chain):
        hops = trace(chain.server.ip, protocol=protocol, count=14).hops
    assert [(hop.loss_pct > 0, hop.rate_limited) for hop in hops] == [
        (False, False),
        (True, False),
        (True, False),
    ]


@pytest.mark.parametrize(
    ("hop", "later", "limited"),
    [
        ((3, 1), (3, 0), False),
        ((3, 2), (3, 0), False),
        ((3, 1), (40, 0), True),
        ((10, 1), (10, 0), False),
        ((10, 4), (10, 0), True),
        ((30, 9), (30, 4), False),
        ((30, 24), (30, 6), True),
        ((30, 30), (40, 0), False),
    ],
)
def test_rate_limiting_needs_a_sample_that_carries_it(hop, later, limited):
    assert limits_its_answers(Sample(*hop), Sample(*later)) == limited


@pytest.mark.slow
def test_a_target_that_rations_its_errors_shows_no_loss_even_when_traced_again(spare):
    chain = Chain(spare, 2)
    with on(chain, NOTHING):
        for count in (8, 2, 1):
            path = trace(chain.server.ip, count=count)
            assert [hop.ip for hop in path.hops] == [host.ip for host in chain.hops]
            assert (path.reached, path.hops[-1].loss_pct) == (True, 0)


@pytest.mark.slow
def test_loss_that_lasts_to_the_target_is_not_called_rate_limiting(spare):
    chain = Chain(spare, 2)
    chain.routers[0].filter("icmp type echo-request numgen inc mod 3 == 2 drop", hook="forward")
    with on(chain):
        hops = trace(chain.server.ip, count=6).hops
    assert [(hop.loss_pct > 0, hop.rate_limited) for hop in hops] == [
        (False, False),
        (True, False),
        (True, False),
    ]


@pytest.mark.slow
def test_a_silent_hop_keeps_its_row(spare):
    chain = Chain(spare, 2)
    chain.routers[0].filter("icmp type time-exceeded drop", hook="output")
    with on(chain):
        path = trace(chain.server.ip, count=1)
    assert [hop.ip for hop in path.hops] == [None, chain.routers[1].ip, chain.server.ip]
    assert path.reached


@families
def test_a_loop_names_its_routers(spare, family):
    chain = Chain(spare, 3)
    chain.loop()
    with on(chain, NOTHING):
        path = trace(getattr(chain.server, family))
    # Over IPv6 a router answers from the interface that the probe came in on.
    expected = {"ip": {"10.70.1.2", "10.70.2.2"}, "ipv6": {"fd70:2::1", "fd70:2::2"}}
    assert set(path.loop) == expected[family]
    assert not path.reached


@pytest.mark.slow
def test_a_loop_is_still_found_once_its_routers_have_spent_their_errors(spare):
    chain = Chain(spare, 2)
    chain.loop()
    with on(chain):
        loops = [set(trace(chain.server.ip).loop) for _ in range(4)]
    assert loops == [{router.ip for router in chain.routers}] * 4


@pytest.mark.slow
def test_a_loop_names_a_router_that_was_silent_in_it_at_first(spare):
    chain = Chain(spare, 2)
    chain.loop()
    chain.routers[0].filter("icmp type time-exceeded numgen inc mod 99 1-2 drop", hook="output")
    with on(chain):
        assert set(trace(chain.server.ip).loop) == {router.ip for router in chain.routers}


@pytest.mark.parametrize(
    ("ip", "reason", "level"),
    [
        ("10.71.0.1", "icmp-net-unreachable", NOTHING),
        ("fd71::1", "icmp-net-unreachable", ROOT),
        ("10.70.2.2", "icmp-prohibited", ROOT),
        pytest.param("10.70.2.9", "icmp-host-unreachable", NOTHING, marks=pytest.mark.slow),
    ],
)
def test_a_refusal_has_its_reason_and_its_sender(spare, ip, reason, level):
    chain = Chain(spare, 2)
    last = chain.routers[-1]
    last.filter("ip daddr 10.70.2.2 reject with icmp admin-prohibited", hook="forward")
    with on(chain, level):
        path = trace(ip, count=1)
    assert (path.reached, path.unreachable) == (False, reason)
    assert path.unreachable_from == (last.ipv6 if ":" in ip else last.ip)


def test_no_route_is_could_not_test(alone):
    with pytest.raises(CouldNotTest, match="no route"):
        trace("10.70.1.2")
    assert "no route" in mtu("10.70.1.2").not_tested


@pytest.mark.parametrize("protocol", ["icmp", "udp", "tcp"])
def test_all_probes_are_one_flow(spare, protocol):
    chain = Chain(spare, 2)
    with tap(chain.routers[0]) as wire, on(chain):
        trace(chain.server.ip, protocol=protocol, count=2)
        wire.setblocking(False)
        probes = [wire.recv(99) for _ in range(6)]
    assert {packet[8] for packet in probes} == {1, 2, 3}
    assert len({packet[20:24] for packet in probes}) == 1


def tap(router):
    with router.entered():
        wire = socket.socket(socket.AF_PACKET, socket.SOCK_DGRAM)
        wire.bind(("eth0", 0x0800))
    return wire


@pytest.mark.parametrize("level", [ROOT, NOTHING])
def test_a_router_that_quotes_only_headers_and_a_service_that_replies_are_placed(spare, level):
    chain = Chain(spare, 1)
    (router,) = chain.routers
    router.filter("icmp type time-exceeded ip length > 56 drop", hook="output")
    chain.server.serve_udp(7, lambda request: b"what?")
    with router.entered():
        out = socket.socket(socket.AF_INET, socket.SOCK_RAW, socket.IPPROTO_ICMP)
    wire = router.cleanup.enter_context(tap(router))
    router.cleanup.enter_context(out)
    wire.settimeout(0.05)

    def answer_tersely():
        try:
            packet = wire.recv(99)
        except TimeoutError:
            return
        if packet[8] == 1:
            total = icmp.checksum(b"\x0b\0" + packet[:28])
            out.sendto(struct.pack("!BxH4x", 11, total) + packet[:28], (chain.client.ip, 0))

    router.repeat(wire, answer_tersely)
    with on(chain, level):
        path = trace(chain.server.ip, protocol="udp", port=7, count=2)
    assert [(hop.ip, hop.loss_pct) for hop in path.hops] == [(router.ip, 0), (chain.server.ip, 0)]


@pytest.mark.slow
@pytest.mark.parametrize("level", EVERY_ACCESS)
def test_a_signalled_mtu_is_told_from_a_black_hole(spare, level):
    chain = Chain(spare, 3, mtus={1: 1400, 2: 1333})
    ips = (chain.server.ip, chain.server.ipv6)
    narrow = chain.routers[1]
    with on(chain, level):
        found = [(each.mtu, each.signalled_by, each.black_hole) for each in map(mtu, ips)]
        assert found == [(1333, narrow.ip, False), (1333, narrow.ipv6, False)]
        assert mtu(chain.routers[0].ip).mtu == 1500
    chain.hide_too_big(narrow)
    with chain.client.entered(), access(chain.client, NOTHING if level == NOTHING else ROOT):
        found = [(each.mtu, each.signalled, each.black_hole) for each in map(mtu, ips)]
    assert found == [(1333, False, True)] * 2


@pytest.mark.parametrize(
    "rule", ["numgen inc mod 3 == 0 drop", "icmp type echo-request ip length > 1000 drop"]
)
def test_loss_or_a_ban_on_large_pings_is_no_black_hole(spare, rule):
    chain = Chain(spare, 1)
    chain.routers[0].filter(rule, hook="forward")
    with on(chain):
        found = mtu(chain.server.ip)
    assert (found.mtu, found.black_hole) == (1500, False)


@pytest.mark.slow
def test_a_host_that_answers_nothing_has_a_row_for_each_ttl_and_no_mtu(spare):
    chain = Chain(spare, 1)
    chain.server.filter("drop")
    with on(chain):
        path, found = trace(chain.server.ip, max_hops=4), mtu(chain.server.ip)
    assert [hop.ip for hop in path.hops] == [chain.routers[0].ip, None, None, None]
    assert (path.reached, found.mtu, found.black_hole) == (False, None, False)


@given(st.binary(max_size=90), st.sampled_from([4, 16]))
def test_any_bytes_parse_as_an_icmp_error_or_as_nothing(data, address_bytes):
    message = icmp_unreachable.without_ip_header(data, ipv6=address_bytes == 16)
    error = icmp_unreachable.parse_error(message, "r", protocol=0, destination=bytes(address_bytes))
    assert error is None or message.endswith(error.quoted_payload)
