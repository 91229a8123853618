"""The question and the answer of a DNS, mDNS or LLMNR message."""

from collections.abc import Iterator
from typing import Any

from dns.opcode import Opcode

from netscli.core.capture.dns_summary import ERRORS, HEADER_BYTES, UNREADABLE, question, type_name
from netscli.core.capture.scapy_loader import scapy

MX, TXT, SRV, SOA = 15, 16, 33, 6
ADDRESS_OR_NAME = (1, 28, 2, 5, 12, 39)  # A, AAAA, NS, CNAME, PTR, DNAME.


def size_over_tcp(start: bytes) -> int:
    """With its length prefix, or 0 if a message cannot begin like this."""
    return 2 + int.from_bytes(start[:2]) if int.from_bytes(start[6:8]) <= 1 else 0


def summary_over_tcp(stream: bytes) -> str | None:
    size = size_over_tcp(stream)
    return summary(stream[2:size]) if size <= len(stream) else None


def summary(data: bytes) -> str | None:
    if len(data) < HEADER_BYTES:
        return None
    if data[5] and question(data) == UNREADABLE:  # scapy takes a name that loops for ".".
        return None
    # The last two sections are not shown, so their counts are cleared. Where the data ends early,
    # scapy quietly gives its defaults, but it then uses up the byte that is added here.
    message = scapy("layers.dns").DNS(data[:8] + bytes(4) + data[HEADER_BYTES:] + b"\0")
    if not message.payload:
        return None
    kind = "response" if message.qr else "query"
    if message.opcode:
        kind = Opcode.to_text(message.opcode).lower() + (" response" if message.qr else "")
    return f"DNS {kind} {', '.join(_parts(message))}".strip()


def _parts(message: Any) -> Iterator[str]:
    for asked in message.qd:
        yield f"{type_name(asked.qtype)} {_text(asked.qname)}"
    if message.rcode:
        yield ERRORS.get(message.rcode, f"error {message.rcode}")
    elif message.tc:
        yield "truncated"
    elif message.qr and not message.an and not message.opcode:
        yield "no answer"
    for record in message.an:
        yield f"{type_name(record.type)} {_value(record)}".strip()


def _value(record: Any) -> str:
    if record.type in ADDRESS_OR_NAME:
        return _text(record.fields.get("rdata") or "")
    if record.type == MX:
        return f"{record.preference} {_text(record.exchange)}"
    if record.type == SRV:
        return f"{record.priority} {record.weight} {record.port} {_text(record.target)}"
    if record.type == TXT:
        return " ".join(f'"{_text(string)}"' for string in record.rdata)
    return f"{_text(record.mname)} {record.serial}" if record.type == SOA else ""


def _text(value: str | bytes) -> str:
    return value if isinstance(value, str) else value.decode(errors="replace")
