"""Exported files give the answers of `load_model`."""

import json
import re
import shutil
import sys
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scorers
from typer.testing import CliRunner

from featsieve import InputError, load_model
from featsieve.cli import app
from featsieve.portable.program import program_of

HERE = Path(__file__).parent
TABLES = [
    "format_2/table_svm",
    "format_2/table_pca_svm",
    "format_3/table_blend",
    "format_4/table_boosting",
    "format_4/prices_blend",
    "format_4/prices_forest",
    "format_4/tags_blend",
]
slow = partial(pytest.param, marks=pytest.mark.slow)
LANGUAGES = ["python", slow("javascript"), slow("java")]
DATABASES = ["sqlite", slow("postgresql")]
ODD_LABELS = "it's \\", '"""</script>', "NOTICE ANSWER Scorer 😀"
UNGUARDED = {"safeguards": False}


@pytest.fixture(scope="session")
def psql():
    if not scorers.postgresql_programs():
        pytest.skip("PostgreSQL is not installed")
    with scorers.postgresql() as command:
        yield command


@pytest.fixture
def run(request, language, tmp_path):
    """Gives the answers of a model's file in `language`."""
    if (program := {"javascript": "node", "java": "javac"}.get(language)) and not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    server = [request.getfixturevalue("psql")] if language == "postgresql" else []
    return partial(getattr(scorers, f"in_{language}"), *server, folder=tmp_path)


def assert_agrees(run, model, inputs):
    wrong, error = scorers.disagreement(model, inputs, run(model, inputs))
    assert not wrong
    assert error < 1e-6


def records(table):
    return json.loads(table.drop(columns="label").to_json(orient="records"))


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize("language", LANGUAGES + DATABASES)
def test_a_model_of_a_table_agrees(run, language, name, table):
    model, rows = load_model(HERE / name), records(table(30, seed=5))
    assert_agrees(run, model, rows + scorers.awkward_rows(model, rows, 60, language in scorers.NAMES))


@pytest.mark.slow
def test_postgresql_does_not_compile_the_query_of_many_rows(psql, table, tmp_path):
    query = scorers.export(load_model(HERE / "format_4/prices_blend"), "sql", tmp_path)[0].read_text("utf-8")
    rows = scorers.table_of(records(table(30, seed=5)))
    more = "INSERT INTO input SELECT input.* FROM input, generate_series(1, 3000); ANALYZE input;"
    plan = scorers.call(psql, tmp_path, input=f"{rows}{more} EXPLAIN {query};")
    assert float(re.search(r"cost=[\d.]+?\.\.([\d.]+)", plan)[1]) < 100_000  # its `jit_above_cost`


def odd_table(table):
    """With dates, units, and names that would end a string or a comment in one of the languages."""
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta((40 * table["weight"]).round(), unit="h")
    table = table.assign(weight=days.astype(str), height=table["height"].map("{}kg".format, "ignore"))
    names = {"weight": 'wh"en */', "height": "v0", "colour": "it's `c` \\u0022"}
    return table.rename(columns=names).replace({"label": dict(zip("abc", ODD_LABELS, strict=True))})


def mails(texts):
    """Each has lines for the study's patterns to remove."""
    lines = "From: " + texts["label"] + "\n" + texts["text"] + " no. 12 银行\nSent by goal 比赛"
    return texts.assign(text=lines)


@pytest.fixture(scope="module")
def made(shared_study, texts, table):
    """A model of each kind, with new input for it. Each is made when it is first asked for."""
    patterns = {"drop_lines": ["(?i)^sent\\s"], "drop_headers": ["From: .*"], "drop_text": [r"no\. \d+ \w"]}

    def beside(n, seed):
        return texts(n, seed=seed).join(table(n, seed=seed)[["colour", "height"]])

    def counted(rows):
        return rows.assign(label=rows["text"].str.count("比赛|足球") + np.arange(len(rows)) / 100)

    def tagged(rows):
        return rows.assign(label=rows["label"] + np.where(rows["text"].str.contains("今天"), "|today", ""))

    def sparse(n, seed):
        cells = np.random.default_rng(seed).poisson(0.6, (n, 8)) * 0.75
        return pd.DataFrame(cells).add_prefix("c").assign(label=1 * (cells[:, 0] > cells[:, 1]), code=0)

    number = {"regressors": None, "reading": {"target": "number"}}
    kinds = {
        "texts": (lambda n, seed: texts(n, seed=seed), {}),
        "patterns": (lambda n, seed: mails(texts(n, seed=seed)), {"text": patterns, "reading": UNGUARDED}),
        "threshold": (lambda n, seed: texts(n, 2, seed), {"export": {"max_false_alarms": 0.2}}),
        "beside": (beside, {}),
        "number": (lambda n, seed: counted(texts(n, seed=seed)), number),
        "labels": (lambda n, seed: tagged(texts(n, seed=seed)), {"reading": {"target": "labels"}}),
        "odd": (lambda n, seed: odd_table(table(n, seed=seed)), {"classifiers": ["logistic"]}),
        "sparse": (sparse, {"reading": {"sparse": True, "categorical": []} | UNGUARDED}),
    }

    @cache
    def make(kind):
        rows, keys = kinds[kind]
        keys = {"text": {}, "selectors": ["all"], "classifiers": None} | keys
        return shared_study(rows(120, 0), **keys).model, records(rows(40, 1))

    return make


@pytest.mark.parametrize("kind", ["texts", "patterns", "threshold", "number", "labels"])
@pytest.mark.parametrize("language", LANGUAGES)
def test_a_model_of_texts_agrees(run, made, kind):
    folder, rows = made(kind)
    new = [row["text"] for row in rows]
    assert_agrees(run, load_model(folder), new + scorers.awkward_texts(new, 500))


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_model_of_a_text_beside_columns_agrees(run, made):
    folder, rows = made("beside")
    model = load_model(folder)
    assert model.inputs.column_names
    assert_agrees(run, model, rows + scorers.awkward_rows(model, rows, 200))


@pytest.mark.parametrize("kind", ["odd", "sparse"])
@pytest.mark.parametrize("language", LANGUAGES + DATABASES)
def test_odd_names_dates_units_and_sparse_tables_agree(run, language, made, kind):
    folder, rows = made(kind)
    model = load_model(folder)
    assert model.layout.is_sparse or (set(model.classes), model.layout.units) == ({*ODD_LABELS}, {"v0": "kg"})
    assert_agrees(run, model, rows + scorers.awkward_rows(model, rows, 60, language in scorers.NAMES))


@pytest.mark.parametrize("language", LANGUAGES + DATABASES)
def test_a_cell_that_cannot_be_read_gets_no_answer(run, made):
    folder, (row, *_) = made("odd")
    cells = [{"v0": each} for each in ("tall", "1.2.3", "10-20", "E5")]
    cells += [{'wh"en */': each} for each in ("soon", "2020-13-01", "2020-04-31", "0000-00-00")]
    answers = run(load_model(folder), [row, *(row | each for each in cells)])
    assert [label is None for label, _ in answers] == [False] + [True] * len(cells)


def test_the_cases_hold_no_training_text(made, texts):
    cases = [text for text, *_ in program_of(load_model(made("texts")[0]))["cases"]]
    assert any(cases) and not {*cases} & {*texts(120)["text"]}


def export(model, to, out, *more):
    arguments = map(str, ["export", model, "--to", to, "--out", out, *more])
    return CliRunner().invoke(app, list(arguments), catch_exceptions=False).stdout


@pytest.mark.parametrize(
    ("to", "name", "program"),
    [
        ("python", "m.py", [sys.executable, "-S"]),
        slow("javascript", "m.mjs", ["node"]),
        slow("java", "model.java", ["java"]),
    ],
)
def test_the_command_writes_a_file_that_checks_itself(made, tmp_path, to, name, program):
    if not shutil.which(program[0]):
        pytest.skip(f"{program[0]} is not installed")
    assert "It holds no training row" in export(made("texts")[0], to, tmp_path / name)
    assert scorers.call([*program, name], tmp_path) == "All 12 cases agree.\n"


def test_a_file_whose_model_was_changed_fails_its_check(made, tmp_path):
    export(made("texts")[0], "python", file := tmp_path / "m.py")
    file.write_text(file.read_text("utf-8").replace('"outputs": [0,1,2]', '"outputs": [1,0,2]'), "utf-8")
    with pytest.raises(AssertionError, match="wrong answer"):
        scorers.call([sys.executable, file], tmp_path)


@pytest.mark.parametrize(("dialect", "label"), [("mysql", r"'it''s \\'"), ("hive", r"'it\'s \\'")])
def test_mysql_and_hive_get_their_own_quoting(made, tmp_path, dialect, label):
    export(made("odd")[0], "sql", file := tmp_path / "m.sql", "--dialect", dialect, "--table", "db.new")
    assert all(each in file.read_text("utf-8") for each in (label, "t.`it's ``c`` ", "FROM `db`.`new` t"))


@pytest.mark.parametrize(
    ("keys", "remedy"),
    [
        ({"text": {"tokens": "words"}}, "tokens: mixed"),
        ({"text": {"drop_text": [r"\bgoal"]}}, r"Write it without \\b"),
        ({"text": {}, "classifiers": ["knn"]}, r"classifiers: \[logistic\]"),
    ],
)
def test_what_cannot_be_carried_over_is_refused_with_the_setting(study, texts, tmp_path, keys, remedy):
    with pytest.raises(InputError, match=remedy):
        export(study(texts(60), k=[18], **keys).model, "python", tmp_path / "m.py")
    assert not (tmp_path / "m.py").exists()


@pytest.mark.parametrize(
    ("to", "name", "message"),
    [
        ("sql", "m.sql", "SQL cannot clean"),
        *(("java", f"{each}.java", "no Java class") for each in ("a-b", "Map", "enum")),
    ],
)
def test_a_wrong_language_or_name_is_refused(made, tmp_path, to, name, message):
    with pytest.raises(InputError, match=message):
        export(made("texts")[0], to, tmp_path / name)


def test_a_text_beside_columns_is_explained_by_both(made, tmp_path):
    folder, rows = made("beside")
    pd.DataFrame(rows).to_csv(new := tmp_path / "new.csv", index=False)
    said = CliRunner().invoke(app, ["predict", str(folder), str(new), "--explain"], catch_exceptions=False)
    assert "colour = " in said.stdout and "足球" in said.stdout
