"""DNS records as a table, as the steps of a trace, or as dig prints them."""

from collections.abc import Sequence
from itertools import groupby

from netscli.core.results import DnsRecord, Outcome
from netscli.core.text import printable, some_of
from netscli.features.dns.request import DnsRequest, request_of
from netscli.features.dns.spec import LookupArgs, ReverseArgs
from netscli.output.cells import Cell, Column, duration
from netscli.output.screen import Screen
from netscli.output.view import FAILED, OK, PARTIAL, View

VERDICT_STYLES = {"secure": "green", "bogus": "red"}
DIG_COLUMNS, TAB = (24, 32, 40, 48), 8


class LookupView(View[LookupArgs, list[DnsRecord]]):
    last_columns = DnsRecord.__struct_fields__[DnsRecord.__struct_fields__.index("port") :]

    def show(self, screen: Screen, outcome: Outcome[list[DnsRecord]]) -> None:
        request, rows = request_of(self.args), outcome.value
        steps = [row for row in rows if row.zone]
        answers = [row for row in rows if not row.zone]
        has_several = request.compare or len(request.servers) > 1
        if request.style:
            for row in steps or answers:
                if row.value:
                    _print_as_dig(row, request)
                elif row.zone and row.error:
                    self.stderr.line(f"{row.server_name}: {row.error}", "yellow")
        else:
            _show_steps(screen, steps)
            if steps and answers:
                screen.line()
            _show_records(screen, answers, with_servers=has_several)
        _show_verdicts(self.stderr if request.style else screen, answers, with_servers=has_several)
        if request.compare and not any(row.differs for row in rows):
            screen.line("No differences.", "green")
        for line in () if request.style else _replies(answers):
            self.stderr.line(line, "dim")

    def exit_status(self, outcome: Outcome[list[DnsRecord]]) -> int:
        if outcome.counts.get("failed"):
            return FAILED
        # Many servers refuse one type or another, which is only a warning.
        return PARTIAL if any(row.dnssec == "could not test" for row in outcome.value) else OK


class ReverseView(View[ReverseArgs, str | None]):
    def show(self, screen: Screen, outcome: Outcome[str | None]) -> None:
        if outcome.value:
            screen.line(outcome.value)


def _show_records(screen: Screen, rows: Sequence[DnsRecord], *, with_servers: bool) -> None:
    screen.table(
        [
            Column("SERVER"),
            Column("NAME", wraps=True),
            Column("TYPE"),
            Column("TTL", right=True),
            Column("VALUE", wraps=True),
            Column(""),
        ],
        [
            (
                _server(row) if with_servers else None,
                row.name,
                row.record_type,
                row.ttl_seconds,
                _value(row),
                ("differs", "yellow") if row.differs else None,
            )
            for row in rows
        ],
    )


def _show_steps(screen: Screen, rows: Sequence[DnsRecord]) -> None:
    """A line for each reply."""
    lines: list[Sequence[Cell]] = []
    for _, group in groupby(rows, lambda row: (row.server_name, row.name, row.rtt_ms, row.error)):
        first, *_ = records = list(group)
        said = _value(first)
        if first.value:
            values = some_of([record.value for record in records], 4)
            said = (f"{first.name} {first.record_type} {values}", "cyan")
        server = first.server_name or "the resolver"
        lines.append((first.zone, server, first.server, duration(first.rtt_ms), said))
    columns = [Column("ZONE"), Column("SERVER"), Column("ADDRESS"), Column("TIME", right=True)]
    screen.table([*columns, Column("REPLY", wraps=True)], lines)


def _show_verdicts(screen: Screen, rows: Sequence[DnsRecord], *, with_servers: bool) -> None:
    verdicts: dict[tuple[str, str | None], dict[str, None]] = {}
    for row in rows:
        if row.dnssec and row.record_type != "RRSIG":
            about = f"{row.name} {row.record_type}" + (
                f" at {_server(row)}" if with_servers else ""
            )
            verdicts.setdefault((row.dnssec, row.dnssec_reason), {})[about] = None
    for (status, reason), subjects in verdicts.items():
        which = f" ({some_of(list(subjects), 3)})" if len(verdicts) > 1 else ""
        screen.line(f"DNSSEC: {status}{which}: {reason}.", VERDICT_STYLES.get(status, "yellow"))


def _value(row: DnsRecord) -> Cell:
    if row.value:
        return (row.value, "cyan")
    if row.error:
        return (row.error, "red")
    return ("NXDOMAIN" if row.rcode == "NXDOMAIN" else "no record", "yellow")


def _server(row: DnsRecord) -> str:
    if not row.server:
        return "system"
    host = f"[{row.server}]" if row.port and ":" in row.server else row.server
    scheme = f"{row.transport}://" if row.transport in ("tls", "https") else ""
    return scheme + host + (f":{row.port}" if row.port else "")


def _replies(rows: Sequence[DnsRecord]) -> list[str]:
    """A line for each kind of reply from each server, with the time of its slowest."""
    times: dict[tuple[str, str], float] = {}
    for row in rows:
        if row.transport and row.rtt_ms is not None:
            port = f" port {row.port}" if row.port else ""
            who = f"{row.rcode} from {row.server}{port} over {row.transport.upper()}"
            details = "; ".join([f"flags: {' '.join(row.flags)}", *row.extended_errors])
            times[who, details] = max(row.rtt_ms, times.get((who, details), 0))
    return [f"{who} in {duration(ms)}; {details}" for (who, details), ms in times.items()]


def _print_as_dig(row: DnsRecord, request: DnsRequest) -> None:
    """Not through a screen, which would hide the tabs."""
    line, value = "", printable(row.value)
    if request.style == "answer":
        name = printable(row.name.removesuffix(".")) + "."
        fields = (name, row.ttl_seconds, request.record_class, row.record_type)
        for field, column in zip(fields, DIG_COLUMNS, strict=True):
            width = len((line := f"{line}{field}").expandtabs(TAB))
            line += "\t" * (max(column, width + 1) // TAB - width // TAB) or " "
    elif row.zone:
        value = f"{row.record_type} {value} from server {row.server} in {row.rtt_ms or 0:.0f} ms."
    print(line + value)
