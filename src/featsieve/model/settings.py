"""The `export:` block. Importing this loads no numeric library."""

from pydantic import PositiveInt

from featsieve.settings import Settings


class ExportSettings(Settings):
    """How the exported model is chosen. `export: true` takes the defaults."""

    max_features: PositiveInt | None = None
    """Take the best model of at most this many features, not the smallest near the best."""
