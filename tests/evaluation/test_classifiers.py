import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_wine
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import StratifiedKFold
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler, OneHotEncoder, StandardScaler
from sklearn.svm import SVC, LinearSVC

from featsieve import InputError, load_dataset
from featsieve.classifiers import nb, svm, svm_rbf
from featsieve.classifiers.base import Training
from featsieve.classifiers.linear import CompactLinear, Linear
from featsieve.classifiers.registry import LEARNERS
from featsieve.classifiers.spec import ClassifierSpec
from featsieve.evaluation.folds import Matrix
from featsieve.evaluation.selecting import SplitSelection
from featsieve.evaluation.splits import Split
from featsieve.evaluation.trial import Trial
from featsieve.learning.cosine_neighbours import nearest_rows
from featsieve.learning.table_encoding import TableEncoding
from featsieve.learning.weighting import TermWeighting
from featsieve.model.fitting import fit_weighting
from featsieve.target.classes import Classes, class_weights
from featsieve.target.stratification import stratified_sample

REFERENCES = {  # on text, and on tables
    "svm": (LinearSVC(), LinearSVC()),
    "svm_rbf": (SVC(break_ties=True), SVC(break_ties=True)),
    "nb": (MultinomialNB(alpha=0.01), GaussianNB()),
    "knn": (KNeighborsClassifier(10, metric="cosine"), KNeighborsClassifier(10)),
    "logistic": (LogisticRegression(C=10, max_iter=1000), LogisticRegression(max_iter=1000)),
    "forest": (RandomForestClassifier(random_state=0), RandomForestClassifier(random_state=0)),
}


def counts(n_classes, rows=240, terms=80, seed=0):
    random = np.random.default_rng(seed)
    y = np.arange(rows) % n_classes
    rates = 0.5 + 0.4 * random.random((n_classes, terms))
    return csr_array(random.poisson(rates[y]).astype(np.int32)), y


def outcomes(x, y, order, ks, weighting="tfidf", **classifier):
    rows = np.arange(len(y))
    split = Split(0, "test", rows[rows % 5 > 0], rows[rows % 5 == 0])
    matrix = Matrix(x, np.arange(x.shape[1]), y, Classes.of(y.astype(str)))
    trial = Trial(matrix, split, ClassifierSpec.resolve(classifier, weighting), seed=0)
    return split, list(trial.outcomes(SplitSelection(order, split=0, sizing="all", k=None, seconds=0), ks))


@pytest.mark.parametrize("method", REFERENCES)
@pytest.mark.parametrize("data", ["two topics", "three topics", "wine"])
def test_each_size_predicts_as_a_scikit_learn_pipeline_does(method, data):
    is_table = data == "wine"
    x, y = load_wine(return_X_y=True) if is_table else counts(2 if data == "two topics" else 3)
    order = np.random.default_rng(1).permutation(x.shape[1])
    split, found = outcomes(x, y, order, [4, 9] if is_table else [30, 50, 500], method=method)
    for outcome in found:
        kept = x[:, np.sort(order[: outcome.k])]
        encoder = StandardScaler() if is_table else TfidfTransformer(sublinear_tf=True)
        pipeline = make_pipeline(encoder, REFERENCES[method][is_table]).fit(kept[split.train], y[split.train])
        assert list(outcome.predicted) == list(pipeline.predict(kept[split.test]))
        assert outcome.n_features == kept.shape[1]


@pytest.mark.parametrize(("weighting", "weigh"), [("count", lambda x: x), ("binary", lambda x: x.sign())])
def test_count_and_binary_weighting(weighting, weigh):
    x, y = counts(3)
    split, [outcome] = outcomes(x, y, np.arange(80), [80], weighting, method="nb")
    expected = MultinomialNB().fit(weigh(x)[split.train], y[split.train]).predict(weigh(x)[split.test])
    assert list(outcome.predicted) == list(expected)


@pytest.mark.parametrize("method", LEARNERS["classes"])
def test_documents_without_a_chosen_term_are_counted_and_still_classified(method):
    x, y = counts(2)
    split, found = outcomes(x, y, np.array([7, 3]), [1, 2], method=method)
    dense = x.toarray()[split.test]
    assert [each.empty_rows for each in found] == [sum(dense[:, 7] == 0), sum(dense[:, 7] + dense[:, 3] == 0)]
    assert all(np.isfinite(each.score).all() for each in found)


@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize("sparse", [True, False])
@pytest.mark.parametrize("options", [{}, {"C": 5, "gamma": 0.7, "class_weight": "balanced"}])
def test_the_rbf_svm_on_many_rows_finds_scikit_learns_margins(n_classes, sparse, options):
    x, y = counts(n_classes + 1, rows=1300)
    x, y = TermWeighting.fit(x).apply(x), y % n_classes  # the first class is twice as large
    x = x if sparse else x.toarray()
    ours = svm_rbf.fit(Training(x[:1100], y[:1100]), **options).preferences(x[1100:])
    ours = ours[:, 1] if n_classes == 2 else ours
    theirs = SVC(shrinking=False, **options).fit(x[:1100], y[:1100]).decision_function(x[1100:])
    np.testing.assert_allclose(ours.reshape(theirs.shape), theirs, atol=2e-3)


def test_a_users_class_is_seeded_and_needs_no_scores(tmp_path):
    (tmp_path / "mine.py").write_text(
        "class Echo:\n"
        "    random_state = None\n"
        "    def fit(self, x, y): return self\n"
        "    def predict(self, x): return [self.random_state + 1] * x.shape[0]\n"
    )
    _, [outcome] = outcomes(*counts(2), np.arange(5), [5], method=f"{tmp_path / 'mine.py'}:Echo")
    assert set(outcome.predicted) == {1}


def test_a_bad_option_is_the_users_mistake():
    with pytest.raises(InputError, match="Did you mean 'n_neighbors'"):
        ClassifierSpec.resolve({"method": "knn", "n_neighbours": 3})
    with pytest.raises(InputError, match="'C' parameter"):
        outcomes(*counts(2), np.arange(5), [5], method="svm", C=-1)


@pytest.mark.parametrize("method", REFERENCES)
def test_the_listed_options_are_scikit_learns(method):
    known = {name for model in REFERENCES[method] for name in model.get_params()}
    assert set(LEARNERS["classes"][method].options.split()) - {"bayes", "compact"} <= known


def test_nb_beats_guessing_on_a_table_of_categories(real_data):
    data = load_dataset(real_data / "arff/breast-cancer.arff")
    x = data.table.apply(lambda column: column.cat.codes).to_numpy(float)
    x, y = TableEncoding.fit(x, np.ones(x.shape[1], bool)).apply(x), np.array(data.labels)
    y, predicted = np.unique(y, return_inverse=True)[1], np.empty(len(y))
    for train, test in StratifiedKFold().split(x, y):
        predicted[test] = nb.fit(Training(x[train], y[train])).preferences(x[test]).argmax(axis=1)
    assert balanced_accuracy_score(y, predicted) > 0.6


def test_a_column_of_names_does_not_make_the_encoding_square():
    column = np.append(np.arange(5000.0), [4999, 4999])[:, None]
    encoded = TableEncoding.fit(column, np.array([True])).apply(column)
    assert (encoded.shape[1], encoded[-1].sum()) == (100, 1)


def test_a_sample_keeps_each_class():
    y = np.array([0] * 990 + [1] * 9 + [2])
    sample = stratified_sample(y, 100, seed=0)
    assert list(np.bincount(y[sample])) == [99, 2, 1]


@given(st.integers(0, 10_000), st.integers(1, 70), st.integers(1, 6))
def test_nearest_rows_equal_a_plain_search(seed, n_queries, count):
    random = np.random.default_rng(seed)
    stored, queries = (random.poisson(0.6, (rows, 12)).astype(float) for rows in (20, n_queries))
    stored[5] = stored[2]
    for size, nearest in zip(
        [2, 7, 12], nearest_rows(csr_array(stored), csr_array(queries), count, [2, 7, 12]), strict=True
    ):
        cosines = (
            queries[:, :size] @ stored[:, :size].T / np.maximum(np.linalg.norm(stored[:, :size], axis=1), 1)
        )
        np.testing.assert_allclose(
            np.take_along_axis(cosines, nearest, 1), -np.sort(-cosines)[:, :count], rtol=1e-5
        )
        assert all(len(set(row)) == count and (5 not in row or 2 in row) for row in nearest.tolist())


@given(st.integers(0, 10_000))
def test_tfidf_equals_scikit_learns(seed):
    train, test = csr_array(np.random.default_rng(seed).poisson(0.4, (2 * 9, 5))), counts(2, 6, 5, seed)[0]
    expected = TfidfTransformer(sublinear_tf=True).fit(train).transform(test)
    np.testing.assert_allclose(TermWeighting.fit(train).apply(test).toarray(), expected.toarray())


def test_table_encoding_equals_scikit_learns_with_a_constant_column_and_an_unseen_category():
    train, test = np.array([[1, 0.1, 0], [2, 0.1, 2], [6, 0.1, 2]]), np.array([[4, 0.5, 1], [0, 0.1, 2]])
    steps = (StandardScaler(), [0, 1]), (OneHotEncoder(handle_unknown="ignore", sparse_output=False), [2])
    expected = make_column_transformer(*steps).fit(train).transform(test)
    np.testing.assert_allclose(TableEncoding.fit(train, np.arange(3) == 2).apply(test), expected, atol=1e-12)


def test_a_pipeline_instance_is_copied_for_each_fit_and_takes_options(tmp_path):
    (tmp_path / "mine.py").write_text(
        "from sklearn.pipeline import make_pipeline\n"
        "from sklearn.preprocessing import MaxAbsScaler\n"
        "from sklearn.svm import LinearSVC\n"
        "mine = make_pipeline(MaxAbsScaler(), LinearSVC())\n"
    )
    x, y = counts(3)
    method = f"{tmp_path / 'mine.py'}:mine"
    split, [outcome] = outcomes(x, y, np.arange(80), [80], "count", method=method, linearsvc__C=0.01)
    expected = make_pipeline(MaxAbsScaler(), LinearSVC(C=0.01)).fit(x[split.train], y[split.train])
    assert outcome.predicted.tolist() == expected.predict(x[split.test]).tolist()


# The term is in 3 of the 4 documents of one class, and in 1 of the 4 of the other.
@pytest.mark.parametrize(
    ("scheme", "factor"),
    [
        ("tf_chi", 8 * (9 - 1) ** 2 / 4**4),
        ("tf_ig", 1 + 0.75 * np.log2(0.75) + 0.25 * np.log2(0.25)),
        ("tf_rf", np.log2(2 + 3 / 1)),
        ("tf_igm", 1 + 7 * 3 / (3 + 2 * 1)),
        ("tf_bdc", 0.27),  # the shares 0.775 and 0.275 have an entropy of 0.83 bits
    ],
)
def test_supervised_term_weights_by_hand(scheme, factor):
    x = csr_array(np.array([[1, 2, 1, 0, 1, 0, 0, 0]], dtype=np.int32).T)
    assert fit_weighting(x, np.repeat([0, 1], 4), scheme).idf == pytest.approx([factor])


def test_compact_weights_are_within_a_step_of_the_exact_ones():
    x, y = counts(3)
    weighting = TermWeighting.fit(x)
    exact, compact = (
        svm.fit(Training(weighting.scale(x), y, weighting), compact=each) for each in (False, True)
    )
    assert compact.coef.dtype == np.int8
    assert np.abs(compact.weights - exact.weights).max() <= np.abs(exact.weights).max() / 31


@pytest.mark.parametrize("n_small", [10_000, 1_000_000])
def test_compact_weights_keep_many_small_ones_beside_a_large_one(n_small):
    weights = np.append(np.full(n_small, 0.01), -5)[None]
    compact = CompactLinear.rounding(Linear(weights, np.zeros(1)))
    assert np.abs(compact.weights - weights).max() <= np.sqrt((weights**2).mean()) / 4


def test_square_root_class_weights_keep_the_mean_weight():
    assert class_weights(np.repeat([0, 1], [90, 10]), "sqrt") == pytest.approx([5 / 6, 2.5])
