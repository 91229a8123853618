"""Writes a pcap file that holds only whole packets, even on a full disk, and reads it back."""

import os
import stat
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from netscli.core.capture.reader import Record
from netscli.core.errors import CouldNotTest, InvalidInput
from netscli.core.system.ownership import give_to_user

Frame = tuple[int, int, int, bytes]  # Seconds, microseconds, length on the wire, data.

SNAP_LENGTH = 262_144
LINKTYPE_ETHERNET, LINKTYPE_RAW, LINKTYPE_RADIOTAP = 1, 101, 127
BUFFER_BYTES = 2**18
INDEX_EVERY = 256

_HEADER = struct.Struct("<IHH8xII")  # Magic, version, snap length, link type.
_RECORD = struct.Struct("<IIII")  # Seconds, microseconds, captured, length.


class CannotWrite(CouldNotTest):
    """The file could not be made."""


def file_header(link_type: int, snap_length: int = SNAP_LENGTH) -> bytes:
    return _HEADER.pack(0xA1B2C3D4, 2, 4, snap_length, link_type)


def packed(frame: Frame) -> bytes:
    seconds, microseconds, length, data = frame
    return _RECORD.pack(seconds, microseconds, len(data), length) + data


def as_record(frame: Frame, link_type: int) -> Record:
    seconds, microseconds, length, data = frame
    return seconds * 10**9 + microseconds * 1000, link_type, length, data, 0


@contextmanager
def replacing(path: Path) -> Iterator[None]:
    """Move an existing file aside. Delete it if the block succeeds, and restore it otherwise."""
    if not os.path.lexists(path):
        yield
        return
    if not stat.S_ISREG(path.lstat().st_mode):
        raise InvalidInput(
            f"{path} is a link, a folder or a device, and is left as it is. Choose another name."
        )
    aside = path.with_name(f"netscli-old-{os.urandom(8).hex()}")
    try:
        path.rename(aside)
    except OSError as error:
        raise CannotWrite(f"Cannot replace {path}: {error.strerror}.") from None
    try:
        yield
    except BaseException:
        aside.replace(path)
        raise
    aside.unlink()


class CaptureFile:
    """`packets` and `size` include buffered packets, and are corrected if a write fails."""

    def __init__(
        self, path: Path, link_type: int, max_bytes: int, snap_length: int = SNAP_LENGTH
    ) -> None:
        self.path = path
        self.link_type = link_type
        self.snap_length = snap_length
        self.packets = 0
        self.flushed = 0  # The packets that another reader can see.
        self.size = _HEADER.size
        self._max_bytes = max_bytes
        self._buffer = bytearray()
        self._offsets: list[int] = []  # Where every INDEX_EVERY-th packet begins.
        try:
            # "x" refuses a name that exists, even as a dangling link.
            self._file = open(path, "xb", buffering=0, opener=private)  # noqa: SIM115
            give_to_user(path)
            try:
                self._file.write(file_header(link_type, snap_length))
            except OSError:
                self._file.close()
                path.unlink()
                raise
        except FileExistsError:
            raise InvalidInput(
                f"{path} exists, and is left as it is. Choose another name."
            ) from None
        except OSError as error:
            raise CannotWrite(f"Cannot write {path}: {error.strerror}.") from None

    def add(self, frame: Frame) -> bool:
        """Append the frame, or return False if it would take the file past its size cap."""
        seconds, microseconds, length, data = frame
        data = data[: self.snap_length]
        size = self.size + _RECORD.size + len(data)
        if size > self._max_bytes:
            return False
        if not self.packets % INDEX_EVERY:
            self._offsets.append(self.size)
        self._buffer += _RECORD.pack(seconds, microseconds, len(data), length)
        self._buffer += data
        self.size = size
        self.packets += 1
        if len(self._buffer) >= BUFFER_BYTES:
            self.flush()
        return True

    def flush(self) -> None:
        records, self._buffer = self._buffer, bytearray()
        written = 0
        try:
            while written < len(records):
                written += self._file.write(records[written:])
        except OSError:
            self._discard_unwritten(records, written)
            raise
        finally:
            self.flushed = self.packets

    def close(self) -> None:
        with self._file:
            try:
                self.flush()
            finally:
                self._as_closed = _identity(os.fstat(self._file.fileno()))

    def read(self, start: int, stop: int) -> Iterator[Frame]:
        """The packets from `start` up to `stop`. The file must have been closed."""
        entry, ahead = divmod(start, INDEX_EVERY)
        try:
            if _identity(self.path.stat()) != self._as_closed:
                raise OSError("it has changed since the capture ended")
            with self.path.open("rb") as file:
                file.seek(self._offsets[entry])
                for index in range(start - ahead, stop):
                    frame = _next_frame(file)
                    if index >= start:
                        yield frame
        except OSError as error:
            raise InvalidInput(f"Cannot read {self.path}: {error.strerror or error}.") from None
        except struct.error:
            raise InvalidInput(f"Cannot read {self.path}: it is damaged.") from None

    def _discard_unwritten(self, records: bytearray, written: int) -> None:
        """Forget every record that did not reach the disk whole."""
        end = 0
        while end < len(records):
            size = _RECORD.size + _RECORD.unpack_from(records, end)[2]
            end += size
            if end > written:
                self.packets -= 1
                self.size -= size
        self._file.truncate(self.size)


class Tail:
    """Reads a capture while it is written. A slow reader falls behind, and loses nothing."""

    def __init__(self, file: CaptureFile) -> None:
        self._file, self._count = file, 0
        self._stream = file.path.open("rb")
        self._stream.seek(_HEADER.size)

    def new_frames(self) -> Iterator[tuple[int, Frame]]:
        while self._count < self._file.flushed:
            self._count += 1
            yield self._count, _next_frame(self._stream)

    def close(self) -> None:
        self._stream.close()


def _next_frame(file: BinaryIO) -> Frame:
    seconds, microseconds, size, length = _RECORD.unpack(file.read(_RECORD.size))
    return seconds, microseconds, length, file.read(min(size, SNAP_LENGTH))


def private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def _identity(status: os.stat_result) -> tuple[int, int]:
    return status.st_ino, status.st_size
