"""Hosts as text."""

from collections.abc import Iterable, Mapping, Sequence

from netscli.core.results import Host, Outcome
from netscli.core.text import counted, make_and_model
from netscli.features.discover.spec import DiscoverArgs
from netscli.features.scan.command import ReportView
from netscli.output.cells import Cell, Column, brand, duration
from netscli.output.screen import Screen

# The least that a vendor, a name and a model are squeezed into.
CUT_WIDTH, WRAPPED_WIDTH, DEVICE_WIDTH = 13, 18, 26
IDENTITY_COLUMNS = (
    "maker", "maker_evidence", "model", "model_evidence", "friendly_name", "friendly_name_evidence",
)  # fmt: skip


class DiscoverView(ReportView[DiscoverArgs, list[Host]]):
    last_columns = IDENTITY_COLUMNS

    def show_text(self, screen: Screen, outcome: Outcome[list[Host]]) -> None:
        columns = [
            Column("ADDRESS"),
            Column("NAME", wraps=True),
            Column("MAC"),
            device_column(outcome.value),
            Column("KIND"),
            Column("TIME", right=True),
        ]
        rows = [
            (address(host), name(host), host.mac, device(host), host.kind, duration(host.rtt_ms))
            for host in outcome.value
        ]
        host_table(screen, columns, rows, outcome.value, spare=("TIME", "MAC", "VENDOR"))
        screen.line(host_count(outcome.counts))


def host_table(
    screen: Screen,
    columns: Sequence[Column],
    rows: Sequence[Sequence[Cell]],
    hosts: Sequence[Host],
    spare: Sequence[str],
) -> None:
    """Spare columns go, in turn, before an address or an ordinary name is broken across lines."""
    widths = {}
    longest_model = max((len(host.model) for host in hosts if host.model), default=0)
    cut_width = max(CUT_WIDTH, min(longest_model, DEVICE_WIDTH))
    for number, column in enumerate(columns):
        cells = (row[number] for row in rows)
        texts = [str(cell[0] if isinstance(cell, tuple) else cell) for cell in cells if cell]
        if texts:
            natural = max(map(len, (column.heading, *texts)))
            enough = cut_width if column.cuts else WRAPPED_WIDTH if column.wraps else natural
            widths[column.heading] = min(natural, enough)
    for heading in spare:
        if sum(widths.values()) + 2 * (len(widths) - 1) > screen.width:
            widths.pop(heading, None)
    slack = screen.width - sum(widths.values()) - 2 * (len(widths) - 1)
    if "DEVICE" in widths and slack >= 0:  # Else a long name would leave no room for any model.
        at = [column.heading for column in columns].index("DEVICE")
        columns = [*columns[:at], Column("DEVICE"), *columns[at + 1 :]]
        room = widths["DEVICE"] + slack // 2
        rows = [
            [*row[:at], _fitted(row[at], host, room), *row[at + 1 :]]
            for row, host in zip(rows, hosts, strict=True)
        ]
    kept = [number for number, column in enumerate(columns) if column.heading in widths]
    screen.section([columns[n] for n in kept], [[row[n] for n in kept] for row in rows])


def _fitted(cell: Cell, host: Host, width: int) -> Cell:
    """The maker goes before any of the model does."""
    if not isinstance(cell, str) or len(cell) <= width:
        return cell
    text = host.model or cell
    return text if len(text) <= width else f"{text[: width - 1]}…"


def address(host: Host) -> Cell:
    return (host.ip, "cyan") if host.confirmed else (f"{host.ip}?", "yellow")


def name(host: Host) -> Cell:
    """Devices that have a name for people often have a serial number for a host name."""
    if host.hostname_source == "reverse":
        return host.hostname
    return host.friendly_name or host.hostname


def device_column(hosts: Iterable[Host]) -> Column:
    return Column("DEVICE" if any(host.model for host in hosts) else "VENDOR", cuts=True)


def device(host: Host) -> Cell:
    """What it says that it is, or else who made its network interface."""
    if host.is_self or not (host.maker or host.model):
        return vendor(host)
    return make_and_model(host.maker, host.model)


def vendor(host: Host) -> Cell:
    if host.is_self:
        return ("this machine", "dim")
    return ("random MAC", "dim") if host.random_mac else brand(host.vendor)


def host_count(counts: Mapping[str, int]) -> str:
    doubt = f", {counts['unconfirmed']} unconfirmed" if counts["unconfirmed"] else ""
    searched = counted(counts["addresses"], "likely address" if "prefixes" in counts else "address")
    return f"{counted(counts['hosts'], 'host')} in {searched}{doubt}"
