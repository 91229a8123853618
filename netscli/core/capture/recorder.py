"""Records packets from an interface into a new file, until a limit is reached."""

import time
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path

from msgspec import Struct

from netscli.core.capture.file import SNAP_LENGTH, CaptureFile, Frame, replacing
from netscli.core.capture.packets import PacketList
from netscli.core.capture.source import adapter_named, open_source
from netscli.core.debug_log import DebugLog
from netscli.core.errors import CouldNotTest, NetscliError
from netscli.core.results import Capture, CaptureEnd, Duration, Outcome
from netscli.core.run import TICK_S, Run
from netscli.core.text import capped, counted

log = DebugLog(__name__)

# How long to read what the kernel still holds at the end. A stopped server must exit promptly.
DRAIN_S, DRAIN_WHEN_STOPPED_S = 2.0, 0.25


class Limits(Struct, frozen=True):
    duration_s: float
    max_packets: int | None
    max_bytes: int
    snap_length: int = SNAP_LENGTH


class Recorder:
    """The constructor starts listening, so a bad interface, filter or path fails at once."""

    def __init__(
        self,
        interface: str,
        bpf_filter: str | None,
        path: Path,
        limits: Limits,
        run: Run,
        *,
        replace: bool = False,
    ) -> None:
        self.path = path
        self._limits = limits
        self._run = run
        adapter = adapter_named(interface)
        self._source = open_source(adapter, bpf_filter)
        try:
            with replacing(path) if replace else nullcontext():
                self.file = CaptureFile(
                    path, self._source.link_type, limits.max_bytes, limits.snap_length
                )
        except NetscliError:
            self._source.close()
            raise
        self._started_at = time.monotonic()
        log.debug("recording to %s from a %s, within %s", path, type(self._source).__name__, limits)
        run.note(f"Captured {capped(bpf_filter or 'all')} on {adapter.name}, not promiscuously.")

    @property
    def packets(self) -> int:
        return self.file.packets

    def __call__(self) -> Outcome[Capture]:
        run = self._run
        try:
            try:
                ended_by = self._record()
            finally:
                elapsed_s = time.monotonic() - self._started_at
                dropped = self._source.dropped()
                self._source.close()
                self.file.close()
        except OSError as error:
            if not self.packets:
                raise CouldNotTest(f"The capture failed: {error.strerror or error}.") from None
            run.mark_partial(f"The capture ended early: {error.strerror or error}.")
            ended_by = "error"
        log.debug("ended by %s: %d packets, %s dropped", ended_by, self.packets, dropped)
        if dropped:
            run.mark_partial(
                f"The kernel dropped {counted(dropped, 'packet')}. Use a narrower filter."
            )
        elif dropped is None:
            run.note("This system does not report dropped packets.")
        if ended_by == "size_cap":
            run.mark_partial(
                f"Stopped at the size cap of {self._limits.max_bytes:,} bytes. Use a narrower "
                "filter, or have the operator raise NETSCLI_CAPTURE_MAX_MB."
            )
        capture = Capture(
            packets_captured=self.packets,
            duration=Duration(*divmod(round(elapsed_s * 1e9), 10**9)),
            file_path=str(self.path).encode(errors="replace").decode(),
            packets=PacketList(self.file),
            packets_truncated=False,
            packets_dropped=dropped,
            file_bytes=self.file.size,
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
            self.file.flush()
            self._run.progress(elapsed_s / duration_s, counted(self.packets, "packet"))
        ended_by: CaptureEnd = "stopped" if self._run.stopped else "duration"
        limit_s = DRAIN_WHEN_STOPPED_S if self._run.stopped else DRAIN_S
        return self._write(self._source.drain(limit_s)) or ended_by

    def _write(self, frames: Iterable[Frame]) -> CaptureEnd | None:
        file, max_packets = self.file, self._limits.max_packets
        for frame in frames:
            if not file.add(frame):
                return "size_cap"
            if file.packets == max_packets:
                return "max_packets"
        return None
