"""The monitor's samples in the history."""

import sqlite3
from contextlib import closing

import pytest

from netscli.features.history import samples as writer_module
from netscli.features.history.samples import SampleWriter
from netscli.inventory import database, samples
from netscli.inventory.samples import Mark, SampleBucket
from netscli.runtime import Call, Runtime
from netscli.settings.values import Values
from tests.network.hosts import wait_until

START, DAY = 1_800_000_000, 86_400


@pytest.fixture
def call():
    runtime = Runtime.from_values(Values())
    return Call(runtime.new_run(), runtime)


def totals(path):
    """Of each period."""
    found = []
    for period in samples.periods(path, 0, columns=100):
        found.append(total := SampleBucket())
        for bucket in period.series["gateway"].values():
            total.add(bucket)
    return found


def test_thinning_keeps_every_count_and_the_slowest_answer(tmp_path):
    path = tmp_path / "history.sqlite"
    seconds = {("gateway", START + n): SampleBucket(2, n % 2, 1000, n) for n in range(7200)}
    with database.writing(path) as db:
        samples.write(db, seconds, [])
    for age_s, rows in ((0, 7200), (7 * 3600, 3660), (DAY, 120), (40 * DAY, 2)):
        with database.writing(path) as db:
            samples.thin(db, START + age_s)
            assert db.execute("SELECT count(*) FROM samples").fetchone() == (rows,)
        assert totals(path) == [SampleBucket(14_400, 3600, 7_200_000, 7199)]


def test_samples_reach_the_file_while_the_monitor_still_runs(call, monkeypatch):
    monkeypatch.setattr(writer_module, "FLUSH_EVERY_S", 0.01)
    path = call.runtime.settings.history_file
    with SampleWriter(call) as writer:
        writer.add("gateway", START + 0.1, 1.5)
        writer.add("gateway", START + 0.6, None)
        writer.mark(Mark("outage", START + 0.6, "nas", 0, "gateway", None))
        wait_until(lambda: totals(path) == [SampleBucket(2, 1, 1500, 1500)], "the samples")
        writer.mark(Mark("outage", START + 0.6, "nas", 3.2, "gateway", "It was off."))
        writer.add("gateway", START + 2 * DAY, 1)
    _, first = samples.periods(path, 0, columns=100)
    assert [(mark.seconds, mark.summary) for mark in first.marks] == [(3.2, "It was off.")]


def test_samples_wait_out_another_programs_lock(call, monkeypatch):
    monkeypatch.setattr(writer_module, "BUSY_TIMEOUT_S", 0.01)
    path = call.runtime.settings.history_file
    with database.writing(path):
        pass
    with SampleWriter(call) as writer:
        with closing(sqlite3.connect(path)) as other:
            other.execute("BEGIN EXCLUSIVE")
            writer.add("gateway", START, 1)
            writer._flush()
        writer.add("gateway", START, 2)
    assert totals(path) == [SampleBucket(2, 0, 3000, 2000)]
    assert call.run.finish(None).warnings == []


def test_a_file_that_cannot_be_written_is_a_warning(call):
    path = call.runtime.settings.history_file
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("My notes\n" * 99)
    with SampleWriter(call) as writer:
        writer.add("gateway", START, 1)
    [warning] = call.run.finish(None).warnings
    assert warning.startswith("Some samples were not recorded.")
