"""Records a scan in the history."""

import time
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import TypeVar

from netscli.core.error_messages import user_message
from netscli.core.results import Outcome
from netscli.core.scanners.scan_coverage import ScanCoverage
from netscli.features.history.events import DevicesChanged
from netscli.runtime import Call

T = TypeVar("T")


def recorded(
    scan: Callable[..., Outcome[T]], call: Call, coverage: ScanCoverage | None = None
) -> Outcome[T]:
    """`scan` takes a `coverage`, and notes on it what it searched and found."""
    coverage, run, settings = coverage or ScanCoverage(), call.run, call.runtime.settings
    if not settings.history:
        return scan(coverage=coverage)
    started_at = time.monotonic()
    coverage.on_idle = _load_recorder
    outcome = scan(coverage=coverage)
    if coverage.link_failed:
        outcome.notes.append("This scan was not recorded, since the link was down.")
        return outcome
    try:
        from netscli.inventory.identity import add_what_dhcp_told
        from netscli.inventory.observations import observations_of
        from netscli.inventory.recorder import record

        complete = not outcome.partial and not run.cancelled
        observations = observations_of(coverage, run.policy.interface, complete=complete)
        changes = record(settings.history_file, observations, lambda: time.monotonic() - started_at)
        add_what_dhcp_told(settings.history_file, [*coverage.hosts, coverage.inspection])
    except Exception as error:  # Whatever went wrong, the scan's own result still stands.
        outcome.warnings.append(f"This scan was not recorded. {user_message(error)}")
    else:
        coverage.is_recorded = True
        if changes:
            run.emit(DevicesChanged(changes))
    return outcome


def _load_recorder() -> None:
    """Called while the scan waits for answers, so that loading costs no time."""
    with suppress(ImportError):  # A Python without SQLite is reported when it comes to recording.
        import_module("netscli.inventory.recorder")
        import_module("netscli.inventory.observations")
        import_module("netscli.inventory.identity")
