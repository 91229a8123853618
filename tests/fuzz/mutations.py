"""Changes to an input that need no coverage to guide them."""

import json
import re
from contextlib import suppress

# What int(), urlsplit(), paths, codecs and JSON decoders are known to refuse.
AWKWARD_BYTES = (
    *(bytes([byte]) for byte in b"\0\xff\x80\n\r \t[]%:/.,-\"'\\#=@~*"),
    *(word.encode() for word in ("²", "٣", "İ", "\u2100", "\u2028", "\ufeff", "\\ud800", "1e999")),
    b"\xff" * 4, bytes(4), b"9" * 20, b"9" * 4400, b"0" * 4400, b"a" * 300, b"[" * 1100,
)  # fmt: skip
AWKWARD_VALUES = (
    None, True, 0, -1, 2**31, 2**64, 10**400, 1.5, 1e308, "", " ", "\0", "²", "nan", "inf", "-1",
    "9" * 4400, "[" * 1100, "a" * 300, "~nobody-here", "::", "http://[", [], [None], [[]], [{}], {},
    {"": None},
)  # fmt: skip


def mutated(data, random):
    if data[:1] in (b"{", b"[") and random.random() < 0.7:
        with suppress(ValueError, RecursionError):
            return json.dumps(_with_another_value(json.loads(data), random)).encode()
    for _ in range(random.randint(1, 3)):
        start = random.randint(0, len(data))
        end = start + random.choice((0, 1, 1, 1, 2, 4, 16, len(data)))
        others = (b"", random.randbytes(1), random.choice(AWKWARD_BYTES), data[start:end] * 2)
        data = data[:start] + random.choice(others) + data[end:]
    return data


def _with_another_value(value, random):
    if not value or not isinstance(value, dict | list) or random.random() < 0.1:
        return random.choice(AWKWARD_VALUES)
    key = random.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if random.random() < 0.1:
        del value[key]
    else:
        value[key] = _with_another_value(value[key], random)
    return value


def stretched(data, size, random):
    """One part of the input, repeated until it has that size: what a slow algorithm shows on."""
    edges = [0, *(match.end() for match in re.finditer(rb"\w+|\W", data))]
    first = random.randrange(len(edges))
    start, end = edges[first], edges[min(first + random.randint(1, 6), len(edges) - 1)]
    line = random.choice(data.splitlines(keepends=True))
    part = random.choice((data[start:end], data[start:end], line, *random.choices(AWKWARD_BYTES)))
    part = part or b" "
    rest = random.choice((data[start:], data[start:], b"", b"\0"))
    return data[:start] + part * (max(size - len(data), 0) // len(part)) + rest
