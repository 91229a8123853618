"""Whether a search for hosts is outrunning the network, and when its silence can be believed.

No I/O. An unused address and a lost request look alike, so hosts that have answered are asked again
among the others: the canaries. A late canary shows a queue, and sending waits for it. A lost one
shows that requests are being dropped, and the next round goes more slowly.
"""

import math
from collections import Counter, deque

from msgspec import Struct

LATE_S = 0.05  # On top of the quickest round trip.
OVERTAKEN_WAIT_S = 1.0  # A host that sleeps, or is on a slower link, answers out of turn.
REST_S = 0.2  # Between two canaries to one host, which may limit its own answers.
ASSUMED_LOSS = 0.25  # Of a round with too few canaries to measure it.
HOSTS_THAT_SHOW_LOSS = 3  # Fewer may have reasons of their own not to answer.
MOST_SLOWDOWN, MOST_SLOWDOWN_A_ROUND = 32.0, 4.0


class Canary(Struct):
    label: str
    sent_at: float
    answered: bool = False


class Congestion:
    def __init__(self) -> None:
        self.slowest_s = 0.0  # The longest that an answer is known to have taken.
        self.last_heard_at = 0.0
        self._quickest_s = math.inf
        self._asked_at: dict[str, float] = {}
        self._owed: Counter[str] = Counter()
        self._answered: set[str] = set()
        self._candidates: deque[str] = deque()  # The latest to answer first, then the longest idle.
        self._latest: dict[str, Canary] = {}
        self._in_flight: deque[Canary] = deque()  # Less those that a later one has overtaken.
        self._rounds: list[list[Canary]] = []

    def begin_round(self) -> None:
        self._rounds.append([])

    def asked(self, label: str, at: float) -> None:
        self._asked_at[label] = at
        self._owed[label] += 1

    def heard(self, label: str, at: float) -> None:
        if not self._owed[label]:  # An answer to someone else, or from a second device.
            return
        self._owed[label] -= 1
        self.last_heard_at = at
        took_s = max(0.0, at - self._asked_at[label])
        if not self._owed[label]:  # Else it may answer an earlier request.
            self._quickest_s = min(self._quickest_s, took_s)
        if label not in self._answered:
            self._answered.add(label)
            self._candidates.appendleft(label)
        elif not self._credit_canary(label, took_s):
            return  # It may answer the kernel, long after a request of ours was lost.
        self.slowest_s = max(self.slowest_s, took_s)

    def _credit_canary(self, label: str, took_s: float) -> bool:
        canary = self._latest.get(label)
        if not canary or canary.answered:
            return False
        overtaken = not self._in_flight or canary.sent_at < self._in_flight[0].sent_at
        if overtaken and took_s > OVERTAKEN_WAIT_S:
            return False
        canary.answered = True
        while self._in_flight and self._in_flight[0].sent_at <= canary.sent_at:
            self._in_flight.popleft()
        return True

    def next_canary(self, now: float, *, is_extra: bool = False) -> str | None:
        """The host to ask again. An extra one is sent during a wait, and measures no loss."""
        if not self._candidates:
            return None
        label = self._candidates[0]
        if not is_extra and label in self._latest and now - self._latest[label].sent_at < REST_S:
            return None
        self._candidates.rotate(-1)
        canary = self._latest[label] = Canary(label, now)
        self._in_flight.append(canary)
        if not is_extra:
            self._rounds[-1].append(canary)
        return label

    @property
    def is_drained(self) -> bool:
        """Whether everything sent before the last canary has gone through, or been dropped."""
        return not self._in_flight

    @property
    def awaits_canary(self) -> bool:
        return not all(canary.answered for canary in self._rounds[-1])

    @property
    def is_lossy(self) -> bool:
        """Whether half of this round's canaries were lost, through no fault of their hosts."""
        canaries = self._rounds[-1]
        lost = sum(not canary.answered for canary in canaries)
        return 0 < len(canaries) <= 2 * lost and len(set(self._lost())) >= HOSTS_THAT_SHOW_LOSS

    def is_behind(self, now: float) -> bool:
        usual_s = 0.0 if self._quickest_s == math.inf else 1.5 * self._quickest_s
        return bool(self._in_flight) and now - self._in_flight[0].sent_at > usual_s + LATE_S

    def slowed(self, slowdown: float) -> float:
        """How many times more slowly than usual to send, so that all of it would get through."""
        canaries = self._rounds[-1]
        lost = sum(not canary.answered for canary in canaries)
        if not lost or len(set(self._lost())) < HOSTS_THAT_SHOW_LOSS:
            return slowdown
        delivered = max(1 - lost / len(canaries), 1 / MOST_SLOWDOWN_A_ROUND)
        return min(slowdown / delivered, MOST_SLOWDOWN)

    def likely_missing(self) -> float:
        """How many hosts can be expected to have been unlucky in every round."""
        if not self._lost():
            return 0.0
        return (len(self._answered) + 1) * math.prod(
            (sum(not canary.answered for canary in canaries) + ASSUMED_LOSS) / (len(canaries) + 1)
            for canaries in self._rounds
        )

    def _lost(self) -> list[str]:
        return [canary.label for sent in self._rounds for canary in sent if not canary.answered]
