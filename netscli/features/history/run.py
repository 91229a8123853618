"""Questions to the history. Nothing is sent."""

from datetime import UTC, datetime

from netscli.core.results import Outcome
from netscli.core.run import Run
from netscli.features.history.spec import DEFAULT_SINCE, ChangesArgs, DevicesArgs, LabelArgs
from netscli.inventory.results import ChangeLog, KnownDevice
from netscli.inventory.since import parse_since
from netscli.inventory.store import Inventory
from netscli.runtime import Call

NO_SCAN_YET = "No scan has been recorded yet. Discover or sweep the network first."


def devices(args: DevicesArgs, call: Call) -> Outcome[list[KnownDevice]]:
    run, limit = call.run, args.limit
    if args.max_limit and limit is not None:
        limit = run.clamp("limit", limit, 1, args.max_limit)
    inventory = _open(call)
    rows, total = inventory.devices(args.search, limit=limit, offset=args.offset)
    if not total:
        _last_scan(inventory, run)
    if (end := args.offset + len(rows)) < total:
        run.note(f"{total - end:,} more; they start at offset {end}.")
    return run.finish(rows, devices=total)


def label(args: LabelArgs, call: Call) -> Outcome[KnownDevice]:
    return call.run.finish(_open(call).label(args.device, args.label, args.notes))


def label_and_repeat_notes(args: LabelArgs, call: Call) -> Outcome[KnownDevice]:
    """An MCP client may look for the device's notes in the envelope's field of that name."""
    outcome = label(args, call)
    outcome.notes += filter(None, [outcome.value.notes])
    return outcome


def changes(args: ChangesArgs, call: Call) -> Outcome[ChangeLog]:
    start = parse_since((args.since or "").strip() or DEFAULT_SINCE)
    run, inventory = call.run, _open(call)
    rows, total = inventory.changes(start, limit=args.limit, device=args.device)
    last_scan = _last_scan(inventory, run)
    if start > datetime.now(UTC):
        run.warn("That time is in the future.")
    elif last_scan and datetime.fromisoformat(last_scan) < start:
        run.warn(f"The last scan was at {last_scan}, so nothing since then is known. Scan again.")
    if total > len(rows):
        run.mark_partial(
            f"These are the newest {len(rows):,} of {total:,}. Ask for a shorter time."
        )
    in_utc = start.isoformat(timespec="seconds").replace("+00:00", "Z")
    return run.finish(ChangeLog(changes=rows, since=in_utc, last_scan=last_scan), changes=total)


def _open(call: Call) -> Inventory:
    if not call.runtime.settings.history:
        call.run.warn("NETSCLI_HISTORY is off, so new scans are not recorded.")
    return Inventory(call.runtime.settings.history_file)


def _last_scan(inventory: Inventory, run: Run) -> str | None:
    if (last := inventory.last_scan()) is None:
        run.warn(NO_SCAN_YET)
    return last
