"""Step 2 of loading: read the located files as a corpus or as tables, and check the classes."""

import json
from array import array
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack

from featsieve.config.advice import setting
from featsieve.config.source import Source
from featsieve.datasets.cells import as_text
from featsieve.datasets.contents import Tables, find_contents, read_class_list
from featsieve.datasets.corpus.class_files import read_texts
from featsieve.datasets.corpus.documents import TextExtractor, read_bytes, read_documents
from featsieve.datasets.corpus.layout import Corpus
from featsieve.datasets.dataset import Dataset, Reading, TextRow
from featsieve.datasets.decoding import check_decoding
from featsieve.datasets.location import Location
from featsieve.datasets.tables.classes import ClassFilter
from featsieve.datasets.tables.opening import open_sheet
from featsieve.datasets.tables.reader import read_tables
from featsieve.datasets.tables.sheet import ListedSheet, Sheet
from featsieve.errors import InputError, suggest
from featsieve.target.classes import named_class

_FEWEST_FILED_TWICE, _SHARE_FILED_TWICE = 5, 0.05


def read_location(location: Location, reading: Reading) -> Iterator[Dataset]:
    """The batches of a data set whose files are all on this machine. Fills in `reading` on the way."""
    reading.skips_hidden_html = True
    classes: Counter[str] = Counter()
    parts: Counter[str] = Counter()
    texts, labels = array("q"), array("q")  # a hash of each row's text and of its label
    if location.entry:
        reading.credit, reading.terms = location.entry.credit, location.entry.terms
    with ExitStack() as stack:
        contents = find_contents(location, reading, stack)
        if isinstance(contents, Tables):
            batches = _read_tables(contents, location, reading, stack)
        else:
            batches = _read_corpus(contents, location, reading)
        for batch in batches:
            reading.kind = "table" if batch.texts is None else "text"
            _check_kind(location, reading)
            classes.update(batch.labels)
            parts.update(batch.parts)
            texts.extend(map(hash, batch.texts or ()))
            labels.extend(map(hash, batch.labels))
            yield batch
    reading.rows = classes.total()
    reading.classes = dict(sorted(classes.items())) if reading.target == "classes" else {}
    if reading.target == "labels":
        sizes = Counter(name for cell in classes.elements() for name in json.loads(cell))
        reading.label_sizes = dict(sorted(sizes.items()))
    reading.parts = {part: count for part, count in parts.items() if part}
    check_decoding(location, reading)
    _check_labels(location, reading, classes)
    source = location.source
    if texts and len(reading.classes) > 2 and source.safeguards and not (source.target or source.catalog):
        _check_not_long_form(location, texts, labels)
    for key, is_idle, reason in (
        ("title_weight", "html" not in reading.formats, "there are no web pages"),
        ("positive", len(reading.classes) > 2, "there are more than two classes"),
        ("sample", reading.kind == "table", "a table of features is studied whole"),
        ("sparse", not reading.is_sparse and source.sparse, "this is no table file"),
        ("sample_seed", not (source.max_per_class or source.sample), "no `max_per_class` or `sample` is set"),
        ("date_order", not reading.date_orders, "no column has dates such as 01/02/2024"),
    ):
        source.refuse([key] if is_idle else [], location, reason)


def _read_tables(tables: Tables, location: Location, reading: Reading, stack: ExitStack) -> Iterator[Dataset]:
    source = location.source
    paths = {part: file.local_path(stack) for part, file in tables.parts.items()}
    test = tables.parts["test"] if len(paths) > len(location.parts) else None
    found_test = test.path or test.name if test else ""

    def sheets(source: Source) -> dict[str, Sheet]:
        if location.loader:
            return {"": _bundled_sheet(location, source)}
        return {part: open_sheet(path, source) for part, path in paths.items()}

    try:
        if tables.class_list:  # a first pass finds the labels, which tell how the list is numbered
            unfiltered = source.model_copy(update={"classes": (), "class_names": {}})
            first = Reading()
            batches = read_tables(sheets(unfiltered), first, found_test)
            labels = {label for each in batches for label in each.labels}
            if first.target == "labels":
                labels = {name for cell in labels for name in json.loads(cell)}
            names = read_class_list(tables.class_list, labels)
            if not names:
                reading.skip("other_part", tables.class_list.name)
            renamed = {label: source.class_names.get(name, name) for label, name in names.items()}
            others = {old: new for old, new in source.class_names.items() if old not in names.values()}
            source = source.model_copy(update={"class_names": renamed | others})
        parts: set[str] = set()
        for batch in read_tables(sheets(source), reading, found_test):
            parts.update(batch.parts)
            yield batch
        for part in paths.keys() - parts - {""} if "" not in parts else ():
            raise InputError(f"{paths[part]} has no labelled rows. Check its labels.")
    except InputError as error:
        if found_test and str(paths["test"]) in str(error):
            advice = f"To use the training file alone, set {setting('inside', tables.parts['train'].name)}."
            raise InputError(f"{error} {advice}") from None
        raise


def _bundled_sheet(location: Location, source: Source) -> Sheet:
    """A table that comes with scikit-learn, by its loader, since the file holds no column names."""
    from sklearn import datasets

    bunch = getattr(datasets, location.loader)()
    names = map(str, [*bunch.feature_names, "class"])
    values = [*bunch.data.T.tolist(), bunch.target_names[bunch.target].tolist()]
    columns = {name: list(map(as_text, each)) for name, each in zip(names, values, strict=True)}
    return ListedSheet(location.first, source, "csv", columns)


def _check_kind(location: Location, reading: Reading) -> None:
    """A study is planned before its downloads, so their keys must say whether they hold texts."""
    if location.kind == "text" != reading.kind:
        what = "images" if reading.image_size else "a table of features"
        raise InputError(f"{location} holds {what}. Set {setting('format', next(iter(reading.formats)))}.")
    if location.kind == "table" != reading.kind:
        key = setting("text", reading.text_columns[0])
        raise InputError(f"{location} holds texts. Set {key}, or `ignore` it.")


def _check_not_long_form(location: Location, texts: "array[int]", labels: "array[int]") -> None:
    """Ask if so many texts are under several classes, once in each, that this may be the layout."""
    import numpy as np

    _, text, rows = np.unique(texts, return_inverse=True, return_counts=True)
    classes = np.bincount(text[np.unique(np.bitwise_xor(texts, labels), return_index=True)[1]])
    several = np.count_nonzero((classes > 1) & (classes == rows))
    if several >= max(_FEWEST_FILED_TWICE, _SHARE_FILED_TWICE * len(rows)):
        raise InputError(
            f"{location}: {several:,} of {len(rows):,} texts are each under several classes. If a text can "
            f"have several labels, set {setting('target', 'labels')}, which merges its rows. If it has one "
            f"class and these are mistakes, set {setting('target', 'classes')}."
        )


def _check_labels(location: Location, reading: Reading, classes: Counter[str]) -> None:
    source = location.source
    column = f" in the column {reading.label_column!r}" if reading.label_column else ""
    remedy = "Check `label` and `classes`." if column else "Check the folder's level and `classes`."
    if len(classes) == 1 and reading.target != "classes":
        value = f"number {float(min(classes)):g}" if reading.target == "number" else f"labels {min(classes)}"
        raise InputError(
            f"{location}: every row has the {value}{column}: there is nothing to predict. {remedy}"
        )
    if len(classes) < 2:
        found = f"only one class, {next(iter(classes))!r}," if classes else "no labelled rows"
        raise InputError(
            f"{location} has {found}{column or ' among its files'}. Two classes are needed. {remedy}"
        )
    if source.positive and not named_class(classes, source.class_names.get(source.positive, source.positive)):
        raise InputError(
            f"{location}: `positive` is {source.positive!r}, which is not a class. "
            f"{suggest(source.positive, classes)}"
        )
    if source.train and len(reading.parts) < 2:
        raise InputError(f"{location}: one of `train` and `test` has no labelled rows. Check both.")


def _read_corpus(corpus: Corpus, location: Location, reading: Reading) -> Iterator[Dataset]:
    source, documents, classes = location.source, corpus.documents, ClassFilter(location, reading)

    def rows(reading: Reading) -> Iterator[TextRow]:
        text_of = TextExtractor([each.file for each in documents], source, reading)
        for name, part, label, file in documents:
            if corpus.form == "documents":
                yield name, label, part, "", text_of(name, read_bytes(name, file, source))
            else:
                for number, text in read_texts(name, file, source, reading):
                    yield f"{name}:{number}", label, part, "", text

    # With several labels, a document may be in several folders.
    if corpus.form == "lines" or (corpus.form == "documents" and source.target == "labels"):
        return classes.filter_texts(rows)
    classes.draw_sample((each.id, each.part, each.label) for each in documents)
    kept = [each._replace(label=name) for each in documents if (name := classes.keep(each.id, each.label))]
    return read_documents(Corpus(kept, corpus.form), source, reading)
