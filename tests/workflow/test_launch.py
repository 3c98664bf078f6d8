"""The jobs get the study that the user wrote."""

import tomllib
from importlib.metadata import version

import pytest
from packaging.requirements import Requirement
from packaging.version import Version
from studies import CHECKOUT, printed, run_here, small_study

from featsieve import InputError
from featsieve.storage.splits import read_target


@pytest.mark.parametrize(("yes", "no"), [(True, False), (1.0, 0.0)])
def test_classes_that_are_not_text_can_be_renamed_and_named_as_positive(tmp_path, yes, no):
    rows = (f"{n * 7 % 11},{n * 5 % 13},{yes if n % 2 else no}\n" for n in range(40))
    (tmp_path / "t.csv").write_text("a,b,label\n" + "".join(rows))
    keys = {"path": "t.csv", "class_names": {yes: "spam", no: "ham"}, "positive": yes}
    paths = run_here(tmp_path, small_study(datasets={"t": keys}, k=[1]), "results/data/t/splits.parquet")
    assert read_target(paths.of("t").splits).names == ["ham", "spam"]


def test_a_working_folder_that_cannot_be_written_needs_only_another_output(tmp_path):
    (here := tmp_path / "here").mkdir()
    (here / "t.csv").write_text("a,label\n" + "".join(f"{n * 7 % 11},{n % 2}\n" for n in range(40)))
    for name in (".snakemake", "results"):  # not even root can make these folders now
        (here / name).touch()
    study = small_study(datasets={"t": "t.csv"}, k=[1])
    with pytest.raises(InputError, match=r"cannot write to .*results. Set another output"):
        run_here(here, study)
    assert run_here(here, study | {"output": "../elsewhere"}).scores.exists()


@pytest.mark.xdist_group("table study")
def test_a_profile_in_the_environment_is_not_inherited(finished, monkeypatch):
    monkeypatch.setenv("SNAKEMAKE_PROFILE", "of_another_workflow")
    assert "rule split" in printed(finished.folder, finished.config | {"evaluation": {"folds": 3}}, "-n")


@pytest.mark.parametrize("library", ["numba", "snakemake"])
def test_a_library_whose_inside_is_used_is_held_to_the_version_that_is_tested(library):
    declared = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    [allowed] = [each.specifier for each in map(Requirement, declared) if each.name == library]
    tested = Version(version(library))
    assert tested in allowed and f"{tested.major}.{tested.minor + 1}" not in allowed
