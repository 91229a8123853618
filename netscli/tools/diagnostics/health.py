"""The tool that says what is wrong with the network that this machine is on."""

from typing import Annotated

from msgspec import Meta

from netscli.core.diagnose.network.results import NetworkHealth
from netscli.core.models import Outcome
from netscli.tools.declare import Args, Call, Effects
from netscli.tools.diagnostics import diagnostics


class CheckArgs(Args):
    interface: Annotated[str | None, Meta(description="Check only this interface")] = None


@diagnostics.tool("Check the network", Effects.SENDS_PROBES)
def check_network(args: CheckArgs, call: Call) -> Outcome[NetworkHealth]:
    """Find what is wrong with this machine's network, in about 5 s: default route, gateway, DNS
    servers, IP conflicts, rogue DHCP servers or IPv6 routers, overlapping subnets, interface
    errors, internet and captive portal. A check that is "not tested" proves nothing."""
    from netscli.core.diagnose.network.check import check

    call.run.policy = call.run.policy.narrowed(interface=args.interface)
    return check(call.run, internet_url=call.runtime.settings.internet_check_url)
