"""Summing up a saved capture, listing a page of it, or opening one of its packets."""

import os
import stat
from pathlib import Path

from netscli.capability.inputs import path_of
from netscli.core.capture.analysis.summary import summarise
from netscli.core.capture.follow.conversation import MAX_BYTES, follow
from netscli.core.capture.layers import open_packet
from netscli.core.capture.listing import page
from netscli.core.capture.report import CaptureReport
from netscli.core.capture.saved_file import SavedFile
from netscli.core.errors import InvalidInput, Refused
from netscli.core.results import Outcome
from netscli.core.run import Run
from netscli.core.text import capped, quoted, some_of
from netscli.features.pcap.capture import file_of
from netscli.features.pcap.spec import AnalyzeArgs
from netscli.runtime import Call
from netscli.settings import Settings

DEFAULT_PAGE, LONGEST_PAGE = 50, 1000
FOLLOWED_FOR_A_MODEL = 12_000  # Bytes. Even as hex, they fit one result.


def analyze(args: AnalyzeArgs, call: Call) -> Outcome[CaptureReport]:
    return _examine(SavedFile(path_of(args.file or "")), args, call.run, MAX_BYTES)


def analyze_if_allowed(args: AnalyzeArgs, call: Call) -> Outcome[CaptureReport]:
    """An assistant may read only where the operator allows."""
    name, packets_so_far = args.file, None
    if args.job_id and not name:
        path, packets_so_far = file_of(args.job_id, call.runtime, call.run)
        name = str(path.absolute())
    elif args.job_id or not name:
        raise InvalidInput("Give either jobId, from start_pcap_capture, or file.")
    file = SavedFile(_readable(name, call.runtime.settings), _open_unswapped, packets_so_far)
    return _examine(file, args, call.run, FOLLOWED_FOR_A_MODEL)


def _examine(
    file: SavedFile, args: AnalyzeArgs, run: Run, followed_bytes: int
) -> Outcome[CaptureReport]:
    listing = (args.filter, args.offset, args.limit) != (None, None, None)
    if args.follow is not None:
        if listing or args.frame is not None:
            raise InvalidInput("With follow, leave out filter, offset, limit and frame.")
        return follow(file, run, args.follow, followed_bytes)
    if args.frame is not None:
        if listing:
            raise InvalidInput("frame opens one packet, so leave out filter, offset and limit.")
        return open_packet(file, run, args.frame)
    if not listing:
        return summarise(file, run)
    rows = run.clamp("limit", args.limit or DEFAULT_PAGE, 1, LONGEST_PAGE)
    return page(file, run, args.filter, args.offset or 0, rows)


def _readable(name: str, settings: Settings) -> Path:
    """The refusal depends on where the name leads, never on what is there."""
    listed = (settings.capture_folder, *settings.readable_capture_folders)
    folders = [Path(os.path.realpath(folder)) for folder in listed]
    if not (name := name.strip()).isprintable():
        raise InvalidInput(f"{quoted(name)} is not a file name.")
    path = settings.capture_folder / os.path.expanduser(name)  # noqa: PTH111 (Path's may raise.)
    # On Windows, even resolving a name on a share would log in to its server.
    if path.drive.lower() in {folder.drive.lower() for folder in (*listed, *folders)}:
        real = Path(os.path.realpath(path))
        # At a loop of links, realpath gives up and leaves the rest of the name unresolved.
        if real == Path(os.path.realpath(real)) and any(map(real.is_relative_to, folders)):
            _require_regular_file(real)
            return real
    raise Refused(
        f"{quoted(name)} is outside the folders that may be read: {some_of(listed)}. Move the "
        "file there, or have the operator add its folder to NETSCLI_MCP_PCAP_DIRS."
    )


def _require_regular_file(path: Path) -> None:
    try:
        mode = path.lstat().st_mode
    except OSError as error:
        raise InvalidInput(
            f"Cannot read {quoted(path.name)} in {capped(str(path.parent))}: {error.strerror}. "
            "A file outside the capture folder needs its full path."
        ) from None
    if not stat.S_ISREG(mode):
        raise InvalidInput(f"{path} is not a regular file. Name a pcap or pcapng file.")


def _open_unswapped(path: str, flags: int) -> int:
    """A link or a pipe may have taken the file's place since it was checked."""
    descriptor = os.open(path, flags | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0))
    if not stat.S_ISREG(os.fstat(descriptor).st_mode):
        os.close(descriptor)
        raise InvalidInput(f"{path} is not a regular file. Name a pcap or pcapng file.")
    return descriptor
