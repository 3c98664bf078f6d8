"""A text a line, whose label is its first or last word, or follows fastText's `__label__`."""

import re
from collections.abc import Iterator

from featsieve.config.advice import setting
from featsieve.config.source import Source
from featsieve.datasets.cells import is_number, name_key
from featsieve.datasets.streams import TextFile
from featsieve.datasets.tables.header import LABEL_NAMES, TEXT_NAMES, most_classes
from featsieve.datasets.tables.sheet import Row, Sheet, take_sample
from featsieve.datasets.targets import label_cell
from featsieve.errors import InputError

ENDS = ("label_first", "label_last")
_MOST_LABELS = 1000
_FASTTEXT_LABEL = re.compile(r"(?<!\S)__label__([^\s,]+)(?:\s*,)?")


class LabelledLines(Sheet):
    """A file of lines that each hold a label and a text, as the columns `label` and `text`."""

    header = False
    usual_label, usual_text = 0, 1

    def __init__(self, file: TextFile, source: Source, form: str) -> None:
        """`form` is "fasttext" or one of ENDS."""
        super().__init__(file, source)
        self.format = form
        self.set_names(["label", "text"])
        self.sample = take_sample(self.rows())

    def rows(self) -> Iterator[Row]:
        lines = (line for line in map(str.strip, self.file.lines()) if line or self.keeps_every_row)
        for number, line in enumerate(lines):
            label, text = _split(line, self.format) if self.format in ENDS else self._split_fasttext(line)
            if number or not (name_key(label) in LABEL_NAMES and name_key(text) in TEXT_NAMES):  # a header
                yield [label, text]

    def _split_fasttext(self, line: str) -> tuple[str, str]:
        labels = list(dict.fromkeys(_FASTTEXT_LABEL.findall(line)))
        return label_cell(labels) if labels else "", _FASTTEXT_LABEL.sub("", line).strip()


def is_fasttext(head: list[str]) -> bool:
    marked = [bool(_FASTTEXT_LABEL.search(line)) for line in head if line.strip()]
    return bool(marked) and marked[0] and 2 * sum(marked) > len(marked)


def find_label_end(file: TextFile) -> str | None:
    """The end of the lines that holds a label, if one does. It takes a pass, since a file may be sorted."""
    words: dict[str, set[str]] = {end: set() for end in ENDS}
    lines = with_text = 0
    for line in filter(None, map(str.strip, file.lines())):
        lines += 1
        with_text += len(line.split(maxsplit=1)) == 2
        for end in list(words):
            words[end].add(_split(line, end)[0])
            if len(words[end]) > _MOST_LABELS:
                del words[end]
        if not words:
            return None
    ends = [
        end
        for end, seen in words.items()
        # Segmented sentences end in a few punctuation marks, which are no labels.
        if 2 <= len(seen) <= most_classes(lines) and all(any(map(str.isalnum, word)) for word in seen)
    ]
    if with_text < 0.9 * lines or not ends:
        return None
    numbered = [end for end in ends if 2 * sum(map(is_number, words[end])) > len(words[end])]
    if len(ends) == 2 and len(numbered) != 1:
        first, last = (", ".join(sorted(words[end])[:3]) for end in ENDS)
        raise InputError(
            f"{file.path}: the label may be each line's first word ({first}) or its last ({last}). "
            f"Set {setting('format', 'label_first')} or {setting('format', 'label_last')}."
        )
    return (numbered or ends)[0]


def _split(line: str, end: str) -> tuple[str, str]:
    words = line.split(maxsplit=1) if end == "label_first" else line.rsplit(maxsplit=1)[::-1]
    label, text, *_ = *words, "", ""
    return label, text
