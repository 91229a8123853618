"""What a service answers: banners, dialogues, certificates and descriptions of itself."""

import ssl
import struct
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache, partial
from types import SimpleNamespace

import msgspec

from netscli.core.capture.analysis.leaf_certificate import leaf_faults
from netscli.core.identify import banners, certificates, datagrams, descriptions, device, replies
from netscli.core.identify import http as http_banner
from netscli.core.identify.ssdp import UpnpDevice
from netscli.core.identify.tls import Tls
from netscli.core.protocols import (
    dns_streams,
    http,
    iperf3,
    memcached,
    mysql,
    postgresql,
    redis,
    socks,
    ssh,
    starttls,
    tls_hello,
    vnc,
)  # fmt: skip
from netscli.core.protocols.connection import Connection
from netscli.core.protocols.errors import HungUp
from netscli.core.protocols.url import Url
from netscli.features.tls.certificate_rules import CertificateRules
from netscli.features.tls.chain import read_chain
from netscli.features.tls.evidence import TlsEvidence
from tests.core.capture.packets import tls
from tests.features.tls import pki
from tests.fuzz.target import joined, messages, text

URL = Url("https", "web.test", 443)
PAGE = b"HTTP/1.1 200 OK\r\nServer: nginx/1.2 (Unix)\r\nContent-Length: 16\r\n\r\n<title>a</title>"
CHUNKED = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nhi\r\n0\r\n\r\n"
MYSQL = b"\x30\0\0\0\x0a5.5.5-10.6.1-MariaDB\0" + bytes(13) + b"\xff" * 13
RDP = bytes.fromhex("03000013 0ed00000000000 0200080002000000")


class Peer:
    """Stands for a TCP connection whose other end sends these segments, and hangs up."""

    sock = SimpleNamespace(getsockname=lambda: ("10.0.0.1", 1))

    def __init__(self, data):
        self.phase, self.seconds, self.left_s = "greeting", {}, 1.0
        self._segments = filter(None, messages(data))

    def send(self, _):
        pass

    def receive(self):
        if segment := next(self._segments, None):
            return segment
        raise HungUp


class PlainConnection(Connection):
    """Goes on in the clear after STARTTLS: OpenSSL's handshake is no parser of ours."""

    def start_tls(self, alpn=(), **_):
        self.tls = Tls(protocol="TLSv1.3", cipher_suite=None, alpn=self.host)


def _get(connection):
    if location := http.Exchange(connection).get(URL).location:
        URL.join(location)


def _dns_over_https(protocol, connection):
    connection.host = protocol
    dns_streams.over_https(connection, URL, b"query")


def _ssh_packet():
    lists = b"".join(len(name).to_bytes(4) + name for name in (b"curve25519", b"ed25519", b"aes"))
    return (18 + len(lists)).to_bytes(4) + b"\4\x14" + bytes(16) + lists


def _http2(kind, flags, stream, body=b""):
    return len(body).to_bytes(3) + struct.pack("!BBI", kind, flags, stream) + body


_LDAP = bytes.fromhex("300c 020101 7807 0a0100 0400 0400")
_XMPP = b"<?xml version='1.0'?><stream:stream><stream:features><starttls xmlns='%s'/></features>"
_TLS = starttls.DIALOGUES
DIALOGUES = (
    (_TLS["smtp"], b"220 a ESMTP\r\n", b"250-a\r\n250 STARTTLS\r\n", b"220 go\r\n", b"250 a\r\n"),
    (_TLS["ftp"], b"220-FTP\r\n220 a\r\n", b"234 go\r\n", b"200 ok\r\n"),
    (_TLS["imap"], b"* OK [CAPABILITY a] b\r\n", b"* STARTTLS\r\na OK\r\n", *[b"a OK\r\n"] * 2),
    (_TLS["pop3"], b"+OK a\r\n", b"+OK\r\nSTLS\r\n.\r\n", b"+OK\r\n", b"-ERR\r\n"),
    (_TLS["ldap"], _LDAP, _LDAP),
    (_TLS["xmpp"], _XMPP % b"urn:ietf:params:xml:ns:xmpp-tls", b"<proceed a='b'/>"),
    (_TLS["rdp"], RDP),
    (mysql.start_tls, MYSQL),
    (postgresql.greet, b"S", b"R\0\0\0\x08\0\0\0\0", b"E\0\0\0\x0eC28000\0Ma\0"),
    (redis.greet, b"-NOAUTH a\r\n"),
    (memcached.greet, b"VERSION 1.6\r\n"),
    (vnc.greet, b"RFB 003.008\n", b"\1\2"),
    (ssh.greet, b"hello\r\nSSH-2.0-a\r\n", _ssh_packet()),
    (partial(socks.open_tunnel, host="a", port=1, login=("a", "b")), b"\5\2\1\0\5\0\0\3\1a\0\1"),
    (partial(http.open_tunnel, host="a", port=1, login=None), PAGE),
    (_get, PAGE),
    (_get, b"HTTP/1.1 100 Continue\r\n\r\n", CHUNKED),
    (_get, b"HTTP/1.0 302 Found\r\nLocation: http://[fd00::1]:81/a?b#c\r\n\r\n"),
    (partial(dns_streams.over_stream, query=b"query"), b"\0\2hi"),
    (partial(_dns_over_https, "http/1.1"), CHUNKED),
    (partial(_dns_over_https, "h2"), _http2(4, 0, 0), _http2(1, 4, 1, b"\x88"), _http2(0, 1, 1)),
)


def dialogue(data):
    """One byte chooses the client, and the rest is what the server says."""
    client = DIALOGUES[int.from_bytes(data[:1]) % len(DIALOGUES)][0]
    client(PlainConnection(Peer(data[1:]), "web.test", None))
    return True


def dialogue_seeds():
    return [bytes([number]) + joined(*said) for number, (_, *said) in enumerate(DIALOGUES)]


def banner(data):
    banners.is_whole(data)
    banners.looks_familiar(data)
    http_banner.successful_body(data)
    readers = (replies.noop, replies.redis, replies.memcached, replies.postgresql, replies.mqtt)
    found = [read(data) for read in (*readers, replies.smb, replies.rdp, banners.recognise)]
    found += [replies.dns(data, b"\0\0id")]
    found += [datagrams.recognise(port, data) for port in (53, 123, 137, 161, 1900)]
    msgspec.json.encode(found)
    return any(identity and identity.service for identity in found)


def banner_seeds():
    version = b"id\x80" + bytes(27) + b"\0\x10\0\3" + bytes(6) + b"\x0bdnsmasq-2.9"
    return [
        PAGE,
        CHUNKED,
        MYSQL,
        RDP,
        b"RTSP/1.0 200 OK\r\nServer: Linux/3.1 UPnP/1.0 Cam Server v2.1-rc1 (build 7)\r\n\r\n",
        b"SSH-2.0-OpenSSH_9.2p1 Debian-2\r\n",
        b"220-mail.a.test ESMTP Exim 4.96 Mon, 1 Jan 2024 10:00:00\r\n220 <a@b> ready\r\n",
        b"220 10.0.0.1 FTP server (Version 6.4/OpenBSD) ready.\r\n",
        b"* OK [CAPABILITY IMAP4rev1] Dovecot ready.\r\n",
        b"\xff\xfd\x18login: ",
        b"$21\r\nredis_version:7.0.1\r\nos:Linux\r\n",
        b"VERSION 1.6.18\r\n",
        b"E\0\0\0\x1cSa\0Cb\0Mc\0Fpostmaster.c\0\0",
        b"\0\0\0\x80\xfeSMB" + bytes(124),
        version,
        len(version).to_bytes(2) + version,
        b"\x24\2" + bytes(46),
        b"id\x84" + bytes(53) + b"\1" + b"NAS".ljust(15) + bytes(3),
        b"\x30\x20\2\1\3\4\x10\x30\x0e\4\5engine",
    ]


def self_description(data):
    upnp = UpnpDevice()
    upnp.add(data)
    found = [descriptions.parse_upnp_description(data), descriptions.parse_dpws_metadata(data)]
    wsd = descriptions.parse_probe_match(data)
    traits = device.DeviceTraits(upnp=upnp, wsd=wsd, descriptions=list(filter(None, found)))
    msgspec.json.encode(device.identify(traits))
    return any(found) or wsd or upnp.types


def self_description_seeds():
    names = b"<friendlyName>Tom &amp; Jo</friendlyName><manufacturer>Sonos, Inc.</manufacturer>"
    names += b"<modelName>Play:1</modelName><modelNumber>S12</modelNumber>"
    return [
        b"<?xml version='1.0'?><root><device>%s</device></root>" % names,
        b"<e><d:ThisModel>%s</d:ThisModel></e>" % names,
        b"<ProbeMatch><Address>urn:a</Address><Types>dn:NetworkVideoTransmitter</Types><Scopes>"
        b"onvif://www.onvif.org/hardware/DS-2CD%20a</Scopes><XAddrs>http://a</XAddrs></ProbeMatch>",
        b"HTTP/1.1 200 OK\r\nST: urn:schemas-upnp-org:device:MediaRenderer:1\r\n"
        b"SERVER: Roku/9.4 UPnP/1.0\r\nX-Friendly-Name: VFY=\r\nLOCATION: http://a/\r\n\r\n",
    ]


def device_names(data):
    name, vendor_class, description, *_ = [*(text(part) for part in messages(data)), "", ""]
    dhcp = device.DhcpTraits(host_name=name, vendor_class=vendor_class)
    traits = device.DeviceTraits(names=[name], dhcp=dhcp, system_description=description)
    return device.identify(traits).kind


def device_name_seeds():
    return [
        joined(b"Toms-iPhone.local", b"", b""),
        joined(b"Galaxy-S21", b"android-dhcp-13", b""),
        joined(b"NPI1A2B3C", b"Hewlett-Packard JetDirect", b"HP LaserJet M404dn"),
        joined(b"sw1", b"", b"Cisco IOS Software, C2960 Software, Version 15.0(2)SE"),
    ]


@cache
def _chain():
    root = pki.issue("root", ca=True)
    return [ssl.PEM_cert_to_DER_cert(issued.pem) for issued in (pki.issue(pki.NAME, root), root)]


def certificate_chain(data):
    sent, now = messages(data), datetime.now(UTC)
    session = certificates.with_certificate(Tls(protocol=None, cipher_suite=None), sent[0], now)
    with suppress(ValueError):  # How these two say "malformed".
        certificates.date_fault(sent, now)
        list(leaf_faults(sent[0], now, is_server=True, asked_for=pki.NAME))
    chain = read_chain(sent, now, has_first_key=False)
    client = SimpleNamespace(server=SimpleNamespace(name=pki.NAME))
    rules = CertificateRules(TlsEvidence(client=client, lenient=None), chain, now, 30)
    msgspec.json.encode([session, chain.rows, list(rules.findings())])
    return chain.path


def certificate_seeds():
    return [joined(*_chain()), _chain()[1]]


def server_flight():
    def sized(data):
        return len(data).to_bytes(3) + data

    hello = b"\3\3" + bytes(33) + b"\xc0\x2b\0" + b"\0\4\0\x17\0\0"
    chain = sized(b"".join(map(sized, _chain())))
    return tls(22, b"\2" + sized(hello)) + tls(22, b"\x0b" + sized(chain) + b"\x0e" + sized(b""))


def tls_flight(data):
    return tls_hello.offer(Peer(data), tls_hello.TLS_1_2, pki.NAME)


def iperf3_message(data):
    iperf3.decode(data, iperf3.Parameters)
    return iperf3.decode(data, iperf3.Results).retransmits


def iperf3_seeds():
    streams = [iperf3.StreamResult(id=1, bytes=10, retransmits=2)]
    results = msgspec.to_builtins(iperf3.Results(sender_has_retransmits=1, streams=streams))
    return [msgspec.json.encode(results | {"tcp": True, "time": 10, "parallel": 1, "omit": 0})]
