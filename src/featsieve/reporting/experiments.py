"""The experiments of a paper about one method: its sweeps, its ablations, and its gains over its rivals."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from featsieve.config.defaults import BASELINES
from featsieve.config.plan import DatasetPlan
from featsieve.config.variants import OTHER_ROLE, Role
from featsieve.evaluation.splits import Split
from featsieve.evaluation.stored_outcomes import StoredOutcomes
from featsieve.reporting.scoring import Comparer
from featsieve.reporting.summary import (
    AblationScores,
    BestValue,
    CellResult,
    Contrast,
    Focus,
    Gains,
    SweepScores,
)

Curves = Mapping[str, list[CellResult]]
"""For some selectors or classifiers, by name, their results in order of size."""


@dataclass
class Experiments:
    """A selector is always scored with some classifier, and a classifier with some selector: its partner."""

    plan: DatasetPlan
    focus_name: str | None
    results: Sequence[CellResult]
    comparer: Comparer
    evidence: StoredOutcomes
    reported: Sequence[Split]
    _best: dict[tuple, BestValue] = field(default_factory=dict)

    def sweeps(self) -> Iterator[SweepScores]:
        for sweep in self.plan.sweeps:
            if curves := self._curves(sweep.role, sweep.members, partner := self.partner(sweep.role)):
                yield SweepScores(sweep=sweep, partner=partner, results=curves, best=self._best_value(curves))

    def ablations(self) -> Iterator[AblationScores]:
        for each in self.plan.ablations:
            partner = self.partner(each.role)
            curves = self._curves(each.role, [each.whole, *each.variants.values()], partner)
            if whole := curves.get(each.whole):
                variants = {label: curves[run] for label, run in each.variants.items() if run in curves}
                tests = self._against(whole, variants, 0)
                yield AblationScores(ablation=each, partner=partner, whole=whole, variants=tests)

    def focus(self) -> Focus | None:
        """None if the study has no focus, or it did not run on this data set."""
        name, plan = self.focus_name, self.plan
        if not name or not (role := plan.role_of(name)):
            return None
        runs = plan.runs_named(name, role)
        partners = plan.main("classifier") if role == "selector" else [self.partner(role)]
        gains = [found for partner in partners if (found := self._gains(role, runs, partner))]
        return Focus(role=role, runs=runs, gains=gains) if gains else None

    def partner(self, role: Role) -> str:
        """The focus, or else the study's first. It is fixed beforehand, so no score is picked with it."""
        other = OTHER_ROLE[role]
        ran = {getattr(result.cell, other) for result in self.results}
        focus, main = self.plan.runs_named(self.focus_name, other), self.plan.main(other)
        names = [*(name for name in main if name in focus), *main, *self.plan.names(other)]
        return next(name for name in names if name in ran)

    def _gains(self, role: Role, runs: list[str], partner: str) -> Gains | None:
        """One value stands for a sweep with every partner: the one that its own table calls the best."""
        swept, own = self._curves(role, runs, self.partner(role)), self._curves(role, runs, partner)
        if not swept or (best := self._best_value(swept)).run not in own:
            return None
        rivals = self._curves(role, [name for name in self.plan.shown(role) if name not in runs], partner)
        if role == "selector":  # the baselines are rivals only where there is no other
            specs = self.plan.selectors
            others = {name: each for name, each in rivals.items() if specs[name].method not in BASELINES}
            rivals = others or rivals
        return Gains(partner=partner, best=best, rivals=self._against(own[best.run], rivals, best.optimism))

    def _curves(self, role: Role, names: Iterable[str], partner: str) -> dict[str, list[CellResult]]:
        """Those that refused the data are left out."""
        curves: dict[str, list[CellResult]] = {name: [] for name in names}
        for result in sorted(self.results, key=lambda result: result.cell.k or 0):
            name = getattr(result.cell, role)
            if name in curves and getattr(result.cell, OTHER_ROLE[role]) == partner:
                curves[name].append(result)
        return {name: curve for name, curve in curves.items() if curve}

    def _against(self, own: list[CellResult], rivals: Curves, optimism: float) -> dict[str, list[Contrast]]:
        """Test at each size, as one family. A method that chooses its own size meets every size."""
        pairs = {
            name: [(a, b) for a in own for b in curve if a.cell.k == b.cell.k or None in (a.cell.k, b.cell.k)]
            for name, curve in rivals.items()
        }
        found = iter(self.comparer.compare([pair for each in pairs.values() for pair in each], optimism))
        return {name: [next(found) for _ in each] for name, each in pairs.items()}

    def _best_value(self, curves: Curves) -> BestValue:
        if (key := tuple(curve[0].cell for curve in curves.values())) not in self._best:
            self._best[key] = best_value(curves, self.evidence, self.reported)
        return self._best[key]


def best_value(curves: Curves, evidence: StoredOutcomes, reported: Sequence[Split]) -> BestValue:
    """The run with the highest mean over the sizes, and a score for it that picking has not inflated.

    Inner folds pick it where there are any. Otherwise the optimism is found by bootstrap bias correction
    (Tsamardinos, Greasidou and Borboudakis, 2018): pick on the rows drawn, and score on the rows left out.
    """
    runs, means = list(curves), np.array([np.mean([r.score for r in curve]) for curve in curves.values()])
    unit, sign = evidence.unit, evidence.metric.sign
    if len(runs) == 1:
        return BestValue(run=runs[0], score=means[0], optimism=0)
    has_test_part = reported[0].purpose == "test"
    inner = [split for split in evidence.splits if has_test_part and split.purpose == "validation"]
    pairs = [(curve[0].cell.selector, curve[0].cell.classifier) for curve in curves.values()]
    records = evidence.records(inner or reported, pairs)
    by_run = [[records[result.cell] for result in curve] for curve in curves.values()]
    if inner:
        best = int(np.argmax([np.mean([record.mean for record in each]) for each in by_run]))
        return BestValue(run=runs[best], score=means[best], optimism=0)
    drawn, left_out = np.stack([np.mean([record.resampled() for record in each], 0) for each in by_run], 1)
    fair = left_out[drawn.argmax(axis=0), np.arange(drawn.shape[1])].mean()
    best = int((sign * means).argmax())
    optimism = max(sign * (means[best] - fair * unit), 0)
    return BestValue(run=runs[best], score=means[best] - sign * optimism, optimism=optimism)
