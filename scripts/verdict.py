"""End the run with a failure if a selector refused its data, or a model could not be made.

Everything else has been written by now.
"""

from featsieve.errors import InputError
from featsieve.evaluation.choice import Exported
from featsieve.files import read_notes, write_text
from featsieve.storage import Named


def main(input: Named, output: Named, params: Named) -> None:
    refusals = [
        f"{dataset}/{selector}: {message}"
        for dataset, file in zip(params.datasets, input.measures, strict=True)
        for selector, message in read_notes(file)["refusals"].items()
    ]
    exports = {file.parent.name: Exported.model_validate_json(file.read_bytes()) for file in input.models}
    failures = {
        "selectors that refused their data": refusals,
        "models that could not be made": [
            f"{name}: {each.obstacle}" for name, each in exports.items() if each.fails_the_run
        ],
    }
    if parts := ["\n  ".join([f"for {what}:", *lines]) for what, lines in failures.items() if lines]:
        raise InputError("the study is done, but " + "\nand ".join(parts))
    write_text(output.complete, "")
