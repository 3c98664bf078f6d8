"""What the safeguards make of a table's columns: identifiers, subjects, and columns to ask about."""

from collections.abc import Callable, Collection

import numpy as np

from featsieve.audit.copied_rows import copy_reasons, row_digests
from featsieve.audit.findings import Finding, FindingKind
from featsieve.audit.identifiers import Identifier, identify, is_id_name, is_subject_name
from featsieve.audit.strong_columns import strong_columns
from featsieve.config.source import Source
from featsieve.config.yaml_lines import as_setting
from featsieve.datasets.arrays import Cells, Rows
from featsieve.datasets.dataset import Reading
from featsieve.target.classes import coded

_WIDE, _EDGE_COLUMNS = 500, 10  # a wider table is searched for unnamed identifiers at its two ends only
_FEWEST_GROUPS = 5


def judge_columns(
    cells: Cells,
    rows: Rows,
    reading: Reading,
    source: Source,
    trusted: Collection[str],
    texts: np.ndarray | None = None,
) -> tuple[list[Finding], np.ndarray | None]:
    """The findings, and each row's subject if a column turns out to be the group.

    If the columns stand beside a text, `texts` has a number for each row that is equal for equal texts.
    """
    if reading.image_size:
        return [], None
    labels, classes = coded(rows.label)
    is_test = rows.part == "test"

    def finding(kind: FindingKind, name: str, handled: bool = False, /, **figures: object) -> Finding:
        figures["column"] = column = _as_user_names_it(name, reading)
        ignoring = as_setting("ignore", [*source.ignore, column])
        setting = as_setting("group", column) if "subject" in kind else ignoring
        return Finding(kind=kind, subject=name, figures=figures, setting=setting, handled=handled)

    def whole_rows(cells: Cells) -> np.ndarray:
        return cells.values if texts is None else np.column_stack([cells.values, texts])

    # Each copy repeats its original's identifier, which would then pass for a subject's.
    distinct = np.sort(np.unique(row_digests(whole_rows(cells)), return_index=True)[1])
    found = _identifiers(cells, distinct, classes, is_test, reading, trusted)
    ids = [name for name, each in found.items() if each.role == "id_column"]
    findings = [
        finding("id_column", name, True, distinct=found[name].distinct, rows=len(classes)) for name in ids
    ]
    cells = cells.without(ids)
    if not cells.names:
        return findings, None
    used = np.flatnonzero(copy_reasons(whole_rows(cells), classes, is_test) == "")
    if ids and len(used) < len(distinct):  # fresh row numbers hid these copies
        found = _identifiers(cells, used, classes, is_test, reading, trusted)

    # The subject with the fewest values is the group: a patient, not the patient's samples.
    groups, subjects, doubtful = rows.group, None, []
    for name, each in sorted(found.items(), key=lambda item: item[1].distinct):
        if each.role == "id_column":
            continue
        values, figures = _as_strings(cells, name), {"distinct": each.distinct, "rows": len(classes)}
        if (groups != "").any():
            if each.role == "subject_column" and not _is_nested(values, groups):
                findings.append(finding("subject_column", name, **figures))
        elif each.role == "subject_column" and _can_be_split(values, classes):
            groups = subjects = values
            findings.append(finding("subject_column", name, True, **figures))
            cells = cells.without([name])
        else:
            doubtful.append(finding("possible_subject", name, **figures))
    if subjects is None:  # of several, the others are likely the first one's attributes
        findings += doubtful[-1:]

    if (groups != "").any():  # a subject's rows are one piece of evidence, not many
        subject = np.where(groups != "", coded(groups)[1], -1 - np.arange(len(groups)))
        used = used[np.unique(subject[used] * len(labels) + classes[used], return_index=True)[1]]
    asked = {each.subject for each in findings if each.kind == "possible_subject"}
    if texts is not None:  # a leak is told by how far it leads the other columns, and there may be none
        cells = Cells(
            np.column_stack([cells.values, np.zeros(len(texts))]), [*cells.names, ""], cells.categories
        )
    for strong in strong_columns(cells, used[~is_test[used]], classes):
        if (name := cells.names[strong.column]) not in asked:
            kind: FindingKind = "trusted_column" if name in trusted else "leaking_column"
            label, auc, next_auc = labels[strong.class_code], float(strong.auc), float(strong.next_auc)
            column = cells.values[:, strong.column]
            n_values = len(np.unique(column))
            may_group = _FEWEST_GROUPS <= n_values <= len(column) / 2 and not (column % 1 > 0).any()
            findings.append(finding(kind, name, label=label, auc=auc, next_auc=next_auc, may_group=may_group))
    return findings, subjects


def unread_subject(
    reading: Reading, rows: Rows, read_column: Callable[[str], np.ndarray], trusted: Collection[str]
) -> tuple[list[Finding], np.ndarray | None]:
    """A subject among the columns that are not features: one under `ignore`, or one beside a text.

    Ignoring a patient's id does not stop a model from recognising the patient by the other columns.
    """
    used = {reading.label_column, *reading.text_columns, *reading.columns, *trusted}
    names = [] if reading.group_column else [name for name in reading.file_columns if name not in used]
    for name in filter(is_subject_name, names):
        subjects, classes = read_column(name), coded(rows.label)[1]
        values, codes = coded(subjects)
        categories = None if all(each.isdecimal() for each in values if each) else values
        found = identify(
            name, np.where(subjects == "", np.nan, codes), categories, classes, rows.part == "test"
        )
        if found and found.role == "subject_column":
            figures = {"distinct": found.distinct, "rows": len(classes), "column": name}
            handled, setting = _can_be_split(subjects, classes), as_setting("group", name)
            finding = Finding(
                kind=found.role, subject=name, figures=figures, setting=setting, handled=handled
            )
            return [finding], subjects if handled else None
    return [], None


def _identifiers(
    cells: Cells,
    rows: np.ndarray,
    classes: np.ndarray,
    is_test: np.ndarray,
    reading: Reading,
    trusted: Collection[str],
) -> dict[str, Identifier]:
    found, width = {}, len(cells.names)
    classes, is_test = classes[rows], is_test[rows]
    for i, name in enumerate(cells.names):
        inside_wide = (
            width > _WIDE and _EDGE_COLUMNS <= i < width - _EDGE_COLUMNS and i not in cells.categories
        )
        if name in trusted or reading.columns[name] == "date" or (inside_wide and not is_id_name(name)):
            continue
        if each := identify(name, cells.values[rows, i], cells.categories.get(i), classes, is_test):
            found[name] = each
    return found


def _as_strings(cells: Cells, name: str) -> np.ndarray:
    """A column of whole numbers or categories, with "" for a missing cell."""
    column = cells.names.index(name)
    values, codes = np.unique(cells.values[:, column], return_inverse=True)
    categories = cells.categories.get(column)
    spelt = [
        "" if np.isnan(each) else categories[int(each)] if categories else f"{each:.0f}" for each in values
    ]
    return np.array(spelt, dtype=object)[codes]


def _can_be_split(subjects: np.ndarray, classes: np.ndarray) -> bool:
    """Whether there are subjects enough for the usual folds, and each class has more than one."""
    names, codes = coded(subjects)
    class_of_pair = np.unique(classes * len(names) + codes) // len(names)
    return len(names) >= _FEWEST_GROUPS and np.bincount(class_of_pair).min() > 1


def _is_nested(inner: np.ndarray, outer: np.ndarray) -> bool:
    """Whether rows with the same `inner` value are always in the same `outer` group."""
    known = inner != ""
    return len(set(zip(inner[known], outer[known], strict=True))) == len(set(inner[known]))


def _as_user_names_it(name: str, reading: Reading) -> str | int:
    return (
        name if reading.header or name not in reading.file_columns else reading.file_columns.index(name) + 1
    )
