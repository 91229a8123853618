"""MCP's tasks extension: a job that the client follows, so that the model need not.

A task's id is its job's. A modern client has no identity, so holding the id is what entitles it
to the task: the id cannot be guessed, and nothing lists it.
"""

import time
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any
from weakref import WeakKeyDictionary

from netscli.core.errors import InvalidInput
from netscli.core.events import Event, Progress
from netscli.core.jobs import KEPT_FOR_S, Job, Jobs
from netscli.core.run import Run
from netscli.core.text import quoted
from netscli.core.threads import Task
from netscli.mcp.jsonrpc import INVALID_PARAMS, Json, RpcError

ANSWER_DIRECTLY_S = 0.5  # Time enough for most refusals, and for work that is quick after all.
POLL_INTERVAL_MS = 1000


class _TaskRecord:
    """What a task has besides its job, to which it keeps no reference once that has ended."""

    def __init__(self, job: Job[Any], tool_result: Callable[[], Json]) -> None:
        self.created_at = self.updated_at = time.time() - job.elapsed_s
        job.run.on_event = self._note_progress
        self.ending = Task(lambda: self._end(job, tool_result()))

    def _note_progress(self, event: Event) -> None:
        if isinstance(event, Progress):
            self.updated_at = time.time()

    def _end(self, job: Job[Any], result: Json) -> Json:
        """Made once, so that every poll gets the same result, cut at the same row."""
        self.updated_at = time.time()
        if job.run.cancelled:
            advice = f"Nothing was undone. For what it had done, call get_job with {job.id}."
            return {"status": "cancelled", "statusMessage": f"Stopped on request. {advice}"}
        # A tool's failure is a result too. "failed" is for JSON-RPC errors, which no tool raises.
        return {"status": "completed", "result": result | {"resultType": "complete"}}


class Tasks:
    def __init__(self, jobs: Jobs) -> None:
        self._jobs = jobs
        self._records: WeakKeyDictionary[Job[Any], _TaskRecord] = WeakKeyDictionary()

    def finish_or_create(self, job: Job[Any], caller: Run, tool_result: Callable[[], Json]) -> Json:
        """The tool's result if it comes at once, or else a task. `tool_result` waits for it."""
        waiting = Run(caller.policy, caller.budget, time_limit_s=ANSWER_DIRECTLY_S)
        waiting.parent = caller
        job.follow(waiting)
        if caller.cancelled:
            job.stop()
        if caller.cancelled or job.status != "running":
            result = tool_result()
            self._jobs.forget(job)  # Nobody learns its id.
            return result
        job.is_promised = True
        record = self._records[job] = _TaskRecord(job, tool_result)
        return {"resultType": "task"} | _task(job, record, _working(job))

    def answer(self, method: str, params: Json) -> Json:
        job, record = self._find(params.get("taskId"))
        if method == "tasks/get":
            state = record.ending.result() if record.ending.wait(0) else _working(job)
            return _task(job, record, state)
        if method == "tasks/cancel" and job.status == "running":
            job.stop()
        return {}  # No task asks for input, so `tasks/update` has nothing to deliver.

    def _find(self, task_id: Any) -> tuple[Job[Any], _TaskRecord]:
        if not isinstance(task_id, str):
            raise RpcError(INVALID_PARAMS, "taskId must be a string.")
        try:
            job = self._jobs.get(task_id)
            return job, self._records[job]
        except (InvalidInput, KeyError):
            raise RpcError(
                INVALID_PARAMS,
                f"There is no task {quoted(task_id)}. A task is kept for an hour after it ends, "
                "and none outlives the server.",
            ) from None


def _working(job: Job[Any]) -> Json:
    progress = job.run.last_progress
    doing = "stopping" if job.run.cancelled else progress.message
    return {"status": "working", "statusMessage": f"{int(progress.fraction * 100)}%: {doing}"}


def _task(job: Job[Any], record: _TaskRecord, state: Json) -> Json:
    return {
        "taskId": job.id,
        "createdAt": _timestamp(record.created_at),
        "lastUpdatedAt": _timestamp(record.updated_at),
        "ttlMs": int(job.elapsed_s + KEPT_FOR_S) * 1000,  # Counted from its creation.
        "pollIntervalMs": POLL_INTERVAL_MS,
    } | state


def _timestamp(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds")
