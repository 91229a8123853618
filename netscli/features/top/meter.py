"""Joins one interface's counters, frames and sockets into reports."""

from collections import deque

from netscli.core import clock
from netscli.core.debug_log import DebugLog
from netscli.core.errors import CouldNotTest
from netscli.core.scanners.link_watch import CarrierWatch
from netscli.core.system import interfaces
from netscli.core.system.interfaces import Adapter
from netscli.features.top.capture import FlowCapture
from netscli.features.top.counters import CounterSampler, Interval
from netscli.features.top.names import KnownNames
from netscli.features.top.processes import SocketOwners
from netscli.features.top.ranking import Ranking
from netscli.features.top.results import SwitchPortRate, TopReport
from netscli.features.top.spec import TopArgs
from netscli.runtime import Call

log = DebugLog(__name__)

RECENT_SAMPLES = 6
ADDRESSES_EVERY_S = 10


class LinkMeter:
    def __init__(self, adapter: Adapter, args: TopArgs, limit: int, call: Call) -> None:
        self.adapter, self._limit = adapter, limit
        self.carrier = CarrierWatch(adapter.name)
        self.total = Interval()
        self._recent: deque[Interval] = deque(maxlen=RECENT_SAMPLES)
        self._names, self._owners = KnownNames(adapter, call), SocketOwners()
        self._own: set[str] = set()
        self._speeds: dict[str, int | None] = {}
        self._read_addresses()
        self._owners.refresh()
        self.capture: FlowCapture | None = None
        try:
            self.capture = FlowCapture(adapter, promiscuous=args.promiscuous)
        except CouldNotTest as error:
            call.run.mark_partial(f"Rates by host, conversation and process are missing. {error}")
        self._counters = CounterSampler()
        log.debug("measuring %s; capturing: %s", adapter.name, bool(self.capture))

    @property
    def failure(self) -> str | None:
        return self.capture.failure if self.capture else None

    def sample(self, *, is_last: bool = False) -> None:
        interval = self._counters.take()
        if self.capture:
            if is_last:
                self.capture.stop()
            interval.table = self.capture.take()
        self.carrier.has_changed()
        if clock.monotonic() >= self._addresses_due_at:
            self._read_addresses()
        self._owners.refresh()
        self._owners.attribute(interval.table, self._own)
        self._recent.append(interval)
        self.total.merge(interval)

    def recent(self) -> Interval:
        merged = Interval()
        for interval in self._recent:
            merged.merge(interval)
        return merged

    def report(self, interval: Interval, switch_ports: list[SwitchPortRate]) -> TopReport:
        name, limit = self.adapter.name, self._limit
        ranking = Ranking(interval.table, interval.seconds, self._own, self._names.identify, limit)
        rates = sorted(
            interval.rates(self._speeds), key=lambda rate: -rate.received_mbps - rate.sent_mbps
        )
        ours = next((rate for rate in rates if rate.name == name), None)
        in_use = [rate for rate in rates if rate is ours or rate.received_mbps or rate.sent_mbps]
        addresses = {str(own.ip) for own in self.adapter.addresses}
        return TopReport(
            interface=name,
            duration_s=round(interval.seconds, 2),
            captured=bool(self.capture),
            received_mbps=ours.received_mbps if ours else None,
            sent_mbps=ours.sent_mbps if ours else None,
            missed_percent=interval.missed_percent(self.adapter) if self.capture else None,
            link_lost=self.carrier.has_changed(),
            hosts=ranking.hosts(),
            conversations=ranking.conversations(),
            processes=ranking.processes()
            if self.capture
            else self._owners.connected(addresses)[:limit],
            switch_ports=switch_ports,
            interfaces=in_use[:limit],
        )

    def close(self) -> None:
        if self.capture:
            self.capture.stop()

    def _read_addresses(self) -> None:
        """Again and again, since a lease or a temporary IPv6 address may change meanwhile."""
        self._addresses_due_at = clock.monotonic() + ADDRESSES_EVERY_S
        for adapter in interfaces.adapters():
            self._speeds[adapter.name] = adapter.speed_mbps
            self._own.update(str(own.ip) for own in adapter.addresses)
            self._own.update(filter(None, [adapter.mac]))
