"""What limits a transfer, judged from its measurements. Nothing here touches the network."""

import math
from collections.abc import Iterator, Sequence

from msgspec import Struct

from netscli.core.text import bit_rate
from netscli.features.speed.results import Direction, SpeedFinding, SpeedVerdict, Throughput

BUFFERBLOAT_MS = 60  # Added delay at which calls and games begin to suffer.
QUEUE_MS = 5  # Added delay that shows a queue, and so a link that is full.
LOSS_PCT, HEAVY_LOSS_PCT, MIN_RETRANSMISSIONS = 1, 10, 10
BUSY_PCT = 90
DISTANT_MS = 5  # At less, even a window of 64 kB carries 100 Mbit/s.
RAMP_ROUND_TRIPS = 30  # In a shorter test, slow start holds the rate down.
MIN_SECONDS = 0.5
SEGMENT_BITS = 1448 * 8
# What TCP gets through Ethernet, as a share of its speed: 94.1%, or 92.8% over IPv6.
ETHERNET_SHARE = (0.92, 0.95)
SLOW_ETHERNET_MBPS = (10, 100)


class SpeedEvidence(Struct, frozen=True, kw_only=True):
    directions: Sequence[Throughput]
    expected: Sequence[Direction]
    idle_ms: float | None
    interface: str | None = None
    link_mbps: int | None = None


def megabits_per_second(count: float, seconds: float) -> float:
    return round(count * 8 / seconds / 1e6, 3)


def delay_text(ms: float) -> str:
    return f"{ms:,.0f} ms" if ms >= 10 else f"{ms:.2g} ms"


def verdict_of(evidence: SpeedEvidence) -> SpeedVerdict:
    rules = (_slow_link, _loss, _small_window, _bufferbloat, _cpu)
    findings = [finding for rule in rules for finding in rule(evidence)]
    gaps, doubts = list(_not_measured(evidence)), list(_doubts(evidence))
    if findings:
        summary = " ".join(finding.summary for finding in findings)
    elif not evidence.directions:
        summary = "No rate was measured."
    elif doubts:
        summary = f"No fault was found, but {doubts[0]}."
    else:
        worst_ms = max(test.loaded_latency_ms or 0 for test in evidence.directions)
        summary = f"No fault was found. Latency under load is {delay_text(worst_ms)}."
    return SpeedVerdict(
        cause=findings[0].code if findings else "inconclusive" if doubts else "ok",
        summary=summary,
        findings=findings,
        not_measured=gaps,
    )


def may_be_window(test: Throughput, idle_ms: float | None) -> bool:
    """Whether a distant transfer left the path unfilled, with neither loss nor CPU to blame."""
    return (
        idle_ms is not None
        and idle_ms >= DISTANT_MS
        and _has_queue(test, idle_ms) is False
        and not _is_short(test, idle_ms)
        and not _is_lossy(test, idle_ms)
        and test.busy_pct < BUSY_PCT
    )


def _has_queue(test: Throughput, idle_ms: float | None) -> bool | None:
    if idle_ms is None or test.loaded_latency_ms is None:
        return None
    return test.loaded_latency_ms - idle_ms >= max(QUEUE_MS, idle_ms / 10)


def _is_short(test: Throughput, idle_ms: float | None) -> bool:
    return test.seconds < max(MIN_SECONDS, RAMP_ROUND_TRIPS * (idle_ms or 0) / 1000)


def _is_lossy(test: Throughput, idle_ms: float | None) -> bool:
    """TCP finds a link's rate by overfilling its queue, so loss at a full queue is normal."""
    if not test.retransmitted_pct or (test.retransmissions or 0) < MIN_RETRANSMISSIONS:
        return False
    if _has_queue(test, idle_ms) is not False:
        return test.retransmitted_pct >= HEAVY_LOSS_PCT
    if test.retransmitted_pct >= LOSS_PCT:
        return True
    if not idle_ms or idle_ms < DISTANT_MS:
        return False
    # Over a distance, far less loss sets the rate: Mathis et al., 1997.
    window_bits = 1.22 * SEGMENT_BITS / math.sqrt(test.retransmitted_pct / 100)
    return test.streams * window_bits / idle_ms / 1000 <= 2 * test.mbps


def _slow_link(evidence: SpeedEvidence) -> Iterator[SpeedFinding]:
    rates, link = [test.mbps for test in evidence.directions], evidence.link_mbps
    advice = "Gigabit needs all four pairs of a cable. Try another cable and another switch port."
    # A virtual adapter may claim a speed that it then exceeds.
    if link in SLOW_ETHERNET_MBPS and rates and 0.8 * link <= max(rates) <= link:
        summary = f"{evidence.interface} negotiated only {link} Mbit/s, and the test filled it."
        yield SpeedFinding("slow_link", summary, advice)
        return
    low, high = ETHERNET_SHARE
    for speed in SLOW_ETHERNET_MBPS:
        if len(rates) == 2 and all(low <= rate / speed <= high for rate in rates):
            summary = (
                f"Both directions run at just the rate of {speed} Mbit/s Ethernet, so a link on "
                "the path probably negotiated that."
            )
            yield SpeedFinding("slow_link", summary, advice)


def _loss(evidence: SpeedEvidence) -> Iterator[SpeedFinding]:
    if lossy := [test for test in evidence.directions if _is_lossy(test, evidence.idle_ms)]:
        shares = [f"{test.retransmitted_pct:.2g}% of the {test.direction}" for test in lossy]
        yield SpeedFinding(
            "loss",
            f"Packets are lost: {' and '.join(shares)} had to be sent again.",
            "Look for a bad cable, weak Wi-Fi, or a rate limiter with too short a queue. "
            "`netscli trace HOST -c 30` shows where loss starts.",
        )


def _small_window(evidence: SpeedEvidence) -> Iterator[SpeedFinding]:
    for test in evidence.directions:
        if evidence.idle_ms and test.parallel_mbps and test.parallel_mbps >= 1.5 * test.mbps:
            window_kb = test.mbps * evidence.idle_ms / 8 / test.streams
            sender, receiver = "this machine", "the server"
            if test.direction == "download":
                sender, receiver = receiver, sender
            yield SpeedFinding(
                "small_window",
                f"The {test.direction} keeps only about {window_kb:,.0f} kB in flight on a "
                f"connection, too little for a round trip of {delay_text(evidence.idle_ms)}: "
                f"more streams reached {bit_rate(test.parallel_mbps)}.",
                f"Raise the TCP receive buffer on {receiver} and the send buffer on {sender}, "
                "or look for a limit on each connection.",
            )


def _bufferbloat(evidence: SpeedEvidence) -> Iterator[SpeedFinding]:
    if (idle_ms := evidence.idle_ms) is None:
        return
    rises = [
        f"{delay_text(test.loaded_latency_ms)} during the {test.direction}"
        for test in evidence.directions
        if test.loaded_latency_ms and test.loaded_latency_ms - idle_ms >= BUFFERBLOAT_MS
    ]
    if rises:
        yield SpeedFinding(
            "bufferbloat",
            f"Latency rises from {delay_text(idle_ms)} to {' and '.join(rises)}, so calls and "
            "games suffer while the link is busy.",
            "Turn on smart queue management (SQM, CAKE or fq_codel) at the slowest link, which "
            "is usually the router's.",
        )


def _cpu(evidence: SpeedEvidence) -> Iterator[SpeedFinding]:
    unfilled = [test for test in evidence.directions if not _has_queue(test, evidence.idle_ms)]
    ours = [test.direction for test in unfilled if test.busy_pct >= BUSY_PCT]
    theirs = [
        test.direction
        for test in unfilled
        # From 3.16 on, iperf3 has a thread for each stream.
        if test.direction not in ours and (test.server_cpu_pct or 0) >= BUSY_PCT * test.streams
    ]
    if ours:
        yield SpeedFinding(
            "cpu",
            f"This machine's CPU limited the {' and the '.join(ours)}: the network may be faster.",
            "Close busy programs, or test from a faster machine.",
        )
    if theirs:
        yield SpeedFinding(
            "server_cpu",
            f"The server's CPU limited the {' and the '.join(theirs)}: the network may be faster.",
            "Test against a faster machine on the same switch.",
        )


def _doubts(evidence: SpeedEvidence) -> Iterator[str]:
    """Each reason why a test with no findings is still not `ok`."""
    tests, idle_ms = evidence.directions, evidence.idle_ms
    for direction in evidence.expected:
        if all(test.direction != direction for test in tests):
            yield f"the {direction} was not measured"
    for test in tests:
        if _is_short(test, idle_ms):
            yield f"the {test.direction} was too short to judge"
        elif _has_queue(test, idle_ms) is None:
            yield "latency under load was not measured"
        elif may_be_window(test, idle_ms) and test.parallel_mbps is None:
            yield f"the {test.direction} built no queue, so the TCP window may be its limit"
    if all(test.retransmissions is None for test in tests):
        yield "loss was not measured"


def _not_measured(evidence: SpeedEvidence) -> Iterator[str]:
    if "upload" not in evidence.expected:
        yield "The upload, which needs an iperf3 server."
    if evidence.idle_ms is None:
        yield "Latency: neither ping nor a TCP handshake was answered."
    for test in evidence.directions:
        if evidence.idle_ms is not None and test.loaded_latency_ms is None:
            yield f"Latency during the {test.direction}: too few replies came in time."
        if test.retransmissions is None:
            sender = "this system" if test.direction == "upload" else "the server"
            yield f"Retransmissions in the {test.direction}: {sender} does not report them."
    if evidence.link_mbps is None:
        yield "The speed of this machine's link: only a wired adapter gives one."
