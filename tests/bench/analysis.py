"""`python -m tests.bench.analysis`: `pcap --analyze` against `tshark -nq -z expert`.

The file is a seeded office mix: TLS and HTTP downloads of heavy-tailed sizes with 0.5% resent,
a lookup before each, and some refusals, UDP media and ARP. The two programs take turns. Memory is
also measured on the same flows with a quarter of the packets. Last come floods, which fill
each table of the analysis. Exits 1 if netscli is slower, or a flood takes too much memory.
"""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from ipaddress import IPv4Address
from pathlib import Path

from tests.bench.peers import LONGEST_RUN, NETSCLI
from tests.core.capture.files import pcap, timed_record
from tests.core.capture.packets import Talk, arp, datagram, dhcp, dns, tls
from tests.network import seal

PACKETS, SESSIONS, AT_ONCE, ROUNDS = 500_000, 5000, 50, 3
FLOOD, MOST_MIB = 300_000, 200
SEGMENT = random.Random(0).randbytes(1400)


def session(number, size, chance):
    """About `size` frames."""
    client, server = (f"10.0.0.{10 + number % 200}", 10_000 + number), f"10.1.{number % 97}.1"
    resolver, name = ("10.0.0.1", 53), b"\5%05d\4test" % number
    yield arp(10 + number % 200, client[0], resolver[0])
    yield datagram(client, resolver, dns(number, name=name))
    yield datagram(resolver, client, dns(number, 3 if number % 40 == 0 else 0, name))
    if number % 10 == 1:
        yield from (datagram((server, 40_000), client, SEGMENT[:900]) for _ in range(size))
        return
    secure = number % 10 != 2
    talk = Talk(chance.getrandbits(32), client, (server, 443 if secure else 80))
    if number % 50 == 3:
        yield from (talk.up("S"), talk.down("RA", window=0))
    talk = Talk(chance.getrandbits(32), client, talk.ends[1])
    yield from talk.handshake()
    yield talk.up("PA", tls(23, SEGMENT[:300]) if secure else b"GET / HTTP/1.1\r\n\r\n")
    rounds = size // 6 + 1
    body = tls(23, (SEGMENT * 4)[5:]) if secure else SEGMENT * 4
    if not secure:
        yield talk.down("A", b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n" % (rounds * 5600))
    for _ in range(rounds):
        for part in range(4):
            yield (frame := talk.down("A", body[part * 1400 : (part + 1) * 1400]))
            if chance.random() < 0.005:
                yield frame
            if part % 2:
                yield talk.up()
    yield from (talk.up("FA"), talk.down("FA"), talk.up())


def write_mix(path, packets):
    chance = random.Random(1)
    weights = [min(chance.paretovariate(1.2), 200) for _ in range(SESSIONS)]
    scale = (packets - 12 * SESSIONS) / sum(weights)
    waiting = [session(n, round(each * scale), chance) for n, each in enumerate(weights)]
    active, written = [], 0
    with path.open("wb") as file:
        file.write(pcap([]))
        while (waiting or active) and written < packets:
            if waiting and len(active) < AT_ONCE:
                active.append(waiting.pop())
            if frame := next(chosen := chance.choice(active), None):
                file.write(timed_record(written / 2000, frame))
                written += 1
            else:
                active.remove(chosen)


def flooder(number):
    return str(IPv4Address(0x0B000000 + number))


def syns(number):
    return Talk(client=(flooder(number), 1000)).up("S")


def queries(number):
    return datagram((flooder(number), 1000), ("10.0.0.1", 53), dns(1, name=b"\77" + bytes(250)))


def claims(number):
    return arp(1, flooder(number), "10.0.0.1")


def handshakes(number):
    return Talk(client=(flooder(number), 1000)).down("A", tls(22, b"\2\0\x40\0\3" + SEGMENT))


def gaps(number):
    """Connections that lose every other segment."""
    talk = Talk(1000 + number % 60 * 20, client=(flooder(number // 60), 1000))
    return talk.up("A", bytes(10))


def discovers(number):
    return dhcp(1, client=number)


def requests(number):
    """Pipelined, with no response, and ending in half a line."""
    request = b"GET /%s%d HTTP/1.1\r\nHost: %s\r\n\r\n" % (b"a" * 240, number, b"a" * 100)
    return Talk(client=(flooder(number), 1000)).up("A", (request * 4)[:1400])


def errors(number):
    response = b"HTTP/1.1 %d No\r\n\r\n" % (401, 503)[number % 2]
    return Talk(client=(flooder(number), 1000)).down("A", response)


FLOODS = (syns, queries, claims, handshakes, gaps, discovers, requests, errors)


def everything(number):
    return FLOODS[number % len(FLOODS)](number)


def flood(path, frame_of):
    with path.open("wb") as file:
        file.write(pcap([]))
        file.writelines(timed_record(number / 10_000, frame_of(number)) for number in range(FLOOD))
    print(f"{frame_of.__name__:11}", end="")
    return analyse(path)[2]


def cost(*command):
    """CPU seconds, wall seconds, peak MiB, and the output."""
    with tempfile.TemporaryFile() as output:
        started_at = time.perf_counter()
        process = subprocess.Popen(
            [*LONGEST_RUN, *command], stdout=output, stderr=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        wall_s = time.perf_counter() - started_at
        assert process.returncode in (0, 3), command  # 3 says that a table was full.
        output.seek(0)
        return usage.ru_utime + usage.ru_stime, wall_s, usage.ru_maxrss / 1024, output.read(2**20)


def analyse(path):
    *spent, output = cost(NETSCLI, "pcap", "--read", path, "--analyze", "--json")
    found = json.loads(output)
    print(
        f"netscli {spent[0]:6.2f} s CPU {spent[1]:6.2f} s wall {spent[2]:5.0f} MiB  "
        f"{found['total_packets']:,} packets, {found['total_conversations']:,} conversations"
    )
    return spent


def main():
    seal.enter()
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        write_mix(path := Path(folder, "mix.pcap"), PACKETS // 4)
        analyse(path)
        write_mix(path, PACKETS)
        for _ in range(ROUNDS):
            ours, theirs = analyse(path), cost("tshark", "-nq", "-z", "expert", "-r", path)
            print(f"tshark  {theirs[0]:6.2f} s CPU {theirs[1]:6.2f} s wall {theirs[2]:5.0f} MiB")
            ratios.append((ours[0] / theirs[0], ours[1] / theirs[1]))
        peak_mib = max(flood(path, frame_of) for frame_of in (*FLOODS, everything))
    cpu, wall = map(statistics.median, zip(*ratios, strict=True))
    print(f"Median of netscli / tshark: {cpu:.2f} CPU, {wall:.2f} wall")
    if max(cpu, wall) > 1:
        sys.exit("netscli was slower than tshark.")
    if peak_mib > MOST_MIB:
        sys.exit(f"A flood took over {MOST_MIB} MiB.")


if __name__ == "__main__":
    main()
