"""Reads many devices' interfaces by GraphQL, since Nautobot's REST API cannot leave fields out.

GraphQL hides what the token may not view, without a word: a forbidden list is empty, and a
forbidden VRF or device is null. REST answers 403, or gives the id. So REST checks each answer.
"""

from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec import Struct

from netscli.core.debug_log import DebugLog
from netscli.core.errors import NetscliError
from netscli.core.run import Run
from netscli.features.sync.documented import Id
from netscli.integrations.rest import RestClient
from netscli.integrations.source_of_truth.lookup import Row

log = DebugLog(__name__)

DEVICES_A_QUERY = 80  # Their ids fit gunicorn's 4,094 bytes for the URL of a check.
ROWS_A_QUERY = 5000
QUERY = """query ($devices: [String], $limit: Int, $offset: Int) {
  interfaces(device_id: $devices, limit: $limit, offset: $offset) {
    id name type enabled description mtu mac_address device { id } vrf { id } %s
  }
}"""


class _Related(Struct):
    id: str


class _Interface(Struct):
    id: str
    name: str
    type: str
    enabled: bool
    description: str
    mtu: int | None
    mac_address: str | None
    device: _Related | None
    vrf: _Related | None
    speed: int | None = None


class _Data(Struct):
    interfaces: list[_Interface]


class _Answer(Struct, forbid_unknown_fields=True):  # With `errors`, the data may have holes.
    data: _Data


class InterfaceQuery:
    def __init__(self, rest: RestClient, run: Run) -> None:
        self._rest, self._run, self._works = rest, run, True

    def rows(self, devices: Sequence[Id | None]) -> list[Row] | None:
        """The rows as REST would give them, or None if only REST can tell."""
        if not self._works:
            return None
        page = self._by_vrf(devices, "vrf", 0)
        if not page["results"]:
            return []
        count, first = page["count"], page["results"][0]
        try:
            # Early 2.4 releases have no speed, and GraphQL refuses an unknown field.
            found = self._query(devices, count, "speed" if "speed" in first else "")
        except (NetscliError, msgspec.ValidationError) as error:
            log.debug("GraphQL failed, so REST is used: %s", type(error).__name__)
            self._works = False
            return None
        # One with no device is in a module, or on a stack's member that is hidden.
        if len(found) != count or not all(interface.device for interface in found):
            log.debug("GraphQL left out an interface or its device, so REST is used")
            return None
        # No filter counts those in a VRF. Sorted to the front, they must end where ours do.
        # PostgreSQL sorts nulls last, and MySQL first.
        in_vrfs = sum(1 for interface in found if interface.vrf)
        following = self._by_vrf(devices, "vrf" if first["vrf"] else "-vrf", in_vrfs)["results"]
        if any(row["vrf"] for row in following):
            log.debug("GraphQL left out a VRF, so REST is used")
            return None
        return [_as_in_rest(interface) for interface in found]

    def _by_vrf(self, devices: Sequence[Id | None], order: str, offset: int) -> Any:
        query = [("device_id", str(device)) for device in devices]
        one_row = [("sort", order), ("offset", str(offset)), ("limit", "1")]
        return self._rest.page(("dcim", "interfaces", ""), self._run, query + one_row)

    def _query(self, devices: Sequence[Id | None], count: int, more: str) -> list[_Interface]:
        found: dict[str, _Interface] = {}
        for offset in range(0, count, ROWS_A_QUERY):
            variables = {"devices": devices, "limit": ROWS_A_QUERY, "offset": offset}
            answer = self._rest.graphql(QUERY % more, variables, self._run)
            if not (interfaces := msgspec.convert(answer, _Answer).data.interfaces):
                break
            found |= {interface.id: interface for interface in interfaces}
        return [found[key] for key in sorted(found)]


def _as_in_rest(interface: _Interface) -> Row:
    # A type is an enum's name, such as LAG or IEEE802_11AC. Other types' punctuation is lost,
    # but the planner asks only whether one is virtual or wireless.
    kind = interface.type.lower().replace("ieee802_", "ieee802.")
    row: Row = msgspec.to_builtins(interface)
    return row | {"type": {"value": kind}}
