"""Sends several probes to one port, each on its own connection, until one is answered.

The next attempt starts when the last has failed or had its head start. So a service that
answers sees few connections, and a silent one costs about one wait, not the sum of them all.
"""

import math
from collections import deque
from collections.abc import Callable, Generator, Iterable

from netscli.core import clock
from netscli.core.budget import Slots
from netscli.core.debug_log import DebugLog
from netscli.core.identify import banners
from netscli.core.identify.identity import ServiceIdentity
from netscli.core.run import Run
from netscli.core.scanners.services.service_probes import ServiceProbe
from netscli.core.scanners.services.stream import Stream

log = DebugLog(__name__)

HEAD_START_S = 0.1
SETTLE_S = 0.25  # For the rest of a reply that begins like nothing known.


class ProbeAttempt:
    """Listens for `listen_s`, then asks. With no probe it is a TLS handshake."""

    stream: Stream

    def __init__(
        self,
        probe: ServiceProbe | None,
        wait_s: float,
        *,
        listen_s: float = 0,
        head_start_s: float = HEAD_START_S,
    ) -> None:
        self.probe = probe
        self.asked = False
        self._wait_s, self._listen_s, self._head_start_s = wait_s, listen_s, head_start_s
        self._first_byte_at = math.inf

    def begin(self, stream: Stream) -> None:
        self.stream = stream
        travel_s = 2 * stream.round_trip_s
        self._ask_at = clock.now() + (self._listen_s and self._listen_s + travel_s)
        self._give_up_at = self._ask_at + self._wait_s + travel_s
        self._make_way_at = self._ask_at + self._head_start_s + travel_s

    @property
    def makes_way(self) -> bool:
        return not self.stream.received and clock.now() >= self._make_way_at

    @property
    def identity(self) -> ServiceIdentity:
        parse = self.probe and self.probe.parse
        return (parse and parse(self.stream.received)) or banners.recognise(self.stream.received)

    def step(self) -> bool:
        """Move on without waiting, and say whether the attempt is over."""
        stream, now = self.stream, clock.now()
        stream.advance()
        if self.probe is None:
            return bool(stream.secured) or stream.ended or now >= self._give_up_at
        if reply := stream.received:
            if self._first_byte_at == math.inf:  # A late start still gets time to finish.
                self._first_byte_at = now
                self._give_up_at = max(self._give_up_at, now + self._wait_s)
            if banners.is_whole(reply) or self.probe.is_answered_by(reply):
                return True
            settled = now >= self._first_byte_at + SETTLE_S + stream.round_trip_s
            if settled and not banners.looks_familiar(reply):
                return True
        elif not self.asked and not stream.ended and now >= self._ask_at:
            self.asked = True
            log.debug("sending %.40r to %s", self.probe.request, stream.peer)
            stream.send(self.probe.request)
        return stream.ended or now >= self._give_up_at


def run_staggered(
    attempts: Iterable[ProbeAttempt],
    connect: Callable[[ProbeAttempt], Stream],
    slots: Slots,
    run: Run,
) -> Generator[ProbeAttempt, None, None]:
    """Yields each attempt as it ends. The caller holds one slot; others are used if free."""
    waiting = deque(attempts)
    running: list[ProbeAttempt] = []
    one_at_a_time = False
    borrowed = 0
    try:
        while (waiting or running) and not run.stopped:
            due = not running or (
                not one_at_a_time and all(attempt.makes_way for attempt in running)
            )
            if waiting and due:
                borrowed += len(running) > borrowed and slots.take()
                if len(running) <= borrowed:
                    attempt = waiting.popleft()
                    try:
                        attempt.begin(connect(attempt))
                        running.append(attempt)
                    except OSError:
                        if not running:
                            raise
                        # Small devices take one connection at a time.
                        waiting.appendleft(attempt)
                        one_at_a_time = True
            over = [attempt for attempt in running if attempt.step()]
            for attempt in over:
                yield attempt
                running.remove(attempt)
                attempt.stream.close()
            while borrowed > max(0, len(running) - 1):
                borrowed -= 1
                slots.give_back()
            if not over:
                Stream.wait_for_any([attempt.stream for attempt in running])
    finally:
        for attempt in running:
            attempt.stream.close()
        for _ in range(borrowed):
            slots.give_back()
