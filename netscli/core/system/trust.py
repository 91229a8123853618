"""The certificate authorities that this machine trusts."""

import os
import re
import ssl
from pathlib import Path

from netscli.core.debug_log import DebugLog
from netscli.core.errors import InvalidInput
from netscli.core.system import backend
from netscli.core.text import read_saved_text

log = DebugLog(__name__)

_BEGIN = re.compile(r"-----BEGIN ((?:TRUSTED |X509 )?CERTIFICATE)-----([\sA-Za-z0-9+/=]*)")


def read_authorities(path: Path) -> str:
    """Read once, before anything is sent. `ssl` would refuse a bundle's comments and indents."""
    text = read_saved_text(path, errors="replace", save_as="PEM (Base-64), not DER or PKCS #12")
    text = "\n".join(line.partition("#")[0] for line in text.splitlines())
    pem = ""
    for number, block in enumerate(_BEGIN.finditer(text), 1):
        label, body = block.groups()
        if not text.startswith(end := f"-----END {label}-----", block.end()):
            raise InvalidInput(
                f"Certificate {number} of {path} is cut short or damaged. Copy it again."
            )
        pem += "\n".join([f"-----BEGIN {label}-----", *body.split(), end, ""])
    try:
        _load(ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT), pem)
    except (ssl.SSLError, ValueError):
        raise InvalidInput(
            f"{path} holds no certificate that can be read. Give the authority's, in PEM."
        ) from None
    return pem


def client_context(authorities: str | None = None) -> ssl.SSLContext:
    """Verifies by these authorities, else by SSL_CERT_FILE or SSL_CERT_DIR, else by the system."""
    uses_openssl = bool(authorities) or _openssl_has_the_store()
    log.debug("verifying certificates with %s", "OpenSSL" if uses_openssl else "truststore")
    if uses_openssl:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        if authorities:
            _load(context, authorities)
        else:
            context.load_default_certs()
    else:
        import truststore

        context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN  # A trusted intermediate will do.
    return context


def _load(context: ssl.SSLContext, pem: str) -> None:
    if "BEGIN TRUSTED" not in pem:
        context.load_verify_locations(cadata=pem)
        return
    # These also say what each is trusted or distrusted for. `ssl` reads them only from a file.
    from tempfile import TemporaryDirectory

    with TemporaryDirectory() as folder:
        (path := Path(folder, "authorities.pem")).write_text(pem, encoding="ascii")
        context.load_verify_locations(path)


def _openssl_has_the_store() -> bool:
    """OpenSSL cannot read macOS's keychain, nor the roots that Windows fetches on demand."""
    if os.environ.get("SSL_CERT_FILE") or os.environ.get("SSL_CERT_DIR"):
        return True  # truststore would miss a folder, and a certificate that is not a CA's.
    # A Python built for another Linux distribution has default paths that do not exist here.
    paths = ssl.get_default_verify_paths()
    return backend.SYSTEM == "linux" and bool(paths.cafile or paths.capath)
