import numpy as np
import pandas as pd
import pytest

from featsieve.audit.explanation import question
from featsieve.errors import InputError


def noise(n=300, seed=0, rare=None):
    """Sorted by class."""
    frame = pd.DataFrame(np.random.default_rng(seed).normal(size=(n, 4))).add_prefix("x")
    return frame.assign(label=(np.arange(n) < (rare or n // 2)).astype(int))


def replicates(**columns):
    """24 subjects x 3 rows. Each column is a function of the subject's number."""
    subject = np.arange(72) // 3
    frame = noise(72).assign(label=np.random.default_rng(1).permutation(24)[subject] % 2)
    return frame.assign(**{name: list(map(spell, subject)) for name, spell in columns.items()})


def found(audit):
    return [(finding.kind, finding.subject, finding.handled) for finding in audit.findings]


random = np.random.default_rng(0)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("n", np.arange(300)),
        ("n", random.permutation(300)),
        ("n", np.arange(300) % 150),
        ("n", random.integers(1, 5, 300).cumsum()),
        ("OrderID", random.choice(10**9, 300, replace=False)),
        ("who", [f"k{i}" for i in range(300)]),
    ],
)
def test_an_identifier_is_no_feature_unless_trusted(saved, audit_of, name, values):
    path = saved(noise().assign(**{name: values}))
    audit = audit_of(path)
    assert found(audit) == [("id_column", name, True)] and name not in audit.columns
    assert name in audit_of(path, trust=name).columns


def test_ordinary_columns_that_resemble_a_leak_are_left_alone(saved, audit_of):
    table = noise().assign(
        income=random.choice(10**6, 300, replace=False),
        price_index=random.choice(10**6, 300, replace=False),
        year=random.permutation(300) + 1800,
        hour=np.arange(300) % 24,
        day=pd.date_range("2020-01-01", periods=300)[random.permutation(300)].astype(str),
        zip=random.choice(random.integers(10_000, 99_999, 60), 300),
        family=random.integers(1, 9, 300),
        student_num=random.integers(20, 90, 300),
        store_id=random.integers(30, size=300),
        subject=random.choice(["maths", "art", "law", "music", "physics", "history"], 300),
        strong=lambda frame: 2 * frame.label + random.normal(size=300),
    )
    assert found(audit_of(saved(table), label="label")) == []


@pytest.mark.parametrize(("name", "spell"), [("patient", "P{}".format), ("患者编号", int), ("batch_id", int)])
def test_a_repeated_identifier_becomes_the_group(saved, audit_of, name, spell):
    audit = audit_of(saved(replicates(**{name: spell}, age=lambda subject: 20 + 7 * subject % 50)))
    assert found(audit) == [("subject_column", name, True)]
    assert (audit.group, audit.grouped, name in audit.columns) == (name, True, False)


def test_an_ignored_patient_and_an_author_beside_a_text_are_still_the_group(saved, audit_of):
    table = replicates(patient="P{}".format)
    assert audit_of(saved(table), ignore="patient").group == "patient"
    texts = table[["patient", "label"]].assign(text=[f"note {each}" for each in table.x0])
    assert audit_of(saved(texts)).group == "patient"


def test_a_possible_subject_is_asked_about_until_a_flag_answers(saved, audit_of):
    path = saved(replicates(**{"who is": "k{}".format}))
    assert '--group "who is"' in question(audit_of(path).findings)
    for key in ("group", "trust", "ignore"):
        assert question(audit_of(path, **{key: "who is"}).findings) == ""


@pytest.mark.parametrize(("on_positives", "on_negatives"), [(100, 32), (80, 0)])
def test_a_flag_that_gives_a_rare_class_is_asked_about(saved, audit_of, on_positives, on_negatives):
    rows = np.arange(3300)
    path = saved(noise(3300, rare=100).assign(flag=(rows < on_positives) | (rows >= 3300 - on_negatives)))
    [finding] = audit_of(path).findings
    assert finding.figures["as_given"] > 0.85 > 0.6 > finding.figures["cautious"]
    assert "--ignore flag" in question([finding]) and "--group" not in question([finding])
    assert found(audit_of(path, trust="flag")) == [("trusted_column", "flag", False)]
    assert question(audit_of(path, safeguards=False).findings) == ""


def test_two_leaks_do_not_shield_each_other(saved, audit_of):
    table = noise().assign(
        score=lambda frame: 9 * frame.label + random.normal(size=300), desk=np.repeat(list("pqrs"), 75)
    )
    assert [each[1] for each in found(audit_of(saved(table)))] == ["score", "desk"]


def test_a_lucky_column_among_thousands_is_no_leak(saved, audit_of):
    table = pd.DataFrame(np.random.default_rng(0).random((12, 3000))).add_prefix("x")
    assert (table[:6].max() < table[6:].min()).any()
    assert audit_of(saved(table.assign(label=[0] * 6 + [1] * 6))).findings == []


def test_copies_are_used_once_although_their_row_numbers_differ(saved, audit_of):
    table = noise(rare=60)
    path = saved(pd.concat([table, table[:60], table[:60]], ignore_index=True).reset_index(names="n"))
    audit = audit_of(path)
    assert (audit.findings[-1].kind, audit.findings[-1].figures, audit.kept) == (
        "copied_rows",
        {"rows": 120},
        300,
    )
    assert audit_of(path, safeguards=False).kept == 420


@pytest.mark.parametrize("width", [3, 8, 14])
@pytest.mark.parametrize("one_hot", [False, True])
def test_rows_that_repeat_by_nature_all_stay(saved, audit_of, width, one_hot):
    flags = pd.DataFrame(np.random.default_rng(width).integers(2, size=(900, width))).add_prefix("f")
    label = (flags.sum(axis=1) > width / 2).astype(int)
    table = (pd.get_dummies(flags.astype(str), dtype=int) if one_hot else flags).assign(label=label)
    for keys in ({"path": saved(table)}, {"path": None, "train": saved(table[:700], "a.csv")}):
        keys |= {"test": saved(table[700:], "b.csv")} if "train" in keys else {}
        audit = audit_of(**keys)
        assert (audit.duplicates > 0, audit.kept, audit.findings) == (True, 900, [])


def test_copied_test_rows_are_counted_and_not_used(saved, audit_of):
    test = pd.concat([noise()[148:151], noise(20, seed=1)])
    audit = audit_of(None, train=saved(noise()), test=saved(test, "test.csv"))
    assert ([each.figures for each in audit.findings], audit.kept) == ([{"rows": 3, "tested": 23}], 320)


@pytest.mark.parametrize("class_follows_subject", [True, False])
def test_known_subjects_are_not_scored_if_they_fix_the_class(saved, audit_of, class_follows_subject):
    table = replicates(patient="P{}".format)
    table = table if class_follows_subject else table.assign(label=np.arange(72) % 2)
    audit = audit_of(None, train=saved(table[:61]), test=saved(table[61:], "test.csv"), group="patient")
    assert found(audit) == [("shared_groups", "P20", class_follows_subject)]
    assert audit.kept == 72 - 2 * class_follows_subject


def test_a_misspelt_trust_and_a_table_of_only_an_id_are_refused(saved, audit_of):
    with pytest.raises(InputError, match=r"no column 'x00'.*'x0'"):
        audit_of(saved(noise()), trust="x00")
    with pytest.raises(InputError, match="no feature is left"):
        audit_of(saved(noise()[["label"]].assign(n=range(300))))


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("uci/iris.data", 5),
        ("uci/wine.data", 1),
        ("uci/ionosphere.data", 35),
        ("uci/german.data", 21),
        ("arff/vote.arff", None),
        ("tables/horse-colic.csv", 24),
        ("tables/mammography.csv", 7),
    ],
)
def test_clean_real_tables_are_untouched(real_data, audit_of, name, label):
    audit = audit_of(real_data / name, label=label)
    assert (audit.findings, audit.kept, audit.grouped) == ([], audit.rows, False)
