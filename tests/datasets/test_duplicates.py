from hypothesis import given
from hypothesis import strategies as st

from featsieve.audit.grouping import drop_reasons


def slow_reason(i, rows):
    digest, _, is_test = rows[i]
    copies = [j for j, row in enumerate(rows) if row[0] == digest and row[2] == is_test]
    if digest == 0:
        return "empty"
    if is_test and any(row[0] == digest and not row[2] for row in rows):
        return "in_training"
    if len({rows[j][1] for j in copies}) > 1:
        return "conflict"
    return "" if copies[0] == i else "duplicate"


@given(
    st.lists(
        st.tuples(st.sampled_from([0, 1, 2, 2**64 - 1, 2**64 - 2]), st.sampled_from("ab"), st.booleans()),
        min_size=1,
    )
)
def test_reasons_match_a_plain_version(rows):
    assert drop_reasons(*zip(*rows, strict=True)).tolist() == [slow_reason(i, rows) for i in range(len(rows))]


def test_a_test_label_does_not_drop_a_training_row():
    assert drop_reasons([7, 7], ["a", "b"], [True, False]).tolist() == ["in_training", ""]
