"""A monitor's findings as marks on a timeline."""

from netscli.features.monitor.events import GapEnded, Roamed, RouteChanged
from netscli.features.monitor.results import MonitorGap, Outage, Roam, RouteChange
from netscli.inventory.samples import Mark, unix_time


def mark_of(
    found: Outage | MonitorGap | GapEnded | RouteChange | RouteChanged | Roam | Roamed,
) -> Mark:
    start = unix_time(found.start)
    if isinstance(found, Outage):
        # With no cause, the diagnosis only says how `why` fared, which is nothing of the network.
        summary = f"{found.summary} {found.diagnosis}" if found.cause else found.summary
        where = found.where if found.placed else "unknown"
        return Mark("outage", start, found.target, found.seconds, where, summary)
    if isinstance(found, MonitorGap | GapEnded):
        return Mark("gap", start, "", found.seconds, None, found.summary)
    if isinstance(found, RouteChange | RouteChanged):
        return Mark("route_change", start, found.target, 0, None, found.summary)
    return Mark("roam", start, "", 0, None, found.summary)
