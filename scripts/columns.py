"""Work out why each column of a table is kept or not."""

from featsieve.evaluation.choice import Choice, Exported
from featsieve.files import read_parquet, write_text
from featsieve.reporting.column_review import ColumnReview
from featsieve.storage import Named
from featsieve.storage.content import read_reading
from featsieve.storage.safeguards import read_safeguards, read_screening
from featsieve.storage.splits import read_matrix, read_splits


def main(input: Named, output: Named, params: Named) -> None:
    matrix = read_matrix(input, load_table=True)
    review = ColumnReview(
        matrix,
        read_splits(input.splits),
        read_reading(input.reading),
        read_safeguards(input.safeguards).left_out,
        Choice.model_validate_json(input.choice.read_bytes()),
        Exported.model_validate_json(input.exported.read_bytes()) if input.exported else Exported(),
        read_parquet(input.features),
        params.selectors,
        params.seed,
        read_screening(input.usable).groups,
    )
    write_text(output.sheet, review.sheet().model_dump_json())
