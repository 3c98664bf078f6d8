"""An exported model against a pipeline built from scikit-learn's own parts, and against the study."""

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA, TruncatedSVD
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.impute import MissingIndicator, SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC, LinearSVC

from featsieve import Segmenter, load_dataset, load_model
from featsieve.storage.splits import read_splits

CLASSIFIERS = ["svm", "svm_rbf", "nb", "knn", "logistic", "forest"]
OPTIONS = {"forest": {"n_estimators": 10}}


def entry(name, **options):
    return [{"name": name, **OPTIONS.get(name, {}), **options}]


class PooledFlagsNB(GaussianNB):
    def fit(self, x, y):
        super().fit(x, y)
        for i, column in enumerate(x.T):
            if len(set(column)) <= 2:
                self.var_[:, i] = column.var() + self.epsilon_
        return self


def reference(name, on_terms):
    return {
        "svm": LinearSVC(random_state=0),
        "svm_rbf": SVC(break_ties=True),
        "nb": MultinomialNB(alpha=0.01) if on_terms else PooledFlagsNB(),
        "knn": KNeighborsClassifier(10, metric="cosine" if on_terms else "euclidean"),
        "logistic": LogisticRegression(C=10 if on_terms else 1, max_iter=1000),
        "forest": RandomForestClassifier(10, random_state=0),
    }[name]


def assert_same(model, pipeline, new, tolerance=1e-8):
    found = model.decide(new)
    assert found.labels.tolist() == pipeline.predict(new).tolist()
    if hasattr(pipeline, "decision_function"):
        scores = pipeline.decision_function(new)
    else:
        bayes = hasattr(pipeline[-1], "class_count_")
        scores = pipeline.predict_log_proba(new) if bayes else pipeline.predict_proba(new)
        scores = scores[:, 1] - scores[:, 0] if scores.shape[1] == 2 else scores
    np.testing.assert_allclose(found.scores, scores if scores.ndim == 1 else scores.max(1), atol=tolerance)


def assert_as_studied(result, new):
    """`new` has a row for each row that was read."""
    stored = pd.read_parquet(
        result.paths.predictions(result.choice.cell.selector, result.choice.cell.classifier)
    )
    stored = stored[(stored["split"] == 0) & (stored["k"] == result.choice.cell.k)]
    found = load_model(result.model).decide(new.iloc[stored["row"]])
    assert found.labels.tolist() == stored["predicted"].tolist()
    np.testing.assert_allclose(np.abs(found.scores), stored["score"].abs(), rtol=0, atol=1e-10)


def tfidf(terms):
    return TfidfVectorizer(analyzer=Segmenter(), vocabulary=sorted(terms), sublinear_tf=True)


def encoder(columns, flagged=False):
    """Column by column in the file's order, since a forest's draws depend on it."""
    steps = {
        True: lambda: make_pipeline(
            SimpleImputer(strategy="most_frequent"),
            OneHotEncoder(handle_unknown="ignore", sparse_output=False),
        ),
        False: lambda: make_pipeline(SimpleImputer(strategy="median"), StandardScaler()),
    }
    parts = [(steps[name in ("colour", "code")](), [name]) for name in columns]
    flags = [(MissingIndicator(), [name]) for name in columns if flagged and name in ("colour", "height")]
    return make_column_transformer(*parts, *flags)


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("name", CLASSIFIERS)
def test_a_text_model_equals_scikit_learn(study, texts, name, n_classes):
    train, test = texts(120, n_classes), texts(60, n_classes, seed=1)
    result = study((train, test), classifiers=entry(name), k=[24])
    model = load_model(result.model)
    pipeline = make_pipeline(tfidf(model.features), reference(name, True)).fit(train["text"], train["label"])
    # Our solver and liblinear stop at different points within the same tolerance.
    assert_same(model, pipeline, test["text"], 1e-3 if name == "svm" else 1e-8)
    assert_as_studied(result, pd.concat([train, test]))


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("name", CLASSIFIERS)
def test_a_table_model_equals_scikit_learn(study, table, name, n_classes):
    train, test = table(120, n_classes), table(90, n_classes, seed=1)
    test.loc[:5, "colour"] = "never seen"
    result = study((train, test), classifiers=entry(name), k=[4])
    model = load_model(result.model)
    encoding = encoder(model.features, flagged=name in ("svm", "logistic"))
    pipeline = make_pipeline(encoding, reference(name, False)).fit(train, train["label"])
    assert_same(model, pipeline, test, 1e-6)
    assert_as_studied(result, pd.concat([train, test]))


@pytest.mark.parametrize("kind", ["text", "table"])
@pytest.mark.parametrize("name", CLASSIFIERS)
def test_a_model_on_components_equals_scikit_learn(study, texts, table, name, kind):
    make = texts if kind == "text" else table
    train, test = make(120), make(60, seed=1)
    result = study((train, test), selectors=["pca"], classifiers=entry(name), k=[3])
    model = load_model(result.model)
    assert_as_studied(result, pd.concat([train, test]))
    if kind == "text":
        steps, x, new = (
            [tfidf(model.features), TruncatedSVD(3, algorithm="arpack")],
            train["text"],
            test["text"],
        )
    else:
        steps, x, new = [encoder(model.features), PCA(3)], train, test
    assert_same(model, make_pipeline(*steps, reference(name, False)).fit(x, train["label"]), new, 1e-5)


@pytest.mark.filterwarnings("ignore:Liblinear failed to converge")
@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("svm", {"fit_intercept": False}, LinearSVC(fit_intercept=False, random_state=0)),
        ("svm", {"multi_class": "crammer_singer"}, LinearSVC(multi_class="crammer_singer", random_state=0)),
        ("svm_rbf", {"gamma": 0.3, "C": 5}, SVC(gamma=0.3, C=5, break_ties=True)),
        ("nb", {"fit_prior": False}, MultinomialNB(fit_prior=False)),
        ("knn", {"weights": "distance"}, KNeighborsClassifier(10, weights="distance", metric="cosine")),
    ],
)
def test_options_and_raw_counts_carry_over(study, texts, name, options, expected):
    train, test = texts(120), texts(60, seed=1)
    evaluation = {"folds": 2, "weighting": "count"}
    model = load_model(study(train, classifiers=entry(name, **options), k=[26], evaluation=evaluation).model)
    counter = CountVectorizer(analyzer=Segmenter(), vocabulary=sorted(model.features), dtype=float)
    assert_same(
        model, make_pipeline(counter, expected).fit(train["text"], train["label"]), test["text"], 1e-6
    )


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_real_titles_get_the_fitted_pipelines_labels(study, real_data, name):
    parts = {"train": str(real_data / "csl/dev.tsv"), "test": str(real_data / "csl/test.tsv")}
    keys = {**parts, "text": 2, "label": 3}
    result, data = (
        study(keys, classifiers=entry(name), k=[400], evaluation={"folds": 2}),
        load_dataset(**keys),
    )
    titles, labels = pd.Series(data.texts), np.array(data.labels)
    assert_as_studied(result, titles)
    if name not in ("svm", "knn"):  # the study has its own solver, and its own order among equal neighbours
        model, split = load_model(result.model), read_splits(result.paths.splits)[0]
        pipeline = make_pipeline(tfidf(model.features), reference(name, True))
        assert_same(model, pipeline.fit(titles[split.train], labels[split.train]), titles[split.test], 1e-5)


@pytest.mark.parametrize("n_classes", [2, 3])
def test_a_stored_blend_is_the_scored_one(study, table, n_classes):
    train, test = table(150, n_classes), table(60, n_classes, seed=1)
    result = study((train, test), classifiers=entry("boosting", blend=True), k=[4], evaluation={"folds": 2})
    assert_as_studied(result, pd.concat([train, test]))


@pytest.mark.parametrize("name", [*CLASSIFIERS, "boosting"])
def test_a_real_mixed_table_gets_the_fitted_pipelines_labels(study, real_data, name):
    keys = {"path": str(real_data / "arff/credit-g.arff")}
    result = study(keys, classifiers=entry(name), k=[8], evaluation={"test_size": 0.3, "folds": 2})
    assert_as_studied(result, load_dataset(**keys).table)


@pytest.mark.parametrize(
    "classifier",
    [{"name": "svm", "C": "auto", "bayes": "auto", "compact": True}, {"name": "svm", "weighting": "tf_igm"}],
)
def test_the_stored_weights_are_the_scored_ones(study, texts, classifier):
    train, test = texts(120), texts(60, seed=1)
    result = study((train, test), classifiers=[classifier], k=[120], text={"tokens": "mixed"})
    assert_as_studied(result, pd.concat([train, test]))
