"""Sentences and numbers in the report's language.

The texts are in wording/*.toml, one file for each area. Their fields are those of str.format, and
{n:one/many} agrees with the number n. A kind of target may have texts of its own, as number.toml does.
Those of losses.toml serve every kind that can be scored by a loss, where lower is better.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import isnan
from pathlib import Path
from typing import Any, Self

from featsieve.config.defaults import BASELINES
from featsieve.config.variants import Role, Titles
from featsieve.evaluation.choice import Cell
from featsieve.reporting.summary import CellResult, Summary
from featsieve.target.forms import TargetKind
from featsieve.target.metrics import METRICS, Curves, Metric
from featsieve.text import CONTROL_CHARACTERS
from featsieve.wording import LANGUAGES, fill, load_wording

MISSING = "–"
_FOLDER = Path(__file__).with_name("wording")
_HAVE_LOSSES = {kind for m in METRICS.values() if m.can_choose and m.sign < 0 for kind in m.targets}
_INVISIBLE = re.compile(rf"[{CONTROL_CHARACTERS}\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
_UNIT_OF_PERCENTAGES = re.compile(
    r"(?<=\})(%| points| 个百分点)| \(%\)|（%）|，%(?=）)|In percentage points\. |单位为百分点。"
)
_FIELD = re.compile(r"(?<!\{)\{[^{}]+\}")
_SEAM, _HAN, _LATIN = "\ufdd0", "[\u4e00-\u9fff]", "[A-Za-z0-9]"  # U+FDD0 is reserved for a program's own use
_WITHIN_CHINESE = re.compile(f"(?<={_HAN}|[，。、：；（）”]) ?{_SEAM} ?(?={_HAN}|[（“])")
_BESIDE_LATIN = re.compile(f"(?<={_HAN}){_SEAM}(?={_LATIN})|(?<={_LATIN}){_SEAM}(?={_HAN})")


def wording() -> dict[str, list[str]]:
    return load_wording(_FOLDER)


@dataclass(frozen=True)
class Words:
    language: str
    decimals: int = 2
    bilingual: bool = False
    """Whether captions are given in both languages."""
    titles: Titles = field(default_factory=Titles)
    scale: Metric = METRICS["accuracy"]
    """The metric that scores are written as."""
    target: TargetKind = "classes"
    """It picks the texts."""

    def __call__(self, key: str, /, **fields: Any) -> str:
        """Unless given, {dataset} is the data set's title, and {metric} or {Metric} that of `scale`."""
        metric, heading = self.metric(self.scale.name), self.metric_heading(self.scale.name)
        fields = {"dataset": self.titles.dataset, "metric": metric, "Metric": heading} | fields
        template = wording()[self._own(key)][LANGUAGES.index(self.language)]
        template = template if self.scale.is_percentage else _UNIT_OF_PERCENTAGES.sub("", template)
        return _fill_chinese(template, fields) if self.language == "zh" else fill(template, **fields)

    def _own(self, key: str) -> str:
        """The key of the target's own text, if it has one."""
        sections = [self.target, "losses"] if self.target in _HAVE_LOSSES else [self.target]
        return next((own for section in sections if (own := f"{section}.{key}") in wording()), key)

    def about(self, summary: Summary) -> Self:
        """The same words, with a data set's display names, its metric and its kind of target."""
        return replace(self, titles=summary.titles, scale=METRICS[summary.metric], target=summary.target)

    def in_other_language(self) -> Self:
        title = self.titles.dataset_translated or self.titles.dataset
        titles = self.titles.model_copy(update={"dataset": title})
        return replace(self, language="en" if self.language == "zh" else "zh", titles=titles)

    def by(self, metric: str) -> Self:
        return replace(self, scale=METRICS[metric])

    def selector(self, name: str) -> str:
        """Its title, or its name. The baselines' names are English words, so they are translated."""
        is_untitled_baseline = name in BASELINES and name not in self.titles.selectors
        return self(f"baseline.{name}") if is_untitled_baseline else self.titles.selector(name)

    def classifier(self, name: str) -> str:
        return self.titles.classifier(name)

    def title(self, role: Role, name: str) -> str:
        return self.selector(name) if role == "selector" else self.classifier(name)

    def columns(self, *names: str) -> list[str]:
        """The headings of a table."""
        return [self(f"column.{name}") for name in names]

    def features(self, names: Iterable[str]) -> str:
        """A list in which terms such as a comma can be told from the list's own punctuation."""
        return self.listed(map(feature, names))

    def listed(self, items: Iterable[object]) -> str:
        return self("join.list").join(map(str, items))

    def some(self, items: Sequence[object], most: int) -> str:
        if len(items) > most + 1:  # "and 1 more" is no shorter
            return self("join.more", items=self.listed(items[:most]), n=len(items) - most)
        return self.listed(items)

    def series(self, items: Sequence[object]) -> str:
        """As prose: a, b and c."""
        if len(items) < 2:
            return self.listed(items)
        return self("join.and", items=self.listed(items[:-1]), last=items[-1])

    def translated(self, key: str, english: str, /, **fields: Any) -> str:
        """`english` stands in where the wording has no such text."""
        return (self._own(key) in wording() and self(key, **fields)) or english

    def nothing(self, kind: str) -> str:
        """In place of a table or a figure that has nothing to show."""
        return self.translated(f"nothing.{kind}", self("note.nothing"))

    def holm(self, test: str, family: str = "table") -> str:
        """A table's note on its tests. The correction is made over the `table`, or in each `column`."""
        return self(f"note.tests_in_{family}", test=self(f"short_test.{test}"))

    def sentences(self, *sentences: str) -> str:
        return self("join.sentences").join(filter(None, sentences))

    def metric(self, name: str) -> str:
        return METRICS[name].title[LANGUAGES.index(self.language)]

    def metric_heading(self, name: str) -> str:
        text = self.metric(name)
        return text[0].upper() + text[1:]

    def metric_headings(self, names: Sequence[str]) -> list[str]:
        """Of a table's columns. Unless all are percentages, as the caption then says, those have a sign."""
        mixed = not all(METRICS[name].is_percentage for name in names)
        return [self.metric_heading(m) + " (%)" * (mixed and METRICS[m].is_percentage) for m in names]

    def number(self, score: float, like: float | None = None) -> str:
        """A score, or a difference of scores, without the sign %."""
        return MISSING if isnan(score) else self.scale.text(score, self.decimals, like).replace("-", "−")

    def score(self, result: CellResult) -> str:
        number = self.by(result.metric).number
        return number(result.score) + ("" if isnan(result.sd) else f" ± {number(result.sd, result.score)}")

    def auc(self, part: str, curves: Curves) -> str:
        key = f"figure.auc_{part}" if curves.roc else f"figure.{part}"
        return self(key, auc=curves.auc, low=curves.interval[0], high=curves.interval[1])

    def cell(self, of: CellResult | Cell) -> str:
        cell = of.cell if isinstance(of, CellResult) else of
        selector, classifier = self.selector(cell.selector), self.classifier(cell.classifier)
        kind = "at_k" if cell.k else "all" if selector == self("baseline.all") else "own_size"
        return self(f"cell.{kind}", selector=selector, classifier=classifier, k=cell.k)


def _fill_chinese(template: str, fields: Mapping[str, Any]) -> str:
    """Where a field meets the template, a space parts Chinese from Latin letters, but never from Chinese.

    >>> _fill_chinese("在 {data} 上按{metric}计", {"data": "评论", "metric": "AUC"})
    '在评论上按 AUC 计'
    >>> _fill_chinese("在 {data} 上按{metric}计", {"data": "CSL", "metric": "准确率"})
    '在 CSL 上按准确率计'
    """
    text = fill(_FIELD.sub(rf"{_SEAM}\g<0>{_SEAM}", template), **fields)
    return _BESIDE_LATIN.sub(" ", _WITHIN_CHINESE.sub("", text)).replace(_SEAM, "")


def feature(name: str) -> str:
    """A term or a column as it is listed: in quotes unless it starts and ends as a word and has no comma."""
    is_plain = re.fullmatch(r"\w([^,，、]*\w)?", name)
    return visible(name) if is_plain else f"“{visible(name)}”"


def visible(text: str) -> str:
    """With escapes for characters that print as nothing, or that would command a terminal."""
    return _INVISIBLE.sub(lambda found: ascii(found[0])[1:-1], text)


def file_size(n_bytes: int) -> str:
    """A number of bytes, for people.

    >>> file_size(640), file_size(12_345), file_size(2_500_000)
    ('0.6 kB', '12 kB', '2.5 MB')
    """
    number, unit = (n_bytes / 1e3, "kB") if n_bytes < 1e6 else (n_bytes / 1e6, "MB")
    return f"{number:,.{1 if number < 10 else 0}f} {unit}"


def fixed(number: float, decimals: int) -> str:
    return MISSING if isnan(number) else f"{number:z.{decimals}f}".replace("-", "−")


def size(n_features: float) -> str:
    """A mean number of features."""
    return f"{n_features:,.0f}" if n_features >= 100 else f"{n_features:.1f}".removesuffix(".0")


def p_text(p: float) -> str:
    return "< 0.001" if p < 0.001 else fixed(p, 3)


def p_equals(p: float) -> str:
    return f"p {'' if p < 0.001 else '= '}{p_text(p)}".replace(" ", "\N{NO-BREAK SPACE}")
