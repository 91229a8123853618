"""Trust anchors: IANA's for the root, or those of a file."""

import re

import dns.dnssec
import dns.exception
import dns.rdatatype
import dns.zonefile
from dns.name import Name
from dns.rdtypes.ANY.DS import DS

from netscli.core.errors import InvalidInput
from netscli.core.text import capped

# KSK-2017 and KSK-2024, from https://data.iana.org/root-anchors/root-anchors.xml.
IANA_ROOT = """
. IN DS 20326 8 2 E06D44B80B8F1D39A95C0B0D7C65D08458E880409BBC683457104237C7F8EC8D
. IN DS 38696 8 2 683D2D0ACB8C9B712A1948B27F741219298D0A450D612C483AF444A4C0FB2B16
"""
MAX_FILE_CHARACTERS = 65_536
_BIND_ANCHOR = re.compile(
    r'(?<![^\s{;])"?([\w.-]+)"?\s+(?:static|initial)-(key|ds)\s+(\d+\s+\d+\s+\d+)\s+"([^"]*)"'
)
# Strings are matched too, since a key in Base64 may hold //.
_BIND_COMMENT = re.compile(r'("[^"]*")|/\*.*?(?:\*/|\Z)|(?:#|//)[^\n]*', re.S)

Anchors = dict[Name, list[DS]]


def parse_anchors(text: str, source: str) -> Anchors:
    """DS or DNSKEY records as in a zone file, or BIND's `trust-anchors` statement."""
    advice = "Give DS or DNSKEY records, as in a zone file."
    if len(text) > MAX_FILE_CHARACTERS:
        raise InvalidInput(f"{source} has over {MAX_FILE_CHARACTERS:,} characters. {advice}")
    lines = [
        line.strip() for line in text.splitlines() if not line.lstrip().startswith(("#", "//"))
    ]
    statements = _BIND_COMMENT.sub(r"\1 ", "\n".join(lines))
    lines = [
        f"{name} {'DS' if kind == 'ds' else 'DNSKEY'} {numbers} {''.join(data.split())}"
        for name, kind, numbers, data in _BIND_ANCHOR.findall(statements)
    ] or lines
    anchors: Anchors = {}
    try:
        for rrset in dns.zonefile.read_rrsets("\n".join(lines), rdclass=None, default_ttl=0):
            for record in rrset:
                if rrset.rdtype == dns.rdatatype.DNSKEY:
                    record = dns.dnssec.make_ds(rrset.name, record, "SHA256")
                if isinstance(record, DS):
                    anchors.setdefault(rrset.name, []).append(record)
    except (dns.exception.DNSException, ValueError) as error:
        detail = capped(str(error).replace("<input>:", "line ").rstrip("."), 120)
        raise InvalidInput(f"{source} is not a trust anchor: {detail}. {advice}") from None
    if not anchors:
        raise InvalidInput(f"{source} holds no trust anchor. {advice}")
    return anchors
