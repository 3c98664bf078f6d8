"""Reading the labelled files of a corpus."""

from collections.abc import Iterator
from functools import partial

from featsieve.datasets.batching import TextRow, in_batches
from featsieve.datasets.corpus.class_files import read_texts
from featsieve.datasets.corpus.documents import TextExtractor, read_bytes
from featsieve.datasets.corpus.layout import Corpus, Document
from featsieve.datasets.dataset import Dataset, Reading
from featsieve.datasets.location import Location
from featsieve.datasets.tables.classes import ClassFilter


def read_corpus(corpus: Corpus, location: Location, reading: Reading) -> Iterator[Dataset]:
    source, documents, classes = location.source, corpus.documents, ClassFilter(location, reading)
    if corpus.form == "lines":
        yield from in_batches(classes.filter_texts(partial(_lines, documents, location)), reading)
        return

    def texts(reading: Reading) -> Iterator[TextRow]:
        text_of = TextExtractor([each.file for each in documents], source, reading)
        for name, part, label, file in documents:
            yield name, label, part, "", text_of(name, read_bytes(name, file, source))

    if corpus.form == "documents" and source.target == "labels":  # a document may be in several folders
        yield from in_batches(classes.filter_texts(texts), reading)
        return

    def content(document: Document) -> bytes:
        data = read_bytes(document.id, document.file, source)
        reading.running_digest.add(document.part, document.label, data)
        return data

    classes.draw_sample((each.id, each.part, each.label) for each in documents)
    documents = [d._replace(label=name) for d in documents if (name := classes.keep(d.id, d.label))]
    if corpus.form == "images":
        from featsieve.datasets.corpus.images import pixel_table

        table = pixel_table(((each.id, content(each)) for each in documents), len(documents), source, reading)
        reading.columns = dict.fromkeys(table.columns.tolist(), "numeric")
        ids, parts, labels, _ = map(list, zip(*documents, strict=True))
        yield Dataset(ids, labels, parts, [""] * len(ids), reading, table=table)
    else:
        text_of = TextExtractor([each.file for each in documents], source, reading)
        rows = ((each.id, each.label, each.part, "", text_of(each.id, content(each))) for each in documents)
        yield from in_batches(rows, reading)


def _lines(documents: list[Document], location: Location, reading: Reading) -> Iterator[TextRow]:
    for name, part, label, file in documents:
        for number, text in read_texts(name, file, location.source, reading):
            yield f"{name}:{number}", label, part, "", text
