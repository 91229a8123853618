"""Analyses a saved capture: its findings, its traffic, and what the rules could not judge."""

from contextlib import closing

from netscli.core.capture.analysis.analyser import Analyser
from netscli.core.capture.analysis.arp import MAX_CLAIMS
from netscli.core.capture.analysis.certificates import MAX_HANDSHAKES, SERVERS_NAMED
from netscli.core.capture.analysis.dhcp import MAX_CLIENTS
from netscli.core.capture.analysis.dns import MAX_WAITING
from netscli.core.capture.analysis.finding_counter import SECOND
from netscli.core.capture.analysis.http import MAX_CHALLENGES
from netscli.core.capture.analysis.traffic import MAX_FLOWS, MAX_TALKERS
from netscli.core.capture.report import (
    CaptureFinding,
    CaptureReport,
    TableOverflow,
    UndecodedTraffic,
)
from netscli.core.capture.saved_file import FilteredReader, SavedFile
from netscli.core.debug_log import DebugLog
from netscli.core.results import Outcome
from netscli.core.run import Run
from netscli.core.text import counted, printable, some_of

log = DebugLog(__name__)

UNDECIDED = "still waited at the end: not judged"
# For each table: what it holds, and what may go wrong when it overflows.
LOSSES = {
    "conversations": (
        "quiet conversation",
        "One that went on later counts twice, and its faults may be missed or misjudged",
    ),
    "talkers": ("small talker", "The talkers' totals may be too low"),
    "dns_lookups": ("waiting DNS lookup", "Late and missing answers may be miscounted"),
    "arp_claims": ("ARP claim", "A conflict may be missed"),
    "tls_handshakes": ("unfinished TLS handshake", "Their certificates were not checked"),
    "dhcp_clients": ("waiting DHCP client", "Missing answers may be miscounted"),
    "http_challenges": ("HTTP login challenge", "A refused login may be missed"),
}


def summarise(file: SavedFile, run: Run, bpf_filter: str | None = None) -> Outcome[CaptureReport]:
    analyser = Analyser()
    with closing(FilteredReader(file, run, bpf_filter)) as reader:
        for frame, record in reader:
            analyser.see(frame, record)
    findings, traffic = analyser.finish(), analyser.traffic
    protocols, undecoded = traffic.protocols(), analyser.undecoded.rows()
    checked, dropped = reader.matched - analyser.unchecked, _dropped(analyser)
    log.debug("checked %d packets; found %s", checked, [finding.code for finding in findings])
    _report_undecoded(undecoded, checked, run)
    _report_overflows(dropped, run)
    _report_unjudged(analyser, run)
    if bpf_filter:
        run.warn("An answer that the filter left out counts as missing. Keep both directions.")
    span = 0 if analyser.earliest is None else analyser.latest - analyser.earliest
    report = CaptureReport(
        file_path=reader.name,
        total_packets=reader.total,
        matched_packets=reader.matched if reader.filter else None,
        error=reader.error,
        summary=_headline(findings, reader.matched, checked, dropped),
        findings=findings,
        checked_packets=checked,
        undecoded=undecoded,
        dropped=dropped,
        total_bytes=sum(share.bytes for share in protocols),
        duration_s=round(span / SECOND, 6),
        protocols=protocols,
        top_talkers=traffic.top_talkers(),
        total_conversations=traffic.conversations,
        conversations=traffic.top_conversations(),
    )
    return run.finish(report)


def _headline(
    findings: list[CaptureFinding], packets: int, checked: int, dropped: list[TableOverflow]
) -> str:
    if not checked and not findings:
        return f"Nothing could be checked in {counted(packets, 'packet')}."
    scope = counted(packets, "packet")
    if 0 < checked < packets:
        scope = f"the {checked:,} of {scope} that could be read"
    if dropped:
        scope += ", but there was too much to follow it all"
    return f"{counted(len(findings), 'finding') if findings else 'No findings'} in {scope}."


def _dropped(analyser: Analyser) -> list[TableOverflow]:
    tables = (
        TableOverflow("conversations", analyser.traffic.dropped_flows, MAX_FLOWS),
        TableOverflow("talkers", analyser.traffic.dropped_talkers, MAX_TALKERS),
        TableOverflow("dns_lookups", analyser.dns.dropped, MAX_WAITING),
        TableOverflow("arp_claims", analyser.arp.dropped, MAX_CLAIMS),
        TableOverflow("tls_handshakes", analyser.tcp.certificates.dropped, MAX_HANDSHAKES),
        TableOverflow("dhcp_clients", analyser.dhcp.dropped, MAX_CLIENTS),
        TableOverflow("http_challenges", analyser.tcp.exchanges.http.dropped, MAX_CHALLENGES),
    )
    return [table for table in tables if table.count]


def _report_undecoded(undecoded: list[UndecodedTraffic], checked: int, run: Run) -> None:
    if undecoded:
        packets = counted(sum(row.packets for row in undecoded), "packet")
        causes = [f"{row.reason} {row.name} ({row.packets:,})" for row in undecoded]
        say = run.warn if checked else run.mark_partial
        say(f"{packets} could not be decoded or checked: {some_of(causes)}.")


def _report_overflows(dropped: list[TableOverflow], run: Run) -> None:
    for table in dropped:
        noun, consequence = LOSSES[table.table]
        run.mark_partial(
            f"Dropped {counted(table.count, noun)} to bound memory (the limit is {table.limit:,} "
            f"at once). {consequence}."
        )
    if dropped:
        run.note("To follow everything, analyze one host or port at a time, with a filter.")


def _report_unjudged(analyser: Analyser, run: Run) -> None:
    tcp, certificates = analyser.tcp, analyser.tcp.certificates
    warn, note = run.warn, run.note
    times, servers = tcp.exchanges.response_times, list(certificates.hidden_servers)
    others = " and others" * (len(servers) > SERVERS_NAMED)
    hidden = f"the certificate of {', '.join(servers[:SERVERS_NAMED])}{others}"
    waits = ", ".join(times.unjudged_examples)
    for count, say, noun, what in (
        (analyser.untimed, warn, "packet", "with no time: delays and silences may be missed"),
        (analyser.samples, warn, "sFlow sample", "checked singly: losses and delays cannot show"),
        (tcp.dropped_too_soon, warn, "SYN", "dropped before an answer was due: not judged"),
        (certificates.unreadable, warn, "TLS certificate", "cut, lost or malformed: not checked"),
        (certificates.undated, warn, "TLS certificate", "not checked: the capture has no date"),
        (certificates.encrypted, note, "TLS 1.3 handshake", f"hid {hidden}: not checked"),
        (analyser.snapped, note, "packet", "cut by the snap length may hide faults in their data"),
        (analyser.fragments, note, "later IP fragment", "counted, and not reassembled"),
        (analyser.duplicates.count, note, "repeat sighting", "of a packet: counted, not checked"),
        (tcp.too_late_to_judge, note, "SYN", UNDECIDED),
        (analyser.dns.too_late_to_judge, note, "DNS lookup", UNDECIDED),
        (analyser.dhcp.unjudged, note, "DHCP client", "may have had an answer that the capture "
         "could not see: not judged"),
        (tcp.exchanges.http.too_late_to_judge, note, "HTTP login challenge", UNDECIDED),
        (times.unjudged, note, "long wait", f"may be long polling: not judged. See {waits}"),
    ):  # fmt: skip
        if count:
            say(printable(f"{counted(count, noun)} {what}."))
    for pair in sorted(analyser.dhcp.agreeing):
        note(f"DHCP servers {pair} both answered, with the same settings, as a failover pair does.")
    for code in sorted(analyser.counter.pruned):
        note(f"{code} had too many cases to keep. Its count is exact; a case's may be too low.")
    if moved := analyser.arp.moved():
        note(f"{some_of(moved)} moved to another MAC, and the former one did not object.")
