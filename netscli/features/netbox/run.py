"""Hands each request to the NetBox client."""

from typing import Any

import msgspec
from msgspec.structs import asdict

from netscli.capability.parameters import Args
from netscli.core.errors import InvalidInput, Refused
from netscli.core.results import Outcome
from netscli.features.netbox import spec
from netscli.integrations.netbox import reading, validator
from netscli.integrations.netbox.results import NetBoxPage, Object
from netscli.integrations.netbox.writes import Operation, write
from netscli.runtime import Call
from netscli.settings.integrations import DEFAULT_SCRIPT


def get_objects(args: spec.GetObjectsArgs, call: Call) -> Outcome[NetBoxPage]:
    _check_types(args)
    names = reading.ListOptions.__struct_fields__
    options = reading.ListOptions(**{name: getattr(args, name) for name in names})
    netbox, run = call.runtime.netbox, call.run
    return run.finish(reading.get_objects(netbox, args.object_type, args.filters, options, run))


def get_object_by_id(args: spec.GetObjectArgs, call: Call) -> Outcome[Object]:
    _check_types(args)
    netbox, run = call.runtime.netbox, call.run
    return run.finish(
        reading.get_object(netbox, args.object_type, args.object_id, args.fields, args.brief, run)
    )


def search_objects(args: spec.SearchObjectsArgs, call: Call) -> Outcome[dict[str, Any]]:
    _check_types(args)
    netbox, run = call.runtime.netbox, call.run
    return run.finish(
        reading.search(netbox, args.query, args.object_types, args.fields, args.limit, run)
    )


def get_changelogs(args: spec.ChangelogArgs, call: Call) -> Outcome[NetBoxPage]:
    return call.run.finish(reading.get_changes(call.runtime.netbox, args.filters, call.run))


def create_object(args: spec.CreateArgs, call: Call) -> Outcome[dict[str, Any]]:
    return _write("create", args, call)


def update_object(args: spec.UpdateArgs, call: Call) -> Outcome[dict[str, Any]]:
    return _write("update", args, call)


def delete_object(args: spec.DeleteArgs, call: Call) -> Outcome[dict[str, Any]]:
    return _write("delete", args, call)


def _write(operation: Operation, args: Args, call: Call) -> Outcome[dict[str, Any]]:
    _check_types(args)
    netbox = call.runtime.netbox
    if netbox.settings.read_only:  # Even a dry run, since it is a job that writes and rolls back.
        raise Refused("NETBOX_READ_ONLY is set. Nothing was sent.")
    return call.run.finish(write(netbox, operation, call.run, **asdict(args)))


def _check_types(args: Args) -> None:
    """A script can pass anything, and an id of None would address the whole list."""
    try:
        msgspec.convert(asdict(args), type(args))
    except msgspec.ValidationError as error:
        raise InvalidInput(f"An argument is wrong: {error}.") from None


def install_validator(args: spec.ValidatorArgs, call: Call) -> Outcome[spec.ValidatorUpload]:
    if args.print:  # No NetBox need be set up for this.
        script = call.runtime.values.text("DRY_RUN_SCRIPT") or DEFAULT_SCRIPT
        return _for_adding_by_hand(script, "Nothing was uploaded.", call)
    netbox = call.runtime.netbox
    script = netbox.settings.dry_run_script
    try:
        return call.run.finish(spec.ValidatorUpload(script, validator.install(netbox, call.run)))
    except validator.TooOldToUpload as error:
        return _for_adding_by_hand(script, str(error), call)


def _for_adding_by_hand(script: str, why: str, call: Call) -> Outcome[spec.ValidatorUpload]:
    for line in (
        why,
        "To add the script by hand:",
        f"1. {validator.INSTALL} --print > {script.partition('.')[0]}.py",
        "2. In NetBox, open Customization > Scripts, and delete any earlier copy.",
        "3. Choose Add, and upload that file under that name.",
        "4. Let the token's user view and run the script, and view jobs.",
    ):
        call.run.note(line)
    return call.run.finish(spec.ValidatorUpload(script, source=validator.source(script)))
