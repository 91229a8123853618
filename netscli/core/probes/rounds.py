"""Asking many addresses whether they are there: paced rounds on one socket, reading as we send."""

import socket
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Protocol

from msgspec import Struct

from netscli.core.budget import Share
from netscli.core.policy import Target
from netscli.core.run import TICK_S, Run
from netscli.core.system import poller, privileges

DEFAULT_TIMEOUT_S = 1.0
# A phone's radio sleeps through about three beacons, so a fast link still waits this long.
SLEEPER_WAIT_S = 0.35
ROUND_GAP_S = 0.03
CLEAN_ROUNDS, LOSSY_ROUNDS = 3, 7
# A probe that expects no particular answer counts as in flight for this long.
WIRED_FLIGHT_S, WIRELESS_FLIGHT_S = 0.05, 0.5
BURST = 16
MOST_ASKED_AGAIN = 4096  # In a wider range, `hear_everyone` asks a silent address only once.
MAX_READS = 4096  # At a time, so that a flood cannot keep us from noticing a stop.
SHORTAGE_PATIENCE_S = 8.0  # Longer than Linux keeps a neighbour entry from being reclaimed.


class Reply(Struct, gc=False):
    label: str  # The target's.
    at: float
    rtt_s: float | None = None
    mac: str | None = None
    ttl: int | None = None
    number: int | None = None  # Which of the socket's requests it answers.
    error: str | None = None


class Prober(Protocol):
    sock: socket.socket

    def send(self, target: Target) -> None: ...
    def receive(self) -> Iterator[Reply]: ...


class Census(Struct):
    replies: dict[str, Reply] = {}
    other_macs: dict[str, set[str]] = {}  # Where more than one device answered for an address.
    not_probed: dict[str, str] = {}  # Each with the local cause.
    errors: dict[str, str] = {}  # What the network said in a target's place.


# Told of the answers so far, and of whether nothing is left to send, so that it may take its time.
Listener = Callable[[Census, bool], None]


class Pacer:
    """Sends to each target at the run's rate, and waits out a shortage instead of skipping."""

    def __init__(
        self, share: Share, run: Run, *, wireless: bool, pause: Callable[[float], None]
    ) -> None:
        self._share = share
        self._run = run
        self._flight_s = WIRELESS_FLIGHT_S if wireless else WIRED_FLIGHT_S
        self._pause = pause
        self._short_since: float | None = None

    def send_all(
        self, targets: Sequence[Target], send: Callable[[Target], None]
    ) -> Iterator[tuple[Target, str | None]]:
        """Yields each target with None once it is sent, or with the reason that it was not."""
        position, due_at = 0, time.monotonic()
        while position < len(targets) and not self._run.stopped:
            # A pause overruns by up to a millisecond. That much is made up; a stall is not.
            started_at = max(due_at, time.monotonic() - 0.002)
            window = self._share.room(0)
            burst = targets[position : position + min(window, BURST)]
            for target in burst:
                yield target, self._send(target, send)
            position += len(burst)
            spacing_s = self._flight_s * (len(burst) / window if window else 0.1)
            due_at = started_at + spacing_s
            self._pause(due_at - time.monotonic())

    def _send(self, target: Target, send: Callable[[Target], None]) -> str | None:
        while True:
            try:
                send(target)
            except OSError as error:
                self._short_since = self._short_since or time.monotonic()
                waited_s = time.monotonic() - self._short_since
                if error.errno not in privileges.SHORTAGES:
                    self._short_since = None
                elif waited_s < SHORTAGE_PATIENCE_S and not self._run.stopped:
                    self._pause(TICK_S)
                    continue
                return privileges.explain(error)
            self._short_since = None
            return None


def ask_everyone(
    prober: Prober,
    targets: Sequence[Target],
    run: Run,
    *,
    wireless: bool = False,
    while_listening: Listener = lambda census, idle: None,
) -> Census:
    """Ask in three rounds, and in more if answers to retries show that packets are being lost."""
    tally = _Tally(prober, run)
    census = tally.census
    with prober.sock, run.budget.share(run.window) as share:
        pacer = Pacer(share, run, wireless=wireless, pause=tally.listen)
        silent, ended_at = targets, []
        for number in range(LOSSY_ROUNDS):
            for position, (target, failure) in enumerate(pacer.send_all(silent, tally.send)):
                if failure and target.label not in tally.sent_at:
                    census.not_probed[target.label] = failure
                if not position % BURST:
                    done = (number + position / len(silent)) / (CLEAN_ROUNDS + 1)
                    run.progress(done, f"{len(census.replies)} answered")
            ended_at.append(time.monotonic())
            tally.listen(ROUND_GAP_S, until_all_answer=True)
            idle = number + 1 in (CLEAN_ROUNDS, LOSSY_ROUNDS)
            if number:  # Not sooner, since the second round's end decides when we may stop.
                while_listening(census, idle)
            if idle:
                # Long enough for a sleeper to have had two chances.
                left_s = ended_at[-2] + tally.wait_s() - time.monotonic()
                tally.listen(left_s, until_all_answer=True)
                if not tally.answered_a_retry:
                    break
            silent = [target for target in silent if target.label not in census.replies]
            if not silent or not tally.sent_at:
                break
    return census


def hear_everyone(
    prober: Prober, targets: Sequence[Target], run: Run, *, wireless: bool = False
) -> Census:
    """Ask again even those who answered, and listen to the end: a second answer is the point."""
    tally = _Tally(prober, run)
    census = tally.census
    with prober.sock, run.budget.share(run.window) as share:
        pacer = Pacer(share, run, wireless=wireless, pause=tally.listen)
        for _ in range(CLEAN_ROUNDS):
            for target, failure in pacer.send_all(targets, tally.send):
                if failure and target.label not in tally.sent_at:
                    census.not_probed[target.label] = failure
            tally.listen(ROUND_GAP_S)
            if len(targets) > MOST_ASKED_AGAIN:
                tally.listen(SLEEPER_WAIT_S)
                targets = [target for target in targets if target.label in census.replies]
        tally.listen(tally.wait_s())
    return census


class _Tally:
    def __init__(self, prober: Prober, run: Run) -> None:
        self.census = Census()
        self.sent_at: dict[str, float] = {}
        self.answered_a_retry = False
        self._retried_at: dict[str, float] = {}
        self._prober = prober
        self._run = run

    def send(self, target: Target) -> None:
        label, now = target.label, time.monotonic()
        self._prober.send(target)
        (self._retried_at if label in self.sent_at else self.sent_at).setdefault(label, now)
        self.census.not_probed.pop(label, None)

    def wait_s(self) -> float:
        if self._run.timeout_s or not self.census.replies:
            return self._run.timeout_s or DEFAULT_TIMEOUT_S
        slowest_s = max(reply.rtt_s or 0.0 for reply in self.census.replies.values())
        return min(SLEEPER_WAIT_S + 2 * slowest_s, DEFAULT_TIMEOUT_S)

    def listen(self, seconds: float, *, until_all_answer: bool = False) -> None:
        until = time.monotonic() + seconds
        while True:
            for reply in self._prober.receive():
                self._record(reply)
            left_s = until - time.monotonic()
            everyone = len(self.census.replies) == len(self.sent_at)
            if left_s <= 0 or self._run.stopped or (until_all_answer and everyone):
                return
            poller.wait([self._prober.sock], poller.READ, min(left_s, TICK_S))

    def _record(self, reply: Reply) -> None:
        label = reply.label
        if reply.error:
            self.census.errors[label] = reply.error
        if reply.error or label not in self.sent_at:
            return
        first = self.census.replies.setdefault(label, reply)
        if first is not reply:
            if reply.mac and reply.mac != first.mac:
                self.census.other_macs.setdefault(label, set()).add(reply.mac)
        elif reply.at > self._retried_at.get(label, reply.at):
            # ARP does not say which request it answers, so its round trip stays unknown.
            self.answered_a_retry = True
        elif reply.rtt_s is None:
            reply.rtt_s = max(0.0, reply.at - self.sent_at[label])
