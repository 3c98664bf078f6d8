"""Running exported files, for tests and benchmarks.

Each runner first has the file check itself. It returns a label and probabilities for each input, or None and
the message with which the input was refused.
"""

import csv
import json
import os
import runpy
import shutil
import sqlite3
import subprocess
import tempfile
import warnings
from contextlib import closing, contextmanager
from io import StringIO
from pathlib import Path

import numpy as np

from featsieve.portable.program import N_CASES
from featsieve.portable.sql import DIALECTS
from featsieve.portable.writing import exported_files

DRIVERS = Path(__file__).parent / "portable"
NAMES = {"python": "exported.py", "javascript": "exported.js", "java": "Exported.java", "sql": "exported.sql"}
_CHARACTERS = "\n\n\r\t\v\x1c\x1f\x85\u2028\0\u200b\u200d\ufeff\xad\xa0\u3000\ue000\ud800\uf900"
_SIGNS = " ␣'’-.:，。３Ａｚ⼈⻢〇😀𠀀İΣßẞ"
_WORDS = "\r\n| \n|e\u0301|3G|2024|don't|1'2|a''b|ΟΔΟΣ|Α1Σ|Ⴀa|👨‍👩‍👧|ไทย|한글"
_NAMED = "&amp; &amp &ampere &copy=3 &nbsp &lt; &NewLine; &fjlig; &eacute; &none; &#"
_NUMBERED = "&#20013; &#X4E2D &#13; &#0; &#1; &#150; &#xd800; &#xffff; &#99999999999; &#36;"
AWKWARD = [*_CHARACTERS, *_SIGNS, *_WORDS.split("|"), *_NAMED.split(), *_NUMBERED.split()]


def export(model, language, folder, dialect="postgresql", table="input", ids=()):
    files = exported_files(model, language, folder / NAMES[language], dialect, table, ids)
    for path, text in files.items():
        path.write_text(text, encoding="utf-8")
    return list(files)


def call(command, folder, **options):
    done = subprocess.run(
        list(map(str, command)), cwd=folder, capture_output=True, encoding="utf-8", **options
    )
    assert not done.returncode, done.stderr[-3000:]
    return done.stdout


def in_python(model, inputs, folder):
    module = runpy.run_path(export(model, "python", folder)[0])
    module["check"]()

    def answer(x):
        try:
            return module["predict"](x), module["probabilities"](x) if model.classes else []
        except ValueError as refusal:
            return None, str(refusal)

    return list(map(answer, inputs))


def javascript_command(model, inputs, folder):
    export(model, "javascript", folder)
    (folder / "inputs.json").write_text(json.dumps(inputs))
    return ["node", DRIVERS / "driver.js", "inputs.json"]


def in_javascript(model, inputs, folder):
    return json.loads(call(javascript_command(model, inputs, folder), folder))


def java_command(model, inputs, folder):
    def spelled(x):
        if isinstance(x, dict):
            return " ".join(["row", *(spelled(each) for pair in x.items() for each in pair)])
        if isinstance(x, str):
            return "t" + x.encode("utf-16-be", "surrogatepass").hex()
        return "n" if x is None else f"n{float(x)}"

    sources = [*export(model, "java", folder), DRIVERS / "Driver.java"]
    quick = ["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"]
    call(["javac", *quick, "--release", "8", "-encoding", "ascii", "-d", folder, *sources], folder)
    (folder / "inputs.txt").write_text("".join(f"{spelled(x)}\n" for x in inputs))
    return ["java", "-XX:+UseSerialGC", "-cp", folder, "Driver", "inputs.txt"]


def in_java(model, inputs, folder):
    return list(map(json.loads, call(java_command(model, inputs, folder), folder).splitlines()[1:]))


def table_of(rows, dialect="postgresql"):
    """Statements that make the table `input`. A column that holds any text is of text."""
    quoting = DIALECTS[dialect]
    is_text = {name: any(isinstance(row[name], str) for row in rows) for name in rows[0]}
    columns = ", ".join(
        f"{quoting.name(name)} {'TEXT' if it else 'DOUBLE PRECISION'}" for name, it in is_text.items()
    )

    def literal(cell):
        return "NULL" if cell is None else quoting.text(cell) if isinstance(cell, str) else repr(cell)

    values = ",\n".join(f"({', '.join(literal(row[name]) for name in is_text)})" for row in rows)
    return f"CREATE TEMPORARY TABLE input ({columns});\nINSERT INTO input VALUES {values};\n"


def from_sql(model, rows):
    if not model.classes:
        return [(None if label is None else float(label), []) for (label,) in rows]
    several = model.head.target.kind == "labels"
    return [
        (None, "")
        if label is None
        else (model.head.target.names_in(label) if several else label, [*map(float, rest)])
        for label, *rest in rows
    ]


def in_sqlite(model, inputs, folder):
    query, check = (each.read_text("utf-8") for each in export(model, "sql", folder, "sqlite"))
    with closing(sqlite3.connect(":memory:")) as database:
        assert database.execute(check).fetchall() == [(N_CASES, N_CASES)]
        database.executescript(table_of(inputs))
        return from_sql(model, database.execute(query).fetchall())


def in_postgresql(psql, model, inputs, folder):
    query, check = (each.read_text("utf-8") for each in export(model, "sql", folder, ids=["place"]))
    inputs = [row | {"place": at} for at, row in enumerate(inputs)]  # the server may store them in any order
    printed = call(psql, folder, input=f"{check};\n{table_of(inputs)}{query};")
    checked, *rows = (
        [None if cell == "NULL" else cell for cell in row] for row in csv.reader(StringIO(printed))
    )
    assert checked == [str(N_CASES)] * 2
    return from_sql(model, [row[1:] for row in sorted(rows, key=lambda row: int(row[0]))])


def postgresql_programs():
    """The folder of the server's programs, or None. Debian keeps them off the path."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return found and Path(found).resolve().parent


@contextmanager
def postgresql():
    """A new server that listens only on a socket in its own folder. Yields the command that talks to it."""
    programs, user = (
        postgresql_programs(),
        "postgres" if os.geteuid() == 0 else None,
    )  # it refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        control = [programs / "pg_ctl", "-D", "data", "-l", "log", "-w"]
        call(
            [programs / "initdb", "-D", "data", "-U", "test", "-E", "UTF8", "--locale=C.UTF-8", "-N"],
            folder,
            user=user,
        )
        call([*control, "-o", f"-k {folder} -h '' -p 5432", "start"], folder, user=user)
        try:
            output = ["-X", "-q", "-t", "--csv", "-P", "null=NULL", "-v", "ON_ERROR_STOP=1"]
            yield [
                programs / "psql",
                *output,
                "-d",
                f"host={folder} port=5432 user=test dbname=postgres client_encoding=UTF8",
            ]
        finally:
            call([*control, "-m", "immediate", "stop"], folder, user=user)


def disagreement(model, inputs, answers):
    """The inputs whose label is not `load_model`'s, and the largest error of a probability or a number."""
    with warnings.catch_warnings(action="ignore"):
        labels = model.predict(inputs).tolist()
        numbers = model.predict_proba(inputs) if model.classes else None
    if numbers is None:
        errors = [
            np.inf if said is None else abs(said - it) / max(abs(it), 1)
            for (said, _), it in zip(answers, labels, strict=True)
        ]
        return [x for x, error in zip(inputs, errors, strict=True) if error > 1e-6], max(errors)
    names = dict(zip(model.classes_.tolist(), model.classes, strict=True))

    def named(label):
        return list(map(named, label)) if isinstance(label, list) else names.get(label, label)

    wrong = [x for x, (said, _), it in zip(inputs, answers, labels, strict=True) if named(said) != named(it)]
    return wrong, max(
        np.abs(row - found).max()
        for row, (said, found) in zip(numbers, answers, strict=True)
        if said is not None
    )


def awkward_texts(texts, n, seed=0):
    """Stretches of those texts, with awkward characters put in."""
    random, made = np.random.default_rng(seed), []
    for at in random.integers(len(texts), size=n):
        pieces = list(texts[at][: random.integers(200)])
        for _ in range(random.integers(12)):
            pieces.insert(random.integers(len(pieces) + 1), AWKWARD[random.integers(len(AWKWARD))])
        made.append("".join(pieces))
    return made


def awkward_rows(model, rows, n, wide=True, seed=0):
    """Those rows with missing cells, new categories, other spellings and numbers far out of range."""
    random = np.random.default_rng(seed)
    full_width = {point: point + 0xFEE0 for point in range(0x21, 0x7F)} if wide else {}

    def changed(name, cell):
        if name in model.layout.text_columns:
            return awkward_texts([cell or ""], 1, random.integers(10**6))[0]
        kind, options = model.layout.columns.get(name), [None, "", "?"]
        if kind == "categorical" and cell is not None:
            spelled = str(cell).removesuffix(".0")
            options += ["it's new", f" {spelled} ", spelled.upper(), spelled.translate(full_width)]
        elif kind == "numeric" and isinstance(cell, int | float):
            options += ["NA", 0, -cell, 1000 * cell, f" {cell}", str(cell).translate(full_width)]
        return options[random.integers(len(options))] if random.random() < 0.2 else cell

    return [
        {name: changed(name, cell) for name, cell in rows[at].items()}
        for at in random.integers(len(rows), size=n)
    ]
