"""From the name of a figure to its files."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from featsieve.config.study import ReportSettings
from featsieve.csv_files import write_csv
from featsieve.files import atomic
from featsieve.reporting.column_sheet import ColumnSheet
from featsieve.reporting.contents import CURVES, Exhibit
from featsieve.reporting.figures import columns, predictions, selectors
from featsieve.reporting.figures.canvas import Drawing, house_style, notice, pixels, save_png, save_vector
from featsieve.reporting.figures.sweep import sweep
from featsieve.reporting.summary import Summary
from featsieve.reporting.words import Words

_OF_A_DATASET: dict[str, Callable[..., Drawing | None]] = {
    "curves": selectors.curves,
    "choice": selectors.choice,
    "sweep": sweep,
    "time": selectors.time,
    "convergence": selectors.convergence,
    "confusion": predictions.confusion,
    "validation": predictions.validation,
    **{kind: partial(predictions.validation, kinds=[kind]) for kind in CURVES},
    "predicted": predictions.predicted,
    "residuals": predictions.residuals,
}
_OF_COLUMNS = {"spectrum": columns.spectrum, "effects": columns.effects}


@house_style()
def write_figure(image: Path, files: Sequence[Path], drawing: Drawing) -> None:
    """Each of `files` gets the format of its suffix: CSV is the data.

    `image` is the copy for the page and for Word. It is left empty if there was nothing to draw.
    """
    picture = pixels(drawing.figure)
    with atomic(image) as path:
        path.touch()
        if drawing.data:
            save_png(picture, path, small=True)
    for file in files:
        with atomic(file) as path:
            if file.suffix == ".csv":
                write_csv(path, drawing.data)
            elif file.suffix == ".png":
                save_png(picture, path)
            else:
                save_vector(drawing.figure, path, file.suffix[1:])


@house_style()
def draw(
    exhibit: Exhibit,
    summaries: Mapping[str, Summary],
    words: Words,
    settings: ReportSettings,
    sheet: ColumnSheet | None = None,
) -> Drawing:
    """A notice if there is nothing to draw. Only the figures in COLUMN_FIGURES need `sheet`."""
    summary, drawing = summaries.get(exhibit.dataset) or next(iter(summaries.values())), None
    words = words.about(summary)
    if not exhibit.dataset:
        from featsieve.reporting.figures.ranks import critical_difference

        drawing = critical_difference(summaries.values(), words, settings.width)
    elif exhibit.kind in _OF_COLUMNS:
        drawing = _OF_COLUMNS[exhibit.kind](summary, sheet, words, settings) if sheet else None
    elif summary.results:
        drawing = _OF_A_DATASET[exhibit.kind](summary, words, settings, *filter(None, [exhibit.subject]))
    return drawing or Drawing(notice(words.nothing(exhibit.kind)), [])
