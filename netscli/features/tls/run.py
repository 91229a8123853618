"""`tls`: gather the evidence, then judge it."""

from datetime import UTC, datetime

from msgspec.structs import replace

from netscli.capability.inputs import path_of
from netscli.core.errors import CouldNotTest
from netscli.core.protocols import tls
from netscli.core.results import EXPIRY_WARNING_DAYS, Outcome, Tls
from netscli.core.run import Run
from netscli.core.system import trust
from netscli.features.tls.certificate_rules import CertificateRules
from netscli.features.tls.chain import read_chain
from netscli.features.tls.evidence import TlsEvidence, gather
from netscli.features.tls.handshake_rules import handshake_findings
from netscli.features.tls.results import TlsReport
from netscli.features.tls.server import parse_server
from netscli.features.tls.spec import TlsArgs
from netscli.runtime import Call

# Their usual clients encrypt without verifying, or ask the user, unless told otherwise.
_OFTEN_UNVERIFIED = ("smtp", "ftp", "ldap", "postgresql", "mysql", "rdp")


def inspect_tls(args: TlsArgs, call: Call) -> Outcome[TlsReport]:
    run, server = call.run, parse_server(args)
    authorities = None if args.ca_file is None else trust.read_authorities(path_of(args.ca_file))
    verifying = tls.client_context(verify=True, authorities=authorities)

    def tries_versions(starttls: str | None) -> bool:
        return args.all_versions or not (args.only_pem or starttls == "mysql")

    evidence = gather(server, verifying, run, tries_versions)
    if run.stopped and not evidence.chain:
        raise CouldNotTest(f"{run.why_stopped} before {server.host} sent its certificate.")
    report = _judge(evidence, args)
    if run.stopped and (report.versions_untested or report.trusted is None):
        run.cut_short("trust or some versions went untested.")
    elif report.chain and report.versions_untested and tries_versions(report.starttls):
        run.warn(f"Could not test {', '.join(report.versions_untested)}: no clear answer came.")
    _add_notes(report, args, run)
    return run.finish(report)


def _judge(evidence: TlsEvidence, args: TlsArgs) -> TlsReport:
    now, server, agreed = datetime.now(UTC), evidence.client.server, evidence.lenient.agreed
    chain = read_chain(evidence.chain, now, has_first_key=bool(agreed))
    warn_days = EXPIRY_WARNING_DAYS if args.warn_days is None else args.warn_days
    rules = CertificateRules(evidence, chain, now, warn_days)
    findings = [*handshake_findings(evidence), *rules.findings()]
    days_left = [certificate.row.days_left or 0 for certificate in rules.relied_on()]
    has_pem, agreed = args.only_pem or args.with_pem, agreed or Tls()
    return TlsReport(
        host=server.host,
        ip=evidence.client.target.label,
        port=server.port,
        server_name=server.name,
        starttls=server.starttls,
        protocol=agreed.protocol,
        cipher_suite=agreed.cipher_suite,
        alpn=agreed.alpn,
        trusted=evidence.trusted,
        days_left=min(days_left, default=None),
        client_certificate=evidence.client_certificate,
        versions=evidence.versions.named(True),
        versions_refused=evidence.versions.named(False),
        versions_untested=evidence.versions.named(None),
        chain=[row if has_pem else replace(row, pem=None) for row in chain.rows],
        findings=sorted(findings, key=lambda finding: finding.severity != "error"),
    )


def _add_notes(report: TlsReport, args: TlsArgs, run: Run) -> None:
    if args.only_pem or not report.chain:
        return
    if report.starttls == "mysql" and not args.all_versions:
        run.note(
            "The other versions were not tried: MySQL counts each connection with no login "
            "towards max_connect_errors. --all-versions tries them."
        )
    if report.trusted is False and report.starttls in _OFTEN_UNVERIFIED:
        run.note(
            f"Only a client that verifies will fail, and many {report.starttls} clients do not."
        )
