"""A chain of routers between a client and a server, apart from the office.

Link n, counted from 0 at the client, is 10.70.n.0/24 and fd70:n::/64. Its end nearer the client is
.1, on the interface `out`, and its other end .2, on `eth0`. So a host's `ip` and `ipv6` are what a
trace from the client shows.
"""

from itertools import pairwise

from tests.network.hosts import raise_interface


class Chain:
    """`Chain(spare, 2, mtus={1: 1300})` has a narrow link between its two routers."""

    def __init__(self, spare, routers, mtus=None):
        self.client, self.server = spare("client"), spare("server")
        self.routers = [spare("router") for _ in range(routers)]
        self.hops = [*self.routers, self.server]
        for link, (near, far) in enumerate(pairwise([self.client, *self.hops])):
            prefix = f"fd70:{link}::" if link else "fd70::"
            mtu = (mtus or {}).get(link, 1500)
            near.configure(
                f"link add out mtu {mtu} type veth peer name eth0 mtu {mtu} netns {far.name}"
            )
            near.sysctl("ipv6/conf/out/accept_dad", 0)
            raise_interface(far, "eth0", f"10.70.{link}.2/24", f"{prefix}2/64")
            raise_interface(near, "out", f"10.70.{link}.1/24", f"{prefix}1/64")
            near.configure(f"route add default via {far.ip}", f"route add default via {far.ipv6}")
            back = ["default"] if far is self.server else range(link)
            far.configure("link show eth0", *_routes_back(back, link))
        for router in self.routers:
            router.sysctl("ipv4/ip_forward", 1)
            router.sysctl("ipv6/conf/all/forwarding", 1)
        if self.routers:  # The last router knows of nothing beyond the server's link.
            self.routers[-1].configure("route del default", "route del ::/0")

    def hide_too_big(self, router):
        """Make the narrow link after this router a black hole. Use the result in a `with`."""
        rules = (
            "icmp type destination-unreachable icmp code 4 drop; icmpv6 type packet-too-big drop"
        )
        return router.filter(rules, hook="output")

    def loop(self):
        """Make the last two routers pass the server's packets to and fro, for good."""
        link = len(self.routers) - 1
        self.routers[-1].sysctl("ipv4/conf/all/send_redirects", 0)
        self.routers[-1].configure(
            f"route add {self.server.ip} via 10.70.{link}.1",
            f"route add {self.server.ipv6} via fd70:{link}::1",
        )


def _routes_back(links, via):
    for link in links:
        ipv4, ipv6 = (
            (link, link) if link == "default" else (f"10.70.{link}.0/24", f"fd70:{link}::/64")
        )
        yield f"route add {ipv4} via 10.70.{via}.1"
        yield f"route add {ipv6} via fd70:{via}::1"
