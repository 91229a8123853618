"""Files of certificate authorities, as people save and paste them."""

import ssl
from textwrap import indent

import pytest

from netscli.core.errors import InvalidInput
from netscli.core.system.trust import read_authorities
from tests.network import daemons


@pytest.fixture
def pem(alone):
    return daemons.certificate(alone, "ca.test").read_text().partition("-----BEGIN PRIVATE")[0]


def read(folder, data):
    (folder / "given.pem").write_bytes(data)
    return read_authorities(folder / "given.pem")


@pytest.mark.parametrize("line_end", ["\r\n", "\r", "\n    ", " ", "\xa0\n"])
def test_any_spacing_gives_the_same_certificates(tmp_path, pem, line_end):
    assert read(tmp_path, (pem + pem.replace("\n", line_end)).encode()) == pem * 2


def test_a_certificate_that_is_commented_out_is_not_trusted(tmp_path, pem):
    assert read(tmp_path, (indent(pem, "# ") + pem).encode()) == pem


def test_a_damaged_or_binary_certificate_is_named(tmp_path, pem):
    with pytest.raises(InvalidInput, match=r"Certificate 2 of .* is cut short"):
        read(tmp_path, (pem + pem[:200]).encode())
    with pytest.raises(InvalidInput, match=r"Save it as PEM .* not DER"):
        read(tmp_path, ssl.PEM_cert_to_DER_cert(pem))
