"""Methods that rank by a linear model's weights."""

from typing import Annotated

from pydantic import Field, PositiveInt

from featsieve.selectors.registry.method import Method, Option
from featsieve.selectors.registry.searches import Positive

METHODS: list[Method] = [
    Method(
        "l1",
        "model-based",
        "The weights of an L1-penalised linear SVM, with the penalty weakened until k are not zero.",
        function="model_based.l1:l1",
        sizing="per_k",
        view="tfidf",
    ),
    Method(
        "rfe",
        "model-based",
        "Recursive elimination of the features with the smallest weights in a linear SVM.",
        function="model_based.rfe:rfe",
        view="tfidf",
        options={
            "step": Option(
                Annotated[float, Field(ge=0, lt=1)], 0.2, "The share dropped in a round; at least one."
            ),
            "c": Option(Positive, 1.0, "The SVM's C."),
            "balanced": Option(bool, False, "Weight each class by the inverse of its size."),
        },
        pool=8000,
    ),
    Method(
        "sieve",
        "model-based",
        "Adds the features that mend a linear SVM's errors, guided by a model on all features.",
        function="model_based.sieve:sieve",
        sizing="prefix",
        view="tfidf",
        options={
            "c": Option(Positive, 0.01, "The SVM's C. Less is nearer to a filter.", on_text=0.2),
            "max_columns": Option(
                PositiveInt | None,
                8000,
                "It searches this many, the best by an SVM on all terms (a table: by ig). The rest follow.",
            ),
        },
    ),
]
