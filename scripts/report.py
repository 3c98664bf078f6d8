"""Write the page."""

import pandas as pd

from featsieve.storage.files import write_text
from featsieve.study.paths import Paths


def main(paths: Paths) -> None:
    scores = pd.read_csv(paths.scores).groupby(["dataset", "selector", "classifier", "k"], dropna=False)
    table = scores["macro_f1"].agg(["mean", "std"]).to_html()
    write_text(paths.report, f'<!doctype html><meta charset="utf-8"><title>featsieve</title>{table}')
