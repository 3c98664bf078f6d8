"""The `report:` block. Importing this loads no numeric library."""

from typing import Annotated, Literal, Self

from pydantic import Field, FiniteFloat, PositiveInt, model_validator

from featsieve.config.base import Settings, one_or_more
from featsieve.config.evaluation import MetricName

TableFormat = Literal["tex", "docx", "md", "csv", "xlsx"]
FigureFormat = Literal["pdf", "png", "svg"]


class ReportSettings(Settings):
    """What the report is about, and what is written beside the page."""

    model_config = Settings.model_config | {"coerce_numbers_to_str": True}

    title: str | None = None
    """The report's heading."""
    focus: str | None = None
    """Your own method: a selector, a classifier or a sweep. It is compared with each rival at each size."""
    excerpts: bool = True
    """Show excerpts of misclassified rows on the page. Turn it off before sharing a page of private data."""
    tables: Annotated[tuple[TableFormat, ...], one_or_more] = ("tex", "docx", "md", "csv", "xlsx")
    """The formats of the tables. `scores.csv` and the other long files are always written."""
    metrics: Annotated[tuple[MetricName, ...], one_or_more] = ()
    """More values of `evaluation.metric`, each with its own score tables. They do not choose the model."""
    k: PositiveInt | None = None
    """The size at which tables set the methods side by side. By default the recommended model's."""
    decimals: Annotated[int, Field(ge=0, le=6)] = 2
    """Decimal places of scores, which are shown as percentages."""
    bilingual: bool = False
    """Give captions in both Chinese and English, as Chinese journals ask."""
    figures: Annotated[tuple[FigureFormat, ...], one_or_more] = ("pdf", "png")
    """The formats of the figures. The page shows them whatever this says."""
    curves: PositiveInt = 10
    """How many selectors, best first, a figure tells apart. The others are drawn in grey."""
    selectors: Annotated[tuple[str, ...], one_or_more] = ()
    """The selectors or sweeps that figures show. By default all of them."""
    color: bool = True
    """`false` draws figures in black and white."""
    score_range: tuple[FiniteFloat, FiniteFloat] | None = None
    """The ends of the figures' score axis in percent, such as `[85, 100]`."""
    width: Literal["page", "column"] = "page"
    """`column` draws figures to fit one column of a two-column paper."""

    @model_validator(mode="after")
    def _range_runs_upwards(self) -> Self:
        if self.score_range and self.score_range[0] >= self.score_range[1]:
            raise ValueError("score_range: give the lower end first, as in [85, 100].")
        return self
