"""A small TrueType font of just the characters that a figure uses.

Journals ask for TrueType fonts in a PDF. The bundled Chinese font has PostScript outlines, which matplotlib
can embed only as Type 3. A small font is also quicker to embed than a whole one.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from fontTools.fontBuilder import FontBuilder
from fontTools.misc.timeTools import timestampSinceEpoch
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib.ft2font import FT2Font, LoadFlags
from matplotlib.path import Path as Outline

_NAME, _EM = "FeatsieveFigure", 1000
_UNDATED = timestampSinceEpoch(0)  # so that the same figure is the same file


def write_truetype(path: Path, sources: Sequence[FT2Font], characters: Iterable[str]) -> None:
    """Each character comes from the first source that has it. The line's height is the first source's."""
    names, glyphs, metrics = {}, {".notdef": TTGlyphPen(None).glyph()}, {".notdef": (_EM, 0)}
    for source in sources:
        source.set_size(_EM, 72)  # so that a pixel is one unit of the new font
    for code in sorted(map(ord, characters)):
        if having := [source for source in sources if source.get_char_index(code)]:
            advance = having[0].load_char(code, LoadFlags.NO_HINTING).linearHoriAdvance / 2**16
            name = names[code] = f"u{code:04X}"
            glyph = glyphs[name] = _quadratic(Outline(*having[0].get_path())).glyph()
            glyph.recalcBounds(None)
            metrics[name] = round(advance), glyph.xMin

    first, scale = sources[0], _EM / sources[0].units_per_EM
    line: Any = first.get_sfnt_table("OS/2")
    font = FontBuilder(_EM, isTTF=True)
    font.updateHead(created=_UNDATED, modified=_UNDATED)
    font.font.recalcTimestamp = False
    font.setupGlyphOrder(list(glyphs))
    font.setupCharacterMap(names)
    font.setupGlyf(glyphs)
    font.setupHorizontalMetrics(metrics)
    font.setupHorizontalHeader(ascent=round(scale * first.ascender), descent=round(scale * first.descender))
    font.setupNameTable({"familyName": _NAME, "styleName": "Regular", "psName": _NAME})
    heights = {key: round(scale * line[key]) for key in ("sTypoAscender", "sTypoDescender", "sTypoLineGap")}
    font.setupOS2(fsType=0, **heights)  # 0: it may be embedded
    font.setupPost()
    font.save(path)


def _quadratic(outline: Outline) -> TTGlyphPen:
    """TrueType has quadratic curves only."""
    glyph = TTGlyphPen(None)
    pen = Cu2QuPen(glyph, max_err=1)
    steps = {Outline.MOVETO: pen.moveTo, Outline.LINETO: pen.lineTo, Outline.CURVE3: pen.qCurveTo}
    steps |= {Outline.CURVE4: pen.curveTo, Outline.CLOSEPOLY: lambda _: pen.closePath()}
    for flat, code in outline.iter_segments(simplify=False):
        steps[code](*zip(flat[::2], flat[1::2], strict=True))
    return glyph
