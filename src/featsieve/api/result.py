"""What `compare` and `load_results` return."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from html import escape
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from featsieve.api.dataset_result import DatasetResult, ModelFiles
from featsieve.api.stored_code import without_stored_files
from featsieve.config.paths import Paths
from featsieve.config.study import ReportSettings, Study
from featsieve.errors import InputError, suggest
from featsieve.model.predictor import Model
from featsieve.reporting.brief import answer_lines, best_rows
from featsieve.reporting.column_sheet import ColumnSheet
from featsieve.reporting.contents import CURVES, Exhibit
from featsieve.reporting.long_files import class_score_rows, score_rows
from featsieve.reporting.words import Words, visible
from featsieve.target.forms import FORMS

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_PIXELS_PER_INCH = 110


@dataclass(frozen=True, repr=False, eq=False)
class Result:
    """A finished study. It is held in memory, so later runs do not change it.

    Printing it, or showing it in a notebook, gives the answer in words. Of a study with several data sets,
    `result["name"]` is the result of one.

    Attributes
    ----------
    scores, class_scores : DataFrame
        As `scores.csv` and `class_scores.csv`: a row for each selector, classifier, k and split.
    model : Model
        The recommended model, fitted to all training rows.
    features : DataFrame
        The model's features, best first.
    errors : DataFrame
        The rows that the model gets wrong out of fold: the likeliest wrong labels or largest errors first.
    columns : DataFrame
        Of a table, why each column is kept or not.
    confirmed : list of str
        Of a table, the columns that are related to the target, at a false discovery rate of 10%.
    effects : DataFrame
        Of a table, a row for each kept column or category. `estimate` is its odds ratio, or for a number its
        coefficient, adjusted for the others. It has `low`, `high`, `p` and `vif`, and `alone_estimate` is
        the column's by itself. The intervals and p-values do not allow for the selection.
    selections : DataFrame
        As `tables/features.csv`: what every selector chose at every k.
    """

    _results: dict[str, DatasetResult]
    _language: str
    _report: ReportSettings
    _save: Callable[[Path], Path] | None = None

    @property
    def scores(self) -> pd.DataFrame:
        metrics = [*(each.summary.metric for each in self._results.values()), *self._report.metrics]
        return _as_frame(score_rows({name: each.measures for name, each in self._results.items()}, metrics))

    @property
    def class_scores(self) -> pd.DataFrame:
        return _as_frame(class_score_rows({name: each.measures for name, each in self._results.items()}))

    @property
    def selections(self) -> pd.DataFrame:
        tables = {name: each.selections.to_pandas() for name, each in self._results.items()}
        return pd.concat(tables, names=["dataset"]).reset_index("dataset").reset_index(drop=True)

    @property
    def model(self) -> Model:
        return self._model_files.model

    @property
    def features(self) -> pd.DataFrame:
        return self._model_files.features.copy()

    @property
    def errors(self) -> pd.DataFrame:
        """Its index is that of the caller's DataFrame, so `frame.loc[result.errors.index]` gives the rows."""
        return self._model_files.errors.copy()

    @property
    def columns(self) -> pd.DataFrame:
        rows = [each.model_dump(exclude={"bins"}) for each in self._sheet.columns]
        table = pd.DataFrame(rows).set_index("name").rename_axis("column").astype({"rank": "Int64"})
        table.insert(0, "kept", table["reason"] == "kept")
        return table

    @property
    def confirmed(self) -> list[str]:
        if not any(each.evidence for each in self._sheet.columns):
            raise InputError("an older featsieve ran this study, and tested no column. Run it again.")
        return self._sheet.marked("confirmed")

    @property
    def effects(self) -> pd.DataFrame:
        if not (effects := self._sheet.effects) or not effects.rows:
            raise InputError("there are no effects: no column is kept, or an older featsieve ran the study.")
        return pd.DataFrame(dict(each) | {"direction": each.direction} for each in effects.rows)

    def plot(self, kind: str = "curves", **settings: Any) -> "Figure":
        """Draw one of the report's figures.

        Parameters
        ----------
        kind : str, default="curves"
            "curves" for the score against the number of features, "time", "convergence" for genetic
            searches, or the name of a sweep. Classes also have "confusion", and two have "roc",
            "calibration", "decision" and "validation", which holds all three. A table has "effects". A number
            has "predicted", "residuals" and, if the columns are a spectrum, "spectrum".
        **settings
            Keys of a study's `report` block, such as `selectors`, `color`, `score_range` or `width`.

        Returns
        -------
        figure : matplotlib.figure.Figure
            A notebook shows it, and `figure.savefig` writes it.
        """
        from featsieve.reporting.figures.canvas import house_style
        from featsieve.reporting.figures.drawing import draw

        report = ReportSettings.parse(self._report.model_dump() | settings)
        summary, sheet, name = self._one.summary, self._one.column_sheet, self._one.summary.dataset
        kinds = ("curves", *FORMS[summary.target].figures, "time", "convergence")
        kinds += CURVES * bool(summary.curves and summary.positive) + ("effects",) * bool(sheet)
        exhibits = {each: Exhibit(each, name) for each in kinds}
        exhibits |= {each.sweep.name: Exhibit("sweep", name, each.sweep.name) for each in summary.sweeps}
        if kind not in exhibits:
            raise InputError(f"there is no figure {kind!r}. {suggest(kind, exhibits)}")
        drawn: Any = draw(exhibits[kind], {name: summary}, self._words, report, sheet).figure
        with house_style():
            drawn.savefig(png := BytesIO(), format="png")
        # A notebook shows a figure by itself only once pyplot has been used.
        drawn._repr_png_ = lambda: (png.getvalue(), {"width": round(_PIXELS_PER_INCH * drawn.get_figwidth())})
        return drawn

    def save(self, folder: str | Path) -> Path:
        """Write the report, the tables, the figures and the model, as `featsieve run` does.

        Parameters
        ----------
        folder : str or Path
            `load_results` opens it again. A file of your own in it is never lost.

        Returns
        -------
        report : Path
            The page, `report.html` in that folder.
        """
        if not self._save:
            raise InputError("this result was opened from a folder, which holds its report. Copy the folder.")
        return self._save(Path(folder))

    def __getitem__(self, dataset: str) -> "Result":
        if dataset not in self._results:
            raise InputError(f"the study has no data set {dataset!r}. {suggest(dataset, self._results)}")
        return replace(self, _results={dataset: self._results[dataset]})

    def __repr__(self) -> str:
        return "\n\n".join(
            "\n".join(lines if best.empty else [*lines, "", caption, best.to_string(index=False)])
            for lines, caption, best in self._answers()
        )

    def _repr_html_(self) -> str:
        parts = []
        for (headline, *lines), caption, best in self._answers():
            parts += [f"<p><strong>{escape(headline)}</strong></p>"]
            parts += [f'<div style="white-space: pre-wrap">{escape(line)}</div>' for line in lines]
            parts += [] if best.empty else [f"<p>{escape(caption)}</p>", best.to_html(index=False, border=0)]
        # These classes keep a notebook from reading the text between two dollar signs as a formula.
        return "\n".join(['<div class="tex2jax_ignore mathjax_ignore">', *parts, "</div>"])

    def _answers(self) -> Iterator[tuple[list[str], str, pd.DataFrame]]:
        """For each data set, the answer's lines, and the caption and table of each selector's best result."""
        for summary, exported, audit, sheet, *_ in self._results.values():
            words = self._words.about(summary)
            lines = answer_lines(summary, exported, audit, sheet, words)
            for name, message in summary.refusals.items():
                cause = without_stored_files(message)
                lines.append(visible(words("page.refused", selector=words.selector(name), message=cause)))
            header, *rows = best_rows(summary, words)
            yield lines, words("terminal.best", dataset=summary.dataset), pd.DataFrame(rows, columns=header)

    @property
    def _words(self) -> Words:
        return Words(self._language, self._report.decimals)

    @property
    def _one(self) -> DatasetResult:
        first, *others = self._results
        if others:
            raise InputError(f"the study has several data sets. Pick one first, as in result[{first!r}].")
        return self._results[first]

    @property
    def _sheet(self) -> ColumnSheet:
        if sheet := self._one.column_sheet:
            return sheet
        raise InputError("only a table has a column sheet. For texts, see .features and .selections.")

    @property
    def _model_files(self) -> ModelFiles:
        if files := self._one.model_files:
            return files
        reason = self._one.exported.obstacle if self._one.exported else "the study turns `export` off."
        raise InputError(f"there is no model: {reason} What each selector chose is in .selections.")


def load_results(folder: str | Path = "results", language: str = "en") -> Result:
    """Open a finished study, wherever it was run.

    Parameters
    ----------
    folder : str or Path, default="results"
        The study's whole folder of results.
    language : {"en", "zh"}, default="en"
        Of the answer and the figures.

    Returns
    -------
    result : Result
        As `compare` returns it. The index of its `errors` has the ids of `errors.csv`.

    Raises
    ------
    InputError
        If the folder holds no finished study.

    Examples
    --------
    >>> from featsieve import compare, load_results
    >>> _ = compare(catalog="iris", selectors="fisher", classifiers="nb", k=2, output="iris", progress=False)
    >>> load_results("iris").model
    <Model: 2 features, 3 classes>
    """
    paths = Paths(Path(folder).expanduser())
    study = Study.parse({"datasets": {"any": ""}, "language": language})
    if not paths.provenance.is_file():
        raise InputError(
            f"{paths.root} holds no finished study. Give the folder that has report.html and "
            "provenance.json, or run the study to its end."
        )
    try:
        datasets = json.loads(paths.provenance.read_bytes())["datasets"]
        exports = {name: plan["export"] is not None for name, plan in datasets.items()}
        results = {name: DatasetResult.read(paths.of(name), exports[name]) for name in datasets}
    except InputError:
        raise
    except (OSError, ValueError, KeyError):
        raise InputError(
            f"{paths.root} is incomplete, or was written by an older featsieve. Run its study again. "
            f"Its scores are in {paths.scores}, and load_model opens its models."
        ) from None
    return Result(results, study.language, study.report)


def _as_frame(rows: Iterable[Sequence[object]]) -> pd.DataFrame:
    names, *values = rows
    return pd.DataFrame(values, columns=names).astype({"k": "Int64"})
