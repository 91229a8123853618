"""Replies as rows, with values spelled our way or dig's. Pure."""

import re
from collections.abc import Iterable
from typing import Any

import dns.name
import dns.rdata
import dns.rdatatype
import dns.rdtypes.txtbase
from dns.rrset import RRset

from netscli.core.protocols.dns_errors import extended_errors
from netscli.core.protocols.dns_query import DnsReply
from netscli.core.results import DnsRecord, milliseconds
from netscli.core.text import capped

MAX_VALUE_CHARACTERS = 4096  # Room for a DKIM key, which is useless when cut.
DIG_CHUNK_CHARACTERS = 56
# The number of fields before the hexadecimal one, which dig writes in capitals.
_FIELDS_BEFORE_HEX = {
    "DS": 3, "CDS": 3, "DLV": 3, "TLSA": 3, "SMIMEA": 3, "ZONEMD": 3, "NSEC3PARAM": 3, "SSHFP": 2,
}  # fmt: skip
_UNQUOTED_PARAMETER = re.compile(r'(?<= )(mandatory|port|ipv[46]hint|ech)="([^" ]*)"')


def text_of(name: dns.name.Name) -> str:
    return name.to_text(omit_final_dot=True)


def records_of(
    rrsets: Iterable[RRset], reply: DnsReply, *, named: bool, as_dig: bool
) -> list[DnsRecord]:
    return [
        row(
            text_of(rrset.name),
            dns.rdatatype.to_text(rrset.rdtype),
            reply,
            named=named,
            value=dig_value(rdata) if as_dig else capped(_value(rdata), MAX_VALUE_CHARACTERS),
            ttl_seconds=rrset.ttl,
        )
        for rrset in rrsets
        for rdata in rrset
    ]


def row(name: str, kind: str, reply: DnsReply | None, *, named: bool, **fields: Any) -> DnsRecord:
    """Without a `value`, it stands for an answer that has no record."""
    if reply:
        fields |= {
            "server": reply.server.target.label,
            "port": reply.server.target.port,
            "transport": reply.transport,
            "rcode": reply.rcode,
            "flags": reply.flags,
            "extended_errors": list(extended_errors(reply.message).values()),
            "rtt_ms": milliseconds(reply.rtt_s),
        }
    fields.setdefault("value", "")
    source: Any = "server" if named else "system"
    return DnsRecord(record_type=kind, name=name, resolver_source=source, **fields)


def _value(rdata: dns.rdata.Rdata) -> str:
    if isinstance(rdata, dns.rdtypes.txtbase.TXTBase):
        return b"".join(rdata.strings).decode(errors="replace") or '""'
    if isinstance(rdata, dns.rdata.GenericRdata):
        return rdata.to_text(chunksize=0)
    # Relative to the root, a name loses its final dot and the root itself becomes "@".
    text = rdata.to_text(origin=dns.name.root, relativize=True, chunksize=0)
    return " ".join("." if word == "@" else word for word in text.split(" "))


def dig_value(rdata: dns.rdata.Rdata) -> str:
    kind, text = dns.rdatatype.to_text(rdata.rdtype), rdata.to_text(chunksize=DIG_CHUNK_CHARACTERS)
    if isinstance(rdata, dns.rdata.GenericRdata):
        return text.upper().rstrip()
    if kind in ("SVCB", "HTTPS"):
        return _UNQUOTED_PARAMETER.sub(r"\1=\2", text)
    if count := _FIELDS_BEFORE_HEX.get(kind):
        *fields, digits = text.split(" ", count)
        return " ".join([*fields, digits.upper()])
    return text
