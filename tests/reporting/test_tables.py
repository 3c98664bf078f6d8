import re
import subprocess
import zipfile

import numpy as np
import pytest
from docx import Document
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook
from scipy import stats

from featsieve.evaluation.choice import Cell
from featsieve.evaluation.statistics import Difference, PairedTest
from featsieve.reporting.contents import Exhibit
from featsieve.reporting.formats import latex, markdown, spreadsheet, word, workbook
from featsieve.reporting.scoring import Comparer
from featsieve.reporting.summary import CellResult
from featsieve.reporting.table import PAGE_LINES, PAGE_WIDTH, Table, TableCell
from featsieve.reporting.words import Words

TEXTS = ["(a) b", "[1]", "*x", r"\input{no}", "50% & $5 #1", "a_b^c~d", "a--b", "<i>x</i>|y", "=1+1", "体育"]
AWKWARD = Table(
    "C & <c>", ["=h", "n"], [[TableCell(text), TableCell("1.50", 1.5)] for text in [*TEXTS, "nul\0\n."]]
)
ENGLISH = Words("en")


def compiled(source, program):
    command = [program("xelatex"), "-halt-on-error", "-interaction=batchmode", source.name]
    done = subprocess.run(command, cwd=source.parent, capture_output=True)
    log = source.with_suffix(".log").read_text(errors="replace")
    assert done.returncode == 0, log[-2000:]
    assert not re.findall("Missing character.*|Overfull.*", log)
    return subprocess.check_output(
        [program("pdftotext"), "-layout", source.with_suffix(".pdf"), "-"], text=True
    )


def test_a_score_table_gives_the_mean_and_sample_deviation_of_the_splits(study):
    splits = (
        100 * study.csv("scores").query("dataset == '表_1' and selector == 'fisher' and k == 2")["macro_f1"]
    )
    shown = study.csv("表_1/scores-nb").set_index("Selector").loc["fisher", ["k = 2", "k = 2 ±"]]
    assert shown.tolist() == [round(splits.mean(), 2), round(splits.std(), 2)]


def test_marks_follow_the_corrected_t_test_with_holm_over_the_comparisons_shown(study):
    scores = study.csv("scores").query("dataset == 'news' and (k == 2 or selector == 'all')")
    by_split = scores.pivot(index="split", columns="selector", values="macro_f1")
    marks, n_marked = study.csv("news/scores-nb").set_index("Selector")["k = 2 *"].fillna(""), 0
    for reference, others, signs in (("chi", ["df", "random"], "*"), ("all", ["chi", "df", "random"], "↑↓")):
        gaps = np.array([by_split[reference] - by_split[other] for other in others])
        p = 2 * stats.t.sf(abs(gaps.mean(axis=1)) / np.sqrt((1 / 5 + 1 / 4) * gaps.var(axis=1, ddof=1)), 4)
        rejected = np.cumprod(np.sort(p) * np.arange(len(p), 0, -1) < 0.05)
        assert [bool(set(marks[others[at]]) & set(signs)) for at in np.argsort(p)] == rejected.tolist()
        n_marked += rejected.sum()
    assert 0 < n_marked < 5


def test_a_score_table_shows_what_guessing_scores(study):
    assert study.csv("held/scores-nb").set_index("Selector").loc["Guessing", "k = 1"] == 50


def test_stability_has_no_empty_interval_and_stays_a_number(study):
    assert "± 0.000" not in (study.results / "tables/tables.md").read_text("utf-8")
    assert study.csv("news/stability").set_index("Selector")["k = 2"].dtype == float


def test_a_spreadsheet_gets_the_spread_and_the_marks_in_columns_of_their_own():
    cells = [TableCell("−0.50 ± 0.25", -0.504, marks="*"), TableCell("< 0.001", 1e-5), TableCell("007")]
    rows = spreadsheet.fields(Table("", ["a", "p", "text"], [cells]))
    assert [[field.content for field in row] for row in rows] == [
        ["a", "a ±", "a *", "p", "text"],
        [-0.504, 0.25, "*", 1e-5, "007"],
    ]


def test_documents_without_a_term_are_counted(study):
    assert study.csv("news/empty").set_index("Selector").loc["chi", "k = 2"] == 50


def test_two_classes_get_auc_ks_and_the_spam_rates(study):
    assert {"AUC", "KS", "NMR", "FAR", "CRR", "MR"} <= set(study.csv("held/best"))
    assert "AUC" not in study.csv("表_1/best")


@given(st.lists(st.integers(1, 40), min_size=1, max_size=30), st.integers(1, 100))
def test_pieces_fit_a_page_and_hold_every_entry_once(widths, n_rows):
    rows = [
        [TableCell(f"r{n}"), *(TableCell("x" * width, n + 1000 * at) for at, width in enumerate(widths))]
        for n in range(n_rows)
    ]
    spanning = [TableCell("all"), TableCell("y", span=len(widths))]
    pieces = Table("c", ["s"] * (len(widths) + 1), [*rows, spanning], ["note"]).pieces("more", by_rows=True)
    assert all(sum(piece.widths()) <= PAGE_WIDTH and len(piece.rows) <= PAGE_LINES for piece in pieces)
    assert all(sum(c.span for c in row) == len(piece.header) for piece in pieces for row in piece.rows)
    values = [
        entry.value for piece in pieces for row in piece.rows for entry in row if entry.value is not None
    ]
    assert sorted(values) == sorted(entry.value for row in rows for entry in row[1:])
    assert [piece.notes for piece in pieces if piece.notes] == [pieces[-1].notes]


@pytest.mark.slow
def test_text_stays_text_in_latex(tmp_path, program):
    latex.write_document(tmp_path / "t.tex", {"表_1/t": AWKWARD}, ENGLISH)
    printed = compiled(tmp_path / "t.tex", program).replace(" ", "")
    assert [text for text in TEXTS if text.replace(" ", "") not in printed] == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("which", "caption"), [("study", "Table 1: Macro-F1"), ("chinese", "宏平均"), ("paper", "CHI+词频")]
)
def test_a_studys_latex_compiles(which, caption, request, tmp_path, program):
    (tmp_path / "t.tex").write_bytes(
        (request.getfixturevalue(which).results / "tables/tables.tex").read_bytes()
    )
    printed = compiled(tmp_path / "t.tex", program)
    assert caption.replace(" ", "") in printed.replace(" ", "")
    assert "足球" in printed


def test_word_gets_three_lines_and_the_text_as_it_is(tmp_path):
    word.write_document(tmp_path / "t.docx", [AWKWARD], [], ENGLISH)
    document = Document(tmp_path / "t.docx")
    (table,) = document.tables
    assert [cell.text for cell in table.columns[0].cells] == ["=h", *TEXTS, "nul  ."]
    assert document.paragraphs[0].text == "Table 1. C & <c>"
    rules = [rule.tag.rpartition("}")[2] for rule in table._tbl.xpath(".//w:tblBorders/* | .//w:tcBorders/*")]
    assert rules == ["top", "bottom"] + ["bottom"] * len(AWKWARD.header)


@pytest.mark.slow
@pytest.mark.parametrize(("which", "text"), [("chinese", "<b>体育</b>"), ("paper", "M&M(α=1)")])
def test_libreoffice_opens_the_word_file(which, text, request, tmp_path, program):
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = [program("soffice"), profile, "--headless", "--convert-to", "txt:Text (encoded):UTF8"]
    document = request.getfixturevalue(which).results / "tables/tables.docx"
    subprocess.run([*command, document], cwd=tmp_path, check=True, timeout=200)
    assert text in (tmp_path / "tables.txt").read_text(encoding="utf-8")


def test_the_word_file_has_a_papers_few_tables_and_figures_with_the_data_sets_together(table_study):
    study = table_study(datasets=3, classifiers=["nb", "svm"], report={"tables": "docx", "figures": []}).run()
    document = Document(study.results / "tables/tables.docx")
    captions = [each.text for each in document.paragraphs if each.text.startswith("Table ")]
    assert len(captions) == 7 and all("each data set" in each for each in captions)
    across, scores = (
        [[cell.text for cell in row.cells] for row in each.rows] for each in document.tables[:2]
    )
    assert across[0] == ["Selector", "d0", "d1", "d2"]
    assert [row[0] for row in scores if row[1] == "k = 1"] == ["d0", "d1", "d2"]
    mean = study.csv("scores").query(
        "dataset == 'd2' and selector == 'fisher' and classifier == 'nb' and k == 1"
    )
    assert scores[-4][1].startswith(f"{100 * mean['macro_f1'].mean():.2f} ±")
    assert len(document.inline_shapes) == 6  # each data set's curves and its ROC curve


def test_a_pair_that_two_tables_test_has_one_verdict():
    a, b, c = (
        CellResult(cell=Cell(selector=name, classifier="x", k=1), n_features=1, score=s)
        for name, s in zip("abc", (0.9, 0.8, 0.89), strict=True)
    )
    test = PairedTest("mcnemar", lambda _, other, __: Difference(0.1, 0.1, 0.03 if other == b.cell else 0.5))
    alone, comparer = Comparer(test), Comparer(test)
    alone.mark([a, b], None)
    assert b.below_best
    [early] = comparer.compare([(a, b)])
    late, _ = comparer.compare([(a, b), (a, c)])
    comparer.mark([a, b], None)
    assert (early.adjusted_p, late.adjusted_p) == (0.06, 0.06)
    assert not (early.significant or late.significant or b.below_best)


def test_a_workbook_has_numbers_as_numbers_and_no_formula(tmp_path):
    workbook.write_document(
        tmp_path / "t.xlsx", {Exhibit("best", "x" * 40 + n): AWKWARD for n in "12"}, ENGLISH
    )
    rows = CalamineWorkbook.from_path(tmp_path / "t.xlsx").get_sheet_by_index(1).to_python()
    assert rows[2 : 2 + len(TEXTS)] == [[text, 1.5] for text in TEXTS]
    with zipfile.ZipFile(tmp_path / "t.xlsx") as book:
        assert b"<f>" not in book.read("xl/worksheets/sheet1.xml")


def test_text_stays_text_in_markdown(tmp_path):
    from markdown_it import MarkdownIt
    from selectolax.lexbor import LexborHTMLParser

    markdown.write_document(tmp_path / "t.md", {"t": AWKWARD}, ENGLISH)
    html = MarkdownIt().enable("table").render((tmp_path / "t.md").read_text(encoding="utf-8"))
    assert [cell.text() for cell in LexborHTMLParser(html).css("td:first-child")][:-1] == TEXTS
