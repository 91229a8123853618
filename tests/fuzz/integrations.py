"""What switches and other systems answer."""

import json
from bisect import bisect_right

from netscli.integrations.devices import shell
from netscli.integrations.snmp import (
    arp,
    counters,
    forwarding,
    interfaces,
    neighbors,
    poe,
    supplies,
    values,
    vlans,
)  # fmt: skip
from netscli.integrations.snmp.session import SnmpSession
from tests.fuzz.target import joined, messages, new_run

MAC = (2, 0, 0, 0, 0, 7)
LLDP, CDP = neighbors.LLDP_TABLES[0].entry, neighbors.OTHER_TABLES[0].entry
IF, IF_X = interfaces.IF_ENTRY, interfaces.IF_X_ENTRY
PORTS = [
    *(((*IF_X, 1), (number,), name) for number, name in ((11, b"Gi1/0/1"), (12, b"Po1"))),
    ((*IF, 3), (11,), 6),
    ((*IF, 6), (11,), b"02:00:00:00:00:01"),
    (interfaces.BASE_PORT_IF_INDEX, (1,), 11),
]
# Rows of (column, index, value), which the seeds add to the ports.
TABLES = (
    [
        ((*forwarding.Q_BRIDGE_ENTRY, 2), (7, *MAC), 1),
        ((*forwarding.Q_BRIDGE_ENTRY, 3), (7, *MAC), 3),
        (vlans.VLAN_FDB_ID, (0, 7), 7),
        (vlans.PVID, (1,), 7),
    ],
    [((*forwarding.BRIDGE_ENTRY, 2), MAC, 2), (vlans.CISCO_VLAN_STATE, (1, 7), 1)],
    [(table.column, (1, 1, 11, 7, 1, *MAC), 11) for table in forwarding.VENDOR_TABLES],
    [
        *(((*LLDP, n), (0, 1, 1), v) for n, v in ((4, 4), (5, bytes(MAC)), (9, b"a"), (12, b"("))),
        (neighbors.LLDP_LOCAL_PORT_ID, (1,), b"Gi1/0/1"),
        (neighbors.LLDP_MANAGEMENT_ADDRESS, (0, 1, 1, 1, 4, 10, 0, 0, 1), 1),
        *(((*CDP, n), (11, 1), v) for n, v in ((4, b"\n\0\0\1"), (6, b"a"), (9, b"\0\0\0\x28"))),
    ],
    [(poe.DETECTION_STATUS, (1, 1), 3), (poe.CISCO_MILLIWATTS, (1, 1), 200)],
    [
        (poe.DETECTION_STATUS, (1, 1), 3),
        (poe.CISCO_ENTITY, (1, 1), 5),
        (poe.ENTITY_ALIAS, (5,), IF),
    ],
    [((*supplies.SUPPLIES_ENTRY, n), (1, 1), v) for n, v in ((6, b"Toner"), (8, 99), (9, 5))],
    [
        (arp.NET_TO_PHYSICAL, (11, 1, 4, 10, 0, 0, 1), bytes(MAC)),
        (interfaces.IF_STACK_STATUS, (12, 11), 1),
        (interfaces.LACP_AGGREGATE, (11,), 12),
        ((*IF, 10), (11,), 5),
        ((*IF_X, 6), (11,), 5),
    ],
)
COLUMNS = list(dict.fromkeys(row[0] for rows in (PORTS, *TABLES) for row in rows))
KINDS = (int, bytes, tuple)


class Agent:
    """Stands for the transport. A row is a column, a type, the index's size, it, and a value."""

    def __init__(self, data):
        self._rows = {}
        for column, kind, size, *rest in (row for row in messages(data) if len(row) > 2):
            index, value, kind = rest[:size], bytes(rest[size:]), KINDS[kind % len(KINDS)]
            index = [part if part < 255 else 2**32 - 1 for part in index]
            value = int.from_bytes(value[:8], signed=True) if kind is int else kind(value)
            self._rows[(*COLUMNS[column % len(COLUMNS)], *index)] = value
        self._names = sorted(self._rows)

    def request(self, operation, names, *, repetitions, **_):
        if operation == "get":
            return [(name, self._rows.get(name, values.Absent.NO_VALUE)) for name in names]
        page = self._names[bisect_right(self._names, names[0]) :][:repetitions]
        return [(name, self._rows[name]) for name in page] or [((), values.Absent.END_OF_MIB)]


def snmp_tables(data):
    session = SnmpSession(Agent(data), "switch", "2c", new_run())
    ports = interfaces.Interfaces(session)
    table = forwarding.ForwardingTable(ports)
    found = [
        table.entries,
        table.find([bytes(MAC).hex(":")]),
        table.first_entries(),
        neighbors.Neighbors(ports).entries,
        poe.read_poe(ports),
        supplies.read_supplies(session),
        vlans.untagged_vlans(ports),
        arp.mac_at(session, "10.0.0.1"),
        ports.aggregates,
        counters.increases(counters.read_octets(session), counters.read_errors(session)),
    ]
    return any(found)


def snmp_seeds():
    def packed(column, index, value):
        content = value.to_bytes(2) if isinstance(value, int) else bytes(value)
        return (
            bytes([COLUMNS.index(column), KINDS.index(type(value)), len(index), *index]) + content
        )

    crowd = [((*forwarding.Q_BRIDGE_ENTRY, 2), (7, *MAC[:5], n), 1) for n in range(21)]
    return [joined(*(packed(*row) for row in PORTS + rows)) for rows in (*TABLES, crowd)]


def device_output(data):
    from netscli.integrations.devices import detect, getters  # NAPALM is slow to import.

    output = shell.plain_text(data)
    found = [shell._awaits_input(output), detect.platform_in(output)]
    return any(found) or getters._refusal({"show version": output})


def device_output_seeds():
    return [
        b"\x1b[2Jwelcome\r\n\x1b]0;a\x07sw1(config)#",
        b"sw1 uptime is 1 day\r\nCisco IOS Software, C2960\r\n",
        b"User Name:",
        b"   ^\n% Invalid input",
        b" % Authorization failed",
    ]


def openapi_seeds():
    body = {"content": {"application/json": {"schema": {"oneOf": [{"$ref": "#/Site"}]}}}}
    name = {"name": "name", "in": "query", "schema": {"type": "array"}}
    paths = {
        "/api/dcim/sites/": {"get": {"parameters": [name]}, "post": {"requestBody": body}},
        "/api/dcim/sites/{id}/": {"get": {"responses": {"200": body}}},
    }
    schemas = {"Site": {"properties": {"name": {}}}}
    return [json.dumps({"paths": paths, "components": {"schemas": schemas}}).encode()]
