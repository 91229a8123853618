"""Conversations, built packet by packet."""

import struct
from socket import inet_aton

from tests.core.capture.files import ethernet

CLIENT, SERVER = "10.0.0.1", "10.0.0.2"
FLAGS = {"F": 1, "S": 2, "R": 4, "P": 8, "A": 16}


def ip(source, destination, protocol, payload, ip_id=0):
    header = struct.pack("!BxHHHBB2x", 0x45, 20 + len(payload), ip_id, 0x4000, 64, protocol)
    return ethernet(header + inet_aton(source) + inet_aton(destination) + payload)


def datagram(source, destination, payload):
    header = struct.pack("!HHHH", source[1], destination[1], 8 + len(payload), 0)
    return ip(source[0], destination[0], 17, header + payload)


def dns(number, rcode=None, name=b"\1a\4test"):
    """A query, unless it has an rcode."""
    flags = 0x0100 if rcode is None else 0x8180 | rcode
    return struct.pack("!HHH6x", number, flags, 1) + name + b"\0\0\1\0\1"


def arp(number, sender, target, operation=1):
    mac = bytes([2, 0, 0, 0, 0, number])
    body = struct.pack("!HHBBH", 1, 0x0800, 6, 4, operation) + mac + inet_aton(sender)
    return b"\xff" * 6 + mac + b"\x08\x06" + body + bytes(6) + inet_aton(target)


def dhcp(kind, *, client=1, server=SERVER, address="0.0.0.0", relay="0.0.0.0", flags=0, options=()):
    """`options` pairs each number with its bytes, or an address."""
    is_reply = kind in (2, 5, 6)
    options = {53: bytes([kind])} | ({54: server} if is_reply else {}) | dict(options)
    message = struct.pack(
        "!BBBxI2xH4x4s4x4sHI202x", 1 + is_reply, 1, 6, 7, flags, inet_aton(address),
        inet_aton(relay), 0x0200, client,
    ) + b"c\x82Sc"  # fmt: skip
    for number, value in options.items():
        packed = inet_aton(value) if isinstance(value, str) else value
        message += bytes([number, len(packed)]) + packed
    ends = ((server, 67), 68) if is_reply else (("0.0.0.0", 68), 67)
    return datagram(ends[0], ("255.255.255.255", ends[1]), (message + b"\xff").ljust(300, b"\0"))


def tls(kind, body):
    return struct.pack("!BHH", kind, 0x0303, len(body)) + body


class Talk:
    """A TCP connection. `up` is from the client and `down` from the server."""

    def __init__(self, first=1000, client=(CLIENT, 40_000), server=(SERVER, 443)):
        self.ends, self.next = (client, server), [first, first + 5000]

    def handshake(self):
        return [self.up("S"), self.down("SA"), self.up()]

    def up(self, *arguments, **options):
        return self._segment(0, *arguments, **options)

    def down(self, *arguments, **options):
        return self._segment(1, *arguments, **options)

    def _segment(self, side, flags="A", data=b"", *, back=0, unacked=0, window=65_535, ip_id=0):
        source, destination = self.ends[side], self.ends[1 - side]
        sequence = self.next[side] - back
        ack = self.next[1 - side] - unacked if "A" in flags else 0
        self.next[side] = max(self.next[side], sequence + len(data) + bool({*flags} & {*"SF"}))
        bits = sum(FLAGS[flag] for flag in flags)
        numbers = source[1], destination[1], sequence % 2**32, ack % 2**32
        header = struct.pack("!HHIIBBH4x", *numbers, 0x50, bits, window)
        return ip(source[0], destination[0], 6, header + data, ip_id)
