"""A host sweep: one probe for each address, sent in paced rounds on one socket."""

import math
import random
import socket
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Protocol

from msgspec import Struct

from netscli.core import clock
from netscli.core.budget import Share
from netscli.core.debug_log import DebugLog
from netscli.core.policy import Target
from netscli.core.protocols.host_reply import HostReply
from netscli.core.run import TICK_S, Run
from netscli.core.scanners.hosts.congestion import LATE_S, Congestion
from netscli.core.scanners.hosts.send_errors import SendErrors
from netscli.core.system import backend, poller

log = DebugLog(__name__)

DEFAULT_TIMEOUT_S = 1.0
# A phone's radio sleeps through about three beacons, so a fast link still waits this long.
SLEEPER_WAIT_S = 0.35
ROUND_GAP_S = 0.03
CLEAN_ROUNDS, LOSSY_ROUNDS, MOST_ROUNDS = 3, 7, 14
CANARY_EVERY = 64
QUEUE_TIMEOUT_S, LONGEST_WAIT_S = 2.0, 5.0
# Of the hosts likely to be missing: few enough to stop, and too many to call the result whole.
NEGLIGIBLE_HOSTS, DOUBTFUL_HOSTS = 0.1, 0.5
# A probe that expects no particular answer counts as in flight for this long.
WIRED_FLIGHT_S, WIRELESS_FLIGHT_S = 0.05, 0.5
BURST = 16
MOST_ASKED_AGAIN = 4096  # In a wider range, `collect_all_replies` asks a silent address only once.
SHORTAGE_TIMEOUT_S = 8.0  # Longer than Linux keeps a neighbour entry from being reclaimed.


class Prober(Protocol):
    sock: socket.socket

    def send(self, target: Target) -> None: ...
    def receive(self) -> Iterator[HostReply]: ...


class SweepResult(Struct):
    replies: dict[str, HostReply] = {}
    other_macs: dict[str, set[str]] = {}  # Where more than one device answered for an address.
    not_probed: dict[str, str] = {}  # Each with the local cause.
    errors: dict[str, HostReply] = {}  # The ICMP errors that came instead of replies.
    unsure: bool = False  # Answers were late or lost to the end, so hosts may be missing.
    unreadable: bool = False  # The answers are in a neighbour table that we may not read.


# Told of the answers so far, and of whether nothing is left to send, so that it may take its time.
Listener = Callable[[SweepResult, bool], None]
# Told of each address's first answer and its MAC, in the midst of sending.
AnswerListener = Callable[[str, str | None], None]


class Pacer:
    """Sends to each target at the run's rate, and waits out a shortage instead of skipping."""

    def __init__(
        self, share: Share, run: Run, *, wireless: bool, pause: Callable[[float], None]
    ) -> None:
        self.slowdown = 1.0
        self._share = share
        self._run = run
        self._flight_s = WIRELESS_FLIGHT_S if wireless else WIRED_FLIGHT_S
        self._pause = pause
        self._send_errors = SendErrors()
        self._short_since: float | None = None

    def send_all(
        self, targets: Sequence[Target], send: Callable[[Target], None]
    ) -> Iterator[tuple[Target, str | None]]:
        """Yields each target with None once it is sent, or with the reason that it was not."""
        position, due_at = 0, clock.monotonic()
        while position < len(targets) and not self._run.stopped:
            # A pause overruns by up to a millisecond. That much is made up; a stall is not.
            started_at = max(due_at, clock.monotonic() - 0.002)
            window = self._share.room(0)
            burst = targets[position : position + min(window, BURST)]
            for target in burst:
                yield target, self._send(target, send)
            position += len(burst)
            spacing_s = self.slowdown * self._flight_s * (len(burst) / window if window else 0.1)
            due_at = started_at + spacing_s
            self._pause(due_at - clock.monotonic())

    def _send(self, target: Target, send: Callable[[Target], None]) -> str | None:
        while True:
            try:
                send(target)
            except OSError as error:
                self._short_since = self._short_since or clock.now()
                waited_s = clock.now() - self._short_since
                if error.errno not in backend.sockets.SHORTAGES:
                    self._short_since = None
                elif waited_s < SHORTAGE_TIMEOUT_S and not self._run.stopped:
                    self._pause(TICK_S)
                    continue
                return self._send_errors.explain(error, target)
            self._short_since = None
            return None


def probe_hosts(
    prober: Prober,
    targets: Sequence[Target],
    run: Run,
    *,
    wireless: bool = False,
    while_listening: Listener = lambda sweep, idle: None,
    on_answer: AnswerListener | None = None,
) -> SweepResult:
    """Ask in three rounds, and in more and slower ones if answers come late or get lost."""
    sweeper = _AdaptiveSweeper(prober, targets, run)
    sweeper.on_answer = on_answer
    sweep, congestion = sweeper.sweep, sweeper.congestion
    with prober.sock, run.budget.share(run.max_concurrency) as share:
        pacer = Pacer(share, run, wireless=wireless, pause=sweeper.listen)
        silent, ended_at = list(targets), []
        for number in range(1, MOST_ROUNDS + 1):
            sweeper.begin_round()
            for position, (target, failure) in enumerate(pacer.send_all(silent, sweeper.send), 1):
                if failure and target.label not in sweeper.sent_at:
                    sweep.not_probed[target.label] = failure
                if not position % CANARY_EVERY:
                    sweeper.send_canary()
                if not position % BURST:
                    sweeper.wait_for_queue()
                    done = (number - 1 + position / len(silent)) / (CLEAN_ROUNDS + 1)
                    run.progress(done, f"{len(sweep.replies)} answered")
            ended_at.append(clock.monotonic())
            if number > 1:  # Not sooner, since the second round's end decides when we may stop.
                while_listening(sweep, False)
            sweeper.end_round(ended_at[-1])
            log.debug(
                "%s round %d: probed %d addresses at 1/%g of the rate; %d have answered",
                type(prober).__name__,
                number,
                len(silent),
                pacer.slowdown,
                len(sweep.replies),
            )
            idle = sweeper.is_sure(number) or number == MOST_ROUNDS
            if idle:
                while_listening(sweep, True)
                sweeper.await_late_replies(ended_at[-2])  # So that a sleeper has had two chances.
            silent = [target for target in silent if target.label not in sweep.replies]
            if (
                not silent
                or not sweeper.sent_at
                or run.stopped
                or (idle and sweeper.is_sure(number))
            ):
                break
            if sweeper.is_cut_off and number >= CLEAN_ROUNDS:
                break
            if not sweeper.is_cut_off:
                pacer.slowdown = congestion.slowed(pacer.slowdown)
            if pacer.slowdown > 1:  # A rate limit would drop the same addresses each time.
                random.shuffle(silent)
    sweep.unsure = bool(silent) and not run.stopped and sweeper.is_in_doubt()
    return sweep


def collect_all_replies(
    prober: Prober, targets: Sequence[Target], run: Run, *, wireless: bool = False
) -> SweepResult:
    """Probe in every round and wait to the end, to find addresses that two devices answer for."""
    sweeper = _Sweeper(prober, run)
    sweep = sweeper.sweep
    with prober.sock, run.budget.share(run.max_concurrency) as share:
        pacer = Pacer(share, run, wireless=wireless, pause=sweeper.listen)
        for _ in range(CLEAN_ROUNDS):
            for target, failure in pacer.send_all(targets, sweeper.send):
                if failure and target.label not in sweeper.sent_at:
                    sweep.not_probed[target.label] = failure
            sweeper.listen(ROUND_GAP_S)
            if len(targets) > MOST_ASKED_AGAIN:
                sweeper.listen(SLEEPER_WAIT_S)
                targets = [target for target in targets if target.label in sweep.replies]
        sweeper.listen(sweeper.wait_s())
    return sweep


class _Sweeper:
    """Sends the probes of one sweep, and records the replies."""

    def __init__(self, prober: Prober, run: Run) -> None:
        self.sweep = SweepResult()
        self.sent_at: dict[str, float] = {}
        self.answered_a_retry = False
        self.on_answer: AnswerListener | None = None
        self._retried_at: dict[str, float] = {}
        self._last_sent_at = 0.0
        self._prober = prober
        self._run = run

    def send(self, target: Target) -> None:
        label, now = target.label, clock.monotonic()
        self._prober.send(target)
        if (after := clock.monotonic()) - now > clock.STALL_S:  # We stalled, before it or after.
            now = after
        self._last_sent_at = now
        (self._retried_at if label in self.sent_at else self.sent_at).setdefault(label, now)
        self.sweep.not_probed.pop(label, None)

    def wait_s(self) -> float:
        if self._run.timeout_s or not self.sweep.replies:
            return self._run.timeout_s or DEFAULT_TIMEOUT_S
        slowest_s = max(reply.rtt_s or 0.0 for reply in self.sweep.replies.values())
        return min(SLEEPER_WAIT_S + 2 * slowest_s, DEFAULT_TIMEOUT_S)

    def listen(self, seconds: float, *, until_all_answer: bool = False) -> None:
        until = clock.monotonic() + seconds
        while True:
            left_s = until - clock.monotonic()  # Before reading, or a stall would end it unread.
            for reply in self._prober.receive():
                self._record(reply)
            clock.now()  # Or it would take the wait for a stall.
            if left_s <= 0 or self._run.stopped or (until_all_answer and self._all_answered()):
                return
            poller.wait([self._prober.sock], poller.READ, min(until - clock.monotonic(), TICK_S))

    def _all_answered(self) -> bool:
        return len(self.sweep.replies) == len(self.sent_at)

    def _record(self, reply: HostReply) -> None:
        label = reply.label
        if reply.unsent:
            if label not in self.sweep.replies:
                self.sweep.not_probed[label] = backend.sockets.explain(reply.unsent)
            return
        if reply.reason:
            self.sweep.errors[label] = reply
        if reply.reason or label not in self.sent_at:
            return
        first = self.sweep.replies.setdefault(label, reply)
        self.sweep.not_probed.pop(label, None)
        if self.on_answer and first is reply:
            self.on_answer(label, reply.mac)
        if first is not reply:
            if reply.mac and reply.mac != first.mac:
                self.sweep.other_macs.setdefault(label, set()).add(reply.mac)
        elif reply.at > self._retried_at.get(label, reply.at):
            # ARP does not say which request it answers, so its round trip stays unknown.
            self.answered_a_retry = True
        elif reply.rtt_s is None:
            reply.rtt_s = max(0.0, reply.at - self.sent_at[label])


class _AdaptiveSweeper(_Sweeper):
    """Also sends the canaries, and waits as they demand."""

    def __init__(self, prober: Prober, targets: Sequence[Target], run: Run) -> None:
        super().__init__(prober, run)
        self.congestion = Congestion()
        self._targets = {target.label: target for target in targets}
        self._gave_up_at = -1.0
        self._known = 0  # How many had answered when this round began.
        self._known_earlier = 0  # And when the one before it did.

    @property
    def is_cut_off(self) -> bool:
        """Whether the hosts that did answer have all stopped."""
        return self._gave_up_at > self.congestion.last_heard_at

    def is_sure(self, rounds: int) -> bool:
        enough = rounds >= (LOSSY_ROUNDS if self.answered_a_retry else CLEAN_ROUNDS)
        # One round that finds nobody proves little, and nothing if most of it was dropped.
        is_quiet = len(self.sweep.replies) == self._known_earlier and not self.congestion.is_lossy
        dried_up = is_quiet or not self.answered_a_retry
        return enough and dried_up and self.congestion.likely_missing() < NEGLIGIBLE_HOSTS

    def is_in_doubt(self) -> bool:
        return (
            len(self.sweep.replies) > self._known
            or self.congestion.likely_missing() >= DOUBTFUL_HOSTS
            or self.congestion.slowest_s > self.wait_s()
        )

    def wait_s(self) -> float:
        if self._run.timeout_s or not self.sweep.replies:
            return self._run.timeout_s or DEFAULT_TIMEOUT_S
        return min(SLEEPER_WAIT_S + 2 * self.congestion.slowest_s, LONGEST_WAIT_S)

    def begin_round(self) -> None:
        self._known_earlier, self._known = self._known, len(self.sweep.replies)
        self.congestion.begin_round()

    def send(self, target: Target) -> None:
        super().send(target)
        self.congestion.asked(target.label, self._last_sent_at)

    def send_canary(self, *, is_extra: bool = False) -> None:
        if label := self.congestion.next_canary(clock.monotonic(), is_extra=is_extra):
            with suppress(OSError):  # It then counts as lost.
                self.send(self._targets[label])

    def end_round(self, last_sent_at: float) -> None:
        self.listen(last_sent_at + ROUND_GAP_S - clock.monotonic(), until_all_answer=True)
        if self._all_answered():
            return
        self.send_canary()
        self.wait_for_queue(to_drain=True)
        until = clock.monotonic() + min(LATE_S + 2 * self.congestion.slowest_s, self.wait_s())
        self._listen_while(lambda now: self.congestion.awaits_canary, until)

    def wait_for_queue(self, *, to_drain: bool = False) -> None:
        """An overdue canary may have been lost, so others follow it, further and further apart."""
        congestion, began_at, gap_s = self.congestion, clock.monotonic(), LATE_S
        timeout_s = self._run.timeout_s or QUEUE_TIMEOUT_S

        def is_queued(now: float) -> bool:
            return not congestion.is_drained if to_drain else congestion.is_behind(now)

        while is_queued(now := clock.monotonic()) and not self.is_cut_off and not self._run.stopped:
            if congestion.is_behind(now):
                self.send_canary(is_extra=True)
            self._listen_while(is_queued, until=now + gap_s)
            gap_s = min(2 * gap_s, timeout_s / 4)
            # Against the earlier time, since a stall of ours is no silence.
            if is_queued(now) and now - max(began_at, congestion.last_heard_at) > timeout_s:
                log.debug("the hosts that had answered have all been silent for %g s", timeout_s)
                self._gave_up_at = now

    def await_late_replies(self, since: float) -> None:
        self._listen_while(lambda now: now < since + self.wait_s() and not self._all_answered())

    def _listen_while(self, condition: Callable[[float], bool], until: float = math.inf) -> None:
        self.listen(0)
        while (now := clock.monotonic()) < until and condition(now) and not self._run.stopped:
            poller.wait([self._prober.sock], poller.READ, TICK_S / 5)
            self.listen(0)
        self.listen(0)

    def _record(self, reply: HostReply) -> None:
        super()._record(reply)
        if not reply.reason and not reply.unsent:
            self.congestion.heard(reply.label, reply.at)
