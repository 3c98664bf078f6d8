"""The default run's model against scikit-learn on all character n-grams, and against a 100 KB fastText.

    python -m benchmarks.default_text [CORPUS ...] [--fasttext] [--store FOLDER]

FEATSIEVE_DATA names the folder of the corpora; --fasttext needs fasttext-community. Repeats are dropped
before the split. The peers get the texts as the exported model cleans them, so without the same header lines.
"""

import argparse
import tempfile
import warnings
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from benchmarks.corpora import located
from benchmarks.unseen_rows import Row, macro_f1, remembered, run_study, split, sum_up
from featsieve import Segmenter, load_dataset

HALVES: dict[str, dict[str, dict[str, Any]]] = {
    "development": {
        "titles": {"path": "short_zh/thucnews_titles/dev.txt", "text": 1, "label": 2},
        "waimai": {"path": "short_zh/waimai_10k.csv"},
        "sms": {"path": "english/sms.tsv", "text": 2, "label": 1},
        "fudan10": {"path": "fudan10/fudan10_gbk.tar.xz"},
        "sogou": {"path": "sogou/sogouc_10x300.tar.xz"},
        "20news": {"path": "english/20news-bydate.tar.xz"},
    },
    "held out": {
        "csl": {"path": "csl/train.tsv", "text": 2, "label": 3},
        "hotel": {"path": "short_zh/ChnSentiCorp_htl_all.csv"},
        "corn": {"path": "arff/ReutersCorn-train.arff"},
        "ccert": {"path": "ccert/ccert2005.tar.xz"},
        "fudan20": {"path": "fudan20/fudan20_answer.tar.xz"},
    },
}
ENGLISH = {"sms", "corn", "20news"}
FASTTEXT_BYTES = 100_000


def read(keys: dict[str, Any]) -> pd.DataFrame:
    data, clean = load_dataset(**located(keys)), Segmenter().clean
    frame = pd.DataFrame({"text": data.texts, "label": data.labels})
    cleaned = frame["text"].map(clean)
    return frame[(cleaned != "") & ~cleaned.duplicated()]


def against_scikit_learn(name: str, keys: dict[str, Any]) -> Row:
    train, test = split(read(keys), seed=0)
    model, n_bytes, usage = run_study(train, {"text": "text"})
    assert model
    clean = Segmenter.of_model(model.inputs.text).clean
    analyzer = "word" if name in ENGLISH else "char"
    vectorizer = TfidfVectorizer(analyzer=analyzer, ngram_range=(1, 2), sublinear_tf=True, min_df=2)
    peer = LinearSVC().fit(vectorizer.fit_transform(train["text"].map(clean)), train["label"])
    return {
        "ours": macro_f1(test, model.predict(test["text"])),
        "scikit-learn": macro_f1(test, peer.predict(vectorizer.transform(test["text"].map(clean)))),
        "quoted": 100 * model.about["score"],
        "features": len(model.features),
        "share": len(model.features) / len(vectorizer.vocabulary_),
        "bytes": n_bytes,
        "selector": model.about["selector"],
        "cpu_seconds": usage.cpu_seconds,
    }


def against_fasttext(name: str, keys: dict[str, Any], bytes_per_term: float) -> Row:
    """fastText is tuned on a part of the training rows. Ours is then capped at half of its bytes."""
    train, test = split(read(keys), seed=0)
    clean = Segmenter().clean

    def tokens(text: str) -> str:
        return clean(text).lower() if name in ENGLISH else " ".join(clean(text))

    with tempfile.TemporaryDirectory() as scratch:
        fit = partial(_fasttext, Path(scratch), tokens)
        grid = list(product((5, 25), (0.1, 0.5, 1.0)))
        best = max(grid, key=lambda each: fit(*split(train, seed=1), *each, rows=0)[0])
        rows = 5000
        for _ in range(2):  # the second try corrects the size
            score, size = fit(train, test, *best, rows=rows)
            rows = int(rows * FASTTEXT_BYTES / size)
    k, n_bytes = int(0.42 * size / bytes_per_term), size
    while n_bytes > size / 2:
        study = {"selectors": ["sieve"], "k": k, "baselines": False, "evaluation": {"folds": 2}}
        model, n_bytes, _ = run_study(train, {"text": "text"}, **study)
        k = int(0.47 * k * size / n_bytes)
    assert model
    ours = macro_f1(test, model.predict(test["text"]))
    return {
        "ours": ours,
        "fastText": score,
        "bytes": n_bytes,
        "fastText's bytes": size,
        "share": n_bytes / size,
    }


def _fasttext(
    folder: Path, tokens: Any, train: pd.DataFrame, test: pd.DataFrame, epochs: int, rate: float, rows: int
) -> tuple[float, int]:
    """Its score, and its bytes when quantised to that many rows."""
    import fasttext

    file, codes = str(folder / "train.txt"), dict(enumerate(train["label"].unique()))
    code_of = {label: code for code, label in codes.items()}
    lines = (f"__label__{code_of[label]} {tokens(text)}\n" for text, label in train.itertuples(index=False))
    Path(file).write_text("".join(lines), encoding="utf-8")
    options = {"epoch": epochs, "lr": rate, "thread": 1, "verbose": 0}
    model, size = fasttext.train_supervised(file, wordNgrams=2, dim=16, bucket=500_000, **options), 0
    if rows:
        model.quantize(file, cutoff=rows, retrain=True, qnorm=True, **options)
        model.save_model(str(folder / "small.ftz"))
        size = (folder / "small.ftz").stat().st_size
    said = model.predict(list(map(tokens, test["text"])))[0]
    return macro_f1(test, [codes[int(each[0].removeprefix("__label__"))] for each in said]), size


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="*")
    parser.add_argument("--fasttext", action="store_true")
    parser.add_argument("--store", type=Path, help="Keep each result here, and reuse those that are there.")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    for half, corpora in HALVES.items():
        rows = []
        for name in (each for each in corpora if each in (options.corpora or corpora)):
            found = [remembered(options.store, name, partial(against_scikit_learn, name, corpora[name]))]
            if options.fasttext:
                work = partial(
                    against_fasttext, name, corpora[name], found[0]["bytes"] / found[0]["features"]
                )
                found.append(remembered(options.store, f"{name}-fasttext", work))
            for row in found:
                print(
                    name,
                    {key: round(each, 3) if isinstance(each, float) else each for key, each in row.items()},
                    flush=True,
                )
            rows += found
        for peer in ("scikit-learn", "fastText"):
            sum_up(half, rows, peer)


if __name__ == "__main__":
    main()
