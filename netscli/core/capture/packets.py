"""The packets of a capture file, decoded only as they are asked for."""

import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import overload

from netscli.core.capture.decode import decode
from netscli.core.capture.library import scapy
from netscli.core.errors import InvalidInput
from netscli.core.models import Packet


class PacketList(Sequence[Packet]):
    """A million packets cost nothing until a slice of them is read."""

    def __init__(self, path: Path, count: int) -> None:
        self._path = path
        self._count = count

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Packet]:
        return self._read(0, self._count)

    @overload
    def __getitem__(self, index: int) -> Packet: ...
    @overload
    def __getitem__(self, index: slice) -> list[Packet]: ...
    def __getitem__(self, index: int | slice) -> Packet | list[Packet]:
        wanted = range(self._count)[index]
        if isinstance(wanted, int):
            return next(self._read(wanted, wanted + 1))
        return list(self._read(wanted.start, wanted.stop))[:: wanted.step]

    def _read(self, start: int, stop: int) -> Iterator[Packet]:
        if start >= stop:
            return
        try:
            with self._path.open("rb") as file, scapy("utils").RawPcapReader(file) as reader:
                for index, (data, header) in enumerate(
                    itertools.islice(reader, start, stop), start
                ):
                    timestamp = f"{header.sec}.{header.usec:06}"
                    yield decode(index + 1, timestamp, reader.linktype, header.wirelen, data)
        except (OSError, scapy("error").Scapy_Exception) as error:
            raise InvalidInput(f"Cannot read {self._path}: {error}.") from None
