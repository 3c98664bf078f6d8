"""The model that a study recommends for a data set. The report and the export both read this."""

from pydantic import BaseModel


class Cell(BaseModel, frozen=True):
    selector: str
    classifier: str
    k: int | None
    """None for a method that chooses its own size."""


class Choice(BaseModel, frozen=True):
    cell: Cell | None
    """None if no cell qualifies; `rule` then says why."""
    rule: str
    """`one_standard_error`, `max_features`, `best`, or without a cell `none_ran` or `none_small_enough`."""
    metric: str
    n_features: int = 0
    score: float | None = None
    """What to expect on new data, having allowed for the choosing."""
    interval: tuple[float, float] | None = None
    """95%."""
    estimate: str = ""
    """How that was found: `bias_corrected`, `test_part`, or `optimistic` if the test part had to choose."""
    validation_score: float | None = None
    """The chosen cell's mean on the splits that chose it, which flatters it."""
    n_candidates: int = 0
    best: Cell | None = None
    """The candidate with the highest mean."""
    best_score: float | None = None
    standard_error: float | None = None
    """Of `best_score`."""
    all_features_score: float | None = None
    """The best mean of the baseline `all` on the same splits, where it ran."""
