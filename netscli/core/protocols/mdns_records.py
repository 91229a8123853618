"""Reads the records of an mDNS response: the five types that service discovery uses.

Responders are often sloppy, so a record that cannot be read is skipped and the others are kept.
"""

import struct

from msgspec import Struct

TYPE_A, TYPE_CNAME, TYPE_PTR, TYPE_TXT, TYPE_AAAA, TYPE_SRV = 1, 5, 12, 16, 28, 33
ADDRESS_BYTES = {TYPE_A: 4, TYPE_AAAA: 16}
MAX_PACKET_BYTES = 9000  # RFC 6762, section 17.
MAX_NAME_BYTES, MAX_LABEL_BYTES = 255, 63
MAX_POINTERS = 127  # In one name: as many as it can have labels.
IS_RESPONSE, IS_POINTER = 0x8000, 0xC000

_HEADER = struct.Struct("!2x5H")  # Flags, and the size of each section.
_RECORD_HEADER = struct.Struct("!H2xIH")  # Type, time to live, length of the data.
_SERVICE_HEADER = struct.Struct("!4xH")  # The port, after the priority and the weight.
_QUESTION_TAIL_BYTES = 4


class Record(Struct, frozen=True):
    name: str
    is_goodbye: bool  # Its time to live is zero, which withdraws it.


class AddressRecord(Record, frozen=True):
    address: bytes


class PointerRecord(Record, frozen=True):
    alias: str


class ServiceRecord(Record, frozen=True):
    server: str
    port: int


class TextRecord(Record, frozen=True):
    text: bytes


class Response(Struct):
    records: list[Record] = []
    is_whole: bool = True  # No record was lost, unless of a type that we do not use.


class _Malformed(Exception):
    pass


_UNREADABLE = (_Malformed, IndexError, struct.error)


def parse_response(packet: bytes) -> Response:
    """A query gives no records, though it may carry those that the asker already knows."""
    packet, response = packet[:MAX_PACKET_BYTES], Response()
    try:
        flags, questions, *sections = _HEADER.unpack_from(packet)
        if not flags & IS_RESPONSE:
            return response
        offset = _HEADER.size
        for _ in range(questions):
            offset = _read_name(packet, offset)[1] + _QUESTION_TAIL_BYTES
        for _ in range(sum(sections)):
            name, offset = _read_name(packet, offset)
            kind, ttl, length = _RECORD_HEADER.unpack_from(packet, offset)
            start = offset + _RECORD_HEADER.size
            if (offset := start + length) > len(packet):
                raise _Malformed
            try:
                if record := _read_record(packet, start, offset, kind, name, not ttl):
                    response.records.append(record)
            except _UNREADABLE:
                response.is_whole = False
    except _UNREADABLE:  # There is no telling where the next record starts.
        response.is_whole = False
    return response


def _read_record(
    packet: bytes, start: int, end: int, kind: int, name: str, is_goodbye: bool
) -> Record | None:
    def name_at(offset: int) -> str:
        target, after = _read_name(packet, offset)
        if after != end:
            raise _Malformed
        return target

    if kind in ADDRESS_BYTES:
        if end - start != ADDRESS_BYTES[kind]:
            raise _Malformed
        return AddressRecord(name, is_goodbye, packet[start:end])
    if kind in (TYPE_PTR, TYPE_CNAME):
        return PointerRecord(name, is_goodbye, name_at(start))
    if kind == TYPE_SRV:
        (port,) = _SERVICE_HEADER.unpack_from(packet, start)
        return ServiceRecord(name, is_goodbye, name_at(start + _SERVICE_HEADER.size), port)
    if kind == TYPE_TXT:
        return TextRecord(name, is_goodbye, packet[start:end])
    return None


def _read_name(packet: bytes, offset: int) -> tuple[str, int]:
    """The name, with its final dot, and the offset of what follows it."""
    labels: list[bytes] = []
    after_pointers: list[int] = []
    size = 1
    while length := packet[offset]:
        if length <= MAX_LABEL_BYTES:
            labels.append(packet[offset + 1 : offset + 1 + length])
            offset, size = offset + 1 + length, size + 1 + length
        else:
            after_pointers.append(offset + 2)
            offset = (length << 8 | packet[offset + 1]) - IS_POINTER
        if offset < 0 or size > MAX_NAME_BYTES or len(after_pointers) > MAX_POINTERS:
            raise _Malformed
    name = b".".join(labels).decode(errors="replace") + "."
    return name, after_pointers[0] if after_pointers else offset + 1
