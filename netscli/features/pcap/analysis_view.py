"""How a capture's summary, and one opened packet, read as text."""

import textwrap

from netscli.core.capture.layers import as_text
from netscli.core.capture.report import CaptureFinding, CaptureReport, UndecodedTraffic
from netscli.core.text import counted, host_and_port
from netscli.output.cells import Column
from netscli.output.screen import Screen

FRAMES_SHOWN, ROWS_SHOWN = 6, 10
BYTES_IN_A_LINE = 16
_AMOUNTS = Column("PACKETS", right=True), Column("BYTES", right=True)


def summary(screen: Screen, report: CaptureReport) -> None:
    screen.line(report.summary or "", "bold")
    for finding in report.findings or ():
        frames = ", ".join(map(str, finding.frames[:FRAMES_SHOWN]))
        more = ", ..." if finding.count > FRAMES_SHOWN else ""
        screen.line()
        screen.line(f"{finding.code}  frame{'s' * (finding.count > 1)} {frames}{more}", "yellow")
        _indented(screen, finding.summary)
        _indented(screen, f"{_when(finding)}{finding.next_step}")
    if report.undecoded:
        screen.line()
        _undecoded(screen, report.undecoded)
    if not report.protocols:
        return
    screen.line()
    screen.table(
        [Column("PROTOCOL"), *_AMOUNTS],
        [(row.protocol, f"{row.packets:,}", f"{row.bytes:,}") for row in report.protocols],
    )
    if report.conversations:
        screen.line()
        _talkers(screen, report)
        screen.line()
        _conversations(screen, report)


def _when(finding: CaptureFinding) -> str:
    if finding.first_at_s is None:
        return ""
    date = (finding.first_time or "").replace("T", " ").replace("Z", " UTC")
    first = "First at" if finding.count > 1 else "At"
    return f"{first} {finding.first_at_s:,.3f} s{date and f' ({date})'}. "


def _undecoded(screen: Screen, rows: list[UndecodedTraffic]) -> None:
    screen.table(
        [Column("NOT DECODED", wraps=True), _AMOUNTS[0], Column("FIRST FRAME", right=True)],
        [(f"{row.reason} {row.name}", f"{row.packets:,}", str(row.first_frame)) for row in rows],
    )


def _talkers(screen: Screen, report: CaptureReport) -> None:
    screen.table(
        [Column("TALKER"), Column("BYTES SENT", right=True), Column("RECEIVED", right=True)],
        [
            (row.address, f"{row.bytes_sent:,}", f"{row.bytes_received:,}")
            for row in report.top_talkers or ()
        ],
    )


def _conversations(screen: Screen, report: CaptureReport) -> None:
    shown, total = (report.conversations or [])[:ROWS_SHOWN], report.total_conversations or 0
    screen.table(
        [Column("PROTO"), Column("CONVERSATION", wraps=True), *_AMOUNTS],
        [
            (
                row.protocol,
                f"{host_and_port(row.source, row.source_port)} <> "
                f"{host_and_port(row.destination, row.destination_port)}",
                f"{row.packets:,}",
                f"{row.bytes:,}",
            )
            for row in shown
        ],
    )
    largest = f"; these are the {len(shown)} largest" if len(shown) < total else ""
    screen.line()
    screen.line(f"{counted(total, 'conversation')} in {report.duration_s:,.1f} s{largest}")


def opened(screen: Screen, report: CaptureReport) -> None:
    (packet,) = report.packets or []
    size = counted(packet.length, "byte")
    if packet.captured_length < packet.length:
        size += f" ({packet.captured_length:,} captured)"
    screen.line(
        f"Frame {packet.index} of {report.total_packets}: {packet.protocol}, {size}", "bold"
    )
    _indented(screen, packet.info)
    for layer in report.layers or ():
        screen.line()
        screen.line(layer.name, "bold")
        screen.facts((f"  {name}", value) for name, value in layer.fields.items())
    screen.line()
    data = bytes.fromhex(report.hex or "")
    for at in range(0, len(data), BYTES_IN_A_LINE):
        piece = data[at : at + BYTES_IN_A_LINE]
        screen.line(f"{at:04x}  {piece.hex(' '):47}  {as_text(piece)}")


def _indented(screen: Screen, text: str) -> None:
    room = max(screen.width - 2, 20) // (1 if text.isascii() else 2)  # Some take two cells.
    for line in textwrap.wrap(text, room, break_on_hyphens=False):
        screen.line(f"  {line}")
