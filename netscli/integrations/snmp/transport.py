"""Single requests to one agent. The library encodes and secures them; the socket is ours.

Ours is connected, so it hears only the agent and learns at once that a port is closed. It also
keeps to the run's interface, and a wait on it can be stopped.
"""

import errno
import socket
from collections.abc import Sequence
from typing import Any, Literal

import snmp
from snmp import smi
from snmp.security.usm import auth, priv
from snmp.security.usm.cisco import priv as cisco_priv
from snmp.security.usm.eso import priv as eso_priv
from snmp.transport import TransportChannel
from snmp.v3 import manager as v3

from netscli.core.debug_log import DebugLog
from netscli.core.error_messages import user_message
from netscli.core.errors import CouldNotTest
from netscli.core.policy import Endpoint
from netscli.core.protocols.sockets import nonblocking_socket
from netscli.core.run import TICK_S, Run
from netscli.core.system import poller
from netscli.integrations.snmp import errors
from netscli.integrations.snmp.values import Absent, Oid, Value, VarBind
from netscli.settings.snmp import SnmpSettings

log = DebugLog(__name__)

Operation = Literal["get", "getNext", "getBulk"]

LARGEST_DATAGRAM = 65_507
SENDS = 3  # Of each request, within its timeout.

_AUTH_PROTOCOLS = {
    "MD5": auth.HmacMd5,
    "SHA": auth.HmacSha,
    "SHA-224": auth.HmacSha224,
    "SHA-256": auth.HmacSha256,
    "SHA-384": auth.HmacSha384,
    "SHA-512": auth.HmacSha512,
}
_PRIV_PROTOCOLS = {
    "DES": priv.DesCbc,
    "AES": priv.AesCfb128,
    "AES-192": eso_priv.EsoAesCfb192,
    "AES-256": eso_priv.EsoAesCfb256,
    "AES-192-C": cisco_priv.CiscoAesCfb192,
    "AES-256-C": cisco_priv.CiscoAesCfb256,
}
_REPORTS = {
    v3.UnknownUserName: "it does not know the user in NETSCLI_SNMP_USER",
    v3.AuthenticationFailure: "NETSCLI_SNMP_AUTH_KEY or NETSCLI_SNMP_AUTH_PROTOCOL is wrong",
    v3.PrivacyFailure: "NETSCLI_SNMP_PRIV_KEY or NETSCLI_SNMP_PRIV_PROTOCOL is wrong",
    v3.UnsupportedSecurityLevel: "its user has fewer keys than are set here",
    v3.TimeWindowFailure: "its SNMPv3 clock keeps changing; two devices may share an engine ID",
}


class _Socket:
    """What the library calls a transport and a multiplexor, for one connected socket."""

    recvSize = LARGEST_DATAGRAM

    def __init__(self, endpoint: Endpoint) -> None:
        target, port = endpoint
        self.DOMAIN = snmp.UDP_IPv6 if target.is_ipv6 else snmp.UDP_IPv4
        self.address = target.socket_address(port)
        self.received: list[bytes] = []
        self._socket = nonblocking_socket(target, socket.SOCK_DGRAM)
        try:
            self._socket.connect(self.address)
        except OSError:
            self.close()
            raise

    def send(self, data: bytes, _address: object) -> None:
        self._socket.send(data)

    def poll(self, timeout_s: float) -> None:
        if poller.wait([self._socket], poller.READ, min(timeout_s, TICK_S)):
            try:
                self.received.append(self._socket.recv(LARGEST_DATAGRAM))
            except BlockingIOError:  # A datagram with a bad checksum wakes the poller too.
                return

    def close(self) -> None:
        self._socket.close()


class Transport:
    def __init__(self, endpoint: Endpoint, settings: SnmpSettings, run: Run) -> None:
        self._settings, self._run = settings, run
        try:
            self._socket = _Socket(endpoint)
        except OSError as error:
            raise CouldNotTest(user_message(error)) from None
        self._channel = TransportChannel(self._socket, self._socket.address)
        self._engine = snmp.Engine(multiplexor=self._socket, autowait=False)
        self._managers: dict[str, Any] = {}

    def close(self) -> None:
        self._socket.close()

    def request(
        self,
        operation: Operation,
        names: Sequence[Oid],
        *,
        version: str,
        vlan: int | None = None,
        repetitions: int = 1,
    ) -> list[VarBind]:
        """With a `vlan`, it asks Cisco's instance of the bridge tables for that VLAN."""
        settings = self._settings
        timeout_s = self._run.timeout_s or settings.timeout_s
        options: dict[str, Any] = {"timeout": timeout_s, "refreshPeriod": timeout_s / SENDS * 1.01}
        if version == "3":
            options["context"] = (f"vlan-{vlan}" if vlan else settings.context).encode()
        else:
            options["community"] = (settings.community + (f"@{vlan}" if vlan else "")).encode()
        if operation == "getBulk":
            options["maxRepetitions"] = repetitions
        try:
            self._require_running()
            send = getattr(self._manager(version), operation)
            answer = self._wait(send(*(snmp.OID(*name) for name in names), **options))
        except snmp.ImproperResponse as error:  # Out of order, which the walk deals with.
            answer = error.variableBindings
        except snmp.NoSuchName as error:
            raise errors.NoSuchName(error.index) from None
        except snmp.ErrorResponse as error:
            if error.status.name in ("authorizationError", "noAccess"):
                raise errors.AccessDenied("these credentials may not read it") from None
            raise errors.ErrorStatus(f"the agent answered {error.status.name}") from None
        except v3.RequestError as error:
            reason = _REPORTS.get(type(error), "it does not accept this user or context")
            raise errors.AccessDenied(reason) from None
        except (ConnectionRefusedError, ConnectionResetError):  # The second is Windows' word.
            raise errors.NoAgent("nothing listens on its SNMP port") from None
        except OSError as error:
            if error.errno in (errno.EHOSTUNREACH, errno.EHOSTDOWN):
                raise errors.NoAgent("it is unreachable") from None
            raise CouldNotTest(user_message(error)) from None
        return [(tuple(binding.name), _plain(binding.value)) for binding in answer]

    def _wait(self, handle: Any) -> Any:
        scheduler, has_bad_reply = self._engine.scheduler, False
        while handle.active():
            self._require_running()
            self._socket.poll(TICK_S)
            while self._socket.received:
                try:
                    self._engine.decoder.hear(self._socket.received.pop(), self._channel)
                except OSError:
                    raise
                except Exception as error:  # Its text may hold the community.
                    log.debug("ignored a reply: %s", type(error).__name__)
                    has_bad_reply = True
            scheduler.runPendingTasks()
        try:
            return handle.wait()
        except snmp.Timeout:
            reason = "its reply could not be used" if has_bad_reply else "it did not answer"
            raise errors.NoAnswer(reason) from None

    def _require_running(self) -> None:
        if self._run.stopped:
            raise CouldNotTest(f"{self._run.why_stopped}.")

    def _manager(self, version: str) -> Any:
        if version not in self._managers:
            engine = self._engine
            if version == "3":
                self._add_user()
            make = {"1": engine.v1Manager, "2c": engine.v2cManager, "3": engine.v3Manager}[version]
            self._managers[version] = make(self._channel, autowait=False)
        return self._managers[version]

    def _add_user(self) -> None:
        keys: dict[str, Any] = {}
        if key := self._settings.auth:
            keys.update(authProtocol=_AUTH_PROTOCOLS[key.protocol])
            keys.update(authSecret=key.passphrase.encode())
        if key := self._settings.priv:
            keys.update(privProtocol=_PRIV_PROTOCOLS[key.protocol])
            keys.update(privSecret=key.passphrase.encode())
        self._engine.addUser(self._settings.user, **keys)


def _plain(value: Any) -> Value | Absent:
    if isinstance(value, smi.BoundedInteger):
        return int(value.value)
    if isinstance(value, smi.OID):
        return tuple(value)
    if isinstance(value, smi.Null):
        return Absent.END_OF_MIB if isinstance(value, smi.EndOfMibView) else Absent.NO_VALUE
    return bytes(value.data)
