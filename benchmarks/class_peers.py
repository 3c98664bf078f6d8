"""What a competent user would try on a table of classes, with all its columns."""

import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.svm import SVC

from benchmarks.number_peers import encoded
from benchmarks.unseen_rows import Row, macro_f1

MODELS = {
    "boosting": (HistGradientBoostingClassifier(random_state=0), {}),
    "forest": (RandomForestClassifier(random_state=0), {}),
    "logistic": (LogisticRegression(max_iter=500), {"C": [0.01, 0.1, 1, 10, 1000]}),
    "RBF SVM": (SVC(), {"C": [0.3, 3, 30]}),
}


def best_of_four(train: pd.DataFrame, test: pd.DataFrame) -> Row:
    """Each one's macro-F1, and that of the one that cross-validates best."""
    (x, new), folds = encoded(train, test), StratifiedKFold(3, shuffle=True, random_state=0)
    fits = {
        name: GridSearchCV(model, grid, scoring="f1_macro", cv=folds).fit(x, train["label"].to_numpy(str))
        for name, (model, grid) in MODELS.items()
    }
    scores = {name: macro_f1(test, fit.predict(new)) for name, fit in fits.items()}
    return scores | {"best of four": scores[max(fits, key=lambda name: fits[name].best_score_)]}
