"""Finds a conversation's packets in a file."""

from contextlib import closing

from netscli.core.capture.file import LINKTYPE_RAW
from netscli.core.capture.follow.selection import (
    MAX_STREAMS,
    Selection,
    StreamNumbering,
    parse_selection,
)
from netscli.core.capture.follow.transcript import PACKET_OVERHEAD, ConversationText
from netscli.core.capture.headers import Headers, dissect
from netscli.core.capture.report import CaptureReport
from netscli.core.capture.saved_file import FilteredReader, SavedFile
from netscli.core.errors import CouldNotTest, InvalidInput
from netscli.core.results import Outcome
from netscli.core.run import Run
from netscli.core.text import counted, quoted, some_of

MAX_BYTES = 16 * 2**20
OTHERS_NAMED = 5
UNREACHABLE_OR_EXPIRED = {"ICMP": (3, 11), "ICMPv6": (1, 2, 3)}


def follow(
    file: SavedFile, run: Run, which: str, max_bytes: int = MAX_BYTES
) -> Outcome[CaptureReport]:
    selection, streams = parse_selection(which), StreamNumbering()
    found: ConversationText | None = None
    others: dict[str, None] = {}
    with closing(FilteredReader(file, run)) as reader:
        for frame, (time_ns, link_type, length, data, _) in reader:
            packet = dissect(link_type, length, data)
            if packet.icmp_type in UNREACHABLE_OR_EXPIRED.get(packet.protocol, ()):
                inner = packet.payload(data)  # tshark numbers the packet that an error quotes.
                if _has_stream(about := dissect(LINKTYPE_RAW, len(inner), inner)):
                    streams.of(about, is_wanted=False)
            if not _has_stream(packet):
                continue
            is_wanted = not found and selection.matches(packet, None)
            if not (stream := streams.of(packet, is_wanted=is_wanted)):
                continue
            moment = frame, time_ns or 0
            if not found and selection.matches(packet, stream.number):
                found = ConversationText(stream, packet, moment, max_bytes)
            if found and stream is found.stream:
                found.add(packet, packet.payload(data), moment)
            elif len(others) <= OTHERS_NAMED and selection.matches(packet, stream.number):
                others[f"{packet.protocol.lower()}:{stream.number}"] = None
    if not found:
        raise _not_found(which, selection, streams, reader, run)
    summary, turns = found.finish()
    if others:
        more = " and more" if len(others) > OTHERS_NAMED else ""
        names = some_of(list(others)[:OTHERS_NAMED])
        run.warn(f"This is the first conversation that matches. To follow another: {names}{more}.")
    if summary.missing_bytes:
        run.warn(f"The capture lacks {counted(summary.missing_bytes, 'byte')} of the conversation.")
    if summary.truncated:
        run.mark_partial(
            f"Only the start of the conversation is shown: the limit is {max_bytes:,} bytes, "
            f"with {PACKET_OVERHEAD} counted for each packet. Wireshark can show the rest."
        )
    report = CaptureReport(
        file_path=reader.name,
        total_packets=reader.total,
        error=reader.error,
        stream=summary,
        turns=turns,
    )
    return run.finish(report)


def _has_stream(packet: Headers) -> bool:
    return packet.protocol in ("TCP", "UDP") and not packet.undecoded


def _not_found(
    which: str, selection: Selection, streams: StreamNumbering, reader: FilteredReader, run: Run
) -> Exception:
    if reader.stopped_early:
        return CouldNotTest(f"{run.why_stopped}, before that conversation. Split the file.")
    if streams.overflowed and selection.number is not None:
        return InvalidInput(
            f"Only the first {MAX_STREAMS:,} conversations are numbered. Give an address and port."
        )
    held = f"{streams.counts['TCP']:,} TCP and {counted(streams.counts['UDP'], 'UDP stream')}"
    cause = reader.error or f"{reader.name} has {held}, numbered from tcp:0 and udp:0."
    return InvalidInput(f"There is no conversation {quoted(which)}: {cause}")
