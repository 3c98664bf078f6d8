"""A model of a table as one SELECT. Each value of the model's steps is a column of one of its stages."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from math import isfinite, isnan
from typing import Any

from featsieve.errors import InputError
from featsieve.model.predictor import Model
from featsieve.portable.dialects import Dialect
from featsieve.portable.program import program_of
from featsieve.portable.steps import refusal
from featsieve.target.labels import MARK

MOST_COLUMNS = 1600
"""PostgreSQL allows a few more in one stage, and SQLite 2,000."""
_UNREADABLE = "1e39"
"""It stands for a cell that cannot be read, and is above any number that a model takes."""
_VALUE = re.compile(r"\bv\d+\b")


class Query:
    def __init__(self, model: Model, dialect: Dialect) -> None:
        if model.layout.kind != "table":
            raise InputError(
                "SQL cannot clean and count text. Export this model to python, javascript or java."
            )
        self._program = program = program_of(model, named=True)
        self._dialect, self._classes = dialect, model.classes
        self._stages: list[dict[str, str]] = [{}]
        self._stage_of: dict[str, int] = {}
        self._endings = {0: ""}
        """What follows FROM, in the stages that multiply or merge rows."""
        values = [self._cell(name, program["readers"][at]) for name, at in program["columns"]]
        unread = self._define(
            _sum(f"CASE WHEN ABS({each}) >= {_UNREADABLE} THEN 1 ELSE 0 END" for each in values)
        )
        typical = {
            at: codes
            for at, (_, r) in enumerate(program["columns"])
            if (codes := program["readers"][r]["typical"])
        }
        if typical:  # a row with a new category is scored with each typical one, and the mean is taken
            draws = " UNION ALL ".join(f"SELECT {at} AS draw" for at in range(len(typical[min(typical)])))
            is_new = " OR ".join(f"{values[at]} < 0" for at in typical)
            self._endings[len(self._stages)] = f" CROSS JOIN ({draws}) d WHERE draw = 0 OR {is_new}"
            for at, codes in typical.items():
                drawn = _case("draw", enumerate(map(_number, codes)))
                values[at] = self._define(f"CASE WHEN {values[at]} < 0 THEN {drawn} ELSE {values[at]} END")
        for step in program["steps"]:
            values += map(self._define, _expressions(step, [values[at] for at in step["inputs"]]))
        outputs = [values[at] for at in program["outputs"]]
        if typical:
            self._endings[len(self._stages)] = " GROUP BY {rows}"
            unread, *outputs = (self._define(f"AVG({each})") for each in (unread, *outputs))
        label, used, numbers = self._answers(outputs)
        self._label, *self._numbers = (
            f"CASE WHEN {unread} = 0 THEN {each} END" for each in (label, *numbers)
        )
        self._used = {unread, *used, *numbers}

    def select(self, table: str, ids: Sequence[str]) -> str:
        """The columns `ids` of `table`, `label`, and each class's probability, in the table's order."""
        name = self._dialect.name
        shown = [*(f"id{at} AS {name(each)}" for at, each in enumerate(ids)), f"{self._label} AS label"]
        shown += [
            f"{p} AS {name(f'p_{each}')}" for each, p in zip(self._classes, self._numbers, strict=False)
        ]
        return self._statement(".".join(map(name, table.split("."))), ids, shown) + " ORDER BY row_no\n"

    def check(self) -> str:
        """The same on made-up rows. It counts them, and those that get the answer that featsieve gave."""
        rows, ids = [], [f"expected {at}" for at in range(len(self._numbers) + 1)]
        name, text = self._dialect.name, self._dialect.text
        for cells, label, numbers in self._program["cases"]:
            given = [
                f"{text('' if cell is None else str(cell))} AS {name(key)}" for key, cell in cells.items()
            ]
            label = text(MARK.join(label) if isinstance(label, list) else str(label))
            rows.append(", ".join([*given, *map("{} AS {}".format, [*numbers, label], map(name, ids))]))
        tests = [
            f"ABS({each} - id{at}) <= 1e-6 + 1e-9 * ABS(id{at})" for at, each in enumerate(self._numbers)
        ]
        tests += [f"{self._label} = id{len(tests)}"] if self._classes else []
        shown = ["COUNT(*) AS cases", f"COUNT(CASE WHEN {' AND '.join(tests)} THEN 1 END) AS agreeing"]
        return self._statement("(SELECT {})".format("\n  UNION ALL SELECT ".join(rows)), ids, shown) + "\n"

    def _statement(self, table: str, ids: Sequence[str], shown: list[str]) -> str:
        """Each stage hands on only the values that a later one needs."""
        rows, needed, stages = (
            ["row_no", *(f"id{at}" for at in range(len(ids)))],
            set(self._used),
            list[str](),
        )
        for at, own in reversed(list(enumerate(self._stages))):
            passed = sorted(each for each in needed if self._stage_of[each] < at)
            if len(passed) + len(own) > MOST_COLUMNS:
                raise refusal(
                    f"a model of over {MOST_COLUMNS:,} values in SQL", "Set a lower `export.max_features`"
                )
            columns = [", ".join([*rows, *passed]), *(f"{each} AS {name}" for name, each in own.items())]
            source = f"stage{at - 1}" + self._endings.get(at, "").format(rows=", ".join(rows))
            if at:
                needed.update(_VALUE.findall(" ".join([*own.values(), source])))
            else:
                given = (f"t.{self._dialect.name(each)} AS id{n}" for n, each in enumerate(ids))
                columns[0], source = ", ".join(["ROW_NUMBER() OVER () AS row_no", *given]), f"{table} t"
            stages.insert(0, f"stage{at} AS ({_select(columns, source)}{self._dialect.fence})")
        return "WITH {}\n{}".format(",\n".join(stages), _select(shown, f"stage{len(stages) - 1}"))

    def _define(self, expression: str, reads_table: bool = False) -> str:
        """Add a value to the first stage that has all that it reads. Returns its name."""
        name, read = f"v{len(self._stage_of)}", [] if reads_table else _VALUE.findall(expression)
        at = 0 if reads_table else max([*self._endings, *(self._stage_of[each] + 1 for each in read)])
        self._stages += [{}] * (at == len(self._stages))
        self._stages[at][name], self._stage_of[name] = self._dialect.as_number.format(expression), at
        return name

    def _cell(self, name: str, reader: dict[str, Any]) -> str:
        dialect, column = self._dialect, f"t.{self._dialect.name(name)}"
        text, words = dialect.as_text.format(column), [pair for pair in reader["words"] if not isnan(pair[1])]
        blanks = ", ".join(dialect.text(word) for word, value in reader["words"] if isnan(value))
        others = (
            shape[1:] for shape, (times, _) in reader["shapes"].items() if isnan(times) and shape[0] == "#"
        )
        is_blank = " OR ".join(
            [
                f"COALESCE({text}, '') IN ({blanks})",
                *(f"{text} LIKE {dialect.text(f'%{each}')}" for each in others),
            ]
        )

        def read(*tests: tuple[str, str], otherwise: str = _UNREADABLE) -> str:
            otherwise = _case(text, ((dialect.text(word), code) for word, code in words), otherwise)
            return self._define(_case("", [(is_blank, "NULL"), *tests], otherwise), reads_table=True)

        if reader["kind"] == "categorical":
            loose = ((dialect.text(key), code) for key, code in reader["loose"] if isinstance(key, str))
            return read(otherwise=_case(f"LOWER({text})", loose, "-1"))
        if reader["kind"] == "date":
            whole = dialect.joined.format(text, f"SUBSTR('0000-00-00 00:00:00', LENGTH({text}) + 1)")
            test = f"{text} LIKE '____-__-__%' AND LENGTH({text}) IN (10, 16, 19)"
            spans = ("1, 4", "6, 2", "9, 2", "12, 2", "15, 2", "18, 2")
            year, month, day, *time = (
                read((test, dialect.as_number.format(f"SUBSTR({whole}, {at})"))) for at in spans
            )
            y = self._define(f"{year} - CASE WHEN {month} < 3 THEN 1 ELSE 0 END")  # a year starts in March
            days = f"365 * {y} + FLOOR({y} / 4) - FLOOR({y} / 100) + FLOOR({y} / 400) + {day} - 719469"
            days += f" + FLOOR((153 * ({month} - 3 + 12 * ({year} - {y})) + 2) / 5)"
            return self._define("(({}) * 86400 + {} * 3600 + {} * 60 + {}) / 86400".format(days, *time))
        digits = f"TRIM(REPLACE({text}, {dialect.text(reader['unit'])}, ''))" if reader["unit"] else text
        number = dialect.as_number.format(digits if reader["unit"] else column)
        return read(
            (dialect.is_number.format(digits), reduce("NULLIF({}, {})".format, dict(reader["loose"]), number))
        )

    def _answers(self, outputs: list[str]) -> tuple[str, list[str], list[str]]:
        """The label's expression, the values that it reads, and the probabilities or the number."""
        head, names = self._program["head"], self._classes
        if not names:
            return outputs[0], outputs, outputs
        leads = [
            self._define(f"{each} - {_number(cut)}")
            for each, cut in zip(outputs, head["thresholds"], strict=True)
        ]
        best = self._define(_of_highest(leads, range(len(leads))))
        if self._program["target"] == "classes":
            label = _case(best, enumerate(map(self._dialect.text, names)))
            return label, [best], self._calibrated(outputs, **head["calibrations"][0])
        tests = (f"{lead} > 0" + f" OR {best} = {at}" * head["atLeastOne"] for at, lead in enumerate(leads))
        parts = [
            f"CASE WHEN {test} THEN {self._dialect.text(MARK + name)} ELSE '' END"
            for test, name in zip(tests, names, strict=True)
        ]
        numbers = [
            self._calibrated(["0", each], **fit)[1]
            for each, fit in zip(outputs, head["calibrations"], strict=True)
        ]
        return f"SUBSTR({_paired(parts, self._dialect.joined)}, 2)", [best, *leads], numbers

    def _calibrated(
        self,
        outputs: list[str],
        scale: float,
        linear: float,
        logarithmic: float,
        bias: list[float],
        mixing: list[list[float]],
    ) -> list[str]:
        most = self._define(_of_highest(outputs, outputs))
        gaps = [self._define(f"{_clip(f'({most} - {each})', 0, 1e12)} / {scale!r}") for each in outputs]
        logs, logits = [self._define(f"LN(1 + {each})") for each in gaps], []
        for at, start in enumerate(bias):
            weights = [-linear, -logarithmic, *(row[at] for row in mixing)]
            logits.append(self._define(f"{_dot([gaps[at], logs[at], *logs], weights)} + {start!r}"))
        highest = self._define(_of_highest(logits, logits))
        odds = [self._define(_exp(f"({each} - {highest})")) for each in logits]
        total = self._define(_sum(odds))
        return [self._define(f"{each} / {total}") for each in odds]


def _expressions(step: dict[str, Any], x: list[str]) -> Iterator[str]:
    match step["op"]:
        case "linear":
            for weights, scale, bias in zip(
                zip(*step["weights"], strict=True), step["scale"], step["bias"], strict=True
            ):
                yield f"{_dot(x, weights)} * {scale!r} + {bias!r}"
        case "encode":
            yield from (_encoded(value, *rule) for value, rule in zip(x, step["rules"], strict=True))
        case "trees":
            for leaves in zip(*step["leaves"], strict=True):
                yield _sum(_tree(step["nodes"], leaves, root, x) for root in step["roots"])
        case "distances":
            for vector in step["vectors"]:
                yield (
                    _sum(map("POWER({} * {!r} - {!r}, 2)".format, x, step["stretch"], vector))
                    + f" * {-step['gamma']!r}"
                )
        case op:
            yield from (_exp(each) if op == "exp" else _clip(each, step["low"], step["high"]) for each in x)


def _encoded(value: str, kind: str, fill: float, *numbers: float) -> str:
    filled = f"COALESCE({value}, {_number(fill)})"
    if kind == "number":
        return f"({_clip(filled, *numbers[:2])} - {numbers[2]!r}) / {numbers[3]!r}"
    return _flag(f"{value} IS NULL" if kind == "missing" else f"{filled} = {numbers[0]}")


def _flag(test: str) -> str:
    return f"CASE WHEN {test} THEN 1 ELSE 0 END"


def _tree(nodes: list[Any], leaves: Sequence[float], at: int, x: list[str]) -> str:
    """Only the smaller side of a split is nested, since SQLite's parser takes about 20 levels."""
    if at < 0:
        return repr(leaves[~at])
    column, test, *children, missing = nodes[at]
    value, sides = x[column], [_tree(nodes, leaves, each, x) for each in children]
    nested = int(len(sides[1]) < len(sides[0]))
    if isinstance(test, list):
        condition = f"{value} {('IN', 'NOT IN')[nested]} ({', '.join(map(str, test))})"
    else:
        condition = f"{value} {('<=', '>')[nested]} {_number(test)}"
    rest = (
        sides[1 - nested].removeprefix("CASE ")
        if children[1 - nested] >= 0
        else f"ELSE {sides[1 - nested]} END"
    )
    condition += f" OR {value} IS NULL" * (missing == children[nested])
    return f"CASE WHEN {condition} THEN {sides[nested]} {rest}"


def _of_highest(values: list[str], results: Iterable[object]) -> str:
    """The result of the first of the highest values."""
    tests = (
        " AND ".join(f"{value} >= {other}" for other in values[at + 1 :]) or "1 = 1"
        for at, value in enumerate(values)
    )
    return _case("", zip(tests, results, strict=True))


def _case(subject: str, pairs: Iterable[tuple[object, object]], otherwise: str = "NULL") -> str:
    branches = " ".join(f"WHEN {key} THEN {value}" for key, value in pairs)
    return f"CASE {subject}".strip() + f" {branches} ELSE {otherwise} END" if branches else otherwise


def _clip(value: str, low: float, high: float) -> str:
    ends = (
        (f"{value} {sign} {end!r}", repr(end)) for sign, end in (("<", low), (">", high)) if isfinite(end)
    )
    return _case("", ends, value)


def _exp(value: str) -> str:
    """PostgreSQL stops at an underflow."""
    return f"EXP({_clip(value, -300, 300)})"


def _dot(values: Iterable[str], weights: Iterable[float]) -> str:
    return _sum(f"{value} * {weight!r}" for value, weight in zip(values, weights, strict=False) if weight)


def _sum(terms: Iterable[str]) -> str:
    """Long sums are cut up, since an expression may be only 1,000 operators deep."""
    parts = list(terms) or ["0"]
    return (
        f"({' + '.join(parts)})"
        if len(parts) <= 100
        else _sum(_sum(parts[at : at + 100]) for at in range(0, len(parts), 100))
    )


def _paired(parts: list[str], form: str) -> str:
    half = len(parts) // 2
    return form.format(_paired(parts[:half], form), _paired(parts[half:], form)) if half else parts[0]


def _number(value: float) -> str:
    return "NULL" if isnan(value) else repr(min(value, 1e308))


def _select(columns: list[str], source: str) -> str:
    return "SELECT\n  {}\nFROM {}".format(",\n  ".join(columns), source)
