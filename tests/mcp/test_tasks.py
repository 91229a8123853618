"""Jobs as tasks, for a client that declares the extension."""

import json
import subprocess
from contextlib import closing
from datetime import datetime

import pytest

from netscli.core import jobs
from netscli.features.ping import spec
from netscli.mcp import tasks
from tests.clients import SERVE
from tests.mcp.conversation import LEGACY, MODERN, TASKS, Conversation, declaring
from tests.mcp.http_server import HttpServer
from tests.mcp.http_wire import Wire
from tests.mcp.official_clients import INSTALLED, NODE, require_installed
from tests.mcp.task_fixtures import FIXTURES, RELEASE
from tests.network.hosts import wait_until

BRIEFLY_S = 0.12  # Longer than the tests wait for a direct answer.


@pytest.fixture
def client(monkeypatch):
    for name, capability in FIXTURES.items():
        monkeypatch.setattr(spec, name, capability, raising=False)
    monkeypatch.setattr(tasks, "ANSWER_DIRECTLY_S", 0.01)
    client = Conversation(MODERN, TASKS)
    yield client
    client.server.shut_down(5)


def get(client, task):
    return client.ask("tasks/get", {"taskId": task["taskId"]})["result"]


def ended(client, task):
    wait_until(lambda: get(client, task)["status"] != "working", "the task's end")
    return get(client, task)


def released(client, task):
    RELEASE.release()
    return ended(client, task)


def test_long_work_is_a_task_whose_result_is_what_the_call_would_have_returned(client):
    task = client.call("slow_compute", held=True)
    assert (task["resultType"], task["status"]) == ("task", "working")
    done = released(client, task)
    direct = Conversation(MODERN, server=client.server).call("slow_compute", seconds=0)
    assert (done["resultType"], done["status"]) == ("complete", "completed")
    assert done["result"] | {"_meta": direct["_meta"]} == direct
    assert done["createdAt"] == task["createdAt"]
    assert datetime.fromisoformat(done["lastUpdatedAt"]) > datetime.fromisoformat(done["createdAt"])


def test_quick_work_and_bad_arguments_are_answered_directly(client, monkeypatch):
    monkeypatch.setattr(tasks, "ANSWER_DIRECTLY_S", 30)
    assert client.call("slow_compute", seconds=0)["structuredContent"]["results"] == ["row 0"]
    refusal = client.call("slow_compute", seconds="soon")
    assert (refusal["resultType"], refusal["isError"]) == ("complete", True)


def test_work_that_fails_completes_with_an_error_result(client):
    done = released(client, client.call("failing_job", held=True))
    assert (done["status"], done["result"]["isError"]) == ("completed", True)
    assert done["result"]["content"][0]["text"] == "It broke at the end."


def test_a_cancelled_task_stops_and_leaves_what_it_had_done_with_its_job(client):
    task = client.call("slow_compute", seconds=600)
    wait_until(lambda: get(client, task)["statusMessage"] == "25%: computing", "its progress")
    acknowledged = client.ask("tasks/cancel", {"taskId": task["taskId"]})["result"]
    assert acknowledged.keys() == {"resultType", "_meta"}
    done = ended(client, task)
    assert (done["status"], "result" in done) == ("cancelled", False)
    job = client.call("get_job", job_id=task["taskId"])["structuredContent"]
    assert (job["status"], job["results"]) == ("cancelled", ["row 0"])


def test_a_large_result_is_cut_once_and_a_late_cancel_changes_nothing(client):
    done = released(client, client.call("slow_compute", held=True, rows=5000))
    client.ask("tasks/cancel", {"taskId": done["taskId"]})
    assert get(client, done) == done
    first = done["result"]["structuredContent"]
    rest = client.call(
        "get_more_results", result_id=first["result_id"], offset=first["next_offset"]
    )
    rows = first["results"] + rest["structuredContent"]["results"]
    assert rows == [f"row {number}" for number in range(5000)]


def test_a_task_lasts_for_its_time_to_live_however_many_jobs_follow(client, monkeypatch):
    done = released(client, client.call("slow_compute", held=True))
    assert done["ttlMs"] >= jobs.KEPT_FOR_S * 1000
    runtime = client.server.runtime
    for _ in range(jobs.MAX_FINISHED + 2):
        runtime.jobs.start("other", runtime.new_run(), lambda _: lambda: None).wait(5)
    assert get(client, done) == done
    monkeypatch.setattr(jobs, "KEPT_FOR_S", 0)
    error = client.ask("tasks/get", {"taskId": done["taskId"]})["error"]
    assert (error["code"], "kept for an hour" in error["message"]) == (-32602, True)


def test_with_no_room_for_a_task_the_call_is_an_ordinary_one(client, monkeypatch):
    monkeypatch.setattr(jobs, "MAX_PROMISED", 1)
    assert client.call("slow_compute", seconds=600)["resultType"] == "task"
    assert client.call("slow_compute", seconds=BRIEFLY_S)["structuredContent"]["results"]


def test_tasks_count_towards_the_limit_on_jobs_and_the_refusal_names_none(client):
    client.server.runtime.jobs.keeps_ids_secret = True
    for _ in range(jobs.MAX_RUNNING_OF_A_KIND):
        client.call("slow_compute", seconds=600)
    other = Conversation(LEGACY[-1], server=client.server)
    for refusal in (client.call("slow_compute"), other.call("slow_compute")):
        assert refusal["content"][0]["text"] == (
            "4 slow_compute jobs are running, which is the limit. Stop one, or wait for it."
        )


@pytest.mark.parametrize("method", ["tasks/get", "tasks/update", "tasks/cancel"])
def test_only_a_task_can_be_asked_about_and_only_with_the_extension(client, method):
    runtime = client.server.runtime
    no_task = runtime.jobs.start("pcap", runtime.new_run(), lambda _: lambda: None)
    for task_id in ("slow_compute-1", no_task.id, "", None, 7, []):
        assert client.ask(method, {"taskId": task_id})["error"]["code"] == -32602
    error = Conversation(MODERN, server=client.server).ask(method, {"taskId": "x"})["error"]
    assert (error["code"], error["data"]) == (
        -32021,
        {"requiredCapabilities": {"extensions": TASKS}},
    )


def test_the_extension_means_nothing_in_the_revisions_before_it(client):
    legacy = Conversation(LEGACY[-1], TASKS, client.server)
    assert legacy.opening == Conversation(LEGACY[-1], server=client.server).opening
    assert "taskId" not in legacy.call("slow_compute", seconds=BRIEFLY_S)
    assert legacy.ask("tasks/get", {"taskId": "x"})["error"]["code"] == -32601


@pytest.mark.slow
def test_over_http_a_task_outlasts_its_connection_and_cannot_be_listed(sealed):
    with HttpServer() as server, closing(Wire(server)) as wire:

        def ask(method, params, extensions=TASKS, headers=None):
            connection = wire.modern(method, params | {"_meta": declaring(extensions)}, headers)
            with closing(connection):
                response = connection.getresponse()
                return response.status, json.load(response)

        call = {"name": "monitor_network", "arguments": {"targets": ["127.0.0.1"], "duration": 600}}
        named = {"taskId": ask("tools/call", call)[1]["result"]["taskId"]}
        assert ask("tasks/list", {})[0] == 404
        assert ask("tasks/cancel", named, extensions={})[0] == 400
        assert ask("tasks/cancel", named, headers={"Mcp-Name": "x"})[1]["error"]["code"] == -32020
        assert ask("tasks/get", named)[1]["result"]["status"] == "working"
        ask("tasks/cancel", named)
        wait_until(lambda: ask("tasks/get", named)[1]["result"]["status"] == "cancelled", "the end")
        wait_until(lambda: "outcome=cancelled" in server.stderr, "the log's line")
        assert named["taskId"] not in server.stderr


def followed_by_the_official_library(**plan):
    require_installed("ext-tasks")
    command = [NODE, INSTALLED / "tasks.js", json.dumps(plan)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert done.returncode == 0, done.stderr
    seen = json.loads(done.stdout)
    assert (seen["kinds"], seen["cancelled"]["status"]) == (["task", "task"], "cancelled")
    return seen["finished"]["result"]["structuredContent"]


@pytest.mark.slow
def test_the_official_library_follows_and_cancels_tasks_on_stdio(sealed):
    assert followed_by_the_official_library(command=SERVE)["outages"] == []


@pytest.mark.slow
def test_the_official_library_follows_and_cancels_tasks_over_http(sealed):
    with HttpServer() as server:
        assert followed_by_the_official_library(url=server.url)["outages"] == []
