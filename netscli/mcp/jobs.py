"""Work that may outlast the call that asked for it."""

from typing import Any

from msgspec.structs import asdict, replace

from netscli.core.errors import InvalidInput
from netscli.core.jobs import CAPTURE, Job
from netscli.core.results import JobResult, JobState, Outcome
from netscli.core.run import Run
from netscli.mcp.spec import GetJobArgs, JobArgs
from netscli.mcp.tool import ListedTool
from netscli.runtime import Call


def start_job(tool: ListedTool, given: dict[str, Any], call: Call) -> Job[Any]:
    """The work has a run of its own, with no deadline."""
    args, own = tool.read(given), Call(Run(call.run.policy, call.run.budget), call.runtime)

    def work() -> Outcome[Any]:
        return tool.capability.perform(args, own, tool.declared.run)

    return call.runtime.jobs.start(tool.name, own.run, lambda _: work)


def finish_or_hand_over(tool: ListedTool, given: dict[str, Any], call: Call) -> Outcome[Any]:
    """If the call's deadline comes before the work's end, the caller gets the job's id."""
    run, jobs, job = call.run, call.runtime.jobs, start_job(tool, given, call)
    if job.follow(run):
        jobs.forget(job)  # Nobody learns its id.
        return job.outcome()
    if run.cancelled:
        job.stop()
    run.mark_partial(f"This goes on as a job. Do not start it again: call get_job with {job.id}.")
    return run.finish(_state(job))


def get_job(args: GetJobArgs, call: Call) -> Outcome[JobResult]:
    """Raises what the work raised."""
    job = _job(args, call)
    if not (job.follow(call.run) if args.wait else job.wait(0)):
        return call.run.finish(JobResult(**asdict(_state(job))))
    outcome = job.outcome()
    field = "results" if isinstance(outcome.value, list) else "result"
    return replace(outcome, value=JobResult(**asdict(_state(job)), **{field: outcome.value}))


def cancel_job(args: JobArgs, call: Call) -> Outcome[JobResult]:
    if (job := _job(args, call)).status == "running":
        job.stop()
    return get_job(GetJobArgs(args.job_id), call)


def _job(args: JobArgs, call: Call) -> Job[Any]:
    job = call.runtime.jobs.get(args.job_id)
    if job.kind == CAPTURE:
        raise InvalidInput(
            f"{job.id} is a capture, so it was left alone. Use get_pcap_capture_result or "
            "stop_pcap_capture for it."
        )
    return job


def _state(job: Job[Any]) -> JobState:
    fraction, doing = job.run.last_progress.fraction, job.run.last_progress.message
    if job.status == "running":
        return JobState(job.id, "running", int(fraction * 100), doing)
    if job.run.cancelled:
        return JobState(job.id, "cancelled", int(fraction * 100), "nothing")
    return JobState(job.id, "completed", 100, "nothing")
