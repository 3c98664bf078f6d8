"""Small made-up studies, and running them as a user does."""

import os
import random
import re
import runpy
import shlex
import shutil
import subprocess
import sys
import time
import traceback
from contextlib import chdir, redirect_stdout
from contextvars import copy_context
from io import StringIO
from pathlib import Path
from unittest.mock import Mock, patch

import pandas as pd
import psutil
import pytest
import yaml

from featsieve.config.paths import Paths
from featsieve.errors import InputError, describe
from featsieve.workflow.launch import launch
from featsieve.workflow.workers import WORKERS

CHECKOUT = Path(__file__).parents[1]
BIN = Path(sys.executable).parent
SNAKEMAKE = [
    BIN / "snakemake",
    "--snakefile",
    CHECKOUT / "Snakefile",
    "--configfile",
    "study.yaml",
    "--cores",
    "2",
]

TOPICS = {
    "体育": "比赛 球队 冠军 教练 足球 篮球 运动员 得分",
    "经济": "市场 价格 银行 投资 股票 企业 利润 贸易",
    "医药": "医生 病人 治疗 药物 医院 手术 健康 症状",
}
COMMON = "今天 我们 认为 问题 发展 情况 重要 时间 工作 中国 已经 表示 可能 北京 世界 记者"


def make_texts(per_class=20, seed=0):
    """(label, text) pairs that a classifier gets mostly, but not always, right."""
    rng = random.Random(seed)
    noise = 4 * COMMON.split() + " ".join(TOPICS.values()).split()
    return [
        (label, "，".join(rng.choices(words.split(), k=4) + rng.choices(noise, k=10)) + "。")
        for label, words in TOPICS.items()
        for _ in range(per_class)
    ]


def write_corpus(folder, per_class=20, seed=0):
    for number, (label, text) in enumerate(make_texts(per_class, seed)):
        (folder / label).mkdir(parents=True, exist_ok=True)
        (folder / label / f"{number}.txt").write_text(text, encoding="utf-8")
    return folder


def small_study(**study):
    """A study that runs quickly. A key given as None takes featsieve's default."""
    study = {
        "selectors": ["ig"],
        "classifiers": ["nb"],
        "k": [5, 10],
        "baselines": False,
        "export": False,
        "report": {"tables": "csv", "figures": []},
    } | study
    return {key: value for key, value in study.items() if value is not None}


def write_study(folder, **study):
    study = small_study(**study)
    (folder / "study.yaml").write_text(yaml.safe_dump(study, allow_unicode=True, sort_keys=False), "utf-8")
    return study


def call(command, folder, check=True, **environment):
    """The finished process, with all that it printed in `stdout`."""
    done = subprocess.run(
        list(map(str, command)),
        cwd=folder,
        env=os.environ | {key: str(value) for key, value in environment.items()},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=600,
    )
    assert not check or done.returncode == 0, done.stdout
    return done


def featsieve(folder, *arguments, **options):
    return call([BIN / "featsieve", *arguments], folder, **options)


def snakemake(folder, *arguments, **options):
    return call([*SNAKEMAKE, *arguments], folder, **options)


def on_slurm(folder, target):
    """Make one file of the study by SLURM jobs, and return what was printed."""
    if not all(map(shutil.which, ["slurmctld", "slurmd", "sbatch", "munged", "ip"])) or os.geteuid():
        pytest.skip("needs root and the packages slurmctld, slurmd, slurm-client, munge and iproute2")
    run = (
        f"SITE=$SLURM_CONF {shlex.quote(str(BIN / 'featsieve'))} run study.yaml --cores 2 -- --profile slurm "
        "--slurm-status-command squeue --slurm-no-account --slurm-init-seconds-before-status-checks 1 "
        f"--seconds-between-status-checks 1 -- {target}"
    )
    return call([CHECKOUT / "tests/workflow/one-node-slurm", "bash", "-c", run], folder).stdout


def run_here(folder, config, *arguments):
    """Run a study in this process, scripts and all, and return its Paths.

    `arguments` are Snakemake's, such as a file to make. A failure is raised as an InputError.
    """

    context = copy_context()  # Snakemake runs a job in a thread, which would not inherit it

    def run(script, arguments, threads, log):
        main = runpy.run_path(str(script))["main"]
        try:
            context.copy().run(
                main, *arguments, **({"threads": threads} if "threads" in main.__annotations__ else {})
            )
        except Exception as error:
            traceback.print_exc(file=sys.stdout)
            raise InputError(describe(error)) from error

    with chdir(folder), patch.multiple(WORKERS, run=run, start_first=Mock(), start_spares=Mock()):
        launch(config, 1, list(map(str, arguments)))
    return Paths(folder / config.get("output", "results"))


def printed(folder, config, *arguments):
    """What `run_here` prints on standard output."""
    with redirect_stdout(StringIO()) as output:
        run_here(folder, config, *arguments)
    return output.getvalue()


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def last_log(folder):
    """Snakemake's full account of the latest run, of which the console shows only the progress."""
    return max((folder / ".snakemake" / "log").iterdir()).read_text("utf-8")


def jobs_in(output):
    """The jobs that Snakemake ran or planned, as `rule/wildcard/...`, without those of the report."""
    jobs = set(re.findall(r"^\s+log: \S*logs/(\S+)\.log$", output, re.MULTILINE))
    shared = ("summarise", "columns", "tables", "figures", "report", "verdict")
    return {job for job in jobs if "/" in job and not job.startswith(shared)}


def scores(folder):
    return pd.read_csv(folder / "results" / "tables" / "scores.csv")
