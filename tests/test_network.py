"""The test network itself: if it leaks, no other test is safe to run."""

import socket

import psutil
import pytest

from tests.network import seal


def test_the_tests_see_no_interface_of_the_real_machine(lab):
    assert set(psutil.net_if_addrs()) == {"lo", "lan0"}


def test_the_router_has_no_way_out(lab):
    assert "default" not in lab.router.run("ip", "route")


def test_privileges_can_be_dropped_and_taken_back(sealed):
    with seal.without_privileges(), pytest.raises(PermissionError):
        socket.socket(socket.AF_PACKET, socket.SOCK_RAW)
    socket.socket(socket.AF_PACKET, socket.SOCK_RAW).close()
