"""The secrets of one account, from the settings or the system's keyring."""

import paramiko
from msgspec import Struct

from netscli.core.debug_log import DebugLog
from netscli.core.errors import InvalidInput
from netscli.core.run import Run
from netscli.settings.devices import DeviceSettings

log = DebugLog(__name__)

KEYRING_SERVICE = "netscli"


class Credentials(Struct, frozen=True):
    username: str
    password: str | None
    key: paramiko.PKey | None
    enable_secret: str | None

    def __repr__(self) -> str:
        return "Credentials()"

    def hidden_in(self, text: str) -> str:
        """Masks our secrets in a device's output, since it may have echoed what we typed."""
        for secret in sorted(filter(None, (self.password, self.enable_secret)), key=len)[::-1]:
            text = text.replace(secret, "***")
        return text


def read_credentials(settings: DeviceSettings, run: Run) -> Credentials:
    key, password = _key(settings), settings.password
    if not (key or password):
        password = run.wait_for("the keyring", lambda: _from_keyring(settings.username))
    return Credentials(settings.username, password, key, settings.enable_secret)


def _key(settings: DeviceSettings) -> paramiko.PKey | None:
    if not settings.key_file:
        return None
    passphrase = settings.key_passphrase.encode() if settings.key_passphrase else None
    try:
        return paramiko.PKey.from_path(settings.key_file, passphrase)
    except OSError as error:
        raise InvalidInput(f"Cannot read {settings.key_file}: {error.strerror}.") from None
    except Exception:  # Which one depends on the key's format.
        raise InvalidInput(
            f"NETOPS_KEY_FILE is {settings.key_file}, which did not open as a private key. "
            "Give it as ssh-keygen writes it: not the .pub file, PuTTY's .ppk or PKCS #8. "
            "Set NETOPS_KEY_PASSPHRASE if, and only if, it has a passphrase."
        ) from None


def _from_keyring(username: str) -> str:
    import keyring

    try:
        password = keyring.get_password(KEYRING_SERVICE, username)
        why = "the keyring has none"
    except Exception as error:  # Each backend has errors of its own.
        log.debug("The keyring raised %s", type(error).__name__)
        password, why = None, f"no keyring could be read ({type(error).__name__})"
    if not password:
        raise InvalidInput(
            f"There is no password for NETOPS_USERNAME, and {why}. Set NETOPS_PASSWORD or "
            f"NETOPS_KEY_FILE, or store one with: keyring set {KEYRING_SERVICE} USERNAME"
        )
    if not password.isprintable():
        raise InvalidInput("The password in the keyring must be one line of printable text.")
    return password
