"""The `report:` block. Importing this loads no numeric library."""

from featsieve.settings import Settings


class ReportSettings(Settings):
    """What is written beside the page."""

    title: str | None = None
    """The report's heading."""
