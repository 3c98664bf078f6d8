"""Write the long files, and the tables in each format."""

from featsieve.csv_files import write_csv
from featsieve.files import atomic, read_parquet
from featsieve.reporting.column_sheet import read_column_sheets
from featsieve.reporting.exhibits import Exhibits
from featsieve.reporting.long_files import class_score_rows, score_rows, write_features
from featsieve.reporting.summary import read_summaries
from featsieve.reporting.table_files import write_document, write_table
from featsieve.reporting.words import Words
from featsieve.storage import Named
from featsieve.storage.measures import read_measures


def main(input: Named, output: Named, params: Named) -> None:
    summaries = read_summaries(input.summaries)
    words = Words(params.language, params.decimals, params.bilingual)
    measures = dict(zip(summaries, map(read_measures, input.measures), strict=True))
    metrics = [*(each.metric for each in summaries.values()), *params.metrics]
    with atomic(output.scores) as partial:
        write_csv(partial, score_rows(measures, metrics))
    for file in output.class_scores:  # none if every target is a number
        with atomic(file) as partial:
            write_csv(partial, class_score_rows(measures))
    with atomic(output.features) as partial:
        write_features(partial, dict(zip(summaries, map(read_parquet, input.features), strict=True)))

    exhibits = Exhibits(
        words, summaries, read_column_sheets(params.tabular, input.column_sheets), params.tables
    )
    tables = {each: exhibits.table(each) for each in params.tables}
    for exhibit, file in zip(params.single, output.single, strict=True):
        write_table(file, exhibit, tables[exhibit], words)
    for file in output.documents:
        write_document(file, tables, exhibits)
