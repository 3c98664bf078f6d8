"""Settings as single lines of YAML, for a user to paste into a study."""

from typing import Any


def inline(value: Any) -> str:
    """A value on one line. Words that YAML would take for something else are quoted.

    >>> inline({"selector": "no", "k": [1, 2]}), inline("卡方")
    ("{selector: 'no', k: [1, 2]}", '卡方')
    """
    import yaml

    listed = yaml.safe_dump(
        [value], default_flow_style=True, allow_unicode=True, sort_keys=False, width=float("inf")
    )
    return listed.strip()[1:-1]


def as_setting(key: str, value: Any) -> str:
    return f"{key}: {inline(value)}"
