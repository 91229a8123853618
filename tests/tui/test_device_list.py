"""The table's rows, with no screen."""

import pytest

pytest.importorskip("textual")

from hypothesis import given
from hypothesis import strategies as st

from netscli.core.events import HostAnswered
from netscli.inventory import places
from netscli.inventory.records import Claim, SeenHost
from netscli.inventory.results import SwitchPort
from netscli.inventory.store import Inventory
from netscli.tui.device_list import DeviceList, row_of, row_of_answer
from tests.tui.driving import many_hosts, remember


@pytest.fixture(scope="module")
def inventory(tmp_path_factory):
    path = tmp_path_factory.mktemp("history") / "history.sqlite"
    odd = SeenHost(ip="10.9.3.3", names=["STRAßE"], identity={"model": Claim("Laser 100")})
    remember([*many_hosts(30), odd], path=path)
    Inventory(path).label("10.9.0.7", "Door camera", "by the lift")
    return Inventory(path)


def listed(inventory):
    devices = DeviceList()
    devices.set_known([row_of(device) for device in inventory.devices()[0]])
    return devices


def addresses(devices):
    return [row.device.ip for row in devices.shown]


def test_a_search_matches_what_the_history_matches(inventory):
    devices = listed(inventory)
    typed = (
        "10.9.0.1", "10.9.0.16/28", "[10.9.3.3]", "0080.7700.0003", "00-80-77-00-00-1A", "008077",
        " DOOR cam ", "lift", "443/tcp", "printer", "strasse", "laser 1", "Maker 3", "fd50::/64",
    )  # fmt: skip

    @given(st.sampled_from(typed), st.integers(0, 4), st.integers(0, 20))
    def agree(text, start, end):
        for search in (text, text[start:end]):
            devices.set_search(search)
            assert addresses(devices) == [device.ip for device in inventory.devices(search)[0]]

    agree()


def test_a_search_matches_the_switch_and_its_port_too(tmp_path):
    remember(many_hosts(4), path=(path := tmp_path / "history.sqlite"))
    plugged = {
        "00:80:77:00:00:01": SwitchPort("Attic.corp.test", "Gi1/0/7"),
        "00:80:77:00:00:02": SwitchPort("Attic.corp.test", "Gi1/0/8"),
        "00:80:77:00:00:03": SwitchPort("10.9.0.4", "Gi1/0/7"),
    }
    places.record(path, plugged)
    devices = listed(Inventory(path))
    for search, found in {
        "attic": ["10.9.0.1", "10.9.0.2"],
        "GI1/0/7": ["10.9.0.1", "10.9.0.3"],
        "attic gi1/0/8": ["10.9.0.2"],
        "attic.corp.test gi1/0/8": ["10.9.0.2"],
        "10.9.0.4": ["10.9.0.4"],
    }.items():
        devices.set_search(search)
        assert addresses(devices) == found, search


def test_numbers_sort_as_numbers_and_empty_cells_come_last(inventory):
    devices = listed(inventory)
    assert addresses(devices)[7:11] == ["10.9.0.8", "10.9.0.9", "10.9.0.10", "10.9.0.11"]
    devices.sort("DEVICE", descending=True)
    assert [row.texts[3] for row in devices.shown[20:23]] == ["Maker 10", "Maker 9", "Maker 8"]
    for descending in (False, True):
        devices.sort("MAC", descending=descending)
        assert addresses(devices)[-1] == "10.9.3.3"


def test_the_selection_stays_on_its_device_while_rows_arrive_and_are_sorted(inventory):
    devices = listed(inventory)
    devices.select(4)
    devices.add_answers([row_of_answer(HostAnswered("10.8.0.1", "02:00:00:00:00:01"))])
    assert (devices.cursor, devices.selected.ip) == (5, "10.9.0.5")
    devices.sort("NAME", descending=True)
    assert devices.selected.ip == "10.9.0.5"


def test_an_answer_stays_selected_once_the_history_has_it(inventory):
    devices = DeviceList()
    devices.add_answers([row_of_answer(HostAnswered("10.9.0.7", "00:80:77:00:00:07"))])
    devices.set_known([row_of(device) for device in inventory.devices()[0]])
    assert (len(devices.rows), devices.answered) == (31, 1)
    assert devices.selected.label == "Door camera"


def test_another_mac_at_a_known_address_is_another_device(inventory):
    devices = listed(inventory)
    devices.add_answers([row_of_answer(HostAnswered("10.9.0.7", "02:00:00:00:00:01"))])
    there = [(row.device.label, row.presence) for row in devices.rows[6:8]]
    assert there == [("Door camera", "remembered"), (None, "answered")]


def test_nothing_is_selected_once_the_selected_device_has_left_the_list(inventory):
    devices = listed(inventory)
    devices.select(4)
    devices.set_known([row for row in devices.rows if row.device.ip != "10.9.0.5"])
    assert devices.selected is None
