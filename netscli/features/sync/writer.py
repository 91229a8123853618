"""Carries out a plan. Each request is atomic, so a sync may stop anywhere and be run again."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import groupby
from typing import Any

from msgspec.structs import replace

from netscli.core.debug_log import DebugLog
from netscli.core.errors import CouldNotTest, NetscliError
from netscli.core.run import TICK_S, Run
from netscli.core.text import capped, counted
from netscli.core.threads import Task
from netscli.features.sync.adapter import BackendAdapter
from netscli.features.sync.documented import Id, Ref
from netscli.features.sync.names import match_interfaces
from netscli.features.sync.plan import SyncPlan, SyncStep
from netscli.integrations.reply_checks import require_type
from netscli.integrations.rest import ApiError, OutcomeUnknown, RestClient, cause_of
from netscli.integrations.source_of_truth.batches import send_or_bisect, timed_batches
from netscli.integrations.source_of_truth.lookup import Row
from netscli.settings.integrations import BACKEND_NAMES

log = DebugLog(__name__)

FIRST_BATCH, LARGEST_BATCH = 10, 200
# A batch aims to take this much of the timeout, since one that overruns has an unknown outcome.
SHARE_OF_TIMEOUT = 0.2
# Batches in flight. A server that takes them in turn still answers all within the timeout.
PARALLEL_WRITES = 3
NAME_FIELDS = {"device_type": "model", "vlan": "vid", "prefix": "prefix", "address": "address"}


@contextmanager
def turn_to_write(rest: RestClient, run: Run, *, needed: bool) -> Iterator[None]:
    """Lets one sync write at a time. Two at once could both create a VLAN, which servers allow."""
    while needed and not rest.write_lock.acquire(timeout=TICK_S):
        run.progress(0, "waiting for another sync")
        if run.stopped:
            raise CouldNotTest(f"{run.why_stopped} while waiting for another sync.")
    try:
        yield
    finally:
        if needed:
            rest.write_lock.release()


class Writer:
    def __init__(
        self, adapter: BackendAdapter, plan: SyncPlan, run: Run, *, bulk: bool, timeout_s: float
    ) -> None:
        self._written: list[SyncStep] = []
        self._adapter, self._plan, self._run, self._bulk = adapter, plan, run, bulk
        self._aim_s = timeout_s * SHARE_OF_TIMEOUT
        self._ids: dict[Ref, Id | None] = {}
        self._from_templates: set[Ref] = set()
        self._total = len(plan.in_order())
        self._refused: list[SyncStep] = []
        self._failures: list[NetscliError] = []

    def written(self) -> list[SyncStep]:
        """The steps that were written, in the plan's order."""
        done = set(map(id, self._written))
        return [step for step in self._plan.in_order() if id(step) in done]

    def write(self) -> bool:
        """Returns whether the whole plan was tried."""
        try:
            for _, steps in groupby(self._plan.in_order(), lambda step: step.stage):
                self._write_stage([step for step in steps if self._is_ready(step)])
        except NetscliError as error:
            if not (self._written or self._run.stopped or isinstance(error, OutcomeUnknown)):
                raise
            cause = cause_of(error)
            if isinstance(error, OutcomeUnknown):
                cause += (
                    " The last request's outcome is unknown, so give the server time to end it."
                )
            left = counted(self._total - len(self._written) - len(self._refused), "change")
            self._run.mark_partial(f"{cause} {left} to go: sync again to finish.")
            return False
        return True

    def _skip(self, step: SyncStep, reason: str) -> None:
        log.debug("Skipping %s %r: %r", step.ref.kind, step.ref.name, reason)
        self._refused.append(step)
        self._plan.skip(step.ref, reason)

    def _id(self, ref: Ref) -> Id | None:
        return ref.id or self._ids.get(ref)

    def _is_ready(self, step: SyncStep) -> bool:
        needs = [value for value in step.values.values() if isinstance(value, Ref)]
        for ref in needs if step.before is None else [step.ref, *needs]:
            if self._id(ref) is None:
                kind = ref.kind.replace("_", " ")
                self._skip(step, f"It needs the {kind} {ref.name}, which was skipped.")
                return False
        return True

    def _write_stage(self, steps: list[SyncStep]) -> None:
        if steps and steps[0].ref.kind == "interface" and steps[0].before is None:
            self._find_those_made_from_templates(steps)
            self._write_batches([step for step in steps if step.ref in self._from_templates])
            steps = [step for step in steps if step.ref not in self._from_templates]
        self._write_batches(steps)

    def _find_those_made_from_templates(self, steps: list[SyncStep]) -> None:
        """The server gives a new device its type's interfaces. Those are updated, not created."""
        templated = {
            step.ref
            for step in self._written
            if step.ref.kind == "device" and step.values["device_type"].id
        }
        for device, group in groupby(steps, lambda step: step.values["device"]):
            if device in templated:
                planned = {step.ref.name: step.ref for step in group}
                with self._adapter.rest.reading_fields():
                    made = self._adapter.interfaces(replace(device, id=self._ids[device]))
                    ids = {interface.ref.name: interface.ref.id for interface in made}
                    require_type(ids, dict[str, Id])
                for ours, theirs in match_interfaces(planned, ids).items():
                    self._ids[planned[ours]] = ids[theirs]
                    self._from_templates.add(planned[ours])

    def _write_batches(self, steps: list[SyncStep]) -> None:
        if not steps:
            return
        log.debug("Writing %d changes of the kind %s", len(steps), steps[0].ref.kind)
        in_parallel = self._bulk and steps[0].ref.kind == "interface"
        queues = _by_device(steps) if in_parallel else [steps]
        reported = self._report_progress(steps[0], None)
        tasks = [Task(partial(self._write_queue, queue)) for queue in queues]
        for task in tasks:
            while not task.wait(TICK_S):
                reported = self._report_progress(steps[0], reported)
        for task in tasks:
            task.result()
        if self._failures:
            raise max(self._failures, key=lambda error: isinstance(error, OutcomeUnknown))

    def _report_progress(self, step: SyncStep, reported: int | None) -> int:
        if (done := len(self._written) + len(self._refused)) != reported:
            doing = f"{step.ref.kind.replace('_', ' ')}: {done:,} of {self._total:,} changes made"
            self._run.progress(done / self._total, doing)
        return done

    def _write_queue(self, steps: list[SyncStep]) -> None:
        first, largest = (FIRST_BATCH, LARGEST_BATCH) if self._bulk else (1, 1)
        for batch in timed_batches(
            steps, first=first, largest=largest, growth=5, aim_s=self._aim_s
        ):
            if self._failures:
                return
            try:
                send_or_bisect(batch, self._send_if_permitted, self._on_refused, (400, 409))
            except NetscliError as error:
                self._failures.append(error)

    def _on_refused(self, step: SyncStep, error: ApiError) -> None:
        self._skip(step, _refusal(error))

    def _send_if_permitted(self, batch: Sequence[SyncStep]) -> None:
        try:
            self._send(batch)
        except ApiError as error:
            if error.status != 403:
                raise
            for step in batch:  # The token lacks a permission, so splitting would not help.
                self._on_refused(step, error)

    def _send(self, batch: Sequence[SyncStep]) -> None:
        new = self._id(batch[0].ref) is None
        path = self._adapter.path(batch[0].ref.kind)
        bodies = [self._body(step, new) for step in batch]
        method, write = "POST" if new else "PATCH", self._adapter.rest.write
        if len(batch) > 1:
            rows = write(method, path, self._run, json=bodies)
        else:
            path = path if new else (*path[:-1], bodies[0].pop("id"), "")
            rows = [write(method, path, self._run, json=bodies[0])]
        ids = (
            [row.get("id") for row in rows if isinstance(row, dict)]
            if isinstance(rows, list)
            else []
        )
        if len(ids) != len(batch) or not all(ids):
            cause = f"The reply lists {len(ids)} of {counted(len(batch), 'object')}."
            raise OutcomeUnknown(cause, BACKEND_NAMES[self._adapter.backend])
        if new:
            self._ids |= {step.ref: key for step, key in zip(batch, ids, strict=True)}
        self._written += batch

    def _body(self, step: SyncStep, new: bool) -> Row:
        ref = step.ref
        values = {
            field: self._id(value) if isinstance(value, Ref) else value
            for field, value in step.values.items()
        }
        if not new:
            values["id"] = self._id(ref)
            for field in ("device", "type", "status"):  # What a template chose stays.
                values.pop(field, None)
        elif not ref.kind.endswith("_assignment"):
            values[NAME_FIELDS.get(ref.kind, "name")] = ref.name
        return self._adapter.body(ref, values, new=new)


def _by_device(steps: list[SyncStep]) -> list[list[SyncStep]]:
    """NetBox locks a device while it adds an interface, so each device stays in one queue."""
    queues: list[list[SyncStep]] = [[] for _ in range(PARALLEL_WRITES)]
    for _, group in groupby(steps, lambda step: step.ref.device):
        min(queues, key=len).extend(group)
    return queues


def _refusal(error: ApiError) -> str:
    if error.status == 403 or not (said := " ".join(_sentences(error.body))):
        return str(error)
    return capped(f"The server refused it: {said}", 400)


def _sentences(body: Any, field: str = "") -> Iterator[str]:
    if isinstance(body, dict):
        for name, inner in body.items():
            general = name in ("__all__", "non_field_errors", "detail")
            yield from _sentences(inner, field if general else f"{name}: ")
    elif isinstance(body, list):
        for inner in body:
            yield from _sentences(inner, field)
    elif body:
        yield f"{field}{body}"
