"""Other tools' predictions of a number. Each is given the training rows, and the test rows to predict."""

import numpy as np
import pandas as pd
from sklearn.cross_decomposition import PLSRegression
from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestRegressor
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LassoCV, RidgeCV, lars_path
from sklearn.metrics import r2_score
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score

from benchmarks.unseen_rows import Row

FOLDS = KFold(5, shuffle=True, random_state=0)
LOSS = "neg_mean_squared_error"


def r2(test: pd.DataFrame, predicted: np.ndarray) -> float:
    return 100 * float(r2_score(test["label"], predicted))


def encoded(train: pd.DataFrame, test: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Numbers are filled with their median and standardised, and each category gets a 0/1 column."""
    both = pd.concat([train, test]).drop(columns="label")
    numbers = train[both.select_dtypes("number").columns]
    scaled = (both[numbers.columns].fillna(numbers.median()) - numbers.mean()) / numbers.std().replace(0, 1)
    x = pd.get_dummies(both.assign(**scaled)).to_numpy(dtype=float)
    return x[: len(train)], x[len(train) :]


def best_of_four(train: pd.DataFrame, test: pd.DataFrame) -> Row:
    """Each one's R², and that of the one that validates best. The forest validates on its out-of-bag rows."""
    (x, new), y, raw = encoded(train, test), train["label"], train.drop(columns="label")
    boosting = HistGradientBoostingRegressor(random_state=0).fit(raw, y)
    forest = RandomForestRegressor(oob_score=True, random_state=0).fit(x, y)
    lasso = LassoCV(cv=FOLDS).fit(x, y)
    components = [n for n in (1, 2, 3, 4, 6, 8, 10, 13, 16, 20) if n <= min(x.shape[1], len(x) // 2)]
    pls = GridSearchCV(PLSRegression(scale=False), {"n_components": components}, scoring=LOSS, cv=FOLDS)
    errors = {
        "boosting": -cross_val_score(boosting, raw, y, scoring=LOSS, cv=FOLDS).mean(),
        "forest": np.mean((forest.oob_prediction_ - y) ** 2),
        "lasso": lasso.mse_path_.mean(axis=1).min(),
        "PLS": -pls.fit(x, y).best_score_,
    }
    predicted = [boosting.predict(test[raw.columns]), *(each.predict(new) for each in (forest, lasso, pls))]
    scores = {name: r2(test, each) for name, each in zip(errors, predicted, strict=True)}
    return scores | {"best of four": scores[min(errors, key=errors.__getitem__)]}


def at_size(train: pd.DataFrame, test: pd.DataFrame, k: int) -> Row:
    """abess with k columns, and LassoCV on the first k columns of the lasso's path.

    Neither can use many more columns than there are rows, so abess finds its best size up to k in folds.
    """
    from abess import LinearRegression as Abess

    (x, new), y = encoded(train, test), train["label"].to_numpy()
    x, new = x[:, varies := np.ptp(x, axis=0) > 0], new[:, varies]
    sizes = np.unique(np.geomspace(1, min(k, x.shape[1], len(x) // 2), 12).round().astype(int))
    abess = Abess(support_size=sizes, cv=5).fit(x, y)
    path = lars_path(x, y - y.mean(), method="lasso")[2] != 0
    entered = np.flatnonzero(path.any(axis=1))
    first = entered[np.argsort(path[entered].argmax(axis=1), kind="stable")][:k]
    lasso = LassoCV(cv=FOLDS, max_iter=10_000).fit(x[:, first], y)
    return {"abess": r2(test, abess.predict(new)), "LassoCV": r2(test, lasso.predict(new[:, first]))}


def ridge_on_all_terms(train: pd.DataFrame, test: pd.DataFrame) -> Row:
    """Sublinear TF-IDF of the character 1-2-grams in two texts or more. English has word 1-2-grams."""
    analyzer = "char" if train["text"].str.contains("[一-鿿]").mean() > 0.5 else "word"
    terms = TfidfVectorizer(analyzer=analyzer, ngram_range=(1, 2), min_df=2, sublinear_tf=True)
    ridge = RidgeCV(np.logspace(-2, 2, 13)).fit(terms.fit_transform(train["text"]), train["label"])
    return {"ridge": r2(test, ridge.predict(terms.transform(test["text"]))), "columns": len(terms.idf_)}
