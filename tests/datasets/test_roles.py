"""Which row is the header and which column the label, where a guess could be wrong."""

import pytest

from featsieve import InputError, load_dataset
from featsieve.datasets.unlabelled import read_unlabelled


def table(header, row):
    """Forty rows. In `row`, n counts, half is a fraction, bit is 0 or 1, and word and town are categories."""
    cells = (
        {
            "n": n,
            "half": n + 0.5,
            "bit": n % 2,
            "word": "uv"[n // 2 % 2],
            "town": ["Rome", "Oslo", "Bern"][n % 3],
        }
        for n in range(40)
    )
    return "\n".join([header, *(row.format(**each) for each in cells)]).lstrip()


@pytest.mark.parametrize(
    ("header", "row", "rivals"),
    [
        ("class,y,math", "{word},{bit},{half}", "class, y"),
        ("class,math,passed", "{town},{half},{bit}", "class, passed"),
        ("x1,left,city", "{half},{bit},{town}", "left, city"),
        ("area,garage,price", "{half},{word},{n}000", "garage, price"),
    ],
)
def test_a_rival_for_the_label_is_asked_about(write, header, row, rivals):
    with pytest.raises(InputError, match=f"which column is the label.*{rivals}"):
        load_dataset(write("t.csv", table(header, row)))


@pytest.mark.parametrize(
    ("header", "row", "label"),
    [
        ("class,length,width", "{town},{half},{half}", "class"),
        ("label,category,x", "{bit},{town},{half}", "label"),
        ("diagnosis,area,radius", "{word},{half},{half}", "diagnosis"),
        ("kind,gene1,gene2", "{word},{half},{half}", "kind"),
        ("", "{bit},{half},{word}", "column_3"),
    ],
)
def test_a_label_without_a_rival_is_not(write, header, row, label):
    assert load_dataset(write("t.csv", table(header, row))).reading.label_column == label


def test_a_last_column_of_words_outranks_a_count_but_not_a_few_codes(write):
    def with_values(count):
        return write("t.csv", "legs,kind\n" + "".join(f"{n % count},{'uv'[n % 2]}\n" for n in range(60)))

    assert load_dataset(with_values(6)).reading.label_column == "kind"
    with pytest.raises(InputError, match="legs, kind"):
        load_dataset(with_values(5))


@pytest.mark.parametrize(
    ("header", "row"), [("u,week,town", "{word},{n},{town}"), ("性别,u,城市", "{bit}号,{word},{town}")]
)
def test_a_name_that_is_also_a_value_leaves_a_header_a_header(write, header, row):
    data = load_dataset(write("t.csv", table(header, row)), label=3)
    assert (data.reading.file_columns, len(data)) == (header.split(","), 40)


def test_a_number_is_a_name_before_it_is_a_position(write):
    years = write("t.csv", table("2023,3,x,label", "{n},{n},{half},{bit}"))
    assert list(load_dataset(years, ignore=[2023, 3]).table) == ["x"]
    counted = write("t.csv", table("0,1,2,label", "{n},{n},{half},{bit}"))
    assert list(load_dataset(counted, ignore=[1]).table) == ["1", "2"]


def test_a_text_column_named_twice_is_refused(write):
    with pytest.raises(InputError, match="names a column twice"):
        load_dataset(write("t.csv", "title,body,label\na,b,0\nc,d,1\n"), text=["title", "title", "body"])


@pytest.mark.parametrize(
    ("labels", "unlabelled"),
    [("cat dog #N/A #REF!", 2), ("0 1 NA NaN", 2), ("yes no NULL", 1), ("EU AS NA", 0)],
)
def test_marks_of_a_missing_label_are_counted_as_rows_without_one(write, labels, unlabelled):
    reading = load_dataset(
        write("t.csv", "x,label\n" + "".join(f"1,{each}\n" for each in labels.split()))
    ).reading
    left_out = {reason: each.count for reason, each in reading.left_out("rows").items()}
    assert left_out == ({"no_label": unlabelled} if unlabelled else {})
    assert len(reading.classes) == len(labels.split()) - unlabelled


def test_new_rows_are_named_by_the_models_id_column_and_totals_are_counted(write):
    trained = load_dataset(write("t.csv", table("staff,x,label", "{n},{half},{bit}")), ignore="staff").reading
    trained.id_column = "staff"
    [batch] = read_unlabelled(write("new.csv", "staff,x\n71,1\n72,2\nTotal,3\n"), {}, trained)
    assert (batch.ids, batch.reading.skipped["note"].examples) == (["71", "72"], ["line 4: Total 3"])
