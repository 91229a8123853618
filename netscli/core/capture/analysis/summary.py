"""A capture's findings and traffic, with what the rules could not judge."""

from contextlib import closing

from netscli.core.capture.analysis import traffic
from netscli.core.capture.analysis.analyser import Analyser
from netscli.core.capture.analysis.tally import SECOND
from netscli.core.capture.report import CaptureReport, Finding
from netscli.core.capture.walk import SavedFile, Walk
from netscli.core.models import Outcome
from netscli.core.run import Run
from netscli.core.text import counted, some_of

UNDECIDED = "still waited at the end: not judged"


def summarise(file: SavedFile, run: Run, bpf_filter: str | None = None) -> Outcome[CaptureReport]:
    analyser = Analyser()
    with closing(Walk(file, run, bpf_filter)) as walk:
        for frame, record in walk:
            analyser.see(frame, record)
    findings, flows = analyser.finish(), analyser.flows.values()
    protocols = traffic.protocols(flows)
    conversations = [flow for flow in flows if flow.ends[1] or flow.ends[3]]
    judged = walk.matched - analyser.unreadable - analyser.unknown - analyser.encrypted
    _say_what_was_not_judged(analyser, run)
    if bpf_filter:
        run.warn("An answer that the filter left out counts as missing. Keep both directions.")
    span = 0 if analyser.earliest is None else analyser.latest - analyser.earliest
    report = CaptureReport(
        file_path=walk.name,
        total_packets=walk.total,
        matched_packets=walk.matched if walk.matcher else None,
        error=walk.error,
        summary=_headline(findings, walk.matched, judged),
        findings=findings,
        total_bytes=sum(share.bytes for share in protocols),
        duration_s=round(span / SECOND, 6),
        protocols=protocols,
        top_talkers=traffic.top_talkers(conversations),
        total_conversations=len(conversations),
        conversations=traffic.top_conversations(conversations),
    )
    return run.finish(report)


def _headline(findings: list[Finding], packets: int, judged: int) -> str:
    if judged <= 0:
        return f"Nothing could be checked in {counted(packets, 'packet')}."
    scope = counted(packets, "packet")
    if judged < packets:
        scope = f"the {judged:,} of {scope} that could be read"
    return f"{counted(len(findings), 'finding') if findings else 'No findings'} in {scope}."


def _say_what_was_not_judged(analyser: Analyser, run: Run) -> None:
    for count, say, noun, what in (
        (analyser.unreadable, run.warn, "packet", "with cut or malformed headers: not checked"),
        (analyser.encrypted, run.warn, "encrypted Wi-Fi frame", "could not be checked"),
        (analyser.untimed, run.warn, "packet", "with no time: delays and silences may be missed"),
        (analyser.snapped, run.note, "packet", "cut by the snap length may hide DNS or TLS faults"),
        (analyser.copies.count, run.note, "repeat sighting", "of a packet: counted, not checked"),
        (analyser.tcp.too_late_to_judge, run.note, "SYN", UNDECIDED),
        (analyser.lookups.too_late_to_judge, run.note, "DNS lookup", UNDECIDED),
    ):  # fmt: skip
        if count:
            say(f"{counted(count, noun)} {what}.")
    if moved := sorted(analyser.claims.moved - analyser.claims.disputed):
        run.note(f"{some_of(moved)} moved to another MAC, and the former one did not object.")
