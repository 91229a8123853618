"""The rules for DHCP: leases that are refused, requests with no answer, and rival servers."""

from collections import OrderedDict

from msgspec import Struct

from netscli.core.capture.analysis.finding_counter import MS, SECOND, FindingCounter, duration
from netscli.core.capture.headers import Headers
from netscli.core.protocols import dhcp
from netscli.core.protocols.dhcp import ACK, DECLINE, DISCOVER, OFFER, DhcpMessage, DhcpOffer
from netscli.core.text import capped

REQUEST, NAK = 3, 6
ERROR_MESSAGE, RAPID_COMMIT = 56, 80
COPY_WITHIN = 500 * MS  # A relay's copy comes sooner than this, and a client's next try later.
ANSWER_TIMEOUT = 4 * SECOND  # dnsmasq pings an address for 3 s before it offers it.
RETRIED_TIMEOUT = 2 * SECOND  # For a client that has asked three times.
OUTAGE = 10 * SECOND  # Tries that went on this long are reported though an answer came at last.
# A later message begins anew. A REQUEST's limit is below the shortest time between renewals.
RETRY_WITHIN = {DISCOVER: 130 * SECOND, REQUEST: 30 * SECOND}
MAX_CLIENTS, MAX_TRIES, MAX_OFFERS, MAX_PAIRS = 10_000, 32, 4, 16


class _Tries(Struct, gc=False):
    """One question that a client keeps asking."""

    type: int
    first_at: int
    last_at: int
    frames: list[int]
    may_be_ignored: bool  # A server that has no record of a rebooted client stays silent.
    answer_would_show: bool  # A unicast answer passes by a capture on any other switch port.


class _Refusal(Struct, gc=False):
    subject: str
    time: int
    frame: int


class _Client(Struct, gc=False):
    mac: str
    transaction: bytes = b""
    offers: tuple[DhcpOffer, ...] = ()  # In this transaction.
    wanted: str | None = None
    tries: _Tries | None = None
    refusal: _Refusal | None = None  # Held until it is known whether a lease followed.
    declined_at: int = -SECOND
    was_answered: bool = False


class DhcpRules:
    def __init__(self, counter: FindingCounter) -> None:
        self.unjudged = self.dropped = 0
        self.agreeing: set[str] = set()  # Pairs of servers that gave the same settings.
        self._findings = counter
        self._clients: OrderedDict[str, _Client] = OrderedDict()  # The longest silent first.

    def see(self, packet: Headers, payload: bytes, now: int, frame: int) -> None:
        if not (message := dhcp.parse_message(payload)) or not message.client_mac:
            return
        client = self._client(message.client_mac, now)
        if message.transaction != client.transaction:
            client.transaction, client.offers = message.transaction, ()
        if message.operation == dhcp.BOOTREPLY:
            # An offer that was cut short seems to lack settings.
            self._reply(client, message, packet, len(payload) == packet.payload_length, now, frame)
        elif message.type in (DISCOVER, REQUEST):
            self._request(client, message, bool(payload[10] & 0x80), now, frame)
        elif message.type == DECLINE and now - client.declined_at >= COPY_WITHIN:
            client.declined_at = now
            address = _first(message, dhcp.REQUESTED_ADDRESS) or "its address"
            server = _first(message, dhcp.SERVER_ID) or "the server"
            subject = f"{client.mac} declined {address} from {server}"
            self._findings.add("dhcp_declined", frame, subject)

    def finish(self, now: int) -> None:
        for client in self._clients.values():
            self._report_refusal(client)
            self._judge_silence(client, now)

    def _client(self, mac: str, now: int) -> _Client:
        client = self._clients.pop(mac, None) or _Client(mac)
        if len(self._clients) >= MAX_CLIENTS:
            oldest = self._clients.popitem(last=False)[1]
            self.dropped += bool(oldest.tries)
            self._report_refusal(oldest)
            self._judge_silence(oldest, now)
        self._clients[mac] = client
        return client

    def _request(
        self, client: _Client, message: DhcpMessage, wants_broadcast: bool, now: int, frame: int
    ) -> None:
        client.wanted = _first(message, dhcp.REQUESTED_ADDRESS) or message.client_address
        chose_server = dhcp.SERVER_ID in message.options
        if tries := client.tries:
            if tries.type == message.type and now - tries.last_at < RETRY_WITHIN[tries.type]:
                if now - tries.last_at >= COPY_WITHIN:
                    tries.last_at = now
                    tries.frames.append(frame)
                if len(tries.frames) == MAX_TRIES:
                    self._judge_silence(client, now)
                return
            if tries.type == DISCOVER and message.type == REQUEST:  # It must have had an offer.
                self._answered(client, now)
            elif not tries.may_be_ignored:
                self._judge_silence(client, now)
        client.tries = _Tries(
            message.type,
            now,
            now,
            [frame],
            may_be_ignored=message.type == REQUEST and not (chose_server or message.client_address),
            answer_would_show=client.was_answered
            or (
                wants_broadcast and message.type == DISCOVER and RAPID_COMMIT not in message.options
            ),
        )

    def _reply(
        self,
        client: _Client,
        message: DhcpMessage,
        packet: Headers,
        is_whole: bool,
        now: int,
        frame: int,
    ) -> None:
        offer = dhcp.offer_in(message, packet.source, packet.ethernet_source)
        if message.type == OFFER and not offer:  # A PXE boot server, which leases nothing.
            return
        client.was_answered = True
        self._answered(client, now)
        if message.type == NAK:
            self._refuse(client, message, packet, now, frame)
        elif offer and message.type in (OFFER, ACK):
            if message.type == ACK:
                self._report_refusal(client, f", which then got {offer.address}")
            if is_whole:
                self._compare(client, offer, frame)

    def _refuse(
        self, client: _Client, message: DhcpMessage, packet: Headers, now: int, frame: int
    ) -> None:
        server = _first(message, dhcp.SERVER_ID) or packet.source
        reason = message.options.get(ERROR_MESSAGE, b"").rstrip(b"\0").decode(errors="replace")
        because = f' ("{capped(reason, 80)}")' if reason else ""
        subject = f"{server} refused {client.wanted or 'an address'}{because} to {client.mac}"
        held = client.refusal
        if not (held and held.subject == subject and now - held.time < COPY_WITHIN):
            self._report_refusal(client)
            client.refusal = _Refusal(subject, now, frame)

    def _report_refusal(self, client: _Client, outcome: str = "") -> None:
        if refusal := client.refusal:
            client.refusal, subject = None, refusal.subject + outcome
            self._findings.add("dhcp_refused", refusal.frame, subject, time=refusal.time)

    def _compare(self, client: _Client, offer: DhcpOffer, frame: int) -> None:
        if len(client.offers) == MAX_OFFERS or any(
            _same_server(offer, earlier) for earlier in client.offers
        ):
            return
        rivals = [earlier for earlier in client.offers if _settings(earlier) != _settings(offer)]
        if rivals:
            subject = ", but ".join(sorted(map(_described, (rivals[0], offer))))
            self._findings.add("dhcp_multiple_servers", frame, subject)
        elif client.offers and len(self.agreeing) < MAX_PAIRS:
            servers = sorted({client.offers[0].server, offer.server})
            if len(servers) > 1:
                self.agreeing.add(" and ".join(servers))
        client.offers += (offer,)

    def _answered(self, client: _Client, now: int) -> None:
        tries, client.tries = client.tries, None
        if tries and tries.last_at - tries.first_at >= OUTAGE:
            del tries.frames[-1]
            waited = duration(now - tries.first_at)
            self._report_tries(client, tries, f"answered only after {waited}")

    def _judge_silence(self, client: _Client, now: int) -> None:
        tries, client.tries = client.tries, None
        if not tries:
            return
        count, waited = len(tries.frames), now - tries.first_at
        # A client that asks again has heard nothing, whatever the capture could see.
        is_unheard = count > 1 or (tries.answer_would_show and not tries.may_be_ignored)
        if is_unheard and waited >= (RETRIED_TIMEOUT if count > 2 else ANSWER_TIMEOUT):
            self._report_tries(client, tries, "")
        else:
            self.unjudged += 1

    def _report_tries(self, client: _Client, tries: _Tries, outcome: str) -> None:
        asked = "DISCOVER" if tries.type == DISCOVER else "REQUEST"
        subject = f"{asked} from {client.mac}{outcome and ', '}{outcome}"
        self._findings.add_all("dhcp_unanswered", tries.frames, subject, tries.first_at)


def _first(message: DhcpMessage, option: int) -> str | None:
    return next(iter(message.addresses(option)), None)


def _same_server(one: DhcpOffer, other: DhcpOffer) -> bool:
    """Two home routers may have one address. A relay's copy has another MAC too."""
    return one.server == other.server and bool(one.mac == other.mac or one.relay or other.relay)


def _settings(offer: DhcpOffer) -> object:
    """A failover pair agrees on these, though each server offers an address of its own."""
    return offer.subnet, set(offer.routers), set(offer.dns_servers)


def _described(offer: DhcpOffer) -> str:
    where = f"through relay {offer.relay}" if offer.relay else offer.mac
    return (
        f"{offer.server}{f' ({where})' if where else ''} gives {offer.subnet or 'no netmask'}, "
        f"router {' '.join(offer.routers) or 'none'}, DNS {' '.join(offer.dns_servers) or 'none'}"
    )
