import numpy as np
import pandas as pd
import pytest

from featsieve.datasets.dataset import Dataset, Reading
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
