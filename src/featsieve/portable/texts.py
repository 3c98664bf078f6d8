"""A model's cleaning and terms as data, so that a template needs no tables of its own."""

import html
import html.entities
import re
from functools import cache, partial
from typing import Any

import numpy as np
import regex

from featsieve.config.text import TextSettings
from featsieve.model.inputs import Columns, Terms
from featsieve.model.predictor import Model
from featsieve.portable.steps import refusal
from featsieve.text.cleaning import ENTITY, HAN_RANGES, REPLACEMENTS, UNSEEN
from featsieve.text.code_points import N_CODE_POINTS, SPACE, split
from featsieve.text.patterns import is_plain
from featsieve.text.segmenter import Segmenter
from featsieve.text.units import KINDS, LETTER, WORD, units_of_terms

_SET = r"\[\^?\]?(?:\\.|[^\]\\\[])*\]"
# What all the languages read alike: groups that are not repeated, repeats, and a look at one character.
# The second group is whatever matches one character.
_PIECE = re.compile(
    rf"(\((?:\?:|\?<?[=!](?={_SET}\)))?(?!\?)|\)(?![*+?{{])|[|^$]|(?:[*+?]|\{{\d+(?:,\d*)?\}})\??(?!\+))"
    rf"|(\\\W|\\[dDsSwWnt_]|\\u[0-9a-fA-F]{{4}}|{_SET}|[^\\()\[{{*+?])"
)
_FIRST = re.compile(r"\^\\s\*(\\\W|[\w\x80-\uffff])(?![*?{])[^|]*")


def text_data(model: Model, terms: Terms, columns: Columns) -> dict[str, Any]:
    segmenter, transform = Segmenter.of_model(terms.text), model.pipeline.transform
    settings = segmenter.settings
    weighting: Any = getattr(transform, "encoding", transform)
    if settings.tokens != "mixed":
        raise refusal(f"`tokens: {settings.tokens}`", "Set `text: {tokens: mixed}`")
    if settings.simplify or settings.stop_words:
        raise refusal("`text.simplify`" if settings.simplify else "`text.stop_words`", "Remove that setting")
    if terms.text.get("rules", 3) < 4:
        raise refusal("the cleaning of featsieve 0.3 or earlier", "Keep the settings")
    (rules, sets), indicators = _rules(settings), []
    for term, (name, relation, value) in terms.indicators.items():
        rule = relation, np.nan, columns.categories[name][str(value)] if relation == "=" else value or 0
        indicators.append((terms.names.index(term), columns.names.index(name), rule))
    units = units_of_terms(terms.of_text)
    words, table = iter(units.words), segmenter.clean.table
    spelled = split(" ".join(next(words) if code == WORD else chr(code) for code in units.codes.tolist()))
    folded = np.flatnonzero((table != np.arange(len(table))) & (table != UNSEEN) & (table != SPACE))
    return {
        "columns": model.layout.text_columns,
        "indicators": indicators,
        "replacements": [("\0", ""), *REPLACEMENTS],
        "rules": rules,
        "sets": sets,
        "entity": ENTITY.pattern,
        "folds": ["".join(map(chr, each)) for each in (folded, table[folded])],
        "removed": _edges(table == UNSEEN),
        "blank": _edges(table == SPACE),
        "letters": _edges(KINDS == LETTER),
        "han": [edge for first, last in HAN_RANGES for edge in (first, last + 1)],
        "terms": [each.strip() for each in spelled],
        "longest": np.diff(units.ends).max() - 1,
        "idf": np.unique(weighting.idf, return_inverse=True),  # the few values, and which each term has
    }


def entities() -> str:
    """Names and meanings in turn, for a language whose library lacks them. Most numbers mean themselves."""
    ends_of_planes = (plane + end for plane in range(0, N_CODE_POINTS, 0x10000) for end in (0xFFFE, 0xFFFF))
    numbers = {n: html.unescape(f"&#{n};") for n in (*range(160), *range(0xFDD0, 0xFDF0), *ends_of_planes)}
    odd = {f"#{n}": meaning for n, meaning in numbers.items() if meaning != chr(n)}
    return " ".join(f"{name} {meaning}" for name, meaning in (html.entities.html5 | odd).items())


def _edges(mask: np.ndarray) -> np.ndarray:
    return np.flatnonzero(np.diff(mask, prepend=False, append=False))


def _rules(settings: TextSettings) -> tuple[list[tuple[str, str, bool]], list[tuple[str, str]]]:
    """Patterns for a whole text, each with its replacement, and whether it spares a text of one line.

    A long set of characters is given once, in the second list, with the name that the patterns call it by.
    """
    rules = []
    for key, form in (("drop_lines", r"^{}[^\n]*?(?:{})[^\n]*\n?"), ("drop_headers", "^{}(?:{})")):
        if sources := getattr(settings, key):
            starts = [found[1] for each in sources if (found := _FIRST.fullmatch(each))]
            # The audit's patterns all begin so. One look at a line then saves trying each of them.
            guard = _portable(key, rf"\s*[{''.join(starts)}]") if len(starts) == len(sources) else ""
            either = "|".join(_portable(key, each) for each in sources)
            rules.append((form.format(f"(?={guard})", either), "", key == "drop_headers"))
    if settings.drop_text:
        rules.insert(bool(settings.drop_lines), (r"\n(?![\s\S])", "", False))
    rules += [(_portable("drop_text", each), " ", False) for each in settings.drop_text]
    names: dict[str, str] = {}
    short = partial(re.sub, r"\[[^]]{20,}]", lambda found: names.setdefault(found[0], f"<{len(names)}>"))
    return [(short(rule[0]), *rule[1:]) for rule in rules], [(name, each) for each, name in names.items()]


def _portable(key: str, source: str) -> str:
    """Spell out each set of characters in a pattern, since the languages differ on \\s, \\w and case."""
    body, in_a_line = source.removeprefix("(?i)"), key != "drop_text"
    pieces = _PIECE.findall(body)
    if "".join(map("".join, pieces)) != body or (not in_a_line and regex.search(source, "")):
        remedy = "Write it without \\b, flags, back-references, repeated groups or empty matches"
        raise refusal(f"the pattern {source!r} of `text.{key}`", remedy)
    engine, flag = re if in_a_line and is_plain(source) else regex, source.removesuffix(body)
    return "".join(alike or _spelled_out(engine, f"{flag}(?:{one})+", in_a_line) for alike, one in pieces)


@cache
def _spelled_out(engine: Any, run: str, in_a_line: bool) -> str:
    """The set of the characters that the pattern `run` matches. In a line, none is a line feed."""
    mask = np.zeros(N_CODE_POINTS, dtype=bool)
    every = np.arange(N_CODE_POINTS, dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")
    for found in engine.finditer(run, every):
        mask[slice(*found.span())] = True
    mask[ord("\n")] &= not in_a_line
    ranges = (sorted({first, stop - 1}) for first, stop in _edges(mask).reshape(-1, 2).tolist())
    ends = ((chr(n) if n > 0xFFFF or chr(n).isalnum() else f"\\u{n:04x}" for n in each) for each in ranges)
    return f"[{''.join(map('-'.join, ends))}]" if mask.any() else r"[^\s\S]"
