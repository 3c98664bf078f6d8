"""A Word file of three-line tables and of figures."""

from collections.abc import Iterable, Sequence
from html import escape
from math import ceil
from pathlib import Path
from typing import Any

from docx import Document
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Cm, Inches, Pt, Twips

from featsieve.reporting.exhibits import Picture
from featsieve.reporting.table import PAGE_WIDTH, Table, TableCell, captions, placed, printable
from featsieve.reporting.words import Words

_TEXT_WIDTH = 9638  # twentieths of a point: A4 less its margins
_RULE = '<w:{side} w:val="single" w:sz="{eighths}" w:space="0" w:color="000000"/>'
_ROWS_KEPT_TOGETHER = 30
_DOTS_AN_INCH, _COLUMN_DOTS = 300, 1050


def write_document(
    path: Path, tables: Iterable[Table], figures: Iterable[Sequence[tuple[str, Picture]]], words: Words
) -> None:
    """A figure is one or more pictures, each with a title."""
    document = _blank_document()
    for number, table in enumerate(tables, 1):
        for piece in table.pieces(words("label.continued", caption=table.caption), by_rows=False):
            for line, (label, text) in enumerate(captions(piece, number, words)):
                caption = _add_caption(document, label, text, before=0 if line else 16)
            # As XML in one piece: python-docx walks the whole table for each cell that it is asked for.
            caption._p.addnext(parse_xml(_table(piece)))
            document.add_paragraph().add_run(piece.note(words)).font.size = Pt(8)
    for number, pictures in enumerate(figures, 1):
        _add_pictures(document, pictures)
        for language, text in zip((words, words.in_other_language()), pictures[0][1].captions, strict=False):
            caption = _add_caption(document, language("label.figure", n=number), text, before=0)
        caption.paragraph_format.keep_with_next, caption.paragraph_format.space_after = False, Pt(16)
    document.save(str(path))


def _add_pictures(document: Any, pictures: Sequence[tuple[str, Picture]]) -> None:
    """Side by side if they are narrow, each above its title."""
    across = min(len(pictures), 2) if max(picture.dots for _, picture in pictures) <= _COLUMN_DOTS else 1
    grid = document.add_table(ceil(len(pictures) / across), across)
    for at, (title, picture) in enumerate(pictures):
        paragraph = grid.cell(*divmod(at, across)).paragraphs[0]
        width = min(Inches(picture.dots / _DOTS_AN_INCH), 0.95 * Twips(_TEXT_WIDTH) / across)
        paragraph.add_run().add_picture(str(picture.files[0]), int(width))
        paragraph.add_run(f"\n{printable(title)}")
        paragraph.alignment, paragraph.paragraph_format.keep_with_next = WD_ALIGN_PARAGRAPH.CENTER, True


def _add_caption(document: Any, label: str, text: str, before: int) -> Any:
    caption = document.add_paragraph()
    caption.paragraph_format.space_before, caption.paragraph_format.space_after = Pt(before), Pt(4)
    caption.add_run(f"{label} ").bold = True
    caption.add_run(printable(text))
    caption.alignment, caption.paragraph_format.keep_with_next = WD_ALIGN_PARAGRAPH.CENTER, True
    return caption


def _blank_document() -> Any:
    document = Document()
    document.core_properties.author = document.core_properties.comments = ""
    page = document.sections[0]
    page.page_width, page.page_height = Cm(21), Cm(29.7)
    page.left_margin = page.right_margin = Cm(2)
    normal = document.styles["Normal"]
    normal.font.name, normal.font.size = "Times New Roman", Pt(10)
    normal.element.rPr.rFonts.set(qn("w:eastAsia"), "SimSun")
    normal.element.rPr.append(parse_xml(f'<w:lang {nsdecls("w")} w:eastAsia="zh-CN"/>'))
    normal.paragraph_format.space_after, normal.paragraph_format.line_spacing = Pt(0), 1
    return document


def _table(table: Table) -> str:
    # Widths are in proportion to the text, and more for a column that wraps.
    columns = zip(table.widths(), table.wrapped_columns(), strict=True)
    wanted = [n * 3 // 2 if wraps else n for n, wraps in columns]
    widths, numeric = [_TEXT_WIDTH * width // sum(wanted) for width in wanted], table.numeric_columns()
    size = f'<w:sz w:val="{18 if sum(table.widths()) < 0.8 * PAGE_WIDTH else 16}"/>'  # in half points
    heading_rules = "".join(_RULE.format(side=side, eighths=6) for side in ("top", "bottom"))

    def box(at: int, cell: TableCell, is_header: bool) -> str:
        rules = _RULE.format(side="bottom", eighths=6) if is_header else heading_rules * cell.heads
        span = (
            f'<w:tcW w:w="{sum(widths[at : at + cell.span])}" w:type="dxa"/><w:gridSpan w:val="{cell.span}"/>'
        )
        keep = "<w:keepNext/>" * (cell.heads or len(table.rows) <= _ROWS_KEPT_TOGETHER)
        runs = _run(cell.text, "<w:b/>" * cell.bold + size)
        runs += _run(cell.marks, size + '<w:vertAlign w:val="superscript"/>') * bool(cell.marks)
        return (
            f"<w:tc><w:tcPr>{span}<w:tcBorders>{rules}</w:tcBorders></w:tcPr><w:p><w:pPr>{keep}"
            f'<w:jc w:val="{"center" if numeric[at] else "left"}"/></w:pPr>{runs}</w:p></w:tc>'
        )

    rows = (
        f"<w:tr><w:trPr><w:cantSplit/>{'<w:tblHeader/>' * (line == 0)}</w:trPr>"
        f"{''.join(box(at, cell, line == 0) for at, cell in placed(row))}</w:tr>"
        for line, row in enumerate([[TableCell(name, heads=True) for name in table.header], *table.rows])
    )
    rules = "".join(_RULE.format(side=side, eighths=12) for side in ("top", "bottom"))
    margins = "".join(f'<w:{side} w:w="40" w:type="dxa"/>' for side in ("top", "left", "bottom", "right"))
    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
    return (
        f'<w:tbl {nsdecls("w")}><w:tblPr><w:tblW w:w="5000" w:type="pct"/><w:jc w:val="center"/>'
        f"<w:tblBorders>{rules}</w:tblBorders><w:tblCellMar>{margins}</w:tblCellMar></w:tblPr>"
        f"<w:tblGrid>{grid}</w:tblGrid>{''.join(rows)}</w:tbl>"
    )


def _run(text: str, look: str) -> str:
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{escape(printable(text))}</w:t></w:r>'
