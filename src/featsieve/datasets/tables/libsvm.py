"""LIBSVM's format: a label, then `index:value` for each cell that is not 0."""

import io
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from featsieve.datasets.streams import readable
from featsieve.datasets.tables.sheet import VALUE_BYTES, MatrixSheet, take_sample
from featsieve.datasets.targets import label_cell

_LINE = re.compile(r"([-+\d.,eE]+\s+)?(qid:\d+\s+)?(\d+:[-+\d.eE]+(\s+|$))+(#.*)?")
_FEATURE = re.compile(r"feature_\d+")


def is_libsvm(head: list[str]) -> bool:
    """Whether these first lines are in this format. A row of zeros has only its label."""
    lines = [line for each in head if (line := each.strip()) and line[0] != "#"]
    with_cells = [line for line in lines if ":" in line or " " in line]
    return 2 * len(with_cells) > len(lines) and all(map(_LINE.fullmatch, with_cells))


class Libsvm(MatrixSheet):
    """The columns are `label`, `feature_1`, `feature_2` and so on."""

    format = "libsvm"
    usual_label = 0

    @cached_property
    def names(self) -> list[str]:  # type: ignore[override]
        """Only the whole file shows the columns, and planning a run does not need them."""
        x = self._content[0]
        used = sorted(set(memoryview(x.indices)))
        # Hashed features have far more indices than values, and a column of zeros for each would fill memory.
        indices = used if 2 * len(used) < x.shape[1] - 100 else range(0 if 0 in used else 1, x.shape[1])
        return ["label", *(f"feature_{index}" for index in indices)]

    def expect(self, names: list[str]) -> None:
        """A feature that no row of this file mentions is 0 in all of them."""
        own = set(self.names)
        self.names += [name for name in names if name not in own and _FEATURE.fullmatch(name)]

    def labels(self) -> Any:
        return self._content[1]

    def matrix(self, wanted: list[int]) -> Any:
        x, indices = self._content[0], [int(self.names[i].removeprefix("feature_")) for i in wanted]
        x.resize(x.shape[0], max([x.shape[1] - 1, *indices]) + 1)
        return x[:, indices]

    def filling(self) -> tuple[int, float]:
        head = take_sample((rest for _, rest in self._lines()), size=1_000_000)
        indices, text = re.findall(r"(\d+):", " ".join(head)), "".join(head)
        density = 1 if ":-" in text or not indices else len(indices) / len(head) / len(set(indices))
        return self.path.stat().st_size // VALUE_BYTES, density

    def label_cells(self) -> Iterator[str]:
        """Without parsing the features."""
        return (label_cell(first.split(",")) if "," in first else first for first, _ in self._lines())

    @cached_property
    def _content(self) -> tuple[Any, Any]:
        from sklearn.datasets import load_svmlight_file

        lines = list(self._lines())
        has_lists = any("," in first for first, _ in lines)
        text = "".join(f"{'nan' if has_lists or not first else first} {rest}\n" for first, rest in lines)
        with readable(self.path, ValueError, OverflowError):
            x, labels = load_svmlight_file(io.BytesIO(text.encode()), zero_based=True)
        return x, list(self.label_cells()) if has_lists else labels

    def _lines(self) -> Iterator[tuple[str, str]]:
        """Each row's label, which it may lack, and its features."""
        for line in filter(None, (each.partition("#")[0].strip() for each in self.file.lines())):
            first = line.split(maxsplit=1)[0]
            yield ("", line) if ":" in first else (first, line[len(first) :])
