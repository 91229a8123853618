from collections.abc import Sequence
from typing import Annotated, Literal

from netscli.capability import (
    STRUCTURED,
    TABULAR,
    Capability,
    Command,
    Effects,
    Function,
    Group,
    Tool,
)
from netscli.capability.common import IpVersion, Timeout
from netscli.capability.parameters import REQUIRED, Args, InCommand, InFunction, InTool, Only
from netscli.core.results import DnsRecord

NotInTool = Only("command", "function")


class QueryArgs(Args, kw_only=True):
    server: Annotated[
        str | Sequence[str] | None,
        "Ask this server, not the system's resolvers: HOST[:PORT], or a tcp://, tls:// or https:// "
        "URL. Give several to compare them",
        InTool(
            type=str | None, help="Host, or tcp://, tls://, https:// URL. Default: the system's"
        ),
        InCommand(action="append", metavar="HOST"),
    ] = None
    ca_file: Annotated[
        str | None,
        "Verify a tls:// or https:// server by the CAs in this PEM file",
        InCommand(metavar="FILE"),
        NotInTool,
    ] = None
    timeout_ms: Annotated[Timeout, NotInTool] = None
    ip_version: IpVersion = None


class LookupArgs(QueryArgs, kw_only=True):
    host: Annotated[
        str | None,
        "A name, or an IP address for its PTR record",
        InTool(type=str, default=REQUIRED),
        InFunction(type=str, default=REQUIRED),
        Only("tool", "function"),
    ] = None
    targets: Annotated[
        Sequence[str],
        "Names or addresses and, as for dig, a TYPE, @SERVER and +OPTIONS, in any order",
        InCommand("NAME", nargs="*"),
        Only("command"),
    ] = ()
    record_type: Annotated[
        str | None,
        "Any type, by name or number. Default: A, AAAA, CNAME, MX, NS, TXT, SRV, PTR, SOA and CAA",
        InTool("type", help="Any, such as MX or 65. Default: ten common types"),
        InCommand("-t", "--record", "--type", metavar="TYPE"),
    ] = None
    addresses: Annotated[
        Sequence[str],
        "Look up this address's name",
        InCommand("-x", action="append", metavar="IP"),
        Only("command"),
    ] = ()
    port: Annotated[int | None, "The server's port", InCommand("-p", "--port"), Only("command")] = (
        None
    )
    compare: Annotated[
        bool, "Ask the system and each resolver, and mark differences", NotInTool
    ] = False
    trace: Annotated[bool, "Follow the delegation from the root", NotInTool] = False
    dnssec: Annotated[bool, "Validate: secure, insecure or bogus, and why", NotInTool] = False
    trust_anchor: Annotated[
        str | None,
        "Validate from the DS or DNSKEY records in this file, not from IANA's root keys",
        InCommand(metavar="FILE"),
        NotInTool,
    ] = None
    check: Annotated[
        Literal["compare", "trace", "dnssec"] | None,
        "Compare resolvers, trace from the root, or validate",
        Only("tool"),
    ] = None


LOOKUP = Capability(
    summary="Look up a name's DNS records.",
    run="netscli.features.dns.run:records",
    args=LookupArgs,
    result=list[DnsRecord],
    tools=[
        Tool(
            "dns_lookup",
            "Look up DNS records",
            ["network"],
            Effects.SENDS_PROBES,
            "Look up a name's DNS records, or an address's name. Short names use the search list. "
            "A failure gives the response code and the server.",
        )
    ],
    command=Command(
        "dns",
        Group.DIAGNOSE,
        "netscli.features.dns.view:LookupView",
        TABULAR,
        details="Of dig's options it takes +short, +noall +answer, +tcp, +tls, +https, +trace, "
        "+dnssec and +norecurse.",
        examples=[
            "nas",
            "office.example MX @10.0.0.53 +short",
            "-x 10.0.0.5",
            "office.example --server tls://dns.office.example",
            "www.office.example --trace",
        ],
    ),
    function=Function("dns_lookup", ["host", "record_type"]),
)


class ReverseArgs(QueryArgs, kw_only=True):
    ip: Annotated[str, "An IPv4 or IPv6 address"]


REVERSE = Capability(
    summary="Look up an address's name.",
    run="netscli.features.dns.run:reverse",
    args=ReverseArgs,
    result=str | None,
    command=Command("reverse", Group.DIAGNOSE, "netscli.features.dns.view:ReverseView", STRUCTURED),
    function=Function("reverse", ["ip"]),
)
