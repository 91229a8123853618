"""Where the command sends each packet as it comes: to a line of text, or to a pcap stream."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, Self

from netscli.core.capture.file import (
    LINKTYPE_ETHERNET,
    SNAP_LENGTH,
    CannotWrite,
    CaptureFile,
    file_header,
    packed,
    private,
    replacing,
)
from netscli.core.capture.listing import row_of
from netscli.core.capture.messages.summary import SplitMessages
from netscli.core.capture.reader import Record
from netscli.core.errors import InvalidInput
from netscli.core.run import Run
from netscli.core.system.ownership import give_to_user
from netscli.features.pcap.spec import PacketRead


class PacketLines:
    def __init__(self, run: Run, *, is_live: bool) -> None:
        self._run, self._is_live = run, is_live
        self._split = SplitMessages()

    def begin(self, file: CaptureFile) -> None:
        """The heading waits for the first packet."""

    def take(self, number: int, record: Record) -> None:
        self._run.emit(PacketRead(row_of(number, record, self._split), self._is_live))


class PcapStream:
    def __init__(self, stream: BinaryIO, *, is_live: bool) -> None:
        self._stream, self._is_live = stream, is_live
        self._link_type: int | None = None

    @classmethod
    def to_standard_output(cls) -> Self:
        if sys.stdout.isatty():
            raise InvalidInput("-w - writes binary. Pipe it to a program, or give -w a file name.")
        return cls(sys.stdout.buffer, is_live=True)

    def begin(self, file: CaptureFile) -> None:
        self._write_header(file.link_type, file.snap_length)

    def take(self, number: int, record: Record) -> None:
        time_ns, link_type, length, data, _ = record
        if self._link_type is None:
            self._write_header(link_type)
        elif link_type != self._link_type:
            raise InvalidInput(
                f"Packet {number:,} has link type {link_type}, and those before it "
                f"{self._link_type}. A pcap file holds only one. Use Wireshark's editcap."
            )
        seconds, microseconds = divmod(max(time_ns or 0, 0) // 1000, 10**6)
        self._write(packed((seconds % 2**32, microseconds, length, data[:SNAP_LENGTH])))

    def end(self, link_type: int | None) -> None:
        if self._link_type is None:
            self._write_header(LINKTYPE_ETHERNET if link_type is None else link_type)

    def _write_header(self, link_type: int, snap_length: int = SNAP_LENGTH) -> None:
        self._link_type = link_type
        self._write(file_header(link_type, snap_length))

    def _write(self, data: bytes) -> None:
        self._stream.write(data)
        if self._is_live:
            self._stream.flush()


class Unkept:
    """For a capture whose file only queues its packets."""

    def __init__(self, sink: PacketLines | PcapStream) -> None:
        self._sink = sink

    def begin(self, file: CaptureFile) -> None:
        with suppress(OSError):  # So that even a kill leaves nothing. Windows refuses.
            file.path.unlink()
            file.path.parent.rmdir()
        self._sink.begin(file)

    def take(self, number: int, record: Record) -> None:
        self._sink.take(number, record)


@contextmanager
def pcap_copy(path: Path, source: Path | None) -> Iterator[PcapStream]:
    """A new file. If the block fails, whatever had its name is left as it was."""
    with suppress(OSError):
        if os.path.samestat(path.stat(), source.stat() if source else os.fstat(0)):
            raise InvalidInput(f"{path} is the file being read. Give -w another name.")
    try:
        with replacing(path), open(path, "xb", opener=private) as file:
            give_to_user(path)
            try:
                yield PcapStream(file, is_live=False)
                file.flush()
            except BaseException:
                with suppress(OSError):
                    file.close()
                path.unlink()
                raise
    except OSError as error:
        raise CannotWrite(f"Cannot write {path}: {error.strerror}.") from None
