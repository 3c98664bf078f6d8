import pickle

import numpy as np
import pytest
from plain_selectors import TOY, TOY_LABELS
from search_cases import planted, problem_of, run, topics

from featsieve import InputError, make_selector, term_filter
from featsieve.selectors.engine import sizing_of
from featsieve.selectors.spec import resolve


@term_filter
def my_chi(t, power=2):
    return t.n * (t.a * t.d - t.b * t.c) ** power / ((t.a + t.b) * (t.c + t.d) * (t.a + t.c) * (t.b + t.d))


@term_filter
def my_cmfs(t):
    terms, classes = t.tf.shape
    return (t.tf + 1) ** 2 / (t.tf.sum(axis=1, keepdims=True) + classes) / (t.tf.sum(axis=0) + terms)


def fitted(method, k=None, **options):
    return make_selector(method, k, kind="counts", **options).fit(TOY, TOY_LABELS)


@pytest.mark.parametrize("combine", ["max", "avg", "sum", "round_robin"])
@pytest.mark.parametrize(("formula", "name"), [(my_chi, "chi"), (my_cmfs, "cmfs")])
def test_a_formula_ranks_as_the_built_in_filter_does(formula, name, combine):
    problem = problem_of(*topics(n_rows=91))
    mine, built_in = (run(each, problem, 20, combine=combine) for each in (formula, name))
    assert mine.order.tolist() == built_in.order.tolist()
    assert mine.scores == pytest.approx(built_in.scores)
    assert (
        len({sizing_of(resolve({"method": each, "combine": combine}, "counts")) for each in (formula, name)})
        == 1
    )


def test_the_counts_are_terms_by_classes():
    seen = []
    fitted(term_filter(lambda t: seen.append(t) or t.a))
    first_term = {name: getattr(seen[0], name)[0].tolist() for name in ("a", "b", "c", "d", "tf", "df")}
    assert first_term == {
        "a": [3, 1, 0],
        "b": [1, 3, 4],
        "c": [0, 2, 2],
        "d": [4, 2, 2],
        "tf": [8, 3, 0],
        "df": [4, 4, 4],
    }
    assert seen[0].n == 8


def test_a_file_names_a_formula_with_its_own_default_rule_and_options(tmp_path):
    path = tmp_path / "mine.py"
    path.write_text(
        "from featsieve import term_filter\n"
        "@term_filter(combine='sum')\n"
        "def held(t, alpha=1): return alpha * t.a"
    )
    assert fitted(f"{path}:held", alpha=2).scores_.tolist() == [8, 10, 6, 16]
    assert fitted(f"{path}:held", combine="max").scores_.tolist() == [3, 2, 2, 3]


def test_a_division_by_zero_puts_a_term_of_one_class_first():
    x = np.array([[1, 1, 0], [1, 0, 0], [0, 0, 0], [1, 0, 0]])
    selector = make_selector(term_filter(lambda t: t.a / t.b), kind="counts").fit(x, [0, 0, 1, 1])
    assert selector.order_.tolist() == [1, 0, 2]
    assert "3 scores were NaN or infinite" in selector.notes_[0]


def test_a_fitted_selector_and_its_notes_survive_pickling():
    selector = pickle.loads(pickle.dumps(fitted(my_chi, 2)))
    assert selector.transform(TOY).shape == (8, 2)
    assert "得分" in selector.notes_[0].translations["zh"]


def test_a_formula_cannot_alter_the_counts_that_others_share():
    with pytest.raises(ValueError, match="read-only"):
        fitted(term_filter(lambda t: t.tf.fill(0)))


@pytest.mark.parametrize(
    ("formula", "options", "message"),
    [
        (term_filter(lambda t: t.a.max(axis=0)), {}, r"terms x classes, here \(4, 3\)"),
        (term_filter(lambda t: t.a.max(axis=1)), {"combine": "avg"}, "nothing to combine"),
        (term_filter(lambda t: t.a * np.nan), {}, "every score"),
        (my_chi, {"combine": "mean"}, "unknown combine"),
        (my_chi, {"alpha": 1}, "does not take the options"),
    ],
)
def test_mistakes_are_named(formula, options, message):
    with pytest.raises(InputError, match=message):
        fitted(formula, **options)


def test_a_table_is_refused():
    with pytest.raises(InputError, match="term counts only"):
        run(my_chi, problem_of(*planted()))
