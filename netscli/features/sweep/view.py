"""Hosts with their open ports, as text."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from netscli.core.results import Outcome, SweptHost
from netscli.core.text import counted
from netscli.features.discover.view import (
    IDENTITY_COLUMNS,
    address,
    device,
    device_column,
    host_count,
    host_table,
    name,
)
from netscli.features.scan.command import ReportView
from netscli.features.scan.view import service
from netscli.features.sweep.spec import SweepArgs
from netscli.output.cells import Cell, Column
from netscli.output.screen import Screen


class SweepView(ReportView[SweepArgs, list[SweptHost]]):
    last_columns = IDENTITY_COLUMNS

    def show_text(self, screen: Screen, outcome: Outcome[list[SweptHost]]) -> None:
        hosts = [swept.host for swept in outcome.value]
        columns = [
            Column("ADDRESS"),
            Column("NAME", wraps=True),
            device_column(hosts),
            Column("KIND"),
            Column("OPEN PORTS", wraps=True),
        ]
        host_table(
            screen,
            columns,
            [_row(swept) for swept in outcome.value],
            hosts,
            spare=("VENDOR", "DEVICE"),
        )
        open_ports = counted(outcome.counts.get("open", 0), "open port")
        screen.line(f"{host_count(outcome.counts)}; {open_ports}")

    def rows(self, value: list[SweptHost]) -> Iterator[dict[str, Any]]:
        """One for each open port."""
        for swept in value:
            host = msgspec.to_builtins(swept.host)
            for port in msgspec.to_builtins(swept.open_ports) or [{}]:
                yield host | port


def _row(swept: SweptHost) -> Sequence[Cell]:
    host = swept.host
    ports = " ".join(
        f"{'U:' * (port.protocol == 'udp')}{port.port}/{service(port) or '?'}"
        for port in swept.open_ports
    )
    return address(host), name(host), device(host), host.kind, ports
