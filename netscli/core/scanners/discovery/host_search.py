"""Finds which addresses have a host, by the best method that this process may use for each.

On the link, ARP or NDP decides, since no firewall hides a host from them. Beyond the link, and
wherever they leave a doubt, ICMP is tried and then TCP. The neighbour table fills in the rest.
If the system withholds that table, the link is searched as a routed range is, and by what hosts
announce.
"""

import socket
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from ipaddress import IPv4Interface

from msgspec import Struct

from netscli.core.debug_log import DebugLog
from netscli.core.errors import CouldNotTest
from netscli.core.policy import Prefix, Target
from netscli.core.protocols import icmp_unreachable
from netscli.core.protocols.arp import ArpSocket
from netscli.core.protocols.host_reply import HostReply
from netscli.core.run import Run
from netscli.core.scanners import middlebox
from netscli.core.scanners.discovery.segments import Segment, partition
from netscli.core.scanners.hosts import host_sweep, kernel_arp, neighbour_table
from netscli.core.scanners.hosts.echo import EchoSocket
from netscli.core.scanners.hosts.host_sweep import Prober
from netscli.core.scanners.ports import connect, scan_engine
from netscli.core.scanners.ports.connect import HalfOpenTransport
from netscli.core.scanners.ports.host_scan import HostScan, RetryPolicy
from netscli.core.system import backend
from netscli.core.system.interfaces import Adapter
from netscli.core.targets import address_order
from netscli.core.text import counted, some_of

log = DebugLog(__name__)

# One host has several IPv6 addresses as a matter of course, but not this many.
MOST_IPV6_ADDRESSES = 24


class FoundHost(Struct):
    target: Target
    evidence: list[str] = []
    confirmed: bool = False
    mac: str | None = None
    rtt_s: float | None = None


def in_address_order(hosts: Iterable[FoundHost]) -> list[FoundHost]:
    return sorted(hosts, key=lambda host: address_order(host.target.ip))


def _own_hosts(own: Mapping[Target, Adapter]) -> dict[str, FoundHost]:
    return {
        target.label: FoundHost(target, ["self"], True, adapter.mac)
        for target, adapter in own.items()
    }


class HostSearch:
    def __init__(
        self,
        own: Mapping[Target, Adapter],
        run: Run,
        while_listening: host_sweep.Listener,
        on_answer: host_sweep.AnswerListener | None = None,
    ) -> None:
        self.hosts = _own_hosts(own)
        self._run = run
        self._while_listening = while_listening
        self._on_answer = on_answer
        self._not_probed: dict[str, str] = {}
        self._errors: dict[str, HostReply] = {}
        self._methods: dict[str, None] = {}
        self._answered_multicast: dict[Target, list[str]] = {}
        self._maybe_middlebox: list[str] = []  # Only a middlebox may have answered for these.
        self.unresolved: list[Target] = []  # On a link whose neighbour table cannot be read.
        self._unsure = False
        self._complete = True

    def add_prefix(
        self, prefix: Prefix, candidates: Mapping[Target, list[str]], new: Sequence[Target]
    ) -> Segment:
        """Record who answered multicast on a prefix. Returns the addresses still to be probed."""
        adapter = prefix.link.adapter
        own, _, _ = partition(new, [adapter])
        self.hosts |= _own_hosts(own)
        self._answered_multicast |= {target: how for target, how in candidates.items() if how}
        others = [target for target in new if target.label not in self.hosts]
        return Segment(adapter, prefix.own, others)

    def probe(self, segments: Sequence[Segment], routed: Sequence[Target]) -> None:
        on_link = sum(len(segment.targets) for segment in segments)
        done = 0.0
        for segment in segments:
            share = 0.9 * len(segment.targets) / (on_link + len(routed))
            with self._run.phase(done, done := done + share):
                self._probe_link(segment)
        # A router that answers ARP for absent hosts lends them all its own MAC.
        shared = self.shared_macs()
        for host in self.hosts.values():
            if host.mac in shared:
                host.confirmed = False
        self._credit_multicast()
        unconfirmed = [host.target for host in self.hosts.values() if not host.confirmed]
        unconfirmed += [target for target in self.unresolved if target.label not in self.hosts]
        untimed = [
            host.target
            for host in self.hosts.values()
            if host.confirmed and host.rtt_s is None and "self" not in host.evidence
        ]
        with self._run.phase(done, (done + 1) / 2):
            has_icmp = self._probe_icmp([*routed, *unconfirmed], untimed)
        with self._run.phase((done + 1) / 2, 1):
            silent = [
                target for target in (*routed, *unconfirmed) if not self._is_confirmed(target)
            ]
            pinged = {
                target.label: self.hosts[target.label].rtt_s
                for target in (*routed, *unconfirmed)
                if self._is_confirmed(target)
            }
            self._probe_tcp(silent, [] if has_icmp else untimed)
            self._unconfirm(middlebox.tarpitted([*routed, *unconfirmed], pinged, self._run))
        if routed:
            self._add_neighbours(routed)
        self._complete = not self._run.stopped

    def credit_announcements(self, protocols_of: Callable[[str], list[str]]) -> None:
        """A sleep proxy answers mDNS for a host that is asleep, so mDNS alone confirms nothing."""
        self._methods |= {"mDNS": None, "SSDP": None}
        for target in self.unresolved:
            for protocol in protocols_of(target.ip):
                host = self.hosts.setdefault(target.label, FoundHost(target))
                host.evidence.append(protocol)
                host.confirmed |= protocol != "mdns" and target.label not in self._maybe_middlebox

    def likely_hosts(self, segment: Segment, sweep: host_sweep.SweepResult) -> list[FoundHost]:
        """What a search of this segment alone will find, unless a host answers late.

        Empty if that is too likely, since some host has needed a retry, or if a MAC is shared.
        """
        protocol = "arp" if segment.own.version == 4 else "ndp"
        heard = [
            FoundHost(target, [protocol], True, reply.mac, reply.rtt_s)
            for target in segment.targets
            if (reply := sweep.replies.get(target.label))
        ]
        is_prompt = all(host.rtt_s is not None for host in heard)
        if not heard or not is_prompt or len({host.mac for host in heard}) < len(heard):
            return []
        return in_address_order([*self.hosts.values(), *heard])

    def shared_macs(self) -> set[str]:
        holders = Counter(
            (host.mac, MOST_IPV6_ADDRESSES if host.target.is_ipv6 else 1)
            for host in self.hosts.values()
            if host.mac and "self" not in host.evidence
        )
        return {mac for (mac, usual), count in holders.items() if count > usual}

    def blocking_errors(self) -> set[str]:
        """The ICMP errors that came for silent addresses, and so may hide hosts."""
        # "Host unreachable" is a router's ordinary word for an unused address.
        return {
            str(reply.error)
            for label, reply in self._errors.items()
            if label not in self.hosts and reply.reason != icmp_unreachable.HOST_UNREACHABLE
        }

    def report(self, asked: str, addresses: int, explained: Collection[str]) -> None:
        """Warn of what the search missed, except for addresses that the caller has `explained`."""
        run = self._run
        failures = [
            cause
            for label, cause in self._not_probed.items()
            if label not in self.hosts and label not in explained
        ]
        heard = any(host.confirmed and host.evidence != ["self"] for host in self.hosts.values())
        if self._not_probed and not heard and len(failures) + len(self.hosts) == addresses:
            cause = next(iter(self._not_probed.values()))
            raise CouldNotTest(f"Could not test {asked}: {cause}.")
        for cause, count in Counter(failures).items():
            run.mark_partial(f"{counted(count, 'address')} not probed: {cause}.")
        if blocking_errors := self.blocking_errors():
            run.warn(
                f"Hosts may be hidden: the network reported {some_of(sorted(blocking_errors))}."
            )
        if not self._complete:
            run.cut_short("hosts may be missing. Try a smaller range.")
        elif self._unsure and not explained:
            run.mark_partial(
                "Answers were still coming late or getting lost at the end, so hosts may be "
                "missing. Search a smaller range, or with a lower concurrency or a longer timeout."
            )
        if self.unresolved:
            run.mark_partial(
                "This system did not let netscli read its neighbour table, so MACs and vendors "
                "are unknown, and a host that ignores ping, TCP, mDNS and SSDP is missed."
            )
        if self._maybe_middlebox:
            run.mark_partial(
                f"Could not test {some_of(self._maybe_middlebox)}: every port or every address "
                "there answers TCP alike, so a firewall, proxy or tarpit may be answering for them."
            )
        if self._methods or not explained:
            run.note(f"Searched {asked} by {', '.join(self._methods) or 'own address'}.")
        for mac in sorted(self.shared_macs()):
            holders = [label for label, host in self.hosts.items() if host.mac == mac]
            run.warn(
                f"{some_of(holders)} share the MAC {mac}: "
                "one host with several addresses, or a router answering for others (proxy ARP)."
            )
        unconfirmed = {label: None for label, host in self.hosts.items() if not host.confirmed}
        for label in self._maybe_middlebox:
            del unconfirmed[label]
        if doubtful := list(unconfirmed):
            run.warn(f"Unconfirmed, and possibly not there: {some_of(doubtful)}.")

    def _is_confirmed(self, target: Target) -> bool:
        return target.label in self.hosts and self.hosts[target.label].confirmed

    def _confirm(self, target: Target, evidence: str, rtt_s: float | None) -> FoundHost:
        host = self.hosts.setdefault(target.label, FoundHost(target))
        host.evidence.append(evidence)
        host.confirmed = True
        if host.rtt_s is None:
            host.rtt_s = rtt_s
        if self._on_answer:
            self._on_answer(target.label, host.mac)
        return host

    def _credit_multicast(self) -> None:
        for target, answers in self._answered_multicast.items():
            if "self" not in self.hosts.get(target.label, FoundHost(target)).evidence:
                for evidence in answers:
                    self._confirm(target, evidence, None)

    def _probe_link(self, segment: Segment) -> None:
        name, run = segment.adapter.name, self._run
        wireless = backend.tables.is_wireless(name)
        protocol = "ARP" if segment.own.version == 4 else "NDP"
        log.debug("probing %d addresses on %s by %s", len(segment.targets), name, protocol)
        direct = self._link_socket(segment, protocol)
        if direct:
            self._methods[f"{protocol} on {name}"] = None
            sweep = host_sweep.probe_hosts(
                direct,
                segment.targets,
                run,
                wireless=wireless,
                while_listening=self._while_listening,
                on_answer=self._on_answer,
            )
        else:
            sweep = kernel_arp.resolve_hosts(
                segment.targets,
                run,
                wireless=wireless,
                while_listening=self._while_listening,
                on_answer=self._on_answer,
            )
            if not sweep.unreadable:
                self._methods[f"the kernel's neighbour table on {name}"] = None
        broadcast = None
        if protocol == "ARP" and segment.own.network.num_addresses > 2:
            broadcast = str(segment.own.network.broadcast_address)
            sweep.not_probed.pop(broadcast, None)  # The kernel refuses it, and it is no host.
        self._not_probed |= sweep.not_probed
        self._unsure |= sweep.unsure
        if sweep.unreadable:
            self._while_listening(sweep, False)
            self.unresolved += [
                target
                for target in segment.targets
                if target.label not in sweep.replies and target.ip != broadcast
            ]
        evidence = protocol.lower() if direct else "neighbor"
        for target in segment.targets:
            if reply := sweep.replies.get(target.label):
                self._confirm(target, evidence, reply.rtt_s).mac = reply.mac
        for label, others in sweep.other_macs.items():
            macs = some_of(sorted({str(sweep.replies[label].mac), *others}))
            run.warn(f"Several devices answer for {label}, which may be an IP conflict: {macs}.")
        if not direct:
            self._add_neighbours(segment.targets)

    def _link_socket(self, segment: Segment, protocol: str) -> Prober | None:
        try:
            if isinstance(segment.own, IPv4Interface):
                return ArpSocket(segment.adapter, segment.own.ip)
            from netscli.core.protocols.ndp import NdpSocket

            return NdpSocket(segment.adapter, segment.own.ip)
        except PermissionError:
            self._run.note(
                f"Direct {protocol} is faster and needs privileges. {backend.host.raw_socket_fix()}"
            )
        except OSError as error:  # The kernel's own requests find the same hosts.
            log.debug("no packet socket for %s: %s", protocol, error)
        return None

    def _add_neighbours(self, targets: Sequence[Target]) -> None:
        macs = {entry.label: entry.mac for entry in neighbour_table.hints() if entry.mac}
        for target in targets:
            if target.label in macs:
                remembered = FoundHost(target, ["neighbor"])
                self.hosts.setdefault(target.label, remembered).mac = macs[target.label]

    def _probe_icmp(self, doubtful: Sequence[Target], untimed: Sequence[Target]) -> bool:
        wait_s = self._run.timeout_s or host_sweep.DEFAULT_TIMEOUT_S
        for family in (socket.AF_INET, socket.AF_INET6):
            targets = [target for target in (*doubtful, *untimed) if target.family == family]
            if not targets:
                continue
            try:
                echo = EchoSocket(family, targets[0].via, wait_s=wait_s, is_sweep=True)
            except OSError:
                if doubtful:
                    self._run.warn(
                        "ICMP is not allowed here, so a host that answers only ping may be missed "
                        f"or unconfirmed. {backend.host.ping_fix()}"
                    )
                return False
            self._methods["ICMP"] = None
            sweep = host_sweep.probe_hosts(
                echo,
                targets,
                self._run,
                while_listening=self._while_listening,
                on_answer=self._on_answer,
            )
            self._not_probed |= sweep.not_probed
            self._errors |= sweep.errors
            self._unsure |= sweep.unsure and bool(doubtful)
            for target in targets:
                if reply := sweep.replies.get(target.label):
                    self._confirm(target, "icmp", reply.rtt_s)
                elif (error := sweep.errors.get(target.label)) and error.sender == target.ip:
                    self._confirm(target, "icmp", None)  # Its own firewall turned us away.
        return True

    def _probe_tcp(self, doubtful: Sequence[Target], untimed: Sequence[Target]) -> None:
        if not doubtful and not untimed:
            return
        log.debug("probing %d silent and %d untimed addresses by TCP", len(doubtful), len(untimed))
        self._methods[f"TCP to ports {some_of(connect.LIVENESS_PORTS)}"] = None
        wait_s = self._run.timeout_s or connect.DEFAULT_TIMEOUT_S
        thorough = RetryPolicy(wait_s, wait_s, max_rounds=2, first_answer_is_enough=True)
        brief = RetryPolicy(wait_s / 5, wait_s / 5, max_rounds=1, first_answer_is_enough=True)
        work = [(target, thorough) for target in doubtful] + [(target, brief) for target in untimed]

        in_doubt = {target.label for target in doubtful}
        deciding: list[HostScan] = []  # Their answers are all that would confirm a host.

        def record(scan: HostScan) -> None:
            if scan.target.label in in_doubt:
                deciding.append(scan)
            if heard := scan.first_host_answer():
                self._confirm(scan.target, f"tcp:{heard[0]}", heard[1].rtt_s)
            elif cause := scan.local_failure():
                self._not_probed.setdefault(scan.target.label, cause)

        def scans() -> Iterator[HostScan]:
            for position, (target, retry) in enumerate(work):
                self._run.progress(position / len(work), f"{len(self.hosts)} answered")
                yield HostScan(target, connect.LIVENESS_PORTS, retry)

        scan_engine.run_scans(HalfOpenTransport(), scans(), self._run, on_finished=record)
        self._unconfirm(self._answered_by_middlebox(deciding, wait_s))

    def _unconfirm(self, labels: set[str]) -> None:
        for label in sorted(labels, key=address_order):
            self.hosts[label].confirmed, self.hosts[label].rtt_s = False, None
            self._maybe_middlebox.append(label)

    def _answered_by_middlebox(self, scans: Sequence[HostScan], wait_s: float) -> set[str]:
        run = self._run
        doubts = middlebox.accepting_every_port(scans, run)
        accept_all = [doubt.suspects[0][0].target for doubt in doubts]
        suspects = {target.label for target in accept_all}
        if suspects:
            suspects -= middlebox.real_hosts(accept_all, run)
        others = (scan for scan in scans if scan.target.label not in suspects)
        for block in filter(middlebox.nearly_all_answer, middlebox.blocks(others)):
            # The first answer ended each of these scans, and it takes all three to compare them.
            retry = RetryPolicy(wait_s, wait_s, max_rounds=2)
            again = [HostScan(scan.target, connect.LIVENESS_PORTS, retry) for scan in block]
            scan_engine.run_scans(HalfOpenTransport(), again, run)
            if run.stopped:
                suspects |= {scan.target.label for scan in block if scan.first_host_answer()}
            for compared in () if run.stopped else middlebox.blocks(again):
                suspects |= {scan.target.label for scan in middlebox.answering_alike(compared, run)}
        return suspects & self.hosts.keys()
