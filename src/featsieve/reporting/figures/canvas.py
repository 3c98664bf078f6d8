"""The look that all figures share, and saving them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from math import ceil
from pathlib import Path
from string import ascii_uppercase
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from uuid import uuid4

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontEntry, findfont, fontManager, get_font
from matplotlib.text import Text
from noto_cjk_sans_otc import FONT_PATH
from PIL import Image
from rich.cells import cell_len, set_cell_size

from featsieve.reporting.table import printable

COLUMN, PAGE = 3.5, 7.0
"""A journal's widths, in inches."""
DPI = 300
_PANELS_IN_A_ROW = 3

# Under a name of our own, so that no system font is taken for it. Face 2 has the simplified Chinese shapes.
_CHINESE = FontEntry(fname=str(FONT_PATH), index=2, name="featsieve CJK", size="scalable")
_LATIN, _SYMBOLS = "STIXGeneral", "DejaVu Sans"
_MEASURED = {"l", "p"}  # matplotlib measures these for the height of a line
_STYLE: dict[Any, Any] = {
    "font.family": [_LATIN, _CHINESE.name, _SYMBOLS],
    "font.size": 9,
    "text.parse_math": False,  # a $ in a label is a dollar
    "axes.titlesize": 9.5,
    "axes.titley": 1,
    "axes.axisbelow": True,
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
    "legend.columnspacing": 1.4,
    "legend.frameon": False,
    "legend.handlelength": 2.6,
    "figure.dpi": DPI,
    "pdf.fonttype": 42,  # TrueType
    "svg.hashsalt": "featsieve",
}
_UNDATED = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}  # so that the same figure is the same file


class Drawing(NamedTuple):
    figure: Figure
    data: Sequence[Sequence[object]]
    """The numbers that it shows: a header, then rows."""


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


def panels(n: int, width: str, height: float, sharey: bool = False) -> tuple[Figure, list[Axes]]:
    """A figure with n panels of this height, lettered if there are several. `width` is the setting."""
    n_rows = n if width == "column" else ceil(n / _PANELS_IN_A_ROW)
    n_columns = ceil(n / n_rows)
    figure = blank(PAGE if n_columns > 1 else COLUMN, height * n_rows)
    grid = list(figure.subplots(n_rows, n_columns, sharey=sharey, squeeze=False).flat)
    for letter, axes in zip(ascii_uppercase, grid if n > 1 else (), strict=False):
        axes.set_title(letter, loc="left")
    for axes in grid[n:]:
        axes.remove()
    return figure, grid[:n]


def pixels(figure: Figure) -> Image.Image:
    _lay_out(figure)
    buffer, size = FigureCanvasAgg(figure).print_to_buffer()
    return Image.frombytes("RGBA", size, buffer).convert("RGB")


def save_png(picture: Image.Image, path: Path, small: bool = False) -> None:
    """`small` keeps only 256 colours, which takes a third of the bytes."""
    if small:
        picture = picture.quantize(method=Image.Quantize.FASTOCTREE)
        colours = np.reshape(picture.getpalette() or (), (-1, 3))
        colours[colours.min(axis=1) > 244] = 255  # or white takes the tint of the palest shade
        picture.putpalette(colours.ravel().tolist())
    picture.save(path, "png", dpi=(DPI, DPI), compress_level=3)  # quicker, for a tenth more bytes


def save_vector(figure: Figure, path: Path, suffix: str) -> None:
    """As `pdf` or `svg`."""
    _lay_out(figure)
    with _in_a_font_of_its_own(figure) if suffix == "pdf" else nullcontext():
        figure.savefig(path, format=suffix, metadata=_UNDATED[suffix])


def _lay_out(figure: Figure) -> None:
    """Only once: matplotlib would draw the figure an extra time for each file, to lay it out again."""
    if engine := figure.get_layout_engine():
        for text in figure.findobj(Text):
            if text.get_text().isascii():  # looking up fonts that it does not need takes a fifth of the time
                text.set_fontfamily(_LATIN)
        engine.execute(figure)
        figure.set_layout_engine(None)


@contextmanager
def _in_a_font_of_its_own(figure: Figure) -> Iterator[None]:
    """Meanwhile the figure is set in a TrueType font that holds just its characters."""
    from featsieve.reporting.figures.truetype import write_truetype

    families = {text: text.get_fontfamily() for text in figure.findobj(Text) if text.get_text()}
    characters = "".join({each for text in families for each in text.get_text()} | _MEASURED)
    sources = [_LATIN] if characters.isascii() else [_LATIN, _CHINESE.name]
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:  # Windows cannot delete an open font
        file = Path(folder, "figure.ttf")
        write_truetype(file, [get_font(findfont(family)) for family in sources], characters)
        # Under a new name each time, since matplotlib remembers the file that a name stood for.
        entry = FontEntry(fname=str(file), name=f"featsieve {uuid4().hex}", size="scalable")
        fontManager.ttflist.append(entry)
        for text in families:
            text.set_fontfamily([entry.name] if text.get_text().isascii() else [entry.name, _SYMBOLS])
        try:
            yield
        finally:
            fontManager.ttflist.remove(entry)
            for text, family in families.items():
                text.set_fontfamily(family)


def label(text: str, most: int = 24) -> str:
    """A user's name, short enough to leave room for the plot."""
    text = printable(text)
    return text if cell_len(text) <= most else f"{set_cell_size(text, most - 1).rstrip()}…"


def notice(text: str) -> Figure:
    """In place of a figure for which there is nothing to draw."""
    figure = Figure((COLUMN, 0.6))
    figure.text(0.5, 0.5, text, ha="center", va="center")
    return figure
