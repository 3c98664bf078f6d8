"""No key of a data set is accepted and then ignored."""

import pytest

from featsieve import InputError, load_dataset
from featsieve.config.source import Source

FILES = {
    "numbers.csv": "x,z,label\n1,2,a\n3,4,b\n5,6,c\n",
    "texts.csv": "text,z,label\ngood,2,a\nbad,2,b\n",
    "numbers.jsonl": '{"x": 1, "label": "a"}\n{"x": 2, "label": "b"}\n',
    "folder": {"a/1.txt": "good", "b/1.txt": "bad"},
}
OF_TABLES = {
    "header": True,
    "delimiter": ";",
    "quotes": False,
    "decimal": ",",
    "date_order": "dmy",
    "sheet": "one",
    "transpose": True,
    "labels": "labels.csv",
    "missing": -999,
    "text": 1,
    "label": 1,
    "ignore": 1,
    "categorical": 2,
    "group": 1,
    "time": 1,
}
VALUES = OF_TABLES | {"label_pattern": "(a)", "title_weight": 3, "positive": "a", "sample_seed": 1}
VALUES |= {"sparse": True}
WITHOUT_EFFECT = {
    "numbers.csv": ["sheet", "label_pattern", "title_weight", "date_order", "positive", "sample_seed"],
    "texts.csv": ["categorical", "missing", "decimal", "sparse"],
    "numbers.jsonl": ["header", "delimiter", "quotes", "decimal", "transpose"],
    "folder": [*OF_TABLES, "title_weight"],
}


@pytest.mark.parametrize(("name", "key"), [(name, key) for name in FILES for key in WITHOUT_EFFECT[name]])
def test_a_key_without_effect_is_refused(write, name, key):
    with pytest.raises(InputError, match=f"`{key}` has no effect"):
        load_dataset(write(name, FILES[name]), **{key: VALUES[key]})


def test_a_new_name_for_a_class_that_no_row_has_is_refused(write):
    with pytest.raises(InputError, match="`class_names` has 'd', but no row does"):
        load_dataset(write("t.csv", FILES["numbers.csv"]), class_names={"d": "e"})


def test_every_key_is_tried_above_or_applies_to_any_data():
    places = {"path", "train", "test", "url", "checksum", "catalog", "inside", "format", "encoding"}
    rows = {"classes", "class_names", "max_per_class", "trust", "safeguards", "group_near_duplicates"}
    rows |= {"remove", "target", "keep", "sample"}
    limits = {"max_unpacked_gb", "max_files", "max_document_mb"}
    assert set(Source.model_fields) == {*VALUES, *places, *rows, *limits}
