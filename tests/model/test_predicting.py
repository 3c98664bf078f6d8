import io
import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from studies import BIN

from featsieve import InputError, Segmenter, load_model
from featsieve.cli.labelling import label_input
from featsieve.datasets import dataset, streams, workers
from featsieve.learning.plain_rows import for_scipy
from featsieve.model.evidence import Evidence
from featsieve.model.heads import Extras

pytestmark = pytest.mark.filterwarnings("ignore::featsieve.model.evidence.NoEvidenceWarning")
FORMAT_2 = Path(__file__).parent / "format_2"
SPORT, MONEY = "足球，比赛，冠军", "银行，市场，价格"


def labelled(model, input, capsys, text=(), **output):
    label_input(model, str(input), None, Extras(**output), text)
    return pd.read_csv(io.StringIO(capsys.readouterr().out), dtype={"id": str}, keep_default_na=False)


def test_every_text_gets_a_label_in_order(text_model):
    model = load_model(text_model)
    found = model.decide(iter([SPORT, "", MONEY, None, SPORT, np.nan, pd.NA]))
    assert found.labels[[0, 2, 4]].tolist() == ["体育", "经济", "体育"]
    assert len(set(found.scores[[1, 3, 5, 6]])) == 1
    assert model.predict(MONEY).tolist() == ["经济"]
    assert model.predict(pd.DataFrame({"other": [SPORT], "text": [MONEY]})).tolist() == ["经济"]
    assert model.predict([]).tolist() == []
    with pytest.raises(InputError, match="text 2 is a bytes"):
        model.predict([SPORT, b"raw"])


@given(st.lists(st.text("足球比赛银行猫 ，\nGOALgoal'", max_size=20), min_size=1, max_size=5))
def test_only_the_models_terms_are_counted(text_model, texts):
    model = load_model(text_model)
    expected = [
        [words.count(term) for term in model.features] for words in map(Segmenter(tokens="words"), texts)
    ]
    assert (
        for_scipy(next(model.inputs.batches(texts, model.layout, Evidence()))).toarray().tolist() == expected
    )


def test_columns_are_matched_by_name(table_model, table):
    model, new = load_model(table_model), table(30, seed=1)
    expected = model.decide(new).scores
    shuffled = new[["weight", "noise", "height", "colour"]].set_axis(range(30, 0, -1))
    assert model.decide(shuffled.rename(columns=str.upper)).scores == pytest.approx(expected)
    assert model.decide(new.astype(str).astype({"colour": "category"})).scores == pytest.approx(expected)
    assert model.decide(new.to_numpy()).scores == pytest.approx(expected)
    assert model.decide(new.iloc[0].to_dict()).scores == pytest.approx(expected[:1])
    with pytest.raises(InputError, match="lacks the column 'weight'"):
        model.predict(new.drop(columns="weight"))
    with pytest.raises(InputError, match="'height' holds numbers, but row 1 has 'tall'"):
        model.predict(new.assign(height="tall"))
    with pytest.raises(InputError, match="'height' is infinite in row 1"):
        model.predict(new.assign(height=np.inf))


def test_the_data_sets_own_missing_code_is_a_missing_cell_too(study, table):
    data = table(90)
    model = load_model(study(data.fillna({"height": -999}), k=[5], reading={"missing": -999}).model)
    scores = model.decide(
        data[:1].loc[[0, 0, 0]].assign(height=[-999, np.nan, data["height"].median()])
    ).scores
    assert scores[0] == scores[1] != scores[2]


def test_a_linear_models_reasons_add_up_to_its_score():
    model = load_model(FORMAT_2 / "text_nb")
    found = model.decide([MONEY, ""], explain_top=9)
    assert {name for name, _ in found.reasons[0]} == {"银行", "市场", "价格"}
    assert sum(effect for _, effect in found.reasons[0]) == pytest.approx(found.scores[0] - found.scores[1])
    assert found.reasons[1] == []


@pytest.mark.parametrize("classifier", ["svm_rbf", "knn", "forest"])
def test_another_models_reason_is_what_its_score_loses_without_the_term(classifier):
    model = load_model(FORMAT_2 / f"text_{classifier}")
    words = ["银行", "市场", "市场", "投资", "足球"]
    term, effect = model.explain("，".join(words))[0][0]
    found = model.decide(["，".join(words), "，".join(word for word in words if word != term)])
    assert found.labels[0] == "经济"
    assert 0 < effect == pytest.approx(found.scores[0] - found.scores[1])


@pytest.mark.parametrize("name", ["svm", "nb", "pca_svm", "pca_nb"])
def test_a_tables_reasons_name_its_columns(name):
    model = load_model(FORMAT_2 / f"table_{name}")
    row = {"noise": 0, "colour": None, "height": 0.5, "code": 1, "weight": 10}
    assert model.explain(row, top=1)[0][0].feature == "weight"


def test_the_command_explains_in_the_texts_own_words_and_names_the_runner_up(study, texts, tmp_path, capsys):
    folder = study(texts(90), text={}, selectors=["all"]).model
    new = ["比赛 教练，Goal！ 银行 足球队", "İ 音乐 ＣＡＦÉ don’t 电影 电影"]
    (tmp_path / "new.txt").write_text("\n".join(new), "utf-8")
    capsys.readouterr()
    found = labelled(folder, tmp_path / "new.txt", capsys, explain=True)
    assert found[["label", "runner_up"]].to_numpy().tolist() == [["体育", "经济"], ["=艺术", "体育"]]
    first, second = (dict(each.rsplit(" ", 1) for each in row.split("; ")) for row in found["reasons"])
    assert {"比赛", "足球队"} < set(first) and not any("银" in each for each in first)
    assert set(second) == {"音乐", "CAFÉ", "电影"}
    effect_of = dict(load_model(folder).explain(new, top=99)[1])
    assert float(second["电影"]) == pytest.approx(sum(map(effect_of.get, ["电", "影", "电影"])), rel=0.01)


def test_a_folder_gets_a_row_for_each_file(text_model, tmp_path, capsys):
    for name, text in {
        "1.txt": SPORT * 9,
        "2.txt": "",
        "=3.txt": "这个舞台上的音乐，和电影里的一样好听。",
    }.items():
        (tmp_path / name).write_text(text, "gbk")
    found = labelled(text_model, tmp_path, capsys, explain=True).set_index("id")
    assert found.columns.tolist() == ["label", "score", "runner_up", "reasons"]
    assert sorted(found.index) == ["1.txt", "2.txt", "=3.txt"]
    assert found.loc[["1.txt", "=3.txt"], "label"].tolist() == ["体育", "=艺术"]
    assert "足球 +" in found.loc["1.txt", "reasons"]


@pytest.mark.parametrize("column", ["body", "2"])
def test_the_text_column_can_be_named(text_model, tmp_path, capsys, column):
    pd.DataFrame({"n": [1, 2], "body": [MONEY, SPORT]}).to_csv(tmp_path / "new.csv", index=False)
    found = labelled(text_model, tmp_path / "new.csv", capsys, text=[column])
    assert found["label"].tolist() == ["经济", "体育"]


def test_a_table_file_gets_the_librarys_answers(table_model, table, tmp_path):
    new = table(30, seed=1).iloc[:, -2::-1]
    new.loc[0, "colour"] = "unseen"
    new.to_csv(tmp_path / "new.csv", index=False)
    label_input(table_model, str(tmp_path / "new.csv"), tmp_path / "out.csv", Extras(), [])
    found, expected = pd.read_csv(tmp_path / "out.csv"), load_model(table_model).decide(new)
    assert (found["id"].tolist(), found["label"].tolist()) == (list(range(1, 31)), expected.labels.tolist())
    assert found["score"].tolist() == pytest.approx(expected.scores)


def test_out_never_overwrites_the_input_or_the_model(text_model, tmp_path):
    (file := tmp_path / "new.txt").write_text(SPORT, "utf-8")
    (tmp_path / "link.csv").symlink_to(file)
    for input, out in [
        (file, file),
        (file, tmp_path / "link.csv"),
        (tmp_path, file),
        (file, text_model / "model.json"),
    ]:
        with pytest.raises(InputError, match="--out"):
            label_input(text_model, str(input), out, Extras(), [])
    assert file.read_text("utf-8") == SPORT


def test_an_out_that_cannot_be_written_is_named(text_model, tmp_path):
    (file := tmp_path / "new.txt").write_text(SPORT, "utf-8")
    with pytest.raises(InputError, match=r"cannot write .*labels\.csv"):
        label_input(text_model, str(file), file / "labels.csv", Extras(), [])


def test_a_failure_part_way_leaves_out_as_it_was(text_model, tmp_path, monkeypatch):
    monkeypatch.setattr(dataset, "BATCH_CHARACTERS", 1)
    (tmp_path / "new").mkdir()
    (tmp_path / "new/1.txt").write_text(SPORT, "utf-8")
    (tmp_path / "new/2.txt").write_text(SPORT * 99, "utf-8")
    (out := tmp_path / "out.csv").write_text("earlier")
    with pytest.raises(InputError, match=r"2\.txt"):
        label_input(text_model, str(tmp_path / "new"), out, Extras(), [], max_document_mb=0.001)
    assert out.read_text() == "earlier"
    assert sorted(file.name for file in tmp_path.iterdir()) == ["new", "out.csv"]


@pytest.mark.slow
def test_memory_does_not_grow_with_the_input(text_model, tmp_path, monkeypatch):
    monkeypatch.setattr(dataset, "BATCH_CHARACTERS", 10_000)
    monkeypatch.setattr(streams, "_BLOCK", 10_000)

    def peak(lines):
        (tmp_path / "new.txt").write_text(f"{SPORT * 2}\n" * lines, "utf-8")
        tracemalloc.start()
        label_input(
            text_model, str(tmp_path / "new.txt"), tmp_path / "out.csv", Extras(), [], encoding="utf-8"
        )
        traced = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return traced

    assert peak(1000) * 1.5 > peak(4000)


def test_a_linear_model_answers_without_the_heavy_libraries(text_model):
    command = [sys.executable, "-X", "importtime", BIN / "featsieve", "predict", text_model]
    done = subprocess.run(command, input=f"{MONEY}\n\n{SPORT}\n".encode(), capture_output=True, check=True)
    assert pd.read_csv(io.BytesIO(done.stdout))["label"].tolist()[::2] == ["经济", "体育"]
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}
    assert imported & {"numpy", "pandas", "sklearn", "numba", "pyarrow", "jieba", "snakemake"} == {"numpy"}


def test_a_closed_pipe_ends_quietly(text_model, tmp_path):
    (tmp_path / "new.txt").write_text(f"{SPORT}\n" * 9000, "utf-8")
    command = [BIN / "featsieve", "predict", text_model, tmp_path / "new.txt"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"id,label,score\n"
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_workers_give_the_rows_of_one_process_in_order(text_model, tmp_path, capsys, monkeypatch):
    (new := tmp_path / "new.txt").write_text(
        "".join(f"{SPORT * (i % 3)}{MONEY}\n" for i in range(99)), "utf-8"
    )
    alone = labelled(text_model, new, capsys, explain=True)
    monkeypatch.setattr(dataset, "BATCH_CHARACTERS", 300)
    monkeypatch.setattr(workers, "_worker_count", lambda: 2)
    pd.testing.assert_frame_equal(labelled(text_model, new, capsys, explain=True), alone)


def test_undecodable_bytes_are_counted_on_standard_error(text_model, tmp_path, capsys):
    (new := tmp_path / "new.txt").write_bytes(SPORT.encode() + b"\xff")
    label_input(text_model, str(new), None, Extras(), [], encoding="utf-8")
    assert capsys.readouterr().err == "1 byte could not be decoded, as in 'new.txt'.\n"


def test_the_training_decimal_comma_holds_and_signs_stay_labels(study, tmp_path, capsys):
    rows = "".join(f"1.2{i:02},5;+\n{i},5;-\n" for i in range(30))
    (tmp_path / "t.csv").write_text("price;label\n" + rows)
    model = study({"path": "t.csv"}, k=[1], selectors=["fisher"]).model
    for cells, labels in [("1.234\n2", ["+", "-"]), ("1.234\n1200.5", ["-", "+"])]:
        (tmp_path / "new.csv").write_text(f"price\n{cells}\n")
        assert labelled(model, tmp_path / "new.csv", capsys)["label"].tolist() == labels
    assert load_model(model).predict([{"price": "1.234"}, {"price": 1.234}]).tolist() == ["+", "-"]
