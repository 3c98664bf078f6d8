"""featsieve keeps what it did not write, and what it made from other data."""

import pytest

from featsieve import InputError, load_model

pytestmark = pytest.mark.xdist_group("table study")

PUBLISHED = [
    "report.html",
    "provenance.json",
    "tables/scores.csv",
    "tables/d/best.csv",
    "models/d/model.json",
]


def contents(folder, names=PUBLISHED):
    return [(folder / name).read_bytes() for name in names]


def test_the_users_files_under_names_that_a_run_needs_are_kept_once(finished):
    names = [
        str(file.relative_to(finished.results)) for file in finished.files() if ".state" not in file.parts
    ]
    mine = finished.folder / "mine"
    for name in names:
        (mine / name).parent.mkdir(parents=True, exist_ok=True)
        (mine / name).write_text(f"my {name}")
    with pytest.raises(InputError):
        finished.run(output="mine", evaluation={"folds": 30})
    finished.run(output="mine")
    found = [file.read_bytes() for file in mine.rglob("*") if file.is_file()]
    assert {name: found.count(f"my {name}".encode()) for name in names} == dict.fromkeys(names, 1)
    assert (mine / "report.old.html").read_text() == "my report.html"
    assert load_model(mine / "models/d").features == load_model(finished.results / "models/d").features


def test_an_edited_table_is_kept_when_it_is_made_again(finished):
    table = finished.results / "tables/d/best.csv"
    whole = table.read_bytes()
    table.write_bytes(edited := whole.replace(b"fisher", b"FISHER"))
    finished.run()
    assert (table.read_bytes(), table.with_stem("best.old").read_bytes()) == (whole, edited)


def test_a_model_with_a_flipped_byte_is_made_again(finished):
    finished.run()
    (arrays,) = (finished.results / "models/d").glob("arrays-*.npz")
    whole = arrays.read_bytes()
    arrays.write_bytes(whole[:100] + bytes([whole[100] ^ 1]) + whole[101:])
    finished.run()
    assert arrays.read_bytes() == whole


def test_other_data_under_the_same_name_moves_the_earlier_model_and_report(finished):
    before = contents(finished.results)
    finished.write_data("d.v2.csv", shift=5)
    finished.run(datasets={"d": {"path": "d.v2.csv", "label": "label"}})
    (earlier,) = (finished.results / "earlier").iterdir()
    assert contents(earlier) == before
    assert load_model(earlier / "models/d").features
    assert contents(finished.results)[-1] != before[-1]
    assert not list(finished.results.rglob("*.old*"))


def test_another_kind_of_target_moves_the_earlier_model_and_report(finished):
    before, keys = contents(finished.results), finished.config["datasets"]["d"]
    finished.run("results/data/d/rows.parquet", datasets={"d": keys | {"target": "labels"}})
    assert contents(*(finished.results / "earlier").iterdir()) == before


def test_a_failure_on_changed_data_leaves_nothing_that_looks_current(finished):
    before = contents(finished.results)
    (finished.folder / "d.csv").write_text("wide,narrow,label\n1,2,a\n3,4,b\n")
    with pytest.raises(InputError):
        finished.run()
    assert not any((finished.results / name).exists() for name in PUBLISHED)
    assert contents(*(finished.results / "earlier").iterdir()) == before


def test_a_model_whose_data_set_left_the_study_is_marked_until_it_returns(finished):
    before, mark = contents(finished.results), finished.results / "models/d/NOT_IN_STUDY.txt"
    finished.run("results/data/e/rows.parquet", datasets={"e": finished.config["datasets"]["d"]})
    assert mark.exists() and load_model(mark.parent).features
    assert contents(*(finished.results / "earlier").iterdir(), PUBLISHED[:-1]) == before[:-1]
    finished.run()
    assert not mark.exists() and (finished.results / "report.html").exists()


def test_other_settings_on_the_same_data_replace_the_results(finished):
    finished.run(selectors=["fisher"])
    assert not (finished.results / "earlier").exists() and not list(finished.results.rglob("*.old*"))


def test_other_classes_of_the_same_file_count_as_other_data(finished):
    before = contents(finished.results)
    finished.run(datasets={"d": finished.config["datasets"]["d"] | {"class_names": {"a": "first"}}})
    assert contents(*(finished.results / "earlier").iterdir()) == before
