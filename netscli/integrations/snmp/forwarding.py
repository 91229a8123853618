"""The forwarding table: on which port a switch has seen each MAC."""

from collections.abc import Collection, Iterator
from functools import cached_property

from msgspec import Struct

from netscli.core.debug_log import DebugLog
from netscli.core.errors import CouldNotTest
from netscli.core.text import some_of
from netscli.integrations.snmp.errors import SnmpError
from netscli.integrations.snmp.interfaces import Interfaces
from netscli.integrations.snmp.session import REPETITIONS, ReadGap, SnmpSession
from netscli.integrations.snmp.values import (
    Column,
    Oid,
    as_mac,
    as_number,
    mac_in_index,
    mac_index,
    oid,
)
from netscli.integrations.snmp.vlans import VLAN_IDS, VLANS, FdbVlans, cisco_vlans, valid_vlan

log = DebugLog(__name__)

Q_BRIDGE_ENTRY = oid("1.3.6.1.2.1.17.7.1.2.2.1")
BRIDGE_ENTRY = oid("1.3.6.1.2.1.17.4.3.1")
EXTREME_VLAN_ID = oid("1.3.6.1.4.1.1916.1.2.1.2.1.10")
ADDRESS, PORT, STATUS = 1, 2, 3  # Columns of both standard tables.
INVALID, SELF = 2, 4

FORWARDING = "forwarding table"
MAX_MACS = 200_000
MAX_OBJECTS_ASKED = 2_000  # Beyond this, a walk is likely to be quicker.
FIRST_ENTRIES = 200
MAX_SILENT_VLANS = 3


class FdbEntry(Struct, frozen=True):
    mac: str
    vlan: int | None
    if_index: int | None  # None if the agent does not say which interface the port is.
    bridge_port: int | None = None
    is_self: bool = False


class VendorFdb(Struct, frozen=True):
    """A vendor's own table, and where in a row's index each fact is."""

    column: Oid
    mac: slice
    vlan: int
    if_index: int | None = None  # None if it is the row's value.
    vlan_ids: Oid | None = None  # The table to look `vlan` up in, if it is not the VLAN id.


VENDOR_TABLES = (
    # Huawei's hwDynFdbPort and hwCfgFdbPort.
    VendorFdb(oid("1.3.6.1.4.1.2011.5.25.42.2.1.3.1.4"), slice(6), 6),
    VendorFdb(oid("1.3.6.1.4.1.2011.5.25.42.2.1.2.1.4"), slice(6), 6),
    # Alcatel-Lucent's slMacAddressDisposition (AOS 6) and slMacAddressGblManagement (AOS 7).
    VendorFdb(oid("1.3.6.1.4.1.6486.800.1.2.1.8.1.1.1.1.3"), slice(2, None), 1, if_index=0),
    VendorFdb(oid("1.3.6.1.4.1.6486.801.1.2.1.8.1.1.8.1.7"), slice(5, None), 3, if_index=2),
    # Extreme's extremeFdbMacExosFdbPortIfIndex.
    VendorFdb(oid("1.3.6.1.4.1.1916.1.16.4.1.3"), slice(-1), -1, vlan_ids=EXTREME_VLAN_ID),
)


class ForwardingTable:
    def __init__(self, interfaces: Interfaces) -> None:
        self._interfaces, self._session = interfaces, interfaces.session
        self.is_served = False  # Whether any read found a row, about whatever MAC.
        self.portless = 0  # Rows that name no port.

    @cached_property
    def entries(self) -> list[FdbEntry]:
        return self._read(None)

    def find(self, macs: Collection[str]) -> list[FdbEntry]:
        """Asks for just these MACs, where the agent allows that."""
        return [entry for entry in self._read(macs) if entry.mac in macs]

    def first_entries(self) -> list[FdbEntry]:
        """The start of a standard table, which is cheap to read and shows the crowded ports."""
        table = Q_BRIDGE_ENTRY if self._q_bridge_sample else BRIDGE_ENTRY
        ports = self._session.first_rows((*table, PORT), FORWARDING, FIRST_ENTRIES)
        return list(self._entries(self._session, table, ports, {}))

    def _read(self, macs: Collection[str] | None) -> list[FdbEntry]:
        self.portless = 0
        session = self._session
        entries = list(self._standard(session, Q_BRIDGE_ENTRY, macs))
        sample = self._q_bridge_sample.values()
        if not entries and not any(isinstance(port, int) and port > 0 for port in sample):
            entries = [entry for table in VENDOR_TABLES for entry in self._vendor(table)]
            for vlan_session in self._vlan_sessions:
                entries += self._standard(vlan_session, BRIDGE_ENTRY, macs)
            known = {entry.mac for entry in entries}
            plain = self._standard(session, BRIDGE_ENTRY, macs)
            entries += [entry for entry in plain if entry.mac not in known]
        return list(dict.fromkeys(entries))

    @cached_property
    def _q_bridge_sample(self) -> Column:
        return self._session.first_rows((*Q_BRIDGE_ENTRY, PORT), FORWARDING, REPETITIONS)

    @cached_property
    def _fdb_vlans(self) -> FdbVlans:
        return FdbVlans(self._session)

    @cached_property
    def _vlan_sessions(self) -> list[SnmpSession]:
        session = self._session
        answering: list[SnmpSession] = []
        silent: list[int] = []
        for vlan in cisco_vlans(session):
            if len(silent) >= MAX_SILENT_VLANS and not answering:
                silent.append(vlan)  # Each try is slow, and the switch logs it as a failed login.
                continue
            try:
                (vlan_session := session.in_vlan(vlan)).identify()
                answering.append(vlan_session)
            except SnmpError:
                silent.append(vlan)
            except CouldNotTest as error:
                session.record_gap(FORWARDING, error)
                return answering
        if silent:
            way = "the context vlan-N" if session.version == "3" else "COMMUNITY@N"
            reason = f"it did not answer for VLAN {some_of(silent)}; allow {way} on the switch"
            session.gaps.append(ReadGap(FORWARDING, reason))
        return answering

    def _standard(
        self, session: SnmpSession, table: Oid, macs: Collection[str] | None
    ) -> Iterator[FdbEntry]:
        asked = self._ask_for(session, table, macs) if macs else None
        ports = session.column((*table, PORT), FORWARDING, MAX_MACS) if asked is None else asked
        if not ports:
            return
        self.is_served = True
        if macs:
            ports = {row: port for row, port in ports.items() if _mac(session, table, row) in macs}
            found = session.get([(*table, STATUS, *index) for index in ports], FORWARDING)
            statuses = {name[len(table) + 1 :]: status for name, status in found.items()}
        else:
            statuses = session.column((*table, STATUS), FORWARDING, MAX_MACS)
        yield from self._entries(session, table, ports, statuses)

    def _entries(
        self, session: SnmpSession, table: Oid, ports: Column, statuses: Column
    ) -> Iterator[FdbEntry]:
        bridge_ports = self._interfaces.bridge_ports(session) if ports else {}
        if_indexes: dict[int, int | None] = {}
        for index, value in ports.items():
            port, status = as_number(value) or 0, statuses.get(index)
            if not (mac := _mac(session, table, index)) or status == INVALID:
                continue
            if port <= 0:
                self.portless += status != SELF
                continue
            if port not in if_indexes:
                if_indexes[port] = self._interfaces.of_bridge_port(port, bridge_ports)
            vlan = self._fdb_vlans.vlan(index[0]) if table == Q_BRIDGE_ENTRY else session.vlan
            yield FdbEntry(mac, vlan, if_indexes[port], port, status == SELF)

    def _ask_for(self, session: SnmpSession, table: Oid, macs: Collection[str]) -> Column | None:
        """Rows that include those of these MACs, or None if only a walk can be trusted."""
        column, has_fdb_id = (*table, PORT), table == Q_BRIDGE_ENTRY
        if has_fdb_id:
            sample = self._q_bridge_sample
        else:
            sample = session.first_rows(column, FORWARDING, REPETITIONS)
        if len(sample) < REPETITIONS:
            return sample
        control = next(iter(sample))
        length_prefix = control[has_fdb_id:-6]
        if list(sample) != sorted(sample) or len(control) < 6 or length_prefix not in ((), (6,)):
            return None
        databases = self._databases if has_fdb_id else [()]
        if not databases or len(databases) * len(macs) > MAX_OBJECTS_ASKED:
            return None
        indexes = [
            (*fdb_id, *length_prefix, *mac_index(mac)) for fdb_id in databases for mac in macs
        ]
        # Some agents serve this table only to a walk. A row that is known to exist shows which.
        names = [column + index for index in dict.fromkeys([control, *indexes])]
        found = session.get(names, FORWARDING)
        if column + control not in found:
            log.debug("%s does not serve single rows of its forwarding table", session.label)
            return None
        return {name[len(column) :]: port for name, port in found.items()}

    @cached_property
    def _databases(self) -> list[Oid] | None:
        """Every FDB id, found by skipping from each to the next. None if they are out of order."""
        fdb_ids = sorted({index[0] for index in self._q_bridge_sample})
        while len(fdb_ids) <= len(VLAN_IDS):
            last_row = (fdb_ids[-1], *[255] * 6)
            row = self._session.first_rows((*Q_BRIDGE_ENTRY, PORT), FORWARDING, 1, last_row)
            if not row:
                return [(fdb_id,) for fdb_id in sorted({*fdb_ids, *self._fdb_vlans.fdb_ids})]
            if (fdb_id := next(iter(row))[0]) <= fdb_ids[-1]:
                break
            fdb_ids.append(fdb_id)
        return None

    def _vendor(self, table: VendorFdb) -> Iterator[FdbEntry]:
        for index, value in self._session.column(table.column, FORWARDING, MAX_MACS).items():
            if len(index) < 7 or not (mac := mac_in_index(index[table.mac])):
                continue
            self.is_served = True
            number = as_number(value) if table.if_index is None else index[table.if_index]
            if not number:
                self.portless += 1
                continue
            vlan: int | None = index[table.vlan]
            if table.vlan_ids:
                vlan = self._session.numbers(table.vlan_ids, VLANS).get(index[table.vlan])
            is_known = number in self._interfaces.names
            if_index = number if is_known else self._interfaces.bridge_ports().get(number)
            yield FdbEntry(mac, valid_vlan(vlan), if_index, None if is_known else number)


def _mac(session: SnmpSession, table: Oid, index: Oid) -> str | None:
    if table == Q_BRIDGE_ENTRY:
        return mac_in_index(index[1:])
    if len(index) >= 6:
        return mac_in_index(index)
    # FortiSwitch numbers its rows.
    return as_mac(session.column((*table, ADDRESS), FORWARDING, MAX_MACS).get(index))
