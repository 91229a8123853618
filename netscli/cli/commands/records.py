"""Commands that ask, or empty, a source of truth."""

from netscli.cli.declare import (
    STRUCTURED,
    TABULAR,
    Invocation,
    Report,
    command,
    option,
    switch,
    whole_number,
)
from netscli.cli.options import BACKEND


@command(BACKEND, formats=STRUCTURED, examples=["", "--backend nautobot --json"])
def status(call: Invocation) -> Report:
    """Check that NetBox or Nautobot answers, and count what it holds."""
    from netscli.cli.output import records_view
    from netscli.operations.records import status

    found = status(call.args.backend, call.with_integrations(), call.run)
    return Report(found, lambda screen: records_view.status(screen, found.value))


@command(
    option("name", nargs="?", help="any part of the device's name"),
    option("--site", help="a site's name or slug"),
    option("--role", help="a role's name or slug"),
    option("--serial", help="the whole serial number"),
    option("--address", help="an IP address of any interface"),
    option("--limit", type=whole_number(1), default=50, metavar="N", help="list at most this many"),
    option("--offset", type=whole_number(0), default=0, metavar="N", help="skip this many"),
    BACKEND,
    formats=TABULAR,
    examples=["core", "--address 10.0.0.1", "--site 'Main Office' --csv"],
)
def search(call: Invocation) -> Report:
    """Find devices in NetBox or Nautobot.
    A device must meet all the conditions. Case does not matter."""
    from netscli.cli.output import records_view
    from netscli.operations.records import search_devices

    names = ("name", "site", "role", "serial", "address", "limit", "offset")
    wanted = {name: getattr(call.args, name) for name in names}
    found = search_devices(call.args.backend, call.with_integrations(), call.run, **wanted)
    total = found.counts["devices"]
    return Report(found, lambda screen: records_view.devices(screen, found.value, total))


@command(
    option("site", nargs="?", help="the site's name or slug"),
    switch("--everything", help="instead: all sites, devices, addresses, VLANs, VRFs and types"),
    switch("--write", help="delete, for good"),
    BACKEND,
    formats=TABULAR,
    examples=["'Old Office'", "'Old Office' --csv", "'Old Office' --write"],
)
def purge(call: Invocation) -> Report:
    """Delete a site from NetBox or Nautobot.
    Without --write it only shows what would go. What other objects need is kept."""
    from netscli.cli.output import records_view
    from netscli.operations.purge import purge

    args = call.args
    done = purge(
        args.backend,
        call.with_integrations(),
        call.run,
        site_name=args.site,
        everything=args.everything,
        dry_run=not args.write,
    )
    return Report(done, lambda screen: records_view.purge(screen, done.value), done.value.objects)


COMMANDS = [search, status, purge]
