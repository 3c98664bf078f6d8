"""The look that all figures share, and saving them."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.font_manager import FontEntry, fontManager
from matplotlib.text import Text
from noto_cjk_sans_otc import FONT_PATH

from featsieve.reporting.table import printable, width_of

COLUMN, PAGE = 3.5, 7.0
"""A journal's widths, in inches."""
DPI = 300

# Under a name of our own, so that no system font is taken for it. Face 2 has the simplified Chinese shapes.
_CHINESE = FontEntry(fname=str(FONT_PATH), index=2, name="featsieve CJK", size="scalable")
_STYLE: dict[Any, Any] = {
    "font.family": ["STIXGeneral", _CHINESE.name, "DejaVu Sans"],
    "font.size": 9,
    "text.parse_math": False,  # a $ in a label is a dollar
    "axes.titlesize": 9.5,
    "axes.titley": 1,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "xtick.labelsize": 8,
    "ytick.labelsize": 8,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "grid.color": "0.9",
    "grid.linewidth": 0.5,
    "lines.linewidth": 1,
    "lines.markersize": 4,
    "lines.markeredgewidth": 0.8,
    "legend.frameon": False,
    "legend.handlelength": 2.6,
    "figure.dpi": DPI,
    "svg.hashsalt": "featsieve",
}
_SAVING: dict[str, dict[str, Any]] = {
    "pdf": {"metadata": {"CreationDate": None}},  # undated, so that the same figure is the same file
    "svg": {"metadata": {"Date": None}},
    "png": {"pil_kwargs": {"compress_level": 3}},  # quicker, for a tenth more bytes
}


@contextmanager
def house_style() -> Iterator[None]:
    """Figures are drawn and saved inside this, whatever the user's matplotlibrc says."""
    if _CHINESE not in fontManager.ttflist:
        fontManager.ttflist.append(_CHINESE)
    with matplotlib.rc_context():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE)
        yield


def blank(width: float, height: float) -> Figure:
    return Figure((width, height), layout="constrained")


def save(figure: Figure, path: Path, suffix: str) -> None:
    if engine := figure.get_layout_engine():  # once, since each save would draw twice to lay it out again
        engine.execute(figure)
        figure.set_layout_engine(None)
    # Journals ask for TrueType. The Chinese font is none, and only its outlines make a valid PDF.
    chinese = any(width_of(text.get_text()) > len(text.get_text()) for text in figure.findobj(Text))
    with matplotlib.rc_context({"pdf.fonttype": 3 if chinese else 42}):
        figure.savefig(path, format=suffix, **_SAVING[suffix])


def label(text: str, most: int = 24) -> str:
    """A user's name, short enough to leave room for the plot."""
    text = printable(text)[: most + 1]
    if width_of(text) <= most:
        return text
    while width_of(text) >= most:
        text = text[:-1]
    return f"{text}…"


def notice(text: str) -> Figure:
    """In place of a figure for which there is nothing to draw."""
    figure = Figure((COLUMN, 0.6))
    figure.text(0.5, 0.5, text, ha="center", va="center")
    return figure
