"""Many packets in one system call: Linux's `sendmmsg` and `recvmmsg`, which Python lacks."""

import ctypes
import os
import socket
from ctypes import c_int, c_size_t, c_uint, c_void_p


class _Iovec(ctypes.Structure):
    _fields_ = (("base", c_void_p), ("length", c_size_t))


class _Msghdr(ctypes.Structure):
    _fields_ = (
        *(("name", c_void_p), ("name_length", c_uint)),
        *(("iov", c_void_p), ("iov_length", c_size_t)),
        *(("control", c_void_p), ("control_length", c_size_t)),
        ("flags", c_int),
    )


class _Mmsghdr(ctypes.Structure):
    _fields_ = (("header", _Msghdr), ("length", c_uint))


class PacketBatch:
    """Room for `count` packets of `size` bytes, end to end. The sockets must not block."""

    def __init__(self, count: int, size: int) -> None:
        self._count, self._size = count, size
        self._libc = ctypes.CDLL(None, use_errno=True)
        self._buffer = ctypes.create_string_buffer(count * size)
        self._vectors, self._messages = (_Iovec * count)(), (_Mmsghdr * count)()
        for slot, (vector, message) in enumerate(zip(self._vectors, self._messages, strict=True)):
            vector.base, vector.length = ctypes.addressof(self._buffer) + slot * size, size
            message.header.iov, message.header.iov_length = ctypes.addressof(vector), 1

    def send(self, sock: socket.SocketType, packets: bytes) -> int:
        """Send on a connected socket, up to a packet that fails twice. Returns how many left.

        One failure may only be the report of an ICMP error for an earlier packet.
        """
        self._buffer.raw = packets
        count, sent, failures = len(packets) // self._size, 0, 0
        while sent < count and failures < 2:
            rest = ctypes.byref(self._messages, sent * ctypes.sizeof(_Mmsghdr))
            done = self._libc.sendmmsg(sock.fileno(), rest, count - sent, 0)
            sent, failures = (sent + done, 0) if done > 0 else (sent, failures + 1)
        return sent

    def receive(self, sock: socket.SocketType) -> bytes:
        """The packets that are waiting. A long one is cut, and a short one ends in stale bytes."""
        count = self._libc.recvmmsg(sock.fileno(), self._messages, self._count, 0, None)
        if count < 0:
            raise OSError(code := ctypes.get_errno(), os.strerror(code))
        return ctypes.string_at(self._buffer, count * self._size)
