"""A model as JSON and plain arrays, which hold no code. docs/model-format.md describes the format."""

import json
from collections.abc import Mapping
from dataclasses import fields
from hashlib import sha256
from io import BytesIO
from typing import Any

import numpy as np
from pydantic.alias_generators import to_snake

from featsieve.classifiers.engine import stored_type
from featsieve.learning.table_encoding import TableEncoding
from featsieve.learning.weighting import TermWeighting
from featsieve.model.calibration import Calibration
from featsieve.model.drift import Profile
from featsieve.model.folder import MANIFEST
from featsieve.model.heads import ClassHead
from featsieve.model.inputs import Columns, Terms
from featsieve.model.parts import HEADS
from featsieve.model.pipeline import Pipeline
from featsieve.model.predictor import Model
from featsieve.model.stand_ins import StandIns
from featsieve.selectors.selection import Projection

FORMAT = 4

# With the classifiers' types, the only things that a file can make. Their names and fields are the format: a
# released format's fields must keep their meaning, and a new one needs a default. A new type needs no format.
_STEPS = Terms, Columns, TermWeighting, TableEncoding, StandIns, Projection, Calibration
_PARTS = {to_snake(each.__name__): each for each in (Model, Pipeline, Profile, *_STEPS, *HEADS.values())}
_SPARSE = ("data", "indices", "indptr")
_LONGEST_PLAIN_LIST = 100
"""A longer list, such as a model's terms, is compressed with the arrays."""


class UnknownPart(Exception):
    """An intact model has a type or a field, named in the message, that this version lacks."""


def model_files(model: Model) -> dict[str, bytes]:
    """The names and contents of the two files that make up a model."""
    arrays: dict[str, Any] = {}
    described, packed = _describe(model, "model", arrays), BytesIO()
    np.savez_compressed(packed, allow_pickle=False, **arrays)
    manifest = {"format": FORMAT, "arrays_sha256": sha256(packed.getbuffer()).hexdigest(), "model": described}
    signed = {"format": FORMAT, "sha256": checksum(manifest), **manifest}
    text = json.dumps(signed, ensure_ascii=False, indent=1)
    return {arrays_name(manifest): packed.getvalue(), MANIFEST: f"{text}\n".encode()}


def arrays_name(manifest: Mapping[str, Any]) -> str:
    """Named by content, so that new arrays can lie beside the old until the manifest is replaced."""
    return f"arrays-{bytes.fromhex(manifest['arrays_sha256'])[:4].hex()}.npz"


def checksum(manifest: Mapping[str, Any]) -> str:
    """Of the content, so that a change of line ends or indentation on the way is no damage."""
    content = {key: value for key, value in manifest.items() if key != "sha256"}
    return sha256(json.dumps(content, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def read_model(manifest: Mapping[str, Any], arrays: dict[str, np.ndarray]) -> Model:
    parts = manifest["model"]["parts"]
    if manifest["format"] == 1 and "fill" in parts["inputs"]["parts"]:  # format 2 moved it
        parts["pipeline"]["parts"]["fill"] = parts["inputs"]["parts"].pop("fill")
        arrays["model.pipeline.fill"] = arrays["model.inputs.fill"]
    return _rebuild(manifest["model"], arrays)


def _rebuild(described: Mapping[str, Any], arrays: Mapping[str, np.ndarray], key: str = "model") -> Any:
    match described["type"]:
        case "array":
            return arrays[key]
        case "json":
            return json.loads(arrays[key].tobytes())
        case "sparse":
            from scipy.sparse import csr_array

            rows = csr_array(tuple(arrays[f"{key}.{name}"] for name in _SPARSE), tuple(described["shape"]))
            rows.check_format(full_check=True)
            return rows
    parts = {name: _rebuild(part, arrays, f"{key}.{name}") for name, part in described["parts"].items()}
    if described["type"] == "tuple":
        return tuple(parts[str(at)] for at in range(len(parts)))
    name, given = described["type"], described["values"] | parts
    if name in ("pipeline", "blended_trees") and (fill := given.pop("fill", None)) is not None:
        holder = "transform" if name == "pipeline" else "encoding"  # since format 4, the encoding fills
        given[holder] = given[holder].filling(fill)
    if name == "model" and "classes" in given:  # since format 4, these are the head's
        own = [field.name for field in fields(ClassHead) if field.name in given]
        given["head"] = ClassHead(**{each: given.pop(each) for each in own})
    if not (kind := _PARTS.get(name) or stored_type(name)):
        raise UnknownPart(name)
    if unknown := given.keys() - {field.name for field in fields(kind)}:
        raise UnknownPart(f"{name}.{min(unknown)}")
    return kind(**given)


def _describe(part: Any, key: str, arrays: dict[str, Any]) -> dict[str, Any]:
    if isinstance(part, np.ndarray):
        arrays[key] = part
        return {"type": "array"}
    if isinstance(part, list):
        text = json.dumps(part, ensure_ascii=False, separators=(",", ":"))
        arrays[key] = np.frombuffer(text.encode(), dtype=np.uint8)
        return {"type": "json"}
    if isinstance(part, tuple):
        items = {str(at): _describe(item, f"{key}.{at}", arrays) for at, item in enumerate(part)}
        return {"type": "tuple", "values": {}, "parts": items}
    if hasattr(part, "indptr"):
        arrays |= {f"{key}.{name}": getattr(part, name) for name in _SPARSE}
        return {"type": "sparse", "shape": list(map(int, part.shape))}
    values, parts = {}, {}
    for field in fields(part):
        value = getattr(part, field.name)
        is_short_list = isinstance(value, list) and len(value) <= _LONGEST_PLAIN_LIST
        if value is None or is_short_list or isinstance(value, str | int | float | dict):
            values[field.name] = value
        else:
            parts[field.name] = _describe(value, f"{key}.{field.name}", arrays)
    return {"type": to_snake(type(part).__name__), "values": values, "parts": parts}
