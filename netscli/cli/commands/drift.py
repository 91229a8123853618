"""The command that compares the network with its records."""

from netscli.cli.declare import (
    FAILED,
    TABULAR,
    Command,
    Invocation,
    Report,
    command,
    one_of,
    option,
    switch,
)
from netscli.cli.options import BACKEND, FACTS_HELP, INTERFACE, TIMEOUT, facts_of


@command(
    one_of(
        option("facts", nargs="?", metavar="FACTS", help=FACTS_HELP),
        option("--subnet", help="instead of facts: scan this range, with no login"),
        required=True,
    ),
    option("--site", metavar="NAME", help="needed with facts; narrows a subnet's records"),
    option("--vrf", metavar="NAME", help="the VRF or namespace, if the subnet is in several"),
    BACKEND,
    option("--exclude", action="append", metavar="TARGETS", help="do not probe these"),
    INTERFACE,
    TIMEOUT,
    switch("--fail-on-drift", help="exit with 1 if anything drifted"),
    formats=TABULAR,
    examples=["facts.json --site HQ", "--subnet 10.0.0.0/24"],
)
def drift(call: Invocation) -> Report:
    """Compare the network with NetBox or Nautobot.
    It writes nothing to them."""
    from netscli.cli.output import drift_view
    from netscli.operations.drift import detect_drift

    args = call.args
    data, facts_id = (None, None) if args.facts is None else facts_of(args.facts, call.run)
    found = detect_drift(
        call.with_integrations(),
        call.run,
        facts_data=data,
        facts_id=facts_id,
        site_name=args.site,
        subnet=args.subnet,
        vrf=args.vrf,
        backend=args.backend,
    )
    return Report(
        found,
        lambda screen: drift_view.drift(screen, found.value),
        rows=[*found.value.drift, *found.value.not_checked],
        status=FAILED if args.fail_on_drift and found.value.drift else None,
    )


COMMANDS: list[Command] = [drift]
