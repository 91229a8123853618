"""Captures as jobs: started, watched, stopped and read."""

import os
import re
import time
from contextlib import closing
from pathlib import Path
from typing import Protocol

from msgspec.structs import replace

from netscli.capability.inputs import path_of
from netscli.core.capture import libpcap
from netscli.core.capture.file import SNAP_LENGTH, CannotWrite, CaptureFile, Tail, as_record
from netscli.core.capture.reader import Record
from netscli.core.capture.recorder import Limits, Recorder
from netscli.core.capture.source import open_source
from netscli.core.error_messages import user_message
from netscli.core.errors import CouldNotTest, InvalidInput
from netscli.core.jobs import CAPTURE, Job
from netscli.core.results import Capture, CaptureJob, Outcome
from netscli.core.run import TICK_S, Run
from netscli.core.system import interfaces
from netscli.core.system.ownership import make_folder
from netscli.core.text import quoted
from netscli.features.pcap.spec import CaptureArgs, CaptureJobArgs, CaptureStarted
from netscli.runtime import Call, Runtime

DEFAULT_DURATION_S = 10
LONGEST_CALL_S, LONGEST_JOB_S = 120, 3600
MAX_PACKETS = 1_000_000
STOP_WAIT_S = 5.0

_FILE_NAME = re.compile(r"\w[\w .,()+@-]{0,100}\.pcap", re.I)
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com[0-9]|lpt[0-9]) *\.", re.I)


class Watcher(Protocol):
    """Gets each packet while the capture runs."""

    def begin(self, file: CaptureFile) -> None: ...

    def take(self, number: int, record: Record) -> None: ...


def capture(args: CaptureArgs, call: Call, watcher: Watcher | None = None) -> Outcome[Capture]:
    """Capture and wait, for as long as a job may run."""
    if (args.duration_s or 0) > LONGEST_JOB_S:
        raise InvalidInput(f"The duration is {args.duration_s}; give 1 to {LONGEST_JOB_S} seconds.")
    return _capture_and_wait(args, _job_limits(args, call), call, watcher)


def capture_within_a_call(args: CaptureArgs, call: Call) -> Outcome[Capture]:
    """The caller chose the duration, so the call's time limit does not apply."""
    return _capture_and_wait(args, _limits(args, call, DEFAULT_DURATION_S, LONGEST_CALL_S), call)


def usable_interfaces(run: Run) -> Outcome[list[str]]:
    """Those on which a capture really starts. Nothing is sent or saved."""
    names, failures = [], []
    for adapter in interfaces.adapters():
        if adapter.is_up or "up" in adapter.flags:
            try:
                open_source(adapter, None).close()
                names.append(adapter.name)
            except CouldNotTest as error:
                failures.append(str(error))
    if not names:
        raise CouldNotTest(failures[0] if failures else "No interface is up. Bring one up first.")
    for failure in failures:
        run.warn(failure)
    try:
        libpcap.bindings()
    except CouldNotTest as error:
        run.warn(f"A filter would fail: {error}")
    return run.finish(names)


def start(args: CaptureArgs, call: Call) -> Outcome[CaptureJob]:
    job = _start(args, _job_limits(args, call), call.runtime)
    if call.run.cancelled:  # Nobody will ever learn its id.
        job.stop()
    return call.run.finish(_describe(job))


def status(args: CaptureJobArgs, call: Call) -> Outcome[CaptureJob]:
    return call.run.finish(_describe(_job(args.job_id, call.runtime)))


def stop(args: CaptureJobArgs, call: Call) -> Outcome[CaptureJob]:
    job = _job(args.job_id, call.runtime)
    job.stop()
    job.wait(STOP_WAIT_S)
    return call.run.finish(_describe(job))


def result(args: CaptureJobArgs, call: Call) -> Outcome[CaptureJob]:
    job = _job(args.job_id, call.runtime)
    described = _describe(job)
    if not described.result_available:
        return call.run.finish(described)
    ended = job.outcome()
    described.result = ended.value
    return Outcome(described, ended.warnings, ended.notes, ended.counts, ended.partial)


def file_of(job_id: str, runtime: Runtime, run: Run) -> tuple[Path, int | None]:
    """A job's file and, while it runs, its packets so far. What the file lacks goes to `run`."""
    job = _job(job_id, runtime)
    recorder = _recorder(job)
    if job.status == "running":
        run.mark_partial("The capture is still running, so this covers only its packets so far.")
        return recorder.path, recorder.packets
    ended = job.outcome()
    for warning in ended.warnings:
        (run.mark_partial if ended.partial else run.warn)(warning)
    for note in ended.notes:
        run.note(note)
    return recorder.path, None


def _capture_and_wait(
    args: CaptureArgs, limits: Limits, call: Call, watcher: Watcher | None = None
) -> Outcome[Capture]:
    run, job = call.run, _start(args, limits, call.runtime)
    try:
        run.emit(CaptureStarted(limits.duration_s, limits.max_packets))
        if watcher:
            _watch(job, run, watcher)
        else:
            job.follow(run, to_the_end=True)
    finally:
        job.stop()  # In case a listener raised.
    outcome = job.outcome()
    return replace(outcome, warnings=run.finish(None).warnings + outcome.warnings)


def _watch(job: Job[Capture], run: Run, watcher: Watcher) -> None:
    """Read the file behind the recorder, so that a slow terminal makes it drop nothing."""
    file = _recorder(job).file
    with closing(Tail(file)) as tail:
        watcher.begin(file)
        has_ended = False
        while not has_ended:
            has_ended = job.wait(TICK_S)
            for number, frame in tail.new_frames():
                watcher.take(number, as_record(frame, file.link_type))
                if run.cancelled:
                    job.stop()
            if run.cancelled:
                job.stop()


def _job_limits(args: CaptureArgs, call: Call) -> Limits:
    default_s = DEFAULT_DURATION_S if args.max_packets is None else LONGEST_JOB_S
    return _limits(args, call, default_s, LONGEST_JOB_S)


def _limits(args: CaptureArgs, call: Call, default_s: int, longest_s: int) -> Limits:
    if args.duration_s is not None and args.duration_s < 1:
        raise InvalidInput(f"The duration is {args.duration_s}; give 1 to {longest_s} seconds.")
    if args.max_packets is not None and not 1 <= args.max_packets <= MAX_PACKETS:
        raise InvalidInput(f"The packet limit is {args.max_packets}; give 1 to {MAX_PACKETS}.")
    duration_s = call.run.clamp("duration in seconds", args.duration_s or default_s, 1, longest_s)
    snap_length = min(args.snap_length or SNAP_LENGTH, SNAP_LENGTH)
    max_bytes = call.runtime.settings.capture_max_bytes
    return Limits(duration_s, args.max_packets, max_bytes, snap_length)


def _chosen_path(args: CaptureArgs, folder: Path) -> Path | None:
    if args.file_name:
        if not _FILE_NAME.fullmatch(name := args.file_name.strip()) or _WINDOWS_DEVICE.match(name):
            raise InvalidInput(
                f"{quoted(name)} is not a plain file name ending in .pcap, such as dns.pcap. "
                f"Captures are always saved in {folder}."
            )
        return folder / name
    if args.output is None:
        return None
    path = path_of(args.output)
    if not args.force and os.path.isfile(path):  # noqa: PTH113 (Path's raises on a locked folder.)
        raise InvalidInput(f"{path} exists. Add --force to replace it, or choose another --output.")
    return path


def _start(args: CaptureArgs, limits: Limits, runtime: Runtime) -> Job[Capture]:
    run, folder = runtime.new_run(), runtime.settings.capture_folder
    chosen = _chosen_path(args, folder)

    def prepare(job_id: str) -> Recorder:
        # Only part of the id: a directory listing should not hand out the job.
        path = chosen or folder / f"netscli-{time.strftime('%Y%m%d-%H%M%S')}-{job_id[-6:]}.pcap"
        if path.parent == folder:
            try:
                make_folder(folder)
            except OSError as error:
                raise CouldNotTest(
                    f"Cannot make {folder}: {error.strerror}. Set NETSCLI_CAPTURE_DIR."
                ) from None
        try:
            return Recorder(args.interface, args.filter, path, limits, run, replace=args.force)
        except CannotWrite as error:
            fix = "set NETSCLI_CAPTURE_DIR" if path.parent == folder else "save it elsewhere"
            raise CouldNotTest(f"{error} Fix that, or {fix}.") from None

    return runtime.jobs.start(CAPTURE, run, prepare)


def _job(job_id: str, runtime: Runtime) -> Job[Capture]:
    job = runtime.jobs.get(job_id)
    if job.kind != CAPTURE:
        raise InvalidInput(
            f"{job.id} is not a capture, so it was left alone. Use get_job or cancel_job for it."
        )
    return job


def _recorder(job: Job[Capture]) -> Recorder:
    assert isinstance(job.work, Recorder)
    return job.work


def _describe(job: Job[Capture]) -> CaptureJob:
    recorder, state = _recorder(job), job.status
    return CaptureJob(
        job_id=job.id,
        status=state,
        running=state == "running",
        elapsed_ms=round(job.elapsed_s * 1000),
        result_available=state == "completed",
        output_file=str(recorder.path),
        packets_captured=recorder.packets,
        error=user_message(job.failure) if job.failure else None,
    )
