"""Collecting the facts of devices, and looking at them again."""

import re
from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from netscli.capability.inputs import read_text
from netscli.core.errors import InvalidInput, NetscliError, Refused
from netscli.core.policy import Target
from netscli.core.ports import PRINTER_PORTS, parse_ports
from netscli.core.results import Outcome
from netscli.core.run import Run
from netscli.core.targets import each_target
from netscli.core.text import capped, quoted, some_of
from netscli.features.facts import logins, store
from netscli.features.facts.spec import CollectArgs, CollectedArgs
from netscli.integrations.devices.fan_out import grouped
from netscli.integrations.devices.results import (
    GETTERS,
    SSH_PORT,
    CollectionSummary,
    FactsCollection,
    SshDevice,
    endpoint,
)
from netscli.integrations.facts import DeviceFailure
from netscli.runtime import Call

MAX_DEVICES = 4_096
MAX_WHOLE_BYTES = 24_000
_IDENTITY = ("hostname", "vendor", "model", "serial_number")


def collect_facts(args: CollectArgs, call: Call) -> Outcome[FactsCollection]:
    run, devices = call.run, _devices_of(args, call.run)
    logins.device_settings(call)
    if not 0 < len(devices) <= MAX_DEVICES:
        raise InvalidInput(f"{len(devices):,} devices were given. Give from 1 to {MAX_DEVICES:,}.")
    types, failures = _approve_all(devices, call)
    access = logins.prepare_access(call)
    from netscli.integrations.devices.collection import collect

    found, failed = collect(types, access)
    failures += failed
    logins.note_new_keys(access)
    for line in grouped((endpoint(row.host, row.port), row.reason) for row in failures):
        run.mark_partial(line)
    collection = FactsCollection(found, CollectionSummary(len(found), len(failures), failures))
    folder = call.runtime.settings.facts_folder
    try:
        collection.facts_id = store.save(collection, folder)
    except OSError as error:
        run.warn(f"There is no facts_id: {folder} cannot be written ({error.strerror}).")
    return run.finish(collection, successful=len(found), failed=len(failures))


def collect_and_summarise(args: CollectArgs, call: Call) -> Outcome[FactsCollection]:
    """A large collection would fill a model's context, and it needs only the id."""
    outcome = collect_facts(args, call)
    whole = outcome.value
    if not whole.facts_id or len(msgspec.json.encode(whole.devices)) <= MAX_WHOLE_BYTES:
        return outcome
    devices = {
        name: {
            "host": device["host"],
            "port": device["port"],
            "facts": {key: device["facts"].get(key) for key in _IDENTITY},
            "interface_count": None if device["interfaces"] is None else len(device["interfaces"]),
        }
        for name, device in whole.devices.items()
    }
    note = "This is a summary. Give other tools the facts_id; get_collected_facts has the details."
    summary = replace(whole, devices=devices, summarised=True)
    return replace(outcome, value=summary, notes=[*outcome.notes, note])


def collected_facts(args: CollectedArgs, call: Call) -> Outcome[list[dict[str, Any]]]:
    devices = store.load(args.facts_id, call.runtime.settings.facts_folder)["devices"]
    wanted = (args.device or "").strip().casefold()
    rows = [
        {"name": name}
        | {
            key: part
            for key, part in device.items()
            if key not in GETTERS or args.part in (None, key)
        }
        for name, device in devices.items()
        if wanted in ("", name.casefold(), name.rpartition("@")[0].casefold(), device["host"])
    ]
    if wanted and not rows:
        known = some_of(list(devices))
        raise InvalidInput(f"Those facts have no {quoted(args.device)}, only {known}.")
    return call.run.finish(rows, devices=len(rows))


def _devices_of(args: CollectArgs, run: Run) -> list[SshDevice]:
    given = [args.devices] if isinstance(args.devices, str) else args.devices
    words = [word for word in given if isinstance(word, str)]
    # No host is called so, and other commands take their file without a flag.
    files = [word for word in words if word == "-" or word.lower().endswith(".json")]
    hosts = each_target([word for word in words if word not in files])
    files += [args.devices_file] if args.devices_file else []
    return [
        *(SshDevice(host, None, args.device_type) for host in hosts),
        *(device for device in given if not isinstance(device, str)),
        *(device for name in files for device in _read_devices(name, run)),
    ]


def _read_devices(name: str, run: Run) -> list[SshDevice]:
    try:
        rows = msgspec.json.decode(read_text(name, run), type=list[dict[str, Any]])
        return msgspec.convert(list(map(_with_our_keys, rows)), list[SshDevice], strict=False)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InvalidInput(
            f"{'Standard input' if name == '-' else name} is not a JSON list of devices, as "
            f"'netscli ssh-discover --json' prints: {error}."
        ) from None


def _with_our_keys(row: dict[str, Any]) -> dict[str, Any]:
    """Unknown keys are ignored, so "Port" would mean a login on port 22."""
    return {re.sub("[ -]", "_", key.lower()): value for key, value in row.items()} | row


def _approve_all(
    devices: Sequence[SshDevice], call: Call
) -> tuple[dict[tuple[Target, int], str | None], list[DeviceFailure]]:
    """Raises only if there is none to log in to."""
    approved: dict[tuple[str, int], tuple[Target, str | None]] = {}
    failures, errors = [], []
    for device in devices:
        try:
            target = logins.approve(device.host, call)
            (port,) = parse_ports(target.port or SSH_PORT if device.port is None else device.port)
            if target.port not in (None, port):
                raise InvalidInput(f"{quoted(device.host)} has port {port} too. Give one port.")
            if port in PRINTER_PORTS:
                raise Refused(f"Sent nothing to port {port}, since a printer would print it.")
        except NetscliError as error:
            errors.append(error)
            host = capped(device.host.rpartition("@")[2])  # Before an @ may stand a password.
            failures.append(DeviceFailure(host, device.port or SSH_PORT, str(error)))
        else:
            approved.setdefault((target.label, port), (target, (device.device_type or "").strip()))
    if not approved:
        raise errors[0]
    return {(target, port): kind for (_, port), (target, kind) in approved.items()}, failures
