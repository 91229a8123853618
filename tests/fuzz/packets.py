"""Packets, as a socket or a capture gives them."""

import gzip
import struct
from ipaddress import ip_network

import msgspec

from netscli.core.capture import listing
from netscli.core.capture.analysis.analyser import Analyser
from netscli.core.capture.analysis.summary import summarise
from netscli.core.capture.follow.conversation import follow
from netscli.core.capture.layers import open_packet
from netscli.core.capture.messages.summary import SplitMessages
from netscli.core.capture.saved_file import SavedFile
from netscli.core.protocols import arp, dhcp, icmp, icmp_errors, ndp, router_discovery, tls_hello
from netscli.features.listen.collector import Collector
from netscli.features.listen.devices import LocalLink, describe
from tests.core.capture import files, packets, wrappers
from tests.features.listen import crafted
from tests.fuzz.services import server_flight
from tests.fuzz.target import joined, messages, new_run, saved

MAC = "02:00:00:00:00:07"
ECHO = icmp.echo_request(1, 2, b"token", ipv6=False)
UNREACHABLE = b"\x03\x03" + bytes(6)


def reply(data):
    """Each parser of a raw socket's packets, on the same bytes."""
    message = ndp.parse_message(data)
    found = [
        arp.parse_reply(data),
        dhcp.parse_offer(data, (7).to_bytes(4), MAC),
        message and ndp.parse_advertisement(message),
        router_discovery.parse_advertisement(data, MAC),
    ]
    for ipv6 in (False, True):
        found += [icmp.parse_echo(data, ipv6=ipv6)]
        found += [icmp_errors.parse_flow_error(data, "10.0.0.1", ipv6=ipv6)]
    return any(found)


def reply_seeds():
    own = bytes([0xFD] * 16)
    advertisement = b"\x88" + bytes(7) + own + ndp.TARGET_MAC_OPTION + crafted.packed(MAC)
    return [
        packets.arp(1, "10.0.0.1", "10.0.0.2", 2)[14:],
        _offer()[14:],
        crafted.advertisement(MAC)[14:],
        ndp.build_packet(own, own, advertisement, extension=(ndp.HOP_BY_HOP, bytes(6))),
        files.ipv4(b"\0" + ECHO[1:], 1),
        files.ipv4(UNREACHABLE + files.ipv4(ECHO, 1), 1),
        b"\x01\x04" + bytes(6) + files.ipv6(files.udp()),
    ]


def _offer():
    options = {1: "255.255.255.0", 3: "10.0.0.254", 6: "10.0.0.53"}
    return packets.dhcp(2, address="10.0.0.9", options=options)


def _conversations():
    web, secure = packets.Talk(server=(packets.SERVER, 80)), packets.Talk()
    resolver, client = (packets.SERVER, 53), (packets.CLIENT, 40000)
    lost, modern = packets.Talk().up("S"), packets.Talk()
    hello = b"\2\0\0\x26\3\3" + bytes(33) + b"\x13\1\0"
    lookup, query = packets.Talk(server=resolver), packets.dns(1)
    values = {
        "A": "10.9.0.7",
        "MX": "1 a.",
        "TXT": "a",
        "SRV": "0 0 1 a.",
        "SOA": "a. b. 1 2 3 4 5",
    }
    lease = b"\7xid\0\3\0\x28" + bytes(12) + b"\0\5\0\x18" + b"\xfd" * 24
    return [
        [
            *web.handshake(),
            web.up("PA", b"GET /a HTTP/1.1\r\nHost: web\r\nContent-Length: 2\r\n\r\nhi"),
            web.down("PA", b"HTTP/1.1 401 No\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r\n"),
            web.down("PA", b"0\r\n\r\n", window=0),
            web.down("PA", b"0\r\n\r\n", back=5),
            web.up("PA", b"GET /a HTTP/1.1\r\nAuthorization: Basic YTpi\r\n\r\n"),
            web.down("PA", b"HTTP/1.1 503 Busy\r\nContent-Length: 1\r\n\r\na"),
            web.up("R"),
        ],
        [
            *secure.handshake(),
            secure.up("PA", tls_hello.client_hello(tls_hello.TLS_1_2, "other.test")),
            secure.down("PA", server_flight()),
            secure.up("FA", packets.tls(21, b"\x02\x30")),
        ],
        [
            *modern.handshake(),
            modern.up("PA", tls_hello.client_hello(tls_hello.TLS_1_3, "a.test")),
            modern.down("PA", packets.tls(22, hello)),
            *(modern.up("PA", packets.tls(23, bytes(size))) for size in (53, 100)),
            *(modern.down("PA", packets.tls(23, bytes(size))) for size in (60, 100)),
        ],
        [*lookup.handshake(), lookup.up("PA", len(query).to_bytes(2) + query)],
        [crafted.records(MAC, "10.9.0.7", [("a.", *value) for value in values.items()])],
        [crafted.udp(MAC, "fe80::1", 547, lease)],
        [
            packets.datagram(client, resolver, packets.dns(1)),
            packets.datagram(resolver, client, packets.dns(1, 2)),
        ],
        [packets.dhcp(1), _offer(), packets.dhcp(3), packets.dhcp(6), packets.dhcp(4)],
        [packets.arp(number, "10.0.0.1", "10.0.0.2", 2) for number in (1, 2, 1)],
        [lost, lost, packets.ip(packets.SERVER, packets.CLIENT, 1, UNREACHABLE + lost[14:])],
        [crafted.lldp(MAC, "switch", "Gi1"), crafted.cdp(MAC, "switch", "Gi1", 7)],
        [crafted.advertisement(MAC), crafted.notify(MAC, "10.9.0.7")],
    ]


def traffic(data):
    """Two bytes of link type, then frames. Each is listed and analysed."""
    analyser, split, rows = Analyser(), SplitMessages(), []
    for number, frame in enumerate(messages(data[2:]), 1):
        time_ns = (files.EPOCH + number) * 10**9
        record = (time_ns, int.from_bytes(data[:2]), len(frame), frame, 0)
        analyser.see(number, record)
        rows.append(listing.row_of(number, record, split))
    msgspec.json.encode([rows, analyser.finish()])
    return any(row.source for row in rows)


def conversation_seeds():
    return [b"\0\1" + joined(*frames) for frames in _conversations()]


def encapsulation_seeds():
    wrapped = wrappers.KNOWN_TO_TSHARK | wrappers.BEYOND_TSHARK
    examples = [*wrapped.values(), wrappers.sflow(wrappers.FRAME)]
    return [link_type.to_bytes(2) + frame for link_type, frame in examples]


def capture_file(data):
    # A little gzip can hold millions of packets, and reading them all is no fault.
    file = SavedFile(saved(data), packets_so_far=1000 if data.startswith(b"\x1f\x8b") else None)
    report = summarise(file, new_run()).value
    msgspec.json.encode([report, listing.page(file, new_run(), None, 0, 50).value])
    msgspec.json.encode(follow(file, new_run(), "0").value)
    return report.total_packets


def capture_file_seeds():
    web, secure, *_ = _conversations()
    return [
        files.pcap(web),
        files.pcap(secure, order=">"),
        files.section([(1, frame) for frame in secure]),
        files.section([(1, frame) for frame in web[:4]], ">", 138, 5),
        gzip.compress(files.pcap(web), mtime=0),
    ]


def opened_packet(data):
    file = SavedFile(saved(files.pcap([data[2:]], int.from_bytes(data[:2]))))
    return msgspec.json.encode(open_packet(file, new_run(), 1).value)


def opened_packet_seeds():
    frames = [b"\0\1" + frames[-1] for frames in _conversations()]
    return [*frames, struct.pack("!H", 127) + wrappers.RADIOTAP]


def announcements(data):
    collector = Collector((), lambda _: None)
    for frame in messages(data):
        collector.add_frame(frame)
    link = LocalLink("lan0", [ip_network("10.9.0.0/24")], ())
    devices = [row for station in collector.stations.values() for row in describe(station, link)]
    msgspec.json.encode([devices, collector.neighbors.rows()])
    return devices


def announcement_seeds():
    options = {12: b"laptop", 50: "10.9.0.7", 55: b"\1\3\6", 60: b"MSFT 5.0", 81: b"\4\0\0\1a\0"}
    address = (8, b"\5\1\x0a\x09\0\3\2\0\0\0\1\0")
    more = [(4, b"uplink"), (6, b"Cisco IOS"), address, (127, b"\0\x80\xc2\1\0\7")]
    return [
        joined(crafted.arp(MAC, "10.9.0.7"), crafted.arp(MAC, "10.9.0.8", vlans=(5, 6))),
        joined(packets.dhcp(3, options=options), packets.dhcp(5, address="10.9.0.7")),
        crafted.advertisement(MAC),
        crafted.notify(MAC, "10.9.0.7"),
        crafted.lldp(MAC, "switch", "Gi1", more=more),
        crafted.cdp(MAC, "switch", "Gi1", 7),
    ]
