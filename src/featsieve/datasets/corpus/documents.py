"""Reading the files of a corpus, each as one text or one image."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice, takewhile
from typing import Any

from featsieve.config.source import Source
from featsieve.datasets import decoding
from featsieve.datasets.corpus.files import File
from featsieve.datasets.corpus.layout import Corpus, Document
from featsieve.datasets.corpus.pages import declared_charset, looks_like_page, page_text
from featsieve.datasets.dataset import Dataset, Reading, in_batches
from featsieve.datasets.decoding import Decoded, decode
from featsieve.datasets.formats import DOCUMENT_FORMATS, suffix
from featsieve.datasets.streams import check_document, check_unpacked, readable
from featsieve.errors import InputError, within

_STARTS_WITH_HEADER = re.compile(rb"(\xef\xbb\xbf)?((From)? \S[^\r\n]*[\r\n]+)?[A-Za-z][\w-]*:")
_MAIL_HEADER = re.compile(
    rb"^(from|to|subject|received|return-path|message-id|newsgroups|mime-version):",
    re.IGNORECASE | re.MULTILINE,
)


def read_documents(corpus: Corpus, source: Source, reading: Reading) -> Iterator[Dataset]:
    """Texts in batches, or images as one table."""
    documents = corpus.documents

    def content(document: Document) -> bytes:
        data = read_bytes(document.id, document.file, source)
        reading.add_to_digest([document.part], [document.label], [data])
        return data

    if corpus.form == "images":
        ids, parts, labels, _ = map(list, zip(*documents, strict=True))
        table = _pixel_table(ids, map(content, documents), source, reading)
        yield Dataset(ids, labels, parts, [""] * len(ids), reading, table=table)
    else:
        text_of = TextExtractor([each.file for each in documents], source, reading)
        rows = ((each.id, each.label, each.part, "", text_of(each.id, content(each))) for each in documents)
        yield from in_batches(rows, reading)


def read_bytes(name: str, file: File, settings: Source) -> bytes:
    check_document(name, file.size, settings)
    return file.read()


class TextExtractor:
    """Gives the text of plain files, web pages, mail and Word files, and records how each was read."""

    def __init__(self, files: list[File], source: Source, reading: Reading) -> None:
        self._files, self._source, self._reading = files, source, reading

    def __call__(self, name: str, data: bytes) -> str:
        source, reading = self._source, self._reading
        if suffix(name) == "docx":
            reading.note_file(name, "word")
            return _word_text(name, data, source)
        is_given = source.format in ("text", "html", "mail")
        form = source.format if is_given else DOCUMENT_FORMATS.get(suffix(name))
        if form == "mail" or (not form and _looks_like_mail(data)):
            from featsieve.datasets.corpus.mail import mail_text

            with readable(name), within(name):  # parts nested without end raise RecursionError
                form, decoded = "mail", mail_text(data, source.encoding, reading.skips_hidden_html)
        else:
            with readable(name):
                decoded = decode(data, source.encoding)
            form = form or ("html" if looks_like_page(decoded.text) else "text")
            if not source.encoding:
                # A page that was saved again as UTF-8 or UTF-16 keeps its old charset, which is then ignored.
                is_legacy_page = form == "html" and not decoded.encoding.startswith("utf")
                if is_legacy_page and (own := declared_charset(data)):
                    decoded = decoding.decode_labelled(data, own, None)
                decoded = self._checked(name, data, decoded)
        reading.note_file(name, form, decoded.encoding, decoded.undecodable)
        reading.characters += len(decoded.text)
        if form != "html":
            return decoded.text
        with within(name):
            return page_text(decoded.text, reading.skips_hidden_html, source.title_weight)

    def _checked(self, name: str, data: bytes, decoded: Decoded) -> Decoded:
        """Refuse a garbled file. If no encoding was found, it is read in that of the other files."""
        if not decoded.sure:
            if not self._usual_encoding:
                raise decoding.unknown_encoding(name)
            decoded = decode(data, self._usual_encoding)
        cut_short = decoded.text.endswith("\ufffd")  # a file cut inside a character is not garbled
        decoding.check_file(name, decoded.encoding, decoded.undecodable - cut_short, len(decoded.text))
        return decoded

    @cached_property
    def _usual_encoding(self) -> str | None:
        """The commonest encoding among the first files that are not plain ASCII. None if most have none."""
        contents = (read_bytes(file.name, file, self._source) for file in self._files)
        found = (decoding.find_encoding(data, None) for data in contents if not data.isascii())
        counts = Counter(islice(found, 200))
        return max(counts, key=lambda encoding: (counts[encoding], bool(encoding)))


def _word_text(name: str, data: bytes, settings: Source) -> str:
    """The paragraphs of the body, with those in its tables."""
    from docx import Document

    with readable(name, KeyError, ValueError, SyntaxError), zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_document(f"{name}, unpacked,", sum(each.file_size for each in archive.infolist()), settings)
        paragraphs = Document(io.BytesIO(data)).element.body.xpath(".//w:p")
    return "\n\n".join(filter(None, (paragraph.text for paragraph in paragraphs)))


def _looks_like_mail(data: bytes) -> bool:
    if not _STARTS_WITH_HEADER.match(data):
        return False
    headers = b"\n".join(takewhile(bool, data[:20_000].replace(b"\r\r\n", b"\n").splitlines()))
    return len({name.lower() for name in _MAIL_HEADER.findall(headers)}) >= 2


def _pixel_table(ids: list[str], contents: Iterable[bytes], settings: Source, reading: Reading) -> Any:
    """A row for each image, with its grey levels in columns r1c1, r1c2, ..."""
    import numpy as np
    import pandas as pd
    from PIL import Image

    rows, count = [], len(ids)
    for name, data in zip(ids, contents, strict=True):
        with readable(name, ValueError, Image.DecompressionBombError), Image.open(io.BytesIO(data)) as image:
            reading.image_size = width, height = reading.image_size or image.size
            if image.size != (width, height):
                raise InputError(
                    f"{name} has {image.width} x {image.height} pixels, the first image {width} x {height}. "
                    "Each pixel is a column, so resize the images to one size."
                )
            check_unpacked(f"The table of {count:,} images like {name}", 8 * count * width * height, settings)
            deep = image.mode.startswith(("I", "F"))  # 16-bit grey, which "L" would clip
            rows.append(np.asarray(image if deep else image.convert("L")).ravel())
        reading.note_file(name, "images")
    width, height = reading.image_size or (0, 0)
    names = [f"r{row + 1}c{column + 1}" for row in range(height) for column in range(width)]
    reading.columns = dict.fromkeys(names, "numeric")
    return pd.DataFrame(np.array(rows, dtype=np.float64), columns=names, copy=False)
