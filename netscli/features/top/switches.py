"""Polls the listed switches' port counters in the background."""

from collections.abc import Iterator

from netscli.core import clock
from netscli.core.debug_log import DebugLog
from netscli.core.error_messages import user_message
from netscli.core.errors import NetscliError
from netscli.core.run import TICK_S, Run
from netscli.core.threads import Task
from netscli.features.locate.switches import ListedSwitch, connected, in_parallel
from netscli.features.top import port_rates
from netscli.features.top.port_rates import CounterPoll
from netscli.features.top.results import SwitchPortRate, mbps
from netscli.integrations.snmp import counters, hosts
from netscli.integrations.snmp.interfaces import IF_ENTRY, IF_X_ENTRY, PORTS
from netscli.settings.snmp import SnmpSettings

log = DebugLog(__name__)

POLL_S, LONG_RUN_POLL_S = 0.5, 2.0
LONGEST_WAIT_S = 32.0  # Two refreshes of an agent that caches for 15 s.
WINDOW_S = 40.0
MAX_FAILED_POLLS = 3
OPER_STATUS, HIGH_SPEED, UP = (*IF_ENTRY, 8), (*IF_X_ENTRY, 15), 1


class SwitchPoller:
    def __init__(self, settings: SnmpSettings, run: Run) -> None:
        self._parent, self._run = run, run.child()
        self._rates: dict[ListedSwitch, list[SwitchPortRate]] = {}
        self._is_finishing = False
        self._task = Task(lambda: self._poll_all(settings))

    def busiest(self, limit: int) -> list[SwitchPortRate]:
        rates = [rate for rates in list(self._rates.values()) for rate in rates]
        return sorted(rates, key=lambda rate: -rate.in_mbps - rate.out_mbps)[:limit]

    @property
    def warnings(self) -> list[str]:
        return self._run.finish(None).warnings

    def finish(self) -> None:
        """Waits until each switch has refreshed its counters often enough to give rates."""
        self._is_finishing = True
        while not self._task.wait(TICK_S):
            self._parent.progress(0.99, "waiting for the switches' counters")
        self._task.result()
        outcome = self._run.finish(None)
        for note in outcome.notes:
            self._parent.note(note)
        for warning in outcome.warnings:
            (self._parent.mark_partial if outcome.partial else self._parent.warn)(warning)

    def cancel(self) -> None:
        self._run.cancel()

    def _poll_all(self, settings: SnmpSettings) -> None:
        run = self._run
        try:
            with connected(hosts.all_listed(settings, run), None, settings, run) as switches:
                in_parallel(self._poll, switches, run, "reading port counters")
        except NetscliError as error:
            run.mark_partial(f"Switch ports are missing. {user_message(error)}")

    def _poll(self, switch: ListedSwitch) -> None:
        run, session = self._run, switch.session
        ports, states = switch.interfaces.ethernet, session.numbers(OPER_STATUS, PORTS)
        began_at = clock.monotonic()
        previous = counters.read_octets(session)
        pause_s = max(POLL_S, 2 * (previous.taken_at - began_at))  # Spares a slow switch's CPU.
        if not previous.ports.keys() & ports.keys():
            if not session.gaps:
                run.mark_partial(f"{switch.name} shows no port counters. Check its SNMP view.")
            return
        active = [
            port
            for port, octets in previous.ports.items()
            if port in ports and states.get(port, UP) == UP and (octets.inbound or octets.outbound)
        ]
        polls: list[CounterPoll] = []
        failures, is_settled = 0, False
        while failures < MAX_FAILED_POLLS and not run.stopped:
            waited_s = clock.monotonic() - began_at
            if self._is_finishing and (is_settled or waited_s >= LONGEST_WAIT_S):
                break
            run.sleep(pause_s if waited_s < WINDOW_S else max(pause_s, LONG_RUN_POLL_S))
            known_gaps = len(session.gaps)
            reading = counters.read_octets(session)
            if run.stopped:  # Our own interruption is not the switch's failure.
                del session.gaps[known_gaps:]
            elif len(session.gaps) > known_gaps:
                failures += 1
            else:
                polls = [poll for poll in polls if poll.ended_at > reading.taken_at - WINDOW_S]
                polls.append(self._compare(switch, previous, reading))
                previous, is_settled = reading, port_rates.is_settled(polls, active)
                self._rates[switch] = list(_rows(switch, polls))
        log.debug("%s: %d polls, settled: %s", switch.name, len(polls), is_settled)
        if failures == MAX_FAILED_POLLS:
            self._rates.pop(switch, None)
        elif run.stopped and not is_settled and clock.monotonic() - began_at < LONGEST_WAIT_S:
            run.cut_short(f"{switch.name} was not watched for long enough to trust its rates.")
        elif not is_settled:
            run.warn(
                f"Some counters of {switch.name} hardly changed. Those ports are idle, or it "
                "refreshes them too seldom for their rates to be right."
            )

    def _compare(
        self, switch: ListedSwitch, before: counters.CounterReading, after: counters.CounterReading
    ) -> CounterPoll:
        ports, increases = switch.interfaces.ethernet, counters.increases(before, after)
        if ports.keys() & before.ports.keys() - increases.keys():
            self._run.warn(f"Counters of {switch.name} were reset, so some rates are too low.")
        changed = {port: rise for port, rise in increases.items() if any(rise) and port in ports}
        return CounterPoll(before.taken_at, after.taken_at, changed)


def _rows(switch: ListedSwitch, polls: list[CounterPoll]) -> Iterator[SwitchPortRate]:
    speeds = switch.session.numbers(HIGH_SPEED, PORTS)
    for port, (inbound, outbound) in port_rates.bytes_per_second(polls).items():
        yield SwitchPortRate(
            switch=switch.name,
            port=switch.interfaces.names[port],
            description=switch.interfaces.aliases.get(port),
            in_mbps=mbps(inbound, 1),
            out_mbps=mbps(outbound, 1),
            speed_mbps=speeds.get(port) or None,
        )
