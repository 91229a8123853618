"""DNS, DNSSEC and mDNS."""

import time
from functools import cache
from types import SimpleNamespace

import dns.dnssec
import dns.edns
import dns.exception
import dns.message
import dns.name
import dns.rrset
import msgspec
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from dns.rdatatype import RRSIG

from netscli.core.protocols import dns_errors, mdns
from netscli.core.protocols.dns import _reply_to
from netscli.core.protocols.dns_query import DnsReply, Nameserver
from netscli.core.protocols.mdns_records import parse_response
from netscli.core.scanners.dns_sd import Directory
from netscli.features.dns import anchors, answers, records
from netscli.features.dns.validator import Validator
from tests.features.listen import crafted
from tests.fuzz import packets
from tests.fuzz.target import text

ZONE = dns.name.from_text("test")
SECRET = Ed25519PrivateKey.from_private_bytes(bytes(32))
KEY = dns.dnssec.make_dnskey(SECRET.public_key(), "ED25519", 257)
DS = dns.dnssec.make_ds(ZONE, KEY, "SHA256")
SERVER = Nameserver(SimpleNamespace(label="10.0.0.1", port=None))
SOA = "test. SOA a. b. 1 2 3 4 5"
EMPTY_MDNS = crafted.udp(packets.MAC, "10.9.0.7", 5353, b"")


def _wire(question, answer=(), authority=(), rcode=0):
    query = dns.message.make_query(*question.split(), id=1, use_edns=0)
    reply = dns.message.make_response(query, recursion_available=True)
    for section, lines in ((reply.answer, answer), (reply.authority, authority)):
        for name, kind, value in (line.split(maxsplit=2) for line in lines):
            section.append(dns.rrset.from_text(name, 60, "IN", kind, value))
    reply.use_edns(0, options=[dns.edns.EDEOption(15, "blocked")])
    reply.set_rcode(rcode)
    return reply.to_wire(want_shuffle=False)


def _decoded(data):
    """As if the reply's own question had been asked."""
    query = SimpleNamespace(id=int.from_bytes(data[:2]), is_response=lambda reply: reply.question)
    try:
        return _reply_to(query, data)
    except (dns.exception.FormError, dns.message.Truncated):
        return None


def dns_reply(data):
    if not (message := _decoded(data)):
        return None
    reply = DnsReply(SERVER, message, "udp", 0.001)
    dns_errors.signature_fault(message, time.time())
    rows = [
        records.records_of(message.answer, reply, named=True, as_dig=as_dig)
        for as_dig in (False, True)
    ]
    return msgspec.json.encode([rows, answers._denial(reply)])


def dns_reply_seeds():
    values = (
        "A 10.0.0.1", "AAAA fd00::1", "MX 1 a.", 'TXT "a" "b"', "SRV 1 2 3 a.", 'CAA 0 issue "a"',
        "HTTPS 1 . alpn=h2 port=443 ipv4hint=10.0.0.1", "SSHFP 1 9 ab", "TLSA 3 1 0 ab", f"DS {DS}",
        f"DNSKEY {KEY}", "RRSIG A 15 1 60 20300101000000 20200101000000 1 test. YQ==",
        "NSEC a. A MX", "NSEC3PARAM 1 0 1 ab", 'NAPTR 1 2 "a" "b" "c" d.', "TYPE999 \\# 1 00",
        "LOC 1 2 3 N 4 5 6 E 7m", 'URI 1 2 "a"', "APL 1:10.0.0.0/8", "ZONEMD 1 1 9 " + "ab" * 12,
    )  # fmt: skip
    found = [_wire("test. ANY", [f"test. {value}"]) for value in values]
    return [*found, _wire("a.test. A", authority=["test. NS a."]), _wire("a.test. A", [], [SOA], 3)]


def _signed(message):
    """Whoever owns a zone can sign any record, so a signature must not stop the fuzzer."""
    for section in (message.answer, message.authority):
        for rrset in [one for one in section if one and one.rdtype != RRSIG]:
            signature = dns.dnssec.sign(rrset, SECRET, ZONE, KEY, inception=1, expiration=2**31 - 1)
            section.append(dns.rrset.from_rdata(rrset.name, 60, signature))
            if rrset.name.is_wild() and section is message.answer:
                rrset.name = section[-1].name = message.question[0].name
    return message


@cache
def _keys():
    return _signed(dns.message.from_wire(_wire("test. DNSKEY", [f"test. DNSKEY {KEY}"])))


def dnssec_reply(data):
    if not (message := _decoded(data)):
        return None

    def fetch(name, kind):
        return _keys() if (name, kind) == (ZONE, "DNSKEY") else message

    return Validator({ZONE: [DS]}, fetch).validate(_signed(message))


def dnssec_seeds():
    apex = dns.dnssec.nsec3_hash(ZONE, b"\xab", 1, 1)
    nsec, nsec3 = "test. NSEC z.test. SOA NS", f"{apex}.test. NSEC3 1 0 1 ab {apex} SOA NS"
    return [
        _wire("test. A", ["test. A 10.0.0.1"]),
        _wire("a.test. DS", [f"a.test. DS {DS}"]),
        _wire("a.test. A", ["*.test. A 10.0.0.1"], [nsec]),
        _wire("a.test. A", ["test. DNAME b."], [SOA, nsec], 3),
        *(_wire("a.test. A", [], [SOA, proof], 3) for proof in (nsec, nsec3)),
        *(_wire("test. MX", [], [SOA, proof]) for proof in (nsec, nsec3)),
    ]


def trust_anchors(data):
    return anchors.parse_anchors(text(data), "the file")


def trust_anchor_seeds():
    key = KEY.to_text().split(maxsplit=3)[3]
    bind = f'// a\ntrust-anchors {{\n"test." initial-key 257 3 15 "{key}";\n}};'
    return [line.encode() for line in (anchors.IANA_ROOT, f"test. 60 IN DNSKEY {KEY} ; a", bind)]


def mdns_reply(data):
    found, directory = parse_response(data).records, Directory()
    for record in found:
        directory.add(record)
    list(mdns.query_packets(directory.questions()))
    msgspec.json.encode([directory.services(), directory.unresolved()])
    packets.announcements(EMPTY_MDNS[:-4] + (8 + len(data[:9000])).to_bytes(2) + bytes(2) + data)
    return found


def mdns_seeds():
    def announcement(service, properties):
        instance = f"Office.{service}.local."
        lines = [
            f"_services._dns-sd._udp.local. PTR {service}.local.",
            f"{service}.local. PTR {instance}",
            f"{instance} SRV 0 0 631 a.local.",
            f"{instance} TXT {properties}",
            "a.local. A 10.9.0.7",
            "a.local. AAAA fe80::1",
            "a.local. NSEC a.local. A",
        ]
        return _wire("a.local. A", lines)

    return [
        announcement("_ipp._tcp", '"ty=Brother HL-2270DW" "usb_MFG=Brother"'),
        announcement("_device-info._tcp", '"model=MacBookPro18,1"'),
        announcement("_hap._tcp", '"md=Lamp" "ci=5"'),
        announcement("_googlecast._tcp", '"md=Chromecast" "fn=Kitchen"'),
    ]
