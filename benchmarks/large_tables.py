"""The time of the default run on synthetic tables of up to 2 million cells, and its score on unseen rows.

python -m benchmarks.large_tables [SHAPE ...]
"""

import argparse

import pandas as pd
from sklearn.datasets import make_classification

from benchmarks.unseen_rows import macro_f1, run_study

SHAPES = {
    "wide": (1100, 617, 26),
    "middle": (4000, 500, 10),
    "square": (20_000, 100, 10),
    "long": (200_000, 10, 2),
}
"""Rows, columns and classes."""
TEST_ROWS = 5000


def table(n_rows: int, n_columns: int, n_classes: int) -> pd.DataFrame:
    x, y = make_classification(
        n_rows,
        n_columns,
        n_informative=min(n_columns // 2 + 1, 60),
        n_classes=n_classes,
        n_clusters_per_class=2 if n_classes == 2 else 1,
        class_sep=2,
        random_state=0,
    )
    return pd.DataFrame(x).add_prefix("x").assign(label=y.astype(str))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", metavar="SHAPE", help=", ".join(SHAPES))
    for name in parser.parse_args().shapes or SHAPES:
        n_rows, n_columns, n_classes = SHAPES[name]
        frame = table(n_rows + TEST_ROWS, n_columns, n_classes)
        model, _, usage = run_study(frame[:n_rows], {})
        assert model
        score = macro_f1(frame[n_rows:], model.predict(frame[n_rows:].drop(columns="label")))
        print(
            f"{n_rows:,} x {n_columns}, {n_classes} classes: {usage}, "
            f"macro-F1 {score:.1f} with {len(model.features)} columns",
            flush=True,
        )


if __name__ == "__main__":
    main()
