"""Known devices and their changes as text."""

from collections.abc import Sequence
from datetime import datetime

from netscli.core.results import Outcome
from netscli.core.text import counted
from netscli.features.history.spec import ChangesArgs, DevicesArgs, LabelArgs
from netscli.inventory.results import ChangeLog, InventoryChange, KnownDevice
from netscli.output.cells import Cell, Column, brand, local_time, shown_of
from netscli.output.screen import Screen
from netscli.output.view import FAILED, PARTIAL, View

CHANGE_STYLES = {
    "new": "green",
    "address_added": "green",
    "gone": "red",
    "address_gone": "red",
    "mac_changed": "red",
    "port_opened": "yellow",
}


class DevicesView(View[DevicesArgs, list[KnownDevice]]):
    def show(self, screen: Screen, outcome: Outcome[list[KnownDevice]]) -> None:
        columns = [
            Column("ADDRESS"),
            Column("NAME", wraps=True),
            Column("DEVICE", wraps=True),
            Column("SWITCH PORT", wraps=True),
            Column("PORTS", wraps=True),
            Column("LAST SEEN"),
        ]
        networks: dict[str, list[Sequence[Cell]]] = {}
        for device in outcome.value:
            networks.setdefault(device.network, []).append(_device_row(device))
        for network, rows in networks.items():
            screen.line(network, "bold")
            screen.section(columns, rows)
        screen.line(shown_of(len(outcome.value), outcome.counts["devices"], "device"))


class LabelView(View[LabelArgs, KnownDevice]):
    def show(self, screen: Screen, outcome: Outcome[KnownDevice]) -> None:
        device = outcome.value
        screen.facts(
            [
                ("Address", (", ".join(device.addresses) or device.ip, "cyan")),
                ("MAC", device.mac),
                ("Name", device.hostname),
                ("Label", device.label or "none"),
                ("Notes", device.notes),
            ]
        )


class ChangesView(View[ChangesArgs, ChangeLog]):
    def show(self, screen: Screen, outcome: Outcome[ChangeLog]) -> None:
        changes = outcome.value.changes
        change_table(screen, changes)
        is_all = not datetime.fromisoformat(since := outcome.value.since).timestamp()
        period = "in the whole history" if is_all else f"since {local_time(since)}"
        screen.line(f"{counted(len(changes), 'change')} {period}")

    def rows(self, value: ChangeLog) -> list[InventoryChange]:
        return value.changes

    def exit_status(self, outcome: Outcome[ChangeLog]) -> int | None:
        if not self.args.fail_on_change:
            return None
        log, moment = outcome.value, datetime.fromisoformat
        if log.changes:
            return FAILED
        # With no scan in that time, no change could have been noticed.
        return None if log.last_scan and moment(log.last_scan) >= moment(log.since) else PARTIAL


def change_table(screen: Screen, changes: Sequence[InventoryChange]) -> None:
    columns = [*map(Column, ("TIME", "CHANGE", "ADDRESS")), Column("DETAILS", wraps=True)]
    rows = [
        (local_time(change.time), _heading(change), change.ip, _details(change))
        for change in changes
    ]
    screen.section(columns, rows)


def change_text(change: InventoryChange) -> str:
    return f"{_heading(change)[0]}  {change.ip}  {_details(change)}".rstrip()


def change_line(screen: Screen, change: InventoryChange) -> None:
    time = local_time(change.time, "%Y-%m-%d %H:%M:%S")
    screen.line(f"{time}  {change_text(change)}", _heading(change)[1])


def port_numbers(device: KnownDevice) -> str:
    return " ".join(f"{'U:' * (known.protocol == 'udp')}{known.port}" for known in device.services)


def _device_row(device: KnownDevice) -> Sequence[Cell]:
    name = (device.label, "bold") if device.label else device.best_name
    ports = port_numbers(device)
    place = str(device.switch_port) if device.switch_port else None
    gone = ("gone " + local_time(device.last_seen, "%Y-%m-%d"), "red")
    seen = gone if device.gone else local_time(device.last_seen)
    return (device.ip, "cyan"), name, device.make or brand(device.vendor), place, ports, seen


def _heading(change: InventoryChange) -> tuple[str, str]:
    word = "returned" if change.returned else change.kind
    return word, CHANGE_STYLES.get(word, "")


def _details(change: InventoryChange) -> str:
    who = change.label or change.hostname or brand(change.vendor)
    port = f"{change.port}/{change.protocol}" if change.port else None
    values = " -> ".join(filter(None, (change.before, change.after)))
    if change.returned:
        values = "back again"
    elif change.kind in ("address_added", "address_gone"):
        values = f"one of the addresses of {change.mac}"
    return ": ".join(filter(None, (who, " ".join(filter(None, (port, values))) or change.mac)))
