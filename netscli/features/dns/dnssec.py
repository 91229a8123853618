"""The DNSSEC verdict on an answer: our own validation, and the resolver's word where it helps."""

from functools import cache, partial

import dns.dnssec
import dns.name
import dns.rdatatype
from dns.message import Message
from dns.name import Name
from msgspec.structs import replace

from netscli.capability.inputs import path_of, read_text
from netscli.core.protocols.dns_errors import is_referral
from netscli.core.protocols.dns_query import DnsReply, Nameserver, Question, Unanswered, ask_in_turn
from netscli.core.run import Run
from netscli.features.dns.anchors import IANA_ROOT, Anchors, parse_anchors
from netscli.features.dns.answers import DnssecVerdict, TypeAnswer
from netscli.features.dns.signatures import MissingSignature, NotSecure, Untestable, zone_label
from netscli.features.dns.validator import Validator, zone_keys

FOREIGN_ROOT = (
    "The root's keys here are not IANA's: this network has a root of its own, or replies are "
    "forged. Give its key with --trust-anchor FILE"
)


class DnssecJudge:
    def __init__(self, anchor_file: str | None, run: Run) -> None:
        self._run, self._uses_iana = run, anchor_file is None
        text = IANA_ROOT if anchor_file is None else read_text(str(path_of(anchor_file)), run)
        self._anchors = parse_anchors(text, anchor_file or "IANA's anchor")
        self._fetch = cache(self._fetch_afresh)

    def verdict(self, answer: TypeAnswer) -> DnssecVerdict:
        if answer.failed or not answer.reply:
            return DnssecVerdict("could not test", "there is no answer to validate")
        reply = answer.reply
        if own_root := self._root_other_than_ianas(reply.server):
            return self._without_an_anchor(answer.question, reply, own_root)
        verdict = self._validate(reply, self._anchors)
        if verdict.status == "could not test":
            opinion, _ = self._resolvers_word(answer.question, reply.server)
            return replace(verdict, reason=f"{verdict.reason}. {opinion}")
        return verdict

    def _validate(self, reply: DnsReply, anchors: Anchors) -> DnssecVerdict:
        validator = Validator(anchors, partial(self._fetch, reply.server))
        try:
            return DnssecVerdict("secure", validator.validate(reply.message))
        except MissingSignature as finding:
            if finding.zone == dns.name.root and len(reply.message.question[0].name) > 2:
                reason = (
                    "the root gives no signed delegation for this name, nor proof of an unsigned "
                    "one, as happens with a private domain such as lan"
                )
                return DnssecVerdict("could not test", reason)
            is_local = {"aa", "ra"} <= set(reply.flags)
            hint = (
                ". The resolver answers from its own data, as for an override" if is_local else ""
            )
            return DnssecVerdict("bogus", f"{finding}{hint}")
        except NotSecure as finding:
            return DnssecVerdict(finding.status, str(finding))

    def _root_other_than_ianas(self, server: Nameserver) -> Anchors | None:
        """Its keys as anchors, with which to find faults. They can make nothing secure."""
        root = dns.name.root
        try:
            answer = self._fetch(server, root, "DNSKEY").answer if self._uses_iana else []
        except Untestable:
            return None
        keys = [
            dns.dnssec.make_ds(root, key, "SHA256")
            for rrset in answer
            if (rrset.name, rrset.rdtype) == (root, dns.rdatatype.DNSKEY)
            for key in zone_keys(rrset)
        ]
        return {root: keys} if keys and not set(keys) & set(self._anchors[root]) else None

    def _without_an_anchor(
        self, question: Question, reply: DnsReply, root: Anchors
    ) -> DnssecVerdict:
        """A fault is the verdict only if the resolver, which may have the anchor, agrees."""
        found = self._validate(reply, root)
        opinion, implied = self._resolvers_word(question, reply.server)
        if found.status == "secure":
            reason = "the signatures hold up to the root, but no trust anchor vouches for it"
            found = DnssecVerdict("could not test", reason)
        status = found.status if found.status == implied else "could not test"
        return DnssecVerdict(status, f"{found.reason}. {opinion}. {FOREIGN_ROOT}")

    def _resolvers_word(self, question: Question, server: Nameserver) -> tuple[str, str | None]:
        """What the server does with checking on, and the verdict that this bears out."""
        try:
            reply = ask_in_turn([server], replace(question, unchecked=False), self._run)
        except Unanswered as error:
            rejects = error.reply and error.reply.rcode == "SERVFAIL"
            return f"With checking on: {error}", "bogus" if rejects else None
        if "ad" in reply.flags:
            return (
                f"{server.label} says that it validated the answer (AD), which is only its word",
                None,
            )
        return f"{server.label} does not claim to have validated the answer", "insecure"

    def _fetch_afresh(self, server: Nameserver, name: Name, kind: str) -> Message:
        missing = f"could not get the {kind} records of {zone_label(name)}"
        try:
            reply = ask_in_turn([server], Question(name, kind, unchecked=True), self._run)
        except Unanswered as error:
            raise Untestable(f"{missing}: {error}") from None
        if is_referral(reply.message):
            raise Untestable(f"{missing}: {server.label} is not a resolver")
        return reply.message
