"""A saved capture: counted first, then decoded row by row as it is printed."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from itertools import islice
from pathlib import Path

from netscli.core.capture.decode import decode
from netscli.core.capture.file import LINKTYPE_ETHERNET
from netscli.core.capture.headers import DECODED_LINKS
from netscli.core.capture.matching import Matcher
from netscli.core.capture.reader import Reader
from netscli.core.errors import CouldNotTest, InvalidInput
from netscli.core.models import Outcome, Packet, Row
from netscli.core.run import TICK_S, Run
from netscli.core.text import counted, printable, some_of
from netscli.core.threads import Task

PROGRESS_EVERY = 4096
WRITER_EXIT_S = 1.0


class SavedCapture(Row, kw_only=True):
    file_path: str
    link_type: int | None
    total_packets: int
    matched_packets: int | None = None  # Only with a filter.
    packets: Iterable[Packet]
    truncated: bool  # More packets matched than are listed.
    error: str | None = None  # Why the file could not be read to its end.


def read(
    path: Path | None, run: Run, bpf_filter: str | None = None, max_packets: int | None = None
) -> Outcome[SavedCapture]:
    """The packets can be iterated once, and the file stays open until then."""
    if max_packets is not None and max_packets < 1:
        raise InvalidInput(f"The packet limit is {max_packets}; give 1 or more.")
    with ExitStack() as resources:
        reader, matcher = resources.enter_context(closing(_open(path, run))), None
        if bpf_filter:
            link_type = LINKTYPE_ETHERNET if reader.link_type is None else reader.link_type
            matcher = resources.enter_context(closing(Matcher(bpf_filter, link_type)))
        total, matched, last = _count(reader, matcher, run)
        error = reader.damage and printable(
            f"{reader.name} {reader.damage} after {counted(total, 'whole packet')}."
        )
        if error:
            run.left_out(error)
        listed = min(matched, max_packets or matched)
        capture = SavedCapture(
            file_path=reader.name.encode(errors="replace").decode(),
            link_type=reader.link_type,
            total_packets=total,
            matched_packets=matched if matcher else None,
            packets=_rows(reader, matcher, listed, resources.pop_all()),
            truncated=listed < matched,
            error=error,
        )
    return run.finish(capture, listed=listed, last_index=last)


def _open(path: Path | None, run: Run) -> Reader:
    """A pipe is read to its end, which may never come."""
    opening = Task(lambda: Reader(path))
    while not opening.wait(TICK_S):
        # Ctrl-C also reaches the writer, such as tcpdump, and what that has sent is wanted.
        if run.stopped and not opening.wait(WRITER_EXIT_S):
            raise CouldNotTest(f"{run.why_stopped}, before {path or 'standard input'} had ended.")
    return opening.result()


def _count(reader: Reader, matcher: Matcher | None, run: Run) -> tuple[int, int, int]:
    """All packets, those that match, and the number of the last that does."""
    total = matched = last = 0
    link_types = set()
    stop_ended_the_input = run.stopped
    for total, (_, link_type, length, data) in enumerate(reader, 1):
        link_types.add(link_type)
        if not matcher or matcher.matches(link_type, length, data):
            matched, last = matched + 1, total
        if not total % PROGRESS_EVERY:
            run.progress(reader.fraction_read, counted(total, "packet"))
            if run.stopped and not stop_ended_the_input:
                run.cut_short(f"read only the first {counted(total, 'packet')}.")
                break
    if unknown := sorted(link_types - DECODED_LINKS):
        run.warn(f"Link type {some_of(unknown)} is not decoded. Open the file in Wireshark.")
    return total, matched, last


def _rows(
    reader: Reader, matcher: Matcher | None, count: int, resources: ExitStack
) -> Iterator[Packet]:
    rows = (
        decode(index, _timestamp(time_ns), link_type, length, data)
        for index, (time_ns, link_type, length, data) in enumerate(reader, 1)
        if not matcher or matcher.matches(link_type, length, data)
    )
    with resources:
        for row in islice(rows, count):
            count -= 1
            yield row
    if count:
        raise InvalidInput(f"{reader.name} changed while it was being read.")


def _timestamp(time_ns: int | None) -> str:
    if time_ns is None:
        return ""
    seconds, microseconds = divmod(abs(time_ns) // 1000, 10**6)
    return f"{'-' if time_ns < 0 else ''}{seconds}.{microseconds:06}"
