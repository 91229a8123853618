"""Intervals, waits and percentages, as people type them."""

import random

import pytest

from netscli.core.errors import InvalidInput
from netscli.features.ping import values


@pytest.mark.parametrize(
    ("text", "ms"),
    [("250", 250), ("0.2", 200), (".2", 200), ("1.0", 1000), ("0.2s", 200), (" 20 MS", 20),
     ("2s", 2000), ("1m", 60_000)],
)  # fmt: skip
def test_an_interval_is_milliseconds_unless_it_can_only_be_seconds(text, ms):
    assert values.parse_interval_ms(text) == ms


@pytest.mark.parametrize(
    ("read", "text", "said"),
    [
        (values.parse_interval_ms, "2", "write 2s"),
        (values.parse_interval_ms, "12.5", "12.5ms or 12.5s"),
        (values.parse_interval_ms, "0.001", "10 or more"),
        (values.parse_interval_ms, "s", "not an interval"),
        (values.parse_wait_ms, "1000", "like 500ms"),
        (values.parse_deadline_s, "0", "0.1 s or more"),
        (values.parse_percent, "101", "0 to 100"),
        (values.parse_percent, "nan", "0 to 100"),
        (values.parse_count, "0", "--forever"),
    ],
)
def test_a_doubtful_value_is_refused_with_the_way_to_write_it(read, text, said):
    with pytest.raises(InvalidInput, match=said):
        read(text)


def test_any_text_gives_a_value_in_range_or_an_explanation():
    chance = random.Random(19)
    least = {values.parse_interval_ms: 10, values.parse_wait_ms: 10, values.parse_count: 1}
    least |= {values.parse_deadline_s: 0.1, values.parse_percent: 0}
    for _ in range(1000):
        text = "".join(chance.choices("0019..mse%- \u0663\u00b2", k=chance.randrange(7)))
        for read, lowest in least.items():
            try:
                assert read(text) >= lowest, text
            except InvalidInput as error:
                assert str(error)
