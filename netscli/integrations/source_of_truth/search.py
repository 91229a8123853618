"""Finds devices in NetBox or Nautobot."""

from ipaddress import ip_interface
from typing import Any

from netscli.core.errors import CouldNotTest, InvalidInput
from netscli.core.run import Run
from netscli.core.text import quoted
from netscli.integrations.reply_checks import require_type
from netscli.integrations.rest import Query, RestClient
from netscli.integrations.source_of_truth.lookup import ROWS_A_PAGE, Row, find_role, find_site, rows
from netscli.integrations.source_of_truth.results import DocumentedDevice
from netscli.settings.integrations import Backend

MOST_WITH_ONE_ADDRESS = 80  # Their ids must fit in one request.
_WITH_INTERFACES = {
    "netbox": [("fields", "address,assigned_object")],
    "nautobot": [("depth", "1"), ("exclude_m2m", "false")],
}
_NETBOX_FIELDS = "id,name,site,role,device_type,serial,status,primary_ip"


def search(
    rest: RestClient,
    backend: Backend,
    run: Run,
    *,
    name: str,
    site: str,
    role: str,
    serial: str,
    address: str,
    limit: int,
    offset: int,
) -> tuple[list[DocumentedDevice], int]:
    """A page of the devices that meet all the conditions, and how many do."""
    netbox, host = backend == "netbox", _host(address) if address else None
    query: list[tuple[str, str | int]] = []
    if name:
        query.append(("name__ic", name))
    if serial:
        query.append(("serial", serial))
    if site:
        query.append(
            ("site_id" if netbox else "location", find_site(rest, backend, site, run)["id"])
        )
    if role:
        query.append(("role_id" if netbox else "role", find_role(rest, backend, role, run)["id"]))
    if host:
        if not (device_ids := _devices_with_address(rest, backend, host, run)):
            return [], 0
        query += [("id", device_id) for device_id in device_ids]
    # With the id, so that devices of one name keep their places from page to page.
    query.append(("ordering" if netbox else "sort", "name,id"))
    query.append(("fields", _NETBOX_FIELDS) if netbox else ("depth", 1))
    found, total = _page(rest, query, limit, offset, run)
    makers = {} if netbox or not found else _nautobot_manufacturers(rest, run)
    devices = [_device(row, makers) for row in found]
    require_type((devices, total), tuple[list[DocumentedDevice], int])
    if not all(_has(device.name, name) and _has(device.serial, serial) for device in devices):
        raise CouldNotTest("The server ignored the search's filters, so its answer is not shown.")
    return devices, total


def _host(address: str) -> str:
    try:
        return str(ip_interface(address.replace(" ", "").strip("[]")).ip).partition("%")[0]
    except ValueError:
        raise InvalidInput(
            f"{quoted(address)} is not an IP address. Write it like 10.0.0.1 or 10.0.0.1/24."
        ) from None


def _has(value: str | None, part: str) -> bool:
    return part.casefold() in (value or "").casefold()


def _devices_with_address(
    rest: RestClient, backend: Backend, host: str, run: Run
) -> list[int | str]:
    """The ids of the devices that have this address, with any prefix length and in any VRF."""
    query = [("address", host), *_WITH_INTERFACES[backend]]
    interfaces = (
        interface
        for row in rows(rest, backend, "ipam/ip-addresses", run, query)
        if _host(row["address"]) == host
        for interface in row.get("interfaces", [row.get("assigned_object") or {}])
    )
    device_ids = [*dict.fromkeys(port["device"]["id"] for port in interfaces if port.get("device"))]
    if len(device_ids) > MOST_WITH_ONE_ADDRESS:
        run.mark_partial(
            f"{len(device_ids):,} devices have {host}; only {MOST_WITH_ONE_ADDRESS} were searched."
        )
    return device_ids[:MOST_WITH_ONE_ADDRESS]


def _page(
    rest: RestClient, query: Query, limit: int, offset: int, run: Run
) -> tuple[list[Row], int]:
    """The server may give fewer rows at once than were asked for."""
    found: list[Row] = []
    while True:
        window = [("limit", min(limit - len(found), ROWS_A_PAGE)), ("offset", offset + len(found))]
        page = rest.get(("dcim", "devices", ""), run, [*query, *window])
        found += page["results"]
        if len(found) >= limit or not (page["results"] and page["next"]):
            return found[:limit], page["count"]


def _nautobot_manufacturers(rest: RestClient, run: Run) -> dict[str, str]:
    return {row["id"]: row["name"] for row in rows(rest, "nautobot", "dcim/manufacturers", run, ())}


def _device(row: Row, makers: dict[str, str]) -> DocumentedDevice:
    def within(*names: str) -> Any:
        value: Any = row
        for name in names:
            value = (value or {}).get(name)
        return value or None

    maker = within("device_type", "manufacturer") or {}
    status = within("status", "value") or within("status", "name")
    addresses = (within(field, "address") for field in ("primary_ip", "primary_ip4", "primary_ip6"))
    return DocumentedDevice(
        id=str(row["id"]),
        name=within("name"),
        site=within("site", "name") or within("location", "name"),
        role=within("role", "name"),
        manufacturer=maker.get("name") or makers.get(maker.get("id", "")),
        model=within("device_type", "model"),
        serial=within("serial"),
        status=status and status.lower(),
        primary_ip=next(filter(None, addresses), None),
    )
