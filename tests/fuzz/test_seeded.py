"""The quick version of `python -m tests.fuzz`: the same targets, on seeded mutations."""

from random import Random

import pytest

from tests.fuzz.mutations import mutated
from tests.fuzz.targets import TARGETS


@pytest.mark.parametrize("name", TARGETS)
def test_a_parser_understands_its_seeds_and_raises_only_its_own_error(sealed, name):
    target, random = TARGETS[name], Random(name)
    seeds = target.seeds()
    assert [seed for seed in seeds if not target.parse(seed)] == []
    for _ in range(target.quick):
        target.feed(mutated(random.choice(seeds), random))
