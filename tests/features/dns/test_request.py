"""dig's spellings, and files of trust anchors."""

from contextlib import suppress

import dns.name
import pytest
from hypothesis import given
from hypothesis import strategies as st

from netscli.core.errors import InvalidInput
from netscli.features.dns.anchors import IANA_ROOT, parse_anchors
from netscli.features.dns.request import request_of
from netscli.features.dns.spec import LookupArgs

DIGEST = "ab" * 32


def read(line, **flags):
    return request_of(LookupArgs(targets=line.split(), **flags))


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("mx", {"mx": []}),
        ("mx @ns +short", {"mx": []}),
        ("ns mx", {"ns": ["MX"]}),
        ("mx. a.test", {"mx.": [], "a.test": []}),
        ("a.test MX", {"a.test": ["MX"]}),
        ("mx IN a.test", {"a.test": ["MX"]}),
        ("a.test type65 65 https", {"a.test": ["HTTPS"] * 3}),
        ("a.test 65280", {"a.test": ["TYPE65280"]}),
        ("a.test b.test mx", {"a.test": ["MX"], "b.test": ["MX"]}),
        ("a.test a b.test mx txt", {"a.test": ["A"], "b.test": ["MX", "TXT"]}),
    ],
)
def test_names_and_types_are_told_apart(line, meant):
    assert {subject.host: subject.types for subject in read(line).subjects} == meant


def test_with_a_type_flag_a_word_like_a_type_is_a_name():
    assert [subject.host for subject in read("mx ns", record_type="a").subjects] == ["mx", "ns"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("a.test +nssearch", "'+nssearch' is not an option"),
        ("a.test +time=2", "--timeout"),
        ("a.test +noall", "Add +answer"),
        ("a.test +tls +https", "not both"),
        ("a.test @", "needs a server"),
        ("+short @ns", "give a name"),
        ("a.test axfr", "zone transfer"),
        ("a.test 70000", "not a record type"),
        ("a.test " * 257, "the limit is 256"),
    ],
)
def test_what_is_not_taken_is_named(line, message):
    with pytest.raises(InvalidInput) as refusal:
        read(line)
    assert message in str(refusal.value)


@given(st.permutations(["a.test", "MX", "in", "@ns:53", "+short", "+tcp", "+tls", "+norec"]))
def test_the_order_of_the_words_does_not_matter(words):
    assert read(" ".join(words)) == read("a.test mx @ns:53 +short +tls +norecurse")


@given(
    st.lists(st.sampled_from(["+", "@", "type", "0", "mx", "=", "²", " "]) | st.text(), max_size=6)
)
def test_no_option_or_server_is_taken_for_a_name(parts):
    with suppress(InvalidInput):
        subjects = read("".join(parts)).subjects
        assert not any(subject.host.startswith(("+", "@")) for subject in subjects)


@pytest.mark.parametrize(
    "text",
    [
        f"a.test. IN DS 7 13 2 {DIGEST}",
        f"; a comment\r\n  A.TEST 60 ds 7 13 2 (\r\n {DIGEST.upper()} )\r\n",
        f'#\ntrust-anchors {{\n "a.test." static-ds 7 13 2 "{DIGEST[:9]}\n {DIGEST[9:]}";\n}};',
    ],
)
def test_an_anchor_is_read_as_people_save_it(text):
    ((name, (ds,)),) = parse_anchors(text, "file").items()
    assert (name, ds.to_text()) == (dns.name.from_text("a.test"), f"7 13 2 {DIGEST}")


@given(st.integers(0, 90), st.text(max_size=5) | st.sampled_from(["$INCLUDE x\n", "(", "\\"]))
def test_a_damaged_anchor_is_read_or_refused(place, damage):
    with suppress(InvalidInput):
        assert parse_anchors(IANA_ROOT[:place] + damage + IANA_ROOT[place:], "file")
