"""The steps on this side of the gateway: name, route, next hop and address conflicts."""

import errno

from netscli.core.diagnose.connection.evidence import Approach, Evidence, Naming
from netscli.core.diagnose.connection.rules.reading import (
    NOT_REACHED,
    Reading,
    failed,
    passed,
    untested,
)
from netscli.core.probes.unreachable import PORT_UNREACHABLE, PROHIBITED
from netscli.core.system.privileges import explain
from netscli.core.text import some_of

SLOW_LOOKUP_S = 1.0


def name(evidence: Evidence) -> Reading:
    naming, host = evidence.naming, evidence.question.host
    if not naming:
        return untested("an address was given")
    asked = next(iter(naming.responses.values()), [])
    said = "; ".join(f"{each.server}: {each.detail}" for each in asked)
    if naming.addresses:
        found = f"{host} is {some_of(naming.addresses)}"
        if naming.took_s < SLOW_LOOKUP_S:
            return passed(found)
        dead = [each.server for each in asked if not each.answered]
        blame = f", since the DNS server {some_of(dead)} does not answer" if dead else ""
        return passed(f"{found} ({said})", f"Resolving the name took {naming.took_s:.1f} s{blame}.")
    knowing = [each.server for found in naming.responses.values() for each in found if each.answers]
    denying = [
        each.server for each in asked if each.rcode in ("NXDOMAIN", "NOERROR") and not each.answers
    ]
    if knowing and denying and not asked[0].answers and asked[0].answered:
        return failed(
            "dns_no_such_name",
            said,
            f"{denying[0]} denies {host}, so {knowing[0]}, which knows it, is not asked.",
            "Put the DNS server that knows the name first, or give the other one the record.",
        )
    if knowing:
        all_alive = all(each.answered for each in asked)
        return failed(
            "inconclusive" if all_alive else "dns_server_unreachable",
            said,
            f"The system did not resolve {host} in time, though {knowing[0]} knows it.",
            "Remove any dead DNS server from this machine's settings, and check its search list.",
        )
    if denying or host.rstrip(".").endswith(".local"):
        return failed(
            "dns_no_such_name",
            said or "no answer by mDNS",
            f"The name {host} has no address.",
            "Check the spelling and the search domain, and any VPN that the name belongs to.",
        )
    return _no_dns(evidence, naming, said or "this machine has no DNS server configured")


def _no_dns(evidence: Evidence, naming: Naming, said: str) -> Reading:
    lead = f"No DNS server could answer for {evidence.question.host}"
    if way_there := naming.resolver:
        for under in (
            _route(way_there, evidence.platform),
            _next_hop(way_there, is_gateway=naming.resolver_is_gateway),
        ):
            if under.cause and under.cause not in ("host_down", "inconclusive"):
                summary = f"{under.summary} So no DNS server can be asked."
                return failed(under.cause, f"{said}; {under.evidence}", summary, under.next_step)
    return failed(
        "dns_server_unreachable",
        said,
        f"{lead} ({said}).",
        "Check that server and its upstream, or this machine's DNS settings. Try the address.",
    )


def route(evidence: Evidence) -> Reading:
    return _route(evidence.approach, evidence.platform) if evidence.approach else NOT_REACHED


def _route(first: Approach, platform: str) -> Reading:
    if not (way := first.way):
        return failed(
            "no_route",
            first.why_no_way or "no route",
            f"This machine has no route to {first.ip}.",
            "Check its cable or Wi-Fi, its address, its default route and any VPN: netscli routes.",
        )
    through = f"through {way.gateway}" if way.gateway else "directly"
    found = (
        "an address of this machine"
        if way.is_own
        else f"{through} on {way.interface}, from {way.source}"
    )
    errors = {each.errno for each in first.knocks}
    if platform == "darwin" and errors == {errno.EHOSTUNREACH}:
        return failed(
            "local_network_blocked",
            f"{found}; every packet was refused at once",
            f"macOS refuses to send to {first.ip}, though there is a route.",
            f"{explain(OSError(errno.EHOSTUNREACH, ''), platform)}.",
        )
    if _is_stopped_here(first):
        return failed(
            "local_network_blocked",
            f"{found}; this machine refused to send",
            f"This machine's own firewall stops packets to {first.ip}.",
            "Check its outgoing rules, and any VPN kill switch or sandbox.",
        )
    if errors and None not in errors:
        code = next(each.errno for each in first.knocks if each.errno)
        why = explain(OSError(code, errno.errorcode.get(code)), platform)
        no_route = code in (errno.ENETUNREACH, errno.EHOSTUNREACH, errno.ENETDOWN)
        return failed(
            "no_route" if no_route else "inconclusive",
            f"{found}; nothing could be sent",
            f"Nothing could be sent to {first.ip}: {why}.",
            "Put that right, and try again.",
        )
    if way.is_tunnel and way.lan:
        return passed(
            f"{found}, a tunnel",
            f"{first.ip} is on the subnet of {way.lan}, but traffic to it leaves through the "
            f"tunnel {way.interface}.",
        )
    return passed(f"{found}, a tunnel" if way.is_tunnel else found)


def _is_stopped_here(first: Approach) -> bool:
    if first.works or not first.way:
        return False
    if first.syn_forbidden:
        return True
    for each in first.asked:
        ours = each.sender == first.way.source and each.reason in (PORT_UNREACHABLE, PROHIBITED)
        if each.port and (ours or each.errno in (errno.EPERM, errno.EACCES)):
            return True
    # A ban on UDP says little about TCP, unless nothing at all came back.
    unheard = not any(each.answered or each.sender for each in first.knocks)
    return unheard and first.syn_forbidden is None and bool(first.datagram_forbidden)


def next_hop(evidence: Evidence) -> Reading:
    return _next_hop(evidence.approach, is_gateway=False) if evidence.approach else NOT_REACHED


def _next_hop(first: Approach, *, is_gateway: bool) -> Reading:
    hop, way = first.next_hop, first.way
    if not way:
        return NOT_REACHED
    if not hop:
        return untested(f"{way.interface} has no neighbours to ask")
    protocol = "NDP" if ":" in hop.ip else "ARP"
    who = f"{hop.ip} ({hop.mac})" if hop.mac else hop.ip
    from_beyond = any(each.sender not in (None, way.source) for each in first.knocks)
    if first.is_heard or from_beyond or any(each.answered for each in hop.knocks):
        return passed(f"{who} {'is up' if way.gateway else 'is on the link'}")
    if hop.state == "answered":
        return passed(f"{who} answers {protocol}")
    if hop.state == "cached" and not (way.gateway or first.port):
        return failed(
            "inconclusive",
            f"{who} is in the neighbour table, from before this test",
            f"{hop.ip} answers nothing now, but answered {protocol} within about a minute. "
            "It has just gone down, or it ignores every packet.",
            f"Try again in a minute, or with the privileges to send {protocol}.",
        )
    if hop.state == "cached":
        return passed(
            f"{who} is in the neighbour table",
            f"That {hop.ip} is up rests on an earlier answer to {protocol}, which this process "
            "may not ask for anew.",
        )
    if hop.state == "unknown":
        return untested(f"nothing shows whether {hop.ip} answers {protocol}")
    silence = f"{hop.ip} does not answer {protocol} on {way.interface}"
    if way.gateway or is_gateway:
        return failed(
            "gateway_unreachable",
            silence,
            f"The gateway {silence}.",
            "Check the router's power, and this machine's link, VLAN and gateway setting.",
        )
    return failed(
        "host_down",
        silence,
        f"{silence}: it is off, unplugged, or has another address.",
        "Check its power and its link, or look for it with netscli discover.",
    )


def conflict(evidence: Evidence) -> Reading:
    first = evidence.approach
    if not first or not first.way:
        return NOT_REACHED
    if not (hop := first.next_hop):
        return untested(f"{first.way.interface} has no neighbours to ask")
    if hop.why_no_claimants:
        return untested(hop.why_no_claimants.removesuffix("."))
    for ip, macs in hop.claimants.items():
        if len(macs) > 1:
            role = ", the gateway" if first.way.gateway else ""
            role = role if ip == hop.ip else ", this machine's own address"
            return failed(
                "ip_conflict",
                f"{ip} is claimed by {some_of(macs)}",
                f"{len(macs)} devices use {ip}{role}: {some_of(macs)}. Packets go to either.",
                "Find each MAC in the switch's table, and give one device another address.",
            )
    if hop.ip not in hop.claimants:
        return untested(f"nothing answered for {hop.ip}")
    return passed(f"one device each claims {' and '.join(hop.claimants)}")
