import gc
import os
from collections.abc import Iterator

import pytest

_RUN_A_STUDY = ("featsieve.api.comparing.", "featsieve.api.result.")

gc.set_threshold(50_000)  # as featsieve's own processes do: collecting was a fifteenth of the tests' time
if "PYTEST_XDIST_WORKER" in os.environ:  # the other cores are taken, and a library's idle threads spin
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    os.environ.setdefault("OMP_WAIT_POLICY", "passive")


@pytest.fixture(autouse=True)
def doctests_that_run_a_study(request: pytest.FixtureRequest) -> None:
    """They write results, so they get a folder of their own."""
    if request.node.name.startswith(_RUN_A_STUDY):
        request.getfixturevalue("monkeypatch").chdir(request.getfixturevalue("tmp_path"))
        request.getfixturevalue("background_process")


@pytest.fixture(scope="session")
def background_process() -> Iterator[None]:
    """Those doctests share it, since it takes longer to start than they take to run."""
    from featsieve.workflow.launch import BACKGROUND

    yield
    BACKGROUND.stop()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    for item in items:
        if item.name.startswith(_RUN_A_STUDY):
            item.add_marker(pytest.mark.xdist_group("background process"))
