"""Whatever goes wrong, a run resumes to the same scores or stops with the cause."""

import errno
import os
import shutil
import signal
import subprocess

import psutil
import pytest
from studies import (
    BIN,
    SNAKEMAKE,
    call,
    featsieve,
    is_gone,
    run_here,
    scores,
    snakemake,
    wait_until,
    write_corpus,
    write_study,
)

from featsieve import InputError
from featsieve.workflow.study_file import read_study

pytestmark = pytest.mark.xdist_group("faults")

RUN = [BIN / "featsieve", "run", "study.yaml", "--cores", "2"]

# A selector that the tests steer through files in the working directory.
STEERED = """
import os, time
from pathlib import Path

def steered(x, y):
    Path("pid.partial").write_text(str(os.getpid()))
    Path("pid.partial").replace("pid")
    while Path("wait").exists():
        time.sleep(0.02)
    if Path("crash").exists():
        raise ZeroDivisionError("as the test asked")
    return x.sum(axis=0)
"""


def lay_out(folder, **study):
    write_corpus(folder / "news")
    (folder / "mine.py").write_text(STEERED)
    write_study(folder, **{"datasets": {"news": "news"}, "selectors": ["ig", "mine.py:steered"]} | study)
    return folder


def run_study(folder):
    """In this process, for the runs that only prepare or finish a test."""
    run_here(folder, read_study(folder / "study.yaml"))


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    folder = lay_out(tmp_path_factory.mktemp("undisturbed"))
    run_study(folder)
    return scores(folder)


@pytest.fixture
def held(tmp_path):
    """Starts a command, and returns it while a worker is inside the steered selector."""
    started = []

    def start(command):
        (lay_out(tmp_path) / "wait").touch()
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        started.append(subprocess.Popen(command, cwd=tmp_path, start_new_session=True, **pipes))
        wait_until((tmp_path / "pid").exists)
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


@pytest.mark.parametrize(
    ("command", "stop"),
    [
        (RUN, lambda pid: os.killpg(pid, signal.SIGINT)),
        (SNAKEMAKE, lambda pid: os.kill(pid, signal.SIGINT)),
        (SNAKEMAKE, lambda pid: os.kill(pid, signal.SIGKILL)),
    ],
    ids=["ctrl-c", "interrupt", "kill"],
)
@pytest.mark.slow
def test_a_stopped_run_leaves_no_process_and_resumes(held, tmp_path, expected, command, stop):
    run = held(command)
    children = psutil.Process(run.pid).children(recursive=True)
    stop(run.pid)
    output = run.communicate(timeout=60)[0]
    assert "Traceback" not in output and "lack of memory" not in output
    assert run.returncode == -signal.SIGKILL or (run.returncode and "interrupted" in output)
    wait_until(lambda: all(is_gone(child.pid) for child in children), 10)
    segmented = (tmp_path / "results/data/news/counts.parquet").stat().st_mtime_ns
    (tmp_path / "wait").unlink()
    run_study(tmp_path)
    assert scores(tmp_path).equals(expected)
    assert (tmp_path / "results/data/news/counts.parquet").stat().st_mtime_ns == segmented


@pytest.mark.slow
def test_a_second_run_is_refused_and_a_killed_worker_fails_one_job(held, tmp_path, expected):
    run = held(RUN)
    for second in (RUN, SNAKEMAKE):
        refused = call(second, tmp_path, check=False)
        assert refused.returncode and "another run is writing" in refused.stdout
    assert "rule classify" in snakemake(tmp_path, "--dry-run").stdout  # looking needs no lock

    os.kill(int((tmp_path / "pid").read_text()), signal.SIGKILL)
    output = run.communicate(timeout=120)[0]
    assert run.returncode and "score news/steered/0: its process was killed" in output
    assert (tmp_path / "results/runs/news/ig/nb/predictions.parquet").exists()
    (tmp_path / "wait").unlink()
    run_study(tmp_path)
    assert scores(tmp_path).equals(expected)


@pytest.mark.slow
def test_a_crash_gives_its_cause_and_log_and_spares_the_other_cells(tmp_path):
    (lay_out(tmp_path) / "crash").touch()
    done = call(RUN, tmp_path, check=False)
    assert done.returncode and "Traceback" not in done.stdout
    assert "ZeroDivisionError: as the test asked" in done.stdout
    assert "in steered" in (tmp_path / done.stdout.split("log: ")[1].strip()).read_text()
    assert (tmp_path / "results/runs/news/ig/nb/predictions.parquet").exists()


@pytest.mark.slow
def test_a_refusal_is_reported_and_fails_the_run_every_time(tmp_path):
    empty_pool = {
        "name": "empty",
        "method": "chain",
        "pool": {"method": "fd", "min_count": 99},
        "then": "mrmr",
    }
    fused = {"name": "fused", "method": "fuse", "parts": ["ig", "empty"]}
    lay_out(tmp_path, selectors=["ig", empty_pool, fused])
    with pytest.raises(InputError, match="news/empty: chain: the pool of fd is empty"):
        run_study(tmp_path)
    done = snakemake(tmp_path, check=False)
    assert done.returncode
    assert "news/empty: chain: the pool of fd is empty" in done.stdout.split("Report: ")[1]
    assert set(scores(tmp_path).selector) == {"ig"}
    assert "the pool of fd is empty" in (tmp_path / "results/report.html").read_text("utf-8")


def test_bad_input_gets_one_message_and_earlier_results_stay_whole(tmp_path):
    run_study(lay_out(tmp_path, selectors=["ig"]))
    kept = [tmp_path / "results" / name for name in ("report.html", "tables/scores.csv")]
    before = [path.read_bytes() for path in kept]
    for study, message in [
        ({"datasets": {"news": "nowhere"}}, "nowhere"),
        ({"datasets": {"news": "news/体育"}}, "folder"),
        ({"evaluation": {"folds": 21}}, "has 20 usable row"),
        ({"text": {"min_df": 999}}, "no terms are left"),
    ]:
        write_study(tmp_path, **{"datasets": {"news": "news"}} | study)
        with pytest.raises(InputError, match=message):
            run_study(tmp_path)
        assert [path.read_bytes() for path in kept] == before


@pytest.mark.slow
def test_a_job_that_refuses_its_input_prints_no_traceback(tmp_path):
    lay_out(tmp_path, selectors=["ig"], text={"min_df": 999})
    done = featsieve(tmp_path, "run", "study.yaml", check=False)
    assert done.returncode
    assert "no terms are left" in done.stdout
    assert "Traceback" not in done.stdout


def test_a_flipped_byte_in_a_cached_file_stops_the_run_with_its_name(tmp_path):
    run_study(lay_out(tmp_path, selectors=["ig"]))
    counts = tmp_path / "results/data/news/counts.parquet"
    content = bytearray(counts.read_bytes())
    content[len(content) // 2] ^= 1
    counts.write_bytes(content)
    write_study(tmp_path, datasets={"news": "news"}, selectors=["chi"])
    with pytest.raises(InputError, match=r"counts\.parquet is damaged"):
        run_study(tmp_path)


def test_a_file_system_without_locks_is_no_obstacle(tmp_path, monkeypatch, expected):
    def flock(*_):
        raise OSError(errno.ENOLCK, os.strerror(errno.ENOLCK))

    monkeypatch.setattr("fcntl.flock", flock)
    run_study(lay_out(tmp_path))
    assert scores(tmp_path).equals(expected)


@pytest.mark.slow
def test_a_home_that_cannot_be_written_is_no_obstacle(tmp_path, expected):
    (lay_out(tmp_path) / "file").touch()
    home = tmp_path / "file" / "home"  # not even root can make this
    featsieve(tmp_path, "run", "study.yaml", HOME=home, XDG_CACHE_HOME="", XDG_CONFIG_HOME="")
    assert scores(tmp_path).equals(expected)


@pytest.mark.slow
def test_a_full_disk_is_named_and_the_run_resumes(tmp_path, expected):
    disk = lay_out(tmp_path) / "results"
    disk.mkdir()
    if (
        not shutil.which("mount")
        or call(["mount", "-t", "tmpfs", "-o", "size=80k", "tmpfs", disk], tmp_path, check=False).returncode
    ):
        pytest.skip("mounting a small disk needs root")
    try:
        done = call(RUN, tmp_path, check=False)
        assert done.returncode and "the disk is full" in done.stdout
        assert "Traceback" not in done.stdout
        call(["mount", "-o", "remount,size=50m", disk], tmp_path)
        run_study(tmp_path)
        assert scores(tmp_path).equals(expected)
    finally:
        call(["umount", "--lazy", disk], tmp_path)
