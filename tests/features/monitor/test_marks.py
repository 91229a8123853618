"""What the history and an assistant's page put on a timeline."""

import pytest
from msgspec.structs import asdict

from netscli.features.monitor.events import GapEnded, Roamed, RouteChanged
from netscli.features.monitor.marks import mark_of
from netscli.features.monitor.results import MonitorGap, Outage, Roam, RouteChange
from netscli.inventory.samples import Mark

START, UNIX_START = "2027-01-15T08:00:00.500Z", 1_800_000_000.5


@pytest.mark.parametrize(
    ("cause", "diagnosis", "summary"),
    [
        ("path_broken", "Packets vanish.", "It was silent. Packets vanish."),
        (None, "The monitor ended before `why` did.", "It was silent."),
        (None, None, "It was silent."),
    ],
)
def test_an_outage_has_its_diagnosis_only_if_that_found_a_cause(cause, diagnosis, summary):
    seen = {"target": "nas", "seconds": 2, "where": "path", "summary": "It was silent."}
    outage = Outage(start=START, placed=True, cause=cause, diagnosis=diagnosis, **seen)
    assert mark_of(outage) == Mark("outage", UNIX_START, "nas", 2, "path", summary)


@pytest.mark.parametrize(
    ("row", "event", "mark"),
    [
        (
            MonitorGap(start=START, seconds=60, summary="Slept."),
            GapEnded,
            Mark("gap", UNIX_START, "", 60, None, "Slept."),
        ),
        (
            RouteChange(target="nas", start=START, before=[], after=[None], summary="Changed."),
            RouteChanged,
            Mark("route_change", UNIX_START, "nas", 0, None, "Changed."),
        ),
        (
            Roam(start=START, before="aa", after="bb", summary="Roamed."),
            Roamed,
            Mark("roam", UNIX_START, "", 0, None, "Roamed."),
        ),
    ],
)
def test_a_reports_row_and_its_event_give_the_same_mark(row, event, mark):
    assert mark_of(row) == mark_of(event(**asdict(row))) == mark
