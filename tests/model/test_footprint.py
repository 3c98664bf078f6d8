"""What prediction needs: few packages, and no lock."""

import json
import shutil
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from studies import CHECKOUT, call

from featsieve import InputError, load_model

FORMAT_2 = Path(__file__).parent / "format_2"
RECORDED = json.loads((FORMAT_2 / "predictions.json").read_bytes())
REQUIREMENTS = CHECKOUT / "requirements-predict.txt"
HEAVY = {"snakemake", "pandas", "sklearn", "numba", "matplotlib", "pyarrow", "lightgbm", "jieba"}
ASK = """
import json, sys, warnings
from pathlib import Path
from featsieve import load_model
warnings.simplefilter("ignore")
folder = Path(sys.argv[1])
recorded = json.loads((folder / "predictions.json").read_bytes())
for name in sys.argv[2:]:
    model, data, said = load_model(folder / name), recorded[name.partition("_")[0]], recorded["models"][name]
    assert abs(model.predict_proba(data) - said["probabilities"]).max() < 1e-6
print(*sys.modules)
"""
ALL_BUT_KNN = [name for name in RECORDED["models"] if not name.endswith("knn")]


def test_no_model_but_knn_imports_a_heavy_library(tmp_path):
    assert not HEAVY & set(call([sys.executable, "-c", ASK, FORMAT_2, *ALL_BUT_KNN], tmp_path).stdout.split())


def test_a_few_texts_need_no_scipy(tmp_path):
    assert (
        "scipy" not in call([sys.executable, "-c", ASK, FORMAT_2, "text_logistic"], tmp_path).stdout.split()
    )


def test_a_text_scores_the_same_alone_and_among_many(texts):
    model, many = load_model(FORMAT_2 / "text_logistic"), texts(3000)["text"].tolist()
    alone = [model.decide(text).scores[0] for text in many[:50]]
    assert alone == pytest.approx(model.decide(many).scores[:50], abs=1e-12)


def test_knn_names_the_package_that_it_lacks(monkeypatch):
    for name in ("featsieve.learning.cosine_neighbours", "featsieve.compiled"):
        monkeypatch.delitem(sys.modules, name, raising=False)
    monkeypatch.setitem(sys.modules, "numba", None)
    with pytest.raises(InputError, match="pip install numba"):
        load_model(FORMAT_2 / "text_knn").predict("足球")


@pytest.mark.filterwarnings("ignore::featsieve.model.evidence.NoEvidenceWarning")
@pytest.mark.parametrize("name", RECORDED["models"])
def test_threads_that_share_a_fresh_model_get_one_threads_answers(name, texts, table):
    make = texts if name.startswith("text") else table
    inputs = [make(2 + 3 * seed, seed=seed).to_dict("list") for seed in range(16)]
    inputs = [each.get("text", each) for each in inputs]
    expected = list(map(load_model(FORMAT_2 / name).predict_proba, inputs))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(8) as pool:
            found = list(pool.map(load_model(FORMAT_2 / name).predict_proba, inputs))
    finally:
        sys.setswitchinterval(interval)
    np.testing.assert_array_equal(np.concatenate(found), np.concatenate(expected))


def test_the_small_install_asks_for_the_full_ones_versions():
    full = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    assert set(REQUIREMENTS.read_text("utf-8").splitlines()[1:]) <= set(full)


@pytest.mark.slow
def test_the_small_install_is_under_250_mb_and_predicts(tmp_path, texts, table):
    if not (uv := shutil.which("uv")):
        pytest.skip("needs uv")
    home = tmp_path / "env"
    call([uv, "build", "--wheel", "--out-dir", tmp_path], CHECKOUT)
    call([uv, "venv", "--python", sys.executable, home], tmp_path)
    install = [uv, "pip", "install", "--compile-bytecode", "--python", home]
    call([*install, "--no-deps", *tmp_path.glob("*.whl")], tmp_path)
    call([*install, "-r", REQUIREMENTS], tmp_path)
    size = sum(file.stat().st_size for file in (home / "lib").rglob("*") if file.is_file())
    assert size < 250e6

    def run(*command, check=True):
        return call([home / "bin" / command[0], *command[1:]], tmp_path, check, PYTHONPATH="").stdout

    tables = [name for name in RECORDED["models"] if name.startswith("table")]
    run("python", "-c", ASK, FORMAT_2, "text_logistic", *tables)
    texts(30).to_csv(tmp_path / "texts.csv", index=False, encoding="utf-16")
    table(30).to_csv(tmp_path / "table.csv", index=False)
    for name, file in (("text_logistic", "texts.csv"), ("table_boosting", "table.csv")):
        assert "\n30," in run("featsieve", "predict", FORMAT_2 / name, file, "--proba", "--explain")
        assert "on 30 rows" in run("featsieve", "evaluate", FORMAT_2 / name, file)
    assert "\n30," in run("featsieve", "predict", FORMAT_2.parent / "format_3/table_blend", "table.csv")
    assert "need a full install" in run("featsieve", "run", "table.csv", check=False)
    lacking = run("featsieve", "predict", FORMAT_2 / "text_svm", "texts.csv", check=False)
    assert lacking == "featsieve: this needs rjieba, which is not installed. Run: pip install rjieba\n"
