"""The commands, in the order that help lists them."""

from netscli.cli.commands import about, clients, health, names, pcap, scanning, serve, tables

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
        pcap.pcap,
        tables.arp,
        tables.interfaces,
        serve.serve,
        clients.config,
        health.doctor,
        health.setup,
        about.completions,
        about.man,
        about.licenses,
    )
}
