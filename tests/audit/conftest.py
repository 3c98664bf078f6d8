from pathlib import Path

import pandas as pd
import pytest

from featsieve.config.source import Source
from featsieve.config.text import TextSettings
from featsieve.workflow.inspection import examine


@pytest.fixture
def saved(tmp_path):
    """Writes a table, or a list of (text, label), and returns its path."""

    def saved(rows, name="t.csv"):
        frame = (
            pd.DataFrame(rows, columns=["text", "label"]) if isinstance(rows, list) else pd.DataFrame(rows)
        )
        frame.to_csv(tmp_path / name, index=False)
        return tmp_path / name

    return saved


@pytest.fixture
def audit_of():
    def audit_of(path, settings=None, **keys):
        return examine(
            Source.parse({"path": path, **keys}), TextSettings.parse(settings or {}), Path("data")
        )[0]

    return audit_of
