"""The command that says how devices are cabled."""

from netscli.cli.declare import (
    TABULAR,
    Command,
    Invocation,
    Report,
    UsageError,
    command,
    option,
    switch,
)
from netscli.cli.options import FACTS_HELP, facts_of


@command(
    option("facts", nargs="?", metavar="FACTS", help=FACTS_HELP),
    switch("--mermaid", help="print a Mermaid diagram"),
    option("--forget", action="append", metavar="DEVICE", help="first drop its kept links"),
    formats=TABULAR,
    examples=["facts.json", "--mermaid", "--forget old-switch"],
    shows_progress=False,
)
def topology(call: Invocation) -> Report:
    """Show how devices are cabled, from LLDP.
    The links are kept for the report. With no facts, it shows all that are kept."""
    from netscli.cli.output import topology_view
    from netscli.operations.topology import forget, get_topology

    args = call.args
    if args.mermaid and args.format:
        raise UsageError(f"--mermaid cannot go with --{args.format}")
    if args.forget and args.facts is not None:
        raise UsageError("--forget cannot go with facts")
    if args.forget:
        forget(call.runtime, args.forget)
    data, facts_id = (None, None) if args.facts is None else facts_of(args.facts, call.run)
    found = get_topology(call.runtime, call.run, facts_data=data, facts_id=facts_id)
    show = topology_view.diagram if args.mermaid else topology_view.links
    return Report(found, lambda screen: show(screen, found.value), rows=found.value.links)


COMMANDS: list[Command] = [topology]
