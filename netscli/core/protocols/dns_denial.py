"""What NSEC (RFC 4035, 5.4) and NSEC3 (RFC 5155, 8) records prove to be absent. Pure.

The caller has verified their signatures.
"""

from abc import ABC, abstractmethod
from base64 import b32hexencode
from collections.abc import Iterator, Sequence
from typing import Any, Literal

import dns.dnssec
from dns.name import Name
from dns.rdatatype import CNAME, DNAME, DS, NS, SOA
from dns.rrset import RRset

OPT_OUT = 1

# "opt_out" proves only that no signed name is there: an unsigned delegation may be.
Absence = Literal["no_name", "no_type", "unsigned_delegation", "opt_out"]


class Denial(ABC):
    kind: str

    @abstractmethod
    def types_at(self, name: Name) -> set[int] | None:
        """None unless a record shows that the name exists."""

    @abstractmethod
    def cover(self, name: Name) -> Absence | None:
        """What a record whose span holds the name says of it."""

    @abstractmethod
    def closest_encloser(self, name: Name) -> Name | None:
        """The longest ancestor that is shown to exist."""

    def absence(self, name: Name, record_type: int) -> Absence | None:
        """None if the records do not prove that the name lacks this type."""
        if (types := self.types_at(name)) is not None:
            if types & {record_type, CNAME}:
                return None
            # At a zone cut the parent speaks for DS alone, and the child for all but DS.
            if _is_delegation(types):
                return "unsigned_delegation" if record_type == DS else None
            return None if record_type == DS and SOA in types and len(name) > 1 else "no_type"
        if (encloser := self.closest_encloser(name)) is None:
            return None
        if (next_closer := self.cover(name.split(len(encloser) + 1)[1])) != "no_name":
            return next_closer
        wildcard = Name((b"*", *encloser.labels))
        if (types := self.types_at(wildcard)) is not None:
            return None if types & {record_type, CNAME} else "no_type"
        return "no_name" if self.cover(wildcard) else None


class NsecDenial(Denial):
    kind = "NSEC"

    def __init__(self, rrsets: Sequence[RRset]) -> None:
        self._records = {rrset.name: rrset[0] for rrset in rrsets}

    def types_at(self, name: Name) -> set[int] | None:
        if name in self._records:
            return _types(self._records[name])
        has_descendant = any(end.is_subdomain(name) for _, end in self._spans(name))
        return set() if has_descendant else None

    def cover(self, name: Name) -> Absence | None:
        return "no_name" if any(self._spans(name)) and self.types_at(name) is None else None

    def closest_encloser(self, name: Name) -> Name | None:
        shared = [name.fullcompare(end)[2] for span in self._spans(name) for end in span]
        return name.split(max(shared))[1] if shared else None

    def _spans(self, name: Name) -> Iterator[tuple[Name, Name]]:
        for owner, record in self._records.items():
            is_elsewhere = name.is_subdomain(owner) and _ends_the_zone(_types(record))
            if _between(owner, name, record.next) and not is_elsewhere:
                yield owner, record.next


class Nsec3Denial(Denial):
    kind = "NSEC3"

    def __init__(self, rrsets: Sequence[RRset], zone: Name) -> None:
        first = rrsets[0][0]
        self._zone, self._salt, self.iterations = zone, first.salt, first.iterations
        self._records = {
            rrset.name[0].upper(): record
            for rrset in rrsets
            if rrset.name.labels[1:] and rrset.name.parent() == zone
            if (record := rrset[0]).algorithm == 1 and record.flags <= OPT_OUT
            if (record.salt, record.iterations) == (self._salt, self.iterations)
        }

    def types_at(self, name: Name) -> set[int] | None:
        record = self._records.get(self._hash(name))
        return None if record is None else _types(record)

    def cover(self, name: Name) -> Absence | None:
        hashed = self._hash(name)
        for owner, record in self._records.items():
            if _between(owner, hashed, b32hexencode(record.next)):
                return "opt_out" if record.flags & OPT_OUT else "no_name"
        return None

    def closest_encloser(self, name: Name) -> Name | None:
        while len(name) > len(self._zone):
            if (types := self.types_at(name := name.parent())) is not None:
                return None if _ends_the_zone(types) else name
        return None

    def _hash(self, name: Name) -> bytes:
        return dns.dnssec.nsec3_hash(name, self._salt, self.iterations, 1).encode()


def _between(start: Any, value: Any, end: Any) -> bool:
    """The last record of a zone points back to the first."""
    return bool(start < value < end if start < end else value > start or value < end)


def _types(record: Any) -> set[int]:
    return {
        window * 256 + bit
        for window, bitmap in record.windows
        for bit in range(8 * len(bitmap))
        if bitmap[bit // 8] & 0x80 >> bit % 8
    }


def _is_delegation(types: set[int]) -> bool:
    return NS in types and SOA not in types


def _ends_the_zone(types: set[int]) -> bool:
    """Such a record says nothing of the names below its own (RFC 6840, 4.1)."""
    return _is_delegation(types) or DNAME in types
