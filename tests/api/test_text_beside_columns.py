"""A text and the columns beside it, from the reader to the exported model."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from studies import COMMON

from featsieve import InputError, compare, load_dataset
from featsieve.config.source import Source
from featsieve.config.text import TextSettings
from featsieve.datasets.unlabelled import read_unlabelled
from featsieve.text.indicators import count_indicators, indicators_of, roundest
from featsieve.workflow.inspection import examine


def tickets(n=400, seed=0):
    """A ticket is urgent if at least two of three things hold, so neither text nor columns are enough."""
    random = np.random.default_rng(seed)
    complains, is_large, by_phone = random.random((3, n)) < 0.5
    words = ["，".join(random.choice(COMMON.split(), 8)) for _ in range(n)]
    return pd.DataFrame(
        {
            "text": np.where(complains, "投诉，", "咨询，") + words,
            "amount": np.where(is_large, random.integers(500, 900, n), random.integers(10, 400, n)),
            "channel": np.where(by_phone, "phone", "web"),
            "label": np.where(1 * complains + is_large + by_phone >= 2, "urgent", "routine"),
        }
    )


def audit(folder, table, **keys):
    table.to_csv(folder / "t.csv", index=False)
    return examine(Source.parse({"path": folder / "t.csv", **keys}), TextSettings(), folder)[0]


def test_terms_and_columns_are_selected_together_and_read_by_one_model(here):
    result = compare(tickets(), selectors="sieve", classifiers="svm", k=[10], baselines=False)
    model, new = result.model, tickets(200, seed=1)
    assert {name.split()[0] for name in model.features} >= {"amount", "channel"}
    assert any(" " not in name for name in model.features)
    assert (model.predict(new) == new["label"]).mean() > 0.95
    assert model.predict(new.iloc[0].to_dict()) == model.predict(new)[0]

    new.iloc[:, ::-1].to_csv("new.csv", index=False)
    [batch] = read_unlabelled("new.csv", model.reader_keys, model.layout)
    assert model.decide(batch.inputs).scores == pytest.approx(model.decide(new).scores)
    assert float(model.score("new.csv")) == float(model.score(new))
    with pytest.raises(InputError, match=r"reads more than a text.*text, "):
        model.predict(new["text"])
    new.rename(columns={"text": "body"}).to_csv("renamed.csv", index=False)
    with pytest.raises(InputError, match="Call the text's column text"):
        model.score("renamed.csv", text="body")
    with pytest.raises(InputError, match="lacks the column 'amount'"):
        model.predict(new.drop(columns="amount"))


def test_a_model_may_keep_no_term_of_the_text(here):
    table = tickets().assign(label=lambda t: (t["channel"] == "web") ^ (np.arange(len(t)) % 10 == 0))
    model = compare(table, selectors="ig", classifiers="svm", k=[2], baselines=False, trust="channel").model
    assert model.features == ["channel = phone", "channel = web"]
    assert model.predict({"text": "", "channel": ["web", "phone"]}).tolist() == [True, False]


def test_a_phrase_of_the_text_is_not_taken_for_a_columns_term(here):
    table = tickets()
    table.loc[::4, "amount"] = None
    table.loc[::3, "text"] += " amount is missing"
    keys = {"text": {"column": "text", "tokens": "words", "ngrams": [1, 3], "stop_words": []}}
    result = compare(table, selectors="all", classifiers="svm", baselines=False, **keys)
    assert result.features.query("feature == 'amount is missing'")["documents"].tolist() == [100]


def test_ids_constants_dates_and_titles_are_no_features_and_raise_no_question(tmp_path):
    table = tickets().sort_values("label")
    table = table.assign(
        id=range(400),
        n=range(1000, 1400),
        prompt="to category",
        day=pd.date_range("2024-01-01", periods=400),
        code=[f"T{row}" for row in range(400)],
    )
    found = audit(tmp_path, pd.concat([table, table[:100]]).drop(columns="code"), label="label")
    assert list(found.columns) == ["amount", "channel"]
    assert not any(each.asked for each in found.findings)
    assert found.kept == 400
    assert list(audit(tmp_path, table, label="label").columns) == ["amount", "channel"]


def test_a_column_that_gives_the_class_is_asked_about_even_if_it_is_the_only_one(tmp_path):
    table = tickets()[["text", "label"]].assign(queue=lambda t: t["label"].str[0])
    [asked] = [each for each in audit(tmp_path, table, label="label").findings if each.asked]
    assert asked.subject == "queue"
    trusted = audit(tmp_path, table, label="label", trust="queue").findings
    assert [each.kind for each in trusted if "queue" in each.subject] == ["trusted_column"]
    assert not audit(tmp_path, table, label="label", ignore="queue").columns


def test_a_subject_beside_a_text_is_the_group(tmp_path):
    found = audit(tmp_path, tickets().assign(user_id=[f"u{row % 50}" for row in range(400)]))
    assert found.group == "user_id"
    assert "user_id" not in found.columns


def test_one_text_with_other_cells_is_no_conflict_but_stays_in_one_fold(tmp_path):
    table = tickets()
    found = audit(tmp_path, pd.concat([table, table[:20].assign(amount=5000, label="urgent")]))
    assert (found.kept, found.conflicts, found.grouped) == (420, 0, True)


def test_cells_stay_with_their_rows_when_some_rows_are_left_out(tmp_path):
    table = tickets()
    table.loc[::3, "label"] = None
    table.to_csv(tmp_path / "t.csv", index=False)
    data = load_dataset(tmp_path / "t.csv", max_per_class=30)
    assert data.beside["amount"].tolist() == table["amount"][[int(each) - 1 for each in data.ids]].tolist()


def test_indicators_by_hand():
    cells = {"stars": np.array([1, 2, 5, np.nan]), "channel": np.array([1.0, 0, 1, -1])}
    found = [
        *indicators_of("stars", cells["stars"], None),
        *indicators_of("channel", np.array([0.0, 1, 1]), ["app", "web"]),
    ]
    counts = count_indicators(found, cells, {"channel": {"app": 0, "web": 1}}).toarray().T.tolist()
    assert dict(zip((each.term for each in found), counts, strict=True)) == {
        "stars is missing": [0, 0, 0, 1],
        "stars ≥ 2": [0, 1, 1, 0],
        "stars ≥ 5": [0, 0, 1, 0],
        "channel = web": [1, 0, 1, 0],
        "channel = app": [0, 1, 0, 0],
    }


@given(st.lists(st.floats(-1e38, 1e38), min_size=2, max_size=2, unique=True).map(sorted))
def test_a_cut_lies_between_its_two_marks(marks):
    assert marks[0] < roundest(*marks) <= marks[1]
