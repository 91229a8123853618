"""Checks the signatures on one set of records, or on a denial, with a zone's trusted keys."""

import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import dns.dnssec
import dns.exception
import dns.flags
import dns.name
import dns.rcode
import dns.rdataset
import dns.rdatatype
from dns.message import Message
from dns.name import Name
from dns.rdatatype import NSEC, NSEC3, RRSIG, SOA, RdataType
from dns.rrset import RRset
from msgspec import Struct

from netscli.core.protocols.dns_denial import Denial, Nsec3Denial, NsecDenial
from netscli.core.protocols.dns_errors import why_out_of_date
from netscli.core.results import DnssecStatus
from netscli.core.text import some_of
from netscli.features.dns.records import text_of

# A hostile zone can make a validator work without end (CVE-2023-50387, CVE-2023-50868).
MAX_SIGNATURES, MAX_KEYS, MAX_RRSETS, MAX_NSEC3_ITERATIONS = 8, 32, 32, 150


class NotSecure(Exception):
    status: DnssecStatus


class Insecure(NotSecure):
    status = "insecure"


class Untestable(NotSecure):
    status = "could not test"


class Bogus(NotSecure):
    status = "bogus"


class MissingSignature(Bogus):
    def __init__(self, what: str, zone: Name) -> None:
        super().__init__(f"missing signature: {what} has none, though {zone_label(zone)} is signed")
        self.zone = zone


class SignedZone(Struct, frozen=True):
    name: Name
    keys: dns.rdataset.Rdataset
    chain: tuple[str, ...]  # Each zone from the anchor down, with the key that vouches for it.


def zone_label(zone: Name) -> str:
    return "the root" if zone == dns.name.root else text_of(zone)


def verify(
    rrset: RRset, section: Sequence[RRset], zone: SignedZone, *, may_be_expanded: bool = False
) -> Any:
    """The signature that holds."""
    what = f"the {dns.rdatatype.to_text(rrset.rdtype)} record of {zone_label(rrset.name)}"
    if not (signatures := signatures_of(rrset, section)):
        raise MissingSignature(what, zone.name)
    tags = set(map(dns.dnssec.key_id, zone.keys))
    own = [one for one in signatures if one.signer == zone.name and one.key_tag in tags]
    if not own or not rrset.name.is_subdomain(zone.name):
        signers = some_of(sorted({f"key {one.key_tag}" for one in signatures}))
        raise Bogus(
            f"unknown key: {what} is signed by {signers}, not trusted for {zone_label(zone.name)}"
        )
    for signature in own[:MAX_SIGNATURES]:
        if may_be_expanded or not is_expanded(rrset, signature):
            with suppress(dns.exception.DNSException, ValueError):
                dns.dnssec.validate_rrsig(rrset, signature, {zone.name: zone.keys})
                return signature
    if fault := why_out_of_date(own, time.time()):
        raise Bogus(f"the signature on {what} {fault}")
    raise Bogus(f"bad signature: {what} is not what was signed")


def verified_denial(reply: Message, zone: SignedZone, name: Name) -> Denial:
    """The zone's verified NSEC or NSEC3 records. After an alias, the reply may hold another's."""

    def is_the_zones(rrset: RRset) -> bool:
        signers = {signature.signer for signature in signatures_of(rrset, reply.authority)}
        return zone.name in signers if signers else rrset.name.is_subdomain(zone.name)

    rrsets = [rrset for rrset in reply.authority if rrset.rdtype in (NSEC, NSEC3)]
    if not (rrsets := list(filter(is_the_zones, rrsets[:MAX_RRSETS]))):
        raise MissingSignature(f"the denial for {text_of(name)}", zone.name)
    soa = find(reply.authority, zone.name, SOA)
    for rrset in [soa, *rrsets] if soa else rrsets:
        verify(rrset, reply.authority, zone)
    if not (hashed := [rrset for rrset in rrsets if rrset.rdtype == NSEC3]):
        return NsecDenial(rrsets)
    denial = Nsec3Denial(hashed, zone.name)
    if denial.iterations > MAX_NSEC3_ITERATIONS:  # RFC 9276, 3.2.
        raise Insecure(
            f"{zone_label(zone.name)} hashes names {denial.iterations:,} times for NSEC3, "
            f"and validators stop at {MAX_NSEC3_ITERATIONS}"
        )
    return denial


def find(section: Sequence[RRset], name: Name, rdtype: RdataType) -> RRset | None:
    return next((one for one in section if (one.name, one.rdtype) == (name, rdtype)), None)


def signatures_of(rrset: RRset, section: Sequence[RRset]) -> list[Any]:
    wanted = (rrset.name, RRSIG, rrset.rdtype)
    return [
        one for sigs in section if (sigs.name, sigs.rdtype, sigs.covers) == wanted for one in sigs
    ]


def is_expanded(rrset: RRset, signature: Any) -> bool:
    """Whether a wildcard made it. The count of labels leaves out the root and a leading `*`."""
    return bool(signature.labels < len(rrset.name) - 1 - rrset.name.is_wild())
