"""A Snakemake that differs from what the adapter assumes stops the run before any job."""

import re

import pytest
import snakemake.api  # noqa: F401 (snakemake.workflow cannot be imported before it)
from studies import CHECKOUT, run_here, small_study

from featsieve import InputError

STUDY = small_study(datasets={"d": {"catalog": "iris"}})


@pytest.mark.parametrize(
    ("name", "changed", "message"),
    [
        ("workflow.Workflow.touch", property(lambda self: self.renamed), "its workflow has no touch"),
        ("scheduling.job_scheduler.JobScheduler.schedule", lambda self: True, "words an interrupt"),
        ("scheduling.job_scheduler.JobScheduler._schedule_reevalutation", None, "timers"),
    ],
)
def test_a_missing_part_is_named(tmp_path, monkeypatch, name, changed, message):
    monkeypatch.setattr(f"snakemake.{name}", changed) if changed else monkeypatch.delattr(f"snakemake.{name}")
    with pytest.raises(InputError, match=f"not the one that featsieve was made for.*{message}"):
        run_here(tmp_path, STUDY)
    assert not (tmp_path / "results").exists()


def test_no_job_runs_without_the_lock(tmp_path, monkeypatch):
    # As if Snakemake chose its executor only after it had asked for the inputs.
    monkeypatch.setattr("featsieve.workflow.adapter.Snakemake.writes", False)
    with pytest.raises(InputError, match="starts a run in another order"):
        run_here(tmp_path, STUDY)
    assert not (tmp_path / "results/data").exists()


def test_only_the_adapter_imports_snakemakes_inside():
    inside = re.compile(r"^\s*(from|import) snakemake(?!\.exceptions)", re.MULTILINE)
    files = [file for folder in ("src", "scripts") for file in (CHECKOUT / folder).rglob("*.py")]
    assert [file.name for file in files if inside.search(file.read_text("utf-8"))] == ["adapter.py"]
