"""Comparing what was drawn with what was expected."""


def chi_squared(seen, weights):
    total = sum(seen.values())
    expected = {key: total * weight / sum(weights.values()) for key, weight in weights.items()}
    assert seen.keys() <= expected.keys()
    return sum((seen[key] - mean) ** 2 / mean for key, mean in expected.items())
