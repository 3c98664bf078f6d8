"""A setting that a message names can be copied into a study file, a shell or a call."""

import shlex
from contextvars import copy_context

import pytest
import yaml
from hypothesis import example, given
from hypothesis import strategies as st

from featsieve.config.advice import USES_KEYWORDS, argument, as_setting, setting
from featsieve.workflow.study_file import read_study

AWKWARD = [
    "no",
    "Null",
    "007",
    "1e3",
    ".5",
    "2024-01-01",
    "a: b",
    "a #b",
    "it's",
    '"\\\n',
    " a",
    "a ",
    "",
    "~",
    "a,b",
]


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("advice") / "study.yaml"


@given(st.lists(st.text(st.characters(exclude_categories=["Cs"]), max_size=6), max_size=4))
@example([*AWKWARD, "卡方", "../a b.csv", r"^\d+\.", 3, 0.5, True, None, {"on": ["x"]}])
def test_a_line_of_yaml_reads_back_as_its_value(file, value):
    file.write_text(line := as_setting("ignore", value), "utf-8")
    assert read_study(file) == yaml.safe_load(line) == {"ignore": value}


def test_flags_survive_a_shell():
    assert shlex.split(argument("ignore", [*AWKWARD, "$x"]))[1::2] == [*AWKWARD, "$x"]


def test_a_caller_in_python_reads_keywords():
    context = copy_context()
    context.run(USES_KEYWORDS.set, True)
    assert context.run(setting, "ignore", ["no"]) == "`ignore=['no']`"
    assert context.run(setting, "date_order") == "`date_order`"
    assert setting("ignore", ["no"]) == "`ignore: ['no']` (--ignore)"
