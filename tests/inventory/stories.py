"""Scans made up by hand, told to a real store."""

from netscli.inventory import recorder, spans
from netscli.inventory.records import Observation, PortsSeen, SeenHost
from netscli.inventory.results import KnownService
from netscli.inventory.store import Inventory


def ip(host):
    return host if isinstance(host, str) else f"10.0.0.{host}"


def mac(letter):
    return letter and f"02:00:00:00:00:{ord(letter):02X}"


def visit(hosts, *, searched=(1, 254), doubtful=None, ports=None, gateway=1, table=None, **more):
    """`hosts` maps the last part of an address to a letter that stands for a MAC."""
    return Observation(
        name="10.0.0.0/24",
        subnets=[spans.between(ip(0), ip(255))],
        gateway=gateway and ip(gateway),
        gateway_mac=mac(table),
        seen=[
            SeenHost(ip=ip(host), mac=mac(each), ports=[ports] if ports else [])
            for host, each in hosts.items()
        ],
        unconfirmed=[
            SeenHost(ip=ip(host), mac=mac(each)) for host, each in (doubtful or {}).items()
        ],
        searched=[spans.between(*map(ip, searched))] if searched else [],
        **more,
    )


def tcp(scanned, *open_ports, version=None):
    product = version and "nginx"
    services = [
        KnownService(port=port, protocol="tcp", service="http", product=product, version=version)
        for port in open_ports
    ]
    return PortsSeen("tcp", spans.of(scanned), services)


class Story(Inventory):
    def __init__(self, path):
        super().__init__(path)
        self.path = path

    def scan(self, hosts, *, began_s_ago=0, **how):
        changes = recorder.record(self.path, [visit(hosts, **how)], lambda: began_s_ago)
        return [
            f"{each.kind} {each.ip.removeprefix('10.0.0')}{f':{each.port}' if each.port else ''}"
            for each in changes
        ]

    @property
    def networks(self):
        return len({each.network for each in self.devices()[0]})
