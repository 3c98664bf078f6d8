"""Methods made of other methods."""

from typing import Any, Literal

from pydantic import PositiveInt

from featsieve.selectors.registry.method import Method, Option

METHODS: list[Method] = [
    Method(
        "chain",
        "combinators",
        "One selector narrows the features to a pool, and another chooses among them.",
        options={
            "pool": Option(Any, {"method": "ig"}, "The selector that makes the pool."),
            "pool_size": Option(PositiveInt | None, None, "Features in the pool; by default its own number."),
            "then": Option(Any, "mrmr", "The selector that chooses from the pool."),
        },
    ),
    Method(
        "fuse",
        "combinators",
        "Merges several selectors' rankings.",
        target="fusion:fuse",
        parts=lambda options: options["parts"],
        options={
            "parts": Option(list[Any], ["ig", "chi"], "The selectors to merge."),
            "rule": Option(
                Literal["rank_mean", "rank_weighted", "score_mean", "vote"], "rank_mean", "How to merge them."
            ),
            "depth": Option(PositiveInt, 1000, "How far a part ranks, if it does not rank every feature."),
        },
    ),
]
