"""The papers' studies: each selector on planted data, and each whole study, cut down, on its real data."""

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from search_cases import problem_of, run
from studies import run_here, scores, small_study

from featsieve.selectors.registry import METHODS
from featsieve.workflow.home import PAPERS
from featsieve.workflow.study_file import read_study

STUDIES = sorted(path.stem for path in PAPERS.glob("*.yaml"))
ON_TABLES = {"g1_fusion", "ga_sensitivity", "mifs", "rgpca", "varclus_ga"}
Y = np.arange(120) % 3
PLANTED = {7, 8, 11, 12, 16, 17}
"""Of 20 columns, two for each class. They are neither first nor last, where a broken ranking would look."""


def selectors_of(study, generations):
    selectors = [{"name": each} if isinstance(each, str) else dict(each) for each in study["selectors"]]
    for selector in selectors:
        if "generations" in METHODS[selector.get("method", selector["name"])].options:
            selector["generations"] = generations
    return selectors


def planted_problem(on_table):
    """The planted columns also vary most and repeat each other, for the methods that ignore the class."""
    rng, signal = np.random.default_rng(0), np.zeros((len(Y), 20))
    signal[:, sorted(PLANTED)] = Y[:, None] == np.arange(6) // 2
    if on_table:
        return problem_of(6 * signal + rng.normal(size=signal.shape), Y)
    noise = rng.poisson(0.3, signal.shape) * ~signal.any(axis=0)
    return problem_of(csr_array(rng.poisson(5 * signal) + noise), Y)


def finds_what_was_planted(problem, name, method=None, **options):
    selection = run(method or name, problem, 2, **options)
    if selection.projection is None:
        return set(selection.order[:2]) <= PLANTED
    if options.get("minor"):  # the components of least variance, in which the classes do not differ
        return (selection.projection.apply(problem.x, 2).var(axis=0) < 1).all()
    return ((selection.projection.axes[sorted(PLANTED), :2] ** 2).sum(axis=0) > 0.7).all()


@pytest.mark.parametrize("paper", STUDIES)
def test_every_selector_of_the_paper_finds_planted_features(paper):
    problem = planted_problem(paper in ON_TABLES)
    selectors = selectors_of(read_study(PAPERS / f"{paper}.yaml"), generations=2)
    assert [each["name"] for each in selectors if not finds_what_was_planted(problem, **each)] == []


@pytest.mark.parametrize("on_table", [False, True])
@pytest.mark.parametrize("baseline", ["all", "random"])
def test_a_selector_that_does_not_look_at_the_data_would_fail(baseline, on_table):
    assert not finds_what_was_planted(planted_problem(on_table), baseline)


def cut_down(study):
    """Two splits, two sizes, few rows and short searches."""
    for dataset in study["datasets"].values():
        dataset["max_per_class"] = 8 if "pos" in study.get("text", {}) else 30
    evaluation = study["evaluation"]
    evaluation |= {"folds": 2, "repeats": 1 if "folds" in evaluation else 2}
    if "train_per_class" in evaluation:
        evaluation |= {"train_per_class": 6, "test_per_class": 3}
    return study | {
        "selectors": selectors_of(study, generations=2),
        "k": study.get("k", [])[:2] or None,
        "output": None,
    }


@pytest.mark.slow
@pytest.mark.parametrize("name", STUDIES)
def test_every_selector_of_the_paper_gets_scores(name, tmp_path, real_data, monkeypatch):
    study = read_study(PAPERS / f"{name}.yaml")
    assert (PAPERS / study["output"]).resolve() == PAPERS.parents[1] / "results" / "papers" / name
    study = cut_down(study)
    monkeypatch.setenv("FEATSIEVE_DATA", str(real_data))
    run_here(tmp_path, small_study(baselines=True, **study))
    table = scores(tmp_path)
    expected = {"all", "random", *(each["name"] for each in study["selectors"])}
    assert dict(table.groupby("dataset").selector.apply(set)) == dict.fromkeys(study["datasets"], expected)
    n_classes = (
        pd.read_csv(tmp_path / "results/tables/class_scores.csv").groupby("dataset")["class"].nunique()
    )
    of_the_paper = table[~table.selector.isin(["all", "random"])]
    assert (of_the_paper.groupby("dataset").accuracy.max() > 1 / n_classes).all()
