"""How packets read as text. Lines are written as they are decoded, so none is kept."""

import os
import re
from collections.abc import Iterator, Mapping

from rich.cells import cell_len, chop_cells

from netscli.core.capture.listing import SavedCapture
from netscli.core.results import Capture, Packet
from netscli.core.text import counted, printable
from netscli.features.pcap.spec import PcapArgs
from netscli.output.screen import Screen

WIDE = 120
NARROWEST = 20
_SEQUENCE_AND_OPEN_WINDOW = re.compile(r"(?<=\]) seq=\d+(?: win=[1-9]\d*)?")


class PacketTable:
    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self._stream, self._width = screen.console.file, screen.width
        # In a pipe, a packet keeps to one line, for grep.
        self._wraps = self._stream.isatty() or "COLUMNS" in os.environ
        self._began: float | None = None
        self._has_rows = False

    def add(self, packet: Packet, *, flush: bool) -> None:
        if not self._has_rows:
            self._screen.line("NO.    SECONDS PROTO  SOURCE > DESTINATION, DETAILS", "bold")
            self._has_rows = True
        protocol = "Ether" if packet.protocol == "Ethernet" else packet.protocol
        start = f"{packet.index:3} {self._seconds(packet):>10} {protocol:6} "
        room = max(self._width - len(start), NARROWEST)
        route, details = _route(packet), _details(packet, self._width)
        if not self._wraps or (len(route) + 2 + len(details) <= room and details.isascii()):
            text = f"{route}  {details}" if route else details
        else:
            text = f"\n{' ' * len(start)}".join([*_wrap(route, room), *_wrap(details, room)])
        self._stream.write(f"{start}{text}\n")
        if flush:
            self._stream.flush()

    def end(self) -> None:
        if self._has_rows:
            self._screen.line()

    def _seconds(self, packet: Packet) -> str:
        if not packet.timestamp:
            return ""
        if self._began is None:
            self._began = float(packet.timestamp)
        seconds = f"{float(packet.timestamp) - self._began:.6f}"
        if len(seconds) > 10:  # Decimals give way, so that the columns stay in line.
            return seconds[: max(10, seconds.index("."))].removesuffix(".")
        return seconds


def captured(capture: Capture) -> str:
    seconds = capture.duration.secs + capture.duration.nanos / 1e9
    summary = f"{counted(capture.packets_captured, 'packet')} in {seconds:.1f} s"
    return f"{summary}, saved to {capture.file_path}" if capture.file_path else summary


def saved(capture: SavedCapture, counts: Mapping[str, int], args: PcapArgs) -> str:
    summary = counted(capture.total_packets, "packet")
    if counts["listed"] == args.count:
        summary = f"Stopped after {summary}"
    if capture.matched_packets is not None:
        summary += f", {capture.matched_packets:,} matching the filter"
    if args.write is not None:
        where = "standard output" if args.write == "-" else args.write
        summary += f"; wrote {counts['listed']:,} to {where}"
    elif counts["skipped"]:
        summary += f"; listed {counts['listed']:,} after the first {counts['skipped']:,}"
    elif capture.truncated:
        summary += f"; listed the first {counts['listed']:,}"
    return summary


def _route(packet: Packet) -> str:
    source, destination = packet.source, packet.destination
    if packet.arp_operation and not packet.info.endswith(packet.arp_operation):
        return ""  # The details name both ends.
    if packet.source_port is None:
        return f"{source} > {destination}" if destination else source
    if ":" in source:
        source, destination = f"[{source}]", f"[{destination}]"
    return f"{source}:{packet.source_port} > {destination}:{packet.destination_port}"


def _details(packet: Packet, width: int) -> str:
    info = packet.info
    if packet.source_port is not None:
        info = info.replace(f"{packet.source_port} > {packet.destination_port} ", "", 1)
    if packet.tcp_flags is not None and width < WIDE:
        info = _SEQUENCE_AND_OPEN_WINDOW.sub("", info, 1)
    return printable(info)


def _wrap(text: str, room: int) -> Iterator[str]:
    if not text.isascii() and cell_len(text) > room:
        yield from chop_cells(text, room)
        return
    while text.isascii() and len(text) > room:
        end = text.rfind(" ", 1, room + 1)
        yield text[: end if end > 0 else room].rstrip()
        text = text[end if end > 0 else room :].lstrip()
    if text:
        yield text
