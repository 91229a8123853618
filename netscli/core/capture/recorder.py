"""One capture: from an interface into a new file, until its first limit."""

import os
import time
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from netscli.core.capture.library import scapy
from netscli.core.capture.packets import PacketList
from netscli.core.capture.source import Frame, open_source
from netscli.core.errors import CouldNotTest, InvalidInput
from netscli.core.models import Capture, CaptureEnd, Duration, Outcome
from netscli.core.run import TICK_S, Run
from netscli.core.system import interfaces
from netscli.core.text import counted

SNAP_LENGTH = 262_144
FILE_HEADER_BYTES, RECORD_HEADER_BYTES = 24, 16


class Limits(Struct, frozen=True):
    duration_s: float
    max_packets: int | None
    max_bytes: int


class Recorder:
    """Listening once it is made, so every failure that can be known at the start is raised here."""

    def __init__(
        self, interface: str, bpf_filter: str | None, path: Path, limits: Limits, run: Run
    ) -> None:
        self.path = path
        self.packets = 0
        self._limits = limits
        self._run = run
        self._bytes = FILE_HEADER_BYTES
        adapter = interfaces.named(interface)
        writer_type = scapy("utils").RawPcapWriter
        self._source = open_source(adapter, bpf_filter)
        try:
            # "x" refuses a name that exists, even as a dangling link.
            file = open(path, "xb", buffering=2**18, opener=_private)  # noqa: SIM115
            self._writer = writer_type(file, linktype=self._source.link_type, snaplen=SNAP_LENGTH)
            self._writer.write_header(None)
        except OSError as error:
            self._source.close()
            if isinstance(error, FileExistsError):
                raise InvalidInput(
                    f"{path} exists, and is left as it is. Choose another name."
                ) from None
            raise CouldNotTest(f"Cannot write {path}: {error.strerror}.") from None
        self._started_at = time.monotonic()
        run.note(f"Captured {bpf_filter or 'all'} on {adapter.name}, not promiscuously.")

    def __call__(self) -> Outcome[Capture]:
        run = self._run
        try:
            try:
                ended_by = self._record()
            finally:
                elapsed_s = time.monotonic() - self._started_at
                dropped = self._source.dropped()
                self._source.close()
                self._writer.close()
        except OSError as error:
            if not self.packets:
                raise CouldNotTest(f"The capture failed: {error.strerror or error}.") from None
            run.left_out(f"The capture ended early: {error.strerror or error}.")
            ended_by = "error"
        if dropped:
            run.left_out(f"The kernel dropped {counted(dropped, 'packet')}. Use a narrower filter.")
        elif dropped is None:
            run.note("This system does not report dropped packets.")
        if ended_by == "size_cap":
            run.left_out(
                f"Stopped at the size cap of {self._limits.max_bytes:,} bytes. Use a narrower "
                "filter, or have the operator raise NETSCLI_CAPTURE_MAX_MB."
            )
        capture = Capture(
            packets_captured=self.packets,
            duration=Duration(*divmod(round(elapsed_s * 1e9), 10**9)),
            file_path=str(self.path),
            packets=PacketList(self.path, self.packets),
            packets_truncated=False,
            packets_dropped=dropped,
            file_bytes=self._bytes,
            ended_by=ended_by,
        )
        return run.finish(capture, packets=self.packets)

    def _record(self) -> CaptureEnd:
        duration_s = self._limits.duration_s
        while (
            not self._run.stopped
            and (elapsed_s := time.monotonic() - self._started_at) < duration_s
        ):
            if end := self._write(self._source.read(min(TICK_S, duration_s - elapsed_s))):
                return end
            self._writer.flush()
        ended_by: CaptureEnd = "stopped" if self._run.stopped else "duration"
        return self._write(self._source.drain()) or ended_by

    def _write(self, frames: Iterable[Frame]) -> CaptureEnd | None:
        limits, write = self._limits, self._writer.write_packet
        for seconds, microseconds, length, data in frames:
            size = self._bytes + RECORD_HEADER_BYTES + len(data)
            if size > limits.max_bytes:
                return "size_cap"
            write(data, seconds, microseconds, len(data), length)
            self._bytes = size
            self.packets += 1
            if self.packets == limits.max_packets:
                return "max_packets"
        return None


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
