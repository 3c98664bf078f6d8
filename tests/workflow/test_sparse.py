"""A table that is studied as a sparse matrix, from each format that stores one."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat
from scipy.sparse import csr_array, hstack, random_array, vstack
from sklearn.datasets import dump_svmlight_file
from studies import printed, run_here, small_study

from featsieve import InputError, load_dataset, load_model
from featsieve.api.stored_data import store_data
from featsieve.config.source import Source
from featsieve.config.text import TextSettings
from featsieve.datasets.survey import survey
from featsieve.workflow.inspection import examine


def table(rows=300, width=200, density=0.05, seed=0):
    """Fractions, which would vanish as whole counts. The first six columns each speak for a class."""
    random = np.random.default_rng(seed)
    y = random.integers(2, size=rows)
    is_set = random.random((rows, 6)) < np.where(np.arange(6) % 2 == y[:, None], 0.6, 0.1)
    noise = random_array((rows, width - 6), density=density, rng=random)
    x = hstack([csr_array(is_set * random.uniform(0.3, 0.9, (rows, 6))), noise], format="csr")
    x.data = x.data.round(3) + 0.125
    x.indices, x.indptr = x.indices.astype(np.int32), x.indptr.astype(np.int32)
    return x, y


def write(folder, form, x, y, name="d"):
    path = folder / f"{name}.{form}"
    if form == "libsvm":
        dump_svmlight_file(x, y, str(path), zero_based=False)
    elif form == "mat":
        savemat(path, {"X": x, "Y": y[:, None]})
    elif form == "csv":
        pd.DataFrame(x.toarray()).add_prefix("c").assign(label=y).to_csv(path, index=False)
    elif form == "parquet":
        return store_data(x, {"label": y, "sparse": True}, folder)[0]["path"]
    else:
        head = ["@relation d", *(f"@attribute c{at} numeric" for at in range(x.shape[1]))]
        rows = (
            zip(at, values, strict=True) for at, values in zip(x.tolil().rows, x.tolil().data, strict=True)
        )
        cells = ("".join(f"{at} {value}," for at, value in row) for row in rows)
        lines = (f"{{{row}{x.shape[1]} {label}}}" for row, label in zip(cells, y, strict=True))
        path.write_text("\n".join([*head, "@attribute class {0,1}", "@data", *lines]))
    return path


@pytest.mark.parametrize("form", ["libsvm", "mat", "arff", "csv", "parquet"])
def test_every_format_gives_the_matrix_that_was_written(tmp_path, form):
    x, y = table()
    data = load_dataset(write(tmp_path, form, x, y), sparse=True)
    assert data.typed_labels == y.tolist() and len(data.table.names) == 200
    np.testing.assert_allclose(data.table.values.toarray(), x.toarray())


@pytest.mark.parametrize("form", ["libsvm", "mat", "arff"])
def test_a_table_stays_sparse_if_it_is_large_mostly_zeros_and_not_negative(tmp_path, monkeypatch, form):
    def is_sparse(x, y):
        return survey(Source(path=write(tmp_path, form, x, y)), tmp_path).is_sparse

    x, y = table()
    assert not is_sparse(x, y)
    monkeypatch.setattr("featsieve.datasets.survey.SPARSE_CELLS", 30_000)
    assert is_sparse(x, y) and not is_sparse(-x, y) and not is_sparse(*table(density=0.2))


@pytest.mark.parametrize("form", ["libsvm", "mat", "arff", "parquet"])
def test_a_negative_cell_is_refused_with_the_remedy(tmp_path, form):
    x, y = table()
    x.data[-1] = -1
    with pytest.raises(InputError, match=r"a negative number.*sparse"):
        load_dataset(write(tmp_path, form, x, y), sparse=True)


def test_a_study_finds_the_telling_columns_and_its_model_reads_every_form_of_new_rows(tmp_path):
    (x, y), (new, truth) = table(), table(seed=1)
    data = {"path": write(tmp_path, "libsvm", x, y).name, "sparse": True}
    config = small_study(datasets={"d": data}, selectors=["chi"], classifiers=None, k=[6], export=True)
    assert "terms" not in printed(tmp_path, config)
    model = load_model(tmp_path / "results/models/d")
    assert set(model.features) == {f"feature_{n}" for n in range(1, 7)}
    frame = pd.DataFrame(new.toarray(), columns=[f"feature_{n}" for n in range(1, 201)])
    with pytest.warns(match="no cell that the model knows"):
        predicted = model.predict(new)
        assert predicted.tolist() == model.predict(frame).tolist()
        assert {name for name, _ in model.explain(new)[0]} <= set(frame.columns[new[[0]].indices])
    accuracy = model.score(write(tmp_path, "libsvm", new, truth, "new")).metrics["accuracy"]
    assert accuracy == pytest.approx((predicted == truth).mean()) and accuracy > 0.8


@pytest.mark.parametrize("target", ["number", "labels"])
def test_a_number_and_several_labels_are_learnt_from_a_sparse_matrix(tmp_path, target):
    x, _ = table(density=0.01)
    first = x[:, :2].toarray() > 0
    y = first @ [2.5, -1] + np.linspace(0, 0.1, 300) if target == "number" else first.astype(int)
    keys = store_data(x, {"label": y, "sparse": True, "trust": ["x0", "x1"]}, tmp_path)[0]
    config = small_study(datasets={"d": keys}, selectors=None, classifiers=None, k=[2], export=True)
    paths = run_here(tmp_path, config, "results/data/d/export.json").of("d")
    assert set(load_model(paths.model).features) == {"x0", "x1"}
    assert json.loads(paths.choice.read_bytes())["score"] > 0.85


def test_the_audit_finds_copied_rows_and_a_column_that_is_the_answer(tmp_path):
    def findings(x, y):
        source = Source(path=write(tmp_path, "mat", x, y), sparse=True)
        return {(each.kind, each.subject) for each in examine(source, TextSettings(), tmp_path)[0].findings}

    x, y = table()
    assert not findings(x, y)
    assert findings(hstack([x, csr_array(y[:, None])]), y) == {("leaking_column", "column_201")}
    assert findings(vstack([x, x[y == 1]]), np.append(y, y[y == 1])) == {("copied_rows", "301")}
