"""Certificates of any shape, and what openssl says of a server."""

import re
import ssl
import subprocess
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

NAME = "app.test"
PEM = serialization.Encoding.PEM


@dataclass
class Issued:
    certificate: x509.Certificate
    key: ec.EllipticCurvePrivateKey

    @property
    def pem(self):
        return self.certificate.public_bytes(PEM).decode()

    @property
    def secret(self):
        form, plain = serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        return self.key.private_bytes(PEM, form, plain).decode()


def issue(name, issuer=None, *, ca=False, days=(-10, 400), key=None, names=None):
    key, now = key or ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, name)])
    above = issuer.certificate.subject if issuer else subject
    builder = (
        x509.CertificateBuilder(above, subject, key.public_key(), x509.random_serial_number())
        .not_valid_before(now + timedelta(days=days[0]))
        .not_valid_after(now + timedelta(days=days[1], hours=12))
        .add_extension(x509.BasicConstraints(ca, None), critical=True)
    )
    if not ca and (names := [name] if names is None else names):
        listed = x509.SubjectAlternativeName(map(x509.DNSName, names))
        builder = builder.add_extension(listed, critical=False)
    return Issued(builder.sign(issuer.key if issuer else key, hashes.SHA256()), key)


def bundle(*chain):
    """As a server reads it: the certificates, then the first one's key."""
    return "".join(issued.pem for issued in chain) + chain[0].secret


def openssl(*arguments, typed=""):
    command = ["openssl", *map(str, arguments)]
    return subprocess.run(
        command, input=typed, capture_output=True, text=True, errors="replace", timeout=20
    ).stdout


def s_client(address, *options):
    return openssl("s_client", "-connect", address, "-servername", NAME, *options)


def certificates_in(text):
    blocks = re.findall(r"-----BEGIN CERTIFICATE-----.*?-----END CERTIFICATE-----", text, re.DOTALL)
    return [ssl.PEM_cert_to_DER_cert(block) for block in blocks]


def versions_by_openssl(address, *options):
    flags = {"TLSv1": "-tls1", "TLSv1.1": "-tls1_1", "TLSv1.2": "-tls1_2", "TLSv1.3": "-tls1_3"}
    lenient = ("-cipher", "ALL:@SECLEVEL=0", *options)
    return [
        version
        for version, flag in flags.items()
        if re.search(r"Cipher is [A-Z]", s_client(address, flag, *lenient))
    ]
