import pandas as pd
import pytest

from featsieve import load_model
from featsieve.evaluation.choice import Exported


def listed(result):
    return pd.read_csv(result.model / "errors.csv").replace("'=艺术", "=艺术")


def test_each_row_that_was_wrong_is_listed_once_and_flipped_labels_first(study, texts):
    data = texts(150)
    data.loc[[0, 30], "label"] = "经济"
    data.loc[[0, 30], "text"] = ["=足球，比赛，\n冠军，教练", "足球，比赛，冠军，goal，" * 200]
    result = study(data, k=[5, 18], evaluation={"folds": 3, "repeats": 2})
    errors = listed(result)
    stored = pd.read_parquet(result.paths.predictions("chi", "svm")).astype({"label": str, "predicted": str})
    wrong = stored.query(f"k == {result.choice.cell.k} and split < 3 and label != predicted")
    assert sorted(errors[["id", "label", "predicted"]].values.tolist()) == sorted(
        wrong.assign(id=wrong["row"] + 1)[["id", "label", "predicted"]].values.tolist()
    )
    assert errors["label_probability"].is_monotonic_increasing
    first = errors[: len(errors) // 2].set_index("id")["text"]
    assert (first[1], len(first[31])) == ("'=足球，比赛， 冠军，教练", 1000)

    exported = Exported.model_validate_json(result.paths.export.read_bytes())
    assert exported.n_errors == len(errors)
    assert {(int(each.id), each.label, each.predicted) for each in exported.errors} <= set(
        errors[["id", "label", "predicted"]].itertuples(index=False, name=None)
    )


def test_with_a_test_part_and_a_threshold_its_errors_are_the_models_own(study, table):
    test = table(60, 2, seed=1)
    result = study((table(90, 2), test), k=[2], export={"cost_ratio": 5})
    model, errors = load_model(result.model), listed(result).query("part == 'test'")
    wrong = test[model.predict(test) != test["label"]]
    assert sorted(errors["id"]) == sorted(f"test:{row + 1}" for row in wrong.index)
    row = test.loc[[int(errors["id"].iloc[0].removeprefix("test:")) - 1]]
    assert f"height = {row['height'].item():g}" in errors["text"].iloc[0]
    own = model.predict_proba(row)[0, model.classes.index(row["label"].item())]
    assert errors["label_probability"].iloc[0] == pytest.approx(own, rel=0.01)


@pytest.mark.parametrize("kind", ["texts", "table"])
def test_rows_are_named_by_the_datas_own_ids(study, request, kind):
    data = request.getfixturevalue(kind)(90)
    data.loc[[0, 30], "label"] = data.loc[1, "label"]
    data.insert(0, "ID", [f"{900 - 7 * row:04}" for row in data.index])
    data.loc[5, "label"] = None
    result = study(data, k=[3], export={"tables": "csv"})
    for name in "errors.csv", "selected_ids.csv":
        rows = pd.read_csv(result.model / name, dtype={"id": str})
        assert len(rows)
        assert rows["id"].tolist() == data["ID"][rows["row"] - 1].tolist()
    shown = Exported.model_validate_json(result.paths.export.read_bytes()).errors
    assert {each.id for each in shown} <= set(data["ID"])
