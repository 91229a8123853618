"""What is wrong with a chain of certificates."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime

from msgspec import Struct

from netscli.core.identify.certificates import MALFORMED
from netscli.core.protocols.errors import BadCertificate
from netscli.core.text import counted, some_of
from netscli.features.tls.chain import ParsedCertificate, SentChain, parse
from netscli.features.tls.evidence import TlsEvidence
from netscli.features.tls.results import Severity, TlsCode, TlsFinding

SMALLEST_KEY_BITS = {"RSA": 2048, "DSA": 2048, "EC": 224}  # OpenSSL's security level 2.
NOT_SENT = -1  # The position of a certificate that came from this machine's store.
_WEAK_DIGEST = re.compile(r"md[245]|sha1(?![0-9])", re.I)


class CertificateRules(Struct, frozen=True):
    evidence: TlsEvidence
    chain: SentChain
    now: datetime
    warn_days: int

    def relied_on(self) -> list[ParsedCertificate]:
        """The certificates that a client uses, with any that it takes from its own store.

        Servers go on sending expired cross-signatures, which a client that trusts them ignores.
        """
        verified = self._verified()
        if not self.evidence.trusted:
            return self.chain.path
        return [step for step in verified or self.chain.path if step.is_in_date(self.now)]

    def findings(self) -> Iterator[TlsFinding]:
        for row in self.chain.rows:
            if row.error:
                yield TlsFinding(
                    "malformed_certificate",
                    f"Certificate {row.position} cannot be parsed, so it was not checked: "
                    f"{row.error}.",
                    "warning" if self.evidence.trusted else "error",
                    "Have it issued again.",
                    row.position,
                )
        if self.chain.path:
            relied_on = self.relied_on()
            from_store = [step for step in relied_on if step.row.position == NOT_SENT]
            for certificate in (*self.chain.parsed, *from_store):
                yield from self._dates(certificate, is_relied_on=certificate in relied_on)
            yield from self._name()
            yield from self._layout()
            for certificate in self.chain.path:
                yield from self._strength(certificate)
        yield from self._trust()

    def _verified(self) -> list[ParsedCertificate]:
        sent = {certificate.der: certificate for certificate in reversed(self.chain.parsed)}
        verified = []
        for der in self.evidence.verified_chain:
            with suppress(*MALFORMED):
                verified.append(sent.get(der) or parse(der, NOT_SENT, self.now))
        return verified if verified[:1] == self.chain.path[:1] else []

    def _called(self, certificate: ParsedCertificate) -> str:
        if certificate is self.chain.path[0]:
            return "The server's certificate"
        if certificate.row.position == NOT_SENT:
            return f"The authority {certificate.name}, in the trust store,"
        return f"Certificate {certificate.row.position} ({certificate.name})"

    def _dates(self, certificate: ParsedCertificate, *, is_relied_on: bool) -> Iterator[TlsFinding]:
        called, days_left = self._called(certificate), certificate.row.days_left or 0
        first = certificate.certificate.not_valid_before_utc
        last = certificate.certificate.not_valid_after_utc
        severity: Severity = "error" if is_relied_on else "warning"
        unused = "" if is_relied_on else " This machine does not rely on it."
        if self.now > last:
            summary = f"{called} expired on {last:%Y-%m-%d %H:%M} UTC.{unused}"
            next_step = "Renew it." if is_relied_on else "Stop sending it."
            yield _finding("expired", summary, severity, next_step, certificate)
        elif self.now < first:
            summary = f"{called} is not valid until {first:%Y-%m-%d %H:%M} UTC.{unused}"
            next_step = "Check the clocks of this machine and of the issuer."
            yield _finding("not_yet_valid", summary, severity, next_step, certificate)
        elif is_relied_on and days_left < self.warn_days:
            left = counted(days_left, "day") if days_left else "less than a day"
            summary = f"{called} expires in {left}, on {last:%Y-%m-%d %H:%M} UTC."
            yield _finding("expires_soon", summary, "warning", "Renew it.", certificate)

    def _name(self) -> Iterator[TlsFinding]:
        leaf, name = self.chain.path[0], self.evidence.client.server.name
        if self._fault == "name_mismatch" or not (self.evidence.trusted or leaf.is_for(name)):
            yield _finding(
                "name_mismatch",
                f"The certificate is for {some_of(leaf.row.names) or leaf.name}, not {name}.",
                "error",
                "Use a name that it lists, as with --sni, or issue one that includes this one.",
                leaf,
            )
        elif not leaf.row.names:
            yield _finding(
                "no_alternative_names",
                "The certificate has its name only in its subject, which browsers ignore.",
                "warning",
                "Issue one with a subjectAltName.",
                leaf,
            )

    @property
    def _fault(self) -> str | None:
        rejection = self.evidence.rejection
        return rejection.fault if isinstance(rejection, BadCertificate) else None

    def _trust(self) -> Iterator[TlsFinding]:
        path, evidence = self.chain.path, self.evidence
        if path and path[0].row.self_signed:
            # If it is trusted, a fault in its name or dates is all that the system reports.
            if not (evidence.trusted or self._fault in ("expired", "name_mismatch")):
                yield _finding(
                    "self_signed",
                    "The certificate is self-signed.",
                    "error",
                    "Get one from an authority. Or check its fingerprint, save it with --pem, "
                    "and trust that file.",
                    path[0],
                )
            return
        if self._fault == "untrusted" or (self._fault and not path):
            top = f" The chain leads to {path[-1].row.issuer}." if path else ""
            yield TlsFinding(
                "untrusted",
                f"The certificate is not trusted here: {evidence.rejection}.{top}",
                "error",
                "If that is a private root, name its certificate with --ca-file. If it is an "
                "intermediate, have the server send it.",
            )
        elif self._fault == "expired" and all(step.is_in_date(self.now) for step in path):
            yield TlsFinding(
                "expired",
                f"An authority in the trust store is outside its dates: {evidence.rejection}.",
                "error",
                "Update the trust store, or renew that authority.",
            )
        if len(path) == 1:
            yield from self._missing_intermediate(path[0])

    def _missing_intermediate(self, leaf: ParsedCertificate) -> Iterator[TlsFinding]:
        if not self._lacks_intermediate(leaf):
            return
        missing = f"The server does not send the certificate of its issuer, {leaf.row.issuer}."
        next_step = "Have the server send its whole chain, as in fullchain.pem."
        if self.evidence.trusted:
            summary = f"{missing} This machine has it or fetched it, but other clients may not."
            yield _finding("missing_intermediate", summary, "warning", next_step, leaf)
        else:
            summary = f"{missing} Clients need it, unless it is a root that they trust."
            yield _finding("missing_intermediate", summary, "error", next_step, leaf)

    def _lacks_intermediate(self, leaf: ParsedCertificate) -> bool:
        evidence = self.evidence
        if evidence.trusted and (above := self._verified()[1:]):
            return not above[0].row.self_signed
        if evidence.by_openssl:
            return self._fault == "untrusted" and "local issuer" in str(evidence.rejection)
        # macOS and Windows fetch an issuer from the URL in the leaf, and do not say that they did.
        return self._fault == "untrusted" or bool(evidence.trusted and leaf.names_its_issuers_url)

    def _layout(self) -> Iterator[TlsFinding]:
        path = self.chain.path
        positions = [step.row.position for step in path]
        if positions != sorted(positions):
            yield TlsFinding(
                "wrong_order",
                "The chain is in the wrong order, which strict clients refuse.",
                "warning",
                f"Send it in the order {', '.join(map(str, positions))}: each signed by the next.",
            )
        for certificate in self.chain.parsed:
            if certificate in path[1:] and certificate.row.self_signed:
                reason = "is a root, which clients must have already"
            elif certificate in path:
                continue
            elif any(step.der == certificate.der for step in path):
                reason = "is sent twice"
            else:
                reason = "is not part of the chain from the server's certificate"
            summary = f"{self._called(certificate)} {reason}."
            yield _finding(
                "superfluous_certificate", summary, "warning", "Stop sending it.", certificate
            )

    def _strength(self, certificate: ParsedCertificate) -> Iterator[TlsFinding]:
        row, called = certificate.row, self._called(certificate)
        severity: Severity = "warning" if self.evidence.trusted else "error"
        if row.key and row.key_bits and row.key_bits < SMALLEST_KEY_BITS.get(row.key.split()[0], 0):
            summary = f"{called} has a weak key: {row.key}."
            next_step = "Replace it with one of 2048-bit RSA or 256-bit ECDSA."
            yield _finding("weak_key", summary, severity, next_step, certificate)
        is_root = row.self_signed and certificate is not self.chain.path[0]  # Nobody checks it.
        if _WEAK_DIGEST.search(row.signature or "") and not is_root:
            summary = f"{called} has a weak signature: {row.signature}."
            next_step = "Have it signed again with SHA-256."
            yield _finding("weak_signature", summary, severity, next_step, certificate)


def _finding(
    code: TlsCode, summary: str, severity: Severity, next_step: str, about: ParsedCertificate
) -> TlsFinding:
    position = about.row.position
    return TlsFinding(
        code, summary, severity, next_step, None if position == NOT_SENT else position
    )
