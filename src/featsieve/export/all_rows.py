"""Fitting the model of a large corpus to all its rows, a piece at a time.

The study ran on a sample, and the terms are chosen on the training rows of its last split. That split's test
rows, and any like them, are at first withheld, so that the head is fitted to answers on unseen texts.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil
from typing import Any

import numpy as np
import pandas as pd

from featsieve.audit.safeguards import Screening
from featsieve.audit.screening import fit_to_learn
from featsieve.classifiers.base import Classifier, Training
from featsieve.classifiers.engine import fit_classifier
from featsieve.classifiers.linear import CompactLinear, Linear
from featsieve.classifiers.spec import ClassifierSpec
from featsieve.config.source import Source
from featsieve.datasets.sampling import first_of_each_class
from featsieve.evaluation.choice import Choice
from featsieve.evaluation.folds import Fold, Matrix, vocabulary
from featsieve.evaluation.outcomes import Outcome
from featsieve.evaluation.selecting import SplitSelection
from featsieve.evaluation.splits import Split
from featsieve.evaluation.stored_outcomes import StoredOutcomes
from featsieve.export.recipe import Recipe
from featsieve.export.refit import Refitter
from featsieve.learning.weighting import TermWeighting
from featsieve.model.fitting import take_columns
from featsieve.model.heads import Head
from featsieve.model.pipeline import Pipeline
from featsieve.regressors.linear import LinearRegressor
from featsieve.storage.recounts import N_LOTS, Recounts
from featsieve.target.metrics import METRICS

PIECE_CELLS = 30_000_000
"""The most counts in a piece, and the most outputs of its rows. Fitting one takes about 0.6 GB."""

Fits = list[tuple[Classifier, int]]
"""Classifiers, each with the number of rows that it was fitted to."""


@dataclass(frozen=True)
class AllRows:
    counts: Recounts
    corpus: pd.DataFrame
    """`label` and `in_sample`, for every row that was read."""
    selections: dict[str, SplitSelection]
    """What the selectors chose on the last split."""
    sample: Matrix
    splits: Sequence[Split]
    screening: Screening
    source: Source

    def refitter(self, fold: Fold, recipe: Recipe, threads: int) -> Refitter:
        """One that keeps the terms of the last split."""
        last, runs = self.splits[-1], {}
        seen = vocabulary(self.sample.x, recipe.text.min_df, last.train)
        for name, selection in self.selections.items():
            if selection.components is None:  # a projection is not stored
                kept = np.array(self.sample.kept_by(recipe.selectors[name]), dtype=int)
                runs[name] = replace(selection, vocabulary=np.union1d(seen, kept))
        return Refitter(fold, replace(last, test=last.test[:0]), recipe, threads, _runs=runs)

    def refit(
        self, pipeline: Pipeline, columns: np.ndarray, spec: ClassifierSpec, seed: int, threads: int
    ) -> tuple[Pipeline, list[Outcome], np.ndarray]:
        """Fit the classifier of the sample's pipeline again.

        Returns the pipeline, its outcomes on the last split and on any test part, and `y` of its rows.
        """
        transform, last = pipeline.transform, self.splits[-1]
        like = self.sample.ranked(columns[:1], last.train, last.train[:0], seed)[0]
        places = pd.Index(self.counts.terms).get_indexer(self.sample.names[columns])
        averages = type(pipeline.classifier) in (Linear, CompactLinear, LinearRegressor)

        def fit(piece: np.ndarray) -> tuple[Classifier, int]:
            rows = piece | self._of_each_class
            x = take_columns(self.counts[rows], places)
            if isinstance(transform, TermWeighting):
                x = transform.scale(x, spec.precision)
                training = replace(like, unnormalised=x, y=self._y[rows], weighting=transform)
            else:
                training = Training(pipeline.encode(x), self._y[rows], None, None, seed)
            return fit_classifier(spec, replace(training, target=like.target)), int(piece.sum())

        def fit_pieces(rows: np.ndarray) -> Fits:
            with ThreadPoolExecutor(threads) as pool:
                return list(pool.map(fit, self._pieces(rows, spec.max_rows)[: None if averages else 1]))

        withheld, used = self._used & self.counts.facts.withheld.to_numpy(), self._used
        fits = fit_pieces(used & ~withheld)
        outcomes = [self._outcome(replace(pipeline, classifier=_mean(fits)), columns, last)]
        fits = fits + fit_pieces(withheld) if len(fits) > 1 else fit_pieces(used)
        pipeline = replace(pipeline, classifier=_mean(fits))
        outcomes += [self._outcome(pipeline, columns, each) for each in self.splits if each.purpose == "test"]
        fitted = used if averages else self._pieces(used, spec.max_rows)[0] | self._of_each_class
        return pipeline, outcomes, self._y[fitted]

    def rescored(self, choice: Choice, outcome: Outcome, head: Head, seed: int) -> Choice | None:
        """The choice with the scores of that outcome, if it is of a test part.

        Subjects that the audit found are known in the sample only, so other rows may give the test away.
        """
        cell, test, metric = choice.cell, [self.splits[outcome.split]], METRICS[choice.metric]
        has_found_subjects = self.screening.subjects is not None and not self.source.group
        if not cell or test[0].purpose != "test" or has_found_subjects:
            return None
        stored = [replace(outcome, k=cell.k, predicted=head.predicted(outcome.decisions))]
        groups, y, target = self.screening.groups, self.sample.y, self.sample.target
        results = StoredOutcomes(lambda *_: stored, self.splits, groups, y, target, 0, metric, seed)
        record = results.records(test, [(cell.selector, cell.classifier)])[cell]
        score = metric.bounded(record.mean * results.unit)
        interval = results.interval(cell, test, score, record.resampled()[0] * results.unit)
        update = {"score": score, "interval": interval, "by_metric": results.also_quoted(cell, test)}
        return choice.model_copy(update=update)

    @cached_property
    def _labels(self) -> pd.Series:
        return self.corpus.label.take(self.counts.facts.row).reset_index(drop=True)

    @cached_property
    def _y(self) -> np.ndarray:
        codes, cells = self._labels.factorize()
        return self.sample.target.parse(cells)[codes]

    @cached_property
    def _used(self) -> np.ndarray:
        """A mask of the rows to learn from. Of a text's repeats, it keeps those that the study used."""
        facts, target = self.counts.facts, self.sample.target
        used = self.corpus.in_sample.to_numpy()[facts.row]
        order = np.lexsort((facts.row, ~used))
        digests, shingles = facts.digest.to_numpy()[order], facts.shingles.to_numpy()[order]
        cells, classes = self._labels.factorize()[0][order], target.as_classes(self._y).clip(0)[order]
        used[order] |= fit_to_learn(digests, shingles, cells, classes, self.source.safeguards)
        return used & (self._y >= 0) if target.kind == "classes" else used

    @cached_property
    def _of_each_class(self) -> np.ndarray:
        """A mask of the rows that join every piece. Otherwise a rare class would be too thinly spread."""
        facts = self.counts.facts
        order = facts.lot[self._used & ~facts.withheld].sort_values(kind="stable").index
        return facts.index.isin(list(first_of_each_class(self._labels.take(order), self.sample.target.kind)))

    def _pieces(self, rows: np.ndarray, max_rows: int | None) -> list[np.ndarray]:
        """Masks that share out `rows` at random."""
        facts, n_outputs = self.counts.facts, self.sample.target.n_outputs(self.sample.y)
        cells = max(facts.n_terms[rows].sum(), rows.sum() * n_outputs)
        count = min(ceil(max(cells / PIECE_CELLS, rows.sum() / (max_rows or np.inf))), N_LOTS)
        return [rows & (facts.lot.to_numpy() % count == each) for each in range(count)]

    def _outcome(self, pipeline: Pipeline, columns: np.ndarray, split: Split) -> Outcome:
        x = self.sample.ranked(columns, split.test[:1], split.test, 0)[1]
        decisions, empty = pipeline.decide(x), int((np.diff(x.indptr) == 0).sum())
        tested = self.sample.target.tested(self.sample.y[split.test], *decisions)[:3]
        outputs = decisions.preferences
        return Outcome(split.number, None, len(columns), empty, split.test, *tested, 0, 0, outputs)


def _mean(fits: Fits) -> Classifier:
    """The mean of linear models that were fitted to random pieces is close to one that was fitted to all."""
    parts, sizes = zip(*fits, strict=True)
    if len(parts) == 1:
        return parts[0]

    def mean(field: str) -> Any:
        return sum(getattr(part, field) * (size / sum(sizes)) for part, size in fits)

    if isinstance(parts[0], LinearRegressor):
        return replace(parts[0], coef=mean("coef"), intercept=float(mean("intercept")))
    linear = Linear(mean("weights"), mean("intercept"))
    return CompactLinear.rounding(linear) if isinstance(parts[0], CompactLinear) else linear
