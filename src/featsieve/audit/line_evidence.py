"""Whether a line tells the class: by being there, or by the value of its field."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from math import lgamma, log
from typing import Any

from featsieve.audit.grouping import agreement, repeats
from featsieve.target.classes import coded

_CHANCE = log(1e-6)  # many lines are tried against many classes

_PARTS_OF_A_VALUE: tuple[Callable[[str], str], ...] = (
    lambda value: value,
    lambda value: re.sub(r"\d+", "", value),  # sport/0412
    lambda value: value[:2],  # a shelf mark
    lambda value: value[:4],  # a year
    lambda value: re.split(r"[:：@]", value)[-1],  # the last of several fields, or a domain
    lambda value: value.partition("/")[0],  # a host
    lambda value: re.sub(r"\d+", "", value.rpartition("/")[0]),  # a folder
)


def uneven_presence(counts: Counter[str], sizes: Counter[str], least_share: float) -> dict[str, Any]:
    """The figures of a line that is common in one class and rare in others, beyond chance; else nothing.

    `counts` are the texts of each class that have it, out of `sizes`.
    """
    label = max(counts, key=lambda each: (counts[each] / (sizes[each] + 10), each))
    share = counts[label] / sizes[label]
    rare_in = [each for each in sizes if counts[each] / sizes[each] <= max(share / 5, share - 0.6)]
    if share < least_share or not rare_in:
        return {}
    found, tried = sum(counts[each] for each in rare_in), sum(sizes[each] for each in rare_in)
    if _log_chance(counts[label], sizes[label], found, tried) > _CHANCE:
        return {}
    other = min(rare_in, key=lambda each: ((counts[each] + 1) / (sizes[each] + 1), each))
    return {"label": label, "share": share, "other": other, "other_share": counts[other] / sizes[other]}


def tells_class(labels: Sequence[str], values: Sequence[str], whole_only: bool) -> bool:
    """Whether most of a field's values, or a part of them, recur and have their class follow them."""
    classes, parts = coded(labels)[1], _PARTS_OF_A_VALUE[:1] if whole_only else _PARTS_OF_A_VALUE
    groupings = (coded(list(map(part, values)))[1] for part in parts)
    return any(agreement(each, classes) * repeats(each).mean() >= 0.6 for each in groupings)


def _log_chance(a: int, of_a: int, b: int, of_b: int) -> float:
    """The hypergeometric probability of so uneven a split between two sets of texts."""

    def ways(n: int, k: int) -> float:
        return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)

    return ways(of_a, a) + ways(of_b, b) - ways(of_a + of_b, a + b)
