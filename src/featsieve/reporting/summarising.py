"""Working out a data set's summary from what the study has stored."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from featsieve.config.plan import DatasetPlan
from featsieve.evaluation.choice import Cell, Choice, Exported
from featsieve.evaluation.outcomes import Outcome
from featsieve.evaluation.selecting import SplitSelection, subsets_at
from featsieve.evaluation.splits import Split
from featsieve.evaluation.stability import jaccard, nogueira
from featsieve.evaluation.statistics import bootstrap_test, mcnemar_test, t_test
from featsieve.evaluation.stored_outcomes import StoredOutcomes
from featsieve.evaluation.threshold import with_threshold
from featsieve.model.calibration import Calibration
from featsieve.model.curves import curves_of
from featsieve.reporting.experiments import Experiments
from featsieve.reporting.label_features import label_features
from featsieve.reporting.long_files import FEATURES
from featsieve.reporting.scoring import Comparer, Scores, most_confused
from featsieve.reporting.subsets import (
    FeatureNames,
    Frequencies,
    classes_of_terms,
    distinct_notes,
    vocabulary_sizes,
)
from featsieve.reporting.summary import CellResult, Selector, Summary, highest
from featsieve.storage import Named
from featsieve.storage.measures import read_measures
from featsieve.storage.predictions import read_outcomes
from featsieve.storage.safeguards import read_screening
from featsieve.storage.selections import read_selections
from featsieve.storage.splits import read_matrix, read_splits
from featsieve.target.class_scores import ClassScores, class_scores, confusion
from featsieve.target.forms import FORMS
from featsieve.target.metrics import METRICS, Curves

MOST_PREDICTIONS = 5000
"""The figures of predictions and residuals show a sample of this many rows."""


@dataclass
class Summariser:
    files: Named
    """The inputs of the rule summarise."""
    plan: DatasetPlan
    selections: Mapping[str, Sequence[Path]]
    predictions: Mapping[tuple[str, str], Path]
    focus: str | None
    other_metrics: Sequence[str]
    compared_k: int | None
    """The last three are the keys `focus`, `metrics` and `k` of `report:`."""

    def __post_init__(self) -> None:
        splits = read_splits(self.files.splits)
        matrix = self._matrix = read_matrix(self.files)
        self._validation = [split for split in splits if split.purpose == "validation"]
        self._reported = [split for split in splits if split.purpose == "test"] or splits
        self._trained = np.unique(np.concatenate([split.train for split in self._reported]))
        if matrix.is_text:
            known, rows = matrix.taught(self._trained) if matrix.pool else (matrix, self._trained)
            classes, y = matrix.target.names, known.y
            if not classes:  # a number's terms are listed by the side of its mean
                classes, y = ["high", "low"], (y <= y[self._trained].mean()).astype(np.intp)
            terms = matrix.names.terms if self.plan.is_text else pa.array(matrix.names)
            self._features = FeatureNames(terms, classes, classes_of_terms(known.x, y, rows))
            self._n_first, self._n_features = vocabulary_sizes(matrix.x, self._reported, self.plan.min_df)
        else:
            self._features = FeatureNames(pa.array(matrix.names), matrix.target.names, None)
            self._n_first = self._n_features = len(matrix.names)
        self._stored = StoredOutcomes(
            lambda selector, classifier: read_outcomes(self.predictions[selector, classifier]),
            splits,
            read_screening(self.files.usable).groups,
            matrix.y,
            matrix.target,
            len(self._features.names),
            METRICS[self.plan.evaluation.metric],
            self.plan.evaluation.seed,
        )

    def summarise(self) -> tuple[Summary, pa.Table]:
        """The summary, and the table of every chosen feature."""
        measures, splits, plan = read_measures(self.files.measures), self._reported, self.plan
        shares = [k for k in plan.sizes.k if isinstance(k, str)]
        summary = Summary(
            dataset=plan.name,
            titles=plan.titles,
            metric=plan.evaluation.metric,
            target=measures.kind,
            classes=measures.classes,
            set_aside=self._stored.target.stored().get("set_aside", {}),
            positive=measures.positive,
            n_splits=len(splits),
            n_inner_folds=len(self._validation) if len(splits) == 1 else 0,
            n_train=max(len(split.train) for split in splits),
            n_test=max(len(split.test) for split in splits),
            n_features=self._n_features,
            choice=Choice.model_validate_json(self.files.choice.read_bytes()),
            refusals=measures.refusals,
            hidden=[name for name in plan.selectors if name not in plan.shown("selector")],
            weightings=plan.compared_weightings,
            percentages={replace(plan.sizes, k=(k,)).within(self._n_first)[0]: k for k in shares},
        )
        if measures.scores.empty:
            return summary, FEATURES.empty_table()
        scores, n_tested = Scores(measures), sum(len(split.test) for split in splits)
        summary.results = scores.results(summary.metric, n_tested)
        summary.test = (comparer := self._comparer(scores, summary.metric)).test.name
        everything = next((name for name, spec in plan.selectors.items() if spec.keeps_all), None)
        for metric in self.other_metrics:
            if metric != summary.metric and metric in scores.metrics:  # some are for two classes only
                other, results = self._comparer(scores, metric), scores.results(metric, n_tested)
                other.mark(summary.shown(results), everything)
                summary.other_metrics[metric], summary.other_tests[metric] = results, other.test.name
        asked = summary.metric, *summary.other_metrics
        for metric in scores.metrics if FORMS[summary.target].also_quoted else asked:
            summary.guessing[metric] = replace(self._stored, metric=METRICS[metric]).guessing_score(splits)
        featured = self._add_featured(summary, scores)
        summary.contrasts = comparer.against_others(featured, summary.shown(summary.results))

        experiments = Experiments(plan, self.focus, summary.results, comparer, self._stored, splits)
        summary.focus, summary.sweeps = experiments.focus(), list(experiments.sweeps())
        summary.ablations = list(experiments.ablations())
        comparer.mark(summary.shown(summary.results), everything)
        size = featured.cell.k or featured.n_features
        classifier = experiments.partner("selector") if summary.focus else featured.cell.classifier
        return summary, self._add_selectors(summary, scores, size, classifier)

    def _comparer(self, scores: Scores, metric: str) -> Comparer:
        """With the test that suits the splits and the metric."""
        evidence, splits = replace(self._stored, metric=METRICS[metric]), self._reported
        if len(splits) > 1:
            return Comparer(t_test(scores.by_split(metric), splits))
        outcomes = self._test_outcomes(scores)
        if metric == "accuracy" and evidence.groups is None:  # McNemar's test needs independent rows
            return Comparer(mcnemar_test(outcomes, len(splits[0].test)))
        return Comparer(bootstrap_test(outcomes, scores.by_split(metric), evidence.bootstrap(splits)))

    def _test_outcomes(self, scores: Scores) -> Iterator[tuple[Cell, Outcome]]:
        """Every result's predictions for the single reported split."""
        for (selector, classifier), file in self.predictions.items():
            for outcome in () if selector in scores.measures.refusals else read_outcomes(file):
                if outcome.split != self._reported[0].number:
                    break  # the inner folds follow
                yield Cell(selector=selector, classifier=classifier, k=outcome.k), outcome

    def _add_featured(self, summary: Summary, scores: Scores) -> CellResult:
        chosen = [result for result in summary.results if result.cell == summary.choice.cell]
        featured = summary.featured = highest(chosen or summary.results)
        form = FORMS[summary.target]
        if "confusion" in form.figures:
            table = self._exported_confusion(featured.cell, scores)
            kept, summary.class_scores = most_confused(table), _as_lists(class_scores(table))
            summary.confusion = table[np.ix_(kept, kept)].tolist()
            summary.confusion_classes = [summary.classes[each] for each in kept]
            summary.confusion_totals = table[kept].sum(axis=1).tolist()
            summary.curves = dict(self._curves(featured.cell))
        if "labels" in form.tables:
            summary.class_scores = _as_lists(scores.measures.class_scores(scores.of(featured.cell)))
            summary.label_features = label_features(self._matrix, self._trained, self._exported_columns())
        if "predicted" in form.figures:
            summary.predictions = self._some_predictions(featured.cell)
        return featured

    def _exported_columns(self) -> np.ndarray:
        """Without a model, all of them."""
        file, names = self.files.exported, self._features.names
        exported = Exported.model_validate_json(file.read_bytes()) if file else Exported()
        kept = pa.array([name for name, _ in exported.features], names.type) if exported.features else names
        return np.flatnonzero(pc.is_in(names, kept))

    def _some_predictions(self, cell: Cell) -> list[tuple[float, float]]:
        own = Outcome.once_each(self._stored.of_cell(cell, self._reported))
        sample = np.random.default_rng(0).permutation(len(own.rows))[:MOST_PREDICTIONS]
        shown = np.argsort(own.rows)[np.sort(sample)]
        return list(zip(own.truth[shown].tolist(), own.predicted[shown].tolist(), strict=True))

    def _curves(self, cell: Cell) -> Iterator[tuple[str, Curves]]:
        """The probabilities are calibrated on the folds, as the exported model's are."""
        stored, calibration, positive = self._stored, None, self._stored.target.positive_code
        every = read_outcomes(self.predictions[cell.selector, cell.classifier], with_outputs=True)
        outcomes = [each for each in every if each.k == cell.k]
        for part in ("validation", "test"):
            some = [each for each in outcomes if stored.splits[each.split].purpose == part]
            if some and np.ptp((own := Outcome.once_each(some)).truth):
                outputs = np.asarray(own.outputs, dtype=float)
                calibration = Calibration.fit(outputs, own.truth) if part == "validation" else calibration
                said = np.arange(len(own.rows)), own.predicted if positive is None else positive
                risks = calibration.probabilities(outputs)[said] if calibration else None
                groups = None if stored.groups is None else stored.groups[own.rows]
                yield part, curves_of(stored.target, own.tested, risks, groups)

    def _exported_confusion(self, cell: Cell, scores: Scores) -> np.ndarray:
        """The cell's confusion matrix, with the threshold that the study's model gets."""
        stored, export = self._stored, self.plan.export
        if not (export and export.threshold_goal) or (positive := stored.target.positive_code) is None:
            return scores.measures.confusion(scores.of(cell))
        outcomes = (each for each in stored.outcomes(cell.selector, cell.classifier) if each.k == cell.k)
        reported = {split.number for split in self._reported}
        labelled = with_threshold(outcomes, stored.splits, positive, export)
        return np.sum([confusion(o.truth, o.predicted, 2) for o in labelled if o.split in reported], axis=0)

    def _add_selectors(self, summary: Summary, scores: Scores, size: float, classifier: str) -> pa.Table:
        """One selector at a time, since what it chose on a split may rank the whole vocabulary."""
        features, listed = [FEATURES.empty_table()], {}
        for name, spec in self.plan.selectors.items():
            if name in summary.refusals:
                continue
            own = [result for result in summary.results if result.cell.selector == name]
            every = list(read_selections(self.selections[name], without=["scores", "components"]))
            selections = _on(self._reported, every)
            compared = _nearest([r for r in own if r.cell.classifier == classifier], self.compared_k or size)
            # One run for each split may serve every size.
            behind = [each for each in selections if each.k == compared.cell.k] or selections
            selector = summary.selectors[name] = Selector(
                method=spec.method,
                components=spec.components,
                is_rival=bool(spec.rival),
                best=highest(own),
                compared=compared,
                compared_seconds=float(np.median([selection.seconds for selection in behind])),
                notes=distinct_notes(selections),
                histories=[list(selection.history) for selection in behind if selection.history],
            )
            if summary.classes:
                selector.class_scores = _as_lists(scores.measures.class_scores(scores.of(compared.cell)))
            if selector.components or selector.method == "all":
                continue
            sizes = list(dict.fromkeys(result.cell.k for result in own))
            width = len(self._features.names) if spec.is_taught else summary.n_features
            by_size = ((k, subsets_at(_on(self._validation, every), k)) for k in sizes)
            found = ((k, nogueira(subsets, width)) for k, subsets in by_size if subsets)
            selector.stability = [(k, *each) for k, each in found if each]
            listed_k = _nearest(own, size).cell.k
            for k in () if selector.is_baseline else sizes:
                if subsets := subsets_at(selections, k):
                    chosen = Frequencies.of(subsets)
                    features.append(self._features.rows(name, k, chosen))
                    if k == listed_k and name not in summary.hidden:
                        selector.leading, listed[name] = self._features.leading(k, chosen), subsets
        overlap = jaccard(list(listed.values()), len(self._features.names))
        summary.overlap = dict(zip(listed, overlap.tolist(), strict=True))
        return pa.concat_tables(features)


def _as_lists(scores: ClassScores) -> dict[str, list[float]]:
    return {name: values.tolist() for name, values in scores._asdict().items()}


def _nearest(results: Sequence[CellResult], size: float) -> CellResult:
    return min(results, key=lambda result: abs((result.cell.k or 0) - size))


def _on(splits: Sequence[Split], selections: Sequence[SplitSelection]) -> list[SplitSelection]:
    numbers = {split.number for split in splits}
    return [selection for selection in selections if selection.split in numbers]
