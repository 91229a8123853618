import random
from pathlib import Path

import pymanuf
import pytest

from netscli.core.identify.vendors import is_locally_administered, vendor_of


@pytest.mark.parametrize(
    ("mac", "vendor"),
    [
        ("00:00:00:00:00:01", "Xerox Corporation"),  # The first line.
        ("00:00:0c:12:34:56", "Cisco Systems, Inc"),
        ("00:55:DA:1F:FF:FF", "KoolPOS Inc."),  # 28 bits.
        ("00:1B:C5:00:1F:FF", "OpenRB.com, Direct SIA"),  # 36 bits.
        ("FD:FF:FF:FF:FF:FF", None),  # After the last line.
        ("02:00:0C:12:34:56", None),
    ],
)
def test_a_mac_has_the_vendor_of_its_longest_prefix(mac, vendor):
    assert vendor_of(mac) == vendor


def test_the_search_agrees_with_pymanuf():
    text = Path(pymanuf.__file__).with_name("manuf.txt").read_text(encoding="utf-8")
    prefixes = [line.split()[0] for line in text.splitlines() if line[:1] not in ("", "#")]
    assert prefixes == sorted(prefixes)
    dice = random.Random(1)
    macs = [f"{prefix}:12:34:56"[:17] for prefix in (*dice.sample(prefixes, 3000), prefixes[-1])]
    macs += [dice.randbytes(6).hex(":") for _ in range(1000)]
    for mac in macs:
        if not is_locally_administered(mac):
            assert (vendor_of(mac) or "unknown") == pymanuf.lookup(mac).strip(), mac
