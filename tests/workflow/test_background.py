"""Running studies for a host program, such as a notebook."""

import asyncio
import shutil
import signal
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from studies import is_gone, small_study, wait_until

from featsieve import InputError
from featsieve.workflow.launch import BACKGROUND, launch_in_background

SELECTOR = """
import os, time
from pathlib import Path
from beside import SIGN

def score(x, y):
    Path("seen").write_text(f"{os.getpid()} {SIGN}")
    while Path("wait").exists():
        time.sleep(0.02)
    return x.std(axis=0)
"""


@pytest.mark.slow
def test_calls_share_a_worker_leave_the_host_alone_and_can_be_interrupted(tmp_path):
    (tmp_path / "mine.py").write_text(SELECTOR)
    (tmp_path / "beside.py").write_text("SIGN = 'first'")
    study = small_study(datasets={"iris": {"catalog": "iris"}}, selectors=["mine.py:score"], k=[2])
    target, lines = ["results/data/iris/choice.json"], []

    def host():
        return signal.getsignal(signal.SIGINT), signal.getsignal(signal.SIGTERM), sys.stdout, sys.stderr

    def launch(on_progress=lines.append, **changes):
        launch_in_background(study | changes, tmp_path, 1, target, on_progress)
        return (tmp_path / "seen").read_text().split()

    async def as_a_notebook_does():
        return launch()

    before = host()
    try:
        (passing := tmp_path / "passing").mkdir()
        launch_in_background(study | {"selectors": ["fisher"]}, passing, 1, target, print)
        shutil.rmtree(passing)  # which must not stop the calls that follow
        worker, sign = asyncio.run(as_a_notebook_does())
        assert sign == "first" and lines[0].startswith("Running")
        (tmp_path / "beside.py").write_text("SIGN = 'second'")
        with ThreadPoolExecutor() as thread:
            assert thread.submit(launch).result() == [worker, "second"]
        with pytest.raises(InputError, match="usable row"):
            launch(evaluation={"folds": 99})
        assert host() == before

        def interrupt(line):
            raise KeyboardInterrupt

        (tmp_path / "wait").touch()
        with pytest.raises(KeyboardInterrupt):
            launch(interrupt)
        wait_until(lambda: is_gone(int(worker)), 10)
        (tmp_path / "wait").unlink()
        assert launch()[0] != worker
    finally:
        BACKGROUND.stop()
