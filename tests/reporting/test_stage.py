import re
import subprocess
import sys

import pytest

from featsieve.workflow.home import HOME


def files(study):
    found = (file for folder in ("tables", "figures") for file in (study.results / folder).rglob("*"))
    return {file.relative_to(study.results).as_posix() for file in found if file.is_file()}


@pytest.mark.parametrize(
    ("change", "rerun"),
    [
        ({"language": "zh"}, {"export", "columns", "tables", "figures", "report"}),
        ({"report": {"title": "<i>T</i>", "tables": "md"}}, {"tables", "report"}),
        ({"report": {"title": "<i>T</i>", "figures": "svg"}}, {"figures", "report"}),
        ({"report": {"title": "Another"}}, {"report"}),
    ],
)
def test_a_change_of_language_or_format_repeats_no_trial(study, change, rerun, capsys):
    study.run("--dry-run", **change)
    assert set(re.findall(r"^(?:local)?rule (\w+):", capsys.readouterr().out, re.MULTILINE)) == rerun


def test_files_that_no_longer_belong_go_and_the_users_stay(study, tmp_path):
    study = study.copy(tmp_path)
    theirs = {"tables/notes.tex", "figures/held/mine.png", "tables/held/best.tex"}  # the last is edited
    for name in theirs:
        (study.results / name).write_text("mine")
    changes = {
        "datasets": {"news": study.config["datasets"]["news"]},
        "report": {"tables": "md", "figures": "svg"},
    }
    study.report_again(**changes)
    tables = {f"tables/{name}" for name in ("scores.csv", "class_scores.csv", "features.csv", "tables.md")}
    assert files(study) == theirs | tables | {
        f"figures/news/{each}.{suffix}"
        for each in ("curves", "confusion", "validation", "time")
        for suffix in ("svg", "csv")
    }
    assert not (study.results / "tables/表_1").exists()


def test_the_stage_imports_neither_scikit_learn_nor_scipy_stats():
    scripts = [str(HOME / "scripts" / f"{name}.py") for name in ("summarise", "tables", "figures", "report")]
    code = f"import runpy, sys; [*map(runpy.run_path, {scripts})]; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "matplotlib" in loaded
    assert not loaded & {"sklearn", "scipy.stats", "numba"}


def test_snakemake_remakes_damaged_files(table_study):
    study = table_study(baselines=False, report={"tables": "tex", "figures": "pdf"})
    study.run()
    table, figure = study.results / "tables/d0/best.tex", study.results / "figures/d0/curves.pdf"
    whole = table.read_bytes(), figure.read_bytes()
    table.write_bytes(whole[0][:20])
    figure.unlink()
    study.run()
    assert (table.read_bytes(), figure.read_bytes()) == whole
