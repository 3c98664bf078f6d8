"""Whatever goes wrong, a run resumes to the same scores or stops with the cause."""

import os
import shutil
import signal
import subprocess
import time

import psutil
import pytest
from studies import BIN, SNAKEMAKE, call, featsieve, scores, snakemake, write_corpus, write_study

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


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    folder = lay_out(tmp_path_factory.mktemp("undisturbed"))
    call(RUN, folder)
    return scores(folder)


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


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


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize(
    ("command", "stop"),
    [
        (RUN, lambda pid: os.killpg(pid, signal.SIGINT)),
        (SNAKEMAKE, lambda pid: os.kill(pid, signal.SIGINT)),
        (SNAKEMAKE, lambda pid: os.kill(pid, signal.SIGKILL)),
    ],
    ids=["ctrl-c", "interrupt", "kill"],
)
def test_a_stopped_run_leaves_no_process_and_resumes(held, tmp_path, expected, command, stop):
    run = held(command)
    children = psutil.Process(run.pid).children(recursive=True)
    stop(run.pid)
    assert "Traceback" not in run.communicate(timeout=60)[0]
    assert run.returncode
    wait_until(lambda: all(map(is_gone, children)), 10)
    segmented = (tmp_path / "results/data/news/counts.parquet").stat().st_mtime_ns
    (tmp_path / "wait").unlink()
    call(command, tmp_path)
    assert scores(tmp_path).equals(expected)
    assert (tmp_path / "results/data/news/counts.parquet").stat().st_mtime_ns == segmented


def test_a_second_run_is_refused_and_a_killed_worker_fails_one_job(held, tmp_path, expected):
    run = held(RUN)
    for second in (RUN, SNAKEMAKE):
        refused = call(second, tmp_path, check=False)
        assert refused.returncode and "another run is writing" in refused.stdout

    os.kill(int((tmp_path / "pid").read_text()), signal.SIGKILL)
    output = run.communicate(timeout=120)[0]
    assert run.returncode and "score news/steered/0: its process was killed" in output
    assert (tmp_path / "results/runs/news/ig/nb/predictions.parquet").exists()
    (tmp_path / "wait").unlink()
    call(RUN, tmp_path)
    assert scores(tmp_path).equals(expected)


def test_a_crash_gives_its_cause_and_log_and_spares_the_other_cells(tmp_path):
    (lay_out(tmp_path) / "crash").touch()
    done = call(RUN, tmp_path, check=False)
    assert done.returncode and "Traceback" not in done.stdout
    assert "ZeroDivisionError: as the test asked" in done.stdout
    assert "in steered" in (tmp_path / done.stdout.split("log: ")[1].strip()).read_text()
    assert (tmp_path / "results/runs/news/ig/nb/predictions.parquet").exists()


def test_a_refusal_is_reported_and_fails_the_run_every_time(tmp_path):
    empty_pool = {
        "name": "empty",
        "method": "chain",
        "pool": {"method": "fd", "min_count": 99},
        "then": "mrmr",
    }
    fused = {"name": "fused", "method": "fuse", "parts": ["ig", "empty"]}
    lay_out(tmp_path, selectors=["ig", empty_pool, fused])
    for done in (call(RUN, tmp_path, check=False), snakemake(tmp_path, check=False)):
        assert done.returncode
        assert "news/empty: chain: the pool of fd is empty" in done.stdout
    assert set(scores(tmp_path).selector) == {"ig"}
    assert "the pool of fd is empty" in (tmp_path / "results/report.html").read_text("utf-8")


def test_bad_input_gets_one_message_and_earlier_results_stay_whole(tmp_path):
    call(RUN, lay_out(tmp_path, selectors=["ig"]))
    kept = [tmp_path / "results" / name for name in ("report.html", "tables/scores.csv")]
    before = [path.read_bytes() for path in kept]
    for study, message in [
        ({"datasets": {"news": "nowhere"}}, "nowhere"),
        ({"datasets": {"news": "news/体育"}}, "folder"),
        ({"evaluation": {"folds": 21}}, "has 20 usable row"),
        ({"text": {"min_df": 999}}, "no terms are left"),
    ]:
        write_study(tmp_path, **{"datasets": {"news": "news"}} | study)
        done = featsieve(tmp_path, "run", "study.yaml", check=False)
        assert done.returncode and message in done.stdout.split("featsieve: ")[1]
        assert "Traceback" not in done.stdout
        assert [path.read_bytes() for path in kept] == before


def test_a_flipped_byte_in_a_cached_file_stops_the_run_with_its_name(tmp_path):
    call(RUN, lay_out(tmp_path, selectors=["ig"]))
    counts = tmp_path / "results/data/news/counts.parquet"
    content = bytearray(counts.read_bytes())
    content[len(content) // 2] ^= 1
    counts.write_bytes(content)
    write_study(tmp_path, datasets={"news": "news"}, selectors=["chi"])
    done = call(RUN, tmp_path, check=False)
    assert done.returncode and "counts.parquet is damaged" in done.stdout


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
        call(RUN, tmp_path)
        assert scores(tmp_path).equals(expected)
    finally:
        call(["umount", "--lazy", disk], tmp_path)
