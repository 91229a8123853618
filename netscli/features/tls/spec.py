from typing import Annotated

from netscli.capability import STRUCTURED, Capability, Command, Effects, Function, Group, Tool
from netscli.capability.common import Count, HostName, OneHostArgs, Timeout
from netscli.capability.parameters import InCommand, InTool, OneOf, Only
from netscli.core.errors import UsageError
from netscli.core.ports import parse_port
from netscli.features.tls.results import ChainCertificate, TlsFinding, TlsReport

_PEM = OneOf()


class TlsArgs(OneHostArgs, kw_only=True):
    host: Annotated[
        HostName,
        InTool(help="Host, host:port or URL"),
        InCommand("HOST[:PORT]", default=None, help="Or a URL. The default port is 443"),
    ]
    port: Annotated[
        int | None,
        "The port, by number or name, if the host has none",
        InCommand("PORT", read=parse_port),
        Only("command"),
    ] = None
    connect: Annotated[
        str | None,
        "openssl's way to give the host",
        InCommand("-connect", metavar="HOST:PORT"),
        Only("command"),
    ] = None
    sni: Annotated[
        str | None,
        "Name to ask for and verify",
        InCommand("--sni", "-servername", metavar="NAME"),
    ] = None
    starttls: Annotated[
        str | None,
        "smtp, imap, pop3, ftp, ldap, postgres, mysql, xmpp, xmpp-server, rdp or none. "
        "Default: by port",
        InTool(help="Such as smtp. Default: by port"),
        InCommand("--starttls", "-starttls", metavar="PROTOCOL"),
    ] = None
    ca_file: Annotated[
        str | None,
        "Trust only the authorities in this PEM file",
        InCommand("--ca-file", "--cacert", "-CAfile", metavar="FILE"),
        Only("command", "function"),
    ] = None
    alpn: Annotated[
        str | None,
        "The protocols to offer. Default, where it may be the web: h2,http/1.1",
        InCommand("--alpn", "-alpn", metavar="LIST"),
        Only("command", "function"),
    ] = None
    warn_days: Annotated[
        Count | None,
        "Report a certificate that expires within this many days. Default: 30",
        InCommand(help="Exit with 1 if a certificate that clients rely on expires within N days"),
        Only("command", "function"),
    ] = None
    only_pem: Annotated[
        bool,
        "Print only the chain, as it was sent",
        InCommand("--pem", one_of=_PEM),
        Only("command"),
    ] = False
    with_pem: Annotated[
        bool,
        "Add each certificate in PEM",
        InCommand("--show-certs", "-showcerts", one_of=_PEM),
        Only("command", "function"),
    ] = False
    all_versions: Annotated[
        bool,
        "Try each version on MySQL too, which bans an address for many such connections",
        Only("command", "function"),
    ] = False
    timeout_ms: Annotated[
        Timeout,
        "The most that one connection waits, in ms. Default: 10000",
        Only("command", "function"),
    ] = None
    output_format: str | None = None

    def check_usage(self) -> None:
        if (self.host is None) == (self.connect is None):
            raise UsageError("give one server, as HOST[:PORT] or as -connect HOST:PORT")
        if self.only_pem and self.output_format:
            raise UsageError(
                f"--pem prints only the chain. For PEM inside --{self.output_format}, "
                "use --show-certs"
            )


TLS = Capability(
    summary="Show a server's certificates and TLS versions.",
    run="netscli.features.tls.run:inspect_tls",
    args=TlsArgs,
    result=TlsReport,
    tools=[
        Tool(
            "inspect_tls",
            "Inspect TLS",
            ["diagnostics"],
            Effects.SENDS_PROBES,
            "A server's certificate chain, expiry, trust, TLS versions and faults.",
        )
    ],
    command=Command(
        "tls",
        Group.DIAGNOSE,
        "netscli.features.tls.view:TlsView",
        STRUCTURED,
        details="Exits with 0 if the certificate was read, whatever is wrong with it, and "
        "otherwise with 1.",
        examples=[
            "wiki.office.example",
            "mail:587                       # STARTTLS, chosen by the port",
            "10.0.0.5:8443 --sni wiki.office.example --ca-file office-ca.pem",
            "mail:imaps --warn-days 21 -q   # for cron",
            "nas --pem > chain.pem",
        ],
    ),
    function=Function("tls", ["host"], [ChainCertificate, TlsFinding]),
)
