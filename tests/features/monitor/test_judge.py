"""The judge, on a simulated clock, with probes paced as the real ones are."""

import random

import pytest

from netscli.features.monitor.histogram import Histogram
from netscli.features.monitor.hops import Hops
from netscli.features.monitor.judge import Judge
from netscli.features.monitor.placement import Subject
from netscli.features.monitor.series import KEPT_PROBES, ProbeReply, ProbeSeries, Sent
from netscli.features.monitor.view import sparkline

STEP_S, RTT_S = 0.1, 0.001
ROUTERS = {"hop 1 to far": "10.0.0.1", "hop 2 to far": "10.0.1.1", "hop 3 to far": "10.0.2.9"}
BEYOND_THE_GATEWAY = ("far", "hop 2 to far", "hop 3 to far", "dns")


class Simulation:
    def __init__(self, interval_s=0.2):
        link, gateway = ProbeSeries("link eth0", "link"), ProbeSeries("gateway 10.0.0.1", "gateway")
        way = {"link": link, "gateway": gateway, "is_routed": True}
        self.target = ProbeSeries("far", "target")
        subjects = [
            Subject(name="far", groups=[[self.target]], hops=Hops("far", "10.0.2.9"), **way),
            Subject(name="dns", groups=[[ProbeSeries("dns", "dns")]], is_dns=True, **way),
        ]
        self.periods = dict.fromkeys((link.name, gateway.name, "far"), interval_s)
        self.periods |= {"dns": 0.5} | dict.fromkeys(ROUTERS, 2)
        self.routers, self.step, self.clock_error_s = dict(ROUTERS), 0, 0
        self.sent_at = dict.fromkeys(self.periods, -9.0)
        self.judge = Judge(subjects, 0, 1e9)

    def run(self, seconds, silent=(), rtt_s=lambda name, now: RTT_S):
        """`rtt_s` gives None for a lost probe."""
        for _ in range(round(seconds / STEP_S)):
            self.step += 1
            now, messages = self.step * STEP_S, []
            hurried = self.judge.outage_finder.hurried(now - STEP_S)
            for name, period_s in self.periods.items():
                waited_s = now - self.sent_at[name] + 1e-6
                if waited_s >= period_s or (name in hurried and waited_s >= 0.2):
                    self.sent_at[name] = now
                    messages.append(Sent(name, now, is_extra=waited_s < period_s))
                    if name not in silent and (rtt := rtt_s(name, now)) is not None:
                        messages.append(
                            ProbeReply(name, now, now + rtt, None, self.routers.get(name, ""))
                        )
            self.judge.advance(now, 1e9 + now + self.clock_error_s, messages)
        return self

    def outages(self):
        self.judge.finish()
        return list(self.judge.findings.outages)


@pytest.mark.parametrize("interval_s", [0.2, 1])
@pytest.mark.parametrize(
    ("silent", "target", "where"),
    [
        (("gateway 10.0.0.1", "hop 1 to far", *BEYOND_THE_GATEWAY), "far", "gateway"),
        (BEYOND_THE_GATEWAY, "far", "path"),
        (("far", "hop 3 to far"), "far", "target"),
        (("far", "hop 3 to far", "gateway 10.0.0.1", "hop 1 to far"), "far", "target"),
        (("dns",), "dns", "dns"),
    ],
)
def test_an_outage_is_timed_and_placed_and_reported_once(interval_s, silent, target, where):
    [outage] = Simulation(interval_s).run(5.3).run(3, silent).run(4).outages()
    assert (outage.target, outage.where, outage.placed) == (target, where, True)
    assert outage.seconds == pytest.approx(3, abs=2 * interval_s)
    assert not (outage.open_at_start or outage.open_at_end)


def test_an_outage_behind_a_router_that_never_answers_is_not_placed():
    mute = ("hop 2 to far",)
    [outage] = Simulation().run(5, mute).run(3, ("far", "hop 3 to far", *mute)).outages()
    assert not outage.placed
    assert "cannot be told" in outage.summary


def test_a_target_that_has_never_answered_is_not_blamed():
    [outage] = Simulation().run(4, ["far"]).outages()
    assert (outage.placed, outage.open_at_start) == (False, True)


def test_why_places_an_open_outage_and_is_ignored_if_it_finds_no_fault():
    judge = Simulation().run(4, ["far"]).judge
    [outage] = judge.findings.outages
    judge.outage_finder.diagnosed(outage, "ok", "It is reachable.")
    judge.outage_finder.diagnosed(outage, "dns_slow", "The lookup took 5 s.")
    assert (outage.cause, outage.placed) == (None, False)
    judge.outage_finder.diagnosed(outage, "path_broken", "Packets vanish.")
    assert (outage.cause, outage.where, outage.placed) == ("path_broken", "path", True)


def test_routers_that_fall_silent_are_no_outage():
    assert not Simulation().run(3).run(10, ("gateway 10.0.0.1", *ROUTERS)).outages()


def test_random_loss_is_no_outage_and_hides_none():
    chance = random.Random(1)

    def lossy(name, now):
        return None if chance.random() < 0.15 and name != "link eth0" else RTT_S

    simulation = Simulation().run(200, rtt_s=lossy)
    assert not simulation.judge.findings.outages
    assert len(simulation.target.probes) == KEPT_PROBES
    assert len(simulation.run(3, ["far"], lossy).run(2).outages()) == 1


def test_a_target_that_answers_once_a_second_has_no_outage():
    def limited(name, now):
        return None if name == "far" and round(now * 10) % 12 > 1 else RTT_S

    assert not Simulation().run(20, rtt_s=limited).outages()


@pytest.mark.parametrize("name", ["far", "dns"])
def test_outages_at_either_end_are_marked_open(name):
    first, last = Simulation().run(3, [name]).run(3).run(3, [name]).outages()
    assert (first.open_at_start, first.open_at_end) == (True, False)
    assert (last.open_at_start, last.open_at_end) == (False, True)


@pytest.mark.parametrize("monotonic_clock_stops", [True, False])
def test_a_sleep_and_the_reconnection_after_it_are_no_outage(monotonic_clock_stops):
    simulation = Simulation().run(3).run(0.5, ["far"])
    if monotonic_clock_stops:
        simulation.clock_error_s = 600
    else:
        simulation.step += round(600 / STEP_S)
    assert not simulation.run(4, BEYOND_THE_GATEWAY).run(2).outages()
    assert [round(gap.seconds) for gap in simulation.judge.findings.gaps] == [600]


def test_a_network_that_stays_down_after_a_sleep_is_an_outage():
    simulation = Simulation().run(3)
    simulation.clock_error_s = 600
    [outage] = simulation.run(12, ["far"]).outages()
    assert outage.open_at_start


@pytest.mark.parametrize(
    ("slow", "where"), [(["far"], "path"), (["far", "gateway 10.0.0.1"], "gateway")]
)
def test_a_spike_is_placed_and_names_the_wifi(slow, where):
    simulation = Simulation().run(5)
    simulation.judge.findings.weak_signal(5, "The signal is weak.")
    simulation.judge.findings.roamed(5, "aa", "bb")
    simulation.run(2, rtt_s=lambda name, now: 0.15 if name in slow else RTT_S).run(2)
    [spike] = simulation.judge.findings.spikes
    assert (spike.where, spike.peak_ms, spike.usual_ms) == (where, 150, 1)
    assert spike.summary.endswith("The signal is weak. Wi-Fi roamed from aa to bb.")
    assert not simulation.outages()


def test_one_slow_answer_is_no_spike():
    simulation = Simulation().run(5).run(0.2, rtt_s=lambda name, now: 0.15).run(2)
    assert not simulation.judge.findings.spikes


def test_a_new_router_is_a_route_change_and_a_load_balancer_is_soon_no_news():
    simulation, chance = Simulation().run(3), random.Random(2)
    simulation.routers["hop 2 to far"] = "10.0.5.1"
    [change] = simulation.run(6).judge.findings.route_changes
    assert (change.before, change.after) == (["10.0.0.1", "10.0.1.1"], ["10.0.0.1", "10.0.5.1"])
    for _ in range(60):
        simulation.routers["hop 2 to far"] = chance.choice(["10.0.1.1", "10.0.5.1"])
        simulation.run(2)
    assert len(simulation.judge.findings.route_changes) <= 3


def test_percentiles_are_within_one_percent():
    chance, histogram = random.Random(3), Histogram()
    rtts = sorted(chance.lognormvariate(2, 1.5) for _ in range(5000))
    for rtt in rtts:
        histogram.add(rtt)
    for percent in (50, 95, 99):
        assert histogram.percentile(percent) == pytest.approx(rtts[50 * percent - 1], rel=0.011)


def test_a_sparkline_shows_delay_and_loss():
    assert sparkline([[1], [1, 100], [1, None], [60]]) == "▁█x▅"
