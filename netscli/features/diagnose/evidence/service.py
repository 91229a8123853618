"""What was observed while talking to a service."""

from typing import Literal

from msgspec import Struct

from netscli.core.protocols.errors import BadCertificate, SessionError
from netscli.core.protocols.http import HttpResponse
from netscli.core.protocols.tcp import Phase
from netscli.core.results import Tls
from netscli.features.diagnose.destination import AppProtocol

Trust = Literal["system", "file", "anyone"]  # Whose certificates the user's client accepts.


class ServiceAttempt(Struct, kw_only=True):
    """One connection, as the protocol's own client would make it."""

    protocol: AppProtocol
    seconds: dict[Phase, float] = {}
    phase: Phase = "connect"  # The last that it got to.
    rtt_s: float | None = None
    was_syn_resent: bool = False
    tls: Tls | None = None
    trusts: Trust = "system"
    said: str | None = None
    response: HttpResponse | None = None
    error: SessionError | None = None


class HttpAttempt(Struct, frozen=True):
    """One of several requests for a page."""

    status: int | None
    outcome: str  # The status line, or the error in words.
    error: SessionError | None = None

    @property
    def failed(self) -> bool:
        return bool(self.error) or ((self.status or 0) >= 400 and self.status != 401)


class ServiceEvidence(Struct, kw_only=True):
    session: ServiceAttempt | None = None
    why_untested: str | None = None
    bad_certificate: BadCertificate | None = None  # If set, `session` went on without verifying.
    actual_protocol: AppProtocol | None = None  # What it showed itself to be, if not what we spoke.
    hangs_up_unasked: bool = False
    needs_small_segments: bool = False  # `session` worked only so, and stalled otherwise.
    reply_size_untested: bool = False  # It stalled, and we cannot ask for small segments.
    lenient_tls: Tls | None = None  # After a failed handshake: with every version and cipher.
    nameless_tls: Tls | None = None  # And with no server name.
    attempts: list[HttpAttempt] = []  # The first request and its repeats.
    failed_to_connect: bool = False  # One of our connections did, and another worked.
    is_rate_limited: bool = False  # The repeats that failed are no fault.
