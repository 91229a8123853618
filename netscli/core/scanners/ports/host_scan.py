"""One host's ports: what to probe next, how long to wait, and when silence can be believed.

No I/O. Ports are probed in rounds, and what stays silent goes into the next round. Silence has two
causes, a firewall and a lost packet. To tell them apart, each retry round also probes a port that
is known to answer: the canary. While canaries come back, few rounds are needed. When they do not,
the scan slows to the rate that got through and keeps going.
"""

import math
from collections import deque
from collections.abc import Sequence
from itertools import repeat, starmap
from typing import Literal

from msgspec import Struct, field

from netscli.core import clock
from netscli.core.debug_log import DebugLog
from netscli.core.policy import Target
from netscli.core.ports import PRINTER_PORTS
from netscli.core.protocols.icmp_unreachable import HOST_UNREACHABLE
from netscli.core.results import PortStatus

log = DebugLog(__name__)

# Rounds go on until the chance that a live port was lost in all of them is below this.
ACCEPTED_MISS_CHANCE = 0.005
ASSUMED_LOSS = 0.25  # Of a round with too few canaries to measure it.
MAX_ROUNDS = 40
MAX_UNANSWERED_ROUNDS = 3
MAX_CANARIES = 32
SLOWEST_RATE = 1.0
SMALL_ROUND = 256  # Up to this many probes wait together, so waiting longer costs little.
UNCONFIRMED_RESET = "reset-or-icmp"  # Where nothing can listen for a firewall's ICMP.

GiveUpReason = Literal["host_silent", "too_slow"]


class PortAnswer(Struct, gc=False):
    status: PortStatus
    reason: str
    rtt_s: float | None = None
    detail: bytes | str | None = None  # A UDP reply, or why the port could not be tested.


class RetryPolicy(Struct, frozen=True):
    longest_wait_s: float
    shortest_wait_s: float
    max_rounds: int = MAX_ROUNDS
    longest_round_s: float = math.inf
    first_answer_is_enough: bool = False


class Burst(Struct, eq=False, gc=False):
    """Probes that left together."""

    scan: "HostScan"
    sent_at: float = field(default_factory=clock.now)
    stalled_s: float = field(default_factory=clock.stalled_s)

    def round_trip_s(self, now: float) -> float | None:
        """None if we have stalled since, and so cannot say when the answer came."""
        return now - self.sent_at if clock.stalled_s() == self.stalled_s else None


class Round(Struct):
    probes: int
    started_at: float | None = None
    new_answers: int = 0
    canaries: int = 0
    canaries_answered: int = 0

    @property
    def lost_canaries(self) -> bool:
        return self.canaries_answered < self.canaries


class HostScan:
    def __init__(
        self, target: Target, ports: Sequence[int], retry: RetryPolicy, rtt_s: float | None = None
    ) -> None:
        self.target = target
        self.address = target.socket_address(0)
        self.answers: dict[int, PortAnswer] = {}  # Changed only by `record` and `refused`.
        self.not_closed: dict[int, PortAnswer] = {}  # The few of those that most readers want.
        self.ports = ports
        self.queue = deque(ports)
        self.in_flight = 0
        self.wait_s = retry.longest_wait_s
        self.gave_up: GiveUpReason | None = None
        self.lossy = False
        self.finished = False
        self._retry = retry
        self._rounds = [Round(len(ports))]
        self._silent: list[int] = []
        self._unreached: dict[int, PortAnswer] = {}
        self._retrying: frozenset[int] = frozenset()
        self._canary: int | None = None
        self._interval_s = 0.0
        self._next_send_at = 0.0
        self._smooth_rtt_s: float | None = None
        self._rtt_spread_s = 0.0
        if rtt_s is not None:
            self._measure(rtt_s)

    def take(self, most: int, now: float) -> list[int]:
        """The ports to probe now. Each must come back as answered, timed out or put back."""
        current = self._rounds[-1]
        if current.started_at is None:
            current.started_at = self._next_send_at = now
        most = min(most, len(self.queue))
        if self._interval_s:
            # Time spent waiting for room is not saved up, or it would leave as one burst.
            self._next_send_at = max(self._next_send_at, now - 0.01)
            most = min(most, math.floor((now - self._next_send_at) / self._interval_s) + 1)
            self._next_send_at += max(most, 0) * self._interval_s
        ports = list(starmap(self.queue.popleft, repeat((), most)))
        self.in_flight += len(ports)
        return ports

    def put_back(self, ports: Sequence[int]) -> None:
        self.in_flight -= len(ports)
        self.queue.extendleft(reversed(ports))

    def timed_out(self, port: int) -> None:
        self.in_flight -= 1
        if port not in self.answers:
            self._silent.append(port)

    def answered(self, port: int, answer: PortAnswer) -> None:
        if answer.reason == HOST_UNREACHABLE:  # Lost ARP gives this too, so it is only a fallback.
            self._unreached[port] = answer
            self.timed_out(port)
            return
        self.in_flight -= 1
        current = self._rounds[-1]
        if port in self.answers:
            current.canaries_answered += port not in self._retrying  # Else it answered late.
            return
        self.record(port, answer)
        # A firewall's ICMP is rate-limited and may come from anywhere: it says nothing of loss.
        if answer.status not in ("open", "closed"):
            return
        current.new_answers += 1
        if answer.rtt_s is not None and (current.new_answers < 64 or not current.new_answers % 64):
            self._measure(answer.rtt_s)
        if answer.status == "closed" or (self._canary is None and port not in PRINTER_PORTS):
            self._canary = port
        if self._retry.first_answer_is_enough:
            self.queue.clear()
            self.wait_s = 0.0

    def record(self, port: int, answer: PortAnswer) -> None:
        """Set a port's state, whether or not a probe is in flight."""
        self.answers[port] = answer
        if answer.status == "closed":
            self.not_closed.pop(port, None)
        else:
            self.not_closed[port] = answer

    def refused(self, ports: Sequence[int], rtt_s: float | None) -> None:
        """Closed ports in bulk, since nearly every answer of a large scan is one."""
        answer = PortAnswer("closed", "reset", rtt_s)
        if self.is_retrying or len(ports) == 1:
            for port in ports:
                self.answered(port, answer)
            return
        self.answered(ports[0], answer)
        self.answers.update(dict.fromkeys(ports, answer))
        self.in_flight -= len(ports) - 1
        self._rounds[0].new_answers += len(ports) - 1
        if rtt_s is not None:
            self._measure(rtt_s)

    @property
    def is_retrying(self) -> bool:
        return len(self._rounds) > 1

    @property
    def seems_firewalled(self) -> bool:
        """Whether this round's canaries are answering and no retry is, with no sign of loss."""
        current = self._rounds[-1]
        return bool(current.canaries_answered) and not current.new_answers and not self.lossy

    def ports_with_status(self, status: PortStatus) -> list[int]:
        answers = self.answers if status == "closed" else self.not_closed
        return sorted([port for port, answer in answers.items() if answer.status == status])

    @property
    def open_ports(self) -> list[int]:
        return self.ports_with_status("open")

    def first_host_answer(self) -> tuple[int, PortAnswer] | None:
        """An answer from the host itself, which a firewall's ICMP may not be."""
        for port, answer in self.answers.items():
            if answer.status in ("open", "closed") and answer.reason != UNCONFIRMED_RESET:
                return port, answer
        return None

    def local_failure(self) -> str | None:
        """The cause, if this machine could not probe any of the ports."""
        answers = self.answers.values()
        if len(answers) == len(self.ports) and all(answer.status == "error" for answer in answers):
            return str(next(iter(answers)).detail)
        return None

    def silent_twice(self, port: int) -> bool:
        """Whether an unanswered port has had enough tries to be called silent."""
        return self.finished or (len(self._rounds) > 2 and port in self._retrying)

    def progress(self) -> float:
        """From 0 to 1. A silent port is halfway there after each round."""
        if self.finished:
            return 1.0
        ports = len(self.ports)
        waiting = min(len(self.queue) + self.in_flight, ports - len(self.answers))
        tried = ports - len(self.answers) - waiting
        return 1 - (waiting + tried / 2) / 2.0 ** (len(self._rounds) - 1) / ports

    def next_round(self, now: float) -> bool:
        """Call when nothing is queued or in flight. False means that the scan is finished."""
        silent = [port for port in self._silent if port not in self.answers]
        self._silent = []
        last = self._rounds[-1]
        self.lossy |= last.lost_canaries or (self.is_retrying and last.new_answers > 0)
        if silent and self._needs_another_round(len(silent)):
            self._slow_down(last, now)
            if len(silent) * self._interval_s > self._retry.longest_round_s:
                self.gave_up = "too_slow"
            else:
                self._start_round(silent)
                return True
        for port, answer in self._unreached.items():
            if port not in self.answers:
                self.record(port, answer)
        self.finished = True
        return False

    def _needs_another_round(self, silent: int) -> bool:
        rounds = self._rounds
        heard = any(past.new_answers for past in rounds)
        if heard and self._retry.first_answer_is_enough:
            return False
        recent = rounds[-MAX_UNANSWERED_ROUNDS:]
        if len(recent) == MAX_UNANSWERED_ROUNDS and all(
            past.canaries and not past.canaries_answered + past.new_answers for past in recent
        ):
            self.gave_up = "host_silent"
            return False
        if len(rounds) >= self._retry.max_rounds:
            self.gave_up = "too_slow" if self.lossy else None
            return False
        if not heard and silent > SMALL_ROUND:
            return len(rounds) < 3
        miss_chance = math.prod(map(self._likely_loss, rounds))
        if self.lossy:  # The more ports a host answers on, the likelier that one was unlucky.
            miss_chance *= max(1, len(self.answers) / 10)
        return bool(rounds[-1].new_answers) or miss_chance > ACCEPTED_MISS_CHANCE

    def _likely_loss(self, past: Round) -> float:
        measured = (past.canaries - past.canaries_answered + ASSUMED_LOSS) / (past.canaries + 1)
        convincingly_clean = past.canaries >= MAX_CANARIES // 2 and not past.lost_canaries
        return max(measured, ASSUMED_LOSS) if self.lossy and not convincingly_clean else measured

    def _slow_down(self, last: Round, now: float) -> None:
        if not last.lost_canaries or last.started_at is None:
            return
        answered = last.new_answers + last.canaries_answered
        delivered = max(last.canaries_answered / last.canaries, answered / last.probes)
        rate = last.probes / max(now - last.started_at, 1e-3)
        log.debug("%s lost probes, %.0f%% got through", self.target.label, 100 * delivered)
        self._interval_s = 1 / max(rate * max(delivered, 0.25), SLOWEST_RATE)

    def _start_round(self, ports: list[int]) -> None:
        canaries = 0
        if self._canary is not None:
            # Repeated connections to a live service trip guards such as `ufw limit`.
            closed = self.answers[self._canary].status == "closed"
            wanted = min(max(len(ports) // 4, 2), MAX_CANARIES)
            canaries = min(wanted if closed or self.lossy else 1, len(ports))
        # Spread evenly with one at the very end, where a rate limit bites hardest.
        after = {(number + 1) * len(ports) // canaries - 1 for number in range(canaries)}
        for position, port in enumerate(ports):
            self.queue.append(port)
            if self._canary is not None and position in after:
                self.queue.append(self._canary)
        self._retrying = frozenset(ports)
        self._rounds.append(Round(len(self.queue), canaries=canaries))
        self._set_wait()

    def _measure(self, rtt_s: float) -> None:
        """TCP's own estimator (RFC 6298)."""
        if self._smooth_rtt_s is None:
            self._smooth_rtt_s, self._rtt_spread_s = rtt_s, rtt_s / 2
        else:
            self._rtt_spread_s += (abs(rtt_s - self._smooth_rtt_s) - self._rtt_spread_s) / 4
            self._smooth_rtt_s += (rtt_s - self._smooth_rtt_s) / 8
        self._set_wait()

    def _set_wait(self) -> None:
        if self._smooth_rtt_s is None:
            return
        expected_s = self._smooth_rtt_s + max(4 * self._rtt_spread_s, self._smooth_rtt_s / 2)
        wait_s = max(expected_s, self._retry.shortest_wait_s)
        # A forwarded port, or a radio waking up, answers much later than the host's other ports.
        if self.lossy or self._rounds[-1].probes <= SMALL_ROUND:
            wait_s *= 2 ** (len(self._rounds) - 1)
        self.wait_s = min(wait_s, self._retry.longest_wait_s)
