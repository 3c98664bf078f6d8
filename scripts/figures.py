"""Draw one figure, in each format."""

from featsieve.config.study import ReportSettings
from featsieve.reporting.column_sheet import read_column_sheet
from featsieve.reporting.figures.drawing import draw, write_figure
from featsieve.reporting.summary import read_summaries
from featsieve.reporting.words import Words
from featsieve.storage import Named


def main(input: Named, output: Named, params: Named) -> None:
    summaries, words = read_summaries(input.summaries), Words(params.language)
    sheet = read_column_sheet(input.sheet) if input.sheet else None
    drawing = draw(params.figure, summaries, words, ReportSettings(**params.settings), sheet)
    write_figure(output.image, output.files, drawing)
