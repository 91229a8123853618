"""A packet's line names the message in it, as tshark's does."""

import ssl
import subprocess
import sys
from contextlib import suppress
from hashlib import sha256

import dns.message
import dns.rrset
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from netscli.core.capture.decode import decode
from netscli.core.capture.messages.summary import SplitMessages
from netscli.core.capture.scapy_loader import scapy
from tests.core.capture.files import pcap
from tests.core.capture.packets import CLIENT, SERVER, Talk, datagram, tls
from tests.core.capture.test_reading import rows_of
from tests.core.capture.traffic import start, stop, tshark
from tests.network.hosts import require

DHCP_TYPES = {"1": "Discover", "2": "Offer", "3": "Request", "5": "ACK"}
DHCPV6_TYPES = {"1": "Solicit", "2": "Advertise", "3": "Request", "7": "Reply"}
QUOTED_FIELDS = (
    "dns.qry.name dns.a dns.cname dns.mx.mail_exchange dhcp.id dhcp.ip.your dhcpv6.iaaddr.ip "
    "http.request.method http.request.uri http.host http.response.code "
    "tls.handshake.extensions_server_name lldp.tlv.system.name cdp.deviceid cdp.portid"
)


def lines(*frames):
    split = SplitMessages()
    return [decode(1, "", 1, len(frame), frame, split).info for frame in frames]


def over_udp(port, payload):
    return datagram((SERVER, port), (CLIENT, port), payload)


def answer(kind, value):
    response = dns.message.make_response(dns.message.make_query("a.test", kind, id=1))
    response.answer.append(dns.rrset.from_text("a.test.", 5, "IN", kind, value))
    return response.to_wire()


def client_hello(name):
    context, sent = ssl.create_default_context(), ssl.MemoryBIO()
    context.set_alpn_protocols(["h2"])
    with suppress(ssl.SSLWantReadError):
        context.wrap_bio(ssl.MemoryBIO(), sent, server_hostname=name).do_handshake()
    return sent.read()


def nak():
    layer = scapy("layers.dhcp")
    options = [("message-type", 6), ("server_id", SERVER), ("error_message", b"wrong net"), "end"]
    return bytes(layer.BOOTP(op=2, xid=7, chaddr=b"\2\0\0\0\0\1") / layer.DHCP(options=options))


def assert_says_what_tshark_does(path):
    """The fields that were compared."""
    fields, compared = QUOTED_FIELDS.split(), set()
    theirs = tshark(
        path,
        "dhcp.option.dhcp",
        "dhcpv6.msgtype",
        "icmp.type",
        "tcp.srcport",
        "udp.dstport",
        *fields,
        options=["-otcp.desegment_tcp_streams:false"],
    )
    for row, (v4, v6, icmp, tcp, udp, *values) in zip(rows_of(path), theirs, strict=True):
        if icmp or (udp == "443" and not tcp):  # A quoted packet, or QUIC.
            continue
        assert not v4 or f"DHCP {DHCP_TYPES[v4]} " in row.info
        assert not v6 or f"DHCPv6 {DHCPV6_TYPES[v6]} " in row.info
        for field, value in zip(fields, values, strict=True):
            if value not in ("", "0.0.0.0") and not row.info.endswith("(truncated)"):
                assert value in row.info, (field, row.index)
                compared.add(field)
    return compared


@pytest.mark.slow
def test_public_captures_say_what_they_do_in_tshark(public_data, tmp_path):
    require("mergecap")
    names = ("dhcp*", "dns*", "get*", "LLDP*", "tls*")
    paths = [path for name in names for path in (public_data / "captures").glob(name)]
    subprocess.run(["mergecap", "-a", "-w", tmp_path / "all", *paths], check=True, timeout=60)
    assert len(assert_says_what_tshark_does(tmp_path / "all")) >= 12


@pytest.mark.slow
def test_real_traffic_says_what_it_does_in_tshark(lab, tools):
    job = start(tools, "any", filter="port 53 or port 80 or port 443")
    web, name = lab.web.ip, "web.office.test"
    lab.scanner.run("dig", f"@{lab.router.ip}", "+tcp", name)
    lab.scanner.run("curl", "--noproxy", "*", f"http://{web}/missing")
    lab.scanner.run(
        "curl", "--noproxy", "*", "-k", "--resolve", f"{name}:443:{web}", f"https://{name}"
    )
    assert assert_says_what_tshark_does(stop(tools, job)["outputFile"]) >= {
        "dns.a",
        "http.request.uri",
        "http.response.code",
        "tls.handshake.extensions_server_name",
    }


@pytest.mark.parametrize(
    ("kind", "value"),
    [
        ("AAAA", "fd00::1"),
        ("MX", "10 mail.test."),
        ("SRV", "0 5 22 web.test."),
        ("TXT", '"a b" "c"'),
        ("PTR", "b.test."),
    ],
)
@pytest.mark.parametrize("port", [53, 5353])
def test_a_dns_answer_has_its_value(kind, value, port):
    expected = f"{port} > {port} DNS response {kind} a.test., {kind} {value}"
    assert lines(over_udp(port, answer(kind, value))) == [expected]


@pytest.mark.parametrize(
    ("kind", "value"), [("A", "10.0.0.9"), ("MX", "10 mail.test."), ("TXT", '"abcdef"')]
)
def test_a_dns_message_that_ends_early_gets_the_plain_line(kind, value):
    message = answer(kind, value)
    for size in range(len(message)):
        assert lines(over_udp(53, message[:size])) == [f"53 > 53 len={size}"]


def test_a_dhcp_refusal_has_its_reason():
    assert lines(over_udp(67, nak()))[0].endswith(
        f'DHCP NAK for 02:00:00:00:00:01, server {SERVER}, "wrong net", xid 0x00000007'
    )


@pytest.mark.parametrize(
    ("payload", "said"),
    [
        (b"PUT /a HTTP/1.0\nhost: b\n\nHost: c\n", " PUT /a HTTP/1.0, host b"),
        (b"GET / HTTP/1.1\r\nHost: cut.exam", " GET / HTTP/1.1"),
        (b"HTTP/1.1 503\r\n\r\n", " HTTP/1.1 503"),
        (b"HTTP/1.1 302 Found\r\nLocation: /in\r\n\r\n", " HTTP/1.1 302 Found, location /in"),
        (b"GET /cut HTT", ""),
        (b"HTTP/1.1 20", ""),
        (tls(21, b"\2\x30"), " TLS Alert unknown_ca"),
        (tls(20, b"\1") + tls(22, b"\x0b\0\0\1x"), " TLS Change Cipher Spec, Handshake"),
        (tls(22, b"\1\0\0\3abc"), ""),
    ],
)
def test_http_and_tls_are_known_on_any_port(payload, said):
    (line,) = lines(Talk(server=(SERVER, 7001)).up("PA", payload))
    assert line.endswith(f" len={len(payload)}{said}")


def test_a_hello_in_two_segments_is_named_at_the_second():
    talk, hello = Talk(), client_hello("shop.test")
    first, second = lines(talk.up("A", hello[:60]), talk.up("PA", hello[60:]))
    assert first.endswith("TLS Client Hello (start)")
    assert second.endswith("TLS Client Hello shop.test (h2)")


@pytest.mark.parametrize(
    ("name", "random", "key_share"),
    [
        ("Server Hello", bytes(32), b"\0\x24\0\x1d\0\x20" + bytes(range(32))),
        ("Hello Retry Request", sha256(b"HelloRetryRequest").digest(), b"\0\2\0\x17"),
    ],
    ids=["hello", "retry"],
)
def test_a_server_hello_gives_the_version_in_its_extension(name, random, key_share):
    extensions = b"\0\x2b\0\2\3\4\0\x33" + key_share
    body = b"\3\3" + random + b"\0\x13\2\0" + len(extensions).to_bytes(2) + extensions
    (line,) = lines(Talk().down("PA", tls(22, b"\2" + len(body).to_bytes(3) + body)))
    assert line.endswith(f"TLS {name} (1.3, TLS_AES_256_GCM_SHA384)")


def test_a_dns_name_that_loops_gets_the_plain_line():
    query = b"\0\1\0\0\0\1" + bytes(6) + b"\xc0\x0c\0\1\0\1"
    assert lines(over_udp(53, query)) == ["53 > 53 len=18"]


def test_a_dns_message_sent_after_its_length_is_read():
    talk, message = Talk(server=(SERVER, 53)), answer("A", "10.0.0.9")
    said = lines(talk.down("PA", len(message).to_bytes(2)), talk.down("PA", message))
    assert said[1].endswith("DNS response A a.test., A 10.0.0.9")


def test_a_packet_opens_the_same_after_http_was_listed(tools, folder):
    folder.mkdir()
    request = Talk(server=(SERVER, 80)).up("PA", b"GET / HTTP/1.1\r\n\r\n")
    (folder / "a.pcap").write_bytes(pcap([request]))
    assert "GET /" in tools.call("analyze_pcap", file="a.pcap", limit=1)["packets"][0]["info"]
    assert tools.call("analyze_pcap", file="a.pcap", frame=1)["layers"][-1]["name"] == "Payload"


@pytest.mark.slow
def test_scapy_loads_only_for_the_packets_shown(sealed, tmp_path):
    frames = [over_udp(9, b"abc"), over_udp(53, answer("A", "10.0.0.9"))]
    (path := tmp_path / "a.pcap").write_bytes(pcap(frames))
    script = f"""
import sys, netscli
for options in ({{}}, {{"limit": 1}}, {{"limit": 2}}):
    netscli.analyze_pcap({str(path)!r}, **options)
    print("scapy" in sys.modules, "scapy.layers.tls" in sys.modules)
"""
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True, timeout=60)
    assert loaded.splitlines() == ["False False", "False False", "True False"]


@settings(max_examples=60)
@given(st.integers(0, 2), st.lists(st.tuples(st.integers(0, 600), st.integers(0, 255))))
def test_a_damaged_message_makes_a_short_line(which, changes):
    message = bytearray((answer("MX", "1 b.test."), nak(), HELLO)[which])
    for place, value in changes:
        message[place % len(message)] = value
    data = bytes(message)
    (line,) = lines((over_udp(53, data), over_udp(67, data), Talk().up("A", data))[which])
    assert line.split()[1] == ">"
    assert len(line.encode()) < 1100


HELLO = client_hello("a.test")
