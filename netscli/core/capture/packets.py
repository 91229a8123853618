"""The packets of a capture file, decoded only as they are asked for."""

from collections.abc import Iterator, Sequence
from typing import overload

from netscli.core.capture.file import CaptureFile, as_record
from netscli.core.capture.listing import row_of
from netscli.core.capture.messages.summary import SplitMessages
from netscli.core.results import Packet


class PacketList(Sequence[Packet]):
    """A million packets cost nothing until a slice of them is read."""

    def __init__(self, file: CaptureFile) -> None:
        self._file = file
        self._count = file.packets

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
        if wanted.step != 1:
            return [self[position] for position in wanted]
        return list(self._read(wanted.start, wanted.stop))

    def _read(self, start: int, stop: int) -> Iterator[Packet]:
        if start >= stop:
            return
        split = SplitMessages()
        for number, frame in enumerate(self._file.read(start, stop), start + 1):
            yield row_of(number, as_record(frame, self._file.link_type), split)
