"""Work that outlasts its call. Pinging loopback stands for any such work."""

from typing import Annotated

import pytest

from netscli.capability import Capability, Effects, Tool
from netscli.capability.parameters import Args
from netscli.core.errors import CouldNotTest
from netscli.core.results import Outcome, PingSummary
from netscli.core.scanners.ping import ping
from netscli.core.scanners.pinging.plan import PingPlan
from netscli.features.ping import spec
from netscli.runtime import Call
from tests.network.hosts import wait_until


class PingsArgs(Args):
    count: Annotated[int, "Pings to send"]
    fail: Annotated[bool, "Raise after the last"] = False


def pings(args: PingsArgs, call: Call) -> Outcome[PingSummary]:
    """Ten a second."""
    outcome = ping("127.0.0.1", call.run, PingPlan(count=args.count))
    if args.fail:
        raise CouldNotTest("It broke at the end.")
    return outcome


PINGS = Capability(
    summary="Ping loopback.",
    run=f"{__name__}:pings",
    args=PingsArgs,
    result=PingSummary,
    tools=[Tool("pings", "Ping", ["network"], Effects.SENDS_PROBES, may_outlast_call=True)],
)


@pytest.fixture
def tools(tools, monkeypatch):
    monkeypatch.setattr(spec, "PINGS", PINGS, raising=False)
    monkeypatch.setenv("NETSCLI_MCP_CALL_TIMEOUT", "1")
    return tools


def test_quick_work_answers_in_its_own_call(tools, monkeypatch):
    monkeypatch.setenv("NETSCLI_MCP_CALL_TIMEOUT", "30")
    result = tools.call("pings", count=2)
    assert (result["received"], result["partial"], "job_id" in result) == (2, False, False)


@pytest.mark.slow
def test_long_work_goes_on_as_a_job_and_loses_nothing(tools):
    started = tools.call("pings", count=15)
    assert (started["status"], started["partial"]) == ("running", True)
    assert started["job_id"] in started["warnings"][0]
    while (job := tools.call("get_job", job_id=started["job_id"]))["status"] == "running":
        pass
    assert (job["status"], job["result"]["received"], job["partial"]) == ("completed", 15, False)


def test_a_cancelled_job_returns_what_it_had_done(tools):
    job_id = tools.call("pings", count=250)["job_id"]
    percent = wait_until(lambda: tools.call("get_job", job_id=job_id, wait=False)["percent"], "1%")
    assert 0 < percent < 100
    job = tools.call("cancel_job", job_id=job_id)
    assert (job["status"], job["partial"]) == ("cancelled", True)
    assert 0 < job["result"]["received"] < 250
    assert tools.call("cancel_job", job_id=job_id) == job


def test_a_job_that_fails_gives_its_error(tools):
    job_id = tools.call("pings", count=13, fail=True)["job_id"]
    while not (result := tools.raw_call("get_job", {"job_id": job_id}))["isError"]:
        assert result["structuredContent"]["status"] == "running"
    assert result["content"][0]["text"] == "It broke at the end."


def test_an_unknown_job_is_named(tools):
    assert "There is no job 'pings-1'" in tools.error("get_job", job_id="pings-1")
