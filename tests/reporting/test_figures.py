import subprocess
import warnings

import numpy as np
import pandas as pd
import pytest
from matplotlib.font_manager import findfont, fontManager
from matplotlib.ft2font import FT2Font, LoadFlags
from noto_cjk_sans_otc import FONT_PATH
from PIL import Image

from featsieve.config.paths import Paths
from featsieve.config.study import ReportSettings
from featsieve.config.variants import Sweep, Titles
from featsieve.evaluation.choice import Cell, Choice
from featsieve.reporting.contents import Exhibit
from featsieve.reporting.figures.canvas import house_style, notice, pixels
from featsieve.reporting.figures.drawing import draw
from featsieve.reporting.figures.ranks import alike
from featsieve.reporting.figures.series import style_of
from featsieve.reporting.figures.truetype import write_truetype
from featsieve.reporting.summary import (
    BestValue,
    CellResult,
    Selector,
    Summary,
    SweepScores,
    highest,
    read_summary,
)
from featsieve.reporting.words import Words

SCORES = {"ig": (90, 92), "chi": (89, 93), "mi": (20, 40), "random": (10, 30)}


def made_up(scores=SCORES, **fields):
    """A summary with these percentages at 100 and at 1,000 features."""
    results = {
        name: [
            CellResult(
                cell=Cell(selector=name, classifier="svm", k=k), n_features=k, score=score / 100, sd=0.01
            )
            for k, score in zip((100, 1000), pair, strict=True)
        ]
        for name, pair in scores.items()
    }
    selectors = {
        name: Selector.model_construct(method=name, components=False, best=highest(own))
        for name, own in results.items()
    }
    every = [each for own in results.values() for each in own]
    known = {"dataset": "d", "metric": "macro_f1", "n_splits": 5, "featured": highest(every)}
    known["choice"] = Choice(cell=None, rule="best", metric="macro_f1")
    return Summary.model_construct(results=every, selectors=selectors, **known | fields)


def with_sweep(values):
    """ichi is swept over these values, and scores best at the last."""
    runs = {f"ichi-{value}": (value,) for value in values}
    summary = made_up({run: (94 + n / 10, 95 + n / 10) for n, run in enumerate(runs)} | SCORES)
    sweep = Sweep(
        name="ichi",
        title="ICHI",
        role="selector",
        options=["alpha"],
        symbols=["α"],
        members=runs,
        main=next(iter(runs)),
    )
    results = {run: [each for each in summary.results if each.cell.selector == run] for run in runs}
    best = BestValue(run=[*runs][-1], score=0.95, optimism=0)
    summary.sweeps = [SweepScores(sweep=sweep, partner="svm", results=results, best=best)]
    return summary


def drawn(summary, kind="curves", subject="", language="en", **settings):
    with house_style():
        exhibit = Exhibit(kind, summary.dataset, subject)
        return draw(exhibit, {summary.dataset: summary}, Words(language), ReportSettings(**settings)).figure


def legend(figure):
    return [text.get_text() for text in figure.legends[0].get_texts() if "±" not in text.get_text()]


def test_the_curves_and_their_csv_file_hold_the_mean_scores(study):
    scores = study.csv("scores").query("dataset == 'news' and selector == 'chi'")
    means = (100 * scores.groupby("k")["macro_f1"].mean()).reset_index().to_numpy()
    axes = drawn(read_summary(Paths(study.results, "news").summary)).axes[0]
    assert axes.lines[0].get_xydata() == pytest.approx(means)
    assert axes.lines[0].get_transform() == axes.transData
    data = pd.read_csv(study.results / "figures/news/curves.csv").query("selector == 'chi'")
    assert data[["k", "macro_f1"]].to_numpy() == pytest.approx(means)


def test_a_second_metric_has_its_curves_with_lettered_panels_and_the_band_in_the_legend(paper):
    summary = read_summary(Paths(paper.results, "news").summary)
    summary.sweeps = []  # so that both classifiers have a panel
    figure = drawn(summary, subject="mcc", selectors=["chi"], focus="chi")
    scores = paper.csv("scores").query("selector == 'chi' and classifier == 'nb_weighting_tfidf'")
    assert figure.axes[0].lines[0].get_ydata() == pytest.approx(100 * scores.groupby("k")["mcc"].mean())
    assert [axes.get_title("left") for axes in figure.axes] == ["A", "B"]
    assert figure.legends[0].get_texts()[-1].get_text() == "± 1 SD"
    assert "MCC against" in paper.page().css_first("#scores-news").text()


def test_the_ring_marks_the_recommended_model(table_study):
    study = table_study(
        k=[1, 2, 4], classifiers=["svm", "nb"], export={"selector": "fisher", "classifier": "nb", "k": 2}
    ).run()
    [axes] = drawn(read_summary(Paths(study.results, "d0").summary), "choice").axes
    mean = (
        study.csv("scores").query("selector == 'fisher' and classifier == 'nb' and k == 2")["macro_f1"].mean()
    )
    assert axes.lines[-1].get_xydata().tolist() == [[2, pytest.approx(100 * mean)]]
    assert study.page().css_first("#answer .curve img")


def test_stragglers_do_not_stretch_the_axis_and_are_marked():
    figure = drawn(made_up())
    low, high = figure.axes[0].get_ylim()
    assert 88 < low < 89 and 93 < high < 95
    assert legend(figure) == ["ig", "chi", "mi ↓", "random ↓"]


def test_the_selectors_that_a_study_names_are_shown_whole_and_alone():
    figure = drawn(made_up(), selectors=["mi", "ig"], curves=1)
    assert legend(figure) == ["mi", "ig"]
    assert figure.axes[0].get_ylim()[0] < 20


def test_selectors_past_the_limit_share_one_entry_in_the_legend():
    assert legend(drawn(made_up(), curves=1)) == ["chi", "random ↓", "2 more"]


def test_a_sweep_leaves_room_for_the_rivals():
    assert legend(drawn(with_sweep(range(12)), focus="ichi"))[:3] == ["ichi-11", "ig", "chi"]


def test_the_legend_has_titles_in_the_studys_language():
    summary = made_up(titles=Titles(selectors={"chi": "CHI+词频"}))
    assert legend(drawn(summary, language="zh")) == ["ig", "CHI+词频", "mi ↓", "随机选择 ↓"]


@pytest.mark.parametrize(
    ("values", "positions"),
    [([0, 0.25, 1], [0, 0.25, 1]), ([0.01, 0.1, 1], [0, 1, 2]), (["max", "sum", "avg"], [0, 1, 2])],
)
def test_a_sweep_has_a_line_for_each_size(values, positions):
    figure = drawn(with_sweep(values), "sweep", "ichi")
    axes = figure.axes[0]
    assert legend(figure) == ["k = 100", "k = 1000"]
    assert axes.lines[1].get_xydata() == pytest.approx(np.column_stack([positions, [95, 95.1, 95.2]]))
    assert [label.get_text() for label in axes.get_xticklabels()] == [str(each) for each in values]


@pytest.mark.parametrize("kind", ["curves", "time", "confusion"])
def test_black_and_white_in_one_column(study, kind):
    summary = read_summary(Paths(study.results, "表_1").summary)
    with house_style():
        figure = drawn(summary, kind, color=False, width="column", score_range=(10, 100))
        picture = np.array(pixels(figure))
    assert np.ptp(picture, axis=2).max() == 0
    assert picture.shape[1] <= 1050
    assert kind == "confusion" or figure.axes[0].get_ylim() == (10, 100)


def test_series_differ_without_their_colours():
    assert len({(style_of(n)["marker"], style_of(n)["linestyle"]) for n in range(30)}) == 30


def test_a_png_has_300_dots_an_inch(study):
    with Image.open(study.results / "figures/news/curves.png") as image:
        assert (round(image.info["dpi"][0]), image.width) == (300, 1050)


@pytest.mark.slow
def test_a_pdf_holds_labels_as_they_are_with_its_fonts_embedded(chinese, awkward, program):
    pdf = chinese.results / "figures/表_1/confusion.pdf"
    text = subprocess.check_output([program("pdftotext"), "-raw", pdf, "-"], text=True)
    assert all(label.replace(" ", "") in "".join(text.split()) for label in [*awkward[0], "真实类别"])
    fonts = subprocess.run([program("pdffonts"), pdf], capture_output=True, text=True)
    assert not fonts.stderr
    listed = fonts.stdout.splitlines()[2:]
    assert listed and all("TrueType" in line and line.split()[-5] == "yes" for line in listed)


def test_the_truetype_copy_has_the_shapes_of_the_original(tmp_path):
    def ink(font, character):
        font.set_size(100, 72)
        font.set_text(character, flags=LoadFlags.NO_HINTING)
        font.draw_glyphs_to_bitmap()
        return np.array(font.get_image()) / 255

    latin, chinese = FT2Font(findfont("STIXGeneral")), FT2Font(str(FONT_PATH), face_index=2)
    write_truetype(tmp_path / "copy.ttf", [latin, chinese], "体（圆 gα😀")
    copy = FT2Font(str(tmp_path / "copy.ttf"))
    assert set(copy.get_charmap()) == set(map(ord, "体（圆 gα"))
    for original, characters in ((chinese, "体（圆"), (latin, "gα")):
        for character in characters:
            assert np.abs(ink(copy, character) - ink(original, character)).max() < 0.3


def test_chinese_is_drawn_without_any_system_font(monkeypatch):
    monkeypatch.setattr(
        fontManager, "ttflist", [font for font in fontManager.ttflist if "mpl-data" in font.fname]
    )
    fontManager._findfont_cached.cache_clear()
    pictures = []
    with house_style(), warnings.catch_warnings(action="error"):
        for text in ("体育", "财经"):
            pictures.append(np.array(pixels(notice(text))))
    assert not np.array_equal(*pictures)


def test_bars_join_the_longest_runs_closer_than_the_critical_difference():
    assert alike(np.array([1.0, 1.5, 1.8, 2.5, 4.0]), 1.0) == [(0, 2), (2, 3)]
