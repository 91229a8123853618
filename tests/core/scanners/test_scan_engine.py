"""The pace of SYN retries behind a firewall, on a simulated host and clock."""

from collections import Counter, defaultdict

import pytest

from netscli.core import clock
from netscli.core.budget import MAX_IN_FLIGHT, Budget
from netscli.core.policy import Policy
from netscli.core.protocols.tcp_syn import ACK, RST, SYN
from netscli.core.run import DEFAULT_CONCURRENCY as LIMIT
from netscli.core.run import Run
from netscli.core.scanners.ports.host_scan import Burst, HostScan, RetryPolicy
from netscli.core.scanners.ports.scan_engine import run_scans
from netscli.core.scanners.ports.syn import SynTransport
from netscli.core.scanners.ports.syn_flights import COPY, SynFlights

PORTS, CLOSED_PORT = range(1, 4097), 25
WAIT_S, RTT_S, STEP_S = 0.2, 0.002, 0.001


def firewall(port, attempt):
    """The delay and the flags of the answer to a SYN, or None if it is dropped."""
    return (RTT_S, RST) if port == CLOSED_PORT else None


class SimulatedTransport:
    """The product's record of SYNs in flight, with a function in place of the network."""

    capacity, burst = SynTransport.capacity, SynTransport.burst

    def __init__(self, scan, host):
        self.scan, self.host, self.flights = scan, host, SynFlights(scan)
        self.now, self.replies, self.attempts = 1.0, [], Counter()
        self.sent_at = defaultdict(list)  # By attempt, and without the canaries.
        self.most_in_flight = Counter()  # By attempt.

    def __len__(self):
        return len(self.flights)

    def overtaken(self, now):
        return self.flights.overtaken(now)

    def send(self, scan, ports):
        for number in self.flights.enter(list(ports), Burst(scan)):
            port = number % COPY
            self.attempts[port] += 1
            attempt = self.attempts[port]
            if port != CLOSED_PORT:
                self.sent_at[attempt].append(self.now)
                self.most_in_flight[attempt] = max(self.most_in_flight[attempt], len(self))
            if answer := self.host(port, attempt):
                self.replies.append((self.now + answer[0], (port, number, answer[1])))

    def receive(self, wait_s):
        self.now += STEP_S
        assert self.now < 100, "the scan never ends"
        arrived = [reply for at, reply in self.replies if at <= self.now]
        self.replies = [(at, reply) for at, reply in self.replies if at > self.now]
        self.flights.answered(arrived, 0)
        return [self.scan] if arrived else []

    def expire(self, now):
        return [self.scan] if self.flights.expire(now) else []

    def close(self):
        pass

    def sending_s(self, attempt):
        return self.sent_at[attempt][-1] - self.sent_at[attempt][0]


@pytest.fixture
def simulate(monkeypatch):
    def scan_ports(host, concurrency=LIMIT, rounds=2):
        run = Run(Policy(), Budget(MAX_IN_FLIGHT))
        run.configure(concurrency=concurrency)
        retry = RetryPolicy(WAIT_S, WAIT_S, max_rounds=rounds)
        scan = HostScan(run.policy.host("127.0.0.1", run), PORTS, retry)
        transport = SimulatedTransport(scan, host)
        with monkeypatch.context() as patch:
            patch.setattr(clock, "monotonic", lambda: transport.now)
            patch.setattr(clock, "_readings", clock._Readings())
            run_scans(transport, [scan], run)
        assert scan.finished
        return transport

    return scan_ports


def test_retries_behind_a_firewall_go_twice_as_fast_and_no_faster(simulate):
    sent = simulate(firewall)
    windows = len(PORTS) / LIMIT
    assert sent.sending_s(1) == pytest.approx(windows * WAIT_S, rel=0.1)
    assert sent.sending_s(2) == pytest.approx(windows * WAIT_S / 2, rel=0.1)
    retries = sent.sent_at[2]
    gaps_s = [later - earlier for earlier, later in zip(retries, retries[LIMIT:], strict=False)]
    assert min(gaps_s) >= WAIT_S / 2 - STEP_S


def test_dropped_retries_leave_the_limit_but_first_tries_do_not(simulate):
    most = simulate(firewall).most_in_flight
    assert most[1] == LIMIT
    # Two windows are awaited. A third may be overdue, until the next look for such probes.
    assert 1.9 * LIMIT < most[2] <= 3 * LIMIT


def test_a_retry_that_has_left_the_limit_is_still_listened_for(simulate):
    def host(port, attempt):
        if (port, attempt) == (1000, 2):
            return 0.9 * WAIT_S, RST  # Unlike a SYN-ACK, it counts only while it is awaited.
        return firewall(port, attempt)

    sent = simulate(host)
    assert sent.scan.ports_with_status("closed") == [CLOSED_PORT, 1000]


def test_the_limit_binds_for_retries_that_may_still_be_in_a_queue(simulate):
    """The first canary shows a firewall. The rest are slow, so they overtake nothing early."""

    def host(port, attempt):
        return (0.98 * WAIT_S, RST) if port == CLOSED_PORT and attempt > 2 else firewall(port, 1)

    sent = simulate(host)
    assert not sent.scan.lossy
    assert sent.sending_s(2) > 0.85 * sent.sending_s(1)


def test_the_limit_binds_if_no_canary_answers(simulate):
    sent = simulate(lambda port, attempt: firewall(port, attempt) if attempt == 1 else None)
    assert sent.most_in_flight[2] == LIMIT


def test_the_limit_binds_once_a_retry_is_answered(simulate):
    def host(port, attempt):
        return (RTT_S, SYN | ACK) if (port, attempt) == (22, 2) else firewall(port, attempt)

    sent = simulate(host, rounds=3)
    assert sent.scan.open_ports == [22]
    assert sent.most_in_flight[2] == sent.most_in_flight[3] == LIMIT


def test_the_limit_binds_after_a_round_that_lost_a_canary(simulate):
    def host(port, attempt):
        return None if attempt == 5 else firewall(port, attempt)

    sent = simulate(host, rounds=3)
    assert sent.most_in_flight[2] > LIMIT >= sent.most_in_flight[3] > 0


def test_a_lowered_concurrency_counts_every_unanswered_probe(simulate):
    most = simulate(firewall, LIMIT - 1).most_in_flight
    assert most[1] == most[2] == LIMIT - 1
