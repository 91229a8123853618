"""DNS service discovery: what the network advertises over mDNS."""

import re
import time
from collections.abc import Callable, Sequence
from ipaddress import ip_address

from zeroconf import DNSAddress, DNSPointer, DNSRecord, DNSService, DNSText

from netscli.core.errors import CouldNotTest, InvalidInput, Refused
from netscli.core.models import MdnsService, Outcome
from netscli.core.probes import mdns
from netscli.core.probes.mdns import Querier, Question
from netscli.core.run import Run
from netscli.core.system import interfaces
from netscli.core.targets import address_order
from netscli.core.text import capped, counted, quoted, remote_text, some_of

DEFAULT_TIMEOUT_MS = 3000
MAX_TYPES = 32
MAX_RECORDS = 20_000
MAX_PROPERTIES = 64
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
    directory = Directory(types)
    started_at = time.monotonic()

    def is_over() -> bool:
        elapsed = (time.monotonic() - started_at) / duration_s
        run.progress(elapsed, "listening")
        return elapsed >= 1 or run.stopped

    with Querier(links) as querier:
        converse(querier, directory, directory.questions, is_over)
    if run.stopped:
        run.cut_short("slower devices may be missing.")
    for name, cause in querier.failures.items():
        run.left_out(f"Could not ask on {name}: {cause}.")
    if directory.is_full:
        run.left_out(f"Kept only the first {MAX_RECORDS:,} records. Name the service types.")
    if unresolved := directory.unresolved():
        run.warn(f"{counted(len(unresolved), 'service')} gave no host: {some_of(unresolved)}.")
    run.note(f"Listened for {duration_s:g} s on {some_of([link.adapter.name for link in links])}.")
    services = directory.services()
    return run.finish(services, services=len(services))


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


def converse(
    querier: Querier,
    directory: "Directory",
    questions: Callable[[], list[Question]],
    is_over: Callable[[], bool],
) -> None:
    """Ask each question as it arises, and again after 1, 2, 4... seconds as RFC 6762 allows."""
    repeats: dict[Question, tuple[float, float]] = {}
    while True:
        now = time.monotonic()
        due = [each for each in questions() if repeats.get(each, (0.0, 0.0))[0] <= now][:128]
        for question in due:
            gap_s = 2 * repeats.get(question, (0.0, 0.5))[1]
            repeats[question] = (now + gap_s, gap_s)
        querier.ask(due)
        for record in querier.receive(0.005):  # Brief, since discovery waits for our end.
            directory.add(record)
        if is_over():
            return


class Directory:
    """The records heard so far, and the questions that would complete them. No I/O."""

    def __init__(self, types: Sequence[str] = ()) -> None:
        self._every_type = not types
        self._types = dict.fromkeys(types or [f"_{name}._tcp.local." for name in COMMON_TYPES])
        # Keys are in lower case, as DNS compares them.
        self._instances: dict[str, tuple[str, str]] = {}
        self._locations: dict[str, DNSService] = {}
        self._texts: dict[str, bytes] = {}
        self._addresses: dict[str, set[str]] = {}
        self._seen: set[DNSRecord] = set()
        self.host_names: dict[str, str] = {}  # By address, and by its reverse-lookup name.

    @property
    def is_full(self) -> bool:
        return len(self._seen) >= MAX_RECORDS

    def add(self, record: DNSRecord) -> None:
        if self.is_full:
            return
        self._seen.add(record)
        name = record.name.lower()
        if record.ttl == 0:  # A goodbye.
            if isinstance(record, DNSPointer):
                self._instances.pop(record.alias.lower(), None)
        elif isinstance(record, DNSPointer):
            self._add_pointer(name, record.alias)
        elif isinstance(record, DNSService):
            self._locations[name] = record
        elif isinstance(record, DNSText):
            self._texts[name] = record.text
        elif isinstance(record, DNSAddress) and len(record.address) in (4, 16):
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
        questions = [(name, mdns.TYPE_PTR) for name in names]
        for key, (instance, _) in self._instances.items():
            location = self._locations.get(key)
            if location is None:
                questions.append((instance, mdns.TYPE_SRV))
            elif location.server.lower() not in self._addresses:
                questions += [(location.server, mdns.TYPE_A), (location.server, mdns.TYPE_AAAA)]
            if key not in self._texts:
                questions.append((instance, mdns.TYPE_TXT))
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
                properties=parse_properties(self._texts.get(key, b"")),
            )
            for key, (instance, service_type) in sorted(self._instances.items())
            if (location := self._locations.get(key))
        ]

    def unresolved(self) -> list[str]:
        instances = self._instances.items()
        return [quoted(instance) for key, (instance, _) in instances if key not in self._locations]
