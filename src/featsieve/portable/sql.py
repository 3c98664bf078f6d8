"""A model of a table as one SELECT. Each value of the model's steps is a column of one of its stages."""

import re
from collections.abc import Iterable, Sequence
from functools import reduce
from math import isfinite, isnan
from typing import Any, NamedTuple

from featsieve.errors import InputError
from featsieve.model.predictor import Model
from featsieve.portable.program import program_of
from featsieve.portable.steps import refusal
from featsieve.target.labels import MARK

MOST_COLUMNS = 1600
"""PostgreSQL allows a few more in one stage, and SQLite 2,000."""
_UNREADABLE = "1e39"
"""It stands for a cell that cannot be read, and is above any number that a model takes."""
_IS_NUMBER = (
    "LOWER(RTRIM(LTRIM(LTRIM(LTRIM(LTRIM({0}, '+-'), DIGITS), '.'), DIGITS), DIGITS))"
    " IN ('', 'e', 'e+', 'e-') AND SUBSTR(LTRIM({0}, '+-.'), 1, 1) BETWEEN '0' AND '9'"
)
"""SQLite has no regular expressions, and would cast 10-20 to 10."""
_VALUE = re.compile(r"\bv\d+\b")


class Dialect(NamedTuple):
    quote: str = '"'
    escapes: tuple[tuple[str, str], ...] = (("'", "''"),)
    as_text: str = "TRIM(CAST({} AS TEXT))"
    as_number: str = "CAST({} AS DOUBLE PRECISION)"
    is_number: str = _IS_NUMBER.replace("DIGITS", "'0123456789'")
    joined: tuple[str, str] = "(", " || "
    """What opens a chain of texts, and what stands between them."""
    fence: str = " LIMIT (SELECT 9223372036854775807) OFFSET 0"
    """Ends a stage, so that the planner does not copy its expressions into every use of them.

    A limit that it cannot see lowers PostgreSQL's estimate of the cost. Otherwise it would compile the query,
    which for a large model takes many minutes and gigabytes.
    """

    def name(self, name: str) -> str:
        return self.quote + name.replace(self.quote, 2 * self.quote) + self.quote

    def text(self, text: str) -> str:
        for old, new in self.escapes:
            text = text.replace(old, new)
        return f"'{text}'"


_MYSQL = Dialect(
    quote="`",
    escapes=(("\\", "\\\\"), ("'", "''")),
    as_text="TRIM(CONVERT({} USING utf8mb4) COLLATE utf8mb4_bin)",  # by default, A = a
    as_number="CAST({} AS DOUBLE)",
    is_number="{} REGEXP '^[-+]?([0-9]+[.]?|[.][0-9])[0-9]*([eE][-+]?[0-9]+)?$'",
    joined=("CONCAT(", ", "),
    fence=" LIMIT 9223372036854775807 OFFSET 0",
)
_HIVE = _MYSQL._replace(escapes=(("\\", "\\\\"), ("'", "\\'")), as_text="TRIM(CAST({} AS STRING))", fence="")
DIALECTS = {"sqlite": Dialect(), "postgresql": Dialect(), "mysql": _MYSQL, "hive": _HIVE}


class Query:
    def __init__(self, model: Model, dialect: Dialect) -> None:
        if model.layout.kind != "table":
            raise InputError("SQL cannot clean and count text. Use --to python, javascript or java.")
        self._program = program = program_of(model, named=True)
        self._dialect, self._classes = dialect, model.classes
        self._stages: list[dict[str, str]] = [{}]
        self._stage_of: dict[str, int] = {}
        self._endings = {0: ""}
        """What follows FROM, in the stages that multiply or merge rows."""
        readers = {name: program["readers"][at] for name, at in program["columns"]}
        values = list(map(self._cell, readers, readers.values()))
        unread = self._define(_sum(_flag(f"ABS({each}) >= {_UNREADABLE}") for each in values))
        typical = {at: each["typical"] for at, each in enumerate(readers.values()) if each["typical"]}
        if typical:  # a row with a new category is scored with each typical one, and the mean is taken
            draws = " UNION ALL ".join(f"SELECT {at} AS draw" for at in range(len(typical[min(typical)])))
            is_new = " OR ".join(f"{values[at]} < 0" for at in typical)
            self._endings[len(self._stages)] = f" CROSS JOIN ({draws}) d WHERE draw = 0 OR {is_new}"
            for at, codes in typical.items():
                drawn = _case("draw", enumerate(map(_number, codes)))
                values[at] = self._define(f"CASE WHEN {values[at]} < 0 THEN {drawn} ELSE {values[at]} END")
        for step in program["steps"]:
            values += map(self._define, self._expressions(step, [values[at] for at in step["inputs"]]))
        outputs = [values[at] for at in program["outputs"]]
        if typical:
            self._endings[len(self._stages)] = " GROUP BY {rows}"
            unread, *outputs = (self._define(f"AVG({each})") for each in (unread, *outputs))
        label, used, numbers = self._answers(outputs)
        self._label, *self._numbers = (_case(unread, [(0, each)]) for each in (label, *numbers))
        self._used = {unread, *used, *numbers}

    def select(self, table: str, ids: Sequence[str]) -> str:
        """The columns `ids` of `table`, `label`, and each class's probability, in the table's order."""
        name = self._dialect.name
        shown = [*(f"id{at} AS {name(each)}" for at, each in enumerate(ids)), f"{self._label} AS label"]
        shown += map("{} AS {}".format, self._numbers, (name(f"p_{each}") for each in self._classes))
        return self._statement(".".join(map(name, table.split("."))), ids, shown) + " ORDER BY row_no\n"

    def check(self) -> str:
        """The same on made-up rows. It counts them, and those that get the answer that featsieve gave."""
        rows, ids = [], [f"expected {at}" for at in range(len(self._numbers) + 1)]
        for cells, label, numbers in self._program["cases"]:
            given = ["" if cell is None else str(cell) for cell in cells.values()]
            given.append(MARK.join(label) if isinstance(label, list) else str(label))
            names = map(self._dialect.name, [*cells, ids[-1], *ids])
            rows.append(", ".join(map("{} AS {}".format, [*map(self._dialect.text, given), *numbers], names)))
        tests = [f"ABS({p} - id{at}) <= 1e-6 + 1e-9 * ABS(id{at})" for at, p in enumerate(self._numbers)]
        tests += [f"{self._label} = id{len(tests)}"] if self._classes else []
        shown = ["COUNT(*) AS cases", f"COUNT(CASE WHEN {' AND '.join(tests)} THEN 1 END) AS agreeing"]
        return self._statement("(SELECT {})".format("\n  UNION ALL SELECT ".join(rows)), ids, shown) + "\n"

    def _statement(self, table: str, ids: Sequence[str], shown: list[str]) -> str:
        """Each stage hands on only the values that a later one needs."""
        rows = ["row_no", *(f"id{at}" for at in range(len(ids)))]
        needed, stages = set(self._used), list[str]()
        for at, own in reversed(list(enumerate(self._stages))):
            passed = sorted(each for each in needed if self._stage_of[each] < at)
            if len(passed) + len(own) > MOST_COLUMNS:
                raise refusal("so wide a model, in SQL,", "Set a lower `export.max_features`")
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
        others = (shape for shape, (times, _) in reader["shapes"].items() if isnan(times) and shape[0] == "#")
        in_others = (f" OR {text} LIKE {dialect.text(each.replace('#', '%'))}" for each in others)
        is_blank = f"COALESCE({text}, '') IN ({blanks}){''.join(in_others)}"

        def read(*tests: tuple[str, str], otherwise: str = _UNREADABLE) -> str:
            otherwise = _case(text, ((dialect.text(word), code) for word, code in words), otherwise)
            return self._define(_case("", [(is_blank, "NULL"), *tests], otherwise), reads_table=True)

        if reader["kind"] == "categorical":
            loose = ((dialect.text(key), code) for key, code in reader["loose"] if isinstance(key, str))
            return read(otherwise=_case(f"LOWER({text})", loose, "-1"))
        if reader["kind"] == "date":
            whole = _sum([text, f"SUBSTR('0000-00-00 00:00:00', LENGTH({text}) + 1)"], *dialect.joined)
            test = f"{text} LIKE '____-__-__%' AND LENGTH({text}) IN (10, 16, 19)"
            spans = ("1, 4", "6, 2", "9, 2", "12, 2", "15, 2", "18, 2")
            parts = (dialect.as_number.format(f"SUBSTR({whole}, {at})") for at in spans)
            year, month, day, *time = (read((test, each)) for each in parts)
            y = self._define(f"{year} - {_flag(f'{month} < 3')}")  # a year starts in March
            days = f"365 * {y} + FLOOR({y} / 4) - FLOOR({y} / 100) + FLOOR({y} / 400) + {day} - 719469"
            days += f" + FLOOR((153 * ({month} - 3 + 12 * ({year} - {y})) + 2) / 5)"
            moment = "(({}) * 86400 + {} * 3600 + {} * 60 + {}) / 86400".format(days, *time)
            last = _case(month, [(2, 29), (4, 30), (6, 30), (9, 30), (11, 30)], "31")
            is_no_day = f"{month} NOT BETWEEN 1 AND 12 OR {day} NOT BETWEEN 1 AND {last}"
            return self._define(_case("", [(is_no_day, _UNREADABLE)], moment))
        digits = f"TRIM(REPLACE({text}, {dialect.text(reader['unit'])}, ''))" if reader["unit"] else text
        number = dialect.as_number.format(digits if reader["unit"] else column)
        number = reduce("NULLIF({}, {})".format, dict(reader["loose"]), number)
        return read((dialect.is_number.format(digits), number))

    def _answers(self, outputs: list[str]) -> tuple[str, list[str], list[str]]:
        """The label's expression, the values that it reads, and the probabilities or the number."""
        head, names = self._program["head"], self._classes
        if not names:
            return outputs[0], outputs, outputs
        leads = list(map(self._define, map("{} - {}".format, outputs, map(_number, head["thresholds"]))))
        best = self._define(_of_highest(leads, range(len(leads))))
        if self._program["target"] == "classes":
            label = _case(best, enumerate(map(self._dialect.text, names)))
            return label, [best], self._calibrated(outputs, head["calibrations"][0])
        tests = (f"{lead} > 0" + f" OR {best} = {at}" * head["atLeastOne"] for at, lead in enumerate(leads))
        marked = (self._dialect.text(MARK + name) for name in names)
        parts = list(map("CASE WHEN {} THEN {} ELSE '' END".format, tests, marked))
        pairs = map(self._calibrated, (["0", each] for each in outputs), head["calibrations"])
        return f"SUBSTR({_sum(parts, *self._dialect.joined)}, 2)", [best, *leads], [p for _, p in pairs]

    def _calibrated(self, outputs: list[str], fit: dict[str, Any]) -> list[str]:
        most = self._define(_of_highest(outputs, outputs))
        gaps = [self._define(f"{_clip(f'({most} - {each})', 0, 1e12)} / {fit['scale']}") for each in outputs]
        logs, logits = [self._define(f"LN(1 + {each})") for each in gaps], []
        for at, start in enumerate(fit["bias"]):
            weights = [-fit["linear"], -fit["logarithmic"], *(row[at] for row in fit["mixing"])]
            logits.append(self._define(f"{_dot([gaps[at], logs[at], *logs], weights)} + {start!r}"))
        highest = self._define(_of_highest(logits, logits))
        odds = [self._define(_exp(f"({each} - {highest})")) for each in logits]
        total = self._define(_sum(odds))
        return [self._define(f"{each} / {total}") for each in odds]

    def _expressions(self, step: dict[str, Any], x: list[str]) -> Iterable[str]:
        match step["op"]:
            case "linear":
                sums = (_dot(x, weights) for weights in zip(*step["weights"], strict=True))
                return map("{} * {} + {}".format, sums, step["scale"], step["bias"])
            case "encode":
                return (_encoded(value, *rule) for value, rule in zip(x, step["rules"], strict=True))
            case "trees":
                nodes, outputs = step["nodes"], zip(*step["leaves"], strict=True)
                return (_sum(_tree(nodes, each, root, x) for root in step["roots"]) for each in outputs)
            case "kernel":
                square = "POWER({} * {} - {}, 2)".format
                distances = (_sum(map(square, x, step["stretch"], each)) for each in step["vectors"])
                return (_exp(self._define(f"{each} * {-step['gamma']}")) for each in distances)
            case "weigh":
                weight = "CASE WHEN {0} > 1 THEN 1 + LN({0}) ELSE COALESCE({0}, 0) END * {1}"
                x = list(map(self._define, map(weight.format, x, step["idf"])))
                norm = self._define(f"SQRT({_sum(f'{each} * {each}' for each in x)})")
                return (f"{each} / COALESCE(NULLIF({norm}, 0), 1)" for each in x)
        return (_exp(each) if step["op"] == "exp" else _clip(each, step["low"], step["high"]) for each in x)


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
    rest = sides[1 - nested].removeprefix("CASE ")
    rest = rest if children[1 - nested] >= 0 else f"ELSE {rest} END"
    condition += f" OR {value} IS NULL" * (missing == children[nested])
    return f"CASE WHEN {condition} THEN {sides[nested]} {rest}"


def _of_highest(values: list[str], results: Iterable[object]) -> str:
    """The result of the first of the highest values."""
    tests = (" AND ".join(f"{value} >= {each}" for each in values[at:]) for at, value in enumerate(values))
    return _case("", zip(tests, results, strict=True))


def _case(subject: str, pairs: Iterable[tuple[object, object]], otherwise: str = "NULL") -> str:
    branches = " ".join(f"WHEN {key} THEN {value}" for key, value in pairs)
    return f"CASE {subject}".strip() + f" {branches} ELSE {otherwise} END" if branches else otherwise


def _clip(value: str, low: float, high: float) -> str:
    ends = ("<", low), (">", high)
    return _case("", ((f"{value} {sign} {end}", end) for sign, end in ends if isfinite(end)), value)


def _exp(value: str) -> str:
    """PostgreSQL stops at an underflow."""
    return f"EXP({_clip(value, -300, 300)})"


def _dot(values: Iterable[str], weights: Iterable[float]) -> str:
    return _sum(f"{value} * {weight!r}" for value, weight in zip(values, weights, strict=False) if weight)


def _sum(terms: Iterable[str], opening: str = "(", plus: str = " + ") -> str:
    """Long sums are cut up, since an expression may be only 1,000 operators deep."""
    parts = list(terms) or ["0"]
    if len(parts) > 100:
        parts = [_sum(parts[at : at + 100], opening, plus) for at in range(0, len(parts), 100)]
    return f"{opening}{plus.join(parts)})"


def _number(value: float) -> str:
    return "NULL" if isnan(value) else repr(min(value, 1e308))


def _select(columns: list[str], source: str) -> str:
    return "SELECT\n  {}\nFROM {}".format(",\n  ".join(columns), source)
