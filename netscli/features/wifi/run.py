"""Reads the Wi-Fi link and the system's scan, and says what they leave unknown."""

from functools import partial

from msgspec.structs import replace

from netscli.core.debug_log import DebugLog
from netscli.core.errors import CouldNotTest, InvalidInput
from netscli.core.identify.vendors import vendor_of
from netscli.core.results import Outcome
from netscli.core.run import Run
from netscli.core.system import backend, interfaces, routes
from netscli.core.system.wifi import current_link, is_wifi
from netscli.core.system.wlan import AccessPoint, WifiLink
from netscli.core.text import counted, some_of
from netscli.features.wifi import rules
from netscli.features.wifi.neighbours import loudness, neighbours_of
from netscli.features.wifi.readings import cannot_read
from netscli.features.wifi.spec import WifiArgs, WifiStatus
from netscli.runtime import Call

log = DebugLog(__name__)

MAX_NETWORKS = 500  # Anyone in range can make up any number.


def wifi_status(args: WifiArgs, call: Call) -> Outcome[WifiStatus]:
    run = call.run
    if not (names := _wifi_interfaces(args.interface)):
        summary = "This machine has no Wi-Fi interface."
        return run.finish(WifiStatus(state="no_interface", summary=summary))
    name, link = _first_joined(names)
    if others := [other for other in names if other != name]:
        run.note(f"To see {some_of(others)} instead, name that interface.")
    status = WifiStatus(state="connected" if link else "not_connected", summary="", interface=name)
    scan = _scan(name, status, run, is_fresh=args.scan)
    if len(scan) > MAX_NETWORKS:
        run.warn(f"Only the strongest {MAX_NETWORKS} of {len(scan):,} networks are listed.")
        scan = sorted(scan, key=loudness, reverse=True)[:MAX_NETWORKS]
    scan = [replace(bss, vendor=vendor_of(bss.bssid)) for bss in scan]
    status.neighbours = neighbours_of(link, scan)
    ages = [bss.age_s for bss in status.neighbours if bss.age_s is not None]
    status.scan_age_s = min(ages, default=None)
    if link:
        status.link = replace(link, vendor=vendor_of(link.bssid))
        status.findings = rules.findings_of(link, status.neighbours)
        if link.frequency_mhz and (status.scan == "fresh" or rules.recent(status.neighbours)):
            status.competing_radios = rules.competing_radios(status.neighbours)
    status.summary = _summary(status)
    _report_gaps(status, run)
    return run.finish(status, findings=len(status.findings), neighbours=len(status.neighbours))


def _wifi_interfaces(wanted: str | None) -> list[str]:
    """Those with a default route first."""
    known = [interfaces.named(wanted)] if wanted else interfaces.adapters()
    try:
        names = [adapter.name for adapter in known if is_wifi(adapter.name)]
    except OSError as error:
        reason = error.strerror or error
        raise CouldNotTest(f"Cannot tell which interfaces are Wi-Fi: {reason}.") from None
    if wanted and not names:
        raise InvalidInput(f"{known[0].name} is not a Wi-Fi interface. Name another, or none.")
    uplinks = routes.default_route_interfaces() if len(names) > 1 else []
    return sorted(names, key=lambda name: name not in uplinks)


def _first_joined(names: list[str]) -> tuple[str, WifiLink | None]:
    idle, failures = [], []
    for name in names:
        try:
            if link := current_link(name):
                return name, link
            idle.append(name)
        except OSError as error:  # Windows lists virtual adapters that its API does not know.
            log.debug("cannot read the Wi-Fi link of %s", name, exc_info=True)
            failures.append((name, error))
    for name, failure in failures:
        if not idle or interfaces.carrier(name).is_up:
            raise CouldNotTest(cannot_read(name, failure))
    return idle[0], None


def _scan(name: str, status: WifiStatus, run: Run, *, is_fresh: bool) -> list[AccessPoint]:
    if is_fresh:
        run.progress(0.1, "scanning")
        try:
            scan = run.wait_for("the scan", partial(backend.wifi.fresh_scan, name))
            status.scan = "fresh"
            return scan
        except OSError as error:
            run.mark_partial(f"There is no fresh scan: {_reason(error)}")
        except CouldNotTest:
            run.cut_short("there is no fresh scan.")
    try:
        scan = backend.wifi.cached_scan(name)
    except OSError as error:
        if not is_fresh:
            run.mark_partial(f"The neighbours cannot be listed: {_reason(error)}")
        return []
    status.scan = "cached"
    return scan


def _reason(error: OSError) -> str:
    fix = f" {backend.wifi.PERMISSION_FIX}" if isinstance(error, PermissionError) else ""
    return f"{error.strerror or error}.{fix}"


def _summary(status: WifiStatus) -> str:
    if not status.link:
        return f"{status.interface} has not joined a Wi-Fi network."
    gaps = {
        "the signal": status.link.signal_dbm,
        "retries": status.link.tx_retries,
        "crowding": status.competing_radios,
    }
    untested = [what for what, value in gaps.items() if value is None]
    count = counted(len(status.findings), "problem") if status.findings else "No problem"
    return f"{count} found." + (f" Not tested: {', '.join(untested)}." if untested else "")


def _report_gaps(status: WifiStatus, run: Run) -> None:
    named = [status.link] if status.link else status.neighbours
    if named and not any(bss.bssid for bss in named):
        run.warn(
            "The system hides the names and addresses of networks from a program that may not "
            f"know its location. {backend.wifi.PERMISSION_FIX}"
        )
    if status.scan != "cached":
        return
    if not status.neighbours:
        run.note("The system's last scan holds no neighbour. Ask for a fresh scan to be sure.")
    elif not rules.recent(status.neighbours):
        run.warn(
            f"The system's last scan is over {rules.RECENT_S // 60} minutes old, so its "
            "neighbours were not judged. Ask for a fresh scan."
        )
    elif status.scan_age_s is None:
        run.note("The system does not say how old its last scan is.")
