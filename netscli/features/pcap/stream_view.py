"""A followed conversation as text. Its lines are indented, so none can pass for a heading."""

from collections.abc import Iterator

from netscli.core.capture.layers import as_text
from netscli.core.capture.report import CaptureReport
from netscli.core.capture.turns import Turn
from netscli.core.text import counted
from netscli.output.screen import Screen

DUMPED_BYTES, BYTES_PER_LINE = 128, 16
ARROWS = {"client": ">", "server": "<"}
COLOURS = {"client": "cyan", "server": "green"}
EVENTS = {"open": "opens", "accept": "accepts", "close": "closes", "reset": "resets"}


def followed(screen: Screen, report: CaptureReport) -> None:
    stream = report.stream
    assert stream
    number = "" if stream.number is None else f" {stream.number}"
    screen.line(f"{stream.protocol} stream{number}: {stream.client} > {stream.server}", "bold")
    screen.line()
    before = 0.0
    for turn in report.turns or ():
        when = f"{turn.seconds:.6f} s ({turn.seconds - before:+.6f})"
        style = "yellow" if turn.kind in ("gap", "reset") else COLOURS[turn.sender]
        screen.line(f"{when} frame {turn.frame}, {turn.sender} {_action(turn)}", style)
        for line in _content(turn):
            screen.line(f"  {ARROWS[turn.sender]} {line}".rstrip())
        before = turn.seconds
    screen.line()
    totals = [
        f"{counted(stream.packets, 'packet')} in {stream.duration_s:.3f} s",
        f"client sent {counted(stream.client_bytes, 'byte')}, server {stream.server_bytes:,}",
    ]
    if stream.repeated_segments:
        totals.append(f"{counted(stream.repeated_segments, 'repeated segment')} left out")
    screen.line("; ".join(totals))


def _action(turn: Turn) -> str:
    if turn.kind == "gap":
        return f"[{counted(turn.bytes, 'byte')} missing from the capture]"
    if turn.kind != "data":
        return EVENTS[turn.kind]
    sends = f"sends {counted(turn.bytes, 'byte')}"
    return f"{sends}: {turn.summary}" if turn.summary else sends


def _content(turn: Turn) -> Iterator[str]:
    if turn.text:
        lines = turn.text.removesuffix("\n").split("\n")
        yield from (line.removesuffix("\r").expandtabs() for line in lines)
    binary = bytes.fromhex(turn.hex or "")
    for at in range(0, min(len(binary), DUMPED_BYTES), BYTES_PER_LINE):
        row = binary[at : at + BYTES_PER_LINE]
        yield f"{at:04x}  {row.hex(' '):47}  {as_text(row)}"
    if (more := len(binary) - DUMPED_BYTES) > 0:
        yield f"[{counted(more, 'more byte')}, which --json has]"
