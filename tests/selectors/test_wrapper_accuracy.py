import numpy as np
import pytest
from hypothesis import given, settings
from scipy.sparse import csr_array
from search_cases import awkward_codes, planted, problem_of, run, topics
from sklearn.datasets import load_breast_cancer, load_iris, load_wine
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict, cross_val_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from featsieve.learning import kernel_smo
from featsieve.selectors.narrowing import candidate_columns, sample_rows
from featsieve.selectors.wrapper import Validation

LOGISTIC = OneVsRestClassifier(LogisticRegression(solver="newton-cholesky", tol=1e-10))


def validation_of(problem):
    return Validation(problem, np.arange(problem.n_features), 5, None)


def reference(model, x, validation):
    """scikit-learn's accuracy, from the raw rows in the validation's order and folds."""
    folds = PredefinedSplit(validation.fold)
    return pytest.approx(cross_val_score(model, x[validation.rows], validation.y, cv=folds).mean())


@pytest.mark.parametrize("load", [load_breast_cancer, load_wine, load_iris])
def test_accuracy_on_real_tables_equals_scikit_learns(load):
    x, y = load(return_X_y=True)
    validation, rng = validation_of(problem_of(x, y)), np.random.default_rng(0)
    for size in rng.integers(1, x.shape[1] + 1, 6):
        columns = rng.permutation(x.shape[1])[:size]
        subset = scale(x[:, columns])
        for c, gamma in ((13.7, 0.00445), (1, 1 / size)):
            assert validation.svm(columns, c, gamma) == reference(SVC(C=c, gamma=gamma), subset, validation)
        assert validation.logistic(columns) == reference(LOGISTIC, subset, validation)


def test_accuracy_on_text_is_that_of_a_linear_svm_on_the_subsets_own_tf_idf():
    x, y = topics()
    validation, rng = validation_of(problem_of(x, y)), np.random.default_rng(0)
    for size in (3, 5, 10, 20, 40):
        columns = rng.permutation(40)[:size]
        weighted = TfidfTransformer(sublinear_tf=True).fit_transform(x[:, columns]).toarray()
        assert validation.svm(columns, 1, 0) == reference(SVC(kernel="linear"), weighted, validation)


def test_a_nominal_column_enters_as_all_of_its_indicators():
    codes = np.random.default_rng(0).integers(4, size=80)
    x, y = planted()
    y = y | (codes == 2)
    validation = validation_of(problem_of(np.column_stack([x, codes]), y, np.arange(13) == 12))
    encoded = np.column_stack([scale(x[:, 2]), np.eye(4)[codes]])
    assert validation.svm(np.array([12, 2]), 1, 0.5) == reference(SVC(gamma=0.5), encoded, validation)


@pytest.mark.parametrize("as_text", [False, True])
@given(awkward_codes(max_rows=40))
def test_the_svm_predicts_as_scikit_learns_on_awkward_rows(as_text, data):
    x, y = data
    validation = validation_of(problem_of(csr_array(x) if as_text else x, y))
    rows, y, fold = validation.encoded(np.arange(x.shape[1])), validation.y, validation.fold
    ours = kernel_smo.predict_held_out(rows, y, fold, 3.0, None if as_text else 0.3)
    model = SVC(C=3, kernel="linear" if as_text else "rbf", gamma=0.3, decision_function_shape="ovo")
    for train, test in PredefinedSplit(fold).split():
        model.fit(rows[train], y[train])
        # Equal rows of two classes can lie on the boundary itself, where rounding picks the side.
        is_clear = np.abs(model.decision_function(rows[test]).reshape(len(test), -1)).min(axis=1) > 1e-3
        assert (ours[test] == model.predict(rows[test]))[is_clear].all()


@settings(max_examples=15)
@given(awkward_codes(max_rows=40))
def test_logistic_accuracy_equals_scikit_learns_on_awkward_rows(data):
    x, y = data
    x = np.column_stack([x, np.random.default_rng(0).normal(size=len(x))])
    validation = validation_of(problem_of(x, y))
    assert validation.logistic(np.arange(x.shape[1])) == reference(LOGISTIC, scale(x), validation)


@pytest.mark.parametrize(("c", "gamma"), [(13.7, 0.00445), (1, 0.1), (1000, 0.001)])
def test_predictions_on_sonar_differ_from_scikit_learns_only_at_the_boundary(real_data, c, gamma):
    cells = np.loadtxt(real_data / "uci" / "sonar.all-data", dtype=str, delimiter=",")
    validation = validation_of(problem_of(cells[:, :-1], cells[:, -1]))
    y, fold = validation.y, validation.fold
    model = SVC(C=c, gamma=gamma, tol=1e-6)
    for mask in np.random.default_rng(0).random((20, 60)) < 0.4:
        x = validation.encoded(np.flatnonzero(mask))
        margins = cross_val_predict(model, x, y, cv=PredefinedSplit(fold), method="decision_function")
        differs = kernel_smo.predict_held_out(x, y, fold, c, gamma) != (margins > 0)
        assert (np.abs(margins[differs]) < 2 * kernel_smo.TOLERANCE).all()


def test_folds_are_stratified_and_a_class_of_one_row_always_trains():
    validation = validation_of(problem_of(np.arange(31)[:, None], [0] * 20 + [1] + [2] * 10))
    folds = [sorted(validation.fold[validation.y == label]) for label in range(3)]
    assert folds == [sorted([*range(5)] * 4), [-1], sorted([*range(5)] * 2)]


def test_a_sample_of_rows_keeps_class_shares_and_the_rare_classes():
    y = np.repeat([0, 1, 2, 3], [600, 395, 4, 1])
    sample, notes = sample_rows(problem_of(np.arange(1000)[:, None], y), 100)
    assert sample.class_sizes.tolist() == [60, 39, 2, 1]
    assert (y[sample.x[:, 0].astype(int)] == sample.y).all()
    assert "102 of the 1,000 rows" in notes[0]


def test_a_wide_table_is_narrowed_to_its_informative_columns():
    columns, notes = candidate_columns(problem_of(*planted(300, 50)), 2)
    assert columns.tolist() == [2, 5]
    assert "best 2 of 50" in notes[0]


def test_g1_fusion_ranks_iris_as_the_paper_says():
    problem = problem_of(*load_iris(return_X_y=True))
    selection = run("g1_fusion", problem, own_size=False)
    assert selection.order.tolist() == [2, 3, 0, 1]
    np.testing.assert_allclose(-selection.scores, [3, 4, 1.3956, 1.6044], atol=1e-4)
    assert run("g1_fusion", problem, own_size=False, mi_target="class").order[0] == 3


def test_g1_fusion_keeps_the_shortest_prefix_on_which_scikit_learns_svm_does_best():
    x, y = load_wine(return_X_y=True)
    problem = problem_of(x, y)
    ranking = np.array([7, 12, 13, 1, 10, 6, 11, 2, 9, 8, 4, 5, 3]) - 1
    validation = validation_of(problem)
    accuracies = [
        reference(SVC(gamma=1 / size), scale(x[:, ranking[:size]]), validation).expected
        for size in range(1, 14)
    ]
    assert run("g1_fusion", problem, own_size=False).order.tolist() == ranking.tolist()
    for cap in (13, 4):
        size = np.argmax(np.round(accuracies[:cap], 9)) + 1
        assert run("g1_fusion", problem, max_features=cap).order.tolist() == ranking[:size].tolist()
