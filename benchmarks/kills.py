"""Kill a run at 20 random moments. It must resume to an undisturbed run's scores, and leave no process."""

import random
import shutil
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.commands import INTERFACES, measure, write_study

KILLS = 20


def survivors(folder: Path) -> list[psutil.Process]:
    return [each for each in psutil.process_iter(["cwd"]) if each.info["cwd"] == str(folder)]


def main() -> None:
    moments = random.Random(0)
    with tempfile.TemporaryDirectory() as name:
        folder = write_study(Path(name).resolve(), datasets={"news": {"catalog": "fudan10"}}, k=[100, 500])
        scores = folder / "results/tables/scores.csv"
        seconds = measure(INTERFACES["snakemake"], folder).seconds
        expected, kills, endings = scores.read_bytes(), 0, 0
        shutil.rmtree(folder / "results")
        while True:
            command = moments.choice(list(INTERFACES.values()))
            run = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            with suppress(subprocess.TimeoutExpired):
                run.wait(moments.uniform(0.5, seconds / 2) if kills < KILLS else None)
            if run.returncode is None:
                run.kill()
                run.wait()
                kills += 1
                time.sleep(1)
                if left := survivors(folder):
                    raise SystemExit(f"left behind: {left}")
                continue
            if run.returncode or scores.read_bytes() != expected:
                raise SystemExit(
                    f"after {kills} kills the run ended with {run.returncode}, or with other scores"
                )
            endings += 1
            if kills == KILLS:
                break
            shutil.rmtree(folder / "results")
    print(f"{kills} kills left no process, and all {endings} resumed runs gave the same scores.csv")


if __name__ == "__main__":
    main()
