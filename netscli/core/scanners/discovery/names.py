"""What hosts are called and what they advertise, gathered while discovery listens."""

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from functools import partial
from ipaddress import ip_address
from typing import Self

from netscli.core.debug_log import DebugLog
from netscli.core.errors import CouldNotTest
from netscli.core.identify.ssdp import UpnpDevice
from netscli.core.identify.traits import DeviceDescription, WsdDevice
from netscli.core.policy import Link, Target
from netscli.core.protocols.mdns import Querier, Question
from netscli.core.protocols.mdns_records import TYPE_PTR
from netscli.core.results import MdnsService, NameSource
from netscli.core.run import Run
from netscli.core.scanners.discovery import device_info
from netscli.core.scanners.discovery.description_fetcher import DescriptionFetcher
from netscli.core.scanners.discovery.name_queries import NameQueries
from netscli.core.scanners.dns_sd import Directory, query_until
from netscli.core.system import resolver
from netscli.core.text import capped, counted
from netscli.core.threads import Task, Workers

log = DebugLog(__name__)

LOOKUP_THREADS = 16
# How long the last name asked for is given, unless the caller will wait for slow ones.
QUICK_WAIT_S, PATIENT_WAIT_S = 0.15, 5.0
QUICK_MDNS_WAIT_S, PATIENT_MDNS_WAIT_S = 0.05, 1.2
SERVICES_WAIT_S = 0.15  # Even a host with a name has more to say, and mDNS may dawdle 120 ms.
MDNS_ASKING_S = 3.5  # Time for three tries.
ANNOUNCEMENTS_WAIT_S = 3.0  # The most that slow announcers and their descriptions can add.


class NameFinder:
    def __init__(self, links: Sequence[Link], run: Run, *, ipv6: bool) -> None:
        self._links = links
        self._run = run
        self._ipv6 = ipv6
        self._pointers: dict[str, str] = {}  # Each address asked about, and its reverse name.
        self._targets: dict[str, Target] = {}
        self._descriptions = DescriptionFetcher(run)
        self._browse_grew_at = 0.0  # When an mDNS answer last raised a new question.
        self._recent: deque[tuple[float, str]] = deque()
        self._reverse: dict[str, str | None] = {}
        self._advertised: dict[str, str] = {}
        self._services: dict[str, list[MdnsService]] = defaultdict(list)
        self._lookups = Workers(LOOKUP_THREADS)
        self._mdns: Task[None] | None = None
        self._asked_at = 0.0
        self._mdns_asked = (0, 0.0)  # How many addresses, and when.
        self._closed = False

    def __enter__(self) -> Self:
        self._queries = NameQueries(self._links, self._run, ipv6=self._ipv6)
        return self

    def __exit__(self, *_: object) -> None:
        self._closed = True
        self._lookups.clear()
        self._descriptions.close()
        self._queries.close()
        if self._mdns:
            self._mdns.result()

    def browse(self) -> None:
        """Start on mDNS now, rather than when the first host is found."""
        if self._links and not self._mdns:
            self._mdns = Task(self._ask_mdns)

    def ask(self, targets: Iterable[Target]) -> None:
        self._descriptions.fetch_new(self._queries.answers, self._targets)
        new = list(
            {target.ip: target for target in targets if target.ip not in self._pointers}.values()
        )
        if not new or self._run.stopped:
            return
        log.debug("looking up the names of %d hosts", len(new))
        self._queries.ask(new)
        self._targets |= {target.ip: target for target in new}
        for ip in (target.ip for target in new):
            self._asked_at = self._queries.now()
            self._pointers[ip] = f"{ip_address(ip).reverse_pointer}."
            self._recent.append((self._asked_at, ip))
        self.browse()
        # A worker starts the others, since our caller has probes to send.
        self._lookups.submit(partial(self._look_up_all, [target.ip for target in new]))

    def wait(self, *, patient: bool) -> None:
        wait_s = max(PATIENT_WAIT_S, self._run.timeout_s or 0) if patient else QUICK_WAIT_S
        answered = len(self._reverse)
        while not self._run.stopped:
            if patient and len(self._reverse) > answered:  # A long queue that is moving.
                answered, self._asked_at = len(self._reverse), self._queries.now()
            dns_over = self._lookups.wait(0) or self._queries.now() > self._asked_at + wait_s
            if dns_over and self._replies_are_in(patient):
                break
            self._run.sleep(0.005)
        self._wait_for_announcements()
        if late := len(self._pointers) - len(self._reverse):
            advice = "" if patient else " To wait longer, use --resolve or resolveHostnames."
            self._run.warn(f"{counted(late, 'reverse lookup')} had no answer in time.{advice}")
        if skipped := self._queries.skipped:
            self._run.warn(
                f"Did not ask {counted(skipped, 'host')} for NetBIOS and SSDP names, to leave room "
                "in the kernel's neighbour table. Search a smaller range to ask them all."
            )

    def name_of(self, ip: str) -> tuple[str | None, NameSource | None]:
        return next(((name, source) for source, name in self.names_of(ip).items()), (None, None))

    def names_of(self, ip: str) -> dict[NameSource, str]:
        """Best first."""
        advertised = self._advertised.get(self._pointers.get(ip, "")) or self._advertised.get(ip)
        upnp = self.upnp_of(ip)
        names: dict[NameSource, str | None] = {
            "reverse": self._reverse.get(ip),
            "mdns": advertised and capped(advertised.removesuffix(".")),
            "netbios": self._queries.answers.netbios.get(ip),
            "ssdp": upnp.name if upnp else None,
        }
        return {source: name for source, name in names.items() if name}

    def upnp_of(self, ip: str) -> UpnpDevice | None:
        return self._queries.answers.upnp.get(ip)

    def wsd_of(self, ip: str) -> WsdDevice | None:
        return self._queries.answers.wsd.get(ip)

    def descriptions_of(self, ip: str) -> list[DeviceDescription]:
        return self._descriptions.descriptions_of(ip)

    def services_of(self, ip: str) -> list[MdnsService]:
        """Known once the finder is closed."""
        return self._services.get(ip, [])

    def addresses_heard(self) -> list[str]:
        heard = [*self._advertised.copy(), *self._queries.answers.upnp.copy()]
        return [key for key in heard if not key.endswith(".")]

    def protocols_heard_from(self, ip: str) -> list[str]:
        heard = {"mdns": ip in self._advertised, "ssdp": ip in self._queries.answers.upnp}
        return [protocol for protocol, was_heard in heard.items() if was_heard]

    def _wait_for_announcements(self) -> None:
        """Returns at once on a network where nothing has announced itself."""
        deadline = self._queries.now() + ANNOUNCEMENTS_WAIT_S
        while not self._run.stopped and (now := self._queries.now()) < deadline:
            expects_more = self._queries.expects_group_answers(self._targets)
            self._descriptions.fetch_new(self._queries.answers, self._targets)
            is_browsing = now < self._browse_grew_at + SERVICES_WAIT_S
            if not (expects_more or is_browsing or self._descriptions.unfinished_hosts()):
                return
            self._run.sleep(0.005)
        if late := self._descriptions.unfinished_hosts():
            self._run.warn(
                f"The description of {counted(len(late), 'device')} was not read in time, "
                "so models may be missing. Search a smaller range, or use inspect."
            )

    def _look_up_all(self, ips: Sequence[str]) -> None:
        for ip in ips:
            self._lookups.submit(partial(self._look_up, ip))

    def _look_up(self, ip: str) -> None:
        if not self._closed and not self._run.stopped:
            self._reverse[ip] = None if self._run.numeric else resolver.reverse(ip)

    def _replies_are_in(self, patient: bool) -> bool:
        if not patient:
            return self._has_waited(QUICK_MDNS_WAIT_S)
        if not self._links:  # Nothing was multicast, and a direct question is answered at once.
            return self._has_waited(SERVICES_WAIT_S)
        return self._has_waited(PATIENT_MDNS_WAIT_S) or (
            self._has_waited(SERVICES_WAIT_S) and all(map(self.names_of, self._pointers))
        )

    def _has_waited(self, wait_s: float) -> bool:
        count, asked_at = self._mdns_asked
        mdns_over = count == len(self._pointers) and self._queries.now() > asked_at + wait_s
        if self._mdns and not self._mdns.wait(0) and not mdns_over:
            return False
        return self._queries.is_settled(wait_s)

    def _ask_mdns(self) -> None:
        directory = Directory()
        self._advertised = directory.host_names
        browsed = set(directory.questions())
        senders: dict[str, str] = {}

        # Some devices answer a reverse question, and the others name themselves when browsed.
        def questions() -> list[Question]:
            now, count = self._queries.now(), len(self._pointers)
            if count != self._mdns_asked[0]:
                self._mdns_asked = (count, now)
            while self._recent and self._recent[0][0] < now - MDNS_ASKING_S:
                self._recent.popleft()
            unnamed = [ip for _, ip in self._recent.copy() if not self._reverse.get(ip)]
            pointers = [self._pointers[ip] for ip in unnamed if ip not in self._advertised]
            reverse = [(name, TYPE_PTR) for name in pointers if name not in self._advertised]
            browsing = directory.questions()
            if not browsed.issuperset(browsing):
                browsed.update(browsing)
                self._browse_grew_at = now
            return browsing + reverse + device_info.questions(directory)

        try:
            with Querier(self._links, ipv6=self._ipv6) as querier:
                senders = querier.device_info_senders
                query_until(
                    querier, directory, questions, lambda: self._closed or self._run.stopped
                )
        except CouldNotTest as error:
            self._run.warn(f"Names may be missing. {error}")
        services = directory.services()
        for service in (*services, *device_info.as_services(directory, services, senders)):
            for ip in service.addresses:
                self._services[ip].append(service)
