"""What every method of the registry has to do."""

import ast
from pathlib import Path

import numpy as np
import pytest
from scipy.sparse import csr_array
from search_cases import topics
from sklearn.utils.estimator_checks import check_estimator

import featsieve
from featsieve import make_selector
from featsieve.selectors.registry import METHODS
from featsieve.selectors.spec import resolve

QUICK = {"population": 4, "generations": 1, "folds": 2, "min_count": 1, "threshold": 0}
# Some checks fit noise, in which a method with a significance test rightly finds nothing, so these rank.
QUICK_BY_METHOD = {
    "boruta": {"max_trials": 1, "own_size": False},
    "cars": {"rounds": 3},
    "lasso": {"own_size": False},
    "ppt": {"min_rows": 1},
    "uve": {"fits": 3},
    "stability": {"of": "ig", "pairs": 2, "threshold": 0.75, "own_size": False},
    "tree_rfe": {"effort": 0.01},
}
STANDALONE = {name: each for name, each in METHODS.items() if name != "taught"}  # that one needs a study
CASES = [(name, kind) for name, method in STANDALONE.items() for kind in method.kinds]
COLUMN_CASES = [(name, kind) for name, kind in CASES if not METHODS[name].components]
SIZING = {(name, kind): resolve(name, kind, target=METHODS[name].targets[0]).sizing for name, kind in CASES}
NESTED_CASES = [case for case in CASES if SIZING[case] in ("all", "prefix")]

COUNTS, Y = topics(n_rows=60, n_terms=14)
DENSE = COUNTS.toarray()


def quick(name, kind, k=None, **parameters):
    options = {key: value for key, value in QUICK.items() if key in METHODS[name].options}
    options |= QUICK_BY_METHOD.get(name, {})
    return make_selector(name, k, kind=kind, **options, **parameters)


def output(selector, x=DENSE):
    return selector.fit(x, Y).order_.tolist(), selector.transform(DENSE)


def assert_same(first, second):
    assert first[0] == second[0]
    np.testing.assert_allclose(first[1], second[1], atol=1e-9)


# Both kinds of input go through the same estimator, so each method is checked on one, and ig on both.
@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("ig", "counts"),
        *((name, "auto" if len(each.kinds) > 1 else each.kinds[0]) for name, each in STANDALONE.items()),
    ],
)
@pytest.mark.filterwarnings("ignore")
def test_scikit_learns_estimator_checks_pass(name, kind):
    results = check_estimator(quick(name, kind, 2), on_fail=None)
    failures = {each["check_name"]: each["exception"] for each in results if each["status"] == "failed"}
    assert not failures


@pytest.mark.parametrize(("name", "kind"), NESTED_CASES)
def test_a_shorter_run_is_the_start_of_a_longer_one(name, kind):
    short, long = (quick(name, kind, k).fit(DENSE, Y) for k in (3, 8))
    assert short.order_.tolist() == long.order_[:3].tolist()
    if METHODS[name].components:
        np.testing.assert_allclose(short.transform(DENSE), long.transform(DENSE)[:, :3], atol=1e-9)


@pytest.mark.parametrize(("name", "kind"), CASES)
def test_sparse_and_dense_input_agree_once_the_kind_is_given(name, kind):
    assert_same(output(quick(name, kind, 5), COUNTS), output(quick(name, kind, 5), DENSE.astype(float)))


@pytest.mark.parametrize(("name", "kind"), CASES)
def test_one_thread_and_two_agree(name, kind):
    one, two = (quick(name, kind, 5, n_jobs=threads) for threads in (1, 2))
    assert_same(output(one), output(two))
    assert np.array_equal(one.scores_, two.scores_)


def test_a_table_large_enough_to_be_split_among_threads_gives_the_same_picks():
    x = np.random.default_rng(0).random((2000, 520))
    one, two = (make_selector("jmi", 5, n_jobs=threads).fit(x, np.arange(2000) % 3) for threads in (1, 2))
    assert one.order_.tolist() == two.order_.tolist()


@pytest.mark.parametrize(("name", "kind"), COLUMN_CASES)
def test_kept_features_come_first_and_count_towards_the_cap(name, kind):
    order = quick(name, kind, keep=[13, 11], max_features=4).fit(DENSE, Y).order_.tolist()
    assert order[:2] == [13, 11]
    assert len(set(order)) == len(order) <= 4


@pytest.mark.parametrize(("name", "kind"), CASES)
def test_the_input_is_left_as_it_was(name, kind):
    x = COUNTS.astype(np.float64) if kind == "counts" else DENSE.astype(np.float64)
    quick(name, kind, 3).fit(x, Y)
    assert np.array_equal(csr_array(x).toarray(), DENSE)


@pytest.mark.parametrize(("name", "kind"), COLUMN_CASES)
def test_k_beyond_the_columns_gives_each_column_at_most_once(name, kind):
    selector = quick(name, kind, 5).fit(DENSE[:, [0, 3]] // 2, Y)
    expected = [[0], [1], [0, 1]] if SIZING[name, kind] == "own" else [[0, 1]]
    assert sorted(selector.order_) in expected
    assert selector.scores_ is None or np.isfinite(selector.scores_).all()


@pytest.mark.parametrize(
    ("name", "kind"),
    [case for case in COLUMN_CASES if METHODS[case[0]].family.endswith(("filters", "greedy"))],
)
def test_the_first_of_equal_columns_wins(name, kind):
    assert quick(name, kind, 1).fit(DENSE[:, [0, 0, 0]], Y).order_.tolist() == [0]


def test_no_compiled_function_uses_one_of_another_file():
    """numba's cache would miss an edit to the other file."""

    def is_compiled(node):
        return isinstance(node, ast.FunctionDef) and any("jit" in ast.unparse(d) for d in node.decorator_list)

    trees = {path: ast.parse(path.read_bytes()) for path in Path(featsieve.__file__).parent.rglob("*.py")}
    compiled = {path: list(filter(is_compiled, ast.walk(tree))) for path, tree in trees.items()}
    names = {function.name for functions in compiled.values() for function in functions}
    assert names
    for path, functions in compiled.items():
        foreign = names - {function.name for function in functions}
        imports = [node for node in trees[path].body if isinstance(node, ast.ImportFrom)]
        ours = {each.name for node in imports if node.module.startswith("featsieve") for each in node.names}
        for function in functions:
            used = {
                node.id for line in function.body for node in ast.walk(line) if isinstance(node, ast.Name)
            }
            assert not used & ours, path
            calls = {ast.unparse(node.func) for node in ast.walk(function) if isinstance(node, ast.Call)}
            assert not {call.split(".")[-1] for call in calls if not call.startswith("np.")} & foreign, path
