"""Reading a labelled folder or archive."""

from collections.abc import Iterator
from contextlib import ExitStack

from featsieve.datasets.batching import TextRow, in_batches
from featsieve.datasets.classes import ClassFilter
from featsieve.datasets.corpus.documents import extract_text, read_bytes
from featsieve.datasets.corpus.files import list_files
from featsieve.datasets.corpus.layout import Document, arrange, readable_files
from featsieve.datasets.dataset import ContentDigest, Dataset, Reading
from featsieve.datasets.decoding import decode
from featsieve.datasets.formats import mostly_images
from featsieve.datasets.location import Location
from featsieve.datasets.source import Source
from featsieve.errors import InputError


def read_corpus(location: Location, reading: Reading, digest: ContentDigest) -> Iterator[Dataset]:
    source = location.source
    if column_keys := [key for key in ("text", "label", "group", "categorical") if getattr(source, key)]:
        raise InputError(
            f"{location}: `{column_keys[0]}` names a column, but this is not a table. Remove it."
        )
    with ExitStack() as stack:
        listed = {part: list_files(path, source, reading, stack) for part, path in location.parts.items()}
        names = [file.name for files in listed.values() for file in files]
        images = source.format == "images" or (not source.format and mostly_images(names))
        documents = []
        for part, path in location.parts.items():
            files = readable_files(listed.pop(part), images, source, reading, path)
            documents += arrange(files, part, source, reading, path)

        classes = ClassFilter(source, reading)
        if source.format == "lines":
            classes.draw_sample((row[0], row[2], row[1]) for row in _lines(documents, source, Reading()))
            yield from in_batches(_kept_lines(documents, classes, source, reading, digest), reading)
            classes.check_classes_exist(location)
            return

        classes.draw_sample((each.id, each.part, each.label) for each in documents)
        documents = [d._replace(label=name) for d in documents if (name := classes.keep(d.id, d.label))]
        classes.check_classes_exist(location)
        contents = _contents(documents, source, digest)
        if images:
            from featsieve.datasets.corpus.images import pixel_table

            table = pixel_table(((each.id, data) for each, data in contents), reading)
            ids, parts, labels, _ = map(list, zip(*documents, strict=True))
            yield Dataset(ids, labels, parts, [""] * len(ids), reading, table=table)
        else:
            rows = (
                (d.id, d.label, d.part, "", extract_text(d.id, data, source, reading)) for d, data in contents
            )
            yield from in_batches(rows, reading)


def _contents(
    documents: list[Document], source: Source, digest: ContentDigest
) -> Iterator[tuple[Document, bytes]]:
    for document in documents:
        data = read_bytes(document.id, document.file, source)
        digest.add(document.part, document.label, data)
        yield document, data


def _lines(documents: list[Document], source: Source, reading: Reading) -> Iterator[TextRow]:
    for name, part, label, file in documents:
        text, encoding, undecodable = decode(file.read(), source.encoding)
        reading.note_file(name, "lines", encoding, undecodable)
        reading.characters += len(text)
        for number, line in enumerate(filter(str.strip, text.split("\n")), 1):
            yield f"{name}:{number}", label, part, "", line


def _kept_lines(
    documents: list[Document], classes: ClassFilter, source: Source, reading: Reading, digest: ContentDigest
) -> Iterator[TextRow]:
    for row_id, label, part, group, text in _lines(documents, source, reading):
        if name := classes.keep(row_id, label):
            digest.add(part, name, text.encode())
            yield row_id, name, part, group, text
