"""A data set's answer in plain words: what to use, what to expect, and how sure that is."""

from collections.abc import Iterator
from math import isnan

from featsieve.reporting.summary import Result, Summary, highest
from featsieve.reporting.words import Words, p_equals, size

_NAMED = 6


def headline(summary: Summary, words: Words) -> str:
    choice = summary.choice
    if not choice.cell:
        return words(f"answer.{choice.rule}")
    method = summary.selectors[choice.cell.selector]
    key = "use_all" if method.method == "all" else "use_components" if method.components else "use"
    return words(
        f"answer.{key}",
        selector=choice.cell.selector,
        classifier=choice.cell.classifier,
        n=choice.n_features,
        d=summary.n_features,
    )


def loss(summary: Summary, words: Words) -> str:
    """That selection lost to keeping everything, where it did."""
    everything = [result for result in summary.results if summary.keeps_all(result)]
    selected = [each.best for each in summary.selectors.values() if not each.is_baseline]
    if (
        not everything
        or not selected
        or highest(selected).score >= (best := highest(everything)).score - 1e-12
    ):
        return ""
    return words(
        "answer.loses",
        classifier=best.cell.classifier,
        score=words.percent(best.score),
        selected=words.percent(highest(selected).score),
    )


def reasons(summary: Summary, words: Words) -> list[str]:
    choice, featured = summary.choice, summary.featured
    if not featured:
        return []
    if choice.cell and choice.score is not None and choice.interval:
        low, high = map(words.percent, choice.interval)
        expected = words(
            "answer.expect",
            metric=words.metric(summary.metric),
            score=words.percent(choice.score),
            low=low,
            high=high,
        )
        opening = [words.sentences(expected, words(f"estimate.{choice.estimate}")), _why(summary, words)]
    else:
        opening = [words("answer.featured", cell=words.cell(featured), score=words.percent(featured.score))]
    return list(
        filter(
            None, [*opening, *_against_baselines(summary, featured, words), _against_others(summary, words)]
        )
    )


def _why(summary: Summary, words: Words) -> str:
    choice = summary.choice
    rule = words(f"rule.{choice.rule}", n=choice.n_candidates) if choice.n_candidates > 1 else ""
    selected = [
        result for result in summary.results if not summary.selectors[result.cell.selector].is_baseline
    ]
    if len(selected) < 2:
        return rule
    best = highest(selected)
    return words.sentences(
        rule, words("answer.highest", cell=words.cell(best), score=words.percent(best.score))
    )


def _against_baselines(summary: Summary, featured: Result, words: Words) -> Iterator[str]:
    baselines = {summary.selectors[each.other.cell.selector].method: each for each in summary.contrasts}
    if everything := baselines.get("all"):
        gap = words.percent(abs(everything.difference))
        side = "level" if not float(gap) else "above" if everything.difference > 0 else "below"
        verdict = (
            "undefined" if isnan(everything.p) else "significant" if everything.significant else "unproven"
        )
        low, high = (words.percent(everything.difference + sign * everything.margin) for sign in (-1, 1))
        yield words.sentences(
            words(
                f"answer.{side}_all",
                classifier=featured.cell.classifier,
                own=words.percent(featured.score),
                score=words.percent(everything.other.score),
                gap=gap,
            ),
            words(f"answer.{verdict}", p=p_equals(everything.adjusted_p), low=low, high=high),
        )
    elif not summary.keeps_all(featured):
        yield words("answer.no_all")
    if (random := baselines.get("random")) and not (random.significant and random.difference > 0):
        other = random.other
        yield words("answer.like_random", n=size(other.n_features), score=words.percent(other.score))


def _against_others(summary: Summary, words: Words) -> str:
    groups: dict[str, list[str]] = {"beats": [], "beaten": [], "like": []}
    for each in summary.contrasts:
        if not summary.selectors[name := each.other.cell.selector].is_baseline:
            groups["like" if not each.significant else "beats" if each.difference > 0 else "beaten"].append(
                name
            )
    return words.sentences(
        *(words(f"answer.{key}", names=words.some(names, _NAMED)) for key, names in groups.items() if names)
    )
