import json
import re
from base64 import b64decode
from string import Formatter

import numpy as np
import pandas as pd
import pytest
import yaml

from featsieve.audit.findings import Audit
from featsieve.datasets.dataset import Occurrences, Reading
from featsieve.evaluation.choice import Cell, Choice, Exported
from featsieve.reporting import data_quality
from featsieve.reporting.answer import Answer
from featsieve.reporting.words import Words, wording
from featsieve.workflow.answer import print_answer
from featsieve.workflow.planning import make_plan


def text(study, selector):
    return study.page().css_first(selector).text()


def fields(template):
    return {field for _, field, _, _ in Formatter().parse(template) if field}


def test_both_languages_have_every_text_with_the_same_fields():
    for key, (en, zh) in wording().items():
        assert fields(en) == fields(zh), key


def test_the_answer_is_the_stored_choice(table_study):
    study = table_study(k=[1, 2, 4], export={"selector": "fisher", "k": 2}).run()
    choice = json.loads((study.results / "data/d0/choice.json").read_text())
    answer = text(study, "#answer")
    assert "Keep 2 features, chosen by fisher, and classify with nb." in answer
    assert f"about {100 * choice['score']:.1f}%" in answer
    assert "significant" not in answer
    mean = study.csv("scores").query("selector == 'fisher' and k == 2")["macro_f1"].mean()
    assert f"{100 * mean:.1f}%" in answer


def test_the_size_of_a_whole_vocabulary_is_not_left_to_contradict_the_tables():
    choice = Choice(
        cell=Cell(selector="all", classifier="svm", k=None), rule="best", metric="macro_f1", n_features=75
    )
    answer = Answer(choice, Exported(features=[("w", None)] * 87), Words("en"), "all")
    assert "Keep all 87" in answer.headline and "The tables give its size as 75" in answer.sentences()[1]


def test_a_figure_can_be_saved_as_the_vector_file_beside_the_page(study):
    link = study.page().css_first('a[download="news-confusion.pdf"]').attributes["href"]
    assert b64decode(link.partition(",")[2]) == (study.results / "figures/news/confusion.pdf").read_bytes()


def test_page_terminal_and_card_give_one_answer_with_the_models_own_features_and_errors(table_study, capsys):
    study = table_study(rows=60, export={"selector": "fisher", "k": 2}, language="zh").run()
    folder, page = study.results / "models/d0", study.page()
    listed = pd.read_csv(folder / "features.csv")["feature"].str.removeprefix("'").tolist()
    assert [each.text() for each in page.css("#answer .features li")] == listed

    print_answer(make_plan(study.config, study.folder))
    terminal, card = capsys.readouterr().out, (folder / "model_card.md").read_text(encoding="utf-8")
    headline, score = page.css_first(".headline").text(), page.css_first(".expectation").text().split("。")[0]
    for output in (terminal, card, page.css_first("main").text()):
        assert headline in output and score in output
        prose = re.sub(r"```.*?```", "", output.replace(str(study.folder), ""), flags=re.DOTALL)
        assert not re.findall(r"(?<![-a-z])(?:the|of|is|and|with|all|random)(?![-a-z])", prose)

    errors = pd.read_csv(folder / "errors.csv", dtype=str)
    shown = {each.text() for each in page.css("#errors-d0 dt")}
    assert shown and shown <= set(errors["id"])
    excerpt = page.css_first("#errors-d0 dd").text()
    assert page.css_first("#excerpts")
    private = study.run(report=study.config["report"] | {"excerpts": False}).page()
    assert not private.css("#excerpts, #errors-d0") and excerpt not in private.text()


@pytest.mark.parametrize(
    ("dataset", "said"),
    [
        ("表_1", "refuse refused the data"),
        ("表_1", "too <few> rows"),
        ("表_1", "df does not apply"),
        ("表_1", "reconstructed method"),
        ("表_1", "It outputs components"),
        ("held", "WoE"),
        ("表_1", "stratified 5-fold cross-validation with seed 0"),
        ("held", "The positive class is “yes”"),
        ("held", "about 50 of the 120 training rows"),
        ("held", "McNemar"),
        ("held", "while the tables count only the test part"),
        ("held", "the larger of its adjusted p-values"),
        ("news", "38 terms"),
        ("held", "120 training and 80 test rows"),
    ],
)
def test_what_qualifies_a_result_is_on_the_page(study, dataset, said):
    assert said in text(study, f'[id="dataset-{dataset}"]')


def test_a_chinese_page_says_in_chinese_why_a_selector_does_not_apply(chinese):
    assert "df 只适用于词频。" in text(chinese, '[id="left_out-表_1"]')


def test_names_stay_text(study, awkward):
    page = study.page()
    assert (len(page.css("script")), page.css_first("h1").text()) == (1, "<i>T</i>")
    assert all(name in page.css_first("main").text() for name in [*awkward[0], *awkward[1][:2]])


def test_provenance_has_the_resolved_study_the_digest_and_the_versions(study):
    record = json.loads((study.results / "provenance.json").read_text(encoding="utf-8"))
    news = record["datasets"]["news"]
    assert news["digest"] == json.loads((study.results / "data/news/reading.json").read_bytes())["digest"]
    assert (news["evaluation"]["seed"], news["text"]["min_df"], news["k"]) == (0, 2, [2, 10])
    assert record["versions"]["numpy"] == np.__version__
    assert record["versions"]["lightgbm"] == pytest.importorskip("lightgbm").__version__
    assert record["cpu"] == pytest.importorskip("llvmlite.binding").get_host_cpu_name()


def test_a_leak_is_flagged_beside_the_answer_in_either_language(table_study):
    study = table_study(rows=60)
    file = study.folder / "0.csv"
    header, *rows = file.read_text(encoding="utf-8").splitlines()
    file.write_text(
        "\n".join([f"outcome,{header}", *(f"{row[-1]}x,{row}" for row in rows)]), encoding="utf-8"
    )
    study.config["datasets"]["d0"]["safeguards"] = False
    assert "The safeguards are off" in text(study.run(), "#answer .warning")
    assert "The column outcome gives the answer away" in text(study, "#dataset-d0")
    assert yaml.safe_load(text(study, "#dataset-d0 pre")) == {"ignore": ["outcome"]}
    assert "列 outcome 泄露了答案" in text(study.run(language="zh"), "#dataset-d0")


@pytest.mark.parametrize(
    ("config", "said"),
    [
        ({"selectors": ["mine.py:refuse"], "baselines": False}, "no selector gave a result"),
        ({"selectors": ["mine.py:refuse"]}, "Keep all 6 features"),
        ({"baselines": False, "k": [2]}, "not compared with keeping all features"),
        ({"selectors": ["all"], "baselines": False}, "Keep all 6 features, and classify with nb"),
        ({"selectors": ["pca"], "baselines": False}, "from pca, and classify"),
        ({"k": [2, 3], "export": {"max_features": 1}}, "more features than export.max_features"),
        ({"evaluation": {"test_size": 0.3}}, "paired bootstrap"),
        ({"evaluation": {"repeats": 50, "folds": 2}, "baselines": False, "k": [1]}, "over 100 splits"),
        ({"labels": [f"c{n}" for n in range(40)], "rows": 5, "k": [9]}, "200 rows in 40 classes"),
        ({"selectors": ["cfs_ga"]}, "The best fitness in each generation"),
        ({"datasets": 5, "evaluation": {"folds": 2}, "report": {"figures": []}}, "Friedman"),
    ],
)
def test_unusual_studies_give_a_sound_page(table_study, config, said):
    page = text(table_study(**config).run(), "main")
    assert said in page
    assert not {"nan", "None", "inf", "nan%"} & set(page.split())


def test_what_was_skipped_is_said_without_backticks():
    reading = Reading()
    reading.skip("over_cap", "a/1.txt")
    audit = Audit(kind="text", rows=2, classes={"a": 1, "b": 1}, kept=2, reading=reading)
    assert (
        dict(data_quality.facts(audit, Words("en")))["Skipped"] == "beyond max_per_class (1), such as a/1.txt"
    )


def test_labels_that_were_spelt_another_way_are_among_the_facts():
    reading = Reading(respelled={"yes": Occurrences(count=3, examples=["Yes", "YES", "Yes"])})
    audit = Audit(kind="table", rows=9, classes={"yes": 5, "no": 4}, kept=9, reading=reading)
    facts = dict(data_quality.facts(audit, Words("en")))
    assert facts["Labels spelt another way"] == "“Yes”, “YES” in 3 rows, read as yes"


@pytest.mark.parametrize(("dropped", "is_explained"), [(3, False), (4, True)])
def test_two_counts_of_copies_are_explained_if_they_differ(dropped, is_explained):
    counts = {"rows": 9, "kept": 9 - dropped, "duplicates": 3, "unused": {"duplicate": dropped}}
    audit = Audit(kind="text", classes={"a": 5, "b": 4}, reading=Reading(), **counts)
    assert ("Copies and duplicates" in dict(data_quality.facts(audit, Words("en")))) == is_explained


@pytest.mark.parametrize(("credit", "is_said"), [("", True), ("A. Author", False)])
def test_the_answer_names_skipped_files_unless_the_catalog_knows_the_layout(credit, is_said):
    reading = Reading(credit=credit, skipped={"not_a_document": Occurrences(count=1, examples=["a.py"])})
    audit = Audit(kind="text", rows=9, classes={"a": 5, "b": 4}, kept=9, reading=reading)
    assert ("a.py" in "".join(data_quality.how_it_was_read(audit, Words("en")))) == is_said


def test_the_terms_of_a_selector_are_under_its_title(paper):
    assert "CHI+词频" in [each.text() for each in paper.page().css("details[data-selector] > summary")]
