"""Tables for LaTeX."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from featsieve.reporting.table import Table, TableCell, captions, printable
from featsieve.reporting.words import Words

PACKAGES = r"% Needs \usepackage{booktabs,threeparttable,tabularx,adjustbox}, and ctex for Chinese." + "\n"
"""The first line of a table that goes into the user's own document."""
# TeX's text font lacks these, so they are set as mathematics.
_COMMANDS = {
    "αβγδεζηθικλμ": "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu",
    "νξπρστυφχψω": "nu xi pi rho sigma tau upsilon varphi chi psi omega",
    "ΓΔΘΛΞΠΣΦΨΩ": "Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega",
    "↑↓→×≤≥≠≈∞∑√∩∪": "uparrow downarrow rightarrow times leq geq neq approx infty sum surd cap cup",
}
_SYMBOLS = {
    **dict(zip("−′<>|", "-'<>|", strict=True)),
    **{a: f"\\{b}" for signs, names in _COMMANDS.items() for a, b in zip(signs, names.split(), strict=True)},
    **{letter: f"{{}}^{digit}" for digit, letter in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
    **{letter: f"{{}}_{digit}" for digit, letter in enumerate("₀₁₂₃₄₅₆₇₈₉")},
}
_ESCAPES = str.maketrans(
    {
        **{character: f"\\{character}" for character in "#$%&_{}"},
        # After the end of a row, LaTeX would take [ and * as its options. The others form ligatures.
        **{character: f"{{{character}}}" for character in "[]*"},
        **{character: f"${{{command}}}$" for character, command in _SYMBOLS.items()},
        "-": "-{}",
        "`": r"\textasciigrave{}",
        "'": "{'}",
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "±": r"$\pm$",
        "\N{NO-BREAK SPACE}": "~",
    }
)
_CHINESE = re.compile(r"[\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff]")
_RARE_CHARACTERS = r"""% TeX's own Chinese font lacks rare characters.
\IfFontExistsTF{Noto Serif CJK SC}{\setCJKmainfont{Noto Serif CJK SC}}{}
"""
_PREAMBLE = r"""\usepackage[margin=2cm]{geometry}
\usepackage{booktabs,threeparttable,tabularx,adjustbox,float}
\floatplacement{table}{H}
\setlength{\belowcaptionskip}{6pt}
"""


def write_document(path: Path, tables: Mapping[str, Table], words: Words) -> None:
    body = "\n".join(source(table, name, words) for name, table in tables.items()) or r"\null"
    head = "% !TeX program = xelatex\n\\documentclass[a4paper]{article}\n"
    if _CHINESE.search(body):
        head += "\\usepackage{ctex}\n" if words.language == "zh" else "\\usepackage[scheme=plain]{ctex}\n"
        head += _RARE_CHARACTERS
    path.write_text(f"{head}{_PREAMBLE}\\begin{{document}}\n\n{body}\n\\end{{document}}\n", encoding="utf-8")


def escape(text: str) -> str:
    return re.sub(r"-\{\}(?!-)", "-", printable(text).translate(_ESCAPES))


def source(table: Table, name: str, words: Words) -> str:
    """One table's LaTeX, labelled tab:`name`."""
    pieces = table.pieces(words("label.continued", caption=table.caption), by_rows=True)
    lines = (line for at, piece in enumerate(pieces) for line in _float(piece, "" if at else name, words))
    return "\n".join(lines) + "\n"


def _float(table: Table, name: str, words: Words) -> Iterator[str]:
    """The lines of one float. Without a name, it continues the table before it, under the same number."""
    wrapped = table.wrapped_columns()
    columns = "".join(
        r">{\raggedright\arraybackslash}X" if wraps else "c" if numeric else "l"
        for wraps, numeric in zip(wrapped, table.numeric_columns(), strict=True)
    )
    yield r"\begin{table}"
    yield r"\centering" if name else r"\centering\addtocounter{table}{-1}"
    yield rf"\caption{{{escape(table.caption)}}}" + (rf"\label{{tab:{name}}}" if name else "")
    for label, caption in captions(table, r"\thetable{}", words)[1:]:
        yield rf"{{{label} {escape(caption)}\par\medskip}}"
    yield r"\small\begin{adjustbox}{max width=\linewidth}\begin{threeparttable}"
    if any(wrapped):
        yield rf"\begin{{tabularx}}{{\linewidth}}{{{columns}}}"
    else:
        yield rf"\begin{{tabular}}{{{columns}}}"
    yield r"\toprule"
    yield " & ".join(map(escape, table.header)) + r" \\"
    yield r"\midrule"
    for row in table.rows:  # the braces keep a rule from reading a label in brackets as its option
        yield re.sub(r"^\(", "{(}", " & ".join(map(_cell, row))) + r" \\"
    yield r"\bottomrule"
    yield r"\end{tabularx}" if any(wrapped) else r"\end{tabular}"
    if note := escape(table.note(words)):
        yield rf"\begin{{tablenotes}}[para,flushleft]\footnotesize\raggedright {note}\end{{tablenotes}}"
    yield r"\end{threeparttable}\end{adjustbox}"
    yield r"\end{table}"


def _cell(cell: TableCell) -> str:
    text = rf"\textbf{{{escape(cell.text)}}}" if cell.bold else escape(cell.text)
    if cell.marks:  # they take no width, so that the numbers stay in line
        text += rf"\rlap{{\textsuperscript{{{escape(cell.marks)}}}}}"
    return rf"\multicolumn{{{cell.span}}}{{c}}{{{text}}}" if cell.span > 1 else text
