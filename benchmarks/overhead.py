"""What the workflow itself costs: planning, each job, a rerun, a large report, and cluster submissions."""

import tempfile
from pathlib import Path

from benchmarks.commands import BIN, INTERFACES, measure, write_study

SNAKEMAKE = INTERFACES["snakemake"]


def lay_out(folder: Path, n_selectors: int, n_classifiers: int, **keys: object) -> None:
    """Cells that take next to no time. Each differs from the others, so none shares a job."""
    write_study(
        folder,
        datasets={"cancer": {"catalog": "breast_cancer"}},
        selectors=[{"name": f"s{n}", "method": "fisher", "max_features": n + 3} for n in range(n_selectors)],
        classifiers=[
            {"name": f"c{n}", "method": "nb", "var_smoothing": (n + 1) * 1e-9} for n in range(n_classifiers)
        ],
        **{"k": [5], "evaluation": {"folds": 2}, "baselines": False, "export": False} | keys,
    )


def count_submissions(folder: Path) -> int:
    """Under the generic cluster profile, with a scheduler that runs each submission at once."""
    (folder / "submit").write_text('echo >> submitted\nsh "$1" >> jobs.log 2>&1\necho $$\n')
    cluster = ["--profile", "cluster", "--cluster-generic-submit-cmd", "sh submit"]
    command = [BIN / "featsieve", "run", "study.yaml", "--", *cluster, "--seconds-between-status-checks", "1"]
    measure(command, folder)
    return len((folder / "submitted").read_text())


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        lay_out(folder, 100, 20)
        print(f"planning 2,000 combinations: {measure([*SNAKEMAKE, '--dry-run'], folder).seconds:.1f} s")

        lay_out(folder, 1, 1)
        few = measure(SNAKEMAKE, folder).seconds
        lay_out(folder, 50, 10, output="many")
        many = measure(SNAKEMAKE, folder).seconds
        print(f"each of 548 more jobs, with its work: {(many - few) / 548:.3f} s")
        for interface, command in INTERFACES.items():
            print(f"nothing to do in 500 combinations, {interface}: {measure(command, folder).seconds:.1f} s")
        lay_out(folder, 50, 10, output="many", language="zh")
        print(f"reporting 500 combinations in another language: {measure(SNAKEMAKE, folder).seconds:.1f} s")
        lay_out(folder, 50, 10, output="cluster")
        print(f"submissions of 500 combinations: {count_submissions(folder)}")


if __name__ == "__main__":
    main()
