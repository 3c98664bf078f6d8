"""How long `compare` takes to answer again, on a small table: python -m benchmarks.notebook"""

from contextlib import chdir
from tempfile import TemporaryDirectory
from time import perf_counter

import psutil
from sklearn.datasets import load_wine

from featsieve import compare


def cpu_seconds() -> float:
    """Of this process and the workers."""
    processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
    return sum(each.cpu_times().user + each.cpu_times().system for each in processes)


def main() -> None:
    frame, selectors = load_wine(as_frame=True).frame, ["tree_rfe", "sieve"]
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder, chdir(folder):
        for call, added in [
            ("first", []),
            *(("one more", [each]) for each in ("fisher", "ig", "mrmr")),
            ("same", []),
        ]:
            selectors += added
            started, used = perf_counter(), cpu_seconds()
            compare(frame, "target", selectors=selectors, progress=False)
            seconds, cpu = perf_counter() - started, cpu_seconds() - used
            print(f"{call:9}{' '.join(added):7}{seconds:6.1f} s{cpu:6.1f} s of CPU")


if __name__ == "__main__":
    main()
