"""A limit on the depth of decoded JSON, since whatever reads or prints it recurses."""


def is_too_deep(value: object, most_levels: int) -> bool:
    level = [value]
    for _ in range(most_levels):
        level = [
            inner
            for outer in level
            if isinstance(outer, list | dict)
            for inner in (outer.values() if isinstance(outer, dict) else outer)
        ]
        if not level:
            return False
    return True
