"""`featsieve predict`, `evaluate` and `export`: the commands that use an exported model."""

import gc
import json
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from featsieve.cli.given_study import with_data_flags
from featsieve.errors import InputError

Folder = Annotated[Path, typer.Argument(help="A model's folder, such as results/models/news.")]
Text = Annotated[list[str] | None, typer.Option(help="The text's column, if not named as in training.")]
with_file_flags = partial(with_data_flags, keys=("encoding", "sheet", "delimiter", "decimal", "date_order"))


@with_file_flags
def predict(
    model: Folder,
    input: Annotated[str, typer.Argument(help="A file, folder or archive, or - for standard input.")] = "-",
    out: Annotated[Path | None, typer.Option(help="Write the CSV here, not to standard output.")] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Add the words or columns that decided, and the runner-up.")
    ] = False,
    proba: Annotated[bool, typer.Option("--proba", help="Add each class's probability.")] = False,
    min_confidence: Annotated[
        float,
        typer.Option(metavar="P", help="Leave a row unlabelled if its label is less probable, such as 0.9."),
    ] = 0,
    coverage: Annotated[
        float | None,
        typer.Option(metavar="P", help="For a number, the share of rows that low and high should hold: 0.9."),
    ] = None,
    text: Text = None,
    id_column: Annotated[
        str | None, typer.Option("--id", help="A table's column of ids. By default the one named id.")
    ] = None,
    **flags: Any,
) -> None:
    """Label new texts or rows. Writes CSV with id, label and score (for a number: low and high)."""
    gc.disable()  # what imports make lives for ever, and searching it for garbage slows a short run
    from featsieve.cli.labelling import label_input
    from featsieve.model.heads import Extras

    gc.freeze()
    gc.enable()
    extras = Extras(explain, proba, min_confidence, coverage)
    label_input(model, input, out, extras, text or [], id_column, **_given(**flags))


@with_file_flags
def evaluate(
    model: Folder,
    data: Annotated[Path, typer.Argument(help="A table, or a folder or archive of class folders.")],
    label: Annotated[str | None, typer.Option(help="The label column, if not named as in training.")] = None,
    text: Text = None,
    against: Annotated[
        Path | None,
        typer.Option(metavar="OLD", help="Test it against this model, and show the changed rows."),
    ] = None,
    out: Annotated[Path | None, typer.Option(help="With --against, a CSV file for all changed rows.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, for a program to read.")] = False,
    **flags: Any,
) -> None:
    """Score a model on new data, beside what its card promised. Even without labels, say what has drifted."""
    from featsieve.cli.evaluating import report
    from featsieve.cli.output import check_apart
    from featsieve.model.file_format import load_model

    if out and not against:
        raise InputError("--out lists the rows that changed. Add --against OLD, or leave it out.")
    if out and against:
        check_apart(out, data, model, against)
    old = load_model(against) if against else None
    facts, lines = report(load_model(model), old, data, label, out, **_given(text=text, **flags))
    print(json.dumps(facts) if as_json else "\n".join(lines))


def export(
    model: Folder,
    to: Annotated[Literal["python", "javascript", "java", "sql"], typer.Option(help="SQL is for tables.")],
    out: Annotated[Path, typer.Option(help="The file. It names Java's class, and .mjs gives an ES module.")],
    dialect: Annotated[
        Literal["sqlite", "postgresql", "mysql", "hive"],
        typer.Option(help="For SQL. The first two are alike."),
    ] = "postgresql",
    table: Annotated[str, typer.Option(help="For SQL, the table to read.")] = "input",
    ids: Annotated[list[str] | None, typer.Option("--id", help="For SQL, a column to pass on.")] = None,
) -> None:
    """Write a model as one source file that needs nothing installed, with cases to check it by."""
    from featsieve.cli.output import check_apart
    from featsieve.model.file_format import load_model
    from featsieve.portable.writing import exported_files, notice

    loaded = load_model(model)
    check_apart(out, None, model)
    for path, text in exported_files(loaded, to, out, dialect, table, ids or []).items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        print(f"Wrote {path} ({len(text.encode()) / 1000:,.0f} kB).")
    print(f"{notice(loaded)} Run {path.name} to check it.")


def _given(**keys: Any) -> dict[str, Any]:
    return {key: value for key, value in keys.items() if value}
