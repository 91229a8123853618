"""Reads pcap and pcapng, gzipped or not, one record at a time and trusting no length."""

import gzip
import shutil
import struct
import tempfile
import zlib
from collections.abc import Callable, Iterator
from io import BufferedIOBase, BufferedReader, FileIO, RawIOBase
from itertools import chain, islice
from pathlib import Path
from typing import Any, cast

from netscli.core.errors import InvalidInput

# Nanoseconds since 1970 (None if the file does not say), link type, length on the wire, data,
# and the interface's number.
Record = tuple[int | None, int, int, bytes, int]
Opener = Callable[[str, int], int]
# Makes a read that may block for ever. It gives no bytes once the wait should end.
Waiter = Callable[[Callable[[], bytes]], bytes]

MAX_RECORD_BYTES = 2**20
BUFFER_BYTES = 2**16
MAX_INTERFACES = 2**16
GZIP, PCAPNG = b"\x1f\x8b", b"\n\r\r\n"
# Byte order, nanoseconds in a tick, and the bytes that an old Linux variant adds to each record.
PCAP_KINDS = {
    struct.pack(f"{order}I", magic): (order, tick_ns, extra)
    for magic, tick_ns, extra in ((0xA1B2C3D4, 1000, 0), (0xA1B23C4D, 1, 0), (0xA1B2CD34, 1000, 8))
    for order in "<>"
}
PCAPNG_ORDERS = {b"\x4d\x3c\x2b\x1a": "<", b"\x1a\x2b\x3c\x4d": ">"}
OTHER_COMPRESSION = {
    b"\x28\xb5\x2f\xfd": "zstd", b"\x04\x22\x4d\x18": "lz4", b"\xfd7zX": "xz", b"BZh9": "bzip2",
    b"PK\x03\x04": "zip",
}  # fmt: skip
INTERFACE, OLD_PACKET, SIMPLE_PACKET, PACKET = 1, 2, 3, 6
OPTION_RESOLUTION, OPTION_OFFSET = 9, 14


class _DamagedFile(Exception):
    pass


class _Pipe(RawIOBase):
    def __init__(self, file: FileIO, wait: Waiter) -> None:
        self._file, self._wait = file, wait

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = len(buffer)
        data = self._wait(lambda: self._file.read(size))
        buffer[: len(data)] = data
        return len(data)

    def close(self) -> None:
        self._file.close()
        super().close()


class PcapReader:
    """Each iteration starts at the first packet, and ends at the last one that can be trusted."""

    def __init__(
        self, path: Path | None, opener: Opener | None = None, wait: Waiter | None = None
    ) -> None:
        """None reads standard input. With `wait`, a pipe is read as it fills, and only once."""
        self.name = str(path or "standard input")
        self.link_type: int | None = None  # Of the first interface.
        self.damage: str | None = None  # Why the last iteration could not reach the end.
        try:
            raw = FileIO(path or 0, "rb", bool(path), opener)
            self.piped = not raw.seekable()
            pipe = _Pipe(raw, wait) if wait and self.piped else None
            file = BufferedReader(pipe or raw, BUFFER_BYTES)
            self._file: BufferedIOBase = file
            self._arriving: Iterator[Record] | None = None
            try:
                if pipe:
                    self._gzipped = file.peek(1)[:1] == GZIP[:1]
                    records = self._records()
                    self._arriving = chain(list(islice(records, 1)), records)
                else:
                    self._start()
                if self.damage and self.link_type is None:
                    raise InvalidInput(f"{self.name} {self.damage}, before its first packet.")
            except BaseException:
                self.close()
                raise
        except OSError as error:
            raise InvalidInput(f"Cannot read {self.name}: {error.strerror or error}.") from None

    def _start(self) -> None:
        magic = self._file.read(4)
        self._gzipped = magic.startswith(GZIP)
        if not self._gzipped:
            self._require_capture(magic)
        if self.piped:  # A pipe can be read only once.
            with self._file as pipe:
                # On Windows this is a wrapper with the same methods.
                copy: object = tempfile.TemporaryFile()  # noqa: SIM115
                self._file = cast("BufferedIOBase", copy)
                self._file.write(magic)
                shutil.copyfileobj(pipe, self._file)
        self._size = self._file.seek(0, 2)
        next(iter(self), None)

    def close(self) -> None:
        self._file.close()

    @property
    def fraction_read(self) -> float:
        return self._file.tell() / self._size

    def __iter__(self) -> Iterator[Record]:
        if self._arriving:
            return self._arriving
        self._file.seek(0)
        return self._records()

    def _records(self) -> Iterator[Record]:
        stream = gzip.GzipFile(fileobj=self._file, mode="rb") if self._gzipped else self._file
        try:
            self._require_capture(magic := stream.read(4))
            yield from self._pcapng(stream) if magic == PCAPNG else self._pcap(stream, magic)
        except EOFError:
            self.damage = "is cut short"
        except (_DamagedFile, gzip.BadGzipFile, zlib.error) as error:
            self.damage = f"is damaged ({error})"
        except struct.error:
            self.damage = "is damaged (a block is too small for its contents)"
        except OSError as error:
            raise InvalidInput(f"Cannot read {self.name}: {error.strerror or error}.") from None

    def _require_capture(self, magic: bytes) -> None:
        if not magic:
            raise InvalidInput(f"{self.name} is empty, so it is not a capture.")
        if packing := OTHER_COMPRESSION.get(magic):
            raise InvalidInput(f"{self.name} is packed with {packing}. Unpack it first.")
        if magic != PCAPNG and magic not in PCAP_KINDS:
            raise InvalidInput(f"{self.name} is not a pcap or pcapng capture.")

    def _pcap(self, stream: BufferedIOBase, magic: bytes) -> Iterator[Record]:
        order, tick_ns, extra = PCAP_KINDS[magic]
        major, flagged_type = struct.unpack(f"{order}H14xI", _exactly(stream, 20))
        if major != 2:
            raise _DamagedFile(f"it claims to be pcap version {major}")
        self.link_type = link_type = flagged_type & 0xFFFF
        layout = struct.Struct(f"{order}IIII{extra}x")
        read, unpack, header_size = stream.read, layout.unpack, layout.size
        while header := read(header_size):
            if len(header) < header_size:
                raise EOFError
            seconds, ticks, size, length = unpack(header)
            data = read(size) if size <= MAX_RECORD_BYTES else _exactly(stream, size)
            if len(data) < size:
                raise EOFError
            yield seconds * 10**9 + ticks * tick_ns, link_type, length, data, 0

    def _pcapng(self, stream: BufferedIOBase) -> Iterator[Record]:
        interfaces: list[tuple[int, int, int, int]] = []
        for order, kind, body in _blocks(stream):
            if kind in (PACKET, OLD_PACKET, SIMPLE_PACKET):
                yield _packet(order, kind, body, interfaces)
            elif kind == INTERFACE:
                if len(interfaces) == MAX_INTERFACES:
                    raise _DamagedFile(f"it lists more than {MAX_INTERFACES:,} interfaces")
                interfaces.append(_interface(order, body))
                if self.link_type is None:
                    self.link_type = interfaces[0][0]
            else:  # Each section numbers its interfaces afresh.
                interfaces.clear()


def _exactly(stream: BufferedIOBase, size: int) -> bytes:
    if size > MAX_RECORD_BYTES:
        raise _DamagedFile(f"a record claims {size:,} bytes")
    if len(data := stream.read(size)) < size:
        raise EOFError
    return data


def _blocks(stream: BufferedIOBase) -> Iterator[tuple[str, int, bytes]]:
    """The byte order, type and body of each section header, interface and packet."""
    order, header = "<", PCAPNG + _exactly(stream, 8)
    while header:
        if len(header) < 12:
            raise EOFError
        if is_section := header.startswith(PCAPNG):
            if header[8:] not in PCAPNG_ORDERS:
                raise _DamagedFile("a section has no byte order")
            order = PCAPNG_ORDERS[header[8:]]
        kind, size = struct.unpack_from(f"{order}II", header)
        if size < 12:
            raise _DamagedFile(f"a block claims {size} bytes")
        left = size - 12 + -size % 4
        wanted = is_section or kind in (PACKET, INTERFACE, SIMPLE_PACKET, OLD_PACKET)
        while not wanted and left > MAX_RECORD_BYTES:  # Such as a long list of names or keys.
            left -= len(_exactly(stream, MAX_RECORD_BYTES // 2))
        body = header[8:] + _exactly(stream, left)
        if body[-4:] != header[4:8]:
            raise _DamagedFile("a block's two lengths differ")
        if wanted:
            yield order, kind, body[:-4]
        header = stream.read(12)


def _interface(order: str, body: bytes) -> tuple[int, int, int, int]:
    """Link type, snap length, ticks in a second, and seconds to add to each time."""
    link_type, snap_length = struct.unpack_from(f"{order}H2xI", body)
    ticks_per_s, offset_s, at = 10**6, 0, 8
    while at < len(body):
        code, size = struct.unpack_from(f"{order}HH", body, at)
        if (code, size) == (OPTION_RESOLUTION, 1):
            (power,) = struct.unpack_from("B", body, at + 4)
            ticks_per_s = 2 ** (power - 128) if power >= 128 else 10**power
        elif (code, size) == (OPTION_OFFSET, 8):
            (offset_s,) = struct.unpack_from(f"{order}q", body, at + 4)
        at += 4 + size + -size % 4
    return link_type, snap_length, ticks_per_s, offset_s


def _packet(
    order: str, kind: int, body: bytes, interfaces: list[tuple[int, int, int, int]]
) -> Record:
    if kind == SIMPLE_PACKET and interfaces:
        (length,) = struct.unpack_from(f"{order}I", body)
        link_type, snap_length, _, _ = interfaces[0]
        return None, link_type, length, body[4 : 4 + min(length, snap_length or length)], 0
    layout = f"{order}IIIII" if kind == PACKET else f"{order}H2xIIII"
    number, high, low, size, length = struct.unpack_from(layout, body)
    if number >= len(interfaces):
        raise _DamagedFile("a packet is from an interface that the file does not list")
    if 20 + size > len(body):
        raise _DamagedFile(f"a packet claims {size:,} bytes")
    link_type, _, ticks_per_s, offset_s = interfaces[number]
    time_ns = (high << 32 | low) * 10**9 // ticks_per_s + offset_s * 10**9
    return time_ns, link_type, length, body[20 : 20 + size], number
