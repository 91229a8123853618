"""Quantities in words."""

import pytest

from netscli.core.text import bit_rate


@pytest.mark.parametrize(
    ("mbps", "text"),
    [
        (0, "0 bit/s"),
        (0.0004, "400 bit/s"),
        (0.03472, "34.7 kbit/s"),
        (4.794, "4.79 Mbit/s"),
        (100, "100 Mbit/s"),
        (941.4, "941 Mbit/s"),
        (999.6, "1 Gbit/s"),
        (2353, "2.35 Gbit/s"),
        (10_000, "10 Gbit/s"),
    ],
)
def test_a_rate_has_three_digits_and_the_unit_that_suits_it(mbps, text):
    assert bit_rate(mbps) == text
