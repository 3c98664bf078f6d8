"""A data set's answer in plain words: what to use, what to expect, and how sure that is."""

from collections.abc import Iterator
from math import isnan

from featsieve.evaluation.statistics import ALPHA
from featsieve.reporting.summary import Contrast, Result, Summary, highest
from featsieve.reporting.words import Words, p_equals, size

_NAMED = 6


def headline(summary: Summary, words: Words) -> str:
    choice = summary.choice
    if not choice.cell:
        return words(f"answer.{choice.rule}")
    method = summary.selectors[choice.cell.selector]
    key = "use_all" if method.method == "all" else "use_components" if method.components else "use"
    return words(f"answer.{key}", **dict(choice.cell), n=choice.n_features)


def loss(summary: Summary, words: Words) -> str:
    """That selection lost to keeping everything, where it did by enough to show."""
    everything, selections = list(filter(summary.keeps_all, summary.results)), _selections(summary)
    if not everything or not selections:
        return ""
    best = highest(everything)
    score, selected = words.percent(best.score), words.percent(highest(selections).score)
    lost = float(selected) < float(score)
    return words("answer.loses", classifier=best.cell.classifier, score=score, selected=selected) * lost


def reasons(summary: Summary, words: Words) -> list[str]:
    if not (featured := summary.featured):
        return []
    every = [
        _expectation(summary, featured, words),
        *_against_baselines(summary, featured, words),
        _against_others(summary, words),
        _why(summary, words),
    ]
    return list(filter(None, every))


def _selections(summary: Summary) -> list[Result]:
    return [result for result in summary.results if not summary.selectors[result.cell.selector].is_baseline]


def _expectation(summary: Summary, featured: Result, words: Words) -> str:
    choice = summary.choice
    if choice.score is None or not choice.interval:
        return words("answer.featured", cell=words.cell(featured), score=words.percent(featured.score))
    score, low, high = map(words.percent, (choice.score, *choice.interval))
    expected = words("answer.expect", metric=words.metric(summary.metric), score=score, low=low, high=high)
    return words.sentences(expected, words(f"estimate.{choice.estimate}"))


def _why(summary: Summary, words: Words) -> str:
    choice, selections = summary.choice, _selections(summary)
    rule = words(f"rule.{choice.rule}", n=choice.n_candidates) if choice.n_candidates > 1 else ""
    if len(selections) < 2:
        return rule
    best = highest(selections)
    top = words("answer.highest", cell=words.cell(best), score=words.percent(best.score))
    return words.sentences(rule, top)


def _against_baselines(summary: Summary, featured: Result, words: Words) -> Iterator[str]:
    baselines = {summary.selectors[each.other.cell.selector].method: each for each in summary.contrasts}
    if everything := baselines.get("all"):
        gap = words.percent(abs(everything.difference))
        side = "level" if not float(gap) else "above" if everything.difference > 0 else "below"
        low, high = (words.percent(everything.difference + sign * everything.margin) for sign in (-1, 1))
        yield words.sentences(
            words(
                f"answer.{side}_all",
                classifier=featured.cell.classifier,
                own=words.percent(featured.score),
                score=words.percent(everything.other.score),
                gap=gap,
            ),
            words(f"answer.{_verdict(everything)}", p=p_equals(everything.adjusted_p), low=low, high=high),
        )
    elif not summary.keeps_all(featured):
        yield words("answer.no_all")
    if (random := baselines.get("random")) and not (random.significant and random.difference > 0):
        other = random.other
        yield words("answer.like_random", n=size(other.n_features), score=words.percent(other.score))


def _verdict(contrast: Contrast) -> str:
    if isnan(contrast.p):
        return "undefined"
    return "significant" if contrast.significant else "borderline" if contrast.p < ALPHA else "unproven"


def _against_others(summary: Summary, words: Words) -> str:
    groups: dict[str, list[str]] = {"beats": [], "beaten": [], "like": []}
    for each in summary.contrasts:
        if not summary.selectors[name := each.other.cell.selector].is_baseline:
            verdict = "like" if not each.significant else "beats" if each.difference > 0 else "beaten"
            groups[verdict].append(name)
    return words.sentences(
        *(words(f"answer.{key}", names=words.some(names, _NAMED)) for key, names in groups.items() if names)
    )
