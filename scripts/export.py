"""Refit the chosen cell on all training rows, and write the model's folder."""

from dataclasses import replace
from functools import partial

from featsieve.audit.findings import Audit
from featsieve.errors import InputError
from featsieve.evaluation.choice import Choice, Exported
from featsieve.export.all_rows import AllRows
from featsieve.export.exporting import Data, write_model
from featsieve.files import read_parquet, write_text
from featsieve.model.folder import MANIFEST, NOTICE
from featsieve.storage import Named
from featsieve.storage.content import read_reading, read_rows, read_texts_at
from featsieve.storage.predictions import by_combination, read_outcomes
from featsieve.storage.recounts import Recounts
from featsieve.storage.safeguards import read_safeguards, read_screening
from featsieve.storage.selections import selection_of
from featsieve.storage.splits import read_matrix, read_splits


def main(input: Named, output: Named, params: Named, threads: int) -> None:
    def withdraw(reason: str) -> None:
        """Leave the reason in the place of any earlier model, which would pass for this study's."""
        with output.receipts.replacing(output.folder, last=MANIFEST) as staging:
            (staging / NOTICE).write_text(f"No model was exported: {reason}\n", encoding="utf-8")

    choice = Choice.model_validate_json(input.choice.read_bytes())
    cell, reason = choice.cell, params.recipe.obstacle(choice)
    exported = Exported(obstacle=reason, fails_the_run=choice.rule == "none_small_enough")
    if reason:
        withdraw(reason)
    elif cell:
        rows, reading = read_rows(input.rows), read_reading(input.reading)
        findings = Audit.model_validate_json(input.audit.read_bytes()).findings
        texts_of = partial(read_texts_at, input.content) if input.counts else None
        safeguards = read_safeguards(input.safeguards)
        data = Data(
            read_matrix(input),
            rows,
            read_splits(input.splits),
            reading,
            findings,
            texts_of,
            safeguards.indicators,
        )
        if input.recounts and reading.rows > len(rows.id):
            corpus = read_parquet(input.all_rows, ["label", "in_sample"]).to_pandas()
            cells, last = [*(each.cell for each in choice.alternatives), cell], data.splits[-1].number
            selections = {each.selector: selection_of(each, last, input, params) for each in cells}
            known = selections, data.matrix, data.splits, read_screening(input.usable), params.source
            data = replace(data, all_rows=AllRows(Recounts(input.recounts), corpus, *known))
        predictions = by_combination(input.predictions, params.selectors, params.classifiers)
        outcomes = read_outcomes(predictions[cell.selector, cell.classifier], with_outputs=True)
        text = safeguards.text_settings(params.recipe.text)
        recipe = replace(params.recipe, text=text)  # new texts lose the lines that training left out
        try:
            with output.receipts.replacing(output.folder, last=MANIFEST) as staging:
                exported = write_model(staging, data, recipe, choice, outcomes, threads)
        except InputError as error:
            withdraw(str(error))
            exported = Exported(obstacle=str(error), fails_the_run=True)
    write_text(output.exported, exported.model_dump_json())
