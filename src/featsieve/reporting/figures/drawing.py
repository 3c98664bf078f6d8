"""From the name of a figure to its files."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from featsieve.config.report import ReportSettings
from featsieve.csv_files import write_csv
from featsieve.files import atomic
from featsieve.reporting.column_sheet import ColumnSheet
from featsieve.reporting.contents import Exhibit
from featsieve.reporting.figures import number, selectors
from featsieve.reporting.figures.canvas import Drawing, house_style, notice, pixels, save_png, save_vector
from featsieve.reporting.figures.confusion import confusion
from featsieve.reporting.figures.sweep import sweep
from featsieve.reporting.summary import Summary
from featsieve.reporting.words import Words

_OF_A_DATASET = {
    "curves": selectors.curves,
    "time": selectors.time,
    "convergence": selectors.convergence,
    "confusion": confusion,
    "predicted": number.predicted,
    "residuals": number.residuals,
}


def write_figure(
    image: Path,
    files: Sequence[Path],
    exhibit: Exhibit,
    summaries: Mapping[str, Summary],
    words: Words,
    settings: ReportSettings,
    sheet: ColumnSheet | None = None,
) -> None:
    """`image` is the copy for the page. Each of `files` gets the format of its suffix: CSV is the data."""
    with house_style():
        figure, data = draw(exhibit, summaries, words, settings, sheet) or (notice(words("note.nothing")), [])
        picture = pixels(figure)
        with atomic(image) as partial:
            save_png(picture, partial, small=True)
        for file in files:
            with atomic(file) as partial:
                if file.suffix == ".csv":
                    write_csv(partial, data)
                elif file.suffix == ".png":
                    save_png(picture, partial)
                else:
                    save_vector(figure, partial, file.suffix[1:])


def draw(
    exhibit: Exhibit,
    summaries: Mapping[str, Summary],
    words: Words,
    settings: ReportSettings,
    sheet: ColumnSheet | None = None,
) -> Drawing | None:
    """None if there is nothing to draw. Only the figures in COLUMN_FIGURES need `sheet`."""
    if not exhibit.dataset:
        from featsieve.reporting.figures.ranks import critical_difference
        from featsieve.reporting.standings import Standings

        standings, words = Standings.of(summaries.values()), words.about(next(iter(summaries.values())))
        return critical_difference(standings, words, settings.width) if standings else None
    summary = summaries[exhibit.dataset]
    if not summary.results:
        return None
    words = words.about(summary)
    if exhibit.kind == "sweep":
        return sweep(summary, exhibit.subject, words, settings)
    if exhibit.kind == "spectrum":
        return number.spectrum(summary, sheet, words, settings)
    return _OF_A_DATASET[exhibit.kind](summary, words, settings)
