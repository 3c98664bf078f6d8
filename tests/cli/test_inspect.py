import pytest

from featsieve import InputError
from featsieve.cli.inspect import inspect


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ([*"ab" * 10, "c"], "class 'c' has 1 usable row"),
        ([f"c{n}" for n in range(1001)] * 2, "1,001 classes"),
    ],
)
def test_classes_that_a_run_refuses_are_refused(tmp_path, labels, message):
    (tmp_path / "t.csv").write_text(
        "x,label\n" + "".join(f"{n * 7 % 9.5},{c}\n" for n, c in enumerate(labels))
    )
    with pytest.raises(InputError, match=message):
        inspect(str(tmp_path / "t.csv"))


def test_the_keys_that_messages_advise_are_flags(tmp_path, capsys):
    (tmp_path / "other.csv").write_text("y,label\n1,a\n")
    (tmp_path / "t.csv").write_text(
        "x,2023,label\n" + "".join(f"{n * 7 % 9.5},1,{'abc'[n % 3]}\n" for n in range(30))
    )
    inspect(str(tmp_path), True, inside="t.csv", classes=["a", "b"], header="true", ignore=["2023"])
    assert '"2023"' in capsys.readouterr().out.partition('"unused_column"')[2]
