"""Judging a table's cells, or the columns beside a text: every detector in turn, and then the probe."""

from collections.abc import Iterator

import numpy as np

from featsieve.audit.alike_rows import unnamed_subjects
from featsieve.audit.copies import copies, made_rows
from featsieve.audit.grouping import compact, crosses
from featsieve.audit.identifiers import identifiers, may_be_subjects, names_a_time, names_an_id, spells
from featsieve.audit.judging import Judgement
from featsieve.audit.leaking_columns import leaking_columns
from featsieve.audit.probe import Probe
from featsieve.audit.suspect import Suspect, all_groups, used_rows
from featsieve.audit.truth import Truth
from featsieve.datasets.arrays import NumberTable, Rows
from featsieve.datasets.dataset import Reading

_ROW_COLUMNS, _SPARSE_COLUMNS = 200, 30
_WIDE, _EDGE_COLUMNS = 500, 10  # a wider table is searched for unnamed identifiers at its two ends only


def judge_columns(
    judgement: Judgement,
    cells: NumberTable,
    rows: Rows,
    truth: Truth,
    reading: Reading,
    suspects: list[Suspect],
) -> None:
    """`suspects` are any that were found outside these cells, and are still to be measured."""
    classes, is_test, is_table = truth.classes, rows.part == "test", reading.kind == "table"
    every = cells
    if reading.is_sparse:  # its other rows and columns are judged as the columns beside a text are
        suspects = suspects + judgement.take_certain(copies(cells.values, classes, rows.id, is_test))
        cells, is_table = _most_telling(cells, classes), False

    def remaining() -> tuple[NumberTable, np.ndarray]:
        """The cells without what is certainly no feature or no row; and a mask of their rows."""
        used = used_rows(judgement.settled, len(classes))
        kept = cells.without({name for each in judgement.acted_on for name in each.leave_out})
        return kept if used.all() else kept._replace(values=kept.values[used]), used

    def look_for_copies() -> list[Suspect]:
        kept, used = remaining()
        if not (is_table and kept.names):
            return []
        whole = kept.values if truth.numbers is None else np.column_stack([kept.values, truth.numbers[used]])
        found = copies(whole, classes[used], rows.id[used], is_test[used])
        return judgement.take_certain(each.spread(used) for each in found)

    copied = look_for_copies()  # first, since a copy repeats its original's identifier
    kept, used = remaining()
    found = _in_single_columns(kept, truth.take(used), is_test[used], reading, judgement)
    suspects = suspects + judgement.take_certain(each.spread(used) for each in found)
    if len(remaining()[0].names) < len(kept.names):  # fresh row numbers hide copies
        copied = look_for_copies()
    kept, used = remaining()
    if not kept.names:
        return
    if is_table and truth.numbers is None:
        some = _some_columns(kept)
        made = made_rows(np.delete(some.values, list(some.categories), axis=1), classes[used], rows.id[used])
        suspects += judgement.take_certain(each.spread(used) for each in made)
        kept, used = remaining()
    suspects += copied
    named = {name for each in suspects if each.kind == "possible_counter" for name in each.names}
    kept = kept.without(named)
    if kept.names:
        if is_table:
            found = unnamed_subjects(_some_columns(kept), classes[used], rows.id[used])
            suspects += (each.spread(used) for each in found)
        subjects = {each.names[0]: each for each in suspects if each.kind == "possible_subject"}
        kept = kept.without(set(filter(names_an_id, subjects)))
        for each in leaking_columns(kept, truth.take(used), np.flatnonzero(~is_test[used])):
            if each.names[0] in subjects and len(each.names) == 1:  # one question, with the answers of both
                suspects.remove(subjects[each.names[0]])
                each.figures["may_group"] = True
            if not is_table or len(each.names) < len(kept.names):  # or there is no rest to compare with
                suspects.append(each)
    known = all_groups(judgement.settled)
    suspects = [each for each in suspects if _could_leak(each, known, classes, is_test, reading)]

    def features(some: np.ndarray, left_out: frozenset[str]) -> np.ndarray:
        return every._replace(values=every.values[some]).without(left_out).values

    judgement.measure(suspects, Probe(features, truth))


def _most_telling(cells: NumberTable, classes: np.ndarray) -> NumberTable:
    """A sparse table's columns with the highest χ², made dense. Large numbers, as in ids, raise it."""
    from sklearn.feature_selection import chi2

    best = np.sort(np.argsort(-chi2(cells.values, classes)[0], kind="stable")[:_SPARSE_COLUMNS])
    return NumberTable(cells.values[:, best].toarray(), [cells.names[at] for at in best], {})


def _some_columns(cells: NumberTable) -> NumberTable:
    """A few hundred columns tell rows apart as well as thousands do."""
    return cells.without(set(cells.names) - set(cells.names[:: len(cells.names) // _ROW_COLUMNS + 1]))


def _could_leak(
    suspect: Suspect, known: np.ndarray | None, classes: np.ndarray, is_test: np.ndarray, reading: Reading
) -> bool:
    """Whether the splits leave room for it. `known` are the groups that they already keep whole."""
    if (groups := suspect.groups) is None:
        return suspect.times is None or not is_test.any()
    # Under `time` the score is for later rows, whether or not their subjects are known.
    if reading.time_column or not crosses(groups, is_test):
        return False
    if known is None or suspect.kind == "blank_groups":
        return True
    one_each = np.unique(known, return_index=True)[1]
    return may_be_subjects(compact(groups[one_each]), classes[one_each])


def _in_single_columns(
    cells: NumberTable, truth: Truth, is_test: np.ndarray, reading: Reading, judgement: Judgement
) -> Iterator[Suspect]:
    width = len(cells.names)
    for at, name in enumerate(cells.names):
        values, categories = cells.values[:, at], cells.categories.get(at)
        is_date = reading.columns[name] == "date"
        if not reading.time_column and categories is None and (is_date or names_a_time(name)):
            yield from spells(name, values, truth)
        inside_wide = width > _WIDE and _EDGE_COLUMNS <= at < width - _EDGE_COLUMNS and categories is None
        if not is_date and (not inside_wide or names_an_id(name)):
            for each in identifiers(name, values, categories, truth.classes, is_test):
                if not (each.kind == "id_column" and name in judgement.trusted):
                    yield each
