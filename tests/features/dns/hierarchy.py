"""A DNS tree with its own signed root: NSD for the zones, and Unbound as the validating resolver.

root      .71  the root zone
registry  .72  test, and optout.test
hosting   .73  every other zone
resolver  .74  Unbound, also over TLS and HTTP/2, and on port 5353
"""

from contextlib import ExitStack, closing

from tests.network import daemons
from tests.network.hosts import Host, require

ROOT, REGISTRY, HOSTING, RESOLVER = (f"192.168.50.{number}" for number in (71, 72, 73, 74))
NSEC3 = "-n -t 0"
PLAIN = "www A 10.1.0.1\n"
SHOP = rf"""
@ A 10.1.0.1
@ AAAA fd01::1
@ MX 10 mail
@ TXT "v=spf1 " "-all" "a \"quote\", a \\ and \007\195\169"
@ CAA 0 issue "ca.test"
@ HTTPS 1 . alpn=h2,h3 port=8443 ipv4hint=10.1.0.1
@ SSHFP 4 2 {"ab" * 32}
@ TLSA 3 1 1 {"cd" * 32}
@ NAPTR 100 10 "u" "E2U+sip" "!^.*$!sip:a@shop.test!" .
@ SRV 1 2 5060 mail
@ TYPE65280 \# 3 abcdef
mail A 10.1.0.2
www CNAME @
a-rather-long-name-for-a-host A 10.1.0.3
host.deep A 10.1.0.4
*.wild A 10.1.0.5
old DNAME hashed.test.
away CNAME www.unsigned.test.
broken CNAME www.expired.test.
dangling CNAME gone.hashed.test.
ping CNAME pong
pong CNAME ping
"""
# Each zone's records, and its options for ldns-signzone. With None it is unsigned.
ZONES = {
    "shop.test": (SHOP, ""),
    "hashed.test": (f"{PLAIN}host.deep A 10.1.0.4\n*.wild A 10.1.0.5\n", NSEC3),
    "unsigned.test": (f"{PLAIN}dns A {HOSTING}\n", None),
    "expired.test": (PLAIN, "-i 20200101 -e 20200102"),
    "early.test": (PLAIN, "-i 20370101 -e 20370102"),
    "mismatch.test": (PLAIN, ""),
    "stripped.test": (PLAIN, ""),
    "altered.test": (PLAIN, ""),
    "unproven.test": (PLAIN, ""),
    "child.optout.test": (PLAIN, None),
    "glueless.test": (PLAIN, None),
    "halflame.test": (PLAIN, None),
}
ODD_DELEGATIONS = f"""
glueless NS dns.unsigned
halflame NS a.halflame
halflame NS z.halflame
a.halflame A {RESOLVER}
z.halflame A {ROOT}
lame NS ns.lame
ns.lame A {HOSTING}
loop-a NS ns.loop-b
loop-b NS ns.loop-a
public NS ns.public
ns.public A 203.0.113.10
"""


class Hierarchy:
    def __init__(self, lab):
        require("nsd", "unbound", "ldns-keygen", "ldns-signzone")
        with ExitStack() as self._cleanup:
            self.root, self.registry, self.hosting, self.resolver = (
                lab.join(self._cleanup.enter_context(closing(Host("dns"))), number)
                for number in (71, 72, 73, 74)
            )
            self._publish()
            self._start_resolver()
            self._cleanup = self._cleanup.pop_all()

    def close(self):
        self._cleanup.close()

    def _publish(self):
        in_test = ODD_DELEGATIONS
        for name, (records, signing) in ZONES.items():
            ds = write_zone(self.hosting, name, records, signing)
            if name == "mismatch.test":
                write_zone(self.hosting, name, records, signing)  # With a new key.
            if name.count(".") == 1 and name != "glueless.test":
                in_test += delegation(name, HOSTING) + ds
        self._edit("stripped.test", lambda line: "" if "RRSIG\tA " in line else line)
        self._edit("altered.test", lambda line: line.replace("10.1.0.1", "10.6.6.6"))
        self._edit("unproven.test", lambda line: "" if "NSEC" in line else line)
        child = delegation("child.optout.test", HOSTING)
        # Added after signing, since ldns gives even an unsigned delegation an NSEC3 record.
        ds = write_zone(self.registry, "optout.test", PLAIN, f"{NSEC3} -p")
        with (self.registry.folder / "optout.test.zone").open("a") as zone:
            zone.write(child)
        in_test += delegation("optout.test", REGISTRY) + ds
        ds = write_zone(self.registry, "test", in_test, NSEC3, algorithm="ED25519")
        in_root = delegation("test", REGISTRY) + ds
        anchor = write_zone(self.root, "", in_root, "", algorithm="RSASHA256 -b 1024")
        self.anchor = self.root.write("anchor", anchor)
        for host in (self.root, self.registry, self.hosting):
            nsd(host)

    def _edit(self, zone, change):
        path = self.hosting.folder / f"{zone}.zone"
        path.write_text("".join(map(change, path.read_text().splitlines(keepends=True))))

    def _start_resolver(self):
        host, ports = self.resolver, (53, 443, 853, 5353)
        self.pem = daemons.certificate(host, "dns.office.test")
        hints = host.write("hints", f". 60 NS ns.\nns. 60 A {ROOT}\n")
        lines = [
            "server:", "access-control: 0.0.0.0/0 allow", "access-control: ::/0 allow",
            'username: ""', 'chroot: ""', 'pidfile: ""', "use-syslog: no", "ede: yes",
            *(f"interface: {ip}@{port}" for ip in (host.ip, host.ipv6) for port in ports),
            f'tls-service-key: "{self.pem}"', f'tls-service-pem: "{self.pem}"',
            "incoming-num-tcp: 100", f'root-hints: "{hints}"',
            f'trust-anchor-file: "{self.anchor}"',
            'local-zone: "test." nodefault', 'local-zone: "lan." static', 'identity: "resolver"',
            'local-data: "nas.lan. A 10.1.0.9"',
        ]  # fmt: skip
        configuration = host.write("unbound.conf", "\n".join(lines))
        host.start("unbound", "-d", "-c", configuration, ports=ports)


def delegation(zone, ip):
    return f"{zone}. 300 NS ns.{zone}.\nns.{zone}. 300 A {ip}\n"


def write_zone(host, name, records, signing, algorithm="ECDSAP256SHA256"):
    """Returns the DS record for its parent."""
    head = f"$ORIGIN {name}.\n$TTL 300\n@ SOA ns admin 1 60 60 60 60\n@ NS ns\nns A {host.ip}\n"
    path = host.write(f"{name}.zone", head + records)
    if signing is None:
        return ""
    script = (
        f"cd {host.folder} && key=$(ldns-keygen -a {algorithm} -k {name}.) && "
        f"ldns-signzone {signing} -f signed {path} $key && mv signed {path} && cat $key.ds"
    )
    return host.run("sh", "-c", script)


def nsd(host):
    files = ("database", "pidfile", "zonelistfile", "xfrdfile", "username", "chroot")
    lines = ["server:", *(f'{name}: ""' for name in files), f"xfrdir: {host.folder}"]
    lines += ["rrl-ratelimit: 0", "remote-control:", "control-enable: no"]
    for path in host.folder.glob("*.zone"):
        lines += ["zone:", f'name: "{path.name.removesuffix("zone")}"', f'zonefile: "{path}"']
    host.start("nsd", "-d", "-c", host.write("nsd.conf", "\n".join(lines) + "\n"), ports=[53])
