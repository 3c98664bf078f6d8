"""The `report:` block. Importing this loads no numeric library."""

from typing import Annotated, Any, Literal

from pydantic import Field, PositiveInt, field_validator

from featsieve.settings import Settings

TableFormat = Literal["tex", "docx", "md", "csv", "xlsx"]
FigureFormat = Literal["pdf", "png", "svg"]


class ReportSettings(Settings):
    """What is written beside the page."""

    title: str | None = None
    """The report's heading."""
    tables: tuple[TableFormat, ...] = ("tex", "docx", "md", "csv", "xlsx")
    """The formats of the tables. `scores.csv` and the other long files are always written."""
    figures: tuple[FigureFormat, ...] = ("pdf", "png")
    """The formats of the figures. The page shows them whatever this says."""
    decimals: Annotated[int, Field(ge=0, le=6)] = 2
    """Decimal places of scores, which are shown as percentages."""
    curves: PositiveInt = 7
    """How many selectors, best first, a figure tells apart. The others are drawn in grey."""

    @field_validator("tables", "figures", mode="before")
    @classmethod
    def _one_is_a_list(cls, given: Any) -> Any:
        return [given] if isinstance(given, str) else given
