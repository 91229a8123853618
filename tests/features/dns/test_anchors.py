"""Trust anchors as BIND's configuration has them."""

import pytest

from netscli.features.dns.anchors import parse_anchors

OLD = f'old.test. static-ds 1 13 2 "{"ab" * 32}";'
KEY = f'new.test. static-key 257 3 15 "{"A//B" * 10}AAA=";'


@pytest.mark.parametrize("comment", ["# {}", "// {}", "/* {} */", "/*\n{}\n*/"])
def test_an_anchor_in_a_comment_is_not_trusted(comment):
    anchors = parse_anchors(f"trust-anchors {{ {comment.format(OLD)}\n{KEY} }};", "f")
    assert list(map(str, anchors)) == ["new.test."]
