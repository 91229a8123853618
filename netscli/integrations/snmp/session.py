"""Reads objects and tables from one agent, whatever its faults.

A read that fails returns what it has and records a gap, so no cut table passes for whole.
"""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from copy import copy
from itertools import islice
from typing import TYPE_CHECKING

from msgspec import Struct

from netscli.core.debug_log import DebugLog
from netscli.core.errors import CouldNotTest, NetscliError
from netscli.core.policy import Endpoint
from netscli.core.run import Run
from netscli.core.text import some_of
from netscli.integrations.snmp import errors
from netscli.integrations.snmp.hosts import label_of
from netscli.integrations.snmp.values import (
    Absent,
    Column,
    Oid,
    Value,
    VarBind,
    as_number,
    as_text,
    oid,
)
from netscli.settings.snmp import SnmpSettings

if TYPE_CHECKING:
    from netscli.integrations.snmp.transport import Operation, Transport

log = DebugLog(__name__)

SYS_DESCR = oid("1.3.6.1.2.1.1.1.0")
SYS_OBJECT_ID = oid("1.3.6.1.2.1.1.2.0")
SYS_UP_TIME = oid("1.3.6.1.2.1.1.3.0")
SYS_NAME = oid("1.3.6.1.2.1.1.5.0")

REPETITIONS = 20  # Some agents skip rows when asked for many more.
OBJECTS_PER_GET = 20
MAX_ROWS = 20_000


class ReadGap(Struct, frozen=True):
    """Something that could not be read in full."""

    subject: str
    reason: str


class SnmpSession:
    def __init__(self, transport: "Transport", label: str, version: str, run: Run) -> None:
        self.label, self.version, self.run = label, version, run
        self.gaps: list[ReadGap] = []
        self.vlan: int | None = None
        self.name: str | None = None
        self.description: str | None = None
        self.object_id: Value | None = None
        self._transport = transport
        self._repetitions = 1 if version == "1" else REPETITIONS
        self._columns: dict[Oid, Column] = {}
        self._ignores_some_tables = False  # Then asking for fewer rows only wastes time.
        self._lost: NetscliError | None = None  # Why no more requests are sent.

    def in_vlan(self, vlan: int) -> "SnmpSession":
        """The same agent, asked about one VLAN as Cisco requires. Gaps are shared."""
        session = copy(self)
        session.vlan, session._columns = vlan, {}
        return session

    def get(self, names: Sequence[Oid], subject: str) -> dict[Oid, Value]:
        """Those of the objects that exist."""
        found: dict[Oid, Value] = {}
        with self._recording_gap(subject):
            for start in range(0, len(names), OBJECTS_PER_GET):
                found |= self._get(names[start : start + OBJECTS_PER_GET])
        return found

    def uptime(self, subject: str) -> int | None:
        """In hundredths of a second."""
        return as_number(self.get([SYS_UP_TIME], subject).get(SYS_UP_TIME))

    def column(self, column: Oid, subject: str, max_rows: int = MAX_ROWS) -> Column:
        """Walks a column once, and remembers it."""
        if column not in self._columns:
            self._columns[column] = self._walk(column, subject, max_rows)
        return self._columns[column]

    def numbers(self, column: Oid, subject: str) -> dict[int, int]:
        """A column of numbers, by the last part of each row's index."""
        rows = self.column(column, subject).items()
        return {index[-1]: value for index, value in rows if isinstance(value, int)}

    def fresh_numbers(self, column: Oid, subject: str) -> dict[int, int]:
        """The same, for a column that changes and must be walked again."""
        self._columns.pop(column, None)
        return self.numbers(column, subject)

    def _walk(self, column: Oid, subject: str, max_rows: int) -> Column:
        rows: Column = {}
        with self._recording_gap(subject):
            for count, (index, value) in enumerate(self._rows(column)):
                if count == max_rows:
                    raise errors.SnmpError(f"it has more than the limit of {max_rows:,} rows")
                if not isinstance(value, Absent):
                    rows[index] = value
        log.debug("%s: %d rows of %s", self.label, len(rows), ".".join(map(str, column)))
        return rows

    def first_rows(self, column: Oid, subject: str, count: int, after: Oid = ()) -> Column:
        """Up to `count` rows, in the agent's order."""
        rows: Column = {}
        with self._recording_gap(subject):
            for index, value in islice(self._rows(column, after, count), count):
                if not isinstance(value, Absent):
                    rows[index] = value
        return rows

    def record_gap(self, subject: str, error: NetscliError) -> None:
        reason = str(error).removesuffix(".")
        self.gaps.append(ReadGap(subject, reason[0].lower() + reason[1:]))

    def has_gap(self, subject: str) -> bool:
        return any(gap.subject == subject for gap in self.gaps)

    def report_gaps(self) -> None:
        """Marks the run partial, with one warning for each cause."""
        subjects: dict[str, dict[str, None]] = {}
        for gap in self.gaps:
            subjects.setdefault(gap.reason, {})[gap.subject] = None
        for reason, unread in subjects.items():
            self.run.mark_partial(
                f"{self.label}: could not read all of the {some_of(list(unread), 8)}: {reason}."
            )

    def identify(self) -> None:
        """The first request, which raises if the agent cannot be read at all."""
        found = self._get([SYS_DESCR, SYS_OBJECT_ID, SYS_NAME])
        self.name, self.description = as_text(found.get(SYS_NAME)), as_text(found.get(SYS_DESCR))
        self.object_id = found.get(SYS_OBJECT_ID)

    @contextmanager
    def _recording_gap(self, subject: str) -> Iterator[None]:
        try:
            yield
        except (errors.SnmpError, CouldNotTest) as error:
            self.record_gap(subject, error)
            if isinstance(error, errors.NoAnswer) and not self._lost:
                self._ignores_some_tables = True
                # Or each further table would wait for an agent that has gone.
                try:
                    self._get([SYS_UP_TIME])
                except NetscliError:
                    self._lost = error

    def _request(
        self, operation: "Operation", names: Sequence[Oid], repetitions: int = 1
    ) -> list[VarBind]:
        if self._lost:
            raise self._lost
        return self._transport.request(
            operation, names, version=self.version, vlan=self.vlan, repetitions=repetitions
        )

    def _get(self, names: Sequence[Oid]) -> dict[Oid, Value]:
        if not names:
            return {}
        try:
            answer = self._request("get", names)
        except errors.ErrorStatus as error:
            is_missing = isinstance(error, errors.NoSuchName)
            if len(names) == 1 and not is_missing:
                raise
            if isinstance(error, errors.NoSuchName) and (error.position or len(names) == 1):
                position = max(error.position, 1)
                return self._get([*names[: position - 1], *names[position:]])
            half = len(names) // 2
            return self._get(names[:half]) | self._get(names[half:])
        return {name: value for name, value in answer if not isinstance(value, Absent)}

    def _rows(self, column: Oid, after: Oid = (), wanted: int = REPETITIONS) -> Iterator[VarBind]:
        """Rows may come in any order, so only coming back to a starting point is a loop."""
        cursor, asked, size = column + after, set(), len(column)
        while cursor not in asked:
            asked.add(cursor)
            for name, value in (page := self._page(cursor, wanted)):
                if value is Absent.END_OF_MIB:
                    return
                if name[:size] != column:
                    if name < column:
                        raise errors.SnmpError("the agent jumped back out of the table")
                    return
                if name != column:
                    yield name[size:], value
            cursor = page[-1][0]
        raise errors.SnmpError("the agent repeats itself in a loop")

    def _page(self, cursor: Oid, wanted: int) -> list[VarBind]:
        """Asks for fewer rows after each failure, and at last for one with GETNEXT."""
        limit = self._repetitions
        while True:
            count = min(limit, wanted)
            try:
                if page := self._request("getBulk" if count > 1 else "getNext", [cursor], count):
                    # Kept only once it has worked: the fault may be one table's.
                    self._repetitions = limit
                    return page
                raise errors.ErrorStatus("the agent's answer was empty")
            except (errors.ErrorStatus, errors.NoAnswer) as error:
                if count == 1:
                    if isinstance(error, errors.NoSuchName):
                        return [(cursor, Absent.END_OF_MIB)]
                    raise
                if isinstance(error, errors.NoAnswer) and self._ignores_some_tables:
                    raise
                # Silence is slow, so it takes larger steps.
                limit = count // (4 if isinstance(error, errors.NoAnswer) else 2) or 1
                log.debug("%s: %s; asking for %d rows at a time", self.label, error, limit)


@contextmanager
def connect(endpoint: Endpoint, settings: SnmpSettings, run: Run) -> Iterator[SnmpSession]:
    """Opens a session with an endpoint that `hosts` approved."""
    from netscli.integrations.snmp.transport import Transport  # It needs the extra.

    with closing(Transport(endpoint, settings, run)) as transport:
        yield _first_to_answer(transport, label_of(endpoint), settings, run)


def _first_to_answer(
    transport: "Transport", label: str, settings: SnmpSettings, run: Run
) -> SnmpSession:
    for version in settings.versions:
        session = SnmpSession(transport, label, version, run)
        try:
            session.identify()
        except errors.NoAnswer:
            log.debug("%s did not answer SNMPv%s", label, version)
        except errors.SnmpError as error:
            error.args = (f"Could not read {label}: {error}.",)
            raise
        else:
            log.debug("%s answers SNMPv%s", label, version)
            return session
    suspect = "community"
    if settings.versions == ("3",):
        suspect = "privacy key or context"
    raise errors.NoAnswer(
        f"{label} did not answer SNMP v{' or v'.join(settings.versions)}. An agent ignores a "
        f"wrong {suspect}, so check that, and that the agent allows this machine's address."
    )
