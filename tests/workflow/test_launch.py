"""The jobs get the study that the user wrote."""

import pytest
from studies import run_here, small_study

from featsieve.storage.splits import read_classes


@pytest.mark.parametrize(("yes", "no"), [(True, False), (1.0, 0.0)])
def test_classes_that_are_not_text_can_be_renamed_and_named_as_positive(tmp_path, yes, no):
    rows = (f"{n * 7 % 11},{n * 5 % 13},{yes if n % 2 else no}\n" for n in range(40))
    (tmp_path / "t.csv").write_text("a,b,label\n" + "".join(rows))
    keys = {"path": "t.csv", "class_names": {yes: "spam", no: "ham"}, "positive": yes}
    paths = run_here(tmp_path, small_study(datasets={"t": keys}, k=[1]), "results/data/t/splits.parquet")
    assert read_classes(paths.of("t").splits) == ["ham", "spam"]
