"""Validates a reply by a chain of signatures from a trust anchor (RFC 4035, 5)."""

from collections.abc import Callable, Sequence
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
from dns.rdatatype import CNAME, DNAME, DNSKEY, DS, NSEC, NSEC3, RRSIG, SOA, RdataType
from dns.rrset import RRset

from netscli.core.protocols.dns_denial import Absence
from netscli.core.protocols.dns_errors import is_referral
from netscli.core.text import some_of
from netscli.features.dns.anchors import Anchors
from netscli.features.dns.records import text_of
from netscli.features.dns.signatures import (
    MAX_KEYS,
    MAX_RRSETS,
    Bogus,
    Insecure,
    NotSecure,
    SignedZone,
    Untestable,
    find,
    is_expanded,
    signatures_of,
    verified_denial,
    verify,
    zone_label,
)

ALGORITHMS = frozenset({5, 7, 8, 10, 13, 14, 15, 16})  # RSA, ECDSA and EdDSA.
DIGESTS = frozenset({1, 2, 4})  # SHA-1, SHA-256 and SHA-384.
ZONE_KEY, REVOKED = 0x100, 0x80


class Validator:
    """`fetch` gives a reply with its signatures, or raises `Untestable`."""

    def __init__(self, anchors: Anchors, fetch: Callable[[Name, str], Message]) -> None:
        self._anchors, self._fetch = anchors, fetch

    def validate(self, reply: Message) -> str:
        """Why the reply is secure. Otherwise it raises the worst finding."""
        question = reply.question[0]
        if question.rdtype == RRSIG:
            raise Untestable("signatures are not themselves signed. Ask for the type they cover")
        rrsets = [rrset for rrset in reply.answer if rrset.rdtype != RRSIG]
        if len(rrsets) > MAX_RRSETS:
            raise Untestable(f"the answer has more than {MAX_RRSETS} sets of records")
        reasons, findings = list[str](), list[NotSecure]()
        for rrset in rrsets:
            try:
                if not _is_made_from_a_dname(rrset, rrsets):
                    reasons.append(self._validate_records(rrset, reply))
            except NotSecure as finding:
                findings.append(finding)
        try:
            if name := _unanswered(rrsets, question.name, question.rdtype):
                reasons = [self._validate_denial(name, question.rdtype, reply)]
        except NotSecure as finding:
            findings.append(finding)
        if findings:
            raise min(
                findings, key=lambda one: ("bogus", "could not test", "insecure").index(one.status)
            )
        return "; ".join(dict.fromkeys(reasons))

    def _validate_records(self, rrset: RRset, reply: Message) -> str:
        zone = self._signer_zone(rrset.name, rrset.rdtype, signatures_of(rrset, reply.answer))
        signature = verify(rrset, reply.answer, zone, may_be_expanded=True)
        if is_expanded(rrset, signature):  # Then no closer name may exist.
            denial = verified_denial(reply, zone, rrset.name)
            absence = denial.cover(rrset.name.split(signature.labels + 2)[1])
            if absence == "opt_out":
                raise Insecure(
                    f"the wildcard for {text_of(rrset.name)} is in an NSEC3 opt-out span"
                )
            if absence is None:
                raise Bogus(f"no {denial.kind} record lets a wildcard answer {text_of(rrset.name)}")
        return _chain(zone)

    def _validate_denial(self, name: Name, rdtype: RdataType, reply: Message) -> str:
        is_resolver, has_denial = reply.flags & dns.flags.RA, reply.rcode() or _has_soa(reply)
        if is_referral(reply) or not (is_resolver or has_denial):
            raise Untestable(f"the server does not answer for {text_of(name)}. Ask a resolver")
        proofs = [rrset for rrset in reply.authority if rrset.rdtype in (SOA, NSEC, NSEC3)]
        signatures = [one for rrset in proofs for one in signatures_of(rrset, reply.authority)]
        zone = self._signer_zone(name, rdtype, signatures)
        denial = verified_denial(reply, zone, name)
        absence, is_nxdomain = denial.absence(name, rdtype), reply.rcode() == dns.rcode.NXDOMAIN
        claim = (
            "does not exist" if is_nxdomain else f"has no {dns.rdatatype.to_text(rdtype)} record"
        )
        if absence == "opt_out":
            raise Insecure(
                f"{zone_label(zone.name)} uses NSEC3 opt-out, so it cannot prove that "
                f"{text_of(name)} {claim}"
            )
        if absence is None or (absence == "no_name") != is_nxdomain:
            raise Bogus(f"the {denial.kind} records do not prove that {text_of(name)} {claim}")
        return f"{denial.kind} proves that {text_of(name)} {claim}; {_chain(zone)}"

    def _signer_zone(self, name: Name, rdtype: RdataType, signatures: Sequence[Any]) -> SignedZone:
        """The zone that signed records of this name, or else the one that should have."""
        if rdtype == DS and name != dns.name.root:
            name = name.parent()
        anchor = max(filter(name.is_subdomain, self._anchors), key=len, default=None)
        if anchor is None:
            raise Untestable(f"no trust anchor is at or above {text_of(name)}")
        signers = [one.signer for one in signatures if name.is_subdomain(one.signer)]
        name = max((one for one in signers if one.is_subdomain(anchor)), key=len, default=name)
        zone = self._keys(anchor, self._anchors[anchor], None)
        for depth in range(len(anchor) + 1, len(name) + 1):
            child = name.split(depth)[1]
            reply = self._fetch(child, "DS")
            if delegation := find(reply.answer, child, DS):
                verify(delegation, reply.answer, zone)
                zone = self._keys(child, list(delegation), zone)
            elif find(reply.answer, child, CNAME):
                continue  # An alias is no zone cut.
            elif self._absence_of_ds(child, reply, zone) == "no_name":
                break
        return zone

    def _absence_of_ds(self, child: Name, reply: Message, parent: SignedZone) -> Absence:
        denial = verified_denial(reply, parent, child)
        absence, cut = denial.absence(child, DS), f"{zone_label(parent.name)} has no DS record for"
        if absence == "unsigned_delegation":
            raise Insecure(f"unsigned delegation: {cut} {text_of(child)}, as {denial.kind} proves")
        if absence == "opt_out":
            raise Insecure(f"unsigned delegation: {cut} {text_of(child)} (NSEC3 opt-out)")
        if absence is None:
            raise Bogus(f"the {denial.kind} records do not prove that {cut} {text_of(child)}")
        return absence

    def _keys(self, name: Name, vouchers: Sequence[Any], parent: SignedZone | None) -> SignedZone:
        """The zone's keys, once one that a DS record vouches for has signed them."""
        label = zone_label(name)
        usable = [ds for ds in vouchers if ds.algorithm in ALGORITHMS and ds.digest_type in DIGESTS]
        if not usable:
            finding = Insecure if parent else Untestable
            raise finding(f"the DS records of {label} use only unsupported algorithms")
        usable = [ds for ds in usable if ds.digest_type != 1] or usable  # RFC 4509, 3.
        answer = self._fetch(name, "DNSKEY").answer
        published = find(answer, name, DNSKEY)
        if not parent and not (published and signatures_of(published, answer)):
            raise Untestable(
                f"the server gives no signed keys for {label}: it drops DNSSEC records, or "
                f"{label} is unsigned here. Try another server"
            )
        if not published:
            raise Bogus(f"missing key: {label} has a DS record in its parent, and no DNSKEY")
        keys = zone_keys(published)
        entry = [key for key in keys if any(_vouches(ds, name, key) for ds in usable)]
        if not entry:
            whose = (
                f"DS mismatch: the DS in {zone_label(parent.name)}"
                if parent
                else "the trust anchor"
            )
            raise Bogus(
                f"{whose} (key {some_of([ds.key_tag for ds in usable])}) matches no DNSKEY of "
                f"{label} ({some_of(sorted(map(dns.dnssec.key_id, keys)))})"
            )
        signature = verify(
            published, answer, SignedZone(name, dns.rdataset.from_rdata_list(0, entry), ())
        )
        chain = (*(parent.chain if parent else ()), f"{label} (key {signature.key_tag})")
        return SignedZone(name, dns.rdataset.from_rdata_list(0, keys), chain)


def zone_keys(published: RRset) -> list[Any]:
    return [key for key in published if key.flags & (ZONE_KEY | REVOKED) == ZONE_KEY][:MAX_KEYS]


def _vouches(ds: Any, zone: Name, key: Any) -> bool:
    return ds.key_tag == dns.dnssec.key_id(key) and bool(
        ds == dns.dnssec.make_ds(zone, key, ds.digest_type, policy=dns.dnssec.allow_all_policy)
    )


def _chain(zone: SignedZone) -> str:
    return f"signed from the trust anchor down: {', '.join(zone.chain)}"


def _has_soa(reply: Message) -> bool:
    return any(rrset.rdtype == SOA for rrset in reply.authority)


def _is_made_from_a_dname(alias: RRset, rrsets: Sequence[RRset]) -> bool:
    """Such a CNAME is unsigned, and as good as its DNAME (RFC 6672, 5.3.1)."""
    return alias.rdtype == CNAME and any(
        alias.name.relativize(dname.name) == alias[0].target.relativize(dname[0].target)
        for dname in rrsets
        if dname.rdtype == DNAME and alias.name != dname.name
        if alias.name.is_subdomain(dname.name)
    )


def _unanswered(rrsets: Sequence[RRset], name: Name, rdtype: RdataType) -> Name | None:
    """The name at the end of the aliases, unless it has records of the type."""
    for _ in range(len(rrsets) + 1):
        if find(rrsets, name, rdtype):
            return None
        if not (alias := find(rrsets, name, CNAME)):
            return name
        name = alias[0].target
    raise Untestable("the aliases loop")
