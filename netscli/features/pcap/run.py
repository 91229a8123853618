"""The `pcap` command, whose flags choose among capturing, listing and analysing."""

from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from msgspec.structs import replace

from netscli.capability.inputs import path_of
from netscli.core.capture import listing
from netscli.core.capture.analysis.summary import summarise
from netscli.core.capture.follow.conversation import follow
from netscli.core.capture.layers import open_packet
from netscli.core.capture.saved_file import SavedFile
from netscli.core.errors import InvalidInput
from netscli.core.results import Capture, Outcome
from netscli.core.run import Run
from netscli.features.pcap.capture import LONGEST_JOB_S, capture, usable_interfaces
from netscli.features.pcap.sinks import PacketLines, PcapStream, Unkept, pcap_copy
from netscli.features.pcap.spec import DEFAULT_OUTPUT, CaptureArgs, PcapArgs
from netscli.runtime import Call


def pcap(args: PcapArgs, call: Call) -> Outcome[Any]:
    if args.interface is not None:
        return _capture(args.interface, args, call)
    if args.read is None:
        return usable_interfaces(call.run)
    path = None if args.read == "-" else path_of(args.read)
    if args.analyze:
        return summarise(SavedFile(path), call.run, args.bpf_filter)
    if args.frame is not None:
        return open_packet(SavedFile(path), call.run, args.frame)
    if args.follow is not None:
        return follow(SavedFile(path), call.run, args.follow)
    return _list(path, args, call.run)


def _capture(interface: str, args: PcapArgs, call: Call) -> Outcome[Capture]:
    if args.output == "-":
        raise InvalidInput("--output takes a file name. For standard output, use -w -.")
    until_stopped = args.is_as_tcpdump and args.duration is None
    request = CaptureArgs(
        interface=interface,
        filter=args.bpf_filter,
        duration_s=LONGEST_JOB_S if until_stopped else args.duration,
        max_packets=args.packet_limit,
        output=args.output,
        force=args.force,
        snap_length=args.snap_length,
    )
    if args.write == "-":
        return _without_a_file(request, call, PcapStream.to_standard_output())
    if args.write is not None:
        return capture(replace(request, output=args.write, force=True), call)
    if args.output is None and not args.is_as_tcpdump:
        request.output = DEFAULT_OUTPUT
    if args.output_format:  # Its result names a file, by default in the capture folder.
        return capture(request, call)
    lines = PacketLines(call.run, is_live=True)
    return (_without_a_file if request.output is None else capture)(request, call, lines)


def _without_a_file(
    request: CaptureArgs, call: Call, sink: PacketLines | PcapStream
) -> Outcome[Capture]:
    with TemporaryDirectory(prefix="netscli-", ignore_cleanup_errors=True) as folder:
        outcome = capture(replace(request, output=Path(folder, "queue.pcap")), call, Unkept(sink))
    outcome.value.file_path = ""
    return outcome


def _list(path: Path | None, args: PcapArgs, run: Run) -> Outcome[listing.SavedCapture]:
    selection = args.bpf_filter, args.packet_limit, args.offset or 0
    if args.output_format:  # The counts come before the packets there.
        return listing.read(path, run, *selection)
    stream = partial(listing.stream, path, run, counts_the_rest=args.count is None)
    if args.write is None:
        return stream(PacketLines(run, is_live=not (path and path.is_file())).take, *selection)
    with ExitStack() as resources:
        if args.write == "-":
            copy = PcapStream.to_standard_output()
        else:
            copy = resources.enter_context(pcap_copy(path_of(args.write), path))
        outcome = stream(copy.take, *selection)
        copy.end(outcome.value.link_type)
    return outcome
