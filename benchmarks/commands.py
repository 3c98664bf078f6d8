"""Running a command, with its wall time and the peak memory of all its processes."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Event, Thread
from time import perf_counter
from typing import Any

import psutil
from loky import cpu_count

from featsieve.workflow.home import HOME

BIN = Path(sys.executable).parent
CORES = str(min(2, cpu_count()))
"""Under `taskset -c 0`, a study gets one."""
INTERFACES = {
    "featsieve": [BIN / "featsieve", "run", "study.yaml", "--cores", CORES],
    "snakemake": [
        BIN / "snakemake",
        "--snakefile",
        HOME / "Snakefile",
        "--configfile",
        "study.yaml",
        "--cores",
        CORES,
    ],
}


@dataclass(frozen=True)
class Usage:
    seconds: float
    cpu_seconds: float
    peak_mb: float
    """Resident memory, summed over processes."""

    def __str__(self) -> str:
        return f"{self.seconds:6.1f} s wall {self.cpu_seconds:6.1f} s CPU {self.peak_mb:6,.0f} MB"


def write_study(folder: Path, **study: Any) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "study.yaml").write_text(json.dumps(study, default=str))
    return folder


def measure(command: Sequence[Any], folder: Path) -> Usage:
    peak, over, cpu = 0, Event(), {}

    def watch(root: psutil.Process) -> None:
        nonlocal peak
        while not over.wait(0.25):
            with suppress(psutil.Error):
                family = [root, *root.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))
                cpu.update({each.pid: sum(each.cpu_times()[:2]) for each in family})

    with tempfile.TemporaryFile("w+") as output:
        start = perf_counter()
        process = subprocess.Popen(list(map(os.fspath, command)), cwd=folder, stdout=output, stderr=output)
        Thread(target=watch, args=[psutil.Process(process.pid)], daemon=True).start()
        status = process.wait()
        seconds = perf_counter() - start
        over.set()
        if status:
            output.seek(0)
            raise SystemExit(f"{command} failed:\n{output.read()[-3000:]}")
    return Usage(seconds, sum(cpu.values()), peak / 1e6)


def own_peak_mb() -> float:
    """From Linux's own record: getrusage would report the parent's peak too."""
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1e3
