"""Work that outlasts a call: a thread each, under an id that cannot be guessed and that expires."""

import os
import threading
import time
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from netscli.core.errors import InvalidInput, Refused
from netscli.core.results import JobStatus, Outcome
from netscli.core.run import TICK_S, Run
from netscli.core.text import quoted
from netscli.core.threads import Task

T = TypeVar("T")

KEPT_FOR_S = 3600
MAX_RUNNING_OF_A_KIND = 4
MAX_FINISHED = 16
MAX_PROMISED = 64
CAPTURE = "pcap"  # The one kind of job that has tools of its own.


class Job(Generic[T]):
    def __init__(self, job_id: str, kind: str, run: Run, work: Callable[[], Outcome[T]]) -> None:
        self.id, self.kind = job_id, kind
        self.work = work
        self.ended_at: float | None = None
        self.failure: Exception | None = None
        self.run = run
        self.is_promised = False  # If so, it is kept for its hour however many end after it.
        self._started_at = time.monotonic()
        self._task = Task(self._perform)

    def _perform(self) -> Outcome[T]:
        try:
            return self.work()
        except Exception as error:
            self.failure = error
            raise
        finally:
            self.ended_at = time.monotonic()

    @property
    def status(self) -> JobStatus:
        if self.ended_at is None:
            return "running"
        return "failed" if self.failure else "completed"

    @property
    def elapsed_s(self) -> float:
        return (self.ended_at or time.monotonic()) - self._started_at

    def stop(self) -> None:
        self.run.cancel()

    def wait(self, timeout_s: float) -> bool:
        return self._task.wait(timeout_s)

    def follow(self, caller: Run, *, to_the_end: bool = False) -> bool:
        """Pass its progress on, and say whether it ended before the caller had to stop.

        With `to_the_end` the caller's deadline does not count, and cancelling it stops the job.
        """
        reported = None
        while not self.wait(TICK_S):
            if caller.stopped and not to_the_end:
                return False
            if caller.cancelled:
                self.stop()
            if (latest := self.run.last_progress) != reported:
                caller.emit(reported := latest)
        return True

    def outcome(self) -> Outcome[T]:
        """Waits for the end, and raises whatever the work raised."""
        return self._task.result()


class Jobs:
    keeps_ids_secret = False  # Among several clients, an id is what lets one stop a job.

    def __init__(self) -> None:
        self._jobs: dict[str, Job[Any]] = {}
        self._starting = threading.Lock()
        self._closed = False

    def start(
        self, kind: str, run: Run, prepare: Callable[[str], Callable[[], Outcome[T]]]
    ) -> Job[T]:
        """`prepare` gets the job's id and runs on the caller's thread, so it can fail the start."""
        with self._starting:
            self._forget_old()
            running = [
                job.id
                for job in self._jobs.values()
                if job.kind == kind and job.status == "running"
            ]
            if len(running) >= MAX_RUNNING_OF_A_KIND:
                which = "" if self.keeps_ids_secret else f": {', '.join(running)}"
                raise Refused(
                    f"{len(running)} {kind} jobs are running, which is the limit. "
                    f"Stop one, or wait for it{which}."
                )
            job_id = f"{kind}-{os.urandom(12).hex()}"
            job = Job(job_id, kind, run, prepare(job_id))
            self._jobs = self._jobs | {job_id: job}  # Replaced whole, so readers need no lock.
        if self._closed:
            job.stop()
        return job

    def get(self, job_id: str) -> Job[Any]:
        job = self._jobs.get(job_id.strip())
        if job is None or _is_expired(job):
            raise InvalidInput(
                f"There is no job {quoted(job_id)}. The last {MAX_FINISHED} finished jobs are kept "
                "for an hour, and none outlives the server."
            )
        return job

    @property
    def can_promise(self) -> bool:
        """Whether there is room to keep one more job for the whole of its hour."""
        promised = [job for job in self._jobs.values() if job.is_promised and not _is_expired(job)]
        return len(promised) < MAX_PROMISED

    def forget(self, job: Job[Any]) -> None:
        with self._starting:
            self._jobs = {key: other for key, other in self._jobs.items() if other is not job}

    def stop_all(self) -> None:
        self._closed = True
        for job in self._jobs.values():
            job.stop()

    def wait(self, timeout_s: float) -> None:
        until = time.monotonic() + timeout_s
        for job in self._jobs.values():
            job.wait(max(0.0, until - time.monotonic()))

    def _forget_old(self) -> None:
        finished = [job for job in self._jobs.values() if job.ended_at]
        finished.sort(key=lambda job: job.ended_at or 0.0)
        surplus = [job for job in finished if not job.is_promised][:-MAX_FINISHED]
        old = {*surplus, *filter(_is_expired, finished)}
        self._jobs = {job.id: job for job in self._jobs.values() if job not in old}


def _is_expired(job: Job[Any]) -> bool:
    return job.ended_at is not None and time.monotonic() - job.ended_at > KEPT_FOR_S
