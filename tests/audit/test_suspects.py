"""Each kind of leak on a small table or corpus, beside the honest data that looks most like it."""

import numpy as np
import pandas as pd
import pytest

from featsieve.audit.explanation import explain, question
from featsieve.audit.grouping import agreement
from featsieve.audit.probe import Probe
from featsieve.audit.suspect import Suspect
from featsieve.audit.truth import Truth
from featsieve.reporting.data_quality import how_it_was_read
from featsieve.reporting.words import Words

WORDS = [chr(0x4E00 + 2 * i) + chr(0x4E01 + 2 * i) for i in range(400)]


@pytest.fixture
def random():
    return np.random.default_rng(0)


def noise(random, n=300, width=4, share=0.5):
    table = pd.DataFrame(random.normal(size=(n, width)).round(3)).add_prefix("x")
    return table.assign(label=(random.random(n) < share) * 1)


def visits(random, spread, width=6):
    """80 subjects with four rows each, in no order of rows."""
    table = noise(random, 80, width).iloc[np.arange(320) // 4].reset_index(names="subject")
    table.iloc[:, 1:-1] += random.normal(0, spread, (320, width)).round(3)
    return table


def sentences(random, n=300, length=12):
    return pd.DataFrame(
        {"text": ["".join(random.choice(WORDS, length)) for _ in range(n)], "label": np.arange(n) % 2}
    )


@pytest.fixture
def asked(saved, audit_of):
    def asked(table, **keys):
        findings = audit_of(saved(table), label="label", **keys).findings
        return [(each.kind, each.subject) for each in findings if each.asked]

    return asked


def kinds(findings):
    return {kind for kind, _ in findings}


def test_agreement_is_kappa_between_the_rows_of_a_group():
    groups, classes = np.arange(40) // 2, np.arange(40) // 2 % 2
    assert agreement(groups, classes) == 1
    classes[[0, 2]] = 1, 0  # two of twenty pairs disagree, where chance would give ten
    assert agreement(groups, classes) == pytest.approx(0.8)
    assert agreement(groups[:8], np.arange(8) // 2 % 2) == 0  # four pairs can agree by luck


def test_the_probe_scores_as_scikit_learn_does(random):
    from sklearn.metrics import f1_score, r2_score

    y, predicted, weights = random.integers(3, size=50), random.integers(3, size=50), random.random(50)
    assert Truth(y).score(predicted, weights)[0] == pytest.approx(
        f1_score(y, predicted, average="macro", sample_weight=weights)
    )
    assert Truth(y, y * 1.5).score(predicted, weights)[0] == pytest.approx(
        r2_score(y * 1.5, predicted, sample_weight=weights)
    )


def test_a_sample_of_a_large_table_keeps_a_subjects_rows_together(random):
    subject = random.permutation(30_000) // 3
    x, y = random.normal(size=(10_000, 5))[subject], subject % 2
    gap = Probe(lambda rows, _: x[rows], Truth(y)).gap(Suspect("alike_rows", (), groups=subject), [])
    assert gap.as_given > 0.9 and gap.cautious == pytest.approx(0.5, abs=0.05)


def test_flags_that_each_give_a_part_of_a_class_are_asked_about_together(random, asked):
    table, cause = noise(random, 600, share=0.3), random.integers(4, size=600)
    flags = {f"cause{n}": table.label * (cause == n) for n in range(3)}
    assert asked(table.assign(**flags)) == [("leaking_column", name) for name in flags]


@pytest.mark.parametrize("n_classes", [2, 4])
def test_two_amounts_that_are_equal_in_one_class_are_asked_about(random, asked, n_classes):
    table, due = noise(random).assign(label=np.arange(300) % n_classes), random.integers(1000, 50_000, 300)
    paid = np.where(table.label == 0, due, due - random.integers(1, 900, 300))
    assert asked(table.assign(due=due, paid=paid)) == [("leaking_column", "due"), ("leaking_column", "paid")]


def test_columns_that_cancel_out_are_asked_about_and_columns_that_add_up_are_not(random, asked):
    table = noise(random, 600)
    signal = table.label + random.normal(0, 0.3, 600)
    assert asked(table.assign(after=signal + 3 * table.x0)) == [
        ("leaking_column", "x0"),
        ("leaking_column", "after"),
    ]
    assert asked(table.assign(x0=table.x0 + 2.1 * table.label, x1=table.x1 + 2.1 * table.label)) == []


def test_a_strong_measurement_moves_with_other_columns_and_a_record_does_not(random, asked):
    table = noise(random)
    own_noise = random.normal(size=300)
    assert asked(table.assign(petal=4 * table.label + 0.6 * table.x0 + 0.8 * own_noise)) == []
    assert asked(table.assign(score=4 * table.label + own_noise)) == [("leaking_column", "score")]


def test_the_label_under_another_name_is_asked_about_even_on_an_easy_table(asked):
    from sklearn.datasets import load_breast_cancer

    table = load_breast_cancer(as_frame=True).frame.rename(columns={"target": "label"})
    assert asked(table) == []
    assert asked(table.assign(operated=1 - table.label)) == [("leaking_column", "operated")]


def test_a_leak_and_repeated_subjects_do_not_hide_each_other(random, asked):
    table = visits(random, 0.05).drop(columns="subject")
    assert kinds(asked(table.assign(closed=table.label))) == {"leaking_column", "alike_rows"}


def test_a_counter_is_asked_about_only_if_it_predicts_and_is_not_named_like_one(
    random, saved, audit_of, asked
):
    table = noise(random, 120).assign(label=(np.arange(120) + random.normal(0, 25, 120) > 60) * 1)
    assert asked(table.assign(dose=np.arange(120) * 5 + 10)) == [("possible_counter", "dose")]
    assert audit_of(saved(table.assign(dose=random.permutation(120))), label="label").findings == []
    for counter in ({"n": np.arange(120)}, {"RecordID": np.arange(120) * 5}):
        assert [
            each.handled for each in audit_of(saved(table.assign(**counter)), label="label").findings
        ] == [True]


def test_a_counter_that_starts_again_in_each_class_is_left_out_in_any_order(random, saved, audit_of):
    table = noise(random, 120, share=0.25)
    table = table.assign(序号=table.groupby("label").cumcount()).sort_values(
        "序号", key=lambda each: each.astype(str)
    )
    assert "序号" not in audit_of(saved(table), label="label").columns


def test_a_bare_id_that_repeats_is_the_group_although_the_class_varies(random, saved, audit_of):
    assert audit_of(saved(noise(random).assign(id=np.arange(300) // 4)), label="label").group == "id"


def test_names_that_start_alike_are_asked_about_with_both_scores(random, saved, audit_of):
    table = visits(random, 0.1)
    path = saved(
        table.assign(subject=[f"P{each}_{row % 4}" for row, each in enumerate(table.subject)]).rename(
            columns={"subject": "sample"}
        )
    )
    message = question(audit_of(path, label="label").findings)
    assert (
        "such as P0_0 and P0_1, may be one subject" in message and "--group-near-duplicates true" in message
    )
    assert "on more rows of the same subjects, and" in message
    for answer in (True, False):
        audit = audit_of(path, label="label", group_near_duplicates=answer)
        assert (question(audit.findings), audit.grouped, audit.kept) == ("", answer, 320)


def test_a_group_that_is_named_on_its_first_row_only_is_asked_about(random, saved, audit_of):
    table = visits(random, 0.1)
    table["subject"] = [f"P{each}" * (row % 4 == 0) for row, each in enumerate(table.subject)]
    assert "subject is blank in 240 rows" in question(
        audit_of(saved(table), label="label", group="subject").findings
    )


@pytest.mark.parametrize("steady", [[], ["x0", "x1"]], ids=["close in all columns", "equal in some"])
def test_subjects_that_nothing_names_are_asked_about(random, asked, steady):
    table = visits(random, 2 if steady else 0.15)
    table[steady] = table.groupby("subject")[steady].transform("first")
    assert kinds(asked(table.drop(columns="subject").sample(frac=1, random_state=0))) == {"alike_rows"}


def test_a_sensors_readings_in_runs_of_one_class_are_asked_about(random, asked):
    table = pd.DataFrame(random.normal(size=(900, 5)).cumsum(axis=0)).add_prefix("x")
    assert kinds(asked(table.assign(label=random.integers(2, size=18).repeat(50)))) == {"alike_rows"}


def test_spells_over_a_date_are_asked_about_until_it_is_the_time(random, asked):
    table = noise(random, 400).assign(date=pd.date_range("2021-01-01", periods=400))
    assert asked(table) == []
    table["label"] = np.arange(400) // 20 % 2
    assert asked(table) == [("spells", "date")]
    assert asked(table, time="date") == asked(table, trust="date") == []


def interpolated(random, table, n_made):
    rare = table[table.label == 1].to_numpy(float)
    first = random.integers(len(rare), size=n_made)
    near = np.linalg.norm(rare[first, None] - rare, axis=2).argsort(axis=1)[
        np.arange(n_made), random.integers(1, 6, n_made)
    ]
    made = rare[first] + random.random((n_made, 1)) * (rare[near] - rare[first])
    return pd.concat([table, pd.DataFrame(made.round(3), columns=table.columns).astype({"label": int})])


def test_interpolated_rows_are_found_and_not_used(random, saved, audit_of):
    audit = audit_of(
        saved(interpolated(random, noise(random, 300, 8, 0.15), 200).sample(frac=1, random_state=0)),
        label="label",
    )
    assert audit.unused == {"made_rows": pytest.approx(200, abs=2)}


def test_fractions_in_one_class_of_a_table_of_counts_are_asked_about(random, asked):
    table = (
        pd.DataFrame(random.integers(4, size=(400, 2)))
        .add_prefix("x")
        .assign(label=(np.arange(400) < 50) * 1)
    )
    assert kinds(asked(interpolated(random, table.assign(x2=random.integers(9, size=400)), 300))) <= {
        "made_rows",
        "leaking_column",
    }
    assert asked(interpolated(random, table.assign(x2=random.integers(9, size=400)), 300)) != []


@pytest.mark.parametrize("rate", [0.02, 0.3])
def test_the_orders_of_a_few_products_all_stay(random, saved, audit_of, rate):
    product = random.integers(60, size=1500)
    table = (
        noise(random, 60)
        .iloc[product]
        .assign(label=random.random(1500) < 2 * rate * random.random(60)[product])
    )
    audit = audit_of(saved(table), label="label")
    assert (audit.kept, audit.findings) == (1500, [])


def test_rows_that_are_equal_by_chance_all_stay_and_copies_among_them_are_asked_about(
    random, saved, audit_of, asked
):
    flags = pd.DataFrame(random.random((1000, 3)) < 0.3, dtype=int).add_prefix("f")
    table = flags.assign(weight=random.normal(70, 8, 1000).round(1), label=(random.random(1000) < 0.1) * 1)
    audit = audit_of(saved(table), label="label")
    assert (audit.duplicates + audit.conflicts > 200, audit.kept, audit.findings) == (True, 1000, [])
    assert kinds(asked(pd.concat([table, *[table[table.label == 1]] * 6]))) == {"copied_rows"}


def test_stock_phrases_stay_whatever_their_labels_and_long_repeats_are_used_once(random, saved, audit_of):
    texts = sentences(random)
    stock = pd.DataFrame({"text": ["好吃"] * 61 + ["此用户没有填写评价"] * 40, "label": [1] * 60 + [0] * 41})
    relabelled = texts[:2].assign(label=1 - texts.label[:2])
    audit = audit_of(saved(pd.concat([texts, stock, texts[2:5], relabelled])))
    assert (audit.kept, audit.unused) == (403, {"duplicate": 3})


def test_short_texts_that_pad_a_class_are_used_once(random, saved, audit_of):
    texts = sentences(random, length=4)
    assert audit_of(saved(pd.concat([texts, *[texts[texts.label == 1]] * 2]))).kept == 300


def test_a_row_with_an_empty_text_stays_if_it_has_other_columns(random, saved, audit_of):
    table = sentences(random).assign(days=random.normal(size=300).round(1))
    table.loc[60:, "text"] = ""
    assert audit_of(saved(table), label="label").kept == 300


@pytest.mark.parametrize("form", ["【{name}】{text}", "{text}|{name}", "{text}{name}{text}"])
def test_a_classs_name_in_its_texts_is_asked_about_until_it_is_removed(random, saved, audit_of, asked, form):
    table = sentences(random).replace({"label": {0: "差评", 1: "好评"}})
    table.loc[60:, "text"] = [form.format(name=name, text=text) for text, name in table[60:].to_numpy()]
    (kind, mark), *_ = asked(table)
    assert kind == "leaking_mark" and asked(table, trust=mark) == []
    assert {each.handled for each in audit_of(saved(table), remove=mark).findings} == {True}


def test_a_complaint_or_an_error_line_is_asked_about_and_never_removed_unasked(
    random, saved, audit_of, asked
):
    table = sentences(random)
    for lines in (["主诉：头晕", "主诉：咳嗽"], ["java.sql.SQLException: refused", "Out of memory"]):
        marked = table.assign(text=table.text + "\n" + np.array(lines, dtype=object)[table.label])
        (_, name), *_ = asked(marked)
        assert (
            audit_of(saved(marked), trust=name).lengths.min
            > 24
            == audit_of(saved(marked), remove=name).lengths.max
        )


def test_reworded_copies_are_asked_about(random, asked):
    words = random.choice(WORDS, (150, 1, 20))
    copies = np.where(random.random((150, 4, 20)) < 0.3, random.choice(WORDS, (150, 4, 20)), words).reshape(
        600, 20
    )
    table = pd.DataFrame({"text": list(map("".join, copies)), "label": np.arange(600) // 4 % 2})
    assert kinds(asked(table)) == {"alike_rows"}


def test_the_answer_counts_what_was_left_out(random, saved, audit_of):
    texts = sentences(random, 40).astype(str)
    more = pd.DataFrame({"text": ["", "别的", "其他"], "label": ["0", "", ""]})
    [said] = how_it_was_read(audit_of(saved(pd.concat([texts, texts[:3], more]))), Words("en"))
    assert "Left out: copies of another text (3); empty texts (1); rows without a label (2). That" in said


def test_a_near_perfect_score_is_never_called_clean():
    assert "It found none" in explain([]).verdict and "The audit checked" in explain([]).verdict
    told = explain([], is_near_perfect=True)
    assert told.in_doubt and "found none" not in told.verdict and "cannot say why" in told.lines()[1]


@pytest.mark.parametrize(
    ("formula", "columns"),
    [
        (lambda t: -np.log10(t.a), ["a"]),
        (lambda t: t.a + t.b, ["a", "b"]),
        (lambda t: t.a - t.near_a, ["a", "near_a"]),
        (lambda t: t.a / t.b, ["a", "b"]),
        (lambda t: t.a + t.b + t.x0 * 2 + t.x1 * 2 + t.unseen, []),
    ],
    ids=["logarithm", "sum", "difference", "ratio", "honest"],
)
def test_a_formula_that_gives_a_number_is_asked_about(random, asked, formula, columns):
    table = noise(random, width=60).assign(a=random.lognormal(size=300), b=random.lognormal(size=300))
    table = table.assign(near_a=table.a + random.normal(0, 0.4, 300), unseen=random.normal(size=300))
    table = table.assign(label=formula(table)).drop(
        columns=["unseen", *["near_a"] * ("near_a" not in columns)]
    )
    assert [name for _, name in asked(table)] == columns


def test_equal_rows_with_different_numbers_are_no_copies(random, saved, audit_of):
    table = noise(random, 100).iloc[np.arange(300) % 100].assign(label=random.normal(size=300))
    assert audit_of(saved(table), label="label").kept == 300
    assert audit_of(saved(pd.concat([table, table[:150]])), label="label").kept == 300


def test_noisy_copies_among_few_columns_are_asked_about_and_a_curved_border_is_not(random, asked):
    assert kinds(
        asked(visits(random, 0.15, width=3).drop(columns="subject").sample(frac=1, random_state=0))
    ) == {"alike_rows"}
    table = noise(random, 600, 3)
    assert asked(table.assign(label=(table.x0 * table.x1 + random.normal(0, 0.2, 600) > 0) * 1)) == []


def test_kinds_that_lie_far_apart_are_no_leak_and_a_cut_through_a_total_is(random, asked):
    table = noise(random, 400, 5)
    table.iloc[:, :5] += random.normal(size=(400, 1))  # an animal's size, or a pupil's ability
    apart = table.assign(x0=table.x0 + 4.5 * table.label, x1=table.x1 - 2.5 * table.label)
    assert {name for _, name in asked(table.assign(label=(table.x0 + table.x1 + table.x2 > 0) * 1))} == {
        "x0",
        "x1",
        "x2",
    }
    assert asked(apart.assign(x1=apart.x1 + 5 * table.label + 2, x2=table.x2 + 4.5 * table.label)) == []


def test_small_distinct_classes_are_not_taken_for_subjects(random, asked):
    table = noise(random, 120) / 20 + noise(random, 12).to_numpy().repeat(10, axis=0)
    assert asked(table.assign(label=[f"c{row // 10}" for row in range(120)])) == []
