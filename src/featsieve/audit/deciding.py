"""The safeguards that act before any long work: what is left out, and which rows stay together."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from featsieve.audit.findings import Finding
from featsieve.audit.grouping import compact
from featsieve.audit.identifiers import filled_down, identifiers, names_a_subject
from featsieve.audit.in_columns import judge_columns
from featsieve.audit.in_texts import judge_texts
from featsieve.audit.judging import Judgement
from featsieve.audit.safeguards import Safeguards, Screening
from featsieve.audit.suspect import Suspect, all_groups
from featsieve.config.advice import setting
from featsieve.config.text import TextSettings
from featsieve.datasets.arrays import NumberTable
from featsieve.datasets.dataset import Reading
from featsieve.datasets.loading import read_batches
from featsieve.errors import InputError
from featsieve.target.classes import coded
from featsieve.text.indicators import indicators_of


def decide(
    judgement: Judgement,
    downloads: Path,
    content: NumberTable | Iterable[str],
    settings: TextSettings,
    beside: NumberTable | None,
) -> tuple[Safeguards, Screening]:
    """The safeguards for a table or for raw texts. `beside` are the texts' other columns."""
    source, reading, rows = judgement.source, judgement.reading, judgement.rows
    if not source.safeguards:
        judgement.findings.append(Finding(kind="safeguards_off"))
    if not isinstance(content, NumberTable):
        safeguards, cells = judge_texts(judgement, content, settings), beside
    elif source.remove:
        raise InputError("`remove` takes lines and marks out of texts. For a column, use `ignore`.")
    else:
        safeguards, cells = Safeguards(), content

    if group := reading.group_column:
        judgement.acted_on.append(Suspect("subject_column", (group,), groups=compact(rows.group)))
        suspects = list(filled_down(group, _as_codes(rows.group)[0]))
    else:
        suspects = judgement.take_certain(_unread_subjects(judgement, downloads))
    if cells is not None and not reading.image_size:
        judge_columns(judgement, cells, suspects)
    else:  # the texts are not counted yet, so this goes by the share of blanks
        for each in suspects:
            if each.figures["rows"] > len(rows.id) / 10:
                judgement.settle(each)

    safeguards.findings, safeguards.left_out = judgement.findings, judgement.left_out
    if cells is content and len(safeguards.left_out) == len(reading.columns):
        raise InputError(
            f"no feature is left: {', '.join(map(repr, safeguards.left_out))} only identifies rows or "
            f"subjects. If it is a measurement, name it with {setting('trust')}."
        )
    for finding in judgement.findings:  # without a header, the user must name a column by its number
        if not reading.header and (finding.subject in reading.columns or finding.subject == group):
            finding.figures["column"] = reading.file_columns.index(finding.subject) + 1
    if beside is not None:
        kept, is_training = beside.without(safeguards.left_out), rows.part != "test"
        for at, name in enumerate(kept.names):
            column = kept.values[is_training, at]
            safeguards.indicators += indicators_of(name, column, kept.categories.get(at))
    reasons = np.full(len(rows.id), "", dtype=object)
    for each in judgement.acted_on:
        if each.unused is not None:
            reasons[each.unused] = each.kind
        elif each.kind == "subject_column":
            safeguards.group = safeguards.group or each.names[0]
    return safeguards, Screening(reasons, all_groups(judgement.acted_on))


def _unread_subjects(judgement: Judgement, downloads: Path) -> Iterator[Suspect]:
    """Subjects among the columns that are not features: those under `ignore`, and those beside a text.

    Ignoring a patient's id does not stop a model from recognising the patient by the other columns.
    """
    source, reading, trusted = judgement.source, judgement.reading, judgement.trusted
    used = {reading.label_column, reading.time_column, *reading.text_columns, *reading.columns, *trusted}
    for name in (each for each in reading.file_columns if each not in used and names_a_subject(each)):
        roles = {"group": name, "label": reading.label_column, "text": tuple(reading.text_columns)}
        cells = dict.fromkeys(judgement.rows.id, "")  # these rows may be a sample
        for batch in read_batches(source.model_copy(update=roles), downloads, Reading()):
            cells.update(pair for pair in zip(batch.ids, batch.groups, strict=True) if pair[0] in cells)
        for each in identifiers(name, *_as_codes(np.array([*cells.values()], object)), judgement.truth):
            if each.kind in ("subject_column", "blank_groups"):
                yield replace(each, leave_out=())


def _as_codes(cells: np.ndarray) -> tuple[np.ndarray, list[str] | None]:
    """A column of strings as numbers, with NaN for a blank; and its categories, unless it holds numbers."""
    values, codes = coded(cells)
    are_numbers = all(each.isdecimal() for each in values if each)
    return np.where(cells == "", np.nan, codes), None if are_numbers else values
