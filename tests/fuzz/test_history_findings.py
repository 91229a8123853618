"""Histories that once broke what reads them."""

import json

import pytest

from netscli.inventory import recorder
from netscli.inventory.database import HistoryUnavailable
from netscli.inventory.store import Inventory
from tests.fuzz.history import SINCE, history_file_seeds, with_values
from tests.fuzz.target import saved
from tests.inventory.stories import visit

DEVICE = {"ip": "10.0.0.1", "mac": None, "first_seen": 1, "last_seen": 1}
NESTED = "[" * 100_000


@pytest.mark.parametrize(
    ("table", "values"),
    [
        ("progress", {}),
        ("progress", {"last_scan": "a"}),
        ("progress", {"last_scan": 1e300}),
        ("networks", {}),
        ("networks", {"record": {"name": "a", "subnets": [], "other_ranges": ["b"]}}),
        ("devices", {"record": DEVICE | {"ip": "a"}}),
        ("devices", {"record": DEVICE | {"last_seen": 1e300}}),
        ("devices", {"record": f'{{"a": {NESTED}'}),
        ("changes", {"kind": "a"}),
        ("cabling", {"record": {"name": "a", "hostname": "a", "recorded_at": 1e300}}),
        ("samples", {"width": 0}),
        ("samples", {"sent": 0}),
        ("marks", {"seconds": "a"}),
    ],
)
def test_a_history_with_impossible_values_is_called_damaged(
    netscli, tmp_path, monkeypatch, table, values
):
    path = tmp_path / "history.sqlite"
    path.write_bytes(with_values(json.dumps({table: values})))
    monkeypatch.setenv("NETSCLI_HISTORY_FILE", str(path))
    done = netscli("report --since 2020-01-01 --output", str(tmp_path / "a.html"), status=1)
    assert "is damaged" in " ".join(done.err.split())


@pytest.mark.parametrize(
    "values",
    [{"devices": {"ip": "05.0.0.11"}}, {"changes": {"kind": "address_added", "after": "a"}}],
)
def test_a_change_at_no_address_is_called_damage(values):
    values = values | {"networks": {"record": {"name": "a", "subnets": []}}}  # With no other range.
    with pytest.raises(HistoryUnavailable, match="is damaged"):
        Inventory(saved(with_values(json.dumps(values)))).changes(SINCE)


def test_a_history_whose_networks_have_lost_their_numbers_is_called_damaged():
    sound = history_file_seeds()[0]
    damaged = sound.replace(b"id INTEGER PRIMARY KEY, name", b"id INTEGER            , name", 1)
    assert damaged != sound
    with pytest.raises(HistoryUnavailable, match="is damaged"):
        recorder.record(saved(damaged), [visit({1: "R"})])


def test_an_older_history_whose_schema_states_a_huge_length_is_called_damaged():
    before, entry, after = history_file_seeds()[1].partition(b"\7tabledevicesdevices")
    with pytest.raises(HistoryUnavailable, match="is damaged"):
        Inventory(saved(before[:-8] + b"\xff" * 8 + entry + after)).devices()
