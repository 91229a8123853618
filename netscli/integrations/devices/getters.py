"""NAPALM's getters, on a shell that is already open."""

import re
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

import msgspec
from napalm.base.exceptions import UnsupportedVersion
from napalm.eos.eos import EOSDriver
from napalm.ios.ios import IOSDriver
from napalm.nxos_ssh.nxos_ssh import NXOSSSHDriver
from netmiko.exceptions import ReadException

from netscli.core.debug_log import DebugLog
from netscli.core.text import quoted
from netscli.integrations.devices.netmiko_bridge import netmiko_on
from netscli.integrations.devices.results import DeviceFailed
from netscli.integrations.devices.shell import Shell
from netscli.integrations.facts import DeviceFacts

log = DebugLog(__name__)

DRIVERS = {
    "cisco_ios": IOSDriver,
    "cisco_xe": IOSDriver,
    "cisco_nxos": NXOSSSHDriver,
    "arista_eos": EOSDriver,
}
# NAPALM's names for them, which people type too.
_SPELLINGS = {
    "ios": "cisco_ios",
    "nxos": "cisco_nxos",
    "nxos_ssh": "cisco_nxos",
    "eos": "arista_eos",
}
_LOG_IN_THEMSELVES = ("juniper", "juniper_junos", "junos", "cisco_xr", "iosxr")

# NAPALM parses these as it would any answer, and finds no VLANs, addresses or neighbours.
_DENIED = re.compile(
    r"\s*(% ?|error: )?((command |aaa )?authorization (failed|denied)|permission denied)", re.I
)
_UNKNOWN = re.compile(
    r"[\s^]*(% ?(invalid|incomplete|ambiguous|unavailable)|syntax error"
    r"|(% |error: )lldp is not enabled)",
    re.I,
)


def supported_type(device_type: str) -> str:
    name = device_type.strip().lower()
    name = _SPELLINGS.get(name, name)
    if name in _LOG_IN_THEMSELVES:
        raise DeviceFailed(
            f"NAPALM's driver for {name} is not used: it logs in by itself, where we cannot "
            "check the host key first."
        )
    if name not in DRIVERS:
        raise DeviceFailed(f"Facts can be read from {', '.join(DRIVERS)}, not {quoted(name)}.")
    return name


def read(
    shell: Shell, device_type: str, getters: Sequence[str]
) -> tuple[dict[str, Any], dict[str, str]]:
    """Returns the values of the getters that worked, and the reasons of those that did not."""
    shell.enable()
    answers: dict[str, str] = {}
    values: dict[str, Any] = {}
    reasons: dict[str, str] = {}
    with ExitStack() as cleanup:
        driver = _open_driver(shell, device_type, answers, cleanup)
        for index, getter in enumerate(getters):
            answers.clear()
            try:
                value = _json_safe(getter, getattr(driver, f"get_{getter}")())
                reason = _refusal(answers)
            except Exception as error:  # A getter can raise anything at text that it dislikes.
                # The error's text may quote the device's configuration, so only its type is logged.
                log.debug("%s: get_%s raised %s", shell.device, getter, type(error).__name__)
                if lost := _why_lost(error, shell):
                    # A late answer would be taken for the next command's.
                    return values, reasons | dict.fromkeys(getters[index:], lost)
                reason = _refusal(answers) or _unreadable(error)
            log.debug("%s: get_%s: %s", shell.device, getter, reason or "read")
            if reason:
                reasons[getter] = reason
            else:
                values[getter] = value
    return values, reasons


def _open_driver(
    shell: Shell, device_type: str, answers: dict[str, str], cleanup: ExitStack
) -> Any:
    class Driver(DRIVERS[device_type]):  # type: ignore[misc,valid-type]
        def _netmiko_open(self, device_type: str, **_: Any) -> Any:
            self._netmiko_device = netmiko_on(shell, device_type, answers)
            cleanup.callback(self._netmiko_device.disconnect)
            return self._netmiko_device

        def __del__(self) -> None:
            """Does nothing. NAPALM's own would write to a session that we still use."""

    driver = Driver("device.invalid", "", "", optional_args={"transport": "ssh"})
    try:
        driver.open()
    except UnsupportedVersion:
        raise DeviceFailed("NAPALM reads EOS from 4.23 on, and this is older.") from None
    except Exception as error:
        raise DeviceFailed(
            _why_lost(error, shell) or f"It does not answer as {device_type} would."
        ) from None
    return driver


def _json_safe(getter: str, value: Any) -> Any:
    """Checked here, or one device's odd value would spoil the facts for whatever reads them."""
    plain = msgspec.json.decode(msgspec.json.encode(value, enc_hook=str))
    msgspec.convert({getter: plain}, DeviceFacts, strict=False, str_keys=True)
    return plain


def _refusal(answers: dict[str, str]) -> str | None:
    for command, output in answers.items():
        if _DENIED.match(output):
            return f"The account may not run {quoted(command)}."
    # One unknown command among others is usual: drivers try each spelling in turn.
    answered = [command for command, output in answers.items() if output.strip()]
    if answered and all(_UNKNOWN.match(answers[command]) for command in answered):
        return f"It refused {quoted(answered[0])}: it lacks the feature, or needs enable."
    return None


def _unreadable(error: Exception) -> str:
    if isinstance(error, NotImplementedError):
        return "NAPALM cannot read that from this platform."
    return f"NAPALM could not read its answer ({type(error).__name__})."


def _why_lost(error: Exception, shell: Shell) -> str | None:
    try:
        shell.check_alive()
    except DeviceFailed as lost:
        return str(lost)
    if isinstance(error, ReadException):
        return f"It did not finish an answer in {shell.timeout_s:g} s (NETOPS_TIMEOUT)."
    return None
