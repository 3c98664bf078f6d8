import sys

import pytest
from studies import CHECKOUT, call, write_corpus

from featsieve import InputError
from featsieve.workflow.planning import make_plan
from featsieve.workflow.selection_plan import SelectionPlan
from featsieve.workflow.study_file import read_study


@pytest.fixture
def plan(tmp_path, monkeypatch):
    write_corpus(tmp_path / "news", per_class=5)
    (tmp_path / "reviews.csv").write_text("review,label\n很好,1\n很差,0\n", encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    return lambda **study: make_plan({"datasets": {"news": {"path": "news"}}} | study, tmp_path)


@pytest.mark.parametrize(
    ("study", "message"),
    [
        ({"selector": ["ig"]}, "unknown key 'selector'. Did you mean 'selectors'"),
        ({"evaluation": {"fold": 3}}, "evaluation: unknown key 'fold'. Did you mean 'folds'"),
        ({"evaluation": {"folds": 1}}, "evaluation.folds: .* 2, not 1"),
        ({"datasets": {"news": {"pth": "news"}}}, "datasets.news: unknown key 'pth'. Did you mean 'path'"),
        ({"datasets": {"news": {"path": "news", "selector": "ig"}}}, "Did you mean 'selectors'"),
        ({"datasets": {"news": {"path": "nowhere"}}}, "datasets.news: .*nowhere"),
        ({"datasets": {"a/b": "news"}}, "the name 'a/b'"),
        ({"selectors": ["mrmrr"]}, "unknown method 'mrmrr'. Did you mean 'mrmr'"),
        ({"selectors": [{"method": "chi", "combine": "mean"}]}, "selectors.chi: chi: combine"),
        ({"selectors": ["ig", {"method": "ig", "combine": "round_robin"}]}, "two are called 'ig'"),
        ({"selectors": [{"name": "x", "method": "fuse", "parts": ["x", "ig"]}]}, "unknown method 'x'"),
        ({"selectors": [{"method": "ig", "keep": ["a", "b"]}], "k": 1}, "keep names 2 features"),
        ({"selectors": ["mine.py:score"]}, "mine.py does not exist"),
        ({"classifiers": ["svn"]}, "unknown classifier 'svn'. Did you mean 'svm'"),
        ({"classifiers": ["no_such_module:Model"]}, "no module 'no_such_module'"),
        ({"k": [0]}, "k: .*greater than 0"),
        ({"text": {"user_dict": "words.txt"}}, "text.user_dict: .*words.txt does not exist"),
        ({"text": {"drop_lines": ["("]}}, "not a regular expression"),
        ({"output": "news/out"}, "written inside the data"),
        ({"datasets": {"wine": {"catalog": "wine"}}, "selectors": ["df"]}, "none of the selectors applies"),
    ],
)
def test_a_mistake_is_named_before_any_job_runs(plan, study, message):
    with pytest.raises(InputError, match=message):
        plan(**study)


def test_a_data_sets_keys_override_the_studys_and_blocks_merge_by_key(plan):
    own = {"path": "reviews.csv", "label": "label", "text": {"column": "review", "min_df": 3}, "k": 7}
    datasets = plan(datasets={"news": "news", 2024: own}, text={"tokens": "chars"}, k=[9, 3]).datasets
    assert (datasets["news"].sizes.k, datasets["news"].text.min_df) == ((3, 9), 1)
    reviews = datasets["2024"]
    assert (reviews.sizes.k, reviews.text.min_df, reviews.text.tokens) == ((7,), 3, "chars")
    assert reviews.source.text == ("review",)


def test_a_users_patterns_add_to_the_catalogs_and_an_empty_list_removes_them(plan):
    def patterns(**text):
        return (
            plan(datasets={"f": {"catalog": "fudan20", "path": "news"}}, text=text)
            .datasets["f"]
            .text.drop_lines
        )

    assert patterns()
    assert patterns(drop_lines=["^x"]) == (*patterns(), "^x")
    assert patterns(drop_lines=[]) == ()


def test_default_sizes_have_room_for_what_is_kept_and_for_what_export_asks(plan):
    selectors = [{"method": "fisher", "keep": ["a", "b", "c", "d"]}]
    wine = plan(datasets={"wine": {"catalog": "wine"}}, selectors=selectors, export={"k": 13}).datasets[
        "wine"
    ]
    assert wine.sizes.within(13) == [4, 5, 6, 9, 13]


def test_an_empty_block_means_the_defaults(plan):
    news = plan(export=None, text=None, evaluation=None, report=None).datasets["news"]
    assert news.export and (news.text.min_df, news.evaluation.folds) == (1, 5)


def test_values_are_typed_as_people_mean_them(tmp_path):
    (tmp_path / "my.yaml").write_text("a: [no, on, 1e-3, 007, 2024-01-01, 12:30, true, -2, .5, ~]")
    assert read_study(tmp_path / "my.yaml")["a"] == [
        "no",
        "on",
        0.001,
        "007",
        "2024-01-01",
        "12:30",
        True,
        -2,
        0.5,
        None,
    ]


def test_a_method_that_does_not_apply_is_left_out_with_its_reason(plan):
    wine = plan(datasets={"wine": {"catalog": "wine"}}, selectors=["df", "fisher"]).datasets["wine"]
    assert list(wine.selectors) == ["fisher", "all", "random"]
    assert "term counts" in wine.not_applicable["df"]


def selector_runs(plan):
    (dataset,) = plan.datasets.values()
    return SelectionPlan(dataset, plan.paths).runs


def test_combinations_share_their_parts_jobs(plan):
    selectors = ["ig", "chi", "sf_fsf", {"name": "both", "method": "fuse", "parts": ["ig", "chi"]}]
    runs = selector_runs(plan(selectors=selectors, baselines=False))
    scored = sorted(name.split("-")[0] for name, run in runs.items() if not run.parts)
    assert scored == ["_ece", "_mi", "chi", "ig"]


def test_a_search_gets_a_job_for_each_split(plan):
    runs = selector_runs(plan(datasets={"wine": {"catalog": "wine"}}, selectors=["ga"], baselines=False))
    assert len(runs["ga"].files) == 5


@pytest.mark.parametrize(
    ("rows", "evaluation", "threads"),
    [(20_000, {"test_size": 0.2}, 4), (20_000, {}, 1), (100, {"test_size": 0.2}, 1)],
)
def test_only_a_long_search_with_one_job_gets_several_threads(plan, tmp_path, rows, evaluation, threads):
    (tmp_path / "t.csv").write_text("a,b,label\n" + "1.5,2.5,yes\n3.5,4.5,no\n" * (rows // 2))
    datasets = {"t": {"path": str(tmp_path / "t.csv")}}
    runs = selector_runs(plan(datasets=datasets, selectors=["ga", "relieff"], evaluation=evaluation))
    assert (runs["ga"].threads, runs["relieff"].threads) == (threads, 1)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
def test_a_study_file_reads_the_same_however_it_was_saved(tmp_path, encoding):
    (tmp_path / "my.yaml").write_bytes("datasets:\r\n  新闻: {path: 语料/新闻}\r\n".encode(encoding))
    assert read_study(tmp_path / "my.yaml") == {"datasets": {"新闻": {"path": "语料/新闻"}}}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("k: 1\nk: 2\n", "line 2: 'k' is given twice"),
        ("datasets:\n\ta: b\n", "line 2"),
        ("", "starts with"),
        ("k: " + "[" * 600 + "]" * 600, "nested too deeply"),
        ("k: &k [*k]", "nested too deeply"),
        (
            "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)),
            "more than 100,000",
        ),
    ],
    ids=["twice", "tab", "empty", "nested", "cycle", "aliases"],
)
def test_bad_yaml_names_the_line(tmp_path, text, message):
    (tmp_path / "my.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        read_study(tmp_path / "my.yaml")


def test_values_are_typed_as_yaml_1_2_and_codes_stay_text(tmp_path):
    (tmp_path / "my.yaml").write_text("a: [no, on, true, 1e-3, 12, 007, 1_0, 2024-01-31, 12:30, =, ~]")
    typed = ["no", "on", True, 0.001, 12, "007", "1_0", "2024-01-31", "12:30", "=", None]
    assert read_study(tmp_path / "my.yaml") == {"a": typed}


def test_planning_imports_no_heavy_library(tmp_path):
    (tmp_path / "t.csv").write_text("a,b,label\n1,2,x\n3,4,y\n")
    program = f"""
import sys
from pathlib import Path
import featsieve.cli, featsieve.workflow.results_folder
from featsieve.workflow.planning import make_plan
from featsieve.workflow.launch import launch
from featsieve.workflow.study_file import read_study
study = read_study(Path({str(CHECKOUT / "config" / "config.yaml")!r}))
study["datasets"]["t"] = "t.csv"
heavy = {{"sklearn", "numba", "pandas", "scipy", "matplotlib", "pyarrow"}}
make_plan(study, Path.cwd())
found = heavy & set(sys.modules)
import snakemake.cli  # its SLURM plugin imports pandas
heavy -= set(sys.modules)
launch(study, 1, ["--dry-run"])
print(sorted(found | heavy & set(sys.modules)))
"""
    assert call([sys.executable, "-c", program], tmp_path).stdout.splitlines()[-1] == "[]"


@pytest.mark.parametrize(
    ("study", "weighting"),
    [({}, "tf_bdc"), ({"selectors": ["ig"]}, "tfidf"), ({"evaluation": {"weighting": "tfidf"}}, "tfidf")],
)
def test_few_texts_are_weighted_by_class_unless_the_study_has_its_own_protocol(plan, study, weighting):
    assert plan(**study).datasets["news"].classifiers["svm"].weighting == weighting
