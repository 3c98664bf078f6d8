from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from studies import run_here

from featsieve.evaluation.choice import Choice

TOPICS = {
    "体育": ["比赛", "足球", "冠军", "教练", "goal", "don't"],
    "经济": ["银行", "市场", "投资", "价格", "label", "c++"],
    "=艺术": ["音乐", "画家", "舞台", "电影", "café", "猫"],
}
FILLERS = ["今天", "我们", "认为", "已经", "这个", "非常", "重要", "时间", "问题", "the"]


def make_texts(n, n_classes=3, seed=0):
    random, labels = np.random.default_rng(seed), list(TOPICS)[:n_classes]
    anything = [*FILLERS, *(word for words in TOPICS.values() for word in words)]
    rows = []
    for number in range(n):
        label = labels[number % n_classes]
        words = [*random.choice(TOPICS[label], 3), *random.choice(anything, random.integers(4, 14))]
        rows.append(("，".join(random.permutation(words)) + "。", label))
    return pd.DataFrame(rows, columns=["text", "label"])


def make_table(n, n_classes=3, seed=0):
    random, y = np.random.default_rng(seed), np.arange(n) % n_classes
    colours = np.array(["red", "=blue", "绿 色", "it's"], dtype=object)
    table = pd.DataFrame(
        {
            "noise": random.normal(size=n).round(3),
            "colour": colours[np.where(random.random(n) < 0.6, y, random.integers(4, size=n))],
            "height": (y + random.normal(size=n)).round(3),
            "code": random.integers(3, size=n),
            "weight": (50 - 10 * y + 8 * random.normal(size=n)).round(3),
        }
    )
    table.loc[random.random(n) < 0.1, "height"] = np.nan
    table.loc[random.random(n) < 0.1, "colour"] = None
    return table.assign(label=np.array(["a", "b", "c"])[y])


def make_prices(n, seed=0):
    """A number whose noise grows with it."""
    table, random = make_table(n, seed=seed), np.random.default_rng([seed, 1])
    expected = 3 * table["weight"].clip(lower=1) + 20 * (table["colour"] == "red")
    return table.assign(label=(expected * np.exp(0.1 * random.normal(size=n))).round(2))


def make_tags(n, seed=0):
    """Up to three labels a row, joined by a mark. Two rows also have one that is too rare."""
    table = make_table(n, seed=seed)
    tags = {"tall": table["height"] > 1.2, "heavy": table["weight"] > 45, "class a": table["label"] == "a"}
    tags = pd.DataFrame(tags | {"rare": table.index < 2})
    return table.assign(label=["|".join(tags.columns[row]) or "|" for row in tags.to_numpy()])


def run_study(folder, data, whole=False, **keys):
    """Runs a study's jobs in this process. `data` is a table, a (train, test) pair, or a data set's keys.

    Unless it is run `whole`, it stops at the model.
    """
    if not isinstance(data, dict):
        parts = dict(zip(("train", "test"), data, strict=True)) if isinstance(data, tuple) else {"path": data}
        for key, table in parts.items():
            table.to_csv(folder / f"{key}.csv", index=False)
        data = {key: f"{key}.csv" for key in parts} | {"label": "label"}
        data |= {"text": "text"} if "text" in table else {"categorical": "code"}
    config = {
        "datasets": {"d": data | keys.pop("reading", {})},
        "selectors": ["chi"],
        "classifiers": None if "regressors" in keys else ["svm"],
        "baselines": False,
        "text": {"tokens": "words"},
        "evaluation": {"folds": 3},
        "output": "results",
    }
    targets = [] if whole else ["results/data/d/export.json", "results/data/d/measures.parquet"]
    paths = run_here(folder, config | keys, *targets).of("d")
    return SimpleNamespace(
        paths=paths, model=paths.model, choice=Choice.model_validate_json(paths.choice.read_bytes())
    )


@pytest.fixture(scope="session")
def texts():
    return make_texts


@pytest.fixture(scope="session")
def table():
    return make_table


@pytest.fixture(scope="session")
def prices():
    return make_prices


@pytest.fixture(scope="session")
def price_model(tmp_path_factory):
    keys = {
        "selectors": ["correlation"],
        "regressors": ["ridge"],
        "export": {"k": 4, "tables": ["csv", "arff", "libsvm", "parquet"]},
    }
    return run_study(tmp_path_factory.mktemp("prices"), make_prices(1500), k=[4], **keys).model


@pytest.fixture(scope="session")
def tags():
    return make_tags


@pytest.fixture
def study(tmp_path):
    return lambda data, **keys: run_study(tmp_path, data, **keys)


@pytest.fixture(scope="session")
def shared_study(tmp_path_factory):
    return lambda data, **keys: run_study(tmp_path_factory.mktemp("study"), data, **keys)


@pytest.fixture(scope="session")
def text_model(tmp_path_factory):
    return run_study(tmp_path_factory.mktemp("text"), make_texts(90), k=[18]).model


@pytest.fixture(scope="session")
def table_model(tmp_path_factory):
    return run_study(tmp_path_factory.mktemp("table"), make_table(150), k=[3], selectors=["ig"]).model
