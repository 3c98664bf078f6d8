"""The page in Chromium: at a desk, on a phone and on paper."""

import re
import shutil
import subprocess
from contextlib import ExitStack

import pytest

pytestmark = pytest.mark.slow
QUIET = "gpu quic background-networking component-update sync"


@pytest.fixture
def opened(program, tmp_path):
    """Opens a study's page alone in a folder, as if mailed. It must fetch nothing and log nothing.

    The browser starts only then, since Snakemake cannot run inside its event loop.
    """
    playwright, chromium = pytest.importorskip("playwright.sync_api"), program("chromium")
    flags = ["--no-first-run", *(f"--disable-{each}" for each in QUIET.split())]
    file, errors, requests = tmp_path / "mailed.html", [], []

    def open_page(study):
        shutil.copyfile(study.results / "report.html", file)
        browser = stack.enter_context(playwright.sync_playwright()).chromium.launch(
            executable_path=chromium, args=flags
        )
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda message: errors.append(message.text))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(file.as_uri())
        return page

    with ExitStack() as stack:
        yield open_page
    assert (errors, requests) == ([], [file.as_uri()])


def selectors_in(table):
    names = table.locator("tbody tr:visible th").all_text_contents()
    return [name.split()[0] for name in names if name != "Guessing"]


def test_the_first_screen_holds_the_answer_its_features_and_the_curve(opened, table_study):
    page = opened(table_study(export={"selector": "fisher"}, k=[1, 2, 5]).run())
    for part in (".headline", ".expectation", ".features", ".curve img"):
        box = page.locator(f"#answer {part}").bounding_box()
        assert box["y"] + box["height"] <= 800, part


def test_the_first_screen_holds_every_data_sets_answer(opened, study):
    boxes = [each.bounding_box() for each in opened(study).locator("#overview dd").all()]
    assert len(boxes) == 3 and boxes[-1]["y"] + boxes[-1]["height"] <= 800


def test_tables_sort_filter_and_fold(opened, study):
    page = opened(study)
    table = page.locator("#scores-news table").first
    scores = study.csv("scores").query("dataset == 'news' and (k == 10 or selector == 'all')")
    ranked = scores.groupby("selector")["macro_f1"].mean().sort_values(ascending=False).index.tolist()
    table.get_by_role("button", name="k = 10").click()
    assert selectors_in(table) == ranked
    table.get_by_role("button", name="k = 10").click()
    assert selectors_in(table) == ranked[::-1]

    page.fill("#filter", "CHI, rand")
    assert sorted(selectors_in(table)) == ["chi", "random"]
    assert not page.is_visible("#no-match")
    page.fill("#filter", "CHI")
    assert page.locator("#scores-held .no-rows").first.is_visible()
    assert page.locator("#scores-held thead:visible").count() == 0
    page.fill("#filter", "svm")
    assert page.is_visible("#no-match")
    assert len(selectors_in(table)) == 4

    page.click("#fold")
    assert page.locator("section[id^=dataset] table:visible").count() == 0
    page.click("#unfold")
    assert page.locator("img:visible").count() == 3 * 4 + 1  # only an exported model has `effects`
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")


def test_a_table_is_copied_for_word_and_as_latex(opened, study):
    page = opened(study)
    page.evaluate("""document.getElementById("filter").addEventListener("paste", ({clipboardData}) => {
        window.pasted = [clipboardData.getData("text/html"), clipboardData.getData("text/plain")];
    })""")

    def pasted(kind):
        page.click("#unfold")
        page.locator(f'[id="classes-表_1"] [data-copy={kind}]').first.click()
        page.press("#filter", "Control+V")
        return page.evaluate("window.pasted")

    html, plain = pasted("word")
    assert "<table" in html and "&lt;b&gt;体育&lt;/b&gt;" in html and "<button" not in html
    assert html.count("text-align:") == html.count("</td>") + html.count("</th>") and "border-top" in html
    assert "\n'=1+1\t" in plain
    assert pasted("latex")[1] == (study.results / "tables/表_1/classes.tex").read_text(encoding="utf-8")

    page.fill("#filter", "chi, df")
    page.locator("#scores-news thead th").first.dblclick()  # from Z to A
    page.locator("#scores-news [data-copy=latex]").first.click()
    page.press("#filter", "Control+V")
    source = page.evaluate("window.pasted")[1]
    assert re.findall(r"^(\w+) &", source, re.MULTILINE) == ["Selector", "df", "chi"] and "booktabs" in source


def test_on_a_phone_nothing_overflows_and_small_type_stays_legible(opened, chinese):
    page = opened(chinese)
    page.set_viewport_size({"width": 390, "height": 800})
    page.click("#unfold")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    table = page.locator('[id="columns-表_1"] .table').first
    table.locator(".hint").wait_for()
    assert table.locator("tbody th").first.bounding_box()["width"] < 390 * 0.4
    # Pictures have 300 dots an inch, so at 0.3 pixels a dot their 8-point type is 10 pixels high.
    assert page.evaluate("[...document.images].every(image => image.width >= 0.3 * image.naturalWidth)")
    page.locator("footer").scroll_into_view_if_needed()
    page.click("#top-link")
    page.wait_for_function("scrollY === 0")


def test_only_a_table_that_is_cut_short_says_that_it_scrolls(opened, study):
    page = opened(study)
    page.click("#unfold")
    figure = page.locator("#columns-held .table").first
    assert not figure.locator(".hint").is_visible()
    figure.locator(".scroll").evaluate("box => box.style.maxHeight = '40px'")
    figure.get_by_text("Scroll inside the table").wait_for()


def test_paper_gets_every_column_row_and_folded_part(opened, study, table_study, program, tmp_path):
    news = study.config["datasets"]["news"] | {"path": str(study.folder / "b.csv"), "k": [*range(2, 26, 2)]}
    wide = table_study().run(datasets={"news": news})
    page = opened(wide)
    page.fill("#filter", "chi")
    page.pdf(path=(pdf := tmp_path / "page.pdf"), format="A4")
    text = subprocess.check_output([program("pdftotext"), "-layout", pdf, "-"], text=True, encoding="utf-8")
    means = wide.csv("scores").query("selector == 'df'").groupby("k")["macro_f1"].agg(["mean", "std"]) * 100
    assert len(means) == 12
    assert all(f"{mean:.2f} ± {sd:.2f}" in " ".join(text.split()) for mean, sd in means.to_numpy())
    assert "Leading terms of each class" in text

    page.emulate_media(media="print")
    page.set_viewport_size({"width": 680, "height": 800})  # A4 less its margins
    page.evaluate("document.getElementById('unfold').click()")
    assert page.evaluate("document.documentElement.scrollWidth") <= 680
