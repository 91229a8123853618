"""TCP SYN segments, as bytes for a raw socket."""

import socket
import struct
from collections.abc import Callable

from netscli.core.policy import Target

SYN, RST, ACK = 0x02, 0x04, 0x10
# Six words of header, the last an MSS option: some stacks ignore a SYN that has none.
_OFFSET_AND_FLAGS, _WINDOW, _MSS_OPTION = 0x6000 | SYN, 64_240, 0x020405B4
_SEGMENT = struct.Struct("!HHI4xIH2xI")
SYN_BYTES = _SEGMENT.size


def syn_builder(source: str, source_port: int, target: Target) -> Callable[[int, int], bytes]:
    """A function from a destination port and a sequence number to a SYN with its checksum.

    The checksum adds 16-bit words modulo 0xFFFF, so the fixed fields are summed only once here,
    and a wider field can be added whole.
    """
    ends = (source.partition("%")[0], target.ip)
    addresses = sum(int.from_bytes(socket.inet_pton(target.family, ip)) for ip in ends)
    pack, flags_and_window = _SEGMENT.pack, _OFFSET_AND_FLAGS << 16 | _WINDOW
    pseudo_header = addresses + socket.IPPROTO_TCP + _SEGMENT.size
    fixed_sum = -(pseudo_header + source_port + flags_and_window + _MSS_OPTION) % 0xFFFF

    def build(port: int, sequence: int) -> bytes:
        checksum = (fixed_sum - port - sequence) % 0xFFFF
        return pack(source_port, port, sequence, flags_and_window, checksum, _MSS_OPTION)

    return build
