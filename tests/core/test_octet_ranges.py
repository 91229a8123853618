import pytest
from hypothesis import given
from hypothesis import strategies as st

from netscli.core.errors import InvalidInput
from netscli.core.targets import Span, each_target, parse_host, parse_target


@pytest.mark.parametrize(
    ("text", "targets"),
    [
        ("10.0.0.10,30", ["10.0.0.10", "10.0.0.30"]),
        ("10.0.0.*", ["10.0.0.0/24"]),
        ("'10.1.*.*'", ["10.1.0.0/16"]),
        ("10.0.1-2.1-5", ["10.0.1.1-5", "10.0.2.1-5"]),
        ("10.0.0.-2,250-", ["10.0.0.0-2", "10.0.0.250-255"]),
        ("10.0.0.1,3,10.0.1,2.9,nas", ["10.0.0.1", "10.0.0.3", "10.0.1.9", "10.0.2.9", "nas"]),
        ("10.0.0.5-20,10.0.1.0/24", ["10.0.0.5-20", "10.0.1.0/24"]),
        ("10.0.0.1,10.0.0.2:22,3com", ["10.0.0.1", "10.0.0.2:22", "3com"]),
        ("10.0.0.5-10.0.1.5", ["10.0.0.5-10.0.1.5"]),
        ("5,10.0.0.1", ["5", "10.0.0.1"]),
    ],
)
def test_octet_ranges_stand_beside_ordinary_lists(text, targets):
    assert each_target([text]) == targets


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("10.0.0.1,300", "has 300 for an octet"),
        ("10.0.0.1,010", "no leading zeros"),
        ("10.0.9-2.1", "Write 2-9"),
        ("10.*.*.1,3", "has 131,072 addresses"),
    ],
)
def test_bad_octet_ranges_are_refused(text, cause):
    with pytest.raises(InvalidInput, match=cause):
        each_target([text])


def test_octet_ranges_are_not_one_host():
    with pytest.raises(InvalidInput, match="is not one host"):
        parse_host("10.0.0.*")


OCTETS = st.sets(st.integers(0, 255), min_size=1, max_size=4)


@given(OCTETS, OCTETS)
def test_lists_of_octets_give_every_combination(thirds, fourths):
    text = f"10.0.{','.join(map(str, thirds))}.{','.join(map(str, fourths))}"
    found = set()
    for spec in map(parse_target, each_target([text])):
        span = spec if isinstance(spec, Span) else Span.of(spec.address)
        found |= {str(span.first + step) for step in range(span.size)}
    assert found == {f"10.0.{third}.{fourth}" for third in thirds for fourth in fourths}
