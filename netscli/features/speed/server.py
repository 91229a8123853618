"""An iperf3 server for TCP tests. It runs one at a time, and trusts no client."""

import socket
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from ipaddress import IPv6Address, ip_address
from queue import Empty, SimpleQueue

from msgspec import Struct

from netscli.core import clock, on_link
from netscli.core.address_rules import why_not_local
from netscli.core.debug_log import DebugLog
from netscli.core.errors import CouldNotTest
from netscli.core.protocols import iperf3
from netscli.core.protocols.errors import BrokenResponse, SessionError, Stalled
from netscli.core.protocols.iperf3 import Control, ErrorCode, Parameters, State
from netscli.core.run import TICK_S, Run
from netscli.core.system import backend, poller
from netscli.core.targets import Span
from netscli.core.text import bit_rate, counted
from netscli.core.threads import Task
from netscli.features.speed.results import SpeedClientServed, SpeedServerReady
from netscli.features.speed.rules import megabits_per_second
from netscli.features.speed.spec import MAX_DURATION_S, MAX_MEGABYTES, MAX_STREAMS
from netscli.features.speed.streams import Streams

log = DebugLog(__name__)

MAX_BYTES = MAX_MEGABYTES * 10**6
MAX_WAITING = 2 * MAX_STREAMS  # Connections whose cookie has not come yet.
GRACE_S = 10  # For a client's last message to get through a full queue.


class RefusedTest(SessionError):
    def __init__(self, code: ErrorCode, why: str) -> None:
        super().__init__(why)
        self.code = code


def check_parameters(asked: Parameters) -> None:
    """An option that we ignored would give the client a figure for another test than its own."""
    unsupported = {
        "UDP": asked.udp,
        "SCTP": asked.sctp,
        "MPTCP": asked.mptcp,
        "--bidir": asked.bidirectional,
        "--omit": asked.omit,
        "--window": asked.window,
        "--set-mss": asked.mss,
        "--congestion": asked.congestion,
        "--get-server-output": asked.get_server_output,
        "-R with a rate": asked.reverse and (asked.bandwidth or asked.fqrate),
        "-R with --tos or --flowlabel": asked.reverse and (asked.tos or asked.flowlabel),
    }
    for option, is_asked in unsupported.items():
        if is_asked:
            raise RefusedTest(ErrorCode.UNIMPLEMENTED, f"{option} is not supported")
    if not 1 <= asked.parallel <= MAX_STREAMS:
        raise RefusedTest(ErrorCode.NUM_STREAMS, f"a test may have 1 to {MAX_STREAMS} streams")
    if asked.len > iperf3.MAX_BLOCK_BYTES:
        raise RefusedTest(ErrorCode.BLOCK_SIZE, "a block may have 1 MiB at most")
    if _bytes_asked(asked) > MAX_BYTES:
        raise RefusedTest(ErrorCode.DURATION, f"a test may move {MAX_MEGABYTES:,} MB at most")
    if asked.time > MAX_DURATION_S or not (asked.time or _bytes_asked(asked)):
        raise RefusedTest(ErrorCode.DURATION, f"a test may last {MAX_DURATION_S} s at most")


def _bytes_asked(asked: Parameters) -> int:
    return asked.num or asked.blockcount * (asked.len or iperf3.BLOCK_BYTES)


class Caller(Struct):
    """A connection, and as much of its cookie as has come."""

    sock: socket.socket
    ip: str
    is_allowed: bool
    give_up_at: float
    cookie: bytes = b""


class ServedTest:
    """One client's test, on a thread of its own. The server hands it its streams."""

    def __init__(self, caller: Caller, run: Run) -> None:
        self.caller, self._run = caller, run
        self.arrivals: SimpleQueue[socket.socket] = SimpleQueue()
        self.streams_wanted = 0
        self.is_ending = False
        self._control = Control(caller.sock, run)
        self.task = Task(self._serve)

    def _serve(self) -> str:
        with ExitStack() as cleanup:
            cleanup.enter_context(self.caller.sock)
            try:
                return self._test(self._negotiate(), cleanup)
            except RefusedTest as refusal:
                self.is_ending = True
                self._control.send(iperf3.error_message(refusal.code))
                return f"refused: {refusal}"
            except SessionError as error:
                self.is_ending = True
                self._control.send_state(State.SERVER_TERMINATE)
                return f"ended early: {'the server was stopped' if self._run.stopped else error}"

    def _negotiate(self) -> Parameters:
        self._control.send_state(State.PARAM_EXCHANGE)
        try:
            asked = self._control.read_message(Parameters)
        except BrokenResponse as error:
            raise RefusedTest(ErrorCode.RECEIVE_PARAMETERS, str(error)) from None
        log.debug("%s asks for %s", self.caller.ip, asked)
        check_parameters(asked)
        return asked

    def _test(self, asked: Parameters, cleanup: ExitStack) -> str:
        control, size = self._control, _bytes_asked(asked)
        streams = Streams(
            self._collect_streams(asked, cleanup),
            sends=asked.reverse,
            max_bytes=size or MAX_BYTES,
            block_bytes=asked.len or iperf3.BLOCK_BYTES,
        )
        limit_s = (MAX_DURATION_S if size else asked.time) + GRACE_S

        def must_end(seconds: float) -> bool:
            return self._run.stopped or seconds > limit_s or streams.total_bytes > MAX_BYTES

        control.send_state(State.TEST_START)
        control.send_state(State.TEST_RUNNING)
        if not streams.transfer(control, must_end):
            raise BrokenResponse(f"it went past {limit_s} s or {MAX_MEGABYTES:,} MB")
        control.expect(State.TEST_END)
        ours = streams.results()
        if asked.reverse:
            streams.stop_sending()
        control.send_state(State.EXCHANGE_RESULTS)
        theirs = control.read_message(iperf3.Results)
        self.is_ending = True
        control.send(iperf3.encode(ours))
        control.send_state(State.DISPLAY_RESULTS)
        with suppress(SessionError):
            control.expect(State.IPERF_DONE)
        received = sum(stream.bytes for stream in (theirs if asked.reverse else ours).streams)
        rate = bit_rate(megabits_per_second(min(received, streams.total_bytes), streams.seconds))
        return (
            f"{'download' if asked.reverse else 'upload'} at {rate} for {streams.seconds:.1f} s, "
            f"{counted(asked.parallel, 'stream')}"
        )

    def _collect_streams(self, asked: Parameters, cleanup: ExitStack) -> list[socket.socket]:
        self.streams_wanted = asked.parallel
        self._control.send_state(State.CREATE_STREAMS)
        sockets: list[socket.socket] = []
        give_up_at = clock.now() + iperf3.WAIT_S
        while len(sockets) < asked.parallel:
            if self._run.stopped or clock.now() > give_up_at:
                raise Stalled
            if poller.wait([self._control.sock], poller.READ, 0):
                self._control.expect(State.CLIENT_TERMINATE)
                raise iperf3.Terminated
            with suppress(Empty, OSError):
                sockets.append(sock := cleanup.enter_context(self.arrivals.get(timeout=TICK_S)))
                sock.setsockopt(*backend.sockets.TRAITS.reset_on_close)
                sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, asked.nodelay)
        return sockets


class Iperf3Server:
    def __init__(self, port: int, allowed: Sequence[Span], run: Run) -> None:
        self._port, self._allowed, self._run = port, allowed, run
        self._waiting: list[Caller] = []
        self._test: ServedTest | None = None

    def serve(self) -> None:
        """Until the run is stopped."""
        with _listen(self._port) as listener:
            self._run.emit(SpeedServerReady(self._port))
            while not self._run.stopped:
                sockets = [listener, *(caller.sock for caller in self._waiting)]
                poller.wait(sockets, poller.READ, TICK_S)
                self._accept(listener)
                self._waiting = [caller for caller in self._waiting if self._is_awaited(caller)]
                self._reap(0)
        for caller in self._waiting:
            caller.sock.close()
        self._reap(1)

    def _accept(self, listener: socket.socket) -> None:
        try:
            sock, peer = listener.accept()
        except BlockingIOError:
            return
        except OSError:  # Such as no descriptor to spare. The listener stays readable.
            self._run.sleep(TICK_S)
            return
        sock.setblocking(False)
        with suppress(OSError):
            sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        address = ip_address(peer[0].partition("%")[0])
        if isinstance(address, IPv6Address):
            address = address.ipv4_mapped or address
        subnets = on_link.ipv6_subnets() if address.version == 6 else []
        is_allowed = not why_not_local(Span.of(address), allowed=self._allowed, on_link=subnets)
        self._waiting.append(Caller(sock, str(address), is_allowed, clock.now() + iperf3.WAIT_S))
        if len(self._waiting) > MAX_WAITING:  # The oldest goes, and an outsider before any other.
            dropped = min(self._waiting, key=lambda caller: caller.is_allowed)
            self._waiting.remove(dropped)
            dropped.sock.close()

    def _is_awaited(self, caller: Caller) -> bool:
        """Read more of the cookie. False once the connection has been passed on or closed."""
        try:
            more = caller.sock.recv(iperf3.COOKIE_BYTES - len(caller.cookie))
        except BlockingIOError:
            more = None
        except OSError:
            more = b""
        caller.cookie += more or b""
        if len(caller.cookie) == iperf3.COOKIE_BYTES:
            self._admit(caller)
        elif more == b"" or clock.now() > caller.give_up_at:
            caller.sock.close()
        else:
            return True
        return False

    def _admit(self, caller: Caller) -> None:
        if not caller.is_allowed:
            message = iperf3.error_message(ErrorCode.AUTHORIZATION)
            self._refuse(caller, message, "not a local address (see --allow)")
            return
        self._reap(0.5 if self._test and self._test.is_ending else 0)
        if not (test := self._test):
            self._test = ServedTest(caller, self._run)
        elif test.streams_wanted and caller.cookie == test.caller.cookie:
            test.streams_wanted -= 1
            test.arrivals.put(caller.sock)
        else:
            self._refuse(caller, bytes([State.ACCESS_DENIED]), "another test is running")

    def _refuse(self, caller: Caller, message: bytes, why: str) -> None:
        with caller.sock:
            Control(caller.sock, self._run).send(message)
        self._run.emit(SpeedClientServed(caller.ip, f"refused: {why}"))

    def _reap(self, wait_s: float) -> None:
        if (test := self._test) and test.task.wait(wait_s):
            self._test = None
            while not test.arrivals.empty():
                test.arrivals.get().close()
            self._run.emit(SpeedClientServed(test.caller.ip, test.task.result()))


def _listen(port: int) -> socket.socket:
    has_ipv6 = socket.has_dualstack_ipv6()
    family = socket.AF_INET6 if has_ipv6 else socket.AF_INET
    try:
        listener = socket.create_server(("", port), family=family, dualstack_ipv6=has_ipv6)
    except OSError as error:
        why = (error.strerror or str(error)).partition(" (")[0]
        raise CouldNotTest(
            f"Could not listen on port {port}: {why}. Choose another with --port."
        ) from None
    listener.setblocking(False)
    return listener
