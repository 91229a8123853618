"""One host's SYNs in flight: which are answered, which overdue, and which still load the path.

No I/O. Each is known by a number: its port, plus COPY for each copy that is already in flight.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from netscli.core import clock
from netscli.core.protocols.tcp_syn import ACK, RST, SYN
from netscli.core.scanners.ports.host_scan import Burst, HostScan, PortAnswer

COPY = 2**16

Reply = tuple[int, int, int]  # Its port, what it acknowledges, its flags.


class SynFlights:
    def __init__(self, scan: HostScan) -> None:
        self._scan = scan
        self._bursts: dict[int, Burst] = {}  # By number.
        self._delivered_to = 0.0  # When the latest burst that has had an answer was sent.

    def __len__(self) -> int:
        return len(self._bursts)

    def enter(self, ports: Sequence[int], burst: Burst) -> list[int]:
        """Note the probes as in flight, and return their numbers."""
        flights, numbers = self._bursts, []
        for number in ports:
            while number in flights:
                number += COPY
            flights[number] = burst
            numbers.append(number)
        return numbers

    def remove(self, number: int) -> Burst | None:
        return self._bursts.pop(number, None)

    def answered(self, replies: Iterable[Reply], first: int) -> None:
        """`first` is what a reply to the number 0 would acknowledge."""
        scan, flights = self._scan, self._bursts
        refused: defaultdict[Burst, list[int]] = defaultdict(list)
        for port, acknowledged, flags in replies:
            number = acknowledged - first
            if number % COPY != port:
                continue
            if flags & RST:
                if burst := flights.pop(number, None):
                    refused[burst].append(port)
            elif flags & (SYN | ACK) == SYN | ACK:
                if burst := flights.pop(number, None):
                    self._delivered_to = max(self._delivered_to, burst.sent_at)
                    scan.answered(
                        port, PortAnswer("open", "syn-ack", burst.round_trip_s(clock.now()))
                    )
                elif number == port and port not in scan.answers:  # Late, but still true.
                    scan.record(port, PortAnswer("open", "syn-ack"))
        now = clock.now()
        for burst, ports in refused.items():
            self._delivered_to = max(self._delivered_to, burst.sent_at)
            scan.refused(ports, burst.round_trip_s(now))

    def overtaken(self, now: float) -> int:
        """As with TCP's selective ACKs, an answer shows that what went before it is in no queue.

        Half the wait must still pass, so a firewall sees at most twice the rate of the first round.
        """
        if not self._scan.seems_firewalled:
            return 0
        return len(self._sent_by(min(self._delivered_to, now - self._scan.wait_s / 2)))

    def _sent_by(self, moment: float) -> list[int]:
        numbers = []
        for number, burst in self._bursts.items():  # Oldest first.
            if burst.sent_at > moment:
                break
            numbers.append(number)
        return numbers

    def expire(self, now: float) -> bool:
        overdue = self._sent_by(now - self._scan.wait_s)
        for number in overdue:
            del self._bursts[number]
            self._scan.timed_out(number % COPY)
        return bool(overdue)
