"""Tables that replace each code point by its plain form. A look-up is 30 times faster than NFKC."""

import unicodedata
from functools import cache

import numpy as np

from featsieve.text.code_points import N_CODE_POINTS, SPACE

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


@cache
def folding_table(widths: bool, radicals: bool, unseen: bool, capitals: bool) -> np.ndarray:
    """White space other than LF becomes a space. The arguments say what else is folded or removed."""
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
