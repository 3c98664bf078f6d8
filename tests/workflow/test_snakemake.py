"""Snakemake's own options do what its manual says."""

import re
import shutil
import threading
from unittest.mock import Mock, patch

import pandas as pd
import pytest
from studies import (
    BIN,
    CHECKOUT,
    call,
    featsieve,
    jobs_in,
    last_log,
    printed,
    scores,
    small_study,
    snakemake,
    write_study,
)

from featsieve import InputError
from featsieve.config.plan import DOWNLOADS
from featsieve.config.source import Source
from featsieve.datasets.survey import survey, unchanged

pytestmark = pytest.mark.xdist_group("table study")

SUMMING_UP = {"measure/d", "choose/d", "export/d"}
RULE_OF_ONES_OWN = """
include: "{}"
suffix = "{}"

rule mine:
    input: key=flow.key("mine", script="verdict")
    output: paths.root / "mine"
    log: paths.log("mine")
    params: name=lambda wildcards, input: input.key + suffix
    run: flow.run(input, output, params, threads)
"""


def planned(study, **changes):
    return jobs_in(printed(study.folder, study.config | changes, "--dry-run"))


def test_forcerun_reruns_all_that_follows(finished):
    def steered():
        return scores(finished.folder).query("selector == 'steered'").accuracy.mean()

    before = steered()
    (finished.folder / "reverse").touch()  # a change that no key sees
    finished.run("--forcerun", "score")
    stored = pd.read_parquet(finished.results / "runs/d/steered/nb/predictions.parquet")
    assert steered() == pytest.approx((stored.label == stored.predicted).mean())
    assert steered() < before - 0.1
    assert not planned(finished)


def test_touch_marks_results_as_up_to_date(finished, monkeypatch):
    monkeypatch.setattr("snakemake.executors.touch.time", Mock())  # it sleeps before each job
    change, before = {"evaluation": {"folds": 2, "seed": 1}}, scores(finished.folder)
    assert "split/d" in planned(finished, **change)
    finished.run("--touch", **change)
    assert not planned(finished, **change)
    assert scores(finished.folder).equals(before)


def test_until_stops_at_the_rule_and_the_rest_stays_to_be_done(finished):
    finished.run("--until", "classify", classifiers=["nb", "knn"])
    assert jobs_in(last_log(finished.folder)) == {"classify/d/fisher/knn", "classify/d/steered/knn"}
    assert planned(finished, classifiers=["nb", "knn"]) == SUMMING_UP


def test_one_combination_is_a_target_of_its_own(finished):
    shutil.rmtree(finished.results)
    finished.run("results/runs/d/fisher/nb/predictions.parquet")
    ran = {job for job in jobs_in(last_log(finished.folder)) if not job.startswith("safeguard")}
    assert ran == {"read/d", "split/d", "score/d/fisher/0", "classify/d/fisher/nb"}
    with pytest.raises(InputError):
        finished.run("results/runs/d/fishr/nb/predictions.parquet")
    assert "the study has no 'fishr'" in last_log(finished.folder)


@pytest.mark.parametrize(
    ("option", "shown"),
    [
        ("--dry-run", r"rule split:"),
        ("--summary", r"results/tables/scores.csv\t.*\ttables\t.*update pending"),
        ("--dag", r'(?s)digraph.*label = "classify'),
    ],
)
def test_looking_shows_the_graph_and_changes_nothing(finished, option, shown):
    before = finished.files()
    assert re.search(shown, printed(finished.folder, finished.config | {"evaluation": {"folds": 3}}, option))
    assert finished.files() == before
    assert not planned(finished)
    shutil.rmtree(finished.results)
    printed(finished.folder, finished.config, option)
    assert not finished.results.exists()


@pytest.mark.slow
def test_delete_all_output_takes_the_model_too_and_leaves_the_users_files(finished):
    (notes := finished.results / "models/d/notes.txt").write_text("mine")
    write_study(finished.folder, **finished.config)
    (finished.results / "report.html").write_text("edited")
    snakemake(finished.folder, "--summary")
    assert not (kept := finished.results / "report.old.html").exists()
    snakemake(finished.folder, "--delete-all-output")
    assert {file for file in finished.files() if not {".state", "logs"} & set(file.parts)} == {notes, kept}
    assert kept.read_text() == "edited"
    assert (finished.run().results / "models/d/model.json").exists()


def test_a_check_gives_the_same_message_whether_or_not_the_data_is_cached(finished):
    wine = {"datasets": {"wine": {"catalog": "wine"}}, "output": "wine"}
    for cached in (False, True):
        with pytest.raises(InputError, match="cost_ratio: 2 is for two classes, and there are 3"):
            finished.run(**wine, export={"cost_ratio": 2})
        if not cached:
            finished.run("wine/data/wine/choice.json", **wine)
    assert planned(finished, **wine) == {"audit/wine", "folds/wine", "measure/wine", "export/wine"}


@pytest.mark.slow
def test_plain_snakemake_is_brief_and_ends_with_the_answer_of_featsieve_run(finished):
    write_study(finished.folder, **finished.config)
    (finished.results / ".state/complete").unlink()
    output = snakemake(finished.folder).stdout
    answer = featsieve(finished.folder, "run", "study.yaml").stdout
    answer = answer[answer.index("\nd: ") : answer.index("report.html")]
    assert "Running 1 job." in output and "rule all" not in output
    assert output.rstrip().endswith(f"{answer}report.html")


def test_a_second_run_needs_no_snakemake_until_something_changes(finished, monkeypatch):
    finished.run()
    with monkeypatch.context() as patch:
        patch.setattr("snakemake.cli.main", lambda _: pytest.fail("Snakemake was started"))
        assert "Nothing to be done" in printed(finished.folder, finished.config)
    with (finished.folder / "mine.py").open("a") as code:
        code.write("# edited\n")
    assert "score/d/steered/0" in jobs_in(last_log(finished.run().folder))


@pytest.mark.slow
def test_the_workflow_is_a_snakemake_module(tmp_path):
    fused = {"method": "fuse", "parts": ["fisher", "ig"]}
    (tmp_path / "Snakefile").write_text(
        f"""
module featsieve:
    snakefile: {str(CHECKOUT / "Snakefile")!r}
    config: {{"datasets": {{"wine": {{"catalog": "wine"}}}}, "selectors": [{fused}], "classifiers": ["nb"]}}

use rule * from featsieve as featsieve_*

rule mine:
    default_target: True
    input: rules.featsieve_tables.output.scores
    output: "copy.csv"
    shell: "cp {{input}} {{output}}"
"""
    )
    command = [BIN / "snakemake", "--cores", "1", "--force-use-threads"]
    call(command, tmp_path)
    assert pd.read_csv(tmp_path / "copy.csv").accuracy.max() > 0.9
    assert "Nothing to be done" in call(command, tmp_path).stdout


def test_a_run_leaves_no_timer_that_python_would_wait_for(finished):
    before = set(threading.enumerate())
    finished.run("results/tables/scores.csv", "--force", "--max-jobs-per-timespan", "1000/10m")
    timers = [each for each in set(threading.enumerate()) - before if isinstance(each, threading.Timer)]
    waiting = [timer for timer in timers if not timer.finished.is_set()]
    for timer in waiting:
        timer.cancel()
    assert not waiting


@pytest.mark.parametrize("file", ["d.csv", "mine.py"])
def test_a_file_that_changes_after_planning_and_is_put_back_leaves_no_wrong_result(
    finished, monkeypatch, file
):
    path, before = finished.folder / file, scores(finished.folder)
    planned_content = path.read_text()
    changed = planned_content.replace("0.", "9.").replace("return ", "return -")
    with monkeypatch.context() as patched, pytest.raises(InputError, match="changed during the run"):
        patched.setattr("featsieve.workflow.flow.Flow.start", lambda _: path.write_text(changed))
        finished.run("--forcerun", "read")
    path.write_text(planned_content)
    assert scores(finished.run().folder).equals(before)


def test_data_that_changes_and_is_put_back_while_it_is_read_is_refused(finished):
    source, content = Source(path=finished.folder / "d.csv"), (finished.folder / "d.csv").read_bytes()
    fingerprint = survey(source, DOWNLOADS).fingerprint
    with pytest.raises(InputError, match="changed"), unchanged(source, DOWNLOADS, fingerprint):
        source.path.rename(finished.folder / "aside.csv")
        source.path.write_bytes(content)


def test_a_param_may_be_a_function_of_the_inputs(tmp_path):
    def plan(suffix):
        (tmp_path / "Snakefile").write_text(RULE_OF_ONES_OWN.format(CHECKOUT / "Snakefile", suffix))
        printed(tmp_path, small_study(datasets={"d": {"catalog": "iris"}}), "--touch", "results/mine")
        return (tmp_path / "results/.state/keys/mine.job/key").read_text().split()[0]

    (tmp_path / "results").mkdir()
    (tmp_path / "results/mine").touch()
    with patch("featsieve.workflow.launch.HOME", tmp_path):
        shutil.copytree(CHECKOUT / "profiles", tmp_path / "profiles")
        assert plan(".a") == plan(".a") != plan(".b")
