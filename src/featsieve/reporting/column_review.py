"""Working out the column sheet: why each column of a table is kept or not."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from featsieve.datasets.dataset import Reading
from featsieve.evaluation.choice import Choice, Exported
from featsieve.evaluation.folds import Matrix
from featsieve.evaluation.splits import Split, final_parts
from featsieve.reporting.column_sheet import Column, ColumnSheet, Reason, Spectrum, WoeBin
from featsieve.reporting.column_statistics import (
    Strength,
    closest_kept,
    find_spectrum,
    members_of,
    psi,
    strength,
    strength_for_number,
)
from featsieve.selectors.filters.evidence import WoeBins
from featsieve.target.forms import FORMS
from featsieve.target.stratification import mid_ranks

REPEATS = 0.8
"""A column whose association with a kept one is at least this repeats it."""
FEWEST_ROWS, MOST_ROWS = 500, 5000
"""Associations are measured on a sample of the rows: the more pairs of columns, the fewer rows."""
_ROWS_TIMES_PAIRS = 10**9
MAX_BINNED = 500
"""The bins are listed for this many columns: the kept ones, and then those with the highest IV."""


@dataclass(frozen=True)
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

    def sheet(self, title: str) -> ColumnSheet:
        matrix, kept = self.matrix, set(self._kept)
        ranked = list(dict.fromkeys([*self._kept, *self._runners_up]))
        by_iv = sorted(
            ranked, key=lambda at: (at not in kept, -(woe.iv if (woe := self._strengths[at].woe) else 0))
        )
        binned, repeated, shares = set(by_iv[:MAX_BINNED]), self._repeated(), self._shares
        columns = []
        for rank, at in enumerate(ranked, 1):
            values, (auc, woe, is_weak, spearman) = self._x[at], self._strengths[at]
            other, association = repeated.get(at, ("", None))
            applies: dict[Reason, bool] = {
                "kept": at in kept,
                "constant": bool((values == values[0]).all() or np.isnan(values).all()),
                "repeats": at in repeated,
                "displaced": bool(kept) and shares.get(at, 0) > 0.5,
                "weak": is_weak,
                "adds_little": bool(kept),
                "no_model": True,
            }
            column = Column(
                name=matrix.names[at],
                reason=next(reason for reason in applies if applies[reason]),
                detail=other,
                association=association,
                kind=self.reading.columns.get(matrix.names[at], "numeric"),
                rank=rank,
                chosen=shares.get(at, 0) if shares else None,
                missing=np.isnan(values).mean(),
                auc=auc,
                spearman=spearman,
                iv=woe.iv if woe else None,
                psi=self._drift(at),
                bins=_bins(woe, matrix.categories.get(at, [])) if woe and at in binned else [],
            )
            columns.append(column)
        return ColumnSheet(
            title=title,
            target=matrix.target.kind,
            n_rows=len(self._train),
            positive=matrix.target.positive,
            is_exported=bool(self.exported.features),
            columns=[*columns, *self._not_features()],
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

    @cached_property
    def _train(self) -> np.ndarray:
        return final_parts(self.splits)["train"]

    @cached_property
    def _x(self) -> np.ndarray:
        """Columns x training rows."""
        return self.matrix.x.T.take(self._train, axis=1)

    @cached_property
    def _strengths(self) -> list[Strength]:
        y, columns = self.matrix.y[self._train], zip(self._x, self.matrix.categorical, strict=True)
        if self.matrix.target.names:
            members = members_of(y)
            return [strength(*each, members, self.matrix.target.positive_code) for each in columns]
        ranks = mid_ranks(y)
        return [strength_for_number(*each, ranks) for each in columns]

    @cached_property
    def _places(self) -> dict[str, int]:
        return {name: at for at, name in enumerate(self.matrix.names)}

    @cached_property
    def _selected(self) -> list[dict]:
        """The recommended selector's rows of `features`, by size. `all` and components have none."""
        cell = self.choice.cell
        return self.features.filter(pc.field("selector") == cell.selector).to_pylist() if cell else []

    @cached_property
    def _shares(self) -> dict[int, float]:
        """For the columns chosen at the recommended size, the share of splits that chose each."""
        k = self.choice.cell.k if self.choice.cell else None
        return {
            self._places[row["feature"]]: row["share_of_splits"] for row in self._selected if row["k"] == k
        }

    @cached_property
    def _runners_up(self) -> list[int]:
        """Every column: those chosen at the recommended size, then at larger sizes, then the strongest."""
        strongest = np.argsort([-each.size for each in self._strengths], kind="stable").tolist()
        return list(
            dict.fromkeys(
                [*self._shares, *(self._places[row["feature"]] for row in self._selected), *strongest]
            )
        )

    @cached_property
    def _kept(self) -> list[int]:
        """Best first."""
        if self.exported.features:
            in_model = dict.fromkeys(self._places[name] for name, _ in self.exported.features)
            return [*in_model] if self._shares else [at for at in self._runners_up if at in in_model]
        if not self.choice.cell or not self.choice.beats_guessing:
            return []
        return self._runners_up[: self.choice.n_features if self._shares else None]

    def _repeated(self) -> dict[int, tuple[str, float]]:
        """The columns that repeat a kept one, each with that one's name and their association."""
        if not 0 < len(self._kept) < len(self._x):
            return {}
        n_rows = np.clip(_ROWS_TIMES_PAIRS // (len(self._x) * len(self._kept)), FEWEST_ROWS, MOST_ROWS)
        sample = np.random.default_rng(0).permutation(len(self._train))[:n_rows]
        closest, association = closest_kept(
            self._x[:, sample].T, self.matrix.categorical, np.array(self._kept)
        )
        repeating = np.setdiff1d(np.flatnonzero(association >= REPEATS), self._kept).tolist()
        return {at: (self.matrix.names[closest[at]], association[at]) for at in repeating}

    @cached_property
    def _periods(self) -> tuple[np.ndarray, np.ndarray]:
        """Under a split by time: the earliest training rows, and all the rows that were tested after them."""
        splits = [split for split in self.splits if split.purpose == "validation"] or self.splits
        return splits[0].train, np.concatenate([split.test for split in splits])

    def _drift(self, at: int) -> float | None:
        if not self.reading.time_column:
            return None
        earlier, later = (self.matrix.x[rows, at] for rows in self._periods)
        return psi(earlier, later, self.matrix.categorical[at])

    def _not_features(self) -> Iterator[Column]:
        reading = self.reading
        yield from (Column(name=name, reason="audit", detail=kind) for name, kind in self.left_out.items())
        roles: dict[str | None, Reason] = {
            reading.group_column: "group",
            reading.time_column: "time",
            reading.label_column: "label",
            **dict.fromkeys(reading.label_columns, "label"),
        }
        joined = reading.label_column if reading.label_columns else None  # the reader made that column
        for name in reading.file_columns:
            if name not in self._places and name not in self.left_out and name != joined:
                yield Column(name=name, reason=roles.get(name, "ignored"))


def _bins(table: WoeBins, categories: Sequence[str]) -> list[WoeBin]:
    arrays = (each.tolist() for each in (table.events, table.non_events, table.woe, table.iv_parts))
    return [
        WoeBin(
            low=each.low,
            high=each.high,
            categories=[categories[code] for code in each.categories],
            rows=events + non_events,
            positives=events,
            woe=woe,
            iv=iv,
        )
        for each, events, non_events, woe, iv in zip(table.bins, *arrays, strict=True)
    ]
