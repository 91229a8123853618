"""The commands, in the order that help lists them."""

from netscli.cli.commands import names, scanning, serve

COMMANDS = {
    command.name: command
    for command in (
        scanning.discover,
        scanning.scan,
        scanning.inspect,
        scanning.sweep,
        scanning.ping,
        names.dns,
        names.reverse,
        names.mdns,
        serve.serve,
    )
}
