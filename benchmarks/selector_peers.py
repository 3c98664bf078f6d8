"""Other tools' selectors, each at its fastest settings. Loading and conversion are not timed."""

import resource
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

PRAZNIK = """
arguments <- commandArgs(TRUE)
numbers <- as.integer(arguments[3:7])
rows <- numbers[1]; columns <- numbers[2]
table <- as.data.frame(matrix(readBin(arguments[1], "double", rows * columns), rows, columns))
y <- factor(table[[columns]]); x <- table[-columns]
x[] <- lapply(x, factor)
method <- getExportedValue("praznik", arguments[2])
for (run in seq_len(numbers[5])) {
  used <- system.time(picks <- method(x, y, k = numbers[3], threads = numbers[4]))
  cat(used[["elapsed"]], used[["user.self"]] + used[["sys.self"]], picks$selection - 1, "\\n")
}
"""


@dataclass(frozen=True)
class Timed:
    wall: float
    cpu: float
    result: Any


def timed(work: Callable[[], Any], repeats: int) -> Timed:
    """The fastest of some runs."""
    runs = []
    for _ in range(repeats):
        wall, cpu = time.perf_counter(), time.process_time()
        result = work()
        runs.append(Timed(time.perf_counter() - wall, time.process_time() - cpu, result))
    return min(runs, key=lambda run: run.wall)


def praznik(rscript: str, method: str, x: Any, y: np.ndarray, k: int, threads: int, repeats: int) -> Timed:
    """The picks in order, from discrete values. They go in as factors, its fastest input."""
    table = np.column_stack([x, y]).astype(np.float64)
    with tempfile.TemporaryDirectory() as folder:
        data, script = Path(folder, "table.bin"), Path(folder, "select.R")
        table.T.tofile(data)
        script.write_text(PRAZNIK)
        output = _run([rscript, script, data, method.upper(), *table.shape, k, threads, repeats]).result
    wall, cpu, *picks = min(list(map(float, line.split())) for line in output.splitlines())
    return Timed(wall, cpu, np.array(picks, dtype=int))


def weka_cfs(jar: Path, x: np.ndarray, y: np.ndarray, threads: int) -> Timed:
    """The subset by forward search. The time of a run that only reads the file is taken off."""
    header = ["@relation terms", *(f"@attribute t{column} numeric" for column in range(x.shape[1]))]
    header += ["@attribute class {" + ",".join(map(str, np.unique(y))) + "}", "@data"]
    java = ["java", "-cp", jar]
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder, "terms.arff")
        np.savetxt(data, np.column_stack([x, y]), "%d", ",", header="\n".join(header), comments="")
        reading = _run([*java, "weka.core.Instances", data])
        search = f"weka.attributeSelection.GreedyStepwise -num-slots {threads}"
        run = _run([*java, "weka.attributeSelection.CfsSubsetEval", "-L", "-s", search, "-i", data])
    chosen = run.result.split("Selected attributes:")[1].split(":")[0]
    return Timed(run.wall - reading.wall, run.cpu - reading.cpu, np.array(chosen.split(","), dtype=int) - 1)


def fast_select_relieff(x: np.ndarray, y: np.ndarray, threads: int, repeats: int) -> Timed:
    """The weights. With discrete_limit=0 it is five times faster on bits, and gives the same result."""
    from fast_select import ReliefF

    peer = ReliefF(1, n_neighbors=10, discrete_limit=0, backend="cpu", n_jobs=threads)
    table = np.ascontiguousarray(x, dtype=np.float32)
    few = np.random.default_rng(0).permutation(len(y))[:500]
    peer.fit(table[few, :20], y[few])  # compiles it
    return timed(lambda: peer.fit(table, y).feature_importances_, repeats)


def _run(command: list[Any]) -> Timed:
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    output = subprocess.run(list(map(str, command)), check=True, capture_output=True, text=True).stdout
    wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    return Timed(wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, output)
