import io
import json
import re
import tomllib
from pathlib import Path
from string import Formatter

import numpy as np
import pytest
import yaml
from rich.console import Console
from studies import run_here, small_study

from featsieve.audit import explanation
from featsieve.audit.explanation import explain
from featsieve.audit.findings import Audit
from featsieve.cli.audit_view import show
from featsieve.datasets import dataset, workers
from featsieve.errors import InputError
from featsieve.workflow.inspection import examine
from featsieve.workflow.planning import make_plan

WORDS = [a + b + c for a in "bcdfghjk" for b in "aeiou" for c in "lmnprst"]


def prose(seed, words=24):
    chosen = np.random.default_rng(seed).choice(WORDS, words)
    return " ".join(chosen[: words // 2]) + "\n" + " ".join(chosen[words // 2 :])


def corpus(mark=lambda i, label: ""):
    return [(mark(i, label) + prose(i), label) for i, label in enumerate("ab" * 40)]


def kinds(audit):
    return [(finding.kind, finding.subject) for finding in audit.findings]


def test_a_clean_corpus_has_no_findings(saved, audit_of):
    assert audit_of(saved(corpus(lambda i, label: f"Date: {i % 7}\n"))).findings == []


def test_repeats_are_counted_after_cleaning(saved, audit_of):
    train = saved([("one", "a"), ("ｏｎｅ ", "a"), ("two", "a"), ("two", "b"), ("", "b"), ("three", "b")])
    test = saved([("three", "a"), ("four", "c")], "test.csv")
    audit = audit_of(None, train=train, test=test, safeguards=False)
    assert (audit.rows, audit.kept, audit.classes) == (8, 3, {"a": 4, "b": 3, "c": 1})
    assert (audit.empty, audit.duplicates, audit.conflicts, audit.overlap) == (1, 1, 2, 1)
    assert audit.examples["overlap"] == ["test:1"]
    assert (audit.lengths.min, audit.lengths.median, audit.lengths.max) == (0, 3, 5)
    assert kinds(audit) == [("safeguards_off", ""), ("copied_test_rows", "test:1"), ("unseen_class", "c")]
    assert audit.unused == {"duplicate": 1, "conflict": 2, "empty": 1, "in_training": 1}
    assert Audit.model_validate_json(audit.model_dump_json()) == audit


@pytest.mark.parametrize(
    ("mark", "kind", "subject"),
    [
        (lambda i, label: f"X-UIDL: {i}\n" * (i % 4 == 0), "leaking_line", "X-UIDL:"),
        (lambda i, label: f"【分 类 号】{ord(label)}\n", "leaking_field", "【分 类 号】"),
        (lambda i, label: f"http://{label}.example.com/{i}\n", "leaking_field", "http://"),
    ],
)
def test_a_leaking_line_is_left_out(saved, audit_of, mark, kind, subject):
    audit = audit_of(saved(corpus(mark)))
    [finding] = audit.findings
    assert (finding.kind, finding.handled) == (kind, True) and finding.subject.startswith(subject)
    assert audit.lengths == audit_of(saved(corpus())).lengths


def test_a_reply_loses_its_mark_and_keeps_its_subject(saved, audit_of):
    def subject(i):
        return prose(500 + i % 10, 8).replace("\n", " ") + "\n" if i % 4 else f"{WORDS[i]} again\n"

    marked = audit_of(saved(corpus(lambda i, label: "Re: " * (label == "a") + subject(i))))
    assert kinds(marked)[0] == ("leaking_line", "Re:") and marked.findings[0].handled
    assert marked.lengths == audit_of(saved(corpus(lambda i, label: subject(i)))).lengths


def test_a_title_loses_only_the_name_that_one_class_gives_it(saved, audit_of):
    marked = audit_of(saved(corpus(lambda i, label: "Title: " * (label == "a") + prose(500 + i, 12) + "\n")))
    assert kinds(marked) == [("leaking_line", "Title:")]
    assert marked.lengths == audit_of(saved(corpus(lambda i, label: prose(500 + i, 12) + "\n"))).lengths


@pytest.mark.parametrize(
    "mark",
    [
        lambda i, label: "好评\n" * (i % 4 == 0),
        lambda i, label: f"Agent: {label * (i % 8 < 6)}\nCustomer: hi\nAgent: ok\n",
    ],
)
def test_what_a_class_says_is_never_removed_unasked(saved, audit_of, mark):
    assert not any(each.handled for each in audit_of(saved(corpus(mark))).findings)


def test_a_text_of_one_line_is_never_a_header(saved, audit_of):
    audit = audit_of(saved([*corpus(lambda i, label: f"Desk: {label}\n"), ("Desk: too small", "a")]))
    assert (kinds(audit), audit.empty, audit.lengths.min) == ([("leaking_field", "Desk:")], 0, 15)


def test_a_trusted_line_stays_in_doubt_and_an_unknown_one_is_refused(saved, audit_of):
    path = saved(corpus(lambda i, label: f"Desk: {label}{i % 3}\n"))
    assert not audit_of(path, trust="Desk:").findings[0].handled
    with pytest.raises(InputError, match="`trust` names 'Dusk:'"):
        audit_of(path, trust="Dusk:")


def test_one_pasted_block_settles_every_doubt(saved, audit_of, tmp_path):
    path = saved(corpus(lambda i, label: {"a": "stamp ", "b": "内部资料 "}[label]))
    audit = audit_of(path, text="text")
    assert {"stamp", "内部资料"} == {finding.subject for finding in audit.findings}
    keys = {"path": str(path)} | yaml.safe_load(explain(audit.findings).settings)
    plan = make_plan({"datasets": {"t": keys}}, tmp_path).datasets["t"]
    assert [each.handled for each in examine(plan.source, plan.text, tmp_path)[0].findings] == [True, True]


@pytest.mark.parametrize(
    ("keys", "grouped"),
    [
        ({}, True),
        ({"group_near_duplicates": False}, False),
        ({"safeguards": False}, False),
        ({"safeguards": False, "group_near_duplicates": True}, True),
    ],
)
def test_near_duplicates_are_grouped_unless_switched_off(saved, audit_of, keys, grouped):
    audit = audit_of(saved([*corpus(), (prose(3) + " extra", "b")]), **keys)
    finding = audit.findings[-1]
    assert (finding.subject, finding.figures) == ("4", {"rows": 1, "other": "81"})
    assert finding.handled == audit.grouped == grouped


def test_test_texts_that_nearly_copy_training_texts_are_counted_and_not_used(saved, audit_of):
    test = [(prose(0), "a"), (prose(1) + "！", "b"), (prose(2) + " two more", "a"), (prose(900), "b")]
    audit = audit_of(None, train=saved(corpus()), test=saved(test, "test.csv"))
    [finding] = audit.findings
    assert (finding.kind, finding.figures, audit.kept) == ("copied_test_rows", {"rows": 3, "tested": 4}, 81)


def test_near_duplicates_do_not_chain_all_groups_into_one(saved, audit_of):
    rows = [(prose(i) if i % 4 else prose(i - 1) + " extra", "ab"[i % 2], i // 4) for i in range(1, 81)]
    audit = audit_of(
        saved(
            {
                "text": [each[0] for each in rows],
                "label": [each[1] for each in rows],
                "case": [each[2] for each in rows],
            }
        ),
        group="case",
    )
    assert [(each.kind, each.handled) for each in audit.findings] == [
        ("near_duplicates", False)
    ] and audit.grouped


def test_a_class_that_is_one_template_is_not_one_group(saved, audit_of):
    notices = [(f"您的验证码是{i}，请在五分钟内使用", "notice") for i in range(40)]
    audit = audit_of(saved([*corpus(), *notices]))
    assert ("templated_texts", "81") in kinds(audit) and audit.near_duplicates < 10


def test_both_languages_word_every_finding_with_the_same_fields():
    wording = tomllib.loads(Path(explanation.__file__).with_name("wording.toml").read_text("utf-8"))
    code = "".join(file.read_text("utf-8") for file in Path(explanation.__file__).parent.glob("*.py"))
    made = set(re.findall(r'(?:Suspect\(|kind ?= ?|_unused\(|count\()"(\w+)"', code)) - {"stable"}  # of sorts
    assert len(made) > 20 and all("found" in wording[kind] for kind in made)
    for section in wording.values():
        for english, chinese in section.values():
            fields = [{each[1] for each in Formatter().parse(text)} - {None} for text in (english, chinese)]
            assert fields[0] - {"n"} == fields[1] - {"n"}, english


def test_garbling_is_reported(tmp_path, audit_of):
    text = "今天的足球比赛非常精彩，观众都很高兴。"
    files = {"spam/1": "不错".encode(), "spam/2": "很好".encode(), "ham/2": text.encode("gbk")}
    files["ham/1"] = "明天有雨，出门记得带伞。".encode() + b"\xff"
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    assert kinds(audit_of(tmp_path)) == [
        ("undecodable", "ham/1"),
        ("mixed_encodings", "utf-8"),
    ]


@pytest.mark.slow
def test_inspect_in_workers_and_a_run_give_the_same_audit(saved, audit_of, monkeypatch, tmp_path):
    path = saved([*corpus(lambda i, label: f"Desk: {label}\n"), (prose(3) + " extra", "b")])
    paths = run_here(tmp_path, small_study(datasets={"t": str(path)}), "results/data/t/audit.json")
    expected = Audit.model_validate_json(paths.of("t").audit.read_bytes())
    monkeypatch.setattr(dataset, "BATCH_CHARACTERS", 1000)
    monkeypatch.setattr(workers, "_worker_count", lambda: 2)
    assert audit_of(path) == expected and len(expected.findings) == 2


def test_a_table_shows_types_missing_cells_and_equal_rows(saved, audit_of):
    table = {"x": [1, 1, None, None, 2, 1], "c": [*"uuvvu", None], "k": 7, "label": list("aaabbb")}
    audit = audit_of(saved(table))
    assert json.loads(audit.model_dump_json())["columns"] == {
        "x": "numeric",
        "c": "categorical",
        "k": "numeric",
    }
    assert (audit.missing, audit.constant_columns) == ({"x": 2, "c": 1}, ["k"])
    assert (audit.duplicates, audit.conflicts, audit.kept, audit.findings) == (1, 2, 6, [])


def test_users_text_is_shown_as_text(saved, audit_of):
    output = io.StringIO()
    rows = corpus(lambda i, label: "[/bold] desk\n" * (i % 4 == 0))
    show(
        audit_of(saved([(text, f"[red]{label}\x1b[2J") for text, label in rows])),
        Console(file=output, width=200),
    )
    assert "[red]a [2J (40)" in output.getvalue()
    assert "The line [/bold] is in 50%" in output.getvalue()


@pytest.mark.slow
def test_raw_fudan_points_at_its_classification_lines(real_data, audit_of):
    audit = audit_of(real_data / "fudan20/fudan20_answer.tar.xz", encoding="gbk", max_per_class=40)
    assert {"【分 类 号】", "【分 类 名】"} <= {finding.subject for finding in audit.findings}


def test_a_leak_among_several_labels_is_named_by_the_label_alone(saved, audit_of):
    rows = corpus(lambda i, label: "Title: " * (label == "a") + prose(500 + i, 12) + "\n")
    with_a_third = [(text, label + "|c" * (at % 5 < 4)) for at, (text, label) in enumerate(rows)]
    [finding] = audit_of(saved(with_a_third), target="labels").findings
    assert finding.figures["label"] == "a"
