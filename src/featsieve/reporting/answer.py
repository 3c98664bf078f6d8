"""A data set's answer in plain words: what to use, what to expect, and what a smaller model would cost.

The terminal, the page and the model card all take their sentences from here. Importing this loads no
numeric library.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, Self

from featsieve.config.advice import as_setting
from featsieve.evaluation.choice import Cell, Choice, Exported
from featsieve.reporting.column_sheet import ColumnSheet
from featsieve.reporting.summary import CellResult, Summary
from featsieve.reporting.words import Words, file_size, p_equals
from featsieve.translation import translate

Keeps = Literal["some", "all", "components"]
_FIRST_FEATURES = 10
_NAMED_LABELS = 6


class TradeOff(NamedTuple):
    """A smaller model than the chosen one."""

    model: str
    outcome: str
    """Its score against the chosen model's, and the size of its files."""
    setting: str
    """The line of a study that exports it."""


@dataclass
class Answer:
    """Plain text in the language of `words`. It quotes the user's names, so a page must escape it."""

    choice: Choice
    exported: Exported
    """Empty where the study exports nothing."""
    words: Words
    keeps: Keeps = "some"
    """What the chosen selector passes to the classifier."""
    set_aside: Collection[str] = ()
    """The labels that are not predicted."""
    sheet: ColumnSheet | None = None
    summary: Summary | None = None

    def __post_init__(self) -> None:
        self.words = self.words.by(self.choice.metric)

    @classmethod
    def of(
        cls, summary: Summary, exported: Exported | None, words: Words, sheet: ColumnSheet | None = None
    ) -> Self:
        keeps: Keeps = "some"
        if cell := summary.choice.cell:
            selector = summary.selectors[cell.selector]
            keeps = "all" if selector.method == "all" else "components" if selector.components else "some"
        words = words.about(summary)
        return cls(summary.choice, exported or Exported(), words, keeps, summary.set_aside, sheet, summary)

    def sentences(self) -> list[str]:
        """The whole answer, but for the trade-offs: a line of text for each point."""
        lines = [self.headline, self.expectation, self.by_metric, self.size_in_tables, self.sampling]
        lines += [self.against_all, self.teaching, self.cut, self.first_features]
        return list(filter(None, [*lines, self.evidence, self.drift, self.not_predicted, self.not_exported]))

    @property
    def recommends(self) -> bool:
        return bool(self.choice.cell and self.choice.beats_guessing)

    @property
    def n_features(self) -> int:
        """Of the exported model, since a method that chooses its own size may differ from split to split."""
        exact = self.exported.features and self.keeps != "components"
        return len(self.exported.features) if exact else self.choice.n_features

    @property
    def headline(self) -> str:
        if not (cell := self.choice.cell) or not self.recommends:
            return self.words(f"answer.{'like_guessing' if cell else self.choice.rule}")
        return self._model("use" if self.keeps == "some" else f"use_{self.keeps}", cell, self.n_features)

    @property
    def size_in_tables(self) -> str:
        """A vocabulary, or a size that a selector chooses, depends on the rows."""
        differs = self.recommends and self.n_features != self.choice.n_features
        return self.words("answer.size_in_tables", n=self.choice.n_features) * differs

    def score_in_tables(self, result: CellResult) -> str:
        shown = self._number(result.score)
        differs = self.recommends and shown != self._number(self.choice.score or 0)
        return self.words("answer.score_in_tables", score=shown) * differs

    @property
    def unscored(self) -> str:
        return self.words("answer.unscored") * any(score is None for _, score in self.exported.features[:1])

    @property
    def expectation(self) -> str:
        """The score on new data with its interval, beside the score of guessing."""
        choice, words = self.exported.rescored or self.choice, self.words
        if not choice.cell or choice.score is None or not choice.interval:
            return ""
        score, low, high = (self._number(end, like=choice.score) for end in (choice.score, *choice.interval))
        key = "answer.expect" if self.recommends else "answer.least_bad"
        model = self._model("model", choice.cell, self.n_features)
        guess, p = choice.guessing_score, choice.permutation_p
        return words.sentences(
            words(key, model=model, score=score, low=low, high=high),
            "" if guess is None else words("answer.guessing", score=self._number(guess)),
            words("answer.optimistic") * (choice.estimate == "optimistic"),
            "" if p is None else words("answer.permutation", n=choice.permutations, p=p_equals(p)),
        )

    @property
    def by_metric(self) -> str:
        """The model's scores by the other usual metrics, each beside that of guessing."""
        words, scores = self.words, []
        for name, pair in (self.exported.rescored or self.choice).by_metric.items():
            if name != self.choice.metric:
                score, guess = (self._number(each, name) for each in pair)
                scores.append(words.by(name)("answer.beside", score=score, guess=guess))
        return words("answer.by_metric", scores=words.listed(scores)) if scores and self.recommends else ""

    @property
    def sampling(self) -> str:
        """Of a large corpus: how many texts chose the terms and fitted the model, and which was scored."""
        exported, words = self.exported, self.words
        if not exported.rows_fitted or self.choice.score is None:
            return ""
        sampled = words("answer.sampled", choosing=exported.rows_choosing, fitted=exported.rows_fitted)
        key = "answer.rescored" if exported.rescored else "answer.of_sample"
        return words.sentences(sampled, words(key, score=self._number(self.choice.score)))

    @property
    def against_all(self) -> str:
        if not self.recommends or self.keeps == "all":
            return ""
        if self.choice.all_features_score is None:
            return self.words("answer.no_all")
        on_folds = self._difference("all_", self.choice.all_features_score, self.choice.validation_score)
        if self.choice.all_features_test_score is None:
            return on_folds
        on_test = self._difference("all_", self.choice.all_features_test_score, self.choice.score)
        folds, test = (each[0].lower() + each[1:-1] for each in (on_folds, on_test))  # as clauses
        return self.words("answer.folds_and_test", folds=folds, test=test)

    @property
    def teaching(self) -> str:
        """Whether the model learned from unlabelled texts, and how the rivals did on the same rows."""
        if not (self.summary and self.summary.featured and self.recommends):
            return ""
        words, own, selectors = self.words, self.summary.featured, self.summary.selectors
        taught = {name: each for name, each in selectors.items() if each.method == "taught"}
        said = [words("answer.not_taught")] if taught else []
        if own.cell.selector in taught:
            said = [taught[own.cell.selector].notes[0][words.language]]
        for name in (name for name in selectors if selectors[name].is_rival):
            change = self._difference("", selectors[name].best.score, own.score)
            said.append(words("answer.rival", name=name, change=change))
        return words.sentences(*said)

    @property
    def evidence(self) -> str:
        marks = ("confirmed", "undecided", "none")
        counts = {mark: len(self.sheet.marked(mark)) for mark in marks} if self.sheet else {}
        return self.words("answer.evidence", n=n, **counts) if (n := sum(counts.values())) else ""

    @property
    def drift(self) -> str:
        if not self.sheet or not (drifted := self.sheet.drifted):
            return ""
        names = [f"{name} (PSI {drifted[name]:.2f})" for name in sorted(drifted, key=drifted.__getitem__)]
        key = "answer.test_drift" if self.sheet.has_test_part else "answer.drift"
        return self.words(key, names=self.words.some(names[::-1], _NAMED_LABELS))

    @property
    def cut(self) -> str:
        """With two classes: which is positive, and from what probability a row gets that label."""
        cut = self.exported.cut
        return self.words("answer.cut_for_goal" if cut.goal else "answer.cut", **dict(cut)) if cut else ""

    @property
    def not_predicted(self) -> str:
        names = self.words.some([*self.set_aside], _NAMED_LABELS)
        return self.words("answer.set_aside", n=len(self.set_aside), names=names) if names else ""

    @property
    def ranked_features(self) -> list[tuple[str, float | None]]:
        """The exported model's features with their scores, best first. Empty where none was selected."""
        return self.exported.features if self.keeps == "some" else []

    @property
    def first_features(self) -> str:
        names = [name for name, _ in self.ranked_features]
        key = "answer.features" if len(names) <= _FIRST_FEATURES else "answer.first_features"
        return self.words(key, names=self.words.features(names[:_FIRST_FEATURES])) if names else ""

    @property
    def trade_offs(self) -> list[TradeOff]:
        """Each smaller model once, the largest first."""
        choice, found = self.choice, {}
        n_bytes = dict(zip(choice.alternatives, self.exported.alternative_bytes, strict=False))
        for each in choice.alternatives if self.recommends else ():
            if each.cell != choice.cell and each.n_features < choice.n_features:
                outcome = self._difference("", each.score, choice.validation_score)
                gain = self.words.scale.sign * (each.score - (choice.validation_score or 0))
                if gain > 0 and outcome != self.words("answer.level"):
                    outcome = self.words("answer.maybe_luck", change=outcome)
                if n_bytes.get(each):
                    outcome = self.words("answer.with_size", change=outcome, size=file_size(n_bytes[each]))
                keys = each.cell.model_dump(exclude_none=True) | self.exported.other_keys
                model = self._model("model", each.cell, each.n_features)
                found[each.cell] = TradeOff(model, outcome, as_setting("export", keys))
        return list(found.values())

    @property
    def how_chosen(self) -> str:
        """The rule of the choice, and where the score to expect comes from."""
        choice, words, sentences = self.choice, self.words, []
        if not choice.cell:
            return ""
        if choice.n_candidates > 1:
            sentences.append(words(f"rule.{choice.rule}", n=choice.n_candidates))
        if choice.best and choice.best != choice.cell:
            assert choice.validation_score is not None and choice.best_score is not None
            own, highest = words.number(choice.validation_score), words.number(choice.best_score)
            sentences.append(words("rule.means", own=own, best=highest, cell=words.cell(choice.best)))
        return words.sentences(*sentences, words(f"estimate.{choice.estimate}"))

    @property
    def not_exported(self) -> str:
        reason = translate(self.exported.obstacle, self.words.language)
        return self.words("answer.not_exported", reason=reason) if reason else ""

    def _model(self, key: str, cell: Cell, n_features: int) -> str:
        selector, classifier = self.words.selector(cell.selector), self.words.classifier(cell.classifier)
        return self.words(f"answer.{key}", selector=selector, classifier=classifier, n=n_features)

    def _number(self, score: float, metric: str = "", like: float | None = None) -> str:
        """To one decimal at most: an interval of several points makes more digits meaningless."""
        words = self.words.by(metric or self.choice.metric)
        return replace(words, decimals=min(words.decimals, 1)).number(score, like)

    def _difference(self, prefix: str, score: float, chosen: float | None) -> str:
        """How much higher or lower it is than the chosen model's score on the same rows."""
        difference = score - (chosen or 0)
        gap = self._number(abs(difference), like=score)
        side = "level" if not gap.strip("0.") else "higher" if difference > 0 else "lower"
        return self.words(f"answer.{prefix}{side}", gap=gap)
