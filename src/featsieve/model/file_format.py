"""A model as JSON and plain arrays, which hold no code. docs/models.md describes the format."""

import json
from collections.abc import Mapping
from dataclasses import fields
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse

from featsieve.learning.rbf_svm import RbfSvm
from featsieve.learning.table_encoding import TableEncoding
from featsieve.learning.weighting import TermWeighting
from featsieve.model import classifiers
from featsieve.model.folder import MANIFEST
from featsieve.model.inputs import Columns, Terms
from featsieve.model.pipeline import Pipeline
from featsieve.model.predictor import Model
from featsieve.selectors.selection import Projection

FORMAT = 1
# The only things that a file can make. Their fields are the format: a change to one needs a new FORMAT.
_PARTS: dict[str, type] = {
    "model": Model,
    "terms": Terms,
    "columns": Columns,
    "pipeline": Pipeline,
    "term_weighting": TermWeighting,
    "table_encoding": TableEncoding,
    "projection": Projection,
    "linear": classifiers.Linear,
    "multinomial_bayes": classifiers.MultinomialBayes,
    "gaussian_bayes": classifiers.GaussianBayes,
    "kernel_svm": RbfSvm,
    "neighbours": classifiers.Neighbours,
    "forest": classifiers.Forest,
}
_TYPES = {part: name for name, part in _PARTS.items()}
_SPARSE = ("data", "indices", "indptr")


def save_model(model: Model, folder: Path) -> None:
    arrays: dict[str, Any] = {}
    described, packed = _describe(model, "model", arrays), BytesIO()
    np.savez_compressed(packed, allow_pickle=False, **arrays)
    manifest = {"format": FORMAT, "arrays_sha256": sha256(packed.getbuffer()).hexdigest(), "model": described}
    (folder / arrays_name(manifest)).write_bytes(packed.getbuffer())
    text = json.dumps(
        {"format": FORMAT, "sha256": checksum(manifest), **manifest}, ensure_ascii=False, indent=1
    )
    (folder / MANIFEST).write_text(text + "\n", encoding="utf-8")


def arrays_name(manifest: Mapping[str, Any]) -> str:
    """Named by content, so that new arrays can lie beside the old until the manifest is replaced."""
    return f"arrays-{bytes.fromhex(manifest['arrays_sha256'])[:4].hex()}.npz"


def checksum(manifest: Mapping[str, Any]) -> str:
    """Of the content, so that a change of line ends or indentation on the way is no damage."""
    content = {key: value for key, value in manifest.items() if key != "sha256"}
    return sha256(json.dumps(content, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def rebuild(described: Mapping[str, Any], arrays: Mapping[str, np.ndarray], key: str = "model") -> Any:
    match described["type"]:
        case "array":
            return arrays[key]
        case "sparse":
            rows = csr_array(tuple(arrays[f"{key}.{name}"] for name in _SPARSE), tuple(described["shape"]))
            rows.check_format(full_check=True)
            return rows
    parts = {name: rebuild(part, arrays, f"{key}.{name}") for name, part in described["parts"].items()}
    return _PARTS[described["type"]](**described["values"], **parts)


def _describe(part: Any, key: str, arrays: dict[str, Any]) -> dict[str, Any]:
    if isinstance(part, np.ndarray):
        arrays[key] = part
        return {"type": "array"}
    if issparse(part):
        arrays |= {f"{key}.{name}": getattr(part, name) for name in _SPARSE}
        return {"type": "sparse", "shape": list(map(int, part.shape))}
    values, parts = {}, {}
    for field in fields(part):
        value = getattr(part, field.name)
        if value is None or isinstance(value, str | int | float | list | dict):
            values[field.name] = value
        else:
            parts[field.name] = _describe(value, f"{key}.{field.name}", arrays)
    return {"type": _TYPES[type(part)], "values": values, "parts": parts}
