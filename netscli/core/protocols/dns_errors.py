"""What a DNS reply says of its own failure. Pure."""

from collections.abc import Sequence
from datetime import UTC, datetime

import dns.edns
import dns.flags
import dns.message
import dns.rdatatype
from dns.rdtypes.ANY.RRSIG import RRSIG

from netscli.core.text import capped, printable

MAX_EXTENDED_ERRORS = 3
# The codes of RFC 8914.
BLOCKING_ERRORS = frozenset({4, 15, 16, 17})
DNSSEC_ERRORS = frozenset({1, 2, 5, 6, 7, 8, 9, 10, 11, 12})
UPSTREAM_ERRORS = frozenset({14, 22, 23})
PROHIBITED_ERROR = 18


def extended_errors(reply: dns.message.Message) -> dict[int, str]:
    """The words of each extended error, by its code."""
    options = [option for option in reply.options if isinstance(option, dns.edns.EDEOption)]
    errors = {}
    for option in options[:MAX_EXTENDED_ERRORS]:
        meaning = dns.edns.EDECode.to_text(option.code).replace("_", " ").lower()
        meaning = f"extended error {meaning}" if meaning.isdigit() else meaning
        meaning = meaning.replace("dns", "DNS").replace("DNSsec", "DNSSEC")
        text = capped(printable(option.text or ""))
        errors[int(option.code)] = f"{meaning}: {text}" if text else meaning
    return errors


def signature_fault(reply: dns.message.Message, now: float) -> str | None:
    """Why no signature of some record is in date. The signatures themselves are not verified."""
    for rrset in (*reply.answer, *reply.authority):
        if rrset.rdtype == dns.rdatatype.RRSIG and (fault := why_out_of_date(list(rrset), now)):
            return f"its signature {fault}"
    return None


def why_out_of_date(signatures: Sequence[RRSIG], now: float) -> str | None:
    if (end := max(signature.expiration for signature in signatures)) < now:
        return f"expired on {_date(end)}"
    if (start := min(signature.inception for signature in signatures)) > now:
        return f"is not valid until {_date(start)}"
    return None


def is_referral(reply: dns.message.Message) -> bool:
    """Whether the server names others to ask, in place of an answer (RFC 2308, 2.2)."""
    kinds = {rrset.rdtype for rrset in reply.authority}
    points_away = dns.rdatatype.NS in kinds and dns.rdatatype.SOA not in kinds
    return points_away and not reply.answer and not reply.flags & (dns.flags.AA | dns.flags.RA)


def _date(timestamp: int) -> str:
    return f"{datetime.fromtimestamp(timestamp, UTC):%Y-%m-%d %H:%M} UTC"
