"""Asking a source of truth what it holds."""

from netscli.core.results import Outcome
from netscli.core.text import trimmed
from netscli.features.records.spec import SearchArgs, StatusArgs
from netscli.integrations.source_of_truth.results import MAX_LIMIT, BackendStatus, DocumentedDevice
from netscli.runtime import Call

CONDITIONS = ("name", "site", "role", "serial", "address")


def status(args: StatusArgs, call: Call) -> Outcome[BackendStatus]:
    backend = call.runtime.backend(args.backend)
    rest = call.runtime.rest(backend)  # First, since it says what is not set up or installed.
    from netscli.integrations.source_of_truth.status import status

    endpoint = getattr(call.runtime.integrations, backend).endpoint
    return call.run.finish(status(rest, backend, endpoint, call.run))


def search_devices(args: SearchArgs, call: Call) -> Outcome[list[DocumentedDevice]]:
    """A device must meet every condition. A blank one is no condition."""
    run, backend = call.run, call.runtime.backend(args.backend)
    rest = call.runtime.rest(backend)
    from netscli.integrations.source_of_truth.search import search

    conditions = {name: trimmed(getattr(args, name) or "") for name in CONDITIONS}
    limit = run.clamp("limit", args.limit, 1, MAX_LIMIT)
    with rest.reading_fields():
        devices, total = search(rest, backend, run, limit=limit, offset=args.offset, **conditions)
    if (end := args.offset + len(devices)) < total:
        run.warn(f"{total:,} devices match. For more, narrow the search or use the offset {end}.")
    return run.finish(devices, devices=total)
