from itertools import combinations

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from search_cases import awkward_codes, problem_of, run, topics

from featsieve.errors import Refusal
from featsieve.selectors.reducts.covers import _holds_no_other

CHECK = (
    [[1, 0, 0, 1], [1, 1, 0, 0], [0, 1, 1, 0], [0, 0, 1, 1], [0, 0, 1, 1], [1, 0, 1, 1]],
    [0, 0, 1, 1, 0, 1],
)


def plain_matrix(x, y):
    """Each row as the set of attributes that hold a 1."""
    labels = {}
    for row, label in zip(map(tuple, x), y, strict=True):
        labels[row] = label if labels.get(row, label) == label else "inconsistent"
    pairs = [(a, b) for a, b in combinations(labels, 2) if labels[a] != labels[b]]
    return [{column for column in range(len(a)) if a[column] != b[column]} for a, b in pairs]


def plain_thirteen_steps(rows):
    result = []

    def take(attributes):
        nonlocal rows
        result.extend(sorted(attributes))
        rows = [row for row in rows if not row & attributes]

    take({min(row) for row in rows if len(row) == 1})
    while rows:
        rows = [r for i, r in enumerate(rows) if r not in rows[:i] and not any(s < r for s in rows)]
        ones = {a: {i for i, row in enumerate(rows) if a in row} for a in set().union(*rows)}
        absorbed = {a for a in ones for b in ones if ones[a] < ones[b] or (ones[a] == ones[b] and b < a)}
        rows = [row - absorbed for row in rows]
        take({min(row) for row in rows if len(row) == 1})
        if rows:
            take(min(rows, key=lambda row: (len(row), -sum(len(row & other) for other in rows))))
    return result


def plain_greedy(rows):
    result = []
    while rows:
        result.append(max(sorted(set().union(*rows)), key=lambda a: sum(a in row for row in rows)))
        rows = [row for row in rows if result[-1] not in row]
    return result


def pruned(cover, rows):
    for attribute in cover[::-1]:
        rest = [each for each in cover if each != attribute]
        if all(row.intersection(rest) for row in rows):
            cover = rest
    return cover


def test_the_worked_table_gives_its_core_and_then_the_first_reduct():
    selection = run("rough_set", problem_of(*CHECK, categorical=True))
    assert selection.order.tolist() == [0, 2, 1]
    assert selection.notes == (
        "Ran the binary discernibility matrix, on 5 distinct rows and 8 pairs.",
        "2 rows equal a row of another class.",
    )


@pytest.mark.parametrize(("max_pairs", "plain_cover"), [(10**6, plain_thirteen_steps), (0, plain_greedy)])
@pytest.mark.parametrize("as_text", [False, True])
@given(awkward_codes(max_rows=24, max_columns=12))
def test_each_form_equals_its_plain_version(max_pairs, plain_cover, as_text, data):
    x, y = data
    problem = problem_of(csr_array(x), y) if as_text else problem_of(x, y, categorical=True)
    rows = plain_matrix(x > 0 if as_text else x, y)
    assume(rows)
    selection = run("rough_set", problem, max_pairs=max_pairs, pool_size=None)
    assert selection.order.tolist() == pruned(plain_cover(rows), rows)
    assert ("matrix-free" in selection.notes[0]) == (max_pairs == 0)


@given(st.integers(0, 1000))
def test_absorption_equals_a_pairwise_comparison(seed):
    rng = np.random.default_rng(seed)
    sets = rng.random((rng.integers(1, 300), rng.integers(1, 16))) < rng.uniform(0.3, 0.8)
    holds = (sets[:, None] >= sets).all(axis=2)
    beaten = holds & (~holds.T | np.tri(len(sets), k=-1, dtype=bool))
    assert (_holds_no_other(sets) == ~beaten.any(axis=1)).all()


def test_absorption_reaches_across_many_thousands_of_rows():
    subsets = (np.arange(2**15)[::-1, None] >> np.arange(15)) % 2 == 1
    sets = subsets[subsets.sum(axis=1) >= 7]
    assert (_holds_no_other(sets) == (sets.sum(axis=1) == 7)).all()


@pytest.mark.parametrize("max_pairs", [100, 0])
def test_a_kept_attribute_leads_to_the_reduct_that_holds_it(max_pairs):
    order = run("rough_set", problem_of(*CHECK, categorical=True), keep=[3], max_pairs=max_pairs).order
    assert (order[0], set(order)) == (3, {0, 2, 3})


def test_a_reduct_cut_by_the_cap_says_so():
    selection = run("rough_set", problem_of(*CHECK, categorical=True), max_features=2)
    assert selection.order.tolist() == [0, 2]
    assert "has 3 features" in selection.notes[-1]


def test_where_mdl_cuts_nothing_only_the_default_turns_to_equal_frequency():
    problem = problem_of([[1], [2], [3], [4]], [0, 1, 0, 1])
    with pytest.raises(Refusal, match=r"rough_set: the reduct is empty.*equal_frequency"):
        run("rough_set", problem, discretise="mdl")
    assert run("rough_set", problem, discretise="equal_frequency").order.tolist() == [0]
    assert "MDL cut no column" in run("rough_set", problem).notes[1]


def test_where_every_row_is_inconsistent_the_reduct_keeps_the_majority_classes_apart():
    x = np.repeat([[0, 0], [0, 1], [1, 0], [1, 1]], 3, axis=0)
    selection = run("rough_set", problem_of(x, [0, 0, 1, 1, 1, 0] * 2, categorical=True))
    assert selection.order.tolist() == [1]
    assert "majority" in selection.notes[-1]
    with pytest.raises(Refusal, match="reduct is empty"):
        run("rough_set", problem_of(x, [0, 0, 1] * 4, categorical=True))


def test_fd_rough_set_is_a_reduct_of_the_terms_that_pass_fd():
    x, y = topics()
    rows = plain_matrix(x.toarray()[:, :9] > 0, y)
    order = run("fd_rough_set", problem_of(x, y)).order
    assert order.tolist() == pruned(plain_thirteen_steps(rows), rows)


def test_an_empty_fd_pool_names_its_settings():
    x, y = topics()
    with pytest.raises(Refusal, match=r"empty.*0\.09.*n = 50"):
        run("fd_rough_set", problem_of(x, y), min_count=50)
