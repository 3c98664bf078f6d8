"""Suspects in single columns: one that identifies rows, one that identifies subjects, and a time."""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np

from featsieve.audit.grouping import agreement, compact, repeats, typical_size
from featsieve.audit.suspect import Suspect
from featsieve.audit.truth import Truth
from featsieve.datasets.cells import name_key

FOLLOWS = 0.6
"""The least agreement within groups that no name vouches for. Under it, they are ordinary categories."""
_FEWEST_ROWS, _FEWEST_SUBJECTS, _FEWEST_UNNAMED_SUBJECTS = 10, 5, 10
_ROWS_OF_A_SUBJECT = 30  # a value that more rows share is a category, unless it all but fixes the class
_LAST_PIECE = re.compile(r"[\W_]+[^\W_]*$|(?<=\d)[^\W\d_]+\d*$")  # of P7_1, P7-left, P7a or S07T2
_AFTER_FIRST_NUMBER = re.compile(r"(?<=\d)\D.*")

_PEOPLE = (
    "patient|subject|subj|participant|respondent|user|customer|speaker|writer|author|reviewer|donor|"
    "患者|病人|受试者|被试|受访者|用户|客户|作者|说话人"
)
_COUNTABLE = (
    "person|individual|client|member|student|employee|account|household|family|animal|mouse|rat|specimen|"
    "病例|会员|学生|员工|账户"
)
_ID = r"(id|ids|no|nr|nbr|num|number|code|key|name|uid|uuid|编号|编码|代码|号|姓名|名)\.?"
_SUBJECT = re.compile(
    rf"({_PEOPLE}|{_COUNTABLE})[ .-]?({_ID})?|id|uid|mrn|usubjid|学号|工号|住院号|病历号|病案号|身份证号?"
)
_MAY_BE_A_COUNT = re.compile(rf"{_COUNTABLE}|.*num(ber)?")  # family: 4, or student_num: 350
_ANY_ID = re.compile(
    r"(^|\W|[^\x00-\x7f])([cprsu]?id|uuid|guid)$|\w\W(no|nr)\.?$|^(id|unnamed:)\W|^(no\.|nr|index|idx|key|row|#)$"
    r"|(row|serial|record|case|sample|order|invoice|ticket) ?(number|num|names?)$|编号|序号|号码|单号|流水号"
)
_COUNTER = re.compile(r"[inx]|no|num|number|obs|order|case|record|sample|(column ?|v)1|\W*")
"""Such a name says nothing by itself, but it fits a column that is seen to count the rows."""
_TIME = re.compile(r"(^|\W)(date|day|week|year|yr|period|timestamp|datetime|time)$|日期|时间|年份|年度")
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")
Categories = list[str] | None


def identifiers(name: str, values: np.ndarray, categories: Categories, truth: Truth) -> Iterator[Suspect]:
    """`values` are a column's numbers, or its codes of `categories`, with NaN for a missing cell."""
    known, classes = ~np.isnan(values), truth.classes
    if (values[known] % 1).any():
        return
    present, groups = values[known], compact(values)
    distinct = len(np.unique(present))
    if len(present) < _FEWEST_ROWS or distinct < _FEWEST_SUBJECTS:
        return
    figures = {"distinct": distinct, "rows": len(values)}
    is_subject = _is_subject(name, distinct, categories)
    is_id = is_subject or names_an_id(name)
    counts_rows = categories is None and known.all() and _counts_rows(values, classes, truth.is_test)
    is_unique = distinct >= 0.95 * len(present)
    follows = agreement(groups, classes)

    if (is_unique and follows < 0.9 and (is_id or categories is not None)) or (counts_rows and not is_id):
        certain = is_id or not counts_rows or bool(_COUNTER.fullmatch(_words(name)))
        yield Suspect("id_column" if certain else "possible_counter", (name,), figures, certain, (name,))
        if categories is not None:
            yield from _alike_names(name, values, categories, classes)
        if is_id and not known.all():
            yield from filled_down(name, values)
    elif counts_rows and not is_subject:  # afresh in each class
        yield Suspect("id_column", (name,), figures, True, (name,))
    elif is_id and distinct < len(present):
        fixes_class = follows >= 0.9 and distinct >= max(_FEWEST_UNNAMED_SUBJECTS, 3 * classes.max() + 3)
        certain = (is_subject or fixes_class) and can_be_split(groups, classes)
        kind = "subject_column" if certain else "possible_subject"
        yield Suspect(kind, (name,), figures, certain, (name,), groups)
    elif may_be_subjects(groups, classes):
        # Along an ordinary strong measurement the class changes only a few times.
        changes = np.count_nonzero(np.diff(classes[np.argsort(groups, kind="stable")]))
        if categories is not None or changes > 2 * (classes.max() + 1):
            yield Suspect("possible_subject", (name,), figures, groups=groups)


def may_be_subjects(groups: np.ndarray, classes: np.ndarray) -> bool:
    """Whether groups that no name vouches for look like subjects: many, small, and followed by the class."""
    if np.count_nonzero(np.bincount(groups) > 1) < _FEWEST_UNNAMED_SUBJECTS or are_classes(groups, classes):
        return False
    return agreement(groups, classes) >= (FOLLOWS if typical_size(groups) <= _ROWS_OF_A_SUBJECT else 0.95)


def are_classes(groups: np.ndarray, classes: np.ndarray) -> bool:
    """Whether a group holds much of a class. Rows are then alike just because their class is distinct."""
    return typical_size(groups) > typical_size(classes) / 3


def can_be_split(groups: np.ndarray, classes: np.ndarray) -> bool:
    """Whether there are groups enough for the usual folds, and each class has more than one."""
    n = groups.max() + 1
    return bool(n >= _FEWEST_SUBJECTS and np.bincount(np.unique(classes * n + groups) // n).min() > 1)


def filled_down(name: str, values: np.ndarray) -> Iterator[Suspect]:
    """A subject may be named on its first row only, as merged cells are saved. NaN is a blank."""
    blank = np.isnan(values)
    above = np.maximum.accumulate(np.where(blank, 0, np.arange(len(values))))
    if blank.any() and not blank.all():
        yield Suspect("blank_groups", (name,), {"rows": int(blank.sum())}, groups=compact(values[above]))


def spells(name: str, times: np.ndarray, truth: Truth) -> Iterator[Suspect]:
    """A time along which the class comes in spells: neighbours in time agree far more often than chance."""
    known = ~np.isnan(times)
    if known.mean() < 0.9 or len(np.unique(times[known])) < _FEWEST_ROWS:
        return
    times = np.where(known, times, times[known].min())
    order = np.lexsort((np.random.default_rng(0).random(len(times)), times))
    pairs = np.argsort(order) // 2
    if agreement(pairs, truth.classes) > max(0.2, 4 / np.sqrt(len(times) / 2)):
        before = (truth.classes if truth.numbers is None else truth.numbers)[np.roll(order, 1)]
        score = truth.take(order).score(before, np.ones(len(order)))[0]
        yield Suspect("spells", (name,), times=times, own_score=score)


def _is_subject(name: str, distinct: int, categories: Categories) -> bool:
    """The bare word `subject` or `family` may also head a few ordinary categories, or a count."""
    if categories is None:
        return names_a_subject(name) and not _MAY_BE_A_COUNT.fullmatch(_words(name))
    is_coded = all(re.search(r"\d", each) for each in categories[:50])
    return names_a_subject(name) and (is_coded or names_an_id(name) or distinct >= 30)


def _alike_names(name: str, values: np.ndarray, categories: list[str], y: np.ndarray) -> Iterator[Suspect]:
    """Names such as P7_1 and P7_2, whose start may name a subject."""
    shapes = Counter(re.sub(r"[^\W\d_]+", "a", re.sub(r"\d+", "0", each)) for each in categories[:1000])
    if sum(dict(shapes.most_common(4)).values()) < 0.8 * shapes.total():  # free text, such as a formula
        return
    for ending in (_AFTER_FIRST_NUMBER, _LAST_PIECE):
        starts = compact(np.array([ending.sub("", each) for each in categories], dtype=object))
        groups = compact(np.where(np.isnan(values), np.nan, starts[np.nan_to_num(values).astype(int)]))
        shared = np.flatnonzero(repeats(groups) & ~repeats(compact(values)))
        if len(shared) >= _FEWEST_ROWS and can_be_split(groups, y) and agreement(groups, y) > 0.1:
            first, second = values[groups == groups[shared[0]]][:2].astype(int)
            figures = {"first": categories[first], "second": categories[second]}
            yield Suspect("alike_names", (name,), figures, groups=groups)


def _counts_rows(values: np.ndarray, classes: np.ndarray, is_test: np.ndarray) -> bool:
    """Whether whole numbers count the rows, in any order and with gaps, perhaps in each class or part."""
    if 1800 <= values.min() <= values.max() <= 2100:  # years
        return False
    if (np.diff(values) == 1).mean() >= 0.9 and np.ptp(values) > len(values) / 4:  # even if some were copied
        return True
    for pieces in (is_test * 1, 2 * classes + is_test):
        sizes = np.bincount(pieces)
        if not repeats(compact(compact(values) * len(sizes) + pieces)).any():
            # Measurements in so narrow a range would have equal values by chance.
            n = len(values) if pieces.max() < 2 else sizes.max()
            return bool(np.ptp(values) < n * min(10, max(1, n / 20)))
    return False


def names_a_subject(name: str) -> bool:
    """As patient, user_id and 患者编号 do, and patient_age does not."""
    return bool(_SUBJECT.fullmatch(_words(name)))


def names_an_id(name: str) -> bool:
    return bool(_ANY_ID.search(_words(name)))


def names_a_time(name: str) -> bool:
    return bool(_TIME.search(_words(name)))


def _words(name: str) -> str:
    return name_key(_CAMEL_CASE.sub(" ", name))
