"""Ping and trace blame no host when this machine's own link cannot reach it."""

import threading

import pytest

from netscli import settings
from netscli.core.budget import Budget
from netscli.core.errors import CouldNotTest
from netscli.core.events import PingFinished
from netscli.core.policy import Policy
from netscli.core.run import Run
from netscli.core.scanners.ping import ping
from netscli.core.scanners.pinging.plan import PingPlan
from netscli.features.trace import run as trace_feature
from netscli.features.trace.spec import TraceArgs
from netscli.runtime import Call, Runtime
from tests.core.access import NOTHING, ROOT, access
from tests.network.hosts import raise_interface
from tests.network.paths import Chain

SERVER = "10.70.1.2"


@pytest.fixture
def chain(spare):
    chain = Chain(spare, 1)
    chain.server.listen(80)
    with chain.client.entered():
        yield chain


def new_run(interface=None, timeout_ms=200):
    run = Run(Policy().narrowed(interface=interface), Budget(16))
    run.configure(timeout_ms=timeout_ms)
    return run


def trace(host, run, **options):
    call = Call(run, Runtime.for_person(settings.load()))
    return trace_feature.trace(TraceArgs(host=host, **options), call)


def after_each_ping(run, action):
    run.on_event = lambda event: isinstance(event, PingFinished) and action(event.ping)
    return run


def pull_cable(chain, state="down"):
    chain.routers[0].configure(f"link set eth0 {state}")
    chain.client.configure("link show out")  # Makes the kernel notice now.


def add_second_link(chain, *commands):
    chain.client.configure("link add spare type veth peer name stub", "link set stub up")
    raise_interface(chain.client, "spare", "10.71.0.1/24")
    chain.client.configure("link show spare", *commands)


@pytest.mark.parametrize("probe", [ping, trace])
@pytest.mark.parametrize(
    "host",
    [
        "10.70.0.2",
        SERVER,
        f"{SERVER}:80",
        "fd70:1::2",
        pytest.param("nas.test", marks=pytest.mark.slow),
    ],
)
def test_no_carrier_is_could_not_test(chain, probe, host):
    pull_cable(chain)
    with pytest.raises(CouldNotTest, match="this machine's link out is down"):
        probe(host, new_run())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("host", "level"), [(SERVER, ROOT), (SERVER, NOTHING), (f"{SERVER}:80", ROOT)]
)
def test_pings_after_the_cable_is_pulled_are_not_loss(chain, host, level):
    pulling = threading.Event()
    helper = threading.Thread(target=lambda: pulling.wait(10) and pull_cable(chain))
    helper.start()

    def pull_after_two(result):
        if result.seq == 2:
            pulling.set()
            helper.join()

    with access(chain.client, level):
        found = ping(host, after_each_ping(new_run(), pull_after_two), PingPlan(count=20))
    assert (found.value.sent, found.value.loss_pct, found.partial) == (2, 0, True)
    assert "link out is down" in " ".join(found.warnings)


@pytest.mark.slow
def test_a_link_that_is_back_before_the_ping_times_out_is_still_noticed(chain):
    def flap(result):
        if result.seq == 1:
            pull_cable(chain)
            threading.Timer(0.7, pull_cable, (chain, "up")).start()

    chain.server.filter("icmp sequence 1 drop")
    found = ping(SERVER, after_each_ping(new_run(timeout_ms=2000), flap), PingPlan(count=2))
    assert (found.value.loss_pct, found.partial) == (0, True)


def test_a_trace_during_which_the_cable_is_pulled_blames_no_hop(chain):
    def pull_once(*_):
        if not pulled:
            pulled.append(pull_cable(chain))

    pulled = []
    with pytest.raises(CouldNotTest, match="link out is down"):
        trace(SERVER, Run(Policy(), Budget(16), on_event=pull_once))


@pytest.mark.parametrize("command", ["ping", "trace"])
def test_the_loopback_interface_gives_no_verdict_on_another_host(chain, netscli, command):
    failed = netscli(f"{command} -i 1 {SERVER}", status=1)
    assert (failed.out, "lo is the loopback interface" in failed.err) == ("", True)
    assert ("--interval" in failed.err) == (command == "ping")


def test_the_loopback_interface_reaches_this_machine(chain):
    assert ping("127.0.0.1", new_run("lo")).value.received == 1


@pytest.mark.slow
@pytest.mark.parametrize("probe", [ping, lambda *args: trace(*args, max_hops=2, count=1)])
@pytest.mark.parametrize(
    ("host", "routes", "said"),
    [
        (SERVER, [], "spare has no route there. Other programs use out"),
        ("10.70.0.2", ["route add default via 10.71.0.2 metric 9"], "on another link than spare"),
    ],
)
def test_an_interface_that_leads_elsewhere_gives_no_verdict(chain, probe, host, routes, said):
    add_second_link(chain, *routes)
    with pytest.raises(CouldNotTest, match=said):
        probe(host, new_run("spare"))


def test_loss_through_a_second_uplink_is_a_result_about_that_uplink(chain):
    add_second_link(chain, "route add default via 10.71.0.2 metric 9")
    found = ping(SERVER, new_run("spare"))
    assert found.value.loss_pct == 100
    assert "Only the way through spare was tested" in " ".join(found.warnings)


def test_silence_in_a_tunnel_whose_link_is_down_is_not_the_hosts(chain):
    chain.client.configure("link add wg0 type veth peer name stub", "link set stub up")
    raise_interface(chain.client, "wg0", "10.72.0.1/24")
    pull_cable(chain)
    with pytest.raises(CouldNotTest, match="link out is down"):
        ping("10.72.0.2", new_run())


def test_a_host_on_a_link_that_is_switched_off_is_not_called_silent(chain):
    add_second_link(chain, "link set spare down")
    with pytest.raises(
        CouldNotTest, match=r"spare, this machine's link to 10\.71\.0\.0/24, is down"
    ):
        ping("10.71.0.2", new_run())
