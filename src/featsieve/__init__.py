"""Feature selection for Chinese text and tables."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from featsieve.api.comparing import compare as compare
    from featsieve.api.estimator import make_selector as make_selector
    from featsieve.api.result import load_results as load_results
    from featsieve.datasets.loading import load_dataset as load_dataset
    from featsieve.errors import InputError as InputError
    from featsieve.model.file_format import load_model as load_model
    from featsieve.selectors.custom import term_filter as term_filter
    from featsieve.text.segmenter import Segmenter as Segmenter

# Imported on first use: planning a run must not pay for scikit-learn, numba and pandas.
_HOMES = {
    "InputError": "errors",
    "Segmenter": "text.segmenter",
    "load_dataset": "datasets.loading",
    "load_model": "model.file_format",
    "term_filter": "selectors.custom",
    "compare": "api.comparing",
    "load_results": "api.result",
    "make_selector": "api.estimator",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'featsieve' has no attribute {name!r}")
    return getattr(import_module(f"featsieve.{_HOMES[name]}"), name)
