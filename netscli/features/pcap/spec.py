from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta

from netscli.capability import (
    STRUCTURED,
    TABULAR,
    Capability,
    Command,
    Effects,
    Function,
    Group,
    Tool,
)
from netscli.capability.common import Count
from netscli.capability.parameters import REQUIRED, Args, InCommand, InFunction, InTool, OneOf, Only
from netscli.core.capture.report import CaptureFinding, CaptureReport
from netscli.core.errors import UsageError
from netscli.core.events import Event
from netscli.core.results import Capture, CaptureJob, Packet
from netscli.core.text import quoted

DEFAULT_OUTPUT = "capture.pcap"
Positive = Annotated[int, Meta(ge=1)]


class CaptureStarted(Event, frozen=True):
    """The capture is listening, so the traffic to catch can be sent now."""

    duration_s: float
    max_packets: int | None


class PacketRead(Event, frozen=True):
    """For the command, which prints a packet's line at once."""

    packet: Packet
    is_live: bool  # The next may be long in coming.


class CaptureArgs(Args, kw_only=True):
    interface: Annotated[
        str, "The interface's name", InTool(help="A name from list_network_interfaces")
    ]
    filter: Annotated[str | None, "BPF filter, such as 'udp port 53'"] = None
    duration_s: Annotated[int | None, "Seconds. Default: 10", InTool("duration")] = None
    max_packets: Annotated[
        int | None, "Stop after this many packets (1-1000000)", InTool("maxPackets")
    ] = None
    file_name: Annotated[
        str | None,
        "A new file name ending in .pcap, with no folder",
        InTool("outputFile"),
        Only("tool"),
    ] = None
    output: Annotated[
        str | Path | None,
        "Where to save. Default: a new file in the capture folder",
        Only("function"),
    ] = None
    force: Annotated[bool, "Replace that file if it exists", Only("function")] = False
    snap_length: int | None = None


CAPTURE = Capability(
    summary="Capture packets to a pcap file, and return them decoded.",
    run="netscli.features.pcap.capture:capture",
    args=CaptureArgs,
    result=Capture,
    events=[CaptureStarted],
    tools=[
        Tool(
            "capture_pcap",
            "Capture packets",
            ["capture"],
            Effects.RECORDS_TRAFFIC,
            "Capture packets to a pcap file for up to 120 s, and return them decoded. Needs "
            "privileges. To act while capturing, or for more than 45 s, use start_pcap_capture.",
            run="netscli.features.pcap.capture:capture_within_a_call",
        )
    ],
    function=Function("capture", ["interface", "filter"], [Packet]),
)

START = Capability(
    summary="Start a background capture of up to 3600 s, and return its jobId once it is "
    "listening. With maxPackets and no duration, it may run the full hour. Needs privileges.",
    run="netscli.features.pcap.capture:start",
    args=CaptureArgs,
    result=CaptureJob,
    tools=[Tool("start_pcap_capture", "Start a capture", ["capture"], Effects.RECORDS_TRAFFIC)],
)


class CaptureJobArgs(Args):
    job_id: Annotated[str, "From start_pcap_capture", InTool("jobId")]


STATUS = Capability(
    summary="Say whether a background capture is still running, and how many packets it has.",
    run="netscli.features.pcap.capture:status",
    args=CaptureJobArgs,
    result=CaptureJob,
    tools=[
        Tool("get_pcap_capture_status", "Check a capture", ["capture"], Effects.READS_THIS_MACHINE)
    ],
)

RESULT = Capability(
    summary="Return a finished capture's packets and drop count, or a running one's status.",
    run="netscli.features.pcap.capture:result",
    args=CaptureJobArgs,
    result=CaptureJob,
    tools=[
        Tool("get_pcap_capture_result", "Read a capture", ["capture"], Effects.READS_THIS_MACHINE)
    ],
)

STOP = Capability(
    summary="End a background capture now, keeping what it has. Then read get_pcap_capture_result.",
    run="netscli.features.pcap.capture:stop",
    args=CaptureJobArgs,
    result=CaptureJob,
    tools=[Tool("stop_pcap_capture", "Stop a capture", ["capture"], Effects.STOPS_A_JOB)],
)


class AnalyzeArgs(Args, kw_only=True):
    job_id: Annotated[str | None, "From start_pcap_capture", InTool("jobId"), Only("tool")] = None
    file: Annotated[
        str | None,
        "Or a name in the capture folder, or an allowed path",
        InFunction(type=str | Path, default=REQUIRED, help="A pcap or pcapng file"),
    ] = None
    filter: Annotated[str | None, "List packets that match this BPF"] = None
    offset: Annotated[Count | None, "Packets to skip in the list"] = None
    limit: Annotated[Positive | None, "Packets to list. Default: 50"] = None
    frame: Annotated[Positive | None, "Open this packet, layer by layer"] = None
    follow: Annotated[str | None, "IP:port to read as text"] = None


ANALYZE = Capability(
    summary="Find the faults in a capture file and sum up its traffic, or list its packets.",
    run="netscli.features.pcap.saved_files:analyze",
    args=AnalyzeArgs,
    result=CaptureReport,
    tools=[
        Tool(
            "analyze_pcap",
            "Analyze a capture",
            ["capture"],
            Effects.READS_THIS_MACHINE,
            "Say what happened in a capture: TCP, DNS, TLS, ICMP and ARP faults with their frames, "
            "what could not be decoded, protocols, top talkers and conversations. Or list its "
            "packets, or open one.",
            run="netscli.features.pcap.saved_files:analyze_if_allowed",
        )
    ],
    function=Function("analyze_pcap", ["file"], [CaptureFinding]),
)

_SOURCE, _READING = OneOf(required=True), OneOf()
_ONLY_FOR_READING = ("analyze", "frame", "offset", "follow")
_ONLY_FOR_CAPTURING = ("duration", "output", "force", "snap_length")
_SPELLINGS = {"count": "-c", "write": "-w", "snap_length": "-s", "expression": "a filter"}


class PcapArgs(Args, kw_only=True):
    interface: Annotated[
        str | None,
        "Capture on this interface, or on any",
        InCommand("-i", "--interface", metavar="NAME", one_of=_SOURCE),
    ] = None
    read: Annotated[
        str | None,
        "List a pcap or pcapng file; - for stdin",
        InCommand("-r", "--read", metavar="FILE", one_of=_SOURCE),
    ] = None
    check: Annotated[
        bool,
        "List the interfaces that can be captured on",
        InCommand("-D", "--check", one_of=_SOURCE),
    ] = False
    analyze: Annotated[
        bool, "With --read: find faults, and sum up the traffic", InCommand(one_of=_READING)
    ] = False
    frame: Annotated[
        int | None, "With --read: open this packet", InCommand(minimum=1, one_of=_READING)
    ] = None
    follow: Annotated[
        str | None,
        "With --read: show a conversation as text, such as 0, udp:2 or 10.0.0.5:80",
        InCommand(metavar="STREAM", one_of=_READING),
    ] = None
    offset: Annotated[int | None, "With --read: skip this many", InCommand(one_of=_READING)] = None
    filter: Annotated[
        str | None, "In tcpdump's syntax, such as 'udp port 53'", InCommand(metavar="BPF")
    ] = None
    duration: Annotated[
        int | None,
        "Up to 3600 (default: 10, or 3600 with --max-packets)",
        InCommand(metavar="SECONDS"),
    ] = None
    max_packets: Annotated[int | None, "Stop after this many"] = None
    output: Annotated[
        str | None, f"Where to save (default: {DEFAULT_OUTPUT})", InCommand(metavar="FILE")
    ] = None
    force: Annotated[bool, "Replace that file if it exists"] = False
    expression: Annotated[
        Sequence[str], "The filter, in one word or several", InCommand("FILTER", nargs="*")
    ] = ()
    count: Annotated[
        int | None, "Stop after this many, and read no further", InCommand("-c", minimum=1)
    ] = None
    write: Annotated[
        str | None,
        "Save the packets in place of listing them, replacing the file; - for stdout",
        InCommand("-w", metavar="FILE"),
    ] = None
    snap_length: Annotated[
        int | None, "Keep this many bytes of each packet; 0 for all", InCommand("-s")
    ] = None
    as_always: Annotated[
        bool,
        "Always so: no names, lines at once, not promiscuous, packets saved at once",
        InCommand("-n", "-l", "-p", "-U"),
    ] = False
    output_format: str | None = None

    @property
    def bpf_filter(self) -> str | None:
        return self.filter or " ".join(self.expression).strip() or None

    @property
    def packet_limit(self) -> int | None:
        return self.count or self.max_packets

    @property
    def is_as_tcpdump(self) -> bool:
        """In tcpdump's spellings, a capture runs until it is stopped and is saved on request."""
        return any(map(self._is_given, (*_SPELLINGS, "as_always")))

    def check_usage(self) -> None:
        if self.interface is not None:
            self._refuse("--interface", *_ONLY_FOR_READING)
        elif self.check:
            self._refuse("--check", "filter", "max_packets", *_ONLY_FOR_CAPTURING)
            self._refuse("--check", *_ONLY_FOR_READING, *_SPELLINGS)
            if self.output_format not in (None, *STRUCTURED):
                raise UsageError(f"--{self.output_format} does not go with --check")
        else:
            self._refuse("--read", *_ONLY_FOR_CAPTURING)
        if self.analyze:
            self._refuse("--analyze", "max_packets", "count", "write")
        for mode in filter(self._is_given, ("frame", "follow")):
            self._refuse(f"--{mode}", "filter", "max_packets", *_SPELLINGS)
        if self.filter is not None and self.expression:
            raise UsageError(
                f"{quoted(' '.join(self.expression))} is a second filter. Put quotes around the "
                "whole of --filter, or leave that flag out"
            )
        if self.count:
            self._refuse("-c", "max_packets")
        if self.write is not None:
            self._refuse("-w", "output")
            if self.output_format and (self.write == "-" or self.read is not None):
                raise UsageError(f"--{self.output_format} does not go with this -w")

    def _is_given(self, field: str) -> bool:
        value = getattr(self, field)
        return value is not None and value is not False and value not in ((), [])

    def _refuse(self, mode: str, *fields: str) -> None:
        for field in filter(self._is_given, fields):
            flag = _SPELLINGS.get(field, f"--{field.replace('_', '-')}")
            raise UsageError(f"{flag} does not go with {mode}")


PCAP = Capability(
    summary="Capture packets, or read and analyze a capture file.",
    run="netscli.features.pcap.run:pcap",
    args=PcapArgs,
    result=Any,
    events=[CaptureStarted, PacketRead],
    command=Command(
        "pcap",
        Group.DIAGNOSE,
        "netscli.features.pcap.view:PcapView",
        TABULAR,
        details="With -c, -n, -s, -w or a trailing filter, a capture runs as tcpdump's does: until "
        "Ctrl-C, and saving nothing unless asked.",
        examples=[
            "-ni any -c 20 udp port 53",
            "-i eth0 --filter 'udp port 53' --duration 30 --output dns.pcap",
            "--read dns.pcap --filter 'host 10.0.0.53' --max-packets 20",
            "--read dns.pcap --analyze",
            "--read dns.pcap --frame 12",
            "-r web.pcap --follow 0",
            "--check",
        ],
    ),
)
