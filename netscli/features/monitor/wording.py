"""The sentence that sums a run up."""

from netscli.core.text import counted, length_of_time
from netscli.features.monitor.findings import Findings
from netscli.features.monitor.results import Where

_PLACES: dict[Where | None, str] = {
    "local": "at this machine",
    "gateway": "at the gateway",
    "path": "on the path",
    "dns": "in DNS",
    "target": "at the target",
    None: "not placed",
}


def headline(findings: Findings, seconds: float) -> str:
    totals = findings.totals
    words = f"No outage in {length_of_time(seconds)}."
    if outages := totals["outages"]:
        places = ", ".join(
            f"{count:,} {_PLACES[where]}" if outages > 1 else _PLACES[where]
            for where, count in findings.outages_at.most_common()
        )
        words = f"{counted(outages, 'outage')} in {length_of_time(seconds)}: {places}. "
        longest = "The longest" if outages > 1 else "It"
        words += f"{longest} lasted {length_of_time(findings.longest_s)}."
    others = [
        counted(totals[kind], kind.replace("_", " ").removesuffix("s"))
        for kind in ("latency_spikes", "route_changes", "roams", "gaps")
        if totals[kind]
    ]
    return f"{words} Also seen: {', '.join(others)}." if others else words
