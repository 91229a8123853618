"""A small network to break, with a private certificate authority."""

import ssl
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from functools import cached_property

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import decode_dss_signature

from netscli.core.budget import Budget
from netscli.core.policy import Policy
from netscli.core.run import Run
from netscli.features.diagnose.diagnosis import diagnose
from tests.network import daemons, seal
from tests.network.hosts import Switch
from tests.network.paths import Chain

LAN_IP, FAR_IP, FAR_IPV6 = "10.71.0.10", "10.70.2.2", "fd70:2::2"
# Every scenario resolves through these files, so that several can run side by side.
FIRST_RESOLVER, SECOND_RESOLVER = "10.70.1.2", "10.70.0.2"
RESOLV_CONF = f"nameserver {FIRST_RESOLVER}\nnameserver {SECOND_RESOLVER}\n"
HOSTS = f"127.0.0.1 localhost\n::1 localhost\n{FAR_IP} app.test dual.test\n{FAR_IPV6} dual.test\n"


@contextmanager
def name_files():
    with seal.rewritten("/etc/resolv.conf", RESOLV_CONF), seal.rewritten("/etc/hosts", HOSTS):
        yield


def read_request(connection):
    """The head of an HTTP request, or None if the client gave up first."""
    request = b""
    while b"\r\n\r\n" not in request:
        if not (more := connection.recv(65_536)):
            return None
        request += more
    return request


class Site:
    """A client with a LAN of its own, and two routers between it and a server."""

    def __init__(self, spare, authority, mtus=None):
        self.spare, self.authority = spare, authority
        self.chain = Chain(spare, 2, mtus)
        self.client, self.server = self.chain.client, self.chain.server
        self.gateway, self.edge = self.chain.routers

    @cached_property
    def switch(self):
        switch = self.spare(Switch)
        switch.plug(self.client, "10.71.0.2/24", interface="lan")
        return switch

    def neighbour(self):
        host = self.spare("neighbour")
        self.switch.plug(host, f"{LAN_IP}/24")
        return host

    def web(self, host=None, *, port=80, status="200 OK", size=20, headers="", pem=None):
        def talk(connection):
            if pem:
                context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
                context.load_cert_chain(pem)
                connection = context.wrap_socket(connection, server_side=True)
            with connection:
                if not (request := read_request(connection)):
                    return
                self.requests.append(request)
                head = f"HTTP/1.1 {status}\r\n{headers}Content-Length: {size}\r\n\r\n"
                connection.sendall(head.encode() + b"x" * size)

        self.requests = []
        (host or self.server).serve_tcp(port, talk)
        if pem:
            return f"https://app.test:{port}/"
        return f"http://{LAN_IP if host else FAR_IP}:{port}/"

    def dns(self, *hosts):
        for host in hosts:
            daemons.dnsmasq(host, "--local=/test/", f"--host-record=wiki.test,{FAR_IP}")

    def why(self, target, *, root=True, policy=None):
        with self.client.entered():
            run = Run(policy or Policy(), Budget(256))
            if root:
                return diagnose(target, run).value
            with seal.without_privileges():
                return diagnose(target, run).value


class Authority:
    """A private CA. Name `path` in SSL_CERT_FILE to trust it."""

    def __init__(self, folder):
        self._key = ec.generate_private_key(ec.SECP256R1())
        root = self._sign("Test CA", self._key, 30, x509.BasicConstraints(True, None))
        self.path = folder / "authority.pem"
        self.path.write_bytes(root)

    def issue(self, host, name, days_left=30):
        key = ec.generate_private_key(ec.SECP256R1())
        signed = self._sign(name, key, days_left, x509.SubjectAlternativeName([x509.DNSName(name)]))
        secret = key.private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.PKCS8,
            serialization.NoEncryption(),
        )
        return host.write("issued.pem", (signed + secret).decode())

    def _sign(self, name, key, days_left, extension):
        issuer, subject = (
            x509.Name.from_rfc4514_string(f"CN={each}") for each in ("Test CA", name)
        )
        expiry = datetime.now(UTC) + timedelta(days=days_left)
        builder = (
            x509.CertificateBuilder(issuer, subject, key.public_key(), x509.random_serial_number())
            .not_valid_before(expiry - timedelta(days=365))
            .not_valid_after(expiry)
            .add_extension(extension, critical=False)
        )
        while True:
            certificate = builder.sign(self._key, hashes.SHA256())
            # Wine rejects the 1 signature in 128 whose r or s begins with a zero byte.
            if min(decode_dss_signature(certificate.signature)).bit_length() > 248:
                return certificate.public_bytes(serialization.Encoding.PEM)
