"""Naming a data set's setting in a message, in the words of the interface that the user is at.

A command's user reads a line for a study file and the flag. A caller of `compare` reads a keyword argument.
The line is written without a YAML library, since an install for prediction alone has none.
"""

import json
import os
import re
import shlex
from collections.abc import Mapping
from contextvars import ContextVar
from typing import Any

KEYWORDS_VARIABLE = "FEATSIEVE_KEYWORDS"
USES_KEYWORDS = ContextVar("uses_keywords", default=KEYWORDS_VARIABLE in os.environ)
"""True inside `compare`. The processes that run its jobs learn it from their environment."""

FLAGS = {
    "label": ("COLUMN...", "The column to predict: a name, or a number from 1. Repeat it for 0/1 labels."),
    "text": ("COLUMN...", "The column of text. Repeat it to join several."),
    "ignore": ("COLUMN...", "A column that is not a feature. May be repeated."),
    "keep": ("NAME...", "A column or word that the model must have. May be repeated."),
    "trust": ("COLUMN...", "A column or line to keep although the audit doubts it. May be repeated."),
    "remove": ("TEXT...", "A line or mark to take out of the texts. May be repeated."),
    "group_near_duplicates": ("true|false", "Whether rows that are alike stay in one fold."),
    "target": ("KIND", "classes, number or labels, where the labels could be either."),
    "group": ("COLUMN", "A column, such as a patient, whose rows stay in one fold."),
    "time": ("COLUMN", "A column of dates: train on the past, and test on the future."),
    "test": ("FILE", "Other rows, such as a validation cohort, on which the model is only scored."),
    "unlabelled": ("PATH", "A file or a folder of texts without labels, to learn from."),
    "teacher": ("MODEL", "A pretrained encoder that helps to label them: a hub name or a folder."),
    "categorical": ("COLUMN...", "A column whose numbers are codes. May be repeated."),
    "format": ("FORMAT", "Such as csv, lines or mail. By default it is told from each file."),
    "encoding": ("NAME", "Such as gbk or utf-8. By default it is detected."),
    "delimiter": ("TEXT", "What stands between cells. By default it is detected."),
    "decimal": ("MARK", "The decimal mark, a point or a comma."),
    "date_order": ("ORDER", "dmy, mdy or ymd, for dates such as 03/04/2024."),
    "labels": ("FILE", "A second table that holds the labels."),
    "inside": ("PATH", "The folder or table to read, inside a folder or an archive."),
    "sheet": ("NAME", "The sheet of a workbook that has several."),
    "classes": ("CLASS...", "A class to read, where not all are wanted. May be repeated."),
    "label_pattern": ("REGEX", "Its first group, found in a file's name, is the class."),
    "missing": ("TEXT...", "Another spelling of a missing cell, such as -999. May be repeated."),
    "header": ("true|false", "Whether the first row holds names. By default it is detected."),
    "quotes": ("true|false", "Whether quotes enclose cells. By default it is detected."),
    "transpose": ("", "Each row is a feature."),
}
"""The keys that are also flags, each with what follows the flag (three dots: it repeats) and its help."""
_PLAIN = re.compile(r"(?!(?i:true|false|null|yes|no|on|off)\Z)(?:[^\W\d]|\.{0,2}/)[\w ./()-]*(?<! )")
"""Text that no version of YAML takes for a number, a truth value or syntax."""


def setting(key: str, value: Any = None) -> str:
    """A setting, with or without a value, for use in a sentence.

    >>> setting("ignore", ["filed as"]), setting("safeguards", False), setting("date_order")
    ('`ignore: [filed as]` (--ignore)', '`safeguards: false`', '`date_order` (--date-order)')
    """
    if USES_KEYWORDS.get():
        return f"`{key if value is None else argument(key, value)}`"
    line = key if value is None else as_setting(key, value)
    return f"`{line}` ({flag(key)})" if key in FLAGS else f"`{line}`"


def argument(key: str, value: Any) -> str:
    """What to add to the command or the call, ready to be copied.

    >>> argument("ignore", ["filed as", "id"])
    '--ignore "filed as" --ignore id'
    """
    if USES_KEYWORDS.get():
        return f"{key}={value!r}"
    values = value if isinstance(value, list) else [value]
    spelled = (str(each).lower() if isinstance(each, bool) else str(each) for each in values)
    return " ".join(f"{flag(key)} {_for_a_shell(each)}" for each in spelled)


def flag(key: str) -> str:
    return f"--{key.replace('_', '-')}"


def _for_a_shell(text: str) -> str:
    """Double quotes also work on Windows, so they are used where they are enough."""
    if re.fullmatch(r"[\w.-]+", text):
        return text
    return shlex.quote(text) if re.search(r'["$`\\!]', text) else f'"{text}"'


def inline(value: Any) -> str:
    """A value on one line. Words that YAML would take for something else are quoted.

    >>> inline({"selector": "no", "k": [1, 2]}), inline("卡方")
    ("{selector: 'no', k: [1, 2]}", '卡方')
    """
    if isinstance(value, Mapping):
        return f"{{{', '.join(f'{inline(key)}: {inline(each)}' for key, each in value.items())}}}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(inline, value))}]"
    if not isinstance(value, str):
        return json.dumps(value)
    if value.isprintable():
        return value if _PLAIN.fullmatch(value) else "'{}'".format(value.replace("'", "''"))
    return '"{}"'.format("".join(r"\"" if each == '"' else repr(each)[1:-1] for each in value))


def as_setting(key: str, value: Any) -> str:
    return f"{key}: {inline(value)}"
