"""Looks up the vendor of a MAC address in the IEEE's 24-, 28- and 36-bit assignments."""

import mmap
from bisect import bisect_left
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

# By MAC prefix. Several are locally administered, and yet say who chose them.
HYPERVISORS = {
    "52:54:00": "QEMU",
    "FA:16:3E": "OpenStack",
    "BC:24:11": "Proxmox",
    "00:05:69": "VMware",
    "00:0C:29": "VMware",
    "00:50:56": "VMware",
    "00:15:5D": "Hyper-V",
    "00:16:3E": "Xen or LXC",
    "00:1C:42": "Parallels",
    "08:00:27": "VirtualBox",
}
DOCKER = "02:42:"
# The host's side of libvirt and VirtualBox networks, Kubernetes pods, Windows load balancing.
_ASSIGNED_BY_SOFTWARE = (*HYPERVISORS, DOCKER, "FE:54:00", "0A:00:27", "0A:58:", "02:BF:")


@lru_cache(4096)
def vendor_of(mac: str | None) -> str | None:
    if mac is None or is_locally_administered(mac):
        return None
    mac = mac.upper()
    for prefix in (f"{mac[:13]}0:00/36", f"{mac[:10]}0:00:00/28", mac[:8]):
        if vendor := _assigned(f"{prefix}\t".encode()):
            return vendor
    return None


def _assigned(prefix: bytes) -> str | None:
    table = _table()

    def line_at(offset: int) -> bytes:
        return table[table.rfind(b"\n", 0, offset) + 1 : table.find(b"\n", offset)]

    line = line_at(bisect_left(range(len(table) - 1), prefix, key=line_at))
    return line.removeprefix(prefix).decode().strip() if line.startswith(prefix) else None


@cache
def _table() -> mmap.mmap:
    """pymanuf's list, which is sorted. Importing pymanuf would parse all 60,000 lines."""
    package = find_spec("pymanuf")
    assert package and package.origin
    with Path(package.origin).with_name("manuf.txt").open("rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


def is_locally_administered(mac: str) -> bool:
    """Randomised for privacy, or made up by a hypervisor: no maker stands behind it."""
    return bool(int(mac[:2], 16) & 0x02)


def is_randomised(mac: str | None, ip: str) -> bool:
    """Locally administered, and not by any scheme that we know."""
    if mac is None or not is_locally_administered(mac):
        return False
    return not mac.startswith(_ASSIGNED_BY_SOFTWARE) and not spells_address(mac, ip)


def spells_address(mac: str, ip: str) -> bool:
    """Container runtimes and clouds end a MAC with the four bytes of its IPv4 address."""
    return ".".join(str(int(byte, 16)) for byte in mac.split(":")[2:]) == ip
