import json
from pathlib import Path

import numpy as np
import pytest
from sklearn import metrics
from studies import featsieve

from featsieve import InputError, load_model

pytestmark = pytest.mark.filterwarnings("ignore::featsieve.model.evidence.NoEvidenceWarning")
HERE = Path(__file__).parent


def drifted(evaluation):
    return {(each.kind, each.name) for each in evaluation.drift}


def test_the_metrics_are_scikit_learns(table):
    model, new = load_model(HERE / "format_2/table_svm"), table(300, 2, seed=1)
    found, truth, said = model.score(new), new["label"], model.predict(new)
    assert float(found) == pytest.approx(metrics.f1_score(truth, said, average="macro"))
    assert found.metrics["roc_auc"] == pytest.approx(metrics.roc_auc_score(truth, model.decide(new).scores))
    assert found.metrics["log_loss"] == pytest.approx(metrics.log_loss(truth, model.predict_proba(new)))
    assert found.confusion.tolist() == metrics.confusion_matrix(truth, said).tolist()
    # With two classes of one size, macro-F1 varies as a binomial share does.
    error = np.sqrt(found.score * (1 - found.score) / 300)
    assert found.interval == pytest.approx(
        (found.score - 1.96 * error, found.score + 1.96 * error), abs=0.012
    )


def test_rows_like_the_training_rows_score_as_promised_without_drift(text_model, table_model, texts, table):
    for folder, make in ((text_model, texts), (table_model, table)):
        for seed in range(1, 6):
            found = load_model(folder).score(make(300, seed=seed))
            assert (found.verdict, found.drift) == ("as_promised", [])


def test_the_rare_terms_of_a_small_corpus_are_no_sign_of_drift(study, texts):
    def with_rare_words(n, seed):
        data, random = texts(n, seed=seed), np.random.default_rng(seed)
        rare = [" ".join(f"w{number}" for number in random.integers(2000, size=12)) for _ in range(n)]
        return data.assign(text=data["text"].str.replace("，", " ") + " " + rare)

    keys = {"selectors": ["all"], "text": {"tokens": "segmented"}}
    model = load_model(study(with_rare_words(150, 0), **keys).model)
    assert model.score(with_rare_words(300, 1)).drift == []


def test_a_tables_drift_is_named(table_model, table):
    new = table(600, seed=1)
    new = new[(new["label"] != "c") | (new.index < 30)]
    new = new.assign(weight=new["weight"] * 2.2, height=np.nan, colour=new["colour"].replace("red", "rouge"))
    found = load_model(table_model).score(new)
    assert drifted(found) >= {("class", "c"), ("mean", "weight"), ("missing", "height"), ("unseen", "colour")}
    assert found.verdict == "worse"
    assert "'height' is missing in 100.0% of the rows" in str(found)


def test_texts_in_other_words_are_named(text_model, texts):
    new = texts(90, seed=1)
    new.loc[::2, "text"] = "从未见过的说法"
    assert drifted(load_model(text_model).score(new)) >= {("no_term", ""), ("terms_per_text", "")}


def test_a_new_class_counts_as_wrong_and_a_missing_label_not_at_all(text_model):
    found = load_model(text_model).score(["足球，比赛"] * 3, [" 体育", "旅游", None])
    assert (found.metrics["accuracy"], found.n_unlabelled) == (0.5, 1)
    assert found.confusions == [("旅游", "体育", 1)]
    assert ("new_class", "旅游") in drifted(found)


def test_files_and_folders_score_as_the_frame_does(text_model, texts, tmp_path):
    model, new = load_model(text_model), texts(30, seed=1)
    new.iloc[:, ::-1].to_csv(tmp_path / "turned.csv", index=False, encoding="utf-16")
    new.to_csv(tmp_path / "bare.tsv", sep="\t", index=False, header=False)
    new.set_axis(["body", "gold"], axis=1).assign(n=1).to_csv(tmp_path / "named.csv", index=False)
    for row, (text, label) in new.iterrows():
        (tmp_path / "folder" / label).mkdir(parents=True, exist_ok=True)
        (tmp_path / "folder" / label / f"{row}.txt").write_text(text, "utf-8")
    found = [model.score(str(tmp_path / name)) for name in ("turned.csv", "bare.tsv", "folder")]
    found.append(model.score(tmp_path / "named.csv", "gold", text="body"))
    for each in found:
        assert each.metrics == pytest.approx(model.score(new).metrics)
    with pytest.raises(InputError, match=r"lacks the label column 'label'\. Name it with --label"):
        model.score(tmp_path / "named.csv", text="body")


def test_labels_are_renamed_as_in_training(study, table, tmp_path):
    model = load_model(study(table(60, 2), k=[2], reading={"class_names": {"a": "ant", "b": "bee"}}).model)
    found = model.score(tmp_path / "path.csv")
    assert (found.classes, found.confusion.sum(axis=1).tolist()) == (["ant", "bee"], [30, 30])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((["足球"],), "no labels"),
        ((["足球", "银行"], ["体育"]), "2 rows, but 1 labels"),
        ((["足球"], ["体育", "经济"]), "1 rows, but 2 labels"),
        ((["足球"], [3]), "none of the labels is a class"),
        (([], []), "no labelled row"),
        (("nowhere.csv",), "does not exist"),
    ],
)
def test_bad_input_gets_one_message(text_model, arguments, message):
    with pytest.raises(InputError, match=message):
        load_model(text_model).score(*arguments)


def test_the_command_scores_a_model_of_format_1(table, tmp_path):
    (new := table(90, seed=1)).to_csv(tmp_path / "new.csv", index=False)
    folder = HERE / "format_1/table_forest"
    found = json.loads(featsieve(tmp_path, "evaluate", folder, "new.csv", "--json").stdout)
    assert found["metrics"]["accuracy"] == (load_model(folder).predict(new) == new["label"]).mean()
    assert found["promised"] == load_model(folder).about["score"]


def test_a_date_that_has_drifted_is_shown_as_a_date(study, table):
    rows = table(90).assign(day=["2020-01-01", "2020-01-03"] * 45)
    model = load_model(study(rows, selectors=["all"]).model)
    found = model.score(rows.assign(day="2024-05-06"))
    assert drifted(found) == {("date", "day")}
    assert "The mean of 'day' is 2024-05-06; in training, 2020-01-02." in str(found)


SPORT, MONEY = "足球，比赛，冠军", "银行，市场，价格"


def test_a_few_rows_that_are_all_right_are_not_called_certain(text_model):
    truth = ["体育"] * 6 + ["经济"] * 6
    found = load_model(text_model).score([SPORT] * 6 + [MONEY] * 6, truth)
    three_wrong = metrics.f1_score(truth, ["体育"] * 3 + ["经济"] * 9, average="macro")
    assert found.interval == pytest.approx((three_wrong, 1))


def test_the_mean_is_over_the_models_classes_that_occur(text_model):
    one_class = load_model(text_model).score([SPORT] * 8 + [MONEY] * 2, ["体育"] * 10)
    assert (one_class.score, one_class.absent) == (pytest.approx(16 / 18), ["=艺术", "经济"])
    assert "No row here is of '=艺术', '经济'" in str(one_class)
    stray = load_model(text_model).score(
        [SPORT] * 10 + [MONEY] * 10, ["体育类", *["体育"] * 9, *["经济"] * 10]
    )
    assert (stray.score, stray.metrics["accuracy"]) == pytest.approx(((18 / 19 + 1) / 2, 0.95))


def test_a_change_in_the_categories_shares_or_in_a_numbers_spread_is_drift(table_model, table):
    model, new = load_model(table_model), table(600, seed=1)
    mixed = new.assign(colour=new["colour"].mask(new.index % 2 == 0, "red"))
    assert ("category", "colour = red") in drifted(model.score(mixed))
    wider = model.score(new.assign(weight=40 + 3 * (new["weight"] - 40)))
    assert drifted(wider) == {("spread", "weight")}
    assert "'weight' is within its usual range in" in str(wider)
    assert (wider.drift[0].training, wider.drift[0].now) == pytest.approx((0.8, 0.33), abs=0.05)
