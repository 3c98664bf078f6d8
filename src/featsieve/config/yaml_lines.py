"""Settings as single lines of YAML, for a user to paste into a study.

It uses no YAML library, since an install for prediction alone has none.
"""

import json
import re
from collections.abc import Mapping
from typing import Any

_PLAIN = re.compile(r"(?!(?i:true|false|null|yes|no|on|off)\Z)(?:[^\W\d]|\.{0,2}/)[\w ./()-]*(?<! )")
"""Text that no version of YAML takes for a number, a truth value or syntax."""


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
