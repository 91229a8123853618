"""What a port scan found, as rows, as counts and as what the history may rely on."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from netscli.core.identify import datagrams
from netscli.core.identify.identity import ServiceIdentity
from netscli.core.identify.port_names import TCP_NAMES, UDP_NAMES
from netscli.core.policy import Endpoint
from netscli.core.ports import Protocol
from netscli.core.results import Port, milliseconds
from netscli.core.scanners.ports.host_scan import HostScan, PortAnswer
from netscli.core.scanners.unverified_ports import IN_DOUBT, LINK_DOWN

LISTED_IN_FULL = 32

NOT_TESTED = PortAnswer("error", "not-tested", detail="the scan ended before this port was settled")
SILENT_TCP = PortAnswer("filtered", "no-response")
SILENT_UDP = PortAnswer("open|filtered", "no-response")


class PortSurvey(Struct):
    """The result of one port scan. Rows are built only for the ports that someone will read."""

    scans: list[HostScan]
    ports: Sequence[int]  # Of all the hosts together.
    size: int  # Every host's ports, added up.
    udp: bool
    identities: dict[Endpoint, ServiceIdentity] = {}
    doubted: set[HostScan] = set()  # A middlebox may have given some of their answers.
    link_failed: bool = False
    by_syn: bool = False

    @property
    def protocol(self) -> Protocol:
        return "udp" if self.udp else "tcp"

    def settled(self, host: HostScan) -> Sequence[int]:
        """The ports whose state is known: any that is not open is really not open."""
        answers, settled = host.answers.items(), host.ports
        if self.udp or not host.finished or host.gave_up:  # Silence settles nothing.
            settled = [port for port, answer in answers if answer.status in ("open", "closed")]
        elif untested := {
            port
            for port, answer in host.not_closed.items()
            if answer.status == "error" or answer.reason in IN_DOUBT
        }:
            settled = [port for port in settled if port not in untested]
        return settled

    def rows(self, host: HostScan, include_closed: bool | None) -> list[Port]:
        if include_closed or (include_closed is None and self.size <= LISTED_IN_FULL):
            return self._every_row(host)
        answers = self.answers(host) if self.udp else host.not_closed.items()
        notable = [
            port
            for port, answer in answers
            if answer.status not in ("closed", "filtered")
            and answer is not NOT_TESTED
            and answer.reason not in (*IN_DOUBT, LINK_DOWN)
        ]
        return [self.row(host, port) for port in sorted(notable)]

    def _every_row(self, host: HostScan) -> list[Port]:
        """Most ports share their answer with the one before, and copying its row is quicker."""
        rows: list[Port] = []
        names, previous = UDP_NAMES if self.udp else TCP_NAMES, None
        for port in sorted(host.ports):
            answer = host.answers.get(port) or self._silence(host, port)
            if answer is previous:
                rows.append(replace(rows[-1], port=port, service=names.get(port)))
            else:
                rows.append(self.row(host, port))
                previous = answer if answer.status in ("closed", "filtered") else None
        return rows

    def open_rows(self, host: HostScan) -> list[Port]:
        return [self.row(host, port) for port in host.open_ports]

    def counts(self) -> dict[str, int]:
        tally: Counter[str] = Counter(open=0, closed=0, filtered=0)
        for host in self.scans:
            tally["closed"] += len(host.answers) - len(host.not_closed)
            tally.update(answer.status for answer in host.not_closed.values())
            if len(host.answers) < len(host.ports):
                tally.update(
                    "not_tested" if answer is NOT_TESTED else answer.status
                    for port, answer in self.answers(host)
                    if port not in host.answers
                )
        return {"ports": self.size, **tally}

    def answers(self, host: HostScan) -> Iterator[tuple[int, PortAnswer]]:
        return ((port, host.answers.get(port) or self._silence(host, port)) for port in host.ports)

    def _silence(self, host: HostScan, port: int) -> PortAnswer:
        if not host.silent_twice(port):
            return NOT_TESTED
        return SILENT_UDP if self.udp else SILENT_TCP

    def row(self, host: HostScan, port: int) -> Port:
        answer = host.answers.get(port) or self._silence(host, port)
        if isinstance(answer.detail, bytes):
            identity = datagrams.recognise(port, answer.detail)
        else:
            identity = self.identities.get((host.target, port)) or ServiceIdentity(
                error=answer.detail
            )
        return Port(
            port=port,
            protocol=self.protocol,
            open=answer.status == "open",
            status=answer.status,
            service=identity.service or (UDP_NAMES if self.udp else TCP_NAMES).get(port),
            product=identity.product,
            version=identity.version,
            latency_ms=milliseconds(answer.rtt_s),
            banner=identity.banner,
            http=identity.http,
            tls=identity.tls,
            error=identity.error,
            ip=host.target.label,
            reason=answer.reason,
            service_confirmed=bool(identity.service),
        )


def total_counts(surveys: Iterable[PortSurvey]) -> dict[str, int]:
    total: Counter[str] = Counter()
    for survey in surveys:
        total.update(survey.counts())
    return dict(total)


def by_host(surveys: Iterable[PortSurvey]) -> dict[str, list[tuple[PortSurvey, HostScan]]]:
    """Each address's part in each survey."""
    parts: dict[str, list[tuple[PortSurvey, HostScan]]] = {}
    for survey in surveys:
        for host in survey.scans:
            parts.setdefault(host.target.label, []).append((survey, host))
    return parts
