"""The command that documents devices in a source of truth."""

from netscli.cli.declare import STRUCTURED, Command, Invocation, Report, command, option, switch
from netscli.cli.options import BACKEND, FACTS_HELP, facts_of


@command(
    option("facts", metavar="FACTS", help=FACTS_HELP),
    option("--site", required=True, metavar="NAME", help="created if it does not exist"),
    switch("--write", help="make the changes, instead of only listing them"),
    switch("--one-by-one", help="write one object a request"),
    BACKEND,
    formats=STRUCTURED,
    examples=["facts.json --site Leeds", "facts.json --site Leeds --write"],
)
def sync(call: Invocation) -> Report:
    """Document collected devices in NetBox or Nautobot.
    Without --write it only shows the plan. It deletes nothing, and is safe to run again."""
    from netscli.cli.output import sync_view
    from netscli.operations.facts import given_facts
    from netscli.operations.sync import sync

    args, runtime = call.args, call.with_integrations()
    backend = runtime.backend(args.backend)
    facts = given_facts(*facts_of(args.facts, call.run), runtime)
    how = {"dry_run": not args.write, "bulk": not args.one_by_one}
    done = sync(facts, args.site, backend, runtime, call.run, **how)
    return Report(done, lambda screen: sync_view.synced(screen, done.value))


COMMANDS: list[Command] = [sync]
