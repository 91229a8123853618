"""Waking a host whose firewall stands for sleep until a real magic packet reaches it."""

import socket
from select import select

import pytest

import netscli as api
from tests.network.hosts import wait_until
from tests.network.lab import PUBLIC_IP

MAC, IP = "02:50:00:00:00:3C", "192.168.50.60"
MAGIC = b"\xff" * 6 + bytes.fromhex(MAC.replace(":", "")) * 16


class Sleeper:
    """A packet socket hears frames that the host's firewall then drops, as a network card would."""

    def __init__(self, host):
        self.host, self.magic_packets, self.on_wake = host, 0, self.open_up
        self._filters = []
        with host.entered():
            self._card = socket.socket(socket.AF_PACKET, socket.SOCK_RAW, socket.htons(0x0800))
        host.cleanup.callback(self._card.close)
        host.repeat(self._card, self._hear)

    def sleep(self, *, card_answers_arp=False):
        self._filters = [self.host.filter("drop")]
        if not card_answers_arp:
            self._filters.append(self.host.filter("drop", family="arp"))

    def open_up(self):
        while self._filters:
            self._filters.pop().__exit__()

    def _hear(self):
        if select([self._card], [], [], 0.05)[0] and MAGIC in self._card.recv(2048):
            self.magic_packets += 1
            self.on_wake()


@pytest.fixture
def sleeper(device):
    api.scan(IP, 9)
    api.label(IP, "Media PC")
    return Sleeper(device)


@pytest.mark.slow
def test_a_sleeping_device_is_woken_by_its_label(sleeper, netscli):
    sleeper.sleep()
    result = netscli("wake 'media pc' --json").json
    assert (result["status"], result["ip"], result["mac"]) == ("up", IP, MAC)
    assert result["sent_to"] == ["192.168.50.255 on lan0"]


def test_a_running_device_is_not_said_to_have_been_woken(sleeper, tools):
    assert tools.call("wake_device", device=IP)["status"] == "already_up"


def test_the_tool_is_marked_as_having_effects(tools):
    [tool] = [tool for tool in tools.listing if tool["name"] == "wake_device"]
    assert tool["annotations"]["readOnlyHint"] is False


def test_without_a_mac_nothing_can_be_sent(lab):
    with pytest.raises(api.InvalidInput, match=r"MAC of .* is not known"):
        api.wake(lab.far.ip)


@pytest.mark.slow
@pytest.mark.parametrize("privileges", [(), ("setpriv", "--bounding-set=-all", "--inh-caps=-all")])
def test_one_that_sleeps_on_is_a_failure_with_advice(sleeper, netscli, privileges):
    sleeper.on_wake = lambda: None
    sleeper.sleep()
    result = netscli(f"wake {IP} --wait 1 --json", status=1, prefix=privileges).json
    assert result["status"] == "no_answer"
    assert "firmware" in result["summary"]
    assert sleeper.magic_packets


@pytest.mark.slow
def test_a_card_that_answers_arp_in_its_sleep_is_not_taken_for_a_woken_host(sleeper):
    sleeper.on_wake = lambda: None
    sleeper.sleep(card_answers_arp=True)
    outcome = api.wake(IP, wait_s=1)
    assert (outcome.value.status, outcome.partial) == ("inconclusive", True)


@pytest.mark.slow
def test_a_device_that_comes_back_at_another_address_is_found_there(sleeper, lab, spare):
    def take_a_new_lease():
        sleeper.on_wake = lambda: None
        sleeper.host.configure(f"addr del {IP}/24 dev eth0", "addr add 192.168.50.61/24 dev eth0")
        sleeper.open_up()

    sleeper.on_wake = take_a_new_lease
    sleeper.sleep()
    woken = api.wake("0250.0000.003c", wait_s=20).value
    assert (woken.status, woken.ip) == ("up", "192.168.50.61")


@pytest.mark.slow
def test_a_stranger_at_its_old_address_is_not_taken_for_it(sleeper):
    sleeper.on_wake = lambda: None
    sleeper.host.configure("link set eth0 address 02:50:00:00:99:99")
    assert api.wake("Media PC", wait_s=1).value.status == "no_answer"


def test_an_assistant_cannot_send_to_a_public_address(lab, tools):
    with lab.far.count(f"ip daddr {PUBLIC_IP}") as counter:
        assert "Nothing was sent" in tools.error("wake_device", device=PUBLIC_IP)
        assert counter.packets == 0


def test_a_denied_device_gets_no_packet_by_any_of_its_names(sleeper, serve):
    server = serve(NETSCLI_MCP_DENY_TARGETS=IP)
    for name in (IP, MAC, "Media PC"):
        assert "DENY_TARGETS" in server.error("wake_device", device=name, wait=0)
    assert sleeper.magic_packets == 0
    assert api.wake(MAC, wait_s=0).value.status == "sent"
    wait_until(lambda: sleeper.magic_packets, "the magic packet")
