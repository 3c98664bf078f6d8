"""Raw text to the one form that is cut into terms and compared for duplicates."""

import html.entities
import re
import unicodedata
from collections.abc import Sequence
from functools import cache, partial

import numpy as np

from featsieve.config.text import TextSettings
from featsieve.text import LATEST_RULES
from featsieve.text.code_points import END, N_CODE_POINTS, NEWLINE, SPACE, as_points, as_text, joined, split
from featsieve.text.patterns import LinePatterns, Pattern

HAN_RANGES = ((0x3007, 0x3007), (0x3400, 0x4DBF), (0x4E00, 0x9FFF), (0xF900, 0xFAFF), (0x20000, 0x323AF))
HAN = "".join(f"{chr(first)}-{chr(last)}" for first, last in HAN_RANGES)
"""Chinese characters, for use inside the brackets of a regular expression."""
INVISIBLE = ("\0", "\ufeff", "\u200b", "\xad")

_LINE_BREAKS = ("\r\n", *"\r\v\f\x1c\x1d\x1e\x85\u2028\u2029")  # with LF, those of str.splitlines
REPLACEMENTS = [*((mark, "") for mark in INVISIBLE[1:]), *((each, "\n") for each in _LINE_BREAKS)]
_WRAP = re.compile(f"\n(?<=[{HAN}]\n)(?=[{HAN}])")
# Without its semicolon an entity must be a whole word and no key of an address, as in ?id=1&copy=3.
ENTITY = re.compile(r"&(#[xX][0-9a-fA-F]+;?|#[0-9]+;?|[A-Za-z0-9]+(?:;|(?![A-Za-z0-9=])))")
_IS_HAN = np.zeros(HAN_RANGES[-1][1] + 2, dtype=bool)
for _first, _last in HAN_RANGES:
    _IS_HAN[_first : _last + 1] = True

UNSEEN = 1
"""What a table gives for a character that is to be removed."""

_WHITE_SPACE = [point for point in range(0x3001) if chr(point).isspace() and chr(point) != "\n"]
_KANGXI_RADICALS = range(0x2F00, 0x2FD6)
# PDFs also give these for the characters that they look like. Unicode has no decomposition for most.
_OTHER_RADICALS = (
    "⺟母 ⺠民 ⻁虎 ⻄西 ⻅见 ⻆角 ⻉贝 ⻋车 ⻑長 ⻓长 ⻔门 ⻘青 ⻙韦 ⻚页 ⻛风 "
    "⻜飞 ⻝食 ⻢马 ⻣骨 ⻤鬼 ⻥鱼 ⻦鸟 ⻧卤 ⻨麦 ⻩黄 ⻬齐 ⻮齿 ⻰龙 ⻳龟"
)
# First and last of each range: controls, joiners, marks of direction, fillers, variation selectors, tags
# and private use. None shows in a list of terms.
_UNSEEN_RANGES = (
    *((0x01, 0x1F), (0x7F, 0x9F), (0xAD, 0xAD), (0x34F, 0x34F), (0x61C, 0x61C), (0x115F, 0x1160)),
    *((0x180B, 0x180F), (0x200B, 0x200F), (0x202A, 0x202E), (0x2060, 0x206F), (0x2800, 0x2800)),
    *((0x3164, 0x3164), (0xE000, 0xF8FF), (0xFE00, 0xFE0F), (0xFEFF, 0xFEFF), (0xFFA0, 0xFFA0)),
    *((0xFFF0, 0xFFFC), (0xFFFE, 0xFFFF), (0xE0000, 0x10FFFF)),
)


class Cleaner:
    """Drops lines, resolves HTML entities, folds widths and rejoins lines wrapped inside Chinese words.

    An earlier `model_format` cleans as those models were trained. In format 1, radicals stay and `re` runs
    the patterns. Up to format 3, an entity is also resolved at the start of a longer word.
    """

    def __init__(self, settings: TextSettings, model_format: int = LATEST_RULES) -> None:
        timed = model_format > 1
        self._unescape = html.unescape if model_format < 4 else partial(ENTITY.sub, _resolve_entity)
        self._settings = settings
        self._lines = LinePatterns("drop_lines", settings.drop_lines, timed)
        self._headers = LinePatterns("drop_headers", settings.drop_headers)
        self._text_patterns = [Pattern("drop_text", source, timed) for source in settings.drop_text]
        self._rejoin, self._drop_unseen = settings.tokens != "segmented", settings.tokens == "mixed"
        self.table = _folding_table(
            widths=settings.normalise,
            radicals=settings.normalise and model_format > 1,
            unseen=self._drop_unseen,
            capitals=self._drop_unseen and model_format > 3,
        )
        self._simplifier = None
        if settings.simplify:
            from opencc import OpenCC

            self._simplifier = OpenCC("t2s")

    def __call__(self, text: str) -> str:
        """One text, cleaned."""
        [text], _ = self._folded([text])
        return " ".join((_WRAP.sub("", text) if self._rejoin else text).split())

    def points(self, texts: Sequence[str]) -> np.ndarray:
        """The same for many texts at once, as code points with END around each text."""
        points = self._folded(texts)[1]
        is_blank = (points == SPACE) | (points == NEWLINE)
        edges = np.flatnonzero(is_blank[1:] != is_blank[:-1])
        if not len(edges):
            return points
        firsts, lasts = edges[::2] + 1, edges[1::2]
        before, after = points.take(firsts - 1), points.take(lasts + 1)
        leaves_a_space = (before != END) & (after != END)
        if self._rejoin:
            between_han = _IS_HAN.take(before, mode="clip") & _IS_HAN.take(after, mode="clip")
            leaves_a_space &= ~(between_han & (firsts == lasts) & (points.take(firsts) == NEWLINE))
        points[firsts], is_blank[firsts] = SPACE, ~leaves_a_space
        return points[~is_blank]

    def _folded(self, texts: Sequence[str]) -> tuple[list[str], np.ndarray]:
        """Every step but the tidying of white space. Returns the texts, and their code points."""
        text = joined(texts)
        if text.count("\0") > len(texts) + 1:
            text = joined([each.replace("\0", "") for each in texts])
        for old, new in REPLACEMENTS:
            if old[0] in text:  # far quicker than a replace that finds nothing
                text = text.replace(old, new)
        if self._settings.drop_lines or self._settings.drop_headers or self._text_patterns:
            text = joined([*map(self.without_matches, split(text))])  # first: patterns see what users see
        points = self.table.take(as_points(self._unescape(text) if self._settings.normalise else text))
        if self._drop_unseen and (unseen := points == UNSEEN).any():
            points = points[~unseen]
        converted = folded = split(as_text(points))
        if self._settings.normalise:
            converted = list(map(partial(unicodedata.normalize, "NFC"), converted))
        if self._simplifier:
            converted = list(map(self._simplifier.convert, converted))
        return converted, points if converted == folded else as_points(joined(converted)).copy()

    def without_matches(self, text: str) -> str:
        """The text without what the settings' patterns drop."""
        has_lines, text = "\n" in text.strip(), text.removesuffix("\n")
        if self._settings.drop_lines:
            text = self._lines.drop_lines(text)
        if self._settings.drop_headers and has_lines:  # a text of one line has no header
            text = self._headers.drop_starts(text)
        for pattern in self._text_patterns:
            text = pattern.remove(text)
        return text


def _resolve_entity(found: re.Match[str]) -> str:
    return html.unescape(found[0]) if found[1][0] == "#" else html.entities.html5.get(found[1], found[0])


@cache
def _folding_table(widths: bool, radicals: bool, unseen: bool, capitals: bool) -> np.ndarray:
    """Each code point's plain form. A look-up is 30 times faster than NFKC.

    White space other than LF becomes a space. The arguments say what else is folded or removed.
    """
    table = np.arange(N_CODE_POINTS, dtype="<u4")
    if widths:
        table[0xFF01:0xFF5F] -= 0xFEE0
    if radicals:
        table[_KANGXI_RADICALS] = [ord(unicodedata.normalize("NFKC", chr(each))) for each in _KANGXI_RADICALS]
        for radical, character in map(tuple, _OTHER_RADICALS.split()):
            table[ord(radical)] = ord(character)
    # The words of `mixed` are made of letters below U+2000, and must still be so in lower case.
    for point in range(0x2000) if capitals else ():
        if (lower := ord(chr(point).lower()[0])) >= 0x2000:
            table[point] = lower
    for first, last in _UNSEEN_RANGES if unseen else ():
        table[first : last + 1] = UNSEEN
    table[_WHITE_SPACE], table[ord("\n")] = SPACE, ord("\n")
    table[0xD800:0xE000] = SPACE  # a lone surrogate can be neither stored nor segmented
    return table
