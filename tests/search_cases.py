"""Inputs for the tests of reducts, components and searches."""

from dataclasses import replace

import numpy as np
from hypothesis import strategies as st
from scipy.sparse import csr_array, issparse

from featsieve.selectors.engine import select
from featsieve.selectors.problem import Problem
from featsieve.selectors.spec import resolve
from featsieve.target.number import Number


def problem_of(x, y, categorical=False, **settings):
    x = csr_array(x) if issparse(x) else np.asarray(x, dtype=float)
    codes = np.unique(y, return_inverse=True)[1]
    return Problem(x, codes, np.broadcast_to(categorical, x.shape[1]).copy(), **settings)


def number_problem(x, y, categorical=False, **settings):
    return replace(problem_of(x, y, categorical, **settings), y=np.asarray(y, dtype=float), target=Number())


def run(method, problem, k=None, **options):
    spec = resolve({"method": method, **options}, problem.kind, target=problem.target.kind)
    return select(spec, problem, k)


@st.composite
def awkward_codes(draw, max_rows=16, max_columns=7):
    """Small whole numbers; maybe a constant column, a copy, an empty row or a class of one row."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    n_rows, n_columns = rng.integers(5, max_rows + 1), rng.integers(3, max_columns + 1)
    x = rng.integers(rng.integers(2, 5), size=(n_rows, n_columns))
    x *= rng.random(x.shape) < rng.uniform(0.4, 1.2)
    y = rng.integers(rng.integers(2, 4), size=n_rows)
    x[:2, 0], y[:2] = (0, 1), (0, 1)
    if draw(st.booleans()):
        x[:, rng.integers(1, n_columns)] = rng.integers(2)
    if draw(st.booleans()):
        x[:, -1] = x[:, rng.integers(n_columns)]
    if draw(st.booleans()):
        x[-1] = 0
    if draw(st.booleans()):
        y[2] = 3
    return x, np.unique(y, return_inverse=True)[1]


def planted(n_rows=80, n_columns=12, seed=0):
    """Noise, but for columns 2 and 5, whose sum has the sign of the class."""
    x = np.random.default_rng(seed).normal(size=(n_rows, n_columns))
    return x, (x[:, 2] + x[:, 5] > 0).astype(int)


def topics(n_rows=90, n_terms=40, seed=0):
    """Term counts of three classes; terms 3c to 3c + 2 are frequent in class c."""
    rng, y = np.random.default_rng(seed), np.arange(n_rows) % 3
    rates = np.where(np.arange(n_terms) // 3 == y[:, None], 3.0, 0.25)
    return csr_array(rng.poisson(rates)), y
