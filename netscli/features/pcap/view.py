"""Whatever the `pcap` command was asked for, as text."""

from collections.abc import Iterable
from typing import Any

from netscli.core.events import Event
from netscli.core.results import Outcome
from netscli.core.text import counted
from netscli.features.pcap import analysis_view, packet_view, stream_view
from netscli.features.pcap.spec import CaptureStarted, PacketRead, PcapArgs
from netscli.output.screen import Screen
from netscli.output.view import View

# Scripts rely on this order.
FINDING_COLUMNS = ("code", "count", "frames", "summary", "first_at_s", "first_time", "next_step")


class PcapView(View[PcapArgs, Any]):
    _table: packet_view.PacketTable | None = None

    def show_event(self, screen: Screen, event: Event) -> None:
        if isinstance(event, PacketRead):
            self._table = self._table or packet_view.PacketTable(screen)
            self._table.add(event.packet, flush=event.is_live)
        elif isinstance(event, CaptureStarted):
            until = f" or {counted(event.max_packets, 'packet')}" if event.max_packets else ""
            self.stderr.line(
                f"Listening on {self.args.interface} for {event.duration_s:g} s{until}. "
                "Ctrl-C stops."
            )

    def show(self, screen: Screen, outcome: Outcome[Any]) -> None:
        if self._table:
            self._table.end()
        if self.args.write == "-":
            screen = self.stderr
        if self.args.check:
            for name in outcome.value:
                screen.line(name)
        elif self.args.interface is not None:
            screen.line(packet_view.captured(outcome.value))
        elif self.args.analyze:
            analysis_view.summary(screen, outcome.value)
        elif self.args.frame is not None:
            analysis_view.opened(screen, outcome.value)
        elif self.args.follow is not None:
            stream_view.followed(screen, outcome.value)
        else:
            screen.line(packet_view.saved(outcome.value, outcome.counts, self.args))

    def rows(self, value: Any) -> Iterable[Any] | None:
        if self.args.frame is not None:
            return [
                {"layer": layer.name, "field": name, "value": text}
                for layer in value.layers or ()
                for name, text in layer.fields.items()
            ]
        if self.args.follow is not None:
            return list(value.turns)
        if self.args.analyze:
            return [
                {name: getattr(finding, name) for name in FINDING_COLUMNS}
                for finding in value.findings
            ]
        return None if self.args.check else value.packets
