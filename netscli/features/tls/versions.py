"""Which versions a server accepts, by offering each on a connection of its own."""

from msgspec import Struct

from netscli.core.protocols.errors import HungUp, TlsFailure
from netscli.core.protocols.tls_hello import TLS_1_3, VERSION_NAMES, ServerFlight
from netscli.features.tls.client import TlsAttempt, TlsClient

# Alerts that a server sends whatever the version, to a name or a client that it turns away.
_NOT_ABOUT_THE_VERSION = ("ALERT_UNRECOGNIZED_NAME", "ALERT_ACCESS_DENIED")


class Versions(Struct):
    accepted: dict[int, bool] = {}  # A version that could not be tested is missing.
    flight: ServerFlight | None = None  # The newest in which the certificates were in the clear.

    def named(self, verdict: bool | None) -> list[str]:
        return [name for code, name in VERSION_NAMES.items() if self.accepted.get(code) is verdict]


def only_agreed(protocol: str | None) -> Versions:
    return Versions({code: True for code, name in VERSION_NAMES.items() if name == protocol})


def try_versions(client: TlsClient, agreed: str | None) -> Versions:
    versions, refused = only_agreed(agreed), list[int]()
    was_hung_up_on = False
    for version in sorted(VERSION_NAMES, reverse=True):
        if version in versions.accepted or client.run.stopped:
            continue
        attempt = client.offer(version)
        if flight := attempt.flight:
            versions.accepted[version] = flight.version == version
            versions.accepted[flight.version] = True
            if flight.version != TLS_1_3:
                versions.flight = versions.flight or flight
        elif _is_refusal(attempt):
            refused.append(version)
            was_hung_up_on |= isinstance(attempt.error, HungUp)
    # A refusal says something of the version only if the server takes another. Windows refuses by
    # hanging up, but so does a server that limits connections: that one hangs up on any version.
    working = [version for version, is_accepted in versions.accepted.items() if is_accepted]
    if working and not (was_hung_up_on and not client.offer(max(working)).flight):
        versions.accepted = dict.fromkeys(refused, False) | versions.accepted
    return versions


def _is_refusal(attempt: TlsAttempt) -> bool:
    error = attempt.error
    if isinstance(error, TlsFailure):
        return error.reason not in _NOT_ABOUT_THE_VERSION
    return attempt.sent_hello and isinstance(error, HungUp)
