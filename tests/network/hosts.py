"""A host is a network namespace; a switch is a bridge in one."""

import itertools
import socket
import subprocess
import threading
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest

from tests.network import seal
from tests.prerequisites.packages import PROGRAMS, is_installed

# The whole process tree of a daemon ends with us, however we end.
_TIED_TO_US = ("setpriv", "--pdeathsig=KILL", "unshare", "--pid", "--fork", "--kill-child")
_numbers = itertools.count(1)


def require(*programs):
    __tracebackhide__ = True
    if missing := [program for program in map(str, programs) if not is_installed(program)]:
        pytest.skip(f"not installed: {', '.join(missing)}")


def _require_for(command):
    """The command's own program, and any that it runs through a wrapper such as `sh -c`."""
    words = {word for argument in command[1:] for word in str(argument).split()}
    require(command[0], *sorted(words & PROGRAMS))


def wait_until(condition, what, timeout_s=20):
    give_up_at = time.monotonic() + timeout_s
    while not (result := condition()):
        assert time.monotonic() < give_up_at, f"gave up waiting for {what}"
        time.sleep(0.02)
    return result


class Host:
    """`Host("name")` makes a namespace; `Host()` is the one that the tests run in."""

    def __init__(self, name=None):
        require("ip", "ss", "nft", "setpriv", "unshare")
        self.name = f"{name or 'scanner'}-{next(_numbers)}"
        self.ip = self.ipv6 = self.mac = None
        self.folder = seal.FOLDER / self.name
        self.folder.mkdir()
        self.namespace = Path(f"/run/netns/{self.name}" if name else "/proc/self/ns/net")
        self.cleanup = ExitStack()
        if name:
            subprocess.run(["ip", "netns", "add", self.name], check=True)
            self.cleanup.callback(subprocess.run, ["ip", "netns", "del", self.name], check=True)
            self.configure("link set lo up")

    def close(self):
        self.cleanup.close()

    def entered(self):
        return seal.inside(self.namespace)

    def run(self, *command, stdin=None, timeout_s=60):
        _require_for(command)
        with self.entered():
            done = subprocess.run(
                command, input=stdin, capture_output=True, text=True, timeout=timeout_s
            )
        assert done.returncode == 0, f"{command} on {self.name}: {done.stderr}"
        return done.stdout

    def configure(self, *ip_commands):
        self.run("ip", "-batch", "-", stdin="\n".join(ip_commands) + "\n")

    def sysctl(self, name, value):
        """Only for settings that belong to the namespace."""
        with self.entered():
            Path("/proc/sys/net", name).write_text(str(value))

    def filter(self, rules, *, hook="input", family="inet"):
        """Add nftables rules. Use the result in a `with` to take them away afterwards."""
        table = f"{family} t{next(_numbers)}"
        chain = f"chain c {{ type filter hook {hook} priority 0;\n{rules}\n}}"
        self.run("nft", "-f", "-", stdin=f"table {table} {{ counter seen {{}}\n{chain}\n}}")
        return Rules(self, table)

    def count(self, match, **where):
        """Count the packets that match: `host.count("tcp dport 22").packets`."""
        return self.filter(f"{match} counter name seen", **where)

    def write(self, name, text):
        (self.folder / name).write_text(text)
        return self.folder / name

    def start(self, *command, ports=()):
        """Run a daemon in the foreground, and return once it is listening on these ports."""
        _require_for(command)
        log = self.folder / f"{Path(command[0]).name}.log"
        with self.entered(), log.open("a") as output:
            daemon = subprocess.Popen(
                [*_TIED_TO_US, *command], stdin=subprocess.DEVNULL, stdout=output, stderr=output
            )
        self.cleanup.callback(daemon.wait)
        self.cleanup.callback(daemon.kill)

        def listening():
            assert daemon.poll() is None, f"{command[0]} ended: {log.read_text()}"
            return all(self.run("ss", "-Hlntu", f"sport = :{port}") for port in ports)

        wait_until(listening, f"{command[0]} on {self.name}")
        return log

    def listen(self, port, kind=socket.SOCK_STREAM):
        """A socket on IPv4 and IPv6. Left alone, a TCP one accepts and stays silent."""
        with self.entered():
            sock = self.cleanup.enter_context(socket.socket(socket.AF_INET6, kind))
        sock.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        sock.bind(("::", port))
        if kind == socket.SOCK_STREAM:
            sock.listen(128)
        return sock

    def serve_tcp(self, port, talk):
        """Call `talk(connection)` on a thread for each connection."""
        listener = self.listen(port)

        def converse(connection):
            with connection, suppress(OSError):
                connection.settimeout(30)
                talk(connection)

        self.repeat(listener, lambda: _spawn(converse, listener.accept()[0]))

    def serve_udp(self, port, answer):
        """Reply to each datagram with `answer(datagram)`, unless that is None."""
        sock = self.listen(port, socket.SOCK_DGRAM)

        def respond():
            request, sender = sock.recvfrom(65_535)
            if sender and (reply := answer(request)) is not None:
                sock.sendto(reply, sender)

        self.repeat(sock, respond)

    def repeat(self, sock, step):
        """Call `step` on a thread, again and again, until the host is closed."""
        stopping = threading.Event()

        def loop():
            with suppress(OSError):
                while not stopping.is_set():
                    step()

        def stop():
            stopping.set()
            with suppress(OSError):
                sock.shutdown(socket.SHUT_RDWR)
            thread.join()

        thread = _spawn(loop)
        self.cleanup.callback(stop)


class Rules:
    def __init__(self, host, table):
        self._host, self._table = host, table.split()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._host.run("nft", "delete", "table", *self._table)

    @property
    def packets(self):
        return self._read("list")

    def reset(self):
        """Set the count to zero, and return what it was."""
        return self._read("reset")

    def _read(self, verb):
        words = self._host.run("nft", verb, "counter", *self._table, "seen").split()
        return int(words[words.index("packets") + 1])


class Switch(Host):
    def __init__(self):
        super().__init__("switch")
        self.configure("link add bridge up type bridge mcast_snooping 0")
        self._ports = {}

    def plug(self, host, *addresses, mac=None, interface="eth0"):
        port = self._ports[host] = f"port{next(_numbers)}"
        hardware = f"address {mac}" if mac else ""
        host.configure(
            f"link add {interface} {hardware} type veth peer name {port} netns {self.name}"
        )
        self.configure(f"link set {port} master bridge up")
        # Namespaces are torn down lazily, so the cable is pulled first.
        host.cleanup.callback(host.run, "sh", "-c", f"ip link del {interface} || true")
        raise_interface(host, interface, *addresses)
        host.mac = host.mac or mac

    def delay(self, host, *, each_way_ms):
        """Splice a slow cable into the host's link, for good. It needs no netem in the kernel."""
        near, far, splice = (f"{name}{next(_numbers)}" for name in ("near", "far", "splice"))
        hub = self.folder / splice
        self.configure(
            f"link add {splice} up type bridge mcast_snooping 0",
            *(f"tuntap add {tap} mode tap" for tap in (near, far)),
            f"link set {self._ports[host]} master {splice}",
            f"link set {near} master {splice} up",
            f"link set {far} master bridge up",
        )
        # Both programs end when their input does.
        fed = ("sh", "-c", 'sleep infinity | "$@"', "sh")
        self.start(*fed, "vde_switch", "--hub", "--tap", near, "--sock", hub)
        wait_until((hub / "ctl").exists, "the hub")
        self.start(*fed, "wirefilter", "-v", f"{hub}:tap://{far}", "-d", str(each_way_ms))
        for tap in (near, far):
            wait_until(lambda t=tap: "LOWER_UP" in self.run("ip", "link", "show", t), "the cable")


def raise_interface(host, interface, *addresses):
    host.sysctl(f"ipv6/conf/{interface}/accept_dad", 0)
    host.configure(
        *(
            f"addr add {each} {'' if ':' in each else 'brd +'} dev {interface}"
            for each in addresses
        ),
        f"link set {interface} up",
        f"link show {interface}",  # Makes the kernel notice the carrier now, not in a second.
    )
    for address in (each.partition("/")[0] for each in addresses):
        field = "ipv6" if ":" in address else "ip"
        setattr(host, field, getattr(host, field) or address)


def _spawn(function, *arguments):
    thread = threading.Thread(target=function, args=arguments, daemon=True)
    thread.start()
    return thread
