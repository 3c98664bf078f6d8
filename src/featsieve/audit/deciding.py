"""The safeguards that act before any long work: what is left out, and which rows stay together."""

from collections.abc import Collection, Iterable, Iterator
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
from featsieve.audit.truth import Truth
from featsieve.config.advice import setting
from featsieve.config.source import Source
from featsieve.config.text import TextSettings
from featsieve.datasets.arrays import NumberTable, Rows
from featsieve.datasets.dataset import Reading
from featsieve.datasets.loading import read_batches
from featsieve.datasets.tables.sheet import position
from featsieve.errors import InputError, suggest
from featsieve.target.classes import coded
from featsieve.text.indicators import Indicator, indicators_of


def decide(
    source: Source,
    downloads: Path,
    reading: Reading,
    rows: Rows,
    content: NumberTable | Iterable[str],
    settings: TextSettings,
    beside: NumberTable | None = None,
) -> tuple[Safeguards, Screening]:
    """The safeguards for a table or for raw texts. `beside` are the texts' other columns."""
    truth, trusted = Truth.of(rows, reading), _trusted_columns(source, reading)
    safeguards = Safeguards(group=reading.group_column)
    if not source.safeguards:
        safeguards.findings.append(Finding(kind="safeguards_off", subject="", figures={}))
    if not isinstance(content, NumberTable):
        of_texts, named = Judgement(source, trusted), rows._replace(label=truth.labels(rows, reading))
        safeguards.headers, safeguards.marks = judge_texts(of_texts, reading, named, content, settings)
        safeguards.findings += of_texts.findings
    elif source.remove:
        raise InputError("`remove` takes lines and marks out of texts. For a column, use `ignore`.")

    judgement, cells = Judgement(source, trusted), content if isinstance(content, NumberTable) else beside
    if reading.group_column:
        judgement.acted_on.append(Suspect("subject_column", (), groups=compact(rows.group)))
        suspects = list(filled_down(reading.group_column, _as_codes(rows.group)[0]))
    else:
        suspects = judgement.take_certain(_unread_subjects(judgement, downloads, reading, rows, truth))
    if cells is not None and not reading.image_size:
        judge_columns(judgement, cells, rows, truth, reading, suspects)
    else:  # the texts are not counted yet, so this goes by the share of blanks
        for each in suspects:
            if each.figures["rows"] > len(rows.id) / 10:
                judgement.settle(each)

    safeguards.findings += (_with_number(each, reading) for each in judgement.findings)
    for each in judgement.acted_on:
        safeguards.left_out |= {name: each.kind for name in each.leave_out if name in reading.columns}
        if each.kind == "subject_column" and not safeguards.group:
            safeguards.group = each.names[0]
    safeguards.indicators = _indicators(beside, rows, safeguards.left_out)
    if isinstance(content, NumberTable) and len(safeguards.left_out) == len(reading.columns):
        raise InputError(
            f"no feature is left: {', '.join(map(repr, safeguards.left_out))} only identifies rows or "
            f"subjects. If it is a measurement, name it with {setting('trust')}."
        )
    reasons = np.full(len(rows.id), "", dtype=object)
    for each in judgement.acted_on:
        if each.unused is not None:
            reasons[each.unused] = each.kind
    return safeguards, Screening(reasons, all_groups(judgement.acted_on))


def _unread_subjects(
    judgement: Judgement, downloads: Path, reading: Reading, rows: Rows, truth: Truth
) -> Iterator[Suspect]:
    """Subjects among the columns that are not features: those under `ignore`, and those beside a text.

    Ignoring a patient's id does not stop a model from recognising the patient by the other columns.
    """
    source, trusted = judgement.source, judgement.trusted
    used = {reading.label_column, reading.time_column, *reading.text_columns, *reading.columns, *trusted}
    for name in (each for each in reading.file_columns if each not in used and names_a_subject(each)):
        roles = {"group": name, "label": reading.label_column, "text": tuple(reading.text_columns)}
        again = Rows.of(read_batches(source.model_copy(update=roles), downloads, Reading()))
        cells = again.group[np.fromiter(map(set(rows.id).__contains__, again.id), bool)]  # of any sample
        for each in identifiers(name, *_as_codes(cells), truth.classes, rows.part == "test"):
            if each.kind in ("subject_column", "blank_groups"):
                yield replace(each, leave_out=())


def _as_codes(cells: np.ndarray) -> tuple[np.ndarray, list[str] | None]:
    """A column of strings as numbers, with NaN for a blank; and its categories, unless it holds numbers."""
    values, codes = coded(cells)
    are_numbers = all(each.isdecimal() for each in values if each)
    return np.where(cells == "", np.nan, codes), None if are_numbers else values


def _with_number(finding: Finding, reading: Reading) -> Finding:
    """A column of a table without a header is named by its number, as the user must name it."""
    if finding.subject in reading.file_columns and not reading.header:
        finding.figures = finding.figures | {"column": reading.file_columns.index(finding.subject) + 1}
    return finding


def _indicators(beside: NumberTable | None, rows: Rows, left_out: Collection[str]) -> list[Indicator]:
    """A given test part has no say in them."""
    if beside is None:
        return []
    is_training = rows.part != "test"
    return [
        indicator
        for at, name in enumerate(beside.names)
        if name not in left_out
        for indicator in indicators_of(name, beside.values[is_training, at], beside.categories.get(at))
    ]


def _trusted_columns(source: Source, reading: Reading) -> set[str]:
    names = reading.file_columns or list(reading.columns)
    found = {column: position(column, names, reading.header) for column in source.trust}
    for column, at in found.items():
        if at is None and reading.kind == "table":  # beside a text it may be a line
            raise InputError(f"there is no column {column!r}, which `trust` names. {suggest(column, names)}")
    return {names[at] for at in found.values() if at is not None}
