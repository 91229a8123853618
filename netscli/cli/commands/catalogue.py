"""The commands, in the order that help lists them."""

from netscli.cli.commands import (
    about,
    check,
    clients,
    health,
    history,
    names,
    paths,
    pcap,
    report,
    scanning,
    serve,
    service,
    tables,
    watch,
    why,
)

COMMANDS = {
    command.name: command
    for command in (
        scanning.discover,
        scanning.scan,
        scanning.inspect,
        scanning.sweep,
        scanning.ping,
        why.why,
        check.check,
        paths.trace,
        history.devices,
        history.changes,
        history.label,
        watch.watch,
        report.report,
        names.dns,
        names.reverse,
        names.mdns,
        pcap.pcap,
        tables.arp,
        tables.interfaces,
        paths.routes,
        paths.listening,
        serve.serve,
        service.mcp_service,
        clients.config,
        health.doctor,
        health.setup,
        about.completions,
        about.man,
        about.licenses,
    )
}
