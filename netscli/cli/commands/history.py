"""Commands that answer from earlier scans."""

from netscli.cli.declare import (
    STRUCTURED,
    TABULAR,
    Invocation,
    Report,
    command,
    option,
    whole_number,
)


@command(
    option("search", nargs="*", help="a subnet, or part of an address, MAC, name or service"),
    option("--limit", type=whole_number(1), metavar="N", help="list at most this many"),
    option("--offset", type=whole_number(0), default=0, metavar="N", help="skip this many"),
    formats=TABULAR,
    examples=["", "printer", "10.0.0.0/24 --csv"],
)
def devices(call: Invocation) -> Report:
    """List the devices that earlier scans saw."""
    from netscli.cli.output import history_view
    from netscli.operations.history import devices

    args = call.args
    search = " ".join(args.search) or None
    found = devices(call.runtime, call.run, search, limit=args.limit, offset=args.offset)
    total = found.counts["devices"]
    return Report(found, lambda screen: history_view.devices(screen, found.value, total))


@command(
    option("device", help="an address or a MAC"),
    option("label", help="an empty one removes it"),
    option("--notes", metavar="TEXT", help="replace the notes too"),
    formats=STRUCTURED,
    examples=["10.0.0.40 'Upstairs printer' --notes 'toner TN-2420'"],
)
def label(call: Invocation) -> Report:
    """Give a device a name of your own."""
    from netscli.cli.output import history_view
    from netscli.operations.history import label

    found = label(call.runtime, call.run, call.args.device, call.args.label, call.args.notes)
    return Report(found, lambda screen: history_view.device(screen, found.value))


@command(
    option("--since", metavar="WHEN", help="such as 7d, yesterday or 2026-03-01 (default: 24h)"),
    formats=TABULAR,
    examples=["", "--since 7d --json"],
)
def changes(call: Invocation) -> Report:
    """List what is new, what moved and what is gone.
    It compares recorded scans and sends nothing, so run discover or sweep first."""
    from netscli.cli.output import history_view
    from netscli.operations.history import changes

    found = changes(call.runtime, call.run, call.args.since)
    return Report(
        found, lambda screen: history_view.changes(screen, found.value), rows=found.value.changes
    )
