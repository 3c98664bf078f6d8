import os
import tarfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# Seeded, and without a deadline: the first call of a kernel compiles it.
settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

CHECKOUT = Path(__file__).parents[1]


@pytest.fixture(scope="session")
def real_data():
    """The folder of real corpora and tables, which cannot be redistributed."""
    folder = Path(os.environ.get("FEATSIEVE_DATA", CHECKOUT.parent / "shared" / "data"))
    if not (folder / "uci").is_dir():
        pytest.skip("the real corpora are absent: set FEATSIEVE_DATA to their folder")
    return folder.resolve()


@pytest.fixture(scope="session")
def unpacked(real_data, tmp_path_factory):
    """Unpacks one of the real archives, once."""
    folders = {}

    def unpack(name):
        if name not in folders:
            folders[name] = tmp_path_factory.mktemp("corpus")
            with tarfile.open(real_data / name) as archive:
                archive.extractall(folders[name], filter="data")
        return folders[name]

    return unpack
