"""Exported files give the answers of `load_model`."""

import json
import shutil
from functools import partial
from pathlib import Path

import pytest
import scorers

from featsieve import load_model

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
    wide = language not in ("sqlite", "postgresql")
    assert_agrees(run, model, rows + scorers.awkward_rows(model, rows, 60, wide))


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_model_of_texts_agrees(run, study, texts):
    model = load_model(study(texts(90), text={}, selectors=["all"]).model)
    new = texts(50, seed=1)["text"].tolist()
    assert_agrees(run, model, new + scorers.awkward_texts(new, 500))
