"""Refusing a data set's keys that would have no effect on it."""

from collections.abc import Iterable

from featsieve.config.source import Source
from featsieve.datasets.dataset import Reading
from featsieve.errors import InputError

OF_FORMATS = ("header", "delimiter", "quotes", "decimal", "sheet", "transpose")
"""Keys that only some formats of table take. Each reader lists its own."""
OF_FEATURES = ("missing", "categorical", "decimal", "transpose")
OF_DOCUMENTS = ("label_pattern", "title_weight")
_OF_TABLES = (*OF_FORMATS, *OF_FEATURES, "text", "label", "labels", "ignore", "group", "time", "date_order")


def refuse_keys(source: Source, keys: Iterable[str], where: object, reason: str) -> None:
    """Stop if one of `keys` is set. `reason` says why it would have no effect."""
    for key in keys:
        if getattr(source, key) != Source.model_fields[key].default:
            raise InputError(f"{where}: `{key}` has no effect, since {reason}. Remove it.")


def check_keys_apply(source: Source, reading: Reading, where: object) -> None:
    """Refuse the keys that turn out to have had no effect, once the whole data set has been read."""
    if reading.header is None:
        refuse_keys(source, _OF_TABLES, where, "the data is a set of files, not a table")
    if "html" not in reading.formats:
        refuse_keys(source, ["title_weight"], where, "there are no web pages")
    if len(reading.classes) > 2:
        refuse_keys(source, ["positive"], where, "there are more than two classes")
    if not source.max_per_class:
        refuse_keys(source, ["sample_seed"], where, "no sample is drawn without `max_per_class`")
    if not reading.date_orders:
        refuse_keys(source, ["date_order"], where, "no column has dates such as 01/02/2024")
