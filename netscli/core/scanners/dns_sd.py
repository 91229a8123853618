"""DNS service discovery: what the network advertises over mDNS."""

import re
from collections.abc import Callable, Sequence
from ipaddress import ip_address

from netscli.core import clock
from netscli.core.debug_log import DebugLog
from netscli.core.errors import CouldNotTest, InvalidInput, Refused
from netscli.core.protocols.mdns import Querier, Question
from netscli.core.protocols.mdns_records import (
    TYPE_A,
    TYPE_AAAA,
    TYPE_PTR,
    TYPE_SRV,
    TYPE_TXT,
    AddressRecord,
    PointerRecord,
    Record,
    ServiceRecord,
    TextRecord,
)
from netscli.core.results import MdnsService, Outcome
from netscli.core.run import Run
from netscli.core.system import backend, interfaces
from netscli.core.targets import address_order
from netscli.core.text import capped, counted, quoted, remote_text, some_of

log = DebugLog(__name__)

DEFAULT_TIMEOUT_MS = 3000
MAX_TYPES = 32
MAX_RECORDS = 20_000
MAX_PROPERTIES = 64
QUESTIONS_AT_A_TIME = 128
ANSWER_WAIT_S = 0.25  # RFC 6762 lets a responder wait 120 ms.
OVERTIME_S = 3.0  # To catch up, on a busy machine or a crowded link.
ALL_TYPES = "_services._dns-sd._udp.local."
# Asked for by name too, because some devices ignore the question that lists every type.
COMMON_TYPES = (
    "http", "https", "ssh", "sftp-ssh", "ipp", "ipps", "printer", "airplay", "raop", "googlecast",
    "spotify-connect", "homekit", "hap", "smb", "afpovertcp", "nfs", "workstation", "device-info",
)  # fmt: skip

_TYPE = re.compile(
    r"((?:_?[\w-]{1,62}\._sub\.)?)_?([a-z0-9][\w-]{0,61})(?:\._?(tcp|udp))?(?:\.local)?\.?", re.A
)


def browse(
    run: Run, *, service_types: Sequence[str] = (), timeout_ms: int | None = None
) -> Outcome[list[MdnsService]]:
    types = list(dict.fromkeys(map(parse_service_type, service_types)))
    if len(types) > MAX_TYPES:
        raise Refused(
            f"{len(types)} service types were given; the limit is {MAX_TYPES}. Nothing was sent. "
            "Give none to find every type."
        )
    asked_ms = DEFAULT_TIMEOUT_MS if timeout_ms is None else timeout_ms
    duration_s = run.clamp("browse time", asked_ms, 100, 30_000) / 1000
    links = run.policy.links(interfaces.adapters())
    if not links:
        raise CouldNotTest(
            "No usable interface: mDNS needs one that is up, has an address and can multicast."
        )
    directory, schedule = Directory(types), Schedule()

    def has_caught_up() -> bool:
        answered_by = schedule.last_new_at + min(ANSWER_WAIT_S, duration_s / 2)
        is_all_read = not querier.backlog and querier.read_at >= answered_by
        return is_all_read and schedule.has_asked(directory.questions())

    def is_over() -> bool:
        # From the first question to the last read, so that our own delays do not count.
        listened_s = querier.read_at - schedule.began_at
        run.progress(max(listened_s, 0) / duration_s, "listening")
        if run.stopped or listened_s >= duration_s + OVERTIME_S:
            return True
        return listened_s >= duration_s and has_caught_up()

    with Querier(links) as querier:
        query_until(querier, directory, directory.questions, is_over, schedule)
        _report_losses(querier, run)
    if run.stopped:
        run.cut_short("slower devices may be missing.")
    elif not has_caught_up():
        run.mark_partial(
            "Time ran out with answers unread or awaited, so services may be missing. "
            "Listen for longer, or name the interface or the service types."
        )
    if directory.is_full:
        run.mark_partial(f"Kept only the first {MAX_RECORDS:,} records. Name the service types.")
    if unresolved := directory.unresolved():
        run.warn(f"{counted(len(unresolved), 'service')} gave no host: {some_of(unresolved)}.")
    run.note(f"Listened for {duration_s:g} s on {some_of([link.adapter.name for link in links])}.")
    services = directory.services()
    if crowded := [
        quoted(row.full_name) for row in services if len(row.properties) == MAX_PROPERTIES
    ]:
        run.warn(f"Kept only the first {MAX_PROPERTIES} properties of {some_of(crowded)}.")
    return run.finish(services, services=len(services))


def _report_losses(querier: Querier, run: Run) -> None:
    for cause in dict.fromkeys(querier.failures.values()):
        names = [name for name, failure in querier.failures.items() if failure == cause]
        run.mark_partial(f"Could not ask on {some_of(names)}: {cause}.")
    if (dropped := querier.dropped()) != 0:
        loss = f"dropped {counted(dropped, 'packet')}" if dropped else "may have dropped packets"
        limit = backend.sockets.TRAITS.receive_buffer_setting
        fix = f", or raise {limit}" if limit else ""
        run.mark_partial(
            f"This machine {loss} that came faster than it could read, so services may be "
            f"missing. Name the service types{fix}."
        )
    if senders := list(querier.garbled):
        run.warn(f"Answers from {some_of(senders)} were malformed, so services may be missing.")


def parse_service_type(text: str) -> str:
    """`http`, `_http._tcp` and `_http._tcp.local.` all mean the last."""
    match = _TYPE.fullmatch(text.strip().lower())
    if not match:
        raise InvalidInput(f"{quoted(text)} is not a service type. Write one like _http._tcp.")
    return f"{match[1]}_{match[2]}._{match[3] or 'tcp'}.local."


def parse_properties(text: bytes) -> dict[str, str]:
    properties: dict[str, str] = {}
    offset = 0
    while offset < len(text) and len(properties) < MAX_PROPERTIES:
        key, _, value = text[offset + 1 : offset + 1 + text[offset]].partition(b"=")
        if key:
            properties.setdefault(remote_text(key), remote_text(value))
        offset += 1 + text[offset]
    return properties


def query_until(
    querier: Querier,
    directory: "Directory",
    questions: Callable[[], list[Question]],
    is_over: Callable[[], bool],
    schedule: "Schedule | None" = None,
) -> None:
    schedule = schedule or Schedule()
    while True:
        due = schedule.due(questions(), clock.monotonic())
        if due:
            log.debug("sending %d mDNS questions", len(due))
        querier.ask(due)
        schedule.sent(due, clock.monotonic())
        for record in querier.receive(0.005):  # Brief, since discovery waits for our end.
            directory.add(record)
        if is_over():
            return


class Schedule:
    """Each question is asked as it arises, and again after 1, 2, 4... s, as RFC 6762 allows."""

    def __init__(self) -> None:
        self.began_at = 0.0
        self.last_new_at = 0.0  # When a question last went out for the first time.
        self._repeats: dict[Question, tuple[float, float]] = {}  # When, and after what gap.

    def due(self, questions: Sequence[Question], now: float) -> list[Question]:
        due = [asked for asked in questions if self._repeats.get(asked, (0.0, 0.0))[0] <= now]
        return sorted(due, key=self._repeats.__contains__)[:QUESTIONS_AT_A_TIME]

    def sent(self, questions: Sequence[Question], now: float) -> None:
        self.began_at = self.began_at or now
        if not self.has_asked(questions):
            self.last_new_at = now
        for question in questions:
            gap_s = 2 * self._repeats.get(question, (0.0, 0.5))[1]
            self._repeats[question] = (now + gap_s, gap_s)

    def has_asked(self, questions: Sequence[Question]) -> bool:
        return all(question in self._repeats for question in questions)


class Directory:
    """The records heard so far, and the questions that would complete them. No I/O."""

    def __init__(self, types: Sequence[str] = ()) -> None:
        self._every_type = not types
        self._types = dict.fromkeys(types or [f"_{name}._tcp.local." for name in COMMON_TYPES])
        # Keys are in lower case, as DNS compares them.
        self._instances: dict[str, tuple[str, str]] = {}
        self._locations: dict[str, ServiceRecord] = {}
        self._texts: dict[str, bytes] = {}
        self._addresses: dict[str, set[str]] = {}
        self._seen: set[Record] = set()
        self.host_names: dict[str, str] = {}  # By address, and by its reverse-lookup name.

    @property
    def is_full(self) -> bool:
        return len(self._seen) >= MAX_RECORDS

    def add(self, record: Record) -> None:
        if self.is_full:
            return
        self._seen.add(record)
        name = record.name.lower()
        if record.is_goodbye:
            if isinstance(record, PointerRecord):
                self._instances.pop(record.alias.lower(), None)
        elif isinstance(record, PointerRecord):
            self._add_pointer(name, record.alias)
        elif isinstance(record, ServiceRecord):
            self._locations[name] = record
        elif isinstance(record, TextRecord):
            self._texts[name] = record.text
        elif isinstance(record, AddressRecord):
            ip = str(ip_address(record.address))
            self._addresses.setdefault(name, set()).add(ip)
            self.host_names.setdefault(ip, record.name)

    def _add_pointer(self, name: str, alias: str) -> None:
        if name.endswith(".arpa."):
            self.host_names[name] = alias
        elif name == ALL_TYPES:
            if self._every_type and alias.lower().endswith(".local."):
                self._types[alias.lower()] = None
        elif name in self._types or (self._every_type and "._sub." not in name):
            self._instances[alias.lower()] = (alias, name.rpartition("._sub.")[2])

    def questions(self) -> list[Question]:
        names = [ALL_TYPES, *self._types] if self._every_type else self._types
        questions = [(name, TYPE_PTR) for name in names]
        for key, (instance, _) in self._instances.items():
            location = self._locations.get(key)
            if location is None:
                questions.append((instance, TYPE_SRV))
            elif location.server.lower() not in self._addresses:
                questions += [(location.server, TYPE_A), (location.server, TYPE_AAAA)]
            if key not in self._texts:
                questions.append((instance, TYPE_TXT))
        return list(dict.fromkeys(questions))

    def services(self) -> list[MdnsService]:
        return [
            MdnsService(
                full_name=capped(instance),
                hostname=capped(location.server),
                service_type=capped(service_type),
                addresses=sorted(
                    self._addresses.get(location.server.lower(), ()), key=address_order
                ),
                port=location.port,
                properties=self.properties_of(key),
            )
            for key, (instance, service_type) in sorted(self._instances.items())
            if (location := self._locations.get(key))
        ]

    def instance_names(self) -> list[tuple[str, str]]:
        """Each instance's own label, and its type."""
        return [(name[: -len(kind) - 1], kind) for name, kind in self._instances.values()]

    def has_text(self, name: str) -> bool:
        return name.lower() in self._texts

    def properties_of(self, name: str) -> dict[str, str]:
        return parse_properties(self._texts.get(name.lower(), b""))

    def unresolved(self) -> list[str]:
        instances = self._instances.items()
        return [quoted(instance) for key, (instance, _) in instances if key not in self._locations]
