"""Lists the packets of a saved capture, either as a stream of rows or one page at a time."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing
from itertools import islice
from pathlib import Path

from netscli.core.capture.decode import decode
from netscli.core.capture.messages.summary import SplitMessages
from netscli.core.capture.reader import Record
from netscli.core.capture.report import CaptureReport
from netscli.core.capture.saved_file import FilteredReader, SavedFile
from netscli.core.errors import InvalidInput
from netscli.core.results import Outcome, Packet, Row
from netscli.core.run import Run
from netscli.core.text import counted


class SavedCapture(Row, kw_only=True):
    file_path: str
    link_type: int | None
    total_packets: int
    matched_packets: int | None = None  # Only with a filter.
    packets: Iterable[Packet]
    truncated: bool  # More packets match after those listed.
    error: str | None = None  # Why the file could not be read to its end.


def read(
    path: Path | None,
    run: Run,
    bpf_filter: str | None = None,
    max_packets: int | None = None,
    offset: int = 0,
) -> Outcome[SavedCapture]:
    """Count the packets, then list them lazily. The file stays open until they are iterated."""
    _check_limit(max_packets)
    with ExitStack() as resources:
        reader = resources.enter_context(closing(FilteredReader(SavedFile(path), run, bpf_filter)))
        for _ in reader:
            pass
        left = _left_after(offset, reader, run)
        listed = min(left, max_packets or left)
        capture = SavedCapture(
            file_path=reader.name,
            link_type=reader.file.link_type,
            total_packets=reader.total,
            matched_packets=reader.matched if reader.filter else None,
            packets=_rows(reader, offset, listed, resources.pop_all()),
            truncated=listed < left,
            error=reader.error,
        )
    return run.finish(capture, listed=listed, skipped=offset)


def stream(
    path: Path | None,
    run: Run,
    take: Callable[[int, Record], None],
    bpf_filter: str | None,
    max_packets: int | None,
    offset: int,
    *,
    counts_the_rest: bool,
) -> Outcome[SavedCapture]:
    """Hand over each packet as it is read, even from a pipe that is still open."""
    _check_limit(max_packets)
    listed = 0
    with closing(FilteredReader(SavedFile(path, streamed=True), run, bpf_filter)) as reader:
        for number, record in reader:
            if reader.matched > offset and listed != max_packets:
                take(number, record)
                listed += 1
                if listed == max_packets and not counts_the_rest:
                    break
    capture = SavedCapture(
        file_path=reader.name,
        link_type=reader.file.link_type,
        total_packets=reader.total,
        matched_packets=reader.matched if reader.filter else None,
        packets=(),
        truncated=listed < _left_after(offset, reader, run),
        error=reader.error,
    )
    return run.finish(capture, listed=listed, skipped=offset)


def page(
    file: SavedFile, run: Run, bpf_filter: str | None, offset: int, limit: int
) -> Outcome[CaptureReport]:
    """One page of rows. It takes a single pass, so a deadline keeps the rows found so far."""
    split = SplitMessages()
    with closing(FilteredReader(file, run, bpf_filter)) as reader:
        rows = [
            row_of(number, record, split)
            for number, record in reader
            if offset < reader.matched <= offset + limit
        ]
    more = _left_after(offset, reader, run) > limit
    report = CaptureReport(
        file_path=reader.name,
        total_packets=reader.total,
        matched_packets=reader.matched if reader.filter else None,
        packets=rows,
        next_packet_offset=offset + limit if more else None,
        error=reader.error,
    )
    return run.finish(report)


def row_of(number: int, record: Record, split: SplitMessages | None = None) -> Packet:
    time_ns, link_type, length, data, _ = record
    return decode(number, timestamp(time_ns), link_type, length, data, split)


def timestamp(time_ns: int | None) -> str:
    if time_ns is None:
        return ""
    seconds, microseconds = divmod(abs(time_ns) // 1000, 10**6)
    return f"{'-' if time_ns < 0 else ''}{seconds}.{microseconds:06}"


def _check_limit(max_packets: int | None) -> None:
    if max_packets is not None and max_packets < 1:
        raise InvalidInput(f"The packet limit is {max_packets}; give 1 or more.")


def _left_after(offset: int, reader: FilteredReader, run: Run) -> int:
    if offset and offset >= reader.matched:
        run.warn(
            f"The offset {offset:,} skips all of the {counted(reader.matched, 'packet')} found."
        )
    return max(reader.matched - offset, 0)


def _rows(
    reader: FilteredReader, offset: int, count: int, resources: ExitStack
) -> Iterator[Packet]:
    matching = (
        (number, record)
        for number, record in enumerate(reader.file, 1)
        if not reader.filter or reader.filter.matches(*record[1:4])
    )
    split = SplitMessages()
    with resources:
        for number, record in islice(matching, offset, offset + count) if count else ():
            count -= 1
            yield row_of(number, record, split)
    if count:
        raise InvalidInput(f"{reader.name} changed while it was being read.")
