"""A model and a template, joined into one source file."""

import gzip
import json
import re
from base64 import b64encode
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np

from featsieve.errors import InputError
from featsieve.model.predictor import Model
from featsieve.portable.program import program_of
from featsieve.portable.sql import DIALECTS, Query
from featsieve.portable.texts import entities

_TEMPLATES = {"python": "scorer.py", "javascript": "scorer.js", "java": "Scorer.java"}
_JAVA_ANSWERS = {"classes": "String", "number": "Double", "labels": "List<String>"}
_JAVA_KEYWORDS = """abstract assert boolean break byte case catch char class const continue default do double
else enum extends false final finally float for goto if implements import instanceof int interface long native
new null package permits private protected public record return sealed short static strictfp super switch
synchronized this throw throws transient true try var void volatile while yield"""
_JAVA_LINE = 60_000
"""A string constant of Java holds at most 65,535 bytes."""
_MODULE_ENDING = """export { predict, probabilities, check, CLASSES, COLUMNS };
if (decodeURI(import.meta.url).endsWith(globalThis.process?.argv[1]?.replaceAll("\\\\", "/"))) main();
"""


def exported_files(
    model: Model, language: str, out: Path, dialect: str, table: str, ids: Sequence[str]
) -> dict[Path, str]:
    """The files to write. The last one checks itself when it is run."""
    if language != "sql":
        return {out: _source(model, language, out)}
    query, comment = Query(model, DIALECTS[dialect]), f"-- A model exported by featsieve. {notice(model)}\n"
    return {out: comment + query.select(table, ids), out.with_suffix(".check.sql"): comment + query.check()}


def notice(model: Model) -> str:
    """For the first line of each file. It has none of the user's text, which could end a comment."""
    if not (held := model.pipeline.classifier.rows_held):
        return "It holds no training row."
    setting = "classifiers: [logistic]" if model.classes else "regressors: [{name: blend, kernel: false}]"
    return f"Its kernel holds the features of {held:,} training rows. For a model without, set `{setting}`."


def _source(model: Model, language: str, out: Path) -> str:
    """The file's text. Java's class is named after `out`, and a name in .mjs gives an ES module."""
    # JavaScript would round a label of many digits.
    is_long = model.layout.label_type == "integer" and max(map(len, ["", *model.classes])) > 15
    program = program_of(model, language == "java" or (language == "javascript" and is_long))
    template = (files("featsieve.portable") / "templates" / _TEMPLATES[language]).read_text("utf-8")
    template = template.replace("NOTICE", notice(model))
    if language == "python":
        return template.replace("MODEL: dict = {}", f"MODEL: dict = {_literal(program)}")
    if program["text"]:
        program["text"]["entities"] = entities()
    if language == "javascript":
        if out.suffix == ".mjs":
            template = template.partition("module.exports")[0] + _MODULE_ENDING
        return template.replace("MODEL = {}", f"MODEL = {_literal(program)}")
    taken = {*re.findall(r"\b[A-Z]\w*(?![^\n]*\*/)", template), *_JAVA_KEYWORDS.split()} - {"Scorer"}
    if not re.fullmatch(r"[A-Za-z]\w*\.java", out.name, re.ASCII) or out.stem in taken:
        raise InputError(f"--out: no Java class can be named after {out.name}. Try Reviews.java.")
    packed = b64encode(gzip.compress(json.dumps(program, separators=(",", ":")).encode(), mtime=0)).decode()
    lines = '",\n        "'.join(packed[at : at + _JAVA_LINE] for at in range(0, len(packed), _JAVA_LINE))
    template = template.replace("ANSWER", _JAVA_ANSWERS[program["target"]]).replace("Scorer", out.stem)
    return template.replace('"PACKED"', f'"{lines}"')


def _literal(program: dict[str, Any]) -> str:
    """JSON with a line for each key, which both Python and JavaScript read as source."""
    for step in (each for each in program["steps"] if not each["inputs"]):
        # A character for each compact weight takes a third of the space, and compiles at once.
        if (weights := np.ravel(step["weights"])).dtype.kind == "i" and np.abs(weights).max() < 20_000:
            step["weights"] = "".join(map(chr, (40 + 2 * np.abs(weights) - (weights < 0)).tolist()))
    as_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
    lines = (f'  "{key}": {as_json(part)},\n' for key, part in program.items())
    # No character may hide, or end a script in a web page.
    hidden = re.compile(r"[\x7f-\xa0\xad\u2000-\u200f\u2028-\u202f\u2060-\u206f\ufeff]|<(?=[/!])")
    return hidden.sub(lambda found: f"\\u{ord(found[0]):04x}", f"{{\n{''.join(lines)}}}")
