import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csc_array

from featsieve.datasets.dataset import Dataset, Reading
from featsieve.learning.submatrix import columns_as_csr, leading_columns
from featsieve.storage import stored_table
from featsieve.storage.content import write_dataset
from featsieve.storage.stored_table import StoredTable


@pytest.mark.parametrize("held_cells", [0, 10**9], ids=["from the file", "from memory"])
def test_a_stored_table_is_cut_as_the_array_is(tmp_path, monkeypatch, held_cells):
    monkeypatch.setattr(stored_table, "HELD_CELLS", held_cells)
    rng, n = np.random.default_rng(0), 3000  # three batches
    cells = np.where(rng.random((n, 100)) < 0.1, np.nan, rng.normal(size=(n, 100)))
    cells[:, 99] = np.arange(n) % 2
    frame = pd.DataFrame(cells).add_prefix("x").assign(x99=pd.Categorical(["a", "b"] * (n // 2)))
    data = Dataset(list(map(str, range(n))), ["c"] * n, [""] * n, [""] * n, Reading(), table=frame)
    write_dataset(tmp_path / "rows", tmp_path / "content", [data])

    table, kept = StoredTable(tmp_path / "content", left_out={"x3"}), np.delete(cells, 3, axis=1)
    assert (table.shape, table.names[3], table.categories) == ((n, 99), "x4", {98: ["a", "b"]})
    rows, columns = rng.integers(n, size=2000), rng.permutation(99)[:7]
    for key in (rows, rows[:0], np.ix_(rows, columns), np.ix_(rows, columns[:0])):
        np.testing.assert_array_equal(table[key], kept[key], strict=True)
    np.testing.assert_array_equal(StoredTable(tmp_path / "content").load().values, cells)


@pytest.mark.parametrize("columns", [[], [4], [7, 0, 3]])
def test_columns_of_a_sparse_matrix_come_out_as_scipy_cuts_them(columns):
    x = csc_array(np.random.default_rng(0).poisson(0.4, (30, 8)).astype(np.float32))
    cut = columns_as_csr(x, np.array(columns, dtype=int))
    assert cut.has_sorted_indices
    np.testing.assert_array_equal(cut.toarray(), x.toarray()[:, columns], strict=True)


@pytest.mark.parametrize("count", [0, 3, 8])
def test_leading_columns_are_those_of_the_array_even_if_its_entries_are_unsorted(count):
    x = csc_array(np.random.default_rng(0).poisson(0.6, (30, 8))).tocsr()[:, [7, 2, 5, 0, 1, 6, 3, 4]]
    np.testing.assert_array_equal(leading_columns(x, count).toarray(), x.toarray()[:, :count], strict=True)
