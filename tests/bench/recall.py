"""`python -m tests.bench.recall [RUNS]`: what netscli and nmap still find on a bad network."""

import sys
from contextlib import ExitStack, closing
from statistics import median

from tests.bench.peers import NO_PRIVILEGES, netscli, nmap
from tests.network import seal
from tests.network.hosts import Host, Switch
from tests.network.lab import crowd

SUBNET, SERVER = "10.90.0.0/24", "10.90.0.10"
CROWD = [f"10.90.0.{number}" for number in range(20, 218, 2)]
PORTS, OPEN_PORTS = "1001-2000", range(1005, 2000, 10)
LOSS = "numgen random mod 100 < 15 drop"


class Site(ExitStack):
    """A hundred hosts, one of which has a hundred open ports in a thousand."""

    def __init__(self):
        super().__init__()
        self.prefix = ()
        self.switch = self.enter_context(closing(Switch()))
        self.scanner, self.server, self.crowd = (
            self.enter_context(closing(Host(name))) for name in ("scanner", "server", "crowd")
        )
        self.switch.plug(self.scanner, "10.90.0.2/24")
        self.switch.plug(self.server, f"{SERVER}/24")
        crowd(self.switch, self.crowd, [f"{ip}/24" for ip in CROWD])
        for port in OPEN_PORTS:
            self.server.serve_tcp(port, lambda peer: None)


def loss(site):
    """15% loss each way"""
    site.switch.filter(LOSS, family="bridge", hook="forward")


def rate_limit(site):
    """100 SYNs a second"""
    site.server.filter("tcp flags syn limit rate over 100/second burst 20 packets drop")


def delay(site):
    """100 ms of delay"""
    site.switch.delay(site.scanner, each_way_ms=50)


def few_descriptors(site):
    """24 descriptors"""
    site.prefix = ("prlimit", "--nofile=24:24")


def sleeper(site):
    """One host 300 ms late"""
    site.switch.delay(site.server, each_way_ms=150)


def hosts_found(prefix):
    truth = {SERVER, *CROWD}
    for scanner, arguments in ((netscli, f"discover {SUBNET}"), (nmap, f"-sn {SUBNET}")):
        found = scanner(arguments, prefix)
        assert found.hosts <= truth | {"10.90.0.2"}, found
        yield len(found.hosts & truth) / len(truth), found.seconds


def ports_found(prefix):
    truth = {(SERVER, port) for port in OPEN_PORTS}
    for scanner, arguments in ((netscli, "scan --no-identify"), (nmap, "-Pn")):
        found = scanner(f"{arguments} {SERVER} -p {PORTS}", prefix)
        assert set(found.open_ports) <= truth, found
        yield len(found.open_ports) / len(truth), found.seconds


TRIALS = {
    loss: (hosts_found, ports_found),
    rate_limit: (ports_found,),
    delay: (hosts_found, ports_found),
    few_descriptors: (hosts_found, ports_found),
    sleeper: (hosts_found,),
}


def compare(site, title, trial, access, runs):
    def afresh():
        with site.scanner.entered():
            site.scanner.configure("neigh flush dev eth0 nud all")
            for result in trial((*site.prefix, *access)):
                yield result
                site.scanner.configure("neigh flush dev eth0 nud all")

    line = f"{title:22}{trial.__name__[:5]:7}{'user' if access else 'root'}"
    for results in zip(*(list(afresh()) for _ in range(runs)), strict=True):
        shares, seconds = zip(*results, strict=True)
        line += f"{sum(shares) / runs:9.1%}{median(seconds):7.1f} s"
    print(line, flush=True)


if __name__ == "__main__":
    seal.enter()
    runs = int(sys.argv[1]) if sys.argv[1:] else 3
    print(f"{'':33}{'netscli':>9}{'nmap':>18}")
    for fault, trials in TRIALS.items():
        with Site() as site:
            fault(site)
            for trial in trials:
                for access in ((), NO_PRIVILEGES):
                    compare(site, fault.__doc__, trial, access, runs)
