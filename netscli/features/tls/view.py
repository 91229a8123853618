"""A server's TLS as text, or its chain in PEM."""

from netscli.core.results import Outcome
from netscli.core.text import counted, some_of
from netscli.features.tls.results import ChainCertificate, TlsFinding, TlsReport
from netscli.features.tls.spec import TlsArgs
from netscli.output.cells import Cell, Column
from netscli.output.screen import Screen
from netscli.output.view import FAILED, OK, View

MAX_NAMES = 20
_TRUST: dict[bool | None, Cell] = {
    True: ("yes", "green"),
    False: ("no", "red"),
    None: ("could not test", "yellow"),
}


class TlsView(View[TlsArgs, TlsReport]):
    def show(self, screen: Screen, outcome: Outcome[TlsReport]) -> None:
        report = outcome.value
        if self.args.only_pem:
            for certificate in sorted(report.chain, key=lambda row: row.position):
                _show_pem(screen, certificate)
            if self.exit_status(outcome):
                _show_findings(self.stderr, report.findings)
            return
        screen.facts(_session(report))
        for certificate in report.chain:
            screen.line()
            _show_certificate(screen, certificate)
        screen.line()
        _show_findings(screen, report.findings)

    def exit_status(self, outcome: Outcome[TlsReport]) -> int | None:
        report = outcome.value
        if not report.chain:
            return FAILED
        if (warn_days := self.args.warn_days) is None:
            return None
        is_out_of_date = any(
            finding.code in ("expired", "not_yet_valid") and finding.severity == "error"
            for finding in report.findings
        )
        is_unread = report.days_left is None or any(row.error for row in report.chain)
        return FAILED if is_unread or is_out_of_date or (report.days_left or 0) < warn_days else OK


def _session(report: TlsReport) -> list[tuple[str, Cell]]:
    address = "" if report.ip == report.host else f" ({report.ip})"
    starttls = f", STARTTLS in {report.starttls}" if report.starttls else ""
    facts: list[tuple[str, Cell]] = [
        ("Server", (f"{report.host}{address} port {report.port}{starttls}", "cyan")),
        ("Asked for", report.server_name if report.server_name != report.host else None),
    ]
    if not (report.chain or report.versions):
        return facts
    return [
        *facts,
        ("Session", ", ".join(filter(None, (report.protocol, report.cipher_suite)))),
        ("ALPN", report.alpn),
        ("Accepts", ", ".join(report.versions)),
        ("Refuses", ", ".join(report.versions_refused)),
        ("Not tested", ", ".join(report.versions_untested)),
        ("Client cert", report.client_certificate),
        ("Trusted", _TRUST[report.trusted]),
    ]


def _show_certificate(screen: Screen, row: ChainCertificate) -> None:
    screen.line(f"Certificate {row.position}: {row.error or row.subject}", "bold")
    if row.not_before and row.not_after and row.days_left is not None:
        left = "expired" if row.days_left < 0 else f"{counted(row.days_left, 'day')} left"
        screen.facts(
            [
                ("Names", some_of(row.names, MAX_NAMES)),
                ("Issuer", "itself" if row.self_signed else row.issuer),
                ("Valid", f"{row.not_before[:10]} to {row.not_after[:10]}, {left}"),
                ("Key", f"{row.key}, signed with {row.signature}"),
            ]
        )
    screen.line(f"SHA-256 {row.fingerprint}", "dim")  # Never wrapped, so that it can be pasted.
    _show_pem(screen, row)


def _show_pem(screen: Screen, row: ChainCertificate) -> None:
    for line in (row.pem or "").splitlines():
        screen.line(line)


def _show_findings(screen: Screen, findings: list[TlsFinding]) -> None:
    if not findings:
        screen.line("No findings.", "green")
    rows: list[list[Cell]] = [
        [
            (finding.severity, "red" if finding.severity == "error" else "yellow"),
            f"{finding.summary} {finding.next_step}",
        ]
        for finding in findings
    ]
    screen.table([Column(""), Column("", wraps=True)], rows)
