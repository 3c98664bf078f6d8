"""Reasons in a text's own words. The terms of `tokens: mixed` overlap, and many are parts of a word."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations, pairwise
from typing import Any

import numpy as np

from featsieve.model.explanations import Reason, effects, strongest
from featsieve.model.inputs import Terms
from featsieve.model.parts import Batch, ModelParts
from featsieve.text.code_points import as_text
from featsieve.text.segmenter import Segmenter
from featsieve.text.trie import Trie
from featsieve.text.units import WORD, count_units, split_units


def reasons_in_words(model: ModelParts, data: Any, batches: list[Batch], top: int) -> Iterator[list[Reason]]:
    """As `Model.explain`, for all the batches of `data`."""
    terms, head = model.inputs, model.head
    rows = (row for batch in batches for row in effects(model.pipeline, head, *batch))
    if not isinstance(terms, Terms) or terms.text["tokens"] != "mixed":
        yield from (strongest(head, terms.names, *row, top) for row in rows)
        return
    segmenter, lengths = Segmenter.of_model(terms.text), count_units(terms.names)
    trie = Trie(terms.of_text)
    for text, (places, values) in zip(terms.texts(data, model.layout), rows, strict=True):
        effect_of = dict(zip(places.tolist(), values.tolist(), strict=True))
        points = segmenter.clean.points([text])
        (words, word_of), (starts, found) = _words(points), trie.find(segmenter.units(points))
        spans, counts = defaultdict[tuple[int, ...], float](float), Counter(found.tolist())
        ends = word_of[starts].tolist(), (word_of[starts + lengths[found] - 1] + 1).tolist()
        for term, *span in zip(found.tolist(), *ends, strict=True):
            spans[*span] += effect_of.get(term, 0) / counts[term]
        # A phrase gets the effects of all the terms inside it, so that "not good" counts "good" too.
        inside = (combinations(range(a, b + 1), 2) for a, b in spans)
        totals = np.array([sum(spans.get(span, 0) for span in each) for each in inside])
        of_columns = {terms.names[at]: by for at, by in effect_of.items() if at not in counts}
        phrases = defaultdict(float, of_columns)
        is_taken, slices = [False] * len(words), [slice(*span) for span in spans]
        for at in np.argsort(-head.importance(totals), kind="stable"):
            if (phrase := "".join(words[span := slices[at]]).strip()) and not any(is_taken[span]):
                is_taken[span] = [True] * len(words[span])
                phrases[phrase.strip(" .,:;()。、") or phrase] += totals[at]
        yield strongest(head, list(phrases), range(len(phrases)), np.array(list(phrases.values())), top)


def _words(points: np.ndarray) -> tuple[list[str], np.ndarray]:
    """A cleaned text cut into words, and for each of its units, the number of the word that it lies in."""
    text, units = as_text(points).replace("İ", "i̇"), split_units(points)  # in lower case it is that long
    spelled, starts = iter(units.words), [0]
    for code in units.codes[:-1].tolist():
        stop = starts[-1] + (len(next(spelled)) if code == WORD else 1)
        starts.append(stop + (text[stop] == " " and units.codes[len(starts)] != ord("␣")))
    try:
        from rjieba import cut
    except ModuleNotFoundError:  # in the small install, each Chinese character is a word
        cut = list  # type: ignore[assignment]
    cuts = np.intersect1d(starts, np.cumsum([0, *map(len, cut(text))])).tolist()
    return [text[a:b] for a, b in pairwise(cuts)], np.searchsorted(cuts, starts, "right") - 1
