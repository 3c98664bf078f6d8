"""`featsieve init`."""

import sys
from typing import Annotated, Any

import typer

from featsieve.classifiers.registry import LEARNERS
from featsieve.cli.given_study import find_study, with_data_flags
from featsieve.config.advice import inline
from featsieve.errors import InputError
from featsieve.target.forms import FORMS

_STUDY = """\
# A featsieve study. Run it with: featsieve run THIS_FILE
# Paths are relative to this file. Only `datasets` is required.

datasets:
  # {rows:,} rows with {target}
  {name}: {keys}
  # Columns may be listed under ignore, trust or group. `featsieve inspect` says which need it.

# `featsieve methods` lists them all. Give options as {{name: chi_avg, method: chi, combine: avg}}.
selectors:
{selectors}

# Also {built_in}, or module:Class.
{learner}s:
{learners}

# The numbers of features to try. By default they follow the data.
# k: [10, 100, "50%"]

evaluation:
  folds: {folds}  # or test_size: 0.3; a data set with train and test parts uses that split
  repeats: 1
  seed: 0
{text}
baselines: true  # also try all features, and random ones
export: true  # choose a model, and write it to results/models/
language: en  # or zh
"""
_TEXT = """
text:
  # tokens: words  # or han_words, chars, segmented; the default is mixed
  min_df: {min_df}  # a term must be in this many training documents
  # stop_words: true  # or a file; the usual list holds 不 and 好, which reviews need
  # user_dict: words.txt
  # drop_lines: ['^Source:']  # lines that give the class away are left out without this
"""


@with_data_flags
def init(
    data: Annotated[str, typer.Argument(help="A folder, an archive, a table or catalog:NAME.")],
    **flags: Any,
) -> None:
    """Print a commented study file for this data."""
    from featsieve.config.defaults import DEFAULT_SELECTORS, default_learners
    from featsieve.config.plan import DOWNLOADS
    from featsieve.datasets.download import fetch
    from featsieve.datasets.loading import Reading, read_batches

    given = find_study(data, **flags)
    if given.file:
        raise InputError(f"{data} is a study already. Give init the data that a new one should use.")
    [(name, plan)] = given.plan().datasets.items()
    reading, keys = Reading(), given.config["datasets"][name]
    fetch(plan.source, DOWNLOADS)
    for _ in read_batches(plan.source, DOWNLOADS, reading):
        pass
    if reading.label_column and "catalog" not in keys:  # say what was found, so that the user can check it
        found = reading.label_column, *reading.text_columns
        label, *texts = [each if reading.header else reading.file_columns.index(each) + 1 for each in found]
        keys = keys if reading.label_columns else keys | {"label": label}
        if texts:
            keys["text"] = texts if len(texts) > 1 else texts[0]
    study = _STUDY.format(
        rows=reading.rows,
        target=reading.predicted,
        name=inline(name),
        keys=inline(keys),
        selectors=_listed(DEFAULT_SELECTORS[plan.target][reading.kind] + ["taught"] * plan.has_pool),
        built_in=", ".join(LEARNERS[plan.target]),
        learner=FORMS[plan.target].learner,
        learners=_listed(
            default_learners(reading.kind, plan.target, plan.evaluation.metric, plan.survey.has_few_labels)
        ),
        folds=max(2, min([plan.evaluation.folds, *reading.classes.values()])),
        text=_TEXT.format(min_df=plan.min_df) if plan.is_text else "",
    )
    sys.stdout.buffer.write(study.encode())  # UTF-8 whatever the console's encoding, since it goes to a file


def _listed(entries: list[Any]) -> str:
    return "\n".join(f"  - {inline(each)}" for each in entries)
