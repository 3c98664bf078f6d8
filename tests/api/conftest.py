import pytest
from studies import run_here

from featsieve.api import comparing


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty working directory, in which `compare` runs its jobs in the test's own process."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        comparing,
        "launch_in_background",
        lambda study, folder, cores, targets, show: run_here(folder, study, *targets),
    )
    return tmp_path
