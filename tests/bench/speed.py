"""`python -m tests.bench.speed [RUNS]`: netscli and nmap in turn, on the test network."""

import sys
from contextlib import closing
from dataclasses import dataclass, field
from statistics import median

from tests.bench.peers import NO_PRIVILEGES, netscli, nmap
from tests.network import seal
from tests.network.lab import SUBNET, Lab

EVERY_PORT = "-p 1-65535 --max-ports 65535 --no-identify --open"
SEVEN_PORTS = "-p 22,25,53,80,443,6379,9100"


@dataclass
class Job:
    name: str
    ours: str
    theirs: str
    target_ratio: float
    hosts: set[str]
    open_ports: set[tuple[str, int]] = field(default_factory=set)
    products: dict[tuple[str, int], str] = field(default_factory=dict)
    prefix: tuple[str, ...] = ()

    def is_right(self, found):
        named = {port: each[0] for port, each in found.open_ports.items() if all(each)}
        return (
            found.hosts == self.hosts
            and set(found.open_ports) == self.open_ports
            and self.products.items() <= named.items()
        )


def jobs(lab):
    web, walled, everyone = lab.web.ip, lab.walled.ip, set(lab.addresses)
    products = {(web, port): "OpenSSH" for port in (22, 2022)}
    products |= {(web, port): "nginx" for port in (80, 443, 3111)}
    all_of_web = {*products, (web, 6379)}
    swept = {(web, port) for port in (22, 80, 443, 6379)}
    swept |= {(walled, 22), (lab.router.ip, 53), (lab.printer.ip, 9100)}
    return [
        Job("discover the /24", f"discover {SUBNET}", f"-sn {SUBNET}", 0.3, everyone),
        Job(
            "4,096 ports, with versions",
            *(f"scan {web} -p 1-4096 --open", f"-sV -p 1-4096 {web}", 0.05),
            *({web}, set(products), products),
        ),
        Job(
            "4,096 ports, firewalled",
            *(f"scan {walled} -p 1-4096 --open", f"-sT -p 1-4096 {walled}", 0.15),
            *({walled}, {(walled, 22)}),
        ),
        Job(
            "65,535 ports, no privileges",
            *(f"scan {web} {EVERY_PORT}", f"-sT -p- {web}", 0.7, {web}, all_of_web),
            prefix=NO_PRIVILEGES,
        ),
        Job(
            "65,535 ports, by SYN",
            *(f"scan {web} {EVERY_PORT}", f"-sS -p- {web}", 0.6, {web}, all_of_web),
        ),
        Job(
            "sweep the /24, 7 ports",
            *(f"sweep {SUBNET} {SEVEN_PORTS}", f"-sT {SEVEN_PORTS} {SUBNET}", 0.35),
            *(everyone, swept),
        ),
    ]


def compare(job, lab, runs):
    def afresh(scanner, arguments):
        lab.scanner.configure("neigh flush dev lan0 nud all")
        return scanner(arguments, job.prefix)

    pairs = [(afresh(netscli, job.ours), afresh(nmap, job.theirs)) for _ in range(runs)]
    ratio = median(ours.seconds / theirs.seconds for ours, theirs in pairs)
    line = f"{job.name:29}"
    for found in zip(*pairs, strict=True):
        right = sum(map(job.is_right, found))
        line += f"{median(each.seconds for each in found):7.2f} s {right:2}/{runs:<2}"
        line += f"{median(each.cpu_s for each in found):5.2f} s"
    verdict = "" if ratio <= job.target_ratio else "  missed"
    print(f"{line}{ratio:7.2f}{job.target_ratio:8}{verdict}", flush=True)
    return all(job.is_right(ours) for ours, _ in pairs)


if __name__ == "__main__":
    seal.enter()
    with closing(Lab()) as lab:
        netscli("sweep")  # Compiles the bytecode.
        print(f"{'':29}  netscli right   CPU     nmap right   CPU  ratio  target")
        runs = int(sys.argv[1]) if sys.argv[1:] else 5
        right = [compare(job, lab, runs) for job in jobs(lab)]
    sys.exit(0 if all(right) else "netscli gave a wrong answer")
