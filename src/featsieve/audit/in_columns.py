"""Judging a table's cells, or the columns beside a text: every detector in turn, and then the probe."""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial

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
from featsieve.datasets.arrays import NumberTable

_SPARSE_COLUMNS = 30
_WIDE, _EDGE_COLUMNS = 500, 10  # a wider table is searched for unnamed identifiers at its two ends only

Detector = Callable[[NumberTable, Truth], Iterable[Suspect]]


def judge_columns(judgement: Judgement, table: NumberTable, suspects: list[Suspect]) -> None:
    """`suspects` are any that were found outside this table, and are still to be measured."""
    truth, cells, is_table = judgement.truth, table, judgement.reading.kind == "table"
    if judgement.reading.is_sparse:  # its other rows and columns are judged as the columns beside a text are
        suspects += judgement.take_certain(copies(table, truth._replace(numbers=None)))
        cells, is_table = _most_telling(table, truth.classes), False

    def search(detector: Detector, skipped: Collection[str] = ()) -> list[Suspect]:
        """Run it without what is certainly no feature or no row. Returns its uncertain suspects."""
        used = used_rows(judgement.settled, len(truth.ids))
        kept = cells.without({*judgement.left_out, *skipped})
        kept = kept if used.all() else kept._replace(values=kept.values[used])
        found = detector(kept, truth.take(used)) if kept.names else ()
        return judgement.take_certain(each.spread(used) for each in found)

    copied = search(copies) if is_table else []  # first, since a copy repeats its original's identifier
    suspects += search(partial(_in_single_columns, judgement))
    if not (features := set(cells.names) - judgement.left_out.keys()):
        return
    if is_table and judgement.left_out:  # fresh row numbers hide copies
        copied = search(copies)
    suspects += search(made_rows) + copied if is_table and truth.numbers is None else copied
    skipped = {each.names[0] for each in suspects if each.kind == "possible_counter"}
    suspects += search(unnamed_subjects, skipped) if is_table else []
    subjects = {each.names[0]: each for each in suspects if each.kind == "possible_subject"}
    skipped.update(filter(names_an_id, subjects))
    for each in search(leaking_columns, skipped):
        if each.names[0] in subjects and len(each.names) == 1:  # one question, with the answers of both
            suspects.remove(subjects[each.names[0]])
            each.figures["may_group"] = True
        if not is_table or len(each.names) < len(features - skipped):  # or there is no rest to compare with
            suspects.append(each)
    probe = Probe(lambda rows, names: table._replace(values=table.values[rows]).without(names).values, truth)
    judgement.measure([each for each in suspects if _could_leak(each, judgement)], probe)


def _most_telling(cells: NumberTable, classes: np.ndarray) -> NumberTable:
    """A sparse table's columns with the highest χ², made dense. Large numbers, as in ids, raise it."""
    from sklearn.feature_selection import chi2

    best = np.sort(np.argsort(-chi2(cells.values, classes)[0], kind="stable")[:_SPARSE_COLUMNS])
    return NumberTable(cells.values[:, best].toarray(), [cells.names[at] for at in best], {})


def _could_leak(suspect: Suspect, judgement: Judgement) -> bool:
    """Whether the splits leave room for it, with the groups that they already keep whole."""
    classes, is_test = judgement.truth.classes, judgement.truth.is_test
    if (groups := suspect.groups) is None:
        return suspect.times is None or not is_test.any()
    # Under `time` the score is for later rows, whether or not their subjects are known.
    if judgement.reading.time_column or not crosses(groups, is_test):
        return False
    if (known := all_groups(judgement.settled)) is None or suspect.kind == "blank_groups":
        return True
    one_each = np.unique(known, return_index=True)[1]
    return may_be_subjects(compact(groups[one_each]), classes[one_each])


def _in_single_columns(judgement: Judgement, cells: NumberTable, truth: Truth) -> Iterator[Suspect]:
    reading, width = judgement.reading, len(cells.names)
    for at, name in enumerate(cells.names):
        values, categories = cells.values[:, at], cells.categories.get(at)
        is_date = reading.columns[name] == "date"
        if not reading.time_column and categories is None and (is_date or names_a_time(name)):
            yield from spells(name, values, truth)
        inside_wide = width > _WIDE and _EDGE_COLUMNS <= at < width - _EDGE_COLUMNS and categories is None
        if not is_date and (not inside_wide or names_an_id(name)):
            for each in identifiers(name, values, categories, truth):
                if not (each.kind == "id_column" and name in judgement.trusted):
                    yield each
