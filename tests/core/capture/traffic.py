"""Packets to capture, and what tshark makes of the file."""

import socket
import struct
import subprocess

from tests.network.hosts import require, wait_until

PORT = 40_000
OURS = f"udp port {PORT}"


def send(host, address, count, size=4):
    """Datagrams that each begin with their number."""
    with host.entered():
        sock = socket.socket(
            socket.AF_INET6 if ":" in address else socket.AF_INET, socket.SOCK_DGRAM
        )
    with sock:
        for number in range(count):
            sock.sendto(struct.pack("!I", number).ljust(size, b"."), (address, PORT))


def start(client, interface="lo", **arguments):
    arguments = {"interface": interface, "filter": OURS, "duration": 60} | arguments
    return client.call("start_pcap_capture", **arguments)["jobId"]


def stop(client, job):
    assert client.call("stop_pcap_capture", jobId=job)["status"] == "completed"
    return client.call("get_pcap_capture_result", jobId=job)


def ended(client, job):
    wait_until(lambda: not client.call("get_pcap_capture_status", jobId=job)["running"], "the end")
    return client.call("get_pcap_capture_result", jobId=job)


def tshark(path, *fields, options=()):
    """A list for each packet. Fails on a file that is cut short."""
    require("tshark")
    command = [
        "tshark",
        "-nr",
        path,
        "-oip.defragment:false",
        "-oipv6.defragment:false",
        *options,
        "-Tfields",
        "-Eoccurrence=f",
        *(f"-e{field}" for field in fields),
    ]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert done.returncode == 0, done.stderr
    return [line.split("\t") for line in done.stdout.splitlines()]


def whole_packets(path):
    """The count by Wireshark's capinfos, which starts faster and also fails on a cut file."""
    require("capinfos")
    return int(subprocess.check_output(["capinfos", "-TMrc", path], timeout=60).split()[-1])
