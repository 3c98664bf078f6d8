"""Dates as people read them. A study holds them as days since 1970."""

import numpy as np


def as_dates(days: np.ndarray) -> np.ndarray:
    """Python dates, or datetimes if any has a time of day. A missing one is None.

    >>> print(*as_dates(np.array([1, np.nan])), *as_dates(np.array([1.5])))
    1970-01-02 None 1970-01-02 12:00:00
    """
    moments = np.round(days * 86_400_000).astype("datetime64[ms]")
    has_times = (np.nan_to_num(days) % 1).any()
    return (moments if has_times else moments.astype("datetime64[D]")).astype(object)
