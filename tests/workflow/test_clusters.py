import re

import pytest
from studies import featsieve, on_slurm, scores, write_corpus, write_study

pytestmark = pytest.mark.slow

# The first time that this runs in a SLURM job, it has the job cancelled.
CANCELS_ONCE = """
import os, subprocess, time
from pathlib import Path

def score(x, y):
    if "SLURM_JOB_ID" in os.environ and not Path("cancelled").exists():
        Path("cancelled").touch()
        os.environ["SLURM_CONF"] = os.environ["SITE"]
        subprocess.run(["scancel", os.environ["SLURM_JOB_ID"]])
        time.sleep(60)
    return x.sum(axis=0)
"""


def lay_out(folder):
    write_corpus(folder / "news")
    (folder / "mine.py").write_text(CANCELS_ONCE)
    write_study(
        folder, datasets={"news": "news"}, selectors=["ig", "mine.py:score"], classifiers=["nb", "svm"]
    )
    return folder


@pytest.fixture(scope="module")
def local_scores(tmp_path_factory):
    folder = lay_out(tmp_path_factory.mktemp("local"))
    featsieve(folder, "run", "study.yaml")
    return scores(folder)


def test_slurm_retries_a_cancelled_job_and_gives_the_local_scores(tmp_path, local_scores):
    output = on_slurm(lay_out(tmp_path), "results/tables/scores.csv")
    assert (tmp_path / "cancelled").exists()
    assert "Trying to restart" in output
    assert scores(tmp_path).equals(local_scores)


def test_another_scheduler_gets_few_submissions_with_their_resources(tmp_path, local_scores):
    (lay_out(tmp_path) / "submit").write_text(
        'echo "$1 $2 $3" >> submitted\nsh "$4" >> jobs.log 2>&1\necho $$\n'
    )
    (tmp_path / "cluster").mkdir()  # a folder of the user's that is no profile
    submit = "sh submit {threads} {resources.mem_mb} {resources.runtime}"
    extra = [
        "--profile",
        "cluster",
        "--cluster-generic-submit-cmd",
        submit,
        "--seconds-between-status-checks",
        "1",
    ]
    output = featsieve(tmp_path, "run", "study.yaml", "--", *extra).stdout
    submitted = [list(map(int, line.split())) for line in (tmp_path / "submitted").read_text().splitlines()]
    assert len(submitted) < int(re.search(r"total +(\d+)", output)[1]) - 6
    assert 4 <= max(threads for threads, _, _ in submitted) <= 8  # a group's jobs, whatever this host has
    assert all(memory >= 1000 and minutes >= 10 for _, memory, minutes in submitted)
    assert scores(tmp_path).equals(local_scores)
