"""The study of study_vs_script.py with jieba and scikit-learn alone. It segments on both cores."""

import argparse
import re
from itertools import product
from multiprocessing import Pool
from pathlib import Path

import jieba
import numpy as np
import pandas as pd
from scipy.sparse import csr_matrix
from scipy.special import entr
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.metrics import f1_score
from sklearn.model_selection import StratifiedKFold
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import LinearSVC

SIZES = [100, 200, 500, 1000, 2000, 5000]
CLASSIFIERS = {
    "svm": LinearSVC(),
    "nb": MultinomialNB(),
    "knn": KNeighborsClassifier(n_neighbors=10, metric="cosine", n_jobs=2),
}
is_chinese = re.compile("[一-鿿]+").fullmatch


def spaced_words(text: str) -> str:
    return " ".join(filter(is_chinese, jieba.cut(text)))


def rankings(counts: csr_matrix, labels: pd.Series) -> list[np.ndarray]:
    """By document frequency, by the largest chi-square over classes, and by information gain."""
    classes = pd.get_dummies(labels, dtype=float).to_numpy()
    holding = np.asarray((counts > 0).T @ classes)
    lacking = classes.sum(axis=0) - holding
    share, prior = holding.sum(axis=1, keepdims=True) / len(labels), classes.mean(axis=0)
    covariance = holding / len(labels) - share * prior
    chi = (covariance**2 / np.maximum(share * (1 - share) * prior * (1 - prior), 1e-30)).max(axis=1)
    uncertainty = sum(entr(side).sum(axis=1) - entr(side.sum(axis=1)) for side in (holding, lacking))
    return [np.argsort(cost, kind="stable") for cost in (-share.ravel(), -chi, uncertainty)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--out", required=True)
    arguments = parser.parse_args()
    files = sorted(arguments.corpus.glob("*/*"))
    data = pd.DataFrame(
        [(file.read_text("gb18030", "replace"), file.parent.name) for file in files],
        columns=["text", "label"],
    ).drop_duplicates("text")
    jieba.initialize()
    with Pool(2) as pool:
        data["text"] = pool.map(spaced_words, data.text, chunksize=20)
    rows = []
    for parts in StratifiedKFold(shuffle=True, random_state=0).split(data, data.label):
        train, test = (data.iloc[part] for part in parts)
        counter = CountVectorizer(analyzer=str.split, min_df=2)
        counts = counter.fit_transform(train.text), counter.transform(test.text)
        for order, size in product(rankings(counts[0], train.label), SIZES):
            kept = [each[:, np.sort(order[:size])] for each in counts]
            known, new = map(TfidfTransformer(sublinear_tf=True).fit(kept[0]).transform, kept)
            for name, model in CLASSIFIERS.items():
                predicted = clone(model).fit(known, train.label).predict(new)
                rows.append(
                    {"classifier": name, "macro_f1": f1_score(test.label, predicted, average="macro")}
                )
    pd.DataFrame(rows).to_csv(arguments.out)


if __name__ == "__main__":
    main()
