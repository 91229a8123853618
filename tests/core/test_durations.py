import random
from contextlib import suppress

import pytest

from netscli.core.durations import parse_duration
from netscli.core.errors import InvalidInput


def test_lengths_of_time_are_read_as_people_type_them():
    typed = {"8h": 28_800, "90": 90, "200ms": 0.2, "1h30m": 5400, "0.5": 0.5, " 250 MS ": 0.25}
    typed |= {".5": 0.5, "1m30": 90, "2 days": 172_800, "hour": 3600}
    assert {text: parse_duration(text) for text in typed} == typed


@pytest.mark.parametrize("text", ["", "0", "ms", "-1", "nan", "inf", "1h30", "1ms5", "1.", "1 2"])
def test_what_is_no_length_or_could_be_two_is_refused(text):
    with pytest.raises(InvalidInput, match="is not a length of time"):
        parse_duration(text)


def test_any_text_is_a_length_or_invalid_input():
    chance = random.Random(4)
    for _ in range(2000):
        with suppress(InvalidInput):
            assert (
                parse_duration("".join(chance.choices("019.mshd -e²", k=chance.randrange(7)))) > 0
            )
