"""The default model from few labels, alone, with unlabelled texts and with a teacher.

    python -m benchmarks.few_labels [development|held-out|CORPUS ...] [--given alone pool teacher] [--draws 5]
    python -m benchmarks.few_labels --labels 1000 --whole --given teacher

Every score is macro-F1 on texts that the run never saw. `gain` is over a balanced linear SVM on character
1-2-grams (words for English) with `min_df=1`. `teacher` is the encoder with a linear layer,
and `speed` is the model's over the encoder's.
"""

import argparse
import os
import warnings
from pathlib import Path
from time import process_time

import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from benchmarks.few_label_sets import ENGLISH, HALVES, TEACHERS, corpus, draw
from featsieve import compare
from featsieve.model.predictor import Model


def plain_svm(name: str, labelled: pd.DataFrame, test: pd.DataFrame) -> float:
    terms = {} if TEACHERS[name] == ENGLISH else {"analyzer": "char", "ngram_range": (1, 2)}
    model = make_pipeline(TfidfVectorizer(sublinear_tf=True, **terms), LinearSVC(class_weight="balanced"))
    return score(test, model.fit(labelled.text, labelled.label).predict(test.text))


def score(test: pd.DataFrame, predicted: object) -> float:
    return 100 * f1_score(test.label, pd.Series(predicted).astype(str), average="macro")


def linear_layer(name: str, labelled: pd.DataFrame, test: pd.DataFrame) -> float:
    from sklearn.preprocessing import Normalizer, StandardScaler

    from featsieve.teaching.encoder import embed

    store = Path("vectors") / Path(TEACHERS[name]).name
    train, tested = (embed([*e.text], TEACHERS[name], store) for e in (labelled, test))
    layer = make_pipeline(
        StandardScaler(with_std=False), Normalizer(), LinearSVC(C=0.5, class_weight="balanced")
    )
    return score(test, layer.fit(train, labelled.label).predict(tested))


def speed_ratio(name: str, model: Model, texts: list[str]) -> float:
    """How many times as many texts the model labels in a CPU second as the teacher encodes."""
    from featsieve.teaching.encoder import load

    encoder, seconds = load(TEACHERS[name]), []
    for work, given in ((encoder.encode, texts[:128]), (model.predict, texts[:128] * 500)):
        work(given[:32])
        start = process_time()
        work(given)
        seconds.append((process_time() - start) / len(given))
    return seconds[0] / seconds[1]


def one_run(name: str, given: str, n_labels: int, seed: int, whole: bool) -> dict[str, object]:
    (labelled, pool), test = draw(name, n_labels, seed, whole), corpus(name)[1]
    keys: dict[str, object] = {"target": "classes", "text": "text", "label": "label", "progress": False}
    labelled.to_csv("labelled.csv", index=False)  # under one name, so that all runs share the vectors
    if given != "alone":
        pool[["text"]].to_csv("pool.csv", index=False)
        keys |= {"unlabelled": "pool.csv", "teacher": TEACHERS[name] if given == "teacher" else None}
    result = compare("labelled.csv", cores=1, **keys)
    model = result.model
    own = score(test, model.predict([*test.text]))
    return {
        "corpus": name,
        "given": given,
        "score": own,
        "gain": own - plain_svm(name, labelled, test),
        "quoted - true": 100 * model.about["score"] - own,
        "teacher": linear_layer(name, labelled, test) if given == "teacher" else None,
        "speed": speed_ratio(name, model, [*test.text]) if given == "teacher" and seed == 0 else None,
        "taught": model.about["selector"] == "taught",
        "terms": len(model.features),
        "kB": result._one.exported.n_bytes / 1000,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="*", default=[*HALVES])
    parser.add_argument("--given", nargs="+", default=["alone", "pool", "teacher"])
    parser.add_argument("--labels", type=int, default=300)
    parser.add_argument("--draws", type=int, default=5)
    parser.add_argument("--whole", action="store_true", help="Use all other texts as the pool.")
    parser.add_argument("--store", type=Path, default=Path("results/few_labels"))
    options = parser.parse_args()
    names = [name for each in options.corpora for name in HALVES.get(each, [each])]
    options.store.mkdir(parents=True, exist_ok=True)
    os.chdir(options.store)
    warnings.simplefilter("ignore")  # of texts without any of the model's terms
    runs = []
    for given in options.given:
        for name in names:
            for seed in range(options.draws):
                runs.append(one_run(name, given, options.labels, seed, options.whole))
                print(runs[-1], flush=True)
    table = pd.DataFrame(runs).groupby(["given", "corpus"], sort=False).mean().astype(float)
    for each in (table, table.groupby("given", sort=False).mean()):
        print(each.round(1).to_string())


if __name__ == "__main__":
    main()
