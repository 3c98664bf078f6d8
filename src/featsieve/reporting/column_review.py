"""Working out the column sheet: why each column of a table is kept or not."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from featsieve.datasets.dataset import Reading
from featsieve.errors import Refusal
from featsieve.evaluation.choice import Choice, Exported
from featsieve.evaluation.folds import Fold, Matrix
from featsieve.evaluation.selecting import select_on_splits
from featsieve.evaluation.splits import Split, final_parts, selecting_split
from featsieve.reporting.column_sheet import Column, ColumnSheet, Reason, Spectrum, WoeBin
from featsieve.reporting.column_statistics import find_spectrum, strengths
from featsieve.reporting.effects import effects_of
from featsieve.selectors.filters.association import associations
from featsieve.selectors.filters.evidence import BINS, WoeBins, psi
from featsieve.selectors.related import RATE, confirmed, p_values
from featsieve.selectors.spec import Spec
from featsieve.target.forms import FORMS

REPEATS = 0.8
"""A column whose association with a kept one is at least this repeats it."""
FEWEST_ROWS, MOST_ROWS = 500, 5000
"""Associations are measured on a sample of the rows: the more pairs of columns, the fewer rows."""
_ROWS_TIMES_PAIRS = 10**9
LARGE_PSI = 0.25
MAX_BINNED = 500
"""The bins are listed for this many columns: the kept ones, and then those with the highest IV."""


@dataclass
class ColumnReview:
    matrix: Matrix
    splits: Sequence[Split]
    reading: Reading
    left_out: Mapping[str, str]
    """The columns that the audit left out, each with the kind of its finding."""
    choice: Choice
    exported: Exported
    features: pa.Table
    """What each selector chose at each size, as in features.csv."""
    selectors: Mapping[str, Spec]
    seed: int
    groups: np.ndarray | None

    def __post_init__(self) -> None:
        matrix, parts = self.matrix, final_parts(self.splits)
        self._train, self._places = parts["train"], {name: at for at, name in enumerate(matrix.names)}
        self._x = matrix.x.T.take(self._train, axis=1)  # columns x training rows
        self._strengths = list(strengths(self._x, matrix.categorical, matrix.y[self._train], matrix.target))
        # PSI compares the training rows with the test part, or else the first fold's with the later rows.
        self._has_test_part, self._periods = "test" in parts, [*parts.values()] if "test" in parts else []
        if not self._has_test_part and self.reading.time_column:
            self._periods = [self.splits[0].train, np.concatenate([split.test for split in self.splits])]
        self._rank()

    def _rank(self) -> None:
        """Order the columns: those chosen at the recommended size, then at any size, then the strongest."""
        choice, cell, places = self.choice, self.choice.cell, self._places
        # `all` and components have no rows here, and so no shares.
        rows = self.features.filter(pc.field("selector") == cell.selector).to_pylist() if cell else []
        self._shares = {places[r["feature"]]: r["share_of_splits"] for r in rows if cell and r["k"] == cell.k}
        strongest = np.argsort([-each.size for each in self._strengths], kind="stable").tolist()
        self._ranked = list(dict.fromkeys([*self._shares, *(places[r["feature"]] for r in rows), *strongest]))
        self._best_try = self._ranked[: choice.n_features if self._shares else None] if cell else []
        self._kept = self._best_try if choice.beats_guessing else []
        if in_model := dict.fromkeys(places[name] for name, _ in self.exported.features):
            self._kept = [*in_model] if self._shares else [at for at in self._ranked if at in in_model]

    def sheet(self) -> ColumnSheet:
        matrix, kept = self.matrix, set(self._kept)
        ranked = list(dict.fromkeys([*self._kept, *self._ranked]))
        ivs = [each.woe.iv if each.woe else 0 for each in self._strengths]
        binned = set(sorted(ranked, key=lambda at: (at not in kept, -ivs[at]))[:MAX_BINNED])
        repeated, shares = self._repeated(), self._shares
        columns, failed = [], self._failed_limits()
        problem = Fold(matrix, self._train).problem(1, self.seed, 1)[0]
        p = p_values(problem, None if self.groups is None else self.groups[self._train])
        is_confirmed = confirmed(p)
        for rank, at in enumerate(ranked, 1):
            values, (auc, woe, spearman) = self._x[at], self._strengths[at]
            other, association = repeated.get(at, ("", None))
            applies: dict[Reason, bool] = {
                "kept": at in kept,
                "constant": bool((values == values[0]).all() or np.isnan(values).all()),
                "screened": at in failed and kept.isdisjoint(failed),  # else the limits made no choice
                "repeats": at in repeated,
                "displaced": bool(kept) and shares.get(at, 0) > 0.5,
                "weak": not is_confirmed[at],
                "adds_little": bool(kept),
                "no_model": True,
            }
            column = Column(
                name=matrix.names[at],
                reason=next(reason for reason in applies if applies[reason]),
                detail=other,
                association=association,
                evidence="confirmed" if is_confirmed[at] else "undecided" if p[at] <= RATE else "none",
                p=p[at],
                failed_limit=failed.get(at, ""),
                kind=self.reading.columns.get(matrix.names[at], "numeric"),
                rank=rank,
                chosen=shares.get(at, 0) if shares else None,
                missing=np.isnan(values).mean(),
                auc=auc,
                spearman=spearman,
                iv=woe.iv if woe else None,
                psi=self._drift(at),
                bins=[*_bins(woe, matrix.categories.get(at, []))] if woe and at in binned else [],
            )
            columns.append(column)
        return ColumnSheet(
            n_rows=len(self._train),
            positive=matrix.target.positive,
            is_exported=bool(self.exported.features),
            columns=[*columns, *self._not_features()],
            has_test_part=self._has_test_part,
            drifted=self._drifted(columns),
            is_grouped=self.groups is not None,
            effects=effects_of(matrix, self._train, self._kept or self._best_try),
            dependence=self.exported.dependence,
            spectrum=self._spectrum() if "spectrum" in FORMS[matrix.target.kind].figures else None,
        )

    def _spectrum(self) -> Spectrum | None:
        if not (spectrum := find_spectrum(self._x, list(self.matrix.names))):
            return None
        shares: dict[str, dict[int | None, dict[str, float]]] = {}
        for row in self.features.to_pylist():
            by_size = shares.setdefault(row["selector"], {})
            by_size.setdefault(row["k"], {})[row["feature"]] = row["share_of_splits"]
        for selector, by_size in shares.items():
            nearest = by_size[min(by_size, key=lambda k: abs((k or 0) - self.choice.n_features))]
            spectrum.chosen[selector] = [nearest.get(name, 0) for name in spectrum.names]
        return spectrum

    def _repeated(self) -> dict[int, tuple[str, float]]:
        """The columns that repeat a kept one, each with that one's name and their association."""
        if not 0 < len(self._kept) < len(self._x):
            return {}
        n_rows = np.clip(_ROWS_TIMES_PAIRS // (len(self._x) * len(self._kept)), FEWEST_ROWS, MOST_ROWS)
        sample = np.random.default_rng(0).permutation(len(self._train))[:n_rows]
        rows = associations(self._x[:, sample].T, self.matrix.categorical, np.array(self._kept))
        return {
            at: (self.matrix.names[self._kept[row.argmax()]], row.max())
            for at, row in enumerate(rows)
            if row.max() >= REPEATS and at not in self._kept
        }

    def _failed_limits(self) -> dict[int, str]:
        """What a `screen` excludes on the model's rows: the recommended selector's, or else the first."""
        own = [self.selectors[self.choice.cell.selector]] if self.choice.cell else []
        every = (each for spec in (*own, *self.selectors.values()) for each in spec.walk())
        if spec := next((each for each in every if each.method == "screen"), None):
            split = selecting_split(self.splits, by_time=bool(self.reading.time_column))
            with suppress(Refusal):
                [selection] = select_on_splits(spec, self.matrix, [split], [None], None, 1, self.seed, 1)
                return selection.excluded
        return {}

    def _drift(self, at: int) -> float | None:
        periods = [self.matrix.x[rows, at] for rows in self._periods]
        return psi(periods[0], periods[1], self.matrix.categorical[at]) if periods else None

    def _drifted(self, columns: Sequence[Column]) -> dict[str, float]:
        """Without any drift, PSI is about chi-squared times the sum of 1 / each period's rows."""
        limit = LARGE_PSI + 2 * BINS * sum(1 / len(rows) for rows in self._periods)
        return {c.name: c.psi for c in columns if c.reason == "kept" and c.psi and c.psi > limit}

    def _not_features(self) -> Iterator[Column]:
        reading = self.reading
        yield from (Column(name=name, reason="audit", detail=kind) for name, kind in self.left_out.items())
        roles: dict[str | None, Reason] = {reading.group_column: "group", reading.time_column: "time"}
        roles |= dict.fromkeys([reading.label_column, *reading.label_columns], "label")
        joined = reading.label_column if reading.label_columns else None  # the reader made that column
        for name in reading.file_columns:
            if name not in self._places and name not in self.left_out and name != joined:
                yield Column(name=name, reason=roles.get(name, "ignored"))


def _bins(table: WoeBins, categories: Sequence[str]) -> Iterator[WoeBin]:
    for at, each in enumerate(table.bins):
        names, events = [categories[code] for code in each.categories], table.events[at]
        figures = {"rows": events + table.non_events[at], "woe": table.woe[at], "iv": table.iv_parts[at]}
        yield WoeBin(low=each.low, high=each.high, categories=names, positives=events, **figures)
