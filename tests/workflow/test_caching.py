"""Which jobs rerun. Each test plans with a dry run in one finished study, and leaves it finished."""

import os
import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from studies import BIN, CHECKOUT, call, jobs_in, last_log, printed, run_here, write_corpus, write_study

from featsieve import InputError

pytestmark = pytest.mark.xdist_group("caching")

MINE = {"method": "mine.py:score", "depends_on": ["words.txt"]}
STUDY = {
    "datasets": {"复旦_v2": "news", "wine": {"catalog": "wine", "selectors": ["fisher"]}},
    "selectors": ["ig", {"name": "chi_max", "method": "chi"}, "mrmr", MINE],
}
SELECTORS = ("ig", "chi_max", "mrmr", "score")
CELLS = {f"classify/复旦_v2/{selector}/nb" for selector in SELECTORS}
SUMMING_UP = {"measure/复旦_v2", "choose/复旦_v2"}


class Study:
    def __init__(self, folder):
        self.folder, self.code = folder, folder / "code"
        for name in ("src", "rules", "scripts", "profiles"):
            shutil.copytree(CHECKOUT / name, self.code / name, ignore=shutil.ignore_patterns("*.nb?"))
        shutil.copy(CHECKOUT / "Snakefile", self.code)
        write_corpus(folder / "news")
        (folder / "mine.py").write_text("from beside import total\n\ndef score(x, y):\n    return total(x)\n")
        (folder / "beside.py").write_text("def total(x):\n    return x.sum(axis=0)\n")
        (folder / "words.txt").write_text("return ticket")

    def run(self, *arguments, **changes):
        """Snakemake's account of the run."""
        output = printed(self.folder, write_study(self.folder, **STUDY | changes), "--nocolor", *arguments)
        return output if "-n" in arguments else last_log(self.folder)

    def planned(self, **changes):
        return jobs_in(self.run("-n", **changes))

    def planned_by_copy(self):
        """By plain Snakemake on the copy of the checkout, whose code the tests can edit."""
        write_study(self.folder, **STUDY)
        command = [BIN / "snakemake", "-n", "-s", self.code / "Snakefile", "--configfile", "study.yaml"]
        return jobs_in(call(command, self.folder, PYTHONPATH=self.code / "src").stdout)

    def planned_with(self, file, content):
        before = file.read_bytes()
        file.write_bytes(content(before))
        try:
            return self.planned_by_copy() if file.is_relative_to(self.code) else self.planned()
        finally:
            file.write_bytes(before)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    study = Study(tmp_path_factory.mktemp("caching"))
    assert jobs_in(study.run()) > CELLS
    return study


def test_nothing_changed_runs_nothing(study):
    assert "Nothing to be done" in study.run()


def test_a_new_classifier_runs_only_its_own_jobs(study):
    new = {cell.replace("/nb", "/svm") for cell in CELLS} | {"classify/wine/fisher/svm"}
    assert study.planned(classifiers=["nb", "svm"]) == new | SUMMING_UP | {"measure/wine", "choose/wine"}


def test_a_new_k_neither_segments_nor_scores_a_filter_again(study):
    planned = {job for job in study.planned(k=[5, 7, 10]) if "wine" not in job}
    assert planned == CELLS | SUMMING_UP | {"score/复旦_v2/score/0"}  # a user's object might depend on k
    assert "score/复旦_v2/mrmr/0" in study.planned(k=[5, 10, 20])


def test_a_new_language_refits_nothing(study):
    output = study.run("-n", language="zh")
    assert "rule report" in output
    assert not jobs_in(output)


@pytest.mark.slow
def test_an_edit_to_a_selectors_code_reruns_that_selector(study):
    from featsieve.selectors.registry import METHODS

    module = METHODS["mrmr"].function.partition(":")[0].replace(".", "/")
    planned = study.planned_with(
        study.code / f"src/featsieve/selectors/{module}.py", lambda code: code + b"#\n"
    )
    assert planned == {"score/复旦_v2/mrmr/0", "classify/复旦_v2/mrmr/nb"} | SUMMING_UP


@pytest.mark.parametrize("file", ["mine.py", "beside.py", "words.txt"])
def test_an_edit_to_a_users_function_reruns_only_its_cells(study, file):
    planned = study.planned_with(study.folder / file, lambda code: code.replace(b"return ", b"return -"))
    assert planned == {"score/复旦_v2/score/0", "classify/复旦_v2/score/nb"} | SUMMING_UP


def test_what_cannot_change_a_result_reruns_nothing(study):
    document = study.folder / "news/体育/0.txt"
    os.link(document, study.folder / "linked.txt")
    document.chmod(0o600)
    (study.code / "src/featsieve/selectors/.DS_Store").write_bytes(b"\0")
    registry = study.code / "src/featsieve/selectors/registry/filters.py"
    assert not study.planned_with(registry, lambda code: code + b"# a comment\n")


def test_a_selector_that_becomes_the_same_as_another_is_classified_again(tmp_path):
    def run(third):
        selectors = ["fisher", "ig", {"name": "third", "method": third}]
        study = write_study(tmp_path, datasets={"wine": {"catalog": "wine"}}, selectors=selectors)
        run_here(
            tmp_path, study, "results/runs/wine/ig/nb/predictions.parquet", "results/data/wine/choice.json"
        )
        return jobs_in(last_log(tmp_path))

    run("fisher")
    assert run("ig") == {"classify/wine/third/nb", "choose/wine"}  # though its new input is an old file


def test_a_changed_setting_is_noticed_after_snakemakes_records_are_lost(study):
    shutil.rmtree(study.folder / ".snakemake")
    assert study.planned(evaluation={"weighting": "count"}) > CELLS
    assert not study.planned()


def test_a_result_without_its_key_is_not_trusted(study):
    planned = study.planned_with(
        study.folder / "results/.state/keys/classify/复旦_v2/ig/nb.job/key", lambda _: b""
    )
    assert planned == {"classify/复旦_v2/ig/nb"} | SUMMING_UP


@pytest.mark.parametrize("file", ["runs/复旦_v2/ig/nb/predictions.parquet", "tables/scores.csv"])
def test_a_truncated_file_is_made_again(study, file):
    path = study.folder / "results" / file
    read = Path.read_bytes if path.suffix != ".parquet" else pq.read_table  # its footer holds timings
    whole = read(path)
    os.truncate(path, 100)
    assert jobs_in(study.run()) <= {"classify/复旦_v2/ig/nb"} | SUMMING_UP
    assert read(path) == whole
    assert "Nothing to be done" in study.run()


def test_undoing_a_mistake_that_failed_the_reading_reruns_that_data_set_alone(study):
    mistaken = STUDY["datasets"] | {"复旦_v2": {"path": "news", "positive": "体肓"}}
    with pytest.raises(InputError, match="not a class"):
        study.run(datasets=mistaken)
    ran = jobs_in(study.run())
    assert "read/复旦_v2" in ran and not any("wine" in job for job in ran)


def test_a_selector_that_calls_another_reruns_when_that_one_is_edited():
    from featsieve.workflow.keys import modules_reached

    reached = modules_reached(CHECKOUT / "src/featsieve/selectors/model_based/sieve.py")
    assert CHECKOUT / "src/featsieve/selectors/filters/presence.py" in reached


def test_a_corpus_file_added_edited_or_removed_reruns_that_data_set_alone(study):
    def assert_reruns_the_corpus():
        planned = study.planned()
        assert planned > CELLS | {"read/复旦_v2", "segment/复旦_v2/0"}
        assert not any("wine" in job for job in planned)

    added = study.folder / "news/体育/new.txt"
    added.write_text("冠军，球队", encoding="utf-8")
    assert_reruns_the_corpus()
    added.unlink()
    assert not study.planned()

    edited = study.folder / "news/体育/0.txt"
    status = edited.stat()
    edited.write_text(edited.read_text("utf-8")[::-1], encoding="utf-8")
    os.utime(edited, ns=(status.st_atime_ns, status.st_mtime_ns))  # as a copy that keeps the time does
    assert_reruns_the_corpus()
    study.run()

    edited.rename(study.folder / "removed.txt")
    assert_reruns_the_corpus()
    study.run()


def test_lint_forbids_the_relative_imports_that_a_key_would_not_follow(tmp_path):
    (tmp_path / "method.py").write_text("from .helper import X\n\nprint(X)\n")
    command = [BIN / "ruff", "check", "--config", CHECKOUT / "pyproject.toml", "method.py"]
    assert "absolute imports" in call(command, tmp_path, check=False).stdout
