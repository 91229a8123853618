"""Forward and reverse lookups."""

from netscli.core.errors import NoSuchRecord
from netscli.core.results import DnsRecord, Outcome
from netscli.features.dns.lookup import lookup
from netscli.features.dns.request import (
    AskedName,
    DnsRequest,
    request_of,
    require_address,
    server_texts,
)
from netscli.features.dns.spec import LookupArgs, ReverseArgs
from netscli.runtime import Call


def records(args: LookupArgs, call: Call) -> Outcome[list[DnsRecord]]:
    return lookup(request_of(args), call.run)


def reverse(args: ReverseArgs, call: Call) -> Outcome[str | None]:
    """None if the address has no name. A server that does not answer is still an error."""
    subject = AskedName(require_address(args.ip))
    request = DnsRequest([subject], server_texts(args.server), ca_file=args.ca_file)
    try:
        found = lookup(request, call.run).value
    except NoSuchRecord as absence:
        call.run.note(str(absence))
        found = []
    return call.run.finish(
        next((record.value for record in found if record.record_type == "PTR"), None)
    )
