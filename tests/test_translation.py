"""A Chinese study's errors, questions and progress."""

import ast
import re
from io import StringIO
from string import Formatter

import numpy as np
import pandas as pd
import pytest
from studies import CHECKOUT, run_here, small_study

from featsieve.errors import InputError
from featsieve.translation import SENTENCE, catalog, translate, translate_job
from featsieve.workflow import progress
from featsieve.workflow.study_file import read_study

PACKAGE = CHECKOUT / "src/featsieve"
TRANSLATED = [
    *(PACKAGE / name for name in ("audit", "config", "datasets", "evaluation", "text", "workflow")),
    *(PACKAGE / name for name in ("classifiers", "selectors", "target", "errors.py", "user_code.py")),
    *(PACKAGE / name for name in ("regressors", "teaching", "export/recipe.py", "export/selected_table.py")),
    CHECKOUT / "scripts",
]
NO_MESSAGES = re.compile(r"registry|config/advice|datasets/unlabelled|workflow/adapter")
"""Descriptions for the docs and for --help, the input of `predict`, and Snakemake's own failures."""


def is_option(node):
    return isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Option"


def texts_in(node):
    """Each string that is not a docstring, with {} for its fields."""
    if isinstance(node, ast.JoinedStr):
        yield "".join(each.value if isinstance(each, ast.Constant) else "{}" for each in node.values)
        for field in node.values:
            yield from texts_in(field.value) if isinstance(field, ast.FormattedValue) else ()
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield re.sub(r"%[.\d]*[dfs]\b", "{}", node.value)
    elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)) and not is_option(node):
        for child in ast.iter_child_nodes(node):
            yield from texts_in(child)


def sentences_in(places):
    """Each sentence without the place before it, and whether it has a full stop."""
    files = [file for place in places for file in (sorted(place.rglob("*.py")) or [place])]
    for file in files:
        if not NO_MESSAGES.search(file.relative_to(CHECKOUT).as_posix()):
            for text in texts_in(ast.parse(file.read_bytes())):
                # A field may be a whole sentence.
                for found in SENTENCE.finditer(re.sub(r"(?<={}) (?=[A-Z][a-z])|\.(?={}$)", ". ", text)):
                    yield re.sub(r"^({}(, line {})?: )+", "", found["words"]), bool(found["end"])


def english_in(message):
    """Two English words in a row, outside quotes and the job's name."""
    return re.findall(r"[a-z]{2,} [a-z]{2,}", re.sub(r"^featsieve: |\w+ data: |`.*?`|--\w+ \w+", "", message))


def test_each_message_has_its_chinese_and_none_is_left_over():
    found, listed = set(sentences_in(TRANSLATED)), catalog()["sentences"]
    whole = {words for words, has_stop in found if has_stop and re.search("[A-Za-z]{2},? | [a-z]{2}", words)}
    assert whole - listed.keys() == set(), "add these to translation/zh.toml"
    assert listed.keys() - {words for words, _ in found} == set(), "remove these from translation/zh.toml"


def test_each_rule_has_a_chinese_name():
    rules = "".join(file.read_text("utf-8") for file in CHECKOUT.glob("rules/*.smk"))
    assert set(re.findall(r'paths\.log\("(\w+)"', rules)) <= catalog()["stages"].keys()
    assert translate_job("classify wine/fisher/svm", "zh") == "训练 wine/fisher/svm"


def test_no_entry_hides_another_or_loses_a_field():
    for english, chinese in (catalog()["sentences"] | catalog()["composed"]).items():
        if chinese and "{}{}" not in english:
            values = [f"<{n}>" for n in range(english.count("{}"))]
            message = "".join(map("".join, zip(english.split("{}"), [*values, ""], strict=True)))
            assert translate(f"a.csv: {message}.", "zh") == f"a.csv: {chinese.format(*values)}。"
            fields = [name for _, name, _, _ in Formatter().parse(chinese) if name is not None]
            assert len(fields) == len(values) or english.startswith(("Input should", "Running")), english


def test_the_users_words_and_unknown_sentences_stay_as_they_are():
    message = "1. data/a.csv lacks the column 'Check the path. Remove it'. It broke. Run again."
    assert (
        translate(message, "zh") == "1. data/a.csv 缺少列 'Check the path. Remove it'。It broke. 请重新运行。"
    )
    assert translate(message, "en") == message


@pytest.mark.parametrize(
    ("keys", "study", "said"),
    [
        ({"path": "lost.csv"}, {}, "lost.csv 不存在。"),
        ({"label": "lable"}, {}, "没有 `label` 指定的列 'lable'。是否应为 'label'？"),
        ({"label": "one"}, {}, "的列 'one' 中只有一个类别 'a'。"),
        ({}, {"selector": "ig"}, "未知的设置 'selector'。是否应为 'selectors'？"),
        ({}, {"evaluation": {"folds": "five"}}, "evaluation.folds: 应为整数，而不是 'five'。"),
        ({"ignore": "paid"}, {"evaluation": {"folds": 70}}, "个可用样本"),
        ({}, {}, "数据审查有 1 个问题需要回答。"),
    ],
)
def test_a_chinese_study_stops_in_chinese(tmp_path, keys, study, said):
    y = np.arange(120) % 2
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(120, 2)), columns=["u", "v"])
    table.assign(one="a", paid=y, label=np.array(["x", "y"])[y]).to_csv(tmp_path / "a.csv", index=False)
    data = {"path": "a.csv", "label": "label"} | keys
    with pytest.raises(InputError, match=re.escape(said)) as raised:
        run_here(tmp_path, small_study(datasets={"data": data}, language="zh", selectors="fisher", **study))
    assert english_in(str(raised.value)) == []


def test_a_chinese_study_that_is_no_yaml_says_so_in_chinese(tmp_path):
    (tmp_path / "a.yaml").write_text("language: zh\nk: 1\nk: 2\n")
    with pytest.raises(InputError, match="第 3 行: 'k' 出现了两次。请删除其中一个。"):
        read_study(tmp_path / "a.yaml")


def test_progress_is_in_chinese(monkeypatch):
    monkeypatch.setattr(progress, "CONSOLE", StringIO())
    shown = progress.Progress("zh")
    shown.start(lambda: 0, 12)
    shown.stop()
    assert progress.CONSOLE.getvalue().startswith("共 12 个任务。\n")
