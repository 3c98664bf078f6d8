from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from scipy.sparse import csr_array
from search_cases import awkward_codes, problem_of, run, topics
from sklearn.datasets import load_iris, load_wine

from featsieve.selectors.reducts.fractal import Grids


def plain_ranking(x, labels):
    varying = [column for column in range(x.shape[1]) if np.ptp(x[:, column])]
    scaled = (x - x.min(axis=0)) / np.maximum(np.ptp(x, axis=0), 1e-300)

    def squares(rows):
        return sum(count**2 for count in Counter(zip(map(tuple, rows), labels, strict=True)).values())

    def occupancy(columns, level):
        return squares(np.minimum(np.floor(scaled[:, columns] * 2**level), 2**level - 1))

    levels = max(1, sum(occupancy(varying, level) >= 4 * squares(scaled) for level in range(1, 11)))

    def dimension(columns):
        sums = [len(x) ** 2, *(occupancy(columns, level) for level in range(1, levels + 1))]
        return -np.polyfit(range(levels + 1), np.log2(sums), 1)[0]

    remaining, removed = varying[::-1], []
    while remaining:
        changes = [abs(dimension(remaining) - dimension(list({*remaining} - {each}))) for each in remaining]
        removed.append(remaining.pop(np.argmin(np.round(changes, 9))))
    return removed[::-1] + [column for column in range(x.shape[1]) if column not in varying]


@pytest.mark.parametrize("include_label", [False, True])
@pytest.mark.parametrize("form", ["codes", "curved", "text"])
@given(awkward_codes(max_rows=60, max_columns=5))
def test_the_ranking_equals_a_plain_box_count(include_label, form, data):
    x, y = data
    if form == "curved":  # few dimensions, so that several grids are used
        x = np.sin(np.outer(np.linspace(0, 1, len(x)), x[1] + x[2] + 1))
    problem = problem_of(csr_array(x) if form == "text" else x, y)
    options = {"own_size": False, "include_label": include_label, "tie_break": None, "pool_size": None}
    expected = plain_ranking(np.sign(x) if form == "text" else x, y * include_label)
    assert run("fractal", problem, **options).order.tolist() == expected


def test_a_full_grid_has_dimension_two_and_keeps_three_columns():
    grid = np.array(list(product(range(32), repeat=2)), dtype=float)
    assert (Grids(grid).dimension(), Grids(grid).levels) == (pytest.approx(2), 4)
    assert len(run("fractal", problem_of(np.tile(grid, 3), np.arange(1024) % 2)).order) == 3


@pytest.mark.parametrize(("axes", "expected"), [([0, 0], 0.98), ([0, 1], 1.96), ([0, 1, 2], 2.96)])
def test_a_line_a_square_and_a_cube_have_their_dimensions(axes, expected):
    points = np.random.default_rng(0).random((5000, 3))[:, axes]
    assert Grids(points).dimension() == pytest.approx(expected, abs=0.08)


def test_the_sierpinski_triangle_has_dimension_log_3():
    corners = np.array([[0, 0], [1, 0], [0, 1]])[np.random.default_rng(0).integers(3, size=(5000, 30))]
    points = (corners * 0.5 ** np.arange(1, 31)[:, None]).sum(axis=1)
    assert Grids(points).dimension() == pytest.approx(np.log2(3), abs=0.08)


def test_iris_keeps_the_sepal_columns_since_labels_are_ignored():
    selection = run("fractal", problem_of(*load_iris(return_X_y=True)))
    assert sorted(selection.order) == [0, 1]
    assert selection.notes == ("The correlation dimension is 1.959; grids used: 2.",)


def test_wine_keeps_seven_and_warns_of_its_single_grid():
    selection = run("fractal", problem_of(*load_wine(return_X_y=True)))
    assert len(selection.order) == 7
    assert "6.476" in selection.notes[0]
    assert "unreliable" in selection.notes[1]


@pytest.mark.parametrize("method", ["fractal", "fd_fractal"])
def test_on_text_k_replaces_the_stopping_rule(method):
    problem = problem_of(*topics())
    assert len(run(method, problem, pool_size=20).order) == 20
    assert len(run(method, problem, pool_size=20, own_size=True).order) <= np.log2(90) + 1


def test_of_terms_with_equal_presence_fd_fractal_drops_the_one_with_the_worse_fd():
    counts = csr_array([[1, 3, 3], [1, 3, 1], [0, 0, 0], [0, 0, 0]])
    assert run("fd_fractal", problem_of(counts, [0, 0, 1, 1]), pool_size=3).order.tolist() == [1, 2, 0]


def test_a_kept_column_makes_its_copy_the_first_to_go():
    x = np.random.default_rng(0).random((300, 3))[:, [0, 1, 2, 0]]
    order = run("fractal", problem_of(x, np.arange(300) % 2), own_size=False, keep=[3]).order
    assert (order[0], order[-1]) == (3, 0)
