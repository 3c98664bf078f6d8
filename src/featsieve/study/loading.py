"""A study file to its mapping."""

from pathlib import Path
from typing import Any

import yaml

from featsieve.datasets.decoding import decode
from featsieve.errors import InputError


class _Loader(yaml.SafeLoader):
    """Refuses a repeated key, which YAML would let replace the first in silence."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(None, None, f"{key.value!r} is given twice", key.start_mark)
                seen.add(key.value)
        return super().construct_mapping(node, deep)


def read_study(path: Path) -> dict[str, Any]:
    try:
        config = yaml.load(decode(path.read_bytes(), None).text, _Loader)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}. Check the path.") from None
    except yaml.MarkedYAMLError as error:
        line = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        raise InputError(
            f"{line}{error.problem}. Check the YAML there: indent with spaces, follow each ASCII colon with "
            "a space, and put a path or pattern that holds a backslash in single quotes."
        ) from None
    except yaml.YAMLError as error:
        raise InputError(f"is not YAML: {error}") from None
    if not isinstance(config, dict):
        raise InputError("a study starts with `datasets:`. `featsieve init` writes one for your data.")
    return config
